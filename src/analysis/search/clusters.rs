//! Recognising the clusters that a batch leaves.

use crate::analysis::objects::{Cell, Fate, LONGEST_PERIOD, Limits, ObjectCache, Orbit, Shape};
use crate::error::Result;
use crate::pattern::tile::set_bits;
use crate::space::Point;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// Past this many, the clusters are forgotten, so that a long search takes no more memory than a short one.
const MAX_CLUSTERS: usize = 1 << 14;

/// A number that one thread gives to an apgcode.
pub type ApgcodeId = usize;

/// A cluster that comes back when it is alone.
pub struct Periodic {
    pub orbit: Rc<Orbit>,
    pub objects: Vec<ApgcodeId>,
}

pub struct ClusterCache {
    pub cache: ObjectCache,
    /// Each cluster is kept under its rows.
    known: FxHashMap<Box<[u64]>, Option<Rc<Periodic>>>,
    codes: Vec<Rc<str>>,
    ids: FxHashMap<Rc<str>, ApgcodeId>,
}

impl ClusterCache {
    pub fn new(cache: ObjectCache) -> Self {
        Self { cache, known: FxHashMap::default(), codes: Vec::new(), ids: FxHashMap::default() }
    }

    pub fn code_of(&self, id: ApgcodeId) -> &str {
        &self.codes[id]
    }

    pub fn id_of(&mut self, code: &str) -> ApgcodeId {
        self.ids.get(code).copied().unwrap_or_else(|| {
            self.codes.push(code.into());
            self.ids.insert(code.into(), self.codes.len() - 1);
            self.codes.len() - 1
        })
    }

    /// What the cluster with these rows is at an even generation, if it comes back.
    #[inline]
    pub fn recognise(&mut self, rows: &[u64]) -> Result<Option<Rc<Periodic>>> {
        self.known.get(rows).cloned().map_or_else(|| self.learn(rows), Ok)
    }

    #[cold]
    fn learn(&mut self, rows: &[u64]) -> Result<Option<Rc<Periodic>>> {
        let cells = (0..)
            .zip(rows)
            .flat_map(|(y, &row)| set_bits(row).map(move |x| Cell { x: x.into(), y, state: 1 }));
        let shape = Shape::of(cells).0;
        let limits = Limits::quick(LONGEST_PERIOD, &shape);
        let mut periodic = None;
        if let Fate::Periodic(orbit) = self.cache.fate(&shape, Point::default(), 0, limits)? {
            let parts = self.cache.parts(&orbit)?;
            let objects = parts.iter().map(|part| self.id_of(part)).collect();
            periodic = Some(Rc::new(Periodic { orbit, objects }));
        }
        if self.known.len() >= MAX_CLUSTERS {
            self.known.clear();
            self.cache.forget();
        }
        self.known.insert(rows.into(), periodic.clone());
        Ok(periodic)
    }
}

/// The rows of a shape, if it is narrow enough to have any.
pub fn rows_of(shape: &Shape) -> Option<Vec<u64>> {
    let mut rows = vec![0; shape.cells().last()?.y as usize + 1];
    for cell in shape.cells() {
        rows[cell.y as usize] |= 1_u64.checked_shl(cell.x as u32)?;
    }
    Some(rows)
}
