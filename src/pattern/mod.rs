//! Cells in memory, and seeded soups.

pub mod bitmap;
pub mod hash;
pub mod soup;
pub mod summary;
pub mod tile;
pub mod turn;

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
        Self::from_states(cells.into_iter().map(|cell| (cell, 1)))
    }

    /// Cells in state 0 are left out. The rule is Life, whatever the states.
    pub(crate) fn from_states(cells: impl IntoIterator<Item = (Point, u8)>) -> Result<Self> {
        let mut pattern = Self::default();
        for (cell, state) in cells.into_iter().filter(|&(_, state)| state != 0) {
            let Point { x, y } = cell.within_limit()?;
            let tile = pattern.tile_mut(align(x), align(y));
            tile.set((y - tile.y) as usize, 1 << (x - tile.x), state);
        }
        Ok(pattern)
    }

    /// The state of a cell: 0 is dead, and in a rule of two states 1 is alive.
    pub fn state(&self, cell: Point) -> u8 {
        let tile = self.tiles.get(&(align(cell.y), align(cell.x)));
        tile.map_or(0, |tile| tile.state((cell.x - tile.x) as u32, (cell.y - tile.y) as usize))
    }

    /// The live cells, which are those not in state 0, in no stated order.
    pub fn cells(&self) -> impl Iterator<Item = Point> + '_ {
        self.tiles.values().flat_map(|tile| tile.cells().map(|(cell, _)| cell))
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

    /// The caller sees to it that the rule has the cells' states.
    #[doc(hidden)]
    #[must_use]
    pub fn with_rule(mut self, rule: Rule) -> Self {
        self.description.rule = rule;
        self
    }

    /// At generation 0, with no name, author or comments.
    #[doc(hidden)]
    #[must_use]
    pub fn cells_only(self) -> Self {
        Self { description: Description::default(), tiles: self.tiles }
            .with_rule(self.description.rule)
    }

    /// About how much memory it takes.
    #[doc(hidden)]
    pub fn bytes(&self) -> u64 {
        self.tiles.values().map(|tile| (tile.planes().len() * size_of::<Tile>()) as u64).sum()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.tiles.is_empty()
    }

    /// Gathers a stream of bands, which need not be aligned, as far as the memory allows.
    pub(crate) fn collect(
        stream: impl FnOnce(&mut BandSink) -> Result<Description>,
    ) -> Result<Self> {
        let mut pattern = Self::default();
        let mut growth = Growth::default();
        pattern.description = stream(&mut |band| pattern.insert_band(band, &mut growth))?;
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

    /// Lays the live cells of a band, which need not be aligned, over the pattern's.
    pub(crate) fn insert_band(&mut self, band: &[Tile], growth: &mut Growth) -> Result<()> {
        let planes = band.iter().map(|tile| tile.planes().len()).max().unwrap_or(0);
        let bytes = (self.tiles.len() + band.len()) * planes * size_of::<Tile>();
        growth.allow(bytes as u128, "the pattern")?;
        band.iter().filter(|tile| !tile.is_empty()).for_each(|tile| self.insert_tile(tile));
        Ok(())
    }

    fn insert_tile(&mut self, tile: &Tile) {
        let (left, key) = (align(tile.x), (tile.y, tile.x));
        if key == (align(tile.y), left) && !self.tiles.contains_key(&key) {
            self.tiles.insert(key, Box::new(tile.clone()));
            return;
        }
        let shift = (tile.x - left) as u32;
        let split = |word: u64| [word << shift, word.unbounded_shr(64 - shift)];
        for (row, occupied) in tile.occupied().into_iter().enumerate() {
            let y = tile.y + row as i64;
            for (side, occupied) in split(occupied).into_iter().enumerate() {
                if occupied == 0 {
                    continue;
                }
                let target = self.tile_mut(left + side as i64 * tile::SIDE, align(y));
                for plane in 0..tile.planes().len().max(target.planes().len()) {
                    let word = &mut target.plane_mut(plane)[(y - align(y)) as usize];
                    *word = *word & !occupied | split(tile.plane(plane)[row])[side];
                }
            }
        }
    }

    /// The caller must leave a live cell in it.
    fn tile_mut(&mut self, x: i64, y: i64) -> &mut Tile {
        self.tiles.entry((y, x)).or_insert_with(|| Box::new(Tile::empty(x, y)))
    }
}
