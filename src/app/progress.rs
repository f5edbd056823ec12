//! Long work on the session's thread, as a front sees it and cancels it.

use std::io::{self, Read};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

pub const SAVING: &str = "saving";

/// Quicker work than this is never shown.
const TIME_BEFORE_SHOWING: Duration = Duration::from_millis(200);
const TIME_BETWEEN_REPORTS: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    /// Such as `saving`.
    pub what: &'static str,
    /// From 0 to 1.
    pub share: f32,
}

struct Job {
    progress: Progress,
    stop: Stop,
    is_cancelled: bool,
    started: Instant,
    reported: Instant,
}

/// What ends a job early.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    /// Stopping would leave the board half made.
    Never,
    OnRequest,
    /// Nobody asked for the job, so it makes way for any command.
    OnAnyCommand,
}

#[derive(Clone)]
pub struct Jobs {
    /// Each runs within the one before it. The first is the one that shows.
    current: Arc<Mutex<Vec<Job>>>,
    wake: Arc<dyn Fn() + Send + Sync>,
    #[cfg(test)]
    cancels_each: Arc<std::sync::atomic::AtomicBool>,
}

impl Jobs {
    /// `wake` is called now and then while there is progress to show.
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> Self {
        Self {
            current: Arc::default(),
            wake: Arc::new(wake),
            #[cfg(test)]
            cancels_each: Arc::default(),
        }
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Job>> {
        self.current.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn run<T>(&self, what: &'static str, stop: Stop, work: impl FnOnce() -> T) -> T {
        let (progress, now) = (Progress { what, share: 0.0 }, Instant::now());
        self.lock().push(Job { progress, stop, is_cancelled: false, started: now, reported: now });
        #[cfg(test)]
        self.cancels_each.load(std::sync::atomic::Ordering::Relaxed).then(|| self.cancel());
        let result = work();
        self.lock().pop();
        result
    }

    /// Returns whether to go on.
    pub fn report(&self, share: f32) -> bool {
        let mut current = self.lock();
        let Some(job) = current.last_mut() else { return true };
        job.progress.share = share;
        let (goes_on, is_due) = (!job.is_cancelled, job.reported.elapsed() >= TIME_BETWEEN_REPORTS);
        if is_due {
            job.reported = Instant::now();
            drop(current);
            (self.wake)();
        }
        goes_on
    }

    pub fn progress(&self) -> Option<Progress> {
        let current = self.lock();
        current
            .first()
            .filter(|job| job.started.elapsed() >= TIME_BEFORE_SHOWING)
            .map(|job| job.progress)
    }

    pub fn cancel(&self) {
        self.lock().iter_mut().for_each(|job| job.is_cancelled = job.stop != Stop::Never);
    }

    /// As if a person cancelled every job from now on, the moment that it began.
    #[cfg(test)]
    pub fn cancel_each_job(&self) {
        self.cancels_each.store(true, std::sync::atomic::Ordering::Relaxed);
    }

    /// For when the program is to end: of all work, only a save is worth waiting for.
    pub fn hurry(&self) {
        let needless = |job: &&mut Job| job.stop != Stop::Never && job.progress.what != SAVING;
        self.lock().iter_mut().filter(needless).for_each(|job| job.is_cancelled = true);
    }

    pub fn make_way(&self) {
        self.lock().iter_mut().for_each(|job| job.is_cancelled |= job.stop == Stop::OnAnyCommand);
    }

    /// Reports how much of a file has been read, and fails once the job is cancelled.
    pub fn reading(&self, file: std::fs::File) -> impl Read {
        let length = file.metadata().map_or(0, |metadata| metadata.len());
        Reading { file, jobs: self.clone(), length, done: 0 }
    }
}

struct Reading {
    file: std::fs::File,
    jobs: Jobs,
    length: u64,
    done: u64,
}

impl Read for Reading {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.jobs.report(self.done as f32 / self.length.max(self.done + 1) as f32) {
            return Err(io::Error::other("cancelled"));
        }
        self.file.read(buffer).inspect(|&count| self.done += count as u64)
    }
}
