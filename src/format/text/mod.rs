//! What all text formats share: encodings, line ends, titles, code fences and comments.
//!
//! A format's reader sees only the pattern's own lines, as if the file were clean.

mod detect;
mod fence;
mod lines;
mod notes;
mod shape;
mod style;

pub use lines::{LONGEST_LINE, Line};
pub use notes::{Notes, plain_text, write_notes};
pub use shape::is_size_line;
pub use style::Style;

use crate::error::{Error, Result, quote};
use lines::Lines;
use std::collections::VecDeque;
use std::str::FromStr;

pub struct Text<'a> {
    pub line: Line,
    pub notes: Notes,
    pub allows_long_lines: bool,
    lines: Lines<'a>,
    /// Lines that the detection has already looked at.
    ahead: VecDeque<Line>,
    /// What followed the closing fence on its line, once that has been met.
    after_fence: Option<String>,
}

impl Text<'_> {
    /// Moves to the pattern's next line, and says whether there was one.
    pub fn advance(&mut self) -> Result<bool> {
        if self.after_fence.is_some() || !self.next_line()? {
            return Ok(false);
        }
        if self.line.follows_fence {
            self.after_fence = Some(std::mem::take(&mut self.line.text));
            return Ok(false);
        }
        if let Some((code, rest)) = fence::split_at_closing(&self.line.text) {
            self.after_fence = Some(rest.to_owned());
            self.line.text.truncate(code.len());
        }
        Ok(true)
    }

    /// Hands over each remaining line of the pattern, and adds the line's number to any error.
    pub fn for_each(
        &mut self,
        mut read: impl FnMut(&Line, &mut Notes) -> Result<()>,
    ) -> Result<()> {
        while self.advance()? {
            read(&self.line, &mut self.notes).map_err(|error| self.line.blame(error))?;
        }
        Ok(())
    }

    /// Keeps whatever follows the pattern as comments.
    pub fn finish(mut self) -> Result<crate::pattern::Description> {
        self.allows_long_lines = false;
        self.line.text = self.after_fence.take().unwrap_or_default();
        loop {
            let text = &self.line.text;
            let (first, second) = fence::split_at_closing(text).unwrap_or((text, ""));
            for part in [first, second] {
                self.notes.add_line(part).map_err(|error| self.line.blame(error))?;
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
        if self.line.is_cut && !self.allows_long_lines {
            return Err(self.line.blame(Error::too_large("it exceeds the limit of 16 MiB a line")));
        }
        Ok(true)
    }
}

/// What follows `start`, in any letter case, if the text begins with it.
pub fn after<'a>(text: &'a str, start: &str) -> Option<&'a str> {
    let (found, rest) = text.split_at_checked(start.len())?;
    found.eq_ignore_ascii_case(start).then_some(rest)
}

/// A line's first word in upper case, and the rest.
pub fn split_tag(text: &str) -> (String, &str) {
    let (tag, rest) = text.split_once([' ', '\t']).unwrap_or((text, ""));
    (tag.to_ascii_uppercase(), rest)
}

pub fn number<T: FromStr>(text: &str, what: &str) -> Result<T> {
    let text = text.trim();
    text.parse().map_err(|_| Error::bad_input(format_args!("{} is not a {what}", quote(text))))
}
