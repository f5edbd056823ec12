//! Classifying a single line by its look, with no regard for the lines around it.

use crate::format::text::{
    gap, has_words, is_cell_mark, is_comment, is_row_of_hashes, is_rule_line,
};
use crate::format::{apgcode, json, rle, table};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LineKind {
    /// A blank line, a comment or a rule.
    Note,
    /// Words, or anything else that cannot start a pattern.
    Title,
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
        if is_clear_row_of_hashes(text) {
            Self::Cells
        } else if text.is_empty() || text.starts_with(['#', '!']) || is_rule_line(text) {
            Self::Note
        } else if json::is_start(text) {
            Self::Json
        } else if table::is_start(text) {
            Self::Table
        } else if may_hold_cells(text) {
            Self::Cells
        } else {
            Self::Title
        }
    }
}

/// Whether the line is a row drawn with `#`, and cannot be a comment. `####`, `#-----` and `# ...`
/// could be either, so they are left for the rows near them to decide.
fn is_clear_row_of_hashes(text: &str) -> bool {
    is_row_of_hashes(text) && (!text.starts_with('#') || text.contains('.') && gap(text).is_some())
}

fn may_hold_cells(text: &str) -> bool {
    text.starts_with('.')
        || rle::is_rle(text)
        || apgcode::is_apgcode(text)
        || text.contains(is_cell_mark) && !has_words(text)
}

/// Whether a title seems to be an RLE header that could not be recognised.
pub fn is_damaged_header(text: &str) -> bool {
    let sets_a_rule =
        |text: String| text.split("rule").skip(1).any(|rest| rest.trim_start().starts_with('='));
    !is_comment(text) && !is_rule_line(text) && sets_a_rule(text.to_ascii_lowercase())
}
