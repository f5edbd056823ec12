//! An object's canonical apgcode: the shortest over its phases and orientations, and then the first in
//! ASCII order. `format/apgcode.rs` reads such codes.

use super::symmetry::{Orientation, Symmetries};
use super::{Cell, Shape};
use crate::analysis::recurrence::Recurrence;
use crate::format::apgcode::{Layers, STRIP_ROWS};
use crate::rule::Transition;
use crate::space::Point;
use std::collections::BTreeMap;

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";
/// Catagolue spells no phase whose bounds, with a margin of one cell, have a larger area, or whose code is longer.
const CATAGOLUES_MAX_AREA: u128 = 40_000;
const CATAGOLUES_MAX_LENGTH: usize = 1280;

/// Finds the apgcode of an object, once it has been shown each phase.
#[derive(Clone)]
pub struct Namer {
    orientations: Vec<Orientation>,
    alternates: bool,
    is_triangular: bool,
    layers: Layers,
    /// Whether an object that is too large for Catagolue gets its `ov_` code.
    pub has_catagolues_limits: bool,
    best: Option<String>,
    population: usize,
}

impl Namer {
    /// Tries each orientation under which the rule stays the same.
    pub fn new(transition: &Transition, symmetries: &Symmetries) -> Self {
        Self { orientations: symmetries.orientations.clone(), ..Self::without_turning(transition) }
    }

