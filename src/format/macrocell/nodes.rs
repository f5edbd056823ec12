//! The table of nodes, as the file has it, and its conversion to a tree.

use crate::error::{Error, Result};
use crate::pattern::tile::Tile;
use crate::pattern::tree::{EMPTY, MIDDLE_ROW, Root, Store, TILE_LEVEL, Tree};
use crate::runtime::memory::MemoryWatch;

const MAX_NODES: usize = 1 << 30;

/// A node's number in the file. Nodes count from 1, and 0 is an empty square of any size.
pub type Number = u32;

/// Quadrants are in the order north-west, north-east, south-west, south-east.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// 8x8 cells of two states: a byte for each row, with the leftmost cell in bit 0.
    Bits([u8; 8]),
    /// 2x2 cells.
    States([u8; 4]),
    Branch {
        level: u8,
        children: [Number; 4],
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

/// The nodes in the file's order. Every child comes before its parent, and is one level below it.
#[derive(Default)]
pub struct Nodes {
    nodes: Vec<Node>,
    growth: MemoryWatch,
}

impl Nodes {
    pub fn push(&mut self, node: Node) -> Result<()> {
        if let Node::Branch { level, children } = node {
            let mut children = children.into_iter().filter(|&child| child != 0);
            children.try_for_each(|child| self.check_child(child, level))?;
        }
        self.growth.allow(size_of_val(&self.nodes[..]) as u128, "the tree")?;
        self.nodes.push(node);
        number_for(self.nodes.len()).map(drop)
    }

    fn check_child(&self, child: Number, parent_level: u8) -> Result<()> {
        match self.get(child).map(Node::level) {
            Some(level) if level + 1 == parent_level => Ok(()),
            Some(level) => Err(Error::bad_input(format_args!(
                "node {child} has level {level}, and cannot be a child at level {parent_level}"
            ))),
            None => Err(Error::bad_input(format_args!("node {child} is not defined yet"))),
        }
    }

    /// The node with this number, or `None` if it is the empty node or is not defined yet.
    fn get(&self, number: Number) -> Option<Node> {
        self.nodes.get(number.checked_sub(1)? as usize).copied()
    }

    pub fn as_slice(&self) -> &[Node] {
        &self.nodes
    }

    /// Builds the tree whose root is the last node.
    pub fn to_tree(&self, planes: usize) -> Result<Tree> {
        let level = self.nodes.last().map_or(1, |root| root.level());
        if level < TILE_LEVEL {
            let half = 1 << (level - 1);
            let tile = self.tile(self.nodes.len() as Number, -half, MIDDLE_ROW - half);
            return Tree::from_bands(planes, &mut |sink| sink(std::slice::from_ref(&tile)));
        }
        let (mut store, mut ids) = (Store::new(planes), vec![EMPTY]);
        for (number, &node) in (1..).zip(&self.nodes) {
            ids.push(match node {
                Node::Branch { level: TILE_LEVEL, .. } => store.add_tile(&self.tile(number, 0, 0)),
                Node::Branch { children, .. } => {
                    store.join(children.map(|child| ids[child as usize]))
                }
                Node::Bits(_) | Node::States(_) => EMPTY,
            });
            store.check_room()?;
        }
        Tree::new(store, Root { id: ids[self.nodes.len()], level })
    }

    fn tile(&self, number: Number, x: i64, y: i64) -> Tile {
        let mut tile = Tile::empty(x, y);
        self.draw(&mut tile, number, 0, 0);
        tile
    }

    fn draw(&self, tile: &mut Tile, number: Number, column: usize, row: usize) {
        match self.get(number) {
            None => {}
            Some(Node::Bits(rows)) => {
                for (word, cells) in tile.plane_mut(0)[row..].iter_mut().zip(rows) {
                    *word |= u64::from(cells) << column;
                }
            }
            Some(Node::States(states)) => {
                for (quadrant, state) in states.into_iter().enumerate() {
                    tile.set(row + quadrant / 2, 1 << (column + quadrant % 2), state);
                }
            }
            Some(Node::Branch { level, children }) => {
                let half = 1 << (level - 1);
                for (quadrant, child) in children.into_iter().enumerate() {
                    self.draw(tile, child, column + quadrant % 2 * half, row + quadrant / 2 * half);
                }
            }
        }
    }
}

/// The number of the last of `count` nodes, or an error if there are too many.
pub fn number_for(count: usize) -> Result<Number> {
    if count > MAX_NODES {
        return Err(Error::past_a_limit("the tree exceeds the limit of 2^30 nodes; use .cwb"));
    }
    Ok(count as Number)
}
