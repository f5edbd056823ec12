//! Running a board until it has settled.
//!
//! The board is looked at now and then (`detector.rs`). A look may show that it has settled *by now*: it
//! repeats (`cycle.rs`), or its spaceships are leaving for good (`dispersal.rs`). Then the run is
//! replayed from a copy to find *since when* (`replay.rs`). The looks come at fixed generations, so what
//! is noticed never depends on the machine.

mod cycle;
mod detector;
mod dispersal;
mod encounters;
mod replay;

#[cfg(test)]
mod tests;

pub use cycle::{confirm, find_period};
pub use detector::{SettleDetector, Settled};
pub use dispersal::Dispersal;
pub use encounters::Course;

use super::objects::ObjectCache;
use crate::error::Result;
use crate::simulation::Simulation;
use cycle::{first_repeating, first_travelling, period_of_the_cells};
use replay::Copies;
use web_time::{Duration, Instant};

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
    /// In a rule such as LifeHistory, only the live states count.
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
                Verdict::Running => self.progress().check()?,
                Verdict::Stable(stability) => return Ok(Some(stability)),
                Verdict::Capped => return Ok(None),
            }
        }
    }
}

#[derive(Clone, Copy)]
pub enum Verdict {
    Running,
    Stable(Stability),
    Capped,
}

/// A [`Simulation::run_until_stable`] that its caller drives.
pub struct Watch {
    search: SettlingSearch,
    /// Annotations never settle behind a spaceship, so the search runs on a second board without them.
    /// The first board follows once there is a verdict.
    without_annotations: Option<(Simulation, Verdict)>,
}

impl Watch {
    pub fn new(simulation: &mut Simulation, cap: u128) -> Result<Self> {
        simulation.description().check_no_later_pastes()?;
        let mut second = simulation.without_annotations(cap)?;
        let searched = second.as_mut().unwrap_or(simulation);
        let search = SettlingSearch {
            detector: SettleDetector::new(searched, cap)?,
            cache: ObjectCache::new(searched.rule().transition(), searched.setup_for_copies()),
            copies: Copies::new(searched)?,
        };
        Ok(Self { search, without_annotations: second.map(|second| (second, Verdict::Running)) })
    }

    /// Searches for about `budget`. The call that finds the board settled takes longer, since it
    /// replays the run.
    pub fn advance_for(
        &mut self,
        simulation: &mut Simulation,
        budget: Duration,
    ) -> Result<Verdict> {
        let Some((second, verdict)) = &mut self.without_annotations else {
            return self.search.advance_for(simulation, budget);
        };
        if let Verdict::Running = verdict {
            *verdict = self.search.advance_for(second, budget)?;
            return Ok(Verdict::Running);
        }
        simulation.advance_for(second.generation() - simulation.generation(), budget)?;
        Ok(if simulation.generation() < second.generation() { Verdict::Running } else { *verdict })
    }
}

struct SettlingSearch {
    detector: SettleDetector,
    copies: Copies,
    cache: ObjectCache,
}

impl SettlingSearch {
    fn advance_for(&mut self, simulation: &mut Simulation, budget: Duration) -> Result<Verdict> {
        let verdict = self.look_for(simulation, budget);
        // Confirming a cycle may run past the cap, and a search that is cancelled must not end there.
        if verdict.is_err() && simulation.generation() > self.detector.end() {
            self.copies.rewind(simulation, self.detector.end())?;
        }
        verdict
    }

    fn look_for(&mut self, simulation: &mut Simulation, budget: Duration) -> Result<Verdict> {
        let started = Instant::now();
        while !self.detector.is_over() {
            let before = started.elapsed();
            let left = budget.saturating_sub(before);
            if let Some(settled) = self.detector.advance_for(simulation, &mut self.cache, left)? {
                let noticed = simulation.generation();
                // A look ahead may have seen the board settle after the cap.
                if let Some(stability) = pinpoint(simulation, &self.copies, settled)?
                    && stability.generation <= self.detector.end()
                {
                    return Ok(Verdict::Stable(stability));
                }
                self.copies.travel(simulation, noticed)?;
            }
            self.copies.add_if_due(simulation, started.elapsed() - before)?;
            if started.elapsed() >= budget {
                return Ok(Verdict::Running);
            }
        }
        Ok(Verdict::Capped)
    }
}

/// Goes back to the generation at which the board settled. It returns `None` if the cells show that
/// equal hashes were a coincidence.
fn pinpoint(board: &mut Simulation, copies: &Copies, how: Settled) -> Result<Option<Stability>> {
    Ok(Some(match how {
        Settled::Cycle { since, span } => {
            let Some(period) = find_period(board, span)? else { return Ok(None) };
            let first = |board: &mut _, tries: &_| first_repeating(board, tries, period);
            let generation = copies.earliest(board, since, first)?;
            let Some(cells) = confirm(board, period)? else { return Ok(None) };
            let period = period_of_the_cells(board, period)?;
            board.rewind_to(&cells)?;
            Stability { generation, period, spaceships: 0 }
        }
        Settled::Dispersal(dispersal) => {
            let first = |board: &mut _, tries: &_| dispersal.first_matching(board, tries);
            let generation = copies.earliest(board, dispersal.generation, first)?;
            Stability { generation, period: dispersal.period(), spaceships: dispersal.spaceships }
        }
        Settled::Travel(period) => {
            let first = |board: &mut _, tries: &_| first_travelling(board, tries, period);
            let generation = copies.earliest(board, board.generation(), first)?;
            Stability { generation, period: 1, spaceships: 1 }
        }
    }))
}
