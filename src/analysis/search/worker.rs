//! One thread of a search. It counts each soup in the fastest way that is sure: from what the GPU has found,
//! or else in an arena, or else on an ordinary board.

use super::clusters::ClusterCache;
use super::findings::{Findings, Lifespan, RECORDS, SAMPLES, add_records};
use super::on_cpu::{CpuCensus, Remains};
use super::on_gpu::Job;
use super::plan::SearchPlan;
use crate::analysis::boards::Emit;
use crate::analysis::census;
use crate::analysis::objects::ObjectCache;
use crate::analysis::settling::FIRST_GROWTH_SURVEY;
use crate::batch::Soups;
use crate::error::Result;
use crate::simulation::{Setup, Simulation};
use std::time::{Duration, Instant};

/// A job of slow soups hands over its findings this often, so that they show, and survive an interrupt.
const TIME_BETWEEN_FINDINGS: Duration = Duration::from_millis(100);

pub struct Worker<'a> {
    plan: &'a SearchPlan,
    setup: Setup,
    clusters: ClusterCache,
    in_arena: Option<CpuCensus>,
    board: Option<Simulation>,
    remains: Remains,
    /// What has not yet been handed over, apart from the objects.
    findings: Findings,
    /// The count and the samples of each kind of object, and the kinds that have any.
    objects: Vec<(u64, Vec<u64>)>,
    ids_seen: Vec<usize>,
    /// The records for all soups, and for those that die.
    records: [Records; 2],
}

/// A batch knows only that a soup has settled by some generation. It costs a hundred times as much to find
/// since when, so that is done just for the soups that could set a record.
#[derive(Default)]
struct Records {
    best: Vec<Lifespan>,
    candidates: Vec<Lifespan>,
}

impl Records {
    fn could_take(&self, bound: Lifespan) -> bool {
        self.best.get(RECORDS - 1).is_none_or(|last| bound.rank() < last.rank())
    }
}

impl<'a> Worker<'a> {
    pub fn new(plan: &'a SearchPlan, setup: Setup) -> Self {
        let clusters = ClusterCache::new(ObjectCache::new(plan.rule.transition(), &setup));
        // Soups that suit no batch on the GPU that was asked for run on its ordinary boards.
        let in_arena = if setup.asks_for_a_gpu() { None } else { CpuCensus::new(plan, &setup) };
        Self {
            plan,
            setup,
            clusters,
            in_arena,
            board: Default::default(),
            remains: Default::default(),
            findings: Default::default(),
            objects: Default::default(),
            ids_seen: Default::default(),
            records: Default::default(),
        }
    }

    pub fn run(&mut self, job: Job, emit: &mut Emit<Findings>) -> Result<()> {
        let (mut handed_over, mut index) = (Instant::now(), 0);
        let ids = job.on_gpu.as_ref().map(|it| it.ids(&mut self.clusters)).unwrap_or_default();
        for range in job.positions {
            let mut first = *range.start();
            for position in range.clone() {
                let number = self.plan.shard.number_at(position);
                let is_counted = match &job.on_gpu {
                    Some(counted) => {
                        counted.confirm((index, &ids), &mut self.clusters, &mut self.remains)?
                    }
                    None => false,
                };
                index += 1;
                if is_counted {
                    self.add_remains(number, true);
                    continue;
                }
                self.count(number)?;
                if position < *range.end() && handed_over.elapsed() >= TIME_BETWEEN_FINDINGS {
                    self.findings.done.insert(first..=position);
                    emit(self.take_findings()?)?;
                    (handed_over, first) = (Instant::now(), position + 1);
                }
            }
            self.findings.done.insert(first..=*range.end());
        }
        emit(self.take_findings()?)
    }

