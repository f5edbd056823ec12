//! The wide neighbourhoods of Larger than Life, and the counts at which a cell lives.

use std::ops::RangeInclusive;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Moore,
    VonNeumann,
    /// The cells whose centres are nearer than the range plus a half.
    Circular,
}

pub type Counts = Vec<RangeInclusive<u32>>;

/// A question about the number of marks in a neighbourhood, the centre's own included.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reach {
    pub range: u32,
    pub shape: Shape,
    /// The counts that pass if the centre is not marked, and if it is.
    pub passing: [Counts; 2],
}

/// Consecutive rows of a neighbourhood that are equally wide.
#[derive(Clone, Copy, Debug)]
pub struct Course {
    pub top: i32,
    pub bottom: i32,
    pub half_width: u32,
}

impl Shape {
    /// How far the row `dy` from the centre reaches to each side.
    pub fn half_width(self, range: u32, dy: i32) -> u32 {
        let dy = dy.unsigned_abs();
        match self {
            Self::Moore => range,
            Self::VonNeumann => range - dy,
            Self::Circular => (range * range + range - dy * dy).isqrt(),
        }
    }

    /// The number of cells, the centre included.
    pub fn cells(self, range: u32) -> u32 {
        (-(range as i32)..=range as i32).map(|dy| 2 * self.half_width(range, dy) + 1).sum()
    }
}

impl Reach {
    pub fn passes(&self, centre_is_marked: bool, count: u32) -> bool {
        self.passing[usize::from(centre_is_marked)].iter().any(|counts| counts.contains(&count))
    }

    pub fn cells(&self) -> u32 {
        self.shape.cells(self.range)
    }

    /// The distance of each cell from the centre.
    pub fn offsets(&self) -> impl Iterator<Item = (i64, i64)> {
        let (range, shape) = (self.range, self.shape);
        (-(range as i32)..=range as i32).flat_map(move |dy| {
            let half_width = i64::from(shape.half_width(range, dy));
            (-half_width..=half_width).map(move |dx| (dx, dy.into()))
        })
    }

    /// The neighbourhood as a stack of rectangles. A running sum does each in constant time, and a
    /// Moore neighbourhood is only one.
    pub fn courses(&self) -> Vec<Course> {
        let mut courses: Vec<Course> = Vec::new();
        for dy in -(self.range as i32)..=self.range as i32 {
            let half_width = self.shape.half_width(self.range, dy);
            match courses.last_mut() {
                Some(last) if last.half_width == half_width => last.bottom = dy,
                _ => courses.push(Course { top: dy, bottom: dy, half_width }),
            }
        }
        courses
    }
}
