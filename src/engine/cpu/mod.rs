//! The CPU engine. It keeps one bit of 64 cells in each word, and computes a rule as bitwise
//! operations on vectors of such words, on all cores.
//!
//! The board is cut into *slabs* of 496x256 cells, whose layout `slab.rs` shows. A *pass* advances
//! the whole board by up to eight generations, its *depth*, and makes one *visit* to each slab. The
//! visit copies the slab into *buffers* that fit the L1 cache, with a *halo* of the eight cells
//! around it. Each generation spoils one more cell of the halo, and the slab's own cells stay
//! right. So memory is read and written only once in eight generations. Parts of the board where
//! nothing changes are *sleeping*, and a pass skips them.
//!
//! A visit runs one of three *kernels*:
//!
//! - Life has a fixed formula, in `life.rs`.
//! - For another *block rule*, which tests the 3x3 block, the *assembler* turns the rule's circuits
//!   into a *program* of gates. A JIT compiles that for AVX2, and elsewhere it is interpreted.
//! - A *range rule* counts its wide neighbourhood in `range_kernel.rs`, and then runs a program
//!   too.

mod assembler;
mod buffer;
mod compiled_rule;
mod fingerprint;
mod geometry;
#[cfg(target_arch = "x86_64")]
mod jit;
mod life;
mod operation;
mod program;
mod range_kernel;
mod scratch;
mod simd;
mod slab;
mod sleep;
mod square;
mod step;
mod store;
mod sums;
mod transfer;
mod visit;

#[cfg(test)]
mod tests;

pub use geometry::slab_count;
pub use simd::simd_levels;
pub use square::SquareStepper;

use super::picture::{Picture, Tally, Viewport};
use super::{CellSource, Cells, Edit, Engine, EngineKind, Info, Queries, Stepping, Tuning};
use crate::error::Result;
use crate::pattern::soup::PlacedSoup;
use crate::pattern::summary::Summary;
use crate::pattern::tile::{BandSink, SIDE, Tile};
use crate::pattern::tree::{self, Root};
use crate::rule::Transition;
use crate::runtime::Context;
use crate::runtime::threads::Pool;
use crate::space::{Field, Rect};
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;
use sleep::Changes;
use std::num::NonZero;
use std::sync::Arc;
use std::time::Instant;
use step::Stepper;
use store::{Slot, Store};

pub struct CpuEngine {
    stepper: Stepper,
    pool: Pool,
}

impl CpuEngine {
    /// A board that `may_fill` is refused now if the memory could not hold it full.
    pub fn new(
        context: &Context,
        transition: Arc<Transition>,
        field: Field,
        may_fill: bool,
        threads: Option<NonZero<usize>>,
        tuning: Tuning,
    ) -> Result<Self> {
        let store = Store::new(field, transition.planes(), may_fill)?;
        // A thread needs a slab to work on. Rounding up keeps the pools few as a pattern grows.
        let useful_threads = store.geometry.slabs().next_power_of_two();
        let pool = context.pool(context.thread_limit(threads).min(useful_threads))?;
        let level = tuning.simd.unwrap_or_else(Level::new);
        Ok(Self { stepper: Stepper::new(context, store, transition, level, tuning), pool })
    }

    fn band(&self, slice: Rect) -> Vec<Tile> {
        transfer::band(&self.stepper.store, self.stepper.level, slice)
    }

    fn edit_band(&mut self, edit: Edit, band: &[Tile]) -> Result<()> {
        let geometry = &self.stepper.store.geometry;
        let on_board = band.iter().filter_map(|tile| tile.rect().intersection(geometry.field.rect));
        let mut touched: Vec<_> = on_board.flat_map(|rect| geometry.slabs_of(rect)).collect();
        touched.sort_unstable();
        touched.dedup();
        self.stepper.store.reserve(touched.iter().copied())?;
        let planes = self.stepper.store.planes;
        for index in touched {
            let rect = self.stepper.store.geometry.rect(index);
            let first = band.partition_point(|tile| tile.rect().right() <= rect.x);
            let tiles = &band[first..band.partition_point(|tile| tile.x < rect.right())];
            let rows = transfer::rows_of(rect, band[0].rect());
            self.stepper.slab_was_edited(index, Changes::in_rows(rows.start, rows.end));
            let slabs = self.stepper.store.current[index].planes_mut(planes);
            transfer::edit(edit, slabs, rect, rows, tiles);
        }
        Ok(())
    }
}

