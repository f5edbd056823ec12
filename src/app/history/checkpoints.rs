//! Copies of the board from which a replay can start, within a budget of memory.

use super::moment::Moment;
use crate::Pattern;
use crate::runtime::CopySchedule;
use std::time::Duration;

pub const BUDGET_BYTES: u64 = if crate::runtime::IN_A_BROWSER { 256 << 20 } else { 2 << 30 };
const MAX_CHECKPOINTS: usize = 256;
/// Checkpoints are at least this much stepping apart, so a replay on a small board takes about as
/// long.
const MIN_WORK_BETWEEN: Duration = Duration::from_millis(100);
/// Copying takes at most one part in this many of the time.
const COPYING_SHARE: u32 = 30;

struct Checkpoint {
    moment: Moment,
    cells: Pattern,
    bytes: u64,
    /// The time that had been spent stepping when it was taken.
    work: Duration,
}

pub struct Checkpoints {
    budget_bytes: u64,
    kept: Vec<Checkpoint>,
    /// The time spent stepping so far.
    work: Duration,
    pub schedule: CopySchedule,
}

impl Checkpoints {
    pub fn new(budget_bytes: u64) -> Self {
        Self {
            budget_bytes,
            kept: Vec::new(),
            work: Duration::ZERO,
            schedule: CopySchedule::new(COPYING_SHARE, MIN_WORK_BETWEEN),
        }
    }

    /// Counts time spent stepping, and says whether a copy is due.
    pub fn add_work(&mut self, took: Duration) -> bool {
        self.work += took;
        self.schedule.add_running(took);
        self.schedule.is_due()
    }

    /// A copy may take a third of the budget, so that an old one can stay beside a new one.
    pub fn has_room_for(&self, bytes: u128) -> bool {
        bytes <= (self.budget_bytes / 3).into()
    }

    pub fn keep(&mut self, moment: Moment, cells: Pattern) {
        self.kept.push(Checkpoint { moment, bytes: cells.bytes(), cells, work: self.work });
        while self.kept.len() > MAX_CHECKPOINTS || self.bytes() > self.budget_bytes {
            // Drop the checkpoint whose loss opens the smallest gap for its age, so that recent
            // ones stay close together.
            let harm = |index: usize| {
                let before =
                    index.checked_sub(1).map_or(Duration::ZERO, |before| self.kept[before].work);
                (self.kept[index + 1].work - before).div_duration_f64(self.work - before)
            };
            let least = (0..self.kept.len() - 1).min_by(|&a, &b| harm(a).total_cmp(&harm(b)));
            self.kept.remove(least.unwrap_or(0));
        }
    }

    pub fn bytes(&self) -> u64 {
        self.kept.iter().map(|checkpoint| checkpoint.bytes).sum()
    }

    /// Returns the latest checkpoint on the way to `target`.
    pub fn before(&self, target: &Moment) -> Option<(&Moment, &Pattern)> {
        let usable = self.kept.iter().filter(|checkpoint| checkpoint.moment.leads_to(target));
        let latest = usable.max_by_key(|checkpoint| checkpoint.moment.order());
        latest.map(|checkpoint| (&checkpoint.moment, &checkpoint.cells))
    }

    pub fn retain(&mut self, is_wanted: impl Fn(&Moment) -> bool) {
        self.kept.retain(|checkpoint| is_wanted(&checkpoint.moment));
    }
}
