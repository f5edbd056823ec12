//! Noticing that the plane holds only objects which will never meet.

use super::encounters::any_may_meet;
use super::lookout::{LONGEST_WATCHED_PERIOD, Look};
use crate::analysis::lcm;
use crate::analysis::objects::{Depth, Found, LONGEST_PERIOD, Orbit, Zoo, survey};
use crate::analysis::recurrence::MOST_CELLS;
use crate::error::Result;
use crate::pattern::Pattern;
use crate::simulation::Simulation;
use crate::space::Point;
use std::collections::VecDeque;
use std::rc::Rc;

const LOOKS_REMEMBERED: usize = 64;
/// Until this age only short periods are tried, which is far quicker where it fails.
const YOUTH: u128 = 8192;
const LONGEST_PERIOD_IN_YOUTH: usize = 64;
/// A thorough survey looks for periods of up to this share of the age, so that it costs little beside
/// the run.
const AGE_PER_GENERATION_WATCHED: u128 = 8;

/// Decides when to survey the plane. A survey costs far more than a count, so it waits for the
/// population to repeat.
pub struct Lull {
    populations: VecDeque<u128>,
    next_survey: u128,
    next_thorough_survey: u128,
}

impl Default for Lull {
    fn default() -> Self {
        Self { populations: VecDeque::new(), next_survey: 0, next_thorough_survey: YOUTH }
    }
}

impl Lull {
    pub fn look(
        &mut self,
        simulation: &mut Simulation,
        zoo: &mut Zoo,
        Look { age, population, is_last, is_growing }: Look,
    ) -> Result<Option<Dispersal>> {
        let repeats = self.populations.iter().filter(|&&earlier| earlier == population).count();
        self.populations.push_front(population);
        self.populations.truncate(LOOKS_REMEMBERED);
        // The last looks are so close that any period which they could show has shown itself.
        let is_last_chance = is_last && repeats >= 1;
        // A gun's population repeats at close looks too, and its stream of gliders may be vast.
        if is_growing && population > MOST_CELLS {
            return Ok(None);
        }
        if is_last_chance || repeats >= 2 && age >= self.next_survey {
            self.next_survey = age.saturating_add(age / 4);
            let is_young = age < YOUTH && !is_last;
            let longest_period = if is_young { LONGEST_PERIOD_IN_YOUTH } else { LONGEST_PERIOD };
            if let Some(found) = Dispersal::of(simulation, zoo, Depth::Quick(longest_period))? {
                return Ok(Some(found));
            }
        }
        // The population of a long period may take very many looks to repeat.
        let is_due = is_last_chance || age >= self.next_thorough_survey;
        if !is_due || is_growing || population > MOST_CELLS {
            return Ok(None);
        }
        self.next_thorough_survey = age.saturating_mul(2);
        let longest_period = (age / AGE_PER_GENERATION_WATCHED)
            .clamp(age.min(LONGEST_PERIOD as u128), LONGEST_WATCHED_PERIOD);
        let cells = simulation.to_pattern()?;
        Dispersal::of(
            &mut simulation.for_single_steps(&cells)?,
            zoo,
            Depth::Thorough(longest_period),
        )
    }
}

/// All that is on the plane at a generation, each with its corner.
pub struct Dispersal {
    pub generation: u128,
    pub objects: Vec<(Rc<Orbit>, Point)>,
    pub spaceships: u64,
}

impl Dispersal {
    fn of(simulation: &mut Simulation, zoo: &mut Zoo, depth: Depth) -> Result<Option<Self>> {
        let mut objects = Vec::new();
        let generation = survey(simulation, zoo, depth, &mut |found| {
            if let Found::Periodic(orbit, corner) = found {
                objects.push((orbit, corner));
            }
            Ok(())
        })?;
        let gap = 2 * u64::from(simulation.rule().transition().range());
        let Some(generation) = generation.filter(|_| !any_may_meet(&objects, gap)) else {
            return Ok(None);
        };
        let moving = objects.iter().filter(|(orbit, _)| orbit.moves());
        let spaceships = moving.map(|(orbit, _)| match depth {
            Depth::Quick(_) => Ok(1),
            // Spaceships in one lane have become one cluster, however far apart they are.
            Depth::Thorough(_) => zoo.parts(orbit).map(|parts| parts.len() as u64),
        });
        Ok(Some(Self { spaceships: spaceships.sum::<Result<_>>()?, generation, objects }))
    }

    /// That of what stays.
    pub fn period(&self) -> u128 {
        let staying = self.objects.iter().filter(|(orbit, _)| !orbit.moves());
        staying.fold(1, |period, (orbit, _)| lcm(period, orbit.phases.len() as u128))
    }

    /// The first of some rising generations at which the board is these objects, traced backwards.
    pub fn first_foretold(
        &self,
        simulation: &mut Simulation,
        tries: &[u128],
    ) -> Result<Option<u128>> {
        for &generation in tries {
            simulation.advance_to(generation)?;
            let age = -((self.generation - generation) as i128);
            let phases = self.objects.iter().map(|(orbit, corner)| (orbit.at_age(age), *corner));
            let population: usize = phases.clone().map(|((phase, _), _)| phase.cells().len()).sum();
            if simulation.population()? != population as u128 {
                continue;
            }
            let cells = phases
                .flat_map(|((phase, at), corner)| phase.at(at).map(move |cell| cell.moved(corner)));
            let foretold = Pattern::from_states(cells.map(|cell| (cell.point(), cell.state)))?;
            if simulation.to_pattern()?.has_the_cells_of(&foretold) {
                return Ok(Some(generation));
            }
        }
        Ok(None)
    }
}
