//! Going to another moment: the timeline, undo and redo.

use super::Session;
use super::continuation::Next;
use crate::Result;
use crate::app::history::Moment;
use crate::app::plot::Plot;
use std::rc::Rc;

impl Session {
    pub(super) fn go_to(&mut self, generation: u128) -> Result<()> {
        self.set_paused(true);
        if generation <= self.furthest.generation {
            return self.replay_undoably(self.furthest.back_at(generation), |_| Ok(()));
        }
        // The replay and the run beyond it are one step of undo.
        self.run.began_at = Some(self.board.now.clone());
        self.replay_then(self.furthest.clone(), move |session, replayed| {
            if replayed.is_ok() && session.board.now == session.furthest {
                session.run.pending_run = Some(session.furthest.generation..generation);
            }
            replayed
        })
    }

    pub(super) fn step_back(&mut self) -> Result<()> {
        self.set_paused(true);
        let target = self.board.now.back_at(self.board.now.generation.saturating_sub(1));
        self.replay_undoably(target, |_| Ok(()))
    }

    pub(super) fn scrub(&mut self, generation: u128) -> Result<()> {
        self.set_paused(true);
        let target = self.furthest.back_at(generation.min(self.furthest.generation));
        self.replay_then(target, |_, replayed| replayed)
    }

    /// Does `next`, but first goes forwards to the last edit if the board stands before it.
    pub(super) fn go_to_drawing_then(&mut self, next: impl Next) -> Result<()> {
        match &self.furthest.last {
            Some(link) if !self.board.now.has_the_edits_of(&self.furthest) => {
                self.replay_undoably(self.furthest.at(link.before.generation), next)
            }
            _ => next(self),
        }
    }

    /// Makes the generations that have just been run one step of undo.
    pub(super) fn end_undo_step(&mut self) {
        if let Some(start) = self.run.began_at.take().filter(|start| *start != self.board.now) {
            self.undos.remember(start);
        }
    }

    /// Makes whatever `act` does to the board one step of undo.
    pub(super) fn undoably<T>(&mut self, act: impl FnOnce(&mut Self) -> T) -> T {
        self.end_undo_step();
        let before = self.board.now.clone();
        let outcome = act(self);
        self.record_move_from(before);
        outcome
    }

    /// Replays to `target` as one step of undo, and then does `next` unless the replay has failed.
    pub(super) fn replay_undoably(&mut self, target: Moment, next: impl Next) -> Result<()> {
        self.end_undo_step();
        let before = self.board.now.clone();
        self.replay_then(target, |session, replayed| {
            session.record_move_from(before);
            replayed.and_then(|()| next(session))
        })
    }

    fn record_move_from(&mut self, before: Moment) {
        if before == self.board.now {
            return;
        }
        self.adjust_to_move_from(&before);
        self.undos.remember(before);
        let (undos, now) = (&self.undos, &self.board.now);
        self.board.checkpoints.retain(|moment| {
            undos.knows(&moment.initial) || Rc::ptr_eq(&moment.initial, &now.initial)
        });
    }

    pub(super) fn undo(&mut self, backwards: bool) -> Result<()> {
        self.set_paused(true);
        let stack = if backwards { &self.undos.past } else { &self.undos.future };
        let Some(target) = stack.last().cloned() else {
            self.say(format_args!(
                "there is nothing to {}",
                if backwards { "undo" } else { "redo" }
            ));
            return Ok(());
        };
        let before = self.board.now.clone();
        self.replay_then(target, move |session, replayed| {
            session.finish_undo(backwards, before);
            replayed
        })
    }

    fn finish_undo(&mut self, backwards: bool, before: Moment) {
        let (past, future) = (&mut self.undos.past, &mut self.undos.future);
        let (source, other) = if backwards { (past, future) } else { (future, past) };
        // A replay that was cancelled is a step of its own, so neither of its ends is lost.
        source.pop_if(|target| *target == self.board.now);
        other.extend((before != self.board.now).then(|| before.clone()));
        // An edit that has been undone is off the timeline, until it is redone.
        if self.board.now.generation == before.generation {
            self.furthest = self.board.now.clone();
        }
        self.adjust_to_move_from(&before);
    }

    /// Resets whatever belonged to the moment, the board or the grid that has been left.
    fn adjust_to_move_from(&mut self, before: &Moment) {
        let was_edited =
            before.generation == self.board.now.generation && before.leads_to(&self.board.now);
        if !was_edited {
            self.run.reset_pacing();
        }
        self.stroke = None;
        if !Rc::ptr_eq(&before.initial, &self.board.now.initial) {
            self.plot = Plot::default();
            if before.initial.rule.grid() != self.board.now.initial.rule.grid() {
                self.selection = None;
                self.fit().unwrap_or_else(|error| self.fail(error));
            }
        }
    }
}
