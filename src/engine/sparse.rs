//! An engine that keeps only the live cells. In a step, each live cell adds itself to what its
//! neighbours see, so the cost follows the population and not the area.

use super::picture::{Picture, Tally, Viewport};
use super::{
    CellSource, Cells, Edit, Engine, EngineKind, Info, Queries, Stepping, fill_soup_by_bands,
};
use crate::error::{Error, Result};
use crate::pattern::Pattern;
use crate::pattern::soup::PlacedSoup;
use crate::pattern::summary::Summary;
use crate::pattern::tile::{BandSink, Tile};
use crate::pattern::tree::{Root, Store};
use crate::rule::block::{Block, OFFSETS, bit_at};
use crate::rule::{Kind, Transition};
use crate::runtime::beyond_plain_life;
use crate::runtime::memory::{self, MemoryWatch};
use crate::space::{Field, Point, Rect};
use rustc_hash::FxHashMap;
use std::sync::Arc;
use web_time::Instant;

/// The memory for a cell, and during a step for each of its neighbours, in hash tables that are
/// partly empty.
const BYTES_PER_CELL: u128 = 300;
const BYTES_PER_NEIGHBOUR: u128 = 64;
const PURPOSE: &str = "this population on the sparse engine";
const NEIGHBOURS_BETWEEN_CLOCK_CHECKS: usize = 1 << 17;

#[derive(Clone, Copy, Default)]
struct Seen {
    state: u8,
    /// For each of the rule's tests, the 3x3 block of the cells that it counts, or what they add to the count.
    counted: [i32; 2],
}

pub struct Sparse {
    transition: Arc<Transition>,
    field: Field,
    count_in_empty_space: i32,
    cells: FxHashMap<Point, u8>,
    /// During a step, `pending` has the live cells that have not notified their neighbours yet, and
    /// `seen` has what the others have added up.
    pending: Vec<(Point, u8)>,
    seen: FxHashMap<Point, Seen>,
    growth: MemoryWatch,
}

impl Sparse {
    pub fn new(transition: Arc<Transition>, field: Field) -> Result<Self> {
        beyond_plain_life();
        if !transition.keeps_empty_space() {
            return Err(Error::bad_input(
                "the sparse engine cannot run a wide rule with B0 and more than two states",
            ));
        }
        let count_in_empty_space =
            if let Kind::Range(test) = transition.kind() { test.count_among(0) } else { 0 };
        Ok(Self {
            transition,
            field,
            count_in_empty_space,
            cells: Default::default(),
            pending: Default::default(),
            seen: Default::default(),
            growth: Default::default(),
        })
    }

    pub fn with_cells(
        transition: Arc<Transition>,
        field: Field,
        cells: impl Iterator<Item = (Point, u8)>,
    ) -> Result<Self> {
        Ok(Self { cells: cells.collect(), ..Self::new(transition, field)? })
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
        self.pending.extend(self.cells.iter().map(|(&cell, &state)| (cell, state)));
    }

    /// Across a twisted edge, a cell is not seen from the direction in which it looks.
    fn is_at_a_skew_edge(&self, cell: Point) -> bool {
        let around = || Rect::of_cell(cell).grown(self.transition.range().into());
        self.field.join.is_skew() && !self.field.rect.encloses(around())
    }

    fn notify_neighbours(&mut self, cell: Point, state: u8) {
        if self.is_at_a_skew_edge(cell) {
            let around = Rect::of_cell(cell).grown(self.transition.range().into()).cells();
            for neighbour in around.filter_map(|at| self.field.fold(at)) {
                self.seen.entry(neighbour).or_default();
            }
        }
        let mut notify = |test: usize, (dx, dy): (i64, i64), addend: i32| {
            if let Some(neighbour) = self.field.fold(Point::new(cell.x + dx, cell.y + dy)) {
                self.seen.entry(neighbour).or_default().counted[test] += addend;
            }
        };
        match self.transition.kind() {
            Kind::Block(tests) => {
                for (index, _) in
                    tests.iter().enumerate().filter(|(_, it)| it.counted.contains(state))
                {
                    OFFSETS
                        .into_iter()
                        .for_each(|at| notify(index, at, bit_at(-at.0, -at.1).into()));
                }
            }
            Kind::Range(test) => {
                let added = test.state_weight(state) - test.state_weight(0);
                for (dx, dy, weight) in test.weights().take_while(|_| added != 0) {
                    // A cell sees this one at (dx, dy), or at (dx, -dy) if its neighbourhood is upside down.
                    let (dx, dy) = (i64::from(dx), i64::from(dy));
                    let down = if test.is_flipped_at(cell.x - dx, cell.y - dy) { -1 } else { 1 };
                    notify(0, (-dx, -down * dy), weight * added);
                }
            }
            Kind::Graph(rule) => {
                rule.graph().cells.iter().for_each(|&(dx, dy)| notify(0, (-dx, -dy), 0))
            }
        }
        self.seen.entry(cell).or_default().state = state;
    }

