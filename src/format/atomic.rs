//! Replacing a file in one step, so that a crash or a full disk leaves the old one whole.

use super::unwritable;
use crate::error::{Cause, Error, Result};
use std::io::Write;
use std::path::{Path, PathBuf};

pub use atomic_write_file::AtomicWriteFile as NewFile;

/// Checks that `path` could be written. A failure counts as bad input, since no work is lost yet.
pub fn check_early(path: &Path) -> Result<()> {
    let checked = begin(path).and_then(|file| file.discard().map_err(unwritable));
    checked.map_err(|error| error.with_cause(Cause::BadInput).at(path.display()))
}

pub fn replace<T>(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let mut file = begin(path)?;
    let written = write(&mut file)?;
    file.commit().map(|()| written).map_err(unwritable)
}

/// The canonical path of the file that a write to `path` reaches, even if it does not exist yet.
pub fn target_of(path: &Path) -> PathBuf {
    let yet_to_be_made = || {
        let whole = std::path::absolute(path).ok()?;
        let folder = whole.parent()?.canonicalize().ok()?;
        Some(match path.read_link() {
            // A loop of links gives an error here, so the recursion ends.
            Ok(link) if !path.try_exists().ok()? => target_of(&folder.join(link)),
            _ => folder.join(whole.file_name()?),
        })
    };
    path.canonicalize().ok().or_else(yet_to_be_made).unwrap_or_else(|| path.into())
}

pub fn begin(path: &Path) -> Result<NewFile> {
    // A rename would replace a link instead of its target, and would ignore a file's permissions.
    let target = target_of(path);
    match target.metadata() {
        Ok(found) if !found.is_file() => Err(Error::output("it is not a regular file")),
        Ok(found) if found.permissions().readonly() => Err(Error::output("it is read-only")),
        Err(error) if error.kind() != std::io::ErrorKind::NotFound => Err(unwritable(error)),
        _ => NewFile::open(target).map_err(unwritable),
    }
}
