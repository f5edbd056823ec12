//! Giving a soup that grows for ever one of Catagolue's codes, so that a search need not run it to the cap.
//!
//! Now and then the board is surveyed. The cells that belong to no object are gathered into *groups*, each
//! with the objects near it, and each group is run alone. A population that gains the same in each period
//! gives a `yl` code. Other growth gives a `zz` code, by its slope (`explosion.rs`).
//! `docs/study.md` defines the codes.

use super::explosion::{PopulationHistory, code_of_slope};
use super::growth::Populations;
use super::objects::{Cell, Depth, Found, ObjectCache, survey};
use super::settling::{
    AGE_FOR_ANY_GROWTH, AGE_FOR_PERIODIC_GROWTH, BEYOND_A_BATCH, MAX_SURVEYED_CELLS,
};
use crate::error::Result;
use crate::pattern::Pattern;
use crate::simulation::Simulation;
use crate::space::{Point, Rect};
use md5::{Digest, Md5};
use rustc_hash::{FxHashMap, FxHashSet};

/// The age of the first survey, by when a puffer at the speed of light is far. Each later one comes at twice the age.
const FIRST_SURVEY: u128 = 1200;
/// From this age on, one far group that grows is enough, since its output may keep the rest busy for ever.
const AGE_FOR_PARTIAL_GROWTH: u128 = 1 << 16;
/// A group runs alone for a quarter of the soup's age, within these bounds.
const SHORTEST_TRIAL: u128 = 1 << 12;
const LONGEST_TRIAL: u128 = 1 << 16;
/// A trial ends once it has gained so many cells, which a puffer does only after many periods.
const MAX_GAIN_OF_A_TRIAL: u128 = 1 << 14;
/// From this age on, a trial ends at any power of two at which it has shown so many periods of the gain.
const FIRST_END_OF_A_TRIAL: u128 = 1 << 9;
const PERIODS_TO_END_A_TRIAL: u128 = 16;
const LONGEST_PERIOD_OF_AN_OBJECT: usize = 64;
/// A group is made of squares of this side.
const SQUARE: i64 = 32;

/// A board on which something grows.
pub struct NamedGrowth {
    pub codes: Vec<String>,
    /// What the board holds besides.
    pub rest: Vec<Found>,
}

pub struct GrowthWatch {
    start: u128,
    /// The cells' bounds at the first look.
    home: Option<Rect>,
    next_survey: u128,
    populations: PopulationHistory,
}

impl GrowthWatch {
    pub fn new(board: &Simulation) -> Self {
        Self {
            start: board.generation(),
            home: None,
            next_survey: FIRST_SURVEY,
            populations: PopulationHistory::default(),
        }
    }

    pub fn look(
        &mut self,
        board: &mut Simulation,
        cache: &mut ObjectCache,
    ) -> Result<Option<NamedGrowth>> {
        let (age, population) = (board.generation() - self.start, board.population()?);
        self.populations.push(age, population);
        let cells = || Ok(board.to_pattern()?.cells().collect());
        if let Some(code) = self.populations.code_of_an_explosion(cells)? {
            return Ok(Some(NamedGrowth { codes: vec![code], rest: Vec::new() }));
        }
        self.home = self.home.map_or_else(|| board.bounds(), |home| Ok(Some(home)))?;
        if population > MAX_SURVEYED_CELLS {
            let is_due = age >= AGE_FOR_PERIODIC_GROWTH || self.is_far(board.bounds()?, age);
            let code = self.populations.code().filter(|_| is_due);
            return Ok(code.map(|code| NamedGrowth { codes: vec![code], rest: Vec::new() }));
        }
        if age < self.next_survey {
            return Ok(None);
        }
        self.next_survey = match self.next_survey.saturating_mul(2) {
            next if age < AGE_FOR_PERIODIC_GROWTH => next.min(AGE_FOR_PERIODIC_GROWTH),
            next => next,
        };
        let may_be_plain = age >= AGE_FOR_PERIODIC_GROWTH
            || self.populations.code().is_some() && self.is_far(board.bounds()?, age);
        if may_be_plain { self.survey(board, cache, age) } else { Ok(None) }
    }

