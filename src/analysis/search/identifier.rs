//! One thread that says what the entries of a list are.
//!
//! Most entries are nothing, and showing that by looking at each generation takes thousands of them. But a
//! pattern that settles does not grow, and can come back only with the period of the objects that it leaves. A
//! batch finds those far sooner.

use super::batches::Batches;
use super::entry::{Entry, EntryReader};
use super::on_gpu::Job;
use super::plan::{Board, SearchPlan};
use crate::analysis::Behaviour;
use crate::analysis::boards::Emit;
use crate::count::lcm;
use crate::error::{ErrorKind, Result};
use crate::format::apgcode::period_of;
use crate::simulation::{Setup, Simulation};
use crate::space::Grid;
use std::borrow::Cow;
use std::time::{Duration, Instant};

/// A batch is slow to learn a new spaceship, so periods up to this one are tried first.
const SHORT_PERIOD: u64 = 8;
const TIME_BETWEEN_RESULTS: Duration = Duration::from_millis(100);

/// What one entry of a list is.
#[non_exhaustive]
pub struct Identified {
    /// The entry.
    pub entry: Entry,
    /// What it does. An error names the entry.
    pub behaviour: Result<Behaviour>,
}

pub struct Identifier<'a> {
    plan: &'a SearchPlan,
    setup: Setup,
    batches: Batches<'a>,
    reader: EntryReader,
    generations: u64,
}

impl<'a> Identifier<'a> {
    pub fn new(plan: &'a SearchPlan, setup: Setup, generations: u64) -> Self {
        let (batches, reader) = (Batches::new(plan, &setup), EntryReader::new(&setup));
        Self { plan, setup, batches, reader, generations }
    }

    /// Emits runs of results, each with the number of its first entry.
    pub fn run(&mut self, job: &Job, emit: &mut Emit<(u64, Vec<Identified>)>) -> Result<()> {
        self.batches.begin(job);
        for part in &job.parts {
            let (mut found, mut emitted) = (Vec::new(), Instant::now());
            for (board, entry) in part.boards(self.plan.shard).zip(&part.entries) {
                let behaviour = match self.identify(job, board, entry) {
                    Err(error)
                        if !matches!(error.kind(), ErrorKind::BadInput | ErrorKind::TooLarge) =>
                    {
                        return Err(error);
                    }
                    outcome => outcome.map_err(|error| entry.locate(error, board.number)),
                };
                found.push(Identified { entry: entry.clone(), behaviour });
                if board.position == *part.positions.end()
                    || emitted.elapsed() >= TIME_BETWEEN_RESULTS
                {
                    emit((board.number + 1 - found.len() as u64, std::mem::take(&mut found)))?;
                    emitted = Instant::now();
                }
            }
        }
        Ok(())
    }

    fn identify(&mut self, job: &Job, board: Board, entry: &Entry) -> Result<Behaviour> {
        let is_counted = self.batches.confirm_next(job)?;
        let mut pattern = self.reader.pattern(entry)?;
        let (options, copies) = (&self.setup.options, self.setup.for_copies().options);
        if options.given_rule().is_some() || pattern.rule().grid() != Grid::PLANE {
            let mut placed = Simulation::of_small_pattern(&pattern, &self.setup)?;
            placed.check_none_dropped()?;
            pattern = Cow::Owned(placed.to_pattern()?);
        }
        if !is_counted {
            let short = pattern.return_within(self.generations.min(SHORT_PERIOD), &copies)?;
            if short != Behaviour::Unknown {
                return Ok(short);
            }
            if !self.batches.count_on_the_cpu(board)? || self.batches.remains.grows {
                return pattern.behaviour_with(self.generations, &copies);
            }
        }
        let periods = self.batches.objects().filter_map(|(code, _)| period_of(code));
        // The rule must come back too, where it alternates.
        let cycle = if self.plan.rule.transition().has_even_cycles() { 2 } else { 1 };
        let period = periods.fold(cycle, |all, own| lcm(all, own.into()).min(u64::MAX.into()));
        if !is_counted && period <= SHORT_PERIOD.into() {
            return Ok(Behaviour::Unknown);
        }
        pattern.return_within(self.generations.min(period as u64), &copies)
    }
}
