//! Whether any two objects on the plane may ever come near each other.
//!
//! Objects that move alike form a fleet. Between two fleets, only objects in nearly the same lane
//! of their relative motion can meet, so sorting by lane spares trying every pair.

use crate::analysis::objects::Orbit;
use crate::count::lcm;
use crate::space::{Point, Rect};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// How far something moves in how many generations.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Motion {
    period: i64,
    displacement: [i64; 2],
}

/// An object's motion, and the rectangle that it covers in its first period.
#[derive(Clone, Copy)]
pub struct Course(Motion, Rect);

/// A motion, and the rectangle of each object that has it.
type Fleet = (Motion, Vec<Rect>);

/// The first and the last cell along each axis.
type Spans = [[i128; 2]; 2];

impl Course {
    pub fn of(orbit: &Orbit, bounds: Rect) -> Self {
        let period = if orbit.moves() { orbit.phases.len() as i64 } else { 1 };
        Self(Motion { period, displacement: orbit.displacement }, bounds)
    }

    pub fn at_rest(bounds: Rect) -> Self {
        Self(Motion { period: 1, displacement: [0, 0] }, bounds)
    }

    /// Whether the two may ever come within `gap` cells of each other. The answer may be a needless yes.
    pub fn may_meet(self, other: Self, gap: u64) -> bool {
        let (round, motion) = self.0.relative_to(other.0);
        comes_near(self.0.spans(self.1, round), motion, other.0.spans(other.1, round), gap.into())
    }
}

/// Whether any two objects may ever come within `gap` cells of each other. The answer may be a
/// needless yes, and is never a wrong no.
pub fn any_may_meet(objects: &[(Rc<Orbit>, Point)], gap: u64) -> bool {
    let mut fleets: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (orbit, corner) in objects {
        let Course(motion, bounds) = Course::of(orbit, orbit.bounds.moved(corner.x, corner.y));
        fleets.entry(motion).or_default().push(bounds);
    }
    let mut fleets: Vec<Fleet> = fleets.into_iter().collect();
    fleets.sort_by_key(|fleet| fleet.1.len());
    fleets.iter().enumerate().any(|(index, small)| {
        fleets[index + 1..].iter().any(|large| fleets_may_meet(small, large, gap.into()))
    })
}

impl Motion {
    fn over(self, generations: i64) -> [i128; 2] {
        self.displacement.map(|side| i128::from(side) * i128::from(generations / self.period))
    }

    /// A common multiple of both periods, and how far this moves against the other in that time.
    fn relative_to(self, other: Self) -> (i64, [i128; 2]) {
        let round = lcm(self.period as u128, other.period as u128) as i64;
        let (own, others) = (self.over(round), other.over(round));
        (round, [own[0] - others[0], own[1] - others[1]])
    }

    /// The rectangle that an object covers in `generations`, which is a whole number of periods.
    fn spans(self, first: Rect, generations: i64) -> Spans {
        let [dx, dy] = self.over(generations - self.period);
        let span = |first: i64, end: i64, by: i128| {
            [i128::from(first) + by.min(0), i128::from(end) - 1 + by.max(0)]
        };
        [span(first.x, first.right(), dx), span(first.y, first.bottom(), dy)]
    }
}

fn fleets_may_meet(small: &Fleet, large: &Fleet, gap: i128) -> bool {
    let (round, motion) = small.0.relative_to(large.0);
    let (mut movers, mut targets) =
        (spans_of(small, round).collect::<Vec<_>>(), spans_of(large, round));
    let lane = |[x, y]: &Spans| motion[1] * x[0] - motion[0] * y[0];
    let size = |[x, y]: Spans| (x[1] - x[0]).max(y[1] - y[0]);
    let largest = spans_of(small, round).chain(spans_of(large, round)).map(size).max().unwrap_or(0);
    let lane_width = (motion[0].abs() + motion[1].abs()) * (largest + gap);

    movers.sort_by_key(lane);
    targets.any(|target| {
        let first = movers.partition_point(|mover| lane(mover) < lane(&target) - lane_width);
        let mut near = movers[first..].iter().take_while(|m| lane(m) <= lane(&target) + lane_width);
        near.any(|mover| comes_near(*mover, motion, target, gap))
    })
}

fn spans_of((motion, boxes): &Fleet, generations: i64) -> impl Iterator<Item = Spans> {
    boxes.iter().map(move |&first| motion.spans(first, generations))
}

/// Whether `mover` is within `gap` of `target` after some whole number of motions.
fn comes_near(mover: Spans, motion: [i128; 2], target: Spans, gap: i128) -> bool {
    let (mut earliest, mut latest) = (0, i128::MAX);
    for axis in 0..2 {
        // The distances by which the mover may have gone along this axis.
        let least = target[axis][0] - gap - mover[axis][1];
        let most = target[axis][1] + gap - mover[axis][0];
        let (least, most, speed) = match motion[axis] {
            0 if (least..=most).contains(&0) => continue,
            0 => return false,
            speed @ 1.. => (least, most, speed),
            speed => (-most, -least, -speed),
        };
        earliest = earliest.max(-(-least).div_euclid(speed));
        latest = latest.min(most.div_euclid(speed));
    }
    earliest <= latest
}
