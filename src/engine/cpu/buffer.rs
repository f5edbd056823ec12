//! A *buffer* holds one plane of some rows of a slab, with their halo, while they advance several
//! generations within the L1 cache. Its strands are those of a slab, but longer.

use super::life::{self, Sum, add3};
use super::slab::{HALO, ROWS, STRANDS, from_strands, to_strands};
use crate::runtime::memory::prefetch;
use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;

/// The interpreter applies each operation to this many rows, which hides the cost of decoding it.
pub const OPERATION_ROWS: usize = 32;
/// The rows of a buffer: a slab's own, the halo rows, and room for the last operation to overshoot.
pub const CAPACITY: usize = (ROWS + 2 * HALO).next_multiple_of(OPERATION_ROWS) + 8;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Buffer(pub [[u64; CAPACITY]; STRANDS]);

impl Buffer {
    /// Turns the first `rows` rows from consecutive cells into strands, or back.
    #[inline(always)]
    pub fn rearrange<S: Simd, const TO_STRANDS: bool>(&mut self, simd: S, rows: usize) {
        for y in (0..rows.min(ROWS)).step_by(S::u64s::LEN) {
            let mut row = [S::u64s::splat(simd, 0); STRANDS];
            for (words, strand) in row.iter_mut().zip(&self.0) {
                *words = S::u64s::from_slice(simd, &strand[y..y + S::u64s::LEN]);
            }
            let row = if TO_STRANDS { to_strands(row) } else { from_strands(row) };
            for (words, strand) in row.into_iter().zip(&mut self.0) {
                words.store_slice(&mut strand[y..y + S::u64s::LEN]);
            }
        }
    }

    /// Advances the first `rows + 2` rows by a generation of Life. The outer two lack a neighbour
    /// and are lost, and the others move up by one, which lets the work be done in place. Meanwhile
    /// it prefetches two words of `upcoming` for each row, to hide the wait for memory.
    // WebAssembly has SIMD without inlining, and only a function of its own gets constant offsets in its loads.
    #[cfg_attr(target_arch = "wasm32", inline(never))]
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn advance_life<S: Simd>(&mut self, simd: S, rows: usize, upcoming: &[u64]) {
        let mut y = 0;
        while y < rows.min(CAPACITY - S::u64s::LEN - 1) {
            for line in 0..S::u64s::LEN.div_ceil(4) {
                prefetch(upcoming, 2 * y + 8 * line);
            }
            // The first and the last strand are each other's neighbours, shifted by one bit.
            let (first, last) = (self.column(simd, 0, y), self.column(simd, STRANDS - 1, y));
            let before_first = Sum { low: last.sum.low << 1, high: last.sum.high << 1 };
            let after_last = Sum { low: first.sum.low >> 1, high: first.sum.high >> 1 };

            let (second, third) = (self.column(simd, 1, y), self.column(simd, 2, y));
            self.store_pair(simd, 0, y, before_first, [first, second], third.sum);
            let (fourth, fifth) = (self.column(simd, 3, y), self.column(simd, 4, y));
            self.store_pair(simd, 2, y, second.sum, [third, fourth], fifth.sum);
            let (sixth, seventh) = (self.column(simd, 5, y), self.column(simd, 6, y));
            self.store_pair(simd, 4, y, fourth.sum, [fifth, sixth], seventh.sum);
            self.store_pair(simd, 6, y, sixth.sum, [seventh, last], after_last);
            y += S::u64s::LEN;
        }
    }

    #[inline(always)]
    fn column<S: Simd>(&self, simd: S, strand: usize, y: usize) -> Column<S::u64s> {
        let (words, lanes) = (&self.0[strand], S::u64s::LEN);
        let above = S::u64s::from_slice(simd, &words[y..y + lanes]);
        let cells = S::u64s::from_slice(simd, &words[y + 1..y + 1 + lanes]);
        let below = S::u64s::from_slice(simd, &words[y + 2..y + 2 + lanes]);
        Column { cells, sum: add3(simd, above, cells, below) }
    }

    #[inline(always)]
    fn store_pair<S: Simd>(
        &mut self,
        simd: S,
        strand: usize,
        y: usize,
        left: Sum<S::u64s>,
        [a, b]: [Column<S::u64s>; 2],
        right: Sum<S::u64s>,
    ) {
        let shared = life::share(simd, a.sum, b.sum);
        life::finish(simd, shared, left, a.cells)
            .store_slice(&mut self.0[strand][y..y + S::u64s::LEN]);
        life::finish(simd, shared, right, b.cells)
            .store_slice(&mut self.0[strand + 1][y..y + S::u64s::LEN]);
    }
}

/// Cells of one strand, and the sum of each with those above and below it.
#[derive(Clone, Copy)]
struct Column<V> {
    cells: V,
    sum: Sum<V>,
}
