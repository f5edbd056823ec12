//! Checking the states in a file against its rule.

use crate::error::{Error, Result, quote};
use crate::format::check_state;
use crate::rule::Rule;

/// Checks each state in a file against the file's rule, or the rule that stands in for it.
pub struct StateCheck {
    pub rule: Rule,
    /// The file's own rule, if it is not supported and `rule` stands in for it.
    pub(super) unsupported: Option<String>,
    /// Whether `rule` is LifeHistory, standing in for another rule whose odd states are alive.
    pub(super) keeps_only_parity: bool,
}

impl StateCheck {
    /// The state to store for one that the file gives.
    pub fn check(&self, state: u32) -> Result<u8> {
        check_state(state, &self.rule).or_else(|refusal| match &self.unsupported {
            None => Err(refusal),
            // The conversion will keep only whether a cell is alive, so any state of the same
            // parity will do.
            Some(_) if self.keeps_only_parity => Ok(if state % 2 == 1 { 3 } else { 4 }),
            Some(name) => Err(Error::bad_input(format_args!(
                "state {state} cannot be converted to {}, since the file's rule {} is not \
                 supported, and so its live states are not known",
                self.rule,
                quote(name)
            ))),
        })
    }
}
