//! LifeHistory: Life whose odd states are alive, and whose others remember and annotate.

use crate::error::Result;
use crate::rule::block::{Table, neighbours};
use crate::rule::transition::{Annotated, Colour};
use crate::rule::{BlockTest, Kind, Transition};

const NAME: &str = "LifeHistory";

const ON: u8 = 1;
const ONCE_ON: u8 = 2;
const MARKED_ON: u8 = 3;
const MARKED_OFF: u8 = 4;
const START_ON: u8 = 5;
/// A boundary cell never changes, and kills the live cells that touch it.
const BOUNDARY: u8 = 6;

/// These are the hues in which the Life forums show each state.
const COLOURS: [Colour; 6] =
    [[64, 240, 96], [32, 48, 160], [224, 255, 224], [232, 56, 56], [255, 232, 64], [120, 120, 128]];

pub fn parse(text: &str) -> Option<Result<Transition>> {
    text.eq_ignore_ascii_case(NAME).then(|| {
        let forgetting = |state, answers| match next(state, answers) {
            kept @ (ON | BOUNDARY) => kept,
            _ => 0,
        };
        let with_obstacles = transition("Life with LifeHistory's boundaries", forgetting).into();
        let mut history = transition(NAME, next);
        history.annotates = Some(Annotated { plain: super::life(), with_obstacles });
        Ok(history)
    })
}

fn transition(name: &str, next: impl Fn(u8, [bool; 2]) -> u8) -> Transition {
    let tests = vec![
        BlockTest::new([ON, MARKED_ON, START_ON], Table::life()),
        BlockTest::new([BOUNDARY], Table::new(|block| neighbours(block) > 0)),
    ];
    let mut transition =
        Transition::new(name.into(), 7, Kind::Block(tests), next).coloured(COLOURS);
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
