//! Searching many boards: their census, the boards that left each object, and the longest-lived.
//!
//! The boards are numbered soups, or *entries*, which come from a `list` or from `collisions`. A `plan` cuts
//! them into *parts*, and each core has a `worker`, whose *job* is some parts. Small boards on the plane run in a
//! *batch*, on the CPU (`on_cpu`) or on the GPU (`on_gpu`). A batch counts a board only when it has proof that
//! it has settled, and otherwise leaves it to an `ordinary` one. `settling.rs` says why all three give the same counts.

mod batches;
mod clusters;
mod collisions;
mod confirm;
mod entry;
mod filter;
mod findings;
mod flight;
mod identifier;
mod list;
mod on_cpu;
mod on_gpu;
mod ordinary;
mod pacing;
mod plan;
mod running;
mod ships;
mod verdict;
mod worker;

#[cfg(test)]
mod tests;

pub use collisions::{CollisionLimits, Collisions};
pub use entry::{Entry, List};
pub use filter::Filter;
#[cfg(feature = "cli")]
pub use findings::SAMPLES;
pub use findings::{Findings, Lifespan};
pub use identifier::Identified;
pub use list::ListSearch;
pub use verdict::{Fates, RuleVerdict};

use super::{Census, Shard};
use crate::batch::Soups;
use crate::error::{Error, Result, quote};
use crate::famous::rule_name;
use crate::pattern::catagolue::Symmetry;
use crate::pattern::soup::Soup;
use crate::rule::Rule;
use crate::simulation::{Options, Setup};
use plan::{DEFAULT_CAP, SearchPlan};
use rand::distr::{Alphanumeric, SampleString};

const LONGEST_ROOT: usize = 100;

/// A census of a numbered series of soups, on all cores and on a GPU.
///
/// ```
/// use cellwright::{Options, Search};
///
/// let search = Search::of_catagolue("C1".parse()?, "k_cellwright", Options::new())?;
/// let tubs = &search.run(3)?.samples["xs4_252"];
/// assert_eq!(search.name_of(tubs[0])?, "C1/k_cellwright2/b3s23");
/// # Ok::<(), cellwright::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Search {
    soups: Soups,
    options: Options,
    cap: u128,
    shard: Shard,
}

impl Search {
    /// Catagolue's soups, whose names are `root` followed by a number from 0. A root has up to 100 letters,
    /// digits, `_` and `-`.
    pub fn of_catagolue(symmetry: Symmetry, root: &str, options: Options) -> Result<Self> {
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_-".contains(c);
        if root.len() > LONGEST_ROOT || !root.chars().all(is_allowed) {
            return Err(Error::bad_input(format_args!(
                "{} is no root; use up to {LONGEST_ROOT} letters, digits, _ and -",
                quote(root)
            )));
        }
        Ok(Self::new(Soups::Catagolue { symmetry, root: root.into() }, options))
    }

    /// Soups like this one, whose seeds count up from its own.
    pub fn of_seeds(first: Soup, options: Options) -> Self {
        Self::new(Soups::Seeded(first), options)
    }

    fn new(soups: Soups, options: Options) -> Self {
        Self { soups, options, cap: DEFAULT_CAP, shard: Shard::WHOLE }
    }

    /// A random root in Catagolue's usual form, which nobody is likely to have searched.
    pub fn fresh_root() -> String {
        format!("k_{}", Alphanumeric.sample_string(&mut rand::rng(), 12))
    }

    /// Counts a soup as it stands if it has not settled after so many generations. The default is a million.
    pub fn cap(self, generations: u128) -> Self {
        Self { cap: generations, ..self }
    }

    /// Runs only a share of the soups.
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// A name for [`Pattern::named`](crate::Pattern::named), or for a seeded soup the flag `--seed N`.
    pub fn name_of(&self, number: u64) -> Result<String> {
        Ok(self.namer()?(number))
    }

    pub(crate) fn namer(&self) -> Result<impl Fn(u64) -> String> {
        let rule = rule_name(&self.options.resolve(&Rule::life())?);
        Ok(move |number: u64| match &self.soups {
            Soups::Seeded(first) => format!("--seed {}", first.seed().wrapping_add(number)),
            Soups::Catagolue { symmetry, root } => format!("{symmetry}/{root}{number}/{rule}"),
        })
    }

    pub(crate) fn plan(&self, soups: u64) -> Result<SearchPlan> {
        SearchPlan::of_soups(&self.soups, &self.options, self.cap, self.shard, soups)
    }

    /// Searches the soups whose numbers are below `soups`.
    pub fn run(&self, soups: u64) -> Result<Findings> {
        let mut findings = Findings::default();
        self.resume(&mut findings, soups, |_| ()).map(|()| findings)
    }

    /// Adds those soups that `findings` lacks, and shows them to `on_progress` each time. They stay whole if
    /// the search is [cancelled](Options::cancel_when), so it can be resumed again.
    pub fn resume(
        &self,
        findings: &mut Findings,
        soups: u64,
        mut on_progress: impl FnMut(&Findings),
    ) -> Result<()> {
        let plan = self.plan(soups)?;
        plan.run_soups(&Setup::new(self.options.clone()), plan.parts(&findings.done), |more| {
            findings.merge(more);
            on_progress(findings);
            Ok(())
        })
    }
}

impl Census {
    /// The sum of a [census](crate::Simulation::census) of `soup` with each of these seeds, as a [`Search`] takes it.
    pub fn of_soups(
        soup: &Soup,
        seeds: impl Iterator<Item = u64> + Send,
        options: &Options,
        cap: u128,
    ) -> Result<Self> {
        let search = Search::of_seeds(soup.clone().seeded(0), options.clone()).cap(cap);
        search.plan(u64::MAX)?.census_of(&Setup::new(options.clone()), seeds)
    }
}
