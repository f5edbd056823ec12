//! The `@TABLE` section: three settings, then variables and transitions.
//!
//! A *transition* lists the states of a cell and its neighbours, and then the cell's next state. A
//! *variable* stands for any of its states. One that stands twice in a transition is *bound*, and has the
//! same state in each place.

use super::first_match::Matcher;
use super::symmetry::{Neighbourhood, Symmetry};
use super::{NumberedLine, at_line, leading_number, parse_state_count};
use crate::error::{Error, Result, quote};
use crate::rule::StateSet;
use crate::rule::graph::{Graph, Offset};
use std::collections::BTreeMap;

/// The most transitions, once bound variables and symmetries have been written out.
const MAX_EXPANDED: u64 = 1 << 20;
/// The entries in a transition of the largest neighbourhood.
const LONGEST_LINE: usize = 10;

/// Returns the graph, and where each declared symmetry sends its cells.
pub fn read<'a>(
    lines: impl Iterator<Item = NumberedLine<'a>>,
) -> Result<(Graph, Vec<Vec<Offset>>)> {
    // As in Golly, a setting holds for the whole table, wherever it stands, and the last one wins.
    let (mut settings, mut others) = (Settings::default(), Vec::new());
    for (number, line) in lines {
        if !settings.read(number, line).map_err(at_line(number))? {
            others.push((number, line));
        }
    }
    let mut table = settings.into_table(others.first().map(|&(number, _)| number))?;
    for (number, line) in others {
        table.read(line).map_err(at_line(number))?;
    }
    let Table { ring, symmetry, matcher, .. } = table;
    let order = matcher.order(ring.len());
    let cells = |places: &Vec<usize>| {
        [(0, 0)].into_iter().chain(order.iter().map(|&at| ring[places[at]])).collect()
    };
    let symmetries: Vec<Vec<_>> = symmetry.moves.iter().map(cells).collect();
    Ok((matcher.into_graph(symmetries[0].clone(), &order, symmetry.permutes)?, symmetries))
}

#[derive(Default)]
struct Settings<'a> {
    states: Option<u16>,
    neighbourhood: Option<&'static Neighbourhood>,
    symmetry: Option<NumberedLine<'a>>,
}

impl<'a> Settings<'a> {
    /// Says whether the line is a setting.
    fn read(&mut self, number: u64, line: &'a str) -> Result<bool> {
        let (name, value) = line.split_once(':').unwrap_or_default();
        match name.trim().to_ascii_lowercase().as_str() {
            "n_states" => self.states = Some(parse_state_count(value)?),
            "neighborhood" | "neighbourhood" => {
                self.neighbourhood = Some(Neighbourhood::named(value.trim())?);
            }
            "symmetries" => self.symmetry = Some((number, value.trim())),
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// `first_line` is the number of the first line that is no setting.
    fn into_table(self, first_line: Option<u64>) -> Result<Table<'a>> {
        let Self { states: Some(states), neighbourhood: Some(neighbourhood), symmetry: Some(line) } =
            self
        else {
            let fault =
                Error::bad_input("a table must start with n_states, neighborhood and symmetries");
            return Err(first_line.map_or(fault.clone(), |number| at_line(number)(fault)));
        };
        let symmetry = neighbourhood.symmetry(line.1).map_err(at_line(line.0))?;
        let (ring, variables) = (neighbourhood.ring, BTreeMap::new());
        Ok(Table { states, ring, symmetry, variables, expanded: 0, matcher: Matcher::new(states) })
    }
}

struct Table<'a> {
    states: u16,
    ring: &'static [Offset],
    symmetry: Symmetry,
    /// Each variable's states in the order in which they were first listed, and the same as a set.
    variables: BTreeMap<&'a str, (Vec<u8>, StateSet)>,
    expanded: u64,
    matcher: Matcher,
}

