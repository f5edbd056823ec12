//! The desktop's file dialogs, and what to do where there are none.

use super::UserEvent;
use crate::app::{SAVED_EXTENSIONS, completed};
use crate::front::panels::Purpose;
use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::sync::atomic::{AtomicBool, Ordering};
use winit::event_loop::EventLoopProxy;
use winit::window::Window;

const OPENED_EXTENSIONS: [&str; 15] = [
    "rule", "rle", "cells", "lif", "life", "mc", "mcl", "cwb", "gz", "zip", "txt", "csv", "tsv",
    "json", "png",
];

static DIALOG_FAILED: AtomicBool = AtomicBool::new(false);

/// Opens a dialog, and returns at once. The window hears of the result through `proxy`.
pub fn show(purpose: Purpose, window: &Window, proxy: EventLoopProxy<UserEvent>) {
    DIALOG_FAILED.store(false, Ordering::SeqCst);
    let suggestion = purpose.suggestion().and_then(|path| std::path::absolute(path).ok());
    let folder = suggestion.as_deref().and_then(Path::parent).map(PathBuf::from);
    let name =
        suggestion.as_deref().and_then(Path::file_name).unwrap_or_default().to_string_lossy();
    let builder = rfd::AsyncFileDialog::new()
        .set_parent(window)
        .set_title(purpose.title())
        .set_directory(folder.unwrap_or_else(|| std::env::current_dir().unwrap_or_default()));
    let choice: Pin<Box<dyn Future<Output = _> + Send>> = match &purpose {
        // macOS merges the filters into one, which would hide every other file.
        Purpose::Open if cfg!(target_os = "macos") => Box::pin(builder.pick_file()),
        Purpose::Open => {
            let builder = builder.add_filter("Life patterns", &OPENED_EXTENSIONS);
            Box::pin(builder.add_filter("All files", &["*"]).pick_file())
        }
        Purpose::Save(_) => Box::pin(
            builder.add_filter("Life patterns", &SAVED_EXTENSIONS).set_file_name(name).save_file(),
        ),
        Purpose::Export(_) => Box::pin(builder.set_file_name(name).save_file()),
        Purpose::AddFolder => Box::pin(builder.pick_folder()),
        Purpose::AddArchive => Box::pin(builder.add_filter("Zip archives", &["zip"]).pick_file()),
    };
    std::thread::spawn(move || {
        let path = pollster::block_on(choice).map(|file| file.path().to_owned());
        let event = match path {
            None if DIALOG_FAILED.load(Ordering::SeqCst) => UserEvent::NoDialog(purpose),
            _ => {
                UserEvent::DialogClosed(purpose, path.map(|path| with_extension(path, suggestion)))
            }
        };
        proxy.send_event(event).ok();
    });
}

/// Adds a missing extension, unless that names a file which the dialog has not asked about.
fn with_extension(path: PathBuf, suggestion: Option<PathBuf>) -> PathBuf {
    let completed = suggestion.map(|suggestion| completed(path.clone(), &suggestion));
    completed.filter(|completed| !completed.exists()).unwrap_or(path)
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
