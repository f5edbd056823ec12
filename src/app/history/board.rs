//! The running board, which knows the moment that its cells show.

use super::checkpoints::Checkpoints;
use super::edit::{Change, Edit};
use super::moment::{InitialState, Link, Moment, Origin};
use crate::app::jobs::{Cancellable, JobTracker};
use crate::simulation::Setup;
use crate::{Cause, Conversion, Result, Rule, Simulation};
use std::rc::Rc;
use std::sync::Arc;
use web_time::{Duration, Instant};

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
pub fn start_simulation(origin: Origin, setup: &Setup) -> Result<(Simulation, Moment)> {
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
        let done = self.simulation.advance_for(generations, budget);
        // Among the pastes of a script, a failure may come after the board has moved on.
        self.cells_are_valid &= done.is_ok() || self.simulation.generation() == self.now.generation;
        let done = done?;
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
        let bytes = self.simulation.bytes_to_copy()?;
        if self.checkpoints.has_room_for(bytes) {
            self.checkpoints.schedule.expect_bytes(bytes);
            if !self.checkpoints.schedule.is_due() {
                return Ok(());
            }
            match self.jobs.run("taking a checkpoint", Cancellable::OnAnyCommand, || {
                self.simulation.to_pattern()
            }) {
                Ok(cells) => self.checkpoints.keep(self.now.clone(), cells),
                Err(error) if error.caused_by() == Cause::GpuFailure => return Err(error),
                Err(error) => log::info!("no checkpoint: {error}"),
            }
        }
        self.checkpoints.schedule.note_copy(started.elapsed());
        Ok(())
    }

    /// Returns how many cells missed the board. After a failure, the cells are no longer valid.
    pub fn edit(&mut self, change: Change, must_be_reversible: bool) -> Result<u128> {
        let (edit, missed) =
            self.change_cells("editing", |cells| Edit::make(change, must_be_reversible, cells))?;
        self.now = self.now.after(edit);
        Ok(missed)
    }

    /// Changes the rule as an edit, and says how the cells had to be converted.
    pub fn set_rule(&mut self, rule: Rule) -> Result<Option<Conversion>> {
        let conversion = self.move_to_rule(rule.clone(), Cancellable::OnRequest)?;
        self.now = self.now.after(Edit::Rule(rule));
        Ok(conversion)
    }

    /// Loads the cells into a new simulation beside the old one, which therefore survives a failure.
    fn move_to_rule(&mut self, rule: Rule, cancellable: Cancellable) -> Result<Option<Conversion>> {
        let _job = self.jobs.begin("changing the rule", cancellable);
        let (cells, conversion) = self.simulation.to_pattern()?.converted_to(rule)?;
        self.simulation = self.setup.start_pattern(&cells)?;
        Ok(conversion)
    }

    /// Makes an edit again, at the moment at which it was first made.
    pub(super) fn repeat(&mut self, link: Rc<Link>) -> Result<()> {
        match &link.edit {
            Edit::Cells { change, .. } => {
                _ = self.change_cells("replaying", |cells| change.make(cells))?
            }
            Edit::Rule(rule) => _ = self.move_to_rule(rule.clone(), Cancellable::Never)?,
        }
        self.now.last = Some(link);
        Ok(())
    }

    /// Whether only edits that can be taken back lie between `target` and now.
    pub fn can_take_back_to(&self, target: &Moment) -> bool {
        let mut later = self.now.links().take(self.now.edits().saturating_sub(target.edits()));
        self.cells_are_valid
            && self.now.generation == target.generation
            && target.leads_to(&self.now)
            && later.all(|link| link.edit.can_be_taken_back())
    }

    /// Takes back the latest edit, which [`can_take_back_to`](Self::can_take_back_to) must allow.
    pub fn take_back_an_edit(&mut self) -> Result<()> {
        let Some(link) = self.now.last.clone() else { return Ok(()) };
        self.change_cells("undoing", |cells| link.edit.take_back(cells))?;
        self.now = link.before.clone();
        Ok(())
    }

    /// Runs a job that changes the cells. If it fails, they are left half changed, and so invalid.
    fn change_cells<T>(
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
        self.simulation = self.setup.clone().rule(moment.rule().clone()).start_empty()?;
        self.cells_are_valid = false;
        Ok(())
    }
}
