//! JSON: an [array](super::array) as a list of rows, or a list of points. The list may stand in an
//! object, with the rule and the credits.

mod cells;
mod columns;
mod document;
mod error_slot;

use super::array::framed;
use super::canvas::Buffered;
use super::text::{Text, TextFormat};
use crate::error::Result;
use document::Document;
use error_slot::ErrorSlot;
use serde::Deserializer;
use std::collections::VecDeque;
use std::io::{self, BufReader, Read};
use std::iter::repeat_n;

pub const FORMAT: TextFormat = TextFormat {
    is_surely_cells: |line| ["[[0", "[[1", "[{", "{\""].iter().any(|start| line.starts_with(start)),
    claim: |text| is_start(text.first()).then_some(0),
    allows_long_lines: true,
    ..TextFormat::new("JSON", |text| Ok(Box::new(read(text)?)))
};

/// Whether the line opens a list or an object. `[M2]` and `[[ THEME 6 ]]` do not.
pub fn is_start(text: &str) -> bool {
    let first = text.trim_start_matches(['[', '{', ' ', '\t']);
    let starts_a_value = first.starts_with(|c: char| c.is_ascii_digit() || "-\"]}".contains(c))
        || ["true", "false", "null"].iter().any(|word| first.starts_with(word));
    text.starts_with(['[', '{']) && (first.is_empty() || starts_a_value)
}

fn read(mut text: Text) -> Result<Buffered> {
    let errors = ErrorSlot::default();
    let bytes = LineBytes { text: &mut text, bytes: VecDeque::new(), line_number: 1 };
    let mut json = serde_json::Deserializer::from_reader(BufReader::new(bytes));
    let parsed = json.deserialize_any(Document::new(&errors));
    let document = parsed.and_then(|document| json.end().map(|()| document));
    let (canvas, size) =
        document.map_err(|error| errors.explain(error))?.finish(&mut text.notes)?;
    Ok(framed(text.finish()?, canvas, size))
}

/// The pattern's lines as one stream of bytes. Titles become blank lines and indentation becomes
/// spaces, so that the parser's line and column numbers match the file's.
struct LineBytes<'a, 'input> {
    text: &'a mut Text<'input>,
    bytes: VecDeque<u8>,
    line_number: u64,
}

impl Read for LineBytes<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.bytes.is_empty() && self.text.advance().map_err(io::Error::other)? {
            let line = &self.text.line;
            let line_ends = line.number - std::mem::replace(&mut self.line_number, line.number);
            self.bytes
                .extend(repeat_n(b'\n', line_ends as usize).chain(repeat_n(b' ', line.indent)));
            self.bytes.extend(line.text.as_bytes());
        }
        self.bytes.read(buffer)
    }
}
