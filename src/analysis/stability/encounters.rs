//! Whether any two objects on the plane may ever come near each other.
//!
//! Objects that move alike form a fleet. Between two fleets, only objects in nearly the same lane
//! of their relative motion can meet, so sorting by lane spares trying every pair.

use crate::analysis::objects::Orbit;
use crate::count::lcm;
use crate::space::{Point, Rect};
use rustc_hash::FxHashMap;
use std::rc::Rc;

struct Fleet {
    period: i128,
    displacement: [i128; 2],
    /// The rectangle that each object covers in its first period.
    boxes: Vec<Rect>,
}

/// The first and the last cell along each axis.
type Spans = [[i128; 2]; 2];

/// Whether any two objects may ever come within `gap` cells of each other. The answer may be a
/// needless yes, and is never a wrong no.
pub fn any_may_meet(objects: &[(Rc<Orbit>, Point)], gap: u64) -> bool {
    let mut fleets = FxHashMap::default();
    for (orbit, corner) in objects {
        let period = if orbit.moves() { orbit.phases.len() as i128 } else { 1 };
        let displacement = orbit.displacement.map(i128::from);
        let empty = Fleet { period, displacement, boxes: Vec::new() };
        let fleet = fleets.entry((period, displacement)).or_insert(empty);
        fleet.boxes.push(orbit.bounds.moved(corner.x, corner.y));
    }
    let mut fleets: Vec<_> = fleets.into_values().collect();
    fleets.sort_by_key(|fleet| fleet.boxes.len());
    fleets.iter().enumerate().any(|(index, small)| {
        fleets[index + 1..].iter().any(|large| fleets_may_meet(small, large, gap.into()))
    })
}

impl Fleet {
    fn movement(&self, generations: i128) -> [i128; 2] {
        self.displacement.map(|side| side * (generations / self.period))
    }

    /// The rectangle that each object covers in `generations`, which is a whole number of periods.
    fn spans(&self, generations: i128) -> impl Iterator<Item = Spans> {
        let [dx, dy] = self.movement(generations - self.period);
        let span = |first: i64, end: i64, by: i128| {
            [i128::from(first) + by.min(0), i128::from(end) - 1 + by.max(0)]
        };
        self.boxes.iter().map(move |b| [span(b.x, b.right(), dx), span(b.y, b.bottom(), dy)])
    }
}

fn fleets_may_meet(small: &Fleet, large: &Fleet, gap: i128) -> bool {
    let round = lcm(small.period as u128, large.period as u128) as i128;
    let motion = [0, 1].map(|axis| small.movement(round)[axis] - large.movement(round)[axis]);
    let lane = |[x, y]: &Spans| motion[1] * x[0] - motion[0] * y[0];
    let size = |[x, y]: Spans| (x[1] - x[0]).max(y[1] - y[0]);
    let largest = small.spans(round).chain(large.spans(round)).map(size).max().unwrap_or(0);
    let lane_width = (motion[0].abs() + motion[1].abs()) * (largest + gap);

    let mut movers: Vec<_> = small.spans(round).collect();
    movers.sort_by_key(lane);
    large.spans(round).any(|target| {
        let first = movers.partition_point(|mover| lane(mover) < lane(&target) - lane_width);
        let mut near = movers[first..].iter().take_while(|m| lane(m) <= lane(&target) + lane_width);
        near.any(|mover| comes_near(*mover, motion, target, gap))
    })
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
