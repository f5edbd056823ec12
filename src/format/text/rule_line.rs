//! A rule on a line of its own, such as `rule = B36/S23`, `!Rule: HighLife` or just `B36/S23`.

use super::tags::after;
use crate::rule::Rule;

/// A longer line is not searched for a rule. Only a very long list of counts would need more bytes.
const LONGEST: usize = 1000;

/// The rule that a line gives, in a spelling that may still be unknown.
pub struct RuleLine {
    pub spelling: String,
    /// Whether the line is only digits and slashes. `12/3/24` is a valid rule, and also a date.
    pub may_be_a_date: bool,
}

/// Whether a line that is not a comment gives a rule.
pub fn is_rule_line(text: &str) -> bool {
    in_title(text).is_some()
}

/// The rule that a line gives, if the line is not a comment.
pub fn in_title(text: &str) -> Option<RuleLine> {
    let is_digits = || text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'/'));
    if text.len() <= LONGEST && is_digits() && text.contains('/') {
        return is_known(text).then(|| RuleLine { spelling: text.into(), may_be_a_date: true });
    }
    in_comment(text)
}

/// The rule that a comment gives. `text` is without the comment's `!` or tag.
pub fn in_comment(text: &str) -> Option<RuleLine> {
    // A rule that cellwright wrote may be very long, or end in a mark that is trimmed below.
    if let Some(rule) = text.strip_prefix("Rule: ").filter(|it| !it.contains(' ') && is_known(it)) {
        return Some(RuleLine { spelling: rule.into(), may_be_a_date: false });
    }
    // A spreadsheet pads a short row with separators.
    let text = text.trim().trim_end_matches([',', ';', '.']).trim_matches('"');
    if text.len() > LONGEST {
        return None;
    }
    let spelling = match (text.strip_prefix("[["), without_label(text)) {
        (Some(script), _) => in_viewer_script(script)?,
        (_, Some(rest)) => after_label(rest)?,
        _ => unlabelled(text)?,
    };
    Some(RuleLine { spelling: spelling.into(), may_be_a_date: false })
}

/// The first rule other than Life that a title speaks of, as `A ship in B36/S23` does. The pattern
/// may be in that rule or not, so a mention is never used. It can only be a reason to refuse.
pub fn mention_in_title(text: &str) -> Option<&str> {
    let words = text.split([' ', '\t', ':', '=', '(', ')']).take(LONGEST);
    let words = words.map(|word| word.trim_matches(|c: char| c != '/' && !c.is_alphanumeric()));
    let mut follows_label = false;
    words.filter(|word| !word.is_empty() && word.len() <= LONGEST).find(|word| {
        let is_labelled = std::mem::replace(&mut follows_label, without_label(word) == Some(""));
        (is_labelled || is_notation(word))
            && word.parse().is_ok_and(|rule: Rule| rule != Rule::life())
    })
}

/// Comments often speak of other rules, so a mention counts only in one that starts with `Rule`.
pub fn mention_in_comment(text: &str) -> Option<&str> {
    without_label(text).and_then(|_| mention_in_title(text))
}

/// What follows the label `Rule`, which may stand in Markdown's emphasis or after `//`.
fn without_label(text: &str) -> Option<&str> {
    let text = text.trim_start_matches([' ', '*', '_', '/', '-', ';', '%']);
    ["rulestring", "rules", "rule"].into_iter().find_map(|label| after(text, label))
}

/// The rule after the label `Rule`. `Rule 110` and `Rules of thumb` are only remarks, so an unknown
/// spelling counts as a rule only if it follows `:` or `=` and is not a sentence.
fn after_label(rest: &str) -> Option<&str> {
    const MIN_WORDS_IN_A_SENTENCE: usize = 4;
    let value = rest.trim_start_matches([' ', '\t', ':', '=', ',', ';', '"', '\'', '*', '_']);
    let value = without_aside(value.trim_end_matches(['*', '_']));
    let words = value.split_whitespace().filter(|word| word.chars().all(char::is_alphabetic));
    let is_declared = rest.trim_start_matches([' ', '\t', '*', '_']).starts_with([':', '='])
        && !value.is_empty()
        && words.count() < MIN_WORDS_IN_A_SENTENCE;
    let stands_apart = !rest.starts_with(char::is_alphanumeric);
    (is_declared || stands_apart && is_known(value)).then_some(value)
}

/// The rule in LifeViewer's `[[ THEME 6 RULE B36/S23 ]]`.
fn in_viewer_script(script: &str) -> Option<&str> {
    let mut words = script.split_whitespace().skip_while(|word| !word.eq_ignore_ascii_case("rule"));
    words.nth(1).filter(|word| is_known(word))
}

/// The rule in `B36/S23`, in `B36/S23 (any aside)`, or in `HighLife (B36/S23)` if the two agree.
fn unlabelled(text: &str) -> Option<&str> {
    let (main, aside) = text.split_once(" (").unwrap_or((text, ""));
    let is_named = |aside: &str| {
        is_notation(aside)
            && Rule::parse_in_file(main).is_ok_and(|rule| aside.parse().ok() == Some(rule))
    };
    (is_notation(main) || aside.strip_suffix(')').is_some_and(is_named)).then_some(main)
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
