//! An object's canonical apgcode: the shortest over its phases and orientations, and then the first in
//! ASCII order. `format/apgcode.rs` reads such codes.

use super::symmetry::{Orientation, Symmetries};
use super::{Cell, Object, Shape};
use crate::rule::Transition;
use crate::space::Point;
use std::collections::BTreeMap;

const STRIP_ROWS: i64 = 5;
const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";

/// Finds the apgcode of an object, once it has been shown each phase.
#[derive(Clone)]
pub struct Namer {
    orientations: Vec<Orientation>,
    alternates: bool,
    is_triangular: bool,
    best: Option<String>,
    phases: u64,
    population: usize,
}

impl Namer {
    /// Tries each orientation under which the rule stays the same.
    pub fn new(transition: &Transition) -> Self {
        let orientations = Symmetries::of(transition).orientations;
        Self { orientations, ..Self::without_turning(transition) }
    }

    pub fn without_turning(transition: &Transition) -> Self {
        let (orientations, alternates) = (vec![Orientation::UNCHANGED], transition.alternates());
        Self {
            orientations,
            alternates,
            is_triangular: transition.is_triangular(),
            best: None,
            phases: 0,
            population: 0,
        }
    }

    pub fn add_phase(&mut self, phase: &Shape, corner: Point, generation: u128) {
        (self.phases, self.population) = (self.phases + 1, phase.cells().len());
        // A code is read as generation 0, where the cells of an odd one would follow the wrong rule.
        if self.alternates && generation % 2 == 1 {
            return;
        }
        // A code is read with its corner at the origin, so a blank column keeps each cell on its kind of triangle.
        let indent = i64::from(self.is_triangular && (corner.x + corner.y) % 2 != 0);
        let codes = self.orientations.iter().map(|orientation| {
            let turned = phase.cells().iter().map(|cell| {
                let (x, y) = orientation.apply(cell.x, cell.y);
                Cell { x, y, ..*cell }
            });
            encode(&Shape::of(turned).0, indent)
        });
        self.best = codes.chain(self.best.take()).min_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    }

    pub fn finish(self, displacement: [i64; 2]) -> Object {
        let prefix = match (self.phases, displacement) {
            (1, [0, 0]) => format!("xs{}", self.population),
            (period, [0, 0]) => format!("xp{period}"),
            (period, _) => format!("xq{period}"),
        };
        let apgcode = format!("{prefix}_{}", self.best.unwrap_or_default());
        Object { apgcode, period: self.phases, displacement }
    }
}

/// The part of an apgcode that holds the cells. With more than two states, the code of each further
/// bit plane follows after a `_`.
fn encode(shape: &Shape, indent: i64) -> String {
    let all_states = shape.cells().iter().fold(1, |all, cell| all | cell.state);
    let planes = (0..=all_states.ilog2()).map(|plane| {
        let mut columns = BTreeMap::new();
        for cell in shape.cells().iter().filter(|cell| cell.state >> plane & 1 == 1) {
            *columns.entry((cell.y / STRIP_ROWS, cell.x + indent)).or_default() |=
                1 << (cell.y % STRIP_ROWS);
        }
        encode_columns(columns)
    });
    planes.collect::<Vec<_>>().join("_")
}

/// Encodes the columns that are not blank, which are keyed by their strip and their `x`.
fn encode_columns(columns: BTreeMap<(i64, i64), usize>) -> String {
    let (mut code, mut strip, mut next_x) = (String::new(), 0, 0);
    for ((own_strip, x), column) in columns {
        while strip < own_strip {
            code.push('z');
            (strip, next_x) = (strip + 1, 0);
        }
        let mut blanks = (x - next_x) as usize;
        while blanks >= 4 {
            let more = (blanks - 4).min(DIGITS.len() - 1);
            code.extend(['y', DIGITS[more].into()]);
            blanks -= 4 + more;
        }
        code.push_str(["", "0", "w", "x"][blanks]);
        code.push(DIGITS[column].into());
        next_x = x + 1;
    }
    if code.is_empty() { "0".into() } else { code }
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(crate::seeded_cases(200))]

    #[test]
    fn a_code_reads_back_as_its_cells(
        points in proptest::collection::hash_set((0..130_i64, 0..23_i64), 1..40),
    ) {
        let (shape, _) = Shape::of(points.into_iter().map(|(x, y)| Cell { x, y, state: 1 }));
        let read = crate::format::read_apgcode(&format!("xp2_{}", encode(&shape, 0))).unwrap();
        assert_eq!(Shape::of(read.cells_with_states().map(Cell::new)).0, shape);
    }
}
