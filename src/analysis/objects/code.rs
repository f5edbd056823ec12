//! An object's canonical apgcode: the shortest over its phases and orientations, and then the first in
//! ASCII order. `format/apgcode.rs` reads such codes.

use super::symmetry::{Orientation, Symmetries};
use super::{Cell, Object, Shape};
use crate::analysis::recurrence::Recurrence;
use crate::format::apgcode::{Layers, STRIP_ROWS};
use crate::rule::Transition;
use crate::space::Point;
use std::collections::BTreeMap;

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";

/// Finds the apgcode of an object, once it has been shown each phase.
#[derive(Clone)]
pub struct Namer {
    orientations: Vec<Orientation>,
    alternates: bool,
    is_triangular: bool,
    layers: Layers,
    best: Option<String>,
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
            layers: Layers::of(transition),
            best: None,
            population: 0,
        }
    }

    pub fn add_phase(&mut self, phase: &Shape, corner: Point, generation: u128) {
        self.population = phase.cells().len();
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
            encode(&Shape::of(turned).0, indent, self.layers)
        });
        self.best = codes.chain(self.best.take()).min_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    }

    /// The object has no code if it was shown no phase that a code can stand for.
    pub fn finish(self, Recurrence { period, displacement }: Recurrence) -> Object {
        let prefix = match (period, displacement) {
            (1, [0, 0]) => format!("xs{}", self.population),
            (_, [0, 0]) => format!("xp{period}"),
            _ => format!("xq{period}"),
        };
        let apgcode = self.best.map(|cells| format!("{prefix}_{cells}")).unwrap_or_default();
        Object { apgcode, period, displacement, lasts_until: None }
    }
}

/// The part of an apgcode that holds the cells. Empty layers at the end are left out.
fn encode(shape: &Shape, indent: i64, layers: Layers) -> String {
    let all_bits = shape.cells().iter().fold(1, |all, cell| all | layers.bits(cell.state));
    let codes = (0..=all_bits.ilog2()).map(|layer| {
        let mut columns = BTreeMap::new();
        for cell in shape.cells().iter().filter(|cell| layers.bits(cell.state) >> layer & 1 == 1) {
            *columns.entry((cell.y / STRIP_ROWS, cell.x + indent)).or_default() |=
                1 << (cell.y % STRIP_ROWS);
        }
        encode_columns(columns)
    });
    codes.collect::<Vec<_>>().join("_")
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
        cells in proptest::collection::hash_map((0..130_i64, 0..23_i64), 0..255_u16, 1..40),
        rule in proptest::sample::select(&[
            "Life", "/2/3", "345/2/4", "3/3/7", "3/3/256", "R2,C9,S2,B3", "WireWorld", "LifeSuper", "JvN29",
        ][..]),
    ) {
        let rule: crate::Rule = rule.parse().unwrap();
        let cell = |((x, y), state)| Cell { x, y, state: (1 + state % (rule.states() - 1)) as u8 };
        let (shape, _) = Shape::of(cells.into_iter().map(cell));
        let code = format!("xp2_{}", encode(&shape, 0, Layers::of(rule.transition())));
        let read = crate::Pattern::from_apgcode(&code, &rule).unwrap();
        assert_eq!(Shape::of(read.cells_with_states().map(Cell::new)).0, shape);
    }
}
