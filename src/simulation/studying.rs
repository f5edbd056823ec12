//! What `analysis` needs beyond the public API.

use super::{Monitor, Options, Simulation};
use crate::error::Result;
use crate::pattern::Pattern;
use crate::pattern::soup::Soup;
use crate::pattern::tile::BandSink;
use crate::space::Rect;
use std::time::Duration;

impl Simulation {
    /// Starts a soup on the board that is kept in `slot`, since an engine takes time to start.
    pub(crate) fn reused<'a>(
        slot: &'a mut Option<Self>,
        soup: &Soup,
        options: &Options,
    ) -> Result<&'a mut Self> {
        let board = slot.take().map_or_else(|| Self::empty(options), Ok)?;
        let board = slot.insert(board);
        board.restart_with_soup(soup).map(|()| board)
    }

    pub(crate) fn monitor(&self) -> &Monitor {
        &self.monitor
    }

    /// Advances to a generation, unless the monitor cancels.
    pub(crate) fn advance_to(&mut self, generation: u128) -> Result<()> {
        while self.generation() < generation {
            self.monitor.check(0.0)?;
            self.advance_for(generation - self.generation(), Duration::from_millis(50))?;
        }
        Ok(())
    }

    /// Goes back to a copy of this board.
    pub(crate) fn rewind_to(&mut self, copy: &Pattern) -> Result<()> {
        let dropped_cells = self.dropped_cells;
        self.resume(copy).map(|()| self.dropped_cells = dropped_cells)
    }

    /// A hash of the cells, for comparing with others of this simulation. A vast pattern has none.
    pub(crate) fn fingerprint(&mut self) -> Result<Option<u64>> {
        match self.grid().size() {
            Some(_) => self.engine.fingerprint().map(Some),
            None => Ok(self.summary()?.digest().map(|digest| digest.bits())),
        }
    }

    /// Streams all cells, as bands of aligned tiles.
    pub(crate) fn stream(&mut self, sink: &mut BandSink) -> Result<()> {
        let bounds = self.engine.bounds()?;
        self.stream_within(bounds, sink)
    }

    pub(super) fn stream_within(
        &mut self,
        bounds: Option<Rect>,
        sink: &mut BandSink,
    ) -> Result<()> {
        let Some(bounds) = bounds else { return Ok(()) };
        self.engine.read(bounds, &mut self.monitor.watching(Some(bounds), &mut |band| sink(band)))
    }
}
