//! The 3x3 block around a cell, and tables with an answer for each of its 512 arrangements.
//!
//! A block is nine bits in reading order, with the north-west cell highest, as in a `MAP` rule:
//!
//! ```text
//! 8 7 6
//! 5 4 3
//! 2 1 0
//! ```

pub type Block = u16;

pub const BLOCKS: Block = 512;
pub const FULL: Block = BLOCKS - 1;
pub const CENTRE: Block = bit_at(0, 0);

/// The bit of the cell at this distance from the centre.
pub const fn bit_at(dx: i64, dy: i64) -> Block {
    1 << (4 - dx - 3 * dy)
}

/// The distance of each cell from the centre, in reading order.
pub const OFFSETS: [(i64, i64); 9] =
    [(-1, -1), (0, -1), (1, -1), (-1, 0), (0, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

/// Moves each cell of a block to where `to` sends it. A cell that is sent out of the block is lost.
pub fn moved(block: Block, to: impl Fn(i64, i64) -> (i64, i64)) -> Block {
    let live = OFFSETS.into_iter().filter(|&(dx, dy)| block & bit_at(dx, dy) != 0);
    let inside = live.map(|(dx, dy)| to(dx, dy)).filter(|offset| OFFSETS.contains(offset));
    inside.map(|(dx, dy)| bit_at(dx, dy)).sum()
}

pub fn neighbours(block: Block) -> u32 {
    (block & !CENTRE).count_ones()
}

/// An answer for each block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Table([u64; 8]);

impl Table {
    pub fn new(answer: impl Fn(Block) -> bool) -> Self {
        let word =
            |index| (0..64).map(|bit| u64::from(answer(64 * index as Block + bit)) << bit).sum();
        Self(std::array::from_fn(word))
    }

    pub fn life() -> Self {
        Self::new(|block| neighbours(block) == 3 || (neighbours(block) == 2 && block & CENTRE != 0))
    }

    #[inline]
    pub fn get(&self, block: Block) -> bool {
        self.0[usize::from(block / 64)] >> (block % 64) & 1 == 1
    }

    /// The answers for blocks whose cells have gone where `to` sends them.
    pub fn rearranged(self, to: impl Fn(i64, i64) -> (i64, i64)) -> Self {
        // A block's image is that of its lowest cell together with that of the others.
        let (cells, mut images) =
            (std::array::from_fn::<_, 9, _>(|bit| moved(1 << bit, &to)), [0; BLOCKS as usize]);
        for block in 1..images.len() {
            images[block] = images[block & (block - 1)] + cells[block.trailing_zeros() as usize];
        }
        Self::new(|block| self.get(images[usize::from(block)]))
    }

    /// Whether only the centre and the number of neighbours matter.
    pub fn is_totalistic(&self) -> bool {
        // This gives a standard block with the same centre and the same number of neighbours.
        let packed = |block: Block| {
            let first = (1 << neighbours(block)) - 1;
            block & CENTRE | first & (CENTRE - 1) | (first & !(CENTRE - 1)) << 1
        };
        (0..BLOCKS).all(|block| self.get(block) == self.get(packed(block)))
    }
}
