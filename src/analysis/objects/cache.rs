//! Finding what a shape does when it is alone on the plane. A board has millions of objects and few
//! shapes, so each shape is run once and remembered.

use super::orbit::{Limits, Orbit, Parity};
use super::split::split;
use super::symmetry::Symmetries;
use super::{Cell, Namer, Shape};
use crate::analysis::recurrence::Recurrence;
use crate::engine::small::SmallPattern;
use crate::error::Result;
use crate::pattern::tile::Edit;
use crate::pattern::tiles::Tiles;
use crate::rule::Transition;
use crate::runtime::{Context, Progress};
use crate::simulation::Setup;
use crate::space::{Grid, Point, Rect};
use fearless_simd::Level;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::cell::OnceCell;
use std::hash::BuildHasher;
use std::rc::Rc;
use std::sync::Arc;

/// The *trail* of a shape that does not come back is every cell that it brings to life. It covers
/// at most this many generations, since a longer one runs into unrelated objects.
const LONGEST_TRAIL: usize = 256;
/// The generations for which a spark may outlast the period of its ship.
const LONGEST_SPARK: usize = 32;
/// The cache is emptied once it holds this many cells.
const MAX_CELLS_REMEMBERED: usize = 1 << 22;

#[derive(Clone)]
pub enum Fate {
    Periodic(Rc<Orbit>),
    /// The shape did not come back within the limits, and this is its trail.
    Unknown(Rc<[Point]>),
}

pub struct ObjectCache {
    transition: Arc<Transition>,
    context: Context,
    namer: Namer,
    is_hexagonal: bool,
    progress: Progress,
    /// What is known of shapes of each [`Parity`].
    known: [[Known; 2]; 2],
    cells_remembered: usize,
}

#[derive(Default)]
struct Known {
    orbits: FxHashMap<Shape, Rc<Orbit>>,
    /// The limits are part of the key, so that no answer depends on what was asked before.
    trails: FxHashMap<(Shape, Limits), Rc<[Point]>>,
}

impl ObjectCache {
    pub fn new(transition: &Arc<Transition>, setup: &Setup) -> Self {
        let symmetries = Symmetries::of(transition);
        Self {
            transition: Arc::clone(transition),
            namer: Namer::new(transition, &symmetries),
            is_hexagonal: symmetries.is_hexagonal,
            context: setup.context.clone(),
            progress: setup.options.progress.clone(),
            known: Default::default(),
            cells_remembered: 0,
        }
    }

    /// Gives the objects that are too large for Catagolue its `ov_` codes, or else their whole ones.
    pub fn with_catagolues_limits(mut self, has_them: bool) -> Self {
        self.namer.has_catagolues_limits = has_them;
        self
    }

    pub fn fate(
        &mut self,
        shape: &Shape,
        corner: Point,
        generation: u128,
        limits: Limits,
    ) -> Result<Fate> {
        let start = Parity {
            of_generation: generation % 2 == 1 && self.transition.alternates(),
            of_corner: !self.transition.allows_a_move_by([corner.x, corner.y]),
        };
        let [in_time, in_space] = [start.of_generation, start.of_corner].map(usize::from);
        let known = &self.known[in_time][in_space];
        if let Some(orbit) = known.orbits.get(shape).filter(|orbit| limits.cover(orbit.needs)) {
            return Ok(Fate::Periodic(Rc::clone(orbit)));
        }
        let key = (shape.clone(), limits);
        if let Some(trail) = known.trails.get(&key) {
            return Ok(Fate::Unknown(Rc::clone(trail)));
        }
        if self.cells_remembered > MAX_CELLS_REMEMBERED {
            self.forget();
        }
        let fate = self.observe(shape, start, limits)?;
        let known = &mut self.known[in_time][in_space];
        self.cells_remembered += match &fate {
            Fate::Periodic(orbit) => {
                known.orbits.insert(key.0, Rc::clone(orbit));
                shape.cells().len() + orbit.needs.cells_in_all_phases + orbit.envelope.len()
            }
            Fate::Unknown(trail) => {
                known.trails.insert(key, Rc::clone(trail));
                shape.cells().len() + trail.len()
            }
        };
        Ok(fate)
    }

    pub fn forget(&mut self) {
        (self.known, self.cells_remembered) = Default::default();
    }

    pub fn transition(&self) -> &Transition {
        &self.transition
    }

    fn alone(&self, shape: &Shape, corner: Point) -> SmallPattern {
        let mut alone =
            SmallPattern::new(&self.context, &self.transition, Grid::PLANE.field(), Level::new());
        let mut cells = Tiles::default();
        shape.at(corner).for_each(|cell| cells.set(cell.point(), cell.state));
        alone.edit(Edit::Draw, &cells);
        alone
    }

    /// What a shape of an even generation is at a later one, by when a ship has made again any sparks that it lacked.
    pub fn after_its_sparks(&self, shape: &Shape) -> Result<Shape> {
        let (mut alone, mut done) = (self.alone(shape, Point::default()), 0);
        while done < 2 * LONGEST_SPARK as u128 {
            done += alone.advance(done, 2 * LONGEST_SPARK as u128 - done)?;
        }
        Ok(Shape::of(alone.cells().into_iter().map(Cell::new)).0)
    }

