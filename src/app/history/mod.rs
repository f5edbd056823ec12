//! The board's past. Reset, undo, rewinding and recovery all replay an origin and its edits, from
//! the latest checkpoint if there is one, so even a huge soup needs no second copy.

mod board;
mod checkpoints;
mod edit;
mod moment;

pub use board::{Board, found};
pub use checkpoints::{BUDGET_BYTES, Checkpoints};
pub use edit::Change;
pub use moment::{Moment, Origin, World};

use std::rc::Rc;

const MOST_UNDOS: usize = 1000;
/// Each may hold a large pattern.
const MOST_WORLDS: usize = 8;

/// The moments that undo and redo return to, the nearest last.
#[derive(Default)]
pub struct Undos {
    pub past: Vec<Moment>,
    pub future: Vec<Moment>,
}

impl Undos {
    /// Must follow whatever has left `moment`.
    pub fn remember(&mut self, moment: Moment) {
        self.future.clear();
        self.past.push(moment);
        let worlds = self.past.chunk_by(|a, b| Rc::ptr_eq(&a.world, &b.world));
        let kept: usize = worlds.rev().take(MOST_WORLDS).map(<[_]>::len).sum();
        self.past.drain(..self.past.len() - kept.min(MOST_UNDOS));
    }

    pub fn knows(&self, world: &Rc<World>) -> bool {
        self.past.iter().chain(&self.future).any(|moment| Rc::ptr_eq(&moment.world, world))
    }
}
