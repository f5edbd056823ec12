//! Finding where a pattern starts in a text, and in which format it is.
//!
//! Most formats announce themselves with a signature or a header, and all before that is a title.
//! The others are known by the first line that looks like cells.

use super::lines::{Line, Lines};
use super::notes::MOST_COMMENT_BYTES;
use super::{Notes, Text, fence, shape, split_tag};
use crate::error::{Error, Result, quote};
use crate::format::{Format, apgcode};
use std::io::Read;

/// How far a signature is looked for past a line, such as a row of stars, that may be cells.
const LOOKAHEAD_LINES: usize = 100;

impl<'a> Text<'a> {
    pub fn detect(input: Box<dyn Read + 'a>) -> Result<(Format, Self)> {
        let mut lines = Lines::new(input);
        let mut seen = look_ahead(&mut lines)?;
        let signed = seen.last().and_then(|line| shape::signature(&line.text));
        let (format, start) = match signed {
            Some(format) => (format, seen.len() - 1),
            None => guess(&seen)?,
        };

        let mut own = seen.split_off(start);
        own[0].follows_fence = false;
        if signed.is_some_and(|format| format != Format::Rle) {
            own.clear();
        }
        let (mut notes, mut tagged) = (Notes::default(), Vec::new());
        for line in seen {
            // These formats have no signature, so their `#` lines stand before the start.
            let takes_tags = format == Format::Rle || format == Format::Life105 && signed.is_none();
            if takes_tags && line.text.starts_with('#') {
                tagged.push(Line { follows_fence: false, ..line });
            } else if signed.is_none() && is_damaged_header(&line.text) {
                let advice = "an RLE header should read `x = 3, y = 3, rule = B3/S23`";
                return Err(line.blame(Error::bad_input(advice)));
            } else {
                notes.add_line(&line.text).map_err(|error| line.blame(error))?;
            }
        }
        let text = Self {
            line: Line::default(),
            notes,
            allows_long_lines: format == Format::Rle,
            lines,
            ahead: tagged.into_iter().chain(own).collect(),
            after_fence: None,
        };
        Ok((format, text))
    }
}

fn is_damaged_header(text: &str) -> bool {
    !is_comment(text) && shape::sets_a_rule(text)
}

/// Reads up to a signature, or far enough to tell that there is none.
fn look_ahead(lines: &mut Lines) -> Result<Vec<Line>> {
    let (mut seen, mut bytes, mut first_cells) = (Vec::new(), 0, None);
    let mut line = Line::default();
    while lines.read(&mut line)? {
        if let Some(kind) = shape::foreign_kind(&line.text) {
            return Err(line.blame(Error::bad_input(format_args!("this looks like {kind}"))));
        }
        if let Some((before, code)) = fence::split_at_opening(&line.text) {
            let (before, code) = (before.to_owned(), code.to_owned());
            seen.push(Line { text: before, number: line.number, ..Line::default() });
            (line.text, line.follows_fence) = (code, true);
        }
        let cells = code_of(&line);
        if first_cells.is_none() && shape::may_hold_cells(cells) {
            first_cells = Some(seen.len());
        }
        // A title such as `boo!` is sound RLE too, so it takes a count or a `$` to end the search.
        let is_decisive = shape::signature(cells).is_some()
            || shape::is_rle(cells) && cells.contains(|c: char| c == '$' || c.is_ascii_digit());
        bytes += line.text.len() + size_of::<String>();
        let is_full = bytes > MOST_COMMENT_BYTES;
        if is_full && !is_decisive && first_cells.is_none() {
            let limit = "no pattern has begun within the limit of 16 MiB of comments";
            return Err(line.blame(Error::too_large(limit)));
        }
        seen.push(std::mem::take(&mut line));
        let is_far = first_cells.is_some_and(|first| seen.len() > first + LOOKAHEAD_LINES);
        if is_decisive || is_full || is_far {
            break;
        }
    }
    Ok(seen)
}

fn code_of(line: &Line) -> &str {
    fence::split_at_closing(&line.text).map_or(&line.text, |(code, _)| code)
}

/// The format of a text with no signature, and the index of its first line of cells.
fn guess(seen: &[Line]) -> Result<(Format, usize)> {
    let cells_from =
        |from| (from..seen.len()).find(|&at| shape::may_hold_cells(code_of(&seen[at])));
    let fenced = seen.iter().position(|line| line.follows_fence).and_then(cells_from);
    let Some(mut start) = fenced.or_else(|| cells_from(0)) else { return Err(no_pattern(seen)) };
    let first = code_of(&seen[start]);
    let has_105_tag = |line: &Line| matches!(split_tag(&line.text).0.as_str(), "#P" | "#R");

    let format = if apgcode::is_apgcode(first) {
        Format::Apgcode
    } else if starts_rle(first, &seen[start + 1..]) {
        Format::Rle
    } else if seen[..start].iter().any(has_105_tag) {
        Format::Life105
    } else {
        while start > 0 && seen[start].text.contains('#') && is_hashes(&seen[start - 1]) {
            start -= 1;
        }
        Format::Plaintext
    };
    Ok((format, start))
}

/// A line of only `.` and `o` is a picture's row, unless RLE's marks follow it.
fn starts_rle(first: &str, rest: &[Line]) -> bool {
    let mut block = rest.iter().take_while(|line| !line.follows_fence).map(code_of);
    let has_marks = |text: &str| text.contains('$') || shape::is_rle(text) || text == "!";
    let is_picture = first.contains(['*', 'O', '#']);
    first.contains(|c: char| c.is_ascii_digit() || c == 'b')
        || has_marks(first)
        || !is_picture && block.any(|text| !is_comment(text) && has_marks(text))
}

fn is_comment(text: &str) -> bool {
    text.starts_with(['#', '!']) && text != "!"
}

fn is_hashes(line: &Line) -> bool {
    shape::is_row_of_hashes(&line.text)
}

fn no_pattern(seen: &[Line]) -> Error {
    let is_text = |line: &&Line| !line.text.is_empty() && !is_comment(&line.text);
    let Some(line) = seen.iter().find(is_text) else {
        return Error::bad_input("it holds no pattern: the text ends before any cells");
    };
    let is_numbers = line.text.split_whitespace().all(|word| word.parse::<i64>().is_ok());
    let advice = if is_numbers {
        "a list of coordinates must start with `#Life 1.06`"
    } else {
        "use RLE, plaintext, Life 1.05 or 1.06, macrocell, MCell or an apgcode"
    };
    let text = quote(&line.text);
    line.blame(Error::bad_input(format_args!("found no pattern in or after {text}; {advice}")))
}
