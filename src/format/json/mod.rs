//! JSON: an [array](super::array) as a list of rows, or a list of points. The list may stand in an
//! object, with the rule and the credits.

mod cells;
mod source;
mod wrapper;

use super::BandSource;
use super::array::{self, Array, Syntax};
use super::text::{Text, plain_text};
use crate::error::{Error, Result};
use crate::pattern::Description;
use crate::space::Rect;
use serde::Deserializer;
use source::Source;
use std::cell::Cell;
use std::io::{BufReader, Write};
use wrapper::Wrapper;

/// Whether the line opens a list or an object. `[M2]` and `[[ THEME 6 ]]` do not.
pub fn is_start(text: &str) -> bool {
    let first = text.trim_start_matches(['[', '{', ' ', '\t']);
    let starts_a_value = first.starts_with(|c: char| c.is_ascii_digit() || "-\"]}".contains(c))
        || ["true", "false", "null"].iter().any(|word| first.starts_with(word));
    text.starts_with(['[', '{']) && (first.is_empty() || starts_a_value)
}

pub fn read(mut text: Text) -> Result<Array> {
    let refusal = Refusal::default();
    let mut json = serde_json::Deserializer::from_reader(BufReader::new(Source::new(&mut text)));
    let parsed = json.deserialize_any(Wrapper::new(&refusal));
    let wrapper = parsed.and_then(|wrapper| json.end().map(|()| wrapper));
    let (canvas, size) =
        wrapper.map_err(|error| refusal.explain(error))?.finish(&mut text.notes)?;
    Ok(Array::new(text.finish()?, canvas, size))
}

/// Keeps one of this crate's errors, with its kind, while the parser unwinds with one of its own.
#[derive(Default)]
struct Refusal(Cell<Option<Error>>);

impl Refusal {
    fn keep<E: serde::de::Error>(&self, error: Error) -> E {
        self.0.set(Some(error));
        E::custom("refused")
    }

    fn explain(&self, error: serde_json::Error) -> Error {
        /// The parser quotes a misplaced string in full.
        const LONGEST_CAUSE: usize = 200;
        if error.is_io() {
            return super::unreadable(error.into());
        }
        let (line, column, message) = (error.line(), error.column(), error.to_string());
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        let cause: String = plain_text(cause).chars().take(LONGEST_CAUSE).collect();
        let unsound = || Error::bad_input(format_args!("cannot read this JSON: {cause}"));
        self.0.take().unwrap_or_else(unsound).at(format_args!("line {line}, column {column}"))
    }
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
