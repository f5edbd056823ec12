//! Brian Silverman's WireWorld, in which electrons run along wires.

use crate::error::Result;
use crate::rule::appearance::Colour;
use crate::rule::block::{Table, neighbours};
use crate::rule::{BlockTest, Kind, Transition};

const NAME: &str = "WireWorld";

const HEAD: u8 = 1;
const TAIL: u8 = 2;
const WIRE: u8 = 3;

const STATE_NAMES: [&str; 4] = ["empty", "electron head", "electron tail", "wire"];
const COLOURS: [Colour; 3] = [[64, 160, 255], [240, 244, 255], [208, 112, 24]];

pub fn parse(text: &str) -> Option<Result<Transition>> {
    text.eq_ignore_ascii_case(NAME).then(|| {
        let one_or_two = Table::new(|block| matches!(neighbours(block), 1 | 2));
        let kind = Kind::Block(vec![BlockTest::new([HEAD], one_or_two)]);
        let next = |state, [is_excited, _]: [bool; 2]| match state {
            HEAD => TAIL,
            WIRE if is_excited => HEAD,
            TAIL | WIRE => WIRE,
            _ => state,
        };
        Ok(Transition::new(NAME.into(), 4, kind, next)
            .coloured(COLOURS)
            .with_state_names(&STATE_NAMES))
    })
}
