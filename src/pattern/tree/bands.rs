//! Between trees and bands. A tree's tiles lie one row below the aligned ones.

use super::root::{MIDDLE_ROW, Root, Square};
use super::store::{EMPTY, Id, Quad, Store, TILE_LEVEL};
use crate::error::Result;
use crate::pattern::tile::{BandSink, SIDE, Tile};
use crate::pattern::tiles::Tiles;
use crate::runtime::memory;
use crate::space::Rect;
use std::collections::BTreeMap;

/// Squares of one size, by row and then column, in units of that size.
type Layer<T> = BTreeMap<(i64, i64), T>;

/// Makes a tree of bands, and holds only the latest two as tiles.
#[derive(Default)]
pub struct Builder {
    /// In the tree's own rows.
    unfinished: Tiles,
    finished: Layer<Id>,
}

impl Builder {
    /// The band need not be aligned, and later cells lie over earlier ones.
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
                whole.paint(tile, true);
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
        self.read_strip(&[root.square()], region, &mut |band| {
            aligned.insert_band(band)?;
            aligned.drain_above(band[0].rect().bottom(), sink)
        })?;
        aligned.drain_above(i64::MAX, sink)
    }

    /// A strip is squares of one size, side by side.
    fn read_strip(&self, strip: &[Square], region: Rect, sink: &mut BandSink) -> Result<()> {
        if strip[0].level == TILE_LEVEL {
            // The band, the two aligned ones that it straddles, and the copy that is passed on.
            memory::require(
                (4 * strip.len() * self.planes() * size_of::<Tile>()) as u128,
                "a row of the pattern",
            )?;
            let mut band: Vec<_> = strip.iter().map(|at| self.tile(at.id, at.x, at.y)).collect();
            let straddling = band.iter_mut().filter(|tile| !region.encloses(tile.rect()));
            straddling.for_each(|tile| tile.clip(region));
            return sink(&band);
        }
        for half in [0, 2] {
            let smaller: Vec<_> = strip
                .iter()
                .flat_map(|&square| self.quadrants(square).into_iter().skip(half).take(2))
                .filter(|square| square.id != EMPTY && square.rect().intersection(region).is_some())
                .collect();
            if !smaller.is_empty() {
                self.read_strip(&smaller, region, sink)?;
            }
        }
        Ok(())
    }

    /// The tiles that have live cells in `region`, in no stated order. Only their columns are aligned.
    pub fn tiles(&self, root: Root, region: Rect) -> impl Iterator<Item = Tile> {
        let mut stack = vec![root.square()];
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
