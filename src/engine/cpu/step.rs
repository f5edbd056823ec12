//! Advancing the board: passes over the slabs that are awake, on all threads.

use super::code::Code;
use super::fingerprint::Fingerprint;
use super::sleep::{Awake, Changes};
use super::store::Store;
use super::visit::{Pass, Visit};
use super::wide::Wide;
use crate::engine::{Tuning, deepest_pass, keep_progress, pass_depth};
use crate::error::Result;
use crate::rule::circuit::{Effort, Lowering};
use crate::rule::{Kind, Transition};
use crate::runtime::Context;
use fearless_simd::Level;
use rayon::prelude::*;
use std::sync::Arc;
use std::time::Instant;

/// A few milliseconds of Life for each thread, between looks at the clock.
const VISITS_PER_THREAD: usize = 256;
/// Less of Life than this is done before another thread could wake up.
const FEWEST_BLOCKS_TO_SHARE: usize = 96;

enum Kernel {
    Life,
    Block(Arc<Code>),
    Wide(Arc<Code>, Wide),
}

impl Kernel {
    /// Roughly how many visits of Life take as long as one of these.
    fn weight(&self) -> usize {
        match self {
            Self::Life => 1,
            Self::Block(code) => code.steps[0][0].operations.len().div_ceil(80),
            Self::Wide(_, wide) => 8 + 2 * wide.sweeps(),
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
    /// The kind of the latest pass, for which alone `awake` holds.
    depth: u32,
    is_odd: bool,
    /// The pass under way, if any, and how many of its visits are done.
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
        let code = || {
            let key = (transition.definition().clone(), effort, std::mem::discriminant(&level));
            context.compiled(key, || Code::new(Lowering { transition: &transition, effort }, level))
        };
        let (kernel, wide_range) = match transition.kind() {
            Kind::Block(_) if transition.is_life() => (Kernel::Life, None),
            Kind::Block(_) => (Kernel::Block(code()), None),
            Kind::Range(test) => (Kernel::Wide(code(), Wide::new(test)), Some(test.range)),
        };
        let mut stepper = Self {
            awake: Awake::none(&store.geometry, wide_range),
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

    /// Must follow any change to the current generation.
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
                let rows = geometry.rows_in(geometry.place(slab).1);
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
                self.set_kind(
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

    fn set_kind(&mut self, depth: u32, is_odd: bool) {
        if (depth, is_odd) != (self.depth, self.is_odd) {
            self.wake_all_cells();
            (self.depth, self.is_odd) = (depth, is_odd);
        }
    }

    fn begin_pass(&mut self) -> Result<()> {
        self.store.claim(self.awake.slabs().iter().copied())?;
        self.visits.extend(self.awake.take().map(|(slab, awake)| Visit {
            slab,
            awake,
            target: std::mem::take(&mut self.store.next[slab]),
            changes: Changes::default(),
        }));
        if let Kernel::Wide(_, wide) = &self.kernel {
            self.visits.sort_by_key(|visit| wide.group_of(&self.store.geometry, visit.slab));
        }
        Ok(())
    }

    fn visit_some(&mut self) {
        let (store, weight) = (&self.store, self.kernel.weight());
        let group_of = |visit: &Visit| match &self.kernel {
            Kernel::Wide(_, wide) => wide.group_of(&store.geometry, visit.slab),
            _ => visit.slab,
        };
        let in_one_group = |a: &Visit, b: &Visit| group_of(a) == group_of(b);
        let visits = &mut self.visits[self.visited..];
        let most = VISITS_PER_THREAD.div_ceil(weight) * rayon::current_num_threads();
        let count = visits.chunk_by(in_one_group).take(most).map(<[_]>::len).sum();
        let visits = &mut visits[..count];
        self.visited += count;

        let pass =
            Pass { store, depth: self.depth as usize, is_odd: self.is_odd, level: self.level };
        let visit = |group: &mut [Visit]| match &self.kernel {
            Kernel::Life => pass.visit(None, &mut group[0]),
            Kernel::Block(code) => pass.visit(Some(code), &mut group[0]),
            Kernel::Wide(code, wide) => wide.visit(&pass, code, group),
        };
        let blocks: u32 = visits.iter().map(|visit| visit.awake.count_ones()).sum();
        if blocks as usize * weight < FEWEST_BLOCKS_TO_SHARE {
            visits.chunk_by_mut(in_one_group).for_each(visit);
        } else {
            let groups: Vec<_> = visits.chunk_by_mut(in_one_group).collect();
            groups.into_par_iter().with_max_len(8_usize.div_ceil(weight)).for_each(visit);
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

    /// What the pass has written is all awake, and so will be written again.
    fn abandon_pass(&mut self) {
        for Visit { slab, awake, target, changes } in self.visits.drain(..) {
            self.store.next[slab] = target;
            self.awake.wake(slab, awake | changes.anywhere);
        }
        self.visited = 0;
    }
}
