//! Noticing that a picture's cells are larger than the squares that it was cut into.
//!
//! A crop, a margin, grid lines or a scale that is not whole can leave only single pixels lined up.
//! Each cell would then be read as a solid blob of many. The *runs* of live squares along the rows
//! and the columns give that away, since a real board has many runs of length 1.

use crate::count::gcd;

/// A run of at least this length counts as long.
const LONG: usize = 4;

/// Whether live cells seem to span several squares. `is_alive` takes a square's column and row.
pub fn is_too_thick(columns: usize, rows: usize, is_alive: impl Fn(usize, usize) -> bool) -> bool {
    let across = RunLengths::measure(rows, columns, |y, x| is_alive(x, y));
    let down = RunLengths::measure(columns, rows, is_alive);
    let only_blocks_or_blinkers =
        matches!([across.only_length(), down.only_length()], [2, 2] | [3, 1] | [1, 3]);
    let both = [across, down];
    !only_blocks_or_blinkers
        && (both.iter().all(|runs| runs.shortest > 1)
            || both.iter().all(|runs| 10 * runs.squares_in_long_runs > 9 * runs.squares)
            || both.iter().any(RunLengths::is_stretched))
}

/// A summary of the live runs in one direction.
#[derive(Default)]
struct RunLengths {
    shortest: usize,
    longest: usize,
    squares: usize,
    squares_in_long_runs: usize,
    /// The largest number that divides the distance between any two ends of runs.
    spacing: usize,
    /// The largest distance between any end of a run and the first end that was found.
    extent: usize,
}

impl RunLengths {
    /// `is_alive` takes the index of a line, and a position along that line.
    fn measure(lines: usize, length: usize, is_alive: impl Fn(usize, usize) -> bool) -> Self {
        let (mut runs, mut origin) = (Self { shortest: usize::MAX, ..Self::default() }, None);
        for line in 0..lines {
            let mut start = 0;
            for end in (0..=length).filter(|&at| at == length || !is_alive(line, at)) {
                if end > start {
                    runs.add(start, end, *origin.get_or_insert(start));
                }
                start = end + 1;
            }
        }
        runs
    }

    fn add(&mut self, start: usize, end: usize, origin: usize) {
        let length = end - start;
        (self.shortest, self.longest) = (self.shortest.min(length), self.longest.max(length));
        self.squares += length;
        self.squares_in_long_runs += if length >= LONG { length } else { 0 };
        for distance in [start, end].map(|edge| edge.abs_diff(origin)) {
            self.spacing = gcd(self.spacing, distance);
            self.extent = self.extent.max(distance);
        }
    }

    /// The length that all runs share, or 0 if they differ.
    fn only_length(&self) -> usize {
        if self.shortest == self.longest { self.longest } else { 0 }
    }

    /// Whether the squares come in equal groups in this direction, as when cells are not square.
    fn is_stretched(&self) -> bool {
        self.spacing > 1 && self.extent > self.spacing
    }
}
