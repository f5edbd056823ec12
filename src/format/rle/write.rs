//! Writing RLE that resumes exactly, here or in Golly.

use super::letters::letters_for;
use crate::error::Result;
use crate::format::Contents;
use crate::format::text::write_notes;
use crate::format::unwritable;
use crate::pattern::Description;
use crate::pattern::tile::{SIDE, Tile, set_bits};
use crate::space::{Point, Rect};
use std::io::{self, Write};

const LONGEST_LINE: usize = 70;
const BUFFER_BYTES: usize = 1 << 16;

pub fn write(file: &mut dyn Write, contents: Contents) -> Result<()> {
    let Contents { description, bounds, cells, .. } = contents;
    let bounds = bounds.unwrap_or(Rect::new(0, 0, 0, 0));
    let mut text = Vec::new();
    write_header(&mut text, description, bounds).map_err(unwritable)?;
    let at = Point::new(bounds.x, bounds.y);
    let mut encoder = Encoder { text, column: 0, left: bounds.x, at };
    let has_two_states = description.rule.states() == 2;
    cells(&mut |band| {
        for row in 0..SIDE as usize {
            if has_two_states {
                encoder.add_row(band, row);
            } else {
                encoder.add_row_of_states(band, row);
            }
            if encoder.text.len() >= BUFFER_BYTES {
                file.write_all(&encoder.text).map_err(unwritable)?;
                encoder.text.clear();
            }
        }
        Ok(())
    })?;
    encoder.add_run(1, b'!');
    encoder.text.push(b'\n');
    if let Some(table) = description.rule.file() {
        write!(encoder.text, "\n{table}").map_err(unwritable)?;
    }
    file.write_all(&encoder.text).map_err(unwritable)
}

fn write_header(text: &mut Vec<u8>, description: &Description, bounds: Rect) -> io::Result<()> {
    let Description { rule, generation, .. } = description;
    // Golly honours this line only at the very top.
    writeln!(text, "#CXRLE Pos={},{} Gen={generation}", bounds.x, bounds.y)?;
    write_notes(text, description, ["#N ", "#O ", "#C "])?;
    writeln!(text, "x = {}, y = {}, rule = {rule}", bounds.width, bounds.height)
}

struct Encoder {
    text: Vec<u8>,
    column: usize,
    left: i64,
    /// The first cell that the text does not cover yet.
    at: Point,
}

impl Encoder {
    fn add_row(&mut self, band: &[Tile], row: usize) {
        let mut alive = false;
        for (index, tile) in band.iter().enumerate().filter(|(_, tile)| tile.plane(0)[row] != 0) {
            let (y, cells) = (tile.y + row as i64, tile.plane(0)[row]);
            self.go_to_row(y);
            let changes = cells ^ (cells << 1 | u64::from(alive));
            for bit in set_bits(changes) {
                self.end_run_at(tile.x + i64::from(bit), alive);
                alive = !alive;
            }
            let right = tile.x + SIDE;
            let continues_the_run = |next: &Tile| next.x == right && next.plane(0)[row] & 1 == 1;
            if alive && !band.get(index + 1).is_some_and(continues_the_run) {
                self.end_run_at(right, true);
                alive = false;
            }
        }
    }

    #[inline(never)]
    fn add_row_of_states(&mut self, band: &[Tile], row: usize) {
        // The unfinished run starts at `self.at.x`, and reaches at least to `end`.
        let (mut state, mut end) = (0, self.left);
        for tile in band {
            let occupied = tile.planes().iter().fold(0, |all, plane| all | plane[row]);
            for column in set_bits(occupied) {
                self.go_to_row(tile.y + row as i64);
                let (x, found) = (tile.x + i64::from(column), tile.state(column, row));
                if (x, found) != (end, state) {
                    self.end_state_at(end, state);
                    self.end_state_at(x, 0);
                }
                (state, end) = (found, x + 1);
            }
        }
        self.end_state_at(end, state);
    }

    #[inline]
    fn go_to_row(&mut self, y: i64) {
        if y > self.at.y {
            self.add_run(y - self.at.y, b'$');
            self.at = Point::new(self.left, y);
        }
    }

    fn end_state_at(&mut self, x: i64, state: u8) {
        if x <= self.at.x {
            return;
        }
        let count = x - std::mem::replace(&mut self.at.x, x);
        match letters_for(state) {
            (Some(prefix), letter) => self.add_any_run(count, &[prefix, letter]),
            (None, letter) => self.add_run(count, letter),
        }
    }

    #[inline]
    fn end_run_at(&mut self, x: i64, alive: bool) {
        if x > self.at.x {
            self.add_run(x - self.at.x, if alive { b'o' } else { b'b' });
            self.at.x = x;
        }
    }

    #[inline(always)]
    fn add_run(&mut self, count: i64, letter: u8) {
        if count < 10 {
            // Most runs of a soup are this short, and a branch on `count > 1` is unpredictable.
            let length = 1 + usize::from(count > 1);
            self.make_room(length);
            let first = if count > 1 { b'0' + count as u8 } else { letter };
            let end = self.text.len() + length;
            self.text.extend_from_slice(&[first, letter]);
            self.text.truncate(end);
        } else {
            self.add_any_run(count, &[letter]);
        }
    }

    fn add_any_run(&mut self, count: i64, letters: &[u8]) {
        let mut digits = itoa::Buffer::new();
        let digits = if count > 1 { digits.format(count).as_bytes() } else { &[] };
        self.make_room(digits.len() + letters.len());
        self.text.extend_from_slice(digits);
        self.text.extend_from_slice(letters);
    }

    #[inline]
    fn make_room(&mut self, length: usize) {
        if self.column + length > LONGEST_LINE {
            self.text.push(b'\n');
            self.column = 0;
        }
        self.column += length;
    }
}
