//! The row of labels above a table.

use super::fields::{Separator, Splitter, is_number};
use crate::error::{Error, Result, quote, simplify};
use crate::format::array::Role;
use crate::format::text::Line;

/// What pandas, R and people call a first column that only numbers the rows.
const INDEX_LABELS: [&str; 4] = ["", "index", "id", "unnamed0"];

pub struct Header {
    /// Whether the first column only numbers the rows.
    pub has_index: bool,
    /// The roles of the other columns, if the labels say that each row is a point.
    pub roles: Option<Vec<Role>>,
}

impl Header {
    /// `None` if the fields are a row of cells or a point.
    pub fn parse(fields: &[&str]) -> Result<Option<Self>> {
        let Some((first, rest)) = fields.split_first() else { return Ok(None) };
        let is_word = |field: &&str| !field.is_empty() && !is_number(field);
        if fields.len() > 2 && !is_number(first) && counts_up(rest) {
            return Ok(Some(Self { has_index: true, roles: None }));
        }
        // A shorter count, such as `0,1`, is a row.
        if fields.len() > 2 && counts_up(fields) {
            return Ok(Some(Self { has_index: false, roles: None }));
        }
        if rest.is_empty() || !rest.iter().all(is_word) || is_number(first) {
            return Ok(None);
        }
        let has_index = INDEX_LABELS.contains(&simplify(first).as_str());
        let labels = if has_index { rest } else { fields };
        let roles: Vec<_> = labels.iter().filter_map(|label| Role::named(label)).collect();
        let roles = match roles.contains(&Role::X) && roles.contains(&Role::Y) {
            true if roles.len() == labels.len() => Some(roles),
            false if labels.len() != 2 => None,
            _ => {
                return Err(Error::bad_input(format_args!(
                    "the meaning of the columns {} is not known; a list of points has x and y, \
                     and may have state",
                    quote(&labels.join(", "))
                )));
            }
        };
        Ok(Some(Self { has_index, roles }))
    }
}

fn counts_up(fields: &[&str]) -> bool {
    [0, 1]
        .into_iter()
        .any(|first: u64| (first..).zip(fields).all(|(number, field)| field.parse() == Ok(number)))
}

/// Whether a line that is not numbers labels the columns of the row below it.
pub fn is_header(line: &Line, row: &Line) -> bool {
    let separator = Separator::of(row);
    let mut splitter = Splitter::new(separator);
    let width = splitter.split(row).map_or(0, |fields| fields.len());
    let Ok(labels) = splitter.split(line) else { return false };
    let names_roles = labels.iter().filter_map(|label| Role::named(label)).count() > 1;
    // Any title has spaces, and NumPy writes both titles and headers as comments.
    let looks_the_part =
        matches!(separator, Separator::Delimiter(_)) && !line.text.starts_with(['#', '!']);
    width > 1
        && labels.len() == width
        && labels[1..].iter().all(|label| !label.is_empty())
        && (looks_the_part || names_roles)
}

/// How many of the lines above a table's first row of numbers belong to it: rows of empty cells,
/// and a header.
pub fn rows_above(above: &[Line], row: &Line) -> usize {
    let separator = Separator::of(row);
    let is_empty_row = |line: &&Line| {
        Separator::of(line) == separator
            && matches!(separator, Separator::Delimiter(_))
            && line.text.chars().all(|mark| "\t;, \"".contains(mark))
    };
    let empty_rows = above.iter().rev().take_while(is_empty_row).count();
    let mut further = above.iter().rev().skip(empty_rows).enumerate();
    match further.find(|(_, line)| !line.text.is_empty()) {
        Some((blanks, line)) if is_header(line, row) => empty_rows + blanks + 1,
        _ => empty_rows,
    }
}
