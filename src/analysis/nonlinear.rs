//! Recognising growth that does not gain the same in each period.

use super::explosion::slope_of;
use super::growth::Populations;
use super::growth_codes::is_spreading;
use super::objects::ObjectCache;
use super::settling::MAX_SURVEYED_CELLS;
use crate::error::Result;
use crate::simulation::Simulation;
use crate::space::Rect;
use std::fmt;

/// A spacefiller has a live cell in at least one of so many cells of its bounds. A breeder's output is far thinner.
const MAX_AREA_PER_CELL_OF_A_FILLER: u128 = 16;

/// A pattern that grows, and not by the same amount in each period.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NonlinearGrowth {
    kind: NonlinearKind,
    period: Option<u64>,
    power_in_tenths: u64,
    pub(super) lasts_until: Option<u128>,
}

/// The class of a [`NonlinearGrowth`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NonlinearKind {
    /// Its gain rises by the same in each period, and it fills the space that it takes, as Max does.
    Spacefiller,
    /// Its gain rises evenly too, with output that is spread thinly.
    Breeder,
    /// It grew with no period in the generations that were tried, as a replicator or an explosion does.
    Irregular,
}

impl NonlinearGrowth {
    /// Whether it is a spacefiller, a breeder or neither.
    pub fn kind(&self) -> NonlinearKind {
        self.kind
    }

    /// The generations after which the rise of its gain repeats, if that was seen.
    pub fn period(&self) -> Option<u64> {
        self.period
    }

    /// The power of time with which its population rises. It is 2, or for irregular growth an estimate.
    pub fn power(&self) -> f64 {
        self.power_in_tenths as f64 / 10.0
    }

    /// See [`LinearGrowth::lasts_until`](crate::LinearGrowth::lasts_until).
    pub fn lasts_until(&self) -> Option<u128> {
        self.lasts_until
    }
}

impl fmt::Display for NonlinearKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Spacefiller => "spacefiller",
            Self::Breeder => "breeder",
            Self::Irregular => "irregular",
        })
    }
}

impl fmt::Display for NonlinearGrowth {
    /// Prints a line such as `spacefiller, with quadratic growth of period 4`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.kind == NonlinearKind::Irregular {
            return write!(f, "irregular growth, with time to the power of about {}", self.power());
        }
        write!(f, "{}, with quadratic growth", self.kind)?;
        self.period.into_iter().try_for_each(|period| write!(f, " of period {period}"))
    }
}

/// Says what has led to these populations on the plane, from cells within `home` so many generations ago.
pub fn recognise(
    board: &mut Simulation,
    populations: &Populations,
    home: Rect,
    age: u128,
) -> Result<Option<NonlinearGrowth>> {
    let population = board.population()?;
    let is_thin =
        board.bounds()?.is_some_and(|it| it.area() > MAX_AREA_PER_CELL_OF_A_FILLER * population);
    let quadratic =
        |kind, period| NonlinearGrowth { kind, period, power_in_tenths: 20, lasts_until: None };
    if let period @ Some(_) = populations.period_of_rising_gain() {
        let kind = if is_thin { NonlinearKind::Breeder } else { NonlinearKind::Spacefiller };
        return Ok(Some(quadratic(kind, period)));
    }
    let by_age = populations.by_age(age);
    let Some(slope) = slope_of(&by_age) else { return Ok(None) };
    let mut cache = ObjectCache::new(board.rule().transition(), board.setup_for_copies());
    if population <= MAX_SURVEYED_CELLS && !is_spreading(board, &mut cache, home, age)? {
        return Ok(None);
    } else if is_thin && speeds_up_evenly(&by_age[by_age.len() / 4..]) {
        return Ok(Some(quadratic(NonlinearKind::Breeder, None)));
    }
    // Nothing on the plane can outgrow the square of time for long.
    let power_in_tenths = (10.0 * (slope - 1.0).min(2.0)).round() as u64;
    Ok(Some(NonlinearGrowth { power_in_tenths, ..quadratic(NonlinearKind::Irregular, None) }))
}

/// Whether the gain rises by nearly the same from each fifth of the run to the next. That shows a breeder whose period is
/// too long to see, and whose slope is still low because it starts large.
fn speeds_up_evenly(populations: &[(u128, u128)]) -> bool {
    const TOLERANCE: f64 = 1.25;
    let fifths = populations.chunks_exact((populations.len() / 5).max(1));
    let sums: Vec<_> =
        fifths.map(|fifth| fifth.iter().map(|&(_, cells)| cells as f64).sum::<f64>()).collect();
    let rises = sums.windows(3).map(|three| three[0] - 2.0 * three[1] + three[2]);
    let least = rises.clone().reduce(f64::min).unwrap_or(0.0);
    least > 0.0 && rises.into_iter().all(|rise| rise <= TOLERANCE * least)
}

#[test]
fn only_a_parabola_speeds_up_evenly() {
    let is_even = |power: f64| {
        let population =
            |age: u128| (age, 20_000 + age % 7 * 50 + (age as f64 / 50.0).powf(power) as u128);
        speeds_up_evenly(&Vec::from_iter((2500..10_000).map(population)))
    };
    assert_eq!([1.0, 1.5, 2.0, 2.5].map(is_even), [false, false, true, false]);
}
