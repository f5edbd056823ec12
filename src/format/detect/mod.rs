//! Finding where a pattern starts in a text, and which format it is in.
//!
//! The first lines are read ahead, and three things are looked for in turn:
//! - a *signature*, which is a format's own first line, such as `[M2]`, or an RLE header;
//! - an RLE header in the middle of a line, where pasting has joined the lines (`joined`);
//! - the first line that looks like cells (`guess`), which one of the formats then claims.
//!
//! All lines above the start are titles or comments. A line that may be a damaged row always counts
//! as a row, so that the format's reader refuses it and no cells are lost in silence.

mod foreign;
mod guess;
mod joined;
mod line_kind;

use super::text::{MAX_COMMENT_BYTES, Notes, Surroundings, Text, TextFormat, TextLine, TextLines};
use super::text::{after, ends_in_a_script, fence, is_comment, is_rule_line, second_pattern};
use super::{apgcode, dblife, json, life, macrocell, mcell, plaintext, rle, table};
use crate::error::{Cause, Error, Result, quote};
use crate::runtime::{IS_A_LIFE_VIEWER, IS_A_VIEWER};
use guess::Start;
use line_kind::LineKind;

/// The formats are asked in this order. Plaintext takes whatever is left, and refuses what it cannot read.
static FORMATS: [TextFormat; 10] = [
    left_out_if(IS_A_LIFE_VIEWER, macrocell::FORMAT),
    left_out_if(IS_A_LIFE_VIEWER, mcell::FORMAT),
    left_out_if(IS_A_VIEWER, json::FORMAT),
    left_out_if(IS_A_LIFE_VIEWER, life::FORMAT_105),
    left_out_if(IS_A_LIFE_VIEWER, life::FORMAT_106),
    left_out_if(IS_A_VIEWER, table::FORMAT),
    left_out_if(IS_A_LIFE_VIEWER, apgcode::FORMAT),
    left_out_if(IS_A_LIFE_VIEWER, dblife::FORMAT),
    rle::FORMAT,
    left_out_if(IS_A_LIFE_VIEWER, plaintext::FORMAT),
];

/// A viewer still recognises a format that is left out of it, but leaves the reading to a larger module.
const fn left_out_if(is_left_out: bool, format: TextFormat) -> TextFormat {
    if !is_left_out {
        return format;
    }
    TextFormat { read: |_| Err(Error::bad_input(NEEDS_THE_APP)), ..format }
}

pub const NEEDS_THE_APP: &str = "only the full app reads this format";

/// How many more lines are searched for a signature after one that may be cells. Such a line may be
/// only a banner, such as a row of stars.
const LOOKAHEAD_LINES: usize = 100;

/// Finds the format, gives the titles to `notes`, and returns the text from the pattern's start on.
pub fn detect<'a>(
    mut lines: TextLines<'a>,
    mut notes: Notes<'a>,
) -> Result<(&'static TextFormat, Text<'a>)> {
    let (mut titles, signature) = look_ahead(&mut lines)?;
    let Start { format, index } = match signature {
        Some(format) => Start { format, index: titles.len() - 1 },
        None => {
            let guessed = guess::start(&titles, &FORMATS);
            let start = joined::split(&mut titles, guessed).or(guessed);
            start.ok_or_else(|| no_pattern(&titles))?
        }
    };
    let mut pattern_lines = titles.split_off(index);
    pattern_lines[0].follows_fence = false;
    let start = pattern_lines[0].number;
    let skips_signature = signature.is_some() && !format.has_header;
    if skips_signature {
        pattern_lines.clear();
    }

    // In these formats, lines such as `#P` and `#r` above the start are for the format's reader.
    let takes_tags = format.has_header || format.name == life::FORMAT_105.name && !skips_signature;
    let (mut tagged, mut above) = (Vec::new(), surroundings());
    for line in titles {
        if above.is_a_pattern(&line.text) {
            notes.note_another_pattern(start);
        }
        if takes_tags && line.text.starts_with('#') {
            tagged.push(TextLine { follows_fence: false, ..line });
        } else if signature.is_none() && line_kind::is_damaged_header(&line.text) {
            let advice = "an RLE header should read `x = 3, y = 3, rule = B3/S23`";
            return Err(line.locate(Error::bad_input(advice)));
        } else {
            notes.line_number = line.number;
            notes.add_line(&line.text).map_err(|error| line.locate(error))?;
        }
    }
    let ahead = tagged.into_iter().chain(pattern_lines).collect();
    let below = surroundings();
    Ok((format, Text::new(ahead, lines, start, notes, below, format.allows_long_lines)))
}

fn surroundings() -> Surroundings {
    Surroundings::new(
        |line| FORMATS.iter().any(|format| (format.is_signature)(line)),
        |line| FORMATS.iter().any(|format| (format.is_surely_cells)(line)),
    )
}

