//! Where a tree lies on the plane.

use super::node::{EMPTY, Id, Quad, TILE_LEVEL};
use super::store::Store;
use crate::space::Rect;

/// The lowest level at which a root covers every coordinate.
pub const HIGHEST_LEVEL: u8 = 62;
/// As in Golly, a root's south-east child starts at (0, 1). A macrocell file's squares are then the
/// tree's own.
pub const MIDDLE_ROW: i64 = 1;

/// A node of at least a tile's size, around the middle of the plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Root {
    pub id: Id,
    pub level: u8,
}

impl Root {
    pub const EMPTY: Self = Self { id: EMPTY, level: TILE_LEVEL + 1 };

    /// The root with its position. Its level must not be above [`HIGHEST_LEVEL`].
    pub fn square(self) -> Square {
        let half = 1 << (self.level - 1);
        Square { id: self.id, level: self.level, x: -half, y: MIDDLE_ROW - half }
    }
}

/// A node with its level and the position of its top-left cell.
#[derive(Clone, Copy)]
pub struct Square {
    pub id: Id,
    pub level: u8,
    pub x: i64,
    pub y: i64,
}

impl Square {
    pub fn rect(self) -> Rect {
        Rect::new(self.x, self.y, 1 << self.level, 1 << self.level)
    }
}

/// Four quads make a grid of 4x4 nodes. This returns the 2x2 of them from (`column`, `row`).
#[inline(always)]
pub fn quad_within(quads: &[Quad; 4], column: usize, row: usize) -> Quad {
    let at = |x: usize, y: usize| quads[y / 2 * 2 + x / 2][y % 2 * 2 + x % 2];
    [at(column, row), at(column + 1, row), at(column, row + 1), at(column + 1, row + 1)]
}

impl Store {
    pub fn quadrants(&self, Square { id, level, x, y }: Square) -> [Square; 4] {
        let (children, level) = (self.children(id), level - 1);
        [0, 1, 2, 3].map(|index| Square {
            id: children[index as usize],
            level,
            x: x + ((index % 2) << level),
            y: y + ((index / 2) << level),
        })
    }

    #[inline(always)]
    pub fn children_of_each(&self, [nw, ne, sw, se]: Quad) -> [Quad; 4] {
        [self.children(nw), self.children(ne), self.children(sw), self.children(se)]
    }

    /// The same cells, in a root of at least this level.
    pub fn widened(&mut self, mut root: Root, level: u8) -> Root {
        while root.level < level {
            let [nw, ne, sw, se] = self.children(root.id);
            let quads = [[0, 0, 0, nw], [0, 0, ne, 0], [0, sw, 0, 0], [se, 0, 0, 0]];
            let children = quads.map(|quad| self.join(quad));
            root = Root { id: self.join(children), level: root.level + 1 };
        }
        root
    }

    /// The same cells in the smallest root whose children are tiles or larger.
    pub fn narrowed(&mut self, root: Root) -> Root {
        let mut root = self.widened(root, Root::EMPTY.level);
        while root.level > Root::EMPTY.level {
            let quads = self.children_of_each(self.children(root.id));
            let middle = quad_within(&quads, 1, 1);
            let occupied = |ids: &[Id]| ids.iter().filter(|&&id| id != EMPTY).count();
            if occupied(quads.as_flattened()) > occupied(&middle) {
                break;
            }
            root = Root { id: self.join(middle), level: root.level - 1 };
        }
        root
    }
}
