//! Making trees from others, at a cost that follows their distinct nodes and not their cells.

use super::node::{EMPTY, Id, Quad, TILE_LEVEL};
use super::root::{Root, Square, quad_within};
use super::store::Store;
use crate::error::Result;
use crate::pattern::tile::{Edit, SIDE, Tile};
use crate::pattern::turn::Turn;
use crate::space::Rect;
use rustc_hash::FxHashMap;
use std::hash::Hash;

/// How to make a node of a new tree.
enum Recipe<K> {
    Ready(Id),
    /// A branch whose children are made from these keys.
    Branch([K; 4]),
}

impl Store {
    /// Makes a tree from the top down. A *key* holds all that decides a new node, such as the id of
    /// the old one, so `recipe` is called only once for each distinct key.
    fn derive<K: Copy + Eq + Hash>(
        &mut self,
        top: K,
        level: u8,
        mut recipe: impl FnMut(&mut Self, K, u8) -> Recipe<K>,
    ) -> Result<Root> {
        let id = self.derive_node(top, level, &mut recipe, &mut FxHashMap::default())?;
        Ok(self.narrowed(Root { id, level }))
    }

    fn derive_node<K: Copy + Eq + Hash>(
        &mut self,
        key: K,
        level: u8,
        recipe: &mut impl FnMut(&mut Self, K, u8) -> Recipe<K>,
        known: &mut FxHashMap<K, Id>,
    ) -> Result<Id> {
        if let Some(&id) = known.get(&key) {
            return Ok(id);
        }
        let id = match recipe(self, key, level) {
            Recipe::Ready(id) => id,
            Recipe::Branch(keys) => {
                let mut children = [EMPTY; 4];
                for (child, key) in children.iter_mut().zip(keys) {
                    *child = self.derive_node(key, level - 1, recipe, known)?;
                }
                self.join(children)
            }
        };
        known.insert(key, id);
        self.check_room().map(|()| id)
    }

    /// Copies a tree from another store. Its states must fit this store's planes.
    pub fn import(&mut self, source: &Self, root: Root) -> Result<Root> {
        if (self.form(), self.planes()) != (source.form(), source.planes()) {
            return self.import_changed(source, root, Tile::clone);
        }
        self.derive(root.id, root.level, |store, id, level| match level {
            _ if id == EMPTY => Recipe::Ready(EMPTY),
            _ if level == source.form().level() => Recipe::Ready(store.add_leaf(source.leaf(id))),
            _ => Recipe::Branch(source.children(id)),
        })
    }

    /// Imports what `change` makes of each tile, whose states must then fit this store's planes.
    pub fn import_changed(
        &mut self,
        source: &Self,
        root: Root,
        change: impl Fn(&Tile) -> Tile,
    ) -> Result<Root> {
        self.derive(root.id, root.level, |store, id, level| match level {
            _ if id == EMPTY => Recipe::Ready(EMPTY),
            TILE_LEVEL => Recipe::Ready(store.add_tile(&change(&source.tile(id, 0, 0)))),
            _ => Recipe::Branch(source.children(id)),
        })
    }

    /// Draws the live cells of `cells` on `board`, or erases them from it.
    pub fn edited(&mut self, edit: Edit, board: Root, cells: Root) -> Result<Root> {
        let level = board.level.max(cells.level);
        let top = [board, cells].map(|root| self.widened(root, level).id);
        self.derive(top, level, |store, [board, cells], level| match level {
            _ if cells == EMPTY => Recipe::Ready(board),
            _ if board == EMPTY || board == cells => {
                Recipe::Ready(if edit == Edit::Draw { cells } else { EMPTY })
            }
            TILE_LEVEL => {
                let mut tile = store.tile(board, 0, 0);
                tile.edit(edit, &store.tile(cells, 0, 0));
                Recipe::Ready(store.add_tile(&tile))
            }
            _ => {
                let [board, cells] = [board, cells].map(|id| store.children(id));
                Recipe::Branch(std::array::from_fn(|index| [board[index], cells[index]]))
            }
        })
    }

    /// The same tree without the cells outside `region`.
    pub fn clipped(&mut self, root: Root, region: Rect) -> Result<Root> {
        // A key is a node and the part of it that stays, counted from its top-left cell.
        let key = |square: Square, region: Rect| {
            let part = region.intersection(square.rect()).filter(|_| square.id != EMPTY)?;
            Some((square.id, Rect { x: part.x - square.x, y: part.y - square.y, ..part }))
        };
        self.derive(key(root.square(), region), root.level, |store, part, level| {
            let Some((id, part)) = part else { return Recipe::Ready(EMPTY) };
            let square = Square { id, level, x: 0, y: 0 };
            if part == square.rect() {
                return Recipe::Ready(id);
            }
            if level > TILE_LEVEL {
                return Recipe::Branch(store.quadrants(square).map(|square| key(square, part)));
            }
            let mut tile = store.tile(id, 0, 0);
            tile.clip(part);
            Recipe::Ready(store.add_tile(&tile))
        })
    }

    /// The same tree, moved by at most 2^62 cells. The result may lie beyond the coordinate limit.
    pub fn moved(&mut self, root: Root, dx: i64, dy: i64) -> Result<Root> {
        let distance = dx.unsigned_abs().max(dy.unsigned_abs());
        let level = root.level.max((distance | 1).ilog2() as u8 + 2) + 1;
        let around = self.widened(root, level + 1);
        // Each new node is cut from a quad of old ones of its own size, at this offset modulo that size.
        let offset = [dx, dy].map(|distance| (1_i128 << (level - 1)) - i128::from(distance));
        self.derive(self.children(around.id), level, |store, quad: Quad, level| {
            let [x, y] = offset.map(|offset| offset % (1 << level));
            if quad == [EMPTY; 4] || [x, y] == [0, 0] {
                return Recipe::Ready(quad[0]);
            }
            if level > TILE_LEVEL {
                let quads = store.children_of_each(quad);
                let [column, row] = [x, y].map(|offset| (offset >> (level - 1)) as usize);
                let at = |index: usize| quad_within(&quads, column + index % 2, row + index / 2);
                return Recipe::Branch(std::array::from_fn(at));
            }
            let mut tile = Tile::empty(x as i64, y as i64);
            for (index, id) in (0..).zip(quad) {
                tile.edit(Edit::Draw, &store.tile(id, index % 2 * SIDE, index / 2 * SIDE));
            }
            Recipe::Ready(store.add_tile(&tile))
        })
    }

    pub fn turned(&mut self, root: Root, turn: Turn) -> Result<Root> {
        let order = match turn {
            Turn::FlipX => [1, 0, 3, 2],
            Turn::FlipY => [2, 3, 0, 1],
            Turn::Clockwise => [2, 0, 3, 1],
            Turn::Anticlockwise => [1, 3, 0, 2],
        };
        let in_place = self.derive(root.id, root.level, |store, id, level| match level {
            _ if id == EMPTY => Recipe::Ready(EMPTY),
            TILE_LEVEL => Recipe::Ready(store.add_tile(&turn.of_tile(&store.tile(id, 0, 0)))),
            _ => Recipe::Branch(order.map(|index| store.children(id)[index])),
        })?;
        let (before, after) = (root.square().rect(), turn.of_rect(root.square().rect()));
        self.moved(in_place, after.x - before.x, after.y - before.y)
    }
}
