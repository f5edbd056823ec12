//! The wide neighbourhoods of Larger than Life, and the counts at which a cell lives.

use super::states::StateSet;
use std::ops::RangeInclusive;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Moore,
    VonNeumann,
    /// The cells whose centres are nearer than the range plus a half.
    Circular,
}

/// A set of counts, as sorted ranges that do not overlap.
pub type Counts = Vec<RangeInclusive<u32>>;

/// A test of how many cells of a neighbourhood are counted, the centre included.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RangeTest {
    /// The states that the test counts. State 0 is never among them.
    pub counted: StateSet,
    pub range: u32,
    pub shape: Shape,
    /// The counts at which the answer is yes: first if the centre is not counted, and then if it
    /// is.
    pub passing: [Counts; 2],
}

/// Consecutive rows of a neighbourhood that are equally wide. `top` and `bottom` are inclusive, and
/// count from the centre.
#[derive(Clone, Copy, Debug)]
pub struct KernelRect {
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

impl RangeTest {
    pub fn passes(&self, centre_is_counted: bool, count: u32) -> bool {
        self.passing[usize::from(centre_is_counted)].iter().any(|counts| counts.contains(&count))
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
    pub fn rects(&self) -> Vec<KernelRect> {
        let mut rects: Vec<KernelRect> = Vec::new();
        for dy in -(self.range as i32)..=self.range as i32 {
            let half_width = self.shape.half_width(self.range, dy);
            match rects.last_mut() {
                Some(last) if last.half_width == half_width => last.bottom = dy,
                _ => rects.push(KernelRect { top: dy, bottom: dy, half_width }),
            }
        }
        rects
    }
}
