//! A fast and exact simulator for Conway's Game of Life and its relatives.
//!
//! Start a [`Simulation`] from a [`Soup`], a [`Pattern`] or a file, advance it, and read or save it:
//!
//! ```
#![doc = include_str!("../examples/soup.rs")]
//! ```
//!
//! With `default-features = false`, the crates of the command and its window are not built.

#![deny(missing_docs, unsafe_code)]

mod analysis;
// Each front uses a part of the app, and only the window is meant to use it all.
#[cfg_attr(not(feature = "window"), allow(dead_code, unused_imports))]
#[cfg(feature = "app")]
mod app;
mod batch;
#[cfg(feature = "cli")]
mod cluster;
mod count;
mod engine;
mod error;
mod famous;
mod format;
#[cfg(any(feature = "cli", feature = "panels", all(feature = "viewer", target_arch = "wasm32")))]
mod front;
mod pattern;
mod rule;
mod runtime;
mod simulation;
mod space;
mod view;

pub use analysis::{
    Behaviour, Census, CollisionLimits, Collisions, Entry, Facts, Fates, Filter, Findings,
    GrowthKind, Identified, Lifespan, LinearGrowth, List, ListSearch, NonlinearGrowth,
    NonlinearKind, Object, ObjectKind, RuleVerdict, Search, Shard, Stability, Sweep, Trial,
    common_name,
};
pub use error::{Cause, Error, ErrorKind, Result};
pub use format::{Warning, check_output};
#[cfg(feature = "cli")]
pub use front::cli;
#[cfg(all(feature = "web", target_arch = "wasm32"))]
#[doc(hidden)]
pub use front::page;
#[cfg(all(feature = "viewer", target_arch = "wasm32"))]
#[doc(hidden)]
pub use front::viewer;
pub use pattern::Pattern;
pub use pattern::catagolue::Symmetry;
pub use pattern::convert::Conversion;
pub use pattern::soup::Soup;
pub use pattern::summary::{Digest, Summary};
pub use rule::Rule;
pub use runtime::device::{Adapter, AdapterKind, adapters};
pub use runtime::{Context, Progress};
pub use simulation::{EngineKind, Options, Simulation, step_array};
pub use space::{Edges, Grid, Point, Rect, Size};
pub use view::{Framing, Recorder, Theme};

#[doc(hidden)]
pub use runtime::folders::of_golly as golly_folder;

/// What the integration tests and the fuzz targets need. It is no part of the public API.
#[cfg(feature = "test-hooks")]
#[doc(hidden)]
pub mod internal {
    pub use crate::batch::batch_shaders;
    pub use crate::engine::cpu::simd_levels;
    pub use crate::engine::gpu::{design::Design, sample_shaders::engine_shaders};
    pub use crate::engine::picture::{Picture, Viewport};
    pub use crate::engine::{MAX_DEPTH, Tune, Tuning};
    pub use crate::format::{Input, encode};
    pub use crate::runtime::device::{Fault, Gpu, choose_adapter, new_instance};
    pub use crate::simulation::Setup;
    pub use crate::view::{Camera, Raster, Renderer, drawing_shaders, frames_of};
}

/// The same property-test cases on every run, unless `PROPTEST_RNG_SEED` draws others.
#[cfg(test)]
fn seeded_cases(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    let mut config = Config { cases, failure_persistence: None, ..Config::default() };
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    config
}
