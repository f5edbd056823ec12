//! The life of a shape that comes back, and the limits within which that is looked for.

use super::Shape;
use crate::space::{Point, Rect};
use std::cell::OnceCell;

/// Whether a shape's generation is odd, and whether x + y of its corner is. Each is noted only in a rule that
/// depends on it.
#[derive(Clone, Copy)]
pub(super) struct Parity {
    pub(super) of_generation: bool,
    pub(super) of_corner: bool,
}

/// The life of a shape that comes back. Positions count from the shape's corner.
pub struct Orbit {
    /// Each phase, with the corner of its bounds.
    pub phases: Vec<(Shape, Point)>,
    /// How far it moves in the course of all phases.
    pub displacement: [i64; 2],
    /// The number of phases, or half of that if both halves look alike.
    pub period: u64,
    /// Every cell that lives in some phase.
    pub envelope: Vec<Point>,
    pub bounds: Rect,
    pub(super) start: Parity,
    /// The smallest limits within which this orbit is found.
    pub(super) needs: Limits,
    pub(super) parts: OnceCell<Vec<String>>,
}

impl Orbit {
    pub fn moves(&self) -> bool {
        self.displacement != [0, 0]
    }

    /// A generation of the right parity for the phase of this age.
    pub(super) fn generation_at(&self, age: usize) -> u128 {
        (usize::from(self.start.of_generation) + age) as u128
    }

    /// How far right the orbit's cells must be moved to lie on triangles that point the right way.
    pub(super) fn shift(&self) -> i64 {
        self.start.of_corner.into()
    }

    /// The phase and its corner, so many generations after the first one, or before it.
    pub fn at_age(&self, age: i128) -> (&Shape, Point) {
        let period = self.phases.len() as i128;
        let (phase, corner) = &self.phases[age.rem_euclid(period) as usize];
        let [dx, dy] = self.displacement.map(|side| (age.div_euclid(period) * side as i128) as i64);
        (phase, Point::new(corner.x + dx, corner.y + dy))
    }
}

/// When to give up on a shape that has not come back.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Limits {
    pub generations: usize,
    pub cells_in_a_phase: usize,
    pub cells_in_all_phases: usize,
}

impl Limits {
    pub fn quick(generations: usize, shape: &Shape) -> Self {
        // A shape that swells so much is nearly always chaos.
        let cells_in_a_phase = 8 * shape.cells().len() + 128;
        Self { generations, cells_in_a_phase, cells_in_all_phases: usize::MAX }
    }

    pub(super) fn cover(self, needs: Self) -> bool {
        needs.generations <= self.generations
            && needs.cells_in_a_phase <= self.cells_in_a_phase
            && needs.cells_in_all_phases <= self.cells_in_all_phases
    }

    pub(super) fn with_phase(self, phase: &Shape) -> Self {
        Self {
            generations: self.generations + 1,
            cells_in_a_phase: self.cells_in_a_phase.max(phase.cells().len()),
            cells_in_all_phases: self.cells_in_all_phases + phase.cells().len(),
        }
    }
}
