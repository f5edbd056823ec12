//! A *piece* is a rectangle of cells at any position, stored so that a run of rows moves at once.

use crate::pattern::array::{load_states, plane_of, store_states};
use crate::pattern::tile::{Tile, bits_between, set_bits};
use crate::space::{Point, Rect};
use fearless_simd::prelude::*;
use fearless_simd::u8x64;
use std::ops::Range;

/// The words go plane by plane, then by *strips* of 64 columns, and then row by row. The lowest bit of a word is
/// its leftmost cell. No bit is set beyond the rectangle.
#[derive(Clone)]
pub struct Piece {
    rect: Rect,
    planes: usize,
    words: Vec<u64>,
}

impl Piece {
    pub fn new(rect: Rect, planes: usize) -> Self {
        let words = vec![0; planes * (rect.width.div_ceil(64) * rect.height) as usize];
        Self { rect, planes, words }
    }

    /// A piece from the states of its cells, row by row, and the highest of them.
    #[inline(always)]
    pub fn from_array<S: Simd>(simd: S, rect: Rect, planes: usize, states: &[u8]) -> (Self, u8) {
        let (mut piece, mut highest) = (Self::new(rect, planes), u8x64::splat(simd, 0));
        let (height, length) = (rect.height as usize, piece.plane(0).len());
        for (row, states) in states.chunks(rect.width as usize).enumerate() {
            for (strip, states) in states.chunks(64).enumerate() {
                let states = load_states(simd, states, 0);
                highest = highest.max(states);
                for plane in 0..planes {
                    piece.words[plane * length + strip * height + row] = plane_of(states, plane);
                }
            }
        }
        (piece, highest.to_array().into_iter().max().unwrap_or(0))
    }

    /// Fills an array with the states of its cells, row by row.
    #[inline(always)]
    pub fn read_array<S: Simd>(&self, simd: S, states: &mut [u8]) {
        let (height, length) = (self.rect.height as usize, self.plane(0).len());
        for (row, states) in states.chunks_mut(self.rect.width as usize).enumerate() {
            for (strip, states) in states.chunks_mut(64).enumerate() {
                let words =
                    (0..self.planes).map(|plane| self.words[plane * length + strip * height + row]);
                store_states(simd, words, 0, states);
            }
        }
    }

    pub fn rect(&self) -> Rect {
        self.rect
    }

    pub fn move_by(&mut self, [dx, dy]: [i64; 2]) {
        self.rect = self.rect.moved(dx, dy);
    }

    /// Whether another piece of the same size has the same cells, wherever it lies.
    pub fn has_the_shape_of(&self, other: &Self) -> bool {
        self.words == other.words
    }

    pub fn planes(&self) -> usize {
        self.planes
    }

    /// The left column of each strip.
    pub fn strips(&self) -> impl Iterator<Item = i64> + use<> {
        (self.rect.x..self.rect.right()).step_by(64)
    }

    pub fn plane(&self, plane: usize) -> &[u64] {
        let length = self.words.len() / self.planes;
        &self.words[plane * length..][..length]
    }

    pub fn plane_mut(&mut self, plane: usize) -> &mut [u64] {
        let length = self.words.len() / self.planes;
        &mut self.words[plane * length..][..length]
    }

    /// Where the words of a strip's rows are, unless there is no such strip.
    #[inline(always)]
    fn place_of(&self, plane: usize, strip: i64, rows: &Range<i64>) -> Option<Range<usize>> {
        let (strips, height) = (self.rect.width.div_ceil(64) as i64, self.rect.height as i64);
        let row_0 = (plane as i64 * strips + strip) * height - self.rect.y;
        (0..strips)
            .contains(&strip)
            .then(|| (row_0 + rows.start) as usize..(row_0 + rows.end) as usize)
    }

    /// Those of `count` rows from `top` down that the piece has.
    #[inline(always)]
    fn own_rows(&self, top: i64, count: usize) -> Option<Range<i64>> {
        let rows = top.max(self.rect.y)..(top + count as i64).min(self.rect.bottom());
        (!rows.is_empty()).then_some(rows)
    }

    /// Sets in `words` the bits of the 64 columns from `x` rightwards, in the rows from `top` down.
    #[inline(always)]
    pub fn read(&self, plane: usize, x: i64, top: i64, words: &mut [u64]) {
        let Some(rows) = self.own_rows(top, words.len()) else { return };
        let words = &mut words[(rows.start - top) as usize..];
        let (strip, shift) = ((x - self.rect.x) >> 6, (x - self.rect.x) & 63);
        if let Some(place) = self.place_of(plane, strip, &rows) {
            for (word, own) in words.iter_mut().zip(&self.words[place]) {
                *word |= own >> shift;
            }
        }
        if let Some(place) = self.place_of(plane, strip + 1, &rows).filter(|_| shift > 0) {
            for (word, own) in words.iter_mut().zip(&self.words[place]) {
                *word |= own << (64 - shift);
            }
        }
    }

    /// The opposite of [`read`](Self::read). It takes only the bits of `columns`.
    #[inline(always)]
    pub fn add(&mut self, plane: usize, x: i64, top: i64, words: &[u64], columns: u64) {
        let Some(rows) = self.own_rows(top, words.len()) else { return };
        let words = &words[(rows.start - top) as usize..];
        let columns = columns & bits_between(self.rect.x - x, self.rect.right() - x);
        let (strip, shift) = ((x - self.rect.x) >> 6, (x - self.rect.x) & 63);
        if let Some(place) = self.place_of(plane, strip, &rows) {
            for (own, word) in self.words[place].iter_mut().zip(words) {
                *own |= (word & columns) << shift;
            }
        }
        if let Some(place) = self.place_of(plane, strip + 1, &rows).filter(|_| shift > 0) {
            for (own, word) in self.words[place].iter_mut().zip(words) {
                *own |= (word & columns) >> (64 - shift);
            }
        }
    }

