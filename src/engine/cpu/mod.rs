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
//! A visit runs one of four *kernels*:
//!
//! - Life has a fixed formula, in `life.rs`.
//! - For another *block rule*, which tests the 3x3 block, the *assembler* turns the rule's circuits
//!   into a *program* of gates. A JIT compiles that for AVX2, and elsewhere it is interpreted.
//!   So does a *range rule* whose neighbourhood fits in the halo, with the adders of `range_gates.rs`.
//! - Any other range rule counts its wide neighbourhood in `range_kernel.rs`, and then runs a program
//!   too.
//! - A decision graph is walked for each cell that may change, on a copy with a byte for each cell.

mod assembler;
mod buffer;
mod bytes;
mod compiled_rule;
mod fingerprint;
mod geometry;
mod graph_kernel;
#[cfg(target_arch = "x86_64")]
mod jit;
mod life;
mod operation;
mod program;
mod range_counter;
mod range_gates;
mod range_kernel;
mod scratch;
#[cfg(any(feature = "cli", feature = "test-hooks"))]
mod simd;
mod skew;
mod slab;
mod sleep;
mod sliced;
mod square;
mod step;
mod store;
mod sums;
mod transfer;
mod visit;
mod windows;

#[cfg(test)]
mod tests;

pub use bytes::{gather, spread};
pub use geometry::slab_count;
pub use range_counter::RangeCounter;
pub use range_gates::suit as suits_gates;
#[cfg(any(feature = "cli", feature = "test-hooks"))]
pub use simd::simd_levels;
pub use sliced::SlicedStepper;
pub use square::SquareStepper;
pub use windows::{Window, WindowProgram, next_in_life};

use super::picture::{Picture, Tally, Viewport};
use super::{CellSource, Cells, Edit, Engine, EngineKind, Info, Queries, Tuning, deepest_pass};
use crate::error::Result;
use crate::pattern::soup::PlacedSoup;
use crate::pattern::summary::Summary;
use crate::pattern::tile::{BandSink, SIDE, Tile};
use crate::pattern::tree::{self, Root};
use crate::rule::Transition;
use crate::rule::circuit::{Effort, Lowering};
use crate::runtime::threads::Pool;
use crate::runtime::{Context, IN_A_BROWSER};
use crate::space::{Field, Rect};
use fearless_simd::{Level, dispatch};
use fingerprint::Fingerprint;
use rayon::prelude::*;
use sleep::{Awake, Changes};
use std::num::NonZero;
use std::sync::Arc;
use step::Kernel;
use store::{Slot, Store};
use visit::Visit;

pub struct CpuEngine {
    store: Store,
    pool: Pool,
    level: Level,
    transition: Arc<Transition>,
    context: Context,
    kernel: Kernel,
    /// The effort that has gone into the kernel's circuits.
    effort: Effort,
    fingerprint: Fingerprint,
    sleeps: bool,
    awake: Awake,
    full_depth: u32,
    /// The depth of the latest pass, and whether it began at an odd generation. `awake` is valid
    /// only for another pass with the same two values.
    depth: u32,
    is_odd: bool,
    /// The visits of the pass that is under way, if any. The first `visited` of them are done.
    visits: Vec<Visit>,
    visited: usize,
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
        let effort =
            Effort::for_area(field.rect.area()).max(Lowering::as_repaid(&transition).effort);
        let kernel = Kernel::new(context, Lowering { transition: &transition, effort }, level);
        let range = matches!(kernel, Kernel::Range(..)).then(|| transition.range());
        let full_depth = deepest_pass(&transition, field).min(tuning.depth.unwrap_or(u32::MAX));
        let mut engine = Self {
            awake: Awake::none(&store.geometry, range),
            store,
            pool,
            level,
            transition,
            context: context.clone(),
            kernel,
            effort,
            fingerprint: Fingerprint::default(),
            sleeps: !tuning.never_sleep,
            full_depth,
            depth: full_depth,
            is_odd: false,
            visits: Vec::new(),
            visited: 0,
        };
        engine.clear().map(|()| engine)
    }

    fn band(&self, slice: Rect) -> Vec<Tile> {
        transfer::band(&self.store, self.level, slice)
    }

    fn edit_band(&mut self, edit: Edit, band: &[Tile]) -> Result<()> {
        let geometry = &self.store.geometry;
        let on_board = band.iter().filter_map(|tile| tile.rect().intersection(geometry.field.rect));
        let mut touched: Vec<_> = on_board.flat_map(|rect| geometry.slabs_of(rect)).collect();
        touched.sort_unstable();
        touched.dedup();
        self.store.reserve(touched.iter().copied())?;
        let planes = self.store.planes;
        for index in touched {
            let rect = self.store.geometry.rect(index);
            let first = band.partition_point(|tile| tile.rect().right() <= rect.x);
            let tiles = &band[first..band.partition_point(|tile| tile.x < rect.right())];
            let rows = transfer::rows_of(rect, band[0].rect());
            self.abandon_pass();
            self.fingerprint.slab_has_changed(index);
            let changes = Changes::in_rows(rows.start, rows.end);
            self.awake.wake_around(&self.store.geometry, index, changes);
            let slabs = self.store.current[index].planes_mut(planes);
            transfer::edit(edit, slabs, rect, rows, tiles);
        }
        Ok(())
    }
}

