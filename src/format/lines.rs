//! Text as numbered lines, whatever its line ends and byte-order mark.

use super::unreadable;
use crate::error::{Error, Result};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use std::io::{BufRead, BufReader, Read};

/// A longer line comes in several pieces, so that a file of one line needs no more memory.
const LONGEST_PIECE: usize = 1 << 16;

pub struct Lines<R> {
    input: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    piece: Vec<u8>,
    number: u64,
    starts_line: bool,
    /// The byte that ended the current piece, unless its line goes on.
    terminator: Option<u8>,
}

impl<R: Read> Lines<R> {
    pub fn new(input: R) -> Self {
        let decoded =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
        Self {
            input: BufReader::with_capacity(LONGEST_PIECE, decoded),
            piece: Vec::new(),
            number: 0,
            starts_line: true,
            terminator: Some(b'\n'),
        }
    }

    /// Moves to the next piece, and says whether there was one.
    pub fn advance(&mut self) -> Result<bool> {
        let previous = self.terminator.take();
        if previous == Some(b'\r') && self.input.fill_buf().map_err(unreadable)?.starts_with(b"\n")
        {
            self.input.consume(1);
        }
        self.piece.clear();
        while self.terminator.is_none() && self.piece.len() < LONGEST_PIECE {
            let buffer = self.input.fill_buf().map_err(unreadable)?;
            if buffer.is_empty() {
                break;
            }
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            self.terminator = end.map(|end| buffer[end]);
            self.piece.extend_from_slice(&buffer[..end.unwrap_or(buffer.len())]);
            let used = end.map_or(buffer.len(), |end| end + 1);
            self.input.consume(used);
        }
        let found = self.terminator.is_some() || !self.piece.is_empty();
        self.starts_line = previous.is_some();
        self.number += u64::from(found && self.starts_line);
        Ok(found)
    }

    pub fn piece(&self) -> &[u8] {
        &self.piece
    }

    pub fn starts_line(&self) -> bool {
        self.starts_line
    }

    /// Adds the current line's number to an error.
    pub fn blame(&self, error: Error) -> Error {
        error.at(format_args!("line {}", self.number))
    }
}

/// Bytes as text that is safe to show and to write on one line: UTF-8, or else Latin-1.
pub fn plain_text(bytes: &[u8]) -> String {
    let harmless = |c: char| if c.is_control() { ' ' } else { c };
    match str::from_utf8(bytes) {
        Ok(text) => text.chars().map(harmless).collect(),
        Err(_) => bytes.iter().map(|&byte| harmless(byte.into())).collect(),
    }
}
