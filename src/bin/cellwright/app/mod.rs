//! The interactive program. Its state and commands know no toolkit, and live on a thread of their
//! own, so that a front answers at once whatever the board is doing.

// Only the window edits cells.
#![cfg_attr(not(feature = "window"), allow(dead_code))]

mod command;
mod history;
mod keys;
mod lookout;
mod naming;
pub mod off_screen;
mod plot;
mod progress;
mod session;
mod signals;
mod speed;
mod status;
mod stroke;
#[cfg(feature = "terminal")]
pub mod terminal;
#[cfg(feature = "window")]
pub mod window;
mod worker;

pub use command::Command;
pub use history::Origin;
pub use session::Beginning;
pub use speed::Speed;
pub use status::Status;

/// Says how to begin, given the device that a front has opened, if any.
pub type Begin<'a> =
    dyn Fn(Option<std::sync::Arc<cellwright::internal::Gpu>>) -> cellwright::Result<Beginning> + 'a;
