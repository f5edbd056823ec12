//! Where cells live: the plane, or a board that is finite in one or both directions.

use super::{Axis, Field, Join, Rect, Size};
use crate::error::{Error, Result, quote};
use std::fmt;
use std::str::FromStr;

/// What lies beyond the edges of a finite board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Edges {
    /// Cells that are always dead.
    #[default]
    Dead,
    /// The opposite edge: the board is a torus.
    Wrap,
    /// The opposite edge, with one pair reversed: a Klein bottle. That pair is the left and right
    /// one, unless a rule's suffix says otherwise.
    Klein,
    /// The opposite edge, with both pairs reversed: a cross-surface.
    Cross,
    /// The left edge beyond the top one, and the right beyond the bottom. The board must be square.
    Sphere,
}

impl Edges {
    pub(crate) const ALL: [Self; 5] =
        [Self::Dead, Self::Wrap, Self::Klein, Self::Cross, Self::Sphere];

    pub(crate) fn join(self) -> Join {
        match self {
            Self::Dead => Join::Dead,
            Self::Wrap => Join::TORUS,
            Self::Klein => Join::Klein { twisted: Axis::Y, shifted: false },
            Self::Cross => Join::Cross,
            Self::Sphere => Join::Sphere,
        }
    }
}

impl FromStr for Edges {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let found =
            Self::ALL.into_iter().find(|edges| edges.to_string().eq_ignore_ascii_case(text));
        found.ok_or_else(|| {
            Error::bad_input(format_args!(
                "there are no edges {}; use dead, wrap, klein, cross or sphere",
                quote(text)
            ))
        })
    }
}

impl fmt::Display for Edges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Dead => "dead",
            Self::Wrap => "wrap",
            Self::Klein => "klein",
            Self::Cross => "cross",
            Self::Sphere => "sphere",
        })
    }
}

/// Where cells live: the unbounded plane, a finite board centred on the origin, or a strip that is
/// infinite in one direction. A [`Rule`](crate::Rule)'s suffix can name any of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Grid {
    sides: [Option<u64>; 2],
    join: Join,
}

impl Grid {
    /// The unbounded plane.
    pub const PLANE: Self = Self { sides: [None; 2], join: Join::Dead };

    /// A finite board. Its top-left cell is (-⌊width / 2⌋, -⌊height / 2⌋), as in Golly.
    /// Fails for a sphere that is not square.
    pub fn finite(size: Size, edges: Edges) -> Result<Self> {
        Self::new([size.width(), size.height()].map(Some), edges.join())
    }

    /// Fails if the join does not suit the sides. It reduces shifts as Golly does, so that equal
    /// grids compare equal.
    pub(crate) fn new(sides: [Option<u64>; 2], join: Join) -> Result<Self> {
        Size::new(sides[0].unwrap_or(1), sides[1].unwrap_or(1))?;
        let join = match (sides, join) {
            ([Some(width), Some(height)], Join::Torus { shift: [x, y] }) => {
                Join::Torus { shift: [x % width as i64, y % height as i64] }
            }
            ([Some(width), Some(height)], Join::Klein { twisted, shifted }) => {
                let side = [width, height][twisted as usize];
                Join::Klein { twisted, shifted: shifted && side.is_multiple_of(2) }
            }
            ([Some(width), Some(height)], Join::Sphere) if width != height => {
                return Err(Error::bad_input(format_args!(
                    "a sphere must be square, and {width}x{height} is not"
                )));
            }
            ([Some(_), Some(_)], _) => join,
            _ if join.is_skew() => {
                return Err(Error::bad_input(
                    "a shifted torus, Klein bottle, cross-surface or sphere needs two finite sides",
                ));
            }
            ([None, None], _) => Join::Dead,
            _ => join,
        };
        Ok(Self { sides, join })
    }

    /// The width and the height, each unless it is infinite.
    pub fn sides(self) -> [Option<u64>; 2] {
        self.sides
    }

    /// The board's size, unless a side is infinite.
    pub fn size(self) -> Option<Size> {
        Size::new(self.sides[0]?, self.sides[1]?).ok()
    }

    /// What lies beyond the edges. The plane has none, and says [`Edges::Dead`].
    pub fn edges(self) -> Edges {
        match self.join {
            Join::Dead => Edges::Dead,
            Join::Torus { .. } => Edges::Wrap,
            Join::Klein { .. } => Edges::Klein,
            Join::Cross => Edges::Cross,
            Join::Sphere => Edges::Sphere,
        }
    }

    /// The board's cells, unless a side is infinite.
    pub fn bounds(self) -> Option<Rect> {
        self.size().map(Size::centred)
    }

    /// The part of a region in which cells may live.
    pub(crate) fn clip(self, region: Rect) -> Option<Rect> {
        region.intersection(self.extent())
    }

    pub(crate) fn join(self) -> Join {
        self.join
    }

    /// The rectangle of all cells that may live. An infinite side reaches to the coordinate limit.
    pub fn extent(self) -> Rect {
        let [width, height] = self.sides.map(|side| side.unwrap_or(Rect::EVERYTHING.width));
        Rect::centred(width, height)
    }

    pub(crate) fn field(self) -> Field {
        Field { rect: self.extent(), join: self.join }
    }
}
