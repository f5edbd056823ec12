//! The forms in which an edit hands its cells to an engine.

use crate::error::Result;
use crate::pattern::Pattern;
use crate::pattern::tile::{BandSink, Tile};
use crate::pattern::tiles::Tiles;
use crate::pattern::tree::Tree;

/// Live cells on their way to an engine. It gets all of them in one call, so it can gather them
/// before it changes its board.
pub enum CellSource<'a> {
    Band(&'a [Tile]),
    /// A function that feeds bands to a sink, from top to bottom.
    Stream(Stream<'a>),
    Tiles(Tiles),
    /// HashLife takes a tree whole, however many cells it has.
    Tree(&'a Tree),
}

type Stream<'a> = Box<dyn FnOnce(&mut BandSink) -> Result<()> + 'a>;

impl<'a> CellSource<'a> {
    pub fn stream(feed: impl FnOnce(&mut BandSink) -> Result<()> + 'a) -> Self {
        Self::Stream(Box::new(feed))
    }

    pub fn of(pattern: &'a Pattern) -> Self {
        pattern.tree().map_or_else(|| Self::stream(|sink| pattern.stream(sink)), Self::Tree)
    }

    pub fn for_each_band(self, mut sink: impl FnMut(&[Tile]) -> Result<()>) -> Result<()> {
        match self {
            Self::Band(band) => sink(band),
            Self::Stream(feed) => feed(&mut sink),
            Self::Tiles(tiles) => tiles.stream(&mut sink),
            Self::Tree(tree) => tree.stream(&mut sink),
        }
    }

    /// Gathers the cells, for an engine that must see them all before it can place any.
    pub fn into_tiles(self) -> Result<Tiles> {
        if let Self::Tiles(tiles) = self {
            return Ok(tiles);
        }
        let mut tiles = Tiles::default();
        self.for_each_band(|band| tiles.insert_band(band)).map(|()| tiles)
    }
}
