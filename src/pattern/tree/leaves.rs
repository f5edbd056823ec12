//! The forms in which a store holds its cells, and converting between those and tiles.
//!
//! HashLife computes the future of four leaves, and remembers that of any larger square. So the dearer a rule's
//! cells are to compute, the smaller its leaves should be.

use super::node::{EMPTY, Id, TILE_LEVEL};
use super::store::Store;
use crate::pattern::array::{load_states, plane_of, store_states};
use crate::pattern::tile::{SIDE, Tile};
use fearless_simd::{Level, dispatch};

/// How a leaf's cells lie in its words. The lowest bits of a row are its leftmost cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LeafForm {
    /// 32x32 cells, plane by plane, with a word for each row.
    Large,
    /// 16x16 cells, plane by plane. Word `i` has row `i` in its low half, and row `i + 8` in its high half.
    Medium,
    /// 4x4 cells, with a word for each row and a byte for each cell. Four blank words follow.
    Tiny,
}

/// The states of a tile's cells, with a word for every four.
type States = [[u32; SIDE as usize / 4]; SIDE as usize];

impl LeafForm {
    pub fn level(self) -> u8 {
        match self {
            Self::Large => 5,
            Self::Medium => 4,
            Self::Tiny => 2,
        }
    }

    /// The number of a leaf's words, which is a multiple of eight.
    pub fn words(self, planes: usize) -> usize {
        match self {
            Self::Large => 32 * planes,
            Self::Medium => 8 * planes,
            Self::Tiny => 8,
        }
    }
}

impl Store {
    /// The cells of a node of [`TILE_LEVEL`], at this position.
    pub fn tile(&self, id: Id, x: i64, y: i64) -> Tile {
        let mut tile = Tile::empty(x, y);
        tile.plane_mut(self.planes() - 1);
        match self.form() {
            LeafForm::Large => self.each_leaf(id, TILE_LEVEL, [0, 0], &mut |words, [x, y]| {
                for (plane, words) in words.chunks(32).enumerate() {
                    for (row, &word) in tile.plane_mut(plane)[y..].iter_mut().zip(words) {
                        *row |= u64::from(word) << x;
                    }
                }
            }),
            LeafForm::Medium => self.each_leaf(id, TILE_LEVEL, [0, 0], &mut |words, [x, y]| {
                for (plane, words) in words.chunks(8).enumerate() {
                    let (upper, lower) = tile.plane_mut(plane)[y..].split_at_mut(8);
                    for ((upper, lower), &word) in upper.iter_mut().zip(lower).zip(words) {
                        *upper |= u64::from(word & 0xFFFF) << x;
                        *lower |= u64::from(word >> 16) << x;
                    }
                }
            }),
            LeafForm::Tiny => {
                let mut states: States = [[0; _]; _];
                self.each_leaf(id, TILE_LEVEL, [0, 0], &mut |words, [x, y]| {
                    (0..4).for_each(|row| states[y + row][x / 4] = words[row]);
                });
                dispatch!(Level::new(), simd => for plane in 0..self.planes() {
                    for (word, states) in tile.plane_mut(plane).iter_mut().zip(&states) {
                        *word = plane_of(load_states(simd, bytemuck::cast_slice(states), 0), plane);
                    }
                });
            }
        }
        tile
    }

    /// The node with a tile's cells, whose states must fit the store's planes.
    pub fn add_tile(&mut self, tile: &Tile) -> Id {
        match self.form() {
            LeafForm::Large => self.add_leaves(TILE_LEVEL, [0, 0], &mut |words, [x, y]| {
                for (plane, words) in words.chunks_mut(32).enumerate() {
                    for (word, row) in words.iter_mut().zip(&tile.plane(plane)[y..]) {
                        *word = (row >> x) as u32;
                    }
                }
            }),
            LeafForm::Medium => self.add_leaves(TILE_LEVEL, [0, 0], &mut |words, [x, y]| {
                for (plane, words) in words.chunks_mut(8).enumerate() {
                    let (upper, lower) = tile.plane(plane)[y..].split_at(8);
                    for ((upper, lower), word) in upper.iter().zip(lower).zip(words) {
                        *word = (upper >> x) as u32 & 0xFFFF | ((lower >> x) as u32) << 16;
                    }
                }
            }),
            LeafForm::Tiny => {
                let mut states: States = [[0; _]; _];
                dispatch!(Level::new(), simd => for (row, states) in states.iter_mut().enumerate() {
                    let words = tile.planes().iter().map(|rows| rows[row]);
                    store_states(simd, words, 0, bytemuck::cast_slice_mut(states));
                });
                self.add_leaves(TILE_LEVEL, [0, 0], &mut |words, [x, y]| {
                    (0..4).for_each(|row| words[row] = states[y + row][x / 4]);
                })
            }
        }
    }

    /// Shows the words and the position of each leaf that is not empty.
    fn each_leaf(
        &self,
        id: Id,
        level: u8,
        corner: [usize; 2],
        show: &mut impl FnMut(&[u32], [usize; 2]),
    ) {
        for (child, corner) in self.children(id).into_iter().zip(quadrants(level, corner)) {
            match child {
                EMPTY => {}
                _ if level - 1 == self.form().level() => show(self.leaf(child), corner),
                _ => self.each_leaf(child, level - 1, corner, show),
            }
        }
    }

    /// Makes a node, for which `fill` gives the words of the leaf at each position.
    fn add_leaves(
        &mut self,
        level: u8,
        corner: [usize; 2],
        fill: &mut impl FnMut(&mut [u32], [usize; 2]),
    ) -> Id {
        let mut words =
            smallvec::SmallVec::<[u32; 32]>::from_elem(0, self.form().words(self.planes()));
        let children = quadrants(level, corner).map(|corner| {
            if level - 1 > self.form().level() {
                return self.add_leaves(level - 1, corner, fill);
            }
            fill(&mut words, corner);
            self.add_leaf(&words)
        });
        self.join(children)
    }
}

fn quadrants(level: u8, [x, y]: [usize; 2]) -> [[usize; 2]; 4] {
    let half = 1 << (level - 1);
    [[x, y], [x + half, y], [x, y + half], [x + half, y + half]]
}
