//! JSON: an [array](super::array) as a list of rows, or a list of points. The list may stand in an
//! object, with the rule and the credits.

mod cells;
mod document;
mod error_slot;
mod line_bytes;

use super::BandSource;
use super::array::{self, Array, Syntax};
use super::text::Text;
use crate::error::Result;
use crate::pattern::Description;
use crate::space::Rect;
use document::Document;
use error_slot::ErrorSlot;
use line_bytes::LineBytes;
use serde::Deserializer;
use std::io::{BufReader, Write};

/// Whether the line opens a list or an object. `[M2]` and `[[ THEME 6 ]]` do not.
pub fn is_start(text: &str) -> bool {
    let first = text.trim_start_matches(['[', '{', ' ', '\t']);
    let starts_a_value = first.starts_with(|c: char| c.is_ascii_digit() || "-\"]}".contains(c))
        || ["true", "false", "null"].iter().any(|word| first.starts_with(word));
    text.starts_with(['[', '{']) && (first.is_empty() || starts_a_value)
}

pub fn read(mut text: Text) -> Result<Array> {
    let errors = ErrorSlot::default();
    let mut json = serde_json::Deserializer::from_reader(BufReader::new(LineBytes::new(&mut text)));
    let parsed = json.deserialize_any(Document::new(&errors));
    let document = parsed.and_then(|document| json.end().map(|()| document));
    let (canvas, size) =
        document.map_err(|error| errors.explain(error))?.finish(&mut text.notes)?;
    Ok(Array::new(text.finish()?, canvas, size))
}

/// Writes a list of rows, one to a line.
pub fn write(
    file: &mut dyn Write,
    description: &Description,
    bounds: Option<Rect>,
    cells: &mut BandSource,
) -> Result<()> {
    let syntax = Syntax { start: "[\n[", between_rows: "],\n[", end: "]\n]\n" };
    array::write(file, &syntax, array::frame_to_write(&description.rule, bounds), cells)
}
