//! Run-length encoded patterns, with Golly's `#CXRLE` line for the position and generation.
//!
//! After the comments and a header such as `x = 3, y = 3, rule = B3/S23`, `b` is a dead cell, `o` a
//! live one and `$` the end of a row. Each may follow a count, and `!` ends the pattern.

mod header;
mod letters;
mod read;
mod size_line;
mod write;

pub use letters::{is_rle_character, is_rle_letter};
pub use read::Reader;
pub use size_line::is_size_line;
pub use write::write;

#[cfg(test)]
mod tests;
