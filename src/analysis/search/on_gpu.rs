//! The GPU's part of a search. One thread keeps the device busy, while the workers confirm what it has found
//! and run the soups that it gave up on.

use super::clusters::ClusterCache;
use super::confirm::{Counted, Run};
use super::entry::EntryReader;
use super::on_cpu::{CpuCensus, Remains};
use super::pacing::{Contest, SlotChoice, Taken};
use super::plan::{Part, SearchPlan};
use crate::analysis::settling::{GPU_PERIOD, LAST_GPU_CENSUS_GAP, last_gpu_generation};
use crate::batch::{
    self, COUNTERS, CommonClusterTable, GpuCells, GpuSearch, GpuSoups, Results, Setting,
    UnreadResults,
};
use crate::error::{Error, ErrorKind, Result};
use crate::runtime::lock;
use crate::simulation::Setup;
use rustc_hash::FxHashMap;
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

/// The first run is short. Each later one has twice as many soups, until it takes this long.
const FIRST_RUN: usize = 128;
const TIME_OF_A_RUN: Duration = Duration::from_millis(200);
/// The common clusters are learned from the runs of up to this many soups.
const LONGEST_RUN_TO_LEARN_FROM: usize = 1 << 13;
/// So many soups are also counted on the CPU, since a driver may compile a shader wrongly.
const SOUPS_COMPARED: usize = 32;
/// A worker confirms about this many soups as one job.
const SOUPS_PER_JOB: usize = 2048;
/// A run of large entries ends once their texts take so much memory.
const MAX_BYTES_IN_A_RUN: usize = 1 << 25;

pub struct Job {
    pub parts: Vec<Part>,
    pub on_gpu: Option<Counted>,
}

impl Job {
    pub fn for_the_cpu(part: Part) -> Self {
        Self { parts: vec![part], on_gpu: None }
    }
}

pub struct GpuStage<'a> {
    plan: &'a SearchPlan,
    setup: Setup,
    search: GpuSearch<'a>,
    pub first_run: usize,
}

impl<'a> GpuStage<'a> {
    /// There is none if the boards do not suit a GPU, or if the setup calls for none.
    pub fn new(plan: &'a SearchPlan, setup: &Setup, is_worth_it: bool) -> Result<Option<Self>> {
        let transition = plan.rule.transition();
        let soups = plan.soups.as_ref().zip(plan.layout.as_ref());
        let soups = soups.and_then(|(soups, layout)| GpuSoups::new(soups, layout, plan.end));
        let is_suited = plan.has_small_boards()
            && batch::test_of(transition).is_some()
            && soups.is_some() == plan.soups.is_some();
        if !is_suited {
            return Ok(None);
        }
        let last_generation = last_gpu_generation(plan.cap);
        let (tiles, last_census_gap) = (plan.tiles, LAST_GPU_CENSUS_GAP);
        let setting = Setting { transition, soups, tiles, last_generation, last_census_gap };
        let search = setup.on_a_gpu(is_worth_it, |gpu| {
            // Direct3D's default compiler takes over a minute for this shader.
            let is_wanted = setup.asks_for_a_gpu() || !gpu.compiles_slowly();
            is_wanted.then(|| GpuSearch::new(gpu, setting)).transpose()
        })?;
        Ok(search.flatten().map(|search| Self {
            plan,
            setup: setup.clone(),
            search,
            first_run: FIRST_RUN,
        }))
    }

