//! Ctrl-C, SIGTERM and the closing of a Windows console. SIGHUP is left alone, so that `nohup` keeps a run alive.

use crate::front::console;
use crate::{ErrorKind, Options};
use anyhow::Context;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

const STATUS: u8 = 130;

/// `timeout` and job schedulers send one signal twice: to the process, and to its group.
const ECHO: Duration = Duration::from_millis(500);

static HAS_COME: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static MAY_CANCEL: AtomicBool = AtomicBool::new(false);

#[derive(Clone)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// For a cluster, which passes a signal from any rank to the leader.
    pub fn flag() -> Arc<AtomicBool> {
        Arc::clone(&HAS_COME)
    }

    /// From now on a signal only raises the flag.
    pub fn only_note() -> anyhow::Result<()> {
        #[cfg(windows)]
        crate::front::closing::register(Self::flag()).context("cannot listen to the console")?;
        let register = |signal| flag::register(signal, Self::flag()).map(drop);
        [SIGINT, SIGTERM].into_iter().try_for_each(register).context("cannot listen for Ctrl-C")
    }

    /// From now on a signal only asks the work to stop. Ctrl-C again ends the process.
    pub fn listen() -> anyhow::Result<Self> {
        let (interrupt, may_force) = (Self(Self::flag()), Arc::<AtomicBool>::default());
        flag::register_conditional_shutdown(SIGINT, STATUS.into(), Arc::clone(&may_force))
            .context("cannot listen for Ctrl-C")?;
        Self::only_note()?;
        let watched = interrupt.clone();
        std::thread::spawn(move || {
            while !watched.has_come() {
                std::thread::sleep(ECHO / 4);
            }
            std::thread::sleep(ECHO);
            may_force.store(true, Ordering::Relaxed);
            console::note("interrupted: finishing up. Press Ctrl-C again to quit at once");
        });
        Ok(interrupt)
    }

    pub fn has_come(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// Options whose work is cancelled once an interrupt has come.
    pub fn cancelling(&self, options: Options) -> Options {
        let interrupt = self.clone();
        options.cancel_when(move || interrupt.has_come())
    }

    /// Options whose work is cancelled only within [`unless_it_comes`](Self::unless_it_comes), so
    /// that the board can still be saved after an interrupt.
    pub fn cancelling_where_allowed(options: Options) -> Options {
        options
            .cancel_when(|| MAY_CANCEL.load(Ordering::Relaxed) && HAS_COME.load(Ordering::Relaxed))
    }

    /// The result of some work, or `None` if an interrupt has cancelled it.
    pub fn unless_it_comes<T>(
        &self,
        work: impl FnOnce() -> crate::Result<T>,
    ) -> crate::Result<Option<T>> {
        MAY_CANCEL.store(true, Ordering::Relaxed);
        let outcome = work();
        MAY_CANCEL.store(false, Ordering::Relaxed);
        match outcome {
            Err(error) if error.kind() == ErrorKind::Cancelled => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    /// Lets work end that was cancelled so.
    pub fn excuse(&self, outcome: crate::Result<()>) -> crate::Result<()> {
        outcome
            .or_else(|error| if error.kind() == ErrorKind::Cancelled { Ok(()) } else { Err(error) })
    }

    pub fn exit_code(&self) -> ExitCode {
        ExitCode::from(if self.has_come() { STATUS } else { 0 })
    }
}
