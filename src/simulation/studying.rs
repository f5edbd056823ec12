//! The methods of a simulation that `analysis` needs beyond the public API.

use super::{EngineKind, Setup, Simulation, reporting};
use crate::error::{Error, Result};
use crate::pattern::Pattern;
use crate::pattern::tile::BandSink;
use crate::pattern::tree::Measures;
use crate::runtime::Progress;
use crate::space::{Rect, Size};
use std::time::Duration;

impl Simulation {
    /// The board that is kept in `slot` for one soup after another, since an engine takes time to start.
    pub(crate) fn kept_in<'a>(slot: &'a mut Option<Self>, setup: &Setup) -> Result<&'a mut Self> {
        let board = slot.take().map_or_else(|| setup.start_empty(), Ok)?;
        Ok(slot.insert(board))
    }

    /// Fails if a part of the starting pattern is missing, for a caller that has nobody to warn.
    pub(crate) fn check_none_dropped(&self) -> Result<()> {
        match self.dropped_cells {
            0 => Ok(()),
            dropped => Err(Error::bad_input(format_args!(
                "{dropped} of its cells lie beyond the grid of {}",
                self.rule()
            ))),
        }
    }

    pub(crate) fn progress(&self) -> &Progress {
        &self.progress
    }

    pub(crate) fn setup_for_copies(&self) -> &Setup {
        &self.setup_for_copies
    }

    /// Advances to a generation, unless that is [cancelled](super::Options::cancel_when).
    pub fn advance_to(&mut self, generation: u128) -> Result<()> {
        // The slices grow, so that a run which is cancelled at once has cost little.
        let mut slice = Duration::from_micros(500);
        while self.generation() < generation {
            self.progress.check()?;
            self.advance_for(generation - self.generation(), slice)?;
            slice = Duration::from_millis(50).min(4 * slice);
        }
        Ok(())
    }

    /// Goes back to a copy of this board. It cannot be cancelled, since that would lose the cells.
    pub(crate) fn rewind_to(&mut self, copy: &Pattern) -> Result<()> {
        let kept = (self.dropped_cells, self.conversion, std::mem::take(&mut self.progress));
        let outcome = self.resume(copy);
        (self.dropped_cells, self.conversion, self.progress) = kept;
        outcome
    }

    /// A second board with these cells, for looking at each coming generation while this one stays.
    pub(crate) fn for_single_steps(&self, cells: &Pattern) -> Result<Self> {
        Self::of_small_pattern(cells, &self.setup_for_copies)
    }

    /// A board for a pattern that is advanced one generation at a time, on a grid of any size.
    pub(crate) fn of_small_pattern(pattern: &Pattern, setup: &Setup) -> Result<Self> {
        /// The `cpu` engine refuses a board that it could not hold if it were full.
        const LARGEST_DENSE_BOARD: u128 = 1 << 30;
        let area = setup.options.resolve(pattern.rule())?.grid().size().map_or(0, Size::area);
        let engine = if area > LARGEST_DENSE_BOARD { EngineKind::Sparse } else { EngineKind::Auto };
        let setup = setup.clone().with(|options| options.engine(engine).planned_generations(1));
        setup.start_pattern(pattern)
    }

    /// If the rule only annotates another, a second board on which just the live cells and the
    /// obstacles run, for up to `generations`.
    pub(crate) fn without_annotations(&mut self, generations: u128) -> Result<Option<Self>> {
        if self.rule().transition().annotates.is_none() {
            return Ok(None);
        }
        let (engine, adapter) = &self.asked_for;
        let setup = self.setup_for_copies.clone().with(|options| {
            options.engine(*engine).adapter(adapter.as_deref()).planned_generations(generations)
        });
        self.to_pattern()?
            .without_annotations()?
            .map(|cells| setup.start_pattern(&cells))
            .transpose()
    }

    /// A hash of the cells, for comparing with others of this simulation. A vast pattern has one only as a
    /// quadtree.
    pub(crate) fn fingerprint(&mut self) -> Result<Option<u64>> {
        let of_cells = self.engine.fingerprint()?;
        Ok(of_cells.or_else(|| {
            self.engine.queries().quadtree().map(|(store, root)| store.fingerprint(root))
        }))
    }

    /// The tiles with live cells, if the engine holds a quadtree. They may be far more than the memory holds.
    pub(crate) fn tiles_in_a_quadtree(&mut self) -> Option<u64> {
        let (store, root) = self.engine.queries().quadtree()?;
        Some(Measures::default().of(store, root.id, root.level)?.tiles)
    }

    /// Streams all cells, as bands of aligned tiles.
    pub(crate) fn stream(&mut self, sink: &mut BandSink) -> Result<()> {
        let bounds = self.bounds()?;
        self.stream_within(bounds, sink)
    }

    pub(super) fn stream_within(
        &mut self,
        bounds: Option<Rect>,
        sink: &mut BandSink,
    ) -> Result<()> {
        let Some(bounds) = bounds else { return Ok(()) };
        self.engine
            .read(bounds, &mut reporting(&self.progress, Some(bounds), &mut |band| sink(band)))
    }
}
