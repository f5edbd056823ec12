//! What the machine gives: the GPU, threads, memory, and a folder for measurements.
//!
//! A [`Context`] holds what is costly to set up, so that many boards can share it. This module knows
//! nothing of cells or rules.

#[cfg(target_arch = "wasm32")]
pub mod browser;
pub mod cache;
mod context;
mod copy_schedule;
pub mod device;
pub mod folders;
pub mod memory;
mod progress;
pub mod threads;

pub use context::Context;
pub use copy_schedule::CopySchedule;
pub use progress::Progress;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Whether the program runs in a web page, which has one thread, no files, and shortcuts of its own.
pub const IN_A_BROWSER: bool = cfg!(target_arch = "wasm32");

/// Whether this is the small module of an embedded viewer. What is behind a test of this is left out of it: the GPU,
/// StreamLife, the quick start for small patterns, and the formats that no post has.
pub const IS_A_VIEWER: bool = IN_A_BROWSER && cfg!(all(feature = "viewer", not(feature = "web")));

/// Whether this is the viewer's first module, which is half the size and has only *plain Life*: that rule, as a soup or
/// in RLE, on the plane or a finite board, on the usual engines, with a script that adds no cells.
pub const IS_A_LIFE_VIEWER: bool = IS_A_VIEWER && cfg!(feature = "life-viewer");

/// Marks the start of work that plain Life never needs. The Life viewer throws here, so the compiler drops what
/// follows, and `web/src/modules.ts` makes the board in the other module instead. A board that does get made has
/// thus run the same code as anywhere else. It must not be within reach of such a board afterwards.
#[inline(always)]
pub fn beyond_plain_life() {
    #[cfg(target_arch = "wasm32")]
    if IS_A_LIFE_VIEWER {
        wasm_bindgen::throw_str("this is beyond plain Life");
    }
}

/// Lets a web page draw and take input, if it has not had a turn for a while. Long work calls this now and
/// then, but never within a parallel iterator or while it holds a lock. Elsewhere it does nothing.
#[inline]
pub fn share_the_thread() {
    #[cfg(target_arch = "wasm32")]
    if !IS_A_VIEWER {
        browser::yield_if_due();
    }
}

/// Locks a mutex, even if a thread has panicked while it held the lock.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
