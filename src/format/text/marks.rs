//! The characters that draw cells in a text picture, such as `.` and `O`. Each is called a *mark*.

pub const DEAD_MARKS: [char; 3] = ['.', '-', '_'];
pub const LIVE_MARKS: [char; 6] = ['O', 'o', '*', 'X', 'x', '#'];

/// Whether the line has only `#` and dead marks. Such a row could otherwise pass for a comment.
pub fn is_row_of_hashes(text: &str) -> bool {
    let is_mark = |c: char| matches!(c, '#' | ' ' | '\t') || DEAD_MARKS.contains(&c);
    text.chars().all(is_mark) && text.contains('#')
}

/// Whether a line that could pass for a comment or a title, such as `#O#` or `0#0`, may instead be
/// a row beside one of `width` characters. It must then be read as a row, so that it is not lost.
pub fn resembles_a_row(text: &str, width: usize) -> bool {
    let is_cell = |c: char| c != '#' && LIVE_MARKS.contains(&c) || matches!(c, '0' | '1');
    text.len() == width
        && !text.starts_with('!')
        && text.contains(is_cell)
        && text.chars().all(|c| is_cell(c) || !c.is_alphanumeric())
}

/// The white space between a row's marks, if it is the same between all of them. It may be empty.
pub fn gap(row: &str) -> Option<&str> {
    let rest = row.get(1..)?;
    let gap = &rest[..rest.len() - rest.trim_start().len()];
    let is_even = match gap {
        "" => memchr::memchr2(b' ', b'\t', row.as_bytes()).is_none(),
        _ => row.split(gap).all(|mark| mark.len() == 1 && !mark.trim().is_empty()),
    };
    is_even.then_some(gap)
}

/// Whether a picture or RLE of two states draws with this character.
pub fn is_cell_mark(c: char) -> bool {
    matches!(c, '.' | '*' | 'O' | 'o' | 'b' | 'B' | 'X' | 'x' | '$')
}

/// Whether the line looks like words: it has at least two different letters that no picture uses,
/// and such letters make up a good part of it.
pub fn has_words(text: &str) -> bool {
    let letters = text.chars().filter(|&c| c.is_alphabetic() && !is_cell_mark(c));
    let marks = text.chars().filter(|&c| is_cell_mark(c));
    letters.clone().min() != letters.clone().max() && marks.count() < 3 * letters.count()
}
