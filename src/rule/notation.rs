//! Reading every usual spelling of a rule, and printing Golly's canonical one.

use super::{Rule, Transition};
use crate::error::{Error, Result, quote};
use crate::space::{Edges, Grid, Size};
use std::fmt;
use std::str::FromStr;

/// Names in lower case, without spaces or punctuation.
const NAMED: [(&str, &str); 7] = [
    ("life", "b3/s23"),
    ("conwayslife", "b3/s23"),
    ("highlife", "b36/s23"),
    ("seeds", "b2/s"),
    ("daynight", "b3678/s34678"),
    ("dayandnight", "b3678/s34678"),
    ("lifewithoutdeath", "b3/s012345678"),
];

const NOT_LIFE_LIKE: &str = "only Life-like rules are supported, written as in B3/S23";

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let plain: String = text.to_lowercase().split_whitespace().collect();
        let (body, suffix) = plain.split_once(':').unzip();
        let parse = || {
            Ok(Self {
                transition: parse_transition(body.unwrap_or(&plain))?,
                grid: suffix.map(parse_grid).transpose()?,
            })
        };
        parse().map_err(|error: Error| error.at(format_args!("rule {}", quote(text.trim()))))
    }
}

fn parse_transition(text: &str) -> Result<Transition> {
    let name: String = text.chars().filter(|c| c.is_alphanumeric()).collect();
    let text = NAMED.iter().find(|(known, _)| *known == name).map_or(text, |(_, rule)| rule);
    let (birth, survival) = split_counts(text).ok_or_else(|| Error::bad_input(NOT_LIFE_LIKE))?;
    let transition = Transition { birth: parse_counts(birth)?, survival: parse_counts(survival)? };
    if transition.next(false, 0) {
        return Err(Error::bad_input("rules with B0 are not supported"));
    }
    Ok(transition)
}

/// The text of the birth counts and of the survival counts.
fn split_counts(text: &str) -> Option<(&str, &str)> {
    fn split(rest: &str, letter: char) -> (&str, &str) {
        let (first, second) = rest.split_once(letter).unwrap_or((rest, ""));
        (first.strip_suffix(['/', '_']).unwrap_or(first), second)
    }
    if let Some(rest) = text.strip_prefix('b') {
        return Some(split(rest, 's'));
    }
    let (survival, birth) = match text.strip_prefix('s') {
        Some(rest) => split(rest, 'b'),
        None => text.split_once('/')?,
    };
    Some((birth, survival))
}

fn parse_counts(digits: &str) -> Result<u16> {
    digits.chars().try_fold(0, |counts, digit| match digit.to_digit(10) {
        Some(9) => Err(Error::bad_input("a cell has only 8 neighbours, so counts run from 0 to 8")),
        Some(count) => Ok(counts | 1 << count),
        None => Err(Error::bad_input(NOT_LIFE_LIKE)),
    })
}

fn parse_grid(suffix: &str) -> Result<Grid> {
    let unsupported = || {
        Error::bad_input(
            "the supported grids are :Pwidth,height (dead edges) and :Twidth,height (wrapped), \
             with both sides finite",
        )
    };
    let (edges, sides) = match suffix.split_at_checked(1) {
        Some(("p", sides)) => (Edges::Dead, sides),
        Some(("t", sides)) => (Edges::Wrap, sides),
        _ => return Err(unsupported()),
    };
    let (width, height) = sides.split_once(',').unwrap_or((sides, sides));
    match (width.parse(), height.parse()) {
        (Ok(0), Ok(0)) => Ok(Grid::PLANE),
        (Ok(width @ 1..), Ok(height @ 1..)) => Ok(Grid::finite(Size::new(width, height)?, edges)),
        _ => Err(unsupported()),
    }
}

impl fmt::Display for Transition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (label, alive) in [("B", false), ("/S", true)] {
            f.write_str(label)?;
            (0..=8).filter(|&n| self.next(alive, n)).try_for_each(|n| write!(f, "{n}"))?;
        }
        Ok(())
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.transition)?;
        let Some(size) = self.grid().size() else { return Ok(()) };
        let letter = match self.grid().edges() {
            Edges::Dead => 'P',
            Edges::Wrap => 'T',
        };
        write!(f, ":{letter}{},{}", size.width(), size.height())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_have_one_canonical_form() {
        for (spelling, canonical) in [
            ("23/3", "B3/S23"),
            ("b3s23", "B3/S23"),
            ("S23/B3", "B3/S23"),
            ("B33/S32", "B3/S23"),
            ("B3_S23", "B3/S23"),
            (" Conway's Life ", "B3/S23"),
            ("Day & Night", "B3678/S34678"),
            ("B234", "B234/S"),
            ("B2/S", "B2/S"),
            ("/2", "B2/S"),
            ("3/23", "B23/S3"),
            ("Life:t10", "B3/S23:T10,10"),
            ("B3/S23:P30,20", "B3/S23:P30,20"),
            ("B3/S23:T0,0", "B3/S23"),
        ] {
            assert_eq!(spelling.parse::<Rule>().unwrap().to_string(), canonical, "{spelling}");
        }
    }

    #[test]
    fn a_refusal_names_the_rule_and_the_cause() {
        for (rule, cause) in [
            ("B9/S23", "0 to 8"),
            ("B03/S23", "B0"),
            ("", "Life-like"),
            ("23", "Life-like"),
            ("B3/23", "Life-like"),
            ("345/2/4", "Life-like"),
            ("B2/S34H", "Life-like"),
            ("B2-a/S12", "Life-like"),
            ("LifeHistory", "Life-like"),
            ("B3/S23:", "grids"),
            ("B3/S23:é", "grids"),
            ("B3/S23:K10,8*", "grids"),
            ("B3/S23:T0,30", "finite"),
            ("B3/S23:T30+1,30", "grids"),
        ] {
            let message = rule.parse::<Rule>().unwrap_err().to_string();
            assert!(message.contains(rule) && message.contains(cause), "{message}");
        }
    }
}
