//! John von Neumann's rule for his universal constructor, and Renato Nobili's and Tim Hutton's forms of it.
//! `pulses.rs` defines the words.

use super::decision::{Graph, Offset, Reader};
use super::hutton;
use super::pulses::{CONFLUENT, Seen, built};
use crate::error::Result;

/// The centre and its neighbours to the west, south, east and north. So the neighbour with index `i + 1`
/// points at the centre if its direction is `i`.
pub(super) const CELLS: [Offset; 5] = [(0, 0), (-1, 0), (0, 1), (1, 0), (0, -1)];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Constructor {
    VonNeumann,
    /// Confluent cells also let two lines cross, and store a pulse that has nowhere to go.
    Nobili,
    /// Confluent cells let lines cross, and a line builds and takes back its own tip.
    Hutton,
}

impl Constructor {
    pub fn states(self) -> u16 {
        if self == Self::VonNeumann { 29 } else { 32 }
    }

    pub(super) fn graph(mut self) -> Result<Graph> {
        Graph::build(self.states(), CELLS.into(), &mut self, Seen::default())
    }
}

impl Reader for Constructor {
    type Summary = Seen;

    fn read(&mut self, seen: &Seen, cell: usize, state: u8) -> Seen {
        let mut seen = *seen;
        match cell {
            0 => seen.centre = state,
            _ => seen.add(state, cell as u8 - 1),
        }
        seen
    }

    fn finish(&self, seen: &Seen) -> u8 {
        if *self == Self::Hutton {
            return hutton::next_state(seen);
        }
        let Some(arrow) = seen.arrow() else {
            return match seen.centre {
                CONFLUENT.. => seen.next_confluent(*self == Self::Nobili),
                state => built(state, seen.pulse != [false; 2], 0),
            };
        };
        match seen.destroys(arrow) {
            true => 0,
            false => {
                arrow.excited_if(seen.pulse[usize::from(arrow.is_special)] || seen.confluent_pulse)
            }
        }
    }
}
