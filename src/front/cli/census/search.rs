//! A census of many soups, with its progress, its announcements and its checkpoint.

use super::Census;
use super::checkpoint::{Checkpoint, Identity};
use super::report::{Report, SearchReport};
use crate::analysis::SearchPlan;
use crate::cluster::{Share, Work};
use crate::front::cli::interrupt::Interrupt;
use crate::front::cli::progress::ProgressLine;
use crate::front::cli::ranks::Ranks;
use crate::front::common::{console, numbers};
use crate::{Findings, Options, Result, Rule, Search, Shard, Soup, common_name};
use std::process::ExitCode;
use std::time::Instant;

const FIRST_SEED: u64 = 1;
/// A search without `--soups` has this many, which would take any machine centuries.
const ENDLESS: u64 = 10_u64.pow(18);
/// An object or a lifespan is *rare*, and is announced, if none of this many soups has had it.
const SOUPS_BEFORE_ANNOUNCING: u64 = 10_000;

impl Census {
    fn first_soup(&self) -> Soup {
        self.board.soup(Some(FIRST_SEED))
    }

    fn search_of(&self, root: Option<&str>) -> Result<Search> {
        let search = match self.symmetry.zip(root) {
            Some((symmetry, root)) => Search::of_catagolue(symmetry, root, self.options()?)?,
            None => Search::of_seeds(self.first_soup(), self.options()?),
        };
        Ok(search.cap(self.generations).shard(self.shard.unwrap_or(Shard::WHOLE)))
    }

    fn identity(&self, root: Option<String>, rule: &Rule) -> Identity {
        let of_seeds = || console::soup_flags(&self.first_soup(), rule);
        Identity {
            soups: self.symmetry.map_or_else(of_seeds, |symmetry| format!("--symmetry {symmetry}")),
            root,
            rule: rule.to_string(),
            rule_id: Some(rule.id()),
            table: None,
            cap: self.generations,
            shard: self.shard.unwrap_or(Shard::WHOLE).to_string(),
        }
    }

    pub(super) fn search(&self, ranks: &Ranks) -> anyhow::Result<ExitCode> {
        let open = |path| Checkpoint::open(path, self.checkpoint_every);
        let mut checkpoint = self.checkpoint.as_deref().map(open).transpose()?;
        let root = self.root.clone().or_else(|| checkpoint.as_ref()?.root());
        let root = self.symmetry.map(|_| root.unwrap_or_else(Search::fresh_root));
        let (search, rule) =
            (self.search_of(root.as_deref())?, self.options()?.resolve(&Rule::life())?);
        let total = SearchPlan::new(&search, self.soups.unwrap_or(ENDLESS))?.total();
        let identity = self.identity(root.clone(), &rule);
        let resumed =
            checkpoint.as_mut().map(|checkpoint| checkpoint.resume(&identity, &rule, total));
        let mut findings = resumed.transpose()?.unwrap_or_default();
        let at_the_start = findings.census.boards;

        Interrupt::listen()?;
        let flags = [
            root.as_ref().map(|it| format!(" --root {it}")),
            self.soups.map(|it| format!(" --soups {it}")),
        ];
        console::note(format_args!(
            "soups: {}{}",
            identity.soups,
            String::from_iter(flags.into_iter().flatten())
        ));
        if at_the_start > 0 {
            console::note(format_args!("resuming after {at_the_start} soups"));
        }
        let (progress, started, name_of) = (ProgressLine::new(), Instant::now(), search.namer()?);
        let rate = |soups: u64| (soups - at_the_start) as f64 / started.elapsed().as_secs_f64();
        let assignment =
            (root.clone(), Findings { done: findings.done.clone(), ..Findings::default() });
        let searched = ranks.share(self, &assignment, |more| {
            let rare = announcements(&findings, &more, &name_of);
            findings.merge(more);
            let soups = findings.census.boards;
            let state =
                format!("{soups} soups, {} a second", numbers::with_prefix(rate(soups)).trim_end());
            for line in rare.iter() {
                progress.note(format_args!("{line} ({state})"));
            }
            match self.soups {
                Some(_) => progress.show(
                    (soups - at_the_start).into(),
                    (total - at_the_start).into(),
                    state,
                ),
                None => progress.show_without_an_end(state),
            }
            let due = checkpoint.as_mut().filter(|checkpoint| checkpoint.is_due());
            due.map_or(Ok(()), |checkpoint| checkpoint.save(&identity, &findings))
        });
        drop(progress);
        let saved =
            checkpoint.map_or(Ok(()), |mut checkpoint| checkpoint.save(&identity, &findings));
        searched?;

        let (soups, mut found) = (findings.census.boards, SearchReport::new(&search, &findings)?);
        (found.symmetry, found.root, found.rate) =
            (self.symmetry.map(|it| it.name()), root, rate(soups));
        let seed = self.symmetry.is_none().then(|| self.first_soup().seed());
        let mut report = Report::new(findings.census, &rule, seed);
        (report.interrupted, report.search) = (soups < total, Some(found));
        self.show(&report)?;
        saved?;
        Ok(Interrupt::exit_code())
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

impl Work for Census {
    /// The root, and findings that say which soups are done.
    type Assignment = (Option<String>, Findings);
    type Results = Findings;

    fn options(&self) -> Result<Options> {
        match self.symmetry {
            Some(_) => Ok(self.board.options_on_the_plane()),
            None => self.board.headless_options(),
        }
    }

    fn run(
        &self,
        (root, so_far): &Self::Assignment,
        share: Share,
        sink: impl FnMut(Findings) -> Result<()>,
    ) -> Result<()> {
        let plan =
            SearchPlan::new(&self.search_of(root.as_deref())?, self.soups.unwrap_or(ENDLESS))?;
        plan.run(&share.setup, share.of(plan.jobs(&so_far.done)), sink)
    }

    fn merge(all: &mut Findings, more: Findings) {
        all.merge(more);
    }
}
