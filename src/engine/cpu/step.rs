//! Advancing the board: passes over the slabs that are awake, on all threads.

use super::compiled_rule::CompiledRule;
use super::fingerprint::Fingerprint;
use super::range_kernel::RangeKernel;
use super::sleep::{Awake, Changes};
use super::store::Store;
use super::visit::{Pass, Visit};
use crate::engine::{Tuning, deepest_pass, keep_progress, pass_depth};
use crate::error::Result;
use crate::rule::circuit::{Effort, Lowering};
use crate::rule::{Kind, Transition};
use crate::runtime::Context;
use fearless_simd::Level;
use rayon::prelude::*;
use std::sync::Arc;
use std::time::Instant;

/// Each thread does this many visits of Life, a few milliseconds, between looks at the clock.
const VISITS_PER_THREAD: usize = 256;
/// One thread finishes fewer segments of Life than this before another could wake up.
const FEWEST_SEGMENTS_TO_SHARE: usize = 96;

enum Kernel {
    Life,
    Block(Arc<CompiledRule>),
    Range(Arc<CompiledRule>, RangeKernel),
}

impl Kernel {
    /// The time that a visit takes, roughly, as a multiple of Life's.
    fn cost(&self) -> usize {
        match self {
            Self::Life => 1,
            Self::Block(rule) => rule.steps[0][0].operations.len().div_ceil(80),
            Self::Range(_, kernel) => 8 + 2 * kernel.loops_per_row(),
        }
    }
}

pub struct Stepper {
    pub store: Store,
    pub level: Level,
    pub full_depth: u32,
    pub fingerprint: Fingerprint,
    transition: Arc<Transition>,
    kernel: Kernel,
    sleeps: bool,
    awake: Awake,
    /// The depth of the latest pass, and whether it began at an odd generation. `awake` is valid
    /// only for another pass with the same two values.
    depth: u32,
    is_odd: bool,
    /// The visits of the pass that is under way, if any. The first `visited` of them are done.
    visits: Vec<Visit>,
    visited: usize,
}

impl Stepper {
    pub fn new(
        context: &Context,
        store: Store,
        transition: Arc<Transition>,
        level: Level,
        tuning: Tuning,
    ) -> Self {
        let field = store.geometry.field;
        let full_depth = deepest_pass(&transition, field).min(tuning.depth.unwrap_or(u32::MAX));
        let effort = Effort::for_area(field.rect.area());
        let compiled = || {
            let key = (transition.definition().clone(), effort, std::mem::discriminant(&level));
            context.compiled(key, || {
                CompiledRule::new(Lowering { transition: &transition, effort }, level)
            })
        };
        let (kernel, range) = match transition.kind() {
            Kind::Block(_) if transition.is_life() => (Kernel::Life, None),
            Kind::Block(_) => (Kernel::Block(compiled()), None),
            Kind::Range(test) => {
                (Kernel::Range(compiled(), RangeKernel::new(test)), Some(test.range))
            }
        };
        let mut stepper = Self {
            awake: Awake::none(&store.geometry, range),
            store,
            level,
            full_depth,
            fingerprint: Fingerprint::default(),
            transition,
            kernel,
            sleeps: !tuning.never_sleep,
            depth: full_depth,
            is_odd: false,
            visits: Vec::new(),
            visited: 0,
        };
        stepper.clear();
        stepper
    }

    pub fn clear(&mut self) {
        self.abandon_pass();
        self.store.clear();
        self.fingerprint = Fingerprint::default();
        self.awake.take().for_each(drop);
        if !self.transition.keeps_empty_space() {
            self.awake.wake_region(&self.store.geometry, self.store.geometry.field.rect);
        }
    }

    /// Wakes the surroundings of an edit. It must follow every change to the current generation.
    pub fn slab_was_edited(&mut self, slab: usize, changes: Changes) {
        self.abandon_pass();
        self.fingerprint.slab_has_changed(slab);
        self.awake.wake_around(&self.store.geometry, slab, changes);
    }

    pub fn wake_all_cells(&mut self) {
        self.abandon_pass();
        let Store { geometry, current, next, .. } = &self.store;
        for slab in 0..geometry.slabs() {
            if !current[slab].is_vacant() || !next[slab].is_vacant() {
                let rows = geometry.rows_in(geometry.column_and_row(slab).1);
                self.awake.wake_around(geometry, slab, Changes::in_rows(0, rows));
            }
        }
    }

    pub fn advance(&mut self, from: u128, generations: u128, deadline: Instant) -> Result<u128> {
        let alternates = self.transition.alternates();
        let mut done = 0;
        while done < generations {
            let left = generations - done;
            if u128::from(self.depth) > left || self.visits.is_empty() {
                self.set_depth_and_parity(
                    pass_depth(self.full_depth, left),
                    alternates && (from + done) % 2 == 1,
                );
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

    pub fn has_settled(&self) -> bool {
        let passes_differ = self.transition.alternates() && self.depth % 2 == 1;
        self.awake.slabs().is_empty() && self.visits.is_empty() && !passes_differ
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
        let most = VISITS_PER_THREAD.div_ceil(cost) * rayon::current_num_threads();
        let count = visits.chunk_by(in_one_group).take(most).map(<[_]>::len).sum();
        let visits = &mut visits[..count];
        self.visited += count;

        let pass =
            Pass { store, depth: self.depth as usize, is_odd: self.is_odd, level: self.level };
        let visit = |group: &mut [Visit]| match &self.kernel {
            Kernel::Life => pass.visit(None, &mut group[0]),
            Kernel::Block(rule) => pass.visit(Some(rule), &mut group[0]),
            Kernel::Range(rule, kernel) => kernel.visit(&pass, rule, group),
        };
        let segments: u32 = visits.iter().map(|visit| visit.awake.count_ones()).sum();
        if segments as usize * cost < FEWEST_SEGMENTS_TO_SHARE {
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
    fn abandon_pass(&mut self) {
        for Visit { slab, awake, target, changes } in self.visits.drain(..) {
            self.store.next[slab] = target;
            self.awake.wake(slab, awake | changes.anywhere);
        }
        self.visited = 0;
    }
}
