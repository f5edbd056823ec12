//! One generation of a range rule, such as Larger than Life, on a *group* of neighbouring slabs.
//!
//! The counted cells in and around the group are copied to a bitmap, and `sums.rs` makes a
//! summed-area table of that. A group is at least twice the range across, so the table has at most
//! four entries for each of the group's cells, whatever the range.

use super::compiled_rule::CompiledRule;
use super::geometry::Geometry;
use super::scratch::Scratch;
use super::slab::{COLUMNS, HALO, ROWS, STRANDS};
use super::sleep::SEGMENT_ROWS;
use super::sums::{Count, Sums, passing};
use super::transfer::rows_of;
use super::visit::{Pass, Visit};
use crate::pattern::bitmap::Bitmap;
use crate::pattern::tile::bits_between;
use crate::rule::StateSet;
use crate::rule::range::{KernelRect, RangeTest, Tiling};
use crate::space::Rect;
use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use std::cell::RefCell;
use std::num::Wrapping;
use std::ops::Range;

const EVEN_BITS: u64 = 0x5555_5555_5555_5555;

thread_local! {
    static SUMS_U16: RefCell<Sums<Wrapping<u16>>> = RefCell::default();
    static SUMS_U32: RefCell<Sums<Wrapping<u32>>> = RefCell::default();
}

pub struct RangeKernel {
    test: RangeTest,
    sets: Vec<StateSet>,
    /// The neighbourhood, and in a triangular rule also its upside-down form.
    rects: Vec<Vec<KernelRect>>,
    count_in_empty_space: i32,
    fits_16_bits: bool,
}

impl RangeKernel {
    pub fn new(test: &RangeTest) -> Self {
        let mut rects = vec![test.rects()];
        if test.tiling == Tiling::Triangular {
            rects.push(rects[0].iter().map(|rect| rect.upside_down()).collect());
        }
        let possible = test.possible_counts();
        Self {
            test: test.clone(),
            sets: test.counted_sets().into_iter().map(|(states, _)| states).collect(),
            rects,
            count_in_empty_space: test.count_among(0),
            fits_16_bits: possible.end() - possible.start() <= u16::MAX.into(),
        }
    }

    /// The number of loops over each row's counts, which is a measure of the kernel's cost.
    pub fn loops_per_row(&self) -> usize {
        let spans: usize = self.test.passing[0].iter().map(Vec::len).sum();
        self.rects.iter().map(|rects| rects.len() + spans).sum()
    }

    /// A number that the slabs of one group have in common.
    pub fn group_of(&self, geometry: &Geometry, slab: usize) -> usize {
        let ((column, slab_row), across) =
            (geometry.column_and_row(slab), 2 * self.test.range as usize);
        geometry.index(column / across.div_ceil(COLUMNS), slab_row / across.div_ceil(ROWS))
    }

    pub fn visit(&self, pass: &Pass, rule: &CompiledRule, visits: &mut [Visit]) {
        let geometry = &pass.store.geometry;
        let cells = visits.iter().map(|visit| {
            let (slab, rows) = (geometry.rect(visit.slab), awake_rows(geometry, visit));
            Rect::new(slab.x, slab.y + rows.start as i64, COLUMNS as u64, rows.len() as u64)
        });
        let Some(cells) = cells.reduce(Rect::union) else { return };
        let seen = cells.grown(self.test.range.into());
        let mut counted = Bitmap::new(Rect { width: seen.width + 1, ..seen }, self.sets.len());
        Scratch::with(rule.buffers(), |scratch| {
            self.gather_counted(pass, rule, scratch, &mut counted);
            if self.fits_16_bits {
                SUMS_U16.with_borrow_mut(|sums| {
                    dispatch!(pass.level, simd => self.advance(simd, pass, rule, (&counted, sums), scratch, visits));
                });
            } else {
                SUMS_U32.with_borrow_mut(|sums| {
                    dispatch!(pass.level, simd => self.advance(simd, pass, rule, (&counted, sums), scratch, visits));
                });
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
            let within_range = wanted.intersection(field.rect.grown(self.test.range.into()));
            for cell in within_range.into_iter().flat_map(|rect| rect.cells_outside(field.rect)) {
                let state = pass.store.state(cell.x - field.rect.x, cell.y - field.rect.y);
                for (set, states) in self.sets.iter().enumerate() {
                    counted.add_word(set, cell.x, cell.y, states.contains(state).into());
                }
            }
        }
    }

    #[inline(always)]
    fn advance<S: Simd, T: Count>(
        &self,
        simd: S,
        pass: &Pass,
        rule: &CompiledRule,
        (counted, sums): (&Bitmap, &mut Sums<T>),
        scratch: &mut Scratch,
        visits: &mut [Visit],
    ) {
        sums.fill(counted, self.sets.len());
        let mut counts = [T::default(); 64 * STRANDS];
        for visit in visits {
            let (slab, rows) =
                (pass.store.geometry.rect(visit.slab), awake_rows(&pass.store.geometry, visit));
            let answers = &mut scratch.buffers[rule.answers_buffer()].0;
            for (index, y) in rows.clone().map(|row| slab.y + row as i64).enumerate() {
                let (x, row) =
                    ((slab.x - counted.rect().x) as usize, (y - counted.rect().y) as usize);
                answers.iter_mut().for_each(|words| words[index] = 0);
                for (form, rects) in self.rects.iter().enumerate() {
                    sums.count(rects, self.count_in_empty_space, x, row, &mut counts);
                    let [births, survivals] = &self.test.passing[usize::from(pass.is_odd)];
                    let (born, survives) =
                        (passing(simd, &counts, births), passing(simd, &counts, survivals));
                    // A word's first cell has the parity of the slab's, since the halo's width is even.
                    let of_this_form = match self.rects.len() {
                        1 => u64::MAX,
                        _ => EVEN_BITS << (form ^ usize::from(self.test.is_flipped_at(slab.x, y))),
                    };
                    for word in 0..STRANDS {
                        let is_counted =
                            counted.word(0, slab.x - HALO as i64 + 64 * word as i64, y);
                        answers[word][index] |=
                            (is_counted & survives[word] | !is_counted & born[word]) & of_this_form;
                    }
                }
            }
            scratch.buffers[rule.answers_buffer()].rearrange::<S, true>(simd, rows.len());
            copy_rows(pass, scratch, 1, visit.slab, rows.clone());
            rule.steps[0][1].run(pass.level, scratch, rows.len());
            pass.write_back(simd, scratch, rows, visit);
        }
    }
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
