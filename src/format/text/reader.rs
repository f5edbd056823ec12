//! Handing a pattern's own lines to its format's reader.

use super::fence;
use super::lines::{TextLine, TextLines};
use super::notes::Notes;
use super::rule_line::is_rule_line;
use super::surroundings::{Surroundings, second_pattern};
use crate::error::{Error, Result};
use std::collections::VecDeque;

/// A text file, from the first line of its pattern on.
pub struct Text<'a> {
    /// The current line.
    pub line: TextLine,
    pub notes: Notes<'a>,
    /// Whether the format can read a line of more than 16 MiB, which comes in pieces.
    allows_long_lines: bool,
    lines: TextLines<'a>,
    /// The pattern's first lines, which were read ahead to detect its format.
    ahead: VecDeque<TextLine>,
    /// The number of the line at which the pattern starts.
    start: u64,
    surroundings: Surroundings,
    /// The text after the pattern's end on its last line. It is `None` until that end is reached.
    after_end: Option<String>,
}

impl<'a> Text<'a> {
    /// The pattern's lines are those in `ahead`, and then the rest of `lines`.
    pub fn new(
        ahead: VecDeque<TextLine>,
        lines: TextLines<'a>,
        start: u64,
        notes: Notes<'a>,
        surroundings: Surroundings,
        allows_long_lines: bool,
    ) -> Self {
        let line = TextLine::default();
        Self { line, notes, allows_long_lines, lines, ahead, start, surroundings, after_end: None }
    }

    /// Some of the lines that are still to come, as far as they have been read ahead.
    pub fn upcoming(&self) -> impl Iterator<Item = &TextLine> {
        self.ahead.iter().take_while(|line| !line.follows_fence)
    }

    /// Moves to the pattern's next line, and says whether there was one.
    pub fn advance(&mut self) -> Result<bool> {
        if self.after_end.is_some() || !self.next_line()? {
            return Ok(false);
        }
        if self.line.follows_fence || self.notes.starts_own_table(&self.line.text) {
            self.after_end = Some(std::mem::take(&mut self.line.text));
            return Ok(false);
        }
        if self.line.number > self.start && (self.surroundings.is_signature)(&self.line.text) {
            return Err(self.line.locate(second_pattern()));
        }
        if let Some((code, rest)) = fence::split_at_closing(&self.line.text) {
            self.after_end = Some(rest.to_owned());
            self.line.text.truncate(code.len());
        }
        Ok(true)
    }

    /// Ends the pattern within the current line, before its last `bytes`.
    pub fn end_before(&mut self, bytes: usize) {
        let rest = &self.line.text[self.line.text.len() - bytes..];
        self.after_end = Some(format!("{rest} {}", self.after_end.take().unwrap_or_default()));
    }

    /// Calls `read` with each remaining line of the pattern, and adds the line's number to any
    /// error. Rule lines go to the notes instead, and the rule is chosen at the first line of
    /// cells.
    pub fn for_each(
        &mut self,
        mut read: impl FnMut(&TextLine, &mut Notes) -> Result<()>,
    ) -> Result<()> {
        while self.advance()? {
            let Self { line, notes, .. } = self;
            if is_rule_line(&line.text) {
                notes.add_line(&line.text).map_err(|error| line.locate(error))?;
                continue;
            }
            if !line.text.is_empty() && !line.text.starts_with(['#', '!']) {
                notes.choose_rule()?;
            }
            read(line, notes).map_err(|error| line.locate(error))?;
        }
        Ok(())
    }

    /// Adds all text after the pattern to the comments, and returns the finished description.
    pub fn finish(mut self) -> Result<crate::pattern::Description> {
        self.notes.choose_rule()?;
        self.allows_long_lines = false;
        self.line.text = self.after_end.take().unwrap_or_default();
        // The file's own table has been read ahead, and is kept with the rule.
        let mut is_in_own_table = false;
        loop {
            let text = self.line.text.trim_start();
            is_in_own_table |= self.notes.starts_own_table(text);
            let (first, second) = fence::split_at_closing(text).unwrap_or((text, ""));
            for part in [first, second] {
                if self.surroundings.is_a_pattern(part) {
                    self.notes.note_another_pattern(self.line.number);
                    is_in_own_table = false;
                }
                if !is_in_own_table {
                    self.notes.add_line(part).map_err(|error| self.line.locate(error))?;
                }
            }
            if !self.next_line()? {
                return Ok(self.notes.description);
            }
        }
    }

    fn next_line(&mut self) -> Result<bool> {
        match self.ahead.pop_front() {
            Some(line) => self.line = line,
            None if self.lines.read(&mut self.line)? => {}
            None => return Ok(false),
        }
        self.notes.line_number = self.line.number;
        if self.line.continues && !self.allows_long_lines {
            let too_long = Error::past_a_limit("it exceeds the limit of 16 MiB a line");
            return Err(self.line.locate(too_long));
        }
        Ok(true)
    }
}
