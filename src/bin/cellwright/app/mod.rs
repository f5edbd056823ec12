//! The interactive program. Its state and commands know no toolkit, and live on a thread of their
//! own, so that a front answers at once whatever the board is doing.

// Only the window edits cells.
#![cfg_attr(not(feature = "window"), allow(dead_code))]

mod command;
mod history;
mod keys;
mod lookout;
mod naming;
mod plot;
mod progress;
mod session;
mod speed;
mod status;
mod stroke;
#[cfg(feature = "window")]
pub mod window;
mod worker;

pub use command::Command;
pub use history::Origin;
pub use session::Beginning;
pub use speed::Speed;
pub use status::Status;
