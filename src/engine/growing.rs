//! An infinite grid, run on a finite board that is replaced before the pattern can touch its edges.
//!
//! Each new board leaves a *margin* around the pattern. A change spreads by at most the rule's
//! range in a generation, so the gap that is left between the pattern and the edges says for how
//! many generations the edges cannot matter.

use super::{CellSource, Cells, Edit, Engine, EngineKind, Info, Queries, Stepping, keep_progress};
use crate::error::{Error, Result};
use crate::pattern::soup::PlacedSoup;
use crate::pattern::tile::{BandSink, Tile};
use crate::pattern::tiles::Tiles;
use crate::space::{Field, Grid, Rect};
use web_time::Instant;

const NARROWEST_MARGIN: u64 = 128;
/// A margin is at least this part of the pattern's side, so that copying takes a fixed share of the time.
const SIDES_PER_MARGIN: u64 = 8;
/// A board is replaced once all but this part of a margin is used up.
const MARGINS_PER_GAP: u64 = 4;

/// A board is also replaced if it has this many times the area that the pattern needs.
const MAX_SHRINKAGE: u128 = 16;
/// Safe generations are counted in multiples of this, which every depth of a pass divides.
const WHOLE_PASSES: u64 = 24;

/// Starts an engine on a field, for about this many live cells.
pub type Start = Box<dyn FnMut(Field, u128) -> Result<Box<dyn Engine>> + Send>;

pub struct Growing {
    layout: Margins,
    start: Start,
    engine: Box<dyn Engine>,
    board: Rect,
    /// The population when the cells last moved to a new board.
    first_population: u128,
    safe_generations: u64,
}

#[derive(Clone, Copy)]
struct Margins {
    grid: Grid,
    range: u64,
}

impl Margins {
    /// The rectangle of `cells`, grown by a fraction of the margin along each infinite axis, and to
    /// the whole grid along each finite one.
    fn around(self, cells: Rect, parts_per_margin: u64) -> Rect {
        let extent = self.grid.extent();
        let [x, y] = [(0, cells.width), (1, cells.height)].map(|(axis, side)| {
            let margin =
                NARROWEST_MARGIN.max(MARGINS_PER_GAP * self.range).max(side / SIDES_PER_MARGIN);
            self.grid.sides()[axis].unwrap_or(margin / parts_per_margin) as i64
        });
        let grown = Rect::spanning(cells.x - x, cells.y - y, cells.right() + x, cells.bottom() + y);
        grown.intersection(extent).unwrap_or(extent)
    }

    fn field_around(self, cells: Option<Rect>) -> Field {
        let rect = self.around(cells.unwrap_or(Rect::new(0, 0, 1, 1)), 1);
        Field { rect, join: self.grid.join() }
    }

    fn safe_generations(self, cells: Rect, board: Rect) -> u64 {
        let gaps = [
            (cells.x - board.x).min(board.right() - cells.right()),
            (cells.y - board.y).min(board.bottom() - cells.bottom()),
        ];
        let infinite = gaps.into_iter().zip(self.grid.sides()).filter(|(_, side)| side.is_none());
        let generations = infinite.map(|(gap, _)| gap as u64 / self.range).min().unwrap_or(0);
        // A pass of another depth would wake everything that sleeps.
        let whole_passes = generations - generations % WHOLE_PASSES;
        if whole_passes > 0 { whole_passes } else { generations }
    }
}

impl Growing {
    pub fn new(grid: Grid, range: u32, mut start: Start) -> Result<Self> {
        let layout = Margins { grid, range: range.into() };
        let field = layout.field_around(None);
        let (engine, board) = (start(field, 0)?, field.rect);
        Ok(Self { layout, start, engine, board, first_population: 0, safe_generations: 0 })
    }

    pub fn board(&self) -> Rect {
        self.board
    }

    /// Moves the engine's cells, which lie in `bounds`, to a new board around `room`, and draws `more`
    /// over them. If that fails, nothing has changed.
    fn reallocate(&mut self, bounds: Option<Rect>, room: Rect, more: &Tiles) -> Result<()> {
        let field = self.layout.field_around(Some(room));
        let population = self.engine.queries().population()? + more.population();
        let mut engine = (self.start)(field, population)?;
        if let Some(bounds) = bounds {
            engine.edit(Edit::Draw, CellSource::stream(|sink| self.engine.read(bounds, sink)))?;
        }
        engine.edit(Edit::Draw, CellSource::stream(|sink| more.stream(sink)))?;
        (self.engine, self.board, self.first_population) = (engine, field.rect, population);
        Ok(())
    }