    fn count(&mut self, number: u64) -> Result<()> {
        let Self { plan, clusters, remains, .. } = self;
        self.setup.options.progress.check()?;
        if let Some(in_arena) = &mut self.in_arena
            && in_arena.count(plan, number, clusters, remains)?
        {
            self.add_remains(number, true);
            return Ok(());
        }
        let board = start(&mut self.board, plan, &self.setup, number)?;
        let mut census = census::take(board, &mut clusters.cache, plan.cap, plan.layout.is_some())?;
        let objects = std::mem::take(&mut census.objects);
        let grows = objects.keys().any(|code| !code.starts_with('x'));
        remains.objects =
            objects.iter().map(|(code, &count)| (clusters.id_of(code), count)).collect();
        remains.settled_by = board.generation().try_into().unwrap_or(u64::MAX);
        if board.generation() >= FIRST_GROWTH_SURVEY {
            // The surveys have filled it with chaos, which no other soup will show.
            clusters.cache.forget();
        }
        census.boards = 0;
        self.findings.census.merge(&census);
        self.add_remains(number, census.unsettled == 0 && !grows);
        Ok(())
    }

    fn add_remains(&mut self, number: u64, has_a_lifespan: bool) {
        self.findings.census.boards += 1;
        for &(id, count) in &self.remains.objects {
            if id >= self.objects.len() {
                self.objects.resize_with(id + 1, Default::default);
            }
            let (sum, samples) = &mut self.objects[id];
            if *sum == 0 {
                self.ids_seen.push(id);
            }
            *sum += count;
            if samples.len() < SAMPLES && samples.last() != Some(&number) {
                samples.push(number);
            }
        }
        let bound = Lifespan { soup: number, generations: self.remains.settled_by };
        let lists = if self.remains.objects.is_empty() { 2 } else { 1 };
        for records in self.records.iter_mut().take(lists) {
            if has_a_lifespan && self.plan.keeps_records && records.could_take(bound) {
                records.candidates.push(bound);
            }
        }
    }

    fn take_findings(&mut self) -> Result<Findings> {
        let Self { plan, setup, board, .. } = self;
        for records in &mut self.records {
            records.candidates.sort_unstable_by_key(Lifespan::rank);
            for bound @ Lifespan { soup, .. } in std::mem::take(&mut records.candidates) {
                if records.could_take(bound)
                    && let Some(stable) =
                        start(board, plan, setup, soup)?.run_until_stable(plan.cap)?
                {
                    let lifespan = Lifespan { soup, generations: stable.generation as u64 };
                    add_records(&mut records.best, &[lifespan]);
                }
            }
        }
        let mut findings = std::mem::take(&mut self.findings);
        [findings.longest_lived, findings.latest_to_die] =
            self.records.each_ref().map(|records| records.best.clone());
        for id in self.ids_seen.drain(..) {
            let (count, samples) = std::mem::take(&mut self.objects[id]);
            findings.census.objects.insert(self.clusters.code_of(id).into(), count);
            findings.samples.insert(self.clusters.code_of(id).into(), samples);
        }
        Ok(findings)
    }
}

/// Starts a soup on the board that is kept in `slot`.
pub fn start<'a>(
    slot: &'a mut Option<Simulation>,
    plan: &SearchPlan,
    setup: &Setup,
    number: u64,
) -> Result<&'a mut Simulation> {
    // HashLife keeps the nodes of earlier soups until its memory is full. Beside a long run, a new board costs little.
    const LONG_RUN: u128 = 1 << 10;
    slot.take_if(|board| plan.layout.is_some() && board.generation() >= LONG_RUN);
    let board = Simulation::kept_in(slot, setup)?;
    match &plan.soups {
        Soups::Seeded(first) => {
            board.restart_with_soup(&first.clone().seeded(first.seed() + number))
        }
        Soups::Catagolue { symmetry, root } => {
            let soup = symmetry.soup(&format!("{root}{number}"))?;
            board.restart_with_pattern(&soup.assuming_rule(plan.rule.clone()))
        }
    }?;
    Ok(board)
}
