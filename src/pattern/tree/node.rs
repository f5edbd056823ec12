//! A node of a quadtree, and the id that stands for it.

use bytemuck::{Pod, Zeroable};

/// A node's index in its store.
pub type Id = u32;
/// Four nodes, in the order north-west, north-east, south-west and south-east.
pub type Quad = [Id; 4];

/// The id of the empty square, at every level.
pub const EMPTY: Id = 0;
/// Stands for a future that has not been computed, for each child of a leaf, and for the last child of one of
/// StreamLife's pairs.
pub const UNKNOWN: Id = Id::MAX;
pub const TILE_LEVEL: u8 = 6;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Node {
    pub children: Quad,
    /// What `hashlife` has found the node's middle to become, after the longest step that its level
    /// allows and after one shorter step. Either may be [`UNKNOWN`].
    pub futures: [Id; 2],
    /// The number by which `hashlife` knows the length of that shorter step.
    pub tag: u32,
    /// Nonzero if a future has been asked for since the last garbage collection. It also shows
    /// whether a thread is finding one.
    pub was_used: u32,
}

impl Node {
    pub fn new(children: Quad) -> Self {
        Self { children, futures: [UNKNOWN; 2], tag: 0, was_used: 0 }
    }

    pub fn is_leaf(&self) -> bool {
        self.children[0] == UNKNOWN
    }
}
