//! Keeping a copy of each unsaved drawing in the front's [store](crate::app::DrawingStore).

use super::Session;
use crate::app::KeptDrawing;
use crate::app::document::Attempt;
use crate::app::drawings::{self, Drawing};
use crate::app::history::simulation_at;
use crate::app::jobs::Cancellable;
use crate::runtime::IN_A_BROWSER;
use crate::{Cause, Error, Result};
use web_time::{Duration, Instant};

const MAX_COPY_BYTES: u128 = if IN_A_BROWSER { 64 << 20 } else { 256 << 20 };
/// Drawing would become slow if a larger board were copied after each edit.
const MAX_BYTES_TO_COPY_AT_ONCE: u128 = 4 << 20;
const WAIT_BEFORE_A_LARGE_COPY: Duration = Duration::from_secs(2);

impl Session {
    /// Brings the copies up to date, unless a stroke or a command is under way. A large board waits until
    /// [`next_copy_at`](Self::next_copy_at), and gives way to any command.
    pub fn keep_drawings(&mut self) {
        if self.drag.is_some() || self.is_busy() || self.has_quit {
            return;
        }
        let changed = self.drawings_to_copy();
        if changed.is_empty() {
            self.large_copy_due_at = None;
            return self.remove_needless_copies();
        }
        let after_a_wait = Some(Instant::now() + WAIT_BEFORE_A_LARGE_COPY);
        let is_large = |bytes| bytes > MAX_BYTES_TO_COPY_AT_ONCE;
        match self.large_copy_due_at {
            Some(due_at) if Instant::now() < due_at => {}
            Some(_) => {
                self.copy_drawings(changed, Cancellable::OnAnyCommand);
                let was_cancelled = !self.drawings_to_copy().is_empty();
                self.large_copy_due_at = after_a_wait.filter(|_| was_cancelled);
            }
            None if self.board.simulation.bytes_to_copy().is_ok_and(is_large) => {
                self.large_copy_due_at = after_a_wait;
            }
            None => self.copy_drawings(changed, Cancellable::OnRequest),
        }
    }

    pub fn next_copy_at(&self) -> Option<Instant> {
        self.large_copy_due_at.filter(|_| self.drag.is_none() && !self.has_quit)
    }

    /// Brings the copies up to date before the board is left. It also makes those that have failed or gone missing.
    pub fn keep_drawings_now(&mut self) {
        for attempt in self.document.attempts().iter_mut() {
            attempt.has_succeeded &= attempt.copy.as_ref().is_some_and(KeptDrawing::exists);
        }
        let mut unkept = self.drawings_to_keep();
        unkept.retain(|drawing| !self.is_kept(drawing));
        self.copy_drawings(unkept, Cancellable::OnRequest);
        self.large_copy_due_at = None;
    }

    fn drawings_to_keep(&self) -> Vec<Drawing> {
        match self.drawing_store {
            Some(_) => self.document.drawings_to_keep().into_iter().cloned().collect(),
            None => Vec::new(),
        }
    }

    /// The drawings that have changed since the last attempt to keep them.
    fn drawings_to_copy(&self) -> Vec<Drawing> {
        let (mut drawings, attempts) = (self.drawings_to_keep(), self.document.attempts());
        drawings.retain(|drawing| !attempts.iter().any(|attempt| attempt.drawing == *drawing));
        drawings
    }

    fn is_kept(&self, drawing: &Drawing) -> bool {
        self.document.attempts().iter().any(|it| it.has_succeeded && it.drawing == *drawing)
    }

    /// Whether some drawing is neither in a file nor in the store.
    pub(super) fn has_unkept_drawing(&self) -> bool {
        !self.document.unsaved_drawings().into_iter().all(|drawing| self.is_kept(drawing))
    }

    fn copy_of(&self, drawing: &Drawing) -> Option<KeptDrawing> {
        let attempts = self.document.attempts();
        attempts.iter().find(|attempt| attempt.drawing.id == drawing.id)?.copy.clone()
    }

    /// The copies of this board's drawings. That of the [current](drawings::current) one comes first.
    pub(super) fn own_copies(&self) -> Vec<KeptDrawing> {
        let all = self.document.drawings_to_keep();
        let current = drawings::current(&all, &self.board.now).map(|drawing| drawing.id);
        let mut copies: Vec<_> = all.iter().filter_map(|drawing| self.copy_of(drawing)).collect();
        copies.sort_by_key(|copy| Some(copy.id) != current);
        copies
    }

    fn copy_drawings(&mut self, drawings: Vec<Drawing>, cancellable: Cancellable) {
        let Some(store) = self.drawing_store.clone() else { return };
        for drawing in drawings {
            let (earlier, jobs) = (self.copy_of(&drawing), self.jobs.clone());
            let made = jobs.run("keeping the drawing", cancellable, || {
                let (extension, content) = self.encode_drawing(&drawing)?;
                KeptDrawing::write(&store, drawing.id, (extension, &content), earlier.as_ref())
            });
            match &made {
                Ok(_) => {}
                Err(error) if error.caused_by() == Cause::Cancelled => return,
                Err(error) => self.say(format_args!(
                    "warning: the drawing cannot be kept ({error}); save it as a file"
                )),
            }
            let mut attempts = self.document.attempts();
            attempts.retain(|attempt| attempt.drawing.id != drawing.id);
            let has_succeeded = made.is_ok();
            attempts.push(Attempt { drawing, has_succeeded, copy: made.ok().or(earlier) });
        }
        self.remove_needless_copies();
    }

    /// Returns the extension and the content of a file of the drawing.
    fn encode_drawing(&mut self, drawing: &Drawing) -> Result<(&'static str, Vec<u8>)> {
        let mut second_board;
        let simulation = if self.board.cells_are_valid && drawing.is_shown_at(&self.board.now) {
            &mut self.board.simulation
        } else {
            second_board = simulation_at(&mut self.board, &drawing.moment)?;
            &mut second_board
        };
        if simulation.bytes_to_copy()? > MAX_COPY_BYTES {
            let limit = MAX_COPY_BYTES >> 20;
            return Err(Error::past_a_limit(format_args!("its cells take over {limit} MiB")));
        }
        let extension = if simulation.grid().size().is_some() { "cwb" } else { "mc" };
        self.document.write_about_to(simulation)?;
        Ok((extension, simulation.encode(&format!(".{extension}"))?))
    }

    /// Removes the copies of the drawings that have been saved or undone.
    fn remove_needless_copies(&mut self) {
        let needed = self.document.drawings_to_keep();
        self.remove_copies(|drawing| needed.iter().all(|it| it.id != drawing.id));
    }

    /// A drawing that was reopened stays in the store, since an answer about this board must not cost earlier work.
    pub(super) fn remove_discarded_copies(&mut self) {
        self.remove_copies(|drawing| !drawing.was_reopened);
    }

    fn remove_copies(&self, is_unwanted: impl Fn(&Drawing) -> bool) {
        for attempt in self.document.attempts().extract_if(.., |it| is_unwanted(&it.drawing)) {
            if let Some(copy) = attempt.copy {
                copy.remove();
            }
        }
    }
}
