//! Rules as circuits of three-input gates, which both fast engines evaluate on many cells at once.
//! Such a gate is one instruction on NVIDIA's GPUs and with AVX-512.
//!
//! `lower.rs` poses a rule as a few small problems, `build.rs` finds some circuit for each, and
//! `minimise.rs` shortens it.

mod build;
mod lower;
mod minimise;
mod spelling;
mod truth;

pub use lower::{BLOCK_INPUTS, BlockInput, Cache, Line, Lowering, Partner};
pub use spelling::spelling;

use std::ops::{BitAnd, BitOr, Not};

/// A signal's index: the inputs come first, and each gate adds one.
pub type Signal = usize;

pub const XOR: u8 = 0x96;
pub const MAJORITY: u8 = 0xE8;
pub const FIRST_XOR_SECOND: u8 = 0x3C;
pub const FIRST_AND_SECOND: u8 = 0xC0;

/// The table of the gate that passes on each of its inputs.
pub const INPUT_TABLES: [u8; 3] = [0xF0, 0xCC, 0xAA];

/// How long to look for a short circuit. The result is correct either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Effort {
    /// Some tens of milliseconds.
    Quick,
    /// Up to about half a second.
    Thorough,
}

impl Effort {
    /// The effort that a board of this many cells is likely to repay.
    pub fn for_area(cells: u128) -> Self {
        if cells >= 1 << 26 { Self::Thorough } else { Self::Quick }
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

    /// Whether the output depends on the input at this place.
    pub fn reads(self, place: usize) -> bool {
        (self.table >> (4 >> place) ^ self.table) & !INPUT_TABLES[place] != 0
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
    /// In an order in which they can be evaluated.
    pub gates: Vec<Gate>,
    pub outputs: Vec<Signal>,
}

impl Circuit {
    /// Gives the outputs, in whatever form `gate` computes a gate from its table and inputs.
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

    /// Without the gates that no output depends on. Those of `self` may be in any order.
    fn pruned(&self) -> Self {
        let mut kept = Self { inputs: self.inputs, gates: Vec::new(), outputs: Vec::new() };
        let mut renumbered = vec![None; self.gates.len()];
        kept.outputs = self
            .outputs
            .iter()
            .map(|&output| self.keep(output, &mut renumbered, &mut kept.gates))
            .collect();
        kept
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
        let signal = if let Some(place) = passed_on {
            self.keep(gate.inputs[place], renumbered, kept)
        } else {
            let stand_in =
                (0..3).find(|&place| gate.reads(place)).map_or(0, |place| gate.inputs[place]);
            let inputs = [0, 1, 2]
                .map(|place| if gate.reads(place) { gate.inputs[place] } else { stand_in });
            let inputs = inputs.map(|input| self.keep(input, renumbered, kept));
            kept.push(Gate { inputs, ..gate });
            self.inputs + kept.len() - 1
        };
        *renumbered[index].insert(signal)
    }

    /// Gates come first, and then the operators that they take where there are only simpler ones.
    fn cost(&self) -> (usize, usize) {
        (self.gates.len(), self.gates.iter().map(|gate| spelling::operators(gate.table)).sum())
    }
}
