//! Which parts of the board are *awake*, so that the next pass has to compute them.
//!
//! A *segment* is eight rows of a slab. If a pass left a segment and all cells within eight of it
//! as they were, the next pass of the same depth would do so again. Both stored generations then
//! hold the same cells there, so the segment can be skipped. That covers empty space, still lifes,
//! and every oscillator whose period divides the depth.

use super::geometry::Geometry;
use super::slab::{HALO, ROWS};
use super::transfer::rows_of;
use crate::space::Rect;

pub const SEGMENT_ROWS: usize = HALO;
const SEGMENTS: usize = ROWS / SEGMENT_ROWS;

/// A set of a slab's segments, the top one in bit 0.
pub type Segments = u32;

/// The segments of a slab in which cells changed: anywhere, and in the eight columns at each side.
#[derive(Clone, Copy, Default)]
pub struct Changes {
    pub anywhere: Segments,
    pub left: Segments,
    pub right: Segments,
}

impl Changes {
    /// Records a segment's changes. `bits` has each bit that changed in any strand and row of it.
    #[inline(always)]
    pub fn note(&mut self, segment: usize, bits: u64) {
        self.anywhere |= Segments::from(bits != 0) << segment;
        self.left |= Segments::from(bits & 1 << 1 != 0) << segment;
        self.right |= Segments::from(bits & 1 << 62 != 0) << segment;
    }

    /// The changes that an edit of the rows `first..end` of a slab may have made.
    pub fn in_rows(first: usize, end: usize) -> Self {
        let segments = Segments::MAX << (first / SEGMENT_ROWS)
            & Segments::MAX >> (SEGMENTS - end.div_ceil(SEGMENT_ROWS));
        Self { anywhere: segments, left: segments, right: segments }
    }
}

pub struct Awake {
    segments: Vec<Segments>,
    /// The slabs with any segment awake, so that a pass never has to look at the others.
    slabs: Vec<usize>,
    /// The rule's range, unless a pass spreads a change by one segment at most.
    range: Option<u64>,
    edges_are_awake: bool,
}

impl Awake {
    pub fn none(geometry: &Geometry, range: Option<u32>) -> Self {
        let (segments, range) = (vec![0; geometry.slabs()], range.map(u64::from));
        Self { segments, slabs: Vec::new(), range, edges_are_awake: false }
    }

    pub fn slabs(&self) -> &[usize] {
        &self.slabs
    }

    /// Puts everything to sleep, and returns the slabs that were awake, in reading order.
    pub fn take(&mut self) -> impl Iterator<Item = (usize, Segments)> {
        self.slabs.sort();
        self.edges_are_awake = false;
        self.slabs.drain(..).map(|slab| (slab, std::mem::take(&mut self.segments[slab])))
    }

    pub fn wake(&mut self, slab: usize, segments: Segments) {
        if self.segments[slab] == 0 && segments != 0 {
            self.slabs.push(slab);
        }
        self.segments[slab] |= segments;
    }

    /// Wakes every segment to which these changes can spread in a pass.
    pub fn wake_around(&mut self, geometry: &Geometry, slab: usize, changes: Changes) {
        if changes.anywhere == 0 {
            return;
        }
        if self.range.is_none() {
            self.wake_neighbours(geometry, slab, changes);
        }
        if self.range.is_some() || geometry.field.join.is_skew() {
            self.wake_within_distance(geometry, slab, changes.anywhere);
        }
    }

    /// The general way to wake, by rectangles. Range rules and skew edges need it.
    fn wake_within_distance(&mut self, geometry: &Geometry, slab: usize, changed: Segments) {
        let (board, slab, distance) =
            (geometry.field.rect, geometry.rect(slab), self.range.unwrap_or(HALO as u64));
        let [top, bottom] = [changed.trailing_zeros(), changed.ilog2() + 1]
            .map(|segment| slab.y + i64::from(segment) * SEGMENT_ROWS as i64);
        let reached = Rect::spanning(slab.x, top, slab.right(), bottom).grown(distance);
        if self.range.is_some() {
            for (dx, dy) in geometry.copies() {
                self.wake_region(geometry, reached.moved(dx, dy));
            }
        }
        // A change at a skew edge could come out anywhere along the others.
        if geometry.field.join.is_skew() && !board.encloses(reached) && !self.edges_are_awake {
            self.edges_are_awake = true;
            for edge in [
                Rect { width: 0, ..board },
                Rect { height: 0, ..board },
                Rect { x: board.right(), width: 0, ..board },
                Rect { y: board.bottom(), height: 0, ..board },
            ] {
                self.wake_region(geometry, edge.grown(distance));
            }
        }
    }

    pub fn wake_region(&mut self, geometry: &Geometry, region: Rect) {
        let Some(region) = region.intersection(geometry.field.rect) else { return };
        for slab in geometry.slabs_of(region) {
            let rows = rows_of(geometry.rect(slab), region);
            self.wake(slab, Changes::in_rows(rows.start, rows.end).anywhere);
        }
    }

    /// The fast way to wake, where changes spread by one segment at most.
    fn wake_neighbours(&mut self, geometry: &Geometry, slab: usize, changes: Changes) {
        let (column, slab_row) = geometry.column_and_row(slab);
        let last = geometry.columns.len() - 1;
        let mut wake = |column, segments| self.wake_in_column(geometry, column, slab_row, segments);
        wake(column, changes.anywhere);
        if column > 0 {
            wake(column - 1, changes.left);
        }
        if column < last {
            wake(column + 1, changes.right);
        }
        // The last column may be so narrow that changes pass right through it.
        if geometry.wraps && column == 0 {
            wake(last, changes.left);
            wake(last.saturating_sub(1), changes.left);
        }
        if geometry.wraps && column + 1 >= last {
            wake(0, if column == last { changes.anywhere } else { changes.right });
        }
    }

    fn wake_in_column(
        &mut self,
        geometry: &Geometry,
        column: usize,
        slab_row: usize,
        changed: Segments,
    ) {
        if changed == 0 {
            return;
        }
        let on_board = Changes::in_rows(0, geometry.rows_in(slab_row)).anywhere;
        let reached = changed | changed << 1 | changed >> 1;
        self.wake(geometry.index(column, slab_row), reached & on_board);

        // These segments are numbered from the top of the board. The last may be so short that
        // changes pass right through it.
        let top = slab_row * SEGMENTS + changed.trailing_zeros() as usize;
        let bottom = slab_row * SEGMENTS + changed.ilog2() as usize;
        let last = (geometry.height - 1) / SEGMENT_ROWS;
        let mut wake = |segment: usize| {
            self.wake(geometry.index(column, segment / SEGMENTS), 1 << (segment % SEGMENTS))
        };
        wake(top.saturating_sub(1));
        wake(last.min(bottom + 1));
        if geometry.wraps && top == 0 {
            wake(last);
            wake(last.saturating_sub(1));
        }
        if geometry.wraps && bottom + 1 >= last {
            wake(0);
        }
    }
}
