//! `cellwright bench`.

#[cfg(any(feature = "window", feature = "terminal"))]
mod drawn;
mod measure;

use super::names::{self, Trimmed};
use crate::engine::cpu::simd_levels;
use crate::engine::gpu::design::Design;
use crate::engine::{MAX_DEPTH, Tune, Tuning};
use crate::front::common::{console, numbers};
use crate::runtime::device::{Gpu, choose_adapter, new_instance};
use crate::runtime::threads::thread_limit;
use crate::simulation::Setup;
use crate::{AdapterKind, Edges, EngineKind, ErrorKind, Options, Rule, Size};
use anyhow::ensure;
use clap::builder::StringValueParser;
use measure::{Case, KnownResults, Measurement};
use std::num::NonZero;
use std::sync::Arc;

const EXAMPLES: &str = "\
Examples:
  cellwright bench
  cellwright bench --engine gpu --size 65536 --depth 4,6,8 --strip-rows 128,256,384 --json
  cellwright bench --engine gpu --kernel all";

const HEADINGS: &str = "engine     rule and board               kernel                  \
    depth strip  cell updates/s spread  equals     hardware";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Bench {
    /// The engines to time, separated by commas [default: all that can run here]
    #[arg(long, value_delimiter = ',', value_parser = Trimmed(names::engine()), ignore_case = true)]
    engine: Vec<EngineKind>,
    /// The boards, separated by commas [default: one that suits each engine]
    #[arg(long, value_name = "WxH", value_delimiter = ',')]
    size: Vec<Size>,
    /// The edges, separated by commas [default: the rule's suffix, or else wrap]
    #[arg(long, value_delimiter = ',', value_parser = Trimmed(names::edges()), ignore_case = true)]
    edges: Vec<Edges>,
    /// A rule. Repeat the flag for several
    #[arg(long, value_parser = Rule::find, default_value = "B3/S23")]
    rule: Vec<Rule>,
    /// Sweep the generations in one pass of the gpu and cpu engines, each from 1 to 8
    #[arg(long, value_name = "K", value_delimiter = ',', value_parser = Trimmed(clap::value_parser!(u32).range(1..=i64::from(MAX_DEPTH))))]
    depth: Vec<u32>,
    /// Sweep the height of the gpu engine's strips, each from 8 to 4096
    #[arg(long, value_name = "R", value_delimiter = ',', value_parser = Trimmed(clap::value_parser!(u32).range(8..=4096)))]
    strip_rows: Vec<u32>,
    /// Sweep the gpu engine's kernels, by their names or as `all`
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = Trimmed(StringValueParser::new()))]
    kernel: Vec<String>,
    /// Tune whichever of the three above is not given [default: only on a real GPU, if none is given]
    #[arg(long)]
    tune: bool,
    /// Let quiet regions sleep, as `run` does. The rates are then effective rates
    #[arg(long)]
    sleeping: bool,
    /// Also time each gpu and cpu row while it is drawn at 1920x1080, off screen, as the window does
    #[arg(long)]
    drawn: bool,
    /// Generations in each sample [default: about a quarter of a second's]
    #[arg(short, long, value_name = "N", value_parser = numbers::positive)]
    generations: Option<NonZero<u128>>,
    /// Timed samples of each row
    #[arg(long, value_name = "N", default_value = "5")]
    samples: NonZero<u16>,
    /// Time this adapter: its number in `devices`, its PCI bus id, or a part of its name
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
    /// Limit the cpu engine to N threads
    #[arg(long, value_name = "N", value_parser = numbers::threads)]
    threads: Option<NonZero<usize>>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// What `--drawn` measures. Quiet regions sleep, as they do in the window.
#[derive(serde::Serialize)]
struct Drawn {
    frames_per_second: f64,
    /// The rate of generations, as a share of the rate with nothing drawn.
    share_of_rate: f64,
    /// The median time from sending a key's command to drawing its answer.
    seconds_to_answer: f64,
}

#[derive(serde::Serialize)]
struct Row {
    engine: String,
    hardware: String,
    rule: String,
    /// Whether the rate counts cells that were skipped.
    effective: bool,
    drawn: Option<Drawn>,
    #[serde(flatten)]
    measurement: Measurement,
}

