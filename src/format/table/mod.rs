//! Tables, as spreadsheets, NumPy and pandas export them: an [array](super::array) of 0 and 1, or
//! two columns of points. The first row shows how fields are separated, and a header may stand
//! above it.

mod fields;
mod header;
mod read;

pub use fields::is_row;
pub use header::{is_header, names_x_and_y, rows_above};
pub use read::read;
