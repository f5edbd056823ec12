//! Saying what a whole pattern is.
//!
//! A glider is a glider on a torus too, and in LifeHistory. So the live cells are first run *alone*,
//! on the plane. Only if that does not tell what they really do are they run among their
//! surroundings, which are the edges of their grid and any obstacles.

use super::behaviour::Behaviour;
use super::growth::{self, Populations};
use super::journey::Journey;
use super::nonlinear;
use super::objects::{Cell, FactFinder, Namer, Object, Shape, Symmetries};
use super::recurrence::{MAX_STEPWISE_CELLS, Recurrence, first_return};
use super::seams::{cut_open, fold, unfolded};
use crate::error::{Error, Result};
use crate::pattern::{Description, Pattern};
use crate::runtime::cache::stable_hash;
use crate::simulation::{Options, Setup, Simulation};
use crate::space::{Edges, Grid, Join, Rect};

const LONGEST_SIDE: u64 = 1 << 20;
const LONGEST_PERIOD_TO_REWIND: u64 = 10_000;
/// The cells that may be spelled, over all phases, in trying each way to cut an agar's torus open.
const MAX_CELLS_SPELLED: u128 = 1 << 22;

/// Looking for growth takes many more generations, once a pattern has not come back.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Question {
    Return,
    ReturnOrGrowth,
}

impl Pattern {
    /// Says what the pattern is, if it comes back within `longest_period` generations. This is the
    /// periodic case of [`behaviour`](Self::behaviour).
    ///
    /// ```
    /// let glider = cellwright::Pattern::named("glider")?.identify(100)?.unwrap();
    /// assert_eq!((glider.apgcode(), glider.period()), ("xq4_153", 4));
    /// # Ok::<(), cellwright::Error>(())
    /// ```
    pub fn identify(&self, longest_period: u64) -> Result<Option<Object>> {
        let found = self.return_within(longest_period, &Options::new())?;
        let Behaviour::Periodic(object) = found else { return Ok(None) };
        Ok(Some(object))
    }

    /// Like [`behaviour_with`](Self::behaviour_with), but blind to growth.
    pub(crate) fn return_within(
        &self,
        longest_period: u64,
        options: &Options,
    ) -> Result<Behaviour> {
        self.examine(longest_period, options, Question::Return)
    }

    /// Runs the pattern on its grid for up to `generations`, and says whether it comes back or
    /// grows. In a rule such as LifeHistory, only the live states count. Fails for more than 2^20
    /// cells, or a side longer than that.
    ///
    /// ```
    /// use cellwright::{Behaviour, Pattern};
    ///
    /// let Behaviour::Growing(gun) = Pattern::named("gosper-gun")?.behaviour(500)? else { panic!() };
    /// assert_eq!(gun.to_string(), "gun of period 30");
    /// # Ok::<(), cellwright::Error>(())
    /// ```
    pub fn behaviour(&self, generations: u64) -> Result<Behaviour> {
        self.behaviour_with(generations, &Options::new())
    }

    /// Like [`behaviour`](Self::behaviour), with the context, the threads and the progress of these options.
    pub fn behaviour_with(&self, generations: u64, options: &Options) -> Result<Behaviour> {
        self.examine(generations, options, Question::ReturnOrGrowth)
    }

    fn examine(&self, limit: u64, options: &Options, question: Question) -> Result<Behaviour> {
        self.description.check_whole()?;
        let setup = Setup::new(options.clone()).for_copies();
        let observe = |pattern: &Pattern| {
            observe(Simulation::of_small_pattern(pattern, &setup)?, limit, question)
        };
        let surrounded = self.without_annotations()?.ok_or_else(|| {
            Error::bad_input("a label touches a boundary cell, and may stop a birth; advance by a generation first")
        })?;
        let (grid, obstacle) = (surrounded.rule().grid(), surrounded.rule().transition().obstacle);
        check_size(&surrounded)?;
        let (obstacles, live): (Vec<_>, Vec<_>) =
            surrounded.cells_with_states().partition(|&(_, state)| Some(state) == obstacle);
        if live.is_empty() {
            return Ok(Behaviour::Unknown);
        }
        if grid == Grid::PLANE && obstacles.is_empty() {
            return observe(&surrounded);
        }
        let plain = Description { rule: self.rule().plain(), ..surrounded.description.clone() };
        let alone = unfolded(&Pattern::from_states(live)?.described(plain), &setup)?;
        check_side(&alone)?;
        let when_alone = if has_room(&alone, grid) { observe(&alone)? } else { Behaviour::Unknown };
        if let Behaviour::Periodic(object) = &when_alone {
            let journey = Journey::new(&alone, object, surrounded.rule(), &setup)?;
            let lasts_until = journey.last_generation(&[])?;
            let is_an_object =
                lasts_until.is_none_or(|last| last - alone.generation() >= object.period().into());
            if is_an_object
                && (obstacles.is_empty() || journey.last_generation(&obstacles)? == lasts_until)
            {
                let mut object = object.clone();
                object.lasts_until = lasts_until;
                return Ok(Behaviour::Periodic(object));
            }
        }
        let on_its_grid = observe(&surrounded)?;
        if grid == Grid::PLANE
            || matches!(on_its_grid, Behaviour::Periodic(_))
            || !matches!(when_alone, Behaviour::Growing(_) | Behaviour::GrowingNonlinearly(_))
        {
            return Ok(on_its_grid);
        }
        // A gun is a gun on a finite board too, until an edge disturbs it or its output.
        let cells =
            Pattern::from_states(alone.cells_with_states().chain(obstacles.iter().copied()))?;
        let rule = surrounded.rule().clone().with_grid(Grid::PLANE);
        let without_edges = cells.described(Description { rule, ..alone.description.clone() });
        let mut behaviour =
            if obstacles.is_empty() { when_alone } else { observe(&without_edges)? };
        let lasts_until = match &mut behaviour {
            Behaviour::Growing(growth) => &mut growth.lasts_until,
            Behaviour::GrowingNonlinearly(growth) => &mut growth.lasts_until,
            Behaviour::Periodic(_) | Behaviour::Unknown => return Ok(Behaviour::Unknown),
        };
        *lasts_until = last_alike(without_edges, surrounded, limit, &setup)?;
        Ok(behaviour)
    }

