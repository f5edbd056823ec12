//! Whether a GPU would finish a run sooner than the CPU, by timings taken on this machine.

use crate::engine::cpu::CpuEngine;
use crate::engine::gpu::GpuEngine;
use crate::engine::{Engine, Tuning};
use crate::error::Result;
use crate::pattern::soup::{Choice, PlacedSoup};
use crate::rule::Transition;
use crate::runtime::Context;
use crate::runtime::cache::{self, Record};
use crate::runtime::device::Gpu;
use crate::space::Field;
use serde::{Deserialize, Serialize};
use std::num::NonZero;
use std::sync::Arc;
use web_time::{Duration, Instant, SystemTime};

/// A smaller board stays on the CPU, where one core steps it in about the time that a GPU takes to
/// start a pass.
const MIN_CELLS_FOR_A_GPU: u128 = 1 << 17;
/// A shorter run stays on the CPU without a look at the timings, since one core does it in under
/// 0.1 s.
const MIN_UPDATES: f64 = 1e10;
/// These two stand in for the timings until a GPU has first been opened.
const ASSUMED_UPDATES_PER_SECOND: f64 = 2e11;
const ASSUMED_SECONDS_TO_START: f64 = 0.25;
/// A GPU is opened for a run that would take the CPU this many times as long as the GPU takes to start.
const RUN_TIME_PER_START: f64 = 2.0;
/// A GPU only gains as a board grows. So a large board is timed on the first of these numbers of cells, and
/// on the second only if the GPU lost there.
const MAX_TIMED_CELLS: [u128; 2] = [1 << 24, 1 << 28];
/// Where a timing would wait for a slow compiler, the GPU gets the boards of this many cells and more.
const MIN_UNTIMED_CELLS: u128 = 1 << 20;
const SAMPLE: Duration = Duration::from_millis(10);
const SAMPLES: usize = 3;
/// The engines are timed again once a timing is so old.
const SECONDS_OF_A_TIMING: u64 = 15 * 60;

/// What can be known before a GPU is opened.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Host {
    cpu_updates_per_second: Option<f64>,
    seconds_to_start_the_gpu: Option<f64>,
}

impl Record for Host {
    const NAME: &str = "host";
}

/// Both engines' cell updates a second, on boards of one size.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Rates {
    /// The latest timing, and the one before. Each engine counts with its better one, since it may have been busy.
    cpu_and_gpu: [[f64; 2]; 2],
    /// When the latest was taken, in seconds since 1970.
    taken_at: u64,
}

impl Rates {
    fn is_fresh(&self, now: u64) -> bool {
        now.abs_diff(self.taken_at) < SECONDS_OF_A_TIMING
    }

    fn add(&mut self, cpu_and_gpu: [f64; 2], now: u64) {
        (self.cpu_and_gpu, self.taken_at) = ([cpu_and_gpu, self.cpu_and_gpu[0]], now);
    }

    fn gpu_wins(&self) -> bool {
        let [[cpu, gpu], [earlier_cpu, earlier_gpu]] = self.cpu_and_gpu;
        gpu.max(earlier_gpu) >= cpu.max(earlier_cpu)
    }
}

impl Record for Rates {
    const NAME: &str = "rates";
}

/// The timings for one rule and number of threads.
pub struct Speeds<'a> {
    pub context: &'a Context,
    pub transition: &'a Arc<Transition>,
    pub threads: Option<NonZero<usize>>,
}

