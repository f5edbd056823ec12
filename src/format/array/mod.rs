//! What tables, JSON and PNG share.
//!
//! An *array* is a rectangle of cells in which the dead ones are listed too, as in rows of 0 and 1.
//! Messages call it a grid, but in the code a [`Grid`] is a board's size and edges. An array's
//! *frame* is its whole rectangle, dead margin included. Tables and JSON may instead list *points*,
//! the positions of the live cells.

mod rows;
mod value;
mod write;

pub use rows::{Rows, RowsMeaning};
pub use value::{Role, Value};
pub use write::{NARROWEST, check_size, frame_to_write, write_csv, write_json};

use super::canvas::{Buffered, Canvas};
use crate::pattern::Description;
use crate::space::{Grid, Rect};

/// Places the cells of an array or of a list of points. `size` is that of the frame, if there is
/// one. The frame starts at (0, 0) on the plane, and is centred if the file names a bounded grid.
pub fn framed(description: Description, mut canvas: Canvas, size: Option<(u64, u64)>) -> Buffered {
    let frame = size.map(|(width, height)| match description.rule.grid() {
        Grid::PLANE => Rect::new(0, 0, width, height),
        _ => Rect::centred(width, height),
    });
    if let Some(frame) = frame {
        canvas.shift(frame.x, frame.y);
    }
    Buffered { description, canvas, frame }
}
