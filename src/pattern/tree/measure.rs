//! A node's population, bounds and hash, found once for each distinct node.

use super::node::{EMPTY, Id, TILE_LEVEL};
use super::root::{HIGHEST_LEVEL, Root, Square};
use super::store::Store;
use crate::error::{Error, Result};
use crate::runtime::cache::stable_hash;
use crate::space::Rect;
use rustc_hash::FxHashMap;

/// What is known of the cells of a node that is not empty.
#[derive(Clone, Copy, Debug)]
pub struct Measure {
    pub population: u128,
    /// The number of tiles with live cells, which saturates.
    pub tiles: u64,
    pub lowest_state: u8,
    pub highest_state: u8,
    /// The bounds of the live cells, counted from the node's top-left cell.
    bounds: Rect,
}

impl Measure {
    pub fn bounds_in(&self, square: Square) -> Rect {
        Rect { x: square.x + self.bounds.x, y: square.y + self.bounds.y, ..self.bounds }
    }

    fn union(self, other: Self) -> Self {
        Self {
            population: self.population + other.population,
            tiles: self.tiles.saturating_add(other.tiles),
            lowest_state: self.lowest_state.min(other.lowest_state),
            highest_state: self.highest_state.max(other.highest_state),
            bounds: self.bounds.union(other.bounds),
        }
    }
}

/// The measures found so far. A garbage collection changes the ids, so they must then go.
#[derive(Default)]
pub struct Measures(FxHashMap<Id, Measure>);

impl Measures {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn of(&mut self, store: &Store, id: Id, level: u8) -> Option<Measure> {
        if id == EMPTY {
            return None;
        }
        if let Some(&known) = self.0.get(&id) {
            return Some(known);
        }
        let measure = if level == TILE_LEVEL {
            let tile = store.tile(id, 0, 0);
            let has_one_state = store.planes() == 1;
            Measure {
                population: tile.population().into(),
                tiles: 1,
                lowest_state: if has_one_state { 1 } else { tile.lowest_state() },
                highest_state: if has_one_state { 1 } else { tile.highest_state() },
                bounds: tile.bounds()?,
            }
        } else {
            let of_quadrant = |square: Square| {
                let measure = self.of(store, square.id, square.level)?;
                Some(Measure { bounds: measure.bounds_in(square), ..measure })
            };
            let quadrants = store.quadrants(Square { id, level, x: 0, y: 0 });
            quadrants.into_iter().filter_map(of_quadrant).reduce(Measure::union)?
        };
        self.0.insert(id, measure);
        Some(measure)
    }

    pub fn bounds(&mut self, store: &Store, root: Root) -> Option<Rect> {
        Some(self.of(store, root.id, root.level)?.bounds_in(root.square()))
    }

    /// Fails if a cell lies beyond the coordinate limit. The root must have been
    /// [narrowed](Store::narrowed).
    pub fn check_limit(&mut self, store: &Store, root: Root) -> Result<()> {
        let is_within = Rect::EVERYTHING.width >> root.level.min(63) > 1
            || root.level <= HIGHEST_LEVEL
                && self.bounds(store, root).is_none_or(|bounds| Rect::EVERYTHING.encloses(bounds));
        is_within.then_some(()).ok_or_else(Error::beyond_the_coordinates)
    }
}

impl Store {
    /// A hash of the cells and their places, which does not depend on the nodes' ids. The root must have been
    /// [narrowed](Self::narrowed).
    pub fn fingerprint(&self, root: Root) -> u64 {
        self.hash_of(root.square(), &mut FxHashMap::default())
    }

    fn hash_of(&self, square: Square, known: &mut FxHashMap<Id, u64>) -> u64 {
        if square.id == EMPTY {
            return 0;
        }
        if let Some(&hash) = known.get(&square.id) {
            return hash;
        }
        let hash = match square.level {
            TILE_LEVEL => stable_hash(self.tile(square.id, 0, 0).planes()),
            _ => stable_hash(self.quadrants(square).map(|part| self.hash_of(part, known))),
        };
        known.insert(square.id, hash);
        hash
    }
}
