//! Giving a soup that grows for ever one of Catagolue's codes, so that a search need not run it to the cap.
//!
//! Now and then the board is surveyed. The cells that belong to no object are gathered into *groups*, each
//! with the objects near it, and each group is run alone. A population that gains the same in each period
//! gives a `yl` code. Other growth gives a `zz` code, by the *slope*: the power of time with which the sum of
//! all populations so far rises. `docs/study.md` defines the codes.

use super::growth::Populations;
use super::objects::{Cell, Depth, Found, ObjectCache, survey};
use super::settling::{FIRST_GROWTH_SURVEY, WIDER_THAN_A_BATCH};
use crate::error::Result;
use crate::pattern::Pattern;
use crate::simulation::Simulation;
use crate::space::{Point, Rect};
use md5::{Digest, Md5};
use rustc_hash::{FxHashMap, FxHashSet};

/// Until this age, a soup runs on unless all of its groups grow. Later one is enough, since its output may
/// keep the rest busy for ever.
const AGE_TO_ACCEPT_PARTIAL_GROWTH: u128 = 1 << 16;
/// A group runs alone for a quarter of the soup's age, and for no longer than this.
const LONGEST_TRIAL: u128 = 1 << 16;
const LONGEST_PERIOD_OF_AN_OBJECT: usize = 64;
/// A group is made of squares of this side.
const SQUARE: i64 = 32;
/// A soup is not surveyed once it has more cells than this. It is named as a whole if it still grows.
pub const MAX_SURVEYED_CELLS: u128 = 1 << 17;
/// A population that stays the same has a slope of 1.
const MIN_SLOPE: f64 = 1.15;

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
    /// The age and the population at each look.
    populations: Vec<(u128, u128)>,
}

impl GrowthWatch {
    pub fn new(board: &Simulation) -> Self {
        Self {
            start: board.generation(),
            home: None,
            next_survey: FIRST_GROWTH_SURVEY,
            populations: Vec::new(),
        }
    }

    pub fn look(
        &mut self,
        board: &mut Simulation,
        cache: &mut ObjectCache,
    ) -> Result<Option<NamedGrowth>> {
        let (age, population) = (board.generation() - self.start, board.population()?);
        self.populations.push((age, population));
        self.home = self.home.map_or_else(|| board.bounds(), |home| Ok(Some(home)))?;
        if population > MAX_SURVEYED_CELLS {
            let is_wide = |bounds: Rect| bounds.longest_side() > WIDER_THAN_A_BATCH;
            let is_due = age >= FIRST_GROWTH_SURVEY || board.bounds()?.is_some_and(is_wide);
            let code = code_of_slope(&self.populations).filter(|_| is_due);
            return Ok(code.map(|code| NamedGrowth { codes: vec![code], rest: Vec::new() }));
        }
        if age < self.next_survey {
            return Ok(None);
        }
        self.next_survey = self.next_survey.saturating_mul(2);
        let (groups, mut rest) = groups_of(board, cache)?;
        let (mut codes, whole) = (Vec::new(), code_of_slope(&self.populations));
        let is_far = |group: &Pattern| self.home.is_some_and(|home| has_left(group, home, age));
        // The engine of a puffer or a rake keeps its size, so one that has grown long has no period.
        let is_long = |group: &Pattern| {
            let side = group.bounds().map_or(0, |bounds| bounds.longest_side());
            side > max_diffusion_radius(age) / 2
        };
        if let Some(code) =
            whole.clone().filter(|_| groups.iter().any(|it| is_far(it) && is_long(it)))
        {
            return Ok(Some(NamedGrowth { codes: vec![code], rest }));
        }
        for group in groups {
            let trial = (self.next_survey / 8).min(LONGEST_TRIAL);
            let mut alone = board.for_single_steps(&group)?;
            match code_of(&mut alone, cache, trial)? {
                // A replicator is many groups, which a further run would only multiply.
                Some(code) if code.starts_with("zz") => {
                    return Ok(Some(NamedGrowth { codes: vec![code], rest }));
                }
                Some(code) => codes.push(code),
                None if age < AGE_TO_ACCEPT_PARTIAL_GROWTH => return Ok(None),
                None if whole.is_some() && codes.is_empty() && is_far(&group) => {
                    return Ok(Some(NamedGrowth { codes: Vec::from_iter(whole), rest }));
                }
                None => rest.push(Found::Unclassified(group.population() as u64)),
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

/// Runs a group alone, and names its growth.
fn code_of(
    alone: &mut Simulation,
    cache: &mut ObjectCache,
    generations: u128,
) -> Result<Option<String>> {
    let (start, Some(home)) = (alone.generation(), alone.bounds()?) else { return Ok(None) };
    let (mut recent, mut all) = (Populations::default(), Vec::new());
    for age in 0..=generations {
        alone.advance_to(start + age)?;
        let population = alone.population()?;
        if population > MAX_SURVEYED_CELLS {
            return Ok(code_of_slope(&all));
        }
        recent.push(population);
        all.push((age, population));
    }
    if let Some(period) = recent.period_of_gain() {
        let last = all[all.len() - 3 * period as usize..].iter().map(|&(_, cells)| cells as i128);
        return Ok(Some(linear_code(&last.collect::<Vec<_>>())));
    }
    let Some(code) = code_of_slope(&all) else { return Ok(None) };
    Ok(is_spreading(alone, cache, home, generations)?.then_some(code))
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

/// The slope of the populations at some ages, if they grow. It is taken over a factor of about four in time, since a
/// replicator's population rises and falls within each doubling.
pub fn slope_of(populations: &[(u128, u128)]) -> Option<f64> {
    let sum = |until: usize| -> f64 {
        let areas =
            populations[..=until].windows(2).map(|it| (it[1].0 - it[0].0) * (it[0].1 + it[1].1));
        areas.sum::<u128>() as f64
    };
    let (last, &(age, _)) = populations.iter().enumerate().next_back()?;
    let quarter = populations.partition_point(|&(then, _)| 4 * then < age);
    let slope = (sum(last) / sum(quarter)).log(age as f64 / populations[quarter].0 as f64);
    (slope >= MIN_SLOPE).then_some(slope)
}

/// The `zz` code of the populations at some ages, if they grow.
fn code_of_slope(populations: &[(u128, u128)]) -> Option<String> {
    let kind = match slope_of(populations)? {
        ..1.65 => "REPLICATOR",
        ..2.1 => "LINEAR",
        ..2.9 => "EXPLOSIVE",
        _ => "QUADRATIC",
    };
    Some(format!("zz_{kind}"))
}

#[test]
fn the_slope_is_one_more_than_the_power_with_which_the_population_grows() {
    let code = |power: f64| {
        let population = |age: u128| (age, (100.0 * (age as f64).powf(power)) as u128);
        code_of_slope(&(0..=1000).step_by(10).map(population).collect::<Vec<_>>())
    };
    let kinds = ["zz_REPLICATOR", "zz_LINEAR", "zz_EXPLOSIVE", "zz_QUADRATIC"];
    assert_eq!([0.585, 1.0, 1.585, 2.0].map(|power| code(power).unwrap()), kinds);
    assert_eq!([code(0.0), code_of_slope(&[(0, 5)]), code_of_slope(&[])], [None, None, None]);
}
