//! How a board is shown.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Theme {
    #[default]
    Dark,
    /// Black cells on white.
    Light,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Look {
    pub theme: Theme,
    /// Lines between the cells, once those are large enough.
    pub grid: bool,
    /// A fading glow where cells have changed.
    pub trails: bool,
}

impl Default for Look {
    fn default() -> Self {
        Self { theme: Theme::Dark, grid: true, trails: false }
    }
}
