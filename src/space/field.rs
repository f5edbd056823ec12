//! A finite rectangle of cells, and which of them a position beyond its edges stands for.
//! `shaders/join.wgsl` computes the same on the GPU.

use super::{Point, Rect};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis {
    X,
    Y,
}

/// How a board's edges are joined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Join {
    #[default]
    Dead,
    /// Crossing the bottom edge adds `shift[0]` to x, and crossing the right one `shift[1]` to y.
    /// At most one of the two is nonzero.
    Torus { shift: [i64; 2] },
    /// A Klein bottle. Crossing the edges that run along `twisted` reverses that coordinate, and
    /// moves it by one cell if `shifted`.
    Klein { twisted: Axis, shifted: bool },
    /// A cross-surface. Crossing any edge reverses the coordinate that runs along it.
    Cross,
    /// The top edge is joined to the left one, and the bottom to the right.
    Sphere,
}

impl Join {
    pub const TORUS: Self = Self::Torus { shift: [0, 0] };

    /// Whether the join is *skew*: shifted, twisted or spherical. A cell beyond an edge is then
    /// neither dead nor the one straight across, and engines need a slower path for it.
    pub fn is_skew(self) -> bool {
        self != Self::Dead && self != Self::TORUS
    }
}

/// The cells that an engine holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    pub rect: Rect,
    pub join: Join,
}

impl Field {
    /// A field of about this size whose edges are joined in the same manner, on which an engine can
    /// be checked or timed. Both sides must be even, and at least 16.
    pub fn sample(self, width: u64, height: u64) -> Self {
        let (width, height, join) = match self.join {
            Join::Torus { shift } => {
                (width, height, Join::Torus { shift: shift.map(|by| 7 * by.signum()) })
            }
            Join::Sphere => {
                let side = (width * height).isqrt().max(width.min(300));
                (side, side, Join::Sphere)
            }
            join => (width, height, join),
        };
        Self { rect: Rect::new(-(width as i64) / 2, -(height as i64) / 2, width, height), join }
    }

    /// Like [`resolve`](Self::resolve), but in the grid's coordinates, and at any distance beyond
    /// the edges of a sphere.
    #[inline]
    pub fn fold(self, cell: Point) -> Option<Point> {
        let (x, y, side) = (cell.x - self.rect.x, cell.y - self.rect.y, self.rect.width as i64);
        let mirrored =
            |at: i64| if at < 0 { -1 - at } else { at.min(2 * side - 1 - at) }.clamp(0, side - 1);
        let is_within = |at: i64| (0..side).contains(&at);
        let (x, y) = match self.join {
            Join::Sphere if is_within(x) != is_within(y) => (mirrored(y), mirrored(x)),
            _ => self.resolve(x, y)?,
        };
        Some(Point::new(self.rect.x + x, self.rect.y + y))
    }

    /// The cell that a position stands for, unless it is beyond a dead edge. Both count from the
    /// top-left cell. A cross-surface and a sphere define only the first cells beyond their edges.
    #[inline]
    pub fn resolve(self, mut x: i64, mut y: i64) -> Option<(i64, i64)> {
        let (width, height) = (self.rect.width as i64, self.rect.height as i64);
        let (within_x, within_y) = ((0..width).contains(&x), (0..height).contains(&y));
        if within_x && within_y {
            return Some((x, y));
        }
        let crossings = [x.div_euclid(width), y.div_euclid(height)];
        let reverse = |at: &mut i64, side: i64, crossings: i64| {
            *at = if crossings % 2 == 0 { *at } else { side - 1 - *at };
        };
        match self.join {
            Join::Dead => return None,
            Join::Torus { shift } => {
                (x, y) = (x + crossings[1] * shift[0], y + crossings[0] * shift[1])
            }
            Join::Klein { twisted: Axis::X, shifted } => {
                reverse(&mut x, width - i64::from(shifted), crossings[1]);
            }
            Join::Klein { twisted: Axis::Y, shifted } => {
                reverse(&mut y, height - i64::from(shifted), crossings[0]);
            }
            Join::Cross => {
                reverse(&mut x, width, crossings[1]);
                reverse(&mut y, height, crossings[0]);
            }
            Join::Sphere => {
                (x, y) = (x.clamp(0, width - 1), y.clamp(0, height - 1));
                if within_x || within_y {
                    (x, y) = (y, x);
                }
            }
        }
        Some((x.rem_euclid(width), y.rem_euclid(height)))
    }
}

impl std::fmt::Display for Field {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "a {}x{} board", self.rect.width, self.rect.height)
    }
}

#[test]
fn a_sphere_joins_neighbouring_edges_and_each_corner_to_itself() {
    let sphere = Field { rect: Rect::new(10, 20, 5, 5), join: Join::Sphere };
    for (beyond, wanted) in [
        ((1, 3), (1, 3)),
        ((1, -1), (0, 1)),
        ((-1, 3), (3, 0)),
        ((5, 1), (1, 4)),
        ((3, 5), (4, 3)),
        ((5, -1), (4, 0)),
        ((5, 5), (4, 4)),
    ] {
        assert_eq!(sphere.resolve(beyond.0, beyond.1), Some(wanted), "{beyond:?}");
    }
    assert_eq!(sphere.fold(Point::new(17, 21)), Some(Point::new(11, 22)));
}
