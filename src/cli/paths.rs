//! Making sure that a command's file is not overwritten by another of its files, or by another run.

use crate::format::atomic::target_of;
use crate::{Error, Result};
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

pub fn check_distinct<const N: usize>(paths: [&Option<PathBuf>; N]) -> Result<()> {
    let paths: Vec<_> = paths.into_iter().flatten().collect();
    for (index, path) in paths.iter().enumerate() {
        if paths[..index].iter().any(|other| target_of(other) == target_of(path)) {
            return Err(Error::bad_input(format_args!(
                "{} is named for two purposes; give each its own file",
                path.display()
            )));
        }
    }
    Ok(())
}

/// Keeps other runs away from a file until it is dropped.
///
/// The lock is on a hidden file beside the guarded one. A checkpoint is replaced at each save,
/// which would lose a lock on it, and on Windows a lock would stop people from reading a table. If
/// a killed run leaves the hidden file behind, that holds no lock.
pub struct FileLock {
    path: PathBuf,
    _file: File,
}

impl FileLock {
    /// Fails if another run has the lock. It returns `None` if the hidden file cannot be made,
    /// which is no reason to refuse the run.
    pub fn take(guarded: &Path) -> Result<Option<Self>> {
        let target = target_of(guarded);
        let name = target.file_name().unwrap_or_default().display();
        let path = target.with_file_name(format!(".{name}.lock"));
        let Ok(file) = File::options().write(true).create(true).truncate(false).open(&path) else {
            return Ok(None);
        };
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Error::bad_input(format_args!(
                "{}: another run is writing it; give each its own file",
                guarded.display()
            )));
        }
        Ok(Some(Self { path, _file: file }))
    }
}

impl Drop for FileLock {
    fn drop(&mut self) {
        _ = std::fs::remove_file(&self.path);
    }
}

pub fn unusable_checkpoint(cause: impl std::fmt::Display) -> Error {
    Error::bad_input(format_args!(
        "{cause}. Name another --checkpoint, or delete it to start again"
    ))
}
