//! Plaintext, `.cells`: a picture of `.` and `O`, with comments that start with `!`.

use super::runs::Runs;
use super::text::{LONGEST_LINE, Style, Text, write_notes};
use super::{BandSource, Decoder, unwritable};
use crate::error::{Error, Result, quote};
use crate::pattern::Description;
use crate::pattern::tile::{BandSink, SIDE, set_bits};
use crate::space::{Point, Rect};
use std::io::Write;

/// Two distant cells must not fill the disk with dots.
const MOST_CELLS_WRITTEN: u128 = 1 << 32;

pub struct Reader<'a>(pub Text<'a>);

impl Decoder for Reader<'_> {
    fn description(&self) -> &Description {
        &self.0.notes.description
    }

    fn stream(mut self: Box<Self>, sink: &mut BandSink) -> Result<Description> {
        let mut runs = Runs::new(Point::default(), &self.description().rule);
        let mut style = Style::default();
        self.0.for_each(|line, notes| {
            let is_row = |text: &str| text.bytes().all(|mark| b"#.".contains(&mark));
            if line.text.starts_with('!') || line.text.starts_with('#') && !is_row(&line.text) {
                return notes.add_line(&line.text);
            }
            read_row(&line.text, &mut runs)?;
            style.check(line)?;
            runs.end_row(sink)
        })?;
        style.finish()?;
        runs.finish(sink)?;
        self.0.finish()
    }
}

fn read_row(row: &str, runs: &mut Runs) -> Result<()> {
    runs.allow_for(row);
    row.chars().try_for_each(|mark| match mark {
        '.' => runs.add_dead(),
        'O' | 'o' | '*' | 'X' | 'x' | '#' => runs.add_live(1),
        _ => Err(Error::bad_input(format_args!(
            "{} does not belong in a plaintext picture, which has . for a dead cell and O or * \
             for a live one, and whose comments start with !",
            quote(&mark.to_string())
        ))),
    })
}

pub fn write(
    file: &mut dyn Write,
    description: &Description,
    bounds: Option<Rect>,
    cells: &mut BandSource,
) -> Result<()> {
    write_notes(file, description, ["!Name: ", "!Author: ", "!"]).map_err(unwritable)?;
    let Some(bounds) = bounds else { return file.write_all(b".\n").map_err(unwritable) };
    if bounds.area() > MOST_CELLS_WRITTEN || bounds.width > LONGEST_LINE as u64 {
        return Err(Error::too_large(format_args!(
            "{}x{} is too large for plaintext: the limit is 2^32 cells, and 2^24 in a row; \
             use .rle or .mc",
            bounds.width, bounds.height
        )));
    }
    let (mut next_y, mut text) = (bounds.y, Vec::new());
    cells(&mut |band| {
        for row in 0..SIDE as usize {
            text.clear();
            for tile in band {
                for column in set_bits(tile.plane(0)[row]) {
                    text.resize((tile.x + i64::from(column) - bounds.x) as usize, b'.');
                    text.push(b'O');
                }
            }
            if !text.is_empty() {
                let y = band[0].y + row as i64;
                // Forums and some readers drop blank lines.
                (next_y..y).try_for_each(|_| file.write_all(b".\n")).map_err(unwritable)?;
                text.push(b'\n');
                file.write_all(&text).map_err(unwritable)?;
                next_y = y + 1;
            }
        }
        Ok(())
    })
}
