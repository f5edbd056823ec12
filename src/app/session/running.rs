//! Moving in time: running, stepping, going back, and undo.

use super::Session;
use crate::app::history::Moment;
use crate::app::plot::{Plot, Speedometer};
use crate::app::progress::Progress;
use crate::app::speed::{Metronome, Speed};
use crate::{EngineKind, ErrorKind, Result};
use std::fmt::Display;
use std::ops::Range;
use std::rc::Rc;
use std::time::{Duration, Instant};

/// How long a command may have to wait while the board advances.
const SLICE: Duration = Duration::from_millis(12);
/// HashLife shows nothing during a step, so a run asks it for fewer frames at once after this long.
const LONGEST_BLANK: Duration = Duration::from_millis(200);
const LONGEST_STRIDE: u128 = 1 << 64;

pub struct Run {
    pub paused: bool,
    pub stride: u128,
    /// Where undo returns to, once the board has moved on from there.
    pub began_at: Option<Moment>,
    metronome: Metronome,
    speedometer: Speedometer,
    /// The generations that are under way, which show only when all are done or if `paused`.
    errand: Option<Range<u128>>,
    /// Grows from 1 after each restart, so that a run that dies early stops soon after.
    most_frames_at_once: u128,
    /// The stepping since the generation last changed.
    blank: Duration,
}

impl Run {
    pub fn new(speed: Speed, paused: bool) -> Self {
        let (metronome, speedometer) = (Metronome::new(speed, Instant::now()), Speedometer::new());
        Self {
            paused,
            stride: 1,
            began_at: None,
            metronome,
            speedometer,
            errand: None,
            most_frames_at_once: 1,
            blank: Duration::ZERO,
        }
    }

    pub fn speed(&self) -> Speed {
        self.metronome.speed
    }

    pub fn rate(&self) -> f64 {
        if self.paused && self.errand.is_none() { 0.0 } else { self.speedometer.rate }
    }

    pub fn set_speed(&mut self, speed: Speed) {
        (self.metronome, self.speedometer) =
            (Metronome::new(speed, Instant::now()), Speedometer::new());
    }

    pub fn set_stride(&mut self, stride: u128) {
        (self.stride, self.most_frames_at_once) = (stride.clamp(1, LONGEST_STRIDE), 1);
        self.errand.take_if(|_| !self.paused);
    }

    /// Gives up a run to a generation, and says whether there was one.
    pub fn stop_short(&mut self) -> bool {
        self.errand.take_if(|_| self.paused).is_some()
    }

    pub fn start_afresh(&mut self) {
        (self.errand, self.most_frames_at_once) = (None, 1);
        self.set_speed(self.speed());
    }
}

impl Session {
    pub(super) fn set_paused(&mut self, paused: bool) {
        self.close_run();
        self.run.paused = paused;
        self.run.start_afresh();
    }

    pub(super) fn halt(&mut self, reason: impl Display) {
        self.set_paused(true);
        self.say(reason);
    }

    pub(super) fn step(&mut self) {
        let from = self.run.errand.as_ref().filter(|_| self.run.paused).map(|errand| errand.end);
        let generation = self.board.now.generation;
        // Steps in a row are one step of undo, as a run is.
        if !self.run.paused {
            self.set_paused(true);
        }
        self.run.errand = Some(generation..from.unwrap_or(generation).saturating_add(1));
        self.work(SLICE);
    }

    pub(super) fn go_to(&mut self, generation: u128) -> Result<()> {
        self.set_paused(true);
        let furthest = self.horizon.clone();
        if generation <= furthest.generation {
            return self.travel_undoably(&furthest.back_at(generation));
        }
        // The replay and the run beyond it are one step of undo.
        self.run.began_at = Some(self.board.now.clone());
        self.board.travel_to(&furthest)?;
        self.run.errand = (self.board.now == furthest).then_some(furthest.generation..generation);
        Ok(())
    }

    pub(super) fn step_back(&mut self) -> Result<()> {
        self.set_paused(true);
        self.travel_undoably(&self.board.now.back_at(self.board.now.generation.saturating_sub(1)))
    }

    pub(super) fn scrub(&mut self, generation: u128) -> Result<()> {
        self.set_paused(true);
        self.board.travel_to(&self.horizon.back_at(generation.min(self.horizon.generation)))
    }

    /// Goes forwards to the last edit, if the board stands before it.
    pub(super) fn go_to_drawing(&mut self) -> Result<()> {
        let last =
            self.horizon.last.as_ref().filter(|_| !self.board.now.has_the_edits_of(&self.horizon));
        let target = last.map(|link| self.horizon.at(link.before.generation));
        target.map_or(Ok(()), |target| self.travel_undoably(&target))
    }

