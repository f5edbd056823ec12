//! An infinite grid, as a finite board that is replaced before the pattern can touch its edges.
//!
//! A change spreads by at most the rule's range in a generation, so the gap between the pattern and
//! the edges says for how many generations they cannot matter.

use super::picture::{Picture, Viewport};
use super::{Engine, EngineKind, Tuning, keep_progress};
use crate::device::Adapter;
use crate::error::{Error, Result};
use crate::pattern::soup::PlacedSoup;
use crate::pattern::summary::Summary;
use crate::pattern::tile::{BandSink, Tile};
use crate::pattern::tiles::Tiles;
use crate::space::{Field, Grid, Rect};
use std::time::Instant;

const NARROWEST_MARGIN: u64 = 128;
/// A margin is at least this part of the pattern's side, so that copying takes a fixed share of the time.
const SIDES_PER_MARGIN: u64 = 8;
/// A board is replaced once all but this part of a margin is used up.
const MARGINS_PER_GAP: u64 = 4;

/// So is one that has this many times the area that the pattern needs.
const MOST_SHRINKAGE: u128 = 16;
/// A multiple of every depth that an engine chooses.
const WHOLE_PASSES: u64 = 24;

/// Starts an engine on a field, for about this many live cells.
pub type Start = Box<dyn FnMut(Field, u128) -> Result<Box<dyn Engine>> + Send>;

pub struct Growing {
    layout: Layout,
    start: Start,
    engine: Box<dyn Engine>,
    board: Rect,
    /// When the cells last moved.
    first_population: u128,
    safe_generations: u64,
    /// Cells that were painted off the board, and all after them. A file then takes only one move.
    waiting: Tiles,
}

#[derive(Clone, Copy)]
struct Layout {
    grid: Grid,
    range: u64,
}

impl Layout {
    /// `cells` with a part of the margin along each infinite axis, and all of each finite one.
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
        let layout = Layout { grid, range: range.into() };
        let field = layout.field_around(None);
        let (engine, waiting) = (start(field, 0)?, Default::default());
        Ok(Self {
            layout,
            start,
            engine,
            board: field.rect,
            first_population: 0,
            safe_generations: 0,
            waiting,
        })
    }

    pub fn board(&self) -> Rect {
        self.board
    }

    /// Moves the engine's cells, which lie in `bounds`, to a new board around `room`.
    /// If that fails, nothing has changed.
    fn move_house(&mut self, bounds: Option<Rect>, room: Rect) -> Result<()> {
        let field = self.layout.field_around(Some(room));
        let population = self.engine.population()? + self.waiting.population();
        let mut engine = (self.start)(field, population)?;
        if let Some(bounds) = bounds {
            self.engine.read(bounds, &mut |band| engine.paint(band, true))?;
        }
        self.waiting.stream(&mut |band| engine.paint(band, true))?;
        (self.engine, self.board, self.waiting) = (engine, field.rect, Default::default());
        self.first_population = population;
        Ok(())
    }

    /// Finds how far it is safe to go, and says whether any cell lives.
    fn look_around(&mut self) -> Result<bool> {
        let Some(bounds) = self.engine.bounds()? else { return Ok(false) };
        let has_grown = !self.board.encloses(self.layout.around(bounds, MARGINS_PER_GAP));
        let has_shrunk = self.layout.around(bounds, 1).area() < self.board.area() / MOST_SHRINKAGE;
        // The sparse engine suits few cells, so the choice is made again as they multiply.
        let is_sparse = self.engine.kind() == EngineKind::Sparse;
        let has_multiplied = is_sparse && self.engine.population()? > 2 * self.first_population;
        if has_grown || has_shrunk || has_multiplied {
            self.move_house(Some(bounds), bounds)?;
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

    fn settled(&mut self) -> Result<&mut dyn Engine> {
        self.flush()?;
        Ok(self.engine.as_mut())
    }
}

impl Engine for Growing {
    fn kind(&self) -> EngineKind {
        self.engine.kind()
    }

    fn adapter(&self) -> Option<&Adapter> {
        self.engine.adapter()
    }

    fn advance(&mut self, from: u128, generations: u128, deadline: Instant) -> Result<u128> {
        self.flush()?;
        if self.safe_generations == 0 && !self.look_around()? {
            return Ok(generations);
        }
        let mut done = 0;
        loop {
            let stays_put = self.engine.has_settled() && self.safe_generations >= WHOLE_PASSES;
            let allowed = if stays_put {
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

    fn clear(&mut self) -> Result<()> {
        let field = self.layout.field_around(None);
        self.engine = (self.start)(field, 0)?;
        (self.board, self.safe_generations, self.waiting) = (field.rect, 0, Default::default());
        Ok(())
    }

    fn sow(&mut self, soup: &PlacedSoup) -> Result<()> {
        let field = self.layout.field_around(Some(soup.rect));
        let mut engine = (self.start)(field, soup.expected_population())?;
        engine.sow(soup)?;
        (self.engine, self.board) = (engine, field.rect);
        (self.safe_generations, self.waiting) = (0, Default::default());
        Ok(())
    }

    fn paint(&mut self, band: &[Tile], alive: bool) -> Result<()> {
        if !alive {
            self.flush()?;
            let mut band = band.to_vec();
            band.iter_mut().for_each(|tile| tile.clip(self.board));
            band.retain(|tile| !tile.is_empty());
            return self.engine.paint(&band, false);
        }
        self.safe_generations = 0;
        let fits = || band.iter().filter_map(Tile::bounds).all(|cells| self.board.encloses(cells));
        if self.waiting.is_empty() && fits() {
            return self.engine.paint(band, true);
        }
        self.waiting.insert_band(band)
    }

    fn flush(&mut self) -> Result<()> {
        let Some(waiting) = self.waiting.bounds() else { return Ok(()) };
        let bounds = self.engine.bounds()?;
        let moved = self.move_house(bounds, bounds.map_or(waiting, |bounds| bounds.union(waiting)));
        // Cells for which there is no room are refused, and the board goes on without them.
        self.waiting = Default::default();
        moved
    }

    fn read(&mut self, region: Rect, sink: &mut BandSink) -> Result<()> {
        self.flush()?;
        region.intersection(self.board).map_or(Ok(()), |region| self.engine.read(region, sink))
    }

    fn summary(&mut self) -> Result<Summary> {
        self.settled()?.summary()
    }

    fn picture(&mut self, viewport: Viewport) -> Result<Picture> {
        self.settled()?.picture(viewport)
    }

    fn population(&mut self) -> Result<u128> {
        self.settled()?.population()
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        self.settled()?.bounds()
    }

    fn prepare(&mut self, generations: u128) -> Result<()> {
        self.settled()?.prepare(generations)
    }

    fn tuning(&self) -> Tuning {
        self.engine.tuning()
    }
}
