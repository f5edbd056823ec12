//! The rule of two states that a History, Super or Investigator rule adds states to.

use super::decision::{Graph, Offset, Reader};
use crate::error::Result;
use crate::rule::block::{Block, CENTRE, OFFSETS, Table, bit_at, moved};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Base {
    /// Whether a cell is alive in the next generation.
    pub table: Table,
    /// The neighbourhood, the centre included. The added states act on these cells only.
    pub cells: Block,
}

impl Base {
    /// The neighbourhood's cells, with the centre first.
    pub(super) fn offsets(&self) -> Vec<Offset> {
        let is_neighbour = |&(x, y): &Offset| self.cells & !CENTRE & bit_at(x, y) != 0;
        [(0, 0)].into_iter().chain(OFFSETS.into_iter().filter(is_neighbour)).collect()
    }

    /// The table as a graph of two states. One of its nodes sums up all that matters of the live cells that
    /// have been read.
    pub(super) fn graph(&self) -> Result<Graph> {
        Graph::build(2, self.offsets(), &mut Blocks(self.table, self.offsets()), 0)
    }

    pub(super) fn is_symmetric(&self, to: impl Fn(i64, i64) -> Offset) -> bool {
        moved(self.cells, &to) == self.cells && self.table.rearranged(to) == self.table
    }
}

struct Blocks(Table, Vec<Offset>);

impl Reader for Blocks {
    type Summary = Block;

    fn read(&mut self, block: &Block, cell: usize, state: u8) -> Block {
        let (x, y) = self.1[cell];
        block | (Block::from(state) * bit_at(x, y))
    }

    fn finish(&self, block: &Block) -> u8 {
        self.0.get(*block).into()
    }
}
