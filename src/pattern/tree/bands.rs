//! Converting between trees and bands. A tree's tiles lie one row lower than aligned tiles do,
//! because of [`MIDDLE_ROW`], so both directions cut the tiles anew.

use super::node::{EMPTY, Id, Quad, TILE_LEVEL};
use super::root::{MIDDLE_ROW, Root, Square};
use super::store::Store;
use crate::error::Result;
use crate::pattern::tile::{BandSink, Edit, SIDE, Tile};
use crate::pattern::tiles::Tiles;
use crate::runtime::memory;
use crate::space::Rect;
use std::collections::BTreeMap;

/// Squares of one size, by row and then column, in units of that size.
type Layer<T> = BTreeMap<(i64, i64), T>;

/// Makes a tree from a stream of bands, of which it holds only the latest two as tiles.
#[derive(Default)]
pub struct Builder {
    /// The tiles that a later band may still add to. They are moved up by [`MIDDLE_ROW`] to align
    /// them.
    unfinished: Tiles,
    finished: Layer<Id>,
}

impl Builder {
    /// Adds a band, which need not be aligned. Its live cells replace those that were added
    /// earlier.
    pub fn add(&mut self, store: &mut Store, band: &[Tile]) -> Result<()> {
        let Some(first) = band.first() else { return Ok(()) };
        let mut band = band.to_vec();
        band.iter_mut().for_each(|tile| tile.y -= MIDDLE_ROW);
        self.unfinished.insert_band(&band)?;
        self.finish_above(store, first.y - MIDDLE_ROW)
    }

    fn finish_above(&mut self, store: &mut Store, y: i64) -> Result<()> {
        self.unfinished.drain_above(y, &mut |band| {
            band.iter().try_for_each(|tile| {
                let id = self.finished.entry((tile.y / SIDE, tile.x / SIDE)).or_default();
                let mut whole = store.tile(*id, tile.x, tile.y);
                whole.edit(Edit::Draw, tile);
                *id = store.add_tile(&whole);
                store.check_room()
            })
        })
    }

    /// Joins squares in fours, until only those around the middle are left.
    pub fn finish(mut self, store: &mut Store) -> Result<Root> {
        self.finish_above(store, i64::MAX)?;
        let (mut layer, mut level) = (self.finished, TILE_LEVEL);
        while !layer.keys().all(|place| matches!(place, (-1..=0, -1..=0))) {
            let mut parents = Layer::<Quad>::new();
            for ((y, x), id) in std::mem::take(&mut layer) {
                parents.entry((y >> 1, x >> 1)).or_default()[((y & 1) * 2 + (x & 1)) as usize] = id;
            }
            for (place, children) in parents {
                layer.insert(place, store.join(children));
                store.check_room()?;
            }
            level += 1;
        }
        let children = [(-1, -1), (-1, 0), (0, -1), (0, 0)]
            .map(|place| layer.get(&place).copied().unwrap_or(EMPTY));
        Ok(Root { id: store.join(children), level: level + 1 })
    }
}

impl Store {
    /// Streams the cells of `region` as bands of aligned tiles.
    pub fn read(&self, root: Root, region: Rect, sink: &mut BandSink) -> Result<()> {
        let mut aligned = Tiles::default();
        self.read_row(&[root.square()], region, &mut |band| {
            aligned.insert_band(band)?;
            aligned.drain_above(band[0].rect().bottom(), sink)
        })?;
        aligned.drain_above(i64::MAX, sink)
    }

    /// Streams a row of squares of one size, by splitting it into an upper and a lower row until
    /// they are tiles.
    fn read_row(&self, squares: &[Square], region: Rect, sink: &mut BandSink) -> Result<()> {
        if squares[0].level == TILE_LEVEL {
            // The cells are held four times: as this band, as the two aligned bands that it
            // straddles, and as the copy that is passed on.
            let bytes = 4 * squares.len() * self.planes() * size_of::<Tile>();
            memory::require(bytes as u128, "a row of the pattern")?;
            let mut band: Vec<_> = squares.iter().map(|at| self.tile(at.id, at.x, at.y)).collect();
            let straddling = band.iter_mut().filter(|tile| !region.encloses(tile.rect()));
            straddling.for_each(|tile| tile.clip(region));
            return sink(&band);
        }
        // Each square gives up to two smaller ones, and a growing list takes up to twice its length.
        memory::require(4 * size_of_val(squares) as u128, "a row of the pattern")?;
        for half in [0, 2] {
            let smaller: Vec<_> = squares
                .iter()
                .flat_map(|&square| self.quadrants(square).into_iter().skip(half).take(2))
                .filter(|square| square.id != EMPTY && square.rect().intersection(region).is_some())
                .collect();
            if !smaller.is_empty() {
                self.read_row(&smaller, region, sink)?;
            }
        }
        Ok(())
    }

    /// The tiles that have live cells in `region`, in no stated order. Only their columns are aligned.
    pub fn tiles(&self, root: Root, region: Rect) -> impl Iterator<Item = Tile> {
        self.tiles_of(root.square(), region)
    }

    pub(super) fn tiles_of(&self, square: Square, region: Rect) -> impl Iterator<Item = Tile> {
        let mut stack = vec![square];
        std::iter::from_fn(move || {
            loop {
                match stack.pop()? {
                    square
                        if square.id == EMPTY || square.rect().intersection(region).is_none() => {}
                    Square { id, level: TILE_LEVEL, x, y } => return Some(self.tile(id, x, y)),
                    square => stack.extend(self.quadrants(square)),
                }
            }
        })
    }
}
