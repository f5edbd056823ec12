//! A rule's icons at the size of the cells on the screen. The GPU and the CPU copy the same pixels from here.

use super::palette::{Colour, Colours, from_bytes, mix, to_bytes};
use super::{Camera, Look};
use crate::rule::Rule;
use crate::rule::appearance::{Bitmaps, Icons};
use std::ops::RangeInclusive;

/// Smaller cells are filled with their colour, and so are those that would make the sheet too large.
const PIXELS_PER_CELL: RangeInclusive<f64> = 5.0..=256.0;
/// A pixel is the mean of this many samples each way.
const SAMPLES: usize = 3;

/// All that decides a sheet's pixels.
#[derive(Clone, PartialEq)]
pub struct Recipe {
    icons: Icons,
    colours: Colours,
    states: usize,
    side: usize,
    /// The pixels at a cell's top and left that the grid lines take.
    margin: usize,
}

/// A sheet with a square for each state from 1 up, in rows of [`Sprites::IN_A_ROW`].
pub struct Sprites {
    pub recipe: Recipe,
    pub size: [u32; 2],
    pub pixels: Vec<[u8; 4]>,
}

impl Sprites {
    pub const IN_A_ROW: usize = 16;

    /// What the sheet must be made from, if this view shows icons.
    pub fn recipe(rule: &Rule, look: Look, camera: &Camera) -> Option<Recipe> {
        let is_shown = look.icons && PIXELS_PER_CELL.contains(&camera.pixels_per_cell());
        Some(Recipe {
            icons: rule.appearance().icons.clone().filter(|_| is_shown)?,
            colours: look.colours_for(rule),
            states: rule.states().into(),
            side: camera.pixels_per_cell() as usize,
            margin: usize::from(look.grid && camera.has_room_for_grid()),
        })
    }

    pub fn new(recipe: Recipe) -> Self {
        let Recipe { ref icons, ref colours, states, side, margin } = recipe;
        let [width, height] =
            [Self::IN_A_ROW, (states - 1).div_ceil(Self::IN_A_ROW)].map(|it| it * side);
        let (mut pixels, inner) = (vec![[0; 4]; width * height], side - margin);
        for state in 1..states {
            let inks = [0, state as u8].map(|state| from_bytes(colours.of_state(state)));
            let [left, top] = Self::corner_of(state - 1, side);
            for (x, y) in (0..inner).flat_map(|y| (0..inner).map(move |x| (x, y))) {
                let mut mean = [0.0; 3];
                for sample in 0..SAMPLES * SAMPLES {
                    let place =
                        [(x, sample % SAMPLES), (y, sample / SAMPLES)].map(|(pixel, part)| {
                            ((pixel * SAMPLES + part) as f32 + 0.5) / (inner * SAMPLES) as f32
                        });
                    let colour = colour_at(icons, state, place, inner, inks);
                    mean = mix(mean, colour, 1.0 / (sample + 1) as f32);
                }
                let [red, green, blue] = to_bytes(mean);
                pixels[(top + margin + y) * width + left + margin + x] =
                    [red, green, blue, u8::MAX];
            }
        }
        Self { recipe, size: [width as u32, height as u32], pixels }
    }

    fn corner_of(index: usize, side: usize) -> [usize; 2] {
        [index % Self::IN_A_ROW * side, index / Self::IN_A_ROW * side]
    }

    /// A pixel of the square of state `index + 1`.
    pub fn pixel(&self, index: usize, [x, y]: [usize; 2]) -> [u8; 4] {
        let [left, top] = Self::corner_of(index, self.recipe.side);
        self.pixels[(top + y) * self.size[0] as usize + left + x]
    }
}

/// The colour at a place in an icon, whose sides run from 0 to 1, and are `pixels` long.
fn colour_at(
    icons: &Icons,
    state: usize,
    place: [f32; 2],
    pixels: usize,
    [ground, own]: [Colour; 2],
) -> Colour {
    let [x, y] = place.map(|at| 2.0 * at - 1.0);
    let is_inked = match icons {
        Icons::Bitmaps(sizes) => {
            let nearest = sizes.iter().min_by_key(|it| it.side.abs_diff(pixels + pixels / 4));
            return nearest.map_or(own, |it| in_a_bitmap(it, state, place, [ground, own]));
        }
        Icons::Circles => x * x + y * y <= 0.9,
        Icons::Diamonds => x.abs() + y.abs() <= 1.0,
        Icons::Halves => state >> usize::from(x > y) & 1 == 1,
        Icons::VonNeumann => is_in_a_von_neumann_icon(state, [x, y]),
    };
    if is_inked { own } else { ground }
}

fn in_a_bitmap(
    bitmaps: &Bitmaps,
    state: usize,
    place: [f32; 2],
    [ground, own]: [Colour; 2],
) -> Colour {
    let (side, [x, y]) = (bitmaps.side, place.map(|at| (at * bitmaps.side as f32) as usize));
    let icon = state.min(bitmaps.pixels.len() / (side * side)) - 1;
    let pixel = from_bytes(bitmaps.pixels[(icon * side + y) * side + x]);
    if bitmaps.is_grey || pixel == [0.0; 3] { mix(ground, own, pixel[0]) } else { pixel }
}

/// The icon's sides run from -1 to 1. `rule/families/von_neumann.rs` lists the states.
fn is_in_a_von_neumann_icon(state: usize, [x, y]: [f32; 2]) -> bool {
    let is_bar = |across: f32| across.abs() <= 0.3;
    match state {
        ..=8 => x * x + y * y <= 0.5,
        9..=24 => {
            let (ahead, aside) = ([x, -y, -x, y][(state - 9) % 4], [y, x][(state - 9) % 2].abs());
            // A special arrow is all head, so that it differs from an ordinary one without its colour too.
            match state < 17 {
                true if ahead < 0.05 => is_bar(aside),
                true => aside <= 1.0 - ahead,
                false => aside <= (1.0 - ahead) * 0.5 && ahead >= -0.4 - 0.6 * aside,
            }
        }
        25..=28 => x.abs() + y.abs() <= 1.0,
        29 => is_bar(y) || x.abs() + y.abs() <= 0.7,
        30 => is_bar(x) || x.abs() + y.abs() <= 0.7,
        _ => is_bar(x) || is_bar(y),
    }
}
