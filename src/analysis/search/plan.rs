//! A search whose settings have been checked, and the sharing out of its soups.

use super::on_cpu::CpuCensus;
use super::on_gpu::GpuStage;
use super::worker::{Job, Positions, Worker};
use super::{Findings, Search};
use crate::analysis::Census;
use crate::analysis::boards::{Emit, Shard, run_boards};
use crate::batch::{self, Arena, Layout, Soups};
use crate::error::{Error, Result};
use crate::rule::Rule;
use crate::simulation::{EngineKind, Setup};
use crate::space::{Grid, Size};
use fearless_simd::Level;
use rangemap::RangeInclusiveSet;

/// A job is about as much work as so many cells of soup, which takes a core some milliseconds.
const CELLS_PER_JOB: u128 = 1 << 16;
/// A short search is still cut into so many jobs, to keep all cores and ranks busy.
const FEWEST_JOBS: u64 = 64;

pub struct Plan {
    pub(super) soups: Soups,
    pub(super) rule: Rule,
    pub(super) cap: u128,
    pub(super) shard: Shard,
    /// This is there if the soups are small and lie on the plane.
    pub(super) layout: Option<Layout>,
    /// The side of a batch's space, in tiles. Tests make it small.
    pub(super) tiles: usize,
    /// Whether it finds lifespans, which only small soups make cheap enough.
    pub(super) keeps_records: bool,
    /// No soup has a higher number than this.
    pub(super) end: u64,
    /// The soups of this shard.
    total: u64,
    cells_per_board: u128,
}

impl Plan {
    pub fn new(search: &Search, soups: u64) -> Result<Self> {
        // A soup has only state 1, so it needs none of a rule's annotations.
        let rule = search.options.resolve(&Rule::life())?.plain();
        let mut size = rule.grid().size();
        if let Soups::Seeded(first) = &search.soups {
            first.check(rule.grid())?;
            if first.seed().checked_add(soups.saturating_sub(1)).is_none() {
                return Err(Error::bad_input("the seeds would pass 2^64; lower the first seed"));
            }
            size = size.or(first.patch());
        } else if rule.grid() != Grid::PLANE {
            return Err(Error::bad_input("Catagolue's soups run on the plane, and not on a board"));
        }
        let layout = search.soups.layout().filter(|_| rule.grid() == Grid::PLANE);
        Ok(Self {
            soups: search.soups.clone(),
            rule,
            cap: search.cap,
            shard: search.shard,
            keeps_records: layout.is_some(),
            end: soups,
            layout,
            tiles: Arena::MOST_TILES,
            total: search.shard.count_below(soups),
            cells_per_board: size.map_or(0, Size::area),
        })
    }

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

    pub fn total(&self) -> u64 {
        self.total
    }

    pub(super) fn new_cpu_census(&self, setup: &Setup) -> Option<CpuCensus> {
        let transition = self.rule.transition();
        use EngineKind::{Auto, Cpu, Gpu};
        let is_wanted = matches!(setup.options.engine, Auto | Cpu | Gpu);
        let test = batch::test_of(transition).filter(|_| is_wanted && self.layout.is_some())?;
        let level = setup.tuning.simd.unwrap_or_else(Level::new);
        let arena = Arena::new(&setup.context, (transition, test), level, self.tiles);
        Some(CpuCensus::new(arena, self.last_generation()))
    }

    /// This is the same on every machine, so that ranks agree on the jobs.
    fn job_length(&self) -> u64 {
        let fitting = (CELLS_PER_JOB / self.cells_per_board.max(256)) as u64;
        fitting.min(self.total / FEWEST_JOBS).max(1)
    }

    /// The positions that are not yet done.
    pub fn jobs(
        &self,
        done: &RangeInclusiveSet<u64>,
    ) -> impl Iterator<Item = Positions> + Send + use<> {
        let length = self.job_length();
        let gaps: Vec<_> = self
            .total
            .checked_sub(1)
            .iter()
            .flat_map(|&last| done.gaps(&(0..=last)).collect::<Vec<_>>())
            .collect();
        gaps.into_iter().flat_map(move |gap| {
            let last = *gap.end();
            gap.step_by(length as usize)
                .map(move |first| first..=last.min(first.saturating_add(length - 1)))
        })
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
