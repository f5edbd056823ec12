//! How a board is shown.

use super::Theme;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct Look {
    pub theme: Theme,
    /// Whether to draw lines between the cells, once those are large enough.
    pub grid: bool,
    /// One grid line in so many is bolder. With 0, none is.
    pub bold_every: u8,
    /// Whether to draw a fading glow where cells have changed.
    pub trails: bool,
    /// Whether to colour cells by how long they have stood unchanged.
    pub ages: bool,
    /// Whether to draw the rule's icons, once the cells are large enough.
    pub icons: bool,
    pub changes: ColourChanges,
}

/// The colours that a pattern's script puts in place of the theme's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ColourChanges {
    /// The first states, from 0 up. These are all that LifeHistory has.
    pub states: [Option<[u8; 3]>; 7],
    pub trail: Option<[u8; 3]>,
    pub grid: Option<[u8; 3]>,
    pub bold_grid: Option<[u8; 3]>,
    pub outside: Option<[u8; 3]>,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            theme: Theme::Dark,
            grid: false,
            bold_every: 10,
            trails: false,
            ages: false,
            icons: true,
            changes: ColourChanges::default(),
        }
    }
}

impl Look {
    /// Whether a picture's colours depend on the pictures before it.
    pub fn needs_activity(self) -> bool {
        self.trails || self.ages
    }
}
