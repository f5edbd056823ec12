//! The nodes of quadtrees, each stored once.
//!
//! A node of level `n` is a square of 2^n cells a side. A *leaf* is 32x32 cells, and any larger node is
//! a *branch* of four children. Equal squares have equal numbers, and 0 is the empty one of every
//! size. All live in one array of 32-byte units: a branch takes one, and a leaf one and then its cells.

use super::index::{Index, hash_of};
use crate::error::{Cause, Error, Result};
use crate::pattern::tile::Tile;
use crate::runtime::memory::{self, Growth};
use bytemuck::{Pod, Zeroable};

pub type Id = u32;
/// North-west, north-east, south-west and south-east.
pub type Quad = [Id; 4];
/// One bit of each of a leaf's cells, with the leftmost lowest.
pub type LeafPlane = [u32; LEAF_SIDE];

pub const EMPTY: Id = 0;
pub const UNKNOWN: Id = Id::MAX;
pub const LEAF_SIDE: usize = 32;
pub const LEAF_LEVEL: u8 = 5;
pub const TILE_LEVEL: u8 = 6;

const UNITS_PER_PLANE: usize = size_of::<LeafPlane>() / size_of::<Node>();
/// A unit, and its part of the index at the moment when that grows.
const BYTES_PER_UNIT: u64 = 50;
const MOST_UNITS: u64 = 1 << 31;
const LEAF_CHILDREN: Quad = [UNKNOWN; 4];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Node {
    pub children: Quad,
    /// What the `hashlife` engine has found the middle to become, after the longest step and after a
    /// shorter one, or [`UNKNOWN`].
    pub futures: [Id; 2],
    /// Names that shorter step.
    pub tag: u32,
    /// Whether a future has been needed since the last collection.
    pub was_used: u32,
}

impl Node {
    fn new(children: Quad) -> Self {
        Self { children, futures: [UNKNOWN; 2], tag: 0, was_used: 0 }
    }

    pub fn is_leaf(&self) -> bool {
        self.children[0] == UNKNOWN
    }
}

pub struct Store {
    pub(super) units: Vec<Node>,
    pub(super) index: Index,
    planes: usize,
    most_units: usize,
    growth: Growth,
}

impl Store {
    /// As large as the machine's memory allows.
    pub fn new(planes: usize) -> Self {
        Self::within(u64::MAX, planes)
    }

    pub fn within(bytes: u64, planes: usize) -> Self {
        let most_units = (bytes / BYTES_PER_UNIT).min(MOST_UNITS) as usize;
        let units = vec![Node::zeroed(); 1 + UNITS_PER_PLANE * planes];
        Self { units, index: Index::new(most_units), planes, most_units, growth: Growth::default() }
    }

    pub fn clear(&mut self) {
        *self = Self::within(Self::bytes_of(self.most_units), self.planes);
    }

    pub fn planes(&self) -> usize {
        self.planes
    }

    /// The most that the nodes so far can take.
    pub fn bytes(&self) -> u64 {
        Self::bytes_of(self.units.len())
    }

    pub(super) fn bytes_of(units: usize) -> u64 {
        units as u64 * BYTES_PER_UNIT
    }

    /// Whether this many units would fill more than so many eighths of the cap.
    pub(super) fn would_fill(&self, units: usize, eighths: usize) -> bool {
        units > self.most_units / 8 * eighths
    }

    pub fn is_half_full(&self) -> bool {
        self.would_fill(self.units.len(), 4)
    }

    /// Adding a node never fails, so whatever adds them must ask after every few.
    #[inline]
    pub fn check_room(&mut self) -> Result<()> {
        if self.units.len() > self.most_units {
            return Err(self.overflow());
        }
        self.growth.allow(self.bytes().into(), "the quadtree")
    }

    #[cold]
    pub(super) fn overflow(&self) -> Error {
        Error::new(
            Cause::QuadtreeMemory,
            format_args!(
                "the pattern needs more than the {} that its quadtree may take",
                memory::describe(Self::bytes_of(self.most_units).into())
            ),
        )
    }

    #[inline(always)]
    pub fn node_mut(&mut self, id: Id) -> &mut Node {
        &mut self.units[id as usize]
    }

    #[inline(always)]
    pub fn children(&self, id: Id) -> Quad {
        self.units[id as usize].children
    }

    #[inline(always)]
    pub fn leaf(&self, id: Id) -> &[LeafPlane] {
        bytemuck::cast_slice(&self.units[id as usize + 1..][..UNITS_PER_PLANE * self.planes])
    }

