//! What a search has found. Findings add up to the same in any order, and so over threads, ranks and resumes.

use crate::analysis::Census;
use rangemap::RangeInclusiveSet;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// The soups that are kept for each object.
pub const SAMPLES: usize = 10;
/// The soups that are kept in each list of lifespans.
pub const RECORDS: usize = 3;

/// The result of a [`Search`](crate::Search). It names soups by their numbers, which
/// [`Search::name_of`](crate::Search::name_of) spells out.
// Checkpoints of every released version must resume, so a new field needs a default.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Findings {
    /// The objects of all soups.
    pub census: Census,
    /// For each apgcode, up to ten of the lowest-numbered soups that leave it.
    pub samples: BTreeMap<String, Vec<u64>>,
    /// The three small soups on the plane that took longest to settle.
    pub longest_lived: Vec<Lifespan>,
    /// The same among those that left nothing.
    pub latest_to_die: Vec<Lifespan>,
    /// The soups that have been counted, by their positions in the shard.
    #[serde(with = "pairs")]
    pub(crate) done: RangeInclusiveSet<u64>,
}

/// A soup, and the generation at which it [settles](crate::Simulation::run_until_stable).
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Lifespan {
    /// The soup's number.
    pub soup: u64,
    /// The generation.
    pub generations: u64,
}

impl Lifespan {
    /// Sorts the longest first, and among equals the lowest-numbered.
    pub(super) fn rank(&self) -> impl Ord + use<> {
        (Reverse(self.generations), self.soup)
    }
}

pub fn add_records(records: &mut Vec<Lifespan>, more: &[Lifespan]) {
    records.extend(more);
    records.sort_unstable_by_key(Lifespan::rank);
    records.dedup();
    records.truncate(RECORDS);
}

impl Findings {
    /// Adds the findings of other soups of the same search.
    pub fn merge(&mut self, other: Self) {
        self.census.merge(&other.census);
        for (code, more) in other.samples {
            let samples = self.samples.entry(code).or_default();
            samples.extend(more);
            samples.sort_unstable();
            samples.truncate(SAMPLES);
        }
        add_records(&mut self.longest_lived, &other.longest_lived);
        add_records(&mut self.latest_to_die, &other.latest_to_die);
        self.done.extend(other.done);
    }
}

/// Each range is written as its first and its last number. The set's own reader panics if they are reversed.
mod pairs {
    use rangemap::RangeInclusiveSet as Set;
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

    pub fn serialize<S: Serializer>(set: &Set<u64>, to: S) -> Result<S::Ok, S::Error> {
        Vec::from_iter(set.iter().map(|range| (range.start(), range.end()))).serialize(to)
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Set<u64>, D::Error> {
        let range = |(first, last)| (first <= last).then_some(first..=last);
        let ranges = Vec::deserialize(from)?.into_iter().map(range).collect::<Option<_>>();
        ranges.ok_or_else(|| D::Error::custom("a range is reversed"))
    }
}
