//! A change to the board, which can be made again, and if it is small also taken back.

use crate::app::stroke::Segment;
use crate::{Pattern, Rect, Result, Rule, Simulation};

/// A larger edit keeps no copy of the cells that it replaces, so undoing it replays from earlier
/// on.
const LARGEST_KEPT_AREA: u128 = 1 << 24;

pub enum Edit {
    Cells {
        change: Change,
        /// The regions that the change touches, each with its earlier cells, or `None` if one is too
        /// large.
        before: Option<Vec<(Rect, Pattern)>>,
    },
    /// The cells move to a board of this rule.
    Rule(Rule),
}

pub enum Change {
    Stroke(Segment),
    /// Clears a region, if one is given, and then lays cells over the board.
    Patch {
        cleared: Option<Rect>,
        cells: Box<Pattern>,
    },
    ClearOutside(Rect),
    /// Advances the cells outside a region by a generation, as if the region were empty.
    AdvanceOutside(Rect),
    /// Kills the cells of a region that are in one of some states.
    ClearStates(Rect, &'static [u8]),
}

impl Change {
    pub fn patch(cleared: Option<Rect>, cells: Pattern) -> Self {
        Self::Patch { cleared, cells: cells.into() }
    }

    fn regions(&self, simulation: &mut Simulation) -> Result<Vec<Rect>> {
        Ok(match self {
            Self::Stroke(segment) => vec![segment.bounds()],
            Self::Patch { cleared, cells } => {
                cleared.iter().copied().chain(cells.bounds()).collect()
            }
            Self::ClearOutside(_) | Self::AdvanceOutside(_) => {
                let range = simulation.rule().transition().range().into();
                let (reached, board) =
                    (simulation.bounds()?.map(|it| it.grown(range)), simulation.grid().extent());
                // Cells at a joined edge can reach any other.
                reached
                    .map(|reached| if board.encloses(reached) { reached } else { board })
                    .into_iter()
                    .collect()
            }
            Self::ClearStates(region, _) => vec![*region],
        })
    }

    /// Returns how many cells missed the board.
    pub fn make(&self, simulation: &mut Simulation) -> Result<u128> {
        match *self {
            Self::Stroke(segment) => {
                simulation.set_cells(segment.cells(), segment.brush.state).map(|()| 0)
            }
            Self::Patch { cleared, ref cells } => replace(simulation, cleared, cells),
            Self::ClearOutside(region) => {
                let inside = simulation.region(region)?;
                replace(simulation, Some(Rect::EVERYTHING), &inside)
            }
            Self::AdvanceOutside(region) => {
                let inside = simulation.region(region)?;
                simulation.erase(&inside)?;
                simulation.advance_in_place()?;
                replace(simulation, Some(region), &inside)
            }
            Self::ClearStates(region, states) => {
                let cells = simulation.region(region)?.in_states(states)?;
                simulation.erase(&cells).map(|()| 0)
            }
        }
    }
}

fn replace(simulation: &mut Simulation, cleared: Option<Rect>, cells: &Pattern) -> Result<u128> {
    cleared.map_or(Ok(()), |region| simulation.clear_region(region))?;
    simulation.stamp(cells)
}

impl Edit {
    /// Makes the change, and also returns how many cells missed the board.
    pub fn make(
        change: Change,
        must_be_reversible: bool,
        simulation: &mut Simulation,
    ) -> Result<(Self, u128)> {
        let grid = simulation.grid();
        let regions: Vec<_> =
            change.regions(simulation)?.into_iter().filter_map(|it| grid.clip(it)).collect();
        let is_small = regions.iter().all(|region| region.area() <= LARGEST_KEPT_AREA);
        let copy = |&region: &Rect| Ok((region, simulation.region(region)?.cells_only()));
        let before = (is_small || must_be_reversible)
            .then(|| regions.iter().map(copy).collect())
            .transpose()?;
        let missed = change.make(simulation)?;
        Ok((Self::Cells { change, before }, missed))
    }

    pub fn can_be_taken_back(&self) -> bool {
        matches!(self, Self::Cells { before: Some(_), .. })
    }

    /// Restores the earlier cells, if that can be done. The board must be exactly as the edit left it.
    pub fn take_back(&self, simulation: &mut Simulation) -> Result<()> {
        let Self::Cells { before: Some(before), .. } = self else { return Ok(()) };
        before
            .iter()
            .try_for_each(|(region, cells)| replace(simulation, Some(*region), cells).map(drop))
    }
}
