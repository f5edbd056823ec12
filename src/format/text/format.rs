//! What a text format says about itself, so that a text can be recognised as its own.

use super::lines::TextLine;
use super::marks::resembles_a_row;
use super::reader::Text;
use crate::error::Result;
use crate::format::Decoder;

pub struct TextFormat {
    pub name: &'static str,
    /// Whether a line is the format's *signature*: a first line such as `[M2]`, or an RLE header.
    pub is_signature: fn(&str) -> bool,
    /// Whether a line can only be the format's cells, even where it stands among prose.
    pub is_surely_cells: fn(&str) -> bool,
    /// If a text with no signature is the format's own, how many of the lines above its first cells
    /// belong to the pattern too.
    pub claim: fn(Candidate) -> Option<usize>,
    /// Whether the reader needs the signature's line, and the `#` lines above it.
    pub has_header: bool,
    /// Whether the reader can take a line of more than 16 MiB, which comes in pieces.
    pub allows_long_lines: bool,
    pub read: for<'a> fn(Text<'a>) -> Result<Box<dyn Decoder + 'a>>,
}

impl TextFormat {
    /// A format that recognises nothing yet.
    pub const fn new(
        name: &'static str,
        read: for<'a> fn(Text<'a>) -> Result<Box<dyn Decoder + 'a>>,
    ) -> Self {
        Self {
            name,
            is_signature: |_| false,
            is_surely_cells: |_| false,
            claim: |_| None,
            has_header: false,
            allows_long_lines: false,
            read,
        }
    }
}

/// The start of a text that has no signature, cut at the first line that looks like cells.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub above: &'a [TextLine],
    /// That line, and some of those after it.
    pub block: &'a [TextLine],
}

impl<'a> Candidate<'a> {
    pub fn first(self) -> &'a str {
        self.block[0].before_fence()
    }

    /// Adds to a count of rows above the block the lines that may be damaged rows. The reader then
    /// refuses those, so that no cells are lost as a title.
    pub fn with_damaged_rows(self, rows: usize) -> usize {
        let further = self.above.iter().rev().skip(rows);
        rows + further.take_while(|line| resembles_a_row(&line.text, self.first().len())).count()
    }
}
