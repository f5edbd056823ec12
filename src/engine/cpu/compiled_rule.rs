//! A rule as programs on the buffers of the scratch space.
//!
//! A *bank* is a buffer for each plane. There are two banks, and a generation reads one and writes
//! the other. The buffers come in this order:
//!
//! ```text
//! bank 0 | bank 1 | each test's counted cells | the answers of a range test | temporaries
//! ```

use super::assembler::{Assembler, Value};
use super::program::Program;
use super::range_gates;
use super::scratch::place_of;
use super::slab::STRANDS;
use crate::rule::Kind;
use crate::rule::circuit::{
    BLOCK_INPUTS, BlockInput, FIRST_AND_SECOND, FIRST_XOR_SECOND, Lowering, MAJORITY, Partner, XOR,
};
use fearless_simd::Level;

pub struct CompiledRule {
    pub planes: usize,
    /// The number of sets of counted states.
    sets: usize,
    level: Level,
    pub range: usize,
    /// For each bank, the program that finds the cells which each test counts.
    pub find_counted: [Program; 2],
    /// For each bank and test, the buffer that then holds the counted cells. In a rule such as
    /// HighLife that is the plane itself.
    pub counted_buffers: [Vec<usize>; 2],
    /// The program for one generation, by the generation's parity and then by the bank that it
    /// reads. It loses as many rows as the range at each end, and moves the others up by that many. For a
    /// range rule that does not suit gates the rows stay, and the answers must already be in [`Self::answers_buffer`].
    pub steps: [[Program; 2]; 2],
}

/// The cells above, the cells of a strand, the cells below, and then the two bits of their sum.
pub type Line = [Value; 5];

impl CompiledRule {
    pub fn new(lowering: Lowering, level: Level) -> Self {
        let (planes, sets) =
            (lowering.transition.planes(), lowering.transition.counted_sets().len());
        let range = lowering.transition.range() as usize;
        let mut rule = Self {
            planes,
            sets,
            level,
            range,
            find_counted: Default::default(),
            counted_buffers: Default::default(),
            steps: Default::default(),
        };
        for bank in 0..2 {
            (rule.find_counted[bank], rule.counted_buffers[bank]) =
                rule.assemble_find_counted(lowering, bank);
            rule.steps[0][bank] = rule.assemble_step(lowering, bank, false);
            rule.steps[1][bank] = match lowering.transition.alternates() {
                true => rule.assemble_step(lowering, bank, true),
                false => rule.steps[0][bank].clone(),
            };
        }
        rule
    }

    pub fn answers_buffer(&self) -> usize {
        2 * self.planes + self.sets
    }

    /// The number of buffers before the temporaries.
    pub fn buffers(&self) -> usize {
        self.answers_buffer() + 1
    }

    fn load_state(
        &self,
        assembler: &mut Assembler,
        bank: usize,
        strand: usize,
        row: usize,
    ) -> Vec<Value> {
        let buffers = bank * self.planes..(bank + 1) * self.planes;
        buffers.map(|buffer| assembler.load(place_of(buffer, strand, row))).collect()
    }

    fn assemble_find_counted(&self, lowering: Lowering, bank: usize) -> (Program, Vec<usize>) {
        let mut assembler = Assembler::default();
        let buffer_of = |test: usize| {
            let circuit = lowering.counted(test);
            if circuit.gates.is_empty() {
                return bank * self.planes + circuit.outputs[0];
            }
            let buffer = 2 * self.planes + test;
            for strand in 0..STRANDS {
                let state = self.load_state(&mut assembler, bank, strand, 0);
                let counted = assembler.circuit(&circuit, &state)[0];
                assembler.store(counted, place_of(buffer, strand, 0));
            }
            buffer
        };
        let buffers = (0..self.sets).map(buffer_of).collect();
        (assembler.finish(self.level, self.buffers()), buffers)
    }

