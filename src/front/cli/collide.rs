//! `cellwright collide`.

use super::board::MachineFlags;
use super::interrupt::Interrupt;
use super::paths::check_distinct;
use super::pattern;
use super::ranks::Ranks;
use super::search::entries::{self, COLLISIONS, FilterFlags, Outcome, list_search, run_a_share};
use super::search::gallery::{self, Card, MAX_PATTERN_CARDS};
use super::search::{Assignment, SearchFlags, Tracker};
use crate::analysis::Codes;
use crate::cluster::{Share, Work};
use crate::front::common::{console, numbers};
use crate::view::Image;
use crate::{
    CollisionLimits, Collisions, Error, Findings, Options, Pattern, Result, Rule, Simulation,
    common_name,
};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::OnceLock;

const EXAMPLES: &str = "\
Examples:
  cellwright collide glider glider --gallery two.png
  cellwright collide glider glider glider --find pentadecathlon
  cellwright collide lwss block --dies
  cellwright collide xq4_153 xs6_696 --rule HighLife --json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Collide {
    /// Two to eight ships, still lifes and oscillators, each as a file, a name, an apgcode or RLE
    #[arg(id = "search", value_name = "OBJECT", num_args = 2.., required = true)]
    objects: Vec<PathBuf>,
    /// Use this rule in place of the objects' own
    #[arg(long, value_parser = Rule::find)]
    rule: Option<Rule>,
    /// A third or later object passes within N lanes of where the first two meet
    #[arg(long, value_name = "N", value_parser = numbers::count_u64, default_value_t = CollisionLimits::DEFAULT_LANES)]
    lanes: u64,
    /// It gets there at most N generations after them
    #[arg(long, value_name = "N", value_parser = numbers::count_u64, default_value_t = CollisionLimits::DEFAULT_DELAY)]
    delay: u64,
    #[command(flatten)]
    flags: SearchFlags,
    /// Draw the collisions, with what each leaves. Of very many, it draws one for each kind of object
    #[arg(long, value_name = "FILE.png")]
    gallery: Option<PathBuf>,
    #[command(flatten)]
    machine: MachineFlags,
    #[command(flatten)]
    filters: FilterFlags,
    #[arg(skip)]
    collisions: OnceLock<Collisions>,
}

impl Collide {
    fn collisions(&self) -> Result<&Collisions> {
        if let Some(collisions) = self.collisions.get() {
            return Ok(collisions);
        }
        let read = |argument: &PathBuf| {
            let (object, _) = pattern::locate(argument)?.read_for_rule(self.rule.as_ref())?;
            anyhow::Ok(object.description.check_whole().map(|()| object)?)
        };
        let objects = self.objects.iter().map(read).collect::<anyhow::Result<Vec<_>>>();
        let objects = objects.map_err(|error| Error::bad_input(format_args!("{error:#}")))?;
        let limits = CollisionLimits::default().lanes(self.lanes).delay(self.delay);
        let collisions = Collisions::new(&objects, limits, &self.options()?)?;
        Ok(self.collisions.get_or_init(|| collisions))
    }

    pub fn execute(self, ranks: &Ranks) -> anyhow::Result<ExitCode> {
        self.gallery.as_deref().map_or(Ok(()), Image::check_output)?;
        for object in &self.objects {
            check_distinct([&self.gallery, &self.flags.checkpoint, &Some(object.clone())])?;
        }
        if self.objects.iter().any(|object| object == "-") {
            ranks.must_be_alone_for("an object from a pipe")?;
        }
        let collisions = self.collisions()?;
        let (rule, checkpoint) = (collisions.rule(), self.flags.open_checkpoint()?);
        let total = self.flags.shard().count_below(collisions.count()?);
        let boards = format!(
            "collide {:016x} --lanes {} --delay {}",
            collisions.fingerprint(),
            self.lanes,
            self.delay
        );
        let identity = self.flags.identity(boards, None, rule, self.filters.filter());
        let tracker = Tracker::start(checkpoint, (identity, rule), (Some(total), COLLISIONS))?;
        Interrupt::listen()?;
        console::note(format_args!("{total} {COLLISIONS}"));
        let Some(outcome) = entries::search(tracker, (&self, ranks), &self.flags, rule)? else {
            return Ok(ExitCode::SUCCESS);
        };
        self.gallery.iter().try_for_each(|path| self.draw(&outcome, path))?;
        outcome.exit_code()
    }

    fn draw(&self, outcome: &Outcome, path: &Path) -> anyhow::Result<()> {
        let (collisions, Outcome { findings, report, passed, .. }) = (self.collisions()?, outcome);
        let (boards, shard) = (report.census.boards, self.flags.shard());
        let mut heading = format!("{boards} collisions in {}", gallery::briefly(&report.rule));
        let cards: Result<Vec<_>> = if self.filters.filter().is_some() {
            heading = format!("{passed} of {heading}");
            if *passed > MAX_PATTERN_CARDS as u64 {
                heading += &format!(": the first {MAX_PATTERN_CARDS}");
            }
            outcome.first_passed.iter().map(|text| self.card_of(text.parse()?)).collect()
        } else if boards <= MAX_PATTERN_CARDS as u64 {
            let own = (0..)
                .zip(collisions.entries())
                .filter(|&(number, _)| shard.position_of(number).is_some());
            own.take(boards as usize).map(|(_, entry)| self.card_of(entry.to_pattern()?)).collect()
        } else {
            let (kinds, remark) = gallery::kinds_shown(report);
            heading += &format!(", one for each kind of object{remark}");
            let card = |(code, count): (&str, u64)| {
                let sample =
                    findings.samples.get(code).and_then(|it| findings.entries.get(it.first()?));
                let cells = sample.map(|text| text.parse()).transpose()?.unwrap_or_default();
                Ok(Card::of_a_pattern(cells, Card::of_an_object(code, count, report)?.lines))
            };
            kinds.into_iter().map(card).collect()
        };
        gallery::save(&heading, &[("", cards?)], path)
    }

    /// A collision over what it leaves.
    fn card_of(&self, cells: Pattern) -> Result<Card> {
        let census = Simulation::from_pattern(&cells, &Options::new())?
            .take_census(self.flags.generations, Codes::WithGrowth)?;
        let counted = |(code, count): (&str, u64)| match (common_name(code).unwrap_or(code), count)
        {
            (name, 1) => name.to_owned(),
            (name, count) => format!("{count} × {name}"),
        };
        let mut lines: Vec<_> = census.ranking().into_iter().map(counted).collect();
        if census.unsettled > 0 {
            lines = vec!["does not settle".into()];
        } else if lines.is_empty() {
            lines.push("nothing".into());
        } else if lines.len() > 3 {
            lines[2] = format!("and {} other kinds", lines.len() - 2);
        }
        lines.truncate(3);
        Ok(Card::of_a_pattern(cells, lines))
    }
}

impl Work for Collide {
    type Assignment = Assignment;
    type Results = Findings;

    fn options(&self) -> Result<Options> {
        Ok(self.machine.options().rule(self.rule.clone()))
    }

    fn run(
        &self,
        assignment: &Assignment,
        share: Share,
        sink: impl FnMut(Findings) -> Result<()>,
    ) -> Result<()> {
        let search = list_search(&self.flags, &self.filters, self.options()?);
        run_a_share(&search, self.collisions()?.entries().map(Ok), (assignment, share), sink)
    }

    fn merge(all: &mut Findings, more: Findings) {
        all.merge(more);
    }
}
