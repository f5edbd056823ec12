//! Running a search's jobs, on the cores and on a GPU.

use super::on_gpu::{GpuStage, Job};
use super::plan::{Positions, SearchPlan};
use super::worker::Worker;
use super::{Findings, Search};
use crate::analysis::Census;
use crate::analysis::boards::{Emit, run_boards};
use crate::error::Result;
use crate::simulation::{EngineKind, Setup};

impl SearchPlan {
    /// The census of the soups with these numbers, which may come in any order.
    pub fn census_of(search: &Search, numbers: impl Iterator<Item = u64> + Send) -> Result<Census> {
        let (mut plan, mut sum) = (Self::new(search, u64::MAX)?, Census::default());
        plan.total = numbers.size_hint().1.map_or(u64::MAX, |most| most as u64);
        (plan.end, plan.keeps_records) = (u64::MAX, false);
        let (mut numbers, length) = (numbers.peekable(), plan.job_length());
        let jobs = std::iter::from_fn(move || {
            let first = numbers.next()?;
            let mut last = first;
            while last - first + 1 < length
                && numbers.next_if(|&next| Some(next) == last.checked_add(1)).is_some()
            {
                last += 1;
            }
            Some(first..=last)
        });
        plan.run(&Setup::new(search.options.clone()), jobs, |more| {
            sum.merge(&more.census);
            Ok(())
        })?;
        Ok(sum)
    }

    pub fn run(
        &self,
        setup: &Setup,
        jobs: impl Iterator<Item = Positions> + Send,
        sink: impl FnMut(Findings) -> Result<()>,
    ) -> Result<()> {
        let setup = setup.clone().rule(self.rule.clone());
        let setup = setup.with(|options| options.planned_generations(self.cap));
        let new_worker = |setup| {
            let mut worker = Worker::new(self, setup);
            move |job: Result<Job>, emit: &mut Emit<Findings>| worker.run(job?, emit)
        };
        let Some(stage) = GpuStage::new(self, &setup)? else {
            let jobs = jobs.map(|range| Ok(Job { positions: vec![range], on_gpu: None }));
            let jobs = jobs.take(self.total.try_into().unwrap_or(usize::MAX));
            return run_boards(&setup, self.cells_per_board, jobs, new_worker, sink);
        };
        // The GPU has its own work, so what it leaves over runs on the cores.
        let setup = setup.clone().with(|options| options.engine(EngineKind::Auto).adapter(None));
        stage.while_running(jobs, |jobs| run_boards(&setup, 0, jobs, new_worker, sink))
    }
}
