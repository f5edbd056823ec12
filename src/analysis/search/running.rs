//! Running a search's jobs, on the cores and on a GPU.

use super::findings::Findings;
use super::on_gpu::{GpuStage, Job};
use super::plan::{Part, SearchPlan};
use super::worker::Worker;
use crate::analysis::Census;
use crate::analysis::boards::{Emit, run_boards};
use crate::error::Result;
use crate::simulation::{EngineKind, Setup};

/// The cores finish fewer boards than this in the time that it takes to open a GPU and compile for it.
const MIN_BOARDS_FOR_A_GPU: u64 = 100_000;

pub type Parts<'a> = dyn Iterator<Item = Result<Part>> + Send + 'a;

impl SearchPlan {
    /// The census of the soups with these numbers, which may come in any order.
    pub(super) fn census_of(
        mut self,
        setup: &Setup,
        numbers: impl Iterator<Item = u64> + Send,
    ) -> Result<Census> {
        let mut sum = Census::default();
        self.total = numbers.size_hint().1.map_or(u64::MAX, |most| most as u64);
        self.keeps_records = false;
        let (mut numbers, length) = (numbers.peekable(), self.soups_per_part());
        let parts = std::iter::from_fn(move || {
            let first = numbers.next()?;
            let mut last = first;
            while last - first + 1 < length
                && numbers.next_if(|&next| Some(next) == last.checked_add(1)).is_some()
            {
                last += 1;
            }
            Some(Part::of_soups(first..=last))
        });
        self.run_soups(setup, parts, |more| {
            sum.merge(&more.census);
            Ok(())
        })?;
        Ok(sum)
    }

    pub fn run_soups(
        &self,
        setup: &Setup,
        parts: impl Iterator<Item = Part> + Send,
        sink: impl FnMut(Findings) -> Result<()>,
    ) -> Result<()> {
        let mut parts = parts.map(Ok).take(self.total.try_into().unwrap_or(usize::MAX));
        self.count(&setup.clone().rule(self.rule.clone()), &mut parts, self.total, sink)
    }

    /// Takes the census of some parts, which are thought to hold `boards` boards.
    pub(super) fn count(
        &self,
        setup: &Setup,
        parts: &mut Parts,
        boards: u64,
        sink: impl FnMut(Findings) -> Result<()>,
    ) -> Result<()> {
        let new_worker = |setup| {
            let mut worker = Worker::new(self, setup);
            move |job: Result<Job>, emit: &mut Emit<Findings>| worker.run(&job?, emit)
        };
        self.run(setup, parts, boards, new_worker, sink)
    }

    /// Hands the parts to workers, after a GPU has had its turn if there is one.
    pub(super) fn run<Outcome: Send, W: FnMut(Result<Job>, &mut Emit<Outcome>) -> Result<()>>(
        &self,
        setup: &Setup,
        parts: &mut Parts,
        boards: u64,
        new_worker: impl Fn(Setup) -> W + Sync,
        sink: impl FnMut(Outcome) -> Result<()>,
    ) -> Result<()> {
        let setup = setup.clone().with(|options| options.planned_generations(self.cap));
        let Some(stage) = GpuStage::new(self, &setup, boards >= MIN_BOARDS_FOR_A_GPU)? else {
            let jobs = parts.map(|part| part.map(Job::for_the_cpu));
            return run_boards(&setup, self.cells_per_board, jobs, new_worker, sink);
        };
        // The GPU has its own work, so what it leaves over runs on the cores.
        let setup = setup.clone().with(|options| options.engine(EngineKind::Auto).adapter(None));
        stage.while_running(parts, |jobs| run_boards(&setup, 0, jobs, new_worker, sink))
    }
}

/// Gives `run` a stream of parts in *rounds* of about `longest` boards, each with a guess of how many there are.
///
/// A round ends before the next begins, which bounds the results that wait for an earlier one to be put in order.
/// A stream of unknown length starts with a short round, after which it has shown itself worth a GPU.
pub fn in_rounds(
    mut parts: impl Iterator<Item = Result<Part>> + Send,
    mut expected: u64,
    longest: u64,
    mut run: impl FnMut(&mut Parts, u64) -> Result<()>,
) -> Result<()> {
    let mut has_ended = false;
    while !has_ended {
        let mut left = if expected < MIN_BOARDS_FOR_A_GPU { MIN_BOARDS_FOR_A_GPU } else { longest };
        let mut round = std::iter::from_fn(|| {
            if left == 0 || has_ended {
                return None;
            }
            let part = parts.next();
            match &part {
                Some(Ok(part)) => left = left.saturating_sub(part.len() as u64),
                _ => has_ended = true,
            }
            part
        });
        run(&mut round, expected)?;
        expected = expected.max(MIN_BOARDS_FOR_A_GPU);
    }
    Ok(())
}
