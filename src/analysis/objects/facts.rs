//! The figures that describe an object, with the meanings that LifeWiki gives them.

use super::shape::{Cell, Shape};
use super::symmetry::{Symmetries, is_turned_copy, static_symmetry};
use crate::analysis::recurrence::Recurrence;
use crate::rule::Transition;
use crate::rule::block::{BLOCKS, Block, OFFSETS, bit_at};
use crate::space::{Point, Rect};
use rustc_hash::FxHashMap;

/// The changes of an oscillator's cells that are kept, to find each cell's period.
const MAX_CHANGES_KEPT: usize = 1 << 24;

/// The figures of an [`Object`](crate::Object). Each is `None` where it has no meaning.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Facts {
    /// The mean number of cells that change in a generation.
    pub heat: f64,
    /// The population of its smallest phase.
    pub min_population: u64,
    /// That of its largest phase.
    pub max_population: u64,
    /// The cells that change at some time, unless it moves.
    pub rotor: Option<u64>,
    /// The live cells that never change, unless it moves.
    pub stator: Option<u64>,
    /// The rotor's share of the rotor and the stator.
    pub volatility: Option<f64>,
    /// The share of those cells whose own period is the oscillator's. It needs a
    /// [map of the periods](Self::cell_periods).
    pub strict_volatility: Option<f64>,
    /// The generations after which it first comes back, maybe turned or mirrored.
    pub modulus: Option<u64>,
    /// The width and the height that hold all phases. For a spaceship, they hold each phase by itself.
    pub bounding_box: [u64; 2],
    /// The symmetry of each phase, by Catagolue's name for it, such as `D8_1`.
    pub symmetry: Option<&'static str>,
    /// The isotropic rule with the fewest births and survivals in which it evolves in the same way.
    pub min_rule: Option<String>,
    /// The one with the most.
    pub max_rule: Option<String>,
    /// Each cell of the rotor and the stator with its own period, counted from the corner of the bounding box.
    /// It is empty for a spaceship, and for an oscillator whose cells change over 2^24 times in a period.
    pub cell_periods: Vec<(Point, u64)>,
}

// No figure is ever NaN.
impl Eq for Facts {}

/// A cell's new state at some age.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Change {
    /// The cell's index in the rotor.
    cell: u32,
    age: u32,
    state: u8,
}

/// Finds the facts of an object, once it has been shown each phase in turn.
pub struct FactFinder<'a> {
    transition: &'a Transition,
    /// An object that needs the edges of its grid has none.
    symmetries: Option<&'a Symmetries>,
    /// The generations of all phases, and how far the object moves in them.
    cycle: Recurrence,
    first: (Shape, Point),
    previous: Vec<Cell>,
    age: u64,
    facts: Facts,
    envelope: Option<Rect>,
    change_count: u64,
    rotor: FxHashMap<Point, u32>,
    changes: Vec<Change>,
    /// Whether each 3x3 block occurs around a cell that is dead or alive.
    blocks: [bool; BLOCKS as usize],
    block_at: FxHashMap<Point, Block>,
}

impl<'a> FactFinder<'a> {
    pub fn new(
        transition: &'a Transition,
        symmetries: Option<&'a Symmetries>,
        cycle: Recurrence,
    ) -> Self {
        Self {
            transition,
            symmetries,
            cycle,
            first: Default::default(),
            previous: Vec::new(),
            age: 0,
            facts: Facts { min_population: u64::MAX, ..Facts::default() },
            envelope: None,
            change_count: 0,
            rotor: FxHashMap::default(),
            changes: Vec::new(),
            blocks: [false; BLOCKS as usize],
            block_at: FxHashMap::default(),
        }
    }

    fn moves(&self) -> bool {
        self.cycle.displacement != [0, 0]
    }

    pub fn add_phase(&mut self, phase: &Shape, corner: Point) {
        let (population, bounds) =
            (phase.cells().len() as u64, phase.bounds().moved(corner.x, corner.y));
        let facts = &mut self.facts;
        facts.min_population = facts.min_population.min(population);
        facts.max_population = facts.max_population.max(population);
        facts.bounding_box =
            [facts.bounding_box[0].max(bounds.width), facts.bounding_box[1].max(bounds.height)];
        self.envelope = Some(self.envelope.map_or(bounds, |so_far| so_far.union(bounds)));
        if self.age == 0 {
            self.first = (phase.clone(), corner);
            self.previous = phase.at(corner).collect();
        } else {
            self.note_changes(phase.at(corner).collect());
        }
        if let Some(symmetries) = self.symmetries {
            let is_in_step = self.age.is_multiple_of(2) || !self.transition.has_even_cycles();
            let is_back = |&orientation| is_turned_copy(&self.first.0, orientation, phase);
            if self.age > 0
                && is_in_step
                && self.facts.modulus.is_none()
                && symmetries.orientations.iter().any(is_back)
            {
                self.facts.modulus = Some(self.age);
            }
            if self.transition.has_isotropic_relatives() {
                self.note_blocks(phase);
            }
        }
        self.age += 1;
    }

