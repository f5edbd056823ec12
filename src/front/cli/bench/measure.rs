//! Timing one engine on one board, and checking that it computed the right thing.

use crate::engine::{Tune, Tuning};
use crate::simulation::Setup;
use crate::{EngineKind, Result, Simulation, Soup, Summary};
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::time::{Duration, Instant};

const SAMPLE: Duration = Duration::from_millis(250);
/// These limits bound the time of the check, which may run on a far slower engine.
const MAX_CHECKED_UPDATES_BY_CPU: u128 = 200_000_000_000;
const MAX_CHECKED_UPDATES_BY_REFERENCE: u128 = 300_000_000;

/// The results of earlier checks, by the checking engine, the rule and the generations. A sweep of
/// settings would otherwise compute the same one again and again.
pub type KnownResults = HashMap<(String, String, u128), Summary>;

pub struct Case {
    pub engine: EngineKind,
    pub setup: Setup,
    pub tuning: Tuning,
    pub generations: Option<u128>,
    pub samples: usize,
}

/// The result of timing one case. Its rates are in cell updates a second.
#[derive(serde::Serialize)]
pub struct Measurement {
    pub kernel: Option<String>,
    pub depth: Option<u32>,
    pub strip_rows: Option<u32>,
    generations: u128,
    samples: usize,
    pub median: f64,
    pub slowest: f64,
    pub fastest: f64,
    pub checked_against: String,
    checked_generations: u128,
    digest: Option<String>,
    #[serde(skip)]
    pub digests_agree: bool,
}

impl Case {
    /// Every sample starts from the same fresh soup.
    pub fn measure(&self, known_results: &mut KnownResults) -> Result<(Measurement, Simulation)> {
        let soup = Soup::default().seeded(1);
        let mut simulation =
            self.setup.clone().engine(self.engine).tuning(self.tuning).start_soup(&soup)?;
        if self.tuning.tune == Tune::AtOnce {
            simulation.advance(1)?;
        }
        let Tuning { kernel, depth, strip_rows, .. } = simulation.tuning();
        let pass = u128::from(depth.unwrap_or(1));
        let area = simulation.grid().size().map_or(0, |size| size.area());

        // This compiles the shaders, touches the memory and lets the submissions find their size.
        simulation.advance(2 * pass)?;
        let in_a_sample = simulation.advance_for(u64::MAX.into(), SAMPLE)?.next_multiple_of(pass);
        let generations = self.generations.unwrap_or(in_a_sample.min(100_000 * pass).max(pass));
        let mut rates = Vec::new();
        for _ in 0..=self.samples {
            simulation.restart_with_soup(&soup)?;
            let started = Instant::now();
            simulation.advance(generations)?;
            rates.push(area as f64 * generations as f64 / started.elapsed().as_secs_f64());
        }
        // The first sample is dropped, since it only completes the warm-up.
        rates.remove(0);
        rates.sort_by(f64::total_cmp);

        let work = area * simulation.rule().neighbourhood_cells() as u128 / 9;
        let (checker, affordable) = choose_checker(simulation.engine(), work, pass);
        let checked_generations = generations.min((affordable / work.max(1) / pass).max(1) * pass);
        if checked_generations < generations {
            simulation.restart_with_soup(&soup)?;
            simulation.advance(checked_generations)?;
        }
        let key = (checker.to_string(), simulation.rule().id().to_string(), checked_generations);
        let expected = match known_results.entry(key) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => {
                let mut checker = self.setup.clone().engine(checker).start_soup(&soup)?;
                checker.advance(checked_generations)?;
                unknown.insert(checker.summary()?)
            }
        };
        let summary = simulation.summary()?;

        let measurement = Measurement {
            kernel: kernel.map(|kernel| kernel.to_string()),
            depth,
            strip_rows,
            generations,
            samples: self.samples,
            median: (rates[(self.samples - 1) / 2] + rates[self.samples / 2]) / 2.0,
            slowest: rates[0],
            fastest: rates[self.samples - 1],
            checked_against: checker.to_string(),
            checked_generations,
            digest: summary.digest().map(|digest| digest.to_string()),
            digests_agree: summary == *expected,
        };
        Ok((measurement, simulation))
    }
}

/// Chooses another engine to check the result, and says how much work it may be given, in cell
/// updates of Life.
fn choose_checker(engine: EngineKind, work: u128, pass: u128) -> (EngineKind, u128) {
    if engine != EngineKind::Cpu {
        (EngineKind::Cpu, MAX_CHECKED_UPDATES_BY_CPU)
    } else if work * pass > 4 * MAX_CHECKED_UPDATES_BY_REFERENCE && !crate::adapters().is_empty() {
        (EngineKind::Gpu, 0)
    } else {
        (EngineKind::Reference, MAX_CHECKED_UPDATES_BY_REFERENCE)
    }
}
