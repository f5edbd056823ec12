//! The interactive program. Its state and commands know no toolkit, and live on a thread of their
//! own, so that the window answers at once whatever the board is doing.

mod history;
mod naming;
mod session;
mod speed;
mod status;
mod stroke;
pub mod window;
mod worker;

pub use history::Origin;
pub use session::Session;
pub use speed::Speed;
