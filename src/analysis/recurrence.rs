//! Finding when a whole pattern first comes back, by looking at every generation.

use crate::error::Result;
use crate::pattern::Pattern;
use crate::rule::Transition;
use crate::simulation::Simulation;
use crate::space::{Point, Rect};

/// The most live cells that a pattern may have, if each of its generations is to be looked at.
pub const MAX_STEPWISE_CELLS: u128 = 1 << 20;

/// A pattern is the same after `period` generations, but for having moved by `displacement`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Recurrence {
    pub period: u64,
    pub displacement: [i64; 2],
}

impl Recurrence {
    /// Whether the cells may come back after half of a cycle of so many generations. A cycle of alternating
    /// rules is even, since the rule must come back too, but a block sits still in both of its halves.
    pub fn may_halve(transition: &Transition, generations: u128) -> bool {
        transition.alternates() && !transition.background_blinks && generations % 4 == 2
    }

    /// The shortest recurrence of a cycle's phases, each of which comes with the corner of its bounds.
    pub fn of_phases<Phase: PartialEq>(
        transition: &Transition,
        phases: &[(Phase, Point)],
        displacement: [i64; 2],
    ) -> Self {
        let (period, (first, second)) = (phases.len() as u64, phases.split_at(phases.len() / 2));
        let is_repeated = |((phase, from), (later, to)): (&(Phase, Point), &(Phase, Point))| {
            phase == later && [2 * (to.x - from.x), 2 * (to.y - from.y)] == displacement
        };
        if Self::may_halve(transition, period.into()) && first.iter().zip(second).all(is_repeated) {
            return Self { period: period / 2, displacement: displacement.map(|side| side / 2) };
        }
        Self { period, displacement }
    }
}

/// Advances until the cells come back in the same situation, die out, or have had `longest_period` generations.
/// `goes_on` is told the population of each, and can stop the run.
pub fn first_return(
    simulation: &mut Simulation,
    longest_period: u64,
    mut goes_on: impl FnMut(u128) -> bool,
) -> Result<Option<Recurrence>> {
    let first = simulation.to_pattern()?;
    let (first_population, must_be_even) =
        (first.population(), first.rule().transition().has_even_cycles());
    for period in 1..=longest_period {
        simulation.progress().report_share(period as f32 / longest_period as f32)?;
        simulation.advance(1)?;
        let population = simulation.population()?;
        if !goes_on(population) || population == 0 {
            break;
        }
        if population == first_population
            && (period % 2 == 0 || !must_be_even)
            && let Some(displacement) = displacement_since(&first, simulation)?
        {
            return Ok(Some(Recurrence { period, displacement }));
        }
    }
    Ok(None)
}

/// How far the board's cells have moved, if they are otherwise those of `earlier`. Only a move along
/// an infinite side of the grid counts, since only that can go on for ever.
pub fn displacement_since(earlier: &Pattern, now: &mut Simulation) -> Result<Option<[i64; 2]>> {
    let Some((before, after)) = earlier.bounds().zip(now.bounds()?) else { return Ok(None) };
    let displacement @ [dx, dy] = [after.x - before.x, after.y - before.y];
    let mut sides = now.grid().sides().into_iter().zip(displacement);
    let is_same = sides.all(|(side, distance)| side.is_none() || distance == 0)
        && now.rule().transition().allows_a_move_by(displacement)
        && (Rect { x: before.x, y: before.y, ..after }) == before
        && now.to_pattern()?.has_the_cells_of(&earlier.moved(dx, dy)?);
    Ok(is_same.then_some(displacement))
}
