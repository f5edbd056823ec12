//! A spaceship that a batch has taken out, and whose place follows from the generation.

use super::clusters::Periodic;
use crate::analysis::settling::BATCH_CLEARANCE;
use crate::analysis::stability::Course;
use crate::space::{Point, Rect};
use std::rc::Rc;

pub struct Flight {
    pub ship: Rc<Periodic>,
    /// The ship's first phase had this corner at this generation.
    pub corner: Point,
    pub since: u64,
}

impl Flight {
    /// The rectangle that it covers in the period which includes this generation.
    pub fn bounds_at(&self, generation: u64) -> Rect {
        let orbit = &self.ship.orbit;
        let periods = ((generation - self.since) / orbit.phases.len() as u64) as i64;
        let [dx, dy] = orbit.displacement.map(|side| side * periods);
        orbit.bounds.moved(self.corner.x + dx, self.corner.y + dy)
    }

    pub fn bounds_between(&self, first: u64, last: u64) -> Rect {
        self.bounds_at(first).union(self.bounds_at(last))
    }

    pub fn course_from(&self, generation: u64) -> Course {
        let last = generation + self.ship.orbit.phases.len() as u64 - 1;
        Course::of(&self.ship.orbit, self.bounds_between(generation, last))
    }

    pub fn cells_at(&self, generation: u64) -> impl Iterator<Item = (Point, u8)> + Clone {
        let (phase, at) = self.ship.orbit.at_age((generation - self.since).into());
        phase.at(at).map(|cell| (cell.moved(self.corner).point(), cell.state))
    }

    /// Whether the two may come near each other, once both have been taken out.
    pub fn may_meet(&self, other: &Self) -> bool {
        let since = self.since.max(other.since);
        let (own, others) = (&self.ship.orbit, &other.ship.orbit);
        if !self.course_from(since).may_meet(other.course_from(since), BATCH_CLEARANCE) {
            return false;
        } else if (own.phases.len(), own.displacement) != (others.phases.len(), others.displacement)
        {
            return true;
        }
        // Ships often leave side by side, too close for their rectangles to tell. One period of their cells does.
        let are_near =
            |a: Point, b: Point| a.x.abs_diff(b.x).max(a.y.abs_diff(b.y)) <= BATCH_CLEARANCE;
        (since..since + own.phases.len() as u64).any(|generation| {
            let cells = other.cells_at(generation);
            self.cells_at(generation).any(|(a, _)| cells.clone().any(|(b, _)| are_near(a, b)))
        })
    }
}
