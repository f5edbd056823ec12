//! What a single line looks like.

use super::{after, rule_line, style};
use crate::format::{Format, apgcode, json, table};

/// The marks of a picture.
pub const DEAD_MARKS: [char; 3] = ['.', '-', '_'];
pub const LIVE_MARKS: [char; 6] = ['O', 'o', '*', 'X', 'x', '#'];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// A blank line, a comment or a rule.
    Note,
    /// Words, or anything else that cannot start a pattern.
    Title,
    /// A format's first line, or an RLE header.
    Signature(Format),
    /// The start of a JSON list or object.
    Json,
    /// A row of a table.
    Numbers,
    /// RLE, an apgcode or a row of a picture.
    Cells,
}

impl Shape {
    /// A damaged row must count as a row, or it would be dropped as a title.
    pub fn of(text: &str) -> Self {
        if let Some(format) = signature(text) {
            Self::Signature(format)
        } else if is_clear_row_of_hashes(text) {
            Self::Cells
        } else if text.is_empty() || text.starts_with(['#', '!']) || rule_line::is_one(text) {
            Self::Note
        } else if json::is_start(text) {
            Self::Json
        } else if table::is_row(text) || table::names_x_and_y(text) {
            Self::Numbers
        } else if may_hold_cells(text) {
            Self::Cells
        } else {
            Self::Title
        }
    }

    pub fn may_start_a_pattern(self) -> bool {
        !matches!(self, Self::Note | Self::Title)
    }
}

fn signature(text: &str) -> Option<Format> {
    let life = after(text, "#Life").map(str::trim_start);
    let found = [
        (after(text, "[M2]").is_some(), Format::Macrocell),
        (after(text, "#MCell").is_some(), Format::MCell),
        (life.is_some_and(|version| version.starts_with("1.05")), Format::Life105),
        (life.is_some_and(|version| version.starts_with("1.06")), Format::Life106),
        (is_size_line(text), Format::Rle),
    ];
    found.into_iter().find_map(|(found, format)| found.then_some(format))
}

pub fn is_size_line(text: &str) -> bool {
    after(text, "x").is_some_and(|rest| rest.trim_start().starts_with('='))
}

pub fn is_comment(text: &str) -> bool {
    text.starts_with(['#', '!']) && text != "!"
}

/// Whether RLE has this character among its counts, states and row ends.
pub fn is_rle_mark(c: char) -> bool {
    is_rle_letter(c) || c.is_ascii_digit() || matches!(c, '$' | ' ')
}

fn is_rle_letter(c: char) -> bool {
    matches!(c, 'b' | 'o' | '.' | 'A'..='X' | 'p'..='z')
}

/// Whether the line holds RLE's letters, and the end of a row or of the pattern.
pub fn is_rle(text: &str) -> bool {
    let (cells, is_last) = text.split_once('!').map_or((text, false), |(cells, _)| (cells, true));
    // Without a `$`, a shout such as `WOW!` must not pass for states 23, 15 and 23.
    let is_one_row = || is_last && cells.contains(['b', 'o', '.']) && !has_words(cells);
    cells.chars().all(is_rle_mark)
        && cells.contains(is_rle_letter)
        && (cells.contains('$') || is_one_row())
}

/// A row drawn with `#` for live cells, which could otherwise pass for a comment.
pub fn is_row_of_hashes(text: &str) -> bool {
    let is_mark = |c: char| matches!(c, '#' | ' ' | '\t') || DEAD_MARKS.contains(&c);
    text.chars().all(is_mark) && text.contains('#')
}

/// Whether a line that could pass for a comment or a title, such as `#O#` or `0#0`, may instead be a
/// row beside one of `width` characters. It must then be read as a row, so that it is not lost.
pub fn resembles_a_row(text: &str, width: usize) -> bool {
    let is_cell = |c: char| c != '#' && LIVE_MARKS.contains(&c) || matches!(c, '0' | '1');
    text.len() == width
        && !text.starts_with('!')
        && text.contains(is_cell)
        && text.chars().all(|c| is_cell(c) || !c.is_alphanumeric())
}

/// `####`, `#-----` and `# ...` may as well be comments, so only the rows near them can tell.
fn is_clear_row_of_hashes(text: &str) -> bool {
    is_row_of_hashes(text)
        && (!text.starts_with('#') || text.contains('.') && style::gap(text).is_some())
}

fn may_hold_cells(text: &str) -> bool {
    text.starts_with('.')
        || is_rle(text)
        || apgcode::is_apgcode(text)
        || text.contains(is_cell_mark) && !has_words(text)
}

fn is_cell_mark(c: char) -> bool {
    matches!(c, '.' | '*' | 'O' | 'o' | 'b' | 'B' | 'X' | 'x' | '$')
}

/// Whether several letters that no picture uses make up much of the line.
fn has_words(text: &str) -> bool {
    let letters = text.chars().filter(|&c| c.is_alphabetic() && !is_cell_mark(c));
    let marks = text.chars().filter(|&c| is_cell_mark(c));
    letters.clone().min() != letters.clone().max() && marks.count() < 3 * letters.count()
}

/// Whether a title seems to be an RLE header that could not be recognised.
pub fn is_damaged_header(text: &str) -> bool {
    let sets_a_rule =
        |text: String| text.split("rule").skip(1).any(|rest| rest.trim_start().starts_with('='));
    !is_comment(text) && !rule_line::is_one(text) && sets_a_rule(text.to_ascii_lowercase())
}
