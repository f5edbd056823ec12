//! Rules as circuits, which the fast engines evaluate on many cells at once.
//!
//! A *gate* is any boolean function of three inputs, given by its truth *table* of eight bits. Such
//! a gate is one instruction on NVIDIA's GPUs and with AVX-512. A *circuit* is a list of gates, and
//! a *signal* is one of its inputs or the output of one of its gates.
//!
//! *Lowering* a rule, in `lower.rs`, poses it as a few small *problems*. A problem lists its
//! *cases*: each combination of inputs that can occur, with the outputs that it must give.
//! `build.rs` finds some circuit for a problem, and `minimise.rs` shortens it and checks it against
//! every case.

mod build;
mod expression;
mod lower;
mod minimise;
mod range;
mod truth;

pub use expression::expression;
pub use lower::{BLOCK_INPUTS, BlockInput, Line, Lowering, Partner};
pub use minimise::Cache;
pub use range::{RangeGates, answer_each_line};

use std::ops::{BitAnd, BitOr, Not};
use std::time::Duration;

/// A signal's index: the inputs come first, and each gate adds one.
pub type Signal = usize;

pub const XOR: u8 = 0x96;
pub const MAJORITY: u8 = 0xE8;
pub const FIRST_XOR_SECOND: u8 = 0x3C;
pub const FIRST_AND_SECOND: u8 = 0xC0;

/// For each input, the table of the gate that just copies it.
pub const INPUT_TABLES: [u8; 3] = [0xF0, 0xCC, 0xAA];

/// How long to look for a short circuit. The result is correct either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Effort {
    /// The first circuit that is found will do. That takes about a millisecond.
    Least,
    /// The search takes some tens of milliseconds.
    Quick,
    /// The search takes up to about half a second.
    Thorough,
}

impl Effort {
    /// An engine stops this often, to see whether a greater effort would be repaid.
    pub const TIME_BETWEEN_REVIEWS: Duration = Duration::from_millis(250);

    /// The effort that a board of this many cells is likely to repay.
    pub fn for_area(cells: u128) -> Self {
        match cells.checked_ilog2() {
            Some(26..) => Self::Thorough,
            Some(24..) => Self::Quick,
            _ => Self::Least,
        }
    }

    /// The effort that is likely to be repaid, once circuits have been running for so long.
    fn after(time: Duration) -> Self {
        match time.as_millis() {
            ..500 => Self::Least,
            500..10_000 => Self::Quick,
            _ => Self::Thorough,
        }
    }
}

/// Bit `4a + 2b + c` of the table is the output for the inputs (a, b, c).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Gate {
    pub table: u8,
    pub inputs: [Signal; 3],
}

impl Gate {
    pub fn new(table: u8, inputs: [Signal; 3]) -> Self {
        Self { table, inputs }
    }

    /// Whether the output depends on input 0, 1 or 2.
    pub fn reads(self, position: usize) -> bool {
        (self.table >> (4 >> position) ^ self.table) & !INPUT_TABLES[position] != 0
    }
}

/// A gate's output in many cases at once, given its inputs in each.
#[inline]
pub fn apply<T>(table: u8, [a, b, c]: [T; 3]) -> T
where
    T: Copy + BitAnd<Output = T> + BitOr<Output = T> + Not<Output = T>,
{
    let choose = |test: T, yes: T, no: T| test & yes | !test & no;
    let of_c = [c & !c, !c, c, c | !c];
    let pair = |index: u8| of_c[usize::from(table >> (2 * index) & 3)];
    choose(a, choose(b, pair(3), pair(2)), choose(b, pair(1), pair(0)))
}

#[derive(Clone, Debug)]
pub struct Circuit {
    pub inputs: usize,
    /// Each gate reads only the inputs and the gates before it.
    pub gates: Vec<Gate>,
    pub outputs: Vec<Signal>,
}

impl Circuit {
    /// Computes the outputs. `gate` computes one gate from its table and inputs, on values of any
    /// type: bits, or the variables of code that is being generated.
    pub fn run<T: Clone>(&self, inputs: &[T], gate: impl FnMut(u8, [T; 3]) -> T) -> Vec<T> {
        let signals = self.signals(inputs, gate);
        self.outputs.iter().map(|&output| signals[output].clone()).collect()
    }

    fn signals<T: Clone>(&self, inputs: &[T], mut gate: impl FnMut(u8, [T; 3]) -> T) -> Vec<T> {
        let mut signals = Vec::with_capacity(self.inputs + self.gates.len() + 4);
        signals.extend_from_slice(&inputs[..self.inputs]);
        for Gate { table, inputs } in &self.gates {
            signals.push(gate(*table, inputs.map(|input| signals[input].clone())));
        }
        signals
    }

    /// The same circuit without the gates that no output depends on. This also sorts the gates, so
    /// those of `self` may be in any order.
    fn pruned(&self) -> Self {
        let (mut gates, mut renumbered) = (Vec::new(), vec![None; self.gates.len()]);
        let keep = |&output| self.keep(output, &mut renumbered, &mut gates);
        let outputs = self.outputs.iter().map(keep).collect();
        Self { inputs: self.inputs, gates, outputs }
    }

    /// Appends to `kept` the gates that `signal` depends on, and returns its new index.
    fn keep(
        &self,
        signal: Signal,
        renumbered: &mut [Option<Signal>],
        kept: &mut Vec<Gate>,
    ) -> Signal {
        let Some(index) = signal.checked_sub(self.inputs) else { return signal };
        if let Some(known) = renumbered[index] {
            return known;
        }
        let gate = self.gates[index];
        let passed_on = INPUT_TABLES.iter().position(|&table| table == gate.table);
        let signal = if let Some(position) = passed_on {
            self.keep(gate.inputs[position], renumbered, kept)
        } else {
            // An input that the gate ignores is replaced by one that it reads, and keeps no gate alive.
            let read = [0, 1, 2].map(|at| gate.reads(at).then_some(gate.inputs[at]));
            let stand_in = read.into_iter().flatten().next().unwrap_or(0);
            let inputs = read.map(|input| self.keep(input.unwrap_or(stand_in), renumbered, kept));
            kept.push(Gate { inputs, ..gate });
            self.inputs + kept.len() - 1
        };
        *renumbered[index].insert(signal)
    }

    /// What the search minimises: first the gates, and then the operators that they take on
    /// hardware without three-input gates.
    fn cost(&self) -> (usize, usize) {
        (self.gates.len(), self.gates.iter().map(|gate| expression::operators(gate.table)).sum())
    }
}
