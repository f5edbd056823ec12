//! Going to another generation on the timeline, or beyond its end.

use super::Session;
use crate::Result;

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

    pub(super) fn keep_pace(&mut self, age: u128) -> Result<()> {
        let generation = self.board.now.initial.generation.saturating_add(age);
        (self.run.paused, self.run.pending_run) = (true, None);
        let nearest = self.furthest.back_at(generation.min(self.furthest.generation));
        self.replay_then(nearest.clone(), move |session, replayed| {
            if session.board.now == nearest && nearest.generation < generation {
                session.run.pending_run = Some(nearest.generation..generation);
            }
            replayed
        })
    }

    pub(super) fn go_back_by(&mut self, generations: u128) -> Result<()> {
        self.set_paused(true);
        let target = self.board.now.back_at(self.board.now.generation.saturating_sub(generations));
        self.replay_undoably(target, |_| Ok(()))
    }

    pub(super) fn scrub(&mut self, generation: u128) -> Result<()> {
        self.set_paused(true);
        let target = self.furthest.back_at(generation.min(self.furthest.generation));
        self.replay_then(target, |_, replayed| replayed)
    }
}
