//! What the interactive program needs beyond the public API: editing regions, and following or
//! cancelling the work that moves many cells.

use super::Simulation;
use super::placement::Placement;
use crate::error::{Error, Result};
use crate::pattern::Pattern;
use crate::pattern::tile::{BandSink, Tile};
use crate::space::Rect;
use std::sync::Arc;

/// Is told the share that is done of a loading, copying or saving, and returns whether to go on.
#[derive(Clone, Default)]
pub struct Monitor(Option<Arc<dyn Fn(f32) -> bool + Send + Sync>>);

impl Monitor {
    pub fn new(goes_on: impl Fn(f32) -> bool + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(goes_on)))
    }

    /// A sink that first reports how far down `rows` each band is.
    pub(super) fn watching<'a>(
        &self,
        rows: Option<Rect>,
        sink: &'a mut BandSink<'a>,
    ) -> impl FnMut(&[Tile]) -> Result<()> + use<'a> {
        let (monitor, mut share) = (self.0.clone(), 0.0);
        move |band| {
            if let Some((tile, rows)) = band.first().zip(rows) {
                share = ((tile.y - rows.y) as f32 / rows.height as f32).clamp(0.0, 1.0);
            }
            if monitor.as_ref().is_some_and(|goes_on| !goes_on(share)) {
                return Err(Error::cancelled());
            }
            sink(band)
        }
    }
}

impl std::fmt::Debug for Monitor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Monitor")
    }
}

impl Simulation {
    /// Lays a pattern's live cells over the board's, and counts those that miss it.
    #[doc(hidden)]
    pub fn stamp(&mut self, cells: &Pattern) -> Result<u128> {
        let mut placement = Placement::new(self.rule(), None);
        if let Some(tree) = cells.tree() {
            placement.paint_tree(self.engine.as_mut(), tree)?;
        } else {
            cells.stream(&mut |band| {
                band.iter().try_for_each(|tile| placement.check_states(tile))
            })?;
            cells.stream(&mut |band| placement.paint(self.engine.as_mut(), band))?;
        }
        self.engine.settle().map(|()| placement.dropped)
    }

    /// Like [`restart_with_pattern`](Self::restart_with_pattern), but it never moves the cells.
    #[doc(hidden)]
    pub fn resume(&mut self, pattern: &Pattern) -> Result<()> {
        self.clear()?;
        self.load(pattern, false)
    }

    /// Kills the cells that live in a pattern which came from this board.
    #[doc(hidden)]
    pub fn erase(&mut self, cells: &Pattern) -> Result<()> {
        self.paint(cells, false)
    }

    /// About the most memory that [`to_pattern`](Self::to_pattern) would take.
    #[doc(hidden)]
    pub fn bytes_to_copy(&mut self) -> Result<u128> {
        self.engine.bytes_to_copy(self.rule().transition().planes())
    }

    /// The smallest rectangle around the live cells, at less cost than a summary.
    #[doc(hidden)]
    pub fn bounds(&mut self) -> Result<Option<Rect>> {
        self.engine.bounds()
    }
}
