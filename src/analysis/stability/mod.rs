//! Running a board until it has settled.
//!
//! The board is looked at now and then. A look may show that it has settled *by now*: it repeats
//! (`cycle.rs`), or its spaceships are leaving for good (`dispersal.rs`). Then the run is replayed from
//! a copy to find *since when* (`replay.rs`). The looks come at fixed generations, so what is noticed
//! never depends on the machine.

mod cycle;
mod dispersal;
mod encounters;
mod replay;

#[cfg(test)]
mod tests;

use super::objects::Zoo;
use crate::error::{Error, Result};
use crate::simulation::Simulation;
use cycle::{Cycle, Repeats};
use dispersal::{Dispersal, Lull};
use replay::Copies;
use std::time::{Duration, Instant};

/// A multiple of the depth of a pass, and of the common periods.
const SHORTEST_GAP: u128 = 120;
/// So that a cycle which begins shortly before the cap is noticed too.
const LOOKS_BEFORE_THE_CAP: [u128; 6] = [SHORTEST_GAP, 24, 8, 2, 1, 0];

/// When and how a board has settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Stability {
    /// The first generation of the cycle.
    pub generation: u128,
    /// The period of the board, apart from any escaping spaceships.
    pub period: u128,
    /// How many spaceships, or close groups of them, are escaping across the plane.
    pub spaceships: u64,
}

impl Simulation {
    /// Advances until the board repeats, or on the plane until it does apart from escaping spaceships,
    /// and leaves it at the first generation of the cycle. If that is not noticed within `cap`
    /// generations, it stays there and the answer is `None`. It keeps up to four copies of the board.
    ///
    /// ```
    /// use cellwright::{Options, Pattern, Simulation};
    ///
    /// let mut board = Simulation::from_pattern(&Pattern::named("r-pentomino")?, &Options::new())?;
    /// assert_eq!(board.run_until_stable(1_000_000)?.unwrap().generation, 1103);
    /// # Ok::<(), cellwright::Error>(())
    /// ```
    pub fn run_until_stable(&mut self, cap: u128) -> Result<Option<Stability>> {
        let mut watch = Watch::new(self, cap)?;
        loop {
            match watch.advance_for(self, Duration::from_millis(50))? {
                Verdict::Running => self.monitor().check(0.0)?,
                Verdict::Stable(stability) => return Ok(Some(stability)),
                Verdict::Capped => return Ok(None),
            }
        }
    }
}

#[doc(hidden)]
pub enum Verdict {
    Running,
    Stable(Stability),
    Capped,
}

/// The way in which a board has settled.
pub enum Ending {
    Cycle(Cycle),
    Dispersal(Dispersal),
}

/// Notices that a board has settled.
pub struct Lookout {
    start: u128,
    cap: u128,
    next_look: u128,
    repeats: Repeats,
    lull: Option<Lull>,
}

impl Lookout {
    pub fn new(simulation: &Simulation, cap: u128) -> Result<Self> {
        let start = simulation.generation();
        start.checked_add(cap).ok_or_else(Error::beyond_the_generations)?;
        let lull = (simulation.grid().sides() == [None; 2]).then(Lull::default);
        Ok(Self { start, cap, next_look: 0, repeats: Repeats::default(), lull })
    }

    fn age(&self, simulation: &Simulation) -> u128 {
        simulation.generation() - self.start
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
        let Some(lull) = &mut self.lull else { return Ok(None) };
        Ok(lull.look(simulation, zoo, age, age >= self.cap)?.map(Ending::Dispersal))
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

/// A [`Simulation::run_until_stable`] that its caller drives.
#[doc(hidden)]
pub struct Watch {
    lookout: Lookout,
    copies: Copies,
    zoo: Zoo,
}

impl Watch {
    pub fn new(simulation: &mut Simulation, cap: u128) -> Result<Self> {
        let (lookout, zoo) =
            (Lookout::new(simulation, cap)?, Zoo::new(simulation.rule().transition()));
        Ok(Self { lookout, copies: Copies::new(simulation)?, zoo })
    }

    /// The last call overruns the budget by the replay.
    pub fn advance_for(
        &mut self,
        simulation: &mut Simulation,
        budget: Duration,
    ) -> Result<Verdict> {
        let started = Instant::now();
        while !self.lookout.is_over() {
            let left = budget.saturating_sub(started.elapsed());
            if let Some(ending) = self.lookout.go_on(simulation, &mut self.zoo, left)? {
                let noticed = simulation.generation();
                if let Some(stability) = self.pinpoint(simulation, &ending)? {
                    return Ok(Verdict::Stable(stability));
                }
                self.copies.travel(simulation, noticed)?;
            }
            self.copies.add_if_due(simulation)?;
            if started.elapsed() >= budget {
                return Ok(Verdict::Running);
            }
        }
        Ok(Verdict::Capped)
    }

    /// `None` if the cells show that equal hashes were a coincidence.
    fn pinpoint(&self, simulation: &mut Simulation, ending: &Ending) -> Result<Option<Stability>> {
        let (generation, period, spaceships) = match ending {
            Ending::Cycle(cycle) => {
                let Some(period) = cycle.period(simulation)? else { return Ok(None) };
                let generation =
                    self.copies.earliest(simulation, cycle.since, |board, tries| {
                        cycle::first_repeating(board, tries, period)
                    })?;
                let Some(cells) = cycle::confirm(simulation, period)? else { return Ok(None) };
                simulation.rewind_to(&cells)?;
                (generation, period, 0)
            }
            Ending::Dispersal(dispersal) => {
                let generation =
                    self.copies.earliest(simulation, dispersal.generation, |board, tries| {
                        dispersal.first_foretold(board, tries)
                    })?;
                (generation, dispersal.period(), dispersal.spaceships())
            }
        };
        Ok(Some(Stability { generation, period, spaceships }))
    }
}
