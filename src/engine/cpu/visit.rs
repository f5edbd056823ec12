//! A *visit* is one pass's work on one slab: it gathers the slab's awake rows and their halo into
//! buffers, advances them there, and writes them back.
//!
//! Everything here is inlined into a function that is compiled once for each SIMD level.

use super::buffer::Buffer;
use super::compiled_rule::CompiledRule;
use super::geometry::{Neighbour, Shift};
use super::scratch::Scratch;
use super::skew;
use super::slab::{COLUMNS, EMPTY, HALO, ROWS, STRANDS, Slab};
use super::sleep::{Changes, SEGMENT_ROWS, Segments};
use super::store::{Slot, Store};
use crate::runtime::memory::prefetch;
use crate::space::{Join, Rect};
use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u64x8};
use std::ops::Range;

pub struct Visit {
    pub slab: usize,
    pub awake: Segments,
    /// The slab's slot in the next generation, which the visit holds while it writes there.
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
    /// Visits a slab under a rule that has a program for a whole generation. Life has a kernel of its own, and passes no `rule`.
    pub fn visit(&self, rule: Option<&CompiledRule>, visit: &mut Visit) {
        self.awake_runs(visit).for_each(|rows| self.visit_rows(rule, rows, visit));
    }

    /// `rule` may have fewer planes than the board, if the others are empty here.
    pub fn visit_rows(&self, rule: Option<&CompiledRule>, rows: Range<usize>, visit: &mut Visit) {
        Scratch::with(rule.map_or(1, CompiledRule::buffers).max(self.store.planes), |scratch| {
            dispatch!(self.level, simd => self.visit_with(simd, rule, rows, visit, scratch));
        });
    }

    #[inline(always)]
    fn visit_with<S: Simd>(
        &self,
        simd: S,
        rule: Option<&CompiledRule>,
        rows: Range<usize>,
        visit: &mut Visit,
        scratch: &mut Scratch,
    ) {
        let (column, _) = self.store.geometry.column_and_row(visit.slab);
        // The banks alternate so that the last generation writes bank 0. Life works in place.
        let bank = |remaining: usize| if rule.is_some() { remaining % 2 } else { 0 };
        let (range, planes) = rule.map_or((1, 1), |rule| (rule.range, rule.planes));
        let buffers = &mut scratch.buffers[bank(self.depth) * planes..][..planes];
        let Rect { y: top, height, .. } =
            self.gather_with_halo(buffers, visit.slab, &rows, range * self.depth);
        let height = height as usize;
        let upcoming = if rows.len() == ROWS { self.look_ahead(visit) } else { [&EMPTY; 2] };
        for done in 0..self.depth {
            let (height, remaining) = (height - 2 * range * (done + 1), self.depth - done);
            if let Some(rule) = rule {
                let steps = &rule.steps[(done + usize::from(self.is_odd)) % 2];
                rule.find_counted[bank(remaining)].run(self.level, scratch, height + 2 * range);
                steps[bank(remaining)].run(self.level, scratch, height);
            } else {
                let upcoming = upcoming[done / 4].0[done % 4 * 2..].as_flattened();
                scratch.buffers[0].advance_life(simd, height, upcoming);
            }
            for buffer in &mut scratch.buffers[bank(remaining - 1) * planes..][..planes] {
                self.kill_beyond_edges(buffer, column, top + (range * (done + 1)) as i64, height);
            }
        }
        scratch.buffers[planes..self.store.planes].fill(Buffer::zeroed());
        self.write_back(simd, scratch, rows, visit);
    }

    /// Each run of the slab's rows that are awake.
    #[inline(always)]
    pub fn awake_runs(&self, visit: &Visit) -> impl Iterator<Item = Range<usize>> + use<> {
        let geometry = &self.store.geometry;
        let rows = geometry.rows_in(geometry.column_and_row(visit.slab).1);
        // Computing a lone sleeping segment costs no more than the halos of two separate runs.
        let mut segments = u64::from(visit.awake | (visit.awake << 1 & visit.awake >> 1));
        std::iter::from_fn(move || {
            let first = (segments != 0).then(|| segments.trailing_zeros() as usize)?;
            let end = first + (segments >> first).trailing_ones() as usize;
            segments &= u64::MAX << end;
            Some(first * SEGMENT_ROWS..rows.min(end * SEGMENT_ROWS))
        })
    }

