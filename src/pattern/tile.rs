//! Tiles and bands: the packed form in which cells move between files, patterns and engines.
//!
//! A *band* is a slice of tiles with the same `y`, from left to right. Cells stream as bands from
//! top to bottom, so that nothing on the way has to hold a whole board.

use crate::error::Result;
use crate::space::{Point, Rect};

/// A tile's side in cells.
pub const SIDE: i64 = 64;

/// Receives a stream of bands.
pub type BandSink<'a> = dyn FnMut(&[Tile]) -> Result<()> + 'a;

/// 64x64 cells. Bit `i` of `rows[j]` is the cell (`x + i`, `y + j`).
///
/// A tile is *aligned* when `x` and `y` are multiples of 64.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tile {
    pub x: i64,
    pub y: i64,
    pub rows: [u64; SIDE as usize],
}

impl Tile {
    pub fn empty(x: i64, y: i64) -> Self {
        Self { x, y, rows: [0; SIDE as usize] }
    }

    pub fn rect(&self) -> Rect {
        Rect::new(self.x, self.y, SIDE as u64, SIDE as u64)
    }

    pub fn is_empty(&self) -> bool {
        self.rows.iter().all(|&row| row == 0)
    }

    #[inline(always)]
    pub fn population(&self) -> u64 {
        self.rows.iter().map(|row| u64::from(row.count_ones())).sum()
    }

    pub fn bounds(&self) -> Option<Rect> {
        let top = self.rows.iter().position(|&row| row != 0)? as i64;
        let bottom = self.rows.iter().rposition(|&row| row != 0)? as i64 + 1;
        let columns = self.rows.iter().fold(0, |columns, row| columns | row);
        let left = i64::from(columns.trailing_zeros());
        let right = SIDE - i64::from(columns.leading_zeros());
        Some(Rect::spanning(self.x + left, self.y + top, self.x + right, self.y + bottom))
    }

    /// Kills the cells outside `region`.
    pub fn clip(&mut self, region: Rect) {
        let columns = bits_between(region.x - self.x, region.right() - self.x);
        for (y, row) in (self.y..).zip(&mut self.rows) {
            *row &= if (region.y..region.bottom()).contains(&y) { columns } else { 0 };
        }
    }

    pub fn cells(&self) -> impl Iterator<Item = Point> + '_ {
        (self.y..).zip(self.rows).flat_map(move |(y, row)| {
            set_bits(row).map(move |bit| Point::new(self.x + i64::from(bit), y))
        })
    }
}

/// The start of the aligned tile that holds a coordinate.
pub fn align(coordinate: i64) -> i64 {
    coordinate & !(SIDE - 1)
}

/// A word whose bits `first..end` are set, as far as it has them.
pub fn bits_between(first: i64, end: i64) -> u64 {
    let from = |bit: i64| u64::MAX.unbounded_shl(bit.clamp(0, 64) as u32);
    from(first) & !from(end)
}

/// The positions of a word's set bits, lowest first.
pub fn set_bits(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros())?;
        word &= word - 1;
        Some(bit)
    })
}

/// The aligned tiles of `slice`, which lies within one band, without the empty ones.
/// `word` gives the 64 cells from a position rightwards.
pub fn band_from(slice: Rect, word: impl Fn(i64, i64) -> u64) -> impl Iterator<Item = Tile> {
    (align(slice.x)..slice.right()).step_by(SIDE as usize).filter_map(move |x| {
        let mut tile = Tile::empty(x, align(slice.y));
        let columns = bits_between(slice.x - x, slice.right() - x);
        for y in slice.y..slice.bottom() {
            tile.rows[(y - tile.y) as usize] = word(x, y) & columns;
        }
        (!tile.is_empty()).then_some(tile)
    })
}
