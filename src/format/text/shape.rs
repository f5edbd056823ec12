//! What a single line looks like.

use super::after;
use crate::format::{Format, apgcode};

/// The format that the line announces, if it is a first line or an RLE header.
pub fn signature(text: &str) -> Option<Format> {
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

/// Names a kind of text that people open by mistake.
pub fn foreign_kind(text: &str) -> Option<&'static str> {
    let starts = |starts: &[&str]| starts.iter().any(|start| after(text, start).is_some());
    if text.contains('\0') {
        Some("a binary file, or UTF-16 with no byte-order mark; save the pattern as UTF-8 text")
    } else if starts(&["<!doctype", "<html", "<head", "<body", "<?xml"]) {
        Some("an HTML page; download the pattern file itself, or copy the pattern's text")
    } else if starts(&["{\\rtf", "%PDF"]) {
        Some("a formatted document; save the pattern as plain text")
    } else if starts(&["@RULE "]) {
        Some("a Golly rule table, and those are not supported")
    } else {
        None
    }
}

/// Whether the line holds RLE's letters, and the end of a row or of the pattern.
pub fn is_rle(text: &str) -> bool {
    let (cells, is_last) = text.split_once('!').map_or((text, false), |(cells, _)| (cells, true));
    let is_letter = |c| matches!(c, 'b' | 'o' | '.' | 'A'..='X' | 'p'..='y');
    let is_mark = |c: char| is_letter(c) || c.is_ascii_digit() || matches!(c, '$' | ' ');
    // Without a `$`, a shout such as `WOW!` must not pass for states 23, 15 and 23.
    let is_one_row = || is_last && cells.contains(['b', 'o', '.']) && !has_words(cells);
    cells.chars().all(is_mark) && cells.contains(is_letter) && (cells.contains('$') || is_one_row())
}

/// A row drawn with `#` for live cells, which could otherwise pass for a comment.
pub fn is_row_of_hashes(text: &str) -> bool {
    text.contains('#') && text.chars().all(|c| matches!(c, '#' | '.'))
}

/// Whether the line may hold cells. A damaged row must count, or it would be dropped as a title.
pub fn may_hold_cells(text: &str) -> bool {
    if text.starts_with(['#', '!']) {
        return is_row_of_hashes(text) && text.contains('.');
    }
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
pub fn sets_a_rule(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    text.split("rule").skip(1).any(|rest| rest.trim_start().starts_with('='))
}
