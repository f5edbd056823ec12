//! The colours of each theme, and the colour of a block of cells. `shaders/colour.wgsl` computes
//! the same on the GPU.

use super::Theme;
use crate::engine::picture::Picture;
use crate::rule::Rule;

/// Red, green and blue from 0 to 1, in sRGB.
type Colour = [f32; 3];

/// A theme's colours. A block's shade runs from `faint` through `busy` to `alive` as it gets
/// denser.
#[cfg_attr(not(feature = "panels"), allow(dead_code, reason = "only the screen uses some colours"))]
pub struct Palette {
    pub outside: Colour,
    edge: Colour,
    pub dead: Colour,
    pub grid: Colour,
    /// The colour of every tenth grid line.
    pub bold_grid: Colour,
    trail: Colour,
    faint: Colour,
    busy: Colour,
    alive: Colour,
    /// Coloured by age, a cell passes through these three.
    ages: [Colour; 3],
}

const DARK: Palette = Palette {
    outside: [0.13, 0.14, 0.17],
    edge: [0.85, 0.55, 0.20],
    dead: [0.03, 0.04, 0.07],
    grid: [0.10, 0.12, 0.17],
    bold_grid: [0.21, 0.24, 0.32],
    trail: [0.62, 0.16, 0.30],
    faint: [0.18, 0.40, 0.80],
    busy: [0.20, 0.80, 0.75],
    alive: [0.93, 1.00, 0.90],
    ages: [[1.00, 0.90, 0.52], [0.24, 0.82, 0.74], [0.19, 0.29, 0.56]],
};

const LIGHT: Palette = Palette {
    outside: [0.86, 0.87, 0.89],
    edge: [0.85, 0.50, 0.10],
    dead: [1.0; 3],
    grid: [0.91, 0.92, 0.94],
    bold_grid: [0.76, 0.78, 0.83],
    trail: [1.00, 0.66, 0.42],
    faint: [0.50, 0.54, 0.62],
    busy: [0.24, 0.26, 0.32],
    alive: [0.0; 3],
    ages: [[0.92, 0.33, 0.08], [0.12, 0.17, 0.33], [0.66, 0.72, 0.83]],
};

impl Theme {
    pub(super) fn palette(self) -> Palette {
        match self {
            Self::Dark => DARK,
            Self::Light => LIGHT,
        }
    }

    /// The colour of each state from 1 up, or none if the rule has no colours of its own.
    ///
    /// A rule's colours are made for a dark ground. On white each keeps its hue and its prominence, so
    /// the bright ones become dark, and the dim ones pale.
    fn state_colours(self, rule: &Rule) -> Vec<Colour> {
        let on_this_ground = |colour: &[u8; 3]| {
            let colour = colour.map(|part| f32::from(part) / 255.0);
            let (own, wanted) = (luma(colour), 1.0 - 0.8 * luma(colour));
            match self {
                Self::Dark => colour,
                Self::Light if wanted < own => colour.map(|part| part * wanted / own),
                Self::Light => mix(colour, [1.0; 3], (wanted - own) / (1.0 - own)),
            }
        };
        rule.colours().iter().map(on_this_ground).collect()
    }

    pub(crate) fn colours_for(self, rule: &Rule) -> Colours {
        let states = self.state_colours(rule).into_iter().map(to_bytes).collect();
        Colours { palette: self.palette(), states }
    }
}

/// A theme's colours for the cells of one rule.
pub struct Colours {
    pub(super) palette: Palette,
    /// The colour of each state from 1 up, or none if the rule has no colours of its own.
    pub(super) states: Vec<[u8; 3]>,
}

impl Colours {
    pub fn of_state(&self, state: u8) -> [u8; 3] {
        let above_1 = state.checked_sub(1).map(u32::from);
        self.of_block(above_1.map_or(0, |index| index << Picture::STATE_SHIFT | 1), 1.0)
    }

    /// The colour of a block, which is given as its entry in a [`Picture`].
    pub fn of_block(&self, block: u32, cells_per_block: f32) -> [u8; 3] {
        let Palette { dead, faint, busy, alive, .. } = self.palette;
        let level = ((block & Picture::MAX_COUNT) as f32 / cells_per_block).min(1.0).sqrt();
        to_bytes(match self.states.get((block >> Picture::STATE_SHIFT) as usize) {
            _ if block == 0 => dead,
            Some(own) => mix(dead, own.map(|part| f32::from(part) / 255.0), 0.45 + 0.55 * level),
            None => mix(
                mix(faint, busy, smoothstep(0.1, 0.6, level)),
                alive,
                smoothstep(0.55, 1.0, level),
            ),
        })
    }
}

impl Palette {
    /// The colours as WGSL constants.
    #[cfg(any(feature = "panels", feature = "test-hooks"))]
    pub fn wgsl(&self) -> String {
        let Self { outside, edge, dead, grid, bold_grid, trail, faint, busy, alive, ages } = self;
        let colours = [
            ("OUTSIDE", outside),
            ("EDGE", edge),
            ("DEAD", dead),
            ("GRID", grid),
            ("BOLD_GRID", bold_grid),
            ("NEWBORN", &ages[0]),
            ("MATURE", &ages[1]),
            ("OLD", &ages[2]),
            ("TRAIL", trail),
            ("FAINT", faint),
            ("BUSY", busy),
            ("ALIVE", alive),
        ];
        let constant = |(name, [r, g, b]): (&str, &Colour)| {
            format!("const {name}_COLOUR = vec3f({r:?}, {g:?}, {b:?});\n")
        };
        colours.map(constant).concat()
    }
}

pub fn to_bytes(colour: Colour) -> [u8; 3] {
    colour.map(|part| (part * 255.0 + 0.5) as u8)
}

/// How bright a colour looks, by the weights of ITU-R BT.601.
fn luma([red, green, blue]: Colour) -> f32 {
    0.299 * red + 0.587 * green + 0.114 * blue
}

fn mix(from: Colour, to: Colour, share: f32) -> Colour {
    [0, 1, 2].map(|part| from[part] + (to[part] - from[part]) * share)
}

fn smoothstep(low: f32, high: f32, value: f32) -> f32 {
    let share = ((value - low) / (high - low)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

#[test]
fn the_live_states_of_life_history_stand_out_more_than_its_dead_ones_in_both_themes() {
    for theme in [Theme::Dark, Theme::Light] {
        let colours = theme.colours_for(&"LifeHistory".parse().unwrap());
        let brightness = |state| luma(colours.of_state(state).map(f32::from));
        let contrast = |state| (brightness(state) - brightness(0)).abs();
        for (live, dead) in [1, 3, 5].into_iter().flat_map(|live| [(live, 2), (live, 4), (live, 6)])
        {
            assert!(contrast(live) > contrast(dead), "{theme:?}: {live} and {dead}");
        }
    }
}
