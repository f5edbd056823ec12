//! Life-like rules: their meaning, their spelling, and their boolean circuits.

pub mod circuit;
mod minimise;
mod notation;

use crate::space::Grid;

/// A Life-like rule, and the grid that its suffix names.
///
/// ```
/// let rule: cellwright::Rule = "23/36:t40".parse()?;
/// assert_eq!(rule.to_string(), "B36/S23:T40,40");
/// # Ok::<(), cellwright::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    transition: Transition,
    /// `None` when there is no suffix, which leaves the choice to the file or the options.
    grid: Option<Grid>,
}

impl Rule {
    /// Conway's Life, B3/S23.
    pub fn life() -> Self {
        Self { transition: Transition::LIFE, grid: None }
    }

    /// The grid that the rule's suffix names; without one, the unbounded plane.
    pub fn grid(&self) -> Grid {
        self.grid.unwrap_or_default()
    }

    /// The number of states, from 2 to 256.
    pub fn states(&self) -> u16 {
        2
    }

    /// The same rule on another grid.
    #[must_use]
    pub fn with_grid(self, grid: Grid) -> Self {
        Self { grid: Some(grid), ..self }
    }

    pub(crate) fn suffix(&self) -> Option<Grid> {
        self.grid
    }

    pub(crate) fn transition(&self) -> Transition {
        self.transition
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::life()
    }
}

/// What becomes of a cell. Bit `n` of each set stands for `n` live neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Transition {
    birth: u16,
    survival: u16,
}

impl Transition {
    pub const LIFE: Self = Self { birth: 1 << 3, survival: 1 << 2 | 1 << 3 };

    /// Whether a cell with this many live neighbours lives in the next generation.
    pub fn next(self, alive: bool, neighbours: u32) -> bool {
        let counts = if alive { self.survival } else { self.birth };
        counts >> neighbours & 1 == 1
    }
}
