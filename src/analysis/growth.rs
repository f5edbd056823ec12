//! Recognising guns, puffers and rakes.
//!
//! Such a pattern is an *engine*, which repeats, and a stream of output, which gets longer. Its
//! population therefore gains the same amount in each period. That does not yet give the engine's
//! period, since an engine that is its own mirror image half-way through repeats its gain twice.
//!
//! So the engine is found too. Each live cell is described by the cells around it. A description that
//! belongs to the output becomes more common. One end of the output moves with the engine, and the other
//! stays, or flies off. A *landmark* is a description that stays equally common, and whose cells all move
//! alike. The engine is made of the landmarks at an end of the output. Any others belong to bystanders.

use super::objects::{Depth, Found, ObjectCache, speed, survey};
use super::recurrence::{MAX_STEPWISE_CELLS, Recurrence};
use crate::count::divisors;
use crate::error::Result;
use crate::simulation::Simulation;
use crate::space::{Point, Rect};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;
use std::fmt;

const POPULATIONS_KEPT: usize = 1 << 18;
/// The gain must be steady for this many periods, and for a quarter of the run.
const STEADY_PERIODS: usize = 4;
/// The engine's period may be any divisor of this times the period of the gain, which allows for the
/// rotations and reflections of a square and of a hexagon.
const SYMMETRY_FACTOR: u64 = 12;
/// How far a cell's description reaches to each side.
const RADIUS: i64 = 3;
/// Cells are taken to be of one piece if they lie in neighbouring squares of this side.
const SQUARE: i64 = 8;
/// The longest period of a spaceship that is recognised in the output.
const LONGEST_PERIOD_OF_A_SHIP: usize = 16;

/// A pattern that grows by the same amount in each period.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LinearGrowth {
    kind: GrowthKind,
    engine: Recurrence,
    pub(super) lasts_until: Option<u128>,
}

/// The class of a [`LinearGrowth`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GrowthKind {
    /// It stays in its place, and sends out spaceships.
    Gun,
    /// It moves, and leaves debris that stays, or stretches a wick.
    Puffer,
    /// It moves, and leaves only spaceships.
    Rake,
}

impl LinearGrowth {
    /// Whether it is a gun, a puffer or a rake.
    pub fn kind(&self) -> GrowthKind {
        self.kind
    }

    /// The generations after which the part that makes the output comes back.
    pub fn period(&self) -> u64 {
        self.engine.period
    }

    /// How far that part moves in a period, rightwards and downwards.
    pub fn displacement(&self) -> [i64; 2] {
        self.engine.displacement
    }

    /// The speed of a puffer or a rake, such as `c/2 orthogonal`.
    pub fn speed(&self) -> Option<String> {
        speed(self.engine.period, self.engine.displacement)
    }

    /// The last generation before an edge of its grid disturbs it or its output, if one did in the generations
    /// that were tried.
    pub fn lasts_until(&self) -> Option<u128> {
        self.lasts_until
    }
}

impl fmt::Display for GrowthKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Gun => "gun",
            Self::Puffer => "puffer",
            Self::Rake => "rake",
        })
    }
}

impl fmt::Display for LinearGrowth {
    /// Prints a line such as `rake of period 20, c/2 orthogonal`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of period {}", self.kind, self.period())?;
        self.speed().into_iter().try_for_each(|speed| write!(f, ", {speed}"))
    }
}

/// The populations of the latest generations, the newest first.
#[derive(Default)]
pub struct Populations(VecDeque<u128>);

impl Populations {
    pub fn push(&mut self, population: u128) {
        self.0.push_front(population);
        self.0.truncate(POPULATIONS_KEPT);
    }

    /// The shortest period with which the gain repeats, if the population rises.
    pub fn period_of_gain(&self) -> Option<u64> {
        self.period_of_difference(1)
    }

    /// The shortest period with which the rise of the gain repeats, if the gain rises.
    pub fn period_of_rising_gain(&self) -> Option<u64> {
        self.period_of_difference(2)
    }

    fn period_of_difference(&self, order: usize) -> Option<u64> {
        let (length, periods) = (self.0.len(), STEADY_PERIODS + order - 1);
        let is_steady = |&period: &usize| {
            let span = (periods * period).max(length / 4);
            (0..span - (order + 1) * period).all(|at| self.difference(order + 1, at, period) == 0)
        };
        let period = (1..=length / periods).find(is_steady)?;
        let rise: i128 = (0..period).map(|at| self.difference(order, at, period)).sum();
        (rise > 0).then_some(period as u64)
    }

