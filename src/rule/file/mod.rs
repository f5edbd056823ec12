//! Golly's `.rule` files. `docs/rules.md` shows how they are written.
//!
//! A file is a row of *sections*, each of which starts with a line such as `@TABLE`. The first table or tree
//! becomes a decision graph. `@COLORS` and `@NAMES` describe the states, and other sections are only kept.

mod first_match;
mod symmetry;
mod table;
mod tree;

#[cfg(test)]
mod tests;

use super::graph::{GraphRule, Source, as_tests};
use super::transition::Colour;
use super::{Kind, Rule, RuleText, Transition, is_rule_name};
use crate::error::{Error, Result, quote};

/// The most bytes in a rule file. The largest that comes with Golly has 0.6 MB.
pub const MAX_RULE_FILE_BYTES: usize = 16 << 20;
const LONGEST_STATE_NAME: usize = 60;
/// States that the file gives no colour run from red to yellow, as in Golly.
const DEFAULT_GRADIENT: [Colour; 2] = [[255, 0, 0], [255, 255, 0]];

/// A line's number in its file, and its text.
type NumberedLine<'a> = (u64, &'a str);

impl RuleText {
    pub fn compile(&self) -> Result<Rule> {
        let transition = self.transition();
        let transition =
            transition.map_err(|it| it.at(format_args!("rule {}", quote(&self.name))))?;
        Ok(Rule { transition: transition.into(), grid: None })
    }

    fn transition(&self) -> Result<Transition> {
        if !is_rule_name(&self.name) {
            return Err(Error::bad_input("name it with letters, digits, `-` and `_`, after @RULE"));
        }
        let first = self.body.lines().map(heading).find(|&it| it == "@TABLE" || it == "@TREE");
        let (graph, symmetries) = match first {
            Some("@TABLE") => table::read(self.section("@TABLE"))?,
            Some(_) => tree::read(self.section("@TREE")).map(|graph| {
                let unchanged = vec![graph.cells.clone()];
                (graph, unchanged)
            })?,
            None => return Err(Error::bad_input("it has no @TABLE or @TREE section")),
        };
        if graph.next_state(|_, _| 0) != 0 {
            return Err(Error::bad_input(
                "it brings cells to life in empty space; state 0 must stay 0 among others of state 0",
            ));
        }
        let (name, states) = (self.name.clone(), graph.states as u16);
        let mut transition = match as_tests(&graph) {
            Some((tests, next)) => {
                Transition::new(name, states, Kind::Block(tests), |state, [a, b]| {
                    next[usize::from(state)][usize::from(a) + 2 * usize::from(b)]
                })
            }
            None => {
                let source = Source::File { graph: graph.into(), symmetries };
                Transition::of_graph(name, states, GraphRule::new(source))
            }
        };
        transition.colours = self.colours(states.into());
        transition.state_names = self.state_names(states.into());
        transition.file = Some(self.clone());
        Ok(transition)
    }

    /// The lines of the first section with this heading, without comments or blank lines.
    fn section(&self, wanted: &str) -> impl Iterator<Item = NumberedLine<'_>> {
        let lines = (self.line_number + 1..).zip(self.body.lines());
        let lines = lines.skip_while(move |(_, line)| heading(line) != wanted).skip(1);
        let lines = lines.take_while(|(_, line)| !line.starts_with('@'));

        let code =
            lines.map(|(number, line)| (number, line.split('#').next().unwrap_or(line).trim()));
        code.filter(|(_, line)| !line.is_empty())
    }

    /// A line that is not understood only leaves its state with the default colour, as in Golly.
    fn colours(&self, states: usize) -> Vec<Colour> {
        let gradient = |[from, to]: [Colour; 2]| {
            let last = (states as i32 - 2).max(1);
            let part = |at: i32, i: usize| {
                (i32::from(from[i]) + (i32::from(to[i]) - i32::from(from[i])) * at / last) as u8
            };
            (0..states as i32 - 1).map(|at| [0, 1, 2].map(|i| part(at, i))).collect::<Vec<_>>()
        };
        let mut colours = gradient(DEFAULT_GRADIENT);
        for (_, line) in self.section("@COLORS") {
            let numbers = line.split_whitespace().map_while(|word| word.parse::<u8>().ok());
            match numbers.take(6).collect::<Vec<_>>()[..] {
                [r, g, b, last_r, last_g, last_b] => {
                    colours = gradient([[r, g, b], [last_r, last_g, last_b]]);
                }
                [state @ 1..=255, r, g, b, ..] if usize::from(state) < states => {
                    colours[usize::from(state) - 1] = [r, g, b];
                }
                _ => {}
            }
        }
        // The cells of a rule of two states are shaded by their density.
        if states == 2 { Vec::new() } else { colours }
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

fn heading(line: &str) -> &str {
    line.split([' ', '#']).next().unwrap_or_default()
}

fn at_line(number: u64) -> impl Fn(Error) -> Error {
    move |error| error.at(format_args!("line {number}"))
}

/// Golly ignores whatever follows a number, as in `1]`. Further digits are refused, since it would read
/// `1-3` as only 1.
fn leading_number<T: std::str::FromStr>(word: &str) -> Option<T> {
    word.trim_end_matches(|c: char| !c.is_ascii_digit()).parse().ok()
}

fn parse_state_count(text: &str) -> Result<u16> {
    let states = text
        .split_whitespace()
        .next()
        .and_then(leading_number)
        .filter(|states| (2..=256).contains(states));
    states.ok_or_else(|| Error::bad_input("a rule has from 2 to 256 states"))
}
