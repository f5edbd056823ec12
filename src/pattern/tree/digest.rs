//! The digest of a tree. Its terms depend on where a word lies, so each copy of a square must be visited. But
//! each distinct square is taken apart only once, into the few words that are not zero.

use super::node::{EMPTY, Id};
use super::root::{Root, Square};
use super::store::Store;
use crate::pattern::summary::Digest;
use crate::space::Rect;
use fearless_simd::{Level, dispatch};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// The rows and the columns of such a square each fit a byte.
const LISTED_LEVEL: u8 = 8;
/// The lists are forgotten past this many words.
const MAX_WORDS: usize = 1 << 20;

/// The words of the squares that have been met.
#[derive(Default)]
struct Lists {
    of_square: FxHashMap<Id, Range<usize>>,
    /// From the lowest byte up: a word's row and its column within the square, and its plane.
    places: Vec<u32>,
    cells: Vec<u32>,
}

impl Store {
    pub fn digest(&self, root: Root, level: Level) -> Digest {
        let (mut digest, mut lists, mut stack) =
            (Digest::default(), Lists::default(), vec![root.square()]);
        dispatch!(level, _ => while let Some(square) = stack.pop() {
            if square.level > LISTED_LEVEL {
                stack.extend(self.quadrants(square).into_iter().filter(|square| square.id != EMPTY));
                continue;
            }
            let words = lists.words_of(self, square);
            let (left, top) = ((square.x >> 5) as u32, square.y as u32);
            let mut own = Digest::default();
            for (&place, &cells) in lists.places[words.clone()].iter().zip(&lists.cells[words]) {
                let (column, y) = (left.wrapping_add(place >> 8 & 0xFF), top.wrapping_add(place & 0xFF));
                own.add(Digest::of_word(place >> 16, column, y, cells));
            }
            digest.add(own);
        });
        digest
    }
}

impl Lists {
    fn words_of(&mut self, store: &Store, square: Square) -> Range<usize> {
        if let Some(words) = self.of_square.get(&square.id) {
            return words.clone();
        }
        if self.cells.len() > MAX_WORDS {
            *self = Self::default();
        }
        let first = self.cells.len();
        for tile in store.tiles_of(Square { x: 0, y: 0, ..square }, Rect::EVERYTHING) {
            for (plane, rows) in (0..).zip(tile.planes()) {
                for (y, &row) in (tile.y as u32..).zip(rows).filter(|&(_, &row)| row != 0) {
                    for (column, cells) in
                        (tile.x as u32 / 32..).zip([row as u32, (row >> 32) as u32])
                    {
                        if cells != 0 {
                            self.places.push(plane << 16 | column << 8 | y);
                            self.cells.push(cells);
                        }
                    }
                }
            }
        }
        self.of_square.insert(square.id, first..self.cells.len());
        first..self.cells.len()
    }
}
