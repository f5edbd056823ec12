//! Signals that ask the program to end, which it then does without losing a drawing.

use anyhow::Context;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

const POLL_INTERVAL: Duration = Duration::from_millis(200);

/// Calls `end` on a thread of its own, soon after the first such signal.
pub fn on_signal(end: impl FnOnce() + Send + 'static) -> anyhow::Result<()> {
    let has_come = Arc::new(AtomicBool::new(false));
    let signals = signal_hook::consts::TERM_SIGNALS.iter();
    #[cfg(unix)]
    let signals = signals.chain(&[signal_hook::consts::SIGHUP]);
    for &signal in signals {
        signal_hook::flag::register(signal, Arc::clone(&has_come))
            .context("cannot listen for signals")?;
    }
    #[cfg(windows)]
    super::windows_console::register(Arc::clone(&has_come))
        .context("cannot listen to the console")?;
    std::thread::spawn(move || {
        while !has_come.load(Ordering::Relaxed) {
            std::thread::sleep(POLL_INTERVAL);
        }
        end();
    });
    Ok(())
}
