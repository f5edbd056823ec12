//! `--checkpoint`: a snapshot of the board, with a note that says which run it is from, and how far
//! that has come.

use super::stats::WrittenRows;
use crate::cli::paths::unusable_checkpoint as unusable;
use crate::format::Input;
use crate::format::atomic::check_early;
use crate::front::console;
use crate::{Error, ErrorKind, Result, Simulation, Stability};
use std::path::Path;
use std::time::{Duration, Instant};

/// The note in a checkpoint. Checkpoints of every released version must resume, so a new field
/// needs a default.
#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct RunState {
    pub run: RunIdentity,
    /// The soup's seed, which a command without `--seed` takes over when it resumes.
    pub seed: Option<u64>,
    pub stability: Option<Stability>,
    /// Once the statistics have begun, any search for stability is over.
    pub stats: Option<WrittenRows>,
}

/// What two commands must share to be the same run. The engine and the machine may differ.
#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct RunIdentity {
    rule: String,
    origin: String,
    until_stable: bool,
    /// The values of `-g` and `--every`, which choose the rows of `--stats`.
    stats: Option<(u128, Option<u128>)>,
}

impl RunIdentity {
    pub fn new(
        origin: &mut Simulation,
        until_stable: bool,
        stats: Option<(u128, Option<u128>)>,
    ) -> Result<Self> {
        let (summary, generation) = (origin.summary()?, origin.generation());
        let digest = summary.digest().map_or_else(String::new, |digest| digest.to_string());
        let rule = origin.rule().to_string();
        let origin = format!("{generation} {} {digest}", summary.population());
        Ok(Self { rule, origin, until_stable, stats })
    }

    fn difference(&self, other: &Self) -> Option<&'static str> {
        let parts = [
            (self.rule != other.rule, "its rule or grid differs"),
            (self.origin != other.origin, "it began with other cells"),
            (self.until_stable != other.until_stable, "it differs in --until-stable"),
            (self.stats != other.stats, "it differs in --stats, or in the -g or --every for them"),
        ];
        parts.into_iter().find_map(|(differs, how)| differs.then_some(how))
    }
}

pub struct Checkpoint<'a> {
    path: &'a Path,
    /// The file that was found at the start, until the run resumes from it.
    found: Option<(Input<'a>, RunState)>,
    interval: Duration,
    saved: Instant,
}

impl<'a> Checkpoint<'a> {
    pub fn open(path: &'a Path, interval: Duration) -> Result<Self> {
        check_early(path)?;
        let mut checkpoint = Self { path, found: None, interval, saved: Instant::now() };
        if path.exists() {
            let input = Input::open(path).map_err(unusable)?;
            let state = input.checkpoint().and_then(|state| serde_json::from_str(state).ok());
            let state = state
                .ok_or_else(|| unusable(format_args!("{}: it is no checkpoint", path.display())))?;
            checkpoint.found = Some((input, state));
        }
        Ok(checkpoint)
    }

    pub fn seed(&self) -> Option<u64> {
        self.found.as_ref().and_then(|(_, state)| state.seed)
    }

    /// Takes the board and the state from the file, if there is one. The run ends at generation
    /// `last`.
    pub fn resume(
        &mut self,
        simulation: &mut Simulation,
        state: &mut RunState,
        last: u128,
    ) -> Result<()> {
        let (path, Some((input, found))) = (self.path.display(), self.found.take()) else {
            return Ok(());
        };
        if let Some(how) = found.run.difference(&state.run) {
            return Err(unusable(format_args!("{path}: it is from another run, since {how}")));
        }
        if input.description().rule != *simulation.rule() {
            return Err(unusable(format_args!(
                "{path}: it was made under another table of the same name"
            )));
        }
        simulation.load_checkpoint(input).map_err(|error| match error.kind() {
            ErrorKind::BadInput => unusable(error),
            _ => error,
        })?;
        let generation = simulation.generation();
        if generation > last {
            return Err(Error::bad_input(format_args!(
                "{path}: it is at generation {generation} already, beyond the end of this run; raise -g"
            )));
        }
        console::note(format_args!("resuming from generation {generation} of {path}"));
        (*state, self.saved) = (found, Instant::now());
        Ok(())
    }

    pub fn is_due(&self) -> bool {
        self.saved.elapsed() >= self.interval
    }

    pub fn save(&mut self, simulation: &mut Simulation, state: &RunState) -> anyhow::Result<()> {
        let saved = simulation.save_checkpoint(self.path, serde_json::to_string(state)?);
        self.saved = Instant::now();
        Ok(saved?)
    }
}
