//! Shortening a circuit by a random walk among the circuits that compute the same thing.
//!
//! A move picks a gate, finds the cases in which the output depends on it, and rebuilds it from any
//! three other signals that can give the same values there. Gates that nothing reads any more are
//! dropped. Every circuit on the way is correct, so the length of the walk decides only how short
//! the result is.

use super::circuit::{Circuit, Gate, INPUTS, Signal, Truth, minterms};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

const MOVES: usize = 12_000;
/// Random gates on offer in each move, which let the walk leave a local minimum.
const SPARE_GATES: usize = 2;
const CHANCE_TO_GROW: f64 = 0.08;

/// `possible` holds the cases in which the output must stay as it is.
pub fn minimise(start: Circuit, possible: Truth) -> Circuit {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut best = start.clone();
    let mut current = start;
    for _ in 0..MOVES {
        let Some(next) = rewire(&current, possible, &mut random) else { continue };
        if next.gates.len() <= current.gates.len() || random.random_bool(CHANCE_TO_GROW) {
            current = next;
        }
        if current.gates.len() < best.gates.len() {
            best = current.clone();
        }
    }
    best
}

fn rewire(circuit: &Circuit, possible: Truth, random: &mut impl RngExt) -> Option<Circuit> {
    let mut gates = circuit.gates.clone();
    let mut signals = circuit.evaluate();
    let output = signals.len() - 1;
    let target = random.random_range(INPUTS..=output);

    let mut flipped = signals.clone();
    flipped[target] = !signals[target];
    let mut usable: Vec<Signal> = (0..target).collect();
    for signal in target + 1..=output {
        let gate = gates[signal - INPUTS];
        flipped[signal] = gate.evaluate(&flipped);
        if gate.inputs.iter().all(|input| usable.contains(input)) {
            usable.push(signal);
        }
    }
    let matters = possible & (signals[output] ^ flipped[output]);

    for _ in 0..SPARE_GATES {
        let spare = Gate { table: random.random(), inputs: usable.sample_array(random)? };
        usable.push(signals.len());
        signals.push(spare.evaluate(&signals));
        gates.push(spare);
    }

    let (ones, zeros) = (matters & signals[target], matters & !signals[target]);
    let choices = separating_inputs(&usable, &signals, ones, zeros);
    let inputs = *choices.choose(random)?;
    let rows = minterms(inputs.map(|input| signals[input]));
    let table = (0..8).fold(0, |table, row| {
        let free = rows[row] & matters == 0;
        table | u8::from(if free { random.random() } else { rows[row] & ones != 0 }) << row
    });
    gates[target - INPUTS] = Gate { table, inputs };

    let mut kept = Vec::new();
    keep(output, &gates, &mut vec![None; signals.len()], &mut kept);
    Some(Circuit { gates: kept })
}

/// Every triple of signals that tells the cases `ones` from the cases `zeros`.
fn separating_inputs(
    usable: &[Signal],
    signals: &[Truth],
    ones: Truth,
    zeros: Truth,
) -> Vec<[Signal; 3]> {
    let mut triples = Vec::new();
    for (i, &a) in usable.iter().enumerate() {
        for (j, &b) in usable[..i].iter().enumerate() {
            for &c in &usable[..j] {
                let rows = minterms([signals[a], signals[b], signals[c]]);
                if rows.iter().all(|row| (row & ones == 0) | (row & zeros == 0)) {
                    triples.push([a, b, c]);
                }
            }
        }
    }
    triples
}

/// Appends to `kept` the gates that `signal` depends on, and returns its new index.
fn keep(
    signal: Signal,
    gates: &[Gate],
    renumbered: &mut [Option<Signal>],
    kept: &mut Vec<Gate>,
) -> Signal {
    if signal < INPUTS {
        return signal;
    }
    if let Some(known) = renumbered[signal] {
        return known;
    }
    let gate = gates[signal - INPUTS];
    let inputs = gate.inputs.map(|input| keep(input, gates, renumbered, kept));
    kept.push(Gate { inputs, ..gate });
    *renumbered[signal].insert(INPUTS + kept.len() - 1)
}
