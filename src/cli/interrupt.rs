//! Stopping long work in good order. An *interrupt* is Ctrl-C, SIGTERM or the closing of a Windows
//! console, and raises a flag that the work polls. SIGHUP is left alone, so that `nohup` keeps a
//! run alive.

use crate::front::console;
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

#[derive(Clone)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// Returns the flag itself, which a cluster raises on the leader when any rank gets a signal.
    pub fn flag() -> Arc<AtomicBool> {
        Arc::clone(&IS_RAISED)
    }

    /// From now on a signal only raises the flag.
    pub fn only_raise_the_flag() -> anyhow::Result<()> {
        #[cfg(windows)]
        crate::front::windows_console::register(Self::flag())
            .context("cannot listen to the console")?;
        let register = |signal| flag::register(signal, Self::flag()).map(drop);
        [SIGINT, SIGTERM].into_iter().try_for_each(register).context("cannot listen for Ctrl-C")
    }

    /// From now on a signal only asks the work to stop. Ctrl-C again ends the process.
    pub fn listen() -> anyhow::Result<Self> {
        let (interrupt, may_force) = (Self(Self::flag()), Arc::<AtomicBool>::default());
        flag::register_conditional_shutdown(SIGINT, EXIT_STATUS.into(), Arc::clone(&may_force))
            .context("cannot listen for Ctrl-C")?;
        Self::only_raise_the_flag()?;
        let watched = interrupt.clone();
        std::thread::spawn(move || {
            while !watched.is_raised() {
                std::thread::sleep(REPEAT_WINDOW / 4);
            }
            std::thread::sleep(REPEAT_WINDOW);
            may_force.store(true, Ordering::Relaxed);
            console::note("interrupted: finishing up. Press Ctrl-C again to quit at once");
        });
        Ok(interrupt)
    }

    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// Makes the work of these options stop at an interrupt.
    pub fn cancelling(&self, options: Options) -> Options {
        let interrupt = self.clone();
        options.cancel_when(move || interrupt.is_raised())
    }

    /// Makes the work of these options stop at an interrupt, but only within
    /// [`cancellable`](Self::cancellable). So the board can still be saved after one.
    pub fn cancelling_where_allowed(options: Options) -> Options {
        options
            .cancel_when(|| MAY_CANCEL.load(Ordering::Relaxed) && IS_RAISED.load(Ordering::Relaxed))
    }

    /// Does `work`, and returns `None` if an interrupt has cancelled it.
    pub fn cancellable<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
        MAY_CANCEL.store(true, Ordering::Relaxed);
        let outcome = work();
        MAY_CANCEL.store(false, Ordering::Relaxed);
        match outcome {
            Err(error) if error.kind() == ErrorKind::Cancelled => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    /// Treats work that an interrupt has cancelled as a success.
    pub fn ignore_cancellation(outcome: Result<()>) -> Result<()> {
        outcome
            .or_else(|error| if error.kind() == ErrorKind::Cancelled { Ok(()) } else { Err(error) })
    }

    pub fn exit_code(&self) -> ExitCode {
        ExitCode::from(if self.is_raised() { EXIT_STATUS } else { 0 })
    }
}
