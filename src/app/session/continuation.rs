//! Commands that take more than one tick, and recovery from failures, which does too.

use super::Session;
use crate::app::history::{Moment, Replay};
use crate::{EngineKind, Error, Result};
use std::time::Duration;

/// The rest of a command: perhaps a replay, and then some code that learns how the replay went.
pub struct Continuation {
    replay: Option<Replay>,
    then: Box<AfterReplay>,
}

type AfterReplay = dyn FnOnce(&mut Session, Result<()>) -> Result<()>;

/// The next part of a command.
pub trait Next: FnOnce(&mut Session) -> Result<()> + 'static {}

impl<F: FnOnce(&mut Session) -> Result<()> + 'static> Next for F {}

impl Session {
    pub fn is_busy(&self) -> bool {
        self.continuation.is_some() || self.gpu_failure.is_some()
    }

    /// Takes the next step of the work that keeps the session busy. A replay runs for up to `budget`.
    pub fn resume(&mut self, budget: Duration) {
        let outcome = match self.continuation.take() {
            Some(continuation) => self.take_a_step(continuation, budget),
            None => self.gpu_failure.take().map_or(Ok(()), |error| self.move_to_the_cpu(error)),
        };
        outcome.unwrap_or_else(|error| self.refuse(error));
    }

    pub fn abandon_command(&mut self) {
        self.continuation = None;
    }

    fn take_a_step(&mut self, mut continuation: Continuation, budget: Duration) -> Result<()> {
        let replay = continuation.replay.as_mut();
        let is_over = replay.map_or(Ok(true), |replay| replay.resume(&mut self.board, budget));
        if let Ok(false) = is_over {
            self.continuation = Some(continuation);
            return Ok(());
        }
        // The replay's job must end before the next part begins one of its own.
        drop(continuation.replay);
        (continuation.then)(self, is_over.map(drop))
    }

    /// Leaves `next` for a later step, so that two long calls of the library do not share a tick.
    pub(super) fn defer(&mut self, next: impl Next) {
        let then = Box::new(|session: &mut Self, _| next(session));
        self.continuation = Some(Continuation { replay: None, then });
    }

    /// Begins a replay. `then` runs once it has arrived, failed or been cancelled. Cancelling is no
    /// error, and leaves the board at a moment on the way.
    pub(super) fn replay_then(
        &mut self,
        target: Moment,
        then: impl FnOnce(&mut Self, Result<()>) -> Result<()> + 'static,
    ) -> Result<()> {
        match Replay::begin(&mut self.board, target) {
            Ok(replay) => {
                self.continuation =
                    Some(Continuation { replay: Some(replay), then: Box::new(then) });
                Ok(())
            }
            Err(error) => then(self, Err(error)),
        }
    }

    /// Does `next`, but first makes the cells again if a failure has spoilt them.
    pub(super) fn repair_then(&mut self, next: impl Next) -> Result<()> {
        if self.board.cells_are_valid {
            return next(self);
        }
        self.replay_then(self.board.now.clone(), |session, repaired| {
            repaired.and_then(|()| next(session))
        })
    }

    /// Replays the board on the CPU. The run then goes on, unless the person had asked for the GPU.
    fn move_to_the_cpu(&mut self, error: Error) -> Result<()> {
        let was_forced = self.board.setup.forces_the_gpu();
        let report = move |session: &mut Self, moved: Result<()>| {
            match moved {
                Ok(()) if was_forced => {
                    session.pause_because(format!("error: {error}; the board is now on the CPU"));
                }
                Ok(()) => session.answer(format!("{error}; going on with the CPU")),
                Err(further) => {
                    let further = session.with_cure(&further);
                    session.pause_because(format!("error: {error}, and {further}"));
                }
            }
            Ok(())
        };
        self.board.setup = self.board.setup.clone().engine(EngineKind::Cpu);
        let now = self.board.now.clone();
        match self.board.restart_engine_for(&now) {
            Ok(()) => self.replay_then(now, report),
            Err(further) => report(self, Err(further)),
        }
    }
}
