//! Kinds of text that people open by mistake.

use crate::format::text::after;

/// Calls and imports that Golly's scripts in Lua, Python and Perl are made of.
const SCRIPT_CALLS: [&str; 12] = [
    "golly()",
    "import golly",
    "from golly ",
    "import glife",
    "from glife",
    "require \"gplus",
    "use strict;",
    ".putcells(",
    ".setrule(",
    "g.parse(",
    "g_putcells(",
    "g_parse(",
];

/// If the line shows that the file is not a pattern, says what it is and what to do about it.
pub fn kind(text: &str) -> Option<&'static str> {
    let starts = |starts: &[&str]| starts.iter().any(|start| after(text, start).is_some());
    if text.contains('\0') {
        Some("a binary file, or UTF-16 with no byte-order mark; save the pattern as UTF-8 text")
    } else if starts(&["<!doctype", "<html", "<head", "<body", "<?xml"]) {
        Some("an HTML page; download the pattern file itself, or copy the pattern's text")
    } else if starts(&["{\\rtf", "%PDF"]) {
        Some("a formatted document; save the pattern as plain text")
    } else if is_code(text) {
        Some("a script; run it in Golly, and save the pattern that it makes")
    } else {
        None
    }
}

/// Whether the line is from a script. A script is refused even if it quotes a whole pattern, since
/// it may change that pattern or set a rule.
fn is_code(text: &str) -> bool {
    if text.starts_with(['#', '!']) {
        return text.starts_with("#!/") || text.starts_with("#! /");
    }
    // JSON's strings may speak of anything.
    if text.starts_with(['"', '{']) {
        return false;
    }
    let opens_a_long_string = |(_, value): (&str, &str)| {
        ["\"\"\"", "'''"].iter().any(|quotes| value.contains(quotes))
            || text.starts_with("local ") && value.contains("[[")
    };
    text.split_once('=').is_some_and(opens_a_long_string)
        || SCRIPT_CALLS.iter().any(|call| text.contains(call))
}
