//! The table of nodes, as the file has it.

use crate::error::{Error, Result};
use crate::memory::Growth;

/// The least that covers every coordinate, since the root is one row off centre.
pub const HIGHEST_LEVEL: u8 = 62;
pub const TILE_LEVEL: u8 = 6;
const MOST_NODES: usize = 1 << 30;

/// Nodes count from 1, and 0 is an empty square of any size.
pub type NodeId = u32;

/// Quadrants are in the order north-west, north-east, south-west, south-east.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// 8x8 cells of two states: a byte for each row, with the leftmost cell in bit 0.
    Bits([u8; 8]),
    /// 2x2 cells.
    States([u8; 4]),
    Branch {
        level: u8,
        children: [NodeId; 4],
    },
}

impl Node {
    /// A node's side is 2^level cells.
    pub fn level(self) -> u8 {
        match self {
            Self::States(_) => 1,
            Self::Bits(_) => 3,
            Self::Branch { level, .. } => level,
        }
    }
}

/// Every child comes before its parent, and is one level below it.
#[derive(Default)]
pub struct Tree {
    nodes: Vec<Node>,
    growth: Growth,
}

impl Tree {
    pub fn push(&mut self, node: Node) -> Result<NodeId> {
        if let Node::Branch { level, children } = node {
            let mut children = children.into_iter().filter(|&child| child != 0);
            children.try_for_each(|child| self.check_child(child, level))?;
        }
        self.growth.allow(size_of_val(&self.nodes[..]) as u128, "the tree")?;
        self.nodes.push(node);
        id_for(self.nodes.len())
    }

    fn check_child(&self, child: NodeId, parent_level: u8) -> Result<()> {
        match self.get(child).map(Node::level) {
            Some(level) if level + 1 == parent_level => Ok(()),
            Some(level) => Err(Error::bad_input(format_args!(
                "node {child} has level {level}, and cannot be a child at level {parent_level}"
            ))),
            None => Err(Error::bad_input(format_args!("node {child} is not defined yet"))),
        }
    }

    /// `None` for the empty node.
    pub fn get(&self, id: NodeId) -> Option<Node> {
        self.nodes.get(id.checked_sub(1)? as usize).copied()
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn root(&self) -> NodeId {
        self.nodes.len() as NodeId
    }
}

/// The number of the last of so many nodes.
pub fn id_for(count: usize) -> Result<NodeId> {
    if count > MOST_NODES {
        return Err(Error::too_large("the tree exceeds the limit of 2^30 nodes; use .cwb"));
    }
    Ok(count as NodeId)
}
