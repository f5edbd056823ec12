//! Finding where a pattern starts in a text, and which format it is in.
//!
//! The first lines are read ahead, and three things are looked for in turn:
//! - a *signature*, which is a format's own first line, such as `[M2]`, or an RLE header;
//! - an RLE header in the middle of a line, where pasting has joined the lines (`joined`);
//! - the first line that looks like cells (`guess`).
//!
//! All lines above the start are titles or comments. A line that may be a damaged row always counts
//! as a row, so that the format's reader refuses it and no cells are lost in silence.

mod foreign;
mod guess;
mod joined;
mod line_kind;

use super::Format;
use super::text::{Line, Lines, MOST_COMMENT_BYTES, Notes, Text, after, fence};
use crate::error::{Cause, Error, Result, quote};
use guess::Start;
use line_kind::LineKind;
use std::io::Read;

/// How many more lines are searched for a signature after one that may be cells. Such a line may be
/// only a banner, such as a row of stars.
const LOOKAHEAD_LINES: usize = 100;

/// Finds the format, gives the titles to `notes`, and returns the text from the pattern's start on.
pub fn detect<'a>(input: Box<dyn Read + 'a>, mut notes: Notes<'a>) -> Result<(Format, Text<'a>)> {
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
    let mut pattern_lines = titles.split_off(index);
    pattern_lines[0].follows_fence = false;
    // An RLE header holds the size and the rule, so its reader needs it. Other signatures do not.
    if signature.is_some_and(|format| format != Format::Rle) {
        pattern_lines.clear();
    }

    // In these formats, lines such as `#P` and `#r` above the start are for the format's reader.
    let takes_tags = format == Format::Rle || format == Format::Life105 && signature.is_none();
    let mut tagged = Vec::new();
    for line in titles {
        if takes_tags && line.text.starts_with('#') {
            tagged.push(Line { follows_fence: false, ..line });
        } else if signature.is_none() && line_kind::is_damaged_header(&line.text) {
            let advice = "an RLE header should read `x = 3, y = 3, rule = B3/S23`";
            return Err(line.locate(Error::bad_input(advice)));
        } else {
            notes.line_number = line.number;
            notes.add_line(&line.text).map_err(|error| line.locate(error))?;
        }
    }
    let ahead = tagged.into_iter().chain(pattern_lines).collect();
    let allows_long_lines = matches!(format, Format::Rle | Format::Json);
    Ok((format, Text::new(ahead, lines, notes, allows_long_lines)))
}

/// Reads until a signature, or far enough to tell that there is none. Returns the lines read, and
/// the format if the last of them is a signature.
fn look_ahead(lines: &mut Lines) -> Result<(Vec<Line>, Option<Format>)> {
    let (mut seen, mut bytes, mut lines_since_cells) = (Vec::new(), 0, 0);
    let (mut line, mut rule_table) = (Line::default(), None);
    while lines.read(&mut line)? {
        if let Some(kind) = foreign::kind(&line.text) {
            return Err(line.locate(Error::bad_input(format_args!("this looks like {kind}"))));
        }
        if let Some((before, code)) =
            fence::split_at_opening(&line.text, |word| LineKind::of(word) == LineKind::Title)
        {
            let (before, code) = (before.to_owned(), code.to_owned());
            seen.push(Line { text: before, number: line.number, ..Line::default() });
            (line.text, line.follows_fence) = (code, true);
        }
        let code = line.before_fence();
        if after(code, "@RULE ").is_some() {
            let fault = "this is a rule table, with no pattern";
            rule_table.get_or_insert(line.locate(Error::new(Cause::RuleWithoutPattern, fault)));
            lines_since_cells = 0;
        }
        // The rows of a rule table look like cells, so only a signature can start a pattern below
        // one.
        let kind = match LineKind::of(code) {
            kind @ LineKind::Signature(_) => kind,
            _ if rule_table.is_some() => LineKind::Title,
            kind => kind,
        };
        let may_start_a_pattern = !matches!(kind, LineKind::Note | LineKind::Title);
        if may_start_a_pattern || lines_since_cells > 0 && !line_kind::is_comment(code) {
            lines_since_cells += 1;
        }
        // A title such as `boo!` is valid RLE too, so only a count or a `$` ends the search.
        let is_surely_rle = kind == LineKind::Cells
            && line_kind::is_rle(code)
            && code.contains(|c: char| c == '$' || c.is_ascii_digit());
        bytes += line.text.len() + size_of::<String>();
        let is_full = bytes > MOST_COMMENT_BYTES;
        if is_full && lines_since_cells == 0 {
            let limit = "no pattern has begun within the limit of 16 MiB of comments";
            return Err(line.locate(Error::past_a_limit(limit)));
        }
        seen.push(std::mem::take(&mut line));
        if let LineKind::Signature(format) = kind {
            return Ok((seen, Some(format)));
        }
        if is_surely_rle || is_full || lines_since_cells > LOOKAHEAD_LINES {
            break;
        }
    }
    rule_table.map_or(Ok((seen, None)), Err)
}

fn no_pattern(seen: &[Line]) -> Error {
    let Some(line) = seen.iter().find(|line| LineKind::of(&line.text) != LineKind::Note) else {
        return Error::bad_input("it holds no pattern: the text ends before any cells");
    };
    line.locate(Error::bad_input(format_args!(
        "found no pattern in or after {}; use RLE, plaintext, Life 1.05 or 1.06, macrocell, MCell, \
         an apgcode, a table of 0 and 1, or JSON",
        quote(&line.text)
    )))
}
