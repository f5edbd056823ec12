//! Running and stepping the board.
//!
//! A running board advances in *frames*, which the fronts and the manual call steps, at a [`Speed`] in frames a second. The *stride* is the number
//! of generations in a frame, and in a step. A *pending run* is a range of generations that must be done regardless
//! of the clock: the rest of a frame that has been begun, a single step, or the way to a generation
//! that the person has asked for.

use super::Session;
use crate::app::JobProgress;
use crate::app::history::Moment;
use crate::app::speed::{Pacer, RateMeter, Speed};
use crate::view::script::{ScriptTime, Waypoint};
use crate::{Cause, Error, Result, Size};
use std::fmt::Display;
use std::ops::Range;
use web_time::{Duration, Instant};

/// The board advances for at most this long at once, which is how long a command may have to wait.
const SLICE: Duration = Duration::from_millis(12);
/// HashLife shows nothing during a step. After a slow one the run asks it for no more frames at once, and during one
/// that stalls, for fewer.
const SLOW_STEP: Duration = Duration::from_millis(200);
const LONGEST_STALL: Duration = Duration::from_millis(800);
const MAX_FRAMES_AT_ONCE: u128 = 1 << 20;
const LONGEST_STRIDE: u128 = 1 << 64;
/// A run to a generation stops about this often on the way, so that the plot shows its true shape.
const SAMPLES_ON_THE_WAY: u128 = 128;
/// Counting a large board costs as much as several generations, so its samples are this far apart.
const MIN_SPACING_ON_A_LARGE_BOARD: u128 = 64;
const MAX_CELLS_OF_A_SMALL_BOARD: u128 = 1 << 22;

/// Where the speed comes from, unless a script gives one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pace {
    pub usual: Speed,
    /// The speed that a flag gives. Until the person sets another, it outweighs a script too.
    pub forced: Option<Speed>,
}

pub struct Run {
    pub paused: bool,
    /// Nobody can see the board, so it stands still without being paused.
    is_resting: bool,
    pub stride: u128,
    pace: Pace,
    /// The speed and the stride that the person has set. They return when a script no longer applies.
    pub chosen_speed: Option<Speed>,
    chosen_stride: u128,
    /// The moment at which this run began, and to which undo returns.
    pub began_at: Option<Moment>,
    pacer: Pacer,
    rate_meter: RateMeter,
    /// The generations on the way are shown only while `paused`. Otherwise they are part of a
    /// frame.
    pub pending_run: Option<Range<u128>>,
    /// This limit grows from 1 after each restart, so that a run that dies early stops soon after. It grows even if
    /// the engine does fewer, or `auto` would never try the long steps at which HashLife is fast.
    max_frames_at_once: u128,
    /// The time spent stepping since the generation last changed.
    stalled_for: Duration,
    /// The pace that the script last set.
    scripted_pace: (Option<f64>, Option<u128>),
    /// The generation at which the script has made the run wait, and when that began.
    waiting: Option<(u128, Instant)>,
}

impl Run {
    pub fn new(pace: Pace, paused: bool) -> Self {
        let speed = pace.forced.unwrap_or(pace.usual);
        let (pacer, rate_meter) = (Pacer::new(speed, Instant::now()), RateMeter::new());
        Self {
            paused,
            is_resting: false,
            stride: 1,
            pace,
            chosen_speed: None,
            chosen_stride: 1,
            began_at: None,
            pacer,
            rate_meter,
            pending_run: None,
            max_frames_at_once: 1,
            stalled_for: Duration::ZERO,
            scripted_pace: (None, None),
            waiting: None,
        }
    }

    pub fn speed(&self) -> Speed {
        self.pacer.speed
    }

    pub fn rate(&self) -> f64 {
        if self.paused && self.pending_run.is_none() { 0.0 } else { self.rate_meter.rate }
    }

    pub fn choose_speed(&mut self, speed: Speed) {
        (self.chosen_speed, self.pace.forced) = (Some(speed), None);
        self.set_speed(speed);
    }

    pub fn choose_stride(&mut self, stride: u128) {
        self.chosen_stride = stride;
        self.set_stride(stride);
    }

    pub fn follow_script(&mut self, waypoint: &Waypoint) {
        let scripted = waypoint
            .steps_per_second
            .map(|rate| Speed::every(Duration::from_secs_f64(rate.recip())));
        let speed = self.pace.forced.or(scripted).or(self.chosen_speed);
        self.set_speed(speed.unwrap_or(self.pace.usual));
        self.set_stride(waypoint.stride.unwrap_or(self.chosen_stride));
        self.scripted_pace = (waypoint.steps_per_second, waypoint.stride);
    }

