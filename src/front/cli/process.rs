//! Setting the process up for the command, and turning an error into its message and exit status.

use super::list::BAD_INPUT_STATUS;
use super::{Ranks, execute};
use crate::front::common::console;
use crate::{Cause, Error, ErrorKind};
use std::ffi::OsString;
use std::process::ExitCode;

/// Runs the `cellwright` command with this process's arguments, and returns its exit status. It takes
/// over the process's signals and its logger.
pub fn main() -> ExitCode {
    main_with(std::env::args_os())
}

/// Like [`main`], with other arguments. The first is the program's name.
pub fn main_with(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    // With a handler, a write past `ulimit -f` fails as on a full disk, and does not end the process.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default()).ok();
    crate::runtime::memory::save_address_space();
    start_logging();
    // An error is shown before the other ranks are dismissed.
    match Ranks::join() {
        Ok(ranks) => execute(&Vec::from_iter(arguments), &ranks).unwrap_or_else(fail),
        Err(error) => fail(error),
    }
}

fn fail(error: anyhow::Error) -> ExitCode {
    console::note(format_args!("error: {}", with_cure(&error)));
    match error.downcast_ref().map(Error::kind) {
        Some(ErrorKind::BadInput | ErrorKind::TooLarge) => ExitCode::from(BAD_INPUT_STATUS),
        _ => ExitCode::FAILURE,
    }
}

/// Writes an error with its contexts and its cure.
pub fn with_cure(error: &anyhow::Error) -> String {
    format!("{error:#}{}", error.downcast_ref().map(Error::caused_by).map_or("", cure))
}

/// Returns the end of an error's message, which names the flag or the command that would help.
fn cure(cause: Cause) -> &'static str {
    match cause {
        Cause::InfiniteGrid => "; add --size",
        Cause::SoupWithoutSize => "; give --size or --soup",
        Cause::SoupLargerThanBoard => "; raise --size or lower --soup",
        Cause::UnsuitableEngine => "; use --engine auto",
        Cause::FiniteGridForHashLife => ", where --soup makes a soup; use --engine auto",
        Cause::AnimationOfAPattern => {
            ": save a pattern file, and give it to `cellwright run --record`"
        }
        Cause::RuleTableInFile => "; give --rule to run its cells in another rule",
        Cause::RuleWithoutPattern => "; give it after --rule",
        Cause::UnknownRule => "; --rules adds a folder of rule files",
        Cause::UnknownAdapter => "; `cellwright devices` lists them",
        Cause::NoAdapter => ". `cellwright run` without --engine gpu needs none",
        Cause::QuadtreeMemory => "; raise --memory",
        Cause::PictureTooLarge => "; lower --scale or give a smaller --region",
        Cause::GrownTooLarge => "; lower -g, or try `cellwright identify`",
        Cause::BadInput
        | Cause::HostMemory
        | Cause::GpuCapacity
        | Cause::CoordinateLimit
        | Cause::StatedLimit
        | Cause::GpuFailure
        | Cause::WriteFailure
        | Cause::Cancelled => "",
    }
}

/// The libraries' logs stay silent unless `RUST_LOG` asks for them.
fn start_logging() {
    let logger =
        env_logger::Builder::from_env(env_logger::Env::new().default_filter_or("off")).build();
    log::set_max_level(logger.filter().max(log::LevelFilter::Error));
    #[cfg(feature = "window")]
    let logger = crate::front::window::DialogWatcher(logger);
    log::set_boxed_logger(Box::new(logger)).ok();
}
