//! A rule as a circuit of three-input gates, which is what a GPU executes in one instruction each.
//!
//! The circuit sees a cell's 3x3 block as two sums. Two of the block's rows, the cell's own among
//! them, add up to `pair` (0 to 6, three bits), and the other row to `third` (0 to 3, two bits).
//! Two cells that lie one above the other share their `pair`.

use super::Transition;
use super::minimise::minimise;

/// A signal's index: the inputs come first, and each gate adds one.
pub type Signal = usize;

/// A signal's value in each of the 64 cases of the inputs. Bit `i` of a case is input `i`.
pub type Truth = u64;

pub const INPUTS: usize = 6;
const PAIR: [Signal; 3] = [0, 1, 2];
const THIRD: [Signal; 2] = [3, 4];
const CELL: Signal = 5;

pub const INPUT_TRUTHS: [Truth; INPUTS] = [
    0xAAAA_AAAA_AAAA_AAAA,
    0xCCCC_CCCC_CCCC_CCCC,
    0xF0F0_F0F0_F0F0_F0F0,
    0xFF00_FF00_FF00_FF00,
    0xFFFF_0000_FFFF_0000,
    0xFFFF_FFFF_0000_0000,
];

/// Bit `4a + 2b + c` of the table is the output for the inputs (a, b, c).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gate {
    pub table: u8,
    pub inputs: [Signal; 3],
}

impl Gate {
    pub fn evaluate(self, signals: &[Truth]) -> Truth {
        let rows = minterms(self.inputs.map(|input| signals[input]));
        (0..8).filter(|row| self.table >> row & 1 == 1).fold(0, |truth, row| truth | rows[row])
    }
}

/// The cases that select each row of a gate's table.
pub fn minterms([a, b, c]: [Truth; 3]) -> [Truth; 8] {
    let literal = |truth: Truth, wanted: usize| if wanted == 0 { !truth } else { truth };
    std::array::from_fn(|row| literal(a, row & 4) & literal(b, row & 2) & literal(c, row & 1))
}

/// Gates in an order in which they can be evaluated. The last gives the cell's next state.
#[derive(Clone, Debug)]
pub struct Circuit {
    pub gates: Vec<Gate>,
}

impl Circuit {
    /// A short circuit for the rule, the same on every call.
    pub fn new(transition: Transition) -> Self {
        minimise(Self::from_definition(transition), possible_cases())
    }

    /// Adds up the block, and looks the total up in the rule.
    fn from_definition(transition: Transition) -> Self {
        const XOR: u8 = 0x96;
        const MAJORITY: u8 = 0xE8;
        const FIRST_XOR_SECOND: u8 = 0x3C;
        const FIRST_AND_SECOND: u8 = 0xC0;
        const IF_THEN_ELSE: u8 = 0xCA;

        let mut gates = Vec::new();
        let mut gate = |table, inputs| {
            gates.push(Gate { table, inputs });
            INPUTS + gates.len() - 1
        };
        let ones = gate(FIRST_XOR_SECOND, [PAIR[0], THIRD[0], THIRD[0]]);
        let carry = gate(FIRST_AND_SECOND, [PAIR[0], THIRD[0], THIRD[0]]);
        let twos = gate(XOR, [PAIR[1], THIRD[1], carry]);
        let carry = gate(MAJORITY, [PAIR[1], THIRD[1], carry]);

        let [below_four, below_eight, from_eight] = [0, 4, 8].map(|base| {
            let lives = |row: u32| {
                let alive = row & 1;
                transition.next(alive == 1, (base + row / 2).saturating_sub(alive))
            };
            let table = (0..8).filter(|&row| lives(row)).fold(0, |table, row| table | 1 << row);
            gate(table, [twos, ones, CELL])
        });
        let without_carry = gate(IF_THEN_ELSE, [PAIR[2], below_eight, below_four]);
        let with_carry = gate(IF_THEN_ELSE, [PAIR[2], from_eight, below_eight]);
        gate(IF_THEN_ELSE, [carry, with_carry, without_carry]);
        Self { gates }
    }

    /// The truth of every signal.
    pub fn evaluate(&self) -> Vec<Truth> {
        let mut signals = INPUT_TRUTHS.to_vec();
        for gate in &self.gates {
            signals.push(gate.evaluate(&signals));
        }
        signals
    }
}

/// Whether the cell lives and how many of its neighbours do, if the case can occur.
fn neighbourhood(case: u32) -> Option<(bool, u32)> {
    let (pair, third, cell) = (case & 7, case >> THIRD[0] & 3, case >> CELL);
    let others = pair.checked_sub(cell).filter(|&others| others <= 5)?;
    Some((cell == 1, others + third))
}

fn possible_cases() -> Truth {
    (0..64).filter(|&case| neighbourhood(case).is_some()).fold(0, |cases, case| cases | 1 << case)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rule;

    fn assert_computes(circuit: &Circuit, transition: Transition) {
        let output = *circuit.evaluate().last().unwrap();
        for block in 0..512_u32 {
            let (pair, third, cell) = (block & 63, block >> 6, block >> 1 & 1);
            let case = pair.count_ones() | third.count_ones() << 3 | cell << 5;
            let wanted = transition.next(cell == 1, block.count_ones() - cell);
            assert_eq!(output >> case & 1 == 1, wanted, "{transition} on {block:09b}");
        }
    }

    #[test]
    fn circuits_compute_their_rules() {
        for index in (0..1 << 17).step_by(1021).chain([(1 << 17) - 1]) {
            let transition =
                Transition { birth: (index as u16 & 255) << 1, survival: (index >> 8) as u16 };
            assert_computes(&Circuit::from_definition(transition), transition);
            assert_computes(&Circuit::new(transition), transition);
        }
    }

    #[test]
    fn well_known_rules_get_short_circuits() {
        for (rule, most_gates) in [("HighLife", 5), ("Day & Night", 6), ("Seeds", 4)] {
            let gates = Circuit::new(rule.parse::<Rule>().unwrap().transition()).gates.len();
            assert!(gates <= most_gates, "{rule} has {gates} gates");
        }
    }
}
