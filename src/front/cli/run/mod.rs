//! `cellwright run`.

mod checkpoint;
mod recording;
mod report;
mod runner;
mod stats;

use super::board::{BoardFlags, DEFAULT_CAP, Source};
use super::interrupt::Interrupt;
use super::paths::{check_distinct, check_distinct_from_frames};
use super::picture::{self, PictureFlags};
use super::ranks::Ranks;
use crate::front::common::{console, numbers};
use crate::simulation::resume::FileLock;
use crate::view::{Image, check_named, is_picture, ship_of};
use crate::{Error, ErrorKind, Framing, Rule, Simulation};
use checkpoint::{Checkpoint, RunIdentity, RunState};
use recording::RecordingFlags;
use report::Report;
use runner::{Runner, Watchers};
use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

const EXAMPLES: &str = "\
Examples:
  cellwright run gun.rle -g 1000 -o later.rle
  cellwright run r-pentomino --until-stable --stats r.csv --plot r.png
  cellwright run gosper-gun -g 120 --record gun.gif
  cellwright run copperhead --follow --record loop.gif
  cellwright run --size 65536 --edges wrap --density 37% --seed 7 -g 1e6 --checkpoint big.cwb";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(group = clap::ArgGroup::new("rows").args(["stats", "plot"]).multiple(true))]
pub struct Run {
    /// How far to advance, such as 1000, 1e6 or 2^40. With --until-stable it is the cap, a million by default
    #[arg(short, long, value_name = "N", value_parser = numbers::count, allow_negative_numbers = true)]
    #[arg(required_unless_present_any = ["until_stable", "follow"])]
    generations: Option<u128>,
    /// Stop where the board begins to repeat, on the plane apart from escaping spaceships
    #[arg(long)]
    until_stable: bool,
    /// Save the result, also after Ctrl-C. The extension picks the format: .rle, .cells, .lif, .mc, .csv or .json, or .cwb for huge boards, with .gz to compress, or .png or .svg. For -, RLE goes to standard output, and the report to standard error
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    /// Write the population, density and bounds over time
    #[arg(long, value_name = "FILE.csv")]
    stats: Option<PathBuf>,
    /// Draw the population over time
    #[arg(long, value_name = "FILE.png")]
    plot: Option<PathBuf>,
    /// Generations between rows of --stats and --plot [default: for up to 1000 rows]
    #[arg(long, value_name = "N", value_parser = numbers::positive, requires = "rows")]
    every: Option<NonZero<u128>>,
    /// Save the run here now and then, and on Ctrl-C or SIGTERM. The same command resumes from it
    #[arg(long, value_name = "FILE", conflicts_with = "record")]
    checkpoint: Option<PathBuf>,
    /// Seconds between checkpoints
    #[arg(long, value_name = "SECONDS", value_parser = numbers::seconds, default_value = "300", requires = "checkpoint")]
    checkpoint_every: Duration,
    #[command(flatten)]
    pub board: BoardFlags,
    #[command(flatten)]
    picture: PictureFlags,
    /// Colour the cells by how long they have stood unchanged
    #[arg(long, help_heading = "Pictures", conflicts_with = "checkpoint")]
    ages: bool,
    /// Leave a fading glow where cells have changed
    #[arg(long, help_heading = "Pictures", conflicts_with = "checkpoint")]
    trails: bool,
    #[command(flatten)]
    recording: RecordingFlags,
}

impl Run {
    pub fn execute(self, ranks: &Ranks) -> anyhow::Result<ExitCode> {
        if self.until_stable {
            ranks.must_be_alone_for("--until-stable")?;
        }
        self.check_paths()?;
        let _lock = self.stats.as_deref().map(FileLock::take).transpose()?;
        let (mut runner, last) = self.start(ranks)?;
        let from = runner.simulation.generation();
        let outcome = runner.run(last);
        // What was computed before an error is saved, unless a failed GPU may have spoilt it.
        let kind = outcome.as_ref().err().and_then(|error| error.downcast_ref().map(Error::kind));
        let has_nothing_to_keep =
            kind == Some(ErrorKind::Device) || runner.simulation.generation() == from;
        if outcome.is_err() && has_nothing_to_keep {
            return outcome.map(|_| ExitCode::FAILURE);
        }

        // Every output is tried, so that one which fails does not cost the others.
        let checkpointed = runner.save_checkpoint();
        let Runner { mut simulation, state, watchers, stepping, .. } = runner;
        let Watchers { stats, recording, mut scene } = watchers;
        let saved = self.output.iter().try_for_each(|path| {
            Ok(picture::save_or_keep_as_macrocell(path, |path| match &mut scene {
                Some((scene, _)) if is_picture(path) => scene.save_picture(&mut simulation, path),
                _ => self.picture.save(&mut simulation, path),
            })?)
        });
        let stats_saved =
            stats.map_or(Ok(()), |(stats, _)| stats.finish(&simulation.rule().to_string()));
        let recorded = recording.map_or(Ok(()), |it| Ok(it.recorder.finish()?));
        if let (Err(_), Some(path), Ok(())) = (&outcome, &self.output, &saved) {
            let generation = simulation.generation();
            console::note(format_args!("saved generation {generation} as {}", path.display()));
        }
        let (has_ended, done) = (outcome?, simulation.generation().saturating_sub(from));
        let mut report = Report::of(&mut simulation, done, stepping.as_secs_f64())?;
        (report.seed, report.interrupted) = (state.seed, !has_ended);
        report.settling = self.until_stable.then(|| state.stability.into());
        match (
            self.output.as_deref().is_some_and(|path| path == picture::STANDARD_OUTPUT),
            self.json,
        ) {
            (true, true) => console::note(serde_json::to_string(&report)?),
            (true, false) => console::note(&report),
            (false, as_json) => console::report(&report, as_json)?,
        }
        checkpointed.and(saved).and(stats_saved).and(recorded)?;
        Ok(Interrupt::exit_code())
    }

