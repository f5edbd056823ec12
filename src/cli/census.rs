//! `cellwright census`.

use super::board::{BoardFlags, DEFAULT_CAP};
use super::interrupt::Interrupt;
use super::progress::Progress;
use super::ranks::Ranks;
use crate::cluster::{Share, Work};
use crate::front::{console, numbers};
use crate::simulation::Setup;
use crate::{Error, Options, Result, Rule, Shard, common_name};
use std::collections::BTreeMap;
use std::fmt;
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  cellwright census r-pentomino
  cellwright census --size 1024 --edges wrap --seed 1
  cellwright census --soup 16 --density 50% --soups 1000 --shard 1/4 --json";

const FIRST_SEED: u64 = 1;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Census {
    /// Count a board as it stands if it has not settled after this many generations
    #[arg(short, long, value_name = "N", value_parser = numbers::count, default_value_t = DEFAULT_CAP)]
    generations: u128,
    /// Add up N soups, whose seeds count up from --seed, or from 1
    #[arg(long, value_name = "N", value_parser = numbers::positive_u64, conflicts_with = "pattern")]
    soups: Option<u64>,
    /// Do only the Ith of N shares of the soups
    #[arg(long, value_name = "I/N", requires = "soups")]
    shard: Option<Shard>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    board: BoardFlags,
}

#[derive(serde::Serialize)]
struct Report {
    #[serde(flatten)]
    census: crate::Census,
    names: BTreeMap<String, &'static str>,
    rule: String,
    seed: Option<u64>,
    interrupted: bool,
}

impl Census {
    pub fn execute(self, ranks: &Ranks) -> anyhow::Result<ExitCode> {
        if let Some(soups) = self.soups {
            return self.of_soups(soups, ranks);
        }
        ranks.must_be_alone_for("a census without --soups")?;
        let source = self.board.source(None)?;
        let mut simulation = source.start(&Setup::new(self.options()?))?;
        source.notes(&simulation).into_iter().for_each(console::note);
        let census = simulation.census(self.generations)?;
        console::report(&Report::new(census, simulation.rule(), source.seed()), self.json)?;
        Ok(ExitCode::SUCCESS)
    }

    fn of_soups(&self, soups: u64, ranks: &Ranks) -> anyhow::Result<ExitCode> {
        let (soup, rule) =
            (self.board.soup(Some(FIRST_SEED)), self.options()?.resolve(&Rule::life())?);
        let first = soup.seed();
        if first.checked_add(soups - 1).is_none() {
            return Err(Error::bad_input("the seeds would pass 2^64; lower --seed").into());
        }
        Interrupt::listen()?;
        console::note(format_args!("soups: {} --soups {soups}", console::soup_flags(&soup, &rule)));

        let (mut sum, progress) = (crate::Census::default(), Progress::new());
        let total = self.shard.unwrap_or(Shard::WHOLE).of(soups).size_hint().0 as u128;
        ranks.share(self, &soups, |census| {
            sum.merge(&census);
            progress.show(sum.boards.into(), total, format_args!("{} soups", sum.boards));
            Ok(())
        })?;
        drop(progress);
        let interrupted = u128::from(sum.boards) < total;
        console::report(
            &Report { interrupted, ..Report::new(sum, &rule, Some(first)) },
            self.json,
        )?;
        Ok(Interrupt::exit_code())
    }
}

impl Work for Census {
    /// The number of soups.
    type Assignment = u64;
    type Results = crate::Census;

    fn options(&self) -> Result<Options> {
        Ok(self.board.headless_options()?.planned_generations(self.generations))
    }

    fn run(
        &self,
        &soups: &u64,
        share: Share,
        sink: impl FnMut(Self::Results) -> Result<()>,
    ) -> Result<()> {
        let soup = self.board.soup(Some(FIRST_SEED));
        let seeds =
            share.of(self.shard.unwrap_or(Shard::WHOLE).of(soups)).map(|index| soup.seed() + index);
        crate::Census::of_each_soup(&soup, seeds, &share.setup, self.generations, sink)
    }

    fn merge(all: &mut Self::Results, more: Self::Results) {
        all.merge(&more);
    }
}

impl Report {
    fn new(census: crate::Census, rule: &Rule, seed: Option<u64>) -> Self {
        let names =
            census.objects.keys().filter_map(|code| Some((code.clone(), common_name(code)?)));
        Self { names: names.collect(), census, rule: rule.to_string(), seed, interrupted: false }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let crate::Census { objects, unclassified, unclassified_cells, boards, unsettled, .. } =
            &self.census;
        let total = objects.values().sum::<u64>() + unclassified;
        let mut row = |count: u64, name: &str, code: &str| {
            let percent = 100.0 * count as f64 / total as f64;
            writeln!(f, "{count:>12}  {percent:>8.4}%  {name:<24}{code}")
        };
        for (code, count) in self.census.ranking() {
            row(count, common_name(code).unwrap_or_default(), code)?;
        }
        if *unclassified > 0 {
            row(*unclassified, "unclassified", &format!("{unclassified_cells} cells"))?;
        }
        write!(f, "{total:>12}  in all")?;
        if *boards != 1 {
            write!(f, ", on {boards} boards")?;
        }
        if *unsettled > 0 {
            write!(
                f,
                "\nboards that reached the cap, and were counted as they stood: {unsettled}"
            )?;
        }
        Ok(())
    }
}
