//! The board's past, kept as recipes and not as copies, so that even a huge soup needs no second
//! one.
//!
//! The *origin* is the soup or pattern with which a board began, and an *edit* is a change that a
//! person made to its cells or its rule. A *moment* is an origin, a chain of edits and a generation, which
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
pub use replay::{Replay, simulation_at};
