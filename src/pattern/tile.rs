//! Tiles and bands: the packed form in which cells move between files, patterns and engines.
//!
//! A *tile* is 64x64 cells, whose top-left one is at (`x`, `y`). It has a *plane* for each bit of a
//! state. A plane has a word for each row, whose lowest bit is the leftmost cell:
//!
//! ```text
//!             bit 0        bit 1       ...  bit 63
//! word 0      (x, y)       (x+1, y)    ...  (x+63, y)
//! word 1      (x, y+1)     (x+1, y+1)  ...  (x+63, y+1)
//!   ...
//! word 63     (x, y+63)    (x+1, y+63) ...  (x+63, y+63)
//! ```
//!
//! A cell in state 5 has its bit set in planes 0 and 2. A tile is *aligned* when `x` and `y` are
//! multiples of 64.
//!
//! A *band* is a slice of tiles with the same `y`, from left to right. Cells stream as bands from
//! top to bottom, so that nothing on the way has to hold a whole board.

use crate::error::Result;
use crate::space::{Point, Rect};
use smallvec::SmallVec;
use std::ops::Range;

/// A tile's side in cells.
pub const SIDE: i64 = 64;

/// What to do with some live cells on a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Edit {
    /// Each of the given cells takes the state that it is given with.
    Draw,
    /// Each of the given cells dies.
    Erase,
}

impl Edit {
    /// The edit that puts cells into this state.
    pub fn to_state(state: u8) -> Self {
        if state == 0 { Self::Erase } else { Self::Draw }
    }
}

/// Receives a stream of bands.
pub type BandSink<'a> = dyn FnMut(&[Tile]) -> Result<()> + 'a;

/// Streams cells, as bands of aligned tiles, into the sink that it is given.
pub type BandSource<'a> = dyn FnMut(&mut BandSink) -> Result<()> + 'a;

pub type Plane = [u64; SIDE as usize];

pub const BLANK: Plane = [0; SIDE as usize];

/// The states of 64x64 cells. A plane that the tile does not store counts as blank.
#[derive(Clone, Debug, Eq)]
pub struct Tile {
    pub x: i64,
    pub y: i64,
    planes: SmallVec<[Plane; 1]>,
}

impl PartialEq for Tile {
    fn eq(&self, other: &Self) -> bool {
        let mut planes = 0..self.planes.len().max(other.planes.len());
        self.rect() == other.rect() && planes.all(|plane| self.plane(plane) == other.plane(plane))
    }
}

impl Tile {
    pub fn empty(x: i64, y: i64) -> Self {
        Self { x, y, planes: SmallVec::from_buf([BLANK]) }
    }

    pub fn rect(&self) -> Rect {
        Rect::new(self.x, self.y, SIDE as u64, SIDE as u64)
    }

    /// The planes that are stored. There is at least one, and the last may be blank.
    #[inline(always)]
    pub fn planes(&self) -> &[Plane] {
        &self.planes
    }

    #[inline(always)]
    pub fn plane(&self, plane: usize) -> &Plane {
        self.planes.get(plane).unwrap_or(&BLANK)
    }

    #[inline(always)]
    pub fn plane_mut(&mut self, plane: usize) -> &mut Plane {
        if plane >= self.planes.len() {
            self.planes.resize(plane + 1, BLANK);
        }
        &mut self.planes[plane]
    }

    /// The cells that are not in state 0.
    #[inline(always)]
    pub fn occupied(&self) -> Plane {
        let mut occupied = self.planes[0];
        for plane in &self.planes[1..] {
            occupied.iter_mut().zip(plane).for_each(|(all, row)| *all |= row);
        }
        occupied
    }

    /// The state of a cell, whose `column` and `row` count from the tile's top-left cell.
    pub fn state(&self, column: u32, row: usize) -> u8 {
        self.planes.iter().rfold(0, |state, plane| state << 1 | (plane[row] >> column) as u8 & 1)
    }

    /// Gives a state to those cells of a row whose bits are set in `columns`.
    #[inline]
    pub fn set(&mut self, row: usize, columns: u64, state: u8) {
        for plane in 0..self.planes.len().max(planes_for(state)) {
            let word = &mut self.plane_mut(plane)[row];
            *word = if state >> plane & 1 == 1 { *word | columns } else { *word & !columns };
        }
    }

