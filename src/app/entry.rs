//! The values that a person can type in either front, and the commands that they give.

use super::{Command, Speed};
use crate::count::parse_count;
use std::time::Duration;

const LONGEST_INTERVAL_IN_SECONDS: f64 = 86_400.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Entry {
    Generation,
    Rule,
    Interval,
    Stride,
}

impl Entry {
    pub fn name(self) -> &'static str {
        match self {
            Self::Generation => "Go to",
            Self::Rule => "Rule",
            Self::Interval => "Interval",
            Self::Stride => "Step size",
        }
    }

    pub fn examples(self) -> &'static str {
        match self {
            Self::Generation => "1e6, +10 or -5",
            Self::Rule => "B36/S23 or HighLife",
            Self::Interval => "200 ms, 2 s or 30/s",
            Self::Stride => "46 or 2^20",
        }
    }

    /// Returns the command, or else a message that says what to type.
    pub fn read(self, text: &str, context: &crate::Context) -> Result<Command, String> {
        let text = text.trim();
        let command = match self {
            Self::Rule => {
                return context.find_rule(text).map(Command::SetRule).map_err(|it| it.to_string());
            }
            Self::Generation => match (text.strip_prefix('+'), text.strip_prefix(['-', '−'])) {
                (Some(distance), _) => count(distance).map(Command::GoForwardBy),
                (_, Some(distance)) => count(distance).map(Command::GoBackBy),
                _ => count(text).map(Command::GoTo),
            },
            Self::Stride => {
                count(text).filter(|it| (1..=1 << 64).contains(it)).map(Command::SetStride)
            }
            Self::Interval => interval(text).map(|it| Command::SetSpeed(Speed::every(it))),
        };
        let wanted = match self {
            Self::Stride => "a whole number from 1 to 2^64",
            Self::Interval => "a time of up to a day",
            _ => "a whole number",
        };
        command.ok_or_else(|| format!("write {wanted}, such as {}", self.examples()))
    }
}

/// Reads a count as the window shows it too. A comma must be followed by three digits, since `1,5` may
/// be a fraction.
fn count(text: &str) -> Option<u128> {
    let is_grouped = text.split(',').skip(1).all(|group| group.len() == 3);
    parse_count(&text.trim_start_matches('×').replace(',', "")).filter(|_| is_grouped)
}

/// A number with no unit is milliseconds, as for `--interval`.
fn interval(text: &str) -> Option<Duration> {
    let text = text.to_lowercase();
    let (number, unit) = text.split_at(text.trim_end_matches(['m', 's', '/']).len());
    let number: f64 = number.trim().parse().ok()?;
    let seconds = match unit {
        "" | "ms" => number / 1000.0,
        "s" => number,
        "/s" => number.recip(),
        _ => return None,
    };
    Duration::try_from_secs_f64(seconds).ok().filter(|_| seconds <= LONGEST_INTERVAL_IN_SECONDS)
}

#[test]
fn entries_take_what_people_type_and_refuse_the_rest() {
    use Entry::*;
    for (entry, text, wanted) in [
        (Generation, " 1,000 ", "GoTo(1000)"),
        (Generation, "+ 1e1", "GoForwardBy(10)"),
        (Generation, "-5", "GoBackBy(5)"),
        (Stride, "×46", "SetStride(46)"),
        (Interval, "200", "SetSpeed(Speed(5.0))"),
        (Interval, "200 MS", "SetSpeed(Speed(5.0))"),
        (Interval, "0.5s", "SetSpeed(Speed(2.0))"),
        (Interval, "8/s", "SetSpeed(Speed(8.0))"),
        (Interval, "0", "SetSpeed(Speed(inf))"),
    ] {
        assert_eq!(format!("{:?}", entry.read(text, &crate::Context::new()).unwrap()), wanted);
    }
    for (entry, texts) in [
        (Generation, ["", "--5", "1.5", "1,5"]),
        (Stride, ["0", "-1", "2^65", "many"]),
        (Interval, ["0/s", "-1", "nan", "5 m"]),
    ] {
        texts
            .into_iter()
            .for_each(|text| assert!(entry.read(text, &crate::Context::new()).is_err(), "{text}"));
    }
}
