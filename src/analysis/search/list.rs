//! Asking the same of every entry of a list.

use super::entry::{Entry, EntryReader};
use super::filter::Filter;
use super::findings::Findings;
use super::identifier::{Identified, Identifier};
use super::on_gpu::Job;
use super::plan::{DEFAULT_CAP, SearchPlan, parts_of};
use super::running::in_rounds;
use crate::analysis::boards::{Emit, Shard};
use crate::error::Result;
use crate::rule::Rule;
use crate::simulation::{Options, Setup};
use std::collections::BTreeMap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

/// If so many entries at a list's start are all bad, its rule is taken to be Life.
const MAX_ENTRIES_TRIED_FOR_A_RULE: usize = 1000;
/// The entries in a round, for a census and for identifying. The first passes on few of its entries.
const CENSUS_ROUND: u64 = 1 << 24;
const IDENTIFYING_ROUND: u64 = 1 << 18;

/// A census of many patterns, or what each one is, on all cores and on a GPU. The entries stream through, so
/// a long list takes no more memory than a short one.
///
/// ```
/// use cellwright::{Findings, List, ListSearch, Options, Progress};
///
/// let list = List::read("3o!\nxq4_153\n4o!".as_bytes(), Progress::new());
/// let mut findings = Findings::default();
/// ListSearch::new(Options::new()).census(list, &mut findings, |_| ())?;
/// assert_eq!(findings.entries[&findings.samples["xs6_696"][0]], "4o!");
/// # Ok::<(), cellwright::Error>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct ListSearch {
    options: Options,
    cap: u128,
    shard: Shard,
    filter: Option<Filter>,
    /// The options' rule, or else that of the first entry.
    rule: OnceLock<Rule>,
    /// Errors number the entries over all calls.
    identified: AtomicU64,
}

impl ListSearch {
    /// A rule in the options replaces that of every entry.
    pub fn new(options: Options) -> Self {
        Self {
            options,
            cap: DEFAULT_CAP,
            shard: Shard::WHOLE,
            filter: None,
            rule: OnceLock::new(),
            identified: 0.into(),
        }
    }

    /// Counts an entry as it stands if it has not settled after so many generations. The default is a million.
    pub fn cap(self, generations: u128) -> Self {
        Self { cap: generations, ..self }
    }

    /// Makes a census put the entries that pass into [`Findings::passed`].
    pub fn filter(self, filter: impl Into<Option<Filter>>) -> Self {
        Self { filter: filter.into(), ..self }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// Adds the census of some more entries to `findings`, and shows those to `on_progress` each time. The entries
    /// are numbered from 0, over all calls. One that is bad, or is in another rule than the first, goes into
    /// [`Findings::errors`].
    pub fn census(
        &self,
        entries: impl Iterator<Item = Result<Entry>> + Send,
        findings: &mut Findings,
        mut on_progress: impl FnMut(&mut Findings),
    ) -> Result<()> {
        let first = findings.done.last().map_or(0, |range| range.end() + 1);
        let (setup, expected) = (Setup::new(self.options.clone()), entries.size_hint().0 as u64);
        self.count(
            &setup,
            entries,
            expected,
            |position| Some(first + position),
            |more| {
                findings.merge(more);
                on_progress(findings);
                Ok(())
            },
        )
    }

    /// Takes the census of the entries of this shard. `place` gives each one's position in the findings, or
    /// leaves it out.
    pub(crate) fn count(
        &self,
        setup: &Setup,
        entries: impl Iterator<Item = Result<Entry>> + Send,
        expected: u64,
        place: impl Fn(u64) -> Option<u64> + Send,
        mut sink: impl FnMut(Findings) -> Result<()>,
    ) -> Result<()> {
        let (rule, entries) = self.with_its_rule(entries)?;
        let mut plan = SearchPlan::of_entries(rule.plain(), self.cap, self.shard);
        plan.filter = self.filter.as_ref().map(|filter| filter.in_rule(&plan.rule)).transpose()?;
        let shard = self.shard;
        let placed = (0..).zip(entries).filter_map(move |(number, entry)| match entry {
            Ok(entry) => Some(Ok((place(shard.position_of(number)?)?, entry))),
            Err(error) => Some(Err(error)),
        });
        in_rounds(parts_of(placed), expected, CENSUS_ROUND, |parts, boards| {
            plan.count(setup, parts, boards, &mut sink)
        })
    }

    /// Finds the [behaviour](crate::Pattern::behaviour) of each entry, in its own rule. `sink` gets some at a
    /// time, in their order.
    pub fn identify(
        &self,
        entries: impl Iterator<Item = Result<Entry>> + Send,
        generations: u64,
        mut sink: impl FnMut(Vec<Identified>) -> Result<()>,
    ) -> Result<()> {
        let (setup, expected) = (Setup::new(self.options.clone()), entries.size_hint().0 as u64);
        let (rule, entries) = self.with_its_rule(entries)?;
        let plan = SearchPlan::of_entries(rule.plain(), DEFAULT_CAP, Shard::WHOLE);
        let mut next = self.identified.load(Ordering::Relaxed);
        let placed = (next..).zip(entries).map(|(number, entry)| Ok((number, entry?)));
        let new_worker = |setup| {
            let mut identifier = Identifier::new(&plan, setup, generations);
            move |job: Result<Job>, emit: &mut Emit<_>| identifier.run(&job?, emit)
        };
        let mut waiting = BTreeMap::new();
        in_rounds(parts_of(placed), expected, IDENTIFYING_ROUND, |parts, boards| {
            plan.run(&setup, parts, boards, new_worker, |(first, found): (u64, Vec<Identified>)| {
                waiting.insert(first, found);
                while let Some(found) = waiting.remove(&next) {
                    next += found.len() as u64;
                    self.identified.store(next, Ordering::Relaxed);
                    sink(found)?;
                }
                Ok(())
            })
        })
    }

    /// The text with which another list gives an entry, in the rule in which it runs here.
    pub fn text_of(&self, entry: &Entry) -> Result<String> {
        EntryReader::new(&Setup::new(self.options.clone())).text(entry)
    }

    /// The list's rule, and all of its entries.
    pub(crate) fn with_its_rule<Entries: Iterator<Item = Result<Entry>>>(
        &self,
        mut entries: Entries,
    ) -> Result<(Rule, impl Iterator<Item = Result<Entry>> + use<Entries>)> {
        let (reader, mut tried) = (EntryReader::new(&Setup::new(self.options.clone())), Vec::new());
        let mut own = self.rule.get().cloned();
        while own.is_none()
            && tried.len() < MAX_ENTRIES_TRIED_FOR_A_RULE
            && let Some(entry) = entries.next().transpose()?
        {
            own = reader.pattern(&entry).ok().map(|pattern| pattern.rule().clone());
            tried.push(Ok(entry));
        }
        let rule = self.options.resolve(&own.unwrap_or_default())?;
        Ok((self.rule.get_or_init(|| rule).clone(), tried.into_iter().chain(entries)))
    }
}
