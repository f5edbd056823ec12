//! Recognising guns, puffers and rakes.
//!
//! Such a pattern is an *engine*, which repeats, and a stream of output, which gets longer. Its
//! population therefore gains the same amount in each period. That does not yet give the engine's
//! period, since an engine that is its own mirror image half-way through repeats its gain twice.
//!
//! So the engine is found too. Each live cell is described by the cells around it. A description that
//! belongs to the output becomes more common. A *landmark* is one that stays equally common, and
//! whose cells all move alike. Landmarks of one velocity are either the engine, or debris from its
//! start, and the engine is taken to be the group with the longest period.

use super::objects::speed;
use super::recurrence::{MOST_CELLS, Recurrence};
use crate::count::divisors;
use crate::error::Result;
use crate::simulation::Simulation;
use crate::space::Point;
use rustc_hash::FxHashMap;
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
/// No cell of a passing spaceship lives this long, and nearly all debris has a cell that does.
const GENERATIONS_OF_A_LASTING_CELL: usize = 32;

/// A pattern that grows by the same amount in each period.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LinearGrowth {
    kind: GrowthKind,
    engine: Recurrence,
}

/// The class of a [`LinearGrowth`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GrowthKind {
    /// It stays in its place, and sends out spaceships.
    Gun,
    /// It moves, and leaves debris that stays.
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
        let Self(all) = self;
        let is_steady = |&period: &usize| {
            let span = (STEADY_PERIODS * period).max(all.len() / 4);
            (0..span - 2 * period).all(|at| all[at] + all[at + 2 * period] == 2 * all[at + period])
        };
        let period = (1..=all.len() / STEADY_PERIODS).find(is_steady)?;
        let gain = |from: usize| all.range(from..from + period).sum::<u128>();
        (gain(0) > gain(period)).then_some(period as u64)
    }
}

/// Says what kind of growth has led to these populations, and advances further to find that out.
pub fn recognise(
    simulation: &mut Simulation,
    populations: Populations,
) -> Result<Option<LinearGrowth>> {
    let Some(period_of_gain) = populations.period_of_gain() else { return Ok(None) };
    if simulation.population()? > MOST_CELLS {
        return Ok(None);
    }
    // Every engine that could give such a gain is back in its phase after this span.
    let span = SYMMETRY_FACTOR * period_of_gain;
    let (start, lasting_before) = (simulation.generation(), lasting_cells(simulation)?);
    let Some(engine) = find_engine(simulation, span)? else { return Ok(None) };
    // In the same phase, the engine's own lasting cells are as many as before.
    let elapsed = (simulation.generation() - start).next_multiple_of(span.into());
    simulation.advance_to(start.saturating_add(elapsed))?;
    let kind = match engine.displacement {
        [0, 0] => GrowthKind::Gun,
        _ if lasting_cells(simulation)? > lasting_before => GrowthKind::Puffer,
        _ => GrowthKind::Rake,
    };
    Ok(Some(LinearGrowth { kind, engine }))
}

/// Advances a little, and counts the cells that live throughout.
fn lasting_cells(simulation: &mut Simulation) -> Result<usize> {
    let mut lasting: Vec<_> = simulation.to_pattern()?.cells().collect();
    for _ in 0..GENERATIONS_OF_A_LASTING_CELL {
        simulation.advance_to(simulation.generation().saturating_add(1))?;
        let now = simulation.to_pattern()?;
        lasting.retain(|&cell| now.state(cell) != 0);
    }
    Ok(lasting.len())
}

/// Finds the period and the displacement of the engine. `span` must be a multiple of that period.
fn find_engine(simulation: &mut Simulation, span: u64) -> Result<Option<Recurrence>> {
    let earlier = Descriptions::of(simulation)?.places();
    let start = simulation.generation().saturating_add(span.into());
    simulation.advance_to(start)?;
    // The landmarks, by how far they have moved.
    let mut groups: FxHashMap<[i64; 2], Vec<(Description, Places)>> = FxHashMap::default();
    for (description, places) in Descriptions::of(simulation)?.places() {
        if let Some(moved) = earlier.get(&description).and_then(|before| places.since(before)) {
            groups.entry(moved).or_default().push((description, places));
        }
    }

    let alternates = simulation.rule().transition().alternates();
    let mut engine = None;
    for period in divisors(span.into()).into_iter().filter(|period| period % 2 == 0 || !alternates)
    {
        if groups.is_empty() {
            break;
        }
        simulation.advance_to(start.saturating_add(period))?;
        let (now, times) = (Descriptions::of(simulation)?, (u128::from(span) / period) as i64);
        let back = groups.extract_if(|moved, landmarks| {
            let [dx, dy] = moved.map(|side| side / times);
            let is_back = |&(description, Places { ends, .. }): &(Description, Places)| {
                ends.iter().all(|&[x, y]| now.at(x + dx, y + dy) == description)
            };
            [dx * times, dy * times] == *moved && landmarks.iter().all(is_back)
        });
        // Among groups of one period, the one that moves furthest is the front of the growth.
        let furthest = back.map(|(moved, _)| moved).max_by_key(|&[x, y]| (x.abs() + y.abs(), x, y));
        if let Some(moved) = furthest {
            let displacement = moved.map(|side| side / times);
            engine = Some(Recurrence { period: period as u64, displacement });
        }
    }
    Ok(engine)
}

/// The states around a cell, with a row in each word.
type Description = [u64; 2 * RADIUS as usize + 1];

/// Where the cells of one description are.
#[derive(Clone, Copy)]
struct Places {
    count: usize,
    /// The first and the last of the cells, ordered by `x` and then by `y`.
    ends: [[i64; 2]; 2],
}

impl Places {
    /// How far they have moved, if they seem to be the same cells as before.
    fn since(&self, before: &Self) -> Option<[i64; 2]> {
        let [first, last] =
            [0, 1].map(|end| [0, 1].map(|axis| self.ends[end][axis] - before.ends[end][axis]));
        (self.count == before.count && first == last).then_some(first)
    }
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

    fn at(&self, x: i64, y: i64) -> Description {
        let row = |y| self.rows.get(&Point::new(x, y)).copied().unwrap_or(0);
        std::array::from_fn(|index| row(y + index as i64 - RADIUS))
    }

    fn places(&self) -> FxHashMap<Description, Places> {
        let mut all = FxHashMap::default();
        for &Point { x, y } in &self.live {
            let Places { count, ends: [first, last] } =
                all.entry(self.at(x, y)).or_insert(Places { count: 0, ends: [[x, y]; 2] });
            (*count, *first, *last) = (*count + 1, [x, y].min(*first), [x, y].max(*last));
        }
        all
    }
}
