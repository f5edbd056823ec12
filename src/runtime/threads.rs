//! The threads on which the CPU engine works.

use super::{IN_A_BROWSER, share_the_thread};
use crate::error::{Cause, Error, Result};
use rayon::prelude::*;
use std::num::NonZero;
use std::sync::Arc;

/// The most threads to use: as many as were asked for, or else one for each core.
pub fn thread_limit(asked: Option<NonZero<usize>>) -> usize {
    asked.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZero::get)
}

/// A fixed number of threads. Its clones share them.
#[derive(Clone)]
pub struct Pool {
    /// This is `None` if the one thread is the caller's own.
    threads: Option<Arc<rayon::ThreadPool>>,
}

impl Pool {
    /// No thread but the caller's own.
    pub const CALLER: Self = Self { threads: None };

    pub(super) fn new(count: usize) -> Result<Self> {
        let started = rayon::ThreadPoolBuilder::new().num_threads(count).build();
        let threads = started.map_err(|error| {
            Error::new(Cause::HostMemory, format_args!("cannot start {count} threads: {error}"))
        })?;
        Ok(Self { threads: Some(threads.into()) })
    }

    /// The calling thread, if it is already the one thread of a pool, as for each of many small boards.
    /// Handing its work to another thread would only cost time.
    pub(super) fn of_the_caller() -> Option<Self> {
        let is_alone = rayon::current_thread_index().is_some() && rayon::current_num_threads() == 1;
        is_alone.then_some(Self::CALLER)
    }

    /// Does some work, whose parallel iterators then use these threads.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match &self.threads {
            Some(threads) if !IN_A_BROWSER => threads.install(work),
            _ => work(),
        }
    }

    /// Does some work on each item, in parallel if there are threads. A web page gets turns in between.
    pub fn map<T: Send, R: Send>(&self, items: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
        match &self.threads {
            Some(threads) if !IN_A_BROWSER => {
                threads.install(|| items.into_par_iter().map(&work).collect())
            }
            _ => items.into_iter().inspect(|_| share_the_thread()).map(work).collect(),
        }
    }
}
