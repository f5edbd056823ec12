//! A rule on a line of its own, such as `rule = B36/S23`, `!Rule: HighLife` or just `B36/S23`.

use super::after;
use crate::rule::Rule;

/// No rule is longer, with its label and grid, but for a long list of counts.
const LONGEST: usize = 1000;

/// The rule that a line gives, in a spelling that may still be unknown.
pub struct RuleLine<'a> {
    pub spelling: &'a str,
    /// `12/3/24` is a sound rule, and also a date.
    pub may_be_a_date: bool,
}

/// Whether a line that is not a comment gives a rule.
pub fn is_one(text: &str) -> bool {
    in_title(text).is_some()
}

/// Reads a line that is not a comment.
pub fn in_title(text: &str) -> Option<RuleLine<'_>> {
    let is_digits = || text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'/'));
    if text.len() <= LONGEST && is_digits() && text.contains('/') {
        return is_known(text).then_some(RuleLine { spelling: text, may_be_a_date: true });
    }
    in_comment(text)
}

/// Reads the text of a comment, without the `!` or the tag before it.
pub fn in_comment(text: &str) -> Option<RuleLine<'_>> {
    // A spreadsheet pads a short row with separators.
    let text = text.trim().trim_end_matches([',', ';', '.']).trim_matches('"');
    if text.len() > LONGEST {
        return None;
    }
    let labelled = ["rulestring", "rules", "rule"].into_iter().find_map(|label| after(text, label));
    let spelling = match labelled {
        Some(rest) => after_label(rest)?,
        None => text.split(" (").next().filter(|text| is_notation(text))?,
    };
    Some(RuleLine { spelling, may_be_a_date: false })
}

/// `Rule 110` and `Rules of thumb` are talk, so only `:` or `=` vouches for an unknown spelling.
fn after_label(rest: &str) -> Option<&str> {
    let value = without_aside(rest.trim_start_matches([' ', '\t', ':', '=', ',', ';', '"', '\'']));
    let is_vouched_for = rest.trim_start().starts_with([':', '=']) && !value.is_empty();
    let stands_apart = !rest.starts_with(char::is_alphanumeric);
    (is_vouched_for || stands_apart && is_known(value)).then_some(value)
}

/// The rule in `B36/S23 (HighLife)`, or in `Its name (B36/S23)`.
fn without_aside(text: &str) -> &str {
    let text = text.trim_end_matches('\'');
    match text.strip_suffix(')').and_then(|text| text.split_once(" (")) {
        Some((_, aside)) if is_notation(aside) => aside,
        Some((main, _)) => main,
        None => text,
    }
}

/// Whether the text spells a rule out. A name alone is not enough, since `Replicator` and `Maze`
/// are titles too. A faulty `B9/S23` counts, so that it is refused and not passed over.
fn is_notation(text: &str) -> bool {
    let [b'b' | b'B' | b's' | b'S' | b'r' | b'R' | b'g' | b'G', b'0'..=b'9' | b'/', ..] =
        text.as_bytes()
    else {
        return text.starts_with("MAP") && is_known(text);
    };
    let text = text.to_ascii_lowercase();
    let has_halves = text.contains("/s") || text.contains("/b");
    text.contains('b')
        && text.contains('s')
        && (has_halves && !text.contains(' ') || is_known(&text))
}

fn is_known(text: &str) -> bool {
    text.parse::<Rule>().is_ok()
}
