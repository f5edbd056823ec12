//! Where cells are. A [`Point`] is a cell's position, in which `x` grows rightwards and `y`
//! downwards, and a [`Rect`] is a rectangle of cells.
//!
//! A [`Grid`] is the space that the user asked for: the plane, a finite board, or one that is
//! infinite in one direction. Its [`Join`] says which edges are glued together, and how. [`Edges`]
//! is the simpler, public form of that, which leaves out shifts. A rule's *suffix*, such as
//! `:T40,30`, is Golly's way to write a grid.
//!
//! A [`Field`] is what an engine holds: a rectangle with a join. It is the whole of a finite grid,
//! or a part of an infinite one.

mod field;
mod grid;
mod suffix;

pub use field::{Axis, Field, Join};
pub use grid::{Edges, Grid};

use crate::error::{Cause, Error, Result, quote};
use std::fmt;
use std::str::FromStr;

/// Every cell lies in `-COORDINATE_LIMIT..COORDINATE_LIMIT`, so that sums and differences fit an `i64`.
pub const COORDINATE_LIMIT: i64 = 1 << 60;

/// The position of a cell.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize,
)]
pub struct Point {
    /// The column.
    pub x: i64,
    /// The row.
    pub y: i64,
}

impl Point {
    /// The cell in column `x` and row `y`.
    pub const fn new(x: i64, y: i64) -> Self {
        Self { x, y }
    }

    pub(crate) fn within_limit(self) -> Result<Self> {
        if Rect::EVERYTHING.contains(self) {
            return Ok(self);
        }
        let Self { x, y } = self;
        let message = format_args!("the cell ({x}, {y}) is beyond the coordinate limit of 2^60");
        Err(Error::new(Cause::CoordinateLimit, message))
    }
}

/// The width and height of a finite board or a soup, each at least 1.
///
/// ```
/// let size: cellwright::Size = "640x480".parse()?;
/// assert_eq!((size.width(), size.height()), (640, 480));
/// # Ok::<(), cellwright::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    width: u32,
    height: u32,
}

impl Size {
    /// This is Golly's limit, so that Golly can open whatever is saved here.
    const MAX_SIDE: u64 = 2_000_000_000;

    /// Fails if a side is 0 or above 2,000,000,000.
    pub fn new(width: u64, height: u64) -> Result<Self> {
        if width == 0 || height == 0 {
            return Err(Error::bad_input("a width or height must be at least 1"));
        }
        if width.max(height) > Self::MAX_SIDE {
            return Err(Error::past_a_limit(format_args!(
                "{width}x{height} is too large: the limit is {} cells a side",
                Self::MAX_SIDE
            )));
        }
        let (width, height) = (width as u32, height as u32);
        Ok(Self { width, height })
    }

    /// The number of columns.
    pub fn width(self) -> u64 {
        self.width.into()
    }

    /// The number of rows.
    pub fn height(self) -> u64 {
        self.height.into()
    }

    /// The number of cells.
    pub fn area(self) -> u128 {
        self.centred().area()
    }

    pub(crate) fn centred(self) -> Rect {
        Rect::centred(self.width(), self.height())
    }
}

impl FromStr for Size {
    type Err = Error;

    /// Reads `WxH`, or one number for a square. A side may be written like `1e3` or `2^10`.
    fn from_str(text: &str) -> Result<Self> {
        let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        let side = |text| u64::try_from(crate::count::parse_count(text)?).ok();
        let (width, height) = side(width).zip(side(height)).ok_or_else(|| {
            Error::bad_input(format_args!(
                "{} is not a size; write WIDTHxHEIGHT, such as 1920x1080, or one number",
                quote(text)
            ))
        })?;
        Self::new(width, height)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// A rectangle of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Rect {
    /// The leftmost column.
    pub x: i64,
    /// The top row.
    pub y: i64,
    /// The number of columns.
    pub width: u64,
    /// The number of rows.
    pub height: u64,
}

impl Rect {
    pub(crate) const EVERYTHING: Self =
        Self::centred(2 * COORDINATE_LIMIT as u64, 2 * COORDINATE_LIMIT as u64);

    /// The rectangle whose top-left cell is (`x`, `y`).
    pub const fn new(x: i64, y: i64, width: u64, height: u64) -> Self {
        Self { x, y, width, height }
    }

    /// Whether `point` is one of the rectangle's cells.
    pub fn contains(self, point: Point) -> bool {
        (self.x..self.right()).contains(&point.x) && (self.y..self.bottom()).contains(&point.y)
    }

    /// A rectangle around the origin, placed as Golly places a finite grid and a pattern in it.
    pub(crate) const fn centred(width: u64, height: u64) -> Self {
        Self::new(-((width / 2) as i64), -((height / 2) as i64), width, height)
    }

    /// The smallest rectangle around some cells, if there are any.
    pub(crate) fn around(cells: impl IntoIterator<Item = Point>) -> Option<Self> {
        cells.into_iter().map(Self::of_cell).reduce(Self::union)
    }

