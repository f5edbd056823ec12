//! Code fences: the backticks, tildes and `[code]` tags that Markdown and forums put around code.

use super::tags::after;

/// Splits a line at a fence that may open a block, into what stands before and after it. A word
/// after Markdown's fence names a language if `is_title` says that it cannot be cells.
pub fn split_at_opening(text: &str, is_title: fn(&str) -> bool) -> Option<(&str, &str)> {
    if text.starts_with('`') || text.starts_with("~~~") {
        let code = text.trim_start_matches(['`', '~']);
        let names_language = code.chars().all(char::is_alphanumeric) && is_title(code);
        return Some(("", if names_language { "" } else { code.trim_start() }));
    }
    if is_comment(text) {
        return None;
    }
    if let Some(rest) = after(text, "[/code]") {
        return Some(("", rest));
    }
    let start = find(text, "[code]").or_else(|| find(text, "[code="))?;
    let (_, code) = text[start..].split_once(']').filter(|_| !is_quoted(text, start))?;
    Some((text[..start].trim_end(), code.trim_start()))
}

/// Splits a line at a fence that closes a block, into what stands before and after it.
pub fn split_at_closing(text: &str) -> Option<(&str, &str)> {
    if memchr::memchr3(b'`', b'~', b'[', text.as_bytes()).is_none() || is_comment(text) {
        return None;
    }
    let forum = find(text, "[/code]").map(|start| (start, start + "[/code]".len()));
    let markdown = text
        .find('`')
        .or_else(|| text.find("~~~"))
        .map(|start| (start, text.len() - text[start..].trim_start_matches(['`', '~']).len()));
    let (start, end) =
        forum.into_iter().chain(markdown).min().filter(|&(at, _)| !is_quoted(text, at))?;
    Some((text[..start].trim_end(), &text[end..]))
}

/// Whether the line is a comment, in which a fence is only text. MCell's `#L` lines are cells.
fn is_comment(text: &str) -> bool {
    text.starts_with(['#', '!']) && after(text, "#L ").is_none()
}

/// Whether a place is inside a string, as in JSON, where a fence is only text too.
fn is_quoted(text: &str, at: usize) -> bool {
    let quotes = text[..at].matches('"').count() - text[..at].matches("\\\"").count();
    quotes % 2 == 1 && text[at..].contains('"')
}

fn find(text: &str, tag: &str) -> Option<usize> {
    text.match_indices('[').map(|(at, _)| at).find(|&at| after(&text[at..], tag).is_some())
}
