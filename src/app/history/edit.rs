//! A change to some cells, which can be made again, and if it is small also taken back.

use crate::app::stroke::Segment;
use crate::{Pattern, Rect, Result, Simulation};

/// A larger edit keeps no copy of the cells that it replaces, so undoing it replays from earlier
/// on.
const LARGEST_KEPT_AREA: u128 = 1 << 24;

pub enum Change {
    Stroke(Segment),
    /// Clears some regions, and then lays cells over the board.
    Patch {
        cleared: Vec<Rect>,
        cells: Box<Pattern>,
    },
}

pub struct Edit {
    change: Change,
    /// The regions that the edit touches, each with its earlier cells, or `None` if one is too
    /// large.
    before: Option<Vec<(Rect, Pattern)>>,
}

impl Change {
    fn regions(&self) -> Vec<Rect> {
        match self {
            Self::Stroke(segment) => vec![segment.bounds()],
            Self::Patch { cleared, cells } => {
                cleared.iter().copied().chain(cells.bounds()).collect()
            }
        }
    }

    /// Returns how many cells missed the board.
    fn make(&self, simulation: &mut Simulation) -> Result<u128> {
        match self {
            Self::Stroke(segment) => {
                simulation.set_cells(segment.cells(), segment.brush.state).map(|()| 0)
            }
            Self::Patch { cleared, cells } => {
                cleared.iter().try_for_each(|&region| clear(simulation, region))?;
                simulation.stamp(cells)
            }
        }
    }
}

fn clear(simulation: &mut Simulation, region: Rect) -> Result<()> {
    let cells = simulation.region(region)?;
    simulation.erase(&cells)
}

impl Edit {
    /// Makes the change, and also returns how many cells missed the board.
    pub fn make(change: Change, simulation: &mut Simulation) -> Result<(Self, u128)> {
        let regions = change.regions();
        let is_small = |region: &Rect| {
            u128::from(region.width) * u128::from(region.height) <= LARGEST_KEPT_AREA
        };
        let copy = |&region: &Rect| Ok((region, simulation.region(region)?.cells_only()));
        let before =
            regions.iter().all(is_small).then(|| regions.iter().map(copy).collect()).transpose()?;
        let missed = change.make(simulation)?;
        Ok((Self { change, before }, missed))
    }

    pub fn repeat(&self, simulation: &mut Simulation) -> Result<()> {
        self.change.make(simulation).map(drop)
    }

    pub fn can_be_taken_back(&self) -> bool {
        self.before.is_some()
    }

    /// Restores the earlier cells. The board must be exactly as the edit left it.
    pub fn take_back(&self, simulation: &mut Simulation) -> Result<()> {
        self.before.iter().flatten().try_for_each(|(region, cells)| {
            clear(simulation, *region)?;
            simulation.stamp(cells).map(drop)
        })
    }
}
