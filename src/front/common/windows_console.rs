//! Noticing that a Windows console is being closed. That is not a signal, and Windows ends the
//! process within five seconds of it.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler};
use windows_sys::core::BOOL;

static FLAG: OnceLock<Arc<AtomicBool>> = OnceLock::new();

/// Raises `flag` when the console is closed, and leaves the program those seconds to save its work.
/// Only the first flag is kept.
pub fn register(flag: Arc<AtomicBool>) -> io::Result<()> {
    // SAFETY: the handler is a plain function, which may run on any thread at any time.
    if FLAG.set(flag).is_ok() && unsafe { SetConsoleCtrlHandler(Some(handle), 1) } == 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(())
}

extern "system" fn handle(event: u32) -> BOOL {
    if matches!(event, CTRL_C_EVENT | CTRL_BREAK_EVENT) {
        return 0;
    }
    if let Some(flag) = FLAG.get() {
        flag.store(true, Ordering::Relaxed);
    }
    // Windows ends the process as soon as this returns.
    loop {
        std::thread::park();
    }
}
