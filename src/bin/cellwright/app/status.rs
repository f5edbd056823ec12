//! What the program says about itself.

use super::Speed;
use cellwright::{EngineKind, Rule};
use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub struct Status {
    pub generation: u128,
    pub population: u128,
    pub paused: bool,
    pub speed: Speed,
    pub rule: Rule,
    pub engine: EngineKind,
    pub message: Option<String>,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "generation {} | population {} | ", self.generation, self.population)?;
        if self.paused {
            f.write_str("paused | ")?;
        }
        if let Some(message) = &self.message {
            write!(f, "{message} | ")?;
        }
        write!(f, "{} | {} | {}", self.speed, self.rule, self.engine)
    }
}
