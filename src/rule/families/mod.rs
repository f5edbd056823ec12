//! The families of rules. Each is one file that turns its spellings into a [`Transition`].

mod alternating;
mod generations;
mod history;
mod larger_than_life;
mod life_like;
mod neighbourhoods;
mod suffixed;
mod von_neumann;
mod wire_world;
mod wolfram;

pub use life_like::life;
pub use suffixed::similar_state;

use super::{Transition, names};
use crate::error::{Cause, Error, Result, suggestion};
use crate::runtime::beyond_plain_life;

/// A parser gets text without spaces, and returns `None` if it is not of its family.
type Parser = fn(&str) -> Option<Result<Transition>>;

const FAMILIES: [Parser; 7] = [
    suffixed::parse,
    life_like::parse,
    generations::parse,
    larger_than_life::parse,
    wolfram::parse,
    wire_world::parse,
    von_neumann::parse,
];

const USUAL_SPELLINGS_OF_LIFE: [&str; 5] = ["B3/S23", "S23/B3", "B3S23", "23/3", "Life"];

/// Reads a spelling, a common name, or two of them that alternate.
pub fn parse(text: &str) -> Result<Transition> {
    if USUAL_SPELLINGS_OF_LIFE.iter().any(|it| it.eq_ignore_ascii_case(text)) {
        return Ok(Transition::clone(&life()));
    }
    beyond_plain_life();
    match text.split_once('|') {
        Some((first, second)) => alternating::join(&parse_one(first)?, &parse_one(second)?),
        None => parse_one(text),
    }
}

fn parse_one(text: &str) -> Result<Transition> {
    let spelling = names::spelling_of(text).unwrap_or(text);
    FAMILIES.iter().find_map(|parse| parse(spelling)).unwrap_or_else(|| {
        let hint = suggestion(text, names::all()).map(|name| format!("Did you mean {name}? "));
        let message = format!(
            "it is not built in. {}Rules are written as in B3/S23, B2-a/S12, B2/S34H, MAP..., 345/2/4, \
             R5,C0,M1,S34..58,B34..45,NM or W110, or named, as are HighLife, LifeSuper and JvN29",
            hint.unwrap_or_default()
        );
        Err(Error::new(Cause::UnknownRule, message))
    })
}

#[test]
fn the_usual_spellings_of_life_mean_what_the_families_make_of_them() {
    for spelling in USUAL_SPELLINGS_OF_LIFE {
        for text in [spelling.to_lowercase(), spelling.to_uppercase()] {
            assert_eq!(parse(&text).unwrap(), parse_one(&text).unwrap());
        }
    }
}
