//! A range test as gates.
//!
//! A *number* here is bit-sliced: it has a value for each binary digit, the lowest first. The neighbourhood
//! is a set of parallel *lines*, which are columns on the CPU and rows on the GPU. Each line's cells are added
//! up once, and then the lines' sums. Cells in neighbouring lines are tested together, and have most of their
//! lines in common. So the sum of the lines that all have is made first, then that for each half of the cells,
//! and so on down to single ones.

use super::{FIRST_AND_SECOND, FIRST_XOR_SECOND, INPUT_TABLES, MAJORITY, XOR, apply};
use crate::rule::range::RangeTest;
use std::collections::BTreeSet;
use std::ops::Range;

/// The truth table that picks the second input if the first is set, and otherwise the third.
const CHOOSE: u8 = 0xCA;

/// A line's index, and how far it reaches from its middle.
type LineSpan = (i32, u32);

/// An engine's code generator. It must make equal gates only once, since a line is asked for many times.
pub trait RangeGates {
    type Value: Copy;

    fn gate(&mut self, table: u8, inputs: [Self::Value; 3]) -> Self::Value;

    /// Whether the cell at this distance from the middle of a line is counted.
    fn cell(&mut self, line: i32, offset: i32) -> Self::Value;

    /// Takes the test's answer for the cell in the middle of a line.
    fn finish(&mut self, line: i32, answer: Self::Value);

    /// The number of counted cells in a line. An engine may know a cheaper way than adding them.
    fn sum_of(&mut self, line: i32, reach: u32) -> Vec<Self::Value> {
        self.add_cells(line, reach)
    }

    /// Adds from the middle outwards, so that lines of different reach share their first gates.
    fn add_cells(&mut self, line: i32, reach: u32) -> Vec<Self::Value> {
        let offsets = (0..=reach as i32).flat_map(|distance| [-distance, distance]).skip(1);
        let cells: Vec<_> = offsets.map(|offset| vec![self.cell(line, offset)]).collect();
        self.add(&cells, 2 * reach + 1)
    }

    /// Adds numbers whose sum is at most `most`.
    fn add(&mut self, numbers: &[Vec<Self::Value>], most: u32) -> Vec<Self::Value> {
        let (mut sum, mut carries) = (Vec::new(), Vec::new());
        for digit in 0..(most + 1).next_power_of_two().ilog2() as usize {
            let mut bits: Vec<_> =
                numbers.iter().filter_map(|number| number.get(digit).copied()).collect();
            bits.append(&mut carries);
            while bits.len() > 1 {
                let (tables, inputs) = match bits.drain(..bits.len().min(3)).as_slice() {
                    &[a, b, c] => ([XOR, MAJORITY], [a, b, c]),
                    two => ([FIRST_XOR_SECOND, FIRST_AND_SECOND], [two[0], two[1], two[1]]),
                };
                bits.push(self.gate(tables[0], inputs));
                carries.push(self.gate(tables[1], inputs));
            }
            sum.extend(bits);
        }
        sum
    }
}

/// Generates a [plain](RangeTest::is_plain) test for the middle cell of each of the first `lines` lines.
pub fn answer_each_line(gates: &mut impl RangeGates, test: &RangeTest, is_odd: bool, lines: i32) {
    Counter { gates, test, is_odd, cells: test.count_among(1) }.count(
        0..lines,
        &BTreeSet::new(),
        Vec::new(),
    );
}

struct Counter<'a, G> {
    gates: &'a mut G,
    test: &'a RangeTest,
    is_odd: bool,
    cells: i32,
}

impl<G: RangeGates> Counter<'_, G> {
    /// Finishes the cells in some lines, given the sum of some lines that all their neighbourhoods have.
    fn count(&mut self, tested: Range<i32>, added: &BTreeSet<LineSpan>, sum: Vec<G::Value>) {
        let of_each = tested.clone().map(|line| self.lines_around(line));
        let common = of_each.reduce(|common, own| &common & &own).unwrap_or_default();
        let (mut numbers, most) = (vec![sum], common.iter().map(|(_, reach)| 2 * reach + 1).sum());
        numbers.extend(
            (&common - added).into_iter().map(|(line, reach)| self.gates.sum_of(line, reach)),
        );
        let sum = self.gates.add(&numbers, most);
        if tested.len() == 1 {
            let centre = self.gates.cell(tested.start, 0);
            let [born, survives] = [false, true].map(|is_counted| self.passes(&sum, 0, is_counted));
            let answer = self.choose(centre, survives, born);
            return self.gates.finish(tested.start, answer);
        }
        let middle = tested.start.midpoint(tested.end);
        self.count(tested.start..middle, &common, sum.clone());
        self.count(middle..tested.end, &common, sum);
    }

    /// Every plain shape is its own mirror image along a diagonal, so a column is as high as that row is wide.
    fn lines_around(&self, line: i32) -> BTreeSet<LineSpan> {
        let RangeTest { range, ref shape, .. } = *self.test;
        let at = |distance: i32| Some((line + distance, shape.half_width(range, distance)?));
        (-(range as i32)..=range as i32).filter_map(at).collect()
    }

    /// The test's answer for a count of `first` plus the number in `digits`.
    fn passes(&mut self, digits: &[G::Value], first: i32, is_counted: bool) -> Answer<G::Value> {
        let end = (first + (1 << digits.len())).min(self.cells + 1);
        let answer = self.test.passes(self.is_odd, is_counted, first);
        let differs =
            (first..end).any(|count| self.test.passes(self.is_odd, is_counted, count) != answer);
        let Some((&highest, lower)) = digits.split_last().filter(|_| differs) else {
            return Answer::Always(answer);
        };
        let (if_clear, middle) =
            (self.passes(lower, first, is_counted), first + (1 << lower.len()));
        if middle >= end {
            return if_clear;
        }
        let if_set = self.passes(lower, middle, is_counted);
        Answer::Depends(self.choose(highest, if_set, if_clear))
    }

    fn choose(
        &mut self,
        choice: G::Value,
        if_set: Answer<G::Value>,
        if_clear: Answer<G::Value>,
    ) -> G::Value {
        let [(set_table, set), (clear_table, clear)] =
            [(if_set, 1), (if_clear, 2)].map(|(answer, input)| match answer {
                Answer::Always(answer) => (if answer { u8::MAX } else { 0 }, choice),
                Answer::Depends(value) => (INPUT_TABLES[input], value),
            });
        let table = apply(CHOOSE, [INPUT_TABLES[0], set_table, clear_table]);
        self.gates.gate(table, [choice, set, clear])
    }
}

#[derive(Clone, Copy)]
enum Answer<Value> {
    Always(bool),
    Depends(Value),
}
