//! The words and the log that the app leaves to its front.

use crate::{Cause, Rule, Simulation, Soup};

/// Supplies the parts of messages that name a front's own keys or flags, and keeps its log. By
/// default it adds nothing and logs nothing.
pub trait Messenger {
    /// Returns the end of an error's message, which says what would help.
    fn cure(&self, _cause: Cause) -> &'static str {
        ""
    }

    /// Describes how a pattern was changed to fit the board that has just been loaded.
    fn loading_warnings(&self, _board: &Simulation) -> Vec<String> {
        Vec::new()
    }

    /// Records a message that the status also shows.
    fn log(&self, _message: &str) {}

    /// Records a new soup, so that the person can make it again.
    fn log_soup(&self, _soup: &Soup, _rule: &Rule) {}

    /// Learns that the front has closed, so that only the log can still reach the person.
    fn front_has_closed(&mut self) {}
}

#[cfg(test)]
impl Messenger for () {}
