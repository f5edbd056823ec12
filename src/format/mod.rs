//! Pattern files. A file is recognised by its content when read, and by its extension when written.

mod apgcode;
pub mod atomic;
mod canvas;
mod cwb;
mod gzip;
mod input;
mod life;
mod macrocell;
mod mcell;
mod output;
mod plaintext;
mod rle;
mod runs;
mod text;
mod warning;

pub use apgcode::{is_apgcode, read_apgcode};
pub use cwb::write_checkpoint;
pub use input::Input;
pub use output::{check_output, encode, save};
pub use warning::Warning;

#[cfg(test)]
mod tests;

use crate::error::{Error, Result};
use crate::pattern::tile::{BandSink, BandSource};
use crate::pattern::{Description, Pattern};
use crate::rule::Rule;
use std::{fmt, io};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Rle,
    Plaintext,
    Life105,
    Life106,
    Macrocell,
    MCell,
    Apgcode,
    Snapshot,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Rle => "RLE",
            Self::Plaintext => "plaintext",
            Self::Life105 => "Life 1.05",
            Self::Life106 => "Life 1.06",
            Self::Macrocell => "macrocell",
            Self::MCell => "MCell",
            Self::Apgcode => "apgcode",
            Self::Snapshot => "snapshot",
        })
    }
}

/// A file whose header has been read, and whose cells are still to come.
trait Decoder {
    /// The rule and generation are final. More comments may follow.
    fn description(&self) -> &Description;

    /// Streams the cells, at the position that the file gives them. The tiles need not be aligned.
    fn stream(self: Box<Self>, sink: &mut BandSink) -> Result<Description>;

    /// What the run noted, if the file is its checkpoint.
    fn checkpoint(&self) -> Option<&str> {
        None
    }

    /// The whole file, if its cells are a tree.
    fn as_tree(&self) -> Option<&Pattern> {
        None
    }
}

fn check_state(state: u32, rule: &Rule) -> Result<u8> {
    if state < rule.states().into() {
        return Ok(state as u8);
    }
    Err(Error::bad_input(format_args!(
        "there is no state {state} in the file's rule, {rule}, which has {} states",
        rule.states()
    )))
}

pub fn unreadable(error: io::Error) -> Error {
    error
        .downcast()
        .unwrap_or_else(|error| Error::bad_input(format_args!("cannot read it: {error}")))
}

pub fn unwritable(error: io::Error) -> Error {
    Error::output(format_args!("cannot write it: {error}"))
}
