//! The lines of an RLE file that are not cells.

use crate::error::{Error, Result, quote};
use crate::format::text::{Notes, after, number, split_tag};
use crate::space::{Grid, Point, Rect};

#[derive(Default)]
pub struct Header {
    position: Option<Point>,
    stated_size: Option<(u64, u64)>,
}

impl Header {
    pub fn has_size_line(&self) -> bool {
        self.stated_size.is_some()
    }

    pub fn stated_rows(&self) -> Option<u64> {
        self.stated_size.map(|(_, rows)| rows)
    }

    /// Where Golly puts the first cell of the data.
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

    /// Takes a line that starts with `#`, from before the cells.
    pub fn read_hash_line(&mut self, line: &str, notes: &mut Notes) -> Result<()> {
        if let Some(fields) = after(line, "#CXRLE") {
            let fields = fields.replace(", ", ",").replace(" =", "=").replace("= ", "=");
            return fields
                .split_whitespace()
                .try_for_each(|field| self.read_extension(field, notes));
        }
        if let Some(rule) = rule_in(line) {
            notes.description.rule = rule.parse()?;
            return Ok(());
        }
        Self::read_late_hash_line(line, notes)
    }

    /// Takes a line that starts with `#`, from among the cells.
    pub fn read_late_hash_line(line: &str, notes: &mut Notes) -> Result<()> {
        if after(line, "#CXRLE").or(rule_in(line)).is_some() {
            return Err(Error::bad_input("this line must stand before the cells"));
        }
        // Offsets of older programs, which Golly ignores.
        let is_offset = matches!(split_tag(line).0.as_str(), "#P" | "#R");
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
    pub fn read_size_line<'a>(&mut self, line: &'a str, notes: &mut Notes) -> Result<&'a str> {
        let malformed = || Error::bad_input("the header should read `x = 3, y = 3, rule = B3/S23`");
        let side = |text: &'a str, key| {
            let value = value_of(text, key).ok_or_else(malformed)?;
            let digits = value.find(|c: char| !c.is_ascii_digit()).unwrap_or(value.len());
            let rest = value[digits..].trim_start_matches(|c: char| c == ',' || c.is_whitespace());
            Ok((value[..digits].parse().map_err(|_| malformed())?, rest))
        };
        let (width, rest) = side(line, "x")?;
        let (height, rest) = side(rest, "y")?;
        self.stated_size = Some((width, height));

        let Some(rest) = value_of(rest, "rule") else { return Ok(rest) };
        let cells = rest.find(['$', '!']).and_then(|mark| rest[..mark].rfind(char::is_whitespace));
        let (rule, cells) = rest.split_at(cells.unwrap_or(rest.len()));
        notes.description.rule = rule.trim_end().trim_end_matches(',').parse()?;
        Ok(cells)
    }
}

/// `#r` sets the rule and `#R` an offset, but people do not keep to the letter case.
fn rule_in(line: &str) -> Option<&str> {
    let (tag, value) = split_tag(line);
    let is_offset = value.split_whitespace().all(|word| word.parse::<i64>().is_ok());
    (tag == "#R" && !is_offset).then_some(value)
}

/// What follows `key =` at the start of `text`.
fn value_of<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let (found, value) = text.split_once('=')?;
    found.trim().eq_ignore_ascii_case(key).then(|| value.trim_start())
}
