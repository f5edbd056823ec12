//! Decision graphs, which can hold any rule of the 3x3 block.
//!
//! A graph reads the cells of a neighbourhood in a fixed order. Each *node* has an *edge* for each state.
//! A walk starts at the *root*, and follows one edge for each cell. The last edge is the next state.
//!
//! A rule that is too intricate for one walk is divided into several. The last edge of a walk may then lead
//! to another root instead, and the same cells are read again from there.

use crate::error::{Error, Result};
use crate::rule::StateSet;
use rustc_hash::FxHashMap;
use std::hash::Hash;

/// A cell's distance from the centre.
pub type Offset = (i64, i64);

/// The edges take 4 bytes each, and must fit one buffer on any GPU.
pub const MAX_EDGES: usize = 1 << 23;

/// A last edge of this value or more is no state, but another root plus this value.
pub const WALK_AGAIN: u32 = 256;

/// A graph of one walk is minimal for its order of cells: no two nodes have the same edges.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Graph {
    /// The cells in the order in which they are read, the centre included.
    pub cells: Vec<Offset>,
    pub states: usize,
    /// The nodes, one after another. A node is known by the index of its first edge.
    pub edges: Vec<u32>,
    pub root: u32,
    /// The most walks that a cell can take.
    pub walks: u32,
}

/// A rule that reads one cell at a time, and sums up what it has seen in a *summary*. Each distinct summary
/// is followed once, so building is quick if summaries forget what cannot matter.
pub trait Reader {
    type Summary: Eq + Hash;

    /// The summary once the cell with this index has been seen in `state`.
    fn read(&mut self, summary: &Self::Summary, cell: usize, state: u8) -> Self::Summary;

    /// The next state, once all cells have been read.
    fn finish(&self, summary: &Self::Summary) -> u8;

    /// Whether a later walk must decide, once all cells have been read.
    fn is_undecided(&self, _: &Self::Summary) -> bool {
        false
    }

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
        let mut graph = Self::without_walks(states, cells);
        graph.put_walk_first(reader, start, MAX_EDGES)?;
        Ok(graph)
    }

    pub fn without_walks(states: u16, cells: Vec<Offset>) -> Self {
        Self { cells, states: states.into(), edges: Vec::new(), root: 0, walks: 0 }
    }

    /// Adds a walk of at most `new_edges` edges before the others. After an error the graph is as it was.
    pub fn put_walk_first<R: Reader>(
        &mut self,
        reader: &mut R,
        start: R::Summary,
        new_edges: usize,
    ) -> Result<()> {
        let old_edges = self.edges.len();
        let max_edges = MAX_EDGES.min(old_edges + new_edges);
        let known = self.cells.iter().map(|_| FxHashMap::default()).collect();
        let nodes = FxHashMap::default();
        let root = Builder { graph: self, reader, max_edges, known, nodes }.node_for(start, 0);
        self.root = root.inspect_err(|_| self.edges.truncate(old_edges))?;
        self.walks += 1;
        Ok(())
    }

    #[inline]
    pub fn follow(&self, node: u32, state: u8) -> u32 {
        self.edges[node as usize + usize::from(state)]
    }

    /// The next state of a cell. `walk` follows the cell's neighbourhood from a root, and returns the last edge.
    #[inline(always)]
    pub fn decide(&self, walk: impl Fn(u32) -> u32) -> u8 {
        let mut last = walk(self.root);
        while last >= WALK_AGAIN {
            last = walk(last - WALK_AGAIN);
        }
        last as u8
    }

    /// The next states of many cells. `state` gives the neighbour at an offset of the cell with an index. The walks go side by side,
    /// so that their waits for memory overlap.
    #[inline(always)]
    pub fn next_states<const N: usize>(&self, state: impl Fn(usize, Offset) -> u8) -> [u8; N] {
        let mut nodes = [self.root; N];
        for &offset in &self.cells {
            for (index, node) in nodes.iter_mut().enumerate() {
                *node = self.follow(*node, state(index, offset));
            }
        }
        if self.walks > 1 {
            for (index, node) in
                nodes.iter_mut().enumerate().filter(|(_, node)| **node >= WALK_AGAIN)
            {
                *node = self.next_state(|dx, dy| state(index, (dx, dy))).into();
            }
        }
        nodes.map(|state| state as u8)
    }

    pub fn next_state(&self, state_at: impl Fn(i64, i64) -> u8) -> u8 {
        let follow = |node, &(dx, dy): &Offset| self.follow(node, state_at(dx, dy));
        self.decide(|root| self.cells.iter().fold(root, follow))
    }

    pub fn edges_of(&self, node: u32) -> &[u32] {
        &self.edges[node as usize..][..self.states]
    }
}

struct Builder<'a, R: Reader> {
    graph: &'a mut Graph,
    reader: &'a mut R,
    max_edges: usize,
    /// For each cell, the node that reads it after each summary.
    known: Vec<FxHashMap<R::Summary, u32>>,
    nodes: FxHashMap<Box<[u32]>, u32>,
}

impl<R: Reader> Builder<'_, R> {
    fn node_for(&mut self, summary: R::Summary, cell: usize) -> Result<u32> {
        let Some(known) = self.known.get(cell) else {
            return Ok(match self.reader.is_undecided(&summary) {
                true => WALK_AGAIN + self.graph.root,
                false => self.reader.finish(&summary).into(),
            });
        };
        if let Some(&node) = known.get(&summary) {
            return Ok(node);
        }
        let mut edges = vec![0; self.graph.states];
        for class in self.reader.classes(&summary, self.graph.states)? {
            let next = self.reader.read(&summary, cell, class.iter().next().unwrap_or_default());
            let node = self.node_for(next, cell + 1)?;
            for state in class.iter() {
                edges[usize::from(state)] = node;
            }
        }
        let node = *self.nodes.entry(edges.into()).or_insert_with_key(|edges| {
            self.graph.edges.extend_from_slice(edges);
            (self.graph.edges.len() - edges.len()) as u32
        });
        if self.graph.edges.len() > self.max_edges {
            return Err(too_many_edges());
        }
        self.known[cell].insert(summary, node);
        Ok(node)
    }
}

pub fn too_many_edges() -> Error {
    Error::past_a_limit("its nodes times its states exceed the limit of 2^23")
}
