//! Advancing windows of 32x32 cells by two generations, for the `batch` layer. The outer two cells on each
//! side of a window are spoiled.

use super::assembler::{Assembler, Value};
use super::compiled_rule::{block_inputs, line_of};
use super::life::{add3, finish, share};
use super::program::Program;
use super::scratch::{Scratch, place_of};
use crate::rule::circuit::{Effort, Lowering, Partner};
use crate::rule::{BlockTest, Transition};
use crate::runtime::Context;
use fearless_simd::prelude::*;
use fearless_simd::{Level, u32x8};
use std::sync::Arc;

/// Row `y` is lane `y / 4` of vector `y % 4`. So the rows above and below a vector's are another vector's,
/// and only the first and the last vector need a shuffle.
pub type Window<S> = [u32x8<S>; 4];

const WORDS_PER_VECTOR: usize = 4;
/// Each plane has a buffer for its inputs, and then one for the two generations that follow.
const BUFFERS_PER_PLANE: usize = 2;

#[inline(always)]
pub fn next_in_life<S: Simd>(simd: S, rows: Window<S>) -> Window<S> {
    let [a, b, c, d] = rows;
    let sums = [
        add3(simd, a << 1, a, a >> 1),
        add3(simd, b << 1, b, b >> 1),
        add3(simd, c << 1, c, c >> 1),
        add3(simd, d << 1, d, d >> 1),
    ];
    let (mut above, mut below) = (sums[3], sums[0]);
    above.low = above.low.rotate_elements_right::<1>();
    above.high = above.high.rotate_elements_right::<1>();
    below.low = below.low.rotate_elements_left::<1>();
    below.high = below.high.rotate_elements_left::<1>();
    let upper = share(simd, sums[0], sums[1]);
    let lower = share(simd, sums[2], sums[3]);
    [
        finish(simd, upper, above, a),
        finish(simd, upper, sums[2], b),
        finish(simd, lower, sums[1], c),
        finish(simd, lower, below, d),
    ]
}

/// Any rule with one test of the 3x3 block, as a program that advances many windows in one run.
pub struct WindowProgram {
    level: Level,
    program: Arc<Program>,
    scratch: Scratch,
}

impl WindowProgram {
    pub const MAX_WINDOWS: usize = 64;

    pub fn new(context: &Context, transition: &Transition, test: &BlockTest, level: Level) -> Self {
        let lowering = Lowering { transition, effort: Effort::Thorough };
        let key = (transition.definition().clone(), std::mem::discriminant(&level));
        let program = context.compiled(key, || assemble(lowering, test, level));
        let mut scratch = Scratch::default();
        scratch.grow_to(BUFFERS_PER_PLANE * transition.planes());
        Self { level, program, scratch }
    }

    #[inline(always)]
    fn vector(&mut self, buffer: usize, strand: usize, slot: usize) -> &mut [u32] {
        let words = &mut self.scratch.buffers[buffer].0[strand];
        bytemuck::cast_slice_mut(&mut words[WORDS_PER_VECTOR * slot..][..WORDS_PER_VECTOR])
    }

    /// A program cannot shuffle lanes, so it also gets the two rows above and below as vectors of their own.
    #[inline(always)]
    pub fn put<S: Simd>(&mut self, plane: usize, slot: usize, [a, b, c, d]: Window<S>) {
        let above = [c.rotate_elements_right::<1>(), d.rotate_elements_right::<1>()];
        let below = [a.rotate_elements_left::<1>(), b.rotate_elements_left::<1>()];
        let rows = [above[0], above[1], a, b, c, d, below[0], below[1]];
        for (strand, rows) in rows.into_iter().enumerate() {
            rows.store_slice(self.vector(BUFFERS_PER_PLANE * plane, strand, slot));
        }
    }

    pub fn run(&mut self, windows: usize) {
        self.program.run(self.level, &mut self.scratch, WORDS_PER_VECTOR * windows);
    }

    /// A window after one generation or after two.
    #[inline(always)]
    pub fn take<S: Simd>(
        &mut self,
        simd: S,
        plane: usize,
        slot: usize,
        generations: usize,
    ) -> Window<S> {
        let (buffer, first) = (BUFFERS_PER_PLANE * plane + 1, 4 * (generations - 1));
        [
            u32x8::from_slice(simd, self.vector(buffer, first, slot)),
            u32x8::from_slice(simd, self.vector(buffer, first + 1, slot)),
            u32x8::from_slice(simd, self.vector(buffer, first + 2, slot)),
            u32x8::from_slice(simd, self.vector(buffer, first + 3, slot)),
        ]
    }
}

/// A shift moves bits between the two rows that share a word, but only into cells that are spoiled anyway.
fn assemble(lowering: Lowering, test: &BlockTest, level: Level) -> Program {
    let (mut assembler, planes) = (Assembler::default(), lowering.transition.planes());
    let load = |row| {
        (0..planes)
            .map(|plane| assembler.load(place_of(BUFFERS_PER_PLANE * plane, row, 0)))
            .collect()
    };
    let mut rows: Vec<Vec<Value>> = (0..8).map(load).collect();
    for generation in 0..2 {
        let next = |own: usize| {
            let is_upper = own % 2 == 1;
            let (partner, near, far) = match is_upper {
                true => (Partner::Below, own + 1, own - 1),
                false => (Partner::Above, own - 1, own + 1),
            };
            let lines = [own, near, far].map(|row| {
                let counted = match planes {
                    1 => rows[row][0],
                    _ => assembler.circuit(&lowering.counted(0), &rows[row])[0],
                };
                let [west, east] = [true, false].map(|up| assembler.shift(counted, up));
                line_of(&mut assembler, [west, counted, east])
            });
            let block = block_inputs(&mut assembler, lines, usize::from(!is_upper));
            let answer =
                assembler.circuit(&lowering.answer(test, generation == 1, partner), &block);
            assembler.circuit(&lowering.update(), &[&rows[own][..], &answer].concat())
        };
        rows = (1..rows.len() - 1).map(next).collect();
        for row in 0..4 {
            for (plane, &bit) in rows[1 - generation + row].iter().enumerate() {
                assembler
                    .store(bit, place_of(BUFFERS_PER_PLANE * plane + 1, 4 * generation + row, 0));
            }
        }
    }
    assembler.finish(level, BUFFERS_PER_PLANE * planes)
}
