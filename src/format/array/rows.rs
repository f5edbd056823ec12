//! Gathering rows of values, which may turn out to be an array or a list of points.

use super::value::{Marks, Role, Value};
use crate::error::{Error, Result};
use crate::format::canvas::Canvas;
use crate::space::Point;

/// What a file's rows are known to be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RowsMeaning {
    Array,
    Points,
    /// Rows of two values may be either. They are read in both ways, until a row fits only one.
    #[default]
    Undecided,
}

#[derive(Default)]
pub struct Rows {
    layout: RowsMeaning,
    as_array: Canvas,
    as_points: Canvas,
    width: Option<usize>,
    height: u64,
    marks: Marks,
    /// The number that stands for a live cell. All live cells must have the same.
    live_number: Option<i64>,
}

impl Rows {
    pub fn new(layout: RowsMeaning) -> Self {
        Self { layout, ..Self::default() }
    }

    pub fn layout(&self) -> RowsMeaning {
        self.layout
    }

    pub fn height(&self) -> u64 {
        self.height
    }

    pub fn width(&self) -> u64 {
        self.width.unwrap_or(0) as u64
    }

    pub fn add(&mut self, row: &[Value]) -> Result<()> {
        let width = *self.width.get_or_insert(row.len());
        if row.len() != width {
            return Err(Error::bad_input(format_args!(
                "this row has {} values and the first has {width}; all must have the same number",
                row.len()
            )));
        }
        if self.layout == RowsMeaning::Undecided {
            let may_be_cells = row.iter().all(|&value| self.is_alive(value).is_ok());
            self.layout = match row {
                [Value::Number(_), Value::Number(_)] if may_be_cells => RowsMeaning::Undecided,
                [Value::Empty, Value::Empty] => RowsMeaning::Undecided,
                [Value::Number(_), Value::Number(_)] => RowsMeaning::Points,
                _ => RowsMeaning::Array,
            };
        }
        if self.layout != RowsMeaning::Array {
            self.draw_point(row, &[Role::X, Role::Y])?;
        }
        if self.layout != RowsMeaning::Points {
            self.draw_row(row)?;
        }
        self.height += 1;
        Ok(())
    }

    /// Adds a row whose cells are the digits of a text, such as `0110`.
    pub fn add_digits(&mut self, digits: &str) -> Result<()> {
        self.commit_to(RowsMeaning::Array)?;
        let cells = digits.split_inclusive(|_| true).map(Value::parse);
        self.add(&cells.collect::<Result<Vec<_>>>()?)
    }

    /// Adds a row that is drawn with a picture's marks, such as `.OO.`.
    pub fn add_marks(&mut self, marks: impl Iterator<Item = char>) -> Result<()> {
        let cells = marks.map(|mark| self.marks.read(mark)).collect::<Result<Vec<_>>>()?;
        self.commit_to(RowsMeaning::Array)?;
        self.add(&cells)
    }

    /// Adds a point whose values have these roles.
    pub fn add_point(&mut self, values: &[Value], roles: &[Role]) -> Result<()> {
        self.commit_to(RowsMeaning::Points)?;
        self.height += 1;
        self.draw_point(values, roles)
    }

    fn commit_to(&mut self, layout: RowsMeaning) -> Result<()> {
        if ![layout, RowsMeaning::Undecided].contains(&self.layout) {
            return Err(Error::bad_input("rows of cells and points cannot be mixed"));
        }
        self.layout = layout;
        Ok(())
    }

    fn is_alive(&mut self, value: Value) -> Result<bool> {
        let is_alive = value.is_alive()?;
        if let Value::Number(number @ 1..) = value
            && *self.live_number.get_or_insert(number) != number
        {
            return Err(Error::bad_input(
                "1 and 255 may not both be live cells; write only 0 and 1",
            ));
        }
        Ok(is_alive)
    }

    fn draw_row(&mut self, row: &[Value]) -> Result<()> {
        for (x, &value) in (0..).zip(row) {
            if self.is_alive(value)? {
                self.as_array.set_alive(Point::new(x, self.height as i64))?;
            }
        }
        Ok(())
    }

    fn draw_point(&mut self, values: &[Value], roles: &[Role]) -> Result<()> {
        // A spreadsheet writes an empty row as its separators.
        if !values.is_empty() && values.iter().all(|&value| value == Value::Empty) {
            return Ok(());
        }
        let find = |role| roles.iter().position(|&own| own == role).and_then(|at| values.get(at));
        let (x, y, state) = (find(Role::X), find(Role::Y), find(Role::State));
        let is_all = values.len() == 2 + usize::from(state.is_some());
        let (Some(&Value::Number(x)), Some(&Value::Number(y)), true) = (x, y, is_all) else {
            return Err(Error::bad_input("a point needs one whole number for x and one for y"));
        };
        match state.map_or(Ok(true), |state| state.is_alive())? {
            true => self.as_points.set_alive(Point::new(x, y)),
            false => Ok(()),
        }
    }

    /// The cells, and the width and height if they are an array. `advice` tells the user how to
    /// mark rows that could be read in both ways.
    pub fn finish(self, advice: &str) -> Result<(Canvas, Option<(u64, u64)>)> {
        match (self.layout, self.width) {
            (RowsMeaning::Points, _) | (_, None | Some(0)) => Ok((self.as_points, None)),
            (RowsMeaning::Array, Some(width)) => {
                Ok((self.as_array, Some((width as u64, self.height))))
            }
            (RowsMeaning::Undecided, _) => Err(Error::bad_input(format_args!(
                "two columns of 0 and 1 are ambiguous: they may be points or a grid; {advice}"
            ))),
        }
    }
}
