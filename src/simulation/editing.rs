//! Changing a board in the middle of a run.

use super::Simulation;
use super::placement::Placement;
use crate::error::Result;
use crate::pattern::Pattern;

impl Simulation {
    /// Lays a pattern's live cells over the board's, and counts those that miss it.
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
        self.engine.flush().map(|()| placement.dropped)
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
}
