//! The sections `@COLORS`, `@ICONS` and `@NAMES`. A fault in them only gives a warning, since the rule runs without.

use super::NumberedLine;
use crate::rule::RuleText;
use crate::rule::appearance::{Appearance, Bitmaps, Colour, Icons};
use rustc_hash::FxHashMap;

const LONGEST_STATE_NAME: usize = 60;
/// States that the file gives no colour run from red to yellow, as in Golly.
const DEFAULT_GRADIENT: [Colour; 2] = [[255, 0, 0], [255, 255, 0]];
/// Golly skips icons of any other size.
const ICON_SIDES: [usize; 3] = [7, 15, 31];

impl RuleText {
    pub(super) fn appearance(&self, states: usize) -> Appearance {
        let mut appearance =
            Appearance { state_names: self.state_names(states), ..Appearance::default() };
        if let Some(line) = self.read_colours(states, &mut appearance) {
            appearance.faults.push(format!(
                "line {line}: a line of @COLORS is passed over, since it lacks four or six numbers up to 255"
            ));
        }
        match read_icons(self.section_with_comments("@ICONS"), states) {
            Ok(icons) => appearance.icons = icons,
            Err((line, fault)) => {
                appearance.faults.push(format!("line {line}: @ICONS is passed over, since {fault}"))
            }
        }
        appearance
    }

    /// Returns the number of the first line that is not understood.
    fn read_colours(&self, states: usize, appearance: &mut Appearance) -> Option<u64> {
        let gradient = |[from, to]: [Colour; 2]| {
            let last = (states as i32 - 2).max(1);
            let part = |at: i32, i: usize| {
                (i32::from(from[i]) + (i32::from(to[i]) - i32::from(from[i])) * at / last) as u8
            };
            (0..states as i32 - 1).map(|at| [0, 1, 2].map(|i| part(at, i))).collect::<Vec<_>>()
        };
        let (mut colours, mut has_any, mut faulty_line) = (gradient(DEFAULT_GRADIENT), false, None);
        for (number, line) in self.section("@COLORS") {
            let numbers = line.split_whitespace().map_while(|word| word.parse::<u8>().ok());
            match numbers.take(6).collect::<Vec<_>>()[..] {
                [r, g, b, last_r, last_g, last_b] => {
                    colours = gradient([[r, g, b], [last_r, last_g, last_b]]);
                }
                [0, r, g, b, ..] => appearance.ground = Some([r, g, b]),
                [state, r, g, b, ..] if usize::from(state) < states => {
                    colours[usize::from(state) - 1] = [r, g, b];
                }
                [_, _, _, _, ..] => continue,
                _ => {
                    faulty_line.get_or_insert(number);
                    continue;
                }
            }
            has_any = true;
        }
        if has_any || states > 2 {
            appearance.colours = colours;
        }
        faulty_line
    }

    fn state_names(&self, states: usize) -> Vec<String> {
        let mut names: Vec<_> = (0..states).map(|state| format!("state {state}")).collect();
        for (state, name) in self.section("@NAMES").filter_map(|(_, line)| line.split_once(' ')) {
            if let Some(slot) = state.parse().ok().and_then(|state: usize| names.get_mut(state)) {
                *slot = name.trim().chars().take(LONGEST_STATE_NAME).collect();
            }
        }
        names
    }
}

/// The number of a line, and what is wrong with it.
type Fault = (u64, &'static str);

fn read_icons<'a>(
    lines: impl Iterator<Item = NumberedLine<'a>>,
    states: usize,
) -> Result<Option<Icons>, Fault> {
    let mut lines = lines.map(|(number, line)| (number, line.trim())).peekable();
    let (mut sizes, mut named) = (Vec::<Bitmaps>::new(), None);
    while let Some((number, line)) = lines.next() {
        match line {
            "circles" => named = Some(Icons::Circles),
            "diamonds" => named = Some(Icons::Diamonds),
            "triangles" => named = Some(Icons::Halves),
            "XPM" => {
                let section = std::iter::from_fn(|| lines.next_if(|&(_, line)| line != "XPM"));
                let strings = section.filter_map(|(number, line)| {
                    Some((number, line.strip_prefix('"')?.split('"').next()?))
                });
                if let Some(bitmaps) = read_xpm(number, strings, states)? {
                    sizes.retain(|other| other.side != bitmaps.side);
                    sizes.push(bitmaps);
                }
            }
            // `hexagons` is among these, since hexagonal rules are drawn so anyway.
            _ => {}
        }
    }
    sizes.sort_by_key(|bitmaps| bitmaps.side);
    Ok(if sizes.is_empty() { named } else { Some(Icons::Bitmaps(sizes.into())) })
}

/// Reads the quoted strings of one picture: its header, its colours and its rows.
fn read_xpm<'a>(
    first_line: u64,
    mut strings: impl Iterator<Item = NumberedLine<'a>>,
    states: usize,
) -> Result<Option<Bitmaps>, Fault> {
    let mut next = || strings.next().ok_or((first_line, "this XPM has too few strings"));
    let (line, header) = next()?;
    let numbers = header.split_whitespace().map_while(|word| word.parse::<usize>().ok());
    let [side @ (1..), height @ (1..), colour_count, key_length @ 1..=2] =
        numbers.take(4).collect::<Vec<_>>()[..]
    else {
        return Err((line, "it needs a width, a height, a count of colours, and 1 or 2"));
    };
    if !ICON_SIDES.contains(&side) {
        return Ok(None);
    } else if !height.is_multiple_of(side) {
        return Err((line, "the height is no multiple of the width"));
    }
    let mut colours = FxHashMap::default();
    for _ in 0..colour_count {
        let (line, text) = next()?;
        let key_and_colour = text.split_at_checked(key_length).and_then(|(key, rest)| {
            Some((key.as_bytes(), hexadecimal_colour(rest.split_once('#')?.1.trim())?))
        });
        let (key, colour) = key_and_colour.ok_or((line, "a colour is not like `A c #FF8000`"))?;
        colours.insert(key, colour);
    }
    let mut pixels = Vec::new();
    for _ in 0..height.min(side * (states - 1)) {
        let (line, row) = next()?;
        if row.len() != side * key_length {
            return Err((line, "a row has the wrong length"));
        }
        for key in row.as_bytes().chunks(key_length) {
            pixels
                .push(*colours.get(key).ok_or((line, "a pixel has a colour that is not listed"))?);
        }
    }
    let is_grey = colours.values().all(|&[red, green, blue]| red == green && green == blue);
    Ok(Some(Bitmaps { side, pixels, is_grey }))
}

/// Each part has two digits or four.
fn hexadecimal_colour(digits: &str) -> Option<Colour> {
    let step = [2, 4].into_iter().find(|step| digits.len() == 3 * step)?;
    let part = |index: usize| u8::from_str_radix(digits.get(index * step..)?.get(..2)?, 16).ok();
    Some([part(0)?, part(1)?, part(2)?])
}
