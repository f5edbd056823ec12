//! Changing parts of a board in the middle of a run.

use super::Simulation;
use super::placement::Placement;
use crate::engine::{CellSource, Edit};
use crate::error::Result;
use crate::pattern::Pattern;
use crate::space::Rect;

impl Simulation {
    /// Lays a pattern's live cells over the board's, and counts those that miss it.
    pub fn stamp(&mut self, cells: &Pattern) -> Result<u128> {
        let mut placement = Placement::new(self.rule(), None);
        // A state that the rule lacks is refused before any cell changes. A tree is checked whole.
        if cells.tree().is_none() {
            cells.stream(&mut |band| {
                band.iter().try_for_each(|tile| placement.check_states(tile))
            })?;
        }
        placement.draw(self.engine.as_mut(), CellSource::of(cells)).map(|()| placement.dropped)
    }

    /// Like [`restart_with_pattern`](Self::restart_with_pattern), but it never moves the cells.
    pub(crate) fn resume(&mut self, pattern: &Pattern) -> Result<()> {
        self.clear()?;
        self.load(pattern, false)
    }

    /// Gives the cells, as they are, another generation.
    pub fn set_generation(&mut self, generation: u128) -> Result<()> {
        // What an engine remembers of earlier generations would no longer hold.
        let mut pattern = self.to_pattern()?;
        pattern.description.renumber(generation);
        self.resume(&pattern)
    }

    /// Kills the cells that live in a pattern which came from this board.
    pub(crate) fn erase(&mut self, cells: &Pattern) -> Result<()> {
        self.engine.edit(Edit::Erase, CellSource::of(cells))
    }

    /// Kills the cells of a region.
    pub fn clear_region(&mut self, region: Rect) -> Result<()> {
        if region.encloses(self.grid().extent()) {
            return self.engine.clear();
        }
        let cells = self.region(region)?;
        self.erase(&cells)
    }
}