    /// Gives `work` the jobs as the GPU finishes them. With `auto`, a worker that would have to wait takes soups
    /// that the GPU has not begun, and a GPU that does not speed up the search is dropped.
    pub fn while_running<T>(
        mut self,
        parts: impl Iterator<Item = Result<Part>> + Send,
        work: impl FnOnce(&mut (dyn Iterator<Item = Result<Job>> + Send)) -> T,
    ) -> T {
        let (parts, shares_the_soups) = (Mutex::new(parts), !self.setup.forces_the_gpu());
        let (next_part, taken) = (|| lock(&parts).next(), &Taken::default());
        let (sender, counted) = mpsc::sync_channel(GpuSearch::MAX_SOUPS / SOUPS_PER_JOB);
        std::thread::scope(|scope| {
            scope.spawn(|| {
                let contest = shares_the_soups.then(|| Contest::new(taken));
                if let Err(error) = self.feed(&next_part, &sender, contest) {
                    _ = sender.send(Err(error));
                }
                drop(sender);
            });
            work(&mut std::iter::from_fn(move || {
                let fresh = || {
                    taken.note_caught_up();
                    Some(next_part()?.map(Job::for_the_cpu))
                };
                let at_once = counted.try_recv().ok().or_else(|| shares_the_soups.then(fresh)?);
                let job = at_once.or_else(|| counted.recv().ok())?;
                Some(job.inspect(|job| taken.add(job.parts.iter().map(Part::len).sum())))
            }))
        })
    }

    fn feed(
        &mut self,
        next_part: &impl Fn() -> Option<Result<Part>>,
        jobs: &mpsc::SyncSender<Result<Job>>,
        mut contest: Option<Contest>,
    ) -> Result<()> {
        let (setup, mut slots) = (self.setup.clone(), SlotChoice::default());
        let mut clusters = ClusterCache::new(self.plan.object_cache(&setup));
        let (mut common_clusters, mut codes, mut length) =
            (CommonClusterTable::default(), Vec::new(), self.first_run);
        for round in 0.. {
            let (parts, read) = gather(next_part, length);
            if parts.is_empty() {
                return read;
            }
            let (started, soups) = (Instant::now(), parts.iter().map(Part::len).sum());
            let run = self.run(&parts, &common_clusters).and_then(|unread| {
                let run = Arc::new(Run::new(unread, codes.clone(), setup.forces_the_gpu()));
                // The second run is the first in which the GPU counts.
                if round < 2 {
                    self.compare(&run, &parts, &mut clusters)?;
                }
                if length <= LONGEST_RUN_TO_LEARN_FROM && round < 8 {
                    learn(run.results()?, soups, &mut clusters, &mut common_clusters, &mut codes)?;
                }
                Ok(run)
            });
            let run = match run {
                Err(error) if error.kind() != ErrorKind::Cancelled && !setup.forces_the_gpu() => {
                    setup.options.report_gpu_failure(&error);
                    None
                }
                run => Some(run?),
            };
            let took = started.elapsed();
            let has_workers = send_as_jobs(parts, run.as_ref(), jobs);
            read?;
            if run.is_none() || !has_workers {
                break;
            } else if took < TIME_OF_A_RUN && length < GpuSearch::MAX_SOUPS {
                length = GpuSearch::MAX_SOUPS.min(2 * length);
            } else if round >= 2 {
                let rate = soups as f64 / took.as_secs_f64();
                self.search.try_slots(slots.after(self.search.slots(), rate));
            }
            if let Some(contest) = &mut contest
                && !contest.keeps_the_gpu(&setup.options.progress)?
            {
                break;
            }
        }
        Ok(())
    }

    fn run(&self, parts: &[Part], common_clusters: &CommonClusterTable) -> Result<UnreadResults> {
        let Self { plan, setup, search, .. } = self;
        let progress = &setup.options.progress;
        if plan.soups.is_some() {
            let boards = parts.iter().flat_map(|part| part.boards(plan.shard));
            let numbers: Vec<_> = boards.map(|board| board.number).collect();
            return search.run_soups(&numbers, common_clusters, progress);
        }
        let read = |part: &Part| {
            let (mut reader, mut cells, mut boards) =
                (EntryReader::new(setup), Vec::new(), GpuCells::default());
            for entry in &part.entries {
                let is_suited = reader.read_for_a_batch(entry, &plan.rule, &mut cells);
                boards.push(if is_suited { &cells } else { &[] });
            }
            boards
        };
        let groups = setup.context.pool(setup.thread_limit())?.map(parts.iter().collect(), read);
        search.run_cells(&groups, common_clusters, progress)
    }

