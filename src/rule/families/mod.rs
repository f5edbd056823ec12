//! The families of rules. Each is one file that turns its spellings into a [`Transition`].

mod generations;
mod larger_than_life;
mod life_history;
mod life_like;
mod wire_world;

pub use life_like::life;

use super::Transition;
use crate::error::{Error, Result, suggestion};

/// A parser gets text without spaces, and returns `None` if it is not of its family.
type Parser = fn(&str) -> Option<Result<Transition>>;

const FAMILIES: [Parser; 5] = [
    life_like::parse,
    generations::parse,
    larger_than_life::parse,
    life_history::parse,
    wire_world::parse,
];

pub fn parse(text: &str) -> Result<Transition> {
    FAMILIES.iter().find_map(|parse| parse(text)).unwrap_or_else(|| {
        let hint =
            suggestion(text, super::names::all()).map(|name| format!("Did you mean {name}? "));
        Err(Error::bad_input(format_args!(
            "it is not supported. {}Rules are written as in B3/S23, B2-a/S12, B2/S34H, MAP..., \
             345/2/4 or R5,C0,M1,S34..58,B34..45,NM, or named, as are HighLife, LifeHistory and \
             WireWorld. Golly's rule tables are not read",
            hint.unwrap_or_default()
        )))
    })
}
