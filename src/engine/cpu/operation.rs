//! The instruction set of a program, and its interpreter.
//!
//! An *operation* reads three places of the scratch space and writes one. Its *opcode* names a gate of
//! three inputs, or a shift by one bit.

use super::buffer::OPERATION_ROWS;
use super::scratch::Place;
use fearless_simd::prelude::*;

/// Its places are those of the first row. For later rows, all four move on by a word each.
#[derive(Clone, Copy, Debug)]
pub struct Operation {
    pub opcode: u8,
    pub inputs: [Place; 3],
    pub output: Place,
}

pub const COPY: u8 = 0;
/// The gates before this one read at most two inputs.
#[cfg(target_arch = "x86_64")]
pub const FIRST_OF_THREE_INPUTS: u8 = 6;
/// Moves each bit of the first input to the next higher one.
pub const SHIFT_UP: u8 = 40;
pub const SHIFT_DOWN: u8 = 41;

macro_rules! opcodes {
    ([$a:ident, $b:ident, $c:ident] $($opcode:literal => $gate:expr,)+) => {
        /// The truth table of each opcode that is a gate, as in a [`Gate`](crate::rule::circuit::Gate).
        pub const TABLES: [u8; SHIFT_UP as usize] = {
            let [$a, $b, $c] = crate::rule::circuit::INPUT_TABLES;
            [$($gate),+]
        };

        /// Computes a gate on values of any type. AVX2 has AND-NOT but no NOT, so these bounds allow a
        /// complement only as the right operand of `&`. A gate that breaks this does not compile.
        #[cfg(target_arch = "x86_64")]
        pub fn evaluate<V, Complement>(opcode: u8, [$a, $b, $c]: [V; 3]) -> V
        where
            V: Copy + std::ops::Not<Output = Complement> + std::ops::BitAnd<Complement, Output = V>,
            V: std::ops::BitAnd<Output = V> + std::ops::BitOr<Output = V> + std::ops::BitXor<Output = V>,
        {
            match opcode {
                $($opcode => $gate,)+
                _ => unreachable!("opcode {opcode} is no gate"),
            }
        }

        /// Does an operation on the first [`OPERATION_ROWS`] rows.
        #[inline(always)]
        pub fn execute<S: Simd>(simd: S, words: &mut [u64], operation: Operation) {
            match operation.opcode {
                $($opcode => each_vector!(simd, words, operation, [$a, $b, $c] => $gate),)+
                SHIFT_UP => each_vector!(simd, words, operation, [$a, $b, $c] => $a << 1),
                _ => each_vector!(simd, words, operation, [$a, $b, $c] => $a >> 1),
            }
        }
    };
}

macro_rules! each_vector {
    ($simd:ident, $words:ident, $operation:ident, [$a:ident, $b:ident, $c:ident] => $result:expr) => {
        for vector in 0..OPERATION_ROWS / S::u64s::LEN {
            // Slicing in two steps lets the compiler check the bounds once, and not for each vector.
            let rows = |place: Place| place as usize..place as usize + OPERATION_ROWS;
            let lanes = || vector * S::u64s::LEN..(vector + 1) * S::u64s::LEN;
            let $a = S::u64s::from_slice($simd, &$words[rows($operation.inputs[0])][lanes()]);
            let $b = S::u64s::from_slice($simd, &$words[rows($operation.inputs[1])][lanes()]);
            let $c = S::u64s::from_slice($simd, &$words[rows($operation.inputs[2])][lanes()]);
            let _may_be_unused = ($b, $c);
            $result.store_slice(&mut $words[rows($operation.output)][lanes()]);
        }
    };
}

// Up to the order of the inputs, these are all the gates that give 0 for three zeros. Any other gate
// is the complement of one of these.
opcodes! { [a, b, c]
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
