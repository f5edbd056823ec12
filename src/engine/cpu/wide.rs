//! One generation of a rule that counts a wide neighbourhood, on a group of neighbouring slabs.
//!
//! The slabs of a group share one table of sums. A group is at least twice the range across, so the
//! table has at most four entries for each of its cells, whatever the range.

use super::code::Code;
use super::geometry::Geometry;
use super::slab::{COLUMNS, HALO, ROWS, STRANDS};
use super::sleep::BLOCK_ROWS;
use super::sums::{Count, Sums, passing};
use super::transfer::rows_of;
use super::visit::{Pass, Visit};
use super::window::{SCRATCH, Scratch};
use crate::pattern::bitmap::Bitmap;
use crate::pattern::tile::bits_between;
use crate::rule::range::{KernelRect, RangeTest};
use crate::space::Rect;
use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use std::cell::RefCell;
use std::num::Wrapping;
use std::ops::Range;

thread_local! {
    static NARROW_SUMS: RefCell<Sums<Wrapping<u16>>> = RefCell::default();
    static WIDE_SUMS: RefCell<Sums<Wrapping<u32>>> = RefCell::default();
}

pub struct Wide {
    reach: RangeTest,
    courses: Vec<KernelRect>,
}

impl Wide {
    pub fn new(reach: &RangeTest) -> Self {
        Self { reach: reach.clone(), courses: reach.rects() }
    }

    /// How many times a row's counts are gone over.
    pub fn sweeps(&self) -> usize {
        self.courses.len() + self.reach.passing.iter().map(Vec::len).sum::<usize>()
    }

    pub fn group_of(&self, geometry: &Geometry, slab: usize) -> usize {
        let ((column, slab_row), across) = (geometry.place(slab), 2 * self.reach.range as usize);
        geometry.index(column / across.div_ceil(COLUMNS), slab_row / across.div_ceil(ROWS))
    }

    pub fn visit(&self, pass: &Pass, code: &Code, visits: &mut [Visit]) {
        let geometry = &pass.store.geometry;
        let cells = visits.iter().map(|visit| {
            let (slab, rows) = (geometry.rect(visit.slab), awake_rows(geometry, visit));
            Rect::new(slab.x, slab.y + rows.start as i64, COLUMNS as u64, rows.len() as u64)
        });
        let Some(cells) = cells.reduce(Rect::union) else { return };
        let seen = cells.grown(self.reach.range.into());
        let mut marks = Bitmap::new(Rect { width: seen.width + 1, ..seen }, 1);
        SCRATCH.with_borrow_mut(|scratch| {
            self.gather_marks(pass, code, scratch, &mut marks);
            if self.reach.cells() <= u16::MAX.into() {
                NARROW_SUMS.with_borrow_mut(|sums| {
                    dispatch!(pass.level, simd => self.advance(simd, pass, code, (&marks, sums), scratch, visits));
                });
            } else {
                WIDE_SUMS.with_borrow_mut(|sums| {
                    dispatch!(pass.level, simd => self.advance(simd, pass, code, (&marks, sums), scratch, visits));
                });
            }
        });
    }

    fn gather_marks(&self, pass: &Pass, code: &Code, scratch: &mut Scratch, marks: &mut Bitmap) {
        let (field, wanted) = (pass.store.geometry.field, marks.rect());
        for (dx, dy) in pass.store.geometry.copies() {
            let moved = Rect { x: wanted.x - dx, y: wanted.y - dy, ..wanted };
            let Some(part) = moved.intersection(field.rect) else { continue };
            for slab in pass.store.geometry.slabs_of(part) {
                if !pass.store.current[slab].is_vacant() {
                    let (rect, rows) = (
                        pass.store.geometry.rect(slab),
                        rows_of(pass.store.geometry.rect(slab), part),
                    );
                    copy_rows(pass, scratch, 0, slab, rows.clone());
                    code.marking[0].run(pass.level, scratch, rows.len());
                    let corner = (rect.x + dx - HALO as i64, rect.y + dy + rows.start as i64);
                    dispatch!(pass.level, simd => unpack(simd, scratch, code.marks[0][0], rows.len(), corner, marks));
                }
            }
        }
        if field.join.is_skew() {
            let within_reach = wanted.intersection(field.rect.grown(self.reach.range.into()));
            for cell in within_reach.into_iter().flat_map(|rect| rect.cells_outside(field.rect)) {
                let state = pass.store.state(cell.x - field.rect.x, cell.y - field.rect.y);
                marks.add_word(0, cell.x, cell.y, self.reach.counted.contains(state).into());
            }
        }
    }

    #[inline(always)]
    fn advance<S: Simd, T: Count>(
        &self,
        simd: S,
        pass: &Pass,
        code: &Code,
        (marks, sums): (&Bitmap, &mut Sums<T>),
        scratch: &mut Scratch,
        visits: &mut [Visit],
    ) {
        sums.fill(marks);
        let mut counts = [T::default(); 64 * STRANDS];
        for visit in visits {
            let (slab, rows) =
                (pass.store.geometry.rect(visit.slab), awake_rows(&pass.store.geometry, visit));
            let answers = &mut scratch.0[code.answers()].0;
            for (index, y) in rows.clone().map(|row| slab.y + row as i64).enumerate() {
                let (x, row) = ((slab.x - marks.rect().x) as usize, (y - marks.rect().y) as usize);
                sums.count(&self.courses, x, row, &mut counts);
                let (born, survives) = (
                    passing(simd, &counts, &self.reach.passing[0]),
                    passing(simd, &counts, &self.reach.passing[1]),
                );
                for word in 0..STRANDS {
                    let marked = marks.word(0, slab.x - HALO as i64 + 64 * word as i64, y);
                    answers[word][index] = marked & survives[word] | !marked & born[word];
                }
            }
            scratch.0[code.answers()].rearrange::<S, true>(simd, rows.len());
            copy_rows(pass, scratch, 1, visit.slab, rows.clone());
            code.steps[0][1].run(pass.level, scratch, rows.len());
            pass.scatter(simd, scratch, rows, visit);
        }
    }
}

/// From the first block that is awake to the last.
fn awake_rows(geometry: &Geometry, visit: &Visit) -> Range<usize> {
    let end = BLOCK_ROWS * (visit.awake.ilog2() as usize + 1);
    BLOCK_ROWS * visit.awake.trailing_zeros() as usize
        ..end.min(geometry.rows_in(geometry.place(visit.slab).1))
}

fn copy_rows(pass: &Pass, scratch: &mut Scratch, side: usize, slab: usize, rows: Range<usize>) {
    let planes = pass.store.planes;
    for (plane, window) in scratch.0[side * planes..][..planes].iter_mut().enumerate() {
        for (target, source) in window.0.iter_mut().zip(&pass.store.current[slab].plane(plane).0) {
            target[..rows.len()].copy_from_slice(&source[rows.clone()]);
        }
    }
}

/// Adds a window's rows to the bitmap, in which its top-left cell lies at `corner`.
#[inline(always)]
fn unpack<S: Simd>(
    simd: S,
    scratch: &mut Scratch,
    window: usize,
    rows: usize,
    corner: (i64, i64),
    marks: &mut Bitmap,
) {
    let window = &mut scratch.0[window];
    window.rearrange::<S, false>(simd, rows);
    for (x, words) in (corner.0..).step_by(64).zip(&window.0) {
        if bits_between(marks.rect().x - x, marks.rect().right() - x) != 0 {
            (corner.1..).zip(&words[..rows]).for_each(|(y, &word)| marks.add_word(0, x, y, word));
        }
    }
}