impl Bench {
    pub fn execute(self) -> anyhow::Result<()> {
        let gpu = self.open_gpu()?;
        let all = [EngineKind::Gpu, EngineKind::Cpu, EngineKind::Sparse, EngineKind::Reference];
        let runnable: Vec<_> =
            all.into_iter().filter(|&kind| kind != EngineKind::Gpu || gpu.is_some()).collect();
        let engines = if self.engine.is_empty() { &runnable } else { &self.engine };
        let tunings = self.tunings(gpu.as_deref())?;
        if !self.json {
            console::print(HEADINGS)?;
        }
        let (mut rows, mut known_results, mut failures) = (Vec::new(), KnownResults::default(), 0);
        let pairs =
            engines.iter().flat_map(|&engine| self.rule.iter().map(move |rule| (engine, rule)));
        for case in
            pairs.flat_map(|(engine, rule)| self.cases(engine, rule, gpu.as_ref(), &tunings))
        {
            let measured = case.measure(&mut known_results);
            // A driver may get one kernel wrong, and the others are still worth timing.
            if let (Err(error), Some(kernel)) = (&measured, case.tuning.kernel)
                && error.kind() == ErrorKind::Device
            {
                console::note(format_args!("warning: {kernel}: {error}"));
                failures += 1;
                continue;
            }
            let (measurement, simulation) = measured?;
            let engine = simulation.engine();
            let is_fast = matches!(engine, EngineKind::Gpu | EngineKind::Cpu);
            let mut row = Row {
                engine: engine.to_string(),
                hardware: simulation.adapter().map_or_else(
                    || self.processor(engine),
                    |adapter| format!("{} ({})", adapter.name, adapter.kind),
                ),
                rule: simulation.rule().to_string(),
                effective: engine == EngineKind::Sparse || (is_fast && self.sleeping),
                measurement,
                drawn: None,
            };
            ensure!(
                row.measurement.digests_agree,
                "the {engine} and {} engines disagree on {}; please report this",
                row.measurement.checked_against,
                row.rule
            );
            drop(simulation);
            if self.drawn && is_fast {
                row.drawn = Some(drawn(&case, gpu.clone())?);
            }
            if !self.json {
                console::print(&row)?;
            }
            rows.push(row);
        }
        if self.json {
            console::print(serde_json::json!({ "results": rows }))?;
        }
        ensure!(failures == 0, "{failures} of the rows could not be timed");
        Ok(())
    }

    /// A missing adapter is an error only if the GPU was asked for.
    fn open_gpu(&self) -> crate::Result<Option<Arc<Gpu>>> {
        let required = self.drawn
            || self.adapter.is_some()
            || !self.kernel.is_empty()
            || self.engine.contains(&EngineKind::Gpu);
        if !required && !self.engine.is_empty() {
            return Ok(None);
        }
        let adapter = choose_adapter(&new_instance(None), self.adapter.as_deref(), None);
        let opened = adapter.and_then(|adapter| Gpu::open(&adapter));
        if required { opened.map(Some) } else { Ok(opened.ok()) }
    }

    /// Returns every combination of the settings that the flags sweep.
    fn tunings(&self, gpu: Option<&Gpu>) -> crate::Result<Vec<Tuning>> {
        let kernels = match gpu {
            Some(gpu) if self.kernel == ["all"] => Design::all(gpu),
            Some(gpu) => {
                self.kernel.iter().map(|name| Design::named(gpu, name)).collect::<Result<_, _>>()?
            }
            None => Vec::new(),
        };
        let is_real = gpu.is_some_and(|gpu| gpu.adapter().kind != AdapterKind::Software);
        let sweeps_nothing =
            kernels.is_empty() && self.depth.is_empty() && self.strip_rows.is_empty();
        let tune =
            if self.tune || (is_real && sweeps_nothing) { Tune::AtOnce } else { Tune::Never };
        let shared = Tuning { tune, never_sleep: !self.sleeping, ..Tuning::default() };
        let mut tunings = Vec::new();
        for kernel in or_default(&kernels) {
            for depth in or_default(&self.depth) {
                for strip_rows in or_default(&self.strip_rows) {
                    tunings.push(Tuning { kernel, depth, strip_rows, ..shared });
                }
            }
        }
        Ok(tunings)
    }

