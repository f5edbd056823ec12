//! A range test as gates, for a neighbourhood that fits in the halo.
//!
//! A *number* here is bit-sliced: it has a value for each binary digit, the lowest first. The
//! neighbourhood is a row of *columns*. Each column's cells are added up once, and then the columns'
//! sums. The eight strands have most of their columns in common, so the sum of the columns that all have
//! is made first, then that of each half of the strands, and so on down to single ones.

use super::assembler::{Assembler, Value};
use super::scratch::place_of;
use super::slab::{HALO, STRANDS};
use crate::rule::circuit::{
    FIRST_AND_SECOND, FIRST_XOR_SECOND, INPUT_TABLES, MAJORITY, XOR, apply,
};
use crate::rule::range::RangeTest;
use std::collections::BTreeSet;
use std::ops::Range;

/// The truth table that picks the second input if the first is set, and otherwise the third.
const CHOOSE: u8 = 0xCA;

type Number = Vec<Value>;
/// A column's strand, which may lie beyond the eight, and how far it reaches up and down.
type Column = (isize, u32);
/// Takes the answer of one strand.
type Finish<'a> = dyn Fn(&mut Assembler, usize, Value) + 'a;

/// A program cannot make cells out of empty space, which a rule with B0 does.
pub fn suit(test: &RangeTest) -> bool {
    test.range as usize <= HALO && !test.passes(false, 0)
}

/// Assembles the test of the cells that lie `test.range` rows down in the buffer `counted`.
pub fn answer_each_strand(
    assembler: &mut Assembler,
    test: &RangeTest,
    counted: usize,
    finish: &Finish,
) {
    Counter { assembler, test, counted, finish }.count(0..STRANDS, &BTreeSet::new(), Vec::new());
}

struct Counter<'a> {
    assembler: &'a mut Assembler,
    test: &'a RangeTest,
    counted: usize,
    finish: &'a Finish<'a>,
}

impl Counter<'_> {
    /// Finishes some strands, given the sum of some columns that they all have.
    fn count(&mut self, strands: Range<usize>, added: &BTreeSet<Column>, sum: Number) {
        let of_each = strands.clone().map(|strand| self.columns_of(strand));
        let common = of_each.reduce(|common, own| &common & &own).unwrap_or_default();
        let (mut numbers, most) = (vec![sum], common.iter().map(|(_, reach)| 2 * reach + 1).sum());
        numbers.extend((&common - added).into_iter().map(|column| self.sum_of(column)));
        let sum = self.add(&numbers, most);
        if strands.len() == 1 {
            let centre = self.assembler.load(place_of(
                self.counted,
                strands.start,
                self.test.range as usize,
            ));
            let [born, survives] = [false, true].map(|is_counted| self.passes(&sum, 0, is_counted));
            let answer = self.choose(centre, survives, born);
            return (self.finish)(self.assembler, strands.start, answer);
        }
        let middle = strands.start.midpoint(strands.end);
        self.count(strands.start..middle, &common, sum.clone());
        self.count(middle..strands.end, &common, sum);
    }

    /// Every shape is its own mirror image along a diagonal, so a column is as high as that row is wide.
    fn columns_of(&self, strand: usize) -> BTreeSet<Column> {
        let RangeTest { range, shape, .. } = *self.test;
        let column = |dx: i32| (strand as isize + dx as isize, shape.half_width(range, dx));
        (-(range as i32)..=range as i32).map(column).collect()
    }

    /// The assembler makes equal gates only once, so a column costs nothing the second time.
    fn sum_of(&mut self, (strand, reach): Column) -> Number {
        let (own, middle) = (strand.rem_euclid(STRANDS as isize), self.test.range);
        let cell = |it: &mut Self, row: u32| {
            vec![it.assembler.load(place_of(it.counted, own as usize, row as usize))]
        };
        let cells: Vec<_> = (0..=reach)
            .flat_map(|distance| [middle - distance, middle + distance])
            .skip(1)
            .map(|row| cell(self, row))
            .collect();
        let sum = self.add(&cells, 2 * reach + 1);
        let is_beyond = strand != own;
        sum.into_iter()
            .map(|digit| if is_beyond { self.assembler.shift(digit, strand < 0) } else { digit })
            .collect()
    }

    /// Adds numbers whose sum is at most `most`.
    fn add(&mut self, numbers: &[Number], most: u32) -> Number {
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
                bits.push(self.assembler.gate(tables[0], inputs));
                carries.push(self.assembler.gate(tables[1], inputs));
            }
            sum.extend(bits);
        }
        sum
    }

    /// The test's answer for a count of `first` plus the number in `digits`.
    fn passes(&mut self, digits: &[Value], first: u32, is_counted: bool) -> Answer {
        let end = (first + (1 << digits.len())).min(self.test.cells() + 1);
        let answer = self.test.passes(is_counted, first);
        let differs = (first..end).any(|count| self.test.passes(is_counted, count) != answer);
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

    fn choose(&mut self, choice: Value, if_set: Answer, if_clear: Answer) -> Value {
        let [(set_table, set), (clear_table, clear)] =
            [(if_set, 1), (if_clear, 2)].map(|(answer, input)| match answer {
                Answer::Always(answer) => (if answer { u8::MAX } else { 0 }, choice),
                Answer::Depends(value) => (INPUT_TABLES[input], value),
            });
        let table = apply(CHOOSE, [INPUT_TABLES[0], set_table, clear_table]);
        self.assembler.gate(table, [choice, set, clear])
    }
}

#[derive(Clone, Copy)]
enum Answer {
    Always(bool),
    Depends(Value),
}