    /// What a still life, an oscillator or a spaceship was so many generations ago. Any other pattern has no one
    /// past, and is refused. The generation goes no lower than 0, or 1 where the rule alternates and it is odd.
    ///
    /// ```
    /// use cellwright::{Options, Pattern};
    ///
    /// let glider = Pattern::named("glider")?;
    /// let earlier = glider.rewound(1001, &Options::new())?;
    /// assert!(earlier.advanced(1001, &Options::new())?.has_the_cells_of(&glider));
    /// # Ok::<(), cellwright::Error>(())
    /// ```
    pub fn rewound(&self, generations: u128, options: &Options) -> Result<Self> {
        let setup = Setup::new(options.clone()).for_copies();
        self.description.check_no_later_pastes()?;
        check_size(self)?;
        let mut board = Simulation::of_small_pattern(self, &setup)?;
        let found =
            first_return(&mut board, LONGEST_PERIOD_TO_REWIND, |now| now <= MAX_STEPWISE_CELLS)?;
        let still =
            (self.population() == 0).then_some(Recurrence { period: 2, displacement: [0, 0] });
        let Recurrence { period, displacement } = found.or(still).ok_or_else(|| {
            Error::bad_input(format_args!(
                "only a pattern that comes back within {LONGEST_PERIOD_TO_REWIND} generations can go backwards"
            ))
        })?;
        let (periods, rest) =
            (generations.div_ceil(period.into()), generations % u128::from(period));
        let mut earlier =
            self.advanced((u128::from(period) - rest) % u128::from(period), &setup.options)?;
        let periods = i64::try_from(periods).unwrap_or(i64::MAX);
        let [dx, dy] = displacement.map(|side| side.saturating_mul(-periods));
        let parity =
            if self.rule().transition().has_even_cycles() { earlier.generation() % 2 } else { 0 };
        earlier.description.generation =
            self.generation().checked_sub(generations).unwrap_or(parity);
        earlier.moved(dx, dy)
    }
}

fn too_large() -> Error {
    Error::past_a_limit(
        "the pattern is too large to identify: the limit is 2^20 cells, and as many a side",
    )
}

/// The sides count only on the plane, since cells that straddle a seam are as far apart as the board is wide.
fn check_size(pattern: &Pattern) -> Result<()> {
    if pattern.population() > MAX_STEPWISE_CELLS {
        return Err(too_large());
    }
    if pattern.rule().grid() == Grid::PLANE { check_side(pattern) } else { Ok(()) }
}

fn check_side(pattern: &Pattern) -> Result<()> {
    let side = pattern.bounds().map_or(0, |bounds| bounds.longest_side());
    if side > LONGEST_SIDE { Err(too_large()) } else { Ok(()) }
}

/// Whether the pattern may be an object of the plane that was put on the grid, and not an agar that
/// fills it.
fn has_room(pattern: &Pattern, grid: Grid) -> bool {
    let (bounds, transition) = (pattern.bounds(), pattern.rule().transition());
    let [width, height] = bounds.map_or([0; 2], |bounds| [bounds.width, bounds.height]);
    let mut sides = grid.sides().into_iter().zip([width, height]);
    let margin = if grid.edges() == Edges::Dead { 0 } else { 2 * transition.range() };
    transition.keeps_empty_space()
        && sides.all(|(side, used)| side.is_none_or(|side| used + u64::from(margin) <= side))
}

