//! Golly's `.rule` files. `docs/rules.md` shows how they are written.
//!
//! A file is a row of *sections*, each of which starts with a line such as `@TABLE`. The first table or tree
//! becomes a decision graph. `@COLORS`, `@ICONS` and `@NAMES` describe the states, and other sections are only kept.

mod appearance;
mod first_match;
mod symmetry;
mod table;
mod tree;

#[cfg(test)]
mod tests;

use super::graph::{GraphRule, Source, as_tests};
use super::{Kind, Rule, RuleText, Transition, is_rule_name};
use crate::error::{Error, Result, quote};
use crate::runtime::beyond_plain_life;

/// The most bytes in a rule file. The largest that comes with Golly has 0.6 MB.
pub const MAX_RULE_FILE_BYTES: usize = 16 << 20;

/// A line's number in its file, and its text.
type NumberedLine<'a> = (u64, &'a str);

impl RuleText {
    pub fn compile(&self) -> Result<Rule> {
        beyond_plain_life();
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
        transition.appearance = self.appearance(states.into());
        transition.file = Some(self.clone());
        Ok(transition)
    }

    /// The lines of the first section with this heading, without comments or blank lines.
    fn section(&self, wanted: &str) -> impl Iterator<Item = NumberedLine<'_>> {
        let lines = self.section_with_comments(wanted);
        let code =
            lines.map(|(number, line)| (number, line.split('#').next().unwrap_or(line).trim()));
        code.filter(|(_, line)| !line.is_empty())
    }

    /// Copies those of another rule's sections that this one lacks.
    pub fn add_sections_of(&mut self, other: &Self, headings: [&str; 2]) {
        for wanted in headings {
            let lines: Vec<_> = other.section_with_comments(wanted).map(|(_, line)| line).collect();
            if !lines.is_empty() && !self.body.lines().any(|line| heading(line) == wanted) {
                self.body += &format!("\n{wanted}\n{}\n", lines.join("\n"));
            }
        }
    }

    fn section_with_comments(&self, wanted: &str) -> impl Iterator<Item = NumberedLine<'_>> {
        let lines = (self.line_number + 1..).zip(self.body.lines());
        let lines = lines.skip_while(move |(_, line)| heading(line) != wanted).skip(1);
        lines.take_while(|(_, line)| !line.starts_with('@'))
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
