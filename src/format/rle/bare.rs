//! *Bare* RLE is what programs write by the million: a header, runs of `b` and `o`, and nothing else. Reading it
//! straight into a list of cells takes a tenth of the time of the whole reader, which gets all other RLE.

use crate::space::Point;

/// Longer runs, and more cells, are left to the whole reader, which knows the limits.
const LONGEST_RUN: i64 = 1 << 10;
const MAX_CELLS: usize = 1 << 16;

/// Appends the cells of bare RLE, and returns what its header says after the size, such as `, rule = B3/S23`.
pub fn read_bare<'a>(text: &'a str, cells: &mut Vec<Point>) -> Option<&'a str> {
    let (header, runs) = text.split_once('\n')?;
    let after_a_number = |text: &'a str| {
        text.find(|c: char| !c.is_ascii_digit())
            .map_or(Some(""), |end| (end > 0).then(|| &text[end..]))
    };
    let rest =
        after_a_number(after_a_number(header.strip_prefix("x = ")?)?.strip_prefix(", y = ")?)?;
    let (mut at, mut count) = (Point::default(), 0);
    for byte in runs.trim_end().strip_suffix('!')?.bytes() {
        let length = count.max(1);
        match byte {
            b'\n' => continue,
            b'0'..=b'9' if byte > b'0' || count > 0 => {
                count =
                    Some(10 * count + i64::from(byte - b'0')).filter(|&it| it <= LONGEST_RUN)?;
                continue;
            }
            b'o' if cells.len() < MAX_CELLS => {
                cells.extend((at.x..at.x + length).map(|x| Point::new(x, at.y)))
            }
            b'b' => {}
            b'$' => at.y += length,
            _ => return None,
        }
        (at.x, count) = (if byte == b'$' { 0 } else { at.x + length }, 0);
    }
    // The header may end in cells of its own.
    let is_only_a_rule = rest.is_empty()
        || rest.strip_prefix(", rule = ").is_some_and(|rule| !rule.contains([' ', '\t']));
    is_only_a_rule.then_some(rest)
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(crate::seeded_cases(300))]

    #[test]
    fn bare_rle_has_the_cells_that_the_whole_reader_finds(
        text in "x = [0-9]{1,2}, y = [0-9]{1,2}(, rule = B3/S23)?\n([0-9]{0,2}\n?[bo$]){0,12}[0-9]?!"
    ) {
        let mut cells = Vec::new();
        if read_bare(&text, &mut cells).is_none() {
            assert!(text.split_once('\n').unwrap().1.contains('0'), "{text}");
            return Ok(());
        }
        let whole: crate::Pattern = text.parse().unwrap();
        assert!(whole.has_the_cells_of(&crate::Pattern::from_cells(cells).unwrap()), "{text}");
    }
}