/// Reads until a signature, or far enough to tell that there is none. Returns the lines read, and
/// the format if the last of them is a signature.
fn look_ahead(lines: &mut TextLines) -> Result<(Vec<TextLine>, Option<&'static TextFormat>)> {
    let (mut seen, mut bytes, mut lines_since_cells) = (Vec::new(), 0, 0);
    let (mut line, mut rule_table) = (TextLine::default(), None);
    // The index of the line that opened a script, and the count of lines since cells before that.
    let mut open_script = None;
    while lines.read(&mut line)? {
        if let Some(kind) = foreign::kind(&line.text) {
            return Err(line.locate(Error::bad_input(format_args!("this looks like {kind}"))));
        }
        if let Some((before, code)) =
            fence::split_at_opening(&line.text, |word| LineKind::of(word) == LineKind::Title)
        {
            let (before, code) = (before.to_owned(), code.to_owned());
            seen.push(TextLine { text: before, number: line.number, ..TextLine::default() });
            (line.text, line.follows_fence) = (code, true);
        }
        let code = line.before_fence();
        if after(code, "@RULE ").is_some() {
            let fault = "this is a rule table, with no pattern";
            rule_table.get_or_insert(line.locate(Error::new(Cause::RuleWithoutPattern, fault)));
            lines_since_cells = 0;
        }
        if let Some(format) = FORMATS.iter().find(|format| (format.is_signature)(code)) {
            seen.push(line);
            return Ok((seen, Some(format)));
        }
        // The rows of a rule table look like cells, so only a signature can start a pattern below
        // one.
        let kind = if rule_table.is_some() { LineKind::Title } else { LineKind::of(code) };
        if code.contains("[[") {
            open_script.get_or_insert((seen.len(), lines_since_cells));
        }
        let is_in_brackets = open_script.is_some() && ends_in_a_script(code, true);
        let may_start_a_pattern = !matches!(kind, LineKind::Note | LineKind::Title);
        if may_start_a_pattern || lines_since_cells > 0 && !is_comment(code) {
            lines_since_cells += 1;
        }
        // A title such as `boo!` is valid RLE too, so only a count or a `$` ends the search.
        let mut is_surely_rle = kind == LineKind::Cells
            && rle::is_rle(code)
            && code.contains(|c: char| c == '$' || c.is_ascii_digit());
        bytes += line.text.len() + size_of::<String>();
        let is_full = bytes > MAX_COMMENT_BYTES;
        if is_full && lines_since_cells == 0 {
            let limit = "no pattern has begun within the limit of 16 MiB of comments";
            return Err(line.locate(Error::past_a_limit(limit)));
        }
        seen.push(std::mem::take(&mut line));
        if let Some((opening, count)) = open_script.take_if(|_| !is_in_brackets)
            && is_script(&seen[opening..])
        {
            seen[opening..].iter_mut().for_each(make_a_comment);
            (lines_since_cells, is_surely_rle) = (count, false);
        }
        let may_be_in_a_script =
            open_script.is_some_and(|(opening, _)| is_script(&seen[opening..]));
        if is_full || !may_be_in_a_script && (is_surely_rle || lines_since_cells > LOOKAHEAD_LINES)
        {
            break;
        }
    }
    rule_table.map_or(Ok((seen, None)), Err)
}

/// Whether the `[[` in the first of these lines opens one of LifeViewer's scripts, and not JSON. Such a
/// script starts with a command, and may quote cells of its own.
fn is_script(lines: &[TextLine]) -> bool {
    let (before, rest) = lines[0].text.split_once("[[").unwrap_or_default();
    let mut texts =
        [rest.trim_start()].into_iter().chain(lines[1..].iter().map(|line| &*line.text));
    let is_command = |text: &str| {
        text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '#')
            && !json::is_start(&format!("[{}", text.to_ascii_lowercase()))
    };
    (before.is_empty() || is_comment(before))
        && texts.find(|text| !text.is_empty()).is_some_and(is_command)
}

fn make_a_comment(line: &mut TextLine) {
    if !line.text.is_empty() && !is_comment(&line.text) && !is_rule_line(&line.text) {
        line.text.insert_str(0, "#C ");
    }
}

fn no_pattern(seen: &[TextLine]) -> Error {
    let Some(line) = seen.iter().find(|line| LineKind::of(&line.text) != LineKind::Note) else {
        return Error::bad_input("it holds no pattern: the text ends before any cells");
    };
    if (apgcode::FORMAT.is_surely_cells)(&line.text) {
        return line.locate(second_pattern());
    }
    line.locate(Error::bad_input(format_args!(
        "found no pattern in or after {}; use RLE, plaintext, Life 1.05 or 1.06, macrocell, MCell, \
         an apgcode, a table of 0 and 1, or JSON",
        quote(&line.text)
    )))
}
