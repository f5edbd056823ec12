//! Stopping long work in good order. An *interrupt* is Ctrl-C, SIGTERM or the closing of a Windows
//! console, and raises a flag that the work polls. SIGHUP is left alone, so that `nohup` keeps a
//! run alive.

use crate::front::common::console;
use crate::{ErrorKind, Options, Result};
use anyhow::Context;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

const EXIT_STATUS: u8 = 130;

/// A second signal within this time does not force an exit. `timeout` and job schedulers send one
/// signal twice: to the process, and to its group.
const REPEAT_WINDOW: Duration = Duration::from_millis(500);

static IS_RAISED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static MAY_CANCEL: AtomicBool = AtomicBool::new(false);

/// The process's one interrupt flag.
pub struct Interrupt;

impl Interrupt {
    /// Returns the flag itself, which a cluster raises on the leader when any rank gets a signal.
    pub fn flag() -> Arc<AtomicBool> {
        Arc::clone(&IS_RAISED)
    }

    /// From now on a signal only raises the flag.
    pub fn only_raise_the_flag() -> anyhow::Result<()> {
        #[cfg(windows)]
        crate::front::common::windows_console::register(Self::flag())
            .context("cannot listen to the console")?;
        let register = |signal| flag::register(signal, Self::flag()).map(drop);
        [SIGINT, SIGTERM].into_iter().try_for_each(register).context("cannot listen for Ctrl-C")
    }

    /// From now on a signal only asks the work to stop. Ctrl-C again ends the process.
    pub fn listen() -> anyhow::Result<()> {
        let may_force = Arc::<AtomicBool>::default();
        flag::register_conditional_shutdown(SIGINT, EXIT_STATUS.into(), Arc::clone(&may_force))
            .context("cannot listen for Ctrl-C")?;
        Self::only_raise_the_flag()?;
        std::thread::spawn(move || {
            while !Self::is_raised() {
                std::thread::sleep(REPEAT_WINDOW / 4);
            }
            std::thread::sleep(REPEAT_WINDOW);
            may_force.store(true, Ordering::Relaxed);
            console::note("interrupted: finishing up. Press Ctrl-C again to quit at once");
        });
        Ok(())
    }

    pub fn is_raised() -> bool {
        IS_RAISED.load(Ordering::Relaxed)
    }

    /// Makes the work of these options stop at an interrupt, but only within
    /// [`cancellable`](Self::cancellable). So the board can still be saved after one.
    pub fn cancelling(options: Options) -> Options {
        options.cancel_when(|| MAY_CANCEL.load(Ordering::Relaxed) && Self::is_raised())
    }

    /// Does `work`, and returns `None` if an interrupt has cancelled it.
    pub fn cancellable<T>(work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
        MAY_CANCEL.store(true, Ordering::Relaxed);
        let outcome = work();
        MAY_CANCEL.store(false, Ordering::Relaxed);
        match outcome {
            Err(error) if error.kind() == ErrorKind::Cancelled => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    pub fn exit_code() -> ExitCode {
        ExitCode::from(if Self::is_raised() { EXIT_STATUS } else { 0 })
    }
}
