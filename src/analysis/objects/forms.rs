//! Objects in flight.
//!
//! A *form* is an object in one phase and one orientation. Forms that look alike are the same one, so a glider has
//! sixteen, and a block has one. A form at some position says where its object is at all times, if nothing disturbs it.

use super::orbit::Orbit;
use super::shape::{Cell, Shape};
use super::symmetry::{Orientation, Symmetries};
use crate::error::Result;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::space::{Point, Rect};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::ops::Range;

/// A form, with the corner of its cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Placed {
    pub form: u32,
    pub x: i32,
    pub y: i32,
}

/// Some objects at one generation.
pub type Arrangement = SmallVec<[Placed; 4]>;

/// What tells forms apart.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Look {
    shape: Shape,
    /// Whether the generation is odd, and whether x + y of the corner is. Each is noted only in a rule that depends on it.
    is_odd: bool,
    is_corner_odd: bool,
}

pub struct Form {
    look: Look,
    pub bounds: Rect,
    /// The forms of all phases in this orientation, in their order.
    pub cycle: Range<u32>,
    /// Its corner, counted from that of the cycle's first form.
    corner: Point,
    /// How far the object moves in a cycle, and in a generation on average.
    displacement: [i64; 2],
    pub velocity: [f64; 2],
    /// From the corner to a point that moves evenly, and how far the cells of any phase reach from that.
    pub middle: [f64; 2],
    pub radius: [f64; 2],
    /// The state of each cell of the bounds, row by row.
    states: Vec<u8>,
    /// The same for whether a cell *sees* the form, which it does from within the rule's range. These bounds are
    /// wider by that range.
    is_seen: Vec<bool>,
}

impl Form {
    pub fn is_odd(&self) -> bool {
        self.look.is_odd
    }

    pub fn fits_at(&self, x: i32, y: i32, rule: &Rule) -> bool {
        self.look.is_corner_odd != rule.transition().allows_a_move_by([x.into(), y.into()])
    }
}

pub struct Forms {
    rule: Rule,
    range: u64,
    pub orientations: Vec<Orientation>,
    forms: Vec<Form>,
    ids: FxHashMap<Look, u32>,
    /// For each form and orientation, the turned form, and where its corner is if the first one's is at the origin.
    turned: Vec<Vec<Placed>>,
}

impl Forms {
    pub fn new(rule: Rule) -> Self {
        let (range, orientations) =
            (rule.transition().range().into(), Symmetries::of(rule.transition()).orientations);
        Self {
            rule,
            range,
            orientations,
            forms: Vec::new(),
            ids: FxHashMap::default(),
            turned: Vec::new(),
        }
    }

    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    pub fn get(&self, form: u32) -> &Form {
        &self.forms[form as usize]
    }

    /// Adds all forms of an object, and returns them. `known` has what earlier calls returned.
    pub fn add(
        &mut self,
        orbit: &Orbit,
        corner: Point,
        generation: u128,
        known: &[Range<u32>],
    ) -> Range<u32> {
        let first = self.forms.len() as u32;
        for orientation in self.orientations.clone() {
            let phase = |age: usize| {
                let (shape, at) = &orbit.phases[age];
                let is_odd = (generation % 2 + age as u128) % 2 == 1;
                self.look_of(
                    shape.at(Point::new(corner.x + at.x, corner.y + at.y)),
                    orientation,
                    is_odd,
                )
            };
            match self.ids.get(&phase(0).0) {
                Some(form) if *form < first => {
                    return known
                        .iter()
                        .find(|forms| forms.contains(form))
                        .cloned()
                        .unwrap_or_default();
                }
                Some(_) => {}
                None => {
                    let (dx, dy) = orientation.apply(orbit.displacement[0], orbit.displacement[1]);
                    self.add_cycle((0..orbit.phases.len()).map(phase).collect(), [dx, dy]);
                }
            }
        }
        for form in &self.forms[first as usize..] {
            let shift = i64::from(form.look.is_corner_odd);
            let turn = |&orientation: &Orientation| {
                let cells = form.look.shape.at(Point::new(shift, 0));
                let (look, corner) = self.look_of(cells, orientation, form.look.is_odd);
                let (dx, dy) = orientation.apply(shift, 0);
                Placed {
                    form: self.ids[&look],
                    x: (corner.x - dx) as i32,
                    y: (corner.y - dy) as i32,
                }
            };
            self.turned.push(self.orientations.iter().map(turn).collect());
        }
        first..self.forms.len() as u32
    }

    fn look_of(
        &self,
        cells: impl Iterator<Item = Cell>,
        orientation: Orientation,
        is_odd: bool,
    ) -> (Look, Point) {
        let (transition, (shape, corner)) =
            (self.rule.transition(), Shape::of(cells.map(|it| orientation.turn(it))));
        let is_corner_odd = !transition.allows_a_move_by([corner.x, corner.y]);
        (Look { shape, is_odd: is_odd && transition.has_even_cycles(), is_corner_odd }, corner)
    }

