//! A *program* is a list of operations that is applied to each row of the scratch space. With AVX2 or
//! AVX-512 the JIT compiles it to machine code, and elsewhere it is interpreted.

use super::buffer::OPERATION_ROWS;
#[cfg(target_arch = "x86_64")]
use super::jit::MachineCode;
use super::operation::{Operation, execute};
use super::scratch::{Place, Scratch, buffers_through};
use crate::runtime::beyond_plain_life;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub operations: Vec<Operation>,
    /// The size of the scratch space that the interpreter needs.
    buffers: usize,
    #[cfg(target_arch = "x86_64")]
    pub machine_code: Option<MachineCode>,
}

impl Program {
    /// Places from `first_temporary` upwards hold intermediate values, which the JIT need not store.
    #[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
    pub fn new(level: Level, operations: Vec<Operation>, first_temporary: Place) -> Self {
        let places = operations.iter().flat_map(|it| it.inputs.into_iter().chain([it.output]));
        Self {
            buffers: buffers_through(places.max().unwrap_or(0) as usize),
            #[cfg(target_arch = "x86_64")]
            machine_code: MachineCode::compile(level, &operations, first_temporary),
            operations,
        }
    }

    /// Computes the first `rows` rows. It may round them up to a multiple of [`OPERATION_ROWS`].
    pub fn run(&self, level: Level, scratch: &mut Scratch, rows: usize) {
        beyond_plain_life();
        if self.operations.is_empty() {
            return;
        }
        #[cfg(target_arch = "x86_64")]
        if let Some(machine_code) = &self.machine_code {
            return machine_code.run(scratch, rows);
        }
        scratch.grow_to(self.buffers);
        dispatch!(level, simd => self.interpret(simd, scratch.words(), rows));
    }

    #[inline(always)]
    fn interpret<S: Simd>(&self, simd: S, words: &mut [u64], rows: usize) {
        for first in (0..rows).step_by(OPERATION_ROWS) {
            let words = &mut words[first..];
            for &operation in &self.operations {
                execute(simd, words, operation);
            }
        }
    }
}