    fn observe(&self, shape: &Shape, start: Parity, limits: Limits) -> Result<Fate> {
        let shift = i64::from(start.of_corner);
        let mut alone = self.alone(shape, Point::new(shift, 0));
        let mut phases = vec![(shape.clone(), Point::default())];
        let mut needs = Limits { generations: 0, cells_in_a_phase: 0, cells_in_all_phases: 0 };
        // This maps the hash of each phase to its age, to stop at a cycle that leaves out the first
        // phase.
        let (mut ages, mut wake) = (FxHashMap::default(), Vec::new());
        for age in 1..=limits.generations {
            self.progress.check()?;
            alone.advance((usize::from(start.of_generation) + age - 1) as u128, 1)?;
            let (phase, corner) = Shape::of(
                alone.cells().into_iter().map(|it| Cell::new(it).moved(Point::new(-shift, 0))),
            );
            needs = needs.with_phase(&phase);
            if !limits.cover(needs) {
                break;
            }
            let is_in_step = (age % 2 == 0 || !self.transition.has_even_cycles())
                && self.transition.allows_a_move_by([corner.x, corner.y]);
            if is_in_step && phase == *shape {
                let (envelope, displacement) = (envelope_of(&phases), [corner.x, corner.y]);
                return Ok(Fate::Periodic(Rc::new(Orbit {
                    bounds: Rect::around(envelope.iter().copied()).unwrap_or(Rect::of_cell(corner)),
                    displacement,
                    period: Recurrence::of_phases(&self.transition, &phases, displacement).period,
                    envelope,
                    phases,
                    start,
                    needs,
                    parts: OnceCell::new(),
                })));
            }
            if is_in_step
                && let Some(earlier) = ages.insert(FxBuildHasher.hash_one(&phase), age)
                && phases[earlier].0 == phase
            {
                let from = phases[earlier].1;
                wake = wake_of(&phases[earlier..], earlier, [corner.x - from.x, corner.y - from.y]);
                break;
            }
            phases.push((phase, corner));
        }
        phases.truncate(LONGEST_TRAIL);
        phases.append(&mut wake);
        Ok(Fate::Unknown(envelope_of(&phases).into()))
    }

    /// The apgcodes of the objects that make up an orbit, and do not act on each other. An obstacle is not one.
    pub fn parts<'a>(&mut self, orbit: &'a Orbit) -> Result<&'a [String]> {
        if let Some(parts) = orbit.parts.get() {
            return Ok(parts);
        }
        let (mut parts, obstacle) = (Vec::new(), self.transition.obstacle);
        let mut shapes = split(orbit, &self.transition, self.is_hexagonal, &self.progress)?;
        shapes.retain(|(part, _)| part.cells().iter().any(|cell| Some(cell.state) != obstacle));
        for (part, corner) in shapes {
            let corner = Point::new(corner.x + orbit.shift(), corner.y);
            if part == orbit.phases[0].0 {
                parts.push(self.name(orbit)?);
            } else if let Fate::Periodic(part) =
                self.fate(&part, corner, orbit.generation_at(0), orbit.needs)?
            {
                parts.push(self.name(&part)?);
            } else {
                parts = vec![self.name(orbit)?];
                break;
            }
        }
        Ok(orbit.parts.get_or_init(|| parts))
    }

    fn name(&self, orbit: &Orbit) -> Result<String> {
        let mut namer = self.namer.clone();
        for (age, (phase, corner)) in orbit.phases.iter().enumerate() {
            self.progress.check()?;
            namer.add_phase(
                phase,
                Point::new(corner.x + orbit.shift(), corner.y),
                orbit.generation_at(age),
            );
        }
        Ok(namer.finish(Recurrence::of_phases(&self.transition, &orbit.phases, orbit.displacement)))
    }
}

/// If a shape soon turns into a spaceship, it may be that ship without some loose sparks. These are the phases that
/// the ship would have had before the start, and so they lead to those sparks.
fn wake_of(cycle: &[(Shape, Point)], first_age: usize, [dx, dy]: [i64; 2]) -> Vec<(Shape, Point)> {
    if [dx, dy] == [0, 0]
        || first_age > cycle.len().max(LONGEST_SPARK)
        || cycle.len() > LONGEST_TRAIL
    {
        return Vec::new();
    }
    let phase_at = |age: i64| {
        let (since, period) = (age - first_age as i64, cycle.len() as i64);
        let ((phase, corner), periods) =
            (&cycle[since.rem_euclid(period) as usize], since.div_euclid(period));
        (phase.clone(), Point::new(corner.x + dx * periods, corner.y + dy * periods))
    };
    (-(cycle.len().max(first_age) as i64)..=0).map(phase_at).collect()
}

fn envelope_of(phases: &[(Shape, Point)]) -> Vec<Point> {
    let cells = phases.iter().flat_map(|(phase, corner)| phase.at(*corner));
    cells.map(Cell::point).collect::<FxHashSet<_>>().into_iter().collect()
}
