//! Advancing one square of 64 columns, with a word for each row and SIMD lanes down the rows.
//! It serves small patterns, and the bottom of the `hashlife` engine's recursion.

use super::assembler::{Assembler, Value};
use super::buffer::CAPACITY;
use super::compiled_rule::{block_inputs, line_of};
use super::life::{self, Sum, add3};
use super::program::Program;
use super::scratch::{Scratch, place_of};
use crate::rule::BlockTest;
use crate::rule::circuit::{Lowering, Partner};
use crate::runtime::Context;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use std::sync::Arc;

/// A generation reads one bank and writes the other. Here a bank is a single buffer, whose eight
/// strands serve as the planes.
const BANKS: usize = 2;

#[derive(Clone)]
pub struct SquareStepper {
    level: Level,
    /// The programs by the generation's parity and the bank that they read. Life needs none.
    programs: Option<Arc<[[Program; BANKS]; 2]>>,
}

/// The cells that are being advanced, in this thread's scratch space.
pub struct Square<'a> {
    stepper: &'a SquareStepper,
    scratch: &'a mut Scratch,
    bank: usize,
}

impl SquareStepper {
    pub const MAX_ROWS: usize = 256;

    pub fn new(context: &Context, lowering: Lowering, tests: &[BlockTest], level: Level) -> Self {
        let Lowering { transition, effort } = lowering;
        let banks = |is_odd| [0, 1].map(|bank| assemble(lowering, tests, level, bank, is_odd));
        let compile = || {
            let even = banks(false);
            let odd = if transition.alternates() { banks(true) } else { even.clone() };
            [even, odd]
        };
        let compiled = || {
            context.compiled(
                (transition.definition().clone(), effort, std::mem::discriminant(&level)),
                compile,
            )
        };
        Self { level, programs: (!transition.is_life()).then(compiled) }
    }

    pub fn level(&self) -> Level {
        self.level
    }

    /// Lends out a square of arbitrary cells.
    #[inline(always)]
    pub fn with_a_square(&self, work: impl FnOnce(&mut Square)) {
        Scratch::with(BANKS, |scratch| work(&mut Square { stepper: self, scratch, bank: 0 }));
    }
}

impl Square<'_> {
    #[inline(always)]
    pub fn rows(&mut self, plane: usize) -> &mut [u64; CAPACITY] {
        &mut self.scratch.buffers[self.bank].0[plane]
    }

    /// Advances the first `rows` rows. Each generation loses the first and the last row, and moves
    /// the others up by one. It also spoils one more column at each side.
    #[inline]
    pub fn advance(&mut self, rows: usize, starts_odd: bool, generations: usize) {
        let SquareStepper { level, programs } = self.stepper;
        let Some(programs) = programs else {
            let words = &mut self.scratch.buffers[0].0[0];
            return dispatch!(*level, simd => advance_life(simd, words, rows, generations));
        };
        for done in 0..generations {
            let program = &programs[(done + usize::from(starts_odd)) % 2][self.bank];
            program.run(*level, self.scratch, rows - 2 * (done + 1));
            self.bank = 1 - self.bank;
        }
    }
}

fn assemble(
    lowering: Lowering,
    tests: &[BlockTest],
    level: Level,
    bank: usize,
    is_odd: bool,
) -> Program {
    let (mut assembler, planes) = (Assembler::default(), lowering.transition.planes());
    let states: [Vec<Value>; 3] = [0, 1, 2]
        .map(|row| (0..planes).map(|plane| assembler.load(place_of(bank, plane, row))).collect());
    let mut inputs = states[1].clone();
    for (index, test) in tests.iter().enumerate() {
        let counted =
            states.each_ref().map(|state| assembler.circuit(&lowering.counted(index), state)[0]);
        let own = line_of(&mut assembler, counted);
        let [right, left] = [false, true].map(|up| own.map(|value| assembler.shift(value, up)));
        let block = block_inputs(&mut assembler, [own, right, left], 0);
        let answer = lowering.answer(test, is_odd, Partner::Right);
        inputs.push(assembler.circuit(&answer, &block)[0]);
    }
    for (plane, bit) in assembler.circuit(&lowering.update(), &inputs).into_iter().enumerate() {
        assembler.store(bit, place_of(1 - bank, plane, 0));
    }
    assembler.finish(level, BANKS)
}

#[inline(always)]
fn advance_life<S: Simd>(simd: S, words: &mut [u64; CAPACITY], rows: usize, generations: usize) {
    let lanes = S::u64s::LEN;
    for done in 1..=generations {
        let mut y = 0;
        while y < (rows - 2 * done).min(SquareStepper::MAX_ROWS) {
            let above = S::u64s::from_slice(simd, &words[y..y + lanes]);
            let cells = S::u64s::from_slice(simd, &words[y + 1..y + 1 + lanes]);
            let below = S::u64s::from_slice(simd, &words[y + 2..y + 2 + lanes]);
            let own = add3(simd, above, cells, below);
            let left = Sum { low: own.low << 1, high: own.high << 1 };
            let right = Sum { low: own.low >> 1, high: own.high >> 1 };
            life::finish(simd, life::share(simd, own, left), right, cells)
                .store_slice(&mut words[y..y + lanes]);
            y += lanes;
        }
    }
}
