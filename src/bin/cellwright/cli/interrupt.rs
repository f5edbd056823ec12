//! Ctrl-C and SIGTERM. SIGHUP is left alone, so that `nohup` keeps a run alive.

use anyhow::Context;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

pub const STATUS: u8 = 130;

/// `timeout` and job schedulers send one signal twice: to the process, and to its group.
const ECHO: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Interrupt {
    asked: Arc<AtomicBool>,
    may_force: Arc<AtomicBool>,
}

impl Interrupt {
    /// From now on a signal only asks the run to stop.
    pub fn listen() -> anyhow::Result<Self> {
        let interrupt = Self::default();
        flag::register_conditional_shutdown(
            SIGINT,
            STATUS.into(),
            Arc::clone(&interrupt.may_force),
        )
        .and_then(|_| flag::register(SIGINT, Arc::clone(&interrupt.asked)))
        .and_then(|_| flag::register(SIGTERM, Arc::clone(&interrupt.asked)))
        .context("cannot listen for Ctrl-C")?;
        Ok(interrupt)
    }

    pub fn has_come(&self) -> bool {
        self.asked.load(Ordering::Relaxed)
    }

    /// Lets a further Ctrl-C end the process, once it cannot be an echo of the first.
    pub fn allow_force(&self) {
        let may_force = Arc::clone(&self.may_force);
        std::thread::spawn(move || {
            std::thread::sleep(ECHO);
            may_force.store(true, Ordering::Relaxed);
        });
    }
}
