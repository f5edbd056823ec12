//! Sizing batches so that each takes a few milliseconds, on any adapter.
//!
//! A long submission would freeze the window, and Windows resets a GPU that is busy for 2 s. So a job is
//! a sequence of *items*, which are usually workgroups, and a *batch* is the items of one submission.

use crate::error::Result;
use crate::runtime::device::{AdapterKind, Readback};
use std::ops::Range;
use web_time::{Duration, Instant};

const AIM: Duration = Duration::from_millis(8);
/// Batches shrink only after one has taken longer than this. It is more than a frame, since a submission
/// can wait that long behind the window's own.
const TOLERATED: Duration = Duration::from_millis(24);
const FASTEST_GROWTH: u64 = 4;
/// A batch is this many times smaller when a deadline is near.
const SHRINKAGE_NEAR_DEADLINE: u64 = 4;

/// Learns from timings how much of one kind of work a batch should hold, in texels visited.
#[derive(Clone, Copy, Debug)]
pub struct BatchSizer {
    least: u64,
    texels: u64,
}

impl BatchSizer {
    pub fn new(adapter: AdapterKind) -> Self {
        let least = if adapter == AdapterKind::Software { 1 << 15 } else { 1 << 19 };
        Self { least, texels: least }
    }

    /// How many items to submit, when each visits this many texels.
    pub fn items(&self, texels_each: u64) -> u64 {
        (self.texels / texels_each.max(1)).max(1)
    }

    /// Shrinks a batch if the deadline is near, because two submissions are in flight at once and both
    /// should end between one frame and the next.
    pub fn fit_before(items: u64, deadline: Instant) -> u64 {
        let is_near = deadline.saturating_duration_since(Instant::now()) < 2 * AIM;
        if is_near { items.div_ceil(SHRINKAGE_NEAR_DEADLINE) } else { items }
    }

    pub fn record(&mut self, texels: u64, took: Duration) {
        // One timing can be far too short, so growth is limited. The limit allows for a batch that was
        // shrunk for a deadline.
        let most = FASTEST_GROWTH * (SHRINKAGE_NEAR_DEADLINE * texels).min(self.texels.max(texels));
        let fitting = most.min((texels as f64 * AIM.div_duration_f64(took)) as u64);
        let floor = if took > TOLERATED { self.least } else { self.texels };
        self.texels = fitting.max(floor);
    }

    /// Does `count` items in as many batches as it takes, one at a time.
    pub async fn run_in_batches(
        &mut self,
        count: u32,
        texels_each: u64,
        mut submit: impl FnMut(Range<u32>) -> Readback,
    ) -> Result<()> {
        let mut first = 0;
        while first < count {
            let items = self.items(texels_each).min((count - first).into());
            let start = Instant::now();
            submit(first..first + items as u32).await?;
            self.record(items * texels_each, start.elapsed());
            first += items as u32;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How long a submission takes after a dozen of them, on a GPU that needs 50 µs to start each.
    fn settled_time(sizer: &mut BatchSizer, texels_per_second: f64, deadline: Instant) -> Duration {
        let mut took = Duration::ZERO;
        for _ in 0..12 {
            let texels = 70_000 * BatchSizer::fit_before(sizer.items(70_000), deadline);
            took = Duration::from_secs_f64(50e-6 + texels as f64 / texels_per_second);
            sizer.record(texels, took);
        }
        took
    }

    #[test]
    fn submissions_settle_at_a_few_milliseconds_when_the_speed_changes() {
        let mut sizer = BatchSizer::new(AdapterKind::Discrete);
        for texels_per_second in [3e11, 1e8, 5e9] {
            let took = settled_time(&mut sizer, texels_per_second, crate::engine::far_future());
            assert!((AIM / 2..=TOLERATED).contains(&took), "{texels_per_second}: {took:?}");
        }
    }

    #[test]
    fn a_fast_gpu_is_filled_even_if_every_deadline_is_near_as_in_the_window() {
        let took = settled_time(&mut BatchSizer::new(AdapterKind::Discrete), 3e11, Instant::now());
        assert!((AIM / 5..=AIM / 3).contains(&took), "{took:?}");
    }
}