impl<'a> Table<'a> {
    fn read(&mut self, line: &'a str) -> Result<()> {
        let words =
            |text: &'a str| text.split([',', ' ', '=', '{', '}']).filter(|word| !word.is_empty());
        if let Some((keyword, definition)) = line.split_once(' ')
            && keyword.eq_ignore_ascii_case("var")
        {
            return self.define(words(definition));
        }
        let wanted = self.ring.len() + 2;
        let digits = line.bytes().take_while(u8::is_ascii_digit).count();
        let entries: Vec<_> = match self.states <= 10 && digits >= wanted {
            true => (0..digits).map(|at| &line[at..=at]).take(LONGEST_LINE + 1).collect(),
            false => {
                line.split([',', ' ']).filter(|it| !it.is_empty()).take(LONGEST_LINE + 1).collect()
            }
        };
        // Golly ignores what follows the next state. A line that fits a larger neighbourhood is refused all
        // the same, since the table then declares the wrong one.
        let states = entries.iter().take_while(|entry| self.states_of(entry).is_ok()).count();
        if entries.len() < wanted || states > wanted && Neighbourhood::any_has(states - 2) {
            return Err(Error::bad_input(format_args!(
                "{} does not have {wanted} entries: the cell, its neighbours and its next state",
                quote(line)
            )));
        }
        self.add_transition(&entries[..wanted])
    }

    fn define(&mut self, mut words: impl Iterator<Item = &'a str>) -> Result<()> {
        let (name, mut states, mut is_listed) =
            (words.next().unwrap_or_default(), Vec::new(), [false; 256]);
        for word in words {
            let listed = match self.variables.get(word) {
                Some((states, _)) => &states[..],
                None => &[self.state(word)?],
            };
            states.extend(
                listed
                    .iter()
                    .filter(|&&it| !std::mem::replace(&mut is_listed[usize::from(it)], true)),
            );
        }
        if states.is_empty() {
            return Err(Error::bad_input("write a variable as `var a={0,1}`"));
        }
        let set = StateSet::of(states.iter().copied());
        self.variables.insert(name, (states, set));
        Ok(())
    }

    fn state(&self, word: &str) -> Result<u8> {
        let state = leading_number::<u16>(word).filter(|&state| state < self.states);
        state.map(|state| state as u8).ok_or_else(|| {
            let (word, last) = (quote(word), self.states - 1);
            Error::bad_input(format_args!("{word} is no variable, and no state from 0 to {last}"))
        })
    }

    fn states_of(&self, word: &str) -> Result<StateSet> {
        match self.variables.get(word) {
            Some(&(_, set)) => Ok(set),
            None => self.state(word).map(|state| StateSet::of([state])),
        }
    }

    fn add_transition(&mut self, entries: &[&str]) -> Result<()> {
        let mut sets =
            entries.iter().map(|word| self.states_of(word)).collect::<Result<Vec<_>>>()?;
        let stands_twice = |name: &&str| entries.iter().filter(|other| *other == name).count() > 1;
        let mut bound: Vec<_> = entries.iter().copied().filter(stands_twice).collect();
        bound.retain(|name| self.variables.contains_key(name));
        // The first match wins, so the order of the expansion matters. The first name varies fastest.
        bound.sort_unstable();
        bound.dedup();
        let last = entries.len() - 1;
        if !bound.contains(&entries[last]) && sets[last].iter().count() > 1 {
            return Err(Error::bad_input(format_args!(
                "the next state {} is a variable that stands nowhere else in the line",
                quote(entries[last])
            )));
        }
        let choices: Vec<_> = bound.iter().map(|name| &self.variables[name].0).collect();
        let cases = choices.iter().map(|states| states.len() as u64).product::<u64>();
        let moves =
            if self.symmetry.permutes { &self.symmetry.moves[..1] } else { &self.symmetry.moves };
        self.expanded += cases * moves.len() as u64;
        if self.expanded > MAX_EXPANDED {
            return Err(Error::past_a_limit(
                "its bound variables and symmetries expand past the limit of 2^20 transitions",
            ));
        }
        for mut case in 0..cases as usize {
            for (name, states) in bound.iter().zip(&choices) {
                let places = sets.iter_mut().zip(entries).filter(|(_, entry)| *entry == name);
                places.for_each(|(set, _)| *set = StateSet::of([states[case % states.len()]]));
                case /= states.len();
            }
            let next = sets[last].iter().next().unwrap_or_default();
            for places in moves {
                let neighbours = places.iter().map(|&place| sets[1 + place]);
                self.matcher.add([sets[0]].into_iter().chain(neighbours), next);
            }
        }
        Ok(())
    }
}
