//! Undo and redo.

use super::Session;
use super::continuation::Next;
use super::selection::Selection;
use crate::Result;
use crate::app::Zoom;
use crate::app::document::Document;
use crate::app::history::{InitialState, Moment};
use crate::app::plot::Plot;
use std::rc::Rc;
use std::sync::Arc;

const MAX_UNDOS: usize = 1000;
/// Undo reaches back over only this many boards, since each origin may be a large pattern.
const MAX_BOARDS: usize = 8;

/// All that undo restores.
#[derive(Clone)]
pub struct Step {
    pub moment: Moment,
    pub selection: Option<Selection>,
    pub document: Document,
}

impl PartialEq for Step {
    fn eq(&self, other: &Self) -> bool {
        let selected = |step: &Self| step.selection.as_ref().map(|selection| selection.rect);
        self.moment == other.moment
            && selected(self) == selected(other)
            && Arc::ptr_eq(&self.document.about, &other.document.about)
    }
}

/// The steps that undo and redo return to, the nearest last.
#[derive(Default)]
pub struct Undos {
    pub past: Vec<Step>,
    pub future: Vec<Step>,
}

impl Undos {
    /// Records a step that the session has just left.
    fn remember(&mut self, step: Step) {
        self.future.clear();
        self.past.push(step);
        let boards = self.past.chunk_by(|a, b| Rc::ptr_eq(&a.moment.initial, &b.moment.initial));
        let kept: usize = boards.rev().take(MAX_BOARDS).map(<[_]>::len).sum();
        self.past.drain(..self.past.len() - kept.min(MAX_UNDOS));
    }

    fn knows(&self, initial: &Rc<InitialState>) -> bool {
        self.past.iter().chain(&self.future).any(|step| Rc::ptr_eq(&step.moment.initial, initial))
    }
}

impl Session {
    pub(super) fn current_step(&self) -> Step {
        let (selection, document) = (self.selection.clone(), self.document.clone());
        Step { moment: self.board.now.clone(), selection, document }
    }

    /// Makes the generations that have just been run one step of undo.
    pub(super) fn end_undo_step(&mut self) {
        if let Some(moment) = self.run.began_at.take().filter(|start| *start != self.board.now) {
            self.undos.remember(Step { moment, ..self.current_step() });
        }
    }

    /// Makes whatever `act` does one step of undo.
    pub(super) fn undoably<T>(&mut self, act: impl FnOnce(&mut Self) -> T) -> T {
        self.end_undo_step();
        let before = self.current_step();
        let outcome = act(self);
        self.record_move_from(before);
        outcome
    }

    /// Replays to `target` as one step of undo, and then does `next` unless the replay has failed.
    pub(super) fn replay_undoably(&mut self, target: Moment, next: impl Next) -> Result<()> {
        self.end_undo_step();
        let before = self.current_step();
        self.replay_then(target, |session, replayed| {
            session.record_move_from(before);
            replayed.and_then(|()| next(session))
        })
    }

    pub(super) fn record_move_from(&mut self, before: Step) {
        if before == self.current_step() {
            return;
        }
        self.adjust_to_move_from(&before.moment);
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
        let before = self.current_step();
        self.replay_then(target.moment.clone(), move |session, replayed| {
            session.finish_undo(backwards, before, target);
            replayed
        })
    }

    fn finish_undo(&mut self, backwards: bool, before: Step, target: Step) {
        // An edit that has been undone is off the timeline, until it is redone.
        if self.board.now.generation == before.moment.generation && self.board.now != before.moment
        {
            self.furthest = self.board.now.clone();
        }
        self.adjust_to_move_from(&before.moment);
        let has_arrived = self.board.now == target.moment;
        if Rc::ptr_eq(&self.board.now.initial, &target.moment.initial) {
            self.selection = target.selection;
            self.change_document(target.document);
        }
        let has_moved = has_arrived || self.board.now != before.moment;
        let (past, future) = (&mut self.undos.past, &mut self.undos.future);
        let (source, other) = if backwards { (past, future) } else { (future, past) };
        // A replay that was cancelled is a step of its own, so neither of its ends is lost.
        source.pop_if(|_| has_arrived);
        other.extend(has_moved.then_some(before));
    }

    /// Resets whatever belonged to the moment, the board or the grid that has been left.
    fn adjust_to_move_from(&mut self, before: &Moment) {
        let now = self.board.now.clone();
        let was_edited = before.generation == now.generation && before.leads_to(&now);
        if !was_edited {
            self.run.reset_pacing();
        }
        self.drag = None;
        if !Rc::ptr_eq(&before.initial, &now.initial) {
            self.plot = Plot::default();
        }
        if before.rule().grid() != now.rule().grid() {
            self.selection = None;
            self.fit(Zoom::Fit).unwrap_or_else(|error| self.fail(error));
        }
    }
}
