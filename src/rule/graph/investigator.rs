//! Investigator rules. States 0 and 1 follow the base rule. The others stay in place for ever, and act on
//! their neighbours: they count as alive, kill, or bring cells to life.

use super::base::Base;
use super::decision::{Graph, Reader};
use crate::error::Result;

const STATES: u16 = 21;
/// These pairs of states turn into each other in every generation.
const ALTERNATING: [[u8; 2]; 4] = [[6, 7], [10, 11], [12, 13], [19, 20]];

pub fn graph(base: &Base) -> Result<Graph> {
    let mut reader = Investigator { lives: base.graph()? };
    Graph::build(STATES, base.offsets(), &mut reader, Seen::Decided(0))
}

struct Investigator {
    lives: Graph,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Seen {
    Decided(u8),
    /// `node` is of the base rule's graph.
    Alive {
        node: u32,
    },
    /// Next to a catalyst, a birth needs a neighbour in state 1.
    Dead {
        node: u32,
        has_catalyst: bool,
        has_state_1: bool,
    },
}

fn counts_as_alive(state: u8, is_for_a_birth: bool) -> bool {
    match state {
        1 | 2 | 4 | 6 | 8 | 10 | 12 | 15 | 16 => true,
        17 | 19 => is_for_a_birth,
        18 | 20 => !is_for_a_birth,
        _ => false,
    }
}

impl Reader for Investigator {
    type Summary = Seen;

    fn read(&mut self, seen: &Seen, cell: usize, state: u8) -> Seen {
        let follow = |node, is_alive: bool| self.lives.follow(node, is_alive.into());
        match (cell, *seen, state) {
            (0, _, 0) => {
                let node = follow(self.lives.root, false);
                Seen::Dead { node, has_catalyst: false, has_state_1: false }
            }
            (0, _, 1) => Seen::Alive { node: follow(self.lives.root, true) },
            (0, ..) => {
                let pair = ALTERNATING.into_iter().find(|pair| pair.contains(&state));
                Seen::Decided(pair.map_or(state, |[one, other]| one + other - state))
            }
            (_, Seen::Decided(_), _) => *seen,
            (_, Seen::Alive { .. }, 2 | 3 | 6 | 7 | 14 | 16) => Seen::Decided(0),
            (_, Seen::Dead { .. }, 8 | 9 | 12 | 13 | 14) => Seen::Decided(1),
            (_, Seen::Alive { node }, _) => {
                Seen::Alive { node: follow(node, counts_as_alive(state, false)) }
            }
            (_, Seen::Dead { node, has_catalyst, has_state_1 }, _) => Seen::Dead {
                node: follow(node, counts_as_alive(state, true)),
                has_catalyst: has_catalyst || matches!(state, 15 | 16),
                has_state_1: has_state_1 || state == 1,
            },
        }
    }

    fn finish(&self, seen: &Seen) -> u8 {
        match *seen {
            Seen::Decided(state) => state,
            Seen::Dead { has_catalyst: true, has_state_1: false, .. } => 0,
            Seen::Alive { node } | Seen::Dead { node, .. } => node as u8,
        }
    }
}