    fn cases(
        &self,
        engine: EngineKind,
        rule: &Rule,
        gpu: Option<&Arc<Gpu>>,
        tunings: &[Tuning],
    ) -> Vec<Case> {
        let side = match (engine, gpu.map(|gpu| gpu.adapter().kind)) {
            (EngineKind::Gpu, Some(AdapterKind::Discrete)) => 65536,
            (EngineKind::Gpu, Some(AdapterKind::Software)) => 4096,
            (EngineKind::Gpu, _) => 16384,
            (EngineKind::Sparse | EngineKind::Reference, _) => 512,
            _ => 4096,
        };
        let default_size = rule.grid().size().or(Size::new(side, side).ok());
        let default_edges = rule.grid().size().is_none().then_some(Edges::Wrap);
        // An engine is timed once for all values of a setting that it does not have.
        let first = tunings[0];
        let differs_for_the_engine = |tuning: &&Tuning| {
            let is_first_for_the_cpu =
                (tuning.kernel, tuning.strip_rows) == (first.kernel, first.strip_rows);
            match engine {
                EngineKind::Gpu => true,
                EngineKind::Cpu => is_first_for_the_cpu,
                _ => is_first_for_the_cpu && tuning.depth == first.depth,
            }
        };

        let setup = Setup::new(Options::new().rule(rule.clone()).threads(self.threads));
        let setup = gpu.cloned().into_iter().fold(setup, Setup::gpu);
        let mut cases = Vec::new();
        for size in or_default(&self.size) {
            for edges in or_default(&self.edges) {
                let setup = setup.clone().with(|options| {
                    options.size(size.or(default_size)).edges(edges.or(default_edges))
                });
                cases.extend(tunings.iter().filter(differs_for_the_engine).map(|&tuning| Case {
                    engine,
                    setup: setup.clone(),
                    tuning,
                    generations: self.generations.map(NonZero::get),
                    samples: self.samples.get().into(),
                }));
            }
        }
        cases
    }

    fn processor(&self, engine: EngineKind) -> String {
        let names = sysinfo::RefreshKind::nothing().with_cpu(sysinfo::CpuRefreshKind::nothing());
        let system = sysinfo::System::new_with_specifics(names).ok();
        let first = system.as_ref().and_then(|system| system.cpus().first());
        let brand = first.map_or("CPU", |cpu| cpu.brand().trim());
        if engine != EngineKind::Cpu {
            return format!("{brand} (one thread)");
        }
        let threads = thread_limit(self.threads);
        format!("{brand} ({}, threads: {threads})", simd_levels()[0].0)
    }
}

#[cfg(any(feature = "window", feature = "terminal"))]
fn drawn(case: &Case, gpu: Option<Arc<Gpu>>) -> anyhow::Result<Drawn> {
    let gpu = gpu.ok_or_else(|| anyhow::anyhow!("--drawn needs a graphics adapter"))?;
    drawn::time(&case.setup.clone().engine(case.engine), gpu)
}

#[cfg(not(any(feature = "window", feature = "terminal")))]
fn drawn(_: &Case, _: Option<Arc<Gpu>>) -> anyhow::Result<Drawn> {
    anyhow::bail!("--drawn needs a build with the `window` feature")
}

/// Returns the values to try, or with none a single `None`, which leaves the choice to the engine.
fn or_default<T: Copy>(values: &[T]) -> Vec<Option<T>> {
    if !values.is_empty() { values.iter().copied().map(Some).collect() } else { vec![None] }
}

impl std::fmt::Display for Row {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { engine, hardware, rule, effective, measurement, drawn } = self;
        let [depth, strip] = [measurement.depth, measurement.strip_rows]
            .map(|value| value.map_or("-".into(), |value| value.to_string()));
        let kernel = measurement.kernel.as_deref().unwrap_or("-");
        let rate = numbers::with_prefix(measurement.median);
        let spread = 100.0 * (measurement.fastest - measurement.slowest) / measurement.median;
        let checker = &measurement.checked_against;
        write!(
            f,
            "{engine:<9}  {rule:<28} {kernel:<23} {depth:>5} {strip:>5}  {rate:>14} {spread:>5.0}%  {checker:<9}  {hardware}"
        )?;
        f.write_str(if *effective { "; an effective rate" } else { "" })?;
        drawn.iter().try_for_each(|Drawn { frames_per_second, share_of_rate, seconds_to_answer }| {
            let (percent, milliseconds) = (100.0 * share_of_rate, 1000.0 * seconds_to_answer);
            write!(f, "\n{:<9}  drawn: {frames_per_second:.0} frames/s at {percent:.0}% of the rate, and a key answered in {milliseconds:.0} ms", "")
        })
    }
}
