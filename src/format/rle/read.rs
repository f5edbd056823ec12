//! Reading an RLE file line by line.

use super::header::Header;
use super::letters::{Letters, is_rle_character};
use super::size_line::is_size_line;
use crate::error::{Error, Result};
use crate::format::Decoder;
use crate::format::runs::Runs;
use crate::format::text::{Text, ends_in_a_script, has_words, is_rule_line};
use crate::pattern::Description;
use crate::pattern::tile::BandSink;
use crate::space::Rect;

/// Reads an RLE file. After `new`, the text's current line holds the first cells.
pub struct Reader<'a> {
    text: Text<'a>,
    header: Header,
    /// Whether a line above the cells started with `!`. If no cells follow, it ended an empty
    /// pattern.
    may_be_empty: bool,
    /// Whether one of LifeViewer's scripts is open, between the header and the cells.
    is_in_script: bool,
}

impl<'a> Reader<'a> {
    pub fn new(text: Text<'a>) -> Result<Self> {
        let mut reader =
            Self { text, header: Header::default(), may_be_empty: false, is_in_script: false };
        while reader.text.advance()? {
            if reader.reaches_cells().map_err(|error| reader.text.line.locate(error))? {
                return reader.text.notes.choose_rule().map(|()| reader);
            }
        }
        if !reader.may_be_empty {
            return Err(Error::bad_input("it holds no pattern: the text ends before any cells"));
        }
        reader.text.line.text = "!".into();
        reader.text.notes.choose_rule().map(|()| reader)
    }

    /// Consumes whatever part of the current line is header or comment, and says whether cells
    /// remain.
    fn reaches_cells(&mut self) -> Result<bool> {
        let Text { line, notes, .. } = &mut self.text;
        if line.text.starts_with('#') {
            return self.header.read_hash_line(&line.text, notes).map(|()| false);
        }
        if self.is_in_script || line.text.starts_with("[[") {
            self.is_in_script = ends_in_a_script(&line.text, true);
            return notes.add_line(&line.text).map(|()| false);
        }
        // Plaintext's comments start with `!`, and people write them under an RLE header too.
        let ends_an_empty_pattern = line.text == "!" && self.header.stated_rows() == Some(0);
        if line.text.starts_with('!') && !ends_an_empty_pattern {
            self.may_be_empty = true;
            let comment = if line.text == "!" { "" } else { &line.text };
            return notes.add_line(comment).map(|()| false);
        }
        if gives_a_rule(&line.text) {
            return notes.add_line(&line.text).map(|()| false);
        }
        if self.may_be_empty && !is_size_line(&line.text) && is_prose(&line.text) {
            line.text.insert(0, '!');
        }
        if is_size_line(&line.text) && self.header.stated_rows().is_none() {
            line.text = self.header.read_size_line(&line.text, notes)?.to_owned();
        }
        Ok(!line.text.is_empty())
    }

    fn read_cells(&mut self, sink: &mut BandSink) -> Result<()> {
        let rule = &self.text.notes.description.rule;
        let corner = self.header.corner(rule.grid());
        let mut runs = Runs::new(corner, rule);
        let mut letters = Letters::new(self.text.notes.state_check(), &self.text.line.text);
        loop {
            let Text { line, notes, .. } = &mut self.text;
            let outcome = if line.text.starts_with('#') {
                Header::read_late_hash_line(&line.text, notes).map(|()| None)
            } else {
                let rest = letters.read(&line.text, &mut runs, sink);
                rest.map_err(|error| explain(error, &line.text))
            };
            if let Some(rest) = outcome.map_err(|error| line.locate(error))? {
                let bytes = rest.len();
                self.text.end_before(bytes);
                return runs.finish(sink).map_err(|error| self.text.line.locate(error));
            }
            if !self.text.advance()? {
                break;
            }
        }
        let rows = runs.row().abs_diff(corner.y) + 1;
        let ended = letters.finish().and_then(|()| self.check_end_without_terminator(rows));
        ended.and_then(|()| runs.finish(sink)).map_err(|error| self.text.line.locate(error))
    }

    fn check_end_without_terminator(&self, rows: u64) -> Result<()> {
        match self.header.stated_rows() {
            Some(stated) if rows < stated => Err(Error::bad_input(format_args!(
                "the file ends in row {rows} of {stated}, with no `!`; is it cut short?"
            ))),
            None if rows == 1 => Err(Error::bad_input(
                "with no header, `$` or `!`, this may be RLE or some other text; end RLE with `!`",
            )),
            _ => Ok(()),
        }
    }
}

/// Names the real fault if the line is a picture's row, whose `O` would be refused as state 15.
fn explain(error: Error, line: &str) -> Error {
    if !line.chars().all(|mark| matches!(mark, '.' | 'O' | '*')) {
        return error;
    }
    Error::bad_input("this is a row of a picture, under an RLE header; remove the header")
}

fn is_prose(text: &str) -> bool {
    has_words(text) && !text.contains(['$', '!']) && !text.chars().all(is_rle_character)
}

/// Whether a line below the header is a rule. `B3S23` is also valid RLE of many states, so the line
/// must have a character that RLE lacks.
fn gives_a_rule(text: &str) -> bool {
    is_rule_line(text) && text.contains(['/', '=', ':', ','])
}

impl Decoder for Reader<'_> {
    fn description(&self) -> &Description {
        &self.text.notes.description
    }

    fn stated(&self) -> Option<Rect> {
        self.header.stated_rect(self.description().rule.grid())
    }

    fn stream(mut self: Box<Self>, sink: &mut BandSink) -> Result<Description> {
        self.read_cells(sink)?;
        self.text.finish()
    }
}
