//! The interactive program, without a toolkit, a thread or a console.
//!
//! A *front*, such as the window, sends [`Command`]s to an [`App`], calls [`App::tick`] again and
//! again, and shows each [`Update`] that comes out. Every tick does a short slice of work and never
//! waits, so either a thread or an event loop can make the calls.
//!
//! The `App` only decides what to do next. The *session* holds the board and all else that commands
//! change, and the *history* can make any earlier state of the board again. A *job* is long work as
//! a person sees it: it has a progress bar, and Esc may cancel it.

mod about;
mod command;
mod details;
mod document;
mod drawings;
mod entry;
mod export;
mod file_names;
mod history;
mod jobs;
mod kept;
pub mod keys;
pub mod library;
mod messenger;
mod plot;
mod session;
pub mod settings;
mod source;
mod speed;
mod status;
mod stroke;
mod tick;
mod view_controller;

pub use about::About;
pub use command::{BoardSpec, Command, PasteMode, Transform};
pub use details::Details;
pub use document::BoardFile;
pub use entry::Entry;
pub use export::{Export, Movement};
pub use file_names::{PathPrompt, SAVED_EXTENSIONS, completed, unused_name};
pub use history::Origin;
pub use jobs::{JobProgress, JobTracker};
pub use kept::{DrawingFolder, DrawingStore, KeptDrawing};
pub use messenger::Messenger;
#[cfg(any(all(test, feature = "web"), target_arch = "wasm32"))]
pub use session::Session;
pub use session::{AppConfig, Pace};
pub use source::Source;
pub use speed::{Speed, describe_stride};
pub use status::{HeldPaste, Message, Status, Tone};
pub use stroke::{Brush, Segment};
pub use tick::{App, Overview, Update, View};
pub use view_controller::{Aim, Layout, ViewController, Zoom};
