//! Deciding when to copy a running board.
//!
//! A copy shortens a later replay, and holds the run up while it is made. So copies are spaced by their
//! cost, on a clock that counts only the time spent running.

use std::time::Duration;

/// A cautious guess, for a copy that has not been timed.
const COPIED_BYTES_PER_SECOND: f64 = 2e8;

pub struct CopySchedule {
    /// Between two copies, the board runs this many times as long as a copy takes.
    running_per_copying: u32,
    min_gap: Duration,
    gap: Duration,
    since_copy: Duration,
}

impl CopySchedule {
    pub fn new(running_per_copying: u32, min_gap: Duration) -> Self {
        Self { running_per_copying, min_gap, gap: min_gap, since_copy: Duration::ZERO }
    }

    pub fn add_running(&mut self, took: Duration) {
        self.since_copy += took;
    }

    pub fn time_until_due(&self) -> Duration {
        self.gap.saturating_sub(self.since_copy)
    }

    pub fn is_due(&self) -> bool {
        self.since_copy >= self.gap
    }

    /// Puts the next copy off for as long as one of this size calls for.
    pub fn expect_bytes(&mut self, bytes: u128) {
        let copying = Duration::try_from_secs_f64(bytes as f64 / COPIED_BYTES_PER_SECOND);
        self.gap = self.gap.max(self.gap_for(copying.unwrap_or(Duration::MAX)));
    }

    /// Starts the wait again, since the board can be had without a replay.
    pub fn restart(&mut self) {
        self.since_copy = Duration::ZERO;
    }

    pub fn note_copy(&mut self, took: Duration) {
        self.gap = self.gap_for(took);
        self.restart();
    }

    fn gap_for(&self, copying: Duration) -> Duration {
        copying.saturating_mul(self.running_per_copying).max(self.min_gap)
    }
}

#[test]
fn copies_are_spaced_by_their_cost() {
    let seconds = Duration::from_secs;
    let mut schedule = CopySchedule::new(10, seconds(1));
    schedule.add_running(seconds(1));
    assert!(schedule.is_due());
    schedule.expect_bytes(400_000_000);
    assert_eq!(schedule.time_until_due(), seconds(19));
    for (copying, gap) in [(3, 30), (0, 1)] {
        schedule.note_copy(seconds(copying));
        assert_eq!(schedule.time_until_due(), seconds(gap));
    }
}
