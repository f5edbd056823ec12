//! The rotations and reflections under which a rule stays the same.
//!
//! A hexagonal rule lives on the square grid by ignoring the north-east and south-west neighbours.
//! A sixth of a turn is then a shear of the square grid.

use super::shape::{Cell, Shape};
use crate::rule::Transition;
use crate::space::Point;

/// A rotation or reflection, as the places to which it sends (1, 0) and (0, 1).
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Orientation([(i64, i64); 2]);

const QUARTER_TURN: Orientation = Orientation([(0, 1), (-1, 0)]);
const SIXTH_TURN: Orientation = Orientation([(1, 1), (-1, 0)]);
/// The one reflection that squares and hexagons are both known to have.
const TRANSPOSED: Orientation = Orientation([(0, 1), (1, 0)]);

impl Orientation {
    pub const UNCHANGED: Self = Self([(1, 0), (0, 1)]);

    pub fn apply(self, x: i64, y: i64) -> (i64, i64) {
        let Self([right, down]) = self;
        (x * right.0 + y * down.0, x * right.1 + y * down.1)
    }

    pub fn turn(self, cell: Cell) -> Cell {
        let (x, y) = self.apply(cell.x, cell.y);
        Cell { x, y, ..cell }
    }

    fn then(self, other: Self) -> Self {
        Self(self.0.map(|(x, y)| other.apply(x, y)))
    }
}

/// Those multiples of a turn, with and without a reflection, that keep the rule.
fn keeping(transition: &Transition, turn: Orientation) -> Vec<Orientation> {
    let turn_on =
        |last: &Orientation| Some(last.then(turn)).filter(|&it| it != Orientation::UNCHANGED);
    let turns = std::iter::successors(Some(Orientation::UNCHANGED), turn_on);
    let all = turns.flat_map(|turned| [turned, turned.then(TRANSPOSED)]);
    let keeps = |to: &Orientation| transition.is_symmetric(|x, y| to.apply(x, y));
    // These two generate the others.
    if keeps(&turn) && keeps(&TRANSPOSED) { all.collect() } else { all.filter(keeps).collect() }
}

#[derive(Clone)]
pub struct Symmetries {
    pub orientations: Vec<Orientation>,
    pub is_hexagonal: bool,
}

impl Symmetries {
    pub fn of(transition: &Transition) -> Self {
        let square = keeping(transition, QUARTER_TURN);
        // A rule that ignores all neighbours has both kinds, and counts as square.
        let hexagonal = if square.len() < 8 { keeping(transition, SIXTH_TURN) } else { Vec::new() };
        let is_hexagonal = hexagonal.len() > square.len();
        Self { orientations: if is_hexagonal { hexagonal } else { square }, is_hexagonal }
    }
}

/// Whether a shape becomes `other` in this orientation.
pub fn is_turned_copy(shape: &Shape, orientation: Orientation, other: &Shape) -> bool {
    if shape.cells().len() != other.cells().len() {
        return false;
    }
    let turned = || shape.cells().iter().map(|&cell| orientation.turn(cell));
    let (left, top) = turned().fold((i64::MAX, i64::MAX), |(x, y), it| (x.min(it.x), y.min(it.y)));
    turned().all(|cell| other.cells().binary_search(&cell.moved(Point::new(-left, -top))).is_ok())
}

/// Catagolue's name for the symmetry of a shape, in a rule that has all those of the square. The number says whether
/// the centre is on a cell (1), on an edge (2) or on a corner (4).
pub fn static_symmetry(shape: &Shape, symmetries: &Symmetries) -> Option<&'static str> {
    if symmetries.is_hexagonal || symmetries.orientations.len() < 8 {
        return None;
    }
    let keeps = |right, down| is_turned_copy(shape, Orientation([right, down]), shape);
    let bounds = shape.bounds();
    let [even_width, even_height] =
        [bounds.width, bounds.height].map(|side| usize::from(side % 2 == 0));
    let centre = even_width + even_height;
    let (left_right, top_bottom) = (keeps((-1, 0), (0, 1)), keeps((1, 0), (0, -1)));
    let diagonals = [1, -1].map(|sign| keeps((0, sign), (sign, 0)));
    Some(match (left_right, top_bottom, diagonals) {
        (true, true, [true, true]) => ["D8_1", "D8_4"][even_width],
        (true, true, _) => ["D4_+1", "D4_+2", "D4_+4"][centre],
        (true, false, _) => ["D2_+1", "D2_+2"][even_width],
        (false, true, _) => ["D2_+1", "D2_+2"][even_height],
        (.., [true, true]) => ["D4_x1", "D4_x4"][even_width],
        (.., [true, _] | [_, true]) => "D2_x",
        _ if keeps((0, 1), (-1, 0)) => ["C4_1", "C4_4"][even_width],
        _ if keeps((-1, 0), (0, -1)) => ["C2_1", "C2_2", "C2_4"][centre],
        _ => "C1",
    })
}

#[test]
fn each_neighbourhood_has_its_own_symmetries() {
    for (rule, wanted) in [
        ("B3/S23", (8, false)),
        ("B2/S34H", (12, true)),
        ("34/2/5H", (12, true)),
        ("B02/S3H", (12, true)),
        ("B2/S013V", (8, false)),
        ("B/S012345678", (8, false)),
        ("R5,C0,M1,S34..58,B34..45,NM", (8, false)),
    ] {
        let found = Symmetries::of(rule.parse::<crate::Rule>().unwrap().transition());
        assert_eq!((found.orientations.len(), found.is_hexagonal), wanted, "{rule}");
    }
}
