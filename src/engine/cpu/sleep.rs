//! Which parts of the board the next pass has to compute.
//!
//! A *block* is eight rows of a slab. If a pass left a block and all cells within eight of it as
//! they were, the next pass of the same depth would do so again. Both buffers then hold the same
//! cells there, so the block can be skipped. That covers empty space, still lifes, and every
//! oscillator whose period divides the depth.

use super::geometry::Geometry;
use super::slab::{HALO, ROWS};
use super::transfer::rows_of;
use crate::space::Rect;

pub const BLOCK_ROWS: usize = HALO;
const BLOCKS: usize = ROWS / BLOCK_ROWS;

/// A set of a slab's blocks, the top one in bit 0.
pub type Blocks = u32;

/// The blocks of a slab in which cells changed: anywhere, and within the halo's reach of each side.
#[derive(Clone, Copy, Default)]
pub struct Changes {
    pub anywhere: Blocks,
    pub left: Blocks,
    pub right: Blocks,
}

impl Changes {
    /// `bits` are those that changed in any strand and row of the block.
    #[inline(always)]
    pub fn note(&mut self, block: usize, bits: u64) {
        self.anywhere |= Blocks::from(bits != 0) << block;
        self.left |= Blocks::from(bits & 1 << 1 != 0) << block;
        self.right |= Blocks::from(bits & 1 << 62 != 0) << block;
    }

    /// For an edit of these rows of a slab.
    pub fn in_rows(first: usize, end: usize) -> Self {
        let blocks = Blocks::MAX << (first / BLOCK_ROWS)
            & Blocks::MAX >> (BLOCKS - end.div_ceil(BLOCK_ROWS));
        Self { anywhere: blocks, left: blocks, right: blocks }
    }
}

pub struct Awake {
    blocks: Vec<Blocks>,
    /// The slabs with any block awake, so that a pass never has to look at the others.
    slabs: Vec<usize>,
    /// The range of a rule that counts a wide neighbourhood.
    range: Option<u64>,
    rim_is_awake: bool,
}

impl Awake {
    pub fn none(geometry: &Geometry, range: Option<u32>) -> Self {
        let (blocks, range) = (vec![0; geometry.slabs()], range.map(u64::from));
        Self { blocks, slabs: Vec::new(), range, rim_is_awake: false }
    }

    pub fn slabs(&self) -> &[usize] {
        &self.slabs
    }

    /// Each slab that is awake, in reading order, with its blocks. All are then asleep.
    pub fn take(&mut self) -> impl Iterator<Item = (usize, Blocks)> {
        self.slabs.sort();
        self.rim_is_awake = false;
        self.slabs.drain(..).map(|slab| (slab, std::mem::take(&mut self.blocks[slab])))
    }

    pub fn wake(&mut self, slab: usize, blocks: Blocks) {
        if self.blocks[slab] == 0 && blocks != 0 {
            self.slabs.push(slab);
        }
        self.blocks[slab] |= blocks;
    }

    /// Wakes every block that these changes can reach in a pass.
    pub fn wake_around(&mut self, geometry: &Geometry, slab: usize, changes: Changes) {
        if changes.anywhere == 0 {
            return;
        }
        if self.range.is_none() {
            self.wake_neighbours(geometry, slab, changes);
        }
        if self.range.is_some() || geometry.field.join.is_skew() {
            self.wake_within_reach(geometry, slab, changes.anywhere);
        }
    }

    fn wake_within_reach(&mut self, geometry: &Geometry, slab: usize, changed: Blocks) {
        let (board, slab, reach) =
            (geometry.field.rect, geometry.rect(slab), self.range.unwrap_or(HALO as u64));
        let [top, bottom] = [changed.trailing_zeros(), changed.ilog2() + 1]
            .map(|block| slab.y + i64::from(block) * BLOCK_ROWS as i64);
        let reached = Rect::spanning(slab.x, top, slab.right(), bottom).grown(reach);
        if self.range.is_some() {
            for (dx, dy) in geometry.copies() {
                self.wake_region(
                    geometry,
                    Rect { x: reached.x + dx, y: reached.y + dy, ..reached },
                );
            }
        }
        // A change at a skew edge could come out anywhere along the others.
        if geometry.field.join.is_skew() && !board.encloses(reached) && !self.rim_is_awake {
            self.rim_is_awake = true;
            for edge in [
                Rect { width: 0, ..board },
                Rect { height: 0, ..board },
                Rect { x: board.right(), width: 0, ..board },
                Rect { y: board.bottom(), height: 0, ..board },
            ] {
                self.wake_region(geometry, edge.grown(reach));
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

    fn wake_neighbours(&mut self, geometry: &Geometry, slab: usize, changes: Changes) {
        let (column, slab_row) = geometry.place(slab);
        let last = geometry.columns.len() - 1;
        let mut wake = |column, blocks| self.wake_in_column(geometry, column, slab_row, blocks);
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
        changed: Blocks,
    ) {
        if changed == 0 {
            return;
        }
        let on_board = Changes::in_rows(0, geometry.rows_in(slab_row)).anywhere;
        self.wake(
            geometry.index(column, slab_row),
            (changed | changed << 1 | changed >> 1) & on_board,
        );

        // Counted from the top of the board. Its last block may be short, like the last column.
        let top = slab_row * BLOCKS + changed.trailing_zeros() as usize;
        let bottom = slab_row * BLOCKS + changed.ilog2() as usize;
        let last = (geometry.height - 1) / BLOCK_ROWS;
        let mut wake =
            |block: usize| self.wake(geometry.index(column, block / BLOCKS), 1 << (block % BLOCKS));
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
