//! The colours of each theme, and the colour of a block of cells. `shaders/colour.wgsl` computes
//! the same on the GPU.

use super::Theme;
use crate::engine::picture::Picture;
use crate::rule::Rule;

/// Red, green and blue from 0 to 1, in sRGB.
type Colour = [f32; 3];

/// A theme's colours. A block's shade runs from `faint` through `busy` to `alive` as it gets
/// denser.
pub struct Palette {
    pub outside: Colour,
    edge: Colour,
    dead: Colour,
    grid: Colour,
    trail: Colour,
    faint: Colour,
    busy: Colour,
    alive: Colour,
}

const DARK: Palette = Palette {
    outside: [0.13, 0.14, 0.17],
    edge: [0.85, 0.55, 0.20],
    dead: [0.03, 0.04, 0.07],
    grid: [0.20, 0.22, 0.28],
    trail: [0.62, 0.16, 0.30],
    faint: [0.18, 0.40, 0.80],
    busy: [0.20, 0.80, 0.75],
    alive: [0.93, 1.00, 0.90],
};

const LIGHT: Palette = Palette {
    outside: [0.86, 0.87, 0.89],
    edge: [0.85, 0.50, 0.10],
    dead: [1.0; 3],
    grid: [0.84, 0.85, 0.88],
    trail: [1.00, 0.66, 0.42],
    faint: [0.50, 0.54, 0.62],
    busy: [0.24, 0.26, 0.32],
    alive: [0.0; 3],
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
    /// A rule's colours are made for a dark ground. On white, the nearly white ones become dark,
    /// and the others a little darker.
    pub(super) fn state_colours(self, rule: &Rule) -> Vec<[u8; 3]> {
        let on_this_ground = |&colour: &[u8; 3]| {
            let whiteness = f32::from(colour[0].min(colour[1]).min(colour[2])) / 255.0;
            let factor = match self {
                Self::Dark => 1.0,
                Self::Light => 0.85 * (1.0 - 0.9 * smoothstep(0.6, 0.95, whiteness)),
            };
            colour.map(|part| (f32::from(part) * factor).round() as u8)
        };
        rule.colours().iter().map(on_this_ground).collect()
    }
}

impl Palette {
    /// The colours as WGSL constants.
    pub fn wgsl(&self) -> String {
        let Self { outside, edge, dead, grid, trail, faint, busy, alive } = self;
        let colours = [
            ("OUTSIDE", outside),
            ("EDGE", edge),
            ("DEAD", dead),
            ("GRID", grid),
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

    /// The colour of a block, which is given as its entry in a [`Picture`].
    pub fn shade(&self, block: u32, cells_per_block: f32, state_colours: &[[u8; 3]]) -> Colour {
        if block == 0 {
            return self.dead;
        }
        let level = ((block & Picture::MOST_CELLS) as f32 / cells_per_block).min(1.0).sqrt();
        match state_colours.get((block >> Picture::STATE_SHIFT) as usize) {
            Some(own) => {
                mix(self.dead, own.map(|part| f32::from(part) / 255.0), 0.45 + 0.55 * level)
            }
            None => {
                let low = mix(self.faint, self.busy, smoothstep(0.1, 0.6, level));
                mix(low, self.alive, smoothstep(0.55, 1.0, level))
            }
        }
    }
}

fn mix(from: Colour, to: Colour, share: f32) -> Colour {
    [0, 1, 2].map(|part| from[part] + (to[part] - from[part]) * share)
}

fn smoothstep(low: f32, high: f32, value: f32) -> f32 {
    let share = ((value - low) / (high - low)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
