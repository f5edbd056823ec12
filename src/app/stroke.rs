//! Lines of cells drawn with the pointer.

use crate::{Point, Rect};

/// Zoomed far out, one move of the pointer could cover more cells than memory holds.
const MAX_SEGMENT_CELLS: u64 = 1 << 21;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Brush {
    /// The brush is a square with this side, which is at least 1.
    pub size: u8,
    /// State 0 erases.
    pub state: u8,
}

impl Default for Brush {
    fn default() -> Self {
        Self { size: 1, state: 1 }
    }
}

impl Brush {
    /// Returns the cells that the brush covers when it is centred on `cell`.
    pub fn on(self, cell: Point) -> Rect {
        let radius = i64::from(self.size / 2);
        Rect::new(cell.x - radius, cell.y - radius, self.size.into(), self.size.into())
    }
}

/// The straight part of a stroke that one move of the pointer draws.
#[derive(Clone, Copy, Debug)]
pub struct Segment {
    pub from: Point,
    pub to: Point,
    pub brush: Brush,
}

impl Segment {
    fn length(self) -> u64 {
        self.to.x.abs_diff(self.from.x).max(self.to.y.abs_diff(self.from.y))
    }

    pub fn is_too_long(self) -> bool {
        self.length() > MAX_SEGMENT_CELLS / 8 / u64::from(self.brush.size.max(1))
    }

    pub fn bounds(self) -> Rect {
        let corner =
            self.brush.on(Point::new(self.from.x.min(self.to.x), self.from.y.min(self.to.y)));
        let (width, height) = (self.to.x.abs_diff(self.from.x), self.to.y.abs_diff(self.from.y));
        Rect { width: corner.width + width, height: corner.height + height, ..corner }
    }

    /// Lists the brush's first square in full, and only the outline of each further one, since the
    /// rest of it is covered already.
    pub fn cells(self) -> impl Iterator<Item = Point> {
        let size = i64::from(self.brush.size);
        self.path().enumerate().flat_map(move |(index, cell)| {
            let Rect { x, y, .. } = self.brush.on(cell);
            (0..size).flat_map(move |row| {
                let is_solid = index == 0 || row == 0 || row == size - 1;
                let columns = (0..size).step_by(if is_solid { 1 } else { size as usize - 1 });
                columns.map(move |column| Point::new(x + column, y + row))
            })
        })
    }

    /// Lists both ends, and the cells nearest to the line between them. Each touches the one
    /// before.
    fn path(self) -> impl Iterator<Item = Point> {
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
            let cells: Vec<_> = Segment { from, to, brush: Brush::default() }.cells().collect();
            assert_eq!((cells[0], cells[cells.len() - 1]), (from, to));
            for pair in cells.windows(2) {
                assert_eq!(pair[0].x.abs_diff(pair[1].x).max(pair[0].y.abs_diff(pair[1].y)), 1);
            }
        }
    }
}
