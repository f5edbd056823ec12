//! The header line, `x = 3, y = 3, rule = B3/S23`. Other programs add fields of their own to it,
//! and cells may follow on the same line.

use super::letters::is_rle_character;
use crate::error::{Error, Result, quote};
use crate::format::text::after;

const SEPARATORS: [char; 4] = [',', ';', ' ', '\t'];

pub struct SizeLine<'a> {
    /// The width and height. A negative side, which some programs write for an unknown one, is 0.
    pub size: (u64, u64),
    /// The keys and values after the size.
    pub fields: Vec<(&'a str, &'a str)>,
    pub cells: &'a str,
}

impl<'a> SizeLine<'a> {
    pub fn parse(line: &'a str) -> Result<Self> {
        let malformed = || Error::bad_input("the header should read `x = 3, y = 3, rule = B3/S23`");
        let (width, rest) = side(line, "x").ok_or_else(malformed)?;
        let (height, mut rest) = side(rest, "y").ok_or_else(malformed)?;
        let mut fields = Vec::new();
        while let Some((key, text)) = split_key(rest) {
            let (value, further) = text.split_at(length_of_value(text));
            fields.push((key, value.trim_end_matches(SEPARATORS)));
            rest = further;
        }
        if let Some(word) = fields.last().and_then(|(_, value)| doubtful_last_word(value))
            && !rest.is_empty()
        {
            return Err(Error::bad_input(format_args!(
                "{} may end the header or start the cells; put the cells on a line of their own",
                quote(word)
            )));
        }
        Ok(Self { size: (width, height), fields, cells: rest })
    }
}

pub fn is_size_line(text: &str) -> bool {
    after(text, "x").is_some_and(|rest| rest.trim_start().starts_with('='))
}

/// The spelling of the rule in a header line.
pub fn rule_in_header(line: &str) -> Option<&str> {
    let fields = SizeLine::parse(line).ok()?.fields;
    fields.into_iter().find_map(|(key, value)| is_rule_key(key).then_some(value))
}

pub fn is_rule_key(key: &str) -> bool {
    after(key, "rule").is_some() || key.eq_ignore_ascii_case("r")
}

fn side<'a>(text: &'a str, wanted: &str) -> Option<(u64, &'a str)> {
    let (_, value) = split_key(text).filter(|(key, _)| key.eq_ignore_ascii_case(wanted))?;
    let digits = value.strip_prefix('-').unwrap_or(value);
    let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
    let side: u64 = digits[..digits.len() - rest.len()].parse().ok()?;
    Some((if value.starts_with('-') { 0 } else { side }, rest.trim_start_matches(SEPARATORS)))
}

/// The key at the start of the text, and what follows its `=`.
fn split_key(text: &str) -> Option<(&str, &str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '_');
    let key = &text[..text.len() - rest.len()];
    let value = rest.trim_start().strip_prefix('=')?;
    (!key.is_empty()).then(|| (key, value.trim_start()))
}

/// The length of the value that starts the text. A rule may contain commas and spaces, so a value
/// ends only at the next key or at the cells.
fn length_of_value(text: &str) -> usize {
    let ends_the_value = |&at: &usize| {
        let rest = &text[at..];
        let follows_a_space = text[..at].ends_with([' ', '\t']);
        !rest.starts_with(SEPARATORS)
            && (split_key(rest).is_some() || follows_a_space && starts_with_cells(rest))
    };
    text.match_indices(SEPARATORS).map(|(at, _)| at + 1).find(ends_the_value).unwrap_or(text.len())
}

/// The last word of a value, if it may be the start of the cells, as the count in `B3/S23 1 2o!`
/// is.
fn doubtful_last_word(value: &str) -> Option<&str> {
    let (before, word) = value.rsplit_once([' ', '\t'])?;
    let is_runs = word.chars().all(|c| c.is_ascii_digit() || matches!(c, 'b' | 'o' | '.'));
    (is_runs && !before.trim_end().ends_with([',', '/'])).then_some(word)
}

/// Whether the first word is runs of cells, and not a part of a rule such as `S23` or `Brain`.
fn starts_with_cells(text: &str) -> bool {
    let word = text.split([' ', '\t']).next().unwrap_or_default();
    let is_runs = word.starts_with(|c: char| c.is_ascii_digit() || matches!(c, 'b' | 'o' | '.'))
        && word.chars().all(is_rle_character)
        && !word.ends_with(|c: char| c.is_ascii_digit());
    is_runs || word.contains(['$', '!'])
}
