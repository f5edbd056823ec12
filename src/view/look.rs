//! How a board is shown.

/// The colours of a board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Theme {
    /// Bright cells on a dark ground.
    #[default]
    Dark,
    /// Black cells on white.
    Light,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg(any(feature = "app", feature = "test-hooks"))]
pub struct Look {
    pub theme: Theme,
    /// Whether to draw lines between the cells, once those are large enough.
    pub grid: bool,
    /// Whether to draw a fading glow where cells have changed.
    pub trails: bool,
    /// Whether to colour cells by how long they have stood unchanged.
    pub ages: bool,
}

#[cfg(any(feature = "app", feature = "test-hooks"))]
impl Default for Look {
    fn default() -> Self {
        Self { theme: Theme::Dark, grid: true, trails: false, ages: false }
    }
}
