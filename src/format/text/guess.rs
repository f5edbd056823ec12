//! The start and the format of a pattern that has no signature.

use super::Line;
use super::detect::Start;
use super::shape::{self, DEAD_MARKS, LIVE_MARKS, Shape};
use crate::format::{Format, apgcode, life, table};

/// What stands in a code fence is preferred to the talk before it.
pub fn start(seen: &[Line]) -> Option<Start> {
    let find_from = |from| (from..seen.len()).find(|&at| starts_a_pattern(&seen[at..]));
    let fenced = seen.iter().position(|line| line.follows_fence).and_then(find_from);
    let index = fenced.or_else(|| find_from(0)).or_else(|| start_of_hashes(seen))?;
    let (above, block) = (&seen[..index], up_to_fence(&seen[index..]));
    let first = block[0].code();
    let has_105_tags = above.iter().chain(block).any(|line| life::is_setting(&line.text));

    let (format, rows_above) = match Shape::of(first) {
        Shape::Json => (Format::Json, 0),
        Shape::Numbers if has_105_tags => (Format::Life105, 0),
        Shape::Numbers => (Format::Table, table::rows_above(above, &block[0])),
        _ if apgcode::is_apgcode(first) => (Format::Apgcode, 0),
        _ if is_rle(block) => (Format::Rle, 0),
        _ if has_105_tags => (Format::Life105, 0),
        _ => (Format::Plaintext, picture_rows_above(above, block)),
    };
    let titles = &above[..index - rows_above];
    let resembles_a_row = |line: &&Line| shape::resembles_a_row(&line.text, first.len());
    let rows_above = rows_above
        + match format {
            Format::Table | Format::Plaintext => {
                titles.iter().rev().take_while(resembles_a_row).count()
            }
            _ => 0,
        };
    // The rows above may reach back to an opening fence, and no further.
    let fence = seen[..=index].iter().rposition(|line| line.follows_fence).unwrap_or(0);
    Some(Start { format, index: (index - rows_above).max(fence) })
}

fn up_to_fence(lines: &[Line]) -> &[Line] {
    let further = lines.iter().skip(1).take_while(|line| !line.follows_fence).count();
    &lines[..=further]
}

/// Whether the first of these lines starts a pattern. One line of numbers above a picture is only
/// its size or its year, and `x,y` above numbers is only their header.
fn starts_a_pattern(lines: &[Line]) -> bool {
    let next = || {
        let shapes = up_to_fence(lines)[1..].iter().map(|line| (Shape::of(line.code()), line));
        shapes.into_iter().find(|(shape, _)| *shape != Shape::Note)
    };
    match Shape::of(lines[0].code()) {
        Shape::Json => true,
        Shape::Numbers => !matches!(next(), Some((Shape::Cells, _))),
        Shape::Cells => {
            !matches!(next(), Some((Shape::Numbers, row)) if table::is_header(&lines[0], row))
        }
        _ => false,
    }
}

/// A picture such as `##` above `##` has no row that could not be a comment. It is taken for one
/// only where nothing else starts with `#`, and nothing else follows it.
fn start_of_hashes(seen: &[Line]) -> Option<usize> {
    let index = seen.iter().position(|line| line.text.starts_with('#'))?;
    let belongs = |text: &str| {
        shape::is_row_of_hashes(text)
            || shape::resembles_a_row(text, seen[index].code().len())
            || text.starts_with('!')
            || text.chars().all(|mark| mark == ' ' || DEAD_MARKS.contains(&mark))
    };
    let block = up_to_fence(&seen[index..]);
    // A lone `#O` is only a tag.
    let is_a_picture = block.len() > 1 || shape::is_row_of_hashes(block[0].code());
    (is_a_picture && block.iter().all(|line| belongs(line.code()))).then_some(index)
}

/// A line of only `.`, `o`, `0` and `1` is a picture's row, unless RLE's marks follow it.
fn is_rle(block: &[Line]) -> bool {
    let first = block[0].code();
    let has_marks = |text: &str| text.contains('$') || shape::is_rle(text) || text == "!";
    let mut rest = block[1..].iter().map(Line::code).filter(|text| !shape::is_comment(text));
    let may_be_runs = first.contains(['0', '1']) || !first.contains(['*', 'O', '#']);
    first.contains(|c: char| matches!(c, '2'..='9' | 'b'))
        || has_marks(first)
        || may_be_runs && rest.any(has_marks)
}

/// Lines such as `###` and `---` just above a picture are rows if it is drawn in those marks.
fn picture_rows_above(above: &[Line], block: &[Line]) -> usize {
    let is_row = |text: &&str| !shape::is_comment(text) || shape::is_row_of_hashes(text);
    let uses =
        |mark: char| block.iter().map(Line::code).filter(is_row).any(|row| row.contains(mark));
    let mut marks = vec![' ', '\t'];
    if !LIVE_MARKS.into_iter().any(|mark| mark != '#' && uses(mark)) {
        marks.push('#');
    }
    marks.extend(DEAD_MARKS.into_iter().filter(|&mark| uses(mark)));
    let is_drawn = |line: &&Line| line.text.chars().all(|mark| marks.contains(&mark));
    above.iter().rev().take_while(|line| !line.text.is_empty() && is_drawn(line)).count()
}
