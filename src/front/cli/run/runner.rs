//! Advancing the board of a `run`, with its statistics, frames and checkpoints.
//!
//! `--until-stable` notices a cycle only some time after it has begun, and a recording on the plane must
//! know how far the pattern spreads. So such a run is done once to find its end, and again to watch it.

use super::Run;
use super::checkpoint::{Checkpoint, RunState};
use super::stats::Stats;
use crate::analysis::{Verdict, Watch};
use crate::front::cli::board::Source;
use crate::front::cli::interrupt::Interrupt;
use crate::front::cli::process::with_cure;
use crate::front::cli::progress::ProgressLine;
use crate::front::common::console;
use crate::{Framing, Recorder, Rect, Simulation};
use std::num::NonZero;
use std::time::{Duration, Instant};

const POLL_INTERVAL: Duration = Duration::from_millis(100);
const USUAL_ROWS: u128 = 1000;
const USUAL_FRAMES: u128 = 250;

pub struct Runner<'a> {
    pub flags: &'a Run,
    pub source: Source<'a>,
    pub simulation: Simulation,
    /// The generation at which the source begins.
    pub first: u128,
    pub state: RunState,
    pub checkpoint: Option<Checkpoint<'a>>,
    pub stats: Option<Stats<'a>>,
    pub recorder: Option<Recorder>,
    pub stepping: Duration,
}

/// The generations at which something is due: `first`, then one in `every`, and `last`.
#[derive(Clone, Copy)]
struct Schedule {
    first: u128,
    every: u128,
    last: u128,
}

impl Schedule {
    fn has(self, generation: u128) -> bool {
        generation == self.last || (generation - self.first).is_multiple_of(self.every)
    }

    fn after(self, generation: u128) -> u128 {
        let since = (generation - self.first) % self.every;
        (generation - since).saturating_add(self.every).min(self.last)
    }
}

