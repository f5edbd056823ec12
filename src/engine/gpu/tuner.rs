//! Finding the fastest plan on the user's own GPU, once a run is long enough to repay the effort.
//!
//! A *trial* times one plan on the real board, between the passes of the run. `search.rs` says which plans
//! to try, and the progress of that search is cached for later runs.

use super::batch::BatchSizer;
use super::board::Board;
use super::design::Design;
use super::kernels::{Kernels, MAX_PASSES_AT_ONCE};
use super::layout::TextureLayout;
use super::plan::KernelPlan;
use super::search::{Choices, PlanSearch, ROUNDS_BEFORE_HEIGHTS};
use super::self_check::KernelTarget;
use crate::engine::{Tune, Tuning, deepest_pass};
use crate::error::Result;
use crate::runtime::cache::{self, Record, stable_hash};
use web_time::{Duration, Instant};

/// A shorter run is not tuned.
const SHORTEST_RUN_SECONDS: f64 = 2.0;
/// The largest share of a run's time that goes to trials.
const SHARE_FOR_TRIALS: f64 = 0.1;
/// A run's length is estimated only after it has gone on for this long.
const SECONDS_BEFORE_A_FORECAST: f64 = 0.1;

/// How far the search has come. A later run goes on from there.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
struct SavedSearch {
    best: Option<KernelPlan>,
    rounds_done: usize,
    /// The board's width in texels and its height. The best strips depend on them exactly.
    size: [u32; 2],
}

impl Record for SavedSearch {
    const NAME: &str = "tuned";
}

pub struct Tuner {
    pub search: PlanSearch,
    /// The search is cached only if the user fixed no part of the plan.
    cache_key: Option<u64>,
    size: [u32; 2],
    generations_run: u128,
    time_run: Duration,
    time_in_trials: Duration,
}

impl Tuner {
    pub fn new(
        target: &KernelTarget,
        layout: &TextureLayout,
        guess: KernelPlan,
        tuning: Tuning,
    ) -> Self {
        let choices = Choices {
            designs: Design::all(&target.gpu),
            // A far deeper kernel would spill its registers, and take long to compile.
            deepest: deepest_pass(&target.transition, target.field).min(2 * guess.depth),
            usual_rows: guess.strip_rows,
            fixed: tuning,
        };
        let size = [layout.width_in_texels, layout.height];
        let is_free = (tuning.kernel, tuning.depth, tuning.strip_rows) == (None, None, None);
        let cache_key = (is_free && tuning.tune != Tune::Never).then(|| {
            let shader = target.step_source(guess.variant(false));
            stable_hash((target.gpu.identity(), shader, choices.deepest, size.map(u32::ilog2)))
        });
        let saved: SavedSearch = cache_key.map(cache::load).unwrap_or_default();
        let (best, rounds_done) = match saved.best.filter(|&best| choices.allows(best)) {
            Some(best) if saved.size == size => (best, saved.rounds_done),
            Some(best) => (best, saved.rounds_done.min(ROUNDS_BEFORE_HEIGHTS)),
            None => (guess, 0),
        };
        let mut search = PlanSearch::resume(choices, best, rounds_done);
        let would_block = tuning.tune == Tune::WhenRepaid && !target.gpu.compiles_in_parallel();
        if tuning.tune == Tune::Never || would_block {
            search.end_with(best);
        }
        Self {
            search,
            cache_key,
            size,
            generations_run: 0,
            time_run: Default::default(),
            time_in_trials: Default::default(),
        }
    }

    pub fn count_run(&mut self, generations: u128, took: Duration) {
        self.generations_run = self.generations_run.saturating_add(generations);
        self.time_run += took;
    }

    /// Whether the run, with the generations that are `left`, can pay for another trial.
    pub fn affords_a_trial(&self, left: u128) -> bool {
        let so_far = self.time_run.as_secs_f64();
        let in_all = so_far * (1.0 + left as f64 / self.generations_run.max(1) as f64);
        so_far >= SECONDS_BEFORE_A_FORECAST
            && in_all >= SHORTEST_RUN_SECONDS
            && self.time_in_trials.as_secs_f64() < SHARE_FOR_TRIALS * in_all
    }

    /// Times the candidate, whose untracked variant must be bound. Its passes all read the current
    /// texture and write the other, so the board stays as it is.
    pub async fn time(
        &mut self,
        board: &Board,
        kernels: &mut Kernels,
        sizer: &mut BatchSizer,
    ) -> Result<()> {
        let Some(plan) = self.search.candidate() else { return Ok(()) };
        let all_groups = u64::from(plan.groups(&board.layout));
        let texels_each = plan.texels_per_group(&board.layout);
        loop {
            let affordable = sizer.items(texels_each).div_ceil(2);
            // Only a whole pass shows how full its last wave is, so one is allowed to take longer.
            let groups = if all_groups <= 4 * affordable { all_groups } else { affordable };
            let passes = (affordable / groups).clamp(1, MAX_PASSES_AT_ONCE);
            let sources = std::iter::repeat_n(board.current, passes as usize);
            let started = Instant::now();
            let trial = (plan, plan.variant(false));
            kernels.submit(board, trial, 0..groups as u32, sources).await?;
            let took = started.elapsed();
            self.time_in_trials += took;
            sizer.record(passes * groups * texels_each, took);
            // A trial is too short to tell anything while the batches are still growing.
            if sizer.items(texels_each) <= 3 * affordable {
                let generations =
                    (passes * groups * u64::from(plan.depth)) as f64 / all_groups as f64;
                #[cfg(feature = "test-hooks")]
                board.gpu.tuning_trials.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
                self.record(generations / took.as_secs_f64());
                return Ok(());
            }
        }
    }

    /// Records the candidate's generations per second, which are 0 if it cannot run.
    pub fn record(&mut self, speed: f64) {
        let rounds_done = self.search.rounds_done();
        log::debug!("{:?} does {speed:.1} generations a second", self.search.candidate());
        self.search.record(speed);
        if self.search.rounds_done() != rounds_done {
            self.save();
        }
    }

    pub fn end_with(&mut self, plan: KernelPlan) {
        self.search.end_with(plan);
        self.save();
    }

    fn save(&self) {
        let (best, rounds_done) = (Some(self.search.best()), self.search.rounds_done());
        if let Some(key) = self.cache_key {
            cache::update(key, |saved| *saved = SavedSearch { best, rounds_done, size: self.size });
        }
    }
}
