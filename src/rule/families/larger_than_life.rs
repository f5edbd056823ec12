//! Rules that count a wide neighbourhood: Larger than Life (`R5,C0,M1,S34..58,B34..45,NM`,
//! `5,34,45,34,58` or `r5b34t45s34t58`), and HROT (`R5,C2,S33-57,B34-45`), which takes lists and
//! leaves the centre out.

use super::generations::with_ageing;
use super::neighbourhoods;
use crate::error::{Error, Result};
use crate::rule::range::Counts;
use crate::rule::{Kind, Transition};

struct Fields {
    range: u32,
    states: u32,
    /// The `M` field, which is 1 if the centre counts. HROT has no such field.
    middle: Option<u32>,
    survival: Counts,
    birth: Counts,
    /// What follows the `N`.
    neighbourhood: String,
}

pub fn parse(text: &str) -> Option<Result<Transition>> {
    let text = text.to_ascii_uppercase();
    let text = from_catagolue(&text).unwrap_or(text);
    let (counts, neighbourhood) = text.split_once(",N").unwrap_or((&text, "M"));
    let items: Vec<_> = counts.split(',').collect();
    let numbers: Option<Vec<u32>> = items.iter().map(|item| item.parse().ok()).collect();
    if let Some(&[range, b0, b1, s0, s1]) = numbers.as_deref().filter(|_| counts == text) {
        return parse(&format!("R{range},C0,M1,S{s0}..{s1},B{b0}..{b1},NM"));
    }
    let range = items[0].strip_prefix('R').filter(|_| items.len() > 1)?.parse().ok()?;
    Some(Fields::parse(range, &items[1..], neighbourhood).and_then(Fields::transition))
}

/// Respells `R5B34T45S34T58`, which has `G4` in front for four states, and counts the centre.
fn from_catagolue(text: &str) -> Option<String> {
    let letters: String = text.chars().filter(|c| !c.is_ascii_digit()).collect();
    let mut numbers: Vec<_> = text.split(|c: char| !c.is_ascii_digit()).collect();
    if letters == "RBTST" {
        numbers.insert(1, "0");
    }
    match (letters.as_str(), &numbers[..]) {
        ("RBTST" | "GRBTST", ["", states, range, b0, b1, s0, s1]) => {
            Some(format!("R{range},C{states},M1,S{s0}..{s1},B{b0}..{b1},NM"))
        }
        _ => None,
    }
}

fn malformed() -> Error {
    Error::bad_input("write it as R5,C0,M1,S34..58,B34..45,NM or as R5,C2,S33-57,B34-45")
}

fn number(digits: &str) -> Result<u32> {
    digits.parse().map_err(|_| malformed())
}

fn count(digits: &str) -> Result<i32> {
    number(digits)?.try_into().map_err(|_| malformed())
}

impl Fields {
    fn parse(range: u32, items: &[&str], neighbourhood: &str) -> Result<Self> {
        let mut items = items.iter().copied().peekable();
        let mut field = |letter: char| {
            let first = items.next_if(|item| item.starts_with(letter))?;
            let more = std::iter::from_fn(|| {
                items.next_if(|item| item.starts_with(|c: char| c.is_ascii_digit()))
            });
            Some([&first[1..]].into_iter().chain(more).collect::<Vec<_>>().join(","))
        };
        let states = number(&field('C').ok_or_else(malformed)?)?;
        let middle = field('M').map(|digits| number(&digits)).transpose()?;
        let survival = parse_counts(&field('S').ok_or_else(malformed)?)?;
        let birth = parse_counts(&field('B').ok_or_else(malformed)?)?;
        let is_classic = middle <= Some(1) && survival.len() == 1 && birth.len() == 1;
        if items.next().is_some() || (middle.is_some() && !is_classic) {
            return Err(malformed());
        }
        Ok(Self { range, states, middle, survival, birth, neighbourhood: neighbourhood.into() })
    }

    fn transition(self) -> Result<Transition> {
        if self.states > 256 {
            return Err(Error::bad_input("it must have at most 256 states"));
        }
        let states = self.states.max(2);
        let mut test = neighbourhoods::parse(&self.neighbourhood, self.range, states)?;
        // A weighted neighbourhood gives the centre a weight of its own, whatever `M` says.
        let uncounted_centre =
            i32::from(self.middle != Some(1) && !self.neighbourhood.starts_with('W'));
        let most = test.possible_counts().end() - uncounted_centre;
        if self.survival.iter().chain(&self.birth).any(|counts| *counts.end() > most) {
            return Err(Error::bad_input(format_args!(
                "the neighbourhood has {most} cells, so counts run from 0 to {most}"
            )));
        }
        let survival = self.survival.iter();
        let survival = survival
            .map(|counts| counts.start() + uncounted_centre..=counts.end() + uncounted_centre);
        let passing = [self.birth.clone(), survival.collect()];
        test.passing = [passing.clone(), passing];
        let has_b0 = !test.keeps_empty_space();
        let blinks = has_b0 && states == 2 && !test.passes(false, true, test.count_among(1));
        let test = if states == 2 { test.against_background() } else { test };
        let mut transition = with_ageing(self.name(), states as u16, Kind::Range(test));
        transition.has_b0 = has_b0;
        transition.background_blinks = blinks;
        Ok(transition)
    }

    fn name(&self) -> String {
        let (range, letter) = (self.range, &self.neighbourhood);
        let spell = |list: &Counts| {
            let items =
                list.iter().map(|counts| match (self.middle, counts.start(), counts.end()) {
                    (Some(_), first, last) => format!("{first}..{last}"),
                    (None, first, last) if first == last => first.to_string(),
                    (None, first, last) => format!("{first}-{last}"),
                });
            items.collect::<Vec<_>>().join(",")
        };
        let lists = format!("S{},B{}", spell(&self.survival), spell(&self.birth));
        match (self.middle, self.states.max(2)) {
            (Some(middle), 2) => format!("R{range},C0,M{middle},{lists},N{letter}"),
            (Some(middle), states) => format!("R{range},C{states},M{middle},{lists},N{letter}"),
            (None, states) if letter == "M" => format!("R{range},C{states},{lists}"),
            (None, states) => format!("R{range},C{states},{lists},N{letter}"),
        }
    }
}

/// Reads `3,5-9` or `5..9`, and sorts and merges it.
fn parse_counts(list: &str) -> Result<Counts> {
    let mut spans = Vec::new();
    for item in list.split_terminator(',') {
        let (first, last) = item.split_once("..").or(item.split_once('-')).unwrap_or((item, item));
        let (first, last) = (count(first)?, count(last)?);
        if first > last {
            return Err(Error::bad_input(format_args!("the counts {item} run backwards")));
        }
        spans.push((first, last));
    }
    spans.sort_unstable();
    let mut merged = Counts::new();
    for (first, last) in spans {
        match merged.last_mut() {
            Some(open) if first <= open.end().saturating_add(1) => {
                *open = *open.start()..=last.max(*open.end());
            }
            _ => merged.push(first..=last),
        }
    }
    Ok(merged)
}
