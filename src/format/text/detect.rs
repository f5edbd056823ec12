//! Finding where a pattern starts in a text, and in which format it is.
//!
//! The first lines are read ahead, and three things are looked for in turn: a *signature*, which is
//! a format's first line or an RLE header; a header in the middle of a line (`joined`); and the first
//! line that looks like cells (`guess`). All that stands before the start is a title.

use super::lines::{Line, Lines};
use super::notes::MOST_COMMENT_BYTES;
use super::shape::{self, Shape};
use super::{Notes, Text, after, fence, foreign, guess, joined};
use crate::error::{Error, Result, quote};
use crate::format::Format;
use std::io::Read;

/// How far a signature is looked for past a line, such as a row of stars, that may be cells.
const LOOKAHEAD_LINES: usize = 100;

/// A pattern's format, and the index of its first line among those that were read ahead.
#[derive(Clone, Copy)]
pub struct Start {
    pub format: Format,
    pub index: usize,
}

impl<'a> Text<'a> {
    pub fn detect(input: Box<dyn Read + 'a>, mut notes: Notes) -> Result<(Format, Self)> {
        let mut lines = Lines::new(input);
        let (mut titles, signature) = look_ahead(&mut lines)?;
        let Start { format, index } = match signature {
            Some(format) => Start { format, index: titles.len() - 1 },
            None => {
                let guessed = guess::start(&titles);
                let start = joined::split(&mut titles, guessed).or(guessed);
                start.ok_or_else(|| no_pattern(&titles))?
            }
        };
        let mut own = titles.split_off(index);
        own[0].follows_fence = false;
        // An RLE header has more to say, and the other signatures do not.
        if signature.is_some_and(|format| format != Format::Rle) {
            own.clear();
        }

        // These formats have no first line of their own, so their `#` lines stand before the start.
        let takes_tags = format == Format::Rle || format == Format::Life105 && signature.is_none();
        let mut tagged = Vec::new();
        for line in titles {
            if takes_tags && line.text.starts_with('#') {
                tagged.push(Line { follows_fence: false, ..line });
            } else if signature.is_none() && shape::is_damaged_header(&line.text) {
                let advice = "an RLE header should read `x = 3, y = 3, rule = B3/S23`";
                return Err(line.blame(Error::bad_input(advice)));
            } else {
                notes.line_number = line.number;
                notes.add_line(&line.text).map_err(|error| line.blame(error))?;
            }
        }
        let text = Self {
            line: Line::default(),
            notes,
            allows_long_lines: matches!(format, Format::Rle | Format::Json),
            lines,
            ahead: tagged.into_iter().chain(own).collect(),
            after_fence: None,
        };
        Ok((format, text))
    }
}

/// Reads up to a signature, which is then the last line, or far enough to tell that there is none.
fn look_ahead(lines: &mut Lines) -> Result<(Vec<Line>, Option<Format>)> {
    let (mut seen, mut bytes, mut lines_since_cells) = (Vec::new(), 0, 0);
    let (mut line, mut rule_table) = (Line::default(), None);
    while lines.read(&mut line)? {
        if let Some(kind) = foreign::kind(&line.text) {
            return Err(line.blame(Error::bad_input(format_args!("this looks like {kind}"))));
        }
        if let Some((before, code)) = fence::split_at_opening(&line.text) {
            let (before, code) = (before.to_owned(), code.to_owned());
            seen.push(Line { text: before, number: line.number, ..Line::default() });
            (line.text, line.follows_fence) = (code, true);
        }
        let code = line.code();
        if after(code, "@RULE ").is_some() {
            let fault = "this looks like a Golly rule table, and those are not supported";
            rule_table.get_or_insert(line.blame(Error::bad_input(fault)));
            lines_since_cells = 0;
        }
        // The rows of a rule table look like cells, so only a signature can start a pattern below one.
        let shape = match Shape::of(code) {
            shape @ Shape::Signature(_) => shape,
            _ if rule_table.is_some() => Shape::Title,
            shape => shape,
        };
        if shape.may_start_a_pattern() || lines_since_cells > 0 && !shape::is_comment(code) {
            lines_since_cells += 1;
        }
        // A title such as `boo!` is sound RLE too, so it takes a count or a `$` to end the search.
        let is_surely_rle = shape == Shape::Cells
            && shape::is_rle(code)
            && code.contains(|c: char| c == '$' || c.is_ascii_digit());
        bytes += line.text.len() + size_of::<String>();
        let is_full = bytes > MOST_COMMENT_BYTES;
        if is_full && lines_since_cells == 0 {
            let limit = "no pattern has begun within the limit of 16 MiB of comments";
            return Err(line.blame(Error::past_a_limit(limit)));
        }
        seen.push(std::mem::take(&mut line));
        if let Shape::Signature(format) = shape {
            return Ok((seen, Some(format)));
        }
        if is_surely_rle || is_full || lines_since_cells > LOOKAHEAD_LINES {
            break;
        }
    }
    rule_table.map_or(Ok((seen, None)), Err)
}

fn no_pattern(seen: &[Line]) -> Error {
    let Some(line) = seen.iter().find(|line| Shape::of(&line.text) != Shape::Note) else {
        return Error::bad_input("it holds no pattern: the text ends before any cells");
    };
    line.blame(Error::bad_input(format_args!(
        "found no pattern in or after {}; use RLE, plaintext, Life 1.05 or 1.06, macrocell, MCell, \
         an apgcode, a table of 0 and 1, or JSON",
        quote(&line.text)
    )))
}
