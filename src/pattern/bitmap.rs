//! A dense rectangle of cells at any position. Engines use it as a step between aligned tiles and
//! their own layouts.

use super::tile::{self, Tile};
use crate::space::Rect;

/// The words go plane by plane, and then row by row. The lowest bit of a row's first word is its
/// leftmost cell.
pub struct Bitmap {
    rect: Rect,
    planes: usize,
    words_per_row: usize,
    words: Vec<u64>,
}

impl Bitmap {
    pub fn new(rect: Rect, planes: usize) -> Self {
        let words_per_row = rect.width.div_ceil(64) as usize;
        let words = vec![0; planes * words_per_row * rect.height as usize];
        Self { rect, planes, words_per_row, words }
    }

    /// Keeps the memory for another rectangle, whose cells are then arbitrary.
    #[cfg(feature = "mpi")]
    pub fn reuse_for(&mut self, rect: Rect) {
        (self.rect, self.words_per_row) = (rect, rect.width.div_ceil(64) as usize);
        self.words.resize(self.planes * self.words_per_row * rect.height as usize, 0);
    }

    pub fn words_mut(&mut self) -> &mut [u64] {
        &mut self.words
    }

    /// The words from the start of a row to the end of the bitmap.
    #[inline]
    pub fn rows_from(&self, plane: usize, y: i64) -> &[u64] {
        &self.words[self.start_of(plane, y)..]
    }

    pub fn planes(&self) -> usize {
        self.planes
    }

    pub fn rect(&self) -> Rect {
        self.rect
    }

    #[inline]
    pub fn row(&self, plane: usize, y: i64) -> &[u64] {
        &self.rows_from(plane, y)[..self.words_per_row]
    }

    #[inline]
    pub fn row_mut(&mut self, plane: usize, y: i64) -> &mut [u64] {
        let start = self.start_of(plane, y);
        &mut self.words[start..][..self.words_per_row]
    }

    /// The 64 cells from (`x`, `y`) rightwards. Those beyond the row are dead.
    #[inline]
    pub fn word(&self, plane: usize, x: i64, y: i64) -> u64 {
        let (index, shift) = self.locate(x);
        let word = |index: i64| self.row(plane, y).get(index as usize).copied().unwrap_or(0);
        word(index) >> shift | word(index + 1).unbounded_shl(64 - shift)
    }

    /// Sets the bits of the 64 cells from (`x`, `y`) rightwards, as far as the row has them.
    #[inline]
    pub fn add_word(&mut self, plane: usize, x: i64, y: i64, cells: u64) {
        let ((index, shift), row) = (self.locate(x), self.row_mut(plane, y));
        for (index, part) in [(index, cells << shift), (index + 1, cells.unbounded_shr(64 - shift))]
        {
            if let Some(word) = row.get_mut(index as usize) {
                *word |= part;
            }
        }
    }

    /// The aligned tiles of `slice`, which lies within the bitmap's rows and within one band.
    pub fn band(&self, slice: Rect) -> impl Iterator<Item = Tile> {
        tile::band_from(slice, self.planes, |plane, x, y| self.word(plane, x, y))
    }

    /// Draws the tile's live cells. They are clipped to whole words, so some may land just beyond
    /// the rectangle's right edge.
    pub fn draw(&mut self, tile: &Tile) {
        let ((index, shift), occupied) = (self.locate(tile.x), tile.occupied());
        let split = |word: u64| [word << shift, word.unbounded_shr(64 - shift)];
        for plane in 0..self.planes {
            let cells = tile.plane(plane);
            for y in tile.y.max(self.rect.y)..tile.rect().bottom().min(self.rect.bottom()) {
                let row = (y - tile.y) as usize;
                let parts = split(occupied[row]).into_iter().zip(split(cells[row]));
                for (index, (occupied, cells)) in (index..).zip(parts) {
                    if let Some(word) = self.row_mut(plane, y).get_mut(index as usize) {
                        *word = *word & !occupied | cells;
                    }
                }
            }
        }
    }

    #[inline]
    fn start_of(&self, plane: usize, y: i64) -> usize {
        (plane * self.rect.height as usize + (y - self.rect.y) as usize) * self.words_per_row
    }

    /// The index of the word and of the bit that hold column `x`. The word may lie outside the row.
    fn locate(&self, x: i64) -> (i64, u32) {
        ((x - self.rect.x) >> 6, (x - self.rect.x) as u32 & 63)
    }
}
