//! Going back to the generation at which a board settled.

use crate::error::Result;
use crate::pattern::Pattern;
use crate::runtime::CopySchedule;
use crate::simulation::Simulation;
use web_time::{Duration, Instant};

/// The first copy is kept, and the latest ones up to this number in all.
const MAX_COPIES: usize = 3;
/// Running takes at least this many times as long as copying.
const RUNNING_PER_COPYING: u32 = 24;
/// Each replay narrows the search by this factor.
const TRIES_PER_REPLAY: u128 = 64;

/// Copies of a running board, the earliest first.
pub struct Copies {
    copies: Vec<Pattern>,
    schedule: CopySchedule,
}

impl Copies {
    pub fn new(simulation: &mut Simulation) -> Result<Self> {
        let schedule = CopySchedule::new(RUNNING_PER_COPYING, Duration::from_millis(1));
        let mut copies = Self { copies: Vec::new(), schedule };
        copies.add(simulation).map(|()| copies)
    }

    fn add(&mut self, simulation: &mut Simulation) -> Result<()> {
        let started = Instant::now();
        let copy = simulation.to_pattern();
        self.schedule.note_copy(started.elapsed());
        copy.map(|copy| self.copies.push(copy))
    }

    /// A copy only shortens the replay, so one that the memory cannot hold is left out.
    pub fn add_if_due(&mut self, simulation: &mut Simulation, ran_for: Duration) -> Result<()> {
        self.schedule.add_running(ran_for);
        let [first, last] = [0, self.copies.len() - 1].map(|index| self.copies[index].generation());
        let has_aged = simulation.generation() - last > (last - first) / 3;
        if !has_aged || !self.schedule.is_due() {
            return Ok(());
        }
        if self.copies.len() == MAX_COPIES {
            self.copies.remove(1);
        }
        match self.add(simulation) {
            Err(error) if error.caused_by().is_lack_of_memory() => Ok(()),
            added => added,
        }
    }

    /// Goes back to the latest copy that is not after `generation`.
    pub fn rewind(&self, simulation: &mut Simulation, generation: u128) -> Result<()> {
        let copy = self.copies.iter().rfind(|copy| copy.generation() <= generation);
        simulation.rewind_to(copy.unwrap_or(&self.copies[0]))
    }

    pub fn travel(&self, simulation: &mut Simulation, generation: u128) -> Result<()> {
        self.rewind(simulation, generation)?;
        simulation.advance_to(generation)
    }

    /// Leaves the board at the first generation that has some property, which stays once it is
    /// there. Generation `high` has it. `first_among` advances through some generations, and
    /// returns the first of them that has it too.
    pub fn earliest(
        &self,
        simulation: &mut Simulation,
        mut high: u128,
        mut first_among: impl FnMut(&mut Simulation, &[u128]) -> Result<Option<u128>>,
    ) -> Result<u128> {
        // A copy of the latest generation that is known to lack the property.
        let mut lacking: Option<Pattern> = None;
        let mut low = None;
        while low.is_none_or(|low| low + 1 < high) {
            let earlier = self.copies.iter().rfind(|copy| copy.generation() < high);
            let Some(copy) = lacking.as_ref().or(earlier) else { break };
            simulation.rewind_to(copy)?;
            if let Some(low) = low {
                simulation.advance_to(low)?;
                lacking = Some(simulation.to_pattern()?);
            }
            let from = simulation.generation();
            let step = (high - from).div_ceil(TRIES_PER_REPLAY);
            let step = if step > 1 { step.next_multiple_of(8) } else { 1 };
            let tries = std::iter::successors(Some(from), |at| at.checked_add(step));
            let tries: Vec<_> = tries.take_while(|&at| at < high).collect();
            high = first_among(simulation, &tries)?.unwrap_or(high);
            low = tries.into_iter().rfind(|&at| at < high).or(low);
        }
        match lacking {
            Some(copy) => simulation.rewind_to(&copy).and_then(|()| simulation.advance_to(high))?,
            None => self.travel(simulation, high)?,
        }
        Ok(high)
    }
}
