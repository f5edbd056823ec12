//! Moving and turning whole patterns, whether they hold tiles or a quadtree.

use super::tile::Tile;
use super::tree::{Root, Store};
use super::turn::Turn;
use super::{Description, Pattern};
use crate::error::Result;
use crate::space::{Point, Rect};

impl Pattern {
    /// The cells turned clockwise around the cell (0, 0). A quarter turn takes (x, y) to (-y, x).
    pub fn rotated(&self, quarter_turns: i64) -> Result<Self> {
        match quarter_turns.rem_euclid(4) {
            0 => Ok(self.clone()),
            1 => self.turned(Turn::Clockwise)?.moved(1, 0),
            2 => self.turned(Turn::FlipX)?.turned(Turn::FlipY)?.moved(1, 1),
            _ => self.turned(Turn::Anticlockwise)?.moved(0, 1),
        }
    }

    /// The mirror image, in which (x, y) goes to (-x, y).
    pub fn flipped_left_right(&self) -> Result<Self> {
        self.turned(Turn::FlipX)?.moved(1, 0)
    }

    /// The mirror image, in which (x, y) goes to (x, -y).
    pub fn flipped_top_bottom(&self) -> Result<Self> {
        self.turned(Turn::FlipY)?.moved(0, 1)
    }

    pub(crate) fn turned(&self, turn: Turn) -> Result<Self> {
        let of_cell = |cell| {
            let Rect { x, y, .. } = turn.of_rect(Rect::of_cell(cell));
            Point::new(x, y)
        };
        self.changed(|store, root| store.turned(root, turn), |tile| turn.of_tile(&tile), of_cell)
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
        let of_cell =
            |cell: Point| Point::new(cell.x.saturating_add(dx), cell.y.saturating_add(dy));
        self.changed(|store, root| store.moved(root, dx, dy), move_tile, of_cell)
    }

    fn changed(
        &self,
        of_tree: impl FnOnce(&mut Store, Root) -> Result<Root>,
        of_tile: impl Fn(Tile) -> Tile,
        of_cell: impl Fn(Point) -> Point,
    ) -> Result<Self> {
        let changed = match self.tree() {
            Some(tree) => Self::from_tree(tree.edited(of_tree)?),
            None => Self::collect(|sink| {
                self.tiles()
                    .try_for_each(|tile| sink(&[of_tile(tile)]))
                    .map(|()| Default::default())
            })?,
        };
        let later_pastes = self.description.later_pastes.placed(of_cell);
        Ok(changed.described(Description { later_pastes, ..self.description.clone() }))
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
