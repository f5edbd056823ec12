//! The desktop's file dialogs, and what to do where there are none.

use super::UserEvent;
use crate::app::Command;
use crate::app::unused_name;
use std::path::PathBuf;
use std::pin::Pin;
use std::sync::atomic::{AtomicBool, Ordering};
use winit::event_loop::EventLoopProxy;
use winit::window::Window;

const OPENED_EXTENSIONS: [&str; 14] = [
    "rle", "cells", "lif", "life", "mc", "mcl", "cwb", "gz", "zip", "txt", "csv", "tsv", "json",
    "png",
];
const SAVED_EXTENSIONS: [&str; 8] = ["rle", "cells", "lif", "mc", "cwb", "csv", "json", "gz"];

static DIALOG_FAILED: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialog {
    Open,
    Save,
}

/// Opens a dialog, and returns at once. The window hears of the result through `proxy`.
pub fn show(dialog: Dialog, extension: &str, window: &Window, proxy: EventLoopProxy<UserEvent>) {
    DIALOG_FAILED.store(false, Ordering::SeqCst);
    let folder = std::env::current_dir().unwrap_or_default();
    let builder = rfd::AsyncFileDialog::new().set_parent(window).set_directory(&folder);
    let choice: Pin<Box<dyn Future<Output = _> + Send>> = match dialog {
        // macOS merges the filters into one, which would hide every other file.
        Dialog::Open if cfg!(target_os = "macos") => Box::pin(builder.pick_file()),
        Dialog::Open => {
            let builder = builder.add_filter("Life patterns", &OPENED_EXTENSIONS);
            Box::pin(builder.add_filter("All files", &["*"]).pick_file())
        }
        Dialog::Save => {
            // Zenity may replace a file without asking, so the suggestion is never one that exists.
            let suggestion = unused_name(&folder, extension);
            let name = suggestion.file_name().unwrap_or_default().to_string_lossy();
            let builder = builder.add_filter("Life patterns", &SAVED_EXTENSIONS);
            Box::pin(builder.set_file_name(name).save_file())
        }
    };
    std::thread::spawn(move || {
        let path = pollster::block_on(choice).map(|file| file.path().to_owned());
        let event = match (dialog, path) {
            (Dialog::Open, Some(path)) => UserEvent::DialogClosed(Some(Command::Open(path))),
            (Dialog::Save, Some(path)) => {
                UserEvent::DialogClosed(Some(Command::Save(with_extension(path))))
            }
            (_, None) if DIALOG_FAILED.load(Ordering::SeqCst) => UserEvent::NoDialog(dialog),
            (_, None) => UserEvent::DialogClosed(None),
        };
        proxy.send_event(event).ok();
    });
}

/// Adds a missing extension, unless that names a file which the dialog has not asked about.
fn with_extension(path: PathBuf) -> PathBuf {
    let completed = path.with_extension("rle");
    if path.extension().is_none() && !completed.exists() { completed } else { path }
}

/// Wraps the logger. rfd returns the same for a cancelled dialog as for one that it could not show,
/// and only its log tells them apart.
pub struct DialogWatcher<L>(pub L);

impl<L: log::Log> log::Log for DialogWatcher<L> {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        self.0.enabled(metadata)
    }

    fn log(&self, record: &log::Record) {
        // Zenity is rfd's last resort, so an error about anything else is not yet a failure.
        let from_rfd = record.level() == log::Level::Error && record.target().starts_with("rfd");
        if from_rfd && record.args().to_string().contains("zenity") {
            DIALOG_FAILED.store(true, Ordering::SeqCst);
        }
        self.0.log(record);
    }

    fn flush(&self) {
        self.0.flush();
    }
}