    fn next_state(&self, cell: Point, seen: Seen, generation: u128) -> u8 {
        let by_looking = || {
            self.transition.next_state(cell, generation, |dx, dy| {
                let neighbour = self.field.fold(Point::new(cell.x + dx, cell.y + dy));
                neighbour.and_then(|cell| self.cells.get(&cell).copied()).unwrap_or(0)
            })
        };
        if self.is_at_a_skew_edge(cell) {
            return by_looking();
        }
        let answers = match self.transition.kind() {
            Kind::Block(tests) => {
                tests.iter().zip(seen.counted).rfold(0, |answers, (test, block)| {
                    answers << 1
                        | usize::from(test.tables[generation as usize % 2].get(block as Block))
                })
            }
            Kind::Range(test) => test
                .passes(
                    generation % 2 == 1,
                    seen.state == 1,
                    self.count_in_empty_space + seen.counted[0],
                )
                .into(),
            Kind::Graph(_) => return by_looking(),
        };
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
    fn info(&self) -> Info<'_> {
        Info::of(EngineKind::Sparse)
    }

    fn queries(&mut self) -> &mut dyn Queries {
        self
    }
}

impl Stepping for Sparse {
    fn advance(&mut self, from: u128, generations: u128, deadline: Instant) -> Result<u128> {
        let at_once =
            NEIGHBOURS_BETWEEN_CLOCK_CHECKS.div_ceil(self.transition.neighbourhood_cells());
        let mut done = 0;
        while done < generations {
            if self.cells.is_empty() {
                return Ok(generations);
            }
            if self.pending.is_empty() {
                self.begin_step();
            }
            for _ in 0..at_once {
                let Some((cell, state)) = self.pending.pop() else { break };
                self.notify_neighbours(cell, state);
            }
            let allowed = self.growth.allow(self.seen.len() as u128 * BYTES_PER_NEIGHBOUR, PURPOSE);
            if let Err(error) = allowed {
                self.pending.clear();
                return super::keep_progress(done, error);
            }
            if self.pending.is_empty() {
                self.finish_step(from + done);
                done += 1;
            }
            if Instant::now() >= deadline {
                break;
            }
        }
        Ok(done)
    }

    fn has_settled(&self) -> bool {
        false
    }

    fn prepare(&mut self, _: u128) -> Result<()> {
        Ok(())
    }
}

impl Cells for Sparse {
    fn clear(&mut self) -> Result<()> {
        *self = Self::new(Arc::clone(&self.transition), self.field)?;
        Ok(())
    }

    fn fill_soup(&mut self, soup: &PlacedSoup) -> Result<()> {
        memory::require(2 * soup.expected_population() * BYTES_PER_CELL, PURPOSE)?;
        fill_soup_by_bands(self, soup)
    }

    fn edit(&mut self, edit: Edit, cells: CellSource) -> Result<()> {
        self.pending.clear();
        cells.for_each_band(|band| {
            let cells = band.iter().flat_map(Tile::cells);
            match edit {
                Edit::Draw => {
                    let population =
                        self.cells.len() as u64 + band.iter().map(Tile::population).sum::<u64>();
                    self.growth.allow(u128::from(population) * BYTES_PER_CELL, PURPOSE)?;
                    self.cells.extend(cells);
                }
                Edit::Erase => cells.for_each(|(cell, _)| _ = self.cells.remove(&cell)),
            }
            Ok(())
        })
    }

    fn read(&mut self, region: Rect, sink: &mut BandSink) -> Result<()> {
        self.pattern(region)?.stream(sink)
    }
}

impl Queries for Sparse {
    fn summary(&mut self) -> Result<Summary> {
        Ok(self.pattern(Rect::EVERYTHING)?.summary())
    }

    fn population(&mut self) -> Result<u128> {
        Ok(self.cells.len() as u128)
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        Ok(self.summary()?.bounds)
    }

    fn picture(&mut self, viewport: Viewport) -> Result<Picture> {
        let mut tally = Tally::new(viewport);
        for (&cell, &state) in self.cells.iter() {
            tally.add_cell(cell, state);
        }
        Ok(tally.finish())
    }

    fn quadtree(&mut self) -> Option<(&Store, Root)> {
        None
    }
}