    /// Counts the first boards of a run on the CPU too.
    fn compare(&self, run: &Arc<Run>, parts: &[Part], clusters: &mut ClusterCache) -> Result<()> {
        run.results()?;
        let counted = Counted { run: Arc::clone(run), first: 0 };
        let (ids, mut remains) = (counted.ids(clusters), [(); 2].map(|()| Remains::default()));
        let Some(mut on_cpu) = CpuCensus::new(self.plan, &self.setup) else { return Ok(()) };
        let boards = parts.iter().flat_map(|part| part.boards(self.plan.shard));
        for (index, board) in boards.take(SOUPS_COMPARED).enumerate() {
            if counted.confirm((index, &ids), clusters, &mut remains[0])?
                && on_cpu.count(self.plan, board, clusters, &mut remains[1])?
                && remains[0].sums() != remains[1].sums()
            {
                return Err(Error::device("the GPU's census of a board differs from the CPU's"));
            }
        }
        Ok(())
    }
}

/// The parts for a run of about `length` soups, and whether a list could be read so far.
fn gather(next_part: &impl Fn() -> Option<Result<Part>>, length: usize) -> (Vec<Part>, Result<()>) {
    let (mut parts, mut soups, mut bytes, mut may_go_on) = (Vec::new(), 0, 0, true);
    while may_go_on && soups < length && bytes < MAX_BYTES_IN_A_RUN {
        let part = match next_part() {
            Some(Ok(part)) => part,
            Some(Err(error)) => return (parts, Err(error)),
            None => break,
        };
        soups += part.len();
        bytes += part.entries.iter().map(|entry| entry.bytes()).sum::<usize>();
        may_go_on = part.entries.last().is_none_or(|entry| !entry.is_last_at_hand);
        parts.push(part);
    }
    (parts, Ok(()))
}

/// Says whether the workers are still there.
fn send_as_jobs(
    parts: Vec<Part>,
    run: Option<&Arc<Run>>,
    jobs: &mpsc::SyncSender<Result<Job>>,
) -> bool {
    let (mut parts, mut end) = (parts.into_iter().peekable(), 0);
    while parts.peek().is_some() {
        let first = end;
        let mut job = Job {
            parts: Vec::new(),
            on_gpu: run.map(|run| Counted { run: Arc::clone(run), first }),
        };
        while end - first < SOUPS_PER_JOB
            && let Some(part) = parts.next()
        {
            end += part.len();
            job.parts.push(part);
        }
        if jobs.send(Ok(job)).is_err() {
            return false;
        }
    }
    true
}

/// Adds the leftovers that the GPU could count to the common clusters, the most frequent first.
fn learn(
    results: &Results,
    soups: usize,
    clusters: &mut ClusterCache,
    common_clusters: &mut CommonClusterTable,
    codes: &mut Vec<String>,
) -> Result<()> {
    let mut counts = FxHashMap::default();
    for soup in (0..soups).filter_map(|index| results.soup(index)) {
        soup.leftovers().for_each(|leftover| *counts.entry(leftover.key).or_insert(0) += 1);
    }
    let mut frequent: Vec<_> = counts.into_iter().filter(|&(_, count)| count > 1).collect();
    frequent.sort_unstable_by_key(|&(key, count)| (-count, key));
    for (key, _) in frequent {
        let Some(found) = key.with_rows(|rows| clusters.recognise(rows))? else { continue };
        let is_of_one_kind = found.objects.windows(2).all(|pair| pair[0] == pair[1]);
        if found.orbit.moves() || found.orbit.phases.len() as u64 > GPU_PERIOD || !is_of_one_kind {
            continue;
        }
        let code = clusters.code_of(found.objects[0]);
        let counter = codes.iter().position(|known| known == code).unwrap_or(codes.len());
        if counter < COUNTERS {
            if counter == codes.len() {
                codes.push(code.to_owned());
            }
            common_clusters.add(key, counter, found.objects.len());
        }
    }
    Ok(())
}
