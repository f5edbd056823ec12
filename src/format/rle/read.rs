//! Reading an RLE file line by line.

use super::header::{Header, is_size_line};
use super::runs::Runs;
use crate::error::{Error, Result};
use crate::format::Decoder;
use crate::format::lines::{Lines, plain_text};
use crate::pattern::Description;
use crate::pattern::tile::BandSink;
use std::io::Read;

/// How other kinds of file begin.
const OTHER_FORMATS: [(&[u8], &str); 7] = [
    (b"PK\x03\x04", "a zip archive"),
    (b"\x1f\x8b", "a gzip file"),
    (b"#Life 1.0", "a Life 1.05 or 1.06 file"),
    (b"#MCell", "an MCell file"),
    (b"[M2]", "a macrocell file"),
    (b"!", "a plaintext pattern"),
    (b"<", "an HTML page"),
];

pub struct Reader<R> {
    lines: Lines<R>,
    header: Header,
    /// Cells on the line at which the header ended.
    first_cells: Vec<u8>,
    in_comment: bool,
}

impl<R: Read> Reader<R> {
    /// Reads as far as the first cells.
    pub fn new(input: R) -> Result<Self> {
        let mut reader = Self {
            lines: Lines::new(input),
            header: Header::default(),
            first_cells: Vec::new(),
            in_comment: false,
        };
        while reader.first_cells.is_empty() && reader.lines.advance()? {
            reader.read_header_line().map_err(|error| reader.lines.blame(error))?;
        }
        if reader.first_cells.is_empty() {
            return Err(Error::bad_input("it holds no pattern: the text ends before any cells"));
        }
        Ok(reader)
    }

    fn read_header_line(&mut self) -> Result<()> {
        let piece = self.lines.piece();
        let other = OTHER_FORMATS.iter().find(|(start, _)| piece.starts_with(start));
        if let Some((_, format)) =
            other.filter(|_| self.lines.starts_line() && !self.header.has_size_line())
        {
            return Err(not_rle(format));
        }
        let text = plain_text(piece);
        let line = text.trim();
        if self.in_comment && !self.lines.starts_line() {
            return self.header.read_comment(line);
        }
        self.in_comment = line.starts_with('#');
        if self.in_comment {
            self.header.read_hash_line(line)
        } else if is_size_line(line) && !self.header.has_size_line() {
            self.first_cells = self.header.read_size_line(line)?.into();
            Ok(())
        } else {
            self.first_cells = if line.is_empty() { Vec::new() } else { piece.into() };
            Ok(())
        }
    }

    fn read_rest(&mut self, sink: &mut BandSink) -> Result<()> {
        let mut runs = Runs::new(self.header.corner());
        let mut first_cells = Some(std::mem::take(&mut self.first_cells));
        let mut has_rle_marks = self.header.has_size_line();
        loop {
            let first = first_cells.take();
            let piece = first.as_deref().unwrap_or(self.lines.piece());
            if self.lines.starts_line() {
                self.in_comment = piece.trim_ascii_start().starts_with(b"#");
            }
            let text = if self.in_comment || runs.has_ended() {
                piece
            } else {
                has_rle_marks = has_rle_marks || piece.iter().any(|byte| b"$!".contains(byte));
                runs.read(piece, sink)?
            };
            if !text.trim_ascii().is_empty() {
                let text = plain_text(text.trim_ascii());
                if !runs.has_ended() && (text.starts_with("#r ") || text.starts_with("#CXRLE")) {
                    return Err(Error::bad_input("this line must stand before the cells"));
                }
                self.header.read_comment(&text)?;
            }
            if !self.lines.advance()? {
                break;
            }
        }
        // Rows of `.` and `o` would pass for one long row of RLE.
        if !has_rle_marks {
            return Err(not_rle("a plaintext pattern or other text"));
        }
        let rows = runs.row().abs_diff(self.header.corner().y) + 1;
        if !runs.has_ended() && rows < self.header.stated_rows() {
            return Err(Error::bad_input(format_args!(
                "the file ends in row {rows} of {}, with no `!`; is it cut short?",
                self.header.stated_rows()
            )));
        }
        runs.finish(sink)
    }
}

fn not_rle(format: &str) -> Error {
    Error::bad_input(format_args!("this looks like {format}, which is not supported; use RLE"))
}

impl<R: Read> Decoder for Reader<R> {
    fn description(&self) -> &Description {
        &self.header.description
    }

    fn stream(mut self: Box<Self>, sink: &mut BandSink) -> Result<Description> {
        self.read_rest(sink).map_err(|error| self.lines.blame(error))?;
        Ok(self.header.description)
    }
}