    /// Draws the live cells of `other` on this tile, or erases them from it. The tiles may be at any
    /// positions, and only their overlap changes.
    pub fn edit(&mut self, edit: Edit, other: &Self) {
        let Some(both) = self.rect().intersection(other.rect()) else { return };
        let [own_row, others_row] = [self.y, other.y].map(|top| (both.y - top) as usize);
        let (left, right) = (both.x - other.x, both.x - self.x);
        let occupied = other.occupied();
        for plane in 0..self.planes.len().max(other.planes.len()) {
            let cells = if edit == Edit::Draw { other.plane(plane) } else { &BLANK };
            let sources = occupied[others_row..].iter().zip(&cells[others_row..]);
            for (word, (occupied, cells)) in
                self.plane_mut(plane)[own_row..].iter_mut().zip(sources)
            {
                *word = *word & !(occupied >> left << right) | cells >> left << right;
            }
        }
    }

    /// The lowest state among the live cells in these rows and columns, or 1 if there are none.
    pub fn lowest_state_in(&self, occupied: &Plane, rows: Range<usize>, columns: u64) -> u8 {
        let in_row = |row: usize| {
            let mut lowest = Some(occupied[row] & columns).filter(|&cells| cells != 0)?;
            Some(self.planes.iter().rfold(0, |state, plane| {
                let lower = lowest & !plane[row];
                lowest = if lower == 0 { lowest } else { lower };
                state << 1 | u8::from(lower == 0)
            }))
        };
        rows.filter_map(in_row).min().unwrap_or(1)
    }

    pub fn lowest_state(&self) -> u8 {
        self.lowest_state_in(&self.occupied(), 0..SIDE as usize, u64::MAX)
    }

    pub fn highest_state(&self) -> u8 {
        // From the highest plane down, a bit that any candidate has rules out those without it.
        let mut candidates = [u64::MAX; SIDE as usize];
        self.planes.iter().rfold(0, |state, plane| {
            let with_bit: Plane = std::array::from_fn(|row| candidates[row] & plane[row]);
            candidates = if with_bit == BLANK { candidates } else { with_bit };
            state << 1 | u8::from(with_bit != BLANK)
        })
    }

    pub fn is_empty(&self) -> bool {
        self.planes.as_flattened().iter().all(|&row| row == 0)
    }

    #[inline(always)]
    pub fn population(&self) -> u64 {
        self.occupied().iter().map(|row| u64::from(row.count_ones())).sum()
    }

    pub fn bounds(&self) -> Option<Rect> {
        let rows = self.occupied();
        let top = rows.iter().position(|&row| row != 0)? as i64;
        let bottom = rows.iter().rposition(|&row| row != 0)? as i64 + 1;
        let columns = rows.iter().fold(0, |columns, row| columns | row);
        let left = i64::from(columns.trailing_zeros());
        let right = SIDE - i64::from(columns.leading_zeros());
        Some(Rect::spanning(self.x + left, self.y + top, self.x + right, self.y + bottom))
    }

    /// Kills the cells outside `region`.
    pub fn clip(&mut self, region: Rect) {
        let columns = bits_between(region.x - self.x, region.right() - self.x);
        for plane in &mut self.planes {
            for (y, row) in (self.y..).zip(plane) {
                *row &= if (region.y..region.bottom()).contains(&y) { columns } else { 0 };
            }
        }
    }

    /// The cells that are not in state 0, with their states.
    pub fn cells(&self) -> impl Iterator<Item = (Point, u8)> + '_ {
        self.occupied().into_iter().enumerate().flat_map(move |(row, columns)| {
            set_bits(columns).map(move |column| {
                let cell = Point::new(self.x + i64::from(column), self.y + row as i64);
                (cell, self.state(column, row))
            })
        })
    }
}

/// The number of planes that it takes to hold this state.
pub fn planes_for(state: u8) -> usize {
    (state | 1).ilog2() as usize + 1
}

/// The start of the aligned tile that holds a coordinate.
pub fn align(coordinate: i64) -> i64 {
    coordinate & !(SIDE - 1)
}

/// A word whose bits `first..end` are set. The range may reach beyond 0..64.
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
/// `word` gives the bits in a plane of the 64 cells from a position rightwards.
pub fn band_from(
    slice: Rect,
    planes: usize,
    word: impl Fn(usize, i64, i64) -> u64,
) -> impl Iterator<Item = Tile> {
    (align(slice.x)..slice.right()).step_by(SIDE as usize).filter_map(move |x| {
        let top = align(slice.y);
        let mut tile = Tile::empty(x, top);
        let columns = bits_between(slice.x - x, slice.right() - x);
        for plane in 0..planes {
            let rows = tile.plane_mut(plane);
            for y in slice.y..slice.bottom() {
                rows[(y - top) as usize] = word(plane, x, y) & columns;
            }
        }
        (!tile.is_empty()).then_some(tile)
    })
}
