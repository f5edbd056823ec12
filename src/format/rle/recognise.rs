//! Telling RLE with no header from pictures and from prose.

use super::letters::{is_rle_character, is_rle_letter};
use crate::format::text::{Candidate, TextLine, has_words, is_comment};

/// Whether the line holds RLE's letters, and the end of a row or of the pattern.
pub fn is_rle(text: &str) -> bool {
    let (cells, is_last) = text.split_once('!').map_or((text, false), |(cells, _)| (cells, true));
    // Without a `$`, a shout such as `WOW!` must not pass for states 23, 15 and 23.
    let is_one_row = || is_last && cells.contains(['b', 'o', '.']) && !has_words(cells);
    cells.chars().all(is_rle_character)
        && cells.contains(is_rle_letter)
        && (cells.contains('$') || is_one_row())
}

/// Whether the line starts with runs, and cannot be a word such as `Bob!` or `WOW!`.
pub fn is_surely_runs(text: &str) -> bool {
    let cells = text.split('!').next().unwrap_or_default();
    let has_two_states = cells.chars().all(|c| c.is_ascii_digit() || "bo$ ".contains(c));
    let has_many_states = !cells.contains(['b', 'o'])
        && cells.contains(|c: char| c.is_ascii_digit() || c == '.' || c == '$')
        && cells.split_inclusive(|c: char| !c.is_ascii_lowercase()).all(is_one_state_or_mark);
    let is_one_row = text.contains('!') && !cells.trim_end().contains(' ');
    cells.chars().all(is_rle_character)
        && cells.contains(|c: char| c.is_ascii_alphabetic())
        && (has_two_states || has_many_states)
        && (cells.contains('$') || is_one_row)
}

/// A letter in lower case is a prefix, which one in upper case must follow.
fn is_one_state_or_mark(token: &str) -> bool {
    match token.as_bytes() {
        [only] => !only.is_ascii_lowercase(),
        [_, letter] => letter.is_ascii_uppercase(),
        _ => false,
    }
}

/// Whether the cells are RLE. A first line of only `.`, `o`, `0` and `1` could also be a row of a
/// picture, so then the later lines decide.
pub fn is_own(text: Candidate) -> bool {
    let (first, block) = (text.first(), text.block);
    let has_marks = |text: &str| text.contains('$') || is_rle(text) || text == "!";
    let mut rest = block[1..].iter().map(TextLine::before_fence).filter(|text| !is_comment(text));
    let may_be_runs = first.contains(['0', '1']) || !first.contains(['*', 'O', '#']);
    first.contains(|c: char| matches!(c, '2'..='9' | 'b'))
        || has_marks(first)
        || may_be_runs && rest.any(has_marks)
}
