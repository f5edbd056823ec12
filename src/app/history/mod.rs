//! The board's past, kept as recipes and not as copies, so that even a huge soup needs no second
//! one.
//!
//! The *origin* is the soup or pattern with which a board began, and an *edit* is a change that a
//! person made to its cells. A *moment* is an origin, a chain of edits and a generation, which
//! together determine the cells. A *replay* brings the board to a moment. Reset, undo, the timeline
//! and recovery from a failed GPU are all replays. A *checkpoint* is a copy of the cells at some
//! moment, which lets a replay start there and not at the origin.

mod board;
mod checkpoints;
mod edit;
mod moment;
mod replay;

pub use board::{Board, start_simulation};
pub use checkpoints::{BUDGET_BYTES, Checkpoints};
pub use edit::Change;
pub use moment::{InitialState, Moment, Origin};
pub use replay::Replay;

use std::rc::Rc;

const MOST_UNDOS: usize = 1000;
/// Undo reaches back over only this many boards, since each origin may be a large pattern.
const MOST_BOARDS: usize = 8;

/// The moments that undo and redo return to, the nearest last.
#[derive(Default)]
pub struct Undos {
    pub past: Vec<Moment>,
    pub future: Vec<Moment>,
}

impl Undos {
    /// Records a moment that the board has just left as a step of undo.
    pub fn remember(&mut self, moment: Moment) {
        self.future.clear();
        self.past.push(moment);
        let boards = self.past.chunk_by(|a, b| Rc::ptr_eq(&a.initial, &b.initial));
        let kept: usize = boards.rev().take(MOST_BOARDS).map(<[_]>::len).sum();
        self.past.drain(..self.past.len() - kept.min(MOST_UNDOS));
    }

    pub fn knows(&self, initial: &Rc<InitialState>) -> bool {
        self.past.iter().chain(&self.future).any(|moment| Rc::ptr_eq(&moment.initial, initial))
    }
}