impl Runner<'_> {
    /// Runs, and says whether it got to the end. The end is `last`, unless the board settles
    /// earlier.
    pub fn run(&mut self, last: u128) -> anyhow::Result<bool> {
        let flags = self.flags;
        let mut framing = flags.picture.framing();
        let must_search =
            flags.until_stable && self.state.stability.is_none() && self.state.stats.is_none();
        if must_search && !self.search(last)? {
            return Ok(false);
        }
        let last = self.state.stability.map_or(last, |stability| stability.generation);
        let has_a_region =
            flags.picture.region.is_some() || self.simulation.grid().size().is_some();
        if flags.record.is_some() && !has_a_region {
            let Some(wide_enough) = self.frame_the_whole_run(last, framing)? else {
                return Ok(false);
            };
            framing = wide_enough;
        }
        let schedules = self.open_outputs(last, framing)?;
        self.advance(last, schedules)
    }

    /// Goes back to the first generation, unless the board is still there.
    fn restart(&mut self) -> crate::Result<()> {
        if self.simulation.generation() > self.first {
            self.source.restart(&mut self.simulation)?;
        }
        Ok(())
    }

    /// Runs to `last` to find a frame that holds the pattern throughout, and goes back to the
    /// start. It returns `None` after an interrupt.
    fn frame_the_whole_run(
        &mut self,
        last: u128,
        framing: Framing,
    ) -> anyhow::Result<Option<Framing>> {
        self.restart()?;
        let (frames, mut spread) = (self.schedule(None, USUAL_FRAMES, last), None);
        while self.simulation.generation() < last {
            if !self.advance(frames.after(self.simulation.generation()), [None; 2])? {
                return Ok(None);
            }
            spread = self.simulation.bounds()?.into_iter().chain(spread).reduce(Rect::union);
        }
        self.restart()?;
        Ok(Some(framing.around(&mut self.simulation, spread)?))
    }

    fn schedule(&self, asked: Option<NonZero<u128>>, usual_count: u128, last: u128) -> Schedule {
        // The engines are at their fastest in steps of a power of two.
        let usual = (last - self.first).div_ceil(usual_count).next_power_of_two();
        Schedule { first: self.first, every: asked.map_or(usual, NonZero::get), last }
    }

    /// Runs until the board settles or reaches `last`, and returns false after an interrupt.
    fn search(&mut self, last: u128) -> anyhow::Result<bool> {
        let (from, progress) = (self.simulation.generation(), ProgressLine::new());
        let mut watch = Watch::new(&mut self.simulation, last - from)?;
        while !Interrupt::is_raised() {
            let started = Instant::now();
            let advance = || watch.advance_for(&mut self.simulation, POLL_INTERVAL);
            let verdict = Interrupt::cancellable(advance)?;
            self.stepping += started.elapsed();
            let Some(verdict) = verdict else { break };
            match verdict {
                Verdict::Running => self.show_progress_and_checkpoint(&progress, from, last),
                Verdict::Capped => return Ok(true),
                // The cycle may have begun before the checkpoint.
                Verdict::Stable(found) if found.generation == from && from > self.first => {
                    drop(watch);
                    self.restart()?;
                    return self.search(last);
                }
                Verdict::Stable(found) => {
                    self.state.stability = Some(found);
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Opens the statistics and the recording, and returns the schedules of their rows and frames.
    fn open_outputs(
        &mut self,
        last: u128,
        framing: Framing,
    ) -> anyhow::Result<[Option<Schedule>; 2]> {
        let flags = self.flags;
        let schedule = |asked, usual_count| self.schedule(asked, usual_count, last);
        let rows =
            flags.stats.as_ref().or(flags.plot.as_ref()).map(|_| schedule(flags.every, USUAL_ROWS));
        let frames = flags.record.as_ref().map(|_| schedule(flags.frame_every, USUAL_FRAMES));
        if rows.is_some() {
            self.stats =
                Some(Stats::open(flags.stats.as_deref(), flags.plot.as_deref(), self.state.stats)?);
        }
        self.recorder = flags.recorder(framing)?;
        if rows.or(frames).is_some() && self.state.stats.is_none() {
            self.restart()?;
            self.observe([rows, frames])?;
        }
        Ok([rows, frames])
    }

    fn advance(&mut self, last: u128, schedules: [Option<Schedule>; 2]) -> anyhow::Result<bool> {
        let (from, progress) = (self.simulation.generation(), ProgressLine::new());
        while self.simulation.generation() < last && !Interrupt::is_raised() {
            let (now, started) = (self.simulation.generation(), Instant::now());
            let stop = schedules.iter().flatten().map(|each| each.after(now)).fold(last, u128::min);
            let done = self.simulation.advance_for(stop - now, POLL_INTERVAL)?;
            self.stepping += started.elapsed();
            if done > 0 {
                self.observe(schedules)?;
            }
            self.show_progress_and_checkpoint(&progress, from, last);
        }
        Ok(self.simulation.generation() == last)
    }

    fn observe(&mut self, schedules: [Option<Schedule>; 2]) -> anyhow::Result<()> {
        let now = self.simulation.generation();
        let [row, frame] = schedules.map(|each| each.is_some_and(|each| each.has(now)));
        if let Some(stats) = self.stats.as_mut().filter(|_| row) {
            stats.add(&mut self.simulation)?;
        }
        if let Some(recorder) = self.recorder.as_mut().filter(|_| frame) {
            recorder.add(&mut self.simulation)?;
        }
        Ok(())
    }

    /// Only warns if a checkpoint fails, since that is no reason to give up the run that it was to
    /// protect.
    fn show_progress_and_checkpoint(&mut self, progress: &ProgressLine, from: u128, last: u128) {
        let now = self.simulation.generation();
        progress.show(now - from, last - from, format_args!("generation {now}"));
        if self.checkpoint.as_ref().is_some_and(Checkpoint::is_due)
            && let Err(error) = self.save_checkpoint()
        {
            let error = with_cure(&error);
            console::note(format_args!("warning: {error}; the last checkpoint stays"));
        }
    }

    pub fn save_checkpoint(&mut self) -> anyhow::Result<()> {
        let Some(checkpoint) = &mut self.checkpoint else { return Ok(()) };
        if let Some(stats) = &mut self.stats {
            self.state.stats = stats.sync()?;
        }
        checkpoint.save(&mut self.simulation, &self.state)
    }
}
