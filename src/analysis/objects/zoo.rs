//! What a shape does when it is alone on the plane. Each shape is tried once and remembered.

use super::shape::bounds_of;
use super::split::split;
use super::{Cell, Namer, Object, Shape};
use crate::engine::sparse::Sparse;
use crate::error::Result;
use crate::rule::Transition;
use crate::space::{Point, Rect};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

/// A trail is kept for no more generations, since a long one runs into much that has no part in it.
const LONGEST_TRAIL: usize = 256;
/// Above this many cells in all, everything is forgotten.
const MOST_CELLS_REMEMBERED: usize = 1 << 22;

/// The life of a shape that comes back. Positions count from the shape's corner.
pub struct Orbit {
    /// Each with its corner.
    pub phases: Vec<(Shape, Point)>,
    pub displacement: [i64; 2],
    /// Every cell that lives in some phase.
    pub envelope: Vec<Point>,
    pub bounds: Rect,
    starts_odd: bool,
    parts: OnceCell<Vec<Object>>,
}

#[derive(Clone)]
pub enum Fate {
    Periodic(Rc<Orbit>),
    /// It did not come back in time, and these cells lived meanwhile.
    Unknown(Rc<[Point]>),
}

pub struct Zoo {
    transition: Arc<Transition>,
    namer: Namer,
    /// For shapes at an even and at an odd generation, where the rule tells them apart.
    known: [Known; 2],
    cells_remembered: usize,
}

#[derive(Default)]
struct Known {
    orbits: FxHashMap<Shape, Rc<Orbit>>,
    /// By the generations that were tried, so that no answer depends on what was asked before.
    trails: FxHashMap<(Shape, usize), Rc<[Point]>>,
}

impl Zoo {
    pub fn new(transition: &Arc<Transition>) -> Self {
        let (transition, namer) = (Arc::clone(transition), Namer::new(transition));
        Self { transition, namer, known: Default::default(), cells_remembered: 0 }
    }

    pub fn fate(&mut self, shape: &Shape, is_odd: bool, longest_period: usize) -> Result<Fate> {
        let is_odd = is_odd && self.transition.alternates();
        let known = &self.known[usize::from(is_odd)];
        let orbit = known.orbits.get(shape).filter(|orbit| orbit.phases.len() <= longest_period);
        if let Some(orbit) = orbit {
            return Ok(Fate::Periodic(Rc::clone(orbit)));
        }
        let key = (shape.clone(), longest_period);
        if let Some(trail) = known.trails.get(&key) {
            return Ok(Fate::Unknown(Rc::clone(trail)));
        }
        if self.cells_remembered > MOST_CELLS_REMEMBERED {
            (self.known, self.cells_remembered) = Default::default();
        }
        let fate = self.observe(shape, is_odd, longest_period)?;
        let known = &mut self.known[usize::from(is_odd)];
        self.cells_remembered += match &fate {
            Fate::Periodic(orbit) => {
                known.orbits.insert(key.0, Rc::clone(orbit));
                shape.cells().len() * (orbit.phases.len() + 1) + orbit.envelope.len()
            }
            Fate::Unknown(trail) => {
                known.trails.insert(key, Rc::clone(trail));
                shape.cells().len() + trail.len()
            }
        };
        Ok(fate)
    }

    fn observe(&self, shape: &Shape, starts_odd: bool, longest_period: usize) -> Result<Fate> {
        let most_cells = 8 * shape.cells().len() + 128;
        let cells = shape.cells().iter().map(|cell| (cell.point(), cell.state));
        let mut alone = Sparse::on_the_plane(Arc::clone(&self.transition), cells)?;
        let mut phases = vec![(shape.clone(), Point::default())];
        let mut seen = FxHashSet::default();
        for age in 1..=longest_period {
            alone.step((usize::from(starts_odd) + age - 1) as u128)?;
            let (phase, corner) = Shape::of(alone.cells().map(Cell::new));
            let is_in_step = age % 2 == 0 || !self.transition.alternates();
            if is_in_step && phase == *shape {
                let envelope = envelope_of(&phases);
                return Ok(Fate::Periodic(Rc::new(Orbit {
                    bounds: bounds_of(&envelope).unwrap_or(Rect::of_cell(corner)),
                    displacement: [corner.x, corner.y],
                    envelope,
                    phases,
                    starts_odd,
                    parts: OnceCell::new(),
                })));
            }
            if phase.cells().len() > most_cells || is_in_step && !seen.insert(phase.clone()) {
                break;
            }
            phases.push((phase, corner));
        }
        phases.truncate(LONGEST_TRAIL);
        Ok(Fate::Unknown(envelope_of(&phases).into()))
    }

    /// The objects that make up an orbit, and do not act on each other.
    pub fn parts<'a>(&mut self, orbit: &'a Orbit) -> Result<&'a [Object]> {
        if let Some(parts) = orbit.parts.get() {
            return Ok(parts);
        }
        let mut parts = Vec::new();
        for part in split(orbit, &self.transition, orbit.starts_odd) {
            match self.fate(&part, orbit.starts_odd, orbit.phases.len())? {
                Fate::Periodic(part) => parts.push(self.name(&part)),
                Fate::Unknown(_) => return Ok(orbit.parts.get_or_init(|| vec![self.name(orbit)])),
            }
        }
        Ok(orbit.parts.get_or_init(|| parts))
    }

    fn name(&self, orbit: &Orbit) -> Object {
        let mut namer = self.namer.clone();
        orbit.phases.iter().for_each(|(phase, _)| namer.add_phase(phase));
        namer.finish(orbit.displacement)
    }
}

fn envelope_of(phases: &[(Shape, Point)]) -> Vec<Point> {
    let cells = phases.iter().flat_map(|(phase, corner)| phase.at(*corner));
    cells.map(Cell::point).collect::<FxHashSet<_>>().into_iter().collect()
}

impl Orbit {
    pub fn moves(&self) -> bool {
        self.displacement != [0, 0]
    }

    /// The phase and its corner, so many generations after the first one, or before it.
    pub fn at_age(&self, age: i128) -> (&Shape, Point) {
        let period = self.phases.len() as i128;
        let (phase, corner) = &self.phases[age.rem_euclid(period) as usize];
        let [dx, dy] = self.displacement.map(|side| (age.div_euclid(period) * side as i128) as i64);
        (phase, Point::new(corner.x + dx, corner.y + dy))
    }
}
