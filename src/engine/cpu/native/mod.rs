//! A [`Program`](super::program::Program) as AVX2 machine code. It keeps values in registers, where
//! the interpreter goes through memory for every gate.

mod emit;
mod encode;
mod trace;

use super::program::Operation;
use super::window::{CAPACITY, Scratch};
use fearless_simd::Level;
use memmap2::{Mmap, MmapMut};
use std::sync::Arc;

/// Takes the scratch space and a number of vectors, which is at least 1.
type Entry = unsafe extern "sysv64" fn(*mut Scratch, usize);

#[derive(Clone, Debug)]
pub struct Native(Arc<Mmap>);

impl Native {
    /// `None` without AVX2, or if the system forbids making code. Places from `first_free` upwards
    /// hold only values on the way.
    pub fn compile(level: Level, operations: &[Operation], first_free: u16) -> Option<Self> {
        level.as_avx2()?;
        let bytes = emit::emit(&trace::trace(operations, first_free), first_free)?;
        let mut code = MmapMut::map_anon(bytes.len()).ok()?;
        code.copy_from_slice(&bytes);
        Some(Self(code.make_exec().ok()?.into()))
    }

    /// Does the first `rows` rows, and up to three more.
    #[expect(unsafe_code)]
    pub fn run(&self, scratch: &mut Scratch, rows: usize) {
        let vectors = rows.div_ceil(emit::LANES).clamp(1, CAPACITY / emit::LANES);
        // SAFETY: `compile` saw that the processor has AVX2, and `emit` made a function of this type
        // that changes only registers which a caller must save. It reaches no further than a `u16`
        // place plus `vectors` vectors, and `Scratch` has at least 2^16 + CAPACITY words.
        unsafe { std::mem::transmute::<*const u8, Entry>(self.0.as_ptr())(scratch, vectors) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::cpu::program::{CHUNK, Program, SHIFT_DOWN};
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    /// The programs have far more values in flight than there are registers.
    #[test]
    fn machine_code_does_what_the_interpreter_does() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let (outputs, first_free) = (Scratch::place(1, 0, 0), Scratch::place(8, 0, 0));
        for _ in 0..20 {
            let mut places: Vec<_> =
                (0..24).map(|index| Scratch::place(0, index / 3, index % 3)).collect();
            let operations = (0..400_u16).map(|index| {
                let inputs = [(); 3].map(|()| places[random.random_range(..places.len())]);
                let output = match index % 8 {
                    7 => outputs + index / 8 * CAPACITY as u16,
                    _ => first_free + index * CHUNK as u16,
                };
                places.push(output);
                Operation { kernel: random.random_range(..=SHIFT_DOWN), inputs, output }
            });
            let operations: Vec<_> = operations.collect();
            let start: Vec<u64> = (0..outputs).map(|_| random.random()).collect();
            let [native, interpreted] = [Level::new(), Level::fallback()].map(|level| {
                let mut scratch: Box<Scratch> = bytemuck::zeroed_box();
                scratch.arena_from(0)[..start.len()].copy_from_slice(&start);
                Program::new(level, operations.clone(), first_free).run(
                    level,
                    &mut scratch,
                    2 * CHUNK,
                );
                scratch.arena_from(0)[..first_free.into()].to_vec()
            });
            assert!(native == interpreted);
            assert_eq!(
                Native::compile(Level::new(), &operations, first_free).is_some(),
                Level::new().as_avx2().is_some()
            );
        }
    }
}