    /// Forgets the time that has passed, so that the run does not race to catch up.
    pub fn restart_clock(&mut self) {
        self.set_speed(self.speed());
    }

    fn set_speed(&mut self, speed: Speed) {
        (self.pacer, self.rate_meter) = (Pacer::new(speed, Instant::now()), RateMeter::new());
    }

    fn set_stride(&mut self, stride: u128) {
        (self.stride, self.max_frames_at_once) = (stride.clamp(1, LONGEST_STRIDE), 1);
        self.pending_run.take_if(|_| !self.paused);
    }

    /// Gives up a run to a generation, and says whether there was one.
    pub fn cancel_pending_run(&mut self) -> bool {
        self.pending_run.take_if(|_| self.paused).is_some()
    }

    pub fn reset_pacing(&mut self) {
        (self.pending_run, self.max_frames_at_once, self.waiting) = (None, 1, None);
        self.restart_clock();
    }
}

impl Session {
    pub(super) fn set_paused(&mut self, paused: bool) {
        self.end_undo_step();
        self.run.paused = paused;
        self.run.reset_pacing();
    }

    /// Stops or resumes a run that nobody can see. Commands and runs to a generation go on regardless.
    pub fn set_resting(&mut self, is_resting: bool) {
        if std::mem::replace(&mut self.run.is_resting, is_resting) != is_resting {
            self.run.restart_clock();
        }
    }

    pub(super) fn pause_because(&mut self, reason: impl Display) {
        self.set_paused(true);
        self.say(reason);
    }

    pub(super) fn step(&mut self) {
        let from =
            self.run.pending_run.as_ref().filter(|_| self.run.paused).map(|pending| pending.end);
        let generation = self.board.now.generation;
        // Steps in a row are one step of undo, as a run is.
        if !self.run.paused {
            self.set_paused(true);
        }
        self.run.pending_run =
            Some(generation..from.unwrap_or(generation).saturating_add(self.run.stride));
        self.advance(SLICE);
    }

    /// Returns when [`advance`](Self::advance) will next have something to do, if ever.
    pub fn next_advance_at(&self) -> Option<Instant> {
        match self.run.pending_run {
            _ if self.drag.is_some() || self.unconfirmed.is_some() => None,
            Some(_) => Some(Instant::now()),
            None if self.run.is_resting => None,
            None => (!self.run.paused).then(|| self.run.pacer.next_frame_at()),
        }
    }

    /// Whether a step, or a run to a generation, has yet to arrive.
    #[cfg(any(all(test, feature = "web"), target_arch = "wasm32"))]
    pub fn is_stepping(&self) -> bool {
        self.run.paused && self.run.pending_run.is_some()
    }

    /// Says how far a run to a generation has come, if there is one.
    pub fn run_progress(&self) -> Option<JobProgress> {
        let Range { start, end } = self.run.pending_run.clone()?;
        // A recovery that was cancelled leaves the board before the start.
        let share = self.board.now.generation.saturating_sub(start) as f32 / (end - start) as f32;
        (self.run.paused && end - start > 1).then_some(JobProgress { what: "running", share })
    }

    /// Advances for up to `budget` if generations are due, and says whether there is news to show.
    pub fn advance(&mut self, budget: Duration) -> bool {
        if self.next_advance_at().is_none() {
            return false;
        }
        let has_news = if self.board.cells_are_valid {
            self.advance_due_frames(budget)
        } else {
            let report = |session: &mut Self, repaired: Result<()>| {
                repaired.inspect_err(|error| session.pause_after(error))
            };
            self.replay_then(self.board.now.clone(), report).map(|()| true)
        };
        has_news.unwrap_or_else(|error| {
            self.pause_after(&error);
            self.fail(error);
            true
        })
    }

    /// Stops a run that would only fail again. After a failure of the GPU, it can go on on the CPU.
    fn pause_after(&mut self, error: &Error) {
        if error.caused_by() != Cause::GpuFailure {
            self.set_paused(true);
        }
    }

    /// Returns the next generation at which the script stops the run or starts it again, in that order.
    /// A board that has been edited no longer loops, since that would leave the edits behind.
    fn script_ends(&self) -> [Option<u128>; 2] {
        let (now, script) = (&self.board.now, &self.document.script);
        [script.stop_after, script.loop_after.filter(|_| self.furthest.edits() == 0)].map(|after| {
            let end = now.initial.generation.saturating_add(after?);
            (end > now.generation && !self.run.paused).then_some(end)
        })
    }

