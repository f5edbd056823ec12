//! `--checkpoint`: a snapshot of the board, with a note that says which run it is from, and how far
//! that has come.

use super::stats::WrittenRows;
use crate::format::Input;
use crate::front::common::console;
use crate::simulation::resume::ResumeFile;
use crate::{Error, ErrorKind, Point, Result, Simulation, Stability};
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

/// What two commands must share to be the same run, besides the snapshot's rule. The engine and the machine may differ.
#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct RunIdentity {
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
        let pastes = origin.description().commands_for_later_pastes(Point::default())?;
        let mut origin = format!("{generation} {} {digest}", summary.population());
        if !pastes.is_empty() {
            origin += &format!(" {:08x}", crc32fast::hash(pastes.concat().as_bytes()));
        }
        Ok(Self { origin, until_stable, stats })
    }
}

pub struct Checkpoint<'a> {
    file: ResumeFile<'a>,
    /// The file that was found at the start, until the run resumes from it.
    found: Option<(Input<'a>, RunState)>,
    interval: Duration,
    saved: Instant,
}

impl<'a> Checkpoint<'a> {
    pub fn open(path: &'a Path, interval: Duration) -> Result<Self> {
        let file = ResumeFile::lock(path)?;
        let found = file.read(|content| {
            let input = Input::new(content)?;
            let state = input.checkpoint().and_then(|state| serde_json::from_str(state).ok());
            Ok((input, state.ok_or_else(|| Error::bad_input("it is no checkpoint"))?))
        })?;
        Ok(Self { file, found, interval, saved: Instant::now() })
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
        let Some((input, found)) = self.found.take() else { return Ok(()) };
        let (saved, own, path) = (&found.run, &state.run, self.file.path.display());
        self.file.refuse_if([
            (
                input.description().rule.id() != simulation.rule().id(),
                "it has another rule or grid",
            ),
            (saved.origin != own.origin, "its run began with other cells"),
            (saved.until_stable != own.until_stable, "it differs in --until-stable"),
            (saved.stats != own.stats, "it differs in --stats, or in the -g or --every for them"),
        ])?;
        simulation.load_checkpoint(input).map_err(|error| match error.kind() {
            ErrorKind::BadInput => self.file.refusal(error),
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
        let saved = simulation.save_checkpoint(self.file.path, serde_json::to_string(state)?);
        self.saved = Instant::now();
        Ok(saved?)
    }
}
