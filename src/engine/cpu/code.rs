//! A rule as programs on the windows of the scratch space.
//!
//! There are two *sides* of windows, with one for each plane. A generation reads one side and
//! writes the other. After them comes a window for each sense's marks.

use super::assembler::{Assembler, Value};
use super::program::Program;
use super::slab::STRANDS;
use super::window::Scratch;
use crate::rule::Kind;
use crate::rule::circuit::{
    BLOCK_INPUTS, BlockInput, FIRST_AND_SECOND, FIRST_XOR_SECOND, Lowering, MAJORITY, Partner, XOR,
};
use fearless_simd::Level;

pub struct Code {
    planes: usize,
    level: Level,
    /// For each side: fills the windows of marks.
    pub marking: [Program; 2],
    /// For each side and sense: the window that then holds its marks, which may be a plane's own.
    pub marks: [Vec<usize>; 2],
    /// For an even and an odd generation, and each side. A rule of range 1 loses a row at each
    /// end, and moves up by one. Any other finds its answers in [`Code::answers`].
    pub steps: [[Program; 2]; 2],
}

/// A strand's cells with those above and below them, and then the two bits of their sum.
pub type Line = [Value; 5];

impl Code {
    pub fn new(lowering: Lowering, level: Level) -> Self {
        let planes = lowering.transition.planes();
        let (marking, marks, steps) = Default::default();
        let mut code = Self { planes, level, marking, marks, steps };
        for side in 0..2 {
            (code.marking[side], code.marks[side]) = code.assemble_marking(lowering, side);
            code.steps[0][side] = code.assemble_step(lowering, side, false);
            code.steps[1][side] = match lowering.transition.alternates() {
                true => code.assemble_step(lowering, side, true),
                false => code.steps[0][side].clone(),
            };
        }
        code
    }

    /// The window for the answers of a rule that counts further.
    pub fn answers(&self) -> usize {
        2 * self.planes + 1
    }

    fn first_free_place(&self) -> u16 {
        Scratch::place(2 * self.planes + 2, 0, 0)
    }

    fn load_state(
        &self,
        assembler: &mut Assembler,
        side: usize,
        strand: usize,
        row: usize,
    ) -> Vec<Value> {
        let windows = side * self.planes..(side + 1) * self.planes;
        windows.map(|window| assembler.load(Scratch::place(window, strand, row))).collect()
    }

    fn assemble_marking(&self, lowering: Lowering, side: usize) -> (Program, Vec<usize>) {
        let mut assembler = Assembler::default();
        let window_of = |sense: usize| {
            let circuit = lowering.counted(sense);
            if circuit.gates.is_empty() {
                return side * self.planes + circuit.outputs[0];
            }
            let window = 2 * self.planes + sense;
            for strand in 0..STRANDS {
                let state = self.load_state(&mut assembler, side, strand, 0);
                let marks = assembler.circuit(&circuit, &state)[0];
                assembler.store(marks, Scratch::place(window, strand, 0));
            }
            window
        };
        let windows = (0..lowering.transition.test_count()).map(window_of).collect();
        (assembler.finish(self.level, self.first_free_place()), windows)
    }

    fn assemble_step(&self, lowering: Lowering, side: usize, is_odd: bool) -> Program {
        let (mut assembler, update) = (Assembler::default(), lowering.update());
        let (own_row, tests) = match lowering.transition.kind() {
            Kind::Block(tests) => (1, tests.iter().map(Some).collect()),
            Kind::Range(_) => (0, vec![None]),
        };
        let circuits = [Partner::Right, Partner::Left].map(|partner| {
            let answer = |test| lowering.answer(test, is_odd, partner);
            tests.iter().map(|test| test.map(answer)).collect::<Vec<_>>()
        });
        for strand in 0..STRANDS {
            let mut inputs = self.load_state(&mut assembler, side, strand, own_row);
            for (circuit, &marks) in circuits[strand % 2].iter().zip(&self.marks[side]) {
                inputs.push(match circuit {
                    Some(circuit) => {
                        // An even strand's partner is the one to its right.
                        let towards = if strand % 2 == 0 { 1 } else { -1 };
                        let lines = [0, towards, -towards]
                            .map(|step| line(&mut assembler, marks, strand as isize + step));
                        let block = block_inputs(&mut assembler, lines, strand % 2);
                        assembler.circuit(circuit, &block)[0]
                    }
                    None => assembler.load(Scratch::place(self.answers(), strand, 0)),
                });
            }
            for (plane, bit) in assembler.circuit(&update, &inputs).into_iter().enumerate() {
                assembler.store(bit, Scratch::place((1 - side) * self.planes + plane, strand, 0));
            }
        }
        assembler.finish(self.level, self.first_free_place())
    }
}

/// The strands beside the first and the last are each other's, one bit along.
fn line(assembler: &mut Assembler, window: usize, strand: isize) -> Line {
    let source = strand.rem_euclid(STRANDS as isize) as usize;
    let cells = [0, 1, 2].map(|row| assembler.load(Scratch::place(window, source, row)));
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

/// Takes the own, the near and the far line. Partners that put the same one `first` share their sum.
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