fn observe(mut simulation: Simulation, limit: u64, question: Question) -> Result<Behaviour> {
    let (first, home, mut populations) =
        (simulation.generation(), simulation.bounds()?, Populations::default());
    // An object could not be named once it has so many cells, and growth has shown its kind.
    let most_cells = MAX_STEPWISE_CELLS.max(4 * simulation.population()?);
    let goes_on = |population| {
        populations.push(population);
        population <= most_cells
    };
    if let Some(found) = first_return(&mut simulation, limit, goes_on)? {
        return describe(simulation, found).map(Behaviour::Periodic);
    } else if question == Question::Return {
        return Ok(Behaviour::Unknown);
    }
    let age = simulation.generation() - first;
    if let Some(growth) = growth::recognise(&mut simulation, &populations)? {
        return Ok(Behaviour::Growing(growth));
    }
    let Some(home) = home.filter(|_| simulation.grid() == Grid::PLANE) else {
        return Ok(Behaviour::Unknown);
    };
    let growth = nonlinear::recognise(&mut simulation, &populations, home, age)?;
    Ok(growth.map_or(Behaviour::Unknown, Behaviour::GrowingNonlinearly))
}

/// Runs through the cycle of a board that has come back.
fn describe(mut simulation: Simulation, found: Recurrence) -> Result<Object> {
    let (grid, transition) = (simulation.grid(), simulation.rule().transition().clone());
    // On any other grid the code keeps this orientation, since the cells would not fit in the same way once they
    // were turned.
    let symmetries = (grid == Grid::PLANE).then(|| Symmetries::of(&transition));
    let mut namer = match &symmetries {
        Some(symmetries) => Namer::new(&transition, symmetries),
        None => Namer::without_turning(&transition),
    };
    let mut facts = FactFinder::new(&transition, symmetries.as_ref(), found);
    let mut phases = Vec::new();
    for phase in 0..found.period {
        simulation.progress().report_share(phase as f32 / found.period as f32)?;
        let cells = simulation.to_pattern()?;
        check_size(&cells)?;
        let (shape, corner) = Shape::of(cells.cells_with_states().map(Cell::new));
        phases.push((stable_hash(&shape), corner));
        facts.add_phase(&shape, corner);
        if grid.join() == Join::TORUS {
            let cuts = MAX_CELLS_SPELLED / (cells.population() * u128::from(found.period));
            for cut in cut_open(&cells).take(cuts.max(1) as usize) {
                let (shape, corner) = Shape::of(cut.into_iter().map(Cell::new));
                namer.add_phase(&shape, corner, cells.generation());
            }
        } else if is_where_its_code_would_open(&cells) {
            namer.add_phase(&shape, corner, cells.generation());
        }
        simulation.advance(1)?;
    }
    let shortest = Recurrence::of_phases(&transition, &phases, found.displacement);
    Ok(Object::new(namer.finish(shortest), shortest, facts.finish(shortest.period)))
}

/// A code opens in the middle of a board. That matters unless the grid is the same everywhere.
fn is_where_its_code_would_open(cells: &Pattern) -> bool {
    let (grid, Some(bounds)) = (cells.rule().grid(), cells.bounds()) else { return false };
    let (middle, [width, height]) = (Rect::centred(bounds.width, bounds.height), grid.sides());
    grid.edges() == Edges::Wrap
        || (width.is_none() || bounds.x == middle.x) && (height.is_none() || bounds.y == middle.y)
}

/// The last generation at which a pattern on a grid has the cells that it has on the plane. It is `None` if
/// they are still the same after `generations`.
fn last_alike(
    mut on_the_plane: Pattern,
    mut on_the_grid: Pattern,
    generations: u64,
    setup: &Setup,
) -> Result<Option<u128>> {
    let grid = on_the_grid.rule().grid();
    let end = on_the_plane.generation().saturating_add(generations.into());
    // The stride doubles until the two differ, and is then halved until it has found where.
    let (mut stride, mut has_differed) = (1, false);
    while stride > 0 && on_the_plane.generation() < end {
        let generation = end.min(on_the_plane.generation().saturating_add(stride));
        let advanced = |pattern: &Pattern| {
            let mut board = Simulation::of_small_pattern(pattern, setup)?;
            board.advance_to(generation).and_then(|()| board.to_pattern())
        };
        let (wanted, found) = (advanced(&on_the_plane)?, advanced(&on_the_grid)?);
        let folded =
            wanted.cells_with_states().filter_map(|(cell, state)| Some((fold(grid, cell)?, state)));
        if wanted.population() == found.population()
            && Pattern::from_states(folded)?.has_the_cells_of(&found)
        {
            (on_the_plane, on_the_grid) = (wanted, found);
        } else {
            has_differed = true;
        }
        stride = if has_differed { stride / 2 } else { stride * 2 };
    }
    Ok(has_differed.then(|| on_the_plane.generation()))
}
