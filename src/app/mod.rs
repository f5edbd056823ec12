//! The interactive program, without a toolkit, a thread or a console.
//!
//! A *front*, such as the window, sends [`Command`]s to an [`App`], calls [`App::tick`] again and
//! again, and shows each [`Update`] that comes out. Every tick does a short slice of work and never
//! waits, so either a thread or an event loop can make the calls.
//!
//! The `App` only decides what to do next. The *session* holds the board and all else that commands
//! change, and the *history* can make any earlier state of the board again. A *job* is long work as
//! a person sees it: it has a progress bar, and Esc may cancel it.

mod command;
mod file_names;
mod history;
mod jobs;
pub mod keys;
mod messenger;
mod plot;
mod session;
mod speed;
mod status;
mod stroke;
mod tick;
mod view_controller;

pub use command::{BoardSpec, Command};
pub use file_names::{PathPrompt, unused_name};
pub use history::Origin;
pub use jobs::{JobTracker, Progress};
pub use messenger::Messenger;
pub use session::AppConfig;
pub use speed::{Speed, describe_stride};
pub use status::{PendingPaste, Status};
pub use stroke::Brush;
pub use tick::{App, Update};
pub use view_controller::ViewController;
