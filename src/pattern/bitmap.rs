//! A dense rectangle of cells at any position, between aligned tiles and an engine's own layout.

use super::tile::{self, Tile};
use crate::space::Rect;

/// Rows of whole words. The lowest bit of a row's first word is its leftmost cell.
pub struct Bitmap {
    rect: Rect,
    words_per_row: usize,
    words: Vec<u64>,
}

impl Bitmap {
    pub fn new(rect: Rect) -> Self {
        let words_per_row = rect.width.div_ceil(64) as usize;
        Self { rect, words_per_row, words: vec![0; words_per_row * rect.height as usize] }
    }

    pub fn rect(&self) -> Rect {
        self.rect
    }

    pub fn row(&self, y: i64) -> &[u64] {
        &self.words[(y - self.rect.y) as usize * self.words_per_row..][..self.words_per_row]
    }

    pub fn row_mut(&mut self, y: i64) -> &mut [u64] {
        &mut self.words[(y - self.rect.y) as usize * self.words_per_row..][..self.words_per_row]
    }

    /// The aligned tiles of `slice`, which lies within the bitmap's rows and within one band.
    pub fn band(&self, slice: Rect) -> impl Iterator<Item = Tile> {
        tile::band_from(slice, |x, y| {
            let (index, shift) = self.locate(x);
            let word = |index: i64| self.row(y).get(index as usize).copied().unwrap_or(0);
            word(index) >> shift | word(index + 1).unbounded_shl(64 - shift)
        })
    }

    /// Brings to life, or kills, those of the tile's cells that lie in the bitmap's words.
    pub fn paint(&mut self, tile: &Tile, alive: bool) {
        let (index, shift) = self.locate(tile.x);
        for y in tile.y.max(self.rect.y)..tile.rect().bottom().min(self.rect.bottom()) {
            let cells = tile.rows[(y - tile.y) as usize];
            let parts = [(index, cells << shift), (index + 1, cells.unbounded_shr(64 - shift))];
            for (index, part) in parts {
                if let Some(word) = self.row_mut(y).get_mut(index as usize) {
                    *word = if alive { *word | part } else { *word & !part };
                }
            }
        }
    }

    /// The word of a row, which may lie outside it, and the bit that hold column `x`.
    fn locate(&self, x: i64) -> (i64, u32) {
        ((x - self.rect.x) >> 6, (x - self.rect.x) as u32 & 63)
    }
}
