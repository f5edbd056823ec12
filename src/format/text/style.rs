//! Watching a picture for rows that could be read in two ways.

use super::Line;
use crate::error::{Error, Result};

#[derive(Default)]
pub struct Style {
    indent: Option<usize>,
    first_uneven_row: Option<u64>,
    /// The deepest indentation of a row with dots, and of one without, with that row's number.
    dotted_indent: Option<usize>,
    dotless_indent: Option<(usize, u64)>,
    has_hashes: bool,
    has_other_marks: bool,
}

impl Style {
    pub fn check(&mut self, row: &Line) -> Result<()> {
        if !row.text.is_empty() && *self.indent.get_or_insert(row.indent) != row.indent {
            self.first_uneven_row.get_or_insert(row.number);
        }
        if row.text.contains('.') {
            self.dotted_indent = self.dotted_indent.max(Some(row.indent));
        } else if !row.text.is_empty() {
            self.dotless_indent = self.dotless_indent.max(Some((row.indent, row.number)));
        }
        self.has_hashes |= row.text.contains('#');
        self.has_other_marks = self.has_other_marks || row.text.contains(|c| c != '.' && c != '#');
        if self.has_hashes && self.has_other_marks {
            return Err(Error::bad_input(
                "`#` may be a live cell or a comment in this picture; start comments with !",
            ));
        }
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        let doubtful_row = match (self.dotted_indent, self.dotless_indent) {
            (None, _) => self.first_uneven_row,
            (Some(dotted), dotless) => {
                dotless.filter(|&(indent, _)| indent > dotted).map(|(_, row)| row)
            }
        };
        match doubtful_row {
            Some(number) => Err(Error::bad_input(format_args!(
                "line {number}: the spaces may be dead cells or indentation; write . for a dead cell"
            ))),
            None => Ok(()),
        }
    }
}
