//! RLE whose lines were joined into one, as happens when it is copied from a web page:
//! `#N Glider #C It moves. x = 3, y = 3, rule = B3/S23 bo$2bo$3o!`

use super::guess::Start;
use crate::format::text::TextLine;
use crate::format::{json, rle};

/// Breaks a joined line up again, and returns the place of its header.
///
/// A comment may also quote a header or a whole pattern. So the line is left alone if `guessed`
/// points at cells elsewhere, unless those cells continue the ones in this line.
pub fn split(seen: &mut Vec<TextLine>, guessed: Option<Start>) -> Option<Start> {
    let mut lines = seen.iter().enumerate().filter(|(_, line)| !line.text.starts_with('!'));
    let (index, header) = lines.find_map(|(index, line)| Some((index, header_in(&line.text)?)))?;
    let line = &seen[index];
    let (notes, pattern) = line.text.split_at(header);
    let holds_the_pattern = guessed.is_none_or(|guessed| {
        let is_unfinished = guessed.format.name == rle::FORMAT.name && !pattern.contains('!');
        guessed.index == index && guessed.format.name != json::FORMAT.name
            || guessed.index > index && is_unfinished
    });
    if !holds_the_pattern {
        return None;
    }
    let part = |text: &str| TextLine {
        text: text.trim().into(),
        number: line.number,
        ..TextLine::default()
    };
    let mut parts: Vec<_> = split_at_tags(notes).map(part).collect();
    let start = Start { format: &rle::FORMAT, index: index + parts.len() };
    parts.push(TextLine { continues: line.continues, ..part(pattern) });
    seen.splice(index..=index, parts);
    Some(start)
}

/// The offset at which a header such as `x = 3, y =` starts.
fn header_in(text: &str) -> Option<usize> {
    let is_header = |rest: &str| {
        let width = rest.trim_start().strip_prefix('=')?.trim_start();
        let rest = width.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-');
        let rest = rest.trim_start_matches([',', ' ']).strip_prefix(['y', 'Y'])?;
        rest.trim_start().strip_prefix('=').map(drop)
    };
    text.match_indices(['x', 'X']).map(|(at, _)| at).find(|at| is_header(&text[at + 1..]).is_some())
}

/// Cuts before each `#` that starts a word and is followed by a letter.
fn split_at_tags(text: &str) -> impl Iterator<Item = &str> {
    let is_tag = move |at: &usize| text[at + 2..].starts_with(|c: char| c.is_ascii_alphabetic());
    let ends = text.match_indices(" #").map(|(at, _)| at).filter(is_tag).chain([text.len()]);
    ends.scan(0, |start, end| Some(&text[std::mem::replace(start, end)..end]))
}
