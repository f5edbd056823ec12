//! The `N` field of a wide rule: a letter for a shape, or the weights of a custom one.

use crate::error::{Error, Result, quote};
use crate::rule::range::{RangeTest, Tiling};
use crate::rule::shape::Shape;

const LONGEST_RANGE: u32 = 500;
/// The GPU looks each count up in a table.
const HIGHEST_COUNT: i64 = 1 << 24;

/// A test of this neighbourhood, which no count passes yet. `field` is in upper case, and follows the `N`.
pub fn parse(field: &str, range: u32, states: u32) -> Result<RangeTest> {
    let (letter, rest) = field.split_at_checked(1).unwrap_or_default();
    let longest = match letter {
        "L" => LONGEST_RANGE / 2,
        "G" => 50,
        _ => LONGEST_RANGE,
    };
    if !(1..=longest).contains(&range) {
        return Err(Error::bad_input(format_args!("the range runs from 1 to {longest}")));
    }
    let (digits, tiling) = match (rest.strip_suffix('H'), rest.strip_suffix('L'), letter) {
        (Some(digits), _, "@" | "W") => (digits, Tiling::Hexagonal),
        (_, Some(digits), "@" | "W") => (digits, Tiling::Triangular),
        (.., "H" | "A" | "3") => (rest, Tiling::Hexagonal),
        (.., "L") => (rest, Tiling::Triangular),
        _ => (rest, Tiling::Square),
    };
    let (cells, mut state_weights) =
        ((2 * range as usize + 1).pow(2), RangeTest::ONLY_STATE_1.to_vec());
    let shape = match (letter, digits) {
        ("M", "") => Shape::Moore,
        ("N", "") => Shape::VonNeumann,
        ("C", "") => Shape::Circular,
        ("2", "") => Shape::Euclidean,
        ("+", "") => Shape::Cross,
        ("B", "") => Shape::Checkerboard,
        ("D", "") => Shape::AlignedCheckerboard,
        ("X", "") => Shape::Saltire,
        ("*", "") => Shape::Star,
        ("#", "") => Shape::Hash,
        ("H", "") => Shape::Hexagonal,
        ("A", "") => Shape::Asterisk,
        ("3", "") => Shape::Tripod,
        ("L", "") => Shape::Triangular,
        ("G", "") => Shape::Gaussian,
        ("@", _) => custom(digits, cells)?,
        ("W", _) => {
            let (places, of_states) = digits.split_once(',').unzip();
            if let Some(digits) = of_states {
                state_weights = hexadecimal(digits, &[states as usize], "the states' weights")?;
            }
            weighted(places.unwrap_or(digits), cells)?
        }
        _ => {
            return Err(Error::bad_input(format_args!(
                "{} is no neighbourhood; after N, write one of M N C 2 + B D X * # H A 3 L G, or @ or W \
                 and their digits",
                quote(&format!("N{field}"))
            )));
        }
    };
    let range = if shape == Shape::Triangular { 2 * range } else { range };
    let ([negative, positive], heaviest) = (shape.sums(range), state_weights.iter().max());
    if i64::from(positive - negative) * i64::from(*heaviest.unwrap_or(&1)) > HIGHEST_COUNT {
        return Err(Error::past_a_limit("its weights add up to more than the limit of 2^24"));
    }
    Ok(RangeTest { range, shape, tiling, state_weights, passing: Default::default() })
}

/// Reads a bit for each cell but the centre.
fn custom(digits: &str, cells: usize) -> Result<Shape> {
    let digits = hexadecimal(digits, &[cells / 4], "a custom neighbourhood's cells")?;
    let bits =
        digits.into_iter().flat_map(|digit| [3, 2, 1, 0].map(|bit| (digit >> bit & 1) as i8));
    let mut weights: Vec<_> = bits.collect();
    weights.insert(cells / 2, 1);
    Ok(Shape::Listed(weights.into()))
}

/// Reads one or two digits for each cell. The highest bit is a minus sign.
fn weighted(digits: &str, cells: usize) -> Result<Shape> {
    let digits = hexadecimal(digits, &[cells, 2 * cells], "the cells' weights")?;
    let weight = |digits: &[u8]| {
        let size = digits[1..].iter().fold(digits[0] & 7, |size, digit| size << 4 | digit) as i8;
        if digits[0] < 8 { size } else { -size }
    };
    Ok(Shape::Listed(digits.chunks(digits.len() / cells).map(weight).collect()))
}

fn hexadecimal(text: &str, lengths: &[usize], what: &str) -> Result<Vec<u8>> {
    let digits: Option<Vec<_>> =
        text.chars().map(|c| c.to_digit(16).map(|digit| digit as u8)).collect();
    digits.filter(|digits| lengths.contains(&digits.len())).ok_or_else(|| {
        let lengths = lengths.iter().map(usize::to_string).collect::<Vec<_>>().join(" or ");
        Error::bad_input(format_args!("{what} take {lengths} hexadecimal digits here"))
    })
}
