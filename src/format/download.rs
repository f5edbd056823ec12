//! What `atomic.rs` is in a web page: a file is written to memory, and offered as a download once it is whole.

use super::unwritable;
use crate::error::Result;
use crate::runtime::{browser, memory::MemoryWatch};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub struct NewFile {
    name: PathBuf,
    content: Vec<u8>,
    growth: MemoryWatch,
}

/// A download can have any name, so there is nothing to check.
pub fn check_early(_: &Path) -> Result<()> {
    Ok(())
}

/// A download has no links to follow.
pub fn target_of(path: &Path) -> PathBuf {
    path.into()
}

pub fn replace<T>(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let mut file = begin(path)?;
    let written = write(&mut file)?;
    file.commit().map(|()| written).map_err(unwritable)
}

pub fn begin(path: &Path) -> Result<NewFile> {
    Ok(NewFile { name: path.into(), content: Vec::new(), growth: MemoryWatch::default() })
}

impl NewFile {
    pub fn commit(self) -> io::Result<()> {
        browser::offer_download(self.name, self.content);
        Ok(())
    }
}

impl Write for NewFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let length = self.content.len() + bytes.len();
        self.growth.allow(length as u128, "the file").map_err(io::Error::other)?;
        self.content.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