    fn assemble_step(&self, lowering: Lowering, bank: usize, is_odd: bool) -> Program {
        let (mut assembler, update) = (Assembler::default(), lowering.update());
        let counted = &self.counted_buffers[bank];
        // Each strand is finished as soon as its answers are known, which keeps few values in registers.
        let finish =
            |assembler: &mut Assembler, strand: usize, own_row: usize, answers: &[Value]| {
                let inputs = [&self.load_state(assembler, bank, strand, own_row), answers].concat();
                for (plane, bit) in assembler.circuit(&update, &inputs).into_iter().enumerate() {
                    assembler.store(bit, place_of((1 - bank) * self.planes + plane, strand, 0));
                }
            };
        match lowering.transition.kind() {
            Kind::Block(tests) => {
                let circuits = [Partner::Right, Partner::Left].map(|partner| {
                    tests
                        .iter()
                        .map(|test| lowering.answer(test, is_odd, partner))
                        .collect::<Vec<_>>()
                });
                for strand in 0..STRANDS {
                    // An even strand's partner is the one to its right.
                    let towards = if strand % 2 == 0 { 1 } else { -1 };
                    let answer = |(circuit, &counted)| {
                        let lines = [0, towards, -towards]
                            .map(|step| line(&mut assembler, counted, strand as isize + step));
                        let block = block_inputs(&mut assembler, lines, strand % 2);
                        assembler.circuit(circuit, &block)[0]
                    };
                    let answers: Vec<_> =
                        circuits[strand % 2].iter().zip(counted).map(answer).collect();
                    finish(&mut assembler, strand, 1, &answers);
                }
            }
            Kind::Range(test) if range_gates::suit(test) => {
                range_gates::answer_each_strand(
                    &mut assembler,
                    (test, is_odd),
                    counted[0],
                    &|assembler, strand, answer| {
                        finish(assembler, strand, self.range, &[answer]);
                    },
                );
            }
            Kind::Range(_) => {
                for strand in 0..STRANDS {
                    let answer = assembler.load(place_of(self.answers_buffer(), strand, 0));
                    finish(&mut assembler, strand, 0, &[answer]);
                }
            }
            Kind::Graph(_) => unreachable!("a graph has no circuits"),
        }
        assembler.finish(self.level, self.buffers())
    }
}

/// The line of any strand from -1 to 8. Strand -1 is strand 7 shifted by a bit, and strand 8 is
/// strand 0 shifted the other way.
fn line(assembler: &mut Assembler, buffer: usize, strand: isize) -> Line {
    let source = strand.rem_euclid(STRANDS as isize) as usize;
    let cells = [0, 1, 2].map(|row| assembler.load(place_of(buffer, source, row)));
    let line = line_of(assembler, cells);
    if strand == source as isize {
        line
    } else {
        line.map(|value| assembler.shift(value, strand < 0))
    }
}

pub fn line_of(assembler: &mut Assembler, [above, own, below]: [Value; 3]) -> Line {
    let [low, high] = [XOR, MAJORITY].map(|table| assembler.gate(table, [above, own, below]));
    [above, own, below, low, high]
}

/// Makes the [`BLOCK_INPUTS`] from the own, the near and the far line. `first` says which of the
/// first two is the left one, so that both partners ask for the same gates and share their sum.
pub fn block_inputs(assembler: &mut Assembler, lines: [Line; 3], first: usize) -> Vec<Value> {
    let [[.., a_low, a_high], [.., b_low, b_high]] = [lines[first], lines[1 - first]];
    let carry = assembler.gate(FIRST_AND_SECOND, [a_low, b_low, b_low]);
    let pair = [
        assembler.gate(FIRST_XOR_SECOND, [a_low, b_low, b_low]),
        assembler.gate(XOR, [a_high, b_high, carry]),
        assembler.gate(MAJORITY, [a_high, b_high, carry]),
    ];
    let value = |input| match input {
        BlockInput::Pair(bit) => pair[bit],
        BlockInput::Sum(line, bit) => lines[line as usize][3 + bit],
        BlockInput::Cell(line, place) => lines[line as usize][place],
    };
    BLOCK_INPUTS.map(value).into()
}
