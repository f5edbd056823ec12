//! Turning the counts and letters of RLE into bands of tiles.

use crate::error::{Error, Result};
use crate::pattern::tile::{BandSink, SIDE, Tile, align, bits_between};
use crate::space::{COORDINATE_LIMIT, Point};
use rustc_hash::FxHashMap;

/// Bounds the memory that a few bytes of input can claim, at about 1 GiB.
const MOST_TILES_IN_BAND: i64 = 1 << 21;

pub struct Runs {
    left: i64,
    at: Point,
    count: Option<i64>,
    ended: bool,
    /// The live cells of the current row, in the aligned word that starts at `word_x`.
    word: u64,
    word_x: i64,
    band: Vec<Tile>,
    band_index: FxHashMap<i64, usize>,
}

impl Runs {
    pub fn new(corner: Point) -> Self {
        Self {
            left: corner.x,
            at: corner,
            count: None,
            ended: false,
            word: 0,
            word_x: align(corner.x),
            band: Vec::new(),
            band_index: FxHashMap::default(),
        }
    }

    pub fn has_ended(&self) -> bool {
        self.ended
    }

    pub fn row(&self) -> i64 {
        self.at.y
    }

    /// Reads a piece of a line, and returns what follows a `!` in it.
    pub fn read<'a>(&mut self, piece: &'a [u8], sink: &mut BandSink) -> Result<&'a [u8]> {
        for (index, &byte) in piece.iter().enumerate() {
            match byte {
                b'0'..=b'9' => self.add_digit(byte - b'0')?,
                b'b' | b'.' => self.at.x = self.run_end(self.at.x)?,
                b'o' | b'A' => self.add_live_run()?,
                b'x' | b'y' if !piece.get(index + 1).is_some_and(u8::is_ascii_uppercase) => {
                    self.add_live_run()?;
                }
                b'$' => self.end_rows(sink)?,
                b'!' => {
                    (self.ended, self.count) = (true, None);
                    return Ok(&piece[index + 1..]);
                }
                // The last three are a no-break space, in UTF-8 or Latin-1, and DOS's end of file.
                b' ' | b'\t' | 0xC2 | 0xA0 | 0x1A => {}
                _ => return Err(unexpected(byte)),
            }
        }
        Ok(&[])
    }

    pub fn finish(mut self, sink: &mut BandSink) -> Result<()> {
        if self.count.is_some() {
            return Err(Error::bad_input("the file ends after a count; is it cut short?"));
        }
        self.store_word()?;
        self.send_band(sink)
    }

    fn add_digit(&mut self, digit: u8) -> Result<()> {
        let count = self.count.unwrap_or(0).saturating_mul(10).saturating_add(digit.into());
        self.count = Some(count);
        if count > 2 * COORDINATE_LIMIT { Err(too_far()) } else { Ok(()) }
    }

    /// Uses up the count. Golly reads a count of 0 as 1.
    fn run_end(&mut self, start: i64) -> Result<i64> {
        let end = start + self.count.take().unwrap_or(1).max(1);
        if end > COORDINATE_LIMIT { Err(too_far()) } else { Ok(end) }
    }

    fn add_live_run(&mut self) -> Result<()> {
        let (start, end) = (self.at.x, self.run_end(self.at.x)?);
        self.at.x = end;
        if end - self.word_x > SIDE {
            if end - start > MOST_TILES_IN_BAND * SIDE {
                return Err(too_wide());
            }
            for x in (align(start)..end).step_by(SIDE as usize) {
                if x != self.word_x {
                    self.store_word()?;
                    self.word_x = x;
                }
                self.word |= bits_between(start - x, end - x);
            }
        } else {
            self.word |= u64::MAX >> (SIDE - (end - start)) << (start - self.word_x);
        }
        Ok(())
    }

    fn end_rows(&mut self, sink: &mut BandSink) -> Result<()> {
        self.store_word()?;
        let y = self.run_end(self.at.y)?;
        if align(y) != align(self.at.y) {
            self.send_band(sink)?;
        }
        self.at = Point::new(self.left, y);
        self.word_x = align(self.left);
        Ok(())
    }

    fn store_word(&mut self) -> Result<()> {
        if self.word == 0 {
            return Ok(());
        }
        if self.at.y >= COORDINATE_LIMIT {
            return Err(too_far());
        }
        let top = align(self.at.y);
        let index = *self.band_index.entry(self.word_x).or_insert_with(|| {
            self.band.push(Tile::empty(self.word_x, top));
            self.band.len() - 1
        });
        self.band[index].plane_mut(0)[(self.at.y - top) as usize] = std::mem::take(&mut self.word);
        if index as i64 >= MOST_TILES_IN_BAND { Err(too_wide()) } else { Ok(()) }
    }

    fn send_band(&mut self, sink: &mut BandSink) -> Result<()> {
        if !self.band.is_empty() {
            self.band.sort_unstable_by_key(|tile| tile.x);
            sink(&self.band)?;
            self.band.clear();
            self.band_index = FxHashMap::default();
        }
        Ok(())
    }
}

fn too_far() -> Error {
    Error::too_large("a run is too long: it passes the coordinate limit of 2^60")
}

fn too_wide() -> Error {
    Error::too_large("a row is too large: the limit is 2^27 occupied columns; use .cwb")
}

fn unexpected(byte: u8) -> Error {
    Error::bad_input(format_args!(
        "`{}` does not belong here: RLE of two states has only digits, b, o, $ and !, \
         and its comments start with #",
        byte.escape_ascii()
    ))
}
