//! Runs a rule's circuits as a list of gates, each on 32 words of the scratch space at a time.
//! That is enough work to hide the cost of looking at what the next gate is.
//! With AVX2, `native` makes machine code of the list instead.

use super::window::Scratch;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

/// The rows that one operation does.
pub const CHUNK: usize = 32;

/// What a program can address: any `u16`, and a chunk from there.
pub type Arena = [u64; (1 << 16) + CHUNK];

/// Its places count in words from the first row of the chunk that is being done.
#[derive(Clone, Copy, Debug)]
pub struct Operation {
    pub kernel: u8,
    pub inputs: [u16; 3],
    pub output: u16,
}

pub const SHIFT_UP: u8 = 40;
pub const SHIFT_DOWN: u8 = 41;

macro_rules! kernels {
    ([$a:ident, $b:ident, $c:ident] $($kernel:literal => $gate:expr,)+) => {
        /// Each kernel's table, as a [`Gate`](crate::rule::circuit::Gate) has it.
        pub const TABLES: [u8; SHIFT_UP as usize] = {
            let [$a, $b, $c] = crate::rule::circuit::INPUT_TABLES;
            [$($gate),+]
        };

        #[cfg(target_arch = "x86_64")]
        pub fn evaluate<V: super::life::Bits>(kernel: u8, [$a, $b, $c]: [V; 3]) -> V {
            match kernel {
                $($kernel => $gate,)+
                _ => $a,
            }
        }

        #[inline(always)]
        fn execute<S: Simd>(simd: S, arena: &mut Arena, operation: Operation) {
            match operation.kernel {
                $($kernel => each_vector!(simd, arena, operation, [$a, $b, $c] => $gate),)+
                SHIFT_UP => each_vector!(simd, arena, operation, [$a, $b, $c] => $a << 1),
                _ => each_vector!(simd, arena, operation, [$a, $b, $c] => $a >> 1),
            }
        }
    };
}

macro_rules! each_vector {
    ($simd:ident, $arena:ident, $operation:ident, [$a:ident, $b:ident, $c:ident] => $result:expr) => {
        for vector in 0..CHUNK / S::u64s::LEN {
            let at = |place: u16| {
                let first = usize::from(place) + vector * S::u64s::LEN;
                first..first + S::u64s::LEN
            };
            let $a = S::u64s::from_slice($simd, &$arena[at($operation.inputs[0])]);
            let $b = S::u64s::from_slice($simd, &$arena[at($operation.inputs[1])]);
            let $c = S::u64s::from_slice($simd, &$arena[at($operation.inputs[2])]);
            let _may_be_unused = ($b, $c);
            $result.store_slice(&mut $arena[at($operation.output)]);
        }
    };
}

// Up to the order of its inputs, every gate that gives 0 for three zeros. Any other is the
// complement of one of these.
kernels! { [a, b, c]
    0 => a,
    1 => a & !a,
    2 => a & b,
    3 => a | b,
    4 => a ^ b,
    5 => a & !b,
    6 => a & b & c,
    7 => a | (b & c),
    8 => a ^ (b & c),
    9 => a & (b | c),
    10 => a | b | c,
    11 => a ^ (b | c),
    12 => a & (b ^ c),
    13 => a | (b ^ c),
    14 => a ^ b ^ c,
    15 => a & !(b & c),
    16 => a & !(b | c),
    17 => a & !(b ^ c),
    18 => a & b & !c,
    19 => a | (b & !c),
    20 => a ^ (b & !c),
    21 => (a | b) & !c,
    22 => (a ^ b) & !c,
    23 => a & !(b & !c),
    24 => (a & b) ^ (a | c),
    25 => (a & b) | (a ^ c),
    26 => (a | b) & (a ^ c),
    27 => a ^ (b & (a ^ c)),
    28 => a ^ (b | (a & c)),
    29 => (a ^ b) & (a ^ c),
    30 => (a ^ b) | (a ^ c),
    31 => (a | b) & !(a ^ c),
    32 => (a ^ b) | (a & !c),
    33 => (a & !b) | (b ^ c),
    34 => a ^ ((a ^ b) & (a ^ c)),
    35 => a ^ ((a ^ b) | (a ^ c)),
    36 => a ^ ((a & b) | (b ^ c)),
    37 => a ^ ((a | b) & (b ^ c)),
    38 => (a & b) | (a ^ b ^ c),
    39 => (a & b) ^ (c & (a | b)),
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub operations: Vec<Operation>,
    #[cfg(target_arch = "x86_64")]
    native: Option<super::native::Native>,
}

impl Program {
    /// Places from `first_free` upwards hold only values on the way.
    #[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
    pub fn new(level: Level, operations: Vec<Operation>, first_free: u16) -> Self {
        Self {
            #[cfg(target_arch = "x86_64")]
            native: super::native::Native::compile(level, &operations, first_free),
            operations,
        }
    }

    /// Does the first `rows` rows, and up to a chunk more.
    pub fn run(&self, level: Level, scratch: &mut Scratch, rows: usize) {
        if self.operations.is_empty() {
            return;
        }
        #[cfg(target_arch = "x86_64")]
        if let Some(native) = &self.native {
            return native.run(scratch, rows);
        }
        dispatch!(level, simd => self.run_with(simd, scratch, rows));
    }

    #[inline(always)]
    fn run_with<S: Simd>(&self, simd: S, scratch: &mut Scratch, rows: usize) {
        for first in (0..rows).step_by(CHUNK) {
            let arena = scratch.arena_from(first);
            for &operation in &self.operations {
                execute(simd, arena, operation);
            }
        }
    }
}
