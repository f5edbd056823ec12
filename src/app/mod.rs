//! The interactive program. Its state and commands know no toolkit, and live on a thread of their
//! own, so that a front answers at once whatever the board is doing.

pub mod command;
pub mod history;
pub mod keys;
pub mod lookout;
pub mod naming;
pub mod off_screen;
pub mod plot;
pub mod progress;
pub mod session;
pub mod signals;
pub mod speed;
pub mod status;
pub mod stroke;
pub mod worker;

pub use command::Command;
pub use history::Origin;
pub use session::Beginning;
pub use speed::Speed;
pub use status::Status;

/// Says how to begin, given the device that a front has opened, if any.
pub type Begin<'a> =
    dyn Fn(Option<std::sync::Arc<crate::runtime::device::Gpu>>) -> crate::Result<Beginning> + 'a;
