//! Advancing one square of at most 64x64 cells, with a word for each row and SIMD lanes down the rows.
//! This is the bottom of the `hashlife` engine's recursion.

use super::assembler::{Assembler, Value};
use super::code::{block_inputs, line_of};
use super::life::{self, Sum, add3};
use super::program::Program;
use super::window::{CAPACITY, Scratch};
use crate::rule::circuit::{Effort, Lowering, Partner};
use crate::rule::{BlockTest, Transition};
use crate::runtime::Context;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use std::sync::Arc;

/// A side of the scratch space is a window, and a plane is one of its strands.
pub struct SquareStepper {
    level: Level,
    /// For an even and an odd generation, and each side. Life needs none.
    programs: Option<Arc<[[Program; 2]; 2]>>,
    scratch: Box<Scratch>,
    side: usize,
}

impl SquareStepper {
    /// `tests` are those of the rule.
    pub fn new(
        context: &Context,
        transition: &Transition,
        tests: &[BlockTest],
        level: Level,
    ) -> Self {
        let lowering = Lowering { transition, effort: Effort::Quick };
        let sides = |is_odd| [0, 1].map(|side| assemble(lowering, tests, level, side, is_odd));
        let key = (transition.definition().clone(), std::mem::discriminant(&level));
        let compiled = || context.compiled(key, || [false, true].map(sides));
        let programs = (!transition.is_life()).then(compiled);
        Self { level, programs, scratch: bytemuck::zeroed_box(), side: 0 }
    }

    #[inline(always)]
    pub fn rows(&mut self, plane: usize) -> &mut [u64; CAPACITY] {
        &mut self.scratch.0[self.side].0[plane]
    }

    /// In each generation the first and the last of the rows are lost, and the others move up by one.
    /// The outermost columns go wrong at the same pace.
    #[inline]
    pub fn advance(&mut self, rows: usize, starts_odd: bool, generations: usize) {
        let Some(programs) = &self.programs else {
            let words = &mut self.scratch.0[0].0[0];
            return dispatch!(self.level, simd => advance_life(simd, words, rows, generations));
        };
        for done in 0..generations {
            let program = &programs[(done + usize::from(starts_odd)) % 2][self.side];
            program.run(self.level, &mut self.scratch, rows - 2 * (done + 1));
            self.side = 1 - self.side;
        }
    }
}

fn assemble(
    lowering: Lowering,
    tests: &[BlockTest],
    level: Level,
    side: usize,
    is_odd: bool,
) -> Program {
    let (mut assembler, planes) = (Assembler::default(), lowering.transition.planes());
    let states: [Vec<Value>; 3] = [0, 1, 2].map(|row| {
        (0..planes).map(|plane| assembler.load(Scratch::place(side, plane, row))).collect()
    });
    let mut inputs = states[1].clone();
    for (index, test) in tests.iter().enumerate() {
        let marks =
            states.each_ref().map(|state| assembler.circuit(&lowering.counted(index), state)[0]);
        let own = line_of(&mut assembler, marks);
        let [right, left] = [false, true].map(|up| own.map(|value| assembler.shift(value, up)));
        let block = block_inputs(&mut assembler, [own, right, left], 0);
        let answer = lowering.answer(test, is_odd, Partner::Right);
        inputs.push(assembler.circuit(&answer, &block)[0]);
    }
    for (plane, bit) in assembler.circuit(&lowering.update(), &inputs).into_iter().enumerate() {
        assembler.store(bit, Scratch::place(1 - side, plane, 0));
    }
    assembler.finish(level, Scratch::place(2, 0, 0))
}

#[inline(always)]
fn advance_life<S: Simd>(simd: S, words: &mut [u64; CAPACITY], rows: usize, generations: usize) {
    let lanes = S::u64s::LEN;
    for done in 1..=generations {
        let mut y = 0;
        while y < (rows - 2 * done).min(64) {
            let above = S::u64s::from_slice(simd, &words[y..y + lanes]);
            let cells = S::u64s::from_slice(simd, &words[y + 1..y + 1 + lanes]);
            let below = S::u64s::from_slice(simd, &words[y + 2..y + 2 + lanes]);
            let own = add3(above, cells, below);
            let left = Sum { low: own.low << 1, high: own.high << 1 };
            let right = Sum { low: own.low >> 1, high: own.high >> 1 };
            life::finish(life::share(own, left), right, cells)
                .store_slice(&mut words[y..y + lanes]);
            y += lanes;
        }
    }
}
