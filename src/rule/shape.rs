//! The shapes of wide neighbourhoods, as the weight that each gives to a cell.

use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Moore,
    VonNeumann,
    /// The cells whose centres are nearer than the range plus a half.
    Circular,
    /// The cells whose centres are within the range.
    Euclidean,
    Cross,
    /// The cells of the other colour than the centre, and the centre itself.
    Checkerboard,
    AlignedCheckerboard,
    Saltire,
    Star,
    Hash,
    Hexagonal,
    Asterisk,
    Tripod,
    /// The range is twice the rule's `R`, since it reaches that far along a row.
    Triangular,
    /// The centre weighs one more than its place gives it, so that it is left out like that of other shapes.
    Gaussian,
    /// A weight for each cell of the square, in reading order.
    Listed(Arc<[i8]>),
}

impl Shape {
    /// How far the row `dy` from the centre reaches to each side. Only those shapes have an answer whose rows
    /// and columns are all solid and centred.
    pub fn half_width(&self, range: u32, dy: i32) -> Option<u32> {
        let dy = dy.unsigned_abs();
        Some(match self {
            Self::Moore => range,
            Self::VonNeumann => range - dy,
            Self::Circular => (range * range + range - dy * dy).isqrt(),
            Self::Euclidean => (range * range - dy * dy).isqrt(),
            Self::Cross => range * u32::from(dy == 0),
            _ => return None,
        })
    }

    /// The weight of a cell that is at most the range away along each axis.
    #[inline]
    pub fn weight(&self, range: u32, x: i32, y: i32) -> i32 {
        let (r, is_centre) = (range as i32, (x, y) == (0, 0));
        i32::from(match self {
            Self::Moore => true,
            Self::VonNeumann => x.abs() + y.abs() <= r,
            Self::Circular => x * x + y * y <= r * r + r,
            Self::Euclidean => x * x + y * y <= r * r,
            Self::Cross => x == 0 || y == 0,
            Self::Checkerboard => (x + y) % 2 != 0 || is_centre,
            Self::AlignedCheckerboard => (x + y) % 2 == 0,
            Self::Saltire => x.abs() == y.abs(),
            Self::Star => x == 0 || y == 0 || x.abs() == y.abs(),
            Self::Hash => x.abs() == 1 || y.abs() == 1 || is_centre,
            Self::Hexagonal => (x - y).abs() <= r,
            Self::Asterisk => x == 0 || y == 0 || x == y,
            Self::Tripod => (x == 0 && y < 0) || (y == 0 && x < 0) || (x == y && x >= 0),
            Self::Triangular => y.abs() <= r / 2 && x.abs() + y.abs() <= r + i32::from(y < 0),
            Self::Gaussian => return (r + 1 - x.abs()) * (r + 1 - y.abs()) + i32::from(is_centre),
            Self::Listed(weights) => {
                return weights[((y + r) * (2 * r + 1) + x + r) as usize].into();
            }
        })
    }

    /// The sum of the negative weights and that of the positive ones. Parsing needs them, so they do not
    /// visit each cell of a long range.
    pub fn sums(&self, range: u32) -> [i32; 2] {
        let r = range as i32;
        let side = 2 * r + 1;
        let positive = match self {
            Self::Moore | Self::VonNeumann | Self::Circular | Self::Euclidean | Self::Cross => (-r
                ..=r)
                .filter_map(|dy| self.half_width(range, dy))
                .map(|half| 2 * half as i32 + 1)
                .sum(),
            Self::Checkerboard | Self::AlignedCheckerboard => side * side / 2 + 1,
            Self::Saltire => 4 * r + 1,
            Self::Star | Self::Hash => 8 * r + 1,
            Self::Hexagonal => 3 * r * (r + 1) + 1,
            Self::Asterisk => 6 * r + 1,
            Self::Tripod => 3 * r + 1,
            Self::Triangular => side * (r + 1) - r * r / 2,
            Self::Gaussian => (r + 1).pow(4) + 1,
            Self::Listed(weights) => {
                let sum =
                    |part: fn(i8, i8) -> i8| weights.iter().map(|&it| i32::from(part(it, 0))).sum();
                return [sum(Ord::min), sum(Ord::max)];
            }
        };
        [0, positive]
    }
}

#[test]
fn sums_and_half_widths_are_those_of_the_weights() {
    use Shape::*;
    let by_rows =
        [Moore, VonNeumann, Circular, Euclidean, Cross, Checkerboard, AlignedCheckerboard];
    let others = [Saltire, Star, Hash, Hexagonal, Asterisk, Tripod, Triangular, Gaussian];
    for shape in by_rows.into_iter().chain(others) {
        for range in (1..12).filter(|range| shape != Triangular || range % 2 == 0) {
            let span = -(range as i32)..=range as i32;
            let row = |y| span.clone().map(|x| shape.weight(range, x, y)).sum::<i32>();
            assert_eq!(shape.sums(range), [0, span.clone().map(row).sum()], "{shape:?} {range}");
            let has_width =
                |y| shape.half_width(range, y).is_none_or(|it| 2 * it as i32 + 1 == row(y));
            assert!(span.clone().all(has_width), "{shape:?} {range}");
        }
    }
}
