//! `A|B`: rule `A` makes each odd generation, and `B` each even one.

use crate::error::{Error, Result};
use crate::rule::{BlockTest, Kind, Transition};

pub fn join(first: &Transition, second: &Transition) -> Result<Transition> {
    let refuse = |why| Err(Error::bad_input(format_args!("rules that alternate {why}")));
    if first.has_b0 || second.has_b0 {
        return refuse("cannot have B0");
    }
    let kind = match (first.kind(), second.kind()) {
        (Kind::Graph(_), _) | (_, Kind::Graph(_)) => {
            return refuse("cannot be Super, Investigator or von Neumann's");
        }
        (Kind::Block(tests), Kind::Block(others)) if first.has_the_states_of(second) => {
            let both = |(test, other): (&BlockTest, &BlockTest)| BlockTest {
                tables: [test.tables[0], other.tables[0]],
                ..*test
            };
            Kind::Block(tests.iter().zip(others).map(both).collect())
        }
        (Kind::Range(test), Kind::Range(other)) if first.has_the_states_of(second) => {
            let mut test = test.clone();
            let at_even_generations = std::mem::replace(&mut test.passing, other.passing.clone());
            if test != *other {
                return refuse("must have the same neighbourhood");
            }
            test.passing[0] = at_even_generations[0].clone();
            Kind::Range(test)
        }
        _ => return refuse("must be of one family, with the same states"),
    };
    let name = format!("{}|{}", first.name, second.name);
    let mut joined = first.with_kind(name, kind);
    if let Some((own, other)) = joined.annotates.as_mut().zip(second.annotates.as_ref()) {
        own.plain = join(&own.plain, &other.plain)?.into();
        own.with_obstacles = join(&own.with_obstacles, &other.with_obstacles)?.into();
    }
    Ok(joined)
}