    /// Returns the next generation at which a run to a generation should give the plot a sample.
    fn next_sample(&self) -> Option<u128> {
        let (now, pending) =
            (&self.board.now, self.run.pending_run.as_ref().filter(|_| self.run.paused)?);
        let spacing =
            ((pending.end - now.initial.generation) / SAMPLES_ON_THE_WAY).next_power_of_two();
        let cells = self.rule().grid().size().map_or(self.population, Size::area);
        let is_small = cells <= MAX_CELLS_OF_A_SMALL_BOARD;
        let spacing = if is_small { spacing } else { spacing.max(MIN_SPACING_ON_A_LARGE_BOARD) };
        now.generation.checked_add(spacing - now.generation.abs_diff(pending.start) % spacing)
    }

    pub(super) fn script_time(&self) -> ScriptTime {
        let now = &self.board.now;
        let waiting = self.run.waiting.filter(|&(generation, _)| generation == now.generation);
        let waited = waiting.map_or(0.0, |(_, since)| since.elapsed().as_secs_f64());
        ScriptTime { age: now.generation - now.initial.generation, waited }
    }

    /// Takes the pace of the script's next waypoint, and says whether the run must wait where it is.
    fn heed_the_waypoints(&mut self) -> bool {
        let (time, script) = (self.script_time(), self.document.script.clone());
        let waypoint = script.waypoint_at(time);
        if self.run.scripted_pace != (waypoint.steps_per_second, waypoint.stride) {
            self.run.follow_script(waypoint);
        }
        let must_wait = time.waited < script.pause_at(time.age);
        if must_wait {
            let generation = self.board.now.generation;
            self.run.waiting.take_if(|(earlier, _)| *earlier != generation);
            self.run.waiting.get_or_insert((generation, Instant::now()));
            self.run.pending_run = None;
            self.run.restart_clock();
        }
        must_wait
    }

    fn advance_due_frames(&mut self, budget: Duration) -> Result<bool> {
        if !self.run.paused && self.heed_the_waypoints() {
            return Ok(true);
        }
        let waypoint = self.document.script.next_waypoint_after(self.script_time().age);
        let waypoint = waypoint.map(|age| self.board.now.initial.generation.saturating_add(age));
        let ([stop, restart], sample) = (self.script_ends(), self.next_sample());
        let limit =
            [stop, restart, sample, waypoint].into_iter().flatten().min().unwrap_or(u128::MAX);
        let has_news = self.advance_up_to(limit, budget)?;
        let reached = Some(self.board.now.generation);
        if reached == sample {
            self.record_population()?;
        } else if reached == stop {
            self.pause_because("the pattern's script stops it here");
        } else if reached == restart {
            self.update_furthest();
            (self.run.pending_run, self.run.waiting) = (None, None);
            self.replay_then(self.board.now.back_at(0), |_, replayed| replayed)?;
        }
        Ok(has_news || reached == Some(limit))
    }

    fn advance_up_to(&mut self, limit: u128, budget: Duration) -> Result<bool> {
        let (run, from) = (&mut self.run, self.board.now.generation);
        let end = match &run.pending_run {
            Some(pending) => pending.end,
            None => from.saturating_add(
                run.stride * run.pacer.frames_due(Instant::now()).min(run.max_frames_at_once),
            ),
        };
        if end > from && run.began_at.is_none() {
            run.began_at = Some(self.board.now.clone());
        }
        let started = Instant::now();
        let done = self.board.advance_for(end.min(limit) - from, budget.min(SLICE))?;
        run.rate_meter.add(done);
        let took = run.stalled_for + started.elapsed();
        run.stalled_for = if done == 0 && end > from { took } else { Duration::ZERO };
        if run.stalled_for > LONGEST_STALL && self.board.simulation.engine().has_quadtrees() {
            (run.max_frames_at_once, run.stalled_for) =
                (run.max_frames_at_once.div_ceil(4), Duration::ZERO);
        }
        if run.pending_run.is_none() {
            // A frame that has been begun counts as done for the pacer, and is finished as a
            // pending run.
            let frames = done.div_ceil(run.stride).max((end > from && run.stride > 1).into());
            run.pacer.mark_done(frames);
            run.max_frames_at_once = match frames {
                0 => run.max_frames_at_once,
                _ if took > SLOW_STEP => frames,
                _ => MAX_FRAMES_AT_ONCE.min(2 * run.max_frames_at_once),
            };
            run.pending_run = Some(from..from.saturating_add(frames * run.stride));
        }
        run.pending_run.take_if(|pending| pending.end == from + done);
        Ok(done > 0 && (run.paused || run.pending_run.is_none()))
    }
}
