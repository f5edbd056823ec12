//! Advancing the board: passes over the slabs that are awake, on all threads.

use super::geometry::Geometry;
use super::logic::Polynomial;
use super::sleep::{Awake, Changes};
use super::store::{self, Slot};
use super::visit::{Pass, Visit};
use crate::engine::{MAX_DEPTH, Tuning, pass_depth};
use crate::rule::Transition;
use fearless_simd::Level;
use rayon::prelude::*;
use std::time::Instant;

/// A few milliseconds of work for each thread, between looks at the clock.
const VISITS_PER_THREAD: usize = 256;
/// Less work than this is done before another thread could wake up.
const FEWEST_BLOCKS_TO_SHARE: u32 = 96;

pub struct Stepper {
    pub geometry: Geometry,
    pub current: Vec<Slot>,
    pub level: Level,
    next: Vec<Slot>,
    polynomial: Option<Polynomial<u64>>,
    pub full_depth: u32,
    sleeps: bool,
    awake: Awake,
    /// The depth of the latest pass, for which alone `awake` holds.
    depth: u32,
    /// The pass under way, if any, and how many of its visits are done.
    visits: Vec<Visit>,
    visited: usize,
}

impl Stepper {
    pub fn new(geometry: Geometry, transition: Transition, level: Level, tuning: Tuning) -> Self {
        let full_depth = tuning.depth.unwrap_or(MAX_DEPTH);
        Self {
            current: store::empty(geometry.slabs()),
            next: store::empty(geometry.slabs()),
            awake: Awake::none(&geometry),
            geometry,
            level,
            polynomial: (transition != Transition::LIFE).then(|| Polynomial::new(transition)),
            full_depth,
            sleeps: !tuning.never_sleep,
            depth: full_depth,
            visits: Vec::new(),
            visited: 0,
        }
    }

    pub fn clear(&mut self) {
        self.abandon_pass();
        self.current.iter_mut().chain(&mut self.next).for_each(|slot| *slot = None);
        self.awake = Awake::none(&self.geometry);
    }

    /// Must follow any change to `current`.
    pub fn slab_was_edited(&mut self, slab: usize, changes: Changes) {
        self.abandon_pass();
        self.awake.wake_around(&self.geometry, slab, changes);
    }

    pub fn wake_all_cells(&mut self) {
        self.abandon_pass();
        for slab in 0..self.geometry.slabs() {
            if self.current[slab].is_some() || self.next[slab].is_some() {
                let rows = self.geometry.rows_in(self.geometry.place(slab).1);
                self.awake.wake_around(&self.geometry, slab, Changes::in_rows(0, rows));
            }
        }
    }

    pub fn advance(&mut self, generations: u128, deadline: Instant) -> u128 {
        let mut done = 0;
        while done < generations {
            let left = generations - done;
            if u128::from(self.depth) > left || self.visits.is_empty() {
                self.set_depth(pass_depth(self.full_depth, left));
                if self.awake.is_empty() {
                    done += left - left % u128::from(self.depth);
                    continue;
                }
                self.begin_pass();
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
        done
    }

    fn set_depth(&mut self, depth: u32) {
        if depth != self.depth {
            self.wake_all_cells();
            self.depth = depth;
        }
    }

    fn begin_pass(&mut self) {
        self.visits.extend(self.awake.take().map(|(slab, awake)| Visit {
            slab,
            awake,
            target: self.next[slab].take(),
            changes: Changes::default(),
        }));
    }

    fn visit_some(&mut self) {
        let end =
            self.visits.len().min(self.visited + VISITS_PER_THREAD * rayon::current_num_threads());
        let visits = &mut self.visits[std::mem::replace(&mut self.visited, end)..end];
        let pass = Pass {
            geometry: &self.geometry,
            current: &self.current,
            polynomial: self.polynomial.as_ref(),
            depth: self.depth as usize,
            level: self.level,
        };
        let blocks: u32 = visits.iter().map(|visit| visit.awake.count_ones()).sum();
        if blocks < FEWEST_BLOCKS_TO_SHARE {
            visits.iter_mut().for_each(|visit| pass.visit(visit));
        } else {
            visits.par_iter_mut().with_max_len(8).for_each(|visit| pass.visit(visit));
        }
    }

    fn finish_pass(&mut self) {
        for Visit { slab, awake, target, changes } in self.visits.drain(..) {
            self.next[slab] = target;
            self.awake.wake_around(&self.geometry, slab, changes);
            if !self.sleeps {
                self.awake.wake(slab, awake);
            }
        }
        self.visited = 0;
        std::mem::swap(&mut self.current, &mut self.next);
    }

    /// What the pass has written is all awake, and so will be written again.
    fn abandon_pass(&mut self) {
        for Visit { slab, awake, target, changes } in self.visits.drain(..) {
            self.next[slab] = target;
            self.awake.wake(slab, awake | changes.anywhere);
        }
        self.visited = 0;
    }
}