    /// Whether some cells have gone further than chaos wanders, and than a batch reaches.
    fn is_far(&self, cells: Option<Rect>, age: u128) -> bool {
        let radius = max_diffusion_radius(age).max(BEYOND_A_BATCH);
        self.home.zip(cells).is_some_and(|(home, cells)| !home.grown(radius).encloses(cells))
    }

    fn survey(
        &self,
        board: &mut Simulation,
        cache: &mut ObjectCache,
        age: u128,
    ) -> Result<Option<NamedGrowth>> {
        let (mut groups, mut rest) = groups_of(board, cache)?;
        let (mut codes, whole) = (Vec::new(), self.populations.code());
        let is_far = |group: &Pattern| self.is_far(group.bounds(), age);
        let has_a_far_group = groups.iter().any(is_far);
        if !has_a_far_group && age < AGE_FOR_PERIODIC_GROWTH {
            return Ok(None);
        }
        // The engine of a puffer or a rake keeps its size, so one that has grown long has no period.
        let is_long = |group: &Pattern| {
            let side = group.bounds().map_or(0, |bounds| bounds.longest_side());
            side > max_diffusion_radius(age).max(BEYOND_A_BATCH) / 2
        };
        if let Some(code) =
            whole.clone().filter(|_| groups.iter().any(|it| is_far(it) && is_long(it)))
        {
            return Ok(Some(NamedGrowth { codes: vec![code], rest }));
        }
        let age_for_a_part =
            if has_a_far_group { AGE_FOR_PARTIAL_GROWTH } else { AGE_FOR_ANY_GROWTH };
        // The first group that does not grow may end the survey, and a small one costs least.
        groups.sort_by_cached_key(Pattern::population);
        for group in groups {
            let trial = (self.next_survey / 8).clamp(SHORTEST_TRIAL, LONGEST_TRIAL);
            match code_of(&mut board.for_single_steps(&group)?, cache, trial, is_far(&group))? {
                Some(code) if code.starts_with("yl") => codes.push(code),
                // A replicator is many groups, which a further run would only multiply.
                Some(code) if has_a_far_group || age >= AGE_FOR_ANY_GROWTH => {
                    return Ok(Some(NamedGrowth { codes: vec![code], rest }));
                }
                _ if age < age_for_a_part => return Ok(None),
                _ if whole.is_some() && codes.is_empty() && is_far(&group) => {
                    return Ok(Some(NamedGrowth { codes: Vec::from_iter(whole), rest }));
                }
                _ => rest.push(Found::Unclassified(group.population() as u64)),
            }
        }
        Ok((!codes.is_empty()).then_some(NamedGrowth { codes, rest }))
    }
}

/// The groups of a board, and the objects that are in none.
fn groups_of(
    board: &mut Simulation,
    cache: &mut ObjectCache,
) -> Result<(Vec<Pattern>, Vec<Found>)> {
    let pattern = board.to_pattern()?;
    let mut loose: FxHashSet<_> = pattern.cells_with_states().map(Cell::new).collect();
    let mut objects = Vec::new();
    survey(board, cache, Depth::Quick(LONGEST_PERIOD_OF_AN_OBJECT), &mut |found| {
        if let Found::Periodic(orbit, corner) = found {
            orbit.phases[0].0.at(corner).for_each(|cell| _ = loose.remove(&cell));
            objects.push((orbit, corner));
        }
        Ok(())
    })?;
    let mut loose = Vec::from_iter(loose);
    loose.sort_unstable();

    let square_of = |cell: Point| Point::new(cell.x.div_euclid(SQUARE), cell.y.div_euclid(SQUARE));
    let around = |square| Rect::of_cell(square).grown(1).cells();
    let mut free: FxHashSet<_> =
        loose.iter().flat_map(|it| around(square_of(it.point()))).collect();
    let (mut groups, mut group_at) = (Vec::<Vec<Cell>>::new(), FxHashMap::default());
    for cell in loose {
        let mut reached = Vec::from_iter(free.take(&square_of(cell.point())));
        groups.extend(reached.first().map(|_| Vec::new()));
        while let Some(square) = reached.pop() {
            group_at.insert(square, groups.len() - 1);
            reached.extend(around(square).filter(|near| free.remove(near)));
        }
        groups[group_at[&square_of(cell.point())]].push(cell);
    }
    let mut rest = Vec::new();
    for (orbit, corner) in objects {
        match group_at.get(&square_of(corner)) {
            Some(&group) => groups[group].extend(orbit.phases[0].0.at(corner)),
            None => rest.push(Found::Periodic(orbit, corner)),
        }
    }
    let to_pattern = |cells: Vec<Cell>| {
        let mut group = Pattern::from_states(cells.iter().map(|it| (it.point(), it.state)))?;
        group.description = pattern.description.clone();
        Ok(group)
    };
    Ok((groups.into_iter().map(to_pattern).collect::<Result<_>>()?, rest))
}

