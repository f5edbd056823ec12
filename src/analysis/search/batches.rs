//! One thread's use of the two batches: confirming what the GPU has found, and running boards in an arena.

use super::clusters::{ApgcodeId, ClusterCache};
use super::on_cpu::{CpuCensus, Remains};
use super::on_gpu::Job;
use super::plan::{Board, SearchPlan};
use crate::error::Result;
use crate::pattern::Pattern;
use crate::runtime::Progress;
use crate::simulation::Setup;

pub struct Batches<'a> {
    plan: &'a SearchPlan,
    progress: Progress,
    pub clusters: ClusterCache,
    /// What the board that was counted last has left.
    pub remains: Remains,
    in_arena: Option<CpuCensus>,
    /// The kinds that the GPU's counters stand for in the current job.
    ids: Vec<ApgcodeId>,
    next_in_the_job: usize,
}

impl<'a> Batches<'a> {
    pub fn new(plan: &'a SearchPlan, setup: &Setup) -> Self {
        Self {
            plan,
            progress: setup.options.progress.clone(),
            clusters: ClusterCache::new(plan.object_cache(setup)),
            remains: Remains::default(),
            // Boards that suit no batch on the GPU that was asked for run on its ordinary boards.
            in_arena: if setup.asks_for_a_gpu() { None } else { CpuCensus::new(plan, setup) },
            ids: Vec::new(),
            next_in_the_job: 0,
        }
    }

    pub fn begin(&mut self, job: &Job) {
        self.ids = job.on_gpu.as_ref().map(|it| it.ids(&mut self.clusters)).unwrap_or_default();
        self.next_in_the_job = 0;
    }

    /// Says whether the GPU has counted the job's next board. Call it once for each.
    pub fn confirm_next(&mut self, job: &Job) -> Result<bool> {
        let Some(counted) = &job.on_gpu else { return Ok(false) };
        self.next_in_the_job += 1;
        counted.confirm(
            (self.next_in_the_job - 1, &self.ids),
            &mut self.clusters,
            &mut self.remains,
        )
    }

    /// Counts a board, or returns false if it needs an ordinary one.
    pub fn count_on_the_cpu(&mut self, board: Board) -> Result<bool> {
        self.progress.check()?;
        let Some(in_arena) = &mut self.in_arena else { return Ok(false) };
        in_arena.count(self.plan, board, &mut self.clusters, &mut self.remains)
    }

    /// The cells of a board at a multiple of an arena's gap between looks, if an arena gets there.
    pub fn cells_at(&mut self, board: Board, generation: u64) -> Result<Option<Pattern>> {
        self.in_arena.as_mut().map_or(Ok(None), |it| it.cells_at(self.plan, board, generation))
    }

    /// The apgcodes of the remains with their counts. A code may come more than once.
    pub fn objects(&self) -> impl Iterator<Item = (&str, u64)> + Clone {
        self.remains.objects.iter().map(|&(id, count)| (self.clusters.code_of(id), count))
    }
}
