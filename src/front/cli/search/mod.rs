//! What `census` and `collide` share: the flags of a search, its checkpoint, its progress and its results.

mod checkpoint;
pub mod entries;
pub mod gallery;
pub mod report;

pub use checkpoint::{Checkpoint, Identity};

use super::board::DEFAULT_CAP;
use super::progress::ProgressLine;
use super::ranks::Ranks;
use crate::cluster::Work;
use crate::front::common::{console, numbers};
use crate::{Filter, Findings, Result, Rule, Shard};
use std::path::PathBuf;
use std::time::{Duration, Instant};

#[derive(clap::Args)]
pub struct SearchFlags {
    /// Count a board as it stands if it has not settled after this many generations
    #[arg(short, long, value_name = "N", value_parser = numbers::count, default_value_t = DEFAULT_CAP)]
    pub generations: u128,
    /// Do only the Ith of N shares of the boards
    #[arg(long, value_name = "I/N", requires = "search")]
    shard: Option<Shard>,
    /// Save the search here now and then, and at its end. The same command resumes from it
    #[arg(long, value_name = "FILE", requires = "search")]
    pub checkpoint: Option<PathBuf>,
    /// Seconds between checkpoints
    #[arg(long, value_name = "SECONDS", value_parser = numbers::seconds, default_value = "60", requires = "checkpoint")]
    checkpoint_every: Duration,
    /// Print the result as one JSON object
    #[arg(long)]
    pub json: bool,
}

impl SearchFlags {
    pub fn shard(&self) -> Shard {
        self.shard.unwrap_or(Shard::WHOLE)
    }

    pub fn open_checkpoint(&self) -> Result<Option<Checkpoint<'_>>> {
        self.checkpoint
            .as_deref()
            .map(|path| Checkpoint::open(path, self.checkpoint_every))
            .transpose()
    }

    /// `boards` says in words which boards are searched.
    pub fn identity(
        &self,
        boards: String,
        root: Option<String>,
        rule: &Rule,
        filter: Option<Filter>,
    ) -> Identity {
        Identity {
            soups: boards,
            root,
            rule: rule.to_string(),
            rule_id: Some(rule.id()),
            table: None,
            cap: self.generations,
            shard: self.shard().to_string(),
            filter,
        }
    }
}

/// A search that is under way.
pub struct Tracker<'a> {
    pub findings: Findings,
    checkpoint: Option<Checkpoint<'a>>,
    identity: Identity,
    /// What its boards are called, and how many this shard has, if that is known.
    noun: &'static str,
    total: Option<u64>,
    at_the_start: u64,
    started: Instant,
    progress: ProgressLine,
}

impl<'a> Tracker<'a> {
    /// Resumes from the checkpoint, if there is one.
    pub fn start(
        mut checkpoint: Option<Checkpoint<'a>>,
        (identity, rule): (Identity, &Rule),
        (total, noun): (Option<u64>, &'static str),
    ) -> Result<Self> {
        let resumed =
            checkpoint.as_mut().map(|it| it.resume(&identity, rule, total.unwrap_or(u64::MAX)));
        let findings = resumed.transpose()?.unwrap_or_default();
        let (at_the_start, started, progress) =
            (findings.dealt_with(), Instant::now(), ProgressLine::new());
        Ok(Self { findings, checkpoint, identity, noun, total, at_the_start, started, progress })
    }

    pub fn has_a_checkpoint(&self) -> bool {
        self.checkpoint.is_some()
    }

    /// The boards a second, without those of a checkpoint.
    pub fn rate(&self) -> f64 {
        (self.findings.dealt_with() - self.at_the_start) as f64
            / self.started.elapsed().as_secs_f64()
    }

    pub fn state(&self) -> String {
        let rate = numbers::with_prefix(self.rate());
        format!("{} {}, {} a second", self.findings.dealt_with(), self.noun, rate.trim_end())
    }

    pub fn progress(&self) -> &ProgressLine {
        &self.progress
    }

    /// Works until all is done or interrupted. `add` merges each lot of new findings. The inner result is that of
    /// saving the checkpoint, whose failure should not cost the report.
    pub fn run<W: Work<Assignment = Assignment, Results = Findings>>(
        &mut self,
        (work, ranks): (&W, &Ranks),
        mut add: impl FnMut(&mut Self, Findings) -> Result<()>,
    ) -> anyhow::Result<Result<()>> {
        if self.at_the_start > 0 {
            console::note(format_args!("resuming after {} {}", self.at_the_start, self.noun));
        }
        let so_far = Findings { done: self.findings.done.clone(), ..Findings::default() };
        let assignment = Assignment { root: self.identity.root.clone(), total: self.total, so_far };
        let searched = ranks.share(work, &assignment, |more| {
            add(self, more)?;
            let done = self.findings.dealt_with() - self.at_the_start;
            match self.total {
                Some(total) => self.progress.show(
                    done.into(),
                    (total - self.at_the_start).into(),
                    self.state(),
                ),
                None => self.progress.show_without_an_end(self.state()),
            }
            let state = self.state();
            self.progress.note_in_a_log(state);
            let due = self.checkpoint.as_mut().filter(|checkpoint| checkpoint.is_due());
            due.map_or(Ok(()), |checkpoint| checkpoint.save(&self.identity, &self.findings))
        });
        self.progress.clear();
        let saved =
            self.checkpoint.take().map_or(Ok(()), |mut it| it.save(&self.identity, &self.findings));
        searched?;
        Ok(saved)
    }
}

/// What only the leader knows of a search.
#[derive(serde::Serialize, serde::Deserialize)]
pub struct Assignment {
    pub root: Option<String>,
    pub total: Option<u64>,
    /// These say only which boards are done.
    pub so_far: Findings,
}
