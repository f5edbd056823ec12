//! The scratch space in which some rows of a slab advance several generations, within the L1 cache.

use super::life::{self, Sum, add3};
use super::program::{Arena, CHUNK};
use super::slab::{HALO, ROWS, STRANDS, from_strands, to_strands};
use crate::runtime::memory::prefetch;
use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use std::cell::RefCell;

/// A slab's rows, its halos above and below, and room for the last chunk to overshoot.
pub const CAPACITY: usize = (ROWS + 2 * HALO).next_multiple_of(CHUNK) + 8;
const WINDOWS: usize = (size_of::<Arena>() / 8 + CAPACITY).div_ceil(CAPACITY * STRANDS);

thread_local! {
    pub static SCRATCH: RefCell<Box<Scratch>> = RefCell::new(bytemuck::zeroed_box());
}

/// Life uses only the first window. `code.rs` says how other rules use more.
#[derive(Zeroable)]
#[repr(transparent)]
pub struct Scratch(pub [Window; WINDOWS]);

// Generated code relies on it.
const _: () = assert!(size_of::<Scratch>() >= 8 * ((1 << 16) + CAPACITY));

impl Scratch {
    /// Where a word is in the [`Arena`].
    pub fn place(window: usize, strand: usize, row: usize) -> u16 {
        ((window * STRANDS + strand) * CAPACITY + row) as u16
    }

    #[inline(always)]
    pub fn arena_from(&mut self, row: usize) -> &mut Arena {
        let words: &mut [u64] = bytemuck::cast_slice_mut(&mut self.0);
        &mut words[row..].as_chunks_mut().0[0]
    }
}

/// One plane of some rows of a slab.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Window(pub [[u64; CAPACITY]; STRANDS]);

impl Window {
    /// Turns the first rows from consecutive cells into strands, or back.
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

    /// Advances the first `rows + 2` rows by a generation of Life. The outer two lack a neighbour and are
    /// lost, and the others move up by one, which lets the work be done in place.
    /// Meanwhile it fetches two words of `upcoming` for each row.
    #[inline(always)]
    pub fn advance_life<S: Simd>(&mut self, simd: S, rows: usize, upcoming: &[u64]) {
        let mut y = 0;
        while y < rows.min(CAPACITY - S::u64s::LEN - 1) {
            for line in 0..S::u64s::LEN.div_ceil(4) {
                prefetch(upcoming, 2 * y + 8 * line);
            }
            // The columns beside the first and last strand are each other's, one bit along.
            let (first, last) = (self.column(simd, 0, y), self.column(simd, STRANDS - 1, y));
            let before_first = Sum { low: last.sum.low << 1, high: last.sum.high << 1 };
            let after_last = Sum { low: first.sum.low >> 1, high: first.sum.high >> 1 };

            let (second, third) = (self.column(simd, 1, y), self.column(simd, 2, y));
            self.store_pair::<S>(0, y, before_first, [first, second], third.sum);
            let (fourth, fifth) = (self.column(simd, 3, y), self.column(simd, 4, y));
            self.store_pair::<S>(2, y, second.sum, [third, fourth], fifth.sum);
            let (sixth, seventh) = (self.column(simd, 5, y), self.column(simd, 6, y));
            self.store_pair::<S>(4, y, fourth.sum, [fifth, sixth], seventh.sum);
            self.store_pair::<S>(6, y, sixth.sum, [seventh, last], after_last);
            y += S::u64s::LEN;
        }
    }

    #[inline(always)]
    fn column<S: Simd>(&self, simd: S, strand: usize, y: usize) -> Column<S::u64s> {
        let (words, lanes) = (&self.0[strand], S::u64s::LEN);
        let above = S::u64s::from_slice(simd, &words[y..y + lanes]);
        let cells = S::u64s::from_slice(simd, &words[y + 1..y + 1 + lanes]);
        let below = S::u64s::from_slice(simd, &words[y + 2..y + 2 + lanes]);
        Column { cells, sum: add3(above, cells, below) }
    }

    #[inline(always)]
    fn store_pair<S: Simd>(
        &mut self,
        strand: usize,
        y: usize,
        left: Sum<S::u64s>,
        [a, b]: [Column<S::u64s>; 2],
        right: Sum<S::u64s>,
    ) {
        let shared = life::share(a.sum, b.sum);
        life::finish(shared, left, a.cells).store_slice(&mut self.0[strand][y..y + S::u64s::LEN]);
        life::finish(shared, right, b.cells)
            .store_slice(&mut self.0[strand + 1][y..y + S::u64s::LEN]);
    }
}

/// Cells of one strand, and the sum of each with those above and below it.
#[derive(Clone, Copy)]
struct Column<V> {
    cells: V,
    sum: Sum<V>,
}
