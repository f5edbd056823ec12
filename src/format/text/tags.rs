//! Taking a line apart. A *tag* is a line's first word if it starts with `#`, such as `#N`.

use crate::error::{Error, Result, quote};
use std::str::FromStr;

/// What follows `start`, in any letter case, if the text begins with it.
pub fn after<'a>(text: &'a str, start: &str) -> Option<&'a str> {
    let (found, rest) = text.split_at_checked(start.len())?;
    found.eq_ignore_ascii_case(start).then_some(rest)
}

/// A line's first word in upper case, and the rest.
pub fn split_tag(text: &str) -> (String, &str) {
    let (tag, rest) = text.split_once([' ', '\t']).unwrap_or((text, ""));
    (tag.to_ascii_uppercase(), rest)
}

/// What follows a tag such as `#P`. The space before a number or a rule is often missing, but a
/// word such as `#Period` or `#R-pentomino` is a comment.
pub fn tag_value<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    let rest = after(text, tag)?;
    let is_value = rest.bytes().take(2).any(|byte| byte.is_ascii_digit() || byte == b'/');
    (is_value || rest.is_empty() || rest.starts_with([' ', '\t'])).then(|| rest.trim())
}

pub fn number<T: FromStr>(text: &str, what: &str) -> Result<T> {
    let text = text.trim();
    text.parse().map_err(|_| Error::bad_input(format_args!("{} is not a {what}", quote(text))))
}

/// A lone `!` is no comment, since it may end RLE.
pub fn is_comment(text: &str) -> bool {
    text.starts_with(['#', '!']) && text != "!"
}
