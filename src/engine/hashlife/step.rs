//! One step of the whole tree, on one thread or on many.
//!
//! The step goes in *batches*, each of which has room for a fixed number of new nodes. Between batches
//! only one thread runs, so the store can grow or collect its garbage. The first batches are small and
//! use one thread, so that a short step costs no more than it must.

use super::base::Base;
use super::plan::StepPlan;
use super::recursion::{Nodes, Recursion};
use super::streams::{Label, SeamCache, Streams, holds_opposing_streams};
use super::teamwork::Teamwork;
use crate::pattern::tree::{Id, Root, SharedStore, Store, Writer};
use crate::rule::circuit::Lowering;
use crate::runtime::threads::Pool;
use crate::runtime::{Context, IN_A_BROWSER, IS_A_VIEWER};
use fearless_simd::Level;
use rayon::prelude::*;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use web_time::{Duration, Instant};

const VISITS_BETWEEN_CLOCK_CHECKS: u32 = 128;
/// The units of the first batch. Each later one has twice as many, up to a limit for each thread.
const FIRST_BATCH: usize = 1 << 9;
const LARGEST_BATCH_PER_THREAD: usize = 1 << 15;
const TRIAL_BATCH_PER_THREAD: usize = 1 << 13;
/// These batches take about a millisecond together, which is far more than it takes to wake the threads.
const BATCHES_ON_ONE_THREAD: u32 = 4;

pub enum Outcome {
    Done(Root),
    OutOfTime,
    OutOfRoom,
}

/// What each thread needs for itself. No two share a cache line.
#[derive(Clone)]
#[repr(align(128))]
struct Worker {
    base: Base,
    seams: SeamCache,
    recursion: Recursion,
}

/// The threads that an engine may use.
pub struct Workers {
    context: Context,
    most: usize,
    pool: Option<Pool>,
    teamwork: Teamwork,
    /// There is one at first, and the others are added when a step first needs them.
    all: Vec<Worker>,
    /// Only StreamLife has these, with one for each id.
    labels: Option<Vec<Label>>,
}

impl Workers {
    pub fn new(context: &Context, most: usize, base: Base) -> Self {
        Self {
            context: context.clone(),
            most,
            pool: None,
            teamwork: Teamwork::default(),
            all: vec![Worker {
                base,
                seams: SeamCache::default(),
                recursion: Recursion::default(),
            }],
            labels: None,
        }
    }

    pub fn sorts_streams(&self) -> bool {
        !IS_A_VIEWER && self.labels.is_some()
    }

    /// Changes between HashLife and StreamLife, and forgets all that is known by a node's id.
    pub fn start_afresh(&mut self, sorts_streams: bool) {
        self.labels = sorts_streams.then(Vec::new);
        self.all.iter_mut().for_each(|worker| worker.seams = SeamCache::default());
    }

    /// Whether the step under way has stopped in the midst of streams that pass each other.
    pub fn is_among_opposing_streams(&self, store: &mut Store) -> bool {
        let Worker { base, recursion, .. } = &self.all[0];
        store.share(0, 1, |it| {
            holds_opposing_streams(
                &it.writer(),
                base,
                recursion.nodes_under_way(),
                self.sorts_streams(),
            )
        })
    }

    pub fn use_circuits(&mut self, lowering: Lowering, level: Level) {
        if let Some(base) = Base::new(&self.context, lowering, level) {
            self.all.iter_mut().for_each(|worker| worker.base = base.clone());
        }
    }

    /// The nodes that the step under way needs. Only the first worker's count, since the others can start
    /// again from where that one is.
    pub fn roots<'a>(&'a mut self, step: &mut Step) -> impl Iterator<Item = &'a mut Id> + use<'a> {
        step.workers = 1;
        self.all[0].recursion.roots()
    }

    /// Gives all the other workers a copy of the first one's stack.
    fn join_in(&mut self) {
        self.pool = self.context.pool(self.most).inspect_err(|error| log::info!("{error}")).ok();
        // One thread can do all the work, if the system refuses to start more.
        self.most = if self.pool.is_some() { self.most } else { 1 };
        let first = self.all[0].clone();
        self.all.resize(self.most, first.clone());
        for (index, worker) in self.all.iter_mut().enumerate() {
            worker.recursion.clone_from(&first.recursion);
            worker.recursion.goes_backwards = index % 2 == 1;
        }
    }
}

pub struct Step {
    pub plan: StepPlan,
    batches: u32,
    /// How many of the workers have a stack that belongs to this step.
    workers: usize,
}

