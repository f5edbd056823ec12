//! History rules, such as LifeHistory: a base rule whose odd states are alive, and whose others remember and
//! annotate.

use crate::rule::appearance::Colour;
use crate::rule::block::{Table, neighbours};
use crate::rule::graph::Base;
use crate::rule::transition::Annotated;
use crate::rule::{BlockTest, Kind, Transition};
use std::sync::Arc;

const ON: u8 = 1;
const ONCE_ON: u8 = 2;
const MARKED_ON: u8 = 3;
const MARKED_OFF: u8 = 4;
const START_ON: u8 = 5;
/// A boundary cell never changes, and kills the live cells that touch it.
pub const BOUNDARY: u8 = 6;

pub const STATE_NAMES: [&str; 7] =
    ["dead", "alive", "history", "marked alive", "marked dead", "start", "boundary"];
/// These are the hues in which the Life forums show each state.
pub const COLOURS: [Colour; 6] =
    [[64, 240, 96], [32, 48, 160], [224, 255, 224], [232, 56, 56], [255, 232, 64], [120, 120, 128]];

pub fn history(name: String, base: Base) -> Transition {
    transition(name, base, next).with_state_names(&STATE_NAMES)
}

/// What a History or Super rule is without its annotations. `plain` is the base as a rule of its own.
pub fn annotated(base: Base, plain: Arc<Transition>) -> Annotated {
    let forgetting = |state, answers| match next(state, answers) {
        kept @ (ON | BOUNDARY) => kept,
        _ => 0,
    };
    let mut with_obstacles =
        transition(format!("{} with boundaries", plain.name), base, forgetting);
    with_obstacles.background_blinks = plain.background_blinks;
    Annotated { plain, with_obstacles: with_obstacles.into() }
}

fn transition(name: String, base: Base, next: impl Fn(u8, [bool; 2]) -> u8) -> Transition {
    let tests = vec![
        BlockTest::new([ON, MARKED_ON, START_ON], base.table),
        BlockTest::new([BOUNDARY], Table::new(|block| neighbours(block & base.cells) > 0)),
    ];
    let mut transition = Transition::new(name, 7, Kind::Block(tests), next).coloured(COLOURS);
    transition.obstacle = Some(BOUNDARY);
    transition
}

fn next(state: u8, [lives, touches_boundary]: [bool; 2]) -> u8 {
    match state {
        ON | MARKED_ON | START_ON if lives && !touches_boundary => state,
        ON => ONCE_ON,
        MARKED_ON | START_ON => MARKED_OFF,
        MARKED_OFF if lives => MARKED_ON,
        0 | ONCE_ON if lives => ON,
        _ => state,
    }
}
