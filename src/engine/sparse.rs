//! Keeps only the live cells. In a step each tells its neighbours about itself, so the cost follows
//! the population and not the area.

use super::picture::{Picture, Tally, Viewport};
use super::{Engine, EngineKind, sow_by_bands};
use crate::error::{Error, Result};
use crate::memory::{self, Growth};
use crate::pattern::Pattern;
use crate::pattern::soup::PlacedSoup;
use crate::pattern::summary::Summary;
use crate::pattern::tile::{BandSink, Tile};
use crate::rule::block::{Block, OFFSETS, bit_at};
use crate::rule::{Test, Transition};
use crate::space::{Field, Grid, Point, Rect};
use rustc_hash::FxHashMap;
use std::sync::Arc;
use std::time::Instant;

/// A cell and, during a step, its neighbours, in tables that are partly empty.
const BYTES_PER_CELL: u128 = 300;
const BYTES_PER_NEIGHBOUR: u128 = 64;
const PURPOSE: &str = "this population on the sparse engine";
const NEIGHBOURS_BETWEEN_CLOCK_CHECKS: usize = 1 << 17;

#[derive(Clone, Copy, Default)]
struct Seen {
    state: u8,
    /// For each sense, the block of marks or their number.
    marks: [u32; 2],
}

pub struct Sparse {
    transition: Arc<Transition>,
    field: Field,
    cells: FxHashMap<Point, u8>,
    /// During a step: the live cells that have not told yet, and what the others have.
    untold: Vec<(Point, u8)>,
    seen: FxHashMap<Point, Seen>,
    growth: Growth,
}

impl Sparse {
    pub fn new(transition: Arc<Transition>, field: Field) -> Result<Self> {
        if !transition.keeps_the_void() {
            return Err(Error::bad_input("the sparse engine cannot run a wide rule with B0"));
        }
        let (cells, untold, seen, growth) = Default::default();
        Ok(Self { transition, field, cells, untold, seen, growth })
    }

    pub fn on_the_plane(
        transition: Arc<Transition>,
        cells: impl Iterator<Item = (Point, u8)>,
    ) -> Result<Self> {
        Ok(Self { cells: cells.collect(), ..Self::new(transition, Grid::PLANE.field())? })
    }

    pub fn cells(&self) -> impl Iterator<Item = (Point, u8)> {
        self.cells.iter().map(|(&cell, &state)| (cell, state))
    }

    pub fn step(&mut self, from: u128) -> Result<()> {
        while self.advance(from, 1, Instant::now())? == 0 {}
        Ok(())
    }

    fn begin_step(&mut self) {
        self.seen.clear();
        self.seen.shrink_to(16 * self.cells.len());
        self.untold.extend(self.cells.iter().map(|(&cell, &state)| (cell, state)));
    }

    fn tell_neighbours(&mut self, cell: Point, state: u8) {
        let senses = &self.transition.senses;
        let marked =
            [0, 1].map(|sense| senses.get(sense).is_some_and(|sense| (sense.marks)(state)));
        let mut tell = |dx: i64, dy: i64, mark: u32| {
            if let Some(neighbour) = self.field.fold(Point::new(cell.x + dx, cell.y + dy)) {
                let marks = &mut self.seen.entry(neighbour).or_default().marks;
                (0..2).for_each(|sense| marks[sense] += mark * u32::from(marked[sense]));
            }
        };
        match self.transition.reach() {
            _ if marked == [false; 2] => {}
            Some(reach) => reach.offsets().for_each(|(dx, dy)| tell(dx, dy, 1)),
            None => OFFSETS.into_iter().for_each(|(dx, dy)| tell(dx, dy, bit_at(-dx, -dy).into())),
        }
        self.seen.entry(cell).or_default().state = state;
    }

    fn next_state(&self, cell: Point, seen: Seen, generation: u128) -> u8 {
        // Across a twisted edge a cell is not seen from the direction in which it looks.
        let around = || Rect::new(cell.x, cell.y, 1, 1).grown(self.transition.range().into());
        if self.field.join.is_skew() && !self.field.rect.encloses(around()) {
            return self.transition.next_state(generation, |dx, dy| {
                let neighbour = self.field.fold(Point::new(cell.x + dx, cell.y + dy));
                neighbour.and_then(|cell| self.cells.get(&cell).copied()).unwrap_or(0)
            });
        }
        let senses = self.transition.senses.iter().zip(seen.marks);
        let answers = senses.rfold(0, |answers, (sense, marks)| {
            let answer = match &sense.test {
                Test::Block(tables) => tables[generation as usize % 2].get(marks as Block),
                Test::Count(reach) => reach.passes((sense.marks)(seen.state), marks),
            };
            answers << 1 | usize::from(answer)
        });
        self.transition.next(seen.state, answers)
    }

    fn finish_step(&mut self, generation: u128) {
        let mut next = FxHashMap::with_capacity_and_hasher(self.cells.len(), Default::default());
        let states =
            self.seen.iter().map(|(&cell, &seen)| (cell, self.next_state(cell, seen, generation)));
        next.extend(states.filter(|&(_, state)| state != 0));
        self.cells = next;
    }

    fn pattern(&self, region: Rect) -> Result<Pattern> {
        Pattern::from_states(self.cells().filter(|&(cell, _)| region.contains(cell)))
    }
}

impl Engine for Sparse {
    fn kind(&self) -> EngineKind {
        EngineKind::Sparse
    }

    fn advance(&mut self, from: u128, generations: u128, deadline: Instant) -> Result<u128> {
        let at_once =
            NEIGHBOURS_BETWEEN_CLOCK_CHECKS.div_ceil(self.transition.neighbourhood_cells());
        let mut done = 0;
        while done < generations {
            if self.cells.is_empty() {
                return Ok(generations);
            }
            if self.untold.is_empty() {
                self.begin_step();
            }
            for _ in 0..at_once {
                let Some((cell, state)) = self.untold.pop() else { break };
                self.tell_neighbours(cell, state);
            }
            let allowed = self.growth.allow(self.seen.len() as u128 * BYTES_PER_NEIGHBOUR, PURPOSE);
            if let Err(error) = allowed {
                self.untold.clear();
                return super::keep_progress(done, error);
            }
            if self.untold.is_empty() {
                self.finish_step(from + done);
                done += 1;
            }
            if Instant::now() >= deadline {
                break;
            }
        }
        Ok(done)
    }

    fn clear(&mut self) -> Result<()> {
        *self = Self::new(Arc::clone(&self.transition), self.field)?;
        Ok(())
    }

    fn sow(&mut self, soup: &PlacedSoup) -> Result<()> {
        memory::require(2 * soup.expected_population() * BYTES_PER_CELL, PURPOSE)?;
        sow_by_bands(self, soup)
    }

    fn paint(&mut self, band: &[Tile], alive: bool) -> Result<()> {
        self.untold.clear();
        let cells = band.iter().flat_map(Tile::cells);
        if alive {
            let population =
                self.cells.len() as u64 + band.iter().map(Tile::population).sum::<u64>();
            self.growth.allow(u128::from(population) * BYTES_PER_CELL, PURPOSE)?;
            self.cells.extend(cells);
        } else {
            cells.for_each(|(cell, _)| _ = self.cells.remove(&cell));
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
        self.cells.iter().for_each(|(&cell, &state)| tally.add_cell(cell, state));
        Ok(tally.finish())
    }
}
