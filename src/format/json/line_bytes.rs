//! A pattern's lines as one stream of bytes, for the JSON parser.

use crate::format::text::Text;
use std::collections::VecDeque;
use std::io::{self, Read};
use std::iter::repeat_n;

/// Yields the pattern's lines. Titles become blank lines and indentation becomes spaces, so that
/// the parser's line and column numbers match the file's.
pub struct LineBytes<'a, 'input> {
    text: &'a mut Text<'input>,
    bytes: VecDeque<u8>,
    line_number: u64,
}

impl<'a, 'input> LineBytes<'a, 'input> {
    pub fn new(text: &'a mut Text<'input>) -> Self {
        Self { text, bytes: VecDeque::new(), line_number: 1 }
    }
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
