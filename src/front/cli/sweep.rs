//! `cellwright sweep`.

use super::board::{DEFAULT_CAP, MachineFlags, ShapeFlags};
use super::chart::{Chart, Curve};
use super::interrupt::Interrupt;
use super::paths;
use super::progress::ProgressLine;
use super::ranks::Ranks;
use crate::analysis::TrialLog;
use crate::cluster::{Share, Work};
use crate::front::common::{console, numbers};
use crate::view::Image;
use crate::{Edges, Grid, Options, Result, Rule, Shard, Size, Trial};
use std::fmt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  cellwright sweep --edges wrap --density 0.1:0.9:0.1 --seeds 4 -g 5000 --plot ash.png
  cellwright sweep --rule Life --rule HighLife --seeds 100 --until-stable -o rules.csv
  cellwright sweep --seeds 1000 -g 1000 --shard 1/4 -o part-1.csv";

const DEFAULT_SIDE: u64 = 256;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Sweep {
    /// How far to advance each soup. With --until-stable it is the cap, a million by default
    #[arg(short, long, value_name = "N", value_parser = numbers::count, required_unless_present = "until_stable")]
    generations: Option<u128>,
    /// Stop each soup where it begins to repeat
    #[arg(long)]
    until_stable: bool,
    /// Add a row for each soup as it ends. Rows that the file has already are not run again
    #[arg(short, long, value_name = "FILE.csv")]
    output: Option<PathBuf>,
    /// Draw the mean final density against the starting one, for each rule
    #[arg(long, value_name = "FILE.png")]
    plot: Option<PathBuf>,
    /// Do only the Ith of N shares of the soups
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Print the summary as one JSON object
    #[arg(long)]
    json: bool,
    /// A rule to try; repeat it for several [default: B3/S23]
    #[arg(long, value_parser = Rule::find)]
    rule: Vec<Rule>,
    /// The densities to try, such as 0.2,37% or FIRST:LAST:STEP
    #[arg(long, value_name = "LIST", value_parser = numbers::densities, value_delimiter = ',', default_value = "0.375")]
    density: Vec<Densities>,
    /// The soups for each rule and density
    #[arg(long, value_name = "N", value_parser = numbers::positive_u64, default_value_t = 1)]
    seeds: u64,
    /// The first seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten, next_help_heading = "Board (256x256 by default)")]
    shape: ShapeFlags,
    #[command(flatten)]
    machine: MachineFlags,
}

type Densities = Vec<f64>;

#[derive(serde::Serialize)]
struct Report<'a> {
    trials: usize,
    summary: Vec<Group<'a>>,
    interrupted: bool,
    #[serde(skip)]
    counts_settled: bool,
}

/// The trials of one rule and density.
#[derive(serde::Serialize)]
struct Group<'a> {
    rule: &'a str,
    rule_id: Option<&'a str>,
    density: f64,
    trials: usize,
    final_density: f64,
    standard_error: Option<f64>,
    settled: usize,
    stable_at: Option<f64>,
}

impl Sweep {
    pub fn execute(self, ranks: &Ranks) -> anyhow::Result<ExitCode> {
        self.plot.as_deref().map_or(Ok(()), Image::check_output)?;
        paths::check_distinct([&self.output, &self.plot])?;
        Interrupt::listen()?;
        let sweep = self.sweep(self.options()?)?;
        let plan = sweep.plan()?;
        let mut log = TrialLog::open(&plan, self.output.as_deref())?;
        let (missing, progress, mut done) = (log.missing(), ProgressLine::new(), 0);
        ranks.share(&self, &missing, |trials| {
            done += trials.len() as u128;
            progress.show(done, missing.len() as u128, format_args!("{done} soups"));
            trials.into_iter().try_for_each(|trial| log.add(trial))
        })?;
        drop(progress);

        let trials = log.finish()?;
        let groups = trials
            .chunk_by(|a, b| (&a.rule, &a.rule_id, a.density) == (&b.rule, &b.rule_id, b.density));
        let report = Report {
            trials: trials.len(),
            summary: groups.map(Group::of).collect(),
            interrupted: done < missing.len() as u128,
            counts_settled: self.until_stable,
        };
        console::report(&report, self.json)?;
        self.plot.iter().try_for_each(|path| report.plot(path))?;
        Ok(Interrupt::exit_code())
    }