    /// Fills a buffer for each plane with some rows of a slab, and the cells within `reach` of them. Returns
    /// the rectangle that the buffers hold, which counts from the board's top-left cell.
    #[inline(always)]
    pub fn gather_with_halo(
        &self,
        buffers: &mut [Buffer],
        slab: usize,
        rows: &Range<usize>,
        reach: usize,
    ) -> Rect {
        let (column, slab_row) = self.store.geometry.column_and_row(slab);
        let (left, top) = (
            (column * COLUMNS) as i64 - HALO as i64,
            (slab_row * ROWS + rows.start) as i64 - reach as i64,
        );
        let height = rows.len() + 2 * reach;
        for (plane, buffer) in buffers.iter_mut().enumerate() {
            self.gather(buffer, plane, column, top, height);
        }
        let seen = Rect::new(left, top, 64 * STRANDS as u64, height as u64);
        if self.store.geometry.field.join.is_skew() {
            skew::gather(self.store, buffers, seen, reach as u64);
        }
        seen
    }

    /// Returns the slabs to prefetch during this visit: its own target, and the right neighbour of
    /// the next visit's slab. That neighbour's halo rows are few, so they are prefetched at once.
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

    /// Fills the buffer with `height` rows from `top` down, which may lie beyond the board.
    #[inline(always)]
    fn gather(&self, buffer: &mut Buffer, plane: usize, column: usize, top: i64, height: usize) {
        let geometry = &self.store.geometry;
        let mut filled = 0;
        while filled < height {
            let y = top + filled as i64;
            let y = if geometry.wraps { y.rem_euclid(geometry.height as i64) } else { y };
            if !(0..geometry.height as i64).contains(&y) {
                buffer.0.iter_mut().for_each(|strand| strand[filled] = 0);
                filled += 1;
                continue;
            }
            let (slab_row, first) = (y as usize / ROWS, y as usize % ROWS);
            let count = (geometry.rows_in(slab_row) - first).min(height - filled);
            let slab = |column| self.store.current[geometry.index(column, slab_row)].plane(plane);
            for (strand, words) in buffer.0.iter_mut().enumerate() {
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

    /// Keeps the cells beyond dead edges dead. Killing the first row or column is enough, since
    /// nothing can be born beyond it while it is dead.
    #[inline(always)]
    fn kill_beyond_edges(&self, buffer: &mut Buffer, column: usize, top: i64, height: usize) {
        if self.store.geometry.field.join != Join::Dead {
            return;
        }
        for &dead in &self.store.geometry.columns[column].dead_columns {
            for word in &mut buffer.0[dead % STRANDS][..height] {
                *word &= !(1 << (dead / STRANDS));
            }
        }
        for y in [-1 - top, self.store.geometry.height as i64 - top] {
            if (0..height as i64).contains(&y) {
                buffer.0.iter_mut().for_each(|strand| strand[y as usize] = 0);
            }
        }
    }

    /// Stores the first rows of bank 0 as `rows` of the target, and notes what has changed.
    #[inline(always)]
    pub fn write_back<S: Simd>(
        &self,
        simd: S,
        scratch: &mut Scratch,
        rows: Range<usize>,
        visit: &mut Visit,
    ) {
        let (geometry, buffers) = (&self.store.geometry, &mut scratch.buffers[..self.store.planes]);
        let owned = &geometry.columns[geometry.column_and_row(visit.slab).0].owned;
        let (before, count) = (&self.store.current[visit.slab], rows.len());
        if visit.target.is_vacant() && before.is_vacant() {
            let mut strands = buffers.iter().flat_map(|buffer| buffer.0.iter().zip(owned));
            if strands.all(|(words, owned)| {
                words[..count].iter().fold(0, |all, word| all | word) & owned == 0
            }) {
                return;
            }
        }
        let targets = visit.target.planes_mut(buffers.len());
        for (plane, (buffer, target)) in buffers.iter_mut().zip(targets).enumerate() {
            // The board's last segment may be short, and its other rows must stay dead.
            for y in count..count.next_multiple_of(SEGMENT_ROWS) {
                buffer.0.iter_mut().for_each(|strand| strand[y] = 0);
            }
            let before = before.plane(plane);
            for y in (0..count.min(ROWS)).step_by(SEGMENT_ROWS) {
                let row = (rows.start + y).min(ROWS - SEGMENT_ROWS);
                let mut differences = u64x8::splat(simd, 0);
                for (strand, &owned) in owned.iter().enumerate() {
                    let cells =
                        u64x8::from_slice(simd, &buffer.0[strand][y..y + SEGMENT_ROWS]) & owned;
                    differences |=
                        cells ^ u64x8::from_slice(simd, &before.0[strand][row..row + SEGMENT_ROWS]);
                    cells.store_slice(&mut target.0[strand][row..row + SEGMENT_ROWS]);
                }
                visit
                    .changes
                    .note(row / SEGMENT_ROWS, differences.iter().fold(0, |all, row| all | row));
            }
        }
    }
}
