//! How a rule's cells are meant to look. None of it changes how they evolve.

use super::range::Tiling;
use super::{Kind, Rule};
use std::sync::Arc;

/// Red, green and blue in sRGB.
pub type Colour = [u8; 3];

#[derive(Clone, Debug, Default)]
pub struct Appearance {
    /// The colour of state 0, unless that is left to the theme.
    pub ground: Option<Colour>,
    /// A colour for each state from 1 up. Without any, cells are shaded by their density.
    pub colours: Vec<Colour>,
    pub icons: Option<Icons>,
    /// A name for each state from 0 up. Without any, the states are dead, alive and dying.
    pub state_names: Vec<String>,
    /// What was passed over in a rule file's sections about all this.
    pub faults: Vec<String>,
}

/// What a live cell shows in place of a filled square.
#[derive(Clone, Debug, PartialEq)]
pub enum Icons {
    /// The same icons in up to three sizes, the smallest first.
    Bitmaps(Arc<[Bitmaps]>),
    Circles,
    Diamonds,
    /// Bit 0 of a state fills the lower left half of its square, and bit 1 the upper right half.
    Halves,
    /// The arrows, diamonds and dots of von Neumann's rule.
    VonNeumann,
}

/// Square icons of one size, from that of state 1 downwards. The last one serves all further states too.
#[derive(Debug, PartialEq)]
pub struct Bitmaps {
    pub side: usize,
    /// Black is transparent.
    pub pixels: Vec<Colour>,
    /// Whether the pixels only say how much of the state's own colour to show.
    pub is_grey: bool,
}

impl Rule {
    pub(crate) fn appearance(&self) -> &Appearance {
        &self.transition.appearance
    }

    /// What was faulty in the colours and icons of the rule's file, and has been passed over.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.appearance()
            .faults
            .iter()
            .map(|fault| format!("rule {}: {fault}", self.transition.name))
    }

    /// The shape of its cells. They are hexagons if the north-east and south-west neighbours do not count, though
    /// the other corners do. Icons are made for squares, whatever the rule.
    pub(crate) fn tiling(&self) -> Tiling {
        if let Kind::Range(test) = self.transition.kind() {
            return test.tiling;
        }
        let ignores = |is_ignored: fn(i64, i64) -> bool| {
            self.transition.is_symmetric(|x, y| if is_ignored(x, y) { (2, 2) } else { (x, y) })
        };
        let is_hexagonal = ignores(|x, y| x * y == -1) && !ignores(|x, y| x * y != 0);
        if is_hexagonal && self.appearance().icons.is_none() {
            Tiling::Hexagonal
        } else {
            Tiling::Square
        }
    }
}
