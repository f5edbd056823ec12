//! Cells in memory, apart from any engine.
//!
//! A cell has a *state* from 0 to 255, and is *live* unless that is 0. States are stored in
//! *planes*: plane `p` holds bit `p` of every cell's state, so Life needs just one. A *tile* is
//! 64x64 cells, and a *band* is a row of tiles. Files, patterns and engines pass cells to each
//! other as a stream of bands, which `tile.rs` describes.
//!
//! A [`Pattern`] holds its cells either as the tiles that are not empty or as a quadtree, in
//! `tree`. A *soup* is a random pattern that a seed names. A *summary* is a board's population, its
//! bounds, and its *digest*, a hash that is the same on every engine.

pub mod array;
pub mod bitmap;
pub mod catagolue;
mod combine;
pub mod convert;
mod find;
pub mod hash;
pub mod pastes;
pub mod soup;
pub mod summary;
pub mod tile;
pub mod tiles;
mod transform;
pub mod tree;
pub mod turn;

use crate::error::{Error, Result};
use crate::rule::Rule;
use crate::space::{Point, Rect};
use pastes::LaterPastes;
use std::sync::Arc;
use summary::{Digest, Summary};
use tile::{BandSink, Tile};
use tiles::Tiles;
use tree::Tree;

/// What a file says about its cells.
#[derive(Clone, Debug, Default, Eq)]
pub struct Description {
    pub rule: Rule,
    pub generation: u128,
    pub name: Option<String>,
    pub author: Option<String>,
    pub comments: Vec<String>,
    /// The line at which the file seems to start a second pattern. This says how the file was read, and
    /// takes no part in equality.
    pub another_pattern: Option<u64>,
    /// These take no part in equality either, since saving forgets those that have been made.
    pub later_pastes: LaterPastes,
}

impl Description {
    /// The generation of the script's next paste.
    pub fn next_paste(&self) -> Option<u128> {
        self.later_pastes.next_after(self.generation)
    }

    /// Gives the generation another number. The script's pastes stay as far ahead as they were.
    pub fn renumber(&mut self, generation: u128) {
        self.later_pastes = self.later_pastes.renumbered(self.generation, generation);
        self.generation = generation;
    }

    /// Refuses a question about what the cells do by themselves, while a script has more to add.
    pub fn check_no_later_pastes(&self) -> Result<()> {
        let Some(generation) = self.next_paste() else { return Ok(()) };
        Err(Error::bad_input(format_args!(
            "its script pastes more cells at generation {generation}, and the answer would leave them out; \
             run it past its last PASTE first, or delete that"
        )))
    }

    /// Refuses a question whose answer would pass for one about the whole file, and is about only a part.
    pub fn check_whole(&self) -> Result<()> {
        self.check_no_later_pastes()?;
        let Some(line) = self.another_pattern else { return Ok(()) };
        Err(Error::bad_input(format_args!(
            "line {line}: a second pattern seems to start here, and the answer would leave it out; \
             give each its own file, or read the file as a list"
        )))
    }
}

impl PartialEq for Description {
    fn eq(&self, other: &Self) -> bool {
        let Self { rule, generation, name, author, comments, another_pattern: _, later_pastes: _ } =
            other;
        (&self.rule, &self.generation, &self.name, &self.author, &self.comments)
            == (rule, generation, name, author, comments)
    }
}

/// Cells in memory, with their rule, generation, name and comments. Equal patterns have all of
/// these in common. One that comes from a macrocell file, or from HashLife, stays a quadtree, and
/// may have far more cells than the memory has bits.
///
/// ```
/// use cellwright::{Pattern, Point};
///
/// let glider: Pattern = "x = 3, y = 3\nbo$2bo$3o!".parse()?;
/// assert_eq!(glider.population(), 5);
/// assert_eq!(glider.state(Point::new(1, 0)), 1);
/// # Ok::<(), cellwright::Error>(())
/// ```
#[derive(Clone, Debug, Default, Eq)]
pub struct Pattern {
    pub(crate) description: Description,
    cells: Cells,
    /// The rectangle that the file spelled out, dead margin included. If there is one, it is
    /// centred on a board in place of the bounds of the live cells.
    pub(crate) frame: Option<Rect>,
    /// The rectangle that the file's header stated. It may be wrong, so it serves only as a margin.
    pub(crate) stated: Option<Rect>,
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        (&self.description, &self.cells, self.frame)
            == (&other.description, &other.cells, other.frame)
    }
}

