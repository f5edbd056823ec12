//! Keeps only the live cells. A step counts how often each cell occurs as a neighbour, and keeps
//! those that the rule allows, so its cost follows the population and not the area.

use super::picture::{Picture, Tally, Viewport};
use super::{Engine, sow_by_bands};
use crate::error::Result;
use crate::memory::{self, Growth};
use crate::pattern::Pattern;
use crate::pattern::soup::PlacedSoup;
use crate::pattern::summary::Summary;
use crate::pattern::tile::{BandSink, Tile};
use crate::rule::Transition;
use crate::space::{Edges, Grid, Point, Rect};
use rustc_hash::{FxHashMap, FxHashSet};
use std::time::Instant;

/// A cell and, during a step, its neighbours, in tables that are partly empty.
const BYTES_PER_CELL: u128 = 200;
const PURPOSE: &str = "this population on the sparse engine";
const CELLS_BETWEEN_CLOCK_CHECKS: usize = 1 << 14;

#[derive(Clone, Copy, Default)]
struct Seen {
    alive: bool,
    neighbours: u8,
}

pub struct Sparse {
    transition: Transition,
    grid: Grid,
    cells: FxHashSet<Point>,
    /// During a step: the live cells that have not been counted yet, and the counts so far.
    uncounted: Vec<Point>,
    counts: FxHashMap<Point, Seen>,
    growth: Growth,
}

impl Sparse {
    pub fn new(transition: Transition, grid: Grid) -> Self {
        let (cells, uncounted, counts, growth) = Default::default();
        Self { transition, grid, cells, uncounted, counts, growth }
    }

    fn begin_step(&mut self) -> Result<()> {
        self.growth.allow(self.cells.len() as u128 * BYTES_PER_CELL, PURPOSE)?;
        self.counts.clear();
        self.counts.shrink_to(16 * self.cells.len());
        self.uncounted.extend(&self.cells);
        Ok(())
    }

    fn count_around(&mut self, cell: Point) {
        for (dx, dy) in [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)] {
            if let Some(neighbour) = self.onto_board(Point::new(cell.x + dx, cell.y + dy)) {
                self.counts.entry(neighbour).or_default().neighbours += 1;
            }
        }
        self.counts.entry(cell).or_default().alive = true;
    }

    fn onto_board(&self, cell: Point) -> Option<Point> {
        let Some(board) = self.grid.bounds().filter(|board| !board.contains(cell)) else {
            return Some(cell);
        };
        let wrap = |at: i64, start: i64, side: u64| start + (at - start).rem_euclid(side as i64);
        (self.grid.edges() == Edges::Wrap).then(|| {
            Point::new(wrap(cell.x, board.x, board.width), wrap(cell.y, board.y, board.height))
        })
    }

    fn finish_step(&mut self) -> Result<()> {
        let lives = |seen: &Seen| self.transition.next(seen.alive, seen.neighbours.into());
        let mut next = FxHashSet::with_capacity_and_hasher(self.cells.len(), Default::default());
        for (cell, _) in self.counts.iter().filter(|(_, seen)| lives(seen)) {
            next.insert(cell.within_limit()?);
        }
        self.cells = next;
        Ok(())
    }

    fn pattern(&self, region: Rect) -> Result<Pattern> {
        Pattern::from_cells(self.cells.iter().copied().filter(|&cell| region.contains(cell)))
    }
}

impl Engine for Sparse {
    fn advance(&mut self, generations: u128, deadline: Instant) -> Result<u128> {
        let mut done = 0;
        while done < generations {
            if self.cells.is_empty() {
                return Ok(generations);
            }
            if self.uncounted.is_empty() {
                self.begin_step()?;
            }
            for _ in 0..CELLS_BETWEEN_CLOCK_CHECKS {
                let Some(cell) = self.uncounted.pop() else { break };
                self.count_around(cell);
            }
            if self.uncounted.is_empty() {
                self.finish_step()?;
                done += 1;
            }
            if Instant::now() >= deadline {
                break;
            }
        }
        Ok(done)
    }

    fn clear(&mut self) -> Result<()> {
        *self = Self::new(self.transition, self.grid);
        Ok(())
    }

    fn sow(&mut self, soup: &PlacedSoup) -> Result<()> {
        memory::require(2 * soup.expected_population() * BYTES_PER_CELL, PURPOSE)?;
        sow_by_bands(self, soup)
    }

    fn paint(&mut self, band: &[Tile], alive: bool) -> Result<()> {
        self.uncounted.clear();
        let cells = band.iter().flat_map(Tile::cells).map(|(cell, _)| cell);
        if alive {
            let population =
                self.cells.len() as u64 + band.iter().map(Tile::population).sum::<u64>();
            self.growth.allow(u128::from(population) * BYTES_PER_CELL, PURPOSE)?;
            self.cells.extend(cells);
        } else {
            cells.for_each(|cell| _ = self.cells.remove(&cell));
        }
        Ok(())
    }

    fn read(&mut self, region: Rect, sink: &mut BandSink) -> Result<()> {
        self.pattern(region)?.stream(sink)
    }

    fn summary(&mut self) -> Result<Summary> {
        Ok(self.pattern(Rect::EVERYTHING)?.summary())
    }

    fn population(&mut self) -> Result<u128> {
        Ok(self.cells.len() as u128)
    }

    fn picture(&mut self, viewport: Viewport) -> Result<Picture> {
        let mut tally = Tally::new(viewport);
        self.cells.iter().for_each(|&cell| tally.add_cell(cell));
        Ok(tally.finish())
    }
}
