//! Quadtrees in which equal squares are stored once, so that a regular pattern of 10^12 cells takes
//! a few megabytes. Macrocell files and the `hashlife` engine hold their cells this way.
//!
//! A *node* of *level* `n` is a square of 2^n cells a side. A *leaf* is a node of at most 32x32
//! cells, which it holds itself. Any larger node is a *branch*, which holds the ids of its four children,
//! a *quad*. Nodes live in a [`Store`], which looks up each new node by its content. So equal
//! squares have equal ids, and a node never changes: an edit makes new nodes.
//!
//! A node does not know its level or its position. A [`Square`] adds both, and a [`Root`] is a node
//! that is centred on the plane. A [`Tree`] is a root with a store of its own.

mod atomics;
mod bands;
mod digest;
mod edit;
mod garbage;
mod index;
mod leaves;
mod measure;
mod node;
mod root;
mod shared;
mod store;

#[cfg(test)]
mod tests;

pub use bands::Builder;
pub use leaves::LeafForm;
pub use measure::{Measure, Measures};
pub use node::{EMPTY, Id, Quad, TILE_LEVEL, UNKNOWN};
pub use root::{HIGHEST_LEVEL, MIDDLE_ROW, Root, Square, quad_within};
pub use shared::{SharedStore, Writer};
pub use store::Store;

use super::tile::{BandSink, BandSource, Tile};
use crate::error::{Error, Result};
use crate::space::Rect;

const MAX_TILES_TO_EXPAND: u64 = 1 << 24;
const MAX_CELLS_TO_EXPAND: u128 = 1 << 32;

/// A finished tree with a store of its own. Its cells lie within the coordinate limit.
pub struct Tree {
    store: Store,
    root: Root,
    measure: Option<Measure>,
}

impl Tree {
    pub fn new(mut store: Store, root: Root) -> Result<Self> {
        let (root, mut measures) = (store.narrowed(root), Measures::default());
        measures.check_limit(&store, root)?;
        Ok(Self { measure: measures.of(&store, root.id, root.level), store, root })
    }

    pub fn copy_of(source: &Store, root: Root) -> Result<Self> {
        let mut store = Store::within(u64::MAX, source.planes(), source.form());
        store.import(source, root).and_then(|root| Self::new(store, root))
    }

    pub fn from_bands(planes: usize, cells: &mut BandSource) -> Result<Self> {
        let (mut store, mut builder) = (Store::new(planes), Builder::default());
        cells(&mut |band| builder.add(&mut store, band))?;
        let root = builder.finish(&mut store)?;
        Self::new(store, root)
    }

    /// Applies `edit` to a copy of this tree.
    pub fn edited(&self, edit: impl FnOnce(&mut Store, Root) -> Result<Root>) -> Result<Self> {
        let mut store = Store::new(self.store.planes());
        let root = store.import(&self.store, self.root)?;
        edit(&mut store, root).and_then(|root| Self::new(store, root))
    }

    pub fn clipped(&self, region: Rect) -> Result<Self> {
        self.edited(|store, root| store.clipped(root, region))
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    pub fn root(&self) -> Root {
        self.root
    }

    pub fn population(&self) -> u128 {
        self.measure.map_or(0, |measure| measure.population)
    }

    pub fn bounds(&self) -> Option<Rect> {
        Some(self.measure?.bounds_in(self.root.square()))
    }

    pub fn highest_state(&self) -> u8 {
        self.measure.map_or(0, |measure| measure.highest_state)
    }

    pub fn tiles(&self, region: Rect) -> impl Iterator<Item = Tile> {
        self.store.tiles(self.root, region)
    }

    pub fn tile_count(&self) -> u64 {
        self.measure.map_or(0, |measure| measure.tiles)
    }

    pub fn can_expand(&self) -> bool {
        self.tile_count() <= MAX_TILES_TO_EXPAND && self.population() <= MAX_CELLS_TO_EXPAND
    }

    /// Streams bands of aligned tiles. A tree that is too large is refused before any of it is expanded.
    pub fn stream(&self, sink: &mut BandSink) -> Result<()> {
        if !self.can_expand() {
            return Err(Error::past_a_limit(format_args!(
                "its {} cells are too many to list: the limit is 2^32 cells in 2^24 tiles of 64x64; \
                 use .mc, and the hashlife engine",
                self.population()
            )));
        }
        self.store.read(self.root, Rect::EVERYTHING, sink)
    }
}

impl PartialEq for Tree {
    fn eq(&self, other: &Self) -> bool {
        let mut store = Store::new(self.store.planes().max(other.store.planes()));
        let [own, others] = [self, other].map(|tree| store.import(&tree.store, tree.root).ok());
        own.is_some() && own == others
    }
}

impl std::fmt::Debug for Tree {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "a tree of {} cells in {:?}", self.population(), self.bounds())
    }
}
