//! Helpers that several modules of tests share.

use cellwright::internal::{Gpu, Setup, Viewport, choose_adapter, new_instance};
use cellwright::{Edges, EngineKind, Options, Pattern, Point, Rect, Rule, Simulation, Size};
use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

pub const GLIDER: &str = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";
pub const DIEHARD: &str = "6bo$2o$bo3b3o!";
pub const R_PENTOMINO: &str = "x = 3, y = 3, rule = B3/S23\nb2o$2o$bo!\n";
/// The example in `docs/rules.md`. It has no gates, since two of its states act differently on a neighbour.
pub const EMBERS: &str = include_str!("../fixtures/Embers.rule");

/// One device for all tests, so that each shader is compiled once.
pub static GPU: LazyLock<Option<Arc<Gpu>>> =
    LazyLock::new(|| Gpu::open(&choose_adapter(&new_instance(None), None, None).ok()?).ok());

pub fn gpu() -> Arc<Gpu> {
    GPU.clone().expect("the test should say that it needs an adapter")
}

/// A device for one test alone, which may inject faults into it.
pub fn own_gpu() -> Arc<Gpu> {
    static ADAPTER: LazyLock<wgpu::Adapter> =
        LazyLock::new(|| choose_adapter(&new_instance(None), None, None).unwrap());
    Gpu::open(&ADAPTER).unwrap()
}

pub fn board(engine: EngineKind, width: u64, height: u64, edges: Edges) -> Options {
    Options::new().engine(engine).size(Size::new(width, height).unwrap()).edges(edges)
}

/// Options on their way to a simulation. If they force the `gpu` engine, it gets the shared device.
pub fn setup(options: &Options) -> Setup {
    let setup = Setup::new(options.clone());
    if setup.forces_the_gpu() { setup.gpu(gpu()) } else { setup }
}

pub fn start(pattern: &str, options: &Options) -> Simulation {
    setup(options).start_pattern(&pattern.parse().unwrap()).unwrap()
}

#[track_caller]
pub fn assert_same_cells(got: &Pattern, wanted: &Pattern) {
    if got.cells().eq(wanted.cells())
        && got.cells().all(|cell| got.state(cell) == wanted.state(cell))
    {
        return;
    }
    let mut cells = got.cells().chain(wanted.cells());
    if let Some(cell) = cells.find(|&cell| got.state(cell) != wanted.state(cell)) {
        let (got, wanted) = (got.population(), wanted.population());
        panic!("{got} cells where {wanted} are right; one difference is at {cell:?}");
    }
}

#[track_caller]
pub fn assert_same_board(got: &mut Simulation, wanted: &mut Simulation) {
    assert_eq!(got.generation(), wanted.generation());
    assert_same_cells(&got.to_pattern().unwrap(), &wanted.to_pattern().unwrap());
    assert_eq!(got.summary().unwrap(), wanted.summary().unwrap());
    assert_eq!(got.population().unwrap(), wanted.population().unwrap());
}

/// The picture's blocks, row by row.
pub fn counts(simulation: &mut Simulation, viewport: Viewport) -> Vec<u32> {
    simulation.picture(viewport).unwrap().into_blocks().unwrap()
}

/// Options for whatever grid the rule's suffix names. The rule may be a rule file's text, with the suffix
/// as its last line.
pub fn running(engine: EngineKind, rule: &str) -> Options {
    let rule = match rule.rsplit_once('\n') {
        Some((file, suffix)) => {
            let grid = format!("Life{suffix}").parse::<Rule>().unwrap().grid();
            Rule::read(file.as_bytes()).unwrap().with_grid(grid)
        }
        None => rule.parse().unwrap(),
    };
    Options::new().engine(engine).rule(rule)
}

/// Gives random live states to some of the cells of `region`, and state 1 to most of those.
pub fn scatter(simulation: &mut Simulation, region: Rect, density: f64, seed: u64) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut by_state = vec![Vec::new(); simulation.rule().states().into()];
    for y in region.y..region.y + region.height as i64 {
        for x in region.x..region.x + region.width as i64 {
            let state =
                if random.random_bool(0.6) { 1 } else { random.random_range(1..by_state.len()) };
            by_state[state].extend(random.random_bool(density).then_some(Point::new(x, y)));
        }
    }
    for (state, cells) in by_state.into_iter().enumerate() {
        simulation.set_cells(cells, state as u8).unwrap();
    }
}

/// Only a board that has fallen asleep can go this far in a bounded number of batches.
#[track_caller]
pub fn advance_for_ages(simulation: &mut Simulation, mut generations: u128) {
    for _ in 0..5000 {
        generations -= simulation.advance_for(generations, Duration::ZERO).unwrap();
    }
    assert_eq!(generations, 0, "the board never fell asleep");
}

/// Checks a property on the same cases each time, unless `PROPTEST_RNG_SEED` draws others.
pub fn for_all<S: Strategy>(cases: u32, strategy: S, property: impl Fn(S::Value)) {
    let mut config =
        Config { cases, failure_persistence: None, max_shrink_time: 20_000, ..Config::default() };
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    let outcome = TestRunner::new(config).run(&strategy, |case| {
        property(case);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

/// `CELLWRIGHT_BINARY` says where the command is, on a machine other than the one that built it.
pub fn cellwright() -> Command {
    let binary = std::env::var_os("CELLWRIGHT_BINARY");
    Command::new(binary.unwrap_or(env!("CARGO_BIN_EXE_cellwright").into()))
}

pub fn find_program(name: &str) -> Option<PathBuf> {
    let folders = std::env::var_os("PATH")?;
    let name = name.to_owned() + std::env::consts::EXE_SUFFIX;
    std::env::split_paths(&folders).map(|folder| folder.join(&name)).find(|path| path.is_file())
}

pub fn find_chromium() -> Option<PathBuf> {
    let named = std::env::var_os("CHROMIUM").map(PathBuf::from);
    named.or_else(|| find_program("chromium")).or_else(|| find_program("google-chrome"))
}

/// Polls until `probe` succeeds. The time limit only keeps a broken test from hanging.
#[track_caller]
pub fn eventually<T>(mut probe: impl FnMut() -> Result<T, String>) -> T {
    let limit = std::time::Instant::now() + Duration::from_secs(120);
    loop {
        match probe() {
            Ok(found) => return found,
            Err(state) if std::time::Instant::now() > limit => panic!("gave up waiting: {state}"),
            Err(_) => std::thread::sleep(Duration::from_millis(30)),
        }
    }
}
