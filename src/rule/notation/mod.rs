//! The ways to write a test of the 3x3 block, which Life-like and Generations rules share.

mod hensel;
mod map;

pub use hensel::Conditions;
pub use map::Map;

use super::block::{Block, CENTRE, FULL, Table, bit_at};
use crate::error::Result;

/// The cells of a block that count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Neighbourhood {
    Moore,
    Hexagonal,
    VonNeumann,
}

impl Neighbourhood {
    /// Splits off the `h` or `v` that may end a rule. The text must be in lower case.
    pub fn split_off(text: &str) -> (&str, Self) {
        let hexagonal = text.strip_suffix('h').map(|rest| (rest, Self::Hexagonal));
        let von_neumann = text.strip_suffix('v').map(|rest| (rest, Self::VonNeumann));
        hexagonal.or(von_neumann).unwrap_or((text, Self::Moore))
    }

    pub fn letter(self) -> &'static str {
        match self {
            Self::Moore => "",
            Self::Hexagonal => "H",
            Self::VonNeumann => "V",
        }
    }

    /// The neighbourhood's cells, the centre included.
    pub fn cells(self) -> Block {
        let hexagonal = FULL - bit_at(1, -1) - bit_at(-1, 1);
        match self {
            Self::Moore => FULL,
            Self::Hexagonal => hexagonal,
            Self::VonNeumann => hexagonal - bit_at(-1, -1) - bit_at(1, 1),
        }
    }
}

/// When a cell is born, and when it survives.
pub struct BirthAndSurvival {
    pub birth: Conditions,
    pub survival: Conditions,
}

impl BirthAndSurvival {
    /// Reads `b3/s23`, `s23b3`, `b3_s23`, `b3/23` or `23/3`, if the text has one of those shapes.
    pub fn parse(text: &str, neighbourhood: Neighbourhood) -> Option<Result<Self>> {
        let second_label = text.rfind(['b', 's']).filter(|&at| at > 0).map(|at| text.split_at(at));
        let halves = text.split_once(['/', '_']).or(second_label);
        let (first, second) = halves.or(text.starts_with(['b', 's']).then_some((text, "")))?;
        let birth_leads = first.starts_with('b') || second.starts_with('s');
        let (birth, survival) = if birth_leads { (first, second) } else { (second, first) };
        let [birth, survival] = [(birth, 'b'), (survival, 's')].map(|(half, label)| {
            Conditions::parse(half.strip_prefix(label).unwrap_or(half), neighbourhood)
        });
        let (birth, survival) = (birth?, survival?);
        Some(birth.and_then(|birth| Ok(Self { birth, survival: survival? })))
    }

    pub fn table(&self) -> Table {
        Table::new(|block| {
            if block & CENTRE == 0 { &self.birth } else { &self.survival }.hold(block)
        })
    }
}
