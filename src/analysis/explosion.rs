//! Naming an explosion as soon as it is plain, from the populations alone.
//!
//! An explosion spreads at a steady speed, so its population rises with the square of its age. Chaos that will
//! settle may rise like that for a while too, but only while it is small. So a board *explodes* once it is large, and
//! the more slowly it has grown, the larger it must be. The *slope* is the power of time with which the sum of all
//! populations so far rises: 1 if the population stays the same, 2 for steady growth, and 3 for an explosion.
//!
//! The figures were chosen from soups in random rules near Life, as `docs/study.md` reports.

use crate::error::Result;
use crate::space::{Point, Rect};
use rustc_hash::FxHashSet;

const MIN_SLOPE_OF_GROWTH: f64 = 1.15;
/// From this slope on, the least population is enough. Each unit of slope less needs so many times as much.
const STEEP_SLOPE: f64 = 2.6;
const MIN_POPULATION: f64 = 8192.0;
const FACTOR_PER_SLOPE: f64 = 8.0;
/// A larger start than a soup's 128 cells needs more in proportion.
const MIN_GAIN: f64 = 64.0;
/// A lower slope than this may be a puffer's, which a survey should have had time to name by its period.
const SLOPE_ABOVE_A_PUFFERS: f64 = 2.4;
const AGE_FOR_A_LOW_SLOPE: u128 = 4800;

/// The age and the population of a board at each of its looks, from the first at age 0.
#[derive(Default)]
pub struct PopulationHistory(Vec<(u128, u128)>);

impl PopulationHistory {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn push(&mut self, age: u128, population: u128) {
        self.0.push((age, population));
    }

    /// The `zz` code of any growth so far.
    pub fn code(&self) -> Option<String> {
        code_of_slope(&self.0)
    }

    /// That code, if the board explodes. It seldom asks for the latest `cells`.
    pub fn code_of_an_explosion(
        &self,
        cells: impl FnOnce() -> Result<Vec<Point>>,
    ) -> Result<Option<String>> {
        let (Some(&(_, first)), Some(&(age, population))) = (self.0.first(), self.0.last()) else {
            return Ok(None);
        };
        let population = population as f64;
        if population < MIN_POPULATION {
            return Ok(None);
        }
        let is_plain = |slope: &f64| *slope >= SLOPE_ABOVE_A_PUFFERS || age >= AGE_FOR_A_LOW_SLOPE;
        let Some(slope) = slope_of(&self.0).filter(is_plain) else { return Ok(None) };
        let size = population / FACTOR_PER_SLOPE.powf((STEEP_SLOPE - slope).max(0.0));
        // A symmetric board holds several copies of one chaos, which is no likelier to last for that.
        let explodes = size >= MIN_POPULATION.max(MIN_GAIN * first as f64)
            && size >= MIN_POPULATION * symmetries_of(&cells()?) as f64;
        Ok(self.code().filter(|_| explodes))
    }
}

/// How many of the square's eight turns and reflections leave the cells as they are.
fn symmetries_of(cells: &[Point]) -> usize {
    let Some(bounds) = Rect::around(cells.iter().copied()) else {
        return 1;
    };
    let from_the_middle = |cell: &Point| {
        let (x, y) = (cell.x - bounds.x, cell.y - bounds.y);
        (x - (bounds.right() - 1 - cell.x), y - (bounds.bottom() - 1 - cell.y))
    };
    let all: FxHashSet<_> = cells.iter().map(from_the_middle).collect();
    let signs = [(1, 1), (1, -1), (-1, 1), (-1, -1)].into_iter();
    let mirrors =
        signs.clone().filter(|(a, b)| all.iter().all(|(x, y)| all.contains(&(a * x, b * y))));
    let turns = signs.filter(|(a, b)| all.iter().all(|(x, y)| all.contains(&(a * y, b * x))));
    mirrors.count() + turns.count()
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
    (slope >= MIN_SLOPE_OF_GROWTH).then_some(slope)
}

/// The `zz` code of the populations at some ages, if they grow.
pub fn code_of_slope(populations: &[(u128, u128)]) -> Option<String> {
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

#[test]
fn a_slower_or_a_symmetric_board_must_be_larger_to_explode() {
    let population_when_named = |power: f64, cells: &[(i64, i64)]| {
        let mut history = PopulationHistory::default();
        let is_named = |&(age, population): &(u128, u128)| {
            history.push(age, population);
            let cells = || Ok(cells.iter().map(|&(x, y)| Point::new(x, y)).collect());
            history.code_of_an_explosion(cells).unwrap().is_some()
        };
        let population =
            |age: u128| (age, 1 + (1000.0 * (age as f64 / 1000.0).powf(power)) as u128);
        (0..60_000).step_by(120).map(population).find(is_named).map(|(_, cells)| cells / 1000)
    };
    let (lopsided, block) = ([(0, 0), (1, 0), (3, 1)], [(5, 5), (5, 6), (6, 5), (6, 6)]);
    assert_eq!(population_when_named(2.0, &lopsided), Some(8));
    assert_eq!(population_when_named(2.0, &block), Some(66));
    assert_eq!(population_when_named(1.0, &lopsided), Some(28));
    assert_eq!(population_when_named(0.5, &lopsided), None);
}
