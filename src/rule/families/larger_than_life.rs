//! Rules that count a wide neighbourhood: Larger than Life (`R5,C0,M1,S34..58,B34..45,NM`,
//! `5,34,45,34,58` or `r5b34t45s34t58`), and HROT (`R5,C2,S33-57,B34-45`), which takes lists and
//! leaves the centre out.

use super::generations::with_ageing;
use crate::error::{Error, Result, quote};
use crate::rule::range::{Counts, RangeTest, Shape};
use crate::rule::{Kind, StateSet, Transition};

const LONGEST_RANGE: u32 = 500;
const SHAPES: [(&str, Shape); 3] =
    [("M", Shape::Moore), ("N", Shape::VonNeumann), ("C", Shape::Circular)];

struct Fields {
    range: u32,
    states: u32,
    /// The `M` field, which is 1 if the centre counts. HROT has no such field.
    middle: Option<u32>,
    survival: Counts,
    birth: Counts,
    shape: (&'static str, Shape),
}

pub fn parse(text: &str) -> Option<Result<Transition>> {
    let text = text.to_ascii_uppercase();
    let text = from_catagolue(&text).unwrap_or(text);
    let items: Vec<_> = text.split(',').collect();
    let numbers: Option<Vec<u32>> = items.iter().map(|item| item.parse().ok()).collect();
    if let Some(&[range, b0, b1, s0, s1]) = numbers.as_deref() {
        return parse(&format!("R{range},C0,M1,S{s0}..{s1},B{b0}..{b1},NM"));
    }
    let range = items[0].strip_prefix('R').filter(|_| items.len() > 1)?.parse().ok()?;
    Some(Fields::parse(range, &items[1..]).and_then(Fields::transition))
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

impl Fields {
    fn parse(range: u32, items: &[&str]) -> Result<Self> {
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
        let letter = field('N').unwrap_or("M".into());
        let shape = SHAPES.into_iter().find(|&(known, _)| known == letter).ok_or_else(|| {
            Error::bad_input(format_args!(
                "the neighbourhood {} is not supported; use NM (Moore), NN (von Neumann) or NC \
                 (circular)",
                quote(&format!("N{letter}"))
            ))
        })?;
        let is_classic = middle <= Some(1) && survival.len() == 1 && birth.len() == 1;
        if items.next().is_some() || (middle.is_some() && !is_classic) {
            return Err(malformed());
        }
        Ok(Self { range, states, middle, survival, birth, shape })
    }

    fn transition(self) -> Result<Transition> {
        let (range, (_, shape)) = (self.range, self.shape);
        if !(1..=LONGEST_RANGE).contains(&range) {
            return Err(Error::bad_input(format_args!("the range runs from 1 to {LONGEST_RANGE}")));
        }
        if self.states > 256 {
            return Err(Error::bad_input("it must have at most 256 states"));
        }
        let uncounted_centre = u32::from(self.middle != Some(1));
        let most = shape.cells(range) - uncounted_centre;
        if self.survival.iter().chain(&self.birth).any(|counts| *counts.end() > most) {
            return Err(Error::bad_input(format_args!(
                "the neighbourhood has {most} cells, so counts run from 0 to {most}"
            )));
        }
        let survival = self.survival.iter();
        let survival = survival
            .map(|counts| counts.start() + uncounted_centre..=counts.end() + uncounted_centre);
        let passing = [self.birth.clone(), survival.collect()];
        let test = RangeTest { counted: StateSet::of([1]), range, shape, passing };
        Ok(with_ageing(self.name(), self.states.max(2) as u16, Kind::Range(test)))
    }

    fn name(&self) -> String {
        let (range, (letter, shape)) = (self.range, self.shape);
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
            (None, states) if shape == Shape::Moore => format!("R{range},C{states},{lists}"),
            (None, states) => format!("R{range},C{states},{lists},N{letter}"),
        }
    }
}

/// Reads `3,5-9` or `5..9`, and sorts and merges it.
fn parse_counts(list: &str) -> Result<Counts> {
    let mut spans = Vec::new();
    for item in list.split_terminator(',') {
        let (first, last) = item.split_once("..").or(item.split_once('-')).unwrap_or((item, item));
        let (first, last) = (number(first)?, number(last)?);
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
