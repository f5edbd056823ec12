//! A set of aligned tiles.

use super::tile::{BandSink, Edit, SIDE, Tile, align};
use crate::error::Result;
use crate::runtime::memory::MemoryWatch;
use crate::space::{Point, Rect};
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

#[derive(Clone, Debug, Default)]
pub struct Tiles {
    /// The key is (`y`, `x`), which gives reading order. No tile is empty.
    tiles: BTreeMap<(i64, i64), Box<Tile>>,
    growth: MemoryWatch,
}

impl Tiles {
    pub fn len(&self) -> usize {
        self.tiles.len()
    }

    /// The cells that the tiles cover, dead ones included.
    pub fn area(&self) -> u128 {
        self.len() as u128 * (SIDE * SIDE) as u128
    }

    pub fn is_empty(&self) -> bool {
        self.tiles.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Tile> {
        self.tiles.values().map(Box::as_ref)
    }

    pub fn population(&self) -> u128 {
        self.iter().map(|tile| u128::from(tile.population())).sum()
    }

    pub fn bounds(&self) -> Option<Rect> {
        self.iter().filter_map(Tile::bounds).reduce(Rect::union)
    }

    /// The tile that holds this cell, if there is one.
    pub fn around(&self, cell: Point) -> Option<&Tile> {
        self.tiles.get(&(align(cell.y), align(cell.x))).map(Box::as_ref)
    }

    /// The tiles that lie at least partly in a region of few bands.
    pub fn over(&self, region: Rect) -> impl Iterator<Item = &Tile> {
        let bands = (align(region.y)..region.bottom()).step_by(SIDE as usize);
        let tiles =
            bands.flat_map(move |y| self.tiles.range((y, align(region.x))..(y, region.right())));
        tiles.map(|(_, tile)| tile.as_ref())
    }

    /// Sets a cell's state. It must not be 0, which could leave an empty tile.
    pub fn set(&mut self, cell: Point, state: u8) {
        let (x, y) = (align(cell.x), align(cell.y));
        let tile = self.tiles.entry((y, x)).or_insert_with(|| Box::new(Tile::empty(x, y)));
        tile.set((cell.y - y) as usize, 1 << (cell.x - x), state);
    }

    /// Draws the live cells of a band, which need not be aligned. Fails if the memory runs short.
    pub fn insert_band(&mut self, band: &[Tile]) -> Result<()> {
        let planes = band.iter().map(|tile| tile.planes().len()).max().unwrap_or(0);
        let bytes = (self.tiles.len() + band.len()) * planes * size_of::<Tile>();
        crate::runtime::share_the_thread();
        self.growth.allow(bytes as u128, "the pattern")?;
        for tile in band {
            let Some(cells) = tile.bounds() else { continue };
            for y in (align(cells.y)..cells.bottom()).step_by(SIDE as usize) {
                for x in (align(cells.x)..cells.right()).step_by(SIDE as usize) {
                    self.insert_part(tile, x, y);
                }
            }
        }
        Ok(())
    }

    fn insert_part(&mut self, tile: &Tile, x: i64, y: i64) {
        match self.tiles.entry((y, x)) {
            Entry::Occupied(mut entry) => entry.get_mut().edit(Edit::Draw, tile),
            Entry::Vacant(entry) => {
                let mut part = Tile::empty(x, y);
                part.edit(Edit::Draw, tile);
                if !part.is_empty() {
                    entry.insert(Box::new(part));
                }
            }
        }
    }

    pub fn stream(&self, sink: &mut BandSink) -> Result<()> {
        let mut tiles = self.iter().peekable();
        while let Some(y) = tiles.peek().map(|tile| tile.y) {
            let band = std::iter::from_fn(|| tiles.next_if(|tile| tile.y == y));
            sink(&band.cloned().collect::<Vec<_>>())?;
        }
        Ok(())
    }

    /// Removes the bands that lie wholly above row `y`, and streams them.
    pub fn drain_above(&mut self, y: i64, sink: &mut BandSink) -> Result<()> {
        let lower = self.tiles.split_off(&(align(y), i64::MIN));
        Self { tiles: std::mem::replace(&mut self.tiles, lower), ..Self::default() }.stream(sink)
    }
}

impl PartialEq for Tiles {
    fn eq(&self, other: &Self) -> bool {
        self.tiles == other.tiles
    }
}
