//! The CPU engine: bit-sliced SIMD on all cores, several generations for each visit to a slab, and
//! no work where nothing happens. `slab.rs` explains the layout.

mod geometry;
mod logic;
mod prefetch;
mod simd;
mod slab;
mod sleep;
mod step;
mod store;
mod transfer;
mod visit;
mod window;

pub use simd::simd_levels;

use super::picture::{Picture, Tally, Viewport};
use super::{Engine, Tuning};
use crate::error::{Error, Result};
use crate::memory;
use crate::pattern::soup::PlacedSoup;
use crate::pattern::summary::Summary;
use crate::pattern::tile::{BandSink, SIDE, Tile};
use crate::rule::Transition;
use crate::space::{Edges, Rect, Size};
use fearless_simd::{Level, dispatch};
use geometry::Geometry;
use rayon::prelude::*;
use slab::Slab;
use sleep::Changes;
use std::num::NonZero;
use std::time::Instant;
use step::Stepper;

/// The most threads that the engine uses: as many as were asked for, or else one for each core.
pub fn thread_limit(asked: Option<NonZero<usize>>) -> usize {
    asked.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZero::get)
}

pub struct CpuEngine {
    stepper: Stepper,
    pool: rayon::ThreadPool,
}

impl CpuEngine {
    pub fn new(
        transition: Transition,
        size: Size,
        edges: Edges,
        threads: Option<NonZero<usize>>,
        tuning: Tuning,
    ) -> Result<Self> {
        let slabs = Geometry::slab_count(size);
        memory::require(
            2 * u128::from(slabs) * size_of::<Slab>() as u128,
            format_args!("a {size} board"),
        )?;
        let threads = thread_limit(threads);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.min(slabs as usize)).build();
        let pool = pool.map_err(|error| {
            Error::too_large(format_args!("cannot start {threads} threads: {error}"))
        })?;
        let level = tuning.simd.unwrap_or_else(Level::new);
        Ok(Self {
            stepper: Stepper::new(Geometry::new(size, edges), transition, level, tuning),
            pool,
        })
    }

    fn band(&self, slice: Rect) -> Vec<Tile> {
        transfer::band(&self.stepper.geometry, &self.stepper.current, self.stepper.level, slice)
    }
}

impl Engine for CpuEngine {
    fn advance(&mut self, generations: u128, deadline: Instant) -> Result<u128> {
        Ok(self.pool.install(|| self.stepper.advance(generations, deadline)))
    }

    fn tuning(&self) -> Tuning {
        Tuning { depth: Some(self.stepper.full_depth), ..Tuning::default() }
    }

    fn clear(&mut self) -> Result<()> {
        self.stepper.clear();
        Ok(())
    }

    fn sow(&mut self, soup: &PlacedSoup) -> Result<()> {
        self.stepper.clear();
        let Stepper { geometry, current, level, .. } = &mut self.stepper;
        self.pool.install(|| {
            let slots = current.par_iter_mut().enumerate();
            slots.for_each(|(index, slot)| {
                *slot = transfer::sow(soup, geometry.rect(index), *level)
            });
        });
        self.stepper.wake_all_cells();
        Ok(())
    }

    fn paint(&mut self, band: &[Tile], alive: bool) -> Result<()> {
        let geometry = &self.stepper.geometry;
        let on_board = band.iter().filter_map(|tile| tile.rect().intersection(geometry.board));
        let mut touched: Vec<_> = on_board.flat_map(|rect| geometry.slabs_of(rect)).collect();
        touched.sort_unstable();
        touched.dedup();
        for index in touched {
            let rect = self.stepper.geometry.rect(index);
            let first = band.partition_point(|tile| tile.rect().right() <= rect.x);
            let tiles = &band[first..band.partition_point(|tile| tile.x < rect.right())];
            let rows = transfer::rows_of(rect, band[0].rect());
            self.stepper.slab_was_edited(index, Changes::in_rows(rows.start, rows.end));
            transfer::paint(
                store::cells_mut(&mut self.stepper.current[index]),
                rect,
                rows,
                tiles,
                alive,
            );
        }
        Ok(())
    }

    fn read(&mut self, region: Rect, sink: &mut BandSink) -> Result<()> {
        region.slices(SIDE).try_for_each(|slice| sink(&self.band(slice)))
    }

    fn summary(&mut self) -> Result<Summary> {
        let slices: Vec<_> = self.stepper.geometry.board.slices(SIDE).collect();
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
        let Stepper { current, level, .. } = &self.stepper;
        let count = |slab: &Slab| u128::from(dispatch!(*level, _ => slab.population()));
        Ok(self.pool.install(|| current.par_iter().filter_map(Option::as_deref).map(count).sum()))
    }

    fn picture(&mut self, viewport: Viewport) -> Result<Picture> {
        let tally_part = |part: Viewport| {
            let mut tally = Tally::new(part);
            let seen = part.rect().intersection(self.stepper.geometry.board);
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
}
