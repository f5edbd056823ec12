//! The states of an arena's cells, in a rule of more than two.
//!
//! The arena's own cells then say only which are not dead, and that is all that most of its work needs. Each bit of
//! the states has a further plane here. A rule of two states has none.

use super::cells::{Cells, Cluster};
use super::tile_set::Tile;
use crate::space::Point;

/// One copy of all planes.
pub struct States(pub Vec<Cells>);

/// The planes that a rule has beside the cells that are not dead, if its states take so many bits.
pub fn state_planes(bits: usize) -> usize {
    if bits == 1 { 0 } else { bits }
}

impl States {
    pub fn new(bits: usize) -> Self {
        Self((0..state_planes(bits)).map(|_| Cells::new()).collect())
    }

    #[inline(always)]
    pub fn clear(&mut self, tile: Tile) {
        self.0.iter_mut().for_each(|plane| plane.clear(tile));
    }

    /// Gives a dead cell a state.
    #[inline(always)]
    pub fn add(&mut self, cell: Point, state: u8) {
        for (bit, plane) in self.0.iter_mut().enumerate() {
            plane.add(cell, state >> bit & 1 == 1);
        }
    }

    /// The state of a cell that is not dead.
    pub fn state_of(&self, cell: Point) -> u8 {
        self.0.iter().rfold(0, |state, plane| state << 1 | u8::from(plane.is_live(cell))).max(1)
    }

    /// A cluster's *key*, which is the same wherever it lies: its [rows](Cluster::trimmed), and then those of each plane.
    #[inline]
    pub fn key_of<'a>(&self, cluster: &'a mut Cluster, room: &'a mut Vec<u64>) -> &'a [u64] {
        if self.0.is_empty() {
            return cluster.trimmed();
        }
        room.clear();
        room.extend(cluster.trimmed());
        for plane in &self.0 {
            plane.append_rows(cluster, room);
        }
        room
    }
}
