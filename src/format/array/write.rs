//! Writing cells as rows of 0 and 1.

use crate::error::{Error, Result};
use crate::format::Contents;
use crate::format::unwritable;
use crate::pattern::tile::{SIDE, set_bits};
use crate::rule::Rule;
use crate::space::Rect;
use std::io::Write;

/// Two columns would be refused as ambiguous when read back, so dead columns are added up to this
/// width.
pub const NARROWEST: u64 = 3;
/// The limit keeps a pattern of two distant cells from filling the disk with zeros.
const MAX_GRID_CELLS: u128 = 1 << 30;
/// A row must stay within the longest line that is read.
const WIDEST: u64 = 1 << 22;

/// The text that a format puts around its rows. Within a row, commas separate the cells.
struct Syntax {
    start: &'static str,
    between_rows: &'static str,
    end: &'static str,
}

/// The rectangle to write: the whole of a finite board, and otherwise the bounds of the live cells.
pub fn frame_to_write(rule: &Rule, bounds: Option<Rect>) -> Rect {
    let frame = rule.grid().bounds().into_iter().chain(bounds).reduce(Rect::union);
    frame.unwrap_or(Rect::new(0, 0, NARROWEST, 1))
}

pub fn check_size(frame: Rect) -> Result<()> {
    if frame.area() <= MAX_GRID_CELLS && frame.width <= WIDEST {
        return Ok(());
    }
    Err(Error::past_a_limit(format_args!(
        "{}x{} is too large for a grid of 0 and 1: the limit is 2^30 cells, and 2^22 in a row; \
         use .rle, .mc or .cwb",
        frame.width, frame.height
    )))
}

/// Writes CSV with no header.
pub fn write_csv(file: &mut dyn Write, contents: Contents) -> Result<()> {
    write(file, contents, Syntax { start: "", between_rows: "\n", end: "\n" })
}

/// Writes a list of rows, one to a line.
pub fn write_json(file: &mut dyn Write, contents: Contents) -> Result<()> {
    write(file, contents, Syntax { start: "[\n[", between_rows: "],\n[", end: "]\n]\n" })
}

fn write(file: &mut dyn Write, contents: Contents, syntax: Syntax) -> Result<()> {
    let frame = frame_to_write(&contents.description.rule, contents.bounds);
    check_size(frame)?;
    let dead_row = "0,".repeat(frame.width.max(NARROWEST) as usize);
    let dead_row = dead_row.trim_end_matches(',').as_bytes();
    let mut next_y = frame.y;
    // Dead rows fill the gap above each row that is written.
    let mut write_row = |y: i64, row: &[u8]| {
        for at in std::mem::replace(&mut next_y, y + 1)..=y {
            let before = if at == frame.y { syntax.start } else { syntax.between_rows };
            file.write_all(before.as_bytes()).map_err(unwritable)?;
            file.write_all(if at == y { row } else { dead_row }).map_err(unwritable)?;
        }
        Ok(())
    };
    (contents.cells)(&mut |band| {
        let is_live = |&row: &usize| band.iter().any(|tile| tile.plane(0)[row] != 0);
        for row in (0..SIDE as usize).filter(is_live) {
            let mut text = dead_row.to_vec();
            for tile in band {
                for column in set_bits(tile.plane(0)[row]) {
                    text[2 * (tile.x + i64::from(column) - frame.x) as usize] = b'1';
                }
            }
            write_row(band[0].y + row as i64, &text)?;
        }
        Ok(())
    })?;
    write_row(frame.bottom() - 1, dead_row)?;
    file.write_all(syntax.end.as_bytes()).map_err(unwritable)
}
