//! The themes that people choose among, and their names.

use crate::error::{Error, Result, quote, simplify};
use std::fmt;
use std::str::FromStr;

/// The colours of a board. It is read from its name, or from two colours, each by its CSS name or six digits.
///
/// ```
/// use cellwright::Theme;
///
/// assert_eq!("print".parse::<Theme>()?, Theme::Print);
/// assert_eq!("navy,#ffd700".parse::<Theme>()?, Theme::Own { ground: [0, 0, 128], alive: [255, 215, 0] });
/// # Ok::<(), cellwright::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Theme {
    /// Bright cells on a dark ground, unless the rule's file has a ground of its own.
    #[default]
    Dark,
    /// Black cells on white.
    Light,
    /// Golds and reds on black.
    Ember,
    /// Pale cyan on deep blue.
    Ocean,
    /// Dark ink on cream.
    Paper,
    /// Masataka Okabe and Kei Ito's colours, which colour-blind people can tell apart, for up to eight live states.
    ColourBlind,
    /// Only greys on white, whatever the rule.
    Print,
    /// Any two colours, as red, green and blue.
    Own {
        /// The colour of the dead cells.
        ground: [u8; 3],
        /// The colour of the live ones.
        alive: [u8; 3],
    },
}

impl Theme {
    /// The themes that have names.
    pub const NAMED: [(&str, Self); 7] = [
        ("dark", Self::Dark),
        ("light", Self::Light),
        ("ember", Self::Ember),
        ("ocean", Self::Ocean),
        ("paper", Self::Paper),
        ("colour-blind", Self::ColourBlind),
        ("print", Self::Print),
    ];
}

/// Reads a colour's name, such as `gold`, or its digits, such as `#ffd700`.
pub fn colour_named(text: &str) -> Option<[u8; 3]> {
    let text = text.trim();
    let Some(digits) = text.strip_prefix('#') else {
        let named = csscolorparser::NAMED_COLORS
            .entries()
            .find(|(name, _)| name.as_str().eq_ignore_ascii_case(text));
        return named.map(|(_, &colour)| colour);
    };
    let [_, colour @ ..] =
        u32::from_str_radix(digits, 16).ok().filter(|_| digits.len() == 6)?.to_be_bytes();
    Some(colour)
}

impl FromStr for Theme {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let wanted = simplify(text).replace("color", "colour");
        let named = Self::NAMED.into_iter().find(|(name, _)| simplify(name) == wanted);
        let own = || {
            let (ground, alive) = text.split_once(',')?;
            Some(Self::Own { ground: colour_named(ground)?, alive: colour_named(alive)? })
        };
        named.map(|(_, theme)| theme).or_else(own).ok_or_else(|| {
            Error::bad_input(format_args!(
                "{} is not {}, or two colours such as navy,#ffd700",
                quote(text),
                Self::NAMED.map(|(name, _)| name).join(", ")
            ))
        })
    }
}

impl fmt::Display for Theme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Own { ground, alive } => write!(f, "{},{}", in_digits(ground), in_digits(alive)),
            _ => f.write_str(Self::NAMED.iter().find(|(_, it)| it == self).map_or("", |it| it.0)),
        }
    }
}

pub fn in_digits([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
