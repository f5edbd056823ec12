//! Noticing that a running board has settled.
//!
//! The detector takes a *look* at the board at fixed generations. The *age* is the number of
//! generations since it began, and the *cap* is the age at which it gives up.

use super::cycle::Repeats;
use super::dispersal::{Dispersal, Look, PopulationGate};
use crate::analysis::objects::ObjectCache;
use crate::analysis::recurrence::{MAX_STEPWISE_CELLS, first_return};
use crate::analysis::settling::{BOARD_LOOK_GAP, LONGEST_WATCHED_PERIOD, board_look_after};
use crate::error::{Error, ErrorKind, Result};
use crate::simulation::Simulation;
use std::time::Duration;

/// These extra looks notice a cycle that begins shortly before the cap.
const LOOKS_BEFORE_THE_CAP: [u128; 6] = [BOARD_LOOK_GAP, 24, 8, 2, 1, 0];
/// At the cap, one generation for every so many of the run is watched singly, which costs little
/// beside the run.
const CAP_PER_GENERATION_WATCHED: u128 = 32;
/// The most live cells that may be looked at while watching, summed over the generations.
const MAX_CELLS_WATCHED: u128 = 1 << 30;

/// The way in which a board has settled.
pub enum Settled {
    /// The board seems to repeat from generation `since` on, with a period that divides `span`.
    Cycle { since: u128, span: u128 },
    /// The plane holds only objects which will never meet.
    Dispersal(Dispersal),
    /// All of the cells are one spaceship, of this period.
    Travel(u128),
}

/// Notices that a board has settled.
pub struct SettleDetector {
    start: u128,
    cap: u128,
    next_look: u128,
    repeats: Repeats,
    gate: Option<PopulationGate>,
    /// On an infinite grid, the age at each look and the highest population until then.
    peaks: Vec<(u128, u128)>,
}

impl SettleDetector {
    pub fn new(simulation: &Simulation, cap: u128) -> Result<Self> {
        let start = simulation.generation();
        start.checked_add(cap).ok_or_else(Error::beyond_the_generations)?;
        let gate = (simulation.grid().sides() == [None; 2]).then(PopulationGate::default);
        Ok(Self { start, cap, next_look: 0, repeats: Repeats::default(), gate, peaks: Vec::new() })
    }

    fn age(&self, simulation: &Simulation) -> u128 {
        simulation.generation() - self.start
    }

    /// The generation of the last look.
    pub fn end(&self) -> u128 {
        self.start + self.cap
    }

    /// The age of the look that comes next.
    pub fn next_look(&self) -> u128 {
        self.next_look
    }

    pub fn is_over(&self) -> bool {
        self.next_look > self.cap
    }

    /// Advances towards the next look, and takes it if it gets there within the budget.
    pub fn advance_for(
        &mut self,
        simulation: &mut Simulation,
        cache: &mut ObjectCache,
        budget: Duration,
    ) -> Result<Option<Settled>> {
        simulation.advance_for(self.next_look.saturating_sub(self.age(simulation)), budget)?;
        let age = self.age(simulation);
        if age < self.next_look {
            return Ok(None);
        }
        self.next_look = look_after(age, self.cap);
        if let Some(since) = self.repeats.look(simulation)? {
            return Ok(Some(Settled::Cycle { since, span: simulation.generation() - since }));
        }
        match self.look_closer(simulation, cache, age) {
            // The run can go on without a copy that is beyond the memory or a limit.
            Err(error) if error.kind() == ErrorKind::TooLarge => Ok(None),
            outcome => outcome,
        }
    }

    fn look_closer(
        &mut self,
        simulation: &mut Simulation,
        cache: &mut ObjectCache,
        age: u128,
    ) -> Result<Option<Settled>> {
        let is_last = age >= self.cap;
        if simulation.grid().size().is_none() {
            let population = simulation.population()?;
            let is_growing = self.note_population(age, population);
            let look = Look { age, population, is_last, is_growing };
            if let Some(gate) = &mut self.gate
                && let Some(dispersal) = gate.look(simulation, cache, look)?
            {
                return Ok(Some(Settled::Dispersal(dispersal)));
            }
            if is_growing {
                return Ok(None);
            }
        }
        if is_last { self.try_every_period(simulation) } else { Ok(None) }
    }

    /// Records the population, and says whether it is half as high again as any in the first half
    /// of the run. Such a pattern is taken to be growing.
    fn note_population(&mut self, age: u128, population: u128) -> bool {
        let peak = self.peaks.last().map_or(0, |&(_, peak)| peak);
        self.peaks.push((age, peak.max(population)));
        let first_half = self.peaks.partition_point(|&(then, _)| then <= age / 2);
        population - population / 3 > self.peaks[first_half - 1].1
    }

    /// Watches single generations at the cap, since the looks miss a cycle whose period divides no
    /// distance between two of them.
    fn try_every_period(&self, simulation: &mut Simulation) -> Result<Option<Settled>> {
        let longest = (self.cap / CAP_PER_GENERATION_WATCHED).min(LONGEST_WATCHED_PERIOD);
        if longest < BOARD_LOOK_GAP {
            return Ok(None);
        }
        let population @ 1..=MAX_STEPWISE_CELLS = simulation.population()? else { return Ok(None) };
        let longest = longest.min(MAX_CELLS_WATCHED / population) as u64;
        let cells = simulation.to_pattern()?;
        let found = first_return(&mut simulation.for_single_steps(&cells)?, longest, |_| true)?;
        Ok(found.map(|found| match found.displacement {
            [0, 0] => Settled::Cycle { since: cells.generation(), span: found.period.into() },
            _ => Settled::Travel(found.period.into()),
        }))
    }
}

/// The age of the next look.
fn look_after(age: u128, cap: u128) -> u128 {
    let last_looks = LOOKS_BEFORE_THE_CAP.into_iter().filter_map(|before| cap.checked_sub(before));
    last_looks.filter(|&look| look > age).fold(board_look_after(age), u128::min)
}
