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
mod cache;
mod cluster;
mod count;
mod device;
mod engine;
mod error;
mod famous;
mod format;
mod memory;
mod pattern;
mod rule;
mod simulation;
mod space;
mod view;

pub use analysis::{
    Behaviour, Census, GrowthKind, LinearGrowth, Object, ObjectKind, Shard, Stability, Sweep,
    Trial, common_name,
};
pub use device::{Adapter, AdapterKind, adapters};
pub use error::{Error, ErrorKind, Result};
pub use format::{Warning, check_output};
pub use pattern::Pattern;
pub use pattern::convert::Conversion;
pub use pattern::soup::Soup;
pub use pattern::summary::{Digest, Summary};
pub use rule::Rule;
pub use simulation::{EngineKind, Options, Simulation};
pub use space::{Edges, Grid, Point, Rect, Size};
pub use view::{Framing, Recorder, Theme};

/// What the binary and the tests share with the library. It is not part of the public API, and
/// may change in any release, as may every other item that is hidden from the documentation.
#[doc(hidden)]
pub mod internal {
    pub use crate::analysis::{Ledger, Verdict, Watch};
    pub use crate::cluster::{Cluster, Share, Work, launched_ranks};
    pub use crate::count::parse_count;
    pub use crate::device::{Fault, Gpu, choose_adapter, new_instance};
    pub use crate::engine::cpu::{simd_levels, thread_limit};
    pub use crate::engine::gpu::{design::Design, shaders::engine_shaders};
    pub use crate::engine::picture::{Picture, Viewport};
    pub use crate::engine::{MAX_DEPTH, Tune, Tuning};
    pub use crate::error::suggestion;
    pub use crate::format::{
        Input,
        atomic::{check_early, target_of},
        encode, is_apgcode,
    };
    pub use crate::memory::save_address_space;
    pub use crate::pattern::turn::Turn;
    pub use crate::simulation::Monitor;
    pub use crate::view::{
        Camera, Image, Look, Renderer, check_named, drawing_shaders, has_extension,
    };
}

/// The same property-test cases on every run, unless `PROPTEST_RNG_SEED` draws others.
#[cfg(test)]
fn seeded_cases(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
