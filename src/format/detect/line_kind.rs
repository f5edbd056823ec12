//! Classifying a single line by its look, with no regard for the lines around it.

use crate::format::rle::{is_rle_character, is_rle_letter, is_size_line};
use crate::format::text::{after, gap, is_row_of_hashes, is_rule_line};
use crate::format::{Format, apgcode, json, table};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LineKind {
    /// A blank line, a comment or a rule.
    Note,
    /// Words, or anything else that cannot start a pattern.
    Title,
    /// A format's first line, or an RLE header.
    Signature(Format),
    /// The start of a JSON list or object.
    Json,
    /// A row of a table, or a header that names x and y.
    Table,
    /// RLE, an apgcode or a row of a picture.
    Cells,
}

impl LineKind {
    /// Classifies a line. A damaged row must count as a row, or it would be dropped as a title.
    pub fn of(text: &str) -> Self {
        if let Some(format) = signature(text) {
            Self::Signature(format)
        } else if is_clear_row_of_hashes(text) {
            Self::Cells
        } else if text.is_empty() || text.starts_with(['#', '!']) || is_rule_line(text) {
            Self::Note
        } else if json::is_start(text) {
            Self::Json
        } else if table::is_row(text) || table::names_x_and_y(text) {
            Self::Table
        } else if may_hold_cells(text) {
            Self::Cells
        } else {
            Self::Title
        }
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

pub fn is_comment(text: &str) -> bool {
    text.starts_with(['#', '!']) && text != "!"
}

/// Whether the line holds RLE's letters, and the end of a row or of the pattern.
pub fn is_rle(text: &str) -> bool {
    let (cells, is_last) = text.split_once('!').map_or((text, false), |(cells, _)| (cells, true));
    // Without a `$`, a shout such as `WOW!` must not pass for states 23, 15 and 23.
    let is_one_row = || is_last && cells.contains(['b', 'o', '.']) && !has_words(cells);
    cells.chars().all(is_rle_character)
        && cells.contains(is_rle_letter)
        && (cells.contains('$') || is_one_row())
}

/// Whether the line is a row drawn with `#`, and cannot be a comment. `####`, `#-----` and `# ...`
/// could be either, so they are left for the rows near them to decide.
fn is_clear_row_of_hashes(text: &str) -> bool {
    is_row_of_hashes(text) && (!text.starts_with('#') || text.contains('.') && gap(text).is_some())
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

/// Whether the line looks like words: it has at least two different letters that no picture uses,
/// and such letters make up a good part of it.
fn has_words(text: &str) -> bool {
    let letters = text.chars().filter(|&c| c.is_alphabetic() && !is_cell_mark(c));
    let marks = text.chars().filter(|&c| is_cell_mark(c));
    letters.clone().min() != letters.clone().max() && marks.count() < 3 * letters.count()
}

/// Whether a title seems to be an RLE header that could not be recognised.
pub fn is_damaged_header(text: &str) -> bool {
    let sets_a_rule =
        |text: String| text.split("rule").skip(1).any(|rest| rest.trim_start().starts_with('='));
    !is_comment(text) && !is_rule_line(text) && sets_a_rule(text.to_ascii_lowercase())
}
