//! The just-in-time compiler, which turns a program into AVX2 or AVX-512 machine code. That code keeps
//! values in registers, where the interpreter goes through memory for every gate.
//!
//! `trace.rs` splits the gates into single instructions, `emit.rs` allocates registers, and `encode.rs`
//! writes the bytes.

mod emit;
mod encode;
mod trace;

use super::buffer::CAPACITY;
use super::operation::Operation;
use super::scratch::{Place, Scratch, buffers_through};
use fearless_simd::Level;
use memmap2::{Mmap, MmapMut};
use std::sync::Arc;

/// The compiled function takes the scratch space and a number of vectors, which is at least 1.
type CompiledFunction = unsafe extern "sysv64" fn(*mut u64, usize);

#[derive(Clone, Debug)]
pub struct MachineCode {
    function: Arc<Mmap>,
    /// The size of the scratch space that the function needs.
    buffers: usize,
    extension: Extension,
}

/// The instructions that the code may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Extension {
    Avx2,
    /// Any gate of three inputs is one instruction.
    Avx512,
}

impl Extension {
    /// The number of words in a vector.
    fn lanes(self) -> usize {
        if self == Self::Avx512 { 8 } else { 4 }
    }

    fn registers(self) -> usize {
        if self == Self::Avx512 { 32 } else { 16 }
    }
}

impl MachineCode {
    /// Returns `None` without AVX2, if the system forbids making code, or if the program is too large
    /// for 32-bit offsets. The caller then interprets the program.
    pub fn compile(level: Level, operations: &[Operation], first_temporary: Place) -> Option<Self> {
        level.as_avx2()?;
        let extension = level.as_avx512().map_or(Extension::Avx2, |_| Extension::Avx512);
        let steps = trace::trace(extension, operations, first_temporary);
        let code = emit::emit(extension, &steps, first_temporary)?;
        let (buffers, bytes) = (buffers_through(code.highest_place()), code.finish()?);
        let mut function = MmapMut::map_anon(bytes.len()).ok()?;
        function.copy_from_slice(&bytes);
        Some(Self { function: function.make_exec().ok()?.into(), buffers, extension })
    }

    /// Computes the first `rows` rows, rounded up to a whole vector.
    #[expect(unsafe_code)]
    pub fn run(&self, scratch: &mut Scratch, rows: usize) {
        scratch.grow_to(self.buffers);
        let words = scratch.words().as_mut_ptr();
        let lanes = self.extension.lanes();
        let vectors = rows.div_ceil(lanes).clamp(1, CAPACITY / lanes);
        // SAFETY: `compile` saw that the processor has the extension, and `emit` made a function of this type
        // that changes only registers which a caller must save. From each place it goes on for at most
        // CAPACITY words, and the scratch space now has that many from the highest place on.
        unsafe {
            std::mem::transmute::<*const u8, CompiledFunction>(self.function.as_ptr())(
                words, vectors,
            )
        }
    }
}