impl Engine for CpuEngine {
    fn info(&self) -> Info<'_> {
        let tuning = Tuning { depth: Some(self.stepper.full_depth), ..Tuning::default() };
        Info { tuning, ..Info::of(EngineKind::Cpu) }
    }

    fn queries(&mut self) -> &mut dyn Queries {
        self
    }
}

impl Stepping for CpuEngine {
    fn advance(&mut self, from: u128, generations: u128, deadline: Instant) -> Result<u128> {
        self.pool.install(|| self.stepper.advance(from, generations, deadline))
    }

    fn has_settled(&self) -> bool {
        self.stepper.has_settled()
    }

    fn prepare(&mut self, _: u128) -> Result<()> {
        Ok(())
    }
}

impl Cells for CpuEngine {
    fn clear(&mut self) -> Result<()> {
        self.stepper.clear();
        Ok(())
    }

    fn fill_soup(&mut self, soup: &PlacedSoup) -> Result<()> {
        let geometry = &self.stepper.store.geometry;
        let on_board = soup.rect.intersection(geometry.field.rect);
        let slabs: Vec<_> =
            on_board.into_iter().flat_map(|on_board| geometry.slabs_of(on_board)).collect();
        self.stepper.store.reserve(slabs)?;
        self.stepper.clear();
        let Stepper { store: Store { geometry, planes, current, .. }, level, .. } =
            &mut self.stepper;
        self.pool.install(|| {
            let slots = current.par_iter_mut().enumerate();
            slots.for_each(|(index, slot)| {
                transfer::fill_soup(slot, *planes, soup, geometry.rect(index), *level)
            });
        });
        self.stepper.wake_all_cells();
        Ok(())
    }

    fn edit(&mut self, edit: Edit, cells: CellSource) -> Result<()> {
        cells.for_each_band(|band| self.edit_band(edit, band))
    }

    fn read(&mut self, region: Rect, sink: &mut BandSink) -> Result<()> {
        region.slices(SIDE).try_for_each(|slice| sink(&self.band(slice)))
    }
}

impl Queries for CpuEngine {
    fn summary(&mut self) -> Result<Summary> {
        let slices: Vec<_> = self.stepper.store.geometry.field.rect.slices(SIDE).collect();
        let summarise = |mut summary: Summary, slice| {
            let band = self.band(slice);
            dispatch!(self.stepper.level, _ => summary.add_band(&band));
            summary
        };
        let parts: Vec<_> = self
            .pool
            .install(|| slices.into_par_iter().fold(Summary::default, summarise).collect());
        Ok(parts.iter().fold(Summary::default(), |mut whole, part| {
            whole.merge(part);
            whole
        }))
    }

    fn population(&mut self) -> Result<u128> {
        let Stepper { store, level, .. } = &self.stepper;
        let count = |slot: &Slot| u128::from(dispatch!(*level, _ => slot.population()));
        Ok(self.pool.install(|| store.current.par_iter().map(count).sum()))
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        let Store { geometry, current, .. } = &self.stepper.store;
        let mut bounds: Option<Rect> = None;
        // The last and the first slab go first, so that most others lie within the bounds so far
        // and need not be read.
        let occupied: Vec<_> =
            (0..current.len()).filter(|&slab| !current[slab].is_vacant()).collect();
        for &slab in occupied.last().into_iter().chain(&occupied) {
            let rect = geometry.rect(slab);
            if !bounds.is_some_and(|bounds| bounds.encloses(rect)) {
                bounds = bounds.into_iter().chain(current[slab].bounds(rect)).reduce(Rect::union);
            }
        }
        Ok(bounds)
    }

    fn fingerprint(&mut self) -> Result<u64> {
        let Stepper { store, level, fingerprint, .. } = &mut self.stepper;
        Ok(self.pool.install(|| fingerprint.of(store, *level)))
    }

    fn picture(&mut self, viewport: Viewport) -> Result<Picture> {
        let tally_part = |part: Viewport| {
            let mut tally = Tally::new(part);
            let seen = part.rect().intersection(self.stepper.store.geometry.field.rect);
            for band in seen.iter().flat_map(|seen| seen.slices(SIDE)).map(|slice| self.band(slice))
            {
                dispatch!(self.stepper.level, _ => tally.add_band(&band));
            }
            tally
        };
        let parts: Vec<_> = viewport.parts(4 * SIDE as u64).collect();
        let tallies: Vec<_> = self.pool.install(|| parts.into_par_iter().map(tally_part).collect());
        Ok(Tally::stack(viewport, tallies))
    }

    fn quadtree(&self) -> Option<(&tree::Store, Root)> {
        None
    }
}
