//! The interpreter and the JIT compute the circuits that the assembler is given.

use super::assembler::{Assembler, Value};
use super::buffer::OPERATION_ROWS;
use super::operation::{Operation, SHIFT_DOWN};
use super::program::Program;
use super::scratch::{Scratch, place_of};
use super::simd_levels;
use super::slab::STRANDS;
use crate::rule::circuit::{Circuit, Gate, INPUT_TABLES, XOR, apply};
use fearless_simd::Level;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const ROWS: usize = 2 * OPERATION_ROWS;
type Words = [u64; ROWS];

/// Runs the program that `build` describes at every SIMD level, and compares its output with `wanted`.
/// Each input has a strand of its own.
fn check(inputs: &[Words], wanted: Words, build: impl Fn(&mut Assembler, &[Value]) -> Value) {
    let last = inputs.len().div_ceil(STRANDS);
    for (name, level) in simd_levels() {
        let (mut assembler, mut scratch) = (Assembler::default(), Scratch::default());
        scratch.grow_to(last + 1);
        let load = |(index, words): (usize, &Words)| {
            scratch.buffers[index / STRANDS].0[index % STRANDS][..ROWS].copy_from_slice(words);
            assembler.load(place_of(index / STRANDS, index % STRANDS, 0))
        };
        let loaded: Vec<_> = inputs.iter().enumerate().map(load).collect();
        let output = build(&mut assembler, &loaded);
        assembler.store(output, place_of(last, 0, 0));
        let program = assembler.finish(level, last + 1);
        #[cfg(target_arch = "x86_64")]
        assert_eq!(program.machine_code.is_some(), level.as_avx2().is_some(), "{name}");
        program.run(level, &mut scratch, ROWS);
        assert_eq!(scratch.buffers[last].0[0][..ROWS], wanted, "{name}");
    }
}

fn repeated(byte: u8) -> Words {
    [u64::from_ne_bytes([byte; 8]); ROWS]
}

#[test]
fn every_gate_gives_its_truth_table() {
    let inputs = INPUT_TABLES.map(repeated);
    for table in 0..=255 {
        // An odd table gives 1 for three zeros, so only its complement can be stored.
        let (last, wanted) = if table % 2 == 0 { (0xF0, table) } else { (0x0F, !table) };
        check(&inputs, repeated(wanted), |assembler, loaded| {
            let gate = assembler.gate(table, [loaded[0], loaded[1], loaded[2]]);
            assembler.gate(last, [gate; 3])
        });
    }
}

#[test]
fn shifts_move_bits_within_each_word() {
    let words: Words = std::array::from_fn(|row| u64::MAX - row as u64);
    check(&[words], words.map(|word| word << 1), |it, loaded| it.shift(loaded[0], true));
    check(&[words], words.map(|word| word >> 1), |it, loaded| it.shift(loaded[0], false));
}

/// Places of 16 bits would reach only 221 strands, or 2,048 temporaries, or 16,384 spilled registers.
#[test]
fn a_circuit_may_have_any_number_of_inputs_and_live_values() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for (inputs, live) in [(24, 50), (24, 400), (300, 100), (24, 20_000)] {
        let mut random_gate = |signals: usize| {
            Gate::new(random.random::<u8>() & !1, [(); 3].map(|()| random.random_range(..signals)))
        };
        let mut gates: Vec<_> = (inputs..inputs + live).map(&mut random_gate).collect();
        // These gates add up all signals at the end, which keeps each one live until then.
        for signal in 0..inputs + live {
            gates.push(Gate::new(XOR, [inputs + gates.len() - 1, signal, 0]));
        }
        let circuit = Circuit { inputs, outputs: vec![inputs + gates.len() - 1], gates };
        let words: Vec<Words> = (0..inputs).map(|_| [(); ROWS].map(|()| random.random())).collect();
        let wanted = std::array::from_fn(|row| {
            circuit.run(&words.iter().map(|words| words[row]).collect::<Vec<_>>(), apply)[0]
        });
        check(&words, wanted, |assembler, loaded| assembler.circuit(&circuit, loaded)[0]);
    }
}

#[test]
#[should_panic(expected = "out of empty space")]
fn a_circuit_that_fills_empty_space_is_refused() {
    check(&[repeated(0)], repeated(0xFF), |it, loaded| it.gate(0x0F, [loaded[0]; 3]));
}

/// These programs mix shifts and stores with far more live values than there are registers.
#[test]
fn the_jit_does_what_the_interpreter_does() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let first_temporary = place_of(8, 0, 0);
    for _ in 0..20 {
        let mut places: Vec<_> = (0..24).map(|index| place_of(0, index / 3, index % 3)).collect();
        let operation = |index: usize| {
            let inputs = [(); 3].map(|()| places[random.random_range(..places.len())]);
            let output = match index % 8 {
                7 => place_of(1, index / 8, 0),
                _ => place_of(8, 0, index * OPERATION_ROWS),
            };
            places.push(output);
            Operation { opcode: random.random_range(..=SHIFT_DOWN), inputs, output }
        };
        let operations: Vec<_> = (0..400).map(operation).collect();
        let start: Vec<u64> = (0..place_of(1, 0, 0)).map(|_| random.random()).collect();
        let run = |level| {
            let mut scratch = Scratch::default();
            scratch.grow_to(8);
            scratch.words()[..start.len()].copy_from_slice(&start);
            Program::new(level, operations.clone(), first_temporary).run(level, &mut scratch, ROWS);
            scratch.words()[..first_temporary as usize].to_vec()
        };
        let interpreted = run(Level::fallback());
        for (name, level) in simd_levels() {
            assert!(run(level) == interpreted, "{name}");
        }
    }
}