    /// Finds how far it is safe to go, and says whether any cell lives.
    fn look_around(&mut self) -> Result<bool> {
        let Some(bounds) = self.engine.queries().bounds()? else { return Ok(false) };
        let has_grown = !self.board.encloses(self.layout.around(bounds, MARGINS_PER_GAP));
        let has_shrunk = self.layout.around(bounds, 1).area() < self.board.area() / MAX_SHRINKAGE;
        // The sparse engine suits few cells, so the choice is made again as they multiply.
        let is_sparse = self.engine.info().kind == EngineKind::Sparse;
        let has_multiplied =
            is_sparse && self.engine.queries().population()? > 2 * self.first_population;
        if has_grown || has_shrunk || has_multiplied {
            self.reallocate(Some(bounds), bounds, &Tiles::default())?;
        }
        self.safe_generations = self.layout.safe_generations(bounds, self.board);
        if is_sparse {
            self.safe_generations = self.safe_generations.min(WHOLE_PASSES);
        }
        if self.safe_generations == 0 {
            return Err(Error::beyond_the_coordinates());
        }
        Ok(true)
    }

    /// Cells for which no board can be made are refused, and the board goes on without them.
    fn draw(&mut self, cells: CellSource) -> Result<()> {
        self.safe_generations = 0;
        // From the first band that misses the board, cells are gathered, so that the board moves once.
        let mut gathered = Tiles::default();
        cells.for_each_band(|band| {
            let mut all_bounds = band.iter().filter_map(Tile::bounds);
            if gathered.is_empty() && all_bounds.all(|bounds| self.board.encloses(bounds)) {
                return self.engine.edit(Edit::Draw, CellSource::Band(band));
            }
            gathered.insert_band(band)
        })?;
        let Some(new) = gathered.bounds() else { return Ok(()) };
        let old = self.engine.queries().bounds()?;
        self.reallocate(old, old.map_or(new, |old| old.union(new)), &gathered)
    }
}

impl Engine for Growing {
    fn info(&self) -> Info<'_> {
        self.engine.info()
    }

    fn queries(&mut self) -> &mut dyn Queries {
        self.engine.queries()
    }
}

impl Stepping for Growing {
    fn advance(&mut self, from: u128, generations: u128, deadline: Instant) -> Result<u128> {
        if self.safe_generations == 0 && !self.look_around()? {
            return Ok(generations);
        }
        let mut done = 0;
        loop {
            let allowed = if self.has_settled() {
                generations - done
            } else {
                (generations - done).min(self.safe_generations.into())
            };
            let did = match self.engine.advance(from + done, allowed, deadline) {
                Ok(did) => did,
                Err(error) => return keep_progress(done, error),
            };
            self.safe_generations -= did.min(self.safe_generations.into()) as u64;
            done += did;
            // The next call meets an empty board or an error again, and deals with it.
            let stops = done == generations || did < allowed || Instant::now() >= deadline;
            if stops || !self.look_around().unwrap_or(false) {
                return Ok(done);
            }
        }
    }

    fn has_settled(&self) -> bool {
        // The engine knows only its own board, whose edges must be too far away to matter.
        self.engine.has_settled() && self.safe_generations >= WHOLE_PASSES
    }

    fn prepare(&mut self, generations: u128) -> Result<()> {
        self.engine.prepare(generations)
    }
}

impl Cells for Growing {
    fn clear(&mut self) -> Result<()> {
        let field = self.layout.field_around(None);
        self.engine = (self.start)(field, 0)?;
        (self.board, self.safe_generations) = (field.rect, 0);
        Ok(())
    }

    fn fill_soup(&mut self, soup: &PlacedSoup) -> Result<()> {
        let field = self.layout.field_around(Some(soup.rect));
        let mut engine = (self.start)(field, soup.expected_population())?;
        engine.fill_soup(soup)?;
        (self.engine, self.board, self.safe_generations) = (engine, field.rect, 0);
        Ok(())
    }

    fn edit(&mut self, edit: Edit, cells: CellSource) -> Result<()> {
        match edit {
            Edit::Draw => self.draw(cells),
            Edit::Erase => cells.for_each_band(|band| {
                let mut band = band.to_vec();
                band.iter_mut().for_each(|tile| tile.clip(self.board));
                band.retain(|tile| !tile.is_empty());
                self.engine.edit(Edit::Erase, CellSource::Band(&band))
            }),
        }
    }

    fn read(&mut self, region: Rect, sink: &mut BandSink) -> Result<()> {
        region.intersection(self.board).map_or(Ok(()), |region| self.engine.read(region, sink))
    }
}
