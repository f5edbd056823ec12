//! Keeping people's text from controlling a terminal.

use super::lines::sets_direction;

/// Whether a character could control a terminal, break a line, or reorder the text around it.
pub fn is_unsafe_to_print(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}') || sets_direction(c)
}

/// Text that is safe to show on a terminal and to write on one line.
pub fn plain_text(text: &str) -> String {
    text.chars()
        .filter(|&c| !sets_direction(c))
        .map(|c| if is_unsafe_to_print(c) { ' ' } else { c })
        .collect()
}
