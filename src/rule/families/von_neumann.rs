//! `JvN29`, `Nobili32` and `Hutton32`: their names, and those of their states.

use crate::error::{Result, simplify};
use crate::rule::Transition;
use crate::rule::appearance::{Colour, Icons};
use crate::rule::graph::{Constructor, GraphRule, Source};

/// Each rule's name, and the one that older files have.
const RULES: [(&str, &str, Constructor); 3] = [
    ("JvN29", "JvN-29", Constructor::VonNeumann),
    ("Nobili32", "JvN-32", Constructor::Nobili),
    ("Hutton32", "modJvN-32", Constructor::Hutton),
];

const ARROWS: [(&str, Colour); 4] = [
    ("ordinary", [80, 88, 255]),
    ("excited ordinary", [32, 184, 32]),
    ("special", [232, 40, 40]),
    ("excited special", [184, 56, 255]),
];
const CONFLUENT: [(&str, Colour); 7] = [
    ("confluent", [0, 255, 128]),
    ("confluent, taking a pulse", [255, 128, 64]),
    ("confluent, giving a pulse", [255, 255, 128]),
    ("confluent, taking and giving", [32, 216, 216]),
    ("horizontal crossing", [28, 176, 176]),
    ("vertical crossing", [24, 156, 156]),
    ("double crossing", [20, 136, 136]),
];

pub fn parse(text: &str) -> Option<Result<Transition>> {
    let text = simplify(text);
    let (name, _, rule) = RULES
        .into_iter()
        .find(|(name, old, _)| [name, old].map(|it| simplify(it)).contains(&text))?;
    let sensitised = (1..=8_u8)
        .map(|state| (format!("sensitised {state:b}"), [255, 64 + 23 * state, 8 * state]));
    let arrows = ARROWS.into_iter().flat_map(|(kind, colour)| {
        let directions = ["east", "north", "west", "south"].into_iter().zip([0, 16, 32, 48]);
        directions.map(move |(to, paler)| {
            (format!("{kind} {to}"), colour.map(|it| it.saturating_add(paler)))
        })
    });
    let states =
        sensitised.chain(arrows).chain(CONFLUENT.map(|(name, colour)| (name.into(), colour)));
    let (names, colours): (Vec<_>, Vec<_>) = states.take(usize::from(rule.states()) - 1).unzip();
    let graph = GraphRule::new(Source::Constructor(rule));
    let mut transition = Transition::of_graph(name.into(), rule.states(), graph).coloured(colours);
    transition.appearance.state_names = ["empty".into()].into_iter().chain(names).collect();
    transition.appearance.icons = Some(Icons::VonNeumann);
    Some(Ok(transition))
}
