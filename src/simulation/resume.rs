//! The file from which long work resumes: the checkpoint of a run or of a search, or the rows of a sweep.
//!
//! Each kind of work locks its file, reads it, and compares what it finds with its own settings, the rule
//! by its [id](crate::Rule::id). A file of other work is refused, and left as it is.

use crate::error::{Error, Result};
use crate::format::atomic::{self, target_of};
use std::fmt::Display;
use std::fs::{File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};

pub struct ResumeFile<'a> {
    pub path: &'a Path,
    _lock: Option<FileLock>,
}

impl<'a> ResumeFile<'a> {
    /// Fails if the file could not be written, or if another run is writing it.
    pub fn lock(path: &'a Path) -> Result<Self> {
        atomic::check_early(path)?;
        Ok(Self { path, _lock: FileLock::take(path)? })
    }

    /// What `parse` makes of the file, if that exists. An error becomes a refusal.
    pub fn read<T>(&self, parse: impl FnOnce(File) -> Result<T>) -> Result<Option<T>> {
        if !self.path.exists() {
            return Ok(None);
        }
        let file = File::open(self.path).map_err(|error| self.refusal(error))?;
        parse(file).map(Some).map_err(|error| self.refusal(error))
    }

    /// Refuses the file for the first of these faults that it has.
    pub fn refuse_if<'f>(&self, faults: impl IntoIterator<Item = (bool, &'f str)>) -> Result<()> {
        match faults.into_iter().find(|&(is_there, _)| is_there) {
            Some((_, fault)) => Err(self.refusal(fault)),
            None => Ok(()),
        }
    }

    pub fn refusal(&self, fault: impl Display) -> Error {
        let message = format_args!("{fault}. Name another file, or delete it to start again");
        Error::bad_input(message).at(self.path.display())
    }

    pub fn replace(&self, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        atomic::replace(self.path, write).map_err(|error| error.at(self.path.display()))
    }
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
