//! Shortening a circuit by a random walk among the circuits that compute the same thing.
//!
//! A move picks a gate, finds the cases in which an output depends on it, and rebuilds it from any
//! three other signals that can give the same values there. Gates that nothing reads any more are
//! dropped. Every circuit on the way is correct, so the length of the walk decides only how short
//! the result is.

use super::build::Builder;
use super::truth::{Goal, Truth};
use super::{Circuit, Effort, Gate, Signal, apply};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Duration;

/// Each move may also read this many new random gates, which lets the walk leave a local minimum.
const SPARE_GATES: usize = 2;
/// A move that adds gates is accepted with this probability, divided by the number of gates.
const CHANCE_TO_GROW: f64 = 0.4;

/// What a circuit must compute.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Problem {
    pub inputs: usize,
    pub outputs: usize,
    /// The input bits and the output bits of each case that can occur. There are at most 512.
    pub cases: Vec<(u32, u32)>,
    /// Gates that are likely to help.
    pub hints: Vec<Gate>,
    pub effort: Effort,
}

/// What is known about the circuits of one rule.
#[derive(Default)]
pub struct Cache {
    pub(super) solved: Mutex<HashMap<Problem, Circuit>>,
    /// How long engines have been running them.
    pub(super) time_in_use: Mutex<Duration>,
}

impl Problem {
    /// A short circuit, the same on every call.
    pub fn solve(&self) -> Circuit {
        let circuit =
            if self.cases.len() <= 64 { self.solve_in::<1>() } else { self.solve_in::<8>() };
        // The search is random, so no test has seen the circuit of every rule. A wrong one must not run.
        assert!(self.is_solved_by(&circuit), "the circuit that was found is not that of the rule");
        circuit
    }

    fn is_solved_by(&self, circuit: &Circuit) -> bool {
        self.cases.iter().all(|&(inputs, wanted)| {
            let bits: Vec<_> = (0..self.inputs).map(|bit| inputs >> bit & 1 == 1).collect();
            let outputs = circuit.run(&bits, apply);
            outputs.into_iter().rfold(0, |all, output| all << 1 | u32::from(output)) == wanted
        })
    }

    fn solve_in<const W: usize>(&self) -> Circuit {
        let column = |bit: usize, side: fn(&(u32, u32)) -> u32| {
            Truth::<W>::new(self.cases.iter().map(|case| side(case) >> bit & 1 == 1))
        };
        let possible = column(0, |_| 1);
        let inputs: Vec<_> = (0..self.inputs).map(|bit| column(bit, |case| case.0)).collect();
        let goals: Vec<_> =
            (0..self.outputs).map(|bit| Goal::new(column(bit, |case| case.1), possible)).collect();
        let hints = Circuit { inputs: self.inputs, gates: self.hints.clone(), outputs: Vec::new() };

        let mut walk = Walk { inputs, possible, random: Xoshiro256PlusPlus::seed_from_u64(0) };
        // A small problem is quick to start again, and often needs that to leave a local minimum.
        let (attempts, work) = match (self.effort, W) {
            (Effort::Least, _) => {
                return Builder::build(&hints, &walk.inputs, &goals, &mut walk.random);
            }
            (Effort::Quick, 1) => (8, 1 << 22),
            (Effort::Quick, _) => (4, 1 << 22),
            (Effort::Thorough, 1) => (64, 1 << 25),
            (Effort::Thorough, _) => (16, 1 << 25),
        };
        // Only the circuit for a block test has much to gain from a long walk.
        let work = if self.inputs > 5 && self.outputs == 1 { 6 * work } else { work };
        let mut candidates: Vec<_> = (0..attempts)
            .map(|_| Builder::build(&hints, &walk.inputs, &goals, &mut walk.random))
            .collect();
        // Each round gets an equal share of the work, and the better half goes on.
        let share = work / (attempts as u64).ilog2() as u64;
        while candidates.len() > 1 {
            let each = share / candidates.len() as u64;
            candidates =
                candidates.into_iter().map(|circuit| walk.improve(circuit, each)).collect();
            candidates.sort_by_key(Circuit::cost);
            candidates.truncate(candidates.len() / 2);
        }
        candidates.swap_remove(0)
    }
}

struct Walk<const W: usize> {
    inputs: Vec<Truth<W>>,
    /// The bits of a `Truth` that stand for a case.
    possible: Truth<W>,
    random: Xoshiro256PlusPlus,
}

impl<const W: usize> Walk<W> {
    /// Returns the best circuit of a walk. `work` is in rough nanoseconds, which are estimated and
    /// not timed, so that the result is repeatable.
    fn improve(&mut self, start: Circuit, mut work: u64) -> Circuit {
        let mut best = start.clone();
        let mut current = start;
        while work > 0 && best.gates.len() > 1 {
            let signals = (current.inputs + current.gates.len()) as u64;
            work = work.saturating_sub(signals.pow(3) / 12 + signals * (150 + 10 * W as u64));
            let Some(next) = self.rewire(&current) else { continue };
            let may_grow = self.random.random_bool(CHANCE_TO_GROW / current.gates.len() as f64);
            if next.gates.len() <= current.gates.len() || may_grow {
                current = next;
            }
            if current.cost() < best.cost() {
                best = current.clone();
            }
        }
        best
    }

    /// Makes one move, unless the chosen gate cannot be rebuilt.
    fn rewire(&mut self, circuit: &Circuit) -> Option<Circuit> {
        let mut signals = circuit.signals(&self.inputs, apply);
        let target = self.random.random_range(circuit.inputs..signals.len());

        let mut flipped = signals.clone();
        flipped[target] = !signals[target];
        let mut depends = vec![false; signals.len()];
        depends[target] = true;
        for (signal, gate) in (circuit.inputs..).zip(&circuit.gates) {
            if gate.inputs.iter().any(|&input| depends[input]) {
                depends[signal] = true;
                flipped[signal] = apply(gate.table, gate.inputs.map(|input| flipped[input]));
            }
        }
        let differences = circuit.outputs.iter().map(|&output| signals[output] ^ flipped[output]);
        let matters = self.possible & differences.fold(Truth::NONE, |all, cases| all | cases);
        let mut usable: Vec<Signal> =
            (0..signals.len()).filter(|&signal| !depends[signal]).collect();

        let mut next = circuit.clone();
        for _ in 0..SPARE_GATES {
            let inputs = [(); 3].map(|()| usable[self.random.random_range(..usable.len())]);
            let spare = Gate::new(self.random.random(), inputs);
            usable.push(signals.len());
            signals.push(apply(spare.table, inputs.map(|input| signals[input])));
            next.gates.push(spare);
        }
        let (goal, simplest) = (Goal::new(signals[target], matters), self.random.random());
        next.gates[target - circuit.inputs] =
            goal.find_gate(&usable, &signals, simplest, &mut self.random)?;
        Some(next.pruned())
    }
}

#[test]
fn a_circuit_that_is_wrong_in_one_case_is_noticed() {
    let cases = (0..8_u32).map(|inputs| (inputs, inputs.count_ones() / 2)).collect();
    let majority =
        Problem { inputs: 3, outputs: 1, cases, hints: Vec::new(), effort: Effort::Quick };
    let mut circuit = majority.solve();
    assert!(circuit.gates.len() == 1 && majority.is_solved_by(&circuit));
    circuit.gates[0].table ^= 1;
    assert!(!majority.is_solved_by(&circuit));
}
