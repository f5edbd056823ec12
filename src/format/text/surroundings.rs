//! Noticing another pattern in the text around the one that is read.

use super::tags::after;
use super::{fence, has_words};
use crate::error::Error;

pub fn second_pattern() -> Error {
    Error::bad_input("a second pattern starts here; give each its own file")
}

/// Whether one of LifeViewer's scripts, `[[ ... ]]`, is open after this line.
pub fn ends_in_a_script(line: &str, was_open: bool) -> bool {
    match (line.rfind("[["), line.rfind("]]")) {
        (None, None) => was_open,
        (opening, closing) => opening > closing,
    }
}

/// Follows the lines above or below a pattern. Comments, scripts and rule tables may hold what looks
/// like cells, and that is no other pattern.
pub struct Surroundings {
    /// Whether a line is the signature of some format.
    pub is_signature: fn(&str) -> bool,
    is_surely_cells: fn(&str) -> bool,
    section: Section,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Section {
    Prose,
    Script,
    /// The text below `@RULE`, which may quote a whole pattern as an example.
    RuleDescription,
    RuleTable,
}

impl Surroundings {
    pub fn new(is_signature: fn(&str) -> bool, is_surely_cells: fn(&str) -> bool) -> Self {
        Self { is_signature, is_surely_cells, section: Section::Prose }
    }

    /// Takes the next line, and says whether it is a part of another pattern.
    pub fn is_a_pattern(&mut self, line: &str) -> bool {
        let line = fence::split_at_opening(line, has_words).map_or(line, |(_, code)| code).trim();
        let found = match self.section {
            Section::RuleDescription => false,
            Section::Script | Section::RuleTable => (self.is_signature)(line),
            Section::Prose => (self.is_signature)(line) || (self.is_surely_cells)(line),
        };
        self.section = match self.section {
            _ if after(line, "@RULE ").is_some() => Section::RuleDescription,
            Section::RuleDescription if line.starts_with('@') => Section::RuleTable,
            Section::RuleDescription | Section::RuleTable => self.section,
            section if ends_in_a_script(line, section == Section::Script) => Section::Script,
            _ => Section::Prose,
        };
        found
    }
}
