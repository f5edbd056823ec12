//! Replacing a file in one step, so that a crash or a full disk leaves the old one whole.

use super::unwritable;
use crate::error::{Error, Result};
use atomic_write_file::AtomicWriteFile;
use std::io::Write;
use std::path::Path;

/// Before any work has been done, a path that cannot be written is bad input.
pub fn check_early(path: &Path) -> Result<()> {
    let checked = begin(path).and_then(|file| file.discard().map_err(unwritable));
    checked.map_err(|error| Error::bad_input(error).at(path.display()))
}

pub fn replace<T>(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let mut file = begin(path)?;
    let written = write(&mut file)?;
    file.commit().map(|()| written).map_err(unwritable)
}

pub fn begin(path: &Path) -> Result<AtomicWriteFile> {
    // A rename would replace a link instead of its target, and would ignore a file's permissions.
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    match target.metadata() {
        Ok(found) if !found.is_file() => Err(Error::output("it is not a regular file")),
        Ok(found) if found.permissions().readonly() => Err(Error::output("it is read-only")),
        Err(error) if error.kind() != std::io::ErrorKind::NotFound => Err(unwritable(error)),
        _ => AtomicWriteFile::open(target).map_err(unwritable),
    }
}
