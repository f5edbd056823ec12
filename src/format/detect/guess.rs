//! The start and the format of a pattern that has no signature.

use super::line_kind::{self, LineKind};
use crate::format::text::{DEAD_MARKS, LIVE_MARKS, Line, is_row_of_hashes, resembles_a_row};
use crate::format::{Format, apgcode, life, table};

/// A pattern's format, and the index of its first line among those that were read ahead.
#[derive(Clone, Copy)]
pub struct Start {
    pub format: Format,
    pub index: usize,
}

/// Finds the first line of cells. A pattern inside a code fence wins over any text before the
/// fence.
pub fn start(seen: &[Line]) -> Option<Start> {
    let find_from = |from| (from..seen.len()).find(|&at| starts_a_pattern(&seen[at..]));
    let fenced = seen.iter().position(|line| line.follows_fence).and_then(find_from);
    let index = fenced.or_else(|| find_from(0)).or_else(|| start_of_hashes(seen))?;
    let (above, block) = (&seen[..index], up_to_fence(&seen[index..]));
    let first = block[0].before_fence();
    let has_105_tags = above.iter().chain(block).any(|line| life::is_setting(&line.text));

    let (format, rows_above) = match LineKind::of(first) {
        LineKind::Json => (Format::Json, 0),
        LineKind::Table if has_105_tags => (Format::Life105, 0),
        LineKind::Table => (Format::Table, table::rows_above(above, &block[0])),
        _ if apgcode::is_apgcode(first) => (Format::Apgcode, 0),
        _ if is_rle(block) => (Format::Rle, 0),
        _ if has_105_tags => (Format::Life105, 0),
        _ => (Format::Plaintext, picture_rows_above(above, block)),
    };
    let mut top = index - rows_above;
    if matches!(format, Format::Table | Format::Plaintext) {
        let is_row = |line: &&Line| resembles_a_row(&line.text, first.len());
        top -= seen[..top].iter().rev().take_while(is_row).count();
    }
    // The rows above may reach back to an opening fence, and no further.
    let fence = seen[..=index].iter().rposition(|line| line.follows_fence).unwrap_or(0);
    Some(Start { format, index: top.max(fence) })
}

fn up_to_fence(lines: &[Line]) -> &[Line] {
    let further = lines.iter().skip(1).take_while(|line| !line.follows_fence).count();
    &lines[..=further]
}

/// Whether the first of these lines starts a pattern. A line of numbers above a picture does not,
/// since it is only a size or a year. Nor does a table's header, which is added later.
fn starts_a_pattern(lines: &[Line]) -> bool {
    let kind_of = |line: &Line| LineKind::of(line.before_fence());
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
fn start_of_hashes(seen: &[Line]) -> Option<usize> {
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

/// Whether the cells are RLE. A first line of only `.`, `o`, `0` and `1` could also be a row of a
/// picture, so then the later lines decide.
fn is_rle(block: &[Line]) -> bool {
    let first = block[0].before_fence();
    let has_marks = |text: &str| text.contains('$') || line_kind::is_rle(text) || text == "!";
    let mut rest =
        block[1..].iter().map(Line::before_fence).filter(|text| !line_kind::is_comment(text));
    let may_be_runs = first.contains(['0', '1']) || !first.contains(['*', 'O', '#']);
    first.contains(|c: char| matches!(c, '2'..='9' | 'b'))
        || has_marks(first)
        || may_be_runs && rest.any(has_marks)
}

/// How many of the lines just above a picture are its rows. Lines such as `###` and `---` are rows
/// if the picture is drawn in those marks, and otherwise only decoration.
fn picture_rows_above(above: &[Line], block: &[Line]) -> usize {
    let is_row = |text: &&str| !line_kind::is_comment(text) || is_row_of_hashes(text);
    let uses = |mark: char| {
        block.iter().map(Line::before_fence).filter(is_row).any(|row| row.contains(mark))
    };
    let mut marks = vec![' ', '\t'];
    if !LIVE_MARKS.into_iter().any(|mark| mark != '#' && uses(mark)) {
        marks.push('#');
    }
    marks.extend(DEAD_MARKS.into_iter().filter(|&mark| uses(mark)));
    let is_drawn = |line: &&Line| line.text.chars().all(|mark| marks.contains(&mark));
    above.iter().rev().take_while(|line| !line.text.is_empty() && is_drawn(line)).count()
}