    /// The units before it are the empty node's.
    pub(super) fn first_id(&self) -> Id {
        (1 + UNITS_PER_PLANE * self.planes) as Id
    }

    pub(super) fn units_of(&self, id: Id) -> usize {
        1 + usize::from(self.units[id as usize].is_leaf()) * UNITS_PER_PLANE * self.planes
    }

    pub(super) fn hash(&self, id: Id) -> u32 {
        match &self.units[id as usize] {
            node if node.is_leaf() => hash_of(self.leaf(id).as_flattened()),
            node => hash_of(&node.children),
        }
    }

    #[inline(always)]
    pub fn join(&mut self, children: Quad) -> Id {
        if children == [EMPTY; 4] { EMPTY } else { self.join_hashed(children, hash_of(&children)) }
    }

    /// Like [`join`](Self::join) for each, but it waits for the memory only once.
    #[inline(always)]
    pub fn join_all<const N: usize>(&mut self, quads: [Quad; N]) -> [Id; N] {
        let mut ids = [EMPTY; N];
        for (hash, quad) in ids.iter_mut().zip(&quads) {
            *hash = hash_of(quad);
            self.index.prefetch(*hash);
        }
        for (id, quad) in ids.iter_mut().zip(quads) {
            *id = if quad == [EMPTY; 4] { EMPTY } else { self.join_hashed(quad, *id) };
        }
        ids
    }

    #[inline(always)]
    fn join_hashed(&mut self, children: Quad, hash: u32) -> Id {
        self.index.find(hash, |id| self.children(id) == children).unwrap_or_else(|slot| {
            let id = self.push(Node::new(children));
            self.index.insert(slot, hash, id);
            id
        })
    }

    /// There must be as many planes as the store has.
    #[inline]
    pub fn add_leaf(&mut self, cells: &[LeafPlane]) -> Id {
        if cells.as_flattened().iter().fold(0, |all, row| all | row) == 0 {
            return EMPTY;
        }
        let hash = hash_of(cells.as_flattened());
        let is_same = |id| self.units[id as usize].is_leaf() && self.leaf(id) == cells;
        self.index.find(hash, is_same).unwrap_or_else(|slot| {
            let id = self.push(Node::new(LEAF_CHILDREN));
            for &words in cells.as_flattened().as_chunks::<8>().0 {
                self.push(bytemuck::cast(words));
            }
            self.index.insert(slot, hash, id);
            id
        })
    }

    #[inline(always)]
    fn push(&mut self, unit: Node) -> Id {
        if self.units.len() == self.units.capacity() {
            self.reallocate();
        }
        self.units.push(unit);
        (self.units.len() - 1) as Id
    }

    /// The last move comes so early that the old and the new array together stay within the cap.
    #[cold]
    fn reallocate(&mut self) {
        /// More than is ever added between two calls of `check_room`.
        const SLACK: usize = 1 << 12;
        let (used, most) = (self.units.len(), self.most_units);
        let capacity = if 8 * used > most { most.max(used) + SLACK } else { 4 * used };
        let mut units = memory::for_random_access(capacity);
        units.extend_from_slice(&self.units);
        self.units = units;
    }

    /// The cells of a node of [`TILE_LEVEL`], at this position.
    pub fn tile(&self, id: Id, x: i64, y: i64) -> Tile {
        let (mut tile, [nw, ne, sw, se]) = (Tile::empty(x, y), self.children(id));
        for plane in 0..self.planes {
            let halves = tile.plane_mut(plane).as_chunks_mut::<LEAF_SIDE>().0;
            for (rows, leaves) in halves.iter_mut().zip([[nw, ne], [sw, se]]) {
                *rows = side_by_side(leaves.map(|leaf| &self.leaf(leaf)[plane]));
            }
        }
        tile
    }

    /// The tile's states must fit the store's planes.
    pub fn add_tile(&mut self, tile: &Tile) -> Id {
        let mut cells = [[0; LEAF_SIDE]; 8];
        let children = [0, 1, 2, 3].map(|quadrant| {
            let (top, left) = (quadrant / 2 * LEAF_SIDE, quadrant % 2 * LEAF_SIDE);
            for (plane, rows) in cells[..self.planes].iter_mut().enumerate() {
                *rows = std::array::from_fn(|row| (tile.plane(plane)[top + row] >> left) as u32);
            }
            self.add_leaf(&cells[..self.planes])
        });
        self.join(children)
    }
}

#[inline(always)]
pub fn side_by_side([west, east]: [&LeafPlane; 2]) -> [u64; LEAF_SIDE] {
    std::array::from_fn(|row| u64::from(west[row]) | u64::from(east[row]) << LEAF_SIDE)
}
