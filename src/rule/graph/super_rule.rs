//! Super rules. The odd states are alive, and follow the base rule. They hand their colour on to the cells
//! that they bring to life. The even states are trails and labels. States 0 to 6 act as in a History rule.

use super::base::Base;
use super::decision::{Graph, Reader};
use crate::error::Result;

const STATES: u16 = 26;
const BOUNDARY: u8 = 6;

pub fn graph(base: &Base) -> Result<Graph> {
    let mut reader = Super { lives: base.graph()? };
    let start = Seen { node: reader.lives.root, ..Seen::default() };
    Graph::build(STATES, base.offsets(), &mut reader, start)
}

struct Super {
    lives: Graph,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Seen {
    centre: u8,
    /// The node of the base rule's graph.
    node: u32,
    touches_boundary: bool,
    /// Whether a neighbour changes the label in the centre.
    changes_label: bool,
    parents: Parents,
}

/// The live neighbours, as far as they decide the state of a newborn cell.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Parents {
    /// Their colour, if they have one in common.
    colour: Option<u8>,
    has_marked_with_trail: bool,
    has_marked_without_trail: bool,
}

/// The state of a cell whose parents disagree, which no further parent changes.
const PLAIN: u8 = 1;
/// The state of a cell whose parents disagree, though none of them leaves a trail.
const PLAIN_WITHOUT_TRAIL: u8 = 13;

impl Parents {
    fn with(mut self, state: u8) -> Self {
        match (state, self.colour) {
            (3, _) => self.has_marked_with_trail = true,
            (7, _) => self.has_marked_without_trail = true,
            (1 | 5, _) => self.colour = Some(PLAIN),
            (_, None) => self.colour = Some(state),
            (_, Some(colour)) if colour == state => {}
            (13.., Some(13..)) => self.colour = Some(MIXED_WITHOUT_TRAIL),
            _ => self.colour = Some(PLAIN),
        }
        if self.colour == Some(PLAIN) {
            Self { colour: Some(PLAIN), ..Self::default() }
        } else {
            self
        }
    }

    /// A marked parent lets through only the colours that it would not turn plain.
    fn child(self) -> u8 {
        match (self.colour, self.has_marked_with_trail, self.has_marked_without_trail) {
            (Some(colour @ (9 | 11)), false, _) => colour,
            (Some(MIXED_WITHOUT_TRAIL), false, _) | (None | Some(13..), false, true) => {
                PLAIN_WITHOUT_TRAIL
            }
            (Some(colour @ 13..MIXED_WITHOUT_TRAIL), _, false) => colour,
            _ => PLAIN,
        }
    }
}

/// Stands for several of the colours that leave no trail.
const MIXED_WITHOUT_TRAIL: u8 = u8::MAX;

impl Reader for Super {
    type Summary = Seen;

    fn read(&mut self, seen: &Seen, cell: usize, state: u8) -> Seen {
        let (mut seen, is_alive) = (*seen, state % 2 == 1);
        seen.node = self.lives.follow(seen.node, state % 2);
        if cell == 0 {
            return Seen { centre: state, ..seen };
        }
        seen.touches_boundary |= state == BOUNDARY;
        seen.changes_label |= match seen.centre {
            16 => is_alive || state == 14,
            18 => state == 22,
            20 => state == 18,
            22 => state == 20,
            24 => is_alive || state == 14 || state == 18,
            _ => false,
        };
        if is_alive && seen.centre.is_multiple_of(2) && !matches!(seen.centre, 4..=8) {
            seen.parents = seen.parents.with(state);
        }
        seen
    }

    fn finish(&self, seen: &Seen) -> u8 {
        let (centre, is_alive) = (seen.centre, seen.centre % 2 == 1);
        let lives = seen.node == 1 && !(is_alive && seen.touches_boundary);
        match centre {
            7 | 8 | 13.. if seen.touches_boundary => 0,
            BOUNDARY => BOUNDARY,
            _ if is_alive && lives => centre,
            4 | 8 if lives => centre - 1,
            _ if lives => seen.parents.child(),
            5 => 4,
            ..=11 if is_alive => centre + 1,
            _ if is_alive => 0,
            14 => 0,
            16 if seen.changes_label => 14,
            18 if seen.changes_label => 22,
            20 | 24 if seen.changes_label => 18,
            22 if seen.changes_label => 20,
            _ => centre,
        }
    }
}
