//! Random rule tables, and a plain interpreter that tries their lines one after another.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use std::fmt;

/// Each neighbourhood's name, its neighbours in the order of a line, and its symmetries.
type Neighbourhood = (&'static str, &'static [(i64, i64)], &'static str);

const NEIGHBOURHOODS: [Neighbourhood; 4] = [
    (
        "vonNeumann",
        &[(0, -1), (1, 0), (0, 1), (-1, 0)],
        "none permute rotate4 rotate4reflect reflect_horizontal",
    ),
    (
        "Moore",
        &[(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)],
        "none permute rotate4 rotate4reflect rotate8 rotate8reflect reflect_horizontal",
    ),
    (
        "hexagonal",
        &[(0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)],
        "none permute rotate2 rotate3 rotate6 rotate6reflect",
    ),
    ("oneDimensional", &[(-1, 0), (1, 0)], "none permute reflect"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Entry {
    State(u8),
    Variable(usize),
}

#[derive(Clone)]
pub struct DrawnTable {
    states: u8,
    neighbourhood: Neighbourhood,
    symmetry: &'static str,
    /// The states of `a`, `b` and so on.
    variables: Vec<Vec<u8>>,
    lines: Vec<Vec<Entry>>,
}

/// The first few variables are random, and may stand anywhere. Each place in a line also has a variable
/// of its own for all states, so that lines match often.
pub fn drawn_tables() -> impl Strategy<Value = DrawnTable> {
    const SHARED: usize = 3;
    (2..7_u8, select(&NEIGHBOURHOODS[..])).prop_flat_map(|(states, neighbourhood)| {
        let cells = 1 + neighbourhood.1.len();
        let entry = move |place| {
            prop_oneof![
                2 => (0..states).prop_map(Entry::State),
                2 => (0..SHARED).prop_map(Entry::Variable),
                cells as u32 => Just(Entry::Variable(SHARED + place)),
            ]
        };
        let line = ((0..cells).map(entry).collect::<Vec<_>>(), 0..states, 0..3 * cells);
        let line = line.prop_map(|(mut entries, state, copied)| {
            entries.push(entries.get(copied).copied().unwrap_or(Entry::State(state)));
            entries
        });
        let subset =
            prop::sample::subsequence((0..states).collect::<Vec<_>>(), 1..=usize::from(states));
        let symmetry = select(neighbourhood.2.split(' ').collect::<Vec<_>>());
        (vec(subset.prop_shuffle(), SHARED), vec(line, 1..9), symmetry).prop_map(
            move |(mut variables, mut lines, symmetry)| {
                variables.resize(SHARED + cells, (0..states).collect());
                lines.insert(0, vec![Entry::State(0); cells + 1]);
                DrawnTable { states, neighbourhood, symmetry, variables, lines }
            },
        )
    })
}

impl DrawnTable {
    /// A cell takes the lowest state that two opposite neighbours share, and otherwise dies beside state 1. To
    /// decide that in one walk, a graph would need a node for each of 40^4 cases, which is past its limit.
    pub fn too_intricate_for_one_walk() -> Self {
        let (states, any) = (40, Entry::Variable);
        let mut variables = vec![(0..states).collect(); 10];
        variables[9] = (1..states).collect();
        let opposites = [0, 9, 2, 3, 4, 9, 6, 7, 8, 9].map(any).to_vec();
        let mut beside_one: Vec<_> = (0..9).map(any).chain([Entry::State(0)]).collect();
        beside_one[1] = Entry::State(1);
        let lines = vec![opposites, beside_one];
        Self { states, neighbourhood: NEIGHBOURHOODS[1], symmetry: "rotate8", variables, lines }
    }

    pub fn next_state(&self, state_at: impl Fn(i64, i64) -> u8) -> u8 {
        let around: Vec<_> = self.neighbourhood.1.iter().map(|&(x, y)| state_at(x, y)).collect();
        let mut cases =
            self.lines.iter().flat_map(|line| self.with_bound_variables_filled_in(line));
        let matches = |line: &Vec<Entry>| {
            self.allows(line[0], state_at(0, 0)) && self.fits(&line[1..line.len() - 1], &around)
        };
        match cases.find(matches).and_then(|mut line| line.pop()) {
            Some(Entry::State(next)) => next,
            Some(Entry::Variable(_)) => unreachable!("a variable in the last place is bound"),
            None => state_at(0, 0),
        }
    }

    fn with_bound_variables_filled_in(&self, line: &[Entry]) -> Vec<Vec<Entry>> {
        let mut cases = vec![line.to_vec()];
        for (index, states) in self.variables.iter().enumerate() {
            let variable = Entry::Variable(index);
            if line.iter().filter(|&&entry| entry == variable).count() > 1 {
                let fill = |case: &Vec<_>, state| {
                    case.iter()
                        .map(|&it| if it == variable { Entry::State(state) } else { it })
                        .collect()
                };
                cases = states
                    .iter()
                    .flat_map(|&state| cases.iter().map(move |case| fill(case, state)))
                    .collect();
            }
        }
        cases
    }

    fn allows(&self, entry: Entry, state: u8) -> bool {
        match entry {
            Entry::State(wanted) => state == wanted,
            Entry::Variable(index) => self.variables[index].contains(&state),
        }
    }

    fn fits(&self, entries: &[Entry], around: &[u8]) -> bool {
        if self.symmetry == "permute" {
            return self.fits_in_any_order(entries, around);
        }
        let mut views = vec![around.to_vec()];
        if self.symmetry.contains("reflect") {
            // A mirror leaves the northern neighbour in place, if there is one.
            let mut mirrored = around.to_vec();
            mirrored[usize::from(around.len() > 2)..].reverse();
            views.push(mirrored);
        }
        let turns = self.symmetry.chars().find_map(|c| c.to_digit(10)).unwrap_or(1) as usize;
        views.iter_mut().any(|view| {
            (0..turns).any(|_| {
                view.rotate_left(around.len() / turns);
                entries.iter().zip(&*view).all(|(&entry, &state)| self.allows(entry, state))
            })
        })
    }

    fn fits_in_any_order(&self, entries: &[Entry], around: &[u8]) -> bool {
        let Some((&first, rest)) = entries.split_first() else { return true };
        (0..around.len()).filter(|&at| !around[..at].contains(&around[at])).any(|at| {
            self.allows(first, around[at])
                && self.fits_in_any_order(rest, &[&around[..at], &around[at + 1..]].concat())
        })
    }
}

/// The text of the rule file.
impl fmt::Debug for DrawnTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { states, neighbourhood: (name, ..), symmetry, .. } = self;
        writeln!(
            f,
            "@RULE Drawn\n@TABLE\nn_states:{states}\nneighborhood:{name}\nsymmetries:{symmetry}"
        )?;
        let letter = |index: usize| char::from(b'a' + index as u8);
        for (index, states) in self.variables.iter().enumerate() {
            let states: Vec<_> = states.iter().map(u8::to_string).collect();
            writeln!(f, "var {}={{{}}}", letter(index), states.join(","))?;
        }
        let word = |entry: &Entry| match *entry {
            Entry::State(state) => state.to_string(),
            Entry::Variable(index) => letter(index).into(),
        };
        self.lines.iter().try_for_each(|line| {
            writeln!(f, "{}", line.iter().map(word).collect::<Vec<_>>().join(","))
        })
    }
}
