//! `cellwright run`.

use super::board::{Board, Source};
use super::bounds::Bounds;
use super::interrupt::{self, Interrupt};
use super::numbers;
use crate::console;
use cellwright::{Rule, Simulation, Size, Soup};
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use std::fmt;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

const EXAMPLES: &str = "\
Examples:
  cellwright run gun.rle -g 1000 -o later.rle
  cellwright run --size 65536 --edges wrap --density 37% --seed 7 -g 1e4 --json";

const DEFAULT_SIDE: u64 = 1024;
const TIME_BETWEEN_LOOKS: Duration = Duration::from_millis(100);
const TIME_BEFORE_PROGRESS: Duration = Duration::from_millis(500);

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Run {
    /// How far to advance, such as 1000, 1e6 or 2^40
    #[arg(short, long, value_name = "N", value_parser = numbers::count, allow_negative_numbers = true)]
    generations: u128,
    /// Save the result, also after Ctrl-C. The extension picks the format: .rle, .cells, .lif or .mc, or .cwb for huge boards; add .gz to compress
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    board: Board,
}

#[derive(serde::Serialize)]
struct Report {
    generation: u128,
    population: u128,
    rule: String,
    engine: String,
    adapter: Option<String>,
    seed: Option<u64>,
    bounds: Option<Bounds>,
    digest: Option<String>,
    seconds: f64,
    interrupted: bool,
    #[serde(skip)]
    cell_updates: Option<f64>,
}

impl Run {
    pub fn execute(self) -> anyhow::Result<ExitCode> {
        // The path is checked before a large board is made, and the format once the rule is known.
        self.check_output(&Rule::life())?;
        let (mut simulation, soup) = self.start()?;
        self.check_output(simulation.rule())?;
        // Until here there is nothing to save, and an interrupt ends the process at once.
        let interrupt = Interrupt::listen()?;
        if let Some(soup) = &soup {
            console::note(format_args!("soup: {}", console::soup_flags(soup, &simulation)));
        }
        console::dropped_cells_warning(&simulation).into_iter().for_each(console::note);

        let started = Instant::now();
        let done = advance(&mut simulation, self.generations, &interrupt)?;
        let seconds = started.elapsed().as_secs_f64();
        if interrupt.has_come() {
            interrupt.allow_force();
            console::note("interrupted: finishing up. Press Ctrl-C again to quit at once");
        }

        let summary = simulation.summary()?;
        let report = Report {
            generation: simulation.generation(),
            population: summary.population(),
            rule: simulation.rule().to_string(),
            engine: simulation.engine().to_string(),
            adapter: simulation.adapter().map(|adapter| adapter.name.clone()),
            seed: soup.map(|soup| soup.seed()),
            bounds: summary.bounds().map(Bounds::from),
            digest: summary.digest().map(|digest| digest.to_string()),
            seconds,
            interrupted: done < self.generations,
            cell_updates: simulation.grid().size().map(|size| size.area() as f64 * done as f64),
        };
        if let Some(path) = &self.output {
            console::warn(&simulation.save(path)?);
        }
        console::print(if self.json {
            serde_json::to_string(&report)?
        } else {
            report.to_string()
        })?;
        Ok(ExitCode::from(if interrupt.has_come() { interrupt::STATUS } else { 0 }))
    }

    fn check_output(&self, rule: &Rule) -> cellwright::Result<()> {
        self.output.iter().try_for_each(|path| cellwright::check_output(path, rule))
    }

    fn start(&self) -> anyhow::Result<(Simulation, Option<Soup>)> {
        let default_size = Size::new(DEFAULT_SIDE, DEFAULT_SIDE)?;
        let options = self.board.options(default_size).planned_generations(self.generations);
        Ok(match self.board.source()? {
            Source::File(path) => (Simulation::open(path, &options)?, None),
            Source::Pattern(pattern) => (Simulation::from_pattern(&pattern, &options)?, None),
            Source::Soup(soup) => (Simulation::from_soup(&soup, &options)?, Some(soup)),
        })
    }
}

/// Returns how many generations were done before any interrupt.
fn advance(
    simulation: &mut Simulation,
    generations: u128,
    interrupt: &Interrupt,
) -> anyhow::Result<u128> {
    const TEMPLATE: &str = "{wide_bar} {percent:>3}%  {msg}";
    const STEPS: u64 = 1 << 32;
    let style = ProgressStyle::with_template(TEMPLATE)?;
    let bar = ProgressBar::new(STEPS).with_style(style);
    let started = Instant::now();
    let mut done = 0;
    while done < generations && !interrupt.has_come() {
        done += simulation.advance_for(generations - done, TIME_BETWEEN_LOOKS)?;
        if started.elapsed() >= TIME_BEFORE_PROGRESS {
            bar.set_position((done as f64 / generations as f64 * STEPS as f64) as u64);
            let left = started.elapsed().as_secs_f64() * (generations - done) as f64 / done as f64;
            let left = Duration::try_from_secs_f64(left)
                .map(|left| format!(", {} left", HumanDuration(left)));
            bar.set_message(format!(
                "generation {}{}",
                simulation.generation(),
                left.unwrap_or_default()
            ));
        }
    }
    Ok(done)
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "generation  {}", self.generation)?;
        writeln!(f, "population  {}", self.population)?;
        if let Some(bounds) = &self.bounds {
            writeln!(f, "bounds      {bounds}")?;
        }
        writeln!(f, "rule        {}", self.rule)?;
        if let Some(digest) = &self.digest {
            writeln!(f, "digest      {digest}")?;
        }
        let adapter = self.adapter.as_ref().map(|name| format!(" on {name}"));
        writeln!(f, "engine      {}{}", self.engine, adapter.unwrap_or_default())?;
        write!(f, "stepping    {:.3} s", self.seconds)?;
        match self.cell_updates.filter(|&updates| updates > 0.0) {
            Some(updates) => {
                write!(
                    f,
                    ", in effect {} cell updates/s",
                    numbers::with_prefix(updates / self.seconds)
                )
            }
            None => Ok(()),
        }
    }
}
