//! The row of labels above a table.

use super::fields::{Separator, Splitter, is_live_mark, is_number, starts_with_an_error};
use crate::error::{Error, Result, quote, simplify};
use crate::format::array::Role;
use crate::format::text::TextLine;

/// What pandas, R and people call a first column that only numbers the rows, if they name it.
const INDEX_LABELS: [&str; 3] = ["index", "id", "unnamed0"];
/// What they call the numbered columns of a grid, as in `V1` and `col_0`.
const COLUMN_STEMS: [&str; 9] = ["", "x", "v", "c", "col", "column", "var", "field", "unnamed"];
/// The labels of a first column that numbers whole boards.
const BOARD_LABELS: [&str; 7] = ["generation", "gen", "step", "delta", "board", "frame", "label"];

pub struct Header {
    /// Whether the first column only numbers the rows.
    pub has_index: bool,
    /// Whether that column is named `id`.
    pub has_id: bool,
    /// The roles of the other columns, if the labels say that each row is a point.
    pub roles: Option<Vec<Role>>,
}

impl Header {
    /// Reads a header. Returns `None` if the fields are a row of cells or a point instead.
    pub fn parse(fields: &[&str]) -> Result<Option<Self>> {
        if fields.iter().all(|field| field.is_empty() || is_live_mark(field)) {
            return Ok(None);
        }
        // Some programs end every line with a separator.
        let unlabelled = fields.iter().rev().take_while(|field| field.is_empty()).count();
        let fields =
            if has_x_and_y(fields) { &fields[..fields.len() - unlabelled] } else { fields };
        let Some((first, rest)) = fields.split_first() else { return Ok(None) };
        let is_word = |field: &&str| !field.is_empty() && !is_number(field);
        let has_id = simplify(first) == "id";
        if fields.len() > 2 && !is_number(first) && counts_up(rest) {
            if BOARD_LABELS.contains(&simplify(first).as_str()) {
                return Err(may_hold_many_boards());
            }
            return Ok(Some(Self { has_index: true, has_id, roles: None }));
        }
        // Columns may be labelled 0, 1, 2 and so on. With only two, `0,1` is taken for a row.
        if fields.len() > 2 && counts_up(fields) {
            return Ok(Some(Self { has_index: false, has_id, roles: None }));
        }
        if rest.is_empty() || !rest.iter().all(is_word) || is_number(first) {
            return Ok(None);
        }
        let has_index = first.is_empty() || INDEX_LABELS.contains(&simplify(first).as_str());
        let labels = if has_index { rest } else { fields };
        let roles: Vec<_> = labels.iter().filter_map(|label| Role::named(label)).collect();
        let roles = match has_x_and_y(labels) {
            true if roles.len() == labels.len() => Some(roles),
            false if labels.len() != 2 && are_columns_of_a_grid(labels) => None,
            false if labels.len() != 2 => return Err(may_hold_many_boards()),
            _ => {
                return Err(Error::bad_input(format_args!(
                    "the meaning of the columns {} is not known; a list of points has x and y, \
                     and may have state",
                    quote(&labels.join(", "))
                )));
            }
        };
        Ok(Some(Self { has_index, has_id, roles }))
    }
}

/// Labels such as `cell_0`, `start.1` or `r0c0` number the cells of a whole board instead.
fn are_columns_of_a_grid(labels: &[&str]) -> bool {
    let stem = |label: &&str| simplify(label.trim_end_matches(|c: char| c.is_ascii_digit()));
    let is_numbered = |label: &&str| label.contains(|c: char| c.is_ascii_digit());
    let first = stem(&labels[0]);
    match labels.iter().any(is_numbered) {
        true => COLUMN_STEMS.contains(&first.as_str()) && labels.iter().all(|it| stem(it) == first),
        false => !BOARD_LABELS.contains(&first.as_str()),
    }
}

fn may_hold_many_boards() -> Error {
    Error::bad_input(
        "by this header, each row may hold a whole board, or more than cells; save one board as rows \
         of 0 and 1, with no header",
    )
}

fn has_x_and_y(labels: &[&str]) -> bool {
    let has = |role| labels.iter().any(|label| Role::named(label) == Some(role));
    has(Role::X) && has(Role::Y)
}

/// Whether the line is the header of a list of points, whatever stands below it.
pub fn names_x_and_y(text: &str) -> bool {
    let separator = Separator::within(text);
    let labels = separator.split_roughly(text);
    // A sentence may speak of x and y too.
    let is_only_labels = || labels.iter().all(|label| Role::named(label).is_some());
    has_x_and_y(&labels) && (separator != Separator::Spaces || is_only_labels())
}

/// Whether the header and the first row are as R's `write.table` writes them. It numbers the rows
/// from 1, and its header has no field for those numbers.
pub fn omits_the_index_label(header: &str, row: &str) -> bool {
    header.starts_with('"') && row.starts_with("\"1\"")
        || header.starts_with("V1") && row.starts_with('1')
}

fn counts_up(fields: &[&str]) -> bool {
    let counts_from = |first: u64| (first..).zip(fields).all(|(n, field)| field.parse() == Ok(n));
    counts_from(0) || counts_from(1)
}

/// Whether a line that is not numbers labels the columns of the row below it.
pub fn is_header(line: &TextLine, row: &TextLine) -> bool {
    let separator = Separator::of(row);
    let mut splitter = Splitter::new(separator);
    let width = splitter.split(row).map_or(0, |fields| fields.len());
    let Ok(labels) = splitter.split(line) else { return false };
    let names_roles = labels.iter().filter_map(|label| Role::named(label)).count() > 1;
    // Words between spaces may be a title, and so may a comment, which is how NumPy writes a
    // header. Such a line is a header only if it names the parts of a point.
    let is_delimited =
        matches!(separator, Separator::Delimiter(_)) && !line.text.starts_with(['#', '!']);
    let fits = labels.len() == width && (is_delimited || names_roles)
        || labels.len() + 1 == width && omits_the_index_label(&line.text, &row.text);
    width > 1 && fits && labels.iter().skip(1).all(|label| !label.is_empty())
}

/// How many of the lines above a table's first row of numbers belong to it: rows of empty cells,
/// rows that start with a spreadsheet's error, and a header.
pub fn rows_above(above: &[TextLine], row: &TextLine) -> usize {
    if names_x_and_y(row.before_fence()) {
        return 0;
    }
    let separator = Separator::of(row);
    let width = Splitter::new(separator).split(row).map_or(0, |fields| fields.len());
    let is_empty_row = |line: &TextLine| {
        Separator::of(line) == separator
            && matches!(separator, Separator::Delimiter(_))
            && line.text.chars().all(|mark| "\t;, \"".contains(mark))
    };
    let is_row =
        |line: &&TextLine| is_empty_row(line) || starts_with_an_error(line, separator, width);
    let rows = above.iter().rev().take_while(is_row).count();
    let mut further = above.iter().rev().skip(rows).enumerate();
    match further.find(|(_, line)| !line.text.is_empty()) {
        Some((blanks, line)) if is_header(line, row) => rows + blanks + 1,
        _ => rows,
    }
}
