//! What all text formats share: encodings, line ends, titles, code fences, comments and rules.
//!
//! A format's reader sees only the pattern's own lines, as if the file were clean.

mod detect;
mod fence;
mod file_rule;
mod foreign;
mod guess;
mod joined;
mod lines;
mod notes;
mod rule_line;
mod shape;
mod style;

pub use file_rule::{FileRule, States};
pub use lines::{LONGEST_LINE, Line};
pub use notes::{Notes, plain_text, with_harmless_comments, write_notes};
pub use rule_line::is_one as is_rule_line;
pub use shape::{
    DEAD_MARKS, LIVE_MARKS, is_rle_mark, is_row_of_hashes, is_size_line, resembles_a_row,
};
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
    /// A rule on a line of its own goes to the notes, and the rule is settled at the first cells.
    pub fn for_each(
        &mut self,
        mut read: impl FnMut(&Line, &mut Notes) -> Result<()>,
    ) -> Result<()> {
        while self.advance()? {
            let Self { line, notes, .. } = self;
            if is_rule_line(&line.text) {
                notes.add_line(&line.text).map_err(|error| line.blame(error))?;
                continue;
            }
            if !line.text.is_empty() && !line.text.starts_with(['#', '!']) {
                notes.settle_rule()?;
            }
            read(line, notes).map_err(|error| line.blame(error))?;
        }
        Ok(())
    }

    /// Keeps whatever follows the pattern as comments.
    pub fn finish(mut self) -> Result<crate::pattern::Description> {
        self.notes.settle_rule()?;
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
        self.notes.line_number = self.line.number;
        if self.line.is_cut && !self.allows_long_lines {
            return Err(self
                .line
                .blame(Error::past_a_limit("it exceeds the limit of 16 MiB a line")));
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

/// What follows a tag such as `#P`. The space before a number or a rule is often missing, but a word
/// such as `#Period` or `#R-pentomino` is a comment.
pub fn tag_value<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    let rest = after(text, tag)?;
    let is_value = rest.bytes().take(2).any(|byte| byte.is_ascii_digit() || byte == b'/');
    (is_value || rest.is_empty() || rest.starts_with([' ', '\t'])).then(|| rest.trim())
}

pub fn number<T: FromStr>(text: &str, what: &str) -> Result<T> {
    let text = text.trim();
    text.parse().map_err(|_| Error::bad_input(format_args!("{} is not a {what}", quote(text))))
}
