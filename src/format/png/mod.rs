//! PNG pictures of two colours, read as an [array](super::array). A cell is a square of pixels.
//!
//! Most pictures do not say which colour is alive or how large a cell is, so `reading` infers both.
//! Those that this program saves carry a [`Legend`].

mod legend;
mod pixels;
mod reading;
mod thickness;

pub use legend::Legend;

use super::array::Array;
use super::canvas::Canvas;
use crate::error::Result;
use crate::pattern::Description;
use crate::space::Point;
use pixels::Pixels;
use reading::Reading;

pub const MAGIC: &[u8] = b"\x89PNG";

pub fn read(file: &[u8]) -> Result<Array> {
    let pixels = Pixels::decode(file)?;
    let Reading { alive, scale } = Reading::of(&pixels)?;
    let (columns, rows) = (pixels.width / scale, pixels.height / scale);
    let mut canvas = Canvas::new(1);
    for (x, y) in (0..rows).flat_map(|y| (0..columns).map(move |x| (x, y))) {
        if pixels.colour_at(x * scale, y * scale) == alive {
            canvas.set_alive(Point::new(x as i64, y as i64))?;
        }
    }
    let comment =
        format!("Read from a picture, with {scale}x{scale} pixels of {alive} for a live cell.");
    let description = Description { comments: vec![comment], ..Description::default() };
    Ok(Array::new(description, canvas, Some((columns as u64, rows as u64))))
}
