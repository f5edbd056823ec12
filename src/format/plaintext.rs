//! Plaintext, `.cells`: a picture of `.` and `O`, with comments that start with `!`.

use super::output::Contents;
use super::runs::Runs;
use super::text::{DEAD_MARKS, LIVE_MARKS, LONGEST_LINE, PictureCheck, Text};
use super::text::{escape_rule_comments, is_row_of_hashes, resembles_a_row, write_notes};
use super::{Decoder, life, unwritable};
use crate::error::{Error, Result, quote};
use crate::pattern::Description;
use crate::pattern::tile::{BandSink, SIDE, set_bits};
use crate::space::{Point, Rect};
use std::io::Write;

/// The limit keeps a pattern of two distant cells from filling the disk with dots.
const MOST_CELLS_WRITTEN: u128 = 1 << 32;

pub struct Reader<'a>(Text<'a>);

impl<'a> Reader<'a> {
    pub fn new(mut text: Text<'a>) -> Result<Self> {
        text.notes.choose_rule().map(|()| Self(text))
    }
}

impl Decoder for Reader<'_> {
    fn description(&self) -> &Description {
        &self.0.notes.description
    }

    fn stream(mut self: Box<Self>, sink: &mut BandSink) -> Result<Description> {
        let rule = &self.description().rule;
        let [columns, rows] = rule.grid().sides().map(|side| side.unwrap_or(0));
        let board = Rect::centred(columns, rows);
        let mut runs = Runs::new(Point::new(board.x, board.y), rule);
        let (mut picture_check, mut last_width) = (PictureCheck::default(), None);
        self.0.for_each(|line, notes| {
            let text = &line.text;
            if life::is_setting(text) {
                return Err(Error::bad_input(
                    "this line needs `#Life 1.05` at the top of the file",
                ));
            }
            let is_row = || {
                is_row_of_hashes(text) || resembles_a_row(text, last_width.unwrap_or(text.len()))
            };
            if text.starts_with(['#', '!']) && !is_row() {
                return notes.add_line(text);
            }
            if !text.is_empty() {
                last_width = Some(text.len());
            }
            read_row(text, &mut runs)?;
            picture_check.add_row(line)?;
            runs.end_row(sink)
        })?;
        picture_check.finish()?;
        runs.finish(sink)?;
        self.0.finish()
    }
}

fn read_row(row: &str, runs: &mut Runs) -> Result<()> {
    runs.grow_allowance(row);
    row.chars().try_for_each(|mark| match mark {
        _ if DEAD_MARKS.contains(&mark) => runs.add_dead(),
        _ if LIVE_MARKS.contains(&mark) => runs.add_live(1),
        // `PictureCheck` checks that white space only separates the marks, and is not dead cells.
        ' ' | '\t' => Ok(()),
        '0' | '1' => Err(Error::bad_input(
            "the rows mix digits with other marks; draw the cells with . and O, or with 0 and 1",
        )),
        _ => Err(Error::bad_input(format_args!(
            "{} does not belong in a plaintext picture, which has . for a dead cell and O or * \
             for a live one, and whose comments start with !",
            quote(&mark.to_string())
        ))),
    })
}

pub fn write(file: &mut dyn Write, contents: Contents) -> Result<()> {
    let Contents { description, bounds, cells, .. } = contents;
    let description = &escape_rule_comments(description);
    write_notes(file, description, ["!Name: ", "!Author: ", "!"]).map_err(unwritable)?;
    let Some(bounds) = bounds else { return file.write_all(b".\n").map_err(unwritable) };
    if bounds.area() > MOST_CELLS_WRITTEN || bounds.width > LONGEST_LINE as u64 {
        return Err(Error::past_a_limit(format_args!(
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
                // An empty row is written as a dot, since forums and some readers drop blank lines.
                (next_y..y).try_for_each(|_| file.write_all(b".\n")).map_err(unwritable)?;
                text.push(b'\n');
                file.write_all(&text).map_err(unwritable)?;
                next_y = y + 1;
            }
        }
        Ok(())
    })
}