    /// Order 0 is the population so many generations ago. Each further one is the gain of the last over `lag`.
    fn difference(&self, order: usize, ago: usize, lag: usize) -> i128 {
        match order {
            0 => self.0[ago] as i128,
            _ => self.difference(order - 1, ago, lag) - self.difference(order - 1, ago + lag, lag),
        }
    }

    /// Each population with its age, the oldest first, if the newest is of this age.
    pub fn by_age(&self, age: u128) -> Vec<(u128, u128)> {
        self.0
            .iter()
            .enumerate()
            .rev()
            .map(|(ago, &population)| (age - ago as u128, population))
            .collect()
    }
}

/// Says what kind of growth has led to these populations, and advances further to find that out.
pub fn recognise(
    simulation: &mut Simulation,
    populations: &Populations,
) -> Result<Option<LinearGrowth>> {
    let Some(period_of_gain) = populations.period_of_gain() else { return Ok(None) };
    if simulation.population()? > MAX_STEPWISE_CELLS {
        return Ok(None);
    }
    // Every engine that could give such a gain is back in its phase after this span.
    let span = SYMMETRY_FACTOR * period_of_gain;
    let cells_before = simulation.to_pattern()?;
    let earlier = Descriptions::of(simulation)?.places();
    simulation.advance_to(simulation.generation().saturating_add(span.into()))?;
    let now = Descriptions::of(simulation)?;
    let (mut landmarks, mut ends_of_output) = (Marks::default(), Marks::default());
    for (description, places) in now.places() {
        let Some(old) = earlier.get(&description) else { continue };
        let moves =
            [0, 1].map(|end| [0, 1].map(|axis| places.ends[end][axis] - old.ends[end][axis]));
        let marks = if places.count > old.count {
            &mut ends_of_output
        } else if places.count == old.count && moves[0] == moves[1] {
            &mut landmarks
        } else {
            continue;
        };
        for (moved, place) in moves.into_iter().zip(places.ends) {
            marks.entry(moved).or_default().push((description, place));
        }
    }

    let mut candidates: Vec<_> = landmarks.keys().copied().collect();
    // A stray spaceship can hide the output's end, by having the same descriptions.
    if candidates.iter().any(|moved| ends_of_output.contains_key(moved)) {
        candidates.retain(|moved| ends_of_output.contains_key(moved));
    }
    let fewer = cells_in_ships(&mut simulation.for_single_steps(&cells_before)?, span)?;
    let more = cells_in_ships(simulation, span)?;
    let is_a_stream = |moved: &[i64; 2]| more.get(moved) > fewer.get(moved);
    if candidates.len() > 1 {
        // The head of a stream of spaceships makes nothing, and neither does a ship that flies along with it.
        candidates.retain(|moved| !is_a_stream(moved));
    }
    // If one end stays and the other moves, and is no spaceship, then that one is making the output.
    let furthest = candidates.into_iter().max_by_key(|&[x, y]| (x.abs() + y.abs(), x, y));
    let Some(moved) = furthest else { return Ok(None) };
    let mut marks = landmarks.remove(&moved).unwrap_or_default();
    let mut leaves_debris = ends_of_output.contains_key(&[0, 0]);
    if let Some(ends) = ends_of_output.remove(&moved) {
        let piece = now.squares_joined_to(&ends);
        let is_of_the_piece = |&(_, place): &Mark| piece.contains(&square_of(place));
        // A wick may flow, so that no end of it stays. It is one piece with its engine, and no stream of ships.
        leaves_debris |=
            !more.keys().any(is_a_stream) && ends_of_output.values().flatten().any(is_of_the_piece);
        marks.retain(is_of_the_piece);
        marks.extend(ends);
    }
    let kind = match moved {
        [0, 0] => GrowthKind::Gun,
        _ if leaves_debris => GrowthKind::Puffer,
        _ => GrowthKind::Rake,
    };
    let engine =
        recurrence_of(simulation, &marks, Recurrence { period: span, displacement: moved })?;
    Ok(Some(LinearGrowth { kind, engine, lasts_until: None }))
}

