//! Advancing the board of a `run`, with its statistics, frames and checkpoints.
//!
//! `--until-stable` notices a cycle only some time after it has begun, and a recording on the plane must
//! know how far the pattern spreads. So such a run is done once to find its end, and again to watch it.

use super::Run;
use super::checkpoint::{Checkpoint, RunState};
use super::recording::Recording;
use super::stats::Stats;
use crate::Simulation;
use crate::analysis::{Verdict, Watch};
use crate::front::cli::board::Source;
use crate::front::cli::interrupt::Interrupt;
use crate::front::cli::process::with_cure;
use crate::front::cli::progress::ProgressLine;
use crate::front::common::console;
use crate::view::{PICTURES_TO_AGE, Scene, is_picture};
use std::num::NonZero;
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

const POLL_INTERVAL: Duration = Duration::from_millis(100);
const USUAL_ROWS: u128 = 1000;

pub struct Runner<'a> {
    pub flags: &'a Run,
    pub source: Source<'a>,
    pub simulation: Simulation,
    /// The generation at which the source begins.
    pub first: u128,
    pub state: RunState,
    pub checkpoint: Option<Checkpoint<'a>>,
    pub watchers: Watchers<'a>,
    pub stepping: Duration,
}

/// All that looks at the board during the run, each with the generations at which it does.
#[derive(Default)]
pub struct Watchers<'a> {
    pub stats: Option<(Stats<'a>, Schedule)>,
    pub recording: Option<Recording>,
    /// It learns the ages and the trails for a picture of the result.
    pub scene: Option<(Scene, Schedule)>,
}

impl Watchers<'_> {
    fn schedules(&self) -> impl Iterator<Item = Schedule> {
        let (rows, pictures) =
            (self.stats.as_ref().map(|it| it.1), self.scene.as_ref().map(|it| it.1));
        [rows, self.recording.as_ref().map(|it| it.schedule), pictures].into_iter().flatten()
    }
}

/// The generations at which something is due: `first`, then one in `every`, and most often `last`.
#[derive(Clone, Copy)]
pub struct Schedule {
    pub first: u128,
    pub every: u128,
    pub last: u128,
    pub has_last: bool,
}

impl Schedule {
    pub fn new(
        span: RangeInclusive<u128>,
        every: Option<NonZero<u128>>,
        usual_count: u128,
    ) -> Self {
        let (first, last) = span.into_inner();
        // The engines are at their fastest in steps of a power of two.
        let usual = (last - first).div_ceil(usual_count).next_power_of_two();
        Self { first, every: every.map_or(usual, NonZero::get), last, has_last: true }
    }

    fn has(self, generation: u128) -> bool {
        match generation.checked_sub(self.first) {
            _ if generation == self.last => self.has_last,
            since => since.is_some_and(|since| since.is_multiple_of(self.every)),
        }
    }

    pub fn after(self, generation: u128) -> u128 {
        let Some(since) = generation.checked_sub(self.first) else { return self.first };
        (generation - since % self.every).saturating_add(self.every).min(self.last)
    }
}

impl Runner<'_> {
    /// Runs, and says whether it got to the end. The end is `last`, unless the board settles
    /// earlier.
    pub fn run(&mut self, last: u128) -> anyhow::Result<bool> {
        let flags = self.flags;
        let must_search =
            flags.until_stable && self.state.stability.is_none() && self.state.stats.is_none();
        if must_search && !self.search(last)? {
            return Ok(false);
        }
        let last = self.state.stability.map_or(last, |stability| stability.generation);
        if flags.recording.record.is_some() {
            self.watchers.recording = self.start_recording(last)?;
            if self.watchers.recording.is_none() {
                return Ok(false);
            }
        }
        self.start_watching(last)?;
        self.advance(last)
    }

    /// Goes back to the first generation, unless the board is still there.
    pub(super) fn restart(&mut self) -> crate::Result<()> {
        if self.simulation.generation() > self.first {
            self.source.restart(&mut self.simulation)?;
        }
        Ok(())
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

    fn start_watching(&mut self, last: u128) -> anyhow::Result<()> {
        let flags = self.flags;
        if flags.stats.is_some() || flags.plot.is_some() {
            let stats =
                Stats::open(flags.stats.as_deref(), flags.plot.as_deref(), self.state.stats)?;
            self.watchers.stats =
                Some((stats, Schedule::new(self.first..=last, flags.every, USUAL_ROWS)));
        }
        if flags.framing().look.needs_activity() && flags.output.as_deref().is_some_and(is_picture)
        {
            let first = last.saturating_sub(PICTURES_TO_AGE).max(self.first);
            let schedule = Schedule { first, every: 1, last, has_last: false };
            self.watchers.scene =
                Some((Scene::new(flags.framing(), &mut self.simulation)?, schedule));
        }
        if self.watchers.schedules().next().is_some() && self.state.stats.is_none() {
            self.restart()?;
            self.observe()?;
        }
        Ok(())
    }

    /// Runs to a generation, and returns false after an interrupt.
    pub(super) fn advance(&mut self, last: u128) -> anyhow::Result<bool> {
        let (from, progress) = (self.simulation.generation(), ProgressLine::new());
        while self.simulation.generation() < last && !Interrupt::is_raised() {
            let (now, started) = (self.simulation.generation(), Instant::now());
            let stop = self.watchers.schedules().map(|each| each.after(now)).fold(last, u128::min);
            let done = self.simulation.advance_for(stop - now, POLL_INTERVAL)?;
            self.stepping += started.elapsed();
            if done > 0 {
                self.observe()?;
            }
            self.show_progress_and_checkpoint(&progress, from, last);
        }
        Ok(self.simulation.generation() == last)
    }

    fn observe(&mut self) -> anyhow::Result<()> {
        let (now, Watchers { stats, recording, scene }) =
            (self.simulation.generation(), &mut self.watchers);
        if let Some((stats, schedule)) = stats
            && schedule.has(now)
        {
            stats.add(&mut self.simulation)?;
        }
        if let Some(Recording { recorder, schedule, repeats }) = recording
            && schedule.has(now)
        {
            for _ in (0..*repeats).take_while(|&repeat| repeat == 0 || !Interrupt::is_raised()) {
                recorder.add(&mut self.simulation)?;
            }
        }
        if let Some((scene, schedule)) = scene
            && schedule.has(now)
        {
            scene.watch_all(&mut self.simulation)?;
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
        if let Some((stats, _)) = &mut self.watchers.stats {
            self.state.stats = stats.sync()?;
        }
        checkpoint.save(&mut self.simulation, &self.state)
    }
}