    pub fn without_turning(transition: &Transition) -> Self {
        let (orientations, alternates) = (vec![Orientation::UNCHANGED], transition.alternates());
        Self {
            orientations,
            alternates,
            is_triangular: transition.is_triangular(),
            layers: Layers::of(transition),
            has_catagolues_limits: false,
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
        if self.has_catagolues_limits && phase.bounds().grown(1).area() > CATAGOLUES_MAX_AREA {
            return;
        }
        // A code is read with its corner at the origin, so a blank column keeps each cell on its kind of triangle.
        let indent = i64::from(self.is_triangular && (corner.x + corner.y) % 2 != 0);
        let (mut turned, mut scratch, mut code) = (Vec::new(), Vec::new(), String::new());
        for orientation in &self.orientations {
            turned.clear();
            turned.extend(phase.cells().iter().map(|&cell| orientation.turn(cell)));
            encode(&turned, indent, self.layers, &mut scratch, &mut code);
            if self.best.as_ref().is_none_or(|best| (code.len(), &code) < (best.len(), best)) {
                self.best = Some(code.clone());
            }
        }
    }

    /// The code is empty if it was shown no phase that a code can stand for.
    pub fn finish(self, Recurrence { period, displacement }: Recurrence) -> String {
        let prefix = match (period, displacement) {
            (1, [0, 0]) => format!("s{}", self.population),
            (_, [0, 0]) => format!("p{period}"),
            _ => format!("q{period}"),
        };
        let is_oversized = self.best.as_ref().is_none_or(|it| it.len() > CATAGOLUES_MAX_LENGTH);
        if self.has_catagolues_limits && is_oversized {
            return format!("ov_{prefix}");
        }
        self.best.map(|cells| format!("x{prefix}_{cells}")).unwrap_or_default()
    }
}

/// Replaces `code` with the part of an apgcode that holds the cells, which may lie anywhere and be in any order.
/// Empty layers at the end are left out.
fn encode(cells: &[Cell], indent: i64, layers: Layers, scratch: &mut Vec<u8>, code: &mut String) {
    code.clear();
    let (mut left, mut right, mut top, mut bottom, mut all_bits) =
        (i64::MAX, i64::MIN, i64::MAX, i64::MIN, 1);
    for cell in cells {
        (left, right) = (left.min(cell.x - indent), right.max(cell.x));
        (top, bottom) = (top.min(cell.y), bottom.max(cell.y));
        all_bits |= layers.bits(cell.state);
    }
    let (width, strips) = (right.abs_diff(left) + 1, bottom.abs_diff(top) / STRIP_ROWS as u64 + 1);
    for layer in 0..=all_bits.ilog2() {
        if layer > 0 {
            code.push('_');
        }
        let bits =
            cells.iter().filter(|cell| layers.bits(cell.state) >> layer & 1 == 1).map(|cell| {
                let (x, y) = (cell.x.abs_diff(left), cell.y.abs_diff(top));
                ((y / STRIP_ROWS as u64, x), 1_u8 << (y % STRIP_ROWS as u64))
            });
        // An array sorts the columns ten times as fast as a map does, but only if most of it is used.
        if u128::from(width) * u128::from(strips) <= 16 * cells.len() as u128 {
            scratch.clear();
            scratch.resize((width * strips) as usize, 0);
            bits.for_each(|((strip, x), bit)| scratch[(strip * width + x) as usize] |= bit);
            let rows = (0..).zip(scratch.chunks(width as usize));
            let columns = rows.flat_map(|(strip, row)| {
                (0..).zip(row).map(move |(x, &column)| ((strip, x), column))
            });
            encode_columns(columns.filter(|&(_, column)| column != 0), code);
        } else {
            let mut columns = BTreeMap::new();
            bits.for_each(|(place, bit)| *columns.entry(place).or_default() |= bit);
            encode_columns(columns.into_iter(), code);
        }
    }
}

/// Appends the columns that are not blank, which come in the order of their strip and their `x`.
fn encode_columns(columns: impl Iterator<Item = ((u64, u64), u8)>, code: &mut String) {
    let (start, mut strip, mut next_x) = (code.len(), 0, 0);
    columns.for_each(|((own_strip, x), column)| {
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
        if blanks > 0 {
            code.push(['0', 'w', 'x'][blanks - 1]);
        }
        code.push(DIGITS[usize::from(column)].into());
        next_x = x + 1;
    });
    if code.len() == start {
        code.push('0');
    }
}

#[test]
fn an_object_beyond_catagolues_limits_has_an_ov_code() {
    let code = |has_catagolues_limits, cells: &[(i64, i64)], period, displacement| {
        let mut namer = Namer::without_turning(crate::Rule::life().transition());
        namer.has_catagolues_limits = has_catagolues_limits;
        let (shape, corner) = Shape::of(cells.iter().map(|&(x, y)| Cell { x, y, state: 1 }));
        namer.add_phase(&shape, corner, 0);
        namer.finish(Recurrence { period, displacement })
    };
    let (fitting, wider) = ([(0, 0), (197, 197)], [(0, 0), (198, 197)]);
    assert!(code(true, &fitting, 1, [0, 0]).starts_with("xs2_"));
    assert_eq!(code(true, &wider, 1, [0, 0]), "ov_s2");
    assert!(code(false, &wider, 1, [0, 0]).starts_with("xs2_"));
    let row = |length| Vec::from_iter((0..length).map(|x| (x, 0)));
    assert_eq!(code(true, &row(1280), 3, [0, 0]).len(), "xp3_".len() + 1280);
    assert_eq!([[0, 0], [1, 0]].map(|by| code(true, &row(1281), 3, by)), ["ov_p3", "ov_q3"]);
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(crate::seeded_cases(200))]

    #[test]
    fn a_code_reads_back_as_its_cells(
        cells in proptest::collection::hash_map((0..130_i64, 0..23_i64), 0..255_u16, 1..80),
        rule in proptest::sample::select(&[
            "Life", "/2/3", "345/2/4", "3/3/7", "3/3/256", "R2,C9,S2,B3", "WireWorld", "LifeSuper", "JvN29",
        ][..]),
    ) {
        let rule: crate::Rule = rule.parse().unwrap();
        let cell = |((x, y), state)| Cell { x, y, state: (1 + state % (rule.states() - 1)) as u8 };
        let (shape, _) = Shape::of(cells.into_iter().map(cell));
        let mut code = String::new();
        encode(shape.cells(), 0, Layers::of(rule.transition()), &mut Vec::new(), &mut code);
        let read = crate::Pattern::from_apgcode(&format!("xp2_{code}"), &rule).unwrap();
        assert_eq!(Shape::of(read.cells_with_states().map(Cell::new)).0, shape);
    }
}
