//! What a search has found. Findings add up to the same in any order, and so over threads, ranks and resumes.

use super::verdict::Fates;
use crate::analysis::Census;
use rangemap::RangeInclusiveSet;
use rustc_hash::FxHashSet;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// The soups that are kept for each object.
pub const SAMPLES: usize = 10;
/// The soups that are kept in each list of lifespans.
pub const RECORDS: usize = 3;

/// The result of a [`Search`](crate::Search) or a [`ListSearch`](crate::ListSearch). It names soups by their
/// numbers, which [`Search::name_of`](crate::Search::name_of) spells out, and likewise a list's entries.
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
    /// How the boards have ended. A checkpoint of version 1 does not say that of its soups, so they are left out.
    #[serde(default)]
    pub fates: Fates,
    /// The boards that a GPU has handed back to the cores.
    #[serde(default)]
    pub finished_on_cpu: u64,
    /// The text of each entry that is a sample or has a record, by its number.
    #[serde(default)]
    pub entries: BTreeMap<u64, String>,
    /// The text of each entry that has passed the [filter](crate::ListSearch::filter). Take them out as they come,
    /// if there may be too many to keep.
    #[serde(default)]
    pub passed: BTreeMap<u64, String>,
    /// What is wrong with each entry that could not be counted. These may be taken out too.
    #[serde(default)]
    pub errors: BTreeMap<u64, String>,
    /// How many entries could not be counted.
    #[serde(default)]
    pub bad_entries: u64,
    /// The boards that have been dealt with, by their positions in the shard.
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
            samples.dedup();
            samples.truncate(SAMPLES);
        }
        add_records(&mut self.longest_lived, &other.longest_lived);
        add_records(&mut self.latest_to_die, &other.latest_to_die);
        self.done.extend(other.done);
        self.fates.merge(other.fates);
        self.finished_on_cpu += other.finished_on_cpu;
        self.bad_entries += other.bad_entries;
        self.passed.extend(other.passed);
        self.errors.extend(other.errors);
        if !other.entries.is_empty() {
            self.entries.extend(other.entries);
            self.drop_unused_entries();
        }
    }

    /// The boards that were counted, and the entries that could not be.
    #[cfg(feature = "cli")]
    pub(crate) fn dealt_with(&self) -> u64 {
        self.census.boards.saturating_add(self.bad_entries)
    }

    /// Drops the texts that are no longer needed.
    fn drop_unused_entries(&mut self) {
        let records = self.longest_lived.iter().chain(&self.latest_to_die).map(|it| it.soup);
        let used: FxHashSet<_> = self.samples.values().flatten().copied().chain(records).collect();
        self.entries.retain(|number, _| used.contains(number));
    }

    /// Names each object afresh. Version 1 of the checkpoint spelled the states of Generations bit by bit, and
    /// had other periods in rules that alternate, and on a background that blinks.
    #[cfg(feature = "cli")]
    pub(crate) fn renew_codes_of_version_1(&mut self, rule: &crate::Rule) -> crate::Result<()> {
        use crate::error::{Error, quote};
        use crate::format::apgcode::{self, Layers};

        let rule = rule.plain().with_grid(crate::Grid::PLANE);
        if !rule.transition().has_dying_states() && !rule.transition().has_even_cycles() {
            return Ok(());
        }
        let mut old_samples = std::mem::take(&mut self.samples);
        for (old, count) in std::mem::take(&mut self.census.objects) {
            let soups = old_samples.remove(&old).unwrap_or_default();
            let mut code = old.clone();
            if let Some(period) = apgcode::period_of(&old) {
                let cells = apgcode::read_layers(&old, &rule, Layers::BitsOfTheState)?;
                let damaged = || Error::bad_input(format_args!("{} is no object", quote(&old)));
                code =
                    cells.identify(period.saturating_mul(2))?.ok_or_else(damaged)?.apgcode().into();
            }
            let mut one = Self::default();
            one.census.objects.insert(code.clone(), count);
            one.samples.insert(code, soups);
            self.merge(one);
        }
        Ok(())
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
