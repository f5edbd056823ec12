//! One pass over one slab: gather its rows and their surroundings, advance them, and store them.
//!
//! Everything here is inlined into a function that is compiled once for each SIMD level.

use super::code::Code;
use super::geometry::{Neighbour, Shift};
use super::slab::{COLUMNS, EMPTY, HALO, ROWS, STRANDS, Slab};
use super::sleep::{BLOCK_ROWS, Blocks, Changes};
use super::store::{Slot, Store};
use super::window::{SCRATCH, Scratch, Window};
use crate::runtime::memory::prefetch;
use crate::space::{Join, Rect};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u64x8};
use std::ops::Range;

/// The work of one pass on one slab.
pub struct Visit {
    pub slab: usize,
    pub awake: Blocks,
    /// The slab in the buffer that the pass writes.
    pub target: Slot,
    pub changes: Changes,
}

/// What all visits of a pass share.
pub struct Pass<'a> {
    pub store: &'a Store,
    pub depth: usize,
    /// Whether the pass starts from an odd generation.
    pub is_odd: bool,
    pub level: Level,
}

impl Pass<'_> {
    /// For a rule of range 1. Life needs no `code`.
    pub fn visit(&self, code: Option<&Code>, visit: &mut Visit) {
        SCRATCH.with_borrow_mut(
            |scratch| dispatch!(self.level, simd => self.visit_with(simd, code, visit, scratch)),
        );
    }

    #[inline(always)]
    fn visit_with<S: Simd>(
        &self,
        simd: S,
        code: Option<&Code>,
        visit: &mut Visit,
        scratch: &mut Scratch,
    ) {
        let (geometry, planes) = (&self.store.geometry, self.store.planes);
        let (column, slab_row) = geometry.place(visit.slab);
        // The side that is read when this many generations are left, so that the last writes side 0.
        let side = |left: usize| if code.is_some() { left % 2 } else { 0 };
        // Computing a lone sleeping block costs no more than the halos of two separate runs.
        let mut blocks = u64::from(visit.awake | (visit.awake << 1 & visit.awake >> 1));
        while blocks != 0 {
            let first = blocks.trailing_zeros() as usize;
            let end = first + (blocks >> first).trailing_ones() as usize;
            blocks &= u64::MAX << end;

            let rows = first * BLOCK_ROWS..geometry.rows_in(slab_row).min(end * BLOCK_ROWS);
            let top = (slab_row * ROWS + rows.start) as i64 - self.depth as i64;
            let height = rows.len() + 2 * self.depth;
            let windows = &mut scratch.0[side(self.depth) * planes..][..planes];
            for (plane, window) in windows.iter_mut().enumerate() {
                self.gather(window, plane, column, top, height);
            }
            if geometry.field.join.is_skew() {
                self.gather_across_skew_edges(windows, column, top, height);
            }
            let upcoming = if rows.len() == ROWS { self.look_ahead(visit) } else { [&EMPTY; 2] };
            for done in 0..self.depth {
                let (height, left) = (height - 2 * (done + 1), self.depth - done);
                if let Some(code) = code {
                    let steps = &code.steps[(done + usize::from(self.is_odd)) % 2];
                    code.marking[side(left)].run(self.level, scratch, height + 2);
                    steps[side(left)].run(self.level, scratch, height);
                } else {
                    let upcoming = upcoming[done / 4].0[done % 4 * 2..].as_flattened();
                    scratch.0[0].advance_life(simd, height, upcoming);
                }
                for window in &mut scratch.0[side(left - 1) * planes..][..planes] {
                    self.kill_beyond_edges(window, column, top + done as i64 + 1, height);
                }
            }
            self.scatter(simd, scratch, rows, visit);
        }
    }

    /// The slabs that are needed next: this visit's target, and the right neighbour of the next
    /// visit. The halo rows of that neighbour are few, and are asked for at once.
    #[inline(always)]
    fn look_ahead<'v>(&'v self, visit: &'v Visit) -> [&'v Slab; 2] {
        let slab =
            |index: usize| self.store.current.get(index).map_or(&EMPTY, |slot| slot.plane(0));
        let (ahead, stride) = (visit.slab + 2, self.store.geometry.columns.len());
        for strand in 0..STRANDS {
            prefetch(&slab(ahead.wrapping_sub(stride)).0[strand], ROWS - 1);
            prefetch(&slab(ahead + stride).0[strand], 0);
        }
        [visit.target.plane(0), slab(ahead)]
    }

    /// Fills the window with `height` rows from `top` down, which may lie beyond the board.
    #[inline(always)]
    fn gather(&self, window: &mut Window, plane: usize, column: usize, top: i64, height: usize) {
        let geometry = &self.store.geometry;
        let mut filled = 0;
        while filled < height {
            let y = top + filled as i64;
            let y = if geometry.wraps { y.rem_euclid(geometry.height as i64) } else { y };
            if !(0..geometry.height as i64).contains(&y) {
                window.0.iter_mut().for_each(|strand| strand[filled] = 0);
                filled += 1;
                continue;
            }
            let (slab_row, first) = (y as usize / ROWS, y as usize % ROWS);
            let count = (geometry.rows_in(slab_row) - first).min(height - filled);
            let slab = |column| self.store.current[geometry.index(column, slab_row)].plane(plane);
            for (strand, words) in window.0.iter_mut().enumerate() {
                let (words, own) =
                    (&mut words[filled..][..count], &slab(column).0[strand][first..]);
                let shifted = |neighbour: &Neighbour| {
                    let Shift { strand, up, down } = neighbour.shifts[strand];
                    let source = &slab(neighbour.column).0[usize::from(strand)][first..];
                    source.iter().map(move |word| word << up >> down)
                };
                match &geometry.columns[column].neighbours[..] {
                    [left, right] => {
                        for (word, ((own, left), right)) in
                            words.iter_mut().zip(own.iter().zip(shifted(left)).zip(shifted(right)))
                        {
                            *word = own | left | right;
                        }
                    }
                    neighbours => {
                        words.copy_from_slice(&own[..count]);
                        for neighbour in neighbours {
                            for (word, cells) in words.iter_mut().zip(shifted(neighbour)) {
                                *word |= cells;
                            }
                        }
                    }
                }
            }
            filled += count;
        }
    }

    /// Adds, a cell at a time, what a pass can see beyond the edges.
    #[inline(never)]
    fn gather_across_skew_edges(
        &self,
        windows: &mut [Window],
        column: usize,
        top: i64,
        height: usize,
    ) {
        let (geometry, left) = (&self.store.geometry, (column * COLUMNS) as i64 - HALO as i64);
        let board = Rect { x: 0, y: 0, ..geometry.field.rect };
        let seen = Rect::new(left, top, 64 * STRANDS as u64, height as u64)
            .intersection(board.grown(self.depth as u64));
        for cell in seen.into_iter().flat_map(|seen| seen.cells_outside(board)) {
            let (state, x) = (self.store.state(cell.x, cell.y), (cell.x - left) as usize);
            for (plane, window) in windows.iter_mut().enumerate() {
                window.0[x % STRANDS][(cell.y - top) as usize] |=
                    u64::from(state >> plane & 1) << (x / STRANDS);
            }
        }
    }

    /// Only the first cells beyond an edge are killed, since no other can be born while those are dead.
    #[inline(always)]
    fn kill_beyond_edges(&self, window: &mut Window, column: usize, top: i64, height: usize) {
        if self.store.geometry.field.join != Join::Dead {
            return;
        }
        for &wall in &self.store.geometry.columns[column].walls {
            for word in &mut window.0[wall % STRANDS][..height] {
                *word &= !(1 << (wall / STRANDS));
            }
        }
        for y in [-1 - top, self.store.geometry.height as i64 - top] {
            if (0..height as i64).contains(&y) {
                window.0.iter_mut().for_each(|strand| strand[y as usize] = 0);
            }
        }
    }

    /// Stores the first rows of side 0 as `rows` of the target, and notes what has changed.
    #[inline(always)]
    pub fn scatter<S: Simd>(
        &self,
        simd: S,
        scratch: &mut Scratch,
        rows: Range<usize>,
        visit: &mut Visit,
    ) {
        let (geometry, windows) = (&self.store.geometry, &mut scratch.0[..self.store.planes]);
        let owned = &geometry.columns[geometry.place(visit.slab).0].owned;
        let (before, count) = (&self.store.current[visit.slab], rows.len());
        if visit.target.is_vacant() && before.is_vacant() {
            let mut strands = windows.iter().flat_map(|window| window.0.iter().zip(owned));
            if strands.all(|(words, owned)| {
                words[..count].iter().fold(0, |all, word| all | word) & owned == 0
            }) {
                return;
            }
        }
        let targets = visit.target.planes_mut(windows.len());
        for (plane, (window, target)) in windows.iter_mut().zip(targets).enumerate() {
            // The board's last block may be short, and its other rows must stay dead.
            for y in count..count.next_multiple_of(BLOCK_ROWS) {
                window.0.iter_mut().for_each(|strand| strand[y] = 0);
            }
            let before = before.plane(plane);
            for y in (0..count.min(ROWS)).step_by(BLOCK_ROWS) {
                let row = (rows.start + y).min(ROWS - BLOCK_ROWS);
                let mut differences = u64x8::splat(simd, 0);
                for (strand, &owned) in owned.iter().enumerate() {
                    let cells =
                        u64x8::from_slice(simd, &window.0[strand][y..y + BLOCK_ROWS]) & owned;
                    differences |=
                        cells ^ u64x8::from_slice(simd, &before.0[strand][row..row + BLOCK_ROWS]);
                    cells.store_slice(&mut target.0[strand][row..row + BLOCK_ROWS]);
                }
                visit
                    .changes
                    .note(row / BLOCK_ROWS, differences.iter().fold(0, |all, row| all | row));
            }
        }
    }
}
