//! Copies of the board for a front that has no files: for a link, for a script, and to survive a reload.

use super::Session;
use crate::app::About;
use crate::app::history::{Moment, Origin};
use crate::app::jobs::Cancellable;
use crate::{Digest, Error, Result, Soup};
use std::sync::Arc;

/// A larger board is not copied after each edit, since drawing on it would become slow.
const MOST_BYTES_TO_KEEP: u128 = 4 << 20;

/// Says which drawing a front has last kept a copy of, if any.
#[derive(Default)]
pub struct KeptDrawing(Option<(Moment, Arc<About>)>);

/// What a front should do with its copy of the unsaved drawing.
#[derive(Debug, PartialEq)]
pub enum DrawingCopy {
    /// The drawing has been saved or discarded.
    Remove,
    /// These bytes are a pattern file of the board.
    Replace(Vec<u8>),
    /// There is drawing, but no copy of it can be made.
    TooLarge,
}

impl Session {
    /// The soup that the board began as, unless it has been edited since.
    pub fn plain_soup(&self) -> Option<&Soup> {
        match &self.board.now.initial.origin {
            Origin::Soup(soup) if self.board.now.edits() == 0 => Some(soup),
            _ => None,
        }
    }

    /// The bytes that saving to a file of this name would write.
    pub fn encode(&mut self, file_name: &str) -> Result<Vec<u8>> {
        self.check_cells()?;
        self.document.about.write_to(self.board.simulation.description_mut());
        self.jobs.run("copying", Cancellable::OnRequest, || self.board.simulation.encode(file_name))
    }

    pub fn digest(&mut self) -> Result<Digest> {
        self.check_cells()?;
        Ok(self.board.simulation.summary()?.digest)
    }

    fn check_cells(&self) -> Result<()> {
        let damaged = || Error::bad_input("an earlier failure has damaged the board; reset it");
        self.board.cells_are_valid.then_some(()).ok_or_else(damaged)
    }

    /// Treats the whole board as unsaved drawing, since it was opened from a copy of such drawing.
    pub fn note_restored(&mut self) {
        self.document.note_never_saved();
    }

    /// Says how a front's copy must change to match the unsaved drawing, if at all. The copy shows the
    /// board just after the latest edit, and not what a run has made of it since.
    pub fn update_kept_drawing(&mut self, kept: &mut KeptDrawing) -> Option<DrawingCopy> {
        self.update_furthest();
        if !self.has_unsaved_drawing() {
            return kept.0.take().map(|_| DrawingCopy::Remove);
        }
        let is_current = |(moment, about): &(Moment, Arc<About>)| {
            moment.has_the_edits_of(&self.furthest) && *about == self.document.about
        };
        let shows_every_edit = self.board.now.has_the_edits_of(&self.furthest);
        if kept.0.as_ref().is_some_and(is_current) || !shows_every_edit || self.drag.is_some() {
            return None;
        }
        kept.0 = Some((self.board.now.clone(), self.document.about.clone()));
        let name = if self.rule().grid().size().is_some() { ".cwb.gz" } else { ".mc.gz" };
        let bytes = self.board.simulation.bytes_to_copy();
        let copy = bytes.is_ok_and(|bytes| bytes <= MOST_BYTES_TO_KEEP).then(|| self.encode(name));
        Some(copy.and_then(Result::ok).map_or(DrawingCopy::TooLarge, DrawingCopy::Replace))
    }
}
