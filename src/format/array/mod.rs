//! What tables, JSON and PNG share.
//!
//! An *array* is a rectangle of cells in which the dead ones are listed too, as in rows of 0 and 1.
//! Messages call it a grid, but in the code a [`Grid`] is a board's size and edges. An array's
//! *frame* is its whole rectangle, dead margin included. Tables and JSON may instead list *points*,
//! the positions of the live cells.

mod rows;
mod value;
mod write;

pub use rows::{Layout, Rows};
pub use value::{Role, Value};
pub use write::{NARROWEST, Syntax, check_size, frame_to_write, write};

use super::Decoder;
use super::canvas::Canvas;
use crate::error::Result;
use crate::pattern::Description;
use crate::pattern::tile::BandSink;
use crate::space::{Grid, Rect};

/// The cells of an array or of a list of points, read whole.
pub struct Array {
    description: Description,
    canvas: Canvas,
    frame: Option<Rect>,
}

impl Array {
    /// `size` is that of the frame, if there is one. The frame starts at (0, 0) on the plane, and
    /// is centred if the file names a bounded grid.
    pub fn new(description: Description, mut canvas: Canvas, size: Option<(u64, u64)>) -> Self {
        let frame = size.map(|(width, height)| match description.rule.grid() {
            Grid::PLANE => Rect::new(0, 0, width, height),
            _ => Rect::centred(width, height),
        });
        if let Some(frame) = frame {
            canvas = canvas.moved(frame.x, frame.y);
        }
        Self { description, canvas, frame }
    }
}

impl Decoder for Array {
    fn description(&self) -> &Description {
        &self.description
    }

    fn frame(&self) -> Option<Rect> {
        self.frame
    }

    fn stream(mut self: Box<Self>, sink: &mut BandSink) -> Result<Description> {
        self.canvas.drain(sink)?;
        Ok(self.description)
    }
}
