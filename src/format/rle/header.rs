//! The lines of an RLE file that are not cells.

use super::size_line::{SizeLine, is_rule_key};
use crate::error::{Error, Result, quote};
use crate::format::text::{Notes, after, number, tag_value};
use crate::space::{Grid, Point, Rect};

#[derive(Default)]
pub struct Header {
    position: Option<Point>,
    stated_size: Option<(u64, u64)>,
}

impl Header {
    pub fn stated_rows(&self) -> Option<u64> {
        self.stated_size.map(|(_, rows)| rows)
    }

    pub fn stated_rect(&self, grid: Grid) -> Option<Rect> {
        let (width, height) = self.stated_size.filter(|&(width, height)| width.min(height) > 0)?;
        let Point { x, y } = self.corner(grid);
        Some(Rect::new(x, y, width, height))
    }

    /// The position of the file's top-left cell, chosen as Golly chooses it.
    pub fn corner(&self, grid: Grid) -> Point {
        let [columns, rows] = grid.sides();
        let fits = |stated: u64, side: Option<u64>| (1..=side.unwrap_or(1 << 61)).contains(&stated);
        let placed = match self.stated_size {
            _ if columns.or(rows).is_none() => Rect::centred(0, 0),
            Some((width, height)) if fits(width, columns) && fits(height, rows) => {
                Rect::centred(width, height)
            }
            _ => Rect::centred(columns.unwrap_or(0), rows.unwrap_or(0)),
        };
        self.position.unwrap_or(Point::new(placed.x, placed.y))
    }

    /// Reads a `#` line that stands above the cells.
    pub fn read_hash_line(&mut self, line: &str, notes: &mut Notes) -> Result<()> {
        if let Some(fields) = after(line, "#CXRLE") {
            let fields = fields.replace(", ", ",").replace(" =", "=").replace("= ", "=");
            return fields
                .split_whitespace()
                .try_for_each(|field| self.read_extension(field, notes));
        }
        if let Some(rule) = rule_in(line) {
            return notes.state_rule(rule);
        }
        Self::read_late_hash_line(line, notes)
    }

    /// Reads a `#` line that stands among the cells.
    pub fn read_late_hash_line(line: &str, notes: &mut Notes) -> Result<()> {
        if after(line, "#CXRLE").or(rule_in(line)).is_some() {
            return Err(Error::bad_input("this line must stand before the cells"));
        }
        // `#P x y` and `#R x y` are offsets from older programs, and Golly ignores them too.
        let is_offset = ["#P", "#R"].iter().any(|tag| tag_value(line, tag).is_some_and(is_numbers));
        if is_offset { Ok(()) } else { notes.add_line(line) }
    }

    fn read_extension(&mut self, field: &str, notes: &mut Notes) -> Result<()> {
        if let Some(generation) = after(field, "Gen=") {
            notes.description.generation = number(&generation.replace(',', ""), "generation")?;
        } else if let Some(position) = after(field, "Pos=") {
            let (x, y) = position.split_once(',').unwrap_or((position, ""));
            let position = Point::new(number(x, "position")?, number(y, "position")?);
            self.position = Some(position.within_limit()?);
        } else {
            let field = quote(field);
            return Err(Error::bad_input(format_args!("{field} is neither Pos=x,y nor Gen=n")));
        }
        Ok(())
    }

    /// Takes `x = 3, y = 3, rule = B3/S23`, and returns any cells that follow on the same line.
    /// The fields that other programs add are kept as comments.
    pub fn read_size_line<'a>(&mut self, line: &'a str, notes: &mut Notes) -> Result<&'a str> {
        let SizeLine { size, fields, cells } = SizeLine::parse(line)?;
        self.stated_size = Some(size);
        for (key, value) in fields {
            if is_rule_key(key) {
                notes.state_rule(value)?;
            } else {
                notes.add_line(&format!("#C {key} = {value}"))?;
            }
        }
        Ok(cells)
    }
}

/// The rule on a `#r` line. Strictly `#R` is an offset, but people do not keep to the letter case.
fn rule_in(line: &str) -> Option<&str> {
    tag_value(line, "#R").filter(|value| !is_numbers(value))
}

fn is_numbers(text: &str) -> bool {
    text.split_whitespace().all(|word| word.parse::<i64>().is_ok())
}
