//! Looking at a running board now and then, to notice that it has settled by now.

use super::cycle::{Cycle, Repeats};
use super::dispersal::{Dispersal, Lull};
use crate::analysis::objects::Zoo;
use crate::analysis::recurrence::{MOST_CELLS, first_return};
use crate::error::{Error, ErrorKind, Result};
use crate::simulation::Simulation;
use std::time::Duration;

/// A multiple of the depth of a pass, and of the common periods.
const SHORTEST_GAP: u128 = 120;
/// So that a cycle which begins shortly before the cap is noticed too.
const LOOKS_BEFORE_THE_CAP: [u128; 6] = [SHORTEST_GAP, 24, 8, 2, 1, 0];
/// The longest period that is looked for one generation at a time.
pub const LONGEST_WATCHED_PERIOD: u128 = 1 << 14;
/// The last attempt takes this share of the cap, so that it costs little beside the run.
const CAP_PER_GENERATION_WATCHED: u128 = 32;
/// The live cells that the last attempt may see, over all of its generations.
const MOST_CELLS_WATCHED: u128 = 1 << 30;

/// The way in which a board has settled.
pub enum Ending {
    Cycle(Cycle),
    Dispersal(Dispersal),
    /// All of the cells are one spaceship, of this period.
    Travel(u128),
}

/// What is known of an infinite grid at one look.
#[derive(Clone, Copy)]
pub struct Look {
    pub age: u128,
    pub population: u128,
    pub is_last: bool,
    pub is_growing: bool,
}

/// Notices that a board has settled.
pub struct Lookout {
    start: u128,
    cap: u128,
    next_look: u128,
    repeats: Repeats,
    lull: Option<Lull>,
    /// On an infinite grid, the age at each look and the highest population until then.
    peaks: Vec<(u128, u128)>,
}

impl Lookout {
    pub fn new(simulation: &Simulation, cap: u128) -> Result<Self> {
        let start = simulation.generation();
        start.checked_add(cap).ok_or_else(Error::beyond_the_generations)?;
        let lull = (simulation.grid().sides() == [None; 2]).then(Lull::default);
        Ok(Self { start, cap, next_look: 0, repeats: Repeats::default(), lull, peaks: Vec::new() })
    }

    fn age(&self, simulation: &Simulation) -> u128 {
        simulation.generation() - self.start
    }

    /// The generation of the last look.
    pub fn end(&self) -> u128 {
        self.start + self.cap
    }

    pub fn is_over(&self) -> bool {
        self.next_look > self.cap
    }

    /// Advances towards the next look, and takes it if it gets there within the budget.
    pub fn go_on(
        &mut self,
        simulation: &mut Simulation,
        zoo: &mut Zoo,
        budget: Duration,
    ) -> Result<Option<Ending>> {
        simulation.advance_for(self.next_look.saturating_sub(self.age(simulation)), budget)?;
        let age = self.age(simulation);
        if age < self.next_look {
            return Ok(None);
        }
        self.next_look = look_after(age, self.cap);
        if let Some(cycle) = self.repeats.look(simulation)? {
            return Ok(Some(Ending::Cycle(cycle)));
        }
        match self.look_closer(simulation, zoo, age) {
            // The run can go on without a copy that is beyond the memory or a limit.
            Err(error) if error.kind() == ErrorKind::TooLarge => Ok(None),
            outcome => outcome,
        }
    }

    fn look_closer(
        &mut self,
        simulation: &mut Simulation,
        zoo: &mut Zoo,
        age: u128,
    ) -> Result<Option<Ending>> {
        let is_last = age >= self.cap;
        if simulation.grid().size().is_none() {
            let population = simulation.population()?;
            let is_growing = self.note_population(age, population);
            let look = Look { age, population, is_last, is_growing };
            if let Some(lull) = &mut self.lull
                && let Some(dispersal) = lull.look(simulation, zoo, look)?
            {
                return Ok(Some(Ending::Dispersal(dispersal)));
            }
            if is_growing {
                return Ok(None);
            }
        }
        if is_last { self.try_every_period(simulation) } else { Ok(None) }
    }

    /// Says whether it is half as high again as any in the first half of the run.
    fn note_population(&mut self, age: u128, population: u128) -> bool {
        let peak = self.peaks.last().map_or(0, |&(_, peak)| peak);
        self.peaks.push((age, peak.max(population)));
        let first_half = self.peaks.partition_point(|&(then, _)| then <= age / 2);
        population - population / 3 > self.peaks[first_half - 1].1
    }

    /// The last attempt. The looks miss a cycle whose period divides no distance between two of them.
    fn try_every_period(&self, simulation: &mut Simulation) -> Result<Option<Ending>> {
        let longest = (self.cap / CAP_PER_GENERATION_WATCHED).min(LONGEST_WATCHED_PERIOD);
        if longest < SHORTEST_GAP {
            return Ok(None);
        }
        let population @ 1..=MOST_CELLS = simulation.population()? else { return Ok(None) };
        let longest = longest.min(MOST_CELLS_WATCHED / population) as u64;
        let cells = simulation.to_pattern()?;
        let found = first_return(&mut simulation.for_single_steps(&cells)?, longest, |_| ())?;
        Ok(found.map(|found| match found.displacement {
            [0, 0] => Ending::Cycle(Cycle::of_period(cells.generation(), found.period.into())),
            _ => Ending::Travel(found.period.into()),
        }))
    }
}

/// The gap grows with the age, stays at 3,840 for a long time so that long periods come round, and
/// then grows again.
fn look_after(age: u128, cap: u128) -> u128 {
    let doublings = |gaps: u128| (age / (gaps * SHORTEST_GAP)).max(1).ilog2();
    let gap = SHORTEST_GAP << doublings(8).min(5).max(doublings(1024));
    let last_looks = LOOKS_BEFORE_THE_CAP.into_iter().filter_map(|before| cap.checked_sub(before));
    last_looks.filter(|&look| look > age).fold((age - age % gap).saturating_add(gap), u128::min)
}
