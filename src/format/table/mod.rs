//! Tables, as spreadsheets, NumPy and pandas export them: an [array](super::array) of 0 and 1, or
//! two columns of points. The first row shows how fields are separated, and a header may stand
//! above it.

mod fields;
mod header;
mod read;

pub use fields::is_row;
pub use header::{is_header, names_x_and_y, rows_above};
pub use read::read;

use super::BandSource;
use super::array::{self, Syntax};
use crate::error::Result;
use crate::pattern::Description;
use crate::space::Rect;
use std::io::Write;

/// Writes CSV with no header.
pub fn write(
    file: &mut dyn Write,
    description: &Description,
    bounds: Option<Rect>,
    cells: &mut BandSource,
) -> Result<()> {
    let syntax = Syntax { start: "", between_rows: "\n", end: "\n" };
    array::write(file, &syntax, array::frame_to_write(&description.rule, bounds), cells)
}