    fn sweep(&self, options: Options) -> Result<crate::Sweep> {
        // If one rule has a grid suffix, the options have no default size. So each rule without a
        // suffix gets the default grid here.
        let default = Grid::finite(Size::new(DEFAULT_SIDE, DEFAULT_SIDE)?, Edges::Dead)?;
        let grid = if self.shape.soup.is_some() { Grid::PLANE } else { default };
        Ok(crate::Sweep::new(options, self.generations.unwrap_or(DEFAULT_CAP))
            .rules(self.rule.iter().cloned().map(|rule| rule.or_grid(grid)))
            .densities(self.density.concat())
            .seeds(self.seed..self.seed.saturating_add(self.seeds))
            .within(self.shape.soup)
            .until_stable(self.until_stable)
            .shard(self.shard.unwrap_or(Shard::WHOLE)))
    }
}

impl Work for Sweep {
    /// The numbers of the trials that the file lacks.
    type Assignment = Vec<u64>;
    type Results = Vec<Trial>;

    fn options(&self) -> Result<Options> {
        let default_size = Size::new(DEFAULT_SIDE, DEFAULT_SIDE)?;
        Ok(self.shape.options(&self.machine, &self.rule, Some(default_size)))
    }

    fn run(
        &self,
        missing: &Vec<u64>,
        share: Share,
        mut sink: impl FnMut(Vec<Trial>) -> Result<()>,
    ) -> Result<()> {
        let numbers: Vec<_> = share.of(missing.iter().copied()).collect();
        let sweep = self.sweep(share.setup.options)?;
        sweep.plan()?.run(&numbers, |trial| sink(vec![trial]))
    }

    fn merge(all: &mut Vec<Trial>, more: Vec<Trial>) {
        all.extend(more);
    }
}

impl<'a> Group<'a> {
    fn of(trials: &'a [Trial]) -> Self {
        let count = trials.len() as f64;
        let densities = trials.iter().map(|trial| trial.final_density);
        let mean = densities.clone().sum::<f64>() / count;
        let squares: f64 = densities.map(|density| (density - mean).powi(2)).sum();
        let ends: Vec<_> =
            trials.iter().filter_map(|trial| Some(trial.stable_at? as f64)).collect();
        Self {
            rule: &trials[0].rule,
            rule_id: trials[0].rule_id.as_deref(),
            density: trials[0].density,
            trials: trials.len(),
            final_density: mean,
            standard_error: (count > 1.0).then(|| (squares / (count - 1.0) / count).sqrt()),
            settled: ends.len(),
            stable_at: (!ends.is_empty()).then(|| ends.iter().sum::<f64>() / ends.len() as f64),
        }
    }
}

impl Report<'_> {
    /// The group's rule, with its id if another rule has the same name.
    fn label(&self, group: &Group) -> String {
        let is_namesake =
            |other: &Group| other.rule == group.rule && other.rule_id != group.rule_id;
        match group.rule_id.filter(|_| self.summary.iter().any(is_namesake)) {
            Some(id) => format!("{} ({id})", group.rule),
            None => group.rule.into(),
        }
    }

    fn plot(&self, path: &Path) -> anyhow::Result<()> {
        let line = |groups: &[Group]| {
            let mut points: Vec<_> =
                groups.iter().map(|group| (group.density, group.final_density)).collect();
            points.sort_by(|a, b| a.0.total_cmp(&b.0));
            Curve { label: self.label(&groups[0]), points }
        };
        let lines: Vec<_> = self
            .summary
            .chunk_by(|a, b| (a.rule, a.rule_id) == (b.rule, b.rule_id))
            .map(line)
            .collect();
        let rule =
            if let [only] = &lines[..] { format!(" of {}", only.label) } else { String::new() };
        let title = &format!("{} soups{rule}", self.trials);
        Chart { title, axes: ["starting density", "mean final density"], lines }.save(path)
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.summary.iter().map(|group| self.label(group).len()).fold(4, usize::max);
        write!(f, "{:width$}  density   soups  final density", "rule")?;
        if self.counts_settled {
            write!(f, "         settled  mean stable_at")?;
        }
        for group in &self.summary {
            let Group {
                density, trials, final_density, standard_error, settled, stable_at, ..
            } = group;
            let rule = self.label(group);
            let error = standard_error.map(|error| format!("± {error:.6}")).unwrap_or_default();
            let mut row =
                format!("{rule:width$}  {density:<7} {trials:>6}  {final_density:.6} {error:10}");
            if self.counts_settled {
                row += &format!("  {settled:>8}");
                row.extend(stable_at.map(|stable_at| format!("  {stable_at:>14.0}")));
            }
            write!(f, "\n{}", row.trim_end())?;
        }
        Ok(())
    }
}
