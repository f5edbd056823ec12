//! One pass over one slab: gather its rows and their surroundings, advance them, and store them.
//!
//! Everything here is inlined into a function that is compiled once for each SIMD level.

use super::geometry::{Geometry, Neighbour, Shift};
use super::logic::{Life, Logic, Polynomial};
use super::prefetch::prefetch;
use super::slab::{EMPTY, PLANES, ROWS, Row, Slab};
use super::sleep::{BLOCK_ROWS, Blocks, Changes};
use super::store::{self, Slot};
use super::window::Window;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u64x8};
use std::cell::RefCell;
use std::ops::Range;

thread_local! {
    static WINDOW: RefCell<Box<Window>> = RefCell::new(Box::new(Window::new()));
}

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
    pub geometry: &'a Geometry,
    pub current: &'a [Slot],
    /// `None` for Life.
    pub polynomial: Option<&'a Polynomial<u64>>,
    pub depth: usize,
    pub level: Level,
}

impl Pass<'_> {
    pub fn visit(&self, visit: &mut Visit) {
        WINDOW.with_borrow_mut(|window| match self.polynomial {
            None => dispatch!(self.level, simd => self.visit_with(simd, &Life, visit, window)),
            Some(terms) => dispatch!(self.level, simd => self.visit_with(simd, &splat(simd, terms), visit, window)),
        });
    }

    #[inline(always)]
    fn visit_with<S: Simd>(
        &self,
        simd: S,
        logic: &impl Logic<S::u64s>,
        visit: &mut Visit,
        window: &mut Window,
    ) {
        let (column, slab_row) = self.geometry.place(visit.slab);
        // Computing a lone sleeping block costs no more than the halos of two separate runs.
        let mut blocks = u64::from(visit.awake | (visit.awake << 1 & visit.awake >> 1));
        while blocks != 0 {
            let first = blocks.trailing_zeros() as usize;
            let end = first + (blocks >> first).trailing_ones() as usize;
            blocks &= u64::MAX << end;

            let rows = first * BLOCK_ROWS..self.geometry.rows_in(slab_row).min(end * BLOCK_ROWS);
            let top = (slab_row * ROWS + rows.start) as i64 - self.depth as i64;
            let height = rows.len() + 2 * self.depth;
            self.gather(window, column, top, height);
            let upcoming = if rows.len() == ROWS { self.look_ahead(visit) } else { [&EMPTY; 2] };
            for generation in 1..=self.depth {
                let height = height - 2 * generation;
                let quarter = (generation - 1) % 4 * 2;
                window.advance(
                    simd,
                    logic,
                    height,
                    upcoming[(generation - 1) / 4].0[quarter..].as_flattened(),
                );
                self.kill_beyond_edges(window, column, top + generation as i64, height);
            }
            self.scatter(simd, window, &self.geometry.columns[column].owned, rows, visit);
        }
    }

    /// The slabs that are needed next: this visit's target, and the right neighbour of the next
    /// visit. The halo rows of that neighbour are few, and are asked for at once.
    #[inline(always)]
    fn look_ahead<'v>(&'v self, visit: &'v Visit) -> [&'v Slab; 2] {
        let slab = |index: usize| self.current.get(index).map_or(&EMPTY, store::cells);
        let (ahead, stride) = (visit.slab + 2, self.geometry.columns.len());
        for plane in 0..PLANES {
            prefetch(&slab(ahead.wrapping_sub(stride)).0[plane], ROWS - 1);
            prefetch(&slab(ahead + stride).0[plane], 0);
        }
        [store::cells(&visit.target), slab(ahead)]
    }

    /// Fills the window with `height` rows from `top` down, which may lie beyond the board.
    #[inline(always)]
    fn gather(&self, window: &mut Window, column: usize, top: i64, height: usize) {
        let geometry = self.geometry;
        let mut filled = 0;
        while filled < height {
            let y = top + filled as i64;
            let y = if geometry.wraps { y.rem_euclid(geometry.height as i64) } else { y };
            if !(0..geometry.height as i64).contains(&y) {
                window.0.iter_mut().for_each(|plane| plane[filled] = 0);
                filled += 1;
                continue;
            }
            let (slab_row, first) = (y as usize / ROWS, y as usize % ROWS);
            let count = (geometry.rows_in(slab_row) - first).min(height - filled);
            let slab = |column| store::cells(&self.current[geometry.index(column, slab_row)]);
            for (plane, words) in window.0.iter_mut().enumerate() {
                let (words, own) = (&mut words[filled..][..count], &slab(column).0[plane][first..]);
                let shifted = |neighbour: &Neighbour| {
                    let Shift { plane, up, down } = neighbour.shifts[plane];
                    let source = &slab(neighbour.column).0[usize::from(plane)][first..];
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

    /// Only the first cells beyond an edge are killed, since no other can be born while those are dead.
    #[inline(always)]
    fn kill_beyond_edges(&self, window: &mut Window, column: usize, top: i64, height: usize) {
        if self.geometry.wraps {
            return;
        }
        for &wall in &self.geometry.columns[column].walls {
            for word in &mut window.0[wall % PLANES][..height] {
                *word &= !(1 << (wall / PLANES));
            }
        }
        for y in [-1 - top, self.geometry.height as i64 - top] {
            if (0..height as i64).contains(&y) {
                window.0.iter_mut().for_each(|plane| plane[y as usize] = 0);
            }
        }
    }

    /// Stores the window's first rows as `rows` of the target, and notes what has changed.
    #[inline(always)]
    fn scatter<S: Simd>(
        &self,
        simd: S,
        window: &mut Window,
        owned: &Row,
        rows: Range<usize>,
        visit: &mut Visit,
    ) {
        let (before, count) = (store::cells(&self.current[visit.slab]), rows.len());
        if visit.target.is_none() && self.current[visit.slab].is_none() {
            let live = |plane: usize| {
                window.0[plane][..count].iter().fold(0, |all, word| all | word) & owned[plane]
            };
            if (0..PLANES).all(|plane| live(plane) == 0) {
                return;
            }
        }
        // The board's last block may be short, and its other rows must stay dead.
        for y in count..count.next_multiple_of(BLOCK_ROWS) {
            window.0.iter_mut().for_each(|plane| plane[y] = 0);
        }
        let target = store::cells_mut(&mut visit.target);
        for y in (0..count.min(ROWS)).step_by(BLOCK_ROWS) {
            let row = (rows.start + y).min(ROWS - BLOCK_ROWS);
            let mut differences = u64x8::splat(simd, 0);
            for (plane, &owned) in owned.iter().enumerate() {
                let cells = u64x8::from_slice(simd, &window.0[plane][y..y + BLOCK_ROWS]) & owned;
                differences |=
                    cells ^ u64x8::from_slice(simd, &before.0[plane][row..row + BLOCK_ROWS]);
                cells.store_slice(&mut target.0[plane][row..row + BLOCK_ROWS]);
            }
            visit.changes.note(row / BLOCK_ROWS, differences.iter().fold(0, |all, row| all | row));
        }
    }
}

#[inline(always)]
fn splat<S: Simd>(simd: S, polynomial: &Polynomial<u64>) -> Polynomial<S::u64s> {
    Polynomial(polynomial.0.map(|term| term.simd_into(simd)))
}