    /// Adds the cells of another piece, moved by `[dx, dy]`, as far as they land in this one.
    #[inline(always)]
    pub fn add_piece(&mut self, other: &Self, [dx, dy]: [i64; 2]) {
        for plane in 0..self.planes {
            let strips = other.plane(plane).chunks(other.rect.height as usize);
            for (x, words) in other.strips().zip(strips) {
                self.add(plane, x + dx, other.rect.y + dy, words, u64::MAX);
            }
        }
    }

    pub fn part(&self, rect: Rect) -> Self {
        let mut part = Self::new(rect, self.planes);
        part.add_piece(self, [0, 0]);
        part
    }

    pub fn add_tile(&mut self, tile: &Tile) {
        for plane in 0..self.planes {
            self.add(plane, tile.x, tile.y, tile.plane(plane), u64::MAX);
        }
    }

    /// Appends the live cells with their states.
    pub fn list_cells(&self, cells: &mut Vec<(Point, u8)>) {
        let (height, length) = (self.rect.height as usize, self.plane(0).len());
        for (strip, x) in self.strips().enumerate() {
            for (index, y) in (strip * height..).zip(self.rect.y..self.rect.bottom()) {
                let words = (0..self.planes).map(|plane| self.words[plane * length + index]);
                for bit in set_bits(words.clone().fold(0, |all, word| all | word)) {
                    let state =
                        words.clone().rfold(0, |state, word| state << 1 | (word >> bit) as u8 & 1);
                    cells.push((Point::new(x + i64::from(bit), y), state));
                }
            }
        }
    }

    /// Kills the cells that live in a tile.
    pub fn erase(&mut self, tile: &Tile) {
        let mut erased = Self::new(self.rect, 1);
        erased.add(0, tile.x, tile.y, &tile.occupied(), u64::MAX);
        for (word, erased) in self.words.iter_mut().zip(erased.words.iter().cycle()) {
            *word &= !erased;
        }
    }

    pub fn population(&self) -> u64 {
        let count = |words: &[u64]| words.iter().map(|word| u64::from(word.count_ones())).sum();
        if self.planes == 1 { count(&self.words) } else { count(&self.occupied().words) }
    }

    /// The cells that are not in state 0, as a piece of one plane.
    pub fn occupied(&self) -> Self {
        let mut occupied = Self::new(self.rect, 1);
        for plane in 0..self.planes {
            for (all, word) in occupied.words.iter_mut().zip(self.plane(plane)) {
                *all |= word;
            }
        }
        occupied
    }

    /// The smallest rectangle around the live cells, if there are any.
    #[inline(always)]
    pub fn bounds(&self) -> Option<Rect> {
        let mut bounds = None;
        for plane in 0..self.planes {
            let strips = self.plane(plane).chunks(self.rect.height as usize);
            for (x, words) in self.strips().zip(strips) {
                let columns = words.iter().fold(0, |all, word| all | word);
                if columns == 0 {
                    continue;
                }
                let top = words.iter().position(|&word| word != 0)? as i64;
                let bottom = words.iter().rposition(|&word| word != 0)? as i64 + 1;
                let [left, right] = [columns.trailing_zeros(), 64 - columns.leading_zeros()];
                let own =
                    Rect::spanning(left.into(), top, right.into(), bottom).moved(x, self.rect.y);
                bounds = Some(bounds.map_or(own, |others| own.union(others)));
            }
        }
        bounds
    }

    /// Two rectangles that hold all live cells, if at least `gap` empty rows or columns lie between them.
    pub fn halves_apart(&self, gap: usize) -> Option<[Rect; 2]> {
        let (rect, height) = (self.rect, self.rect.height as usize);
        let (mut rows, mut strips) = (vec![0; height], vec![0; self.strips().count()]);
        for (index, words) in self.words.chunks(height).enumerate() {
            let strip = index % strips.len();
            for (row, word) in rows.iter_mut().zip(words) {
                *row |= word;
                strips[strip] |= word;
            }
        }
        if let Some(y) = start_of_a_gap(rows.iter().map(|&row| row != 0), gap) {
            let upper = Rect { height: y, ..rect };
            return Some([
                upper,
                Rect::spanning(rect.x, upper.bottom(), rect.right(), rect.bottom()),
            ]);
        }
        let columns = (0..rect.width as usize).map(|x| strips[x / 64] >> (x % 64) & 1 == 1);
        let left = Rect { width: start_of_a_gap(columns, gap)?, ..rect };
        Some([left, Rect::spanning(left.right(), rect.y, rect.right(), rect.bottom())])
    }
}

/// The first of at least `gap` empty lines between two that are occupied.
fn start_of_a_gap(lines: impl Iterator<Item = bool>, gap: usize) -> Option<u64> {
    let mut previous = None;
    for (line, _) in lines.enumerate().filter(|&(_, is_occupied)| is_occupied) {
        if let Some(previous) = previous.replace(line)
            && line - previous > gap
        {
            return Some(previous as u64 + 1);
        }
    }
    None
}
