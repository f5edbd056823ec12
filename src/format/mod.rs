//! Pattern files. A file is recognised by its content when read, and by its extension when written.
//!
//! Reading goes through three layers, and each uses only those below it:
//! - `input` unpacks zip and gzip, and knows the binary formats by their first bytes. For a text,
//!   it asks `detect`, which finds where the pattern starts, and asks each format whether it is its own.
//! - Each format has a module, whose reader is a [`Decoder`]. A decoder knows the rule before it
//!   gives any cells, so that an engine can be chosen and the cells streamed straight into it.
//! - The formats share `text` for lines, comments and rules, `runs` for cells that come row by row,
//!   `canvas` for cells that come in any order, and `array` for rows of 0 and 1.
//!
//! `output` picks a format's writer. Cells move in both directions as bands of tiles, which
//! [`tile`](crate::pattern::tile) describes.

pub mod apgcode;
mod array;
#[cfg_attr(target_arch = "wasm32", path = "download.rs")]
pub mod atomic;
mod canvas;
mod cwb;
mod dblife;
mod detect;
mod gzip;
mod input;
mod json;
mod life;
mod list;
mod macrocell;
mod mcell;
mod output;
mod pastes;
mod plaintext;
mod png;
mod read_ahead;
mod rle;
mod rule_files;
mod runs;
pub mod script;
mod table;
mod text;
mod warning;
pub mod zip;

pub use apgcode::{is_apgcode, read_apgcode};
#[cfg(feature = "cli")]
pub use cwb::write_checkpoint;
#[cfg(all(feature = "viewer", target_arch = "wasm32"))]
pub use detect::NEEDS_THE_APP;
pub use input::Input;
pub use list::{ListSplitter, ListedText};
#[cfg(feature = "test-hooks")]
pub use output::encode;
pub use output::{check_output, save};
pub use pastes::with_pastes;
pub use png::Legend;
pub use rle::read_bare;
pub use rule_files::RuleLookup;
#[cfg(feature = "cli")]
pub use text::is_unsafe_to_print;
pub use text::plain_text;
pub use warning::Warning;

#[cfg(test)]
mod tests;

use crate::error::{Error, Result};
use crate::pattern::tile::{BandSink, BandSource};
use crate::pattern::tree::Tree;
use crate::pattern::{Description, Pattern};
use crate::rule::Rule;
use crate::runtime::memory::MemoryWatch;
use crate::space::Rect;
use std::io::{self, Read};

/// What is to be saved.
pub struct Contents<'a> {
    pub description: &'a Description,
    /// The smallest rectangle around the cells.
    pub bounds: Option<Rect>,
    /// The same cells as a quadtree, if they are held as one.
    pub tree: Option<&'a Tree>,
    pub cells: &'a mut BandSource<'a>,
}

/// A file whose header has been read, and whose cells are still to come.
pub trait Decoder {
    /// The description so far. Its rule and generation are final, but more comments may follow.
    fn description(&self) -> &Description;

    /// Streams the cells, at the position that the file gives them. The tiles need not be aligned.
    fn stream(self: Box<Self>, sink: &mut BandSink) -> Result<Description>;

    /// If the file is a checkpoint, the text that says which run wrote it.
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    fn checkpoint(&self) -> Option<&str> {
        None
    }

    /// The file's whole rectangle with its dead margin, if the format lists dead cells too.
    fn frame(&self) -> Option<Rect> {
        None
    }

    /// The rectangle that a header states for the cells.
    fn stated(&self) -> Option<Rect> {
        None
    }

    /// The whole pattern, if the file stores its cells as a quadtree.
    fn as_tree(&self) -> Option<&Pattern> {
        None
    }
}

/// The RLE of a part of a board, for the clipboard. It keeps the dead margin within `outline`, and
/// states no position or generation.
#[cfg(feature = "app")]
pub fn clipboard_text(cells: &Pattern, outline: Rect) -> Result<String> {
    let mut bytes = Vec::new();
    let (description, bounds) = (&cells.description, Some(outline));
    let cells: &mut BandSource = &mut |sink| cells.stream(sink);
    rle::write(&mut bytes, Contents { description, bounds, tree: None, cells })?;
    let text = String::from_utf8_lossy(&bytes);
    Ok(text.split_once('\n').map_or("", |(_position, rest)| rest).into())
}

fn check_state(state: u32, rule: &Rule) -> Result<u8> {
    if state < rule.states().into() {
        return Ok(state as u8);
    }
    Err(Error::bad_input(format_args!(
        "there is no state {state} in the rule {rule}, which has {} states",
        rule.states()
    )))
}

/// Reads to the end, as far as the memory allows.
fn read_whole(mut input: impl Read, purpose: &str) -> Result<Vec<u8>> {
    const PIECE: u64 = 1 << 20;
    let (mut bytes, mut growth) = (Vec::new(), MemoryWatch::default());
    while input.by_ref().take(PIECE).read_to_end(&mut bytes).map_err(unreadable)? > 0 {
        growth.allow(bytes.len() as u128, purpose)?;
    }
    Ok(bytes)
}

pub fn unreadable(error: io::Error) -> Error {
    error.downcast().unwrap_or_else(|error| {
        Error::bad_input(format_args!("cannot read it: {error}")).due_to(&error)
    })
}

pub fn unwritable(error: io::Error) -> Error {
    Error::output(format_args!("cannot write it: {error}")).due_to(&error)
}
