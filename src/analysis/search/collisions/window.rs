//! Where the third and later objects of a collision may be when the first two meet.

use super::openings::Opening;
use crate::analysis::objects::{Form, Forms, Placed};
use std::ops::Range;

/// How far the third and later objects of a [collision](crate::Collisions) may be from where the first two meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[must_use]
pub struct CollisionLimits {
    lanes: u64,
    delay: u64,
}

impl Default for CollisionLimits {
    fn default() -> Self {
        Self { lanes: Self::DEFAULT_LANES, delay: Self::DEFAULT_DELAY }
    }
}

impl CollisionLimits {
    pub(crate) const DEFAULT_LANES: u64 = 10;
    pub(crate) const DEFAULT_DELAY: u64 = 32;

    /// A ship passes within so many lanes of that place, on either side. A lane is a row or a column, which for a
    /// diagonal ship is half a diagonal. An object that stays is within so many cells. The default is 10.
    pub fn lanes(self, lanes: u64) -> Self {
        Self { lanes, ..self }
    }

    /// A ship gets there at most so many generations after the first two. The default is 32. It may also be
    /// earlier, if it has not yet gone past them.
    pub fn delay(self, generations: u64) -> Self {
        Self { delay: generations, ..self }
    }
}

/// The limits around one opening.
pub struct Window<'a> {
    forms: &'a Forms,
    site: [f64; 2],
    /// How far the first two objects reach from there.
    reach: f64,
    lanes: f64,
    delay: f64,
}

/// A ship's motion in terms of the axis along which it is faster.
#[derive(Clone, Copy)]
struct Heading {
    major: usize,
    speed: f64,
    /// The cells along the other axis for each along that one.
    slope: f64,
}

impl Heading {
    fn of(form: &Form) -> Option<Self> {
        let major = usize::from(form.velocity[1].abs() > form.velocity[0].abs());
        let speed = form.velocity[major];
        (speed != 0.0).then(|| Self { major, speed, slope: form.velocity[1 - major] / speed })
    }
}

impl<'a> Window<'a> {
    pub fn new(forms: &'a Forms, opening: &Opening, limits: CollisionLimits) -> Self {
        let reach = forms.bounds_of(&opening.pair).longest_side() as f64 / 2.0;
        Self {
            forms,
            site: opening.site,
            reach,
            lanes: limits.lanes as f64,
            delay: limits.delay as f64,
        }
    }

    /// The earliest time at which a ship may have passed the site.
    fn earliest(&self, form: &Form, heading: &Heading) -> f64 {
        -(self.reach + form.radius[heading.major]) / heading.speed.abs()
    }

    /// A test of whether a corner of this form is within the limits.
    fn test_for(&self, id: u32) -> impl Fn(i32, i32) -> bool + Copy {
        let (form, lanes, delay) = (self.forms.get(id), self.lanes, self.delay);
        let shift = [0, 1].map(|axis| form.middle[axis] - self.site[axis]);
        let heading = Heading::of(form).map(|heading| (heading, self.earliest(form, &heading)));
        let [vx, vy] = form.velocity;
        let squared_speed = vx * vx + vy * vy;
        move |x, y| {
            let at = [f64::from(x) + shift[0], f64::from(y) + shift[1]];
            let Some((Heading { major, slope, .. }, earliest)) = heading else {
                return at.iter().all(|it| it.abs() <= lanes);
            };
            // This is the time at which it is nearest to the site, times the squared speed.
            let time = -(at[0] * vx + at[1] * vy);
            (at[1 - major] - slope * at[major]).abs() <= lanes
                && (earliest * squared_speed..=delay * squared_speed).contains(&time)
        }
    }

    pub fn contains(&self, placed: Placed) -> bool {
        self.test_for(placed.form)(placed.x, placed.y)
    }

    /// About how many places an object with these forms has.
    pub fn size_for(&self, object: &Range<u32>) -> f64 {
        let width = 2.0 * self.lanes + 1.0;
        let area = |form: &Form| match Heading::of(form) {
            Some(heading) => {
                width * heading.speed.abs() * (self.delay - self.earliest(form, &heading))
            }
            None => width * width,
        };
        object.clone().map(|form| area(self.forms.get(form))).sum()
    }

    /// The places of one form, which may not all fit the rule.
    pub fn places_of(&self, id: u32) -> impl Iterator<Item = Placed> {
        let form = self.forms.get(id);
        let (major, slope, ends) = match Heading::of(form) {
            Some(it) => (
                it.major,
                it.slope,
                [self.earliest(form, &it), self.delay].map(|time| -time * it.speed),
            ),
            None => (0, 0.0, [0.0; 2]),
        };
        let to_corners = move |axis: usize, low: f64, high: f64| {
            let shift = self.site[axis] - form.middle[axis];
            (low - self.lanes + shift).floor() as i32..=(high + self.lanes + shift).ceil() as i32
        };
        let places =
            to_corners(major, ends[0].min(ends[1]), ends[0].max(ends[1])).flat_map(move |along| {
                let on_course = slope * (f64::from(along) + form.middle[major] - self.site[major]);
                to_corners(1 - major, on_course, on_course).map(move |across| {
                    let [x, y] = if major == 0 { [along, across] } else { [across, along] };
                    Placed { form: id, x, y }
                })
            });
        let is_within = self.test_for(id);
        places.filter(move |placed| is_within(placed.x, placed.y))
    }
}