/// Runs a group alone, and names its growth. One that `is_far` has already shown that it keeps its speed.
fn code_of(
    alone: &mut Simulation,
    cache: &mut ObjectCache,
    generations: u128,
    is_far: bool,
) -> Result<Option<String>> {
    let (start, Some(home)) = (alone.generation(), alone.bounds()?) else { return Ok(None) };
    let (mut recent, mut all) = (Populations::default(), Vec::new());
    for age in 0..=generations {
        alone.advance_to(start + age)?;
        let population = alone.population()?;
        recent.push(population);
        all.push((age, population));
        let max_population =
            if is_far { all[0].1 + MAX_GAIN_OF_A_TRIAL } else { MAX_SURVEYED_CELLS };
        let is_last = age == generations || population > max_population;
        if (is_last || age >= FIRST_END_OF_A_TRIAL && age.is_power_of_two())
            && let Some(period) = recent.period_of_gain()
            && (is_last || PERIODS_TO_END_A_TRIAL * u128::from(period) <= age)
        {
            let last = &all[all.len() - 3 * period as usize..];
            return Ok(Some(linear_code(&Vec::from_iter(last.iter().map(|it| it.1 as i128)))));
        } else if population > max_population {
            return Ok(code_of_slope(&all));
        }
    }
    let Some(code) = code_of_slope(&all) else { return Ok(None) };
    Ok((is_far || is_spreading(alone, cache, home, generations)?).then_some(code))
}

/// Whether something that is no object has gone further from `home` than chaos wanders in this time.
pub fn is_spreading(
    board: &mut Simulation,
    cache: &mut ObjectCache,
    home: Rect,
    age: u128,
) -> Result<bool> {
    Ok(groups_of(board, cache)?.0.iter().any(|it| has_left(it, home, age)))
}

/// Chaos may grow for long and still settle, but it wanders, and so gets only as far as the square root of its
/// age. Lasting growth keeps its speed.
fn max_diffusion_radius(age: u128) -> u64 {
    8 * age.isqrt() as u64
}

fn has_left(group: &Pattern, home: Rect, age: u128) -> bool {
    group.bounds().is_some_and(|bounds| !home.grown(max_diffusion_radius(age)).encloses(bounds))
}

/// The `yl` code of the populations of three periods.
fn linear_code(populations: &[i128]) -> String {
    let period = populations.len() / 3;
    let gains = |lag: usize| (0..period).map(move |at| populations[at + lag] - populations[at]);
    let cycle: Vec<_> = gains(period).collect();
    let repeats = |&lag: &usize| (0..period).all(|at| cycle[at] == cycle[(at + lag) % period]);
    let lag = (1..period).find(repeats).unwrap_or(period);
    let [sum, squares, cubes] = [1, 2, 3].map(|n| gains(lag).map(|gain| gain.pow(n)).sum::<i128>());
    let hash = u128::from_be_bytes(Md5::digest(format!("{squares}#{cubes}")).into());
    format!("yl{period}_{lag}_{sum}_{hash:032x}")
}