impl Speeds<'_> {
    /// The key includes the host's name, since the machines of a cluster share a home folder, and
    /// so the cache.
    fn key(&self) -> impl std::hash::Hash {
        let threads = self.context.thread_limit(self.threads);
        (sysinfo::System::host_name().ok(), self.transition.definition(), threads)
    }

    /// Whether a run of so many cell updates is long enough to open a GPU for.
    pub fn may_repay_a_gpu(&self, field: Field, updates: u128) -> bool {
        let cost = (self.transition.neighbourhood_cells() as f64 / 9.0).max(1.0);
        if field.rect.area() < MIN_CELLS_FOR_A_GPU || updates as f64 * cost < MIN_UPDATES {
            return false;
        }
        let host: Host = cache::load(self.key());
        let rate = host.cpu_updates_per_second.unwrap_or(ASSUMED_UPDATES_PER_SECOND / cost);
        let start = host.seconds_to_start_the_gpu.unwrap_or(ASSUMED_SECONDS_TO_START);
        updates as f64 >= RUN_TIME_PER_START * start * rate
    }

    pub fn note_start(&self, took: Duration) {
        cache::update(self.key(), |host: &mut Host| {
            host.seconds_to_start_the_gpu = Some(took.as_secs_f64());
        });
    }

    /// Times both engines on a board like this one, unless that has been done lately.
    pub fn gpu_is_faster(&self, gpu: &Arc<Gpu>, field: Field) -> Result<bool> {
        if gpu.compiles_slowly() {
            return Ok(field.rect.area() >= MIN_UNTIMED_CELLS);
        }
        let [small, large] = MAX_TIMED_CELLS.map(|most| 1 << field.rect.area().min(most).ilog2());
        Ok(self.gpu_wins(gpu, field, small)? || self.gpu_wins(gpu, field, large)?)
    }

    fn gpu_wins(&self, gpu: &Arc<Gpu>, field: Field, cells: u64) -> Result<bool> {
        let side = cells.isqrt().max(2 * u64::from(self.transition.range())).next_multiple_of(128);
        let field = field.sample(side, side);
        let key = (self.key(), gpu.identity(), side, field.join);
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let known: Rates = cache::load(&key);
        if known.is_fresh(now) {
            return Ok(known.gpu_wins());
        }
        let (rule, tuning) = (self.transition, Tuning { never_sleep: true, ..Tuning::default() });
        let gpu = rate(GpuEngine::new(Arc::clone(gpu), Arc::clone(rule), field, tuning)?, field)?;
        let cpu = CpuEngine::new(self.context, Arc::clone(rule), field, true, self.threads, tuning);
        let cpu = rate(cpu?, field)?;
        log::info!(
            "on {side}x{side} cells, the CPU does {cpu:.1e} updates a second, and the GPU {gpu:.1e}"
        );
        cache::update(&key, |rates: &mut Rates| rates.add([cpu, gpu], now));
        cache::update(self.key(), |host: &mut Host| host.cpu_updates_per_second = Some(cpu));
        Ok(cache::load::<Rates>(&key).gpu_wins())
    }
}

/// The cell updates a second in the best of a few short samples.
fn rate(mut engine: impl Engine, field: Field) -> Result<f64> {
    /// A multiple of every depth, so that no pass of another depth is compiled.
    const GENERATIONS: u128 = 24 << 20;
    let choice = Choice::Below(u32::MAX / 8 * 3);
    engine.fill_soup(&PlacedSoup { rect: field.rect, keys: [1, 2, 3, 4], choice })?;
    engine.prepare(GENERATIONS)?;
    let (mut generation, mut best) = (0, 0.0_f64);
    for _ in 0..SAMPLES {
        let started = Instant::now();
        let done = engine.advance(generation, GENERATIONS, started + SAMPLE)?;
        generation += done;
        best = best.max((done * field.rect.area()) as f64 / started.elapsed().as_secs_f64());
    }
    Ok(best)
}

#[test]
fn one_timing_of_a_busy_gpu_does_not_last() {
    let (mut rates, start) = (Rates::default(), 1_800_000_000);
    assert!(!rates.is_fresh(start));
    rates.add([2.0, 1.0], start);
    assert!(!rates.gpu_wins() && rates.is_fresh(start + 1));
    assert!(!rates.is_fresh(start + SECONDS_OF_A_TIMING));
    let wins = [9.0, 1.0, 1.0].map(|gpu| {
        rates.add([2.0, gpu], start);
        rates.gpu_wins()
    });
    assert_eq!(wins, [true, true, false]);
}
