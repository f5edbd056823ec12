//! Cells in memory, and seeded soups.

pub mod bitmap;
pub mod hash;
pub mod soup;
pub mod summary;
pub mod tile;

use crate::error::Result;
use crate::memory::Growth;
use crate::rule::Rule;
use crate::space::{Point, Rect};
use std::collections::BTreeMap;
use summary::Summary;
use tile::{BandSink, Tile, align};

/// What a file says about its cells.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Description {
    pub rule: Rule,
    pub generation: u128,
    pub name: Option<String>,
    pub author: Option<String>,
    pub comments: Vec<String>,
}

/// Cells in memory, with their rule, generation, name and comments. Equal patterns have all of
/// these in common.
///
/// ```
/// use cellwright::{Pattern, Point};
///
/// let glider: Pattern = "x = 3, y = 3\nbo$2bo$3o!".parse()?;
/// assert_eq!(glider.population(), 5);
/// assert_eq!(glider.state(Point::new(1, 0)), 1);
/// # Ok::<(), cellwright::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pattern {
    pub(crate) description: Description,
    /// Aligned tiles by `y` and then `x`. None is empty.
    tiles: BTreeMap<(i64, i64), Box<Tile>>,
}

impl Pattern {
    /// A pattern of these live cells, at generation 0 of Life.
    /// Fails if a coordinate is beyond ±2^60.
    pub fn from_cells(cells: impl IntoIterator<Item = Point>) -> Result<Self> {
        let mut pattern = Self::default();
        for cell in cells {
            let cell = cell.within_limit()?;
            pattern.insert_word(cell.x, cell.y, 1);
        }
        Ok(pattern)
    }

    /// The state of a cell: 0 is dead and 1 is alive.
    pub fn state(&self, cell: Point) -> u8 {
        let tile = self.tiles.get(&(align(cell.y), align(cell.x)));
        tile.map_or(0, |tile| {
            (tile.rows[(cell.y - tile.y) as usize] >> (cell.x - tile.x)) as u8 & 1
        })
    }

    /// The live cells, in no stated order.
    pub fn cells(&self) -> impl Iterator<Item = Point> + '_ {
        self.tiles.values().flat_map(|tile| tile.cells())
    }

    /// The number of live cells.
    pub fn population(&self) -> u128 {
        self.tiles.values().map(|tile| u128::from(tile.population())).sum()
    }

    /// The smallest rectangle around the live cells, if there are any.
    pub fn bounds(&self) -> Option<Rect> {
        self.tiles.values().filter_map(|tile| tile.bounds()).reduce(Rect::union)
    }

    /// The rule, with its grid.
    pub fn rule(&self) -> &Rule {
        &self.description.rule
    }

    /// The generation at which the cells stand.
    pub fn generation(&self) -> u128 {
        self.description.generation
    }

    /// The name that the file gave.
    pub fn name(&self) -> Option<&str> {
        self.description.name.as_deref()
    }

    /// The author that the file gave.
    pub fn author(&self) -> Option<&str> {
        self.description.author.as_deref()
    }

    /// The file's comments, a line each.
    pub fn comments(&self) -> impl Iterator<Item = &str> {
        self.description.comments.iter().map(String::as_str)
    }

    /// Gathers a stream of bands, which need not be aligned, as far as the memory allows.
    pub(crate) fn collect(
        stream: impl FnOnce(&mut BandSink) -> Result<Description>,
    ) -> Result<Self> {
        let mut pattern = Self::default();
        let mut growth = Growth::default();
        pattern.description = stream(&mut |band| {
            let tiles = (pattern.tiles.len() + band.len()) as u128;
            growth.allow(tiles * size_of::<Tile>() as u128, "the pattern")?;
            band.iter().for_each(|tile| pattern.insert_tile(tile));
            Ok(())
        })?;
        Ok(pattern)
    }

    /// Streams the cells as bands of aligned tiles.
    pub(crate) fn stream(&self, sink: &mut BandSink) -> Result<()> {
        let mut tiles = self.tiles.values().peekable();
        while let Some(y) = tiles.peek().map(|tile| tile.y) {
            let band = std::iter::from_fn(|| tiles.next_if(|tile| tile.y == y));
            sink(&band.map(|tile| Tile::clone(tile)).collect::<Vec<_>>())?;
        }
        Ok(())
    }

    pub(crate) fn summary(&self) -> Summary {
        let mut summary = Summary::default();
        self.tiles.values().for_each(|tile| summary.add_band(std::slice::from_ref(tile)));
        summary
    }

    fn insert_tile(&mut self, tile: &Tile) {
        let key = (tile.y, tile.x);
        if key == (align(tile.y), align(tile.x))
            && !tile.is_empty()
            && !self.tiles.contains_key(&key)
        {
            self.tiles.insert(key, Box::new(tile.clone()));
        } else {
            (tile.y..).zip(tile.rows).for_each(|(y, row)| self.insert_word(tile.x, y, row));
        }
    }

    fn insert_word(&mut self, x: i64, y: i64, cells: u64) {
        let (left, top) = (align(x), align(y));
        let shift = (x - left) as u32;
        let parts = [(left, cells << shift), (left + tile::SIDE, cells.unbounded_shr(64 - shift))];
        for (left, part) in parts.into_iter().filter(|&(_, part)| part != 0) {
            let tile = self.tiles.entry((top, left));
            tile.or_insert_with(|| Box::new(Tile::empty(left, top))).rows[(y - top) as usize] |=
                part;
        }
    }
}
