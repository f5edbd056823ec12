//! Which parts of the board the next pass has to compute.
//!
//! A *block* is eight rows of a slab. If a pass left a block and all cells within eight of it as
//! they were, the next pass of the same depth would do so again. Both buffers then hold the same
//! cells there, so the block can be skipped. That covers empty space, still lifes, and every
//! oscillator whose period divides the depth.

use super::geometry::Geometry;
use super::slab::{HALO, ROWS};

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
    /// `bits` are those that changed in any plane and row of the block.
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
}

impl Awake {
    pub fn none(geometry: &Geometry) -> Self {
        Self { blocks: vec![0; geometry.slabs()], slabs: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.slabs.is_empty()
    }

    /// Each slab that is awake, in reading order, with its blocks. All are then asleep.
    pub fn take(&mut self) -> impl Iterator<Item = (usize, Blocks)> {
        self.slabs.sort();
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
