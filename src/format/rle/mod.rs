//! Run-length encoded patterns, with Golly's `#CXRLE` line for the position and generation.
//!
//! After the comments and a header such as `x = 3, y = 3, rule = B3/S23`, `b` is a dead cell, `o` a
//! live one and `$` the end of a row. Each may follow a count, and `!` ends the pattern.

mod bare;
mod header;
mod letters;
mod read;
mod recognise;
mod size_line;
mod write;

pub use bare::read_bare;
pub use letters::is_rle_character;
pub use recognise::{is_own, is_rle};
pub use size_line::{is_size_line, rule_in_header};
pub use write::write;

use super::text::TextFormat;

pub const FORMAT: TextFormat = TextFormat {
    is_signature: is_size_line,
    is_surely_cells: recognise::is_surely_runs,
    claim: |text| is_own(text).then_some(0),
    has_header: true,
    allows_long_lines: true,
    ..TextFormat::new("RLE", |text| Ok(Box::new(read::Reader::new(text)?)))
};

#[cfg(test)]
mod tests;
