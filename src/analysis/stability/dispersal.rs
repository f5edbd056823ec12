//! Noticing that the plane holds only objects which will never meet.

use super::encounters::any_may_meet;
use crate::analysis::objects::{Depth, Found, LONGEST_PERIOD, ObjectCache, Orbit, survey};
use crate::analysis::recurrence::MAX_STEPWISE_CELLS;
use crate::analysis::settling::{LONGEST_WATCHED_PERIOD, clearance};
use crate::count::lcm;
use crate::error::Result;
use crate::pattern::Pattern;
use crate::runtime::memory;
use crate::simulation::Simulation;
use crate::space::Point;
use std::collections::VecDeque;
use std::rc::Rc;

/// Listing the objects and their courses takes about this much memory for each live cell.
const BYTES_PER_CELL: u128 = 32;
const LOOKS_REMEMBERED: usize = 64;
/// Until this age a survey tries only short periods, so that one which finds nothing ends sooner.
const EARLY_GENERATIONS: u128 = 8192;
const LONGEST_EARLY_PERIOD: usize = 64;
/// A thorough survey costs as much as hundreds of small soups, and hardly any of those last this long.
const FIRST_THOROUGH_SURVEY: u128 = 1 << 15;
/// A small board whose population has repeated so often, but which no quick survey explains, gets thorough ones from the
/// start. It is likely to hold a spaceship whose parts do not work alone.
const REPEATS_FOR_AN_EARLY_SURVEY: usize = 4;
const MAX_CELLS_FOR_AN_EARLY_SURVEY: u128 = 1 << 12;
/// A thorough survey looks for periods of up to this share of the age, so that it costs little beside
/// the run.
const AGE_PER_GENERATION_WATCHED: u128 = 8;

/// What is known of an infinite grid at one look.
#[derive(Clone, Copy)]
pub struct Look {
    pub age: u128,
    pub population: u128,
    pub is_last: bool,
    pub is_growing: bool,
}

/// Decides when to survey the plane. A survey costs far more than a count, so it waits for the
/// population to repeat.
#[derive(Default)]
pub struct PopulationGate {
    populations: VecDeque<u128>,
    next_survey: u128,
    next_early_survey: u128,
    next_thorough_survey: u128,
}

impl PopulationGate {
    pub fn look(
        &mut self,
        simulation: &mut Simulation,
        cache: &mut ObjectCache,
        Look { age, population, is_last, is_growing }: Look,
    ) -> Result<Option<Dispersal>> {
        let repeats = self.populations.iter().filter(|&&earlier| earlier == population).count();
        self.populations.push_front(population);
        self.populations.truncate(LOOKS_REMEMBERED);
        // The last looks are so close that any period which they could show has shown itself.
        let is_last_chance = is_last && repeats >= 1;
        let is_vast = population > MAX_STEPWISE_CELLS;
        // A gun's population repeats at close looks too, and its stream of gliders may be vast.
        if is_growing && is_vast {
            return Ok(None);
        }
        if is_last_chance || repeats >= 2 && age >= self.next_survey {
            self.next_survey = age.saturating_add(age / 4);
            let is_early = age < EARLY_GENERATIONS && !is_last;
            let longest_period = if is_early { LONGEST_EARLY_PERIOD } else { LONGEST_PERIOD };
            if let Some(found) = Dispersal::of(simulation, cache, Depth::Quick(longest_period))? {
                return Ok(Some(found));
            }
        }
        // The population of a long period may take very many looks to repeat.
        let next = self.next_thorough_survey.max(FIRST_THOROUGH_SURVEY);
        let is_due = is_last_chance || age >= if is_last { EARLY_GENERATIONS } else { next };
        let is_steady =
            repeats >= REPEATS_FOR_AN_EARLY_SURVEY && population <= MAX_CELLS_FOR_AN_EARLY_SURVEY;
        let longest_period = if is_growing || is_vast {
            return Ok(None);
        } else if is_due {
            self.next_thorough_survey = age.saturating_mul(2);
            (age / AGE_PER_GENERATION_WATCHED)
                .clamp(age.min(LONGEST_PERIOD as u128), LONGEST_WATCHED_PERIOD)
        } else if is_steady && age >= self.next_early_survey {
            self.next_early_survey = age.saturating_mul(4);
            LONGEST_EARLY_PERIOD as u128
        } else {
            return Ok(None);
        };
        let cells = simulation.to_pattern()?;
        let mut copy = simulation.for_single_steps(&cells)?;
        Dispersal::of(&mut copy, cache, Depth::Thorough(longest_period))
    }
}

/// A plane that holds only objects which will never meet. Each comes with its corner at
/// `generation`.
pub struct Dispersal {
    pub generation: u128,
    pub objects: Vec<(Rc<Orbit>, Point)>,
    pub spaceships: u64,
}

impl Dispersal {
    pub fn of(
        simulation: &mut Simulation,
        cache: &mut ObjectCache,
        depth: Depth,
    ) -> Result<Option<Self>> {
        memory::require(
            simulation.population()?.saturating_mul(BYTES_PER_CELL),
            "the list of objects",
        )?;
        let mut objects = Vec::new();
        let generation = survey(simulation, cache, depth, &mut |found| {
            if let Found::Periodic(orbit, corner) = found {
                objects.push((orbit, corner));
            }
            Ok(())
        })?;
        let gap = clearance(simulation.rule().transition().range().into());
        let Some(generation) = generation.filter(|_| !any_may_meet(&objects, gap)) else {
            return Ok(None);
        };
        let moving = objects.iter().filter(|(orbit, _)| orbit.moves());
        let spaceships = moving.map(|(orbit, _)| match depth {
            Depth::Quick(_) => Ok(1),
            // Spaceships in one lane have become one cluster, however far apart they are.
            Depth::Thorough(_) => cache.parts(orbit).map(|parts| parts.len() as u64),
        });
        Ok(Some(Self { spaceships: spaceships.sum::<Result<_>>()?, generation, objects }))
    }

    /// The common period of the objects that do not move.
    pub fn period(&self) -> u128 {
        let staying = self.objects.iter().filter(|(orbit, _)| !orbit.moves());
        staying.fold(1, |period, (orbit, _)| lcm(period, orbit.period.into()))
    }

    /// Advances through `tries`, and returns the first generation at which the board already is
    /// these objects, as they would be if they were run backwards.
    pub fn first_matching(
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
            let expected = Pattern::from_states(cells.map(|cell| (cell.point(), cell.state)))?;
            if simulation.to_pattern()?.has_the_cells_of(&expected) {
                return Ok(Some(generation));
            }
        }
        Ok(None)
    }
}
