//! What the soups of a search say of their rule.

use std::fmt;

/// A rule explodes once one in so many of its soups does not settle. Even Life has such soups, but only one in 100,000.
const SOUPS_PER_GROWTH: u64 = 10;

/// How the boards of a search have ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Fates {
    /// Those that left nothing.
    pub died: u64,
    /// Those that settled, and left something.
    pub settled: u64,
    /// Those with a code of growth, and those that had not settled by the cap.
    pub grew: u64,
}

/// What a rule does with soups.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum RuleVerdict {
    /// It does not explode, and most soups leave nothing.
    Dies,
    /// It neither explodes nor dies.
    Settles,
    /// At least one soup in ten does not settle.
    Explodes,
}

impl Fates {
    /// The boards of all three fates.
    pub fn total(&self) -> u64 {
        self.died.saturating_add(self.settled).saturating_add(self.grew)
    }

    /// There is none without a board.
    pub fn verdict(&self) -> Option<RuleVerdict> {
        match self.total() {
            0 => None,
            total if self.grew >= total.div_ceil(SOUPS_PER_GROWTH) => Some(RuleVerdict::Explodes),
            total if self.died > total / 2 => Some(RuleVerdict::Dies),
            _ => Some(RuleVerdict::Settles),
        }
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.died += other.died;
        self.settled += other.settled;
        self.grew += other.grew;
    }
}

impl fmt::Display for RuleVerdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Dies => "dies",
            Self::Settles => "settles",
            Self::Explodes => "explodes",
        })
    }
}