    /// Goes through the previous cells and the next ones together, since both are in reading order.
    fn note_changes(&mut self, next: Vec<Cell>) {
        let previous = std::mem::take(&mut self.previous);
        let (mut before, mut after) = (previous.iter().peekable(), next.iter().peekable());
        let place = |cell: &Cell| (cell.y, cell.x);
        while let Some((y, x)) =
            before.peek().into_iter().chain(after.peek()).map(|it| place(it)).min()
        {
            let [old, new] = [&mut before, &mut after].map(|cells| {
                cells.next_if(|cell| place(cell) == (y, x)).map_or(0, |cell| cell.state)
            });
            self.change_count += u64::from(old != new);
            if old != new && !self.moves() {
                let next_index = self.rotor.len() as u32;
                let cell = *self.rotor.entry(Point::new(x, y)).or_insert(next_index);
                if self.changes.len() < MAX_CHANGES_KEPT {
                    self.changes.push(Change { cell, age: self.age as u32, state: new });
                }
            }
        }
        self.previous = next;
    }

    fn note_blocks(&mut self, phase: &Shape) {
        // A dying cell ages whatever its block is. This bit takes it out of the range of blocks.
        const DYING: Block = BLOCKS;
        for cell in phase.cells() {
            if cell.state > 1 {
                *self.block_at.entry(cell.point()).or_default() |= DYING;
                continue;
            }
            for (dx, dy) in OFFSETS {
                *self.block_at.entry(Point::new(cell.x - dx, cell.y - dy)).or_default() |=
                    bit_at(dx, dy);
            }
        }
        for (_, block) in self.block_at.drain().filter(|&(_, block)| block < DYING) {
            self.blocks[usize::from(block)] = true;
        }
    }

    /// `period` is that of the cells, which may be half of the cycle.
    pub fn finish(mut self, period: u64) -> Facts {
        let ((first, corner), [dx, dy]) =
            (std::mem::take(&mut self.first), self.cycle.displacement);
        self.note_changes(first.at(Point::new(corner.x + dx, corner.y + dy)).collect());
        self.facts.heat = self.change_count as f64 / self.cycle.period as f64;
        if let Some(symmetries) = self.symmetries {
            self.facts.modulus = Some(self.facts.modulus.map_or(period, |age| age.min(period)));
            self.facts.symmetry = static_symmetry(&first, symmetries);
            let range = self.transition.isotropic_range(&self.blocks, symmetries.is_hexagonal);
            (self.facts.min_rule, self.facts.max_rule) = range.unzip();
        }
        if let Some(envelope) = self.envelope.filter(|_| !self.moves()) {
            self.describe_the_cells(envelope, period);
        }
        self.facts
    }

    fn describe_the_cells(&mut self, envelope: Rect, period: u64) {
        let Self { facts, rotor, changes, .. } = self;
        let stator: Vec<_> = self
            .previous
            .iter()
            .map(|it| it.point())
            .filter(|it| !rotor.contains_key(it))
            .collect();
        let all = (rotor.len() + stator.len()) as f64;
        facts.bounding_box = [envelope.width, envelope.height];
        (facts.rotor, facts.stator) = (Some(rotor.len() as u64), Some(stator.len() as u64));
        facts.volatility = Some(rotor.len() as f64 / all);
        if self.change_count > changes.len() as u64 {
            return;
        }
        changes.sort_unstable();
        let of_one_cell = changes.chunk_by(|one, other| one.cell == other.cell);
        let periods: Vec<_> =
            of_one_cell.map(|changes| period_of(changes, self.cycle.period)).collect();
        let strict = periods.iter().filter(|&&own| own == period).count();
        facts.strict_volatility = (period > 1).then_some(strict as f64 / all);
        let cells = rotor.iter().map(|(&cell, &index)| (cell, periods[index as usize]));
        let cells = cells.chain(stator.into_iter().map(|cell| (cell, 1)));
        facts.cell_periods = cells
            .map(|(it, own)| (Point::new(it.x - envelope.x, it.y - envelope.y), own))
            .collect();
        facts.cell_periods.sort_unstable_by_key(|(cell, _)| (cell.y, cell.x));
    }
}

/// The period of a cell with these changes in the course of a cycle.
fn period_of(changes: &[Change], cycle: u64) -> u64 {
    let period_with = |per_period: usize| {
        let repeats = (changes.len() / per_period) as u64;
        let is_repeated = |(earlier, later): (&Change, &Change)| {
            later.state == earlier.state && u64::from(later.age - earlier.age) * repeats == cycle
        };
        let fits = changes.len().is_multiple_of(per_period)
            && changes.iter().zip(&changes[per_period..]).all(is_repeated);
        fits.then_some(cycle / repeats)
    };
    (2..changes.len()).find_map(period_with).unwrap_or(cycle)
}
