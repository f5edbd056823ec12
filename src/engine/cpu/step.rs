//! Advancing the board: passes over the slabs that are awake, on all threads.

use super::CpuEngine;
use super::compiled_rule::CompiledRule;
use super::graph_kernel::GraphKernel;
use super::range_gates;
use super::range_kernel::RangeKernel;
use super::sleep::Changes;
use super::store::Store;
use super::visit::{Pass, Visit};
use crate::engine::{Stepping, keep_progress, pass_depth};
use crate::error::Result;
use crate::rule::circuit::{Effort, Lowering};
use crate::rule::{Kind, Transition};
use crate::runtime::{Context, IN_A_BROWSER, beyond_plain_life};
use fearless_simd::Level;
use rayon::prelude::*;
use std::sync::Arc;
use web_time::Instant;

/// Each thread does this many visits of Life, a few milliseconds, between looks at the clock.
const VISITS_PER_THREAD: usize = 256;
/// One thread finishes fewer segments of Life than this before another could wake up.
const MIN_SEGMENTS_TO_SHARE: usize = 96;

pub enum Kernel {
    Life,
    Gates(Arc<CompiledRule>),
    Range(Arc<CompiledRule>, Box<RangeKernel>),
    Graph(GraphKernel),
}

impl Kernel {
    pub fn new(context: &Context, lowering: Lowering, level: Level) -> Self {
        let Lowering { transition, effort } = lowering;
        let compile = |transition: &Transition| {
            let key = (transition.definition().clone(), effort, std::mem::discriminant(&level));
            context.compiled(key, || CompiledRule::new(Lowering { transition, effort }, level))
        };
        let compiled = || compile(transition);
        match transition.kind() {
            Kind::Block(_) if transition.is_life() => Self::Life,
            Kind::Block(_) => Self::Gates(compiled()),
            Kind::Range(test) if range_gates::suit(test) => Self::Gates(compiled()),
            Kind::Range(test) => Self::Range(compiled(), RangeKernel::new(test).into()),
            Kind::Graph(rule) => Self::Graph(GraphKernel {
                graph: Arc::clone(rule.graph()),
                lower_states: transition
                    .lower_states
                    .as_ref()
                    .map(|rule| (compile(rule), rule.states())),
            }),
        }
    }

    /// The time that a visit takes, roughly, as a multiple of Life's.
    fn cost(&self) -> usize {
        match self {
            Self::Life => 1,
            Self::Gates(rule) => rule.steps[0][0].operations.len().div_ceil(80),
            Self::Range(_, kernel) => 8 + 2 * kernel.counter.loops_per_row(),
            Self::Graph(_) => 128,
        }
    }
}

impl Stepping for CpuEngine {
    fn advance(&mut self, from: u128, generations: u128, deadline: Instant) -> Result<u128> {
        let mut done = 0;
        loop {
            let started = Instant::now();
            let pause = deadline.min(started + Effort::TIME_BETWEEN_REVIEWS);
            match self
                .pool
                .clone()
                .install(|| self.run_passes(from + done, generations - done, pause))
            {
                Ok(did) => done += did,
                Err(error) => return keep_progress(done, error),
            }
            let lowering = Lowering::after_running(&self.transition, started.elapsed());
            if lowering.effort > self.effort {
                self.kernel = Kernel::new(&self.context, lowering, self.level);
                self.effort = lowering.effort;
            }
            if done == generations || Instant::now() >= deadline {
                return Ok(done);
            }
        }
    }

    fn has_settled(&self) -> bool {
        let passes_differ = self.transition.alternates() && self.depth % 2 == 1;
        self.awake.slabs().is_empty() && self.visits.is_empty() && !passes_differ
    }

    fn prepare(&mut self, _: u128) -> Result<()> {
        Ok(())
    }
}

impl CpuEngine {
    pub(super) fn wake_all_cells(&mut self) {
        self.abandon_pass();
        let Store { geometry, current, next, .. } = &self.store;
        for slab in 0..geometry.slabs() {
            if !current[slab].is_vacant() || !next[slab].is_vacant() {
                let rows = geometry.rows_in(geometry.column_and_row(slab).1);
                self.awake.wake_around(geometry, slab, Changes::in_rows(0, rows));
            }
        }
    }