#[derive(Clone, Debug)]
enum Cells {
    Tiles(Tiles),
    Tree(Arc<Tree>),
}

impl Default for Cells {
    fn default() -> Self {
        Self::Tiles(Tiles::default())
    }
}

impl PartialEq for Cells {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Tiles(own), Self::Tiles(others)) => own == others,
            (Self::Tree(own), Self::Tree(others)) => own == others,
            (Self::Tiles(tiles), Self::Tree(tree)) | (Self::Tree(tree), Self::Tiles(tiles)) => {
                let planes = tiles.iter().map(|tile| tile.planes().len()).max().unwrap_or(1);
                Tree::from_bands(planes, &mut |sink| tiles.stream(sink))
                    .is_ok_and(|own| own == **tree)
            }
        }
    }
}

impl Eq for Cells {}

impl Pattern {
    /// A pattern of these live cells, at generation 0 of Life.
    /// Fails if a coordinate is beyond ±2^60.
    pub fn from_cells(cells: impl IntoIterator<Item = Point>) -> Result<Self> {
        Self::from_states(cells.into_iter().map(|cell| (cell, 1)))
    }

    /// A pattern of these cells and states, at generation 0. Fails if a coordinate is beyond ±2^60,
    /// or the rule lacks a state.
    pub fn from_cells_with_states(
        rule: Rule,
        cells: impl IntoIterator<Item = (Point, u8)>,
    ) -> Result<Self> {
        Self::from_states(cells)?.with_rule(rule)
    }

    /// A pattern of these cells, without those in state 0. Its rule is Life, whatever the states
    /// are.
    pub(crate) fn from_states(cells: impl IntoIterator<Item = (Point, u8)>) -> Result<Self> {
        let mut tiles = Tiles::default();
        for (cell, state) in cells.into_iter().filter(|&(_, state)| state != 0) {
            tiles.set(cell.within_limit()?, state);
        }
        Ok(Self { cells: Cells::Tiles(tiles), ..Self::default() })
    }

    pub(crate) fn from_tree(tree: Tree) -> Self {
        Self { cells: Cells::Tree(tree.into()), ..Self::default() }
    }

    pub(crate) fn described(self, description: Description) -> Self {
        Self { description, ..self }
    }

    pub(crate) fn framed(self, frame: Option<Rect>) -> Self {
        Self { frame, ..self }
    }

    /// The state of a cell: 0 is dead, and in a rule of two states 1 is alive.
    pub fn state(&self, cell: Point) -> u8 {
        let state_in =
            |tile: &Tile| tile.state((cell.x - tile.x) as u32, (cell.y - tile.y) as usize);
        match &self.cells {
            Cells::Tiles(tiles) => tiles.around(cell).map(state_in),
            Cells::Tree(tree) => {
                tree.tiles(Rect::new(cell.x, cell.y, 1, 1)).next().as_ref().map(state_in)
            }
        }
        .unwrap_or(0)
    }

