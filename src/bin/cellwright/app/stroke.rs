//! Lines of cells drawn with the pointer.

use cellwright::Point;

/// Zoomed far out, one move of the pointer could cover more cells than memory holds.
const LONGEST: u64 = 1 << 18;

/// One move of the pointer.
#[derive(Clone, Copy, Debug)]
pub struct Segment {
    pub from: Point,
    pub to: Point,
    pub state: u8,
}

impl Segment {
    fn length(self) -> u64 {
        self.to.x.abs_diff(self.from.x).max(self.to.y.abs_diff(self.from.y))
    }

    pub fn is_too_long(self) -> bool {
        self.length() > LONGEST
    }

    /// Both ends, and the cells nearest to the line between them. Each touches the one before.
    pub fn cells(self) -> impl Iterator<Item = Point> {
        let length = self.length() as i64;
        let along = move |from: i64, to: i64, step: i64| {
            from + (2 * (to - from) * step + length).div_euclid(2 * length.max(1))
        };
        (0..=length).map(move |step| {
            Point::new(along(self.from.x, self.to.x, step), along(self.from.y, self.to.y, step))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_segment_has_no_gaps_in_any_direction() {
        let from = Point::new(3, -1 << 59);
        for (dx, dy) in [(0, 0), (9, 0), (0, -9), (-37, 5), (4, 100), (-8, -8)] {
            let to = Point::new(from.x + dx, from.y + dy);
            let cells: Vec<_> = Segment { from, to, state: 1 }.cells().collect();
            assert_eq!((cells[0], cells[cells.len() - 1]), (from, to));
            for pair in cells.windows(2) {
                assert_eq!(pair[0].x.abs_diff(pair[1].x).max(pair[0].y.abs_diff(pair[1].y)), 1);
            }
        }
    }
}
