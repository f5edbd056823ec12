//! Carrying this crate's errors out through the JSON parser, which has an error type of its own.

use crate::error::Error;
use crate::format::text::plain_text;
use crate::format::unreadable;
use std::cell::Cell;

/// Holds one of this crate's errors, with its kind, while the parser unwinds with one of its own.
#[derive(Default)]
pub struct ErrorSlot(Cell<Option<Error>>);

impl ErrorSlot {
    pub fn keep<E: serde::de::Error>(&self, error: Error) -> E {
        self.0.set(Some(error));
        E::custom("refused")
    }

    pub fn explain(&self, error: serde_json::Error) -> Error {
        /// The message is cut short, since the parser quotes a misplaced string in full.
        const LONGEST_CAUSE: usize = 200;
        if error.is_io() {
            return unreadable(error.into());
        }
        let (line, column, message) = (error.line(), error.column(), error.to_string());
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        let cause: String = plain_text(cause).chars().take(LONGEST_CAUSE).collect();
        let malformed = || Error::bad_input(format_args!("cannot read this JSON: {cause}"));
        self.0.take().unwrap_or_else(malformed).at(format_args!("line {line}, column {column}"))
    }
}