    /// Makes the generations that have just been run one step of undo.
    pub(super) fn close_run(&mut self) {
        if let Some(start) = self.run.began_at.take().filter(|start| *start != self.board.now) {
            self.undos.remember(start);
        }
    }

    /// Makes whatever `act` does to the board one step of undo.
    pub(super) fn undoably<T>(&mut self, act: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.close_run();
        let before = self.board.now.clone();
        let outcome = act(self);
        if before != self.board.now {
            self.arrive_from(&before);
            self.undos.remember(before);
            let (undos, now) = (&self.undos, &self.board.now);
            self.board.checkpoints.retain(|moment| {
                undos.knows(&moment.world) || Rc::ptr_eq(&moment.world, &now.world)
            });
        }
        outcome
    }

    pub(super) fn travel_undoably(&mut self, target: &Moment) -> Result<()> {
        self.undoably(|session| session.board.travel_to(target))
    }

    pub(super) fn undo(&mut self, backwards: bool) -> Result<()> {
        self.set_paused(true);
        let stack = if backwards { &self.undos.past } else { &self.undos.future };
        let Some(target) = stack.last().cloned() else {
            self.say(if backwards {
                "there is nothing to undo"
            } else {
                "there is nothing to redo"
            });
            return Ok(());
        };
        let before = self.board.now.clone();
        let outcome = self.board.travel_to(&target);
        let (past, future) = (&mut self.undos.past, &mut self.undos.future);
        let (source, other) = if backwards { (past, future) } else { (future, past) };
        // A replay that was cancelled is a step of its own, so neither end is lost.
        source.pop_if(|_| self.board.now == target);
        other.extend((before != self.board.now).then(|| before.clone()));
        // An edit that has been undone is off the timeline, until it is redone.
        if self.board.now.generation == before.generation {
            self.horizon = self.board.now.clone();
        }
        self.arrive_from(&before);
        outcome
    }

    fn arrive_from(&mut self, before: &Moment) {
        let was_edited =
            before.generation == self.board.now.generation && before.leads_to(&self.board.now);
        if !was_edited {
            self.run.start_afresh();
        }
        self.stroke = None;
        if !Rc::ptr_eq(&before.world, &self.board.now.world) {
            self.plot = Plot::default();
            if before.world.rule.grid() != self.board.now.world.rule.grid() {
                self.selection = None;
                self.fit().unwrap_or_else(|error| self.fail(&error));
            }
        }
    }

    /// When [`work`](Self::work) will next have something to do, if ever.
    pub fn next_work(&self) -> Option<Instant> {
        match self.run.errand {
            _ if self.stroke.is_some() || self.waiting.is_some() => None,
            Some(_) => Some(Instant::now()),
            None => (!self.run.paused).then(|| self.run.metronome.next_beat()),
        }
    }

    /// How far a run to a generation has come.
    pub fn errand(&self) -> Option<Progress> {
        let errand = self
            .run
            .errand
            .as_ref()
            .filter(|errand| self.run.paused && errand.end - errand.start > 1)?;
        let share =
            (self.board.now.generation - errand.start) as f32 / (errand.end - errand.start) as f32;
        Some(Progress { what: "running", share })
    }

    /// Advances for a moment if generations are due, and says whether there is news.
    pub fn work(&mut self, budget: Duration) -> bool {
        if self.next_work().is_none() {
            return false;
        }
        let (run, from) = (&mut self.run, self.board.now.generation);
        let end = match &run.errand {
            Some(errand) => errand.end,
            None => from.saturating_add(
                run.stride * run.metronome.due(Instant::now()).min(run.most_frames_at_once),
            ),
        };
        if end > from && run.began_at.is_none() {
            run.began_at = Some(self.board.now.clone());
        }
        let started = Instant::now();
        let done = match self.board.advance_for(end - from, budget.min(SLICE)) {
            Ok(done) => done,
            Err(error) => {
                if error.kind() != ErrorKind::Device {
                    self.set_paused(true);
                }
                self.fail(&error);
                return true;
            }
        };
        run.speedometer.add(done);
        run.blank =
            if done == 0 && end > from { run.blank + started.elapsed() } else { Duration::ZERO };
        if run.blank > LONGEST_BLANK && self.board.simulation.engine() == EngineKind::HashLife {
            (run.most_frames_at_once, run.blank) =
                (run.most_frames_at_once.div_ceil(4), Duration::ZERO);
        }
        if run.errand.is_none() {
            // A frame that has been begun is paid for, and finished as an errand.
            let frames = done.div_ceil(run.stride).max((end > from && run.stride > 1).into());
            run.metronome.pay(frames);
            run.most_frames_at_once = run.most_frames_at_once.max(2 * frames).min(1 << 20);
            run.errand = Some(from..from.saturating_add(frames * run.stride));
        }
        run.errand.take_if(|errand| errand.end == from + done);
        done > 0 && (run.paused || run.errand.is_none())
    }
}
