//! The colours of each theme, and the colour of a block of cells. `shaders/colour.wgsl` computes
//! the same on the GPU.

use super::{Look, Theme};
use crate::engine::picture::Picture;
use crate::rule::Rule;

/// Red, green and blue from 0 to 1, in sRGB.
pub type Colour = [f32; 3];

/// A theme's colours. A block's shade runs from `faint` through `busy` to `alive` as it gets
/// denser.
#[derive(Clone, Copy, PartialEq)]
pub struct Palette {
    pub outside: Colour,
    edge: Colour,
    pub dead: Colour,
    pub grid: Colour,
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

/// The states of a rule in the theme for colour-blind people, from 1 up.
const OKABE_ITO: [u32; 8] =
    [0xffffff, 0x0072b2, 0xf0e442, 0xd55e00, 0x56b4e9, 0x009e73, 0xe69f00, 0xcc79a7];

fn rgb(digits: u32) -> Colour {
    let [_, parts @ ..] = digits.to_be_bytes();
    from_bytes(parts)
}

impl Palette {
    /// All colours lie between these two.
    fn between(dead: Colour, alive: Colour) -> Self {
        let at = |share| mix(dead, alive, share);
        let ages = [alive, at(0.7), at(0.4)];
        Self { trail: at(0.3), faint: at(0.45), busy: at(0.75), alive, ages, ..DARK }.on(dead)
    }

    /// The same cells on another ground.
    fn on(self, dead: Colour) -> Self {
        let opposite = if is_light(dead) { [0.0; 3] } else { [1.0; 3] };
        let [grid, outside, bold_grid] = [0.08, 0.13, 0.22].map(|share| mix(dead, opposite, share));
        Self { dead, grid, outside, bold_grid, ..self }
    }

    /// Cells that pass through three colours, as they get denser or younger.
    fn of_ramp(dead: u32, ramp: [u32; 3], trail: u32) -> Self {
        let ([faint, busy, alive], trail) = (ramp.map(rgb), rgb(trail));
        Self { trail, faint, busy, alive, ages: [alive, busy, faint], ..DARK }.on(rgb(dead))
    }

    /// The colours in the order of the shader's `Palette`.
    pub fn for_the_shader(&self) -> [[f32; 4]; 12] {
        let &Self { outside, edge, dead, grid, bold_grid, trail, faint, busy, alive, ages } = self;
        let [newborn, mature, old] = ages;
        [outside, edge, dead, grid, bold_grid, trail, faint, busy, alive, newborn, mature, old]
            .map(|[red, green, blue]| [red, green, blue, 1.0])
    }
}

impl Theme {
    fn palette(self) -> Palette {
        match self {
            Self::Dark => DARK,
            Self::Light => LIGHT,
            Self::Ember => Palette::of_ramp(0x0c0606, [0xb02a18, 0xf58a1f, 0xffe9a0], 0x5a1440),
            Self::Ocean => Palette::of_ramp(0x06162e, [0x2064b8, 0x30b8e0, 0xd8fbff], 0x40309a),
            Self::Paper => Palette::of_ramp(0xf8f1e0, [0xb08a58, 0x8a4a30, 0x22263a], 0xecc690),
            Self::ColourBlind => {
                Palette::of_ramp(0x0a0a0a, [0x56b4e9, 0xe69f00, 0xffffff], 0x004c78)
            }
            Self::Print => Palette::between([1.0; 3], [0.0; 3]),
            Self::Own { ground, alive } => Palette::between(from_bytes(ground), from_bytes(alive)),
        }
    }

    /// Whether its ground is a light one.
    pub(crate) fn is_light(self) -> bool {
        is_light(self.palette().dead)
    }

    pub(crate) fn colours_for(self, rule: &Rule) -> Colours {
        let appearance = rule.appearance();
        let (own_ground, mut palette) = (appearance.ground.map(from_bytes), self.palette());
        if let Some(ground) = own_ground.filter(|_| self == Self::Dark) {
            palette = if is_light(ground) { LIGHT } else { DARK }.on(ground);
        }
        let is_inverted = own_ground.is_some_and(is_light) != is_light(palette.dead);
        let of_state = |(index, &own): (usize, &[u8; 3])| {
            let own = from_bytes(own);
            let colour = if is_inverted { with_inverted_brightness(own) } else { own };
            to_bytes(match self {
                Self::ColourBlind if appearance.colours.len() <= OKABE_ITO.len() => {
                    rgb(OKABE_ITO[index])
                }
                Self::Print => [luma(colour).min(0.85); 3],
                _ => colour,
            })
        };
        // Any theme but the default outweighs the colours of a rule that has only two states.
        let has_own = self == Self::Dark || rule.states() > 2;
        let states = appearance.colours.iter().filter(|_| has_own).enumerate().map(of_state);
        Colours { palette, states: states.collect() }
    }
}

impl Look {
    pub(crate) fn colours_for(self, rule: &Rule) -> Colours {
        let mut colours = self.theme.colours_for(rule);
        let (changes, palette) = (self.changes, &mut colours.palette);
        if let [dead, alive, ..] = changes.states.map(|colour| colour.map(from_bytes))
            && dead.or(alive).is_some()
        {
            *palette =
                Palette::between(dead.unwrap_or(palette.dead), alive.unwrap_or(palette.alive));
        }
        for (own, change) in [
            (&mut palette.trail, changes.trail),
            (&mut palette.grid, changes.grid),
            (&mut palette.bold_grid, changes.bold_grid),
            (&mut palette.outside, changes.outside),
        ] {
            *own = change.map_or(*own, from_bytes);
        }
        for (own, change) in colours.states.iter_mut().zip(&changes.states[1..]) {
            *own = change.unwrap_or(*own);
        }
        if self.bold_every == 0 {
            colours.palette.bold_grid = colours.palette.grid;
        }
        colours
    }
}

/// The colour for the opposite ground. It keeps its hue and its prominence, so a bright one becomes dark, and a dim
/// one pale.
fn with_inverted_brightness(colour: Colour) -> Colour {
    let (own, wanted) = (luma(colour), 1.0 - 0.8 * luma(colour));
    match wanted < own {
        true => colour.map(|part| part * wanted / own),
        false => mix(colour, [1.0; 3], (wanted - own) / (1.0 - own)),
    }
}

/// A theme's colours for the cells of one rule.
#[derive(Clone, PartialEq)]
pub struct Colours {
    pub(super) palette: Palette,
    /// The colour of each state from 1 up, or none if the rule has no colours of its own.
    pub(super) states: Vec<[u8; 3]>,
}

/// What is known of a block's past. `shaders/activity.wgsl` says what they mean.
#[derive(Clone, Copy, Default)]
pub struct Past {
    pub glow: u16,
    /// It is `None` unless cells are coloured by age.
    pub age_plus_one: Option<u16>,
}

impl Colours {
    pub fn of_state(&self, state: u8) -> [u8; 3] {
        let above_1 = state.checked_sub(1).map(u32::from);
        let block = above_1.map_or(0, |index| index << Picture::STATE_SHIFT | 1);
        self.of_block(block, 1.0, Past::default())
    }

