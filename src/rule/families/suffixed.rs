//! A rule of two states with `History`, `Super` or `Investigator` after it, as in `LifeSuper`.

use super::{history, life_like};
use crate::error::{Error, Result};
use crate::rule::appearance::Colour;
use crate::rule::graph::{Base, GraphRule, Source};
use crate::rule::transition::Suffix;
use crate::rule::{Transition, names};
use std::sync::Arc;

const SUFFIXES: [(&str, Suffix); 3] = [
    ("History", Suffix::History),
    ("Super", Suffix::Super),
    ("Investigator", Suffix::Investigator),
];

/// The states of a Super rule from 7 up, in the hues that Golly's manual gives.
const SUPER_STATES: [(&str, Colour); 19] = [
    ("marked alive, ends trails", [255, 105, 180]),
    ("marked dead, ends trails", [144, 32, 144]),
    ("alive, trail 2", [0, 191, 255]),
    ("trail 2", [24, 72, 128]),
    ("alive, trail 3", [64, 224, 208]),
    ("trail 3", [0, 112, 72]),
    ("alive, no trail 1", [255, 255, 255]),
    ("vanishing label", [255, 99, 71]),
    ("alive, no trail 2", [250, 128, 114]),
    ("removable label", [219, 112, 147]),
    ("alive, no trail 3", [255, 165, 0]),
    ("cycling label 1", [245, 222, 179]),
    ("alive, no trail 4", [0, 255, 255]),
    ("cycling label 2", [192, 192, 192]),
    ("alive, no trail 5", [192, 255, 128]),
    ("cycling label 3", [255, 182, 193]),
    ("alive, no trail 6", [0, 255, 127]),
    ("hidden label", [24, 24, 28]),
    ("alive, no trail 7", [255, 0, 127]),
];

/// The states of an Investigator rule from 1 up. "On" and "off" say whether neighbours count it as alive.
const INVESTIGATOR_STATES: [(&str, Colour); 20] = [
    ("alive", [64, 240, 96]),
    ("killer, on", [0, 224, 255]),
    ("killer, off", [232, 56, 56]),
    ("eternal, on", [255, 255, 255]),
    ("eternal, off", [80, 80, 88]),
    ("blinking killer, on", [255, 64, 255]),
    ("blinking killer, off", [112, 24, 128]),
    ("egg, on", [255, 240, 64]),
    ("egg, off", [184, 144, 24]),
    ("blinking, on", [48, 168, 72]),
    ("blinking, off", [24, 88, 40]),
    ("blinking egg, on", [255, 152, 32]),
    ("blinking egg, off", [160, 80, 16]),
    ("inverter", [64, 96, 255]),
    ("catalyst", [200, 200, 208]),
    ("catalyst killer", [128, 128, 136]),
    ("on for births", [255, 168, 200]),
    ("off for births", [152, 32, 104]),
    ("blinking, on for births", [104, 184, 184]),
    ("blinking, off for births", [24, 104, 104]),
];

pub fn parse(text: &str) -> Option<Result<Transition>> {
    let (before, word, suffix) = SUFFIXES.into_iter().find_map(|(word, suffix)| {
        let (before, end) = text.split_at_checked(text.len().checked_sub(word.len())?)?;
        end.eq_ignore_ascii_case(word).then_some((before, word, suffix))
    })?;
    let spelled = match life_like::read(names::spelling_of(before).unwrap_or(before))? {
        Ok(spelled) => spelled,
        // The last digits of a whole `MAP` may spell a suffix.
        Err(_) if text.to_ascii_lowercase().starts_with("map") => return None,
        Err(error) => return Some(Err(error)),
    };
    let [table, at_odd_generations] = life_like::against_background(spelled.table);
    if table != at_odd_generations {
        return Some(Err(Error::bad_input(format_args!(
            "a {word} rule can have B0 only if a cell survives with all neighbours alive"
        ))));
    }
    let base = Base { table, cells: spelled.cells };
    let name = if spelled.name == "B3/S23" { "Life" } else { &spelled.name }.to_owned() + word;
    let mut transition = match suffix {
        Suffix::History => history::history(name, base),
        Suffix::Super => {
            let shared = history::STATE_NAMES[1..].iter().copied().zip(history::COLOURS);
            with_states(name, Source::Super(base), shared.chain(SUPER_STATES))
        }
        Suffix::Investigator => with_states(name, Source::Investigator(base), INVESTIGATOR_STATES),
    };
    let plain = Arc::new(spelled.into_plain());
    transition.background_blinks = plain.background_blinks;
    transition.lower_states = match suffix {
        Suffix::History => None,
        Suffix::Super => Some(history::history(plain.name.clone() + "History", base).into()),
        Suffix::Investigator => Some(Arc::clone(&plain)),
    };
    if suffix != Suffix::Investigator {
        transition.annotates = Some(history::annotated(base, plain));
        transition.obstacle = Some(history::BOUNDARY);
    }
    transition.suffix = Some(suffix);
    Some(Ok(transition))
}

fn with_states(
    name: String,
    source: Source,
    live: impl IntoIterator<Item = (&'static str, Colour)>,
) -> Transition {
    let (names, colours): (Vec<_>, Vec<_>) = live.into_iter().unzip();
    let transition = Transition::of_graph(name, 1 + names.len() as u16, GraphRule::new(source));
    transition.coloured(colours).with_state_names(&[&["dead"], &names[..]].concat())
}

/// The state that is most like one of a rule with another suffix. It is 0 where there is none.
pub fn similar_state(state: u8, from: Suffix, to: Suffix) -> u8 {
    /// The state of an Investigator rule that acts like a boundary cell.
    const KILLER: u8 = 3;
    match (from, to, state) {
        (Suffix::Investigator, _, 1) => 1,
        (Suffix::Investigator, _, KILLER) => history::BOUNDARY,
        (Suffix::Investigator, ..) => 0,
        (_, Suffix::Investigator, history::BOUNDARY) => KILLER,
        (_, Suffix::Investigator, _) => state % 2,
        (.., ..=6) => state,
        (.., 7 | 8) => state - 4,
        (.., 10 | 12) => 2,
        _ => state % 2,
    }
}
