//! The start and the format of a pattern that has no signature.

use super::line_kind::LineKind;
use crate::format::table;
use crate::format::text::{
    Candidate, DEAD_MARKS, TextFormat, TextLine, is_row_of_hashes, resembles_a_row,
};

/// A pattern's format, and the index of its first line among those that were read ahead.
#[derive(Clone, Copy)]
pub struct Start {
    pub format: &'static TextFormat,
    pub index: usize,
}

/// Finds the first line of cells, and the first of the formats that claims it. A pattern inside a
/// code fence wins over any text before the fence.
pub fn start(seen: &[TextLine], formats: &'static [TextFormat]) -> Option<Start> {
    let find_from = |from| (from..seen.len()).find(|&at| starts_a_pattern(&seen[at..]));
    let fenced = seen.iter().position(|line| line.follows_fence).and_then(find_from);
    let index = fenced.or_else(|| find_from(0)).or_else(|| start_of_hashes(seen))?;
    let candidate = Candidate { above: &seen[..index], block: up_to_fence(&seen[index..]) };
    let (format, rows_above) =
        formats.iter().find_map(|format| Some((format, (format.claim)(candidate)?)))?;
    // The rows above may reach back to an opening fence, and no further.
    let fence = seen[..=index].iter().rposition(|line| line.follows_fence).unwrap_or(0);
    Some(Start { format, index: (index - rows_above).max(fence) })
}

fn up_to_fence(lines: &[TextLine]) -> &[TextLine] {
    let further = lines.iter().skip(1).take_while(|line| !line.follows_fence).count();
    &lines[..=further]
}

/// Whether the first of these lines starts a pattern. A line of numbers above a picture does not,
/// since it is only a size or a year. Nor does a table's header, which is added later.
fn starts_a_pattern(lines: &[TextLine]) -> bool {
    let kind_of = |line: &TextLine| LineKind::of(line.before_fence());
    let below = || up_to_fence(lines)[1..].iter().map(|line| (kind_of(line), line));
    let next = || below().find(|(kind, _)| *kind != LineKind::Note);
    match kind_of(&lines[0]) {
        LineKind::Json => true,
        LineKind::Table => !matches!(next(), Some((LineKind::Cells, _))),
        LineKind::Cells => {
            !matches!(next(), Some((LineKind::Table, row)) if table::is_header(&lines[0], row))
        }
        _ => false,
    }
}

/// Finds a picture in which every row could be a comment, such as `##` above `##`. It counts as a
/// picture only if no other line starts with `#`, and no other text follows it.
fn start_of_hashes(seen: &[TextLine]) -> Option<usize> {
    let index = seen.iter().position(|line| line.text.starts_with('#'))?;
    let belongs = |text: &str| {
        is_row_of_hashes(text)
            || resembles_a_row(text, seen[index].before_fence().len())
            || text.starts_with('!')
            || text.chars().all(|mark| mark == ' ' || DEAD_MARKS.contains(&mark))
    };
    let block = up_to_fence(&seen[index..]);
    // A lone `#O` is only a tag.
    let is_a_picture = block.len() > 1 || is_row_of_hashes(block[0].before_fence());
    (is_a_picture && block.iter().all(|line| belongs(line.before_fence()))).then_some(index)
}
