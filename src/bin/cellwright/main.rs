//! The `cellwright` command.

#[cfg(any(feature = "window", feature = "terminal"))]
mod app;
mod cli;
#[cfg(windows)]
mod closing;
mod console;
mod numbers;

use cellwright::ErrorKind;
use std::process::ExitCode;

fn main() -> ExitCode {
    // Without this variable, Mesa's search for a Wayland display prints errors that are none.
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: there is no other thread yet.
        unsafe { std::env::set_var("XDG_RUNTIME_DIR", "/nonexistent") };
    }
    // With a handler, a write past `ulimit -f` fails as on a full disk, and does not end the process.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default()).ok();
    cellwright::internal::save_address_space();
    start_logging();
    // An error is shown before the other ranks are dismissed.
    match cli::Crew::join() {
        Ok(crew) => cli::execute(&crew).unwrap_or_else(fail),
        Err(error) => fail(error),
    }
}

fn fail(error: anyhow::Error) -> ExitCode {
    console::note(format_args!("error: {error:#}"));
    match error.downcast_ref().map(cellwright::Error::kind) {
        Some(ErrorKind::BadInput | ErrorKind::TooLarge) => ExitCode::from(2),
        _ => ExitCode::FAILURE,
    }
}

/// The libraries' logs stay silent unless `RUST_LOG` asks for them.
fn start_logging() {
    let logger =
        env_logger::Builder::from_env(env_logger::Env::new().default_filter_or("off")).build();
    log::set_max_level(logger.filter().max(log::LevelFilter::Error));
    #[cfg(feature = "window")]
    let logger = app::window::DialogWatcher(logger);
    log::set_boxed_logger(Box::new(logger)).ok();
}
