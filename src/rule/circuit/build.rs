//! Finding some circuit for a [`Goal`], from its last gate backwards.
//!
//! If no single gate meets the goal, the last gate either reads two signals that decide many cases
//! by themselves, or chooses between two simpler goals. Either way, the gates before it have fewer
//! cases to get right.

use super::truth::{Goal, Truth};
use super::{Circuit, Gate, Signal, apply};
use rand::RngExt;

const IF_THEN_ELSE: u8 = 0xCA;

pub struct Builder<'a, R, const W: usize> {
    circuit: Circuit,
    signals: Vec<Truth<W>>,
    /// The [`uncertainty`] that a gate of `decide_some_cases` must remove. If none does, the goal
    /// is split.
    min_gain: f32,
    random: &'a mut R,
}

impl<'a, R: RngExt, const W: usize> Builder<'a, R, W> {
    /// Builds a circuit with an output for each goal. It may use the gates of `hints`, and drops
    /// the rest of them.
    pub fn build(
        hints: &Circuit,
        inputs: &[Truth<W>],
        goals: &[Goal<W>],
        random: &'a mut R,
    ) -> Circuit {
        let min_gain = random.random_range(2.0..14.0);
        let signals = hints.signals(inputs, apply);
        let mut builder = Self { circuit: hints.clone(), signals, min_gain, random };
        builder.circuit.outputs = goals.iter().map(|&goal| builder.signal_for(goal)).collect();
        builder.circuit.pruned()
    }

    fn add(&mut self, gate: Gate) -> Signal {
        self.signals.push(apply(gate.table, gate.inputs.map(|input| self.signals[input])));
        self.circuit.gates.push(gate);
        self.signals.len() - 1
    }

    /// Returns a signal that meets the goal, and adds the gates that it takes.
    fn signal_for(&mut self, goal: Goal<W>) -> Signal {
        let meets = |&truth: &Truth<W>| !(goal.ones & !truth | goal.zeros & truth).any();
        if let Some(signal) = self.signals.iter().position(meets) {
            return signal;
        }
        let all: Vec<_> = (0..self.signals.len()).collect();
        let gate = goal.find_gate(&all, &self.signals, true, self.random);
        let gate =
            gate.or_else(|| self.decide_some_cases(goal)).unwrap_or_else(|| self.split(goal));
        self.add(gate)
    }

    /// A random factor for scores, so that each attempt makes slightly different choices.
    fn jitter(&mut self) -> f32 {
        self.random.random_range(1.0..1.1)
    }

    /// Looks for two signals whose four combinations, the *quadrants*, leave the least undecided. A
    /// quadrant is decided if all its cases want the same output. The gate's third input does the
    /// others.
    fn decide_some_cases(&mut self, goal: Goal<W>) -> Option<Gate> {
        let whole = counts(goal);
        let mut best = (uncertainty(whole) - self.min_gain.min(uncertainty(whole) / 4.0), None);
        let single: Vec<_> = self.signals.iter().map(|&truth| counts(goal.within(truth))).collect();
        for a in 0..self.signals.len() {
            for b in 0..a {
                let both = counts(goal.within(self.signals[a] & self.signals[b]));
                let quadrants = [
                    [0, 1].map(|i| whole[i] + both[i] - single[a][i] - single[b][i]),
                    [0, 1].map(|i| single[b][i] - both[i]),
                    [0, 1].map(|i| single[a][i] - both[i]),
                    both,
                ];
                let open = quadrants.iter().filter(|counts| !counts.contains(&0));
                let undecided = open.fold([0, 0], |sum, &[ones, zeros]| {
                    [sum[0] + ones.min(zeros), sum[1] + ones.max(zeros)]
                });
                if undecided[0] + undecided[1] < whole[0] + whole[1]
                    && uncertainty(undecided) < best.0
                {
                    let score = uncertainty(undecided) * self.jitter();
                    best = if score < best.0 { (score, Some((a, b, quadrants))) } else { best };
                }
            }
        }
        let (a, b, quadrants) = best.1?;
        let (mut table, mut rest) = (0, Goal { ones: Truth::NONE, zeros: Truth::NONE });
        for (quadrant, [ones, zeros]) in quadrants.into_iter().enumerate() {
            let inputs = [self.signals[a], self.signals[b], Truth::NONE];
            let here = goal.within(apply(3 << (2 * quadrant), inputs));
            // Where the third input matters, it is 1 for the rarer outcome.
            let (rows, rare, common) = match (ones, zeros) {
                (0, _) => (0b00, Truth::NONE, Truth::NONE),
                (_, 0) => (0b11, Truth::NONE, Truth::NONE),
                _ if ones <= zeros => (0b10, here.ones, here.zeros),
                _ => (0b01, here.zeros, here.ones),
            };
            table |= rows << (2 * quadrant);
            rest = Goal { ones: rest.ones | rare, zeros: rest.zeros | common };
        }
        Some(Gate::new(table, [a, b, self.signal_for(rest)]))
    }

    /// Makes an if-then-else of two smaller goals. No two cases have the same inputs, so some
    /// signal always divides them.
    fn split(&mut self, goal: Goal<W>) -> Gate {
        let mut best = (f32::INFINITY, 0);
        for signal in 0..self.signals.len() {
            let truth = self.signals[signal];
            let halves = [truth, !truth].map(|half| counts(goal.within(half)));
            // A power below 1 prefers one easy half to two middling ones.
            let score =
                halves.map(|half| uncertainty(half).powf(0.8)).iter().sum::<f32>() * self.jitter();
            if !halves.contains(&[0, 0]) && score < best.0 {
                best = (score, signal);
            }
        }
        let truth = self.signals[best.1];
        let [yes, no] = [truth, !truth].map(|half| self.signal_for(goal.within(half)));
        Gate::new(IF_THEN_ELSE, [best.1, yes, no])
    }
}

#[inline]
fn counts<const W: usize>(goal: Goal<W>) -> [u32; 2] {
    [goal.ones.count(), goal.zeros.count()]
}

/// Roughly the number of bits that it takes to say which of the cases want a 1.
fn uncertainty([ones, zeros]: [u32; 2]) -> f32 {
    2.0 * ((ones * zeros) as f32).sqrt()
}
