//! Generations, such as `345/2/4`: a cell that does not survive ages through the other states, and
//! nothing is born there until it has gone.

use crate::error::{Error, Result};
use crate::rule::appearance::Colour;
use crate::rule::block::Table;
use crate::rule::notation::{BirthAndSurvival, Map, Neighbourhood};
use crate::rule::{BlockTest, Kind, Transition};

/// Young cells are bright and warm, and old ones fade towards the background.
const AGES: [Colour; 4] = [[255, 196, 64], [240, 88, 64], [152, 48, 152], [56, 48, 136]];
const ALIVE: Colour = [237, 255, 230];

pub fn parse(text: &str) -> Option<Result<Transition>> {
    if let Some(Ok((map, rest))) = Map::parse(text) {
        let states = parse_states(rest.strip_prefix('/')?.trim_start_matches(['C', 'c']))?;
        return Some(
            states.and_then(|states| on_block(format!("{map}/{states}"), states, map.table())),
        );
    }
    let text = text.to_ascii_lowercase();
    let (text, neighbourhood) = Neighbourhood::split_off(&text);
    let (conditions, states) = split_off_states(text)?;
    let (states, rule) =
        (parse_states(states)?, BirthAndSurvival::parse(conditions, neighbourhood)?);
    Some(rule.and_then(|rule| {
        let states = states?;
        let name = format!("{}/{}/{states}{}", rule.survival, rule.birth, neighbourhood.letter());
        on_block(name, states, rule.table())
    }))
}

/// Cuts the 4 out of `345/2/4`, `b2/s345/c4`, `b2/s345/g4` or `g4b2s345`.
fn split_off_states(text: &str) -> Option<(&str, &str)> {
    if let Some(rest) = text.strip_prefix('g') {
        let (states, conditions) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
        return Some((conditions.strip_prefix(['/', '_']).unwrap_or(conditions), states));
    }
    let (conditions, states) = text.rsplit_once(['/', '_'])?;
    Some((conditions, states.strip_prefix(['c', 'g']).unwrap_or(states)))
}

fn parse_states(digits: &str) -> Option<Result<u16>> {
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    let states = digits.parse().ok().filter(|states| (2..=256).contains(states));
    is_number.then(|| states.ok_or_else(|| Error::bad_input("it must have from 2 to 256 states")))
}

fn on_block(name: String, states: u16, table: Table) -> Result<Transition> {
    if table.get(0) {
        return Err(Error::bad_input("Generations rules cannot have B0"));
    }
    Ok(with_ageing(name, states, Kind::Block(vec![BlockTest::new([1], table)])))
}

/// A rule in which cells that fail to survive age through the states from 2 up. The one test in
/// `kind` counts state 1, and answers whether a dead cell is born, or a live one survives.
pub fn with_ageing(name: String, states: u16, kind: Kind) -> Transition {
    let next = |state: u8, [lives, _]: [bool; 2]| match state {
        0 | 1 if lives => 1,
        0 => 0,
        _ => ((u16::from(state) + 1) % states) as u8,
    };
    let transition = Transition::new(name, states, kind, next);
    if states == 2 {
        return transition;
    }
    let dying = (0..states - 2).map(|age| colour_at(f32::from(age + 1) / f32::from(states - 1)));
    transition.coloured([ALIVE].into_iter().chain(dying).collect::<Vec<_>>())
}

/// The colour of a dying cell that has passed this share of its ages, which is above 0 and below 1.
fn colour_at(share: f32) -> Colour {
    let position = share * (AGES.len() - 1) as f32;
    let (from, to) = (AGES[position as usize], AGES[position as usize + 1]);
    let blend =
        |from: u8, to: u8| f32::from(from) + (f32::from(to) - f32::from(from)) * position.fract();
    std::array::from_fn(|channel| blend(from[channel], to[channel]) as u8)
}