impl Engine for CpuEngine {
    fn info(&self) -> Info<'_> {
        let tuning = Tuning { depth: Some(self.full_depth), ..Tuning::default() };
        Info { tuning, ..Info::of(EngineKind::Cpu) }
    }

    fn queries(&mut self) -> &mut dyn Queries {
        self
    }

    /// This is cheaper than the digest, since only the slabs that have changed are hashed again.
    fn fingerprint(&mut self) -> Result<Option<u64>> {
        Ok(Some(self.pool.install(|| self.fingerprint.of(&self.store, self.level))))
    }
}

impl Cells for CpuEngine {
    fn clear(&mut self) -> Result<()> {
        self.abandon_pass();
        self.store.clear();
        self.fingerprint = Fingerprint::default();
        self.awake.take().for_each(drop);
        if !self.transition.keeps_empty_space() {
            self.awake.wake_region(&self.store.geometry, self.store.geometry.field.rect);
        }
        Ok(())
    }

    fn fill_soup(&mut self, soup: &PlacedSoup) -> Result<()> {
        let geometry = &self.store.geometry;
        let on_board = soup.rect.intersection(geometry.field.rect);
        let slabs: Vec<_> = on_board.into_iter().flat_map(|part| geometry.slabs_of(part)).collect();
        self.store.reserve(slabs)?;
        self.clear()?;
        let Store { geometry, planes, current, .. } = &mut self.store;
        self.pool.map(current.iter_mut().enumerate().collect(), |(index, slot)| {
            transfer::fill_soup(slot, *planes, soup, geometry.rect(index), self.level)
        });
        self.wake_all_cells();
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
        let slices: Vec<_> = self.store.geometry.field.rect.slices(SIDE).collect();
        let summarise = |slice| {
            let (mut summary, band) = (Summary::default(), self.band(slice));
            dispatch!(self.level, _ => summary.add_band(&band));
            summary
        };
        Ok(self.pool.map(slices, summarise).into_iter().fold(Summary::default(), Summary::merged))
    }

    fn population(&mut self) -> Result<u128> {
        let count = |slot: &Slot| u128::from(dispatch!(self.level, _ => slot.population()));
        if IN_A_BROWSER {
            return Ok(self.store.current.iter().map(count).sum());
        }
        Ok(self.pool.install(|| self.store.current.par_iter().map(count).sum()))
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        let Store { geometry, current, .. } = &self.store;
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

    fn picture(&mut self, viewport: Viewport) -> Result<Picture> {
        let tally_part = |part: Viewport| {
            let mut tally = Tally::new(part);
            let seen = part.rect().intersection(self.store.geometry.field.rect);
            for slice in seen.iter().flat_map(|seen| seen.slices(SIDE)) {
                let band = self.band(slice);
                dispatch!(self.level, _ => tally.add_band(&band));
            }
            tally
        };
        let parts = viewport.parts(4 * SIDE as u64).collect();
        Ok(Tally::stack(viewport, self.pool.map(parts, tally_part)))
    }

    fn quadtree(&mut self) -> Option<(&tree::Store, Root)> {
        None
    }
}
