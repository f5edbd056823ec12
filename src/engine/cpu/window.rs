//! The scratch space in which some rows of a slab advance several generations, within the L1 cache.

use super::logic::{Logic, Sum, add3};
use super::prefetch::prefetch;
use super::slab::{HALO, PLANES, ROWS};
use fearless_simd::prelude::*;

/// A slab's rows, its halos above and below, and room for the widest vector to overshoot.
const CAPACITY: usize = ROWS + 2 * HALO + 8;

#[repr(align(64))]
pub struct Window(pub [[u64; CAPACITY]; PLANES]);

impl Window {
    pub const fn new() -> Self {
        Self([[0; CAPACITY]; PLANES])
    }

    /// Advances the first `rows + 2` rows by a generation. The outer two lack a neighbour and are
    /// lost, and the others move up by one, which lets the work be done in place.
    /// Meanwhile it fetches two words of `upcoming` for each row.
    #[inline(always)]
    pub fn advance<S: Simd>(
        &mut self,
        simd: S,
        logic: &impl Logic<S::u64s>,
        rows: usize,
        upcoming: &[u64],
    ) {
        let mut y = 0;
        while y < rows.min(CAPACITY - S::u64s::LEN - 1) {
            for line in 0..S::u64s::LEN.div_ceil(4) {
                prefetch(upcoming, 2 * y + 8 * line);
            }
            // The columns beside the first and last plane are each other's, one bit along.
            let (first, last) = (self.column(simd, 0, y), self.column(simd, PLANES - 1, y));
            let before_first = Sum { low: last.sum.low << 1, high: last.sum.high << 1 };
            let after_last = Sum { low: first.sum.low >> 1, high: first.sum.high >> 1 };

            let (second, third) = (self.column(simd, 1, y), self.column(simd, 2, y));
            self.store_pair::<S>(logic, 0, y, before_first, [first, second], third.sum);
            let (fourth, fifth) = (self.column(simd, 3, y), self.column(simd, 4, y));
            self.store_pair::<S>(logic, 2, y, second.sum, [third, fourth], fifth.sum);
            let (sixth, seventh) = (self.column(simd, 5, y), self.column(simd, 6, y));
            self.store_pair::<S>(logic, 4, y, fourth.sum, [fifth, sixth], seventh.sum);
            self.store_pair::<S>(logic, 6, y, sixth.sum, [seventh, last], after_last);
            y += S::u64s::LEN;
        }
    }

    #[inline(always)]
    fn column<S: Simd>(&self, simd: S, plane: usize, y: usize) -> Column<S::u64s> {
        let (words, lanes) = (&self.0[plane], S::u64s::LEN);
        let above = S::u64s::from_slice(simd, &words[y..y + lanes]);
        let cells = S::u64s::from_slice(simd, &words[y + 1..y + 1 + lanes]);
        let below = S::u64s::from_slice(simd, &words[y + 2..y + 2 + lanes]);
        Column { cells, sum: add3(above, cells, below) }
    }

    #[inline(always)]
    fn store_pair<S: Simd>(
        &mut self,
        logic: &impl Logic<S::u64s>,
        plane: usize,
        y: usize,
        left: Sum<S::u64s>,
        [a, b]: [Column<S::u64s>; 2],
        right: Sum<S::u64s>,
    ) {
        let shared = logic.share(a.sum, b.sum);
        logic.finish(shared, left, a.cells).store_slice(&mut self.0[plane][y..y + S::u64s::LEN]);
        logic
            .finish(shared, right, b.cells)
            .store_slice(&mut self.0[plane + 1][y..y + S::u64s::LEN]);
    }
}

/// Cells of one plane, and the sum of each with those above and below it.
#[derive(Clone, Copy)]
struct Column<V> {
    cells: V,
    sum: Sum<V>,
}