/// A cell's description, and its place.
type Mark = (CellDescription, [i64; 2]);
/// Marks by how far they have moved.
type Marks = FxHashMap<[i64; 2], Vec<Mark>>;

/// The cells of the spaceships on a board, by how far those move in `span` generations.
fn cells_in_ships(board: &mut Simulation, span: u64) -> Result<FxHashMap<[i64; 2], usize>> {
    let mut cache = ObjectCache::new(board.rule().transition(), board.setup_for_copies());
    let mut cells = FxHashMap::default();
    survey(board, &mut cache, Depth::Quick(LONGEST_PERIOD_OF_A_SHIP), &mut |found| {
        if let Found::Periodic(ship, _) = found
            && ship.moves()
        {
            let moved = ship.displacement.map(|side| side * span as i64 / ship.phases.len() as i64);
            *cells.entry(moved).or_default() += ship.phases[0].0.cells().len();
        }
        Ok(())
    })?;
    Ok(cells)
}

/// Advances until all marks are back, which they are known to be after `longest`.
fn recurrence_of(
    simulation: &mut Simulation,
    marks: &[Mark],
    longest: Recurrence,
) -> Result<Recurrence> {
    let (start, must_be_even) =
        (simulation.generation(), simulation.rule().transition().has_even_cycles());
    for period in divisors(longest.period.into()) {
        let times = (longest.period / period as u64) as i64;
        let displacement @ [dx, dy] = longest.displacement.map(|side| side / times);
        if [dx * times, dy * times] != longest.displacement || must_be_even && period % 2 == 1 {
            continue;
        }
        simulation.advance_to(start.saturating_add(period))?;
        let now = Descriptions::of(simulation)?;
        if marks.iter().all(|&(description, [x, y])| now.at(x + dx, y + dy) == description) {
            return Ok(Recurrence { period: period as u64, displacement });
        }
    }
    Ok(longest)
}

fn square_of([x, y]: [i64; 2]) -> Point {
    Point::new(x.div_euclid(SQUARE), y.div_euclid(SQUARE))
}

/// The states around a cell, with a row in each word.
type CellDescription = [u64; 2 * RADIUS as usize + 1];

/// Where the cells of one description are.
#[derive(Clone, Copy)]
struct Places {
    count: usize,
    /// The first and the last of the cells, ordered by `x` and then by `y`.
    ends: [[i64; 2]; 2],
}

/// The descriptions of one generation's cells.
struct Descriptions {
    live: Vec<Point>,
    /// The states in the row around each cell.
    rows: FxHashMap<Point, u64>,
}

impl Descriptions {
    fn of(simulation: &mut Simulation) -> Result<Self> {
        let (mut live, mut rows) = (Vec::new(), FxHashMap::default());
        for (cell, state) in simulation.to_pattern()?.cells_with_states() {
            live.push(cell);
            for dx in -RADIUS..=RADIUS {
                let row: &mut u64 = rows.entry(Point::new(cell.x + dx, cell.y)).or_default();
                *row |= u64::from(state) << (8 * (dx + RADIUS));
            }
        }
        Ok(Self { live, rows })
    }

    fn at(&self, x: i64, y: i64) -> CellDescription {
        let row = |y| self.rows.get(&Point::new(x, y)).copied().unwrap_or(0);
        std::array::from_fn(|index| row(y + index as i64 - RADIUS))
    }

    /// The squares of the cells that are of one piece with some marks.
    fn squares_joined_to(&self, marks: &[Mark]) -> FxHashSet<Point> {
        let occupied: FxHashSet<_> =
            self.live.iter().map(|cell| square_of([cell.x, cell.y])).collect();
        let mut reached: Vec<_> = marks.iter().map(|&(_, place)| square_of(place)).collect();
        let mut joined = FxHashSet::default();
        while let Some(square) = reached.pop() {
            if occupied.contains(&square) && joined.insert(square) {
                reached.extend(Rect::of_cell(square).grown(1).cells());
            }
        }
        joined
    }

    fn places(&self) -> FxHashMap<CellDescription, Places> {
        let mut all = FxHashMap::default();
        for &Point { x, y } in &self.live {
            let Places { count, ends: [first, last] } =
                all.entry(self.at(x, y)).or_insert(Places { count: 0, ends: [[x, y]; 2] });
            (*count, *first, *last) = (*count + 1, [x, y].min(*first), [x, y].max(*last));
        }
        all
    }
}
