//! One generation of a range rule, such as Larger than Life, on a *group* of neighbouring slabs.
//!
//! The counted cells in and around the group are copied to a bitmap, and `range_counter.rs` makes a
//! summed-area table of that. A group is at least twice the range across, so the table has at most
//! four entries for each of the group's cells, whatever the range.

use super::compiled_rule::CompiledRule;
use super::geometry::Geometry;
use super::range_counter::RangeCounter;
use super::scratch::Scratch;
use super::slab::{COLUMNS, HALO, ROWS};
use super::sleep::SEGMENT_ROWS;
use super::transfer::rows_of;
use super::visit::{Pass, Visit};
use crate::pattern::bitmap::Bitmap;
use crate::pattern::tile::bits_between;
use crate::rule::StateSet;
use crate::rule::range::RangeTest;
use crate::runtime::beyond_plain_life;
use crate::space::Rect;
use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use std::ops::Range;

pub struct RangeKernel {
    pub counter: RangeCounter,
    sets: Vec<StateSet>,
}

impl RangeKernel {
    pub fn new(test: &RangeTest) -> Self {
        let sets = test.counted_sets().into_iter().map(|(states, _)| states).collect();
        Self { counter: RangeCounter::new(test), sets }
    }

    /// A number that the slabs of one group have in common.
    pub fn group_of(&self, geometry: &Geometry, slab: usize) -> usize {
        let ((column, slab_row), across) =
            (geometry.column_and_row(slab), 2 * self.counter.test.range as usize);
        geometry.index(column / across.div_ceil(COLUMNS), slab_row / across.div_ceil(ROWS))
    }

    pub fn visit(&self, pass: &Pass, rule: &CompiledRule, visits: &mut [Visit]) {
        beyond_plain_life();
        let geometry = &pass.store.geometry;
        let region_of = |visit: &Visit| {
            let (slab, rows) = (geometry.rect(visit.slab), awake_rows(geometry, visit));
            Rect::new(
                slab.x - HALO as i64,
                slab.y + rows.start as i64,
                slab.width + HALO as u64,
                rows.len() as u64,
            )
        };
        let regions: Vec<_> = visits.iter().map(region_of).collect();
        let Some(seen) =
            regions.iter().map(|&region| self.counter.seen_from(region)).reduce(Rect::union)
        else {
            return;
        };
        let mut counted = Bitmap::new(seen, self.sets.len());
        Scratch::with(rule.buffers(), |scratch| {
            self.gather_counted(pass, rule, scratch, &mut counted);
            let answers = self.counter.answers(pass.level, &counted, &regions, pass.is_odd);
            for (visit, answers) in visits.iter_mut().zip(answers) {
                dispatch!(pass.level, simd => update(simd, pass, rule, &answers, scratch, visit));
            }
        });
    }

    /// Fills the bitmap with the counted cells, also where it reaches beyond the board's edges.
    fn gather_counted(
        &self,
        pass: &Pass,
        rule: &CompiledRule,
        scratch: &mut Scratch,
        counted: &mut Bitmap,
    ) {
        let geometry = &pass.store.geometry;
        let (field, wanted) = (geometry.field, counted.rect());
        for (dx, dy) in geometry.copies() {
            let Some(part) = wanted.moved(-dx, -dy).intersection(field.rect) else { continue };
            for slab in geometry.slabs_of(part) {
                if !pass.store.current[slab].is_vacant() {
                    let (rect, rows) = (geometry.rect(slab), rows_of(geometry.rect(slab), part));
                    copy_rows(pass, scratch, 0, slab, rows.clone());
                    rule.find_counted[0].run(pass.level, scratch, rows.len());
                    let corner = (rect.x + dx - HALO as i64, rect.y + dy + rows.start as i64);
                    dispatch!(pass.level, simd => unpack(simd, scratch, &rule.counted_buffers[0], rows.len(), corner, counted));
                }
            }
        }
        if field.join.is_skew() {
            let within_range =
                wanted.intersection(field.rect.grown(self.counter.test.range.into()));
            for cell in within_range.into_iter().flat_map(|rect| rect.cells_outside(field.rect)) {
                let state = pass.store.state(cell.x - field.rect.x, cell.y - field.rect.y);
                for (set, states) in self.sets.iter().enumerate() {
                    counted.add_word(set, cell.x, cell.y, states.contains(state).into());
                }
            }
        }
    }
}

/// Gives a visit's cells their next states.
#[inline(always)]
fn update<S: Simd>(
    simd: S,
    pass: &Pass,
    rule: &CompiledRule,
    answers: &[u64],
    scratch: &mut Scratch,
    visit: &mut Visit,
) {
    let rows = awake_rows(&pass.store.geometry, visit);
    let buffer = &mut scratch.buffers[rule.answers_buffer()];
    for (words, answers) in buffer.0.iter_mut().zip(answers.chunks(rows.len())) {
        words[..rows.len()].copy_from_slice(answers);
    }
    buffer.rearrange::<S, true>(simd, rows.len());
    copy_rows(pass, scratch, 1, visit.slab, rows.clone());
    rule.steps[0][1].run(pass.level, scratch, rows.len());
    pass.write_back(simd, scratch, rows, visit);
}

/// The rows from the first segment that is awake to the last.
fn awake_rows(geometry: &Geometry, visit: &Visit) -> Range<usize> {
    let end = SEGMENT_ROWS * (visit.awake.ilog2() as usize + 1);
    SEGMENT_ROWS * visit.awake.trailing_zeros() as usize
        ..end.min(geometry.rows_in(geometry.column_and_row(visit.slab).1))
}

fn copy_rows(pass: &Pass, scratch: &mut Scratch, bank: usize, slab: usize, rows: Range<usize>) {
    let planes = pass.store.planes;
    for (plane, buffer) in scratch.buffers[bank * planes..][..planes].iter_mut().enumerate() {
        for (target, source) in buffer.0.iter_mut().zip(&pass.store.current[slab].plane(plane).0) {
            target[..rows.len()].copy_from_slice(&source[rows.clone()]);
        }
    }
}

/// Adds each buffer's rows to a plane of the bitmap, in which their top-left cell lies at `corner`.
#[inline(always)]
fn unpack<S: Simd>(
    simd: S,
    scratch: &mut Scratch,
    buffers: &[usize],
    rows: usize,
    corner: (i64, i64),
    counted: &mut Bitmap,
) {
    for (plane, &index) in buffers.iter().enumerate() {
        let buffer = &mut scratch.buffers[index];
        // Two sets of states may be the same buffer.
        if !buffers[..plane].contains(&index) {
            buffer.rearrange::<S, false>(simd, rows);
        }
        for (x, words) in (corner.0..).step_by(64).zip(&buffer.0) {
            if bits_between(counted.rect().x - x, counted.rect().right() - x) != 0 {
                (corner.1..)
                    .zip(&words[..rows])
                    .for_each(|(y, &word)| counted.add_word(plane, x, y, word));
            }
        }
    }
}
