//! The current and the next generation of a board. Each has a *slot* for every slab, which takes
//! memory only once it has held a live cell.

use super::geometry::{Geometry, slab_count};
use super::slab::{COLUMNS, EMPTY, HALO, ROWS, STRANDS, Slab};
use crate::error::Result;
use crate::runtime::memory::{self, MemoryWatch};
use crate::space::{Field, Rect};

/// A [`Slab`] for each plane, or nothing while all of the cells are dead. It is then *vacant*.
///
/// The slabs are aligned within a plain allocation. glibc does not reuse a freed aligned allocation
/// for the next of its size, so a sweep of small boards would lose a slab's memory with each.
#[derive(Default)]
pub struct Slot(Box<[u64]>);

impl Slot {
    pub fn is_vacant(&self) -> bool {
        self.0.is_empty()
    }

    #[inline(always)]
    fn slabs(&self) -> &[Slab] {
        bytemuck::pod_align_to(&self.0).1
    }

    #[inline(always)]
    pub fn plane(&self, plane: usize) -> &Slab {
        self.slabs().get(plane).unwrap_or(&EMPTY)
    }

    pub fn planes_mut(&mut self, planes: usize) -> &mut [Slab] {
        if self.is_vacant() {
            let bytes = planes * size_of::<Slab>() + align_of::<Slab>();
            self.0 = vec![0; bytes / size_of::<u64>()].into();
        }
        bytemuck::pod_align_to_mut(&mut self.0).1
    }

    #[inline(always)]
    pub fn population(&self) -> u64 {
        let mut population = 0;
        self.for_each_strand(|_, live| {
            population += live.iter().map(|word| u64::from(word.count_ones())).sum::<u64>()
        });
        population
    }

    /// The smallest rectangle around the live cells of the slab that covers `rect`.
    pub fn bounds(&self, rect: Rect) -> Option<Rect> {
        let mut bounds = None;
        self.for_each_strand(|strand, live| {
            let columns = live.iter().fold(0, |columns, word| columns | word);
            if columns == 0 {
                return;
            }
            let x = |bit: u32| rect.x + (bit as usize * STRANDS + strand - HALO) as i64;
            let top = live.iter().take_while(|&&word| word == 0).count();
            let bottom = ROWS - live.iter().rev().take_while(|&&word| word == 0).count();
            let (left, right) = (x(columns.trailing_zeros()), x(columns.ilog2()) + 1);
            let found = Rect::spanning(left, rect.y + top as i64, right, rect.y + bottom as i64);
            bounds = Some(found.union(bounds.unwrap_or(found)));
        });
        bounds
    }

    /// Calls `visit` with each strand's index and its live cells, which are those not in state 0.
    #[inline(always)]
    fn for_each_strand(&self, mut visit: impl FnMut(usize, &[u64; ROWS])) {
        let Some((first, others)) = self.slabs().split_first() else { return };
        for strand in 0..STRANDS {
            let mut live = first.0[strand];
            for other in others {
                live.iter_mut().zip(&other.0[strand]).for_each(|(live, word)| *live |= word);
            }
            visit(strand, &live);
        }
    }
}

pub struct Store {
    pub geometry: Geometry,
    pub planes: usize,
    pub current: Vec<Slot>,
    pub next: Vec<Slot>,
    /// Checks the memory as the pattern grows, unless the whole board was checked at the start.
    growth: Option<MemoryWatch>,
    /// Whether each slab's memory has been allowed for, and the number of those for which it has.
    is_reserved: Vec<bool>,
    reserved: usize,
}

impl Store {
    /// A board that `may_fill` is refused now if the memory could not hold it full. Any other is
    /// refused only when it grows too large.
    pub fn new(field: Field, planes: usize, may_fill: bool) -> Result<Self> {
        let bytes_each =
            if may_fill { Self::bytes_per_slab(planes) } else { BYTES_PER_VACANT_SLAB };
        memory::require(slab_count(field.rect).saturating_mul(bytes_each), field)?;
        let geometry = Geometry::new(field);
        let [current, next] =
            [(); 2].map(|()| (0..geometry.slabs()).map(|_| Slot::default()).collect());
        let (growth, is_reserved) =
            ((!may_fill).then(MemoryWatch::default), vec![false; geometry.slabs()]);
        Ok(Self { geometry, planes, current, next, growth, is_reserved, reserved: 0 })
    }

    /// The memory for all planes of a slab in both generations.
    fn bytes_per_slab(planes: usize) -> u128 {
        (2 * planes * size_of::<Slab>()) as u128
    }

    /// Checks that there is memory for these slabs. It must be called before they get any cells.
    pub fn reserve(&mut self, slabs: impl IntoIterator<Item = usize>) -> Result<()> {
        let Some(growth) = &mut self.growth else { return Ok(()) };
        for slab in slabs {
            self.reserved += usize::from(!std::mem::replace(&mut self.is_reserved[slab], true));
        }
        growth.allow(self.reserved as u128 * Self::bytes_per_slab(self.planes), "the pattern")
    }

    pub fn clear(&mut self) {
        self.current.iter_mut().chain(&mut self.next).for_each(|slot| *slot = Slot::default());
    }

    /// The state of a cell, counted from the board's top-left one. It may lie beyond an edge.
    pub fn state(&self, x: i64, y: i64) -> u8 {
        let Some((x, y)) = self.geometry.field.resolve(x, y) else { return 0 };
        let (x, y) = (x as usize, y as usize);
        let (slot, column) =
            (&self.current[self.geometry.index(x / COLUMNS, y / ROWS)], x % COLUMNS + HALO);
        let bit =
            |slab: &Slab| (slab.0[column % STRANDS][y % ROWS] >> (column / STRANDS)) as u8 & 1;
        slot.slabs().iter().rfold(0, |state, slab| state << 1 | bit(slab))
    }
}

/// The bookkeeping for a slab. This is enough even where each has a `ColumnPlan` to itself.
const BYTES_PER_VACANT_SLAB: u128 = 256;
