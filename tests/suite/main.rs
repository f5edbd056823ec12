//! The integration tests, in one binary since each takes long to link.
//!
//! A test whose needs this machine does not meet shows as ignored. With `--include-ignored`,
//! it fails instead.

mod census;
mod checkpoints;
mod cli;
#[cfg(all(feature = "mpi", target_os = "linux"))]
mod cluster;
mod collisions;
mod drawn_table;
mod engines;
mod environment;
mod facts;
mod families;
mod faults;
mod files;
mod folder;
mod golly;
mod hard_objects;
mod hashlife;
mod identify;
mod infinite;
#[cfg(target_os = "linux")]
mod limits;
mod lists;
mod manual;
mod needs;
mod pictures;
mod render;
mod rule_files;
mod search;
mod shaders;
mod sleep;
mod small;
mod snapshots;
mod strategies;
mod streamlife;
mod stress;
mod study;
mod support;
mod sweep;
mod tables;
#[cfg(all(feature = "terminal", target_os = "linux"))]
mod terminal;
mod tuning;
#[cfg(all(feature = "window", target_os = "linux"))]
mod window;

/// Lists functions as tests that share the same needs.
macro_rules! tests {
    ($needs:expr => $($test:ident),+ $(,)?) => {
        vec![$(crate::needs::trial(module_path!(), stringify!($test), &$needs, $test)),+]
    };
}
use tests;

fn main() -> std::process::ExitCode {
    let _scratch = environment::set_up();
    let mut tests = vec![
        census::tests(),
        checkpoints::tests(),
        cli::tests(),
        collisions::tests(),
        engines::tests(),
        facts::tests(),
        families::tests(),
        faults::tests(),
        files::tests(),
        golly::tests(),
        hard_objects::tests(),
        hashlife::tests(),
        identify::tests(),
        infinite::tests(),
        lists::tests(),
        manual::tests(),
        pictures::tests(),
        render::tests(),
        rule_files::tests(),
        search::tests(),
        shaders::tests(),
        sleep::tests(),
        small::tests(),
        snapshots::tests(),
        streamlife::tests(),
        stress::tests(),
        study::tests(),
        sweep::tests(),
        tables::tests(),
        tuning::tests(),
    ];
    #[cfg(all(feature = "window", target_os = "linux"))]
    tests.push(window::tests());
    #[cfg(all(feature = "terminal", target_os = "linux"))]
    tests.push(terminal::tests());
    #[cfg(all(feature = "mpi", target_os = "linux"))]
    tests.push(cluster::tests());
    #[cfg(target_os = "linux")]
    tests.push(limits::tests());
    let tests = tests.drain(..).flatten().collect();
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), tests).exit_code()
}