impl Step {
    /// The root's cells must stay within its middle for the plan's generations.
    pub fn new(store: &mut Store, workers: &mut Workers, root: Root, plan: StepPlan) -> Self {
        let Worker { base, seams, recursion } = &mut workers.all[0];
        *recursion = store.share(0, 1, |shared| match labels_for(&mut workers.labels, shared) {
            None => Recursion::new(&mut shared.writer(), base, root, &plan),
            Some(labels) => Recursion::new(
                &mut shared.writer(),
                &mut Streams { base, labels, seams },
                root,
                &plan,
            ),
        });
        Self { plan, batches: 0, workers: 1 }
    }

    pub fn resume(
        &mut self,
        store: &mut Store,
        workers: &mut Workers,
        deadline: Instant,
    ) -> Outcome {
        loop {
            let may_share = self.batches >= BATCHES_ON_ONE_THREAD && workers.most > 1;
            if !may_share || !workers.teamwork.uses_all_threads() {
                self.workers = 1;
            } else if self.workers < workers.most {
                workers.join_in();
                self.workers = workers.most;
            }
            let per_thread = if workers.teamwork.is_a_trial() {
                TRIAL_BATCH_PER_THREAD
            } else {
                LARGEST_BATCH_PER_THREAD
            };
            let units = (FIRST_BATCH << self.batches.min(16)).min(per_thread * self.workers);
            let pool = workers.pool.as_ref().filter(|_| !IN_A_BROWSER && self.workers > 1);
            let (all, is_over) = (&mut workers.all[..self.workers], AtomicBool::new(false));
            let work = |shared: &SharedStore, labels: Option<&[Label]>, worker: &mut Worker| {
                let (Worker { base, seams, recursion }, store) = (worker, shared.writer());
                let batch = Batch { plan: &self.plan, deadline, is_over: &is_over };
                match labels {
                    None => batch.work(store, recursion, base),
                    Some(labels) => {
                        batch.work(store, recursion, &mut Streams { base, labels, seams })
                    }
                }
            };
            let before = store.units();
            let (future, took) = match pool {
                None => store.share(units, 1, |shared| {
                    timed(|| work(shared, labels_for(&mut workers.labels, shared), &mut all[0]))
                }),
                Some(pool) => pool.install(|| {
                    store.share(units, all.len(), |shared| {
                        let labels = labels_for(&mut workers.labels, shared);
                        let futures =
                            all.par_iter_mut().with_max_len(1).map(|it| work(shared, labels, it));
                        timed(|| futures.reduce(|| None, Option::or))
                    })
                }),
            };
            // A batch that has ended early says little.
            if may_share && 2 * (store.units() - before) >= units {
                workers.teamwork.add(store.units() - before, took);
            }
            self.batches = self.batches.saturating_add(1);
            match future {
                Some(root) => return Outcome::Done(root),
                None if store.check_room().is_err() => return Outcome::OutOfRoom,
                None if Instant::now() >= deadline => return Outcome::OutOfTime,
                None => {}
            }
        }
    }
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let started = Instant::now();
    (work(), started.elapsed())
}

/// StreamLife's labels, with one for each node that a batch can make.
fn labels_for<'a>(labels: &'a mut Option<Vec<Label>>, store: &SharedStore) -> Option<&'a [Label]> {
    let labels = labels.as_mut().filter(|_| !IS_A_VIEWER)?;
    labels.resize_with(labels.len().max(store.id_limit()), Label::default);
    Some(labels)
}

struct Batch<'a> {
    plan: &'a StepPlan,
    deadline: Instant,
    is_over: &'a AtomicBool,
}

impl Batch<'_> {
    /// Works until this or another worker ends the batch. It always makes one visit, so that every batch gets
    /// the first worker further.
    fn work(
        self,
        mut store: Writer,
        recursion: &mut Recursion,
        nodes: &mut impl Nodes,
    ) -> Option<Root> {
        let Self { plan, deadline, is_over } = self;
        let mut visits = 0_u32;
        loop {
            let future = recursion.visit(&mut store, nodes, plan);
            visits = visits.wrapping_add(1);
            let is_late =
                visits.is_multiple_of(VISITS_BETWEEN_CLOCK_CHECKS) && Instant::now() >= deadline;
            if future.is_some() || store.is_full || is_late || is_over.load(Relaxed) {
                is_over.store(true, Relaxed);
                return future;
            }
        }
    }
}
