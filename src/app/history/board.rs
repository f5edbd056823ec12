//! The running board, which knows the moment that its cells show.

use super::checkpoints::Checkpoints;
use super::edit::{Change, Edit};
use super::moment::{InitialState, Moment, Origin};
use crate::app::jobs::{Cancellable, JobTracker};
use crate::simulation::Setup;
use crate::{Cause, Result, Simulation};
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub struct Board {
    pub simulation: Simulation,
    pub now: Moment,
    pub checkpoints: Checkpoints,
    /// The setup for any later board, so it names no rule and no grid.
    pub setup: Setup,
    pub(super) jobs: JobTracker,
    /// This is false after a failure that may have left other cells than those of `now`. A replay
    /// to `now` repairs them, and must come before they are advanced, edited or saved.
    pub cells_are_valid: bool,
}

/// Starts a simulation, and returns it with its first moment.
pub fn start_simulation(
    origin: Origin,
    setup: &Setup,
    inherits_drawing: bool,
) -> Result<(Simulation, Moment)> {
    let (simulation, origin) = match origin {
        Origin::Empty => (setup.start_empty()?, Origin::Empty),
        Origin::Soup(soup) => (setup.start_soup(&soup)?, Origin::Soup(soup)),
        Origin::Pattern(pattern) => {
            let mut simulation = setup.start_pattern(&pattern)?;
            let stayed = simulation.dropped_cells() == 0
                && simulation.conversion().is_none()
                && simulation.bounds()? == pattern.bounds();
            let placed = if stayed { pattern } else { Arc::new(simulation.to_pattern()?) };
            (simulation, Origin::Pattern(placed))
        }
    };
    let initial = InitialState {
        origin,
        rule: simulation.rule().clone(),
        generation: simulation.generation(),
        inherits_drawing,
    };
    Ok((simulation, Moment::start_of(Rc::new(initial))))
}

impl Board {
    pub fn new(
        (simulation, now): (Simulation, Moment),
        setup: Setup,
        checkpoints: Checkpoints,
        jobs: JobTracker,
    ) -> Self {
        Self { simulation, now, checkpoints, setup, jobs, cells_are_valid: true }
    }

    pub fn replace(&mut self, (simulation, now): (Simulation, Moment)) {
        (self.simulation, self.now, self.cells_are_valid) = (simulation, now, true);
    }

    pub fn advance_for(&mut self, generations: u128, budget: Duration) -> Result<u128> {
        let started = Instant::now();
        let done = self.simulation.advance_for(generations, budget)?;
        self.now.generation += done;
        if self.checkpoints.add_work(started.elapsed()) && done > 0 {
            self.take_checkpoint()?;
        }
        Ok(done)
    }

    /// Fails only if the GPU does. Any other error costs just this checkpoint, without which a
    /// replay takes longer.
    fn take_checkpoint(&mut self) -> Result<()> {
        let started = Instant::now();
        if self.checkpoints.should_copy(self.simulation.bytes_to_copy()?) {
            match self.jobs.run("taking a checkpoint", Cancellable::OnAnyCommand, || {
                self.simulation.to_pattern()
            }) {
                Ok(cells) => self.checkpoints.keep(self.now.clone(), cells),
                Err(error) if error.caused_by() == Cause::GpuFailure => return Err(error),
                Err(error) => log::info!("no checkpoint: {error}"),
            }
        }
        self.checkpoints.postpone(started.elapsed());
        Ok(())
    }

    /// Returns how many cells missed the board. After a failure, the cells are no longer valid.
    pub fn edit(&mut self, change: Change) -> Result<u128> {
        let (edit, missed) = self.change_cells("editing", |cells| Edit::make(change, cells))?;
        self.now = self.now.after(edit);
        Ok(missed)
    }

    /// Runs a job that changes the cells. If it fails, they are left half changed, and so invalid.
    pub(super) fn change_cells<T>(
        &mut self,
        what: &'static str,
        change: impl FnOnce(&mut Simulation) -> Result<T>,
    ) -> Result<T> {
        self.cells_are_valid = false;
        let outcome = self.jobs.run(what, Cancellable::Never, || change(&mut self.simulation));
        self.cells_are_valid = outcome.is_ok();
        outcome
    }

    /// Replaces the simulation with an empty one that suits `moment`, on the engine of `setup`.
    pub fn restart_engine_for(&mut self, moment: &Moment) -> Result<()> {
        self.simulation = self.setup.clone().rule(moment.initial.rule.clone()).start_empty()?;
        self.cells_are_valid = false;
        Ok(())
    }
}
