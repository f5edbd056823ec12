//! Decision graphs, which can hold any rule of the 3x3 block.
//!
//! A graph reads the cells of a neighbourhood in a fixed order. Each *node* has an *edge* for each state.
//! A walk starts at the *root*, and follows one edge for each cell. The last edge is the next state.

use crate::error::{Error, Result};
use crate::rule::StateSet;
use rustc_hash::FxHashMap;
use std::hash::Hash;

/// A cell's distance from the centre.
pub type Offset = (i64, i64);

/// The edges take 4 bytes each, and must fit one buffer on any GPU.
pub const MOST_EDGES: usize = 1 << 23;

/// A graph is minimal for its order of cells: no two nodes have the same edges.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Graph {
    /// The cells in the order in which they are read, the centre included.
    pub cells: Vec<Offset>,
    pub states: usize,
    /// The nodes, one after another. A node is known by the index of its first edge.
    pub edges: Vec<u32>,
    pub root: u32,
}

/// A rule that reads one cell at a time, and sums up what it has seen in a *summary*. Each distinct summary
/// is followed once, so building is quick if summaries forget what cannot matter.
pub trait Reader {
    type Summary: Eq + Hash;

    /// The summary once the cell with this index has been seen in `state`.
    fn read(&mut self, summary: &Self::Summary, cell: usize, state: u8) -> Self::Summary;

    /// The next state, once all cells have been read.
    fn finish(&self, summary: &Self::Summary) -> u8;

    /// Divides the states into classes that give the same summary next, or refuses to go on.
    fn classes(&mut self, _: &Self::Summary, states: usize) -> Result<Vec<StateSet>> {
        Ok((0..states).map(|state| StateSet::of([state as u8])).collect())
    }
}

impl Graph {
    pub fn build<R: Reader>(
        states: u16,
        cells: Vec<Offset>,
        reader: &mut R,
        start: R::Summary,
    ) -> Result<Self> {
        let known = cells.iter().map(|_| FxHashMap::default()).collect();
        let graph = Self { cells, states: states.into(), edges: Vec::new(), root: 0 };
        let mut builder = Builder { graph, reader, known, nodes: FxHashMap::default() };
        let root = builder.node_for(start, 0)?;
        Ok(Self { root, ..builder.graph })
    }

    #[inline]
    pub fn follow(&self, node: u32, state: u8) -> u32 {
        self.edges[node as usize + usize::from(state)]
    }

    pub fn next_state(&self, state_at: impl Fn(i64, i64) -> u8) -> u8 {
        self.cells.iter().fold(self.root, |node, &(dx, dy)| self.follow(node, state_at(dx, dy)))
            as u8
    }

    pub fn edges_of(&self, node: u32) -> &[u32] {
        &self.edges[node as usize..][..self.states]
    }
}

struct Builder<'a, R: Reader> {
    graph: Graph,
    reader: &'a mut R,
    /// For each cell, the node that reads it after each summary.
    known: Vec<FxHashMap<R::Summary, u32>>,
    nodes: FxHashMap<Box<[u32]>, u32>,
}

impl<R: Reader> Builder<'_, R> {
    fn node_for(&mut self, summary: R::Summary, cell: usize) -> Result<u32> {
        let Some(known) = self.known.get(cell) else {
            return Ok(self.reader.finish(&summary).into());
        };
        if let Some(&node) = known.get(&summary) {
            return Ok(node);
        }
        let mut edges = vec![0; self.graph.states];
        for class in self.reader.classes(&summary, self.graph.states)? {
            let next = self.reader.read(&summary, cell, class.iter().next().unwrap_or_default());
            let node = self.node_for(next, cell + 1)?;
            class.iter().for_each(|state| edges[usize::from(state)] = node);
        }
        let node = *self.nodes.entry(edges.into()).or_insert_with_key(|edges| {
            self.graph.edges.extend_from_slice(edges);
            (self.graph.edges.len() - edges.len()) as u32
        });
        if self.graph.edges.len() > MOST_EDGES {
            return Err(too_many_edges());
        }
        self.known[cell].insert(summary, node);
        Ok(node)
    }
}

pub fn too_many_edges() -> Error {
    Error::past_a_limit("its nodes times its states exceed the limit of 2^23")
}
