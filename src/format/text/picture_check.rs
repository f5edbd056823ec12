//! Checking a text picture for rows that could be read in two ways.
//!
//! Spaces may be indentation, gaps between cells or dead cells, and with no dot in sight either
//! letter of `XOX` may be the dead one. Some doubts show in one row, and others only at the end.

use super::lines::TextLine;
use super::marks::{DEAD_MARKS, LIVE_MARKS, gap};
use crate::error::{Error, Result};

#[derive(Default)]
pub struct PictureCheck {
    indent: Option<usize>,
    first_uneven_row: Option<u64>,
    /// The deepest indentation of a row that has dead marks.
    dotted_indent: Option<usize>,
    /// The deepest indentation of a row that has none, with that row's number.
    dotless_indent: Option<(usize, u64)>,
    dead_mark: Option<char>,
    /// The live marks in use, each with the number of the first row that has it.
    live_marks: Vec<(char, u64)>,
    /// The white space between marks, with the number of the first row that has two marks.
    gap: Option<(String, u64)>,
}

impl PictureCheck {
    pub fn add_row(&mut self, row: &TextLine) -> Result<()> {
        if row.text.is_empty() {
            return Ok(());
        }
        if *self.indent.get_or_insert(row.indent) != row.indent {
            self.first_uneven_row.get_or_insert(row.number);
        }
        if row.text.contains(DEAD_MARKS) {
            self.dotted_indent = self.dotted_indent.max(Some(row.indent));
        } else {
            self.dotless_indent = self.dotless_indent.max(Some((row.indent, row.number)));
        }
        self.check_gap(row)?;
        self.check_marks(row)
    }

    fn check_gap(&mut self, row: &TextLine) -> Result<()> {
        let is_as_before =
            |gap: &str| self.gap.get_or_insert_with(|| (gap.into(), row.number)).0 == gap;
        if row.text.len() == 1 || gap(&row.text).is_some_and(is_as_before) {
            return Ok(());
        }
        Err(Error::bad_input(
            "the spaces may be dead cells; write . for a dead cell, and space all cells alike",
        ))
    }

    fn check_marks(&mut self, row: &TextLine) -> Result<()> {
        for mark in DEAD_MARKS.into_iter().filter(|&mark| row.text.contains(mark)) {
            let first = *self.dead_mark.get_or_insert(mark);
            if mark != first {
                return Err(Error::bad_input(format_args!(
                    "`{mark}` and `{first}` may not both be dead cells; write . for a dead cell \
                     and O for a live one"
                )));
            }
        }
        for mark in LIVE_MARKS {
            if !self.uses(mark) && row.text.contains(mark) {
                self.live_marks.push((mark, row.number));
            }
        }
        if self.uses('#') && self.live_marks.len() > 1 {
            return Err(Error::bad_input(
                "`#` may be a live cell, a dead cell, a border or a comment in this picture; \
                 write . for a dead cell and O for a live one, and start comments with !",
            ));
        }
        Ok(())
    }

    fn uses(&self, mark: char) -> bool {
        self.live_marks.iter().any(|&(used, _)| used == mark)
    }

    pub fn finish(self) -> Result<()> {
        let refuse = |number: u64, doubt: &str| {
            Err(Error::bad_input(format_args!("line {number}: {doubt}; write . for a dead cell")))
        };
        let indented_row = match (self.dotted_indent, self.dotless_indent) {
            (None, _) => self.first_uneven_row,
            (Some(dotted), dotless) => {
                dotless.filter(|&(indent, _)| indent > dotted).map(|(_, row)| row)
            }
        };
        if let Some(number) = indented_row {
            return refuse(number, "the spaces may be dead cells or indentation");
        }
        match (self.dead_mark, &self.live_marks[..], self.gap) {
            (None, &[(one, _), (other, number), ..], _) => {
                refuse(number, &format!("either `{one}` or `{other}` may be the dead cells"))
            }
            (None, _, Some((gap, number))) if !gap.is_empty() => {
                refuse(number, "the spaces may be dead cells or gaps between cells")
            }
            _ => Ok(()),
        }
    }
}
