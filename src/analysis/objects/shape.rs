//! Small patterns as lists of cells.

use crate::space::{Point, Rect};

/// A live cell. Cells sort in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    pub y: i64,
    pub x: i64,
    pub state: u8,
}

impl Cell {
    pub fn new((Point { x, y }, state): (Point, u8)) -> Self {
        Self { y, x, state }
    }

    pub fn point(self) -> Point {
        Point::new(self.x, self.y)
    }

    pub fn moved(self, by: Point) -> Self {
        Self { x: self.x + by.x, y: self.y + by.y, ..self }
    }
}

/// Cells in reading order, whose bounds begin at the origin.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Shape(Vec<Cell>);

impl Shape {
    /// The shape of some cells, and the corner of their bounds.
    pub fn of(cells: impl IntoIterator<Item = Cell>) -> (Self, Point) {
        let mut cells: Vec<_> = cells.into_iter().collect();
        cells.sort_unstable();
        let left = cells.iter().map(|cell| cell.x).min().unwrap_or(0);
        let top = cells.first().map_or(0, |cell| cell.y);
        cells.iter_mut().for_each(|cell| *cell = cell.moved(Point::new(-left, -top)));
        (Self(cells), Point::new(left, top))
    }

    pub fn cells(&self) -> &[Cell] {
        &self.0
    }

    pub fn bounds(&self) -> Rect {
        let width = self.0.iter().map(|cell| cell.x + 1).max().unwrap_or(0);
        Rect::spanning(0, 0, width, self.0.last().map_or(0, |cell| cell.y + 1))
    }

    pub fn at(&self, corner: Point) -> impl Iterator<Item = Cell> + Clone {
        self.0.iter().map(move |cell| cell.moved(corner))
    }
}