    fn generations(&self) -> u128 {
        self.generations.unwrap_or(DEFAULT_CAP)
    }

    /// Checks the output paths early, before a large board is made.
    fn check_paths(&self) -> crate::Result<()> {
        self.output.iter().try_for_each(|path| picture::check_output(path, &Rule::life()))?;
        // The table overwrites its file at once, so a mistyped name must not be that of a pattern
        // file.
        self.stats.iter().try_for_each(|path| check_named(path, "a table", "csv"))?;
        self.plot.as_deref().map_or(Ok(()), Image::check_output)?;
        self.recording.recorder(Framing::new())?;
        if self.generations.is_some_and(|all| all < self.recording.record_from) {
            return Err(Error::bad_input("--record-from is beyond the end of the run; raise -g"));
        }
        if self.checkpoint.is_some() && self.plot.is_some() && self.stats.is_none() {
            return Err(Error::bad_input(
                "--plot with --checkpoint needs --stats, to keep the rows",
            ));
        }
        let Self {
            output, stats, plot, checkpoint, recording: RecordingFlags { record, .. }, ..
        } = self;
        let input = &self.board.pattern;
        check_distinct([output, stats, plot, checkpoint, record])?;
        // Only `-o` may replace the input, since it is the same pattern's next state.
        check_distinct([input, stats, plot, checkpoint])?;
        match record {
            Some(path) if is_picture(path) => {
                check_distinct_from_frames(path, [input, output, stats, plot, checkpoint])
            }
            _ => check_distinct([input, record]),
        }
    }

    fn framing(&self) -> Framing {
        self.picture.framing().ages(self.ages).trails(self.trails)
    }

    /// How far to run, which for `--follow` alone is one period after the recording has begun.
    fn generations_for(&self, simulation: &mut Simulation) -> crate::Result<u128> {
        if self.generations.is_some() || self.until_stable {
            return Ok(self.generations());
        }
        let ship = ship_of(&simulation.to_pattern()?);
        let ship =
            ship.ok_or(Error::bad_input("this is no small spaceship, so --follow needs -g"))?;
        Ok(self.recording.record_from.saturating_add(ship.generations))
    }

    /// Returns a runner at the run's beginning or at its checkpoint, and the run's last generation.
    fn start(&self, ranks: &Ranks) -> anyhow::Result<(Runner<'_>, u128)> {
        let open = |path| Checkpoint::open(path, self.checkpoint_every);
        let mut checkpoint = self.checkpoint.as_deref().map(open).transpose()?;
        let source = match self.board.source(checkpoint.as_ref().and_then(Checkpoint::seed))? {
            // The run may have to begin again, and a pipe cannot.
            Source::File(path)
                if !path.is_file() && (self.until_stable || self.recording.record.is_some()) =>
            {
                Source::Pattern(self.board.read_file(path)?.into())
            }
            source => source,
        };
        let options = self.board.headless_options()?.planned_generations(self.generations());
        let options = Interrupt::cancelling(options);
        let mut simulation = source.start(&ranks.splitting(options))?;
        // These checks need the board's rule and grid.
        self.output.iter().try_for_each(|path| picture::check_output(path, simulation.rule()))?;
        if self.recording.record.is_some() || self.output.as_deref().is_some_and(is_picture) {
            self.framing().camera(&mut simulation)?;
        }
        let first = simulation.generation();
        let last = first
            .checked_add(self.generations_for(&mut simulation)?)
            .ok_or_else(Error::beyond_the_generations)?;
        let notes = source.notes(&simulation);

        let mut state = RunState { seed: source.seed(), ..RunState::default() };
        if let Some(checkpoint) = &mut checkpoint {
            let rows =
                self.stats.as_ref().map(|_| (self.generations(), self.every.map(NonZero::get)));
            state.run = RunIdentity::new(&mut simulation, self.until_stable, rows)?;
            checkpoint.resume(&mut simulation, &mut state, last)?;
        }
        // Until here there is nothing to save, and an interrupt ends the process at once.
        Interrupt::listen()?;
        notes.into_iter().for_each(console::note);
        let runner = Runner {
            flags: self,
            source,
            simulation,
            first,
            state,
            checkpoint,
            watchers: Watchers::default(),
            stepping: Duration::ZERO,
        };
        Ok((runner, last))
    }
}
