//! The outermost value: the list of cells itself, or an object that wraps it.

use super::Refusal;
use super::cells::List;
use crate::error::{Error, Result, quote, simplify};
use crate::format::array::{Layout, Rows};
use crate::format::canvas::Canvas;
use crate::format::text::Notes;
use serde::de::{MapAccess, SeqAccess, Visitor};
use std::fmt;

const ADVICE: &str = r#"wrap the list as {"points": [...]} or {"grid": [...]}"#;

pub struct Wrapper<'a> {
    refusal: &'a Refusal,
    rows: Option<Rows>,
    rule: Option<String>,
    generation: u128,
    sides: [Option<u64>; 2],
    /// The name, author and description, each after the tag that RLE has for it.
    notes: Vec<String>,
}

impl<'a> Wrapper<'a> {
    pub fn new(refusal: &'a Refusal) -> Self {
        Self { refusal, rows: None, rule: None, generation: 0, sides: [None; 2], notes: Vec::new() }
    }

    /// Fills in the notes, and returns the cells with the size of their frame.
    pub fn finish(self, notes: &mut Notes) -> Result<(Canvas, Option<(u64, u64)>)> {
        let no_cells =
            || Error::bad_input("it holds no pattern: no field is named cells, grid or points");
        let (canvas, own_size) = self.rows.ok_or_else(no_cells)?.finish(ADVICE)?;
        self.rule.iter().try_for_each(|rule| notes.state_rule(rule))?;
        self.notes.iter().try_for_each(|line| notes.add_line(line))?;
        notes.description.generation = self.generation;

        let [width, height] = self.sides;
        let Some((columns, rows)) = own_size else {
            // Points have a frame only if they count from its top-left cell.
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

fn layout_named(name: &str) -> Option<Layout> {
    match name {
        "grid" | "board" | "rows" | "matrix" => Some(Layout::Array),
        "points" | "coordinates" | "alive" | "live" | "livecells" | "alivecells" => {
            Some(Layout::Points)
        }
        "cells" | "data" | "pattern" => Some(Layout::Either),
        _ => None,
    }
}

impl<'de> Visitor<'de> for Wrapper<'_> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list or an object")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self, A::Error> {
        let rows = List { layout: Layout::Either, refusal: self.refusal }.visit_seq(items)?;
        Ok(Self { rows: Some(rows), ..self })
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut fields: A) -> Result<Self, A::Error> {
        let (refusal, mut seen) = (self.refusal, Vec::new());
        while let Some(key) = fields.next_key::<String>()? {
            let refuse = |fault: &str| {
                Err(refusal
                    .keep(Error::bad_input(format_args!("the field {} {fault}", quote(&key)))))
            };
            let name = simplify(&key);
            let mut note = |tag: &str, text: Option<String>| {
                self.notes.extend(text.map(|text| format!("{tag} {text}")));
            };
            match (name.as_str(), layout_named(&name)) {
                _ if seen.contains(&name) => return refuse("stands twice"),
                (_, Some(_)) if self.rows.is_some() => return refuse("is a second list of cells"),
                (_, Some(layout)) => {
                    self.rows = Some(fields.next_value_seed(List { layout, refusal })?)
                }
                ("rule", _) => self.rule = fields.next_value()?,
                ("generation", _) => self.generation = fields.next_value()?,
                ("width", _) => self.sides[0] = fields.next_value()?,
                ("height", _) => self.sides[1] = fields.next_value()?,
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
            seen.push(name);
        }
        Ok(self)
    }
}
