//! A range test as a program, for a neighbourhood that fits in the halo. Its lines are the strands.

use super::assembler::{Assembler, Value};
use super::scratch::place_of;
use super::slab::{HALO, STRANDS};
use crate::rule::circuit::{RangeGates, answer_each_line};
use crate::rule::range::RangeTest;

/// Takes the answer of one strand.
type Finish<'a> = dyn Fn(&mut Assembler, usize, Value) + 'a;

/// A program cannot make cells out of empty space, which a rule with B0 does.
pub fn suit(test: &RangeTest) -> bool {
    test.is_plain() && test.range as usize <= HALO && test.keeps_empty_space()
}

/// Assembles the test of the cells that lie `test.range` rows down in the buffer `counted`.
pub fn answer_each_strand(
    assembler: &mut Assembler,
    (test, is_odd): (&RangeTest, bool),
    counted: usize,
    finish: &Finish,
) {
    let middle = test.range as i32;
    answer_each_line(
        &mut Strands { assembler, counted, middle, finish },
        test,
        is_odd,
        STRANDS as i32,
    );
}

struct Strands<'a> {
    assembler: &'a mut Assembler,
    counted: usize,
    middle: i32,
    finish: &'a Finish<'a>,
}

impl RangeGates for Strands<'_> {
    type Value = Value;

    fn gate(&mut self, table: u8, inputs: [Value; 3]) -> Value {
        self.assembler.gate(table, inputs)
    }

    fn cell(&mut self, strand: i32, offset: i32) -> Value {
        self.assembler.load(place_of(
            self.counted,
            strand as usize,
            (self.middle + offset) as usize,
        ))
    }

    fn finish(&mut self, strand: i32, answer: Value) {
        (self.finish)(self.assembler, strand as usize, answer);
    }

    /// A line beyond the eight strands is one of them, shifted by a bit.
    fn sum_of(&mut self, line: i32, reach: u32) -> Vec<Value> {
        let strand = line.rem_euclid(STRANDS as i32);
        let mut sum = self.add_cells(strand, reach);
        if strand != line {
            sum.iter_mut().for_each(|digit| *digit = self.assembler.shift(*digit, line < 0));
        }
        sum
    }
}
