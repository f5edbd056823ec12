//! Copies of the board for a front that has no files: for a link, and for a script.

use super::Session;
use crate::app::About;
use crate::app::history::Origin;
use crate::app::jobs::Cancellable;
use crate::{Digest, Error, Result, Soup};

impl Session {
    /// The soup that the board began as, unless it has been edited or described since.
    pub fn plain_soup(&self) -> Option<&Soup> {
        match &self.board.now.initial.origin {
            Origin::Soup(soup)
                if self.board.now.edits() == 0 && *self.document.about == About::default() =>
            {
                Some(soup)
            }
            _ => None,
        }
    }

    /// The bytes that saving to a file of this name would write.
    pub fn encode(&mut self, file_name: &str) -> Result<Vec<u8>> {
        self.check_cells()?;
        self.document.write_about_to(&mut self.board.simulation)?;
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
}
