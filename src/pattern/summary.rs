//! A board's population, bounds and digest. `shaders/summary.wgsl` computes the same on the GPU.

use super::hash::{GOLDEN, mix};
use super::tile::Tile;
use crate::space::Rect;
use std::fmt;

/// A fingerprint of a board's cells and their positions, the same on every engine and release.
/// It prints as 16 hexadecimal digits. It detects accidents, and is not cryptographic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Digest(pub(crate) [u32; 2]);

impl Digest {
    pub(crate) fn bits(self) -> u64 {
        bytemuck::cast(self.0)
    }

    #[inline(always)]
    pub(super) fn add(&mut self, other: Self) {
        self.0 = [0, 1].map(|lane| self.0[lane].wrapping_add(other.0[lane]));
    }

    /// A digest is a sum of terms, so parts of a board can be added in any order. This is the term
    /// for one plane of the 32 cells from (32 * `column`, `y`) rightwards.
    #[inline(always)]
    pub(super) fn of_word(plane: u32, column: u32, y: u32, cells: u32) -> Self {
        let key = GOLDEN.wrapping_mul(plane + 1);
        let first = mix(mix(mix(y ^ key).wrapping_add(column)) ^ cells);
        let second = mix(mix(mix(column ^ !key).wrapping_add(y)).wrapping_add(cells));
        Self(if cells == 0 { [0, 0] } else { [first, second] })
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:08x}{:08x}", self.0[0], self.0[1])
    }
}

/// What can be said of a board's cells in a few numbers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    pub(crate) population: u128,
    pub(crate) bounds: Option<Rect>,
    pub(crate) digest: Digest,
    pub(crate) lacks_digest: bool,
}

impl Summary {
    pub(crate) fn new(population: u128, bounds: Option<Rect>, digest: [u32; 2]) -> Self {
        Self { population, bounds, digest: Digest(digest), lacks_digest: false }
    }

    /// The number of live cells.
    pub fn population(&self) -> u128 {
        self.population
    }

    /// The smallest rectangle around the live cells, if there are any.
    pub fn bounds(&self) -> Option<Rect> {
        self.bounds
    }

    /// The cells' fingerprint. On an infinite grid there is none for more than 2^24 live cells whose
    /// bounds span more than 2^34 cells or a side of 2^20, since such a pattern may be far too large to visit.
    pub fn digest(&self) -> Option<Digest> {
        (!self.lacks_digest).then_some(self.digest)
    }

    /// Drops the digest if [`digest`](Self::digest) promises none for such a pattern on an infinite
    /// grid.
    pub(crate) fn without_a_vast_digest(self) -> Self {
        let is_wide =
            |bounds: Rect| bounds.area() > 1 << 34 || bounds.width.max(bounds.height) > 1 << 20;
        let is_vast = self.population > 1 << 24 && self.bounds.is_some_and(is_wide);
        if is_vast { Self { digest: Digest::default(), lacks_digest: true, ..self } } else { self }
    }

    /// Adds tiles whose columns are aligned.
    #[inline(always)]
    pub(crate) fn add_band(&mut self, band: &[Tile]) {
        for tile in band {
            let mut digest = Digest::default();
            for (plane, rows) in tile.planes().iter().enumerate() {
                for half in 0..2 {
                    let column = (tile.x >> 5) as u32 + half;
                    for (row, cells) in rows.iter().enumerate() {
                        let (y, cells) =
                            ((tile.y + row as i64) as u32, (cells >> (32 * half)) as u32);
                        digest.add(Digest::of_word(plane as u32, column, y, cells));
                    }
                }
            }
            let own = Self::new(tile.population().into(), tile.bounds(), digest.0);
            *self = std::mem::take(self).merged(own);
        }
    }

    /// The summary of this part of the board together with another.
    pub(crate) fn merged(mut self, other: Self) -> Self {
        self.population += other.population;
        self.bounds = self.bounds.into_iter().chain(other.bounds).reduce(Rect::union);
        self.digest.add(other.digest);
        self
    }
}
