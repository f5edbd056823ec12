//! Judging from measured rates whether a step should use all threads or one.
//!
//! Some patterns, such as an ant, leave only one node to work on at a time. Further threads then only take the
//! cache lines from the first, and slow it by a quarter.

use std::time::Duration;

/// One batch in this many is a short *trial* of the way that has been the slower.
const BATCHES_PER_TRIAL: u32 = 8;

#[derive(Default)]
pub struct Teamwork {
    /// The new units a second, with one thread and with all. Each is 0 until it has been measured.
    rates: [f64; 2],
    batches: u32,
}

impl Teamwork {
    pub fn is_a_trial(&self) -> bool {
        self.batches % BATCHES_PER_TRIAL == 1
    }

    pub fn uses_all_threads(&self) -> bool {
        let [alone, together] = self.rates;
        (together >= alone) != self.is_a_trial()
    }

    /// Counts a batch that went as [`uses_all_threads`](Self::uses_all_threads) said.
    pub fn add(&mut self, units: usize, took: Duration) {
        let rate = units as f64 / took.as_secs_f64().max(1e-9);
        let known = &mut self.rates[usize::from(self.uses_all_threads())];
        *known = if *known == 0.0 { rate } else { known.midpoint(rate) };
        self.batches = self.batches.wrapping_add(1);
    }
}

#[test]
fn the_faster_way_gets_all_but_the_trials_also_after_a_change() {
    let mut teamwork = Teamwork::default();
    let mut batches_together = |units: [usize; 2]| {
        let ways = (0..8 * BATCHES_PER_TRIAL).map(|_| {
            let is_together = teamwork.uses_all_threads();
            teamwork.add(units[usize::from(is_together)], Duration::from_secs(1));
            is_together
        });
        ways.skip(4 * BATCHES_PER_TRIAL as usize).filter(|&is_together| is_together).count() as u32
    };
    assert_eq!(batches_together([100, 190]), 4 * (BATCHES_PER_TRIAL - 1));
    assert_eq!(batches_together([100, 80]), 4);
    assert_eq!(batches_together([100, 190]), 4 * (BATCHES_PER_TRIAL - 1));
}
