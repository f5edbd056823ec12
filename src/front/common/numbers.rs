//! Numbers as people type and read them.

use crate::Soup;
#[cfg(feature = "cli")]
use std::num::NonZero;
use std::time::Duration;

pub fn count(text: &str) -> Result<u128, String> {
    crate::count::parse_count(text)
        .ok_or_else(|| "write a whole number below 2^128, such as 1000, 1_000, 1e6 or 2^40".into())
}

#[cfg(feature = "cli")]
pub fn positive(text: &str) -> Result<NonZero<u128>, String> {
    NonZero::new(count(text)?).ok_or_else(|| "it must be at least 1".into())
}

#[cfg(feature = "cli")]
pub fn count_u64(text: &str) -> Result<u64, String> {
    count(text)?.try_into().map_err(|_| "it must be below 2^64".into())
}

#[cfg(feature = "cli")]
pub fn positive_u64(text: &str) -> Result<u64, String> {
    positive(text)?.get().try_into().map_err(|_| "it must be below 2^64".into())
}

#[cfg(feature = "cli")]
pub fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or_else(|| "write seconds, such as 600 or 0.5".into())
}

/// Reads a density, or all of `FIRST:LAST:STEP`.
#[cfg(feature = "cli")]
pub fn densities(text: &str) -> Result<Vec<f64>, String> {
    // Whole numbers of such parts add up exactly, so that three steps of 0.1 give the very same
    // number as 0.3.
    const PARTS: f64 = 1e12;
    const MOST: u64 = 10_000;
    let density = |text| Ok(soup_of_density(text)?.density().unwrap_or_default());
    let numbers = text.split(':').map(density).collect::<Result<Vec<_>, String>>()?;
    match numbers.iter().map(|number| (number * PARTS).round() as u64).collect::<Vec<_>>()[..] {
        [_] => Ok(numbers),
        [first, last, step] if step > 0 && first <= last && (last - first) / step <= MOST => {
            Ok((first..=last).step_by(step as usize).map(|parts| parts as f64 / PARTS).collect())
        }
        _ => Err(format!("write FIRST:LAST:STEP, such as 0.1:0.5:0.05, with up to {MOST} steps")),
    }
}

/// Reads `0.37` or `37%`.
pub fn soup_of_density(text: &str) -> Result<Soup, String> {
    let text = text.trim();
    // Moving the decimal point in the text makes 37% the very same number as 0.37.
    let decimal =
        text.strip_suffix('%').map_or(text.into(), |percent| format!("{}e-2", percent.trim()));
    let density = decimal.parse().map_err(|_| "write a density such as 0.37 or 37%")?;
    Soup::with_density(density).map_err(|error| error.to_string())
}

#[cfg(feature = "cli")]
pub fn threads(text: &str) -> Result<NonZero<usize>, String> {
    let threads = text.parse().ok().filter(|threads: &NonZero<usize>| threads.get() <= 1024);
    threads.ok_or_else(|| "write a number of threads from 1 to 1024".into())
}

/// Reads `500M`, `1.5 GiB` or `64kb`. Each unit is 1024 of the one before.
#[cfg(feature = "cli")]
pub fn bytes(text: &str) -> Result<u64, String> {
    let text = text.to_ascii_uppercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = unit.strip_suffix("IB").or(unit.strip_suffix('B')).unwrap_or(unit);
    let power = ["K", "M", "G", "T"].iter().position(|&known| known == unit);
    let bytes = number.trim().parse::<f64>().ok().zip(power);
    let bytes = bytes.map(|(number, power)| number * 1024_f64.powi(power as i32 + 1));
    let bytes = bytes.filter(|bytes| *bytes >= 1.0).map(|bytes| bytes as u64);
    bytes.ok_or_else(|| "write a size with its unit, such as 500M or 4G".into())
}

pub fn milliseconds(text: &str) -> Result<Duration, String> {
    const ONE_DAY: f64 = 86_400_000.0;
    let milliseconds = text.parse().ok().filter(|value: &f64| (0.0..=ONE_DAY).contains(value));
    let milliseconds = milliseconds.ok_or("write milliseconds, from 0 to 86400000")?;
    Ok(Duration::from_secs_f64(milliseconds.abs() / 1000.0))
}

/// Writes a number with its SI prefix, such as `36.3 T`.
#[cfg(feature = "cli")]
pub fn with_prefix(value: f64) -> String {
    let prefixes = [(1e15, "P"), (1e12, "T"), (1e9, "G"), (1e6, "M")];
    let (unit, prefix) =
        prefixes.into_iter().find(|&(unit, _)| value >= unit).unwrap_or((1e3, "k"));
    format!("{:.1} {prefix}", value / unit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_exact() {
        let good =
            [("0", 0), ("1_000", 1000), ("1e6", 1_000_000), ("2.5e3", 2500), ("2^40", 1 << 40)];
        for (text, value) in good.into_iter().chain([("1e30", 10_u128.pow(30))]) {
            assert_eq!(count(text), Ok(value));
        }
        for text in ["", "-1", "1.5", "1.25e1", "1e-3", "2^128", "1e39", "ten", "1,000", "e3"] {
            assert!(count(text).is_err(), "{text}");
        }
    }

    #[test]
    fn the_sides_of_a_board_are_counts() {
        let size = |text: &str| text.parse::<crate::Size>().ok();
        assert_eq!(size(" 2^6 x 1e2"), Some(crate::Size::new(64, 100).unwrap()));
        assert_eq!(["2^64", "1.5e0", "1e2x"].map(size), [None; 3]);
    }

    #[test]
    fn a_range_has_the_densities_that_a_person_would_type() {
        for text in ["0.1:40%:0.1", " 0.1:40% :0.1"] {
            assert_eq!(densities(text), Ok(vec![0.1, 0.2, 0.3, 0.4]));
        }
        for text in ["0.1:0.5", "0.5:0.1:0.1", "0:1:0", "0:2:1", "0:1:1e-9"] {
            assert!(densities(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_size_needs_its_unit() {
        assert_eq!(["64kb", "500M", "1.5 GiB"].map(bytes), [64 << 10, 500 << 20, 3 << 29].map(Ok));
        for text in ["500", "500B", "G", "-1G", "0M", "4X", "nanG"] {
            assert!(bytes(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_percentage_is_the_same_density() {
        assert_eq!(soup_of_density("35.7%").unwrap().density(), Some(0.357));
        for text in ["1.5", "37", "-0.1", "101%", "NaN", "%"] {
            assert!(soup_of_density(text).is_err(), "{text}");
        }
    }
}
