//! A census of many soups, with its announcements.

use super::Census;
use super::haul::Haul;
use crate::cluster::{Share, Work};
use crate::front::cli::interrupt::Interrupt;
use crate::front::cli::ranks::Ranks;
use crate::front::cli::search::report::{Report, SearchReport, verdict_line};
use crate::front::cli::search::{Assignment, Tracker};
use crate::front::common::console;
use crate::{Findings, Result, Rule, Search, Soup, common_name};
use std::process::ExitCode;
use std::time::{Duration, Instant};

const FIRST_SEED: u64 = 1;
/// A search without `--soups` has this many, which would take any machine centuries.
const ENDLESS: u64 = 10_u64.pow(18);
/// An object or a lifespan is *rare*, and is announced, if none of this many soups has had it.
const SOUPS_BEFORE_ANNOUNCING: u64 = 10_000;
/// A first verdict on the rule is announced after this time, once there are so many soups.
const TIME_BEFORE_A_VERDICT: Duration = Duration::from_secs(2);
const SOUPS_BEFORE_A_VERDICT: u64 = 5;

impl Census {
    fn first_soup(&self) -> Soup {
        self.board.soup(Some(FIRST_SEED))
    }

    fn search_of(&self, root: Option<&str>) -> Result<Search> {
        let search = match self.symmetry.zip(root) {
            Some((symmetry, root)) => Search::of_catagolue(symmetry, root, self.options()?)?,
            None => Search::of_seeds(self.first_soup(), self.options()?),
        };
        Ok(search.cap(self.flags.generations).shard(self.flags.shard()))
    }

    pub(super) fn search_soups(&self, ranks: &Ranks) -> anyhow::Result<ExitCode> {
        let checkpoint = self.flags.open_checkpoint()?;
        let root = self.root.clone().or_else(|| checkpoint.as_ref()?.root());
        let root = self.symmetry.map(|_| root.unwrap_or_else(Search::fresh_root));
        let (search, rule) =
            (self.search_of(root.as_deref())?, self.options()?.resolve(&Rule::life())?);
        let total = search.plan(self.soups.unwrap_or(ENDLESS))?.total();
        let of_seeds = || console::soup_flags(&self.first_soup(), &rule);
        let soups =
            self.symmetry.map_or_else(of_seeds, |symmetry| format!("--symmetry {symmetry}"));
        let identity = self.flags.identity(soups.clone(), root.clone(), &rule, None);
        let mut tracker =
            Tracker::start(checkpoint, (identity, &rule), (self.soups.map(|_| total), "soups"))?;

        Interrupt::listen()?;
        let flags = [
            root.as_ref().map(|it| format!(" --root {it}")),
            self.soups.map(|it| format!(" --soups {it}")),
        ];
        console::note(format_args!(
            "soups: {soups}{}",
            String::from_iter(flags.into_iter().flatten())
        ));
        let name_of = search.namer()?;
        let mut verdict_is_due = Some(Instant::now() + TIME_BEFORE_A_VERDICT);
        let saved = tracker.run((self, ranks), |tracker, more| {
            let rare = announcements(&tracker.findings, &more, &name_of);
            tracker.findings.merge(more);
            for line in rare {
                tracker.progress().note(format_args!("{line} ({})", tracker.state()));
            }
            let fates = tracker.findings.fates;
            if fates.total() >= SOUPS_BEFORE_A_VERDICT
                && verdict_is_due.take_if(|time| *time <= Instant::now()).is_some()
                && let Some(line) = verdict_line(fates)
            {
                tracker.progress().note(format_args!("so far, {line}"));
            }
            Ok(())
        })?;

        let haul = self.symmetry.zip(root.as_deref()).map(|(symmetry, root)| Haul {
            findings: &tracker.findings,
            root,
            symmetry,
            rule: &rule,
        });
        let hauled = haul.zip(self.haul.as_ref()).map_or(Ok(()), |(haul, path)| haul.save(path));
        let mut found = SearchReport::new(&tracker.findings, tracker.rate(), name_of);
        (found.symmetry, found.root) = (self.symmetry.map(|it| it.name()), root);
        let seed = self.symmetry.is_none().then(|| self.first_soup().seed());
        let mut report = Report::new(tracker.findings.census, &rule, seed);
        (report.interrupted, report.search) = (report.census.boards < total, Some(found));
        self.show(&report)?;
        saved.and(hauled)?;
        Ok(Interrupt::exit_code())
    }

    pub(super) fn run_soups(
        &self,
        Assignment { root, so_far, .. }: &Assignment,
        share: Share,
        sink: impl FnMut(Findings) -> Result<()>,
    ) -> Result<()> {
        let plan = self.search_of(root.as_deref())?.plan(self.soups.unwrap_or(ENDLESS))?;
        plan.run_soups(&share.setup, share.of(plan.parts(&so_far.done)), sink)
    }
}

/// A line for each rare thing that `more` adds to the findings so far.
fn announcements(old: &Findings, more: &Findings, name_of: impl Fn(u64) -> String) -> Vec<String> {
    if old.census.boards < SOUPS_BEFORE_ANNOUNCING {
        return Vec::new();
    }
    let objects = more.samples.iter().filter(|(code, _)| !old.samples.contains_key(*code));
    let objects = objects.filter_map(|(code, soups)| {
        let name = common_name(code).map(|name| format!(" ({name})")).unwrap_or_default();
        Some(format!("found {code}{name} in {}", name_of(*soups.first()?)))
    });
    let lists = [
        (&old.longest_lived, &more.longest_lived, "settles"),
        (&old.latest_to_die, &more.latest_to_die, "dies"),
    ];
    let records = lists.into_iter().filter_map(|(old, more, verb)| {
        let best =
            more.first().filter(|it| old.iter().all(|old| it.generations > old.generations))?;
        Some(format!("found that {} {verb} at generation {}", name_of(best.soup), best.generations))
    });
    objects.chain(records).collect()
}
