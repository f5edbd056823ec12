//! PNG pictures of two colours, read as an [array](super::array).
//!
//! A cell is a square of pixels, whose side is the *scale*. Most pictures do not say what the scale
//! is or which colour is alive, so `interpret` infers both, and refuses a picture that leaves
//! doubt. Pictures that this program saves say both in a [`Legend`].

mod interpret;
mod legend;
mod pixels;
mod thickness;

pub use legend::Legend;

use super::array::framed;
use super::canvas::{Buffered, Canvas};
use super::text::number;
use crate::error::Result;
use crate::pattern::Description;
use crate::rule::Rule;
use crate::space::Point;
use interpret::Interpretation;
use pixels::Pixels;

pub const MAGIC: &[u8] = b"\x89PNG";

pub fn read(file: &[u8]) -> Result<Buffered> {
    let pixels = Pixels::decode(file)?;
    let Interpretation { alive, scale } = Interpretation::of(&pixels)?;
    let (columns, rows) = (pixels.width / scale, pixels.height / scale);
    let mut canvas = Canvas::default();
    for (x, y) in (0..rows).flat_map(|y| (0..columns).map(move |x| (x, y))) {
        if pixels.colour_at(x * scale, y * scale) == alive {
            canvas.set_alive(Point::new(x as i64, y as i64))?;
        }
    }
    let comment =
        format!("Read from a picture, with {scale}x{scale} pixels of {alive} for a live cell.");
    let mut description = Description { comments: vec![comment], ..Description::default() };
    if let Some(Legend { rule: Some(rule), table, generation, .. }) = &pixels.legend {
        description.rule = Rule::restore(rule, table.as_deref())?;
        description.generation = number(generation.as_deref().unwrap_or("0"), "generation")?;
    }
    Ok(framed(description, canvas, Some((columns as u64, rows as u64))))
}
