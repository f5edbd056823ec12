//! Noticing that a whole board repeats.

use crate::analysis::recurrence::{Recurrence, displacement_since};
use crate::count::{divisors, lcm};
use crate::error::Result;
use crate::pattern::Pattern;
use crate::simulation::Simulation;
use crate::space::{Point, Rect};
use rustc_hash::{FxHashMap, FxHashSet};

/// A hash that is equal for equal boards, and almost never for others. It includes the generation's
/// parity if the rule depends on that.
type Hash = (u64, bool);

fn hash(simulation: &mut Simulation) -> Result<Option<Hash>> {
    let is_odd =
        simulation.rule().transition().has_even_cycles() && simulation.generation() % 2 == 1;
    let cells = simulation.fingerprint()?;
    #[cfg(test)]
    let cells = cells.map(super::tests::weakened);
    Ok(cells.map(|cells| (cells, is_odd)))
}

#[derive(Default)]
pub struct Repeats {
    generations: FxHashMap<Hash, u128>,
    /// The populations and bounds that have been seen. An infinite grid is hashed only if these
    /// repeat, since a hash costs it far more.
    outlines: FxHashSet<(u128, Option<Rect>)>,
}

impl Repeats {
    /// The earlier generation at which the board seems to have been as it is now.
    pub fn look(&mut self, simulation: &mut Simulation) -> Result<Option<u128>> {
        let is_infinite = simulation.grid().size().is_none();
        if is_infinite && self.outlines.insert((simulation.population()?, simulation.bounds()?)) {
            return Ok(None);
        }
        let now = simulation.generation();
        Ok(hash(simulation)?.and_then(|hash| self.generations.insert(hash, now)))
    }
}

/// Finds the period among the divisors of `span`, by advancing until the hash comes back. It
/// returns `None` if the hash does not.
pub fn find_period(simulation: &mut Simulation, span: u128) -> Result<Option<u128>> {
    let (start, wanted) = (simulation.generation(), hash(simulation)?);
    for period in divisors(span) {
        simulation.advance_to(start.saturating_add(period))?;
        if hash(simulation)? == wanted {
            return Ok(Some(period));
        }
    }
    Ok(None)
}

/// The period of the cells in a cycle of this length, which the board is in. It may advance the board.
pub fn period_of_the_cells(simulation: &mut Simulation, cycle: u128) -> Result<u128> {
    if !Recurrence::may_halve(simulation.rule().transition(), cycle)
        || confirm(simulation, cycle / 2)?.is_none()
    {
        return Ok(cycle);
    }
    let mut phases = Vec::new();
    for _ in 0..cycle {
        let Some(hash) = simulation.fingerprint()? else { return Ok(cycle) };
        phases.push((hash, Point::default()));
        simulation.advance_to(simulation.generation().saturating_add(1))?;
    }
    Ok(Recurrence::of_phases(simulation.rule().transition(), &phases, [0, 0]).period.into())
}

/// The first of some rising generations whose hash comes back after `period`.
pub fn first_repeating(
    simulation: &mut Simulation,
    tries: &[u128],
    period: u128,
) -> Result<Option<u128>> {
    // A pass of another depth would wake the board, so tries that are whole passes apart stay so.
    let step = tries.get(1).map_or(1, |second| second - tries[0]);
    let lag = if step.is_multiple_of(8) { lcm(period, 8) } else { period };
    let mut stops: Vec<_> = tries.iter().flat_map(|&at| [at, at.saturating_add(lag)]).collect();
    stops.sort_unstable();
    stops.dedup();
    let mut hashes = FxHashMap::default();
    for stop in stops {
        simulation.advance_to(stop)?;
        let now = hash(simulation)?;
        let earlier = stop.checked_sub(lag).filter(|earlier| tries.contains(earlier));
        if earlier.is_some_and(|earlier| now.is_some() && hashes[&earlier] == now) {
            return Ok(earlier);
        }
        hashes.insert(stop, now);
    }
    Ok(None)
}

/// The first of some rising generations whose cells come back after `period`, in any place.
pub fn first_travelling(
    simulation: &mut Simulation,
    tries: &[u128],
    period: u128,
) -> Result<Option<u128>> {
    for &generation in tries {
        simulation.advance_to(generation)?;
        let before = simulation.to_pattern()?;
        simulation.advance_to(generation.saturating_add(period))?;
        if displacement_since(&before, simulation)?.is_some() {
            return Ok(Some(generation));
        }
        simulation.rewind_to(&before)?;
    }
    Ok(None)
}

/// Advances by `period`, and returns the cells from before if they are the same.
pub fn confirm(simulation: &mut Simulation, period: u128) -> Result<Option<Pattern>> {
    let before = simulation.to_pattern()?;
    simulation.advance_to(before.generation().saturating_add(period))?;
    Ok(simulation.to_pattern()?.has_the_cells_of(&before).then_some(before))
}
