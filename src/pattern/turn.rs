//! Moving, flipping and rotating patterns.

use super::Pattern;
use super::tile::{Plane, SIDE, Tile};
use super::tree::{Root, Store};
use crate::error::Result;
use crate::space::{Point, Rect};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// Left trades places with right.
    FlipX,
    /// Top trades places with bottom.
    FlipY,
    Clockwise,
    Anticlockwise,
}

impl Turn {
    /// Turns are about the top-left corner of the cell (0, 0), which keeps tiles aligned.
    pub fn of_rect(self, rect: Rect) -> Rect {
        match self {
            Self::FlipX => Rect { x: -rect.right(), ..rect },
            Self::FlipY => Rect { y: -rect.bottom(), ..rect },
            Self::Clockwise => Rect::new(-rect.bottom(), rect.x, rect.height, rect.width),
            Self::Anticlockwise => Rect::new(rect.y, -rect.right(), rect.height, rect.width),
        }
    }

    pub(super) fn of_tile(self, tile: &Tile) -> Tile {
        let Rect { x, y, .. } = self.of_rect(tile.rect());
        let mut turned = Tile::empty(x, y);
        for (index, &plane) in tile.planes().iter().enumerate() {
            *turned.plane_mut(index) = self.of_plane(plane);
        }
        turned
    }

    fn of_plane(self, mut plane: Plane) -> Plane {
        if matches!(self, Self::Clockwise | Self::Anticlockwise) {
            transpose(&mut plane);
        }
        match self {
            Self::FlipX | Self::Clockwise => plane = plane.map(u64::reverse_bits),
            Self::FlipY | Self::Anticlockwise => plane.reverse(),
        }
        plane
    }
}

/// Swaps ever smaller squares across the diagonal.
fn transpose(plane: &mut Plane) {
    for distance in [32, 16, 8, 4, 2, 1] {
        let low_columns = u64::MAX / ((1 << distance) + 1);
        for row in (0..SIDE as usize).filter(|row| row & distance == 0) {
            let differing = (plane[row] >> distance ^ plane[row + distance]) & low_columns;
            plane[row] ^= differing << distance;
            plane[row + distance] ^= differing;
        }
    }
}

impl Pattern {
    pub(crate) fn turned(&self, turn: Turn) -> Result<Self> {
        self.changed(|store, root| store.turned(root, turn), |tile| turn.of_tile(&tile))
    }

    /// The same cells, further right and down. Fails if one would pass ±2^60.
    pub fn moved(&self, dx: i64, dy: i64) -> Result<Self> {
        if let Some(bounds) = self.bounds() {
            for (x, y) in [(bounds.x, bounds.y), (bounds.right() - 1, bounds.bottom() - 1)] {
                Point::new(x.saturating_add(dx), y.saturating_add(dy)).within_limit()?;
            }
        }
        let move_tile = |mut tile: Tile| {
            (tile.x, tile.y) = (tile.x + dx, tile.y + dy);
            tile
        };
        self.changed(|store, root| store.moved(root, dx, dy), move_tile)
    }

    fn changed(
        &self,
        of_tree: impl FnOnce(&mut Store, Root) -> Result<Root>,
        of_tile: impl Fn(Tile) -> Tile,
    ) -> Result<Self> {
        let changed = match self.tree() {
            Some(tree) => Self::from_tree(tree.edited(of_tree)?),
            None => Self::collect(|sink| {
                self.tiles()
                    .try_for_each(|tile| sink(&[of_tile(tile)]))
                    .map(|()| Default::default())
            })?,
        };
        Ok(changed.described(self.description.clone()))
    }
}

#[test]
fn each_cell_goes_where_its_rectangle_does() {
    let cells =
        (0..300).map(|i: i64| (Point::new(i * i % 151 - 70, i % 97 - 9), (i % 5) as u8 + 1));
    let pattern = Pattern::from_states(cells).unwrap();
    let after = |place: &dyn Fn(Point) -> Point| {
        Pattern::from_states(pattern.cells().map(|cell| (place(cell), pattern.state(cell))))
            .unwrap()
    };
    for turn in [Turn::FlipX, Turn::FlipY, Turn::Clockwise, Turn::Anticlockwise] {
        let place = |cell: Point| {
            let Rect { x, y, .. } = turn.of_rect(Rect::new(cell.x, cell.y, 1, 1));
            Point::new(x, y)
        };
        assert_eq!(pattern.turned(turn).unwrap(), after(&place), "{turn:?}");
    }
    assert_eq!(Turn::Clockwise.of_rect(Rect::new(5, 0, 1, 1)), Rect::new(-1, 5, 1, 1));
    assert_eq!(
        pattern.moved(33, -70).unwrap(),
        after(&|cell| Point::new(cell.x + 33, cell.y - 70))
    );
    assert!(pattern.moved(1 << 60, 0).is_err());
}
