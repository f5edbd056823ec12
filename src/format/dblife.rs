//! David Bell's dblife: a picture of `.` and `O` in which a count may stand before a mark, as in `2O10.2O`.
//!
//! Comments start with `!`. A command such as `1k7h@!` may stand above the rows to place them. As in
//! Golly, it only counts as an empty row.

use super::runs::Runs;
use super::text::{Candidate, Text, TextFormat, TextLine, second_pattern};
use super::{Decoder, plaintext};
use crate::error::{Error, Result, quote};
use crate::pattern::Description;
use crate::pattern::tile::BandSink;

pub const FORMAT: TextFormat = TextFormat {
    claim,
    ..TextFormat::new("dblife", |mut text| {
        text.notes.choose_rule()?;
        Ok(Box::new(Reader(text)))
    })
};

/// A command marks a text as dblife, and so does a comment together with counts in the rows.
fn claim(text: Candidate) -> Option<usize> {
    if text.above.last().is_some_and(|line| is_command(&line.text)) {
        return Some(1);
    }
    let lines = text.block.iter().map(TextLine::before_fence);
    let rows = || lines.clone().filter(|line| !line.starts_with('!'));
    let is_own = text.above.iter().any(|line| line.text.starts_with('!'))
        && rows().all(is_row)
        && rows().any(|row| row.contains('O'))
        && rows().any(|row| row.contains(|c: char| c.is_ascii_digit()));
    is_own.then_some(0)
}

fn is_command(text: &str) -> bool {
    let is_move = |c: char| c.is_ascii_digit() || "hjkl".contains(c);
    text.strip_suffix("@!").is_some_and(|moves| moves.chars().all(is_move))
}

/// A count is at least 2, so that a picture with a stray `0` or `1` is not taken for runs.
fn is_row(text: &str) -> bool {
    let is_count = |count: &str| {
        count.bytes().all(|byte| byte.is_ascii_digit()) && !count.starts_with('0') && count != "1"
    };
    text.split(['.', 'O']).all(is_count) && !text.ends_with(|c: char| c.is_ascii_digit())
}

struct Reader<'a>(Text<'a>);

impl Decoder for Reader<'_> {
    fn description(&self) -> &Description {
        &self.0.notes.description
    }

    fn stream(mut self: Box<Self>, sink: &mut BandSink) -> Result<Description> {
        let rule = &self.description().rule;
        let (mut runs, mut has_begun) = (Runs::new(plaintext::corner(rule), rule), false);
        self.0.for_each(|line, notes| {
            match line.text.as_str() {
                text if text.starts_with('!') => return notes.add_line(text),
                text if is_command(text) && has_begun => return Err(second_pattern()),
                text if is_command(text) => {}
                text => read_row(text, &mut runs)?,
            }
            has_begun = true;
            runs.end_row(sink)
        })?;
        runs.finish(sink)?;
        self.0.finish()
    }
}

fn read_row(row: &str, runs: &mut Runs) -> Result<()> {
    let malformed = || {
        Error::bad_input(format_args!("{} is not a row of dblife, such as `2O10.2O`", quote(row)))
    };
    runs.grow_allowance(row);
    for mark in row.bytes() {
        match mark {
            b'0'..=b'9' => runs.add_digit(mark - b'0')?,
            b'.' => runs.add_dead()?,
            b'O' => runs.add_live(1)?,
            _ => return Err(malformed()),
        }
    }
    if runs.has_count() { Err(malformed()) } else { Ok(()) }
}
