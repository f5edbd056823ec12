//! Bytes as numbered lines, whatever their encoding, line ends and indentation.

use crate::error::{Error, Result};
use crate::format::unreadable;
use crate::runtime::IS_A_VIEWER;
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::{BufRead, BufReader, Read};

/// A line of more bytes than this comes in pieces, so that a file of one line needs little memory.
pub const LONGEST_LINE: usize = 16 << 20;
/// Blank lines compress very well and are slow to read, so a tiny gzip file could otherwise take
/// minutes.
const MAX_BLANKS_IN_A_ROW: u64 = 1 << 20;

#[derive(Clone, Default)]
pub struct TextLine {
    pub number: u64,
    /// The line's text, without the white space around it.
    pub text: String,
    pub indent: usize,
    /// How many tabs stood before and after the text. In a table they are empty cells.
    pub outer_tabs: [usize; 2],
    /// Whether the line is too long, and goes on in the next piece.
    pub continues: bool,
    /// Whether a code fence stood before the text.
    pub follows_fence: bool,
}

impl TextLine {
    /// The line's text, up to any closing fence.
    pub fn before_fence(&self) -> &str {
        super::fence::split_at_closing(&self.text).map_or(&self.text, |(code, _)| code)
    }

    /// Adds the line's number to an error.
    pub fn locate(&self, error: Error) -> Error {
        error.at(format_args!("line {}", self.number))
    }
}

/// Splits the input into lines.
pub struct TextLines<'a> {
    input: Box<dyn BufRead + 'a>,
    /// Whether all but white space has been taken from the input's buffer.
    is_drained: bool,
    number: u64,
    last_with_text: u64,
    continues: bool,
    /// Blank lines still to be returned. Their carriage returns were consumed in search of a line
    /// feed.
    pending_blank_lines: u64,
}

impl<'a> TextLines<'a> {
    pub fn new(input: Box<dyn Read + 'a>) -> Self {
        if IS_A_VIEWER {
            return Self::of_decoded(Box::new(BufReader::new(input)), 1);
        }
        let decoded =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
        Self::of_decoded(Box::new(BufReader::with_capacity(1 << 16, decoded)), 1)
    }

    /// The lines of UTF-8, of which the first has this number.
    pub fn of_decoded(input: Box<dyn BufRead + 'a>, first: u64) -> Self {
        Self {
            input,
            is_drained: true,
            number: first - 1,
            last_with_text: first - 1,
            continues: false,
            pending_blank_lines: 0,
        }
    }

    /// Whether the next line with text needs another read, which on a pipe may have to wait.
    pub fn has_no_text_at_hand(&self) -> bool {
        self.is_drained
    }

    /// Overwrites `line` with the next one, and says whether there was one.
    pub fn read(&mut self, line: &mut TextLine) -> Result<bool> {
        let mut bytes = std::mem::take(&mut line.text).into_bytes();
        bytes.clear();
        let starts_line = !self.continues;
        if !self.read_bytes(&mut bytes)? {
            return Ok(false);
        }
        self.number += u64::from(starts_line);
        let mut text = decode(bytes);
        // DOS ends a file with Ctrl-Z, and mail quotes a line with `>`.
        let end = text.trim_end_matches([' ', '\t', '\x0c', '\x1a']).len();
        let indent = end - text[..end].trim_start_matches([' ', '\t', '\x0c', '>']).len();
        let outer_tabs = [&text[..indent], &text[end..]].map(|space| space.matches('\t').count());
        text.truncate(end);
        text.drain(..indent);
        let (number, continues) = (self.number, self.continues);
        *line = TextLine { number, text, indent, outer_tabs, continues, follows_fence: false };
        if !line.text.is_empty() {
            self.last_with_text = self.number;
        } else if self.number - self.last_with_text > MAX_BLANKS_IN_A_ROW {
            return Err(line.locate(Error::past_a_limit("the limit is 2^20 blank lines in a row")));
        }
        Ok(true)
    }

    fn read_bytes(&mut self, bytes: &mut Vec<u8>) -> Result<bool> {
        self.continues = false;
        if self.pending_blank_lines > 0 {
            self.pending_blank_lines -= 1;
            return Ok(true);
        }
        while bytes.len() <= LONGEST_LINE {
            let buffer = self.input.fill_buf().map_err(unreadable)?;
            if buffer.is_empty() {
                return Ok(!bytes.is_empty());
            }
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            let length = end.unwrap_or(buffer.len());
            bytes.extend_from_slice(&buffer[..length]);
            self.is_drained = buffer[length..].iter().take(8).all(u8::is_ascii_whitespace);
            self.input.consume(length);
            if end.is_some() {
                return self.skip_line_end().map(|()| true);
            }
        }
        self.continues = true;
        Ok(true)
    }

    /// Skips one line end. Windows line ends that were converted twice are `\r\r\n`, and count as
    /// one.
    fn skip_line_end(&mut self) -> Result<()> {
        let mut returns = 0;
        while returns <= 2 * MAX_BLANKS_IN_A_ROW && self.skip(b'\r')? {
            returns += 1;
        }
        if !self.skip(b'\n')? {
            self.pending_blank_lines = returns - 1;
        }
        Ok(())
    }

    fn skip(&mut self, byte: u8) -> Result<bool> {
        let found = self.input.fill_buf().map_err(unreadable)?.first() == Some(&byte);
        self.input.consume(found.into());
        Ok(found)
    }
}

/// Decodes UTF-8, or else Latin-1. The odd spaces and invisible characters that web pages add are
/// replaced or dropped.
fn decode(bytes: Vec<u8>) -> String {
    let text = String::from_utf8(bytes).unwrap_or_else(|error| {
        if IS_A_VIEWER {
            return String::from_utf8_lossy(error.as_bytes()).into();
        }
        encoding_rs::WINDOWS_1252.decode_without_bom_handling(error.as_bytes()).0.into_owned()
    });
    if text.is_ascii() {
        return text;
    }
    let is_visible = |&c: &char| {
        !matches!(c, '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}') && !sets_direction(c)
    };
    let plain = |c: char| match c {
        '\u{2212}' => '-',
        _ if c.is_whitespace() => ' ',
        _ => c,
    };
    text.chars().filter(is_visible).map(plain).collect()
}

/// Whether the character can reorder the text around it on the screen.
pub fn sets_direction(c: char) -> bool {
    matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