    fn add_cycle(&mut self, phases: Vec<(Look, Point)>, displacement: [i64; 2]) {
        let cycle = self.forms.len() as u32..(self.forms.len() + phases.len()) as u32;
        let velocity = displacement.map(|side| side as f64 / phases.len() as f64);
        // The extent of all phases, as seen by someone who moves along with them.
        let mut extent = [[f64::MAX, f64::MIN]; 2];
        for (age, (look, corner)) in phases.iter().enumerate() {
            let bounds = look.shape.bounds().moved(corner.x, corner.y);
            for (axis, ends) in
                [[bounds.x, bounds.right()], [bounds.y, bounds.bottom()]].into_iter().enumerate()
            {
                let [low, high] = ends.map(|end| end as f64 - velocity[axis] * age as f64);
                extent[axis] = [extent[axis][0].min(low), extent[axis][1].max(high)];
            }
        }
        let origin = phases[0].1;
        for (age, (look, corner)) in phases.into_iter().enumerate() {
            let middle = [0, 1].map(|axis| {
                let along = velocity[axis] * age as f64 - [corner.x, corner.y][axis] as f64;
                (extent[axis][0] + extent[axis][1]) / 2.0 + along
            });
            let (bounds, range) = (look.shape.bounds(), self.range);
            let mut states = vec![0; bounds.area() as usize];
            let mut is_seen = vec![false; bounds.grown(range).area() as usize];
            for cell in look.shape.cells() {
                states[index_in(bounds, cell.point())] = cell.state;
                for near in Rect::of_cell(cell.point()).grown(range).cells() {
                    is_seen[index_in(bounds.grown(range), near)] = true;
                }
            }
            self.ids.insert(look.clone(), self.forms.len() as u32);
            self.forms.push(Form {
                look,
                bounds,
                cycle: cycle.clone(),
                corner: Point::new(corner.x - origin.x, corner.y - origin.y),
                displacement,
                velocity,
                middle,
                radius: extent.map(|[low, high]| (high - low) / 2.0),
                states,
                is_seen,
            });
        }
    }

    /// Where an object is after so many generations, or before them.
    pub fn later(&self, placed: Placed, generations: i32) -> Placed {
        let now = self.get(placed.form);
        let (period, age) =
            (now.cycle.len() as i32, (placed.form - now.cycle.start) as i32 + generations);
        let form = now.cycle.start + age.rem_euclid(period) as u32;
        let ([dx, dy], then) =
            (now.displacement.map(|side| side * i64::from(age.div_euclid(period))), self.get(form));
        Placed {
            form,
            x: placed.x + (dx + then.corner.x - now.corner.x) as i32,
            y: placed.y + (dy + then.corner.y - now.corner.y) as i32,
        }
    }

    /// An object after the plane has been turned to the orientation with this index.
    pub fn turned(&self, placed: Placed, orientation: usize) -> Placed {
        let (x, y) = self.orientations[orientation].apply(placed.x.into(), placed.y.into());
        let turned = self.turned[placed.form as usize][orientation];
        Placed { x: turned.x + x as i32, y: turned.y + y as i32, ..turned }
    }

    /// The move that takes an object to the origin, or beside it where the kind of its triangles needs that.
    pub fn move_to_the_origin(&self, placed: Placed) -> [i32; 2] {
        [i32::from(self.get(placed.form).look.is_corner_odd) - placed.x, -placed.y]
    }

    pub fn cells_of<'a>(&'a self, objects: &'a [Placed]) -> impl Iterator<Item = Cell> + 'a {
        objects
            .iter()
            .flat_map(|it| self.get(it.form).look.shape.at(Point::new(it.x.into(), it.y.into())))
    }

    fn place_of(&self, placed: Placed) -> Rect {
        self.get(placed.form).bounds.moved(placed.x.into(), placed.y.into())
    }

    pub fn bounds_of(&self, objects: &[Placed]) -> Rect {
        objects
            .iter()
            .map(|&it| self.place_of(it))
            .reduce(Rect::union)
            .unwrap_or(Rect::new(0, 0, 0, 0))
    }

    pub fn pattern_of(&self, objects: &[Placed]) -> Result<Pattern> {
        Pattern::from_cells_with_states(
            self.rule.clone(),
            self.cells_of(objects).map(|it| (it.point(), it.state)),
        )
    }

    pub fn state_at(&self, placed: Placed, cell: Point) -> u8 {
        let place = self.place_of(placed);
        if place.contains(cell) { self.get(placed.form).states[index_in(place, cell)] } else { 0 }
    }

    /// The bounds of the cells that see an object.
    pub fn sight_of(&self, placed: Placed) -> Rect {
        self.place_of(placed).grown(self.range)
    }

    pub fn is_seen_from(&self, placed: Placed, cell: Point) -> bool {
        let sight = self.sight_of(placed);
        sight.contains(cell) && self.get(placed.form).is_seen[index_in(sight, cell)]
    }
}

fn index_in(rect: Rect, cell: Point) -> usize {
    ((cell.y - rect.y) * rect.width as i64 + cell.x - rect.x) as usize
}
