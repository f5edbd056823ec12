//! The whole JSON document: either the list of cells itself, or an object that wraps the list.

use super::cells::{Any, Cells, List, WholeNumber};
use super::columns::{self, Column};
use super::error_slot::ErrorSlot;
use crate::error::{Error, Result, quote, simplify};
use crate::format::array::{Role, Rows, RowsMeaning, Value};
use crate::format::canvas::Canvas;
use crate::format::text::Notes;
use serde::de::{MapAccess, SeqAccess, Visitor};
use std::fmt;

const ADVICE: &str = r#"wrap the list as {"points": [...]} or {"grid": [...]}"#;
const NO_CELLS: &str = "it holds no pattern: no list is named cells, grid or points";

pub struct Document<'a> {
    errors: &'a ErrorSlot,
    cells: Option<Cells>,
    columns: Vec<(Role, Column)>,
    rule: Option<String>,
    generation: u128,
    sides: [Option<u64>; 2],
    /// The name, author and description, each after the tag that RLE has for it.
    notes: Vec<String>,
}

impl<'a> Document<'a> {
    pub fn new(errors: &'a ErrorSlot) -> Self {
        Self {
            errors,
            cells: None,
            columns: Vec::new(),
            rule: None,
            generation: 0,
            sides: [None; 2],
            notes: Vec::new(),
        }
    }

    /// Fills in the notes, and returns the cells with the size of their frame.
    pub fn finish(self, notes: &mut Notes) -> Result<(Canvas, Option<(u64, u64)>)> {
        let rows = match self.cells {
            Some(_) if !self.columns.is_empty() => {
                return Err(Error::bad_input(
                    "it has both a list of cells, and columns of x and y",
                ));
            }
            None if !self.columns.is_empty() => columns::into_points(&self.columns)?,
            Some(Cells::Rows(rows)) => *rows,
            Some(Cells::Flat(cells)) => cut_into_rows(&cells, self.sides)?,
            _ => return Err(Error::bad_input(NO_CELLS)),
        };
        let (canvas, own_size) = rows.finish(ADVICE)?;
        self.rule.iter().try_for_each(|rule| notes.state_rule(rule))?;
        self.notes.iter().try_for_each(|line| notes.add_line(line))?;
        notes.description.generation = self.generation;

        let [width, height] = self.sides;
        let Some((columns, rows)) = own_size else {
            // Points get a frame only if they all fit in it, counted from its top-left cell.
            let size = width.zip(height).filter(|&(width, height)| canvas.fits(width, height));
            return Ok((canvas, size));
        };
        if (width.unwrap_or(columns), height.unwrap_or(rows)) != (columns, rows) {
            return Err(Error::bad_input(format_args!(
                "the grid is {columns}x{rows}, and the width and height fields say otherwise"
            )));
        }
        Ok((canvas, own_size))
    }
}

fn cut_into_rows(cells: &[Value], [width, height]: [Option<u64>; 2]) -> Result<Rows> {
    let (width, count) = (width.unwrap_or(0), cells.len() as u64);
    if height.and_then(|height| height.checked_mul(width)) != Some(count) {
        return Err(Error::bad_input(format_args!(
            "a flat list of {count} cells needs width and height fields with that product"
        )));
    }
    let mut rows = Rows::new(RowsMeaning::Array);
    cells.chunks(width as usize).try_for_each(|row| rows.add(row)).map(|()| rows)
}

fn side(number: Option<WholeNumber>) -> Option<u64> {
    number.map(|WholeNumber(side)| side.try_into().unwrap_or(u64::MAX))
}

fn layout_named(name: &str) -> Option<RowsMeaning> {
    match name {
        "grid" | "board" | "rows" | "matrix" => Some(RowsMeaning::Array),
        "points" | "coordinates" | "alive" | "live" | "livecells" | "alivecells" => {
            Some(RowsMeaning::Points)
        }
        "cells" | "data" | "pattern" => Some(RowsMeaning::Undecided),
        _ => None,
    }
}

impl<'de> Visitor<'de> for Document<'_> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list or an object")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self, A::Error> {
        let cells =
            List { layout: RowsMeaning::Undecided, errors: self.errors }.visit_seq(items)?;
        Ok(Self { cells: Some(cells), ..self })
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut fields: A) -> Result<Self, A::Error> {
        let (errors, mut seen) = (self.errors, Vec::new());
        while let Some(key) = fields.next_key::<String>()? {
            let refuse = |fault: &str| {
                let fault = format!("the field {} {fault}", quote(&key));
                Err(errors.keep(Error::bad_input(fault)))
            };
            let name = simplify(&key);
            let mut note = |tag: &str, text: Option<String>| {
                self.notes.extend(text.map(|text| format!("{tag} {text}")));
            };
            let mut sides = [None; 2];
            // `alive` names a list of points, unless it follows the columns of x and y.
            let role =
                Role::named(&name).filter(|&it| it != Role::State || !self.columns.is_empty());
            match (name.as_str(), layout_named(&name)) {
                _ if seen.contains(&name) => return refuse("stands twice"),
                _ if role.is_some() => {
                    let column = fields.next_value_seed(Any(Column::default()))?;
                    self.columns.extend(role.map(|role| (role, column)));
                }
                (_, Some(layout)) => match fields.next_value_seed(Any(List { layout, errors }))? {
                    Cells::Count(rows) if name == "rows" => sides[1] = Some(rows),
                    Cells::Count(_) => return refuse("is a number, and must be a list"),
                    _ if self.cells.is_some() => return refuse("is a second list of cells"),
                    cells => self.cells = Some(cells),
                },
                ("rule", _) => self.rule = fields.next_value()?,
                ("generation", _) => self.generation = fields.next_value::<WholeNumber>()?.0,
                ("width" | "cols" | "columns", _) => sides[0] = side(fields.next_value()?),
                ("height", _) => sides[1] = side(fields.next_value()?),
                ("name" | "title", _) => note("#N", fields.next_value()?),
                ("author", _) => note("#O", fields.next_value()?),
                ("description" | "comment", _) => note("#C", fields.next_value()?),
                // An unknown field might hold a rule, an offset or the kind of edges.
                _ => {
                    return refuse(
                        "is not known, and may change what the cells mean; keep only cells, grid \
                         or points, and rule, generation, width, height, name, author and description",
                    );
                }
            }
            for (known, side) in self.sides.iter_mut().zip(sides) {
                if side.is_some_and(|side| *known.get_or_insert(side) != side) {
                    return refuse("differs from the size that another field gives");
                }
            }
            seen.push(name);
        }
        Ok(self)
    }
}