    /// The live cells, which are those not in state 0, in no stated order.
    pub fn cells(&self) -> impl Iterator<Item = Point> + '_ {
        self.cells_with_states().map(|(cell, _)| cell)
    }

    /// The live cells with their states, in no stated order.
    pub fn cells_with_states(&self) -> impl Iterator<Item = (Point, u8)> + '_ {
        self.tiles().flat_map(|tile| tile.cells().collect::<Vec<_>>())
    }

    /// Whether both have the same cells in the same places, whatever their rules, generations and names.
    pub fn has_the_cells_of(&self, other: &Self) -> bool {
        self.cells == other.cells
    }

    /// The tiles with live cells, in no stated order. Only their columns are sure to be aligned.
    fn tiles(&self) -> Box<dyn Iterator<Item = Tile> + Send + Sync + '_> {
        match &self.cells {
            Cells::Tiles(tiles) => Box::new(tiles.iter().cloned()),
            Cells::Tree(tree) => Box::new(tree.tiles(Rect::EVERYTHING)),
        }
    }

    /// The tiles with live cells that lie at least partly in a region.
    fn tiles_in(&self, region: Rect) -> Vec<Tile> {
        match &self.cells {
            Cells::Tiles(tiles) => tiles.over(region).cloned().collect(),
            Cells::Tree(tree) => tree.tiles(region).collect(),
        }
    }

    /// The number of live cells.
    pub fn population(&self) -> u128 {
        match &self.cells {
            Cells::Tiles(tiles) => tiles.population(),
            Cells::Tree(tree) => tree.population(),
        }
    }

    /// The smallest rectangle around the live cells, if there are any.
    pub fn bounds(&self) -> Option<Rect> {
        match &self.cells {
            Cells::Tiles(tiles) => tiles.bounds(),
            Cells::Tree(tree) => tree.bounds(),
        }
    }

    /// The rectangle around the live cells and the dead margin that the file gave them.
    pub fn outline(&self) -> Option<Rect> {
        let margin = self.frame.or(self.stated).filter(|&rect| Rect::EVERYTHING.encloses(rect));
        self.bounds().into_iter().chain(margin).reduce(Rect::union)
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

    /// The same cells in another rule, and on its grid. Fails if the rule lacks a cell's state, where
    /// [`converted_to`](Self::converted_to) would change the cells.
    pub fn with_rule(self, rule: Rule) -> Result<Self> {
        rule.check_state(self.highest_state())?;
        Ok(self.assuming_rule(rule))
    }

    /// Among its cells, and those that its script will paste.
    pub(crate) fn highest_state(&self) -> u8 {
        let own = match &self.cells {
            Cells::Tiles(tiles) => tiles.iter().map(Tile::highest_state).max().unwrap_or(0),
            Cells::Tree(tree) => tree.highest_state(),
        };
        self.description.later_pastes.cells().map(|(_, state)| state).fold(own, u8::max)
    }

    /// Sets the rule without a check. The caller must know that the rule has the cells' states.
    #[must_use]
    pub(crate) fn assuming_rule(mut self, rule: Rule) -> Self {
        self.description.rule = rule;
        self
    }

    /// The same cells and rule at generation 0, with no name, author or comments.
    #[must_use]
    #[cfg(feature = "app")]
    pub(crate) fn cells_only(self) -> Self {
        Self { cells: self.cells, ..Self::default() }.assuming_rule(self.description.rule)
    }

    /// Roughly the memory that the cells take.
    #[cfg(feature = "app")]
    pub(crate) fn bytes(&self) -> u64 {
        match &self.cells {
            Cells::Tiles(tiles) => {
                tiles.iter().map(|tile| (tile.planes().len() * size_of::<Tile>()) as u64).sum()
            }
            Cells::Tree(tree) => tree.store().bytes(),
        }
    }

    pub(crate) fn tree(&self) -> Option<&Tree> {
        match &self.cells {
            Cells::Tiles(_) => None,
            Cells::Tree(tree) => Some(tree),
        }
    }

    /// Gathers a stream of bands, which need not be aligned, as far as the memory allows.
    pub(crate) fn collect(
        stream: impl FnOnce(&mut BandSink) -> Result<Description>,
    ) -> Result<Self> {
        let mut tiles = Tiles::default();
        let description = stream(&mut |band| tiles.insert_band(band))?;
        Ok(Self { description, cells: Cells::Tiles(tiles), ..Self::default() })
    }

    /// Streams the cells as bands of aligned tiles.
    pub(crate) fn stream(&self, sink: &mut BandSink) -> Result<()> {
        match &self.cells {
            Cells::Tiles(tiles) => tiles.stream(sink),
            Cells::Tree(tree) => tree.stream(sink),
        }
    }

    /// The fingerprint of the cells, unless they are over 2^24.
    pub fn digest(&self) -> Option<Digest> {
        (self.population() <= 1 << 24).then(|| self.summary().digest)
    }

    pub(crate) fn summary(&self) -> Summary {
        let mut summary = Summary::default();
        self.tiles().for_each(|tile| summary.add_band(&[tile]));
        summary
    }
}