    fn run_passes(&mut self, from: u128, generations: u128, deadline: Instant) -> Result<u128> {
        let alternates = self.transition.alternates();
        let mut done = 0;
        while done < generations {
            let left = generations - done;
            if u128::from(self.depth) > left || self.visits.is_empty() {
                let is_odd = alternates && (from + done) % 2 == 1;
                self.set_depth_and_parity(pass_depth(self.full_depth, left), is_odd);
                if self.awake.slabs().is_empty() {
                    done += left - left % u128::from(self.depth);
                    continue;
                }
                if let Err(error) = self.begin_pass() {
                    return keep_progress(done, error);
                }
            }
            self.visit_some();
            if self.visited == self.visits.len() {
                self.finish_pass();
                done += u128::from(self.depth);
            }
            if Instant::now() >= deadline {
                break;
            }
        }
        Ok(done)
    }

    fn set_depth_and_parity(&mut self, depth: u32, is_odd: bool) {
        if (depth, is_odd) != (self.depth, self.is_odd) {
            self.wake_all_cells();
            (self.depth, self.is_odd) = (depth, is_odd);
        }
    }

    fn begin_pass(&mut self) -> Result<()> {
        self.store.reserve(self.awake.slabs().iter().copied())?;
        self.visits.extend(self.awake.take().map(|(slab, awake)| Visit {
            slab,
            awake,
            target: std::mem::take(&mut self.store.next[slab]),
            changes: Changes::default(),
        }));
        if let Kernel::Range(_, kernel) = &self.kernel {
            beyond_plain_life();
            self.visits.sort_by_key(|visit| kernel.group_of(&self.store.geometry, visit.slab));
        }
        Ok(())
    }

    fn visit_some(&mut self) {
        let (store, cost) = (&self.store, self.kernel.cost());
        let group_of = |visit: &Visit| match &self.kernel {
            Kernel::Range(_, kernel) => kernel.group_of(&store.geometry, visit.slab),
            _ => visit.slab,
        };
        let in_one_group = |a: &Visit, b: &Visit| group_of(a) == group_of(b);
        let visits = &mut self.visits[self.visited..];
        let threads = if IN_A_BROWSER { 1 } else { rayon::current_num_threads() };
        let most = VISITS_PER_THREAD.div_ceil(cost) * threads;
        let count = visits.chunk_by(in_one_group).take(most).map(<[_]>::len).sum();
        let visits = &mut visits[..count];
        self.visited += count;

        let pass =
            Pass { store, depth: self.depth as usize, is_odd: self.is_odd, level: self.level };
        let visit = |group: &mut [Visit]| match &self.kernel {
            Kernel::Life => pass.visit(None, &mut group[0]),
            Kernel::Gates(rule) => pass.visit(Some(rule), &mut group[0]),
            Kernel::Range(rule, kernel) => kernel.visit(&pass, rule, group),
            Kernel::Graph(kernel) => kernel.visit(&pass, &mut group[0]),
        };
        let segments: u32 = visits.iter().map(|visit| visit.awake.count_ones()).sum();
        if IN_A_BROWSER || segments as usize * cost < MIN_SEGMENTS_TO_SHARE {
            visits.chunk_by_mut(in_one_group).for_each(visit);
        } else {
            let groups: Vec<_> = visits.chunk_by_mut(in_one_group).collect();
            groups.into_par_iter().with_max_len(8_usize.div_ceil(cost)).for_each(visit);
        }
    }

    fn finish_pass(&mut self) {
        for Visit { slab, awake, target, changes } in self.visits.drain(..) {
            self.store.next[slab] = target;
            self.awake.wake_around(&self.store.geometry, slab, changes);
            if changes.anywhere != 0 {
                self.fingerprint.slab_has_changed(slab);
            }
            if !self.sleeps {
                self.awake.wake(slab, awake);
            }
        }
        self.visited = 0;
        std::mem::swap(&mut self.store.current, &mut self.store.next);
    }

    /// Drops a half-done pass, and wakes what it has written, so that the next overwrites it.
    pub(super) fn abandon_pass(&mut self) {
        for Visit { slab, awake, target, changes } in self.visits.drain(..) {
            self.store.next[slab] = target;
            self.awake.wake(slab, awake | changes.anywhere);
        }
        self.visited = 0;
    }
}
