//! Noticing that the plane holds only objects which will never meet.

use super::encounters::any_may_meet;
use crate::analysis::lcm;
use crate::analysis::objects::{Found, LONGEST_PERIOD, Orbit, Zoo, survey};
use crate::error::{ErrorKind, Result};
use crate::pattern::Pattern;
use crate::simulation::Simulation;
use crate::space::Point;
use std::collections::VecDeque;
use std::rc::Rc;

const LOOKS_REMEMBERED: usize = 64;
/// Until this age only short periods are tried, which is far quicker where it fails.
const YOUTH: u128 = 8192;
const LONGEST_PERIOD_IN_YOUTH: usize = 64;

/// Waits for the population to repeat, since a survey costs far more than a count.
#[derive(Default)]
pub struct Lull {
    populations: VecDeque<u128>,
    next_survey: u128,
}

impl Lull {
    pub fn look(
        &mut self,
        simulation: &mut Simulation,
        zoo: &mut Zoo,
        age: u128,
        is_last: bool,
    ) -> Result<Option<Dispersal>> {
        let population = simulation.population()?;
        let repeats = self.populations.iter().filter(|&&earlier| earlier == population).count();
        self.populations.push_front(population);
        self.populations.truncate(LOOKS_REMEMBERED);
        // The last looks are so close that any period which they could show has shown itself.
        let is_due = if is_last { repeats >= 1 } else { repeats >= 2 && age >= self.next_survey };
        if !is_due {
            return Ok(None);
        }
        self.next_survey = age.saturating_add(age / 4);
        let is_young = age < YOUTH && !is_last;
        let longest_period = if is_young { LONGEST_PERIOD_IN_YOUTH } else { LONGEST_PERIOD };
        match Dispersal::of(simulation, zoo, longest_period) {
            Err(error) if error.kind() == ErrorKind::TooLarge => Ok(None),
            found => found,
        }
    }
}

/// All that is on the plane at a generation, each with its corner.
pub struct Dispersal {
    pub generation: u128,
    pub objects: Vec<(Rc<Orbit>, Point)>,
}

impl Dispersal {
    fn of(
        simulation: &mut Simulation,
        zoo: &mut Zoo,
        longest_period: usize,
    ) -> Result<Option<Self>> {
        let mut objects = Vec::new();
        let all_come_back = survey(simulation, zoo, longest_period, &mut |found| {
            if let Found::Periodic(orbit, corner) = found {
                objects.push((orbit, corner));
            }
            Ok(())
        })?;
        let gap = 2 * u64::from(simulation.rule().transition().range());
        let generation = simulation.generation();
        Ok((all_come_back && !any_may_meet(&objects, gap)).then_some(Self { generation, objects }))
    }

    /// That of what stays.
    pub fn period(&self) -> u128 {
        let staying = self.objects.iter().filter(|(orbit, _)| !orbit.moves());
        staying.fold(1, |period, (orbit, _)| lcm(period, orbit.phases.len() as u128))
    }

    pub fn spaceships(&self) -> u64 {
        self.objects.iter().filter(|(orbit, _)| orbit.moves()).count() as u64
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
