//! Expanding a tree into bands of tiles, which lie one row below the aligned ones.

use super::tree::{Node, NodeId, TILE_LEVEL, Tree};
use crate::error::{Error, Result};
use crate::memory;
use crate::pattern::tile::{BandSink, Tile};
use crate::space::Point;

const MOST_TILES: u32 = 1 << 24;
const MOST_TILES_AT_ONCE: usize = 1 << 10;

/// Refuses a tree that is too large before any of it is expanded.
pub fn flatten(tree: &Tree, planes: usize, sink: &mut BandSink) -> Result<()> {
    let tile_counts = count_tiles(tree);
    let tiles = tile_counts[tree.root() as usize];
    if tiles > MOST_TILES {
        return Err(Error::too_large(
            "the tree is too large to expand: its cells fill more than the limit of 2^24 tiles \
             of 64x64",
        ));
    }
    memory::require(u128::from(tiles) * (planes * size_of::<Tile>()) as u128, "the pattern")?;
    let Some(root) = tree.get(tree.root()) else { return Ok(()) };
    let half = 1 << (root.level() - 1);
    let mut expansion = Expansion { tree, tile_counts, sink };
    expansion.send_strip(&[(-half, tree.root())], 1 - half, root.level())
}

/// How many tiles each node's live cells lie in, by its number.
fn count_tiles(tree: &Tree) -> Vec<u32> {
    let mut counts = vec![0_u32];
    for &node in tree.nodes() {
        let count = match node {
            Node::Bits(rows) => u32::from(rows != [0; 8]),
            Node::States(states) => u32::from(states != [0; 4]),
            Node::Branch { children, .. } => {
                children.iter().fold(0, |sum, &child| counts[child as usize].saturating_add(sum))
            }
        };
        counts.push(if node.level() <= TILE_LEVEL { count.min(1) } else { count });
    }
    counts
}

struct Expansion<'a, 'b> {
    tree: &'a Tree,
    tile_counts: Vec<u32>,
    sink: &'a mut BandSink<'b>,
}

impl Expansion<'_, '_> {
    /// A strip is nodes of one level side by side, each with its left column.
    fn send_strip(&mut self, strip: &[(i64, NodeId)], top: i64, level: u8) -> Result<()> {
        if level <= TILE_LEVEL {
            return strip.chunks(MOST_TILES_AT_ONCE).try_for_each(|part| self.send_band(part, top));
        }
        let half = 1 << (level - 1);
        for (west, top) in [(0, top), (2, top + half)] {
            let mut smaller = Vec::new();
            for &(x, id) in strip {
                if let Some(Node::Branch { children, .. }) = self.tree.get(id) {
                    // A tree may spell out vast empty squares, and they must not be visited.
                    let pair = [(x, children[west]), (x + half, children[west + 1])];
                    smaller
                        .extend(pair.iter().filter(|(_, id)| self.tile_counts[*id as usize] > 0));
                }
            }
            if !smaller.is_empty() {
                self.send_strip(&smaller, top, level - 1)?;
            }
        }
        Ok(())
    }

    fn send_band(&mut self, nodes: &[(i64, NodeId)], top: i64) -> Result<()> {
        let mut band = Vec::with_capacity(nodes.len());
        for &(x, id) in nodes {
            let mut tile = Tile::empty(x, top);
            self.draw(&mut tile, id, 0, 0);
            if let Some(bounds) = tile.bounds() {
                Point::new(bounds.x, bounds.y).within_limit()?;
                Point::new(bounds.right() - 1, bounds.bottom() - 1).within_limit()?;
                band.push(tile);
            }
        }
        (self.sink)(&band)
    }

    fn draw(&self, tile: &mut Tile, id: NodeId, column: usize, row: usize) {
        match self.tree.get(id) {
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