    /// The colour of a block, which is given as its entry in a [`Picture`].
    pub fn of_block(&self, block: u32, cells_per_block: f32, past: Past) -> [u8; 3] {
        let Palette { dead, trail, faint, busy, alive, ages, .. } = self.palette;
        let glow = f32::from(past.glow) / 65535.0;
        if block == 0 {
            return to_bytes(mix(dead, trail, glow));
        }
        let level = ((block & Picture::MAX_COUNT) as f32 / cells_per_block).min(1.0).sqrt();
        let strength = 0.45 + 0.55 * level;
        let oldness =
            past.age_plus_one.map(|age| if age == 0 { 0.3 } else { f32::from(age).log2() / 8.0 });
        let fading = smoothstep(0.35, 0.85, oldness.unwrap_or(0.0));
        let shade = match (self.states.get((block >> Picture::STATE_SHIFT) as usize), oldness) {
            (Some(&own), _) => mix(dead, from_bytes(own), strength * (1.0 - 0.5 * fading)),
            (None, Some(oldness)) => {
                let young = mix(ages[0], ages[1], smoothstep(0.0, 0.35, oldness));
                mix(dead, mix(young, ages[2], fading), strength)
            }
            (None, None) => {
                let sparse = mix(faint, busy, smoothstep(0.1, 0.6, level));
                mix(sparse, alive, smoothstep(0.55, 1.0, level))
            }
        };
        to_bytes(mix(shade, trail, if cells_per_block > 1.0 { 0.6 * glow } else { 0.0 }))
    }
}

pub fn from_bytes(colour: [u8; 3]) -> Colour {
    colour.map(|part| f32::from(part) / 255.0)
}

fn is_light(colour: Colour) -> bool {
    luma(colour) > 0.5
}

pub fn to_bytes(colour: Colour) -> [u8; 3] {
    colour.map(|part| (part * 255.0 + 0.5) as u8)
}

/// How bright a colour looks, by the weights of ITU-R BT.601.
fn luma([red, green, blue]: Colour) -> f32 {
    0.299 * red + 0.587 * green + 0.114 * blue
}

pub fn mix(from: Colour, to: Colour, share: f32) -> Colour {
    [0, 1, 2].map(|part| from[part] + (to[part] - from[part]) * share)
}

fn smoothstep(low: f32, high: f32, value: f32) -> f32 {
    let share = ((value - low) / (high - low)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

#[test]
fn the_live_states_of_life_history_stand_out_more_than_its_dead_ones_in_every_theme() {
    for (_, theme) in Theme::NAMED {
        let colours = theme.colours_for(&"LifeHistory".parse().unwrap());
        let brightness = |state| luma(colours.of_state(state).map(f32::from));
        let contrast = |state| (brightness(state) - brightness(0)).abs();
        for (live, dead) in [1, 3, 5].into_iter().flat_map(|live| [(live, 2), (live, 4), (live, 6)])
        {
            assert!(contrast(live) > contrast(dead), "{theme:?}: {live} and {dead}");
        }
    }
}

#[test]
fn black_cells_of_a_rule_with_a_white_ground_show_in_every_theme() {
    let file = include_str!("../../tests/fixtures/Embers.rule").split("@COLORS").next().unwrap();
    let rule = Rule::read(format!("{file}\n@COLORS\n0 255 255 250\n1 0 0 0").as_bytes()).unwrap();
    assert_eq!(
        [0, 1].map(|it| Theme::Dark.colours_for(&rule).of_state(it)),
        [[255, 255, 250], [0; 3]]
    );
    for (name, theme) in Theme::NAMED {
        let [dead, alive] =
            [0, 1].map(|it| luma(from_bytes(theme.colours_for(&rule).of_state(it))));
        assert!((dead - alive).abs() > 0.7, "{name}");
    }
}
