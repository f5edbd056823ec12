//! What a search learns of a GPU by timing it: how many slots suit it, and whether it helps at all.

use crate::error::Result;
use crate::runtime::Progress;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// A rate is *measurably* higher than another once it is so many times that.
const MEASURABLE_GAIN: f64 = 1.1;
/// The GPU runs for between these times, and then pauses while the cores are timed alone.
const SHORTEST_TURN: Duration = Duration::from_secs(3);
const LONGEST_TURN: Duration = Duration::from_secs(60);
const PAUSE: Duration = Duration::from_millis(250);
/// One slow soup can spoil a timing, so the GPU is dropped only after so many losses in a row.
const MAX_LOSSES: u32 = 2;

/// Doubles the slots for as long as that pays. An adapter's name and kind say little of its size.
#[derive(Default)]
pub struct SlotChoice {
    /// The best slots so far, and their soups a second.
    best: Option<(u64, f64)>,
    is_made: bool,
}

impl SlotChoice {
    /// The slots for the next run, given those of a full run and its rate.
    pub fn after(&mut self, slots: u64, rate: f64) -> u64 {
        match self.best {
            _ if self.is_made => slots,
            Some((best, best_rate)) if rate < MEASURABLE_GAIN * best_rate || slots == best => {
                log::info!("the GPU searches {best_rate:.0} boards a second in {best} slots");
                self.is_made = true;
                best
            }
            _ => {
                self.best = Some((slots, rate));
                2 * slots
            }
        }
    }
}

/// What the workers have taken.
#[derive(Default)]
pub struct Taken {
    boards: AtomicU64,
    /// How often one has found no job of the GPU waiting.
    times_caught_up: AtomicU64,
}

impl Taken {
    pub fn add(&self, boards: usize) {
        self.boards.fetch_add(boards as u64, Relaxed);
    }

    pub fn note_caught_up(&self) {
        self.times_caught_up.fetch_add(1, Relaxed);
    }

    fn now(&self) -> (Instant, u64) {
        (Instant::now(), self.boards.load(Relaxed))
    }

    fn rate_since(&self, (then, boards): (Instant, u64)) -> f64 {
        (self.boards.load(Relaxed) - boards) as f64 / then.elapsed().as_secs_f64()
    }
}

/// Holds the rate of a search with the GPU against that of the cores alone. A GPU costs the cores some time, and may
/// share its power and memory with them.
pub struct Contest<'a> {
    taken: &'a Taken,
    start: (Instant, u64),
    turn: Duration,
    losses: u32,
}

impl<'a> Contest<'a> {
    pub fn new(taken: &'a Taken) -> Self {
        Self { taken, start: taken.now(), turn: SHORTEST_TURN, losses: 0 }
    }

    /// Call this between two runs of the GPU. It pauses if a turn is over.
    pub fn keeps_the_gpu(&mut self, progress: &Progress) -> Result<bool> {
        if self.start.0.elapsed() < self.turn {
            return Ok(true);
        }
        // The workers must first get through the GPU's jobs. They may also have ended.
        let (before, waiting) = (self.taken.times_caught_up.load(Relaxed), Instant::now());
        while self.taken.times_caught_up.load(Relaxed) == before && waiting.elapsed() < self.turn {
            progress.check()?;
            std::thread::sleep(PAUSE / 50);
        }
        let (with_the_gpu, pause) = (self.taken.rate_since(self.start), self.taken.now());
        std::thread::sleep(PAUSE);
        let alone = self.taken.rate_since(pause);
        log::info!("{with_the_gpu:.0} boards a second with the GPU, and {alone:.0} without");
        self.start = self.taken.now();
        Ok(self.judge(with_the_gpu, alone))
    }

    fn judge(&mut self, with_the_gpu: f64, alone: f64) -> bool {
        if with_the_gpu >= MEASURABLE_GAIN * alone {
            (self.losses, self.turn) = (0, LONGEST_TURN.min(4 * self.turn));
        } else {
            (self.losses, self.turn) = (self.losses + 1, SHORTEST_TURN);
        }
        self.losses < MAX_LOSSES
    }
}

#[test]
fn the_slots_double_until_the_gpu_is_full_or_has_no_more_room() {
    let chosen = |full_at: u64, room: u64| {
        let mut choice = SlotChoice::default();
        (0..9).fold(128, |slots, _| choice.after(slots, slots.min(full_at) as f64).min(room))
    };
    assert_eq!([chosen(64, 4096), chosen(1000, 4096), chosen(9999, 2047)], [128, 1024, 2047]);
}

#[test]
fn a_gpu_is_dropped_once_it_has_not_helped_twice_in_a_row() {
    let taken = Taken::default();
    let mut contest = Contest::new(&taken);
    let kept = [200.0, 90.0, 300.0, 102.0, 95.0].map(|rate| contest.judge(rate, 100.0));
    assert_eq!(kept, [true, true, true, true, false]);
}
