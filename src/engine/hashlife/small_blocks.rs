//! The future of a tile's middle under a decision graph.
//!
//! Walking a graph costs far more than gates do, so here the memory of HashLife reaches below its leaves. A
//! tile is cut into 8x8 *blocks*, and each distinct block gets a number. Four blocks give the block in their
//! middle up to four generations later, and that is remembered. Four such *rounds* leave the tile's middle.

use crate::engine::cpu::ByteCells;
use crate::pattern::tree::{LEAF_SIDE, LeafPlane};
use crate::rule::graph::Graph;
use rustc_hash::FxHashMap;
use std::sync::Arc;

const SIDE: usize = 8;
const GENERATIONS_PER_ROUND: usize = SIDE / 2;
/// All is forgotten at this many futures, which keeps a thread within about 40 MB.
const MOST_FUTURES: usize = 200_000;

/// A word for each plane, with a byte for each row.
type Block = [u64; 8];
/// The empty block has number 0.
type Number = u32;

#[derive(Clone)]
pub struct SmallBlocks {
    graph: Arc<Graph>,
    planes: usize,
    blocks: Vec<Block>,
    numbers: FxHashMap<Block, Number>,
    /// The futures of four blocks in reading order, by the number of generations.
    futures: [FxHashMap<[Number; 4], Number>; GENERATIONS_PER_ROUND + 1],
    cells: ByteCells<1>,
}

impl SmallBlocks {
    pub fn new(graph: Arc<Graph>, planes: usize) -> Self {
        let (numbers, futures, cells) = Default::default();
        Self { graph, planes, blocks: vec![Block::default()], numbers, futures, cells }
    }

    /// Writes the tile's middle, at most 16 generations on. `tile` has 64 rows for each plane.
    pub fn advance(
        &mut self,
        tile: &[[u64; 64]],
        mut generations: usize,
        middle: &mut [LeafPlane],
    ) {
        if self.futures.iter().map(FxHashMap::len).sum::<usize>().max(self.blocks.len())
            > MOST_FUTURES
        {
            *self = Self::new(Arc::clone(&self.graph), self.planes);
        }
        let mut grid = [[0; SIDE]; SIDE];
        for (band, numbers) in grid.iter_mut().enumerate() {
            let mut blocks = [Block::default(); SIDE];
            for (plane, rows) in tile.iter().map(|rows| rows.as_chunks().0[band]).enumerate() {
                blocks
                    .iter_mut()
                    .zip(transposed(rows))
                    .for_each(|(block, word)| block[plane] = word);
            }
            *numbers = blocks.map(|block| self.number_of(block));
        }
        for side in (LEAF_SIDE / SIDE..SIDE).rev() {
            let now = generations.min(GENERATIONS_PER_ROUND);
            generations -= now;
            for y in 0..side {
                for x in 0..side {
                    grid[y][x] = self.future(
                        [grid[y][x], grid[y][x + 1], grid[y + 1][x], grid[y + 1][x + 1]],
                        now,
                    );
                }
            }
        }
        for (plane, leaf) in middle.iter_mut().enumerate() {
            for (rows, numbers) in leaf.as_chunks_mut::<SIDE>().0.iter_mut().zip(&grid) {
                // The numbers beyond the leaf's width are stale, and land in the bits that are cut off.
                *rows = transposed(numbers.map(|number| self.blocks[number as usize][plane]))
                    .map(|row| row as u32);
            }
        }
    }

    #[inline]
    fn number_of(&mut self, block: Block) -> Number {
        if block == Block::default() {
            return 0;
        }
        *self.numbers.entry(block).or_insert_with(|| {
            self.blocks.push(block);
            self.blocks.len() as Number - 1
        })
    }

    #[inline]
    fn future(&mut self, four: [Number; 4], generations: usize) -> Number {
        if four == [0; 4] {
            return 0;
        }
        let known = self.futures[generations].get(&four).copied();
        known.unwrap_or_else(|| self.compute(four, generations))
    }

    #[inline(never)]
    fn compute(&mut self, four: [Number; 4], generations: usize) -> Number {
        let (blocks, cells) = (four.map(|number| &self.blocks[number as usize]), &mut self.cells);
        cells.load(2 * SIDE, self.planes, |plane, row| {
            let byte =
                |column: usize| blocks[row / SIDE * 2 + column][plane] >> (row % SIDE * 8) & 0xFF;
            [byte(0) | byte(1) << 8]
        });
        // Only the cells that can still reach the middle are computed.
        for margin in GENERATIONS_PER_ROUND + 1 - generations..=GENERATIONS_PER_ROUND {
            cells.step(&self.graph, margin..2 * SIDE - margin, margin..2 * SIDE - margin);
        }
        let mut block = Block::default();
        for (plane, word) in block[..self.planes].iter_mut().enumerate() {
            *word = u64::from_le_bytes(std::array::from_fn(|row| {
                cells.eight(plane, SIDE / 2, SIDE / 2 + row)
            }));
        }
        let number = self.number_of(block);
        self.futures[generations].insert(four, number);
        number
    }
}

/// Byte `i` of word `j` trades places with byte `j` of word `i`.
#[inline(always)]
fn transposed(mut words: [u64; SIDE]) -> [u64; SIDE] {
    for (distance, mask) in
        [(4, 0x0000_0000_FFFF_FFFF), (2, 0x0000_FFFF_0000_FFFF), (1, 0x00FF_00FF_00FF_00FF)]
    {
        for low in (0..SIDE).filter(|low| low & distance == 0) {
            let differing = (words[low] >> (8 * distance) ^ words[low + distance]) & mask;
            words[low] ^= differing << (8 * distance);
            words[low + distance] ^= differing;
        }
    }
    words
}
