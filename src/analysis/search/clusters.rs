//! Recognising the clusters that a batch leaves.

use crate::analysis::objects::{Cell, Fate, LONGEST_PERIOD, Limits, ObjectCache, Orbit, Shape};
use crate::batch::state_planes;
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
    state_planes: usize,
    /// Each cluster is kept under its key in an arena, which in a rule of two states is just its rows.
    known: FxHashMap<Box<[u64]>, Option<Rc<Periodic>>>,
    codes: Vec<Rc<str>>,
    ids: FxHashMap<Rc<str>, ApgcodeId>,
}

impl ClusterCache {
    pub fn new(cache: ObjectCache) -> Self {
        let state_planes = state_planes(cache.transition().planes());
        Self {
            cache,
            state_planes,
            known: FxHashMap::default(),
            codes: Vec::new(),
            ids: FxHashMap::default(),
        }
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

    /// What the cluster with this key is at an even generation, if it comes back.
    #[inline]
    pub fn recognise(&mut self, key: &[u64]) -> Result<Option<Rc<Periodic>>> {
        self.known.get(key).cloned().map_or_else(|| self.learn(key), Ok)
    }

    #[cold]
    fn learn(&mut self, key: &[u64]) -> Result<Option<Rc<Periodic>>> {
        let shape = self.shape_of(key);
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
        self.known.insert(key.into(), periodic.clone());
        Ok(periodic)
    }

    fn shape_of(&self, key: &[u64]) -> Shape {
        let height = key.len() / (1 + self.state_planes);
        let state_at = |x: u32, y: usize| {
            let bits =
                (1..=self.state_planes).map(|plane| (key[plane * height + y] >> x & 1) as u8);
            bits.rfold(0, |state, bit| state << 1 | bit).max(1)
        };
        let row = |y| {
            set_bits(key[y]).map(move |x| Cell { x: x.into(), y: y as i64, state: state_at(x, y) })
        };
        Shape::of((0..height).flat_map(row)).0
    }

    /// The key of a shape, if it is narrow enough to have one.
    pub fn key_of(&self, shape: &Shape) -> Option<Vec<u64>> {
        let height = shape.cells().last()?.y as usize + 1;
        let mut key = vec![0; height * (1 + self.state_planes)];
        for cell in shape.cells() {
            let (bit, y) = (1_u64.checked_shl(cell.x as u32)?, cell.y as usize);
            key[y] |= bit;
            for plane in (0..self.state_planes).filter(|plane| cell.state >> plane & 1 == 1) {
                key[(1 + plane) * height + y] |= bit;
            }
        }
        Some(key)
    }

    /// The spaceship that a cluster is, or is once its loose sparks have come back.
    pub fn ship_of(&mut self, key: &[u64]) -> Result<Option<Rc<Periodic>>> {
        let mut found = self.recognise(key)?;
        if found.is_none()
            && let Some(later) = self.key_of(&self.cache.after_its_sparks(&self.shape_of(key))?)
        {
            found = self.recognise(&later)?;
        }
        Ok(found.filter(|it| it.orbit.moves()))
    }
}
