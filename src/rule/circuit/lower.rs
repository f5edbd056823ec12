//! A rule as a few circuits: two for each test, which give the counted cells and the answer, and
//! one for the next state.
//!
//! Engines see a 3x3 block as three *lines* of three cells, and add up each line once. They compute
//! a cell together with a neighbour, its *partner*, and the two share the sum of their own two
//! lines. An answer's circuit may read those sums as well as the nine cells. With the partner to
//! the right, the lines are columns:
//!
//! ```text
//! far  own  near
//!  .    .    .
//!  .   cell partner
//!  .    .    .
//! ```

use super::minimise::Problem;
use super::{Circuit, Effort, FIRST_AND_SECOND, FIRST_XOR_SECOND, Gate, MAJORITY, XOR};
use crate::rule::block::{BLOCKS, Block, bit_at};
use crate::rule::{BlockTest, Transition};
use crate::runtime::lock;
use std::time::Duration;

/// Where a cell's partner lies. The lines run across that direction.
#[derive(Clone, Copy, Debug)]
pub enum Partner {
    Below,
    Above,
    Right,
    Left,
}

#[derive(Clone, Copy, Debug)]
pub enum Line {
    Own,
    /// The line through the partner.
    Near,
    Far,
}

#[derive(Clone, Copy, Debug)]
pub enum BlockInput {
    /// A bit of the sum of the own and the near line.
    Pair(usize),
    /// A bit of a line's sum.
    Sum(Line, usize),
    /// A line's first, middle or last cell, from the left or the top.
    Cell(Line, usize),
}

/// The inputs of an answer's circuit, in order. A totalistic test reads only the first six.
pub const BLOCK_INPUTS: [BlockInput; 18] = {
    use {BlockInput::*, Line::*};
    [
        Pair(0),
        Pair(1),
        Pair(2),
        Sum(Far, 0),
        Sum(Far, 1),
        Cell(Own, 1),
        Sum(Own, 0),
        Sum(Own, 1),
        Sum(Near, 0),
        Sum(Near, 1),
        Cell(Own, 0),
        Cell(Own, 2),
        Cell(Near, 0),
        Cell(Near, 1),
        Cell(Near, 2),
        Cell(Far, 0),
        Cell(Far, 1),
        Cell(Far, 2),
    ]
};

