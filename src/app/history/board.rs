//! The running board, which knows the moment that it shows and can travel to any other.

use super::checkpoints::Checkpoints;
use super::edit::{Change, Edit};
use super::moment::{Moment, Origin, World};
use crate::app::progress::{Jobs, Stop};
use crate::simulation::Setup;
use crate::{ErrorKind, Result, Simulation};
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

const TIME_BETWEEN_LOOKS: Duration = Duration::from_millis(20);

pub struct Board {
    pub simulation: Simulation,
    pub now: Moment,
    pub checkpoints: Checkpoints,
    /// Those that hold for any rule and grid.
    pub setup: Setup,
    jobs: Jobs,
    /// False after a failure, when the cells may not be those of `now`.
    is_whole: bool,
}

/// Starts a simulation, and the world that makes it again.
pub fn found(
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
    let world = World {
        origin,
        rule: simulation.rule().clone(),
        generation: simulation.generation(),
        inherits_drawing,
    };
    Ok((simulation, Moment::start_of(Rc::new(world))))
}

impl Board {
    pub fn new(
        (simulation, now): (Simulation, Moment),
        setup: Setup,
        checkpoints: Checkpoints,
        jobs: Jobs,
    ) -> Self {
        Self { simulation, now, checkpoints, setup, jobs, is_whole: true }
    }

    pub fn replace(&mut self, (simulation, now): (Simulation, Moment)) {
        (self.simulation, self.now, self.is_whole) = (simulation, now, true);
    }

    pub fn advance_for(&mut self, generations: u128, budget: Duration) -> Result<u128> {
        self.mend()?;
        let started = Instant::now();
        let done = self.simulation.advance_for(generations, budget)?;
        self.now.generation += done;
        if self.checkpoints.add_work(started.elapsed()) && done > 0 {
            self.take_checkpoint()?;
        }
        Ok(done)
    }

    /// Only a failure of the device matters. Without this copy, a replay just takes longer.
    fn take_checkpoint(&mut self) -> Result<()> {
        let started = Instant::now();
        if self.checkpoints.attempts(self.simulation.bytes_to_copy()?) {
            match self
                .jobs
                .run("taking a checkpoint", Stop::OnAnyCommand, || self.simulation.to_pattern())
            {
                Ok(cells) => self.checkpoints.keep(self.now.clone(), cells),
                Err(error) if error.kind() == ErrorKind::Device => return Err(error),
                Err(error) => log::info!("no checkpoint: {error}"),
            }
        }
        self.checkpoints.put_off(started.elapsed());
        Ok(())
    }

    /// Returns how many cells missed the board. If it fails, the board is as it was.
    pub fn edit(&mut self, change: Change) -> Result<u128> {
        self.mend()?;
        match self.jobs.run("editing", Stop::Never, || Edit::make(change, &mut self.simulation)) {
            Ok((edit, missed)) => {
                self.now = self.now.after(edit);
                Ok(missed)
            }
            Err(error) => self.rebuild(false).and(Err(error)),
        }
    }

    /// Must precede any use of the cells that outlasts a frame.
    pub fn mend(&mut self) -> Result<()> {
        if self.is_whole { Ok(()) } else { self.rebuild(false) }
    }

    /// Makes the cells of `now` again, if need be on another engine.
    pub fn rebuild(&mut self, on_a_new_engine: bool) -> Result<()> {
        let now = self.now.clone();
        if on_a_new_engine {
            self.simulation = self.empty_board_for(&now)?;
        }
        self.is_whole = false;
        self.travel_to(&now)
    }

    fn empty_board_for(&self, moment: &Moment) -> Result<Simulation> {
        self.setup.clone().rule(moment.world.rule.clone()).start_empty()
    }

    /// If it is cancelled, the board stays at a moment on the way.
    pub fn travel_to(&mut self, target: &Moment) -> Result<()> {
        let travelled = self.try_travel_to(target);
        if travelled.is_err() && !self.is_whole {
            self.now = target.clone();
        }
        travelled
    }

    fn try_travel_to(&mut self, target: &Moment) -> Result<()> {
        if self.is_whole && self.take_back_edits(target)? {
            return Ok(());
        }
        let rank = |moment: &Moment| (moment.generation, moment.edits());
        let checkpoint = self.checkpoints.before(target).map(|(moment, _)| rank(moment));
        if !(self.is_whole && self.now.leads_to(target) && Some(rank(&self.now)) >= checkpoint) {
            self.load_towards(target)?;
        }
        let (jobs, from) = (self.jobs.clone(), self.now.generation);
        let mut links: Vec<_> =
            std::iter::successors(Some(target), |moment| Some(&moment.last.as_ref()?.before))
                .take(target.edits() - self.now.edits() + 1)
                .collect();
        jobs.run("replaying", Stop::OnRequest, || {
            // Each is the last moment with its edits, and its last edit ends the one before.
            while let Some(stop) = links.pop() {
                if let Some(link) = stop.last.as_ref().filter(|_| !self.now.has_the_edits_of(stop))
                {
                    self.is_whole = false;
                    jobs.run("replaying", Stop::Never, || link.edit.repeat(&mut self.simulation))?;
                    (self.now, self.is_whole) = (stop.at(self.now.generation), true);
                }
                loop {
                    let share = (self.now.generation - from) as f32
                        / (target.generation - from).max(1) as f32;
                    if !jobs.report(share) {
                        return Ok(());
                    }
                    if self.now.generation == stop.generation {
                        break;
                    }
                    self.advance_for(stop.generation - self.now.generation, TIME_BETWEEN_LOOKS)?;
                }
            }
            Ok(())
        })
    }

    /// Does so, and says so, if only small edits lie between `target` and now.
    fn take_back_edits(&mut self, target: &Moment) -> Result<bool> {
        let now = self.now.clone();
        let links: Vec<_> = now.links().take(now.edits().saturating_sub(target.edits())).collect();
        let is_small = links.iter().all(|link| link.edit.can_be_taken_back());
        if !(is_small && now.generation == target.generation && target.leads_to(&now)) {
            return Ok(false);
        }
        self.is_whole = false;
        self.jobs.run("undoing", Stop::Never, || {
            links.iter().try_for_each(|link| link.edit.take_back(&mut self.simulation))
        })?;
        (self.now, self.is_whole) = (target.clone(), true);
        Ok(true)
    }

    /// Loads the latest checkpoint on the way to `target`, or else its origin.
    fn load_towards(&mut self, target: &Moment) -> Result<()> {
        if *self.simulation.rule() != target.world.rule {
            self.simulation = self.empty_board_for(target)?;
        }
        self.is_whole = false;
        let (checkpoint, simulation) = (self.checkpoints.before(target), &mut self.simulation);
        self.jobs.run("loading", Stop::Never, || match (checkpoint, &target.world.origin) {
            (Some((_, cells)), _) => simulation.resume(cells),
            (None, Origin::Pattern(cells)) => simulation.resume(cells),
            (None, Origin::Soup(soup)) => simulation.restart_with_soup(soup),
            (None, Origin::Empty) => simulation.clear(),
        })?;
        self.now = checkpoint
            .map_or_else(|| Moment::start_of(target.world.clone()), |(moment, _)| moment.clone());
        self.is_whole = true;
        Ok(())
    }
}
