//! Life 1.05, which places pictures with `#P x y`, and Life 1.06, which lists `x y` for each cell.
//!
//! One reader takes both, as Golly's does.

use super::canvas::{Buffered, Canvas};
use super::text::{Candidate, Notes, PictureCheck, Text, TextFormat, TextLine};
use super::text::{after, number, split_tag, tag_value, write_notes_without_header, write_table};
use super::{Contents, Decoder, apgcode, rle, table, unwritable};
use crate::error::{Error, Result, quote};
use crate::pattern::tile::{SIDE, set_bits};
use crate::rule::Rule;
use crate::space::Point;
use std::io::Write;

pub const FORMAT_105: TextFormat = TextFormat {
    is_signature: |line| has_version(line, "1.05"),
    claim: |text| is_own(text).then_some(0),
    ..TextFormat::new("Life 1.05", read)
};

pub const FORMAT_106: TextFormat = TextFormat {
    is_signature: |line| has_version(line, "1.06"),
    ..TextFormat::new("Life 1.06", read)
};

fn has_version(line: &str, version: &str) -> bool {
    after(line, "#Life").is_some_and(|rest| rest.trim_start().starts_with(version))
}

/// Life 1.05 is known by its settings, though RLE may have such lines too.
fn is_own(text: Candidate) -> bool {
    let is_another = apgcode::is_apgcode(text.first()) || rle::is_own(text);
    text.above.iter().chain(text.block).any(|line| is_setting(&line.text))
        && (table::is_start(text.first()) || !is_another)
}

fn read<'a>(mut text: Text<'a>) -> Result<Box<dyn Decoder + 'a>> {
    let mut reader = Reader::default();
    text.for_each(|line, notes| reader.read_line(line, notes))?;
    reader.picture_check.finish()?;
    text.notes.take_generation_from_comments();
    Ok(Box::new(Buffered { description: text.finish()?, canvas: reader.canvas, frame: None }))
}

#[derive(Default)]
struct Reader {
    canvas: Canvas,
    /// The top-left cell of the current picture.
    block: Point,
    rows: i64,
    picture_check: PictureCheck,
}

impl Reader {
    fn read_line(&mut self, line: &TextLine, notes: &mut Notes) -> Result<()> {
        let text = &line.text;
        match text.bytes().next() {
            // A blank line is not a row here, since this format writes an empty row as a dot.
            None => Ok(()),
            Some(b'#') => self.read_tagged(text, notes),
            Some(b'-' | b'+' | b'0'..=b'9') if self.block != Point::default() => {
                Err(Error::bad_input(
                    "coordinates after `#P x y` may be relative or absolute; remove it",
                ))
            }
            Some(b'-' | b'+' | b'0'..=b'9') => self.canvas.set_alive(point(text)?),
            Some(_) => self.read_row(text).and_then(|()| self.picture_check.add_row(line)),
        }
    }

    fn read_tagged(&mut self, line: &str, notes: &mut Notes) -> Result<()> {
        if let Some(corner) = tag_value(line, "#P") {
            self.block = if corner.is_empty() { Point::default() } else { point(corner)? };
            self.rows = 0;
        } else if let Some(rule) = tag_value(line, "#R").or_else(|| after(line, "#RULE ")) {
            notes.state_rule(rule)?;
        } else if split_tag(line) == ("#N".into(), "") {
            notes.state_rule("Life")?;
        } else {
            notes.add_line(line)?;
        }
        Ok(())
    }

    fn read_row(&mut self, row: &str) -> Result<()> {
        for (x, mark) in (self.block.x..).zip(row.chars()).filter(|&(_, mark)| mark != '.') {
            if !matches!(mark, '*' | 'O' | 'o') {
                return Err(Error::bad_input(format_args!(
                    "{} is neither a row of . and * nor a pair of coordinates; \
                     comments start with #D",
                    quote(row)
                )));
            }
            self.canvas.set_alive(Point::new(x, self.block.y + self.rows))?;
        }
        self.rows += 1;
        Ok(())
    }
}

/// Whether the line places a block or sets the rule, which marks a text as Life 1.05.
pub fn is_setting(line: &str) -> bool {
    tag_value(line, "#P").is_some_and(|corner| corner.is_empty() || point(corner).is_ok())
        || tag_value(line, "#R").is_some()
}

fn point(text: &str) -> Result<Point> {
    let mut fields = text.split([' ', '\t', ',', ';']).filter(|field| !field.is_empty());
    match [fields.next(), fields.next(), fields.next()] {
        [Some(x), Some(y), None] => {
            Point::new(number(x, "coordinate")?, number(y, "coordinate")?).within_limit()
        }
        _ => Err(Error::bad_input(format_args!(
            "{} is not a pair of coordinates, such as `-1 0`",
            quote(text)
        ))),
    }
}

/// Writes Life 1.06. A rule other than Life stands on the `#R` line of Life 1.05, which Golly reads here too.
pub fn write(file: &mut dyn Write, contents: Contents) -> Result<()> {
    let Contents { description, cells, .. } = contents;
    writeln!(file, "#Life 1.06").map_err(unwritable)?;
    if description.rule != Rule::life() {
        writeln!(file, "#R {}", description.rule).map_err(unwritable)?;
    }
    write_notes_without_header(file, description, "#D ").map_err(unwritable)?;
    write_table(file, &description.rule, '#').map_err(unwritable)?;
    cells(&mut |band| {
        for (row, tile) in (0..SIDE).flat_map(|row| band.iter().map(move |tile| (row, tile))) {
            for column in set_bits(tile.plane(0)[row as usize]) {
                let (x, y) = (tile.x + i64::from(column), tile.y + row);
                writeln!(file, "{x} {y}").map_err(unwritable)?;
            }
        }
        Ok(())
    })
}