impl BlockInput {
    fn value(self, block: Block, partner: Partner) -> bool {
        let cell = |line: Line, position: usize| {
            let (towards, across) = ([0, 1, -1][line as usize], position as i64 - 1);
            let (dx, dy) = match partner {
                Partner::Below => (across, towards),
                Partner::Above => (across, -towards),
                Partner::Right => (towards, across),
                Partner::Left => (-towards, across),
            };
            block & bit_at(dx, dy) != 0
        };
        let sum = |line: Line| (0..3).filter(|&position| cell(line, position)).count();
        match self {
            Self::Pair(bit) => (sum(Line::Own) + sum(Line::Near)) >> bit & 1 == 1,
            Self::Sum(line, bit) => sum(line) >> bit & 1 == 1,
            Self::Cell(line, position) => cell(line, position),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Lowering<'a> {
    pub transition: &'a Transition,
    pub effort: Effort,
}

impl<'a> Lowering<'a> {
    /// With the effort that the rule's use so far has repaid.
    pub fn as_repaid(transition: &'a Transition) -> Self {
        Self::after_running(transition, Duration::ZERO)
    }

    /// The same, once an engine has run the rule's circuits for so much longer.
    pub fn after_running(transition: &'a Transition, time: Duration) -> Self {
        let mut time_in_use = lock(&transition.circuits.time_in_use);
        *time_in_use += time;
        Self { transition, effort: Effort::after(*time_in_use) }
    }

    /// The circuit from a state's bits to whether the state is in the counted set with this index.
    pub fn counted(self, set: usize) -> Circuit {
        let counted = self.transition.counted_sets()[set];
        let case = |state: u16| (state.into(), counted.contains(state as u8).into());
        let cases = (0..self.transition.states()).map(case);
        self.solve(self.transition.planes(), 1, cases.collect(), Vec::new())
    }

    /// The circuit from [`BLOCK_INPUTS`] to the test's answer.
    pub fn answer(self, test: &BlockTest, is_odd: bool, partner: Partner) -> Circuit {
        let table = &test.tables[usize::from(is_odd)];
        let inputs = if table.is_totalistic() { 6 } else { BLOCK_INPUTS.len() };
        let case = |block| {
            let values = BLOCK_INPUTS[..inputs].iter().map(|input| input.value(block, partner));
            (values.rfold(0, |bits, value| bits << 1 | u32::from(value)), table.get(block).into())
        };
        let mut cases: Vec<_> = (0..BLOCKS).map(case).collect();
        cases.sort_unstable();
        cases.dedup();
        let (carry, next_carry) = (inputs + 1, inputs + 3);
        let bits_of_the_total = vec![
            Gate::new(FIRST_XOR_SECOND, [0, 3, 3]),
            Gate::new(FIRST_AND_SECOND, [0, 3, 3]),
            Gate::new(XOR, [1, 4, carry]),
            Gate::new(MAJORITY, [1, 4, carry]),
            Gate::new(FIRST_XOR_SECOND, [2, next_carry, next_carry]),
        ];
        self.solve(inputs, 1, cases, bits_of_the_total)
    }

    /// The circuit from a state's bits, followed by each test's answer, to the next state's bits.
    pub fn update(self) -> Circuit {
        let (planes, tests) = (self.transition.planes(), self.transition.test_count());
        let cases = (0..u32::from(self.transition.states())).flat_map(|state| {
            let next = move |answers: u32| self.transition.next(state as u8, answers as usize);
            (0..1 << tests).map(move |answers| (answers << planes | state, next(answers).into()))
        });
        let inputs = planes + tests;
        // These hints help rules such as Generations, in which a state counts upwards.
        let carries_of_a_counter = (1..planes).map(|plane| {
            let carry = if plane == 1 { 0 } else { inputs + plane - 2 };
            Gate::new(FIRST_AND_SECOND, [carry, plane, plane])
        });
        self.solve(inputs, planes, cases.collect(), carries_of_a_counter.collect())
    }

    fn solve(
        self,
        inputs: usize,
        outputs: usize,
        cases: Vec<(u32, u32)>,
        hints: Vec<Gate>,
    ) -> Circuit {
        let problem = Problem { inputs, outputs, cases, hints, effort: self.effort };
        let mut cache = lock(&self.transition.circuits.solved);
        cache.entry(problem).or_insert_with_key(Problem::solve).clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rule;
    use crate::rule::circuit::apply;
    use crate::rule::tests::{any_spelling, block_tests};
    use proptest::prelude::*;

    fn evaluate(circuit: &Circuit, inputs: impl Iterator<Item = bool>) -> u8 {
        let outputs = circuit.run(&inputs.collect::<Vec<_>>(), apply);
        outputs.into_iter().rfold(0, |bits, output| bits << 1 | u8::from(output))
    }

    fn check_circuits(spelling: &str, effort: Effort, is_odd: bool, side: usize) {
        let rule: Rule = spelling.parse().unwrap();
        let transition = rule.transition();
        let lowering = Lowering { transition, effort };
        let partner = [Partner::Below, Partner::Above, Partner::Right, Partner::Left][side];
        let bits = |value: usize| (0..10).map(move |bit| value >> bit & 1 == 1);
        let (states, update) = (0..usize::from(rule.states()), lowering.update());
        for (set, counted) in transition.counted_sets().into_iter().enumerate() {
            let circuit = lowering.counted(set);
            for state in states.clone() {
                assert_eq!(evaluate(&circuit, bits(state)) == 1, counted.contains(state as u8));
            }
        }
        for test in block_tests(transition) {
            let answer = lowering.answer(test, is_odd, partner);
            for block in 0..BLOCKS {
                let inputs = BLOCK_INPUTS.iter().map(|input| input.value(block, partner));
                let wanted = test.tables[usize::from(is_odd)].get(block);
                assert_eq!(evaluate(&answer, inputs) == 1, wanted);
            }
        }
        for state in states {
            for answers in 0..1 << transition.test_count() {
                let inputs = bits(answers << transition.planes() | state);
                assert_eq!(evaluate(&update, inputs), transition.next(state as u8, answers));
            }
        }
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(30))]

        #[test]
        fn circuits_compute_their_rules(spelling in any_spelling(), is_odd: bool, side in 0..4_usize) {
            check_circuits(&spelling, Effort::Least, is_odd, side);
            check_circuits(&spelling, Effort::Quick, is_odd, side);
        }
    }

    #[test]
    fn the_thorough_circuits_of_large_boards_compute_their_rules() {
        assert_eq!(Effort::for_area(8192 * 8192), Effort::Thorough);
        for (side, rule) in ["HighLife", "tlife", "B013/S2", "345/2/6"].into_iter().enumerate() {
            check_circuits(rule, Effort::Thorough, true, side);
        }
    }

    #[test]
    fn well_known_rules_get_short_circuits() {
        for (name, max_gates) in [("HighLife", 5), ("Day & Night", 6), ("Seeds", 4), ("tlife", 12)]
        {
            let rule: Rule = name.parse().unwrap();
            let lowering = Lowering { transition: rule.transition(), effort: Effort::Quick };
            let test = &block_tests(rule.transition())[0];
            let gates = lowering.answer(test, false, Partner::Below).gates.len();
            assert!(gates <= max_gates, "{name} has {gates} gates");
        }
    }
}