    pub(crate) const fn of_cell(cell: Point) -> Self {
        Self::new(cell.x, cell.y, 1, 1)
    }

    pub(crate) fn moved(self, dx: i64, dy: i64) -> Self {
        Self { x: self.x + dx, y: self.y + dy, ..self }
    }

    /// The rectangle's cells, in reading order.
    pub(crate) fn cells(self) -> impl Iterator<Item = Point> {
        (self.y..self.bottom())
            .flat_map(move |y| (self.x..self.right()).map(move |x| Point::new(x, y)))
    }

    /// The rectangle from (`x`, `y`) up to `right` and `bottom`, which are the first column and row
    /// outside it.
    pub(crate) fn spanning(x: i64, y: i64, right: i64, bottom: i64) -> Self {
        Self::new(x, y, right.abs_diff(x), bottom.abs_diff(y))
    }

    /// The first column beyond it.
    pub fn right(self) -> i64 {
        self.x.saturating_add_unsigned(self.width)
    }

    /// The first row below it.
    pub fn bottom(self) -> i64 {
        self.y.saturating_add_unsigned(self.height)
    }

    /// The cell in the middle, or the one to the right of it and below it.
    pub(crate) fn middle(self) -> Point {
        Point::new(self.x + (self.width / 2) as i64, self.y + (self.height / 2) as i64)
    }

    /// The number of its cells.
    pub fn area(self) -> u128 {
        u128::from(self.width) * u128::from(self.height)
    }

    pub(crate) fn longest_side(self) -> u64 {
        self.width.max(self.height)
    }

    pub(crate) fn intersection(self, other: Self) -> Option<Self> {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let right = self.right().min(other.right());
        let bottom = self.bottom().min(other.bottom());
        (x < right && y < bottom).then(|| Self::spanning(x, y, right, bottom))
    }

    /// The smallest rectangle around both.
    pub(crate) fn union(self, other: Self) -> Self {
        let (right, bottom) = (self.right().max(other.right()), self.bottom().max(other.bottom()));
        Self::spanning(self.x.min(other.x), self.y.min(other.y), right, bottom)
    }

    pub(crate) fn encloses(self, other: Self) -> bool {
        self.union(other) == self
    }

    /// The rectangle with a margin on every side.
    pub(crate) fn grown(self, margin: u64) -> Self {
        let margin = margin as i64;
        let (right, bottom) = (self.right() + margin, self.bottom() + margin);
        Self::spanning(self.x - margin, self.y - margin, right, bottom)
    }

    /// The rectangle's cells that are not in `hole`, at no cost for those that are.
    pub(crate) fn cells_outside(self, hole: Self) -> impl Iterator<Item = Point> {
        (self.y..self.bottom()).flat_map(move |y| {
            let skips = (hole.y..hole.bottom()).contains(&y);
            let [gap, gap_end] = [hole.x, hole.right()]
                .map(|x| if skips { x.clamp(self.x, self.right()) } else { self.x });
            (self.x..gap).chain(gap_end..self.right()).map(move |x| Point::new(x, y))
        })
    }

    /// Cuts the rectangle at every row that is a multiple of `rows`.
    pub(crate) fn slices(self, rows: i64) -> impl Iterator<Item = Self> {
        (self.y.div_euclid(rows)..=(self.bottom() - 1).div_euclid(rows)).filter_map(move |index| {
            self.intersection(Self::new(self.x, index * rows, self.width, rows as u64))
        })
    }

    /// Cuts the rectangle at every column that is a multiple of `columns`.
    pub(crate) fn columns(self, columns: i64) -> impl Iterator<Item = Self> {
        let transpose = |rect: Self| Self::new(rect.y, rect.x, rect.height, rect.width);
        transpose(self).slices(columns).map(transpose)
    }
}

impl fmt::Display for Rect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{} from ({}, {})", self.width, self.height, self.x, self.y)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_board_is_centred_as_in_golly() {
        let grid = Grid::finite("9x10".parse().unwrap(), Edges::Dead).unwrap();
        assert_eq!(grid.bounds(), Some(Rect::new(-4, -5, 9, 10)));
    }

    #[test]
    fn bad_sizes_are_refused() {
        for text in ["", "0", "5x0", "-3", "3x", "1.5", "2000000001", "1x2x3"] {
            assert!(text.parse::<Size>().is_err(), "{text}");
        }
        assert_eq!("2000000000".parse::<Size>().unwrap().width(), 2_000_000_000);
    }

    #[test]
    fn a_rectangle_moves_and_grows() {
        let rect = Rect::new(1, 2, 3, 4);
        assert_eq!(rect.moved(10, 20), Rect::new(11, 22, 3, 4));
        assert_eq!(rect.grown(5), Rect::new(-4, -3, 13, 14));
    }

    #[test]
    fn slices_are_cut_at_multiples() {
        let slices = Rect::new(0, -5, 1, 14).slices(8);
        let rows: Vec<_> = slices.map(|slice| (slice.y, slice.height)).collect();
        assert_eq!(rows, [(-5, 5), (0, 8), (8, 1)]);
    }
}
