//! Turning runs of cells, row after row, into bands of tiles.
//!
//! A *run* is a count and a state, such as RLE's `3o`. A few bytes of runs can describe more cells
//! than any memory holds. So a file has an *allowance* of tile planes, which grows with each byte
//! read, and it is refused when that is spent.

use super::canvas::Canvas;
use crate::error::{Error, Result};
use crate::pattern::tile::{BandSink, SIDE, align, bits_between, set_bits};
use crate::rule::Rule;
use crate::space::{COORDINATE_LIMIT, Point};

/// Every file starts with this allowance, and gains `PLANES_PER_BYTE` for each byte. That is enough
/// for a solid square of a quarter of a million cells a side.
const BASE_ALLOWANCE: u64 = 1 << 18;
const PLANES_PER_BYTE: u64 = 16;

pub struct Runs {
    /// The column at which each row starts.
    left: i64,
    /// The cell at which the next run starts.
    at: Point,
    count: Option<i64>,
    /// The planes of the current row's cells, in the aligned word that starts at `word_x`.
    words: [u64; 8],
    word_x: i64,
    planes: usize,
    band: Canvas,
    /// The allowance, less the planes of the bands that have been sent.
    allowance: u64,
}

impl Runs {
    pub fn new(corner: Point, rule: &Rule) -> Self {
        let planes = rule.transition().planes();
        Self {
            left: corner.x,
            at: corner,
            count: None,
            words: [0; 8],
            word_x: align(corner.x),
            planes,
            band: Canvas::with_planes(planes),
            allowance: BASE_ALLOWANCE,
        }
    }

    pub fn row(&self) -> i64 {
        self.at.y
    }

    /// Adds a line's bytes to the allowance. Call it for each line, before reading its runs.
    pub fn grow_allowance(&mut self, line: &str) {
        self.allowance += line.len() as u64 * PLANES_PER_BYTE;
    }

    /// Extends the count, which the next run or row end uses up.
    #[inline]
    pub fn add_digit(&mut self, digit: u8) -> Result<()> {
        let count = self.count.unwrap_or(0).saturating_mul(10).saturating_add(digit.into());
        self.count = Some(count);
        if count > 2 * COORDINATE_LIMIT { Err(too_far()) } else { Ok(()) }
    }

    pub fn has_count(&self) -> bool {
        self.count.is_some()
    }

    pub fn set_count(&mut self, count: Option<u8>) {
        self.count = count.map(i64::from);
    }

    #[inline]
    pub fn add_dead(&mut self) -> Result<()> {
        self.at.x = self.run_end(self.at.x)?;
        Ok(())
    }

    /// Adds a run of live cells. The caller has checked that the rule has this state.
    #[inline(always)]
    pub fn add_live(&mut self, state: u8) -> Result<()> {
        let (start, end) = (self.at.x, self.run_end(self.at.x)?);
        self.at.x = end;
        if end - self.word_x > SIDE {
            return self.add_across_words(start, end, state);
        }
        self.set_columns(u64::MAX >> (SIDE - (end - start)) << (start - self.word_x), state);
        Ok(())
    }

    pub fn end_row(&mut self, sink: &mut BandSink) -> Result<()> {
        self.store_words()?;
        let y = self.run_end(self.at.y)?;
        if align(y) != align(self.at.y) {
            self.allowance -= self.planes_in_band();
            self.band.drain(sink)?;
        }
        self.at = Point::new(self.left, y);
        self.word_x = align(self.left);
        Ok(())
    }

    pub fn finish(&mut self, sink: &mut BandSink) -> Result<()> {
        if self.count.is_some() {
            return Err(Error::bad_input("the file ends after a count; is it cut short?"));
        }
        self.store_words()?;
        self.band.drain(sink)
    }

    /// Where a run from `start` ends. This uses up the count, and reads 0 as 1, as Golly does.
    #[inline]
    fn run_end(&mut self, start: i64) -> Result<i64> {
        let end = start + self.count.take().unwrap_or(1).max(1);
        if end > COORDINATE_LIMIT { Err(too_far()) } else { Ok(end) }
    }

    #[inline(always)]
    fn set_columns(&mut self, columns: u64, state: u8) {
        set_bits(state.into()).for_each(|plane| self.words[plane as usize] |= columns);
    }

    fn add_across_words(&mut self, start: i64, end: i64, state: u8) -> Result<()> {
        if ((end - start) / SIDE) as u64 * self.planes as u64 > self.allowance {
            return Err(too_many_cells());
        }
        for x in (align(start)..end).step_by(SIDE as usize) {
            if x != self.word_x {
                self.store_words()?;
                self.word_x = x;
            }
            self.set_columns(bits_between(start - x, end - x), state);
        }
        Ok(())
    }

    fn store_words(&mut self) -> Result<()> {
        let words = &mut self.words[..self.planes];
        if words.iter().all(|&word| word == 0) {
            return Ok(());
        }
        if self.at.y >= COORDINATE_LIMIT {
            return Err(too_far());
        }
        let tile = self.band.tile_at(self.word_x, self.at.y)?;
        let row = (self.at.y - tile.y) as usize;
        for (plane, word) in words.iter_mut().enumerate().filter(|(_, word)| **word != 0) {
            tile.plane_mut(plane)[row] = std::mem::take(word);
        }
        if self.planes_in_band() > self.allowance { Err(too_many_cells()) } else { Ok(()) }
    }

    fn planes_in_band(&self) -> u64 {
        (self.band.tile_count() * self.planes) as u64
    }
}

fn too_far() -> Error {
    Error::past_a_limit("a run is too long: it passes the coordinate limit of 2^60")
}

fn too_many_cells() -> Error {
    Error::past_a_limit(
        "the runs are too large for so small a file: the limit is 128 MiB of cells, \
         and 8 KiB more for each byte read",
    )
}
