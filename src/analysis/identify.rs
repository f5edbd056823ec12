//! Saying what a whole pattern is.
//!
//! A glider is a glider on a torus too, and in LifeHistory. So the live cells are first run *alone*,
//! on the plane. Only if that does not tell what they really do are they run among their
//! surroundings, which are the edges of their grid and any obstacles.

use super::growth::{self, LinearGrowth, Populations};
use super::objects::{Cell, Namer, Object, Shape};
use super::recurrence::{MOST_CELLS, first_return};
use crate::error::{Error, Result};
use crate::pattern::{Description, Pattern};
use crate::simulation::{Monitor, Options, Setup, Simulation};
use crate::space::{Field, Grid, Join, Point};
use std::collections::BTreeSet;

const LONGEST_SIDE: u64 = 1 << 20;

/// Looks for growth in a pattern that has not come back. That takes many more generations.
type Recogniser = fn(&mut Simulation, Populations) -> Result<Option<LinearGrowth>>;

/// What a whole pattern does.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Behaviour {
    /// It comes back, as a still life, an oscillator or a spaceship does.
    Periodic(Object),
    /// It grows steadily, as a gun, a puffer or a rake does.
    Growing(LinearGrowth),
    /// It did neither in the generations that were tried.
    Unknown,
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
        let found = self.examine(longest_period, &Monitor::default(), |_, _| Ok(None))?;
        let Behaviour::Periodic(object) = found else { return Ok(None) };
        Ok(Some(object))
    }

    /// Runs the pattern on its grid for up to `generations`, and says whether it comes back or grows
    /// steadily. In a rule such as LifeHistory, only the live states count. Fails for more than 2^20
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
        self.behaviour_while(generations, &Monitor::default())
    }

    #[doc(hidden)]
    pub fn behaviour_while(&self, generations: u64, monitor: &Monitor) -> Result<Behaviour> {
        self.examine(generations, monitor, growth::recognise)
    }

    fn examine(&self, limit: u64, monitor: &Monitor, recognise: Recogniser) -> Result<Behaviour> {
        let setup = Setup::new(Options::new().monitor(monitor.clone()));
        let start = |pattern: &Pattern| Simulation::of_small_pattern(pattern, &setup);
        let observe = |pattern: &Pattern| observe(start(pattern)?, limit, recognise);
        let surrounded = self.without_annotations()?.ok_or_else(|| {
            Error::bad_input("a label touches a boundary cell, and may stop a birth; advance by a generation first")
        })?;
        let surrounded = away_from_the_seams(surrounded)?;
        check_size(&surrounded)?;
        let alone = Pattern::from_states(without_obstacles(&surrounded))?.described(Description {
            rule: self.rule().plain().with_grid(Grid::PLANE),
            ..surrounded.description.clone()
        });
        if alone.population() == 0 {
            return Ok(Behaviour::Unknown);
        }
        if alone.rule() == surrounded.rule() {
            return observe(&alone);
        }
        let when_alone = match has_room(&alone, self.rule().grid()) {
            true => observe(&alone)?,
            false => Behaviour::Unknown,
        };
        if let Behaviour::Periodic(object) = &when_alone
            && fare_alike(start(&alone)?, start(&surrounded)?, object.period())?
        {
            return Ok(when_alone);
        }
        Ok(match (observe(&surrounded)?, when_alone) {
            (periodic @ Behaviour::Periodic(_), _) => periodic,
            (_, growing @ Behaviour::Growing(_)) => growing,
            (other, _) => other,
        })
    }
}

fn without_obstacles(pattern: &Pattern) -> impl Iterator<Item = (Point, u8)> {
    let obstacle = pattern.rule().transition().obstacle;
    pattern.cells_with_states().filter(move |&(_, state)| Some(state) != obstacle)
}

fn check_size(pattern: &Pattern) -> Result<()> {
    let side = pattern.bounds().map_or(0, |bounds| bounds.width.max(bounds.height));
    if pattern.population() > MOST_CELLS || side > LONGEST_SIDE {
        return Err(Error::past_a_limit(
            "the pattern is too large to identify: the limit is 2^20 cells, and as many a side",
        ));
    }
    Ok(())
}

