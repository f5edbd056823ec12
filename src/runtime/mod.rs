//! What the machine gives: the GPU, threads, memory, and a folder for measurements.
//!
//! A [`Context`] holds what is costly to set up, so that many boards can share it. This module knows
//! nothing of cells or rules.

pub mod cache;
mod context;
pub mod device;
pub mod memory;
pub mod threads;

pub use context::Context;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks a mutex, even if a thread has panicked while it held the lock.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
