//! Tiles for cells that come in any order.

use super::Decoder;
use crate::error::Result;
use crate::pattern::Description;
use crate::pattern::tile::{BandSink, Tile, align};
use crate::runtime::memory::MemoryWatch;
use crate::space::{COORDINATE_LIMIT, Point, Rect};
use rustc_hash::FxHashMap;

/// By default, a canvas is for two states.
#[derive(Default)]
pub struct Canvas {
    tiles: Vec<Tile>,
    index: FxHashMap<(i64, i64), usize>,
    /// The most planes that a tile will hold beside its first, to estimate the memory needed.
    further_planes: usize,
    growth: MemoryWatch,
}

impl Canvas {
    pub fn with_planes(planes: usize) -> Self {
        Self { further_planes: planes - 1, ..Self::default() }
    }

    /// A canvas of finished tiles, which may only be shifted and drained.
    pub fn of_tiles(tiles: Vec<Tile>) -> Self {
        Self { tiles, ..Self::default() }
    }

    pub fn tile_count(&self) -> usize {
        self.tiles.len()
    }

    /// The aligned tile that holds a cell.
    #[inline]
    pub fn tile_at(&mut self, x: i64, y: i64) -> Result<&mut Tile> {
        let (x, y) = (align(x), align(y));
        let index = *self.index.entry((x, y)).or_insert(self.tiles.len());
        if index == self.tiles.len() {
            let bytes = (index + 1) * (1 + self.further_planes) * size_of::<Tile>();
            crate::runtime::share_the_thread();
            self.growth.allow(bytes as u128, "the pattern")?;
            self.tiles.push(Tile::empty(x, y));
        }
        Ok(&mut self.tiles[index])
    }

    pub fn set_alive(&mut self, cell: Point) -> Result<()> {
        let Point { x, y } = cell.within_limit()?;
        let tile = self.tile_at(x, y)?;
        tile.set((y - tile.y) as usize, 1 << (x - tile.x), 1);
        Ok(())
    }

    pub fn bounds(&self) -> Option<Rect> {
        self.tiles.iter().filter_map(Tile::bounds).reduce(Rect::union)
    }

    /// Whether all cells lie in a rectangle of this size whose top-left cell is (0, 0).
    pub fn fits(&self, width: u64, height: u64) -> bool {
        width.max(height) <= COORDINATE_LIMIT as u64
            && self.bounds().is_none_or(|bounds| Rect::new(0, 0, width, height).encloses(bounds))
    }

    /// Shifts all cells. The tiles are then no longer aligned, so the canvas may only be drained.
    pub fn shift(&mut self, right: i64, down: i64) {
        self.tiles.iter_mut().for_each(|tile| (tile.x, tile.y) = (tile.x + right, tile.y + down));
    }

    /// Streams the tiles as bands, and leaves the canvas empty.
    pub fn drain(&mut self, sink: &mut BandSink) -> Result<()> {
        self.index = FxHashMap::default();
        self.tiles.retain(|tile| !tile.is_empty());
        self.tiles.sort_unstable_by_key(|tile| (tile.y, tile.x));
        self.tiles.chunk_by(|left, right| left.y == right.y).try_for_each(sink)?;
        self.tiles.clear();
        Ok(())
    }
}

/// A file that had to be read whole before its first band was known.
pub struct Buffered {
    pub description: Description,
    pub canvas: Canvas,
    pub frame: Option<Rect>,
}

impl Decoder for Buffered {
    fn description(&self) -> &Description {
        &self.description
    }

    fn frame(&self) -> Option<Rect> {
        self.frame
    }

    fn stream(mut self: Box<Self>, sink: &mut BandSink) -> Result<Description> {
        self.canvas.drain(sink)?;
        Ok(self.description)
    }
}
