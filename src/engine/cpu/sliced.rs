//! Advancing cells whose neighbours are other bytes, and not other bits. Each bit of a byte can then be a board of
//! its own, as in the `batch` layer's stacks.

use super::assembler::{Assembler, Value};
use super::compiled_rule::{block_inputs, line_of};
use super::program::Program;
use super::scratch::{Scratch, place_of};
use crate::rule::BlockTest;
use crate::rule::circuit::{Lowering, Partner};
use crate::runtime::Context;
use fearless_simd::Level;
use std::sync::Arc;

/// The first nine buffers hold the cells of the 3x3 block in reading order, and the last one the next generation. The
/// strands of a buffer serve as the planes.
const OUTPUT: usize = 9;
/// So many cells of all ten buffers stay in the L1 cache.
const CELLS_AT_ONCE: usize = 1024;

pub struct SlicedStepper {
    level: Level,
    /// For an even generation and for an odd one.
    programs: Arc<SlicedPrograms>,
}

struct SlicedPrograms([Program; 2]);

impl SlicedStepper {
    pub fn new(context: &Context, lowering: Lowering, tests: &[BlockTest], level: Level) -> Self {
        let key = (
            lowering.transition.definition().clone(),
            lowering.effort,
            std::mem::discriminant(&level),
        );
        let compile =
            || SlicedPrograms([false, true].map(|is_odd| assemble(lowering, tests, level, is_odd)));
        Self { level, programs: context.compiled(key, compile) }
    }

    /// Fills the planes of `later` from those of `now`, whose rows are `stride` cells long. It leaves out the first
    /// and the last `stride + 1` cells, which lack some neighbours.
    pub fn advance(&self, now: &[Vec<u8>], later: &mut [Vec<u8>], stride: usize, is_odd: bool) {
        let end = now[0].len() - stride - 1;
        Scratch::with(OUTPUT + 1, |scratch| {
            for first in (stride + 1..end).step_by(CELLS_AT_ONCE) {
                let count = CELLS_AT_ONCE.min(end - first);
                for (plane, cells) in now.iter().enumerate() {
                    for neighbour in 0..OUTPUT {
                        let start = first + neighbour / 3 * stride + neighbour % 3 - stride - 1;
                        bytes_of(scratch, neighbour, plane)[..count]
                            .copy_from_slice(&cells[start..][..count]);
                    }
                }
                self.programs.0[usize::from(is_odd)].run(
                    self.level,
                    scratch,
                    count.div_ceil(size_of::<u64>()),
                );
                for (plane, cells) in later.iter_mut().enumerate() {
                    cells[first..][..count]
                        .copy_from_slice(&bytes_of(scratch, OUTPUT, plane)[..count]);
                }
            }
        });
    }
}

fn bytes_of(scratch: &mut Scratch, buffer: usize, plane: usize) -> &mut [u8] {
    bytemuck::cast_slice_mut(&mut scratch.buffers[buffer].0[plane])
}

fn assemble(lowering: Lowering, tests: &[BlockTest], level: Level, is_odd: bool) -> Program {
    let (mut assembler, planes) = (Assembler::default(), lowering.transition.planes());
    let states: [Vec<Value>; OUTPUT] = std::array::from_fn(|buffer| {
        (0..planes).map(|plane| assembler.load(place_of(buffer, plane, 0))).collect()
    });
    let mut inputs = states[OUTPUT / 2].clone();
    for (index, test) in tests.iter().enumerate() {
        let counted =
            states.each_ref().map(|state| assembler.circuit(&lowering.counted(index), state)[0]);
        let lines = [1, 2, 0]
            .map(|column| line_of(&mut assembler, [0, 3, 6].map(|row| counted[row + column])));
        let block = block_inputs(&mut assembler, lines, 0);
        inputs.push(assembler.circuit(&lowering.answer(test, is_odd, Partner::Right), &block)[0]);
    }
    for (plane, bit) in assembler.circuit(&lowering.update(), &inputs).into_iter().enumerate() {
        assembler.store(bit, place_of(OUTPUT, plane, 0));
    }
    assembler.finish(level, OUTPUT + 1)
}
