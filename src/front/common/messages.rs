//! What the window and the terminal add to the app's messages, and their log on standard error.

use super::console;
use crate::app::Messenger;
use crate::{Cause, Rule, Simulation, Soup};

pub struct Messages {
    /// The front's own cures. It can leave the rest to [`common_cure`].
    pub cure: fn(Cause) -> &'static str,
    /// Whether messages also go to standard error, which they must not while that is the screen.
    pub logs: bool,
}

/// Returns the end of an error's message, for the causes whose cure is the same in both fronts.
pub fn common_cure(cause: Cause) -> &'static str {
    match cause {
        Cause::UnsuitableEngine | Cause::FiniteGridForHashLife => "; restart without --engine",
        Cause::AnimationOfAPattern => {
            "; save as .rle, or record one with `cellwright run --record`"
        }
        Cause::RuleTableInFile => "; restart on the file with --rule to run its cells",
        Cause::UnknownRule => "; open or paste its rule file first",
        Cause::QuadtreeMemory => "; restart with a larger --memory",
        _ => "",
    }
}

impl Messenger for Messages {
    fn cure(&self, cause: Cause) -> &'static str {
        (self.cure)(cause)
    }

    fn loading_warnings(&self, board: &Simulation) -> Vec<String> {
        console::loading_warnings(board)
    }

    fn log(&self, message: &str) {
        if self.logs {
            console::note(message);
        }
    }

    fn log_soup(&self, soup: &Soup, rule: &Rule) {
        self.log(&format!("soup: {}", console::soup_flags(soup, rule)));
    }

    fn front_has_closed(&mut self) {
        self.logs = true;
    }
}