/// On a plain torus, the same cells moved so that the widest empty stretch along each side lies on the
/// seam. An object that crossed a seam is then in one piece.
fn away_from_the_seams(pattern: Pattern) -> Result<Pattern> {
    let (grid, description) = (pattern.rule().grid(), pattern.description.clone());
    if grid.join() != Join::TORUS || pattern.population() > MOST_CELLS {
        return Ok(pattern);
    }
    let shift = |side: Option<u64>, start: i64, coordinate: fn(Point) -> i64| {
        let used: BTreeSet<_> = pattern.cells().map(coordinate).collect();
        let before_the_seam = used.last()? - side? as i64;
        let gaps = [&before_the_seam].into_iter().chain(&used).zip(&used);
        // The first of the widest gaps wins, so cells that cross no seam keep their order.
        let (_, &first) = gaps.min_by_key(|&(before, after)| before - after)?;
        Some(start - first)
    };
    let (Field { rect, .. }, [width, height]) = (grid.field(), grid.sides());
    let dx = shift(width, rect.x, |cell| cell.x).unwrap_or(0);
    let dy = shift(height, rect.y, |cell| cell.y).unwrap_or(0);
    let dx = dx + i64::from(!pattern.rule().transition().allows_a_move_by([dx, dy]));
    let moved = |(cell, state): (Point, u8)| {
        Some((grid.field().fold(Point::new(cell.x + dx, cell.y + dy))?, state))
    };
    Ok(Pattern::from_states(pattern.cells_with_states().filter_map(moved))?.described(description))
}

/// Whether the pattern may be an object of the plane that was put on the grid, and not an agar that
/// fills it.
fn has_room(pattern: &Pattern, grid: Grid) -> bool {
    let (bounds, transition) = (pattern.bounds(), pattern.rule().transition());
    let [width, height] = bounds.map_or([0; 2], |bounds| [bounds.width, bounds.height]);
    let mut sides = grid.sides().into_iter().zip([width, height]);
    let margin = if grid.edges() == crate::Edges::Dead { 0 } else { 2 * transition.range() };
    transition.keeps_empty_space()
        && sides.all(|(side, used)| side.is_none_or(|side| used + u64::from(margin) <= side))
}

fn observe(mut simulation: Simulation, limit: u64, recognise: Recogniser) -> Result<Behaviour> {
    let mut populations = Populations::default();
    let Some(found) = first_return(&mut simulation, limit, |now| populations.push(now))? else {
        let growth = recognise(&mut simulation, populations)?;
        return Ok(growth.map_or(Behaviour::Unknown, Behaviour::Growing));
    };
    let mut namer = match simulation.grid() {
        Grid::PLANE => Namer::new(simulation.rule().transition()),
        // The code keeps this orientation, since the cells would not fit the grid in the same way
        // once they were turned.
        _ => Namer::without_turning(simulation.rule().transition()),
    };
    for phase in 0..found.period {
        simulation.monitor().check(phase as f32 / found.period as f32)?;
        let cells = simulation.to_pattern()?;
        check_size(&cells)?;
        let (shape, corner) = Shape::of(cells.cells_with_states().map(Cell::new));
        namer.add_phase(&shape, corner, cells.generation());
        simulation.advance(1)?;
    }
    Ok(Behaviour::Periodic(namer.finish(found.displacement)))
}

/// Whether the surroundings change none of the live cells for so many generations.
fn fare_alike(mut alone: Simulation, mut surrounded: Simulation, generations: u64) -> Result<bool> {
    let field = surrounded.grid().field();
    for _ in 0..generations {
        alone.advance_to(alone.generation() + 1)?;
        surrounded.advance_to(alone.generation())?;
        let (wanted, found) = (alone.to_pattern()?, surrounded.to_pattern()?);
        let population = without_obstacles(&found).count() as u128;
        let is_there = |(cell, state)| field.fold(cell).is_some_and(|at| found.state(at) == state);
        if population != wanted.population() || !wanted.cells_with_states().all(is_there) {
            return Ok(false);
        }
    }
    Ok(true)
}
