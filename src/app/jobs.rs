//! Showing and cancelling long work.
//!
//! A *job* is one piece of such work, such as a save or a replay. It may span many ticks, or be one
//! long call of the library. So the [`JobTracker`] is shared, and a front can read and cancel jobs
//! from its own thread while a tick is under way.

use crate::runtime::{Progress, lock, share_the_thread};
use std::io::{self, Read};
use std::sync::{Arc, Mutex};
use web_time::{Duration, Instant};

pub const SAVING: &str = "saving";

/// A job that is quicker than this is never shown, so that the bar does not flicker.
const TIME_BEFORE_SHOWING: Duration = Duration::from_millis(200);
const TIME_BETWEEN_REPORTS: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JobProgress {
    /// The bar's label, such as `saving`.
    pub what: &'static str,
    /// The part that is done, from 0 to 1.
    pub share: f32,
}

struct Job {
    progress: JobProgress,
    cancellable: Cancellable,
    is_cancelled: bool,
    started: Instant,
    reported: Instant,
}

/// Says what may end a job early.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cancellable {
    /// Stopping would leave the board half made.
    Never,
    OnRequest,
    /// Nobody asked for this background job, so it should delay no command.
    OnAnyCommand,
}

#[derive(Clone)]
pub struct JobTracker {
    /// The jobs under way, of which each runs within the one before it.
    current: Arc<Mutex<Vec<Job>>>,
    wake: Arc<dyn Fn() + Send + Sync>,
    #[cfg(test)]
    cancels_each: Arc<std::sync::atomic::AtomicBool>,
}

impl JobTracker {
    /// `wake` is called now and then while there is progress to show.
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> Self {
        Self {
            current: Arc::default(),
            wake: Arc::new(wake),
            #[cfg(test)]
            cancels_each: Arc::default(),
        }
    }

    /// Begins a job, which lasts until the guard is dropped.
    pub(super) fn begin(&self, what: &'static str, cancellable: Cancellable) -> JobGuard {
        let (progress, now) = (JobProgress { what, share: 0.0 }, Instant::now());
        let job = Job { progress, cancellable, is_cancelled: false, started: now, reported: now };
        lock(&self.current).push(job);
        #[cfg(test)]
        if self.cancels_each.load(std::sync::atomic::Ordering::Relaxed) {
            self.cancel();
        }
        JobGuard(self.clone())
    }

    /// Does `work` as one job.
    pub(super) fn run<T>(
        &self,
        what: &'static str,
        cancellable: Cancellable,
        work: impl FnOnce() -> T,
    ) -> T {
        let _job = self.begin(what, cancellable);
        work()
    }

    /// What the library reports to. It goes to whichever job is the innermost at the time.
    pub(super) fn as_progress(&self) -> Progress {
        let (polled, told) = (self.clone(), self.clone());
        Progress::new().cancel_when(move || polled.poll()).on_share(move |share| {
            if let Some(job) = lock(&told.current).last_mut() {
                job.progress.share = share;
            }
        })
    }

    /// Lets the front draw if that is due, and says whether the innermost job has been cancelled.
    fn poll(&self) -> bool {
        share_the_thread();
        let mut current = lock(&self.current);
        let Some(job) = current.last_mut() else { return false };
        let is_cancelled = job.is_cancelled;
        if job.reported.elapsed() >= TIME_BETWEEN_REPORTS {
            job.reported = Instant::now();
            drop(current);
            (self.wake)();
        }
        is_cancelled
    }

    /// Returns the progress of the outermost job, once that has lasted long enough to be shown.
    pub fn progress(&self) -> Option<JobProgress> {
        let current = lock(&self.current);
        current
            .first()
            .filter(|job| job.started.elapsed() >= TIME_BEFORE_SHOWING)
            .map(|job| job.progress)
    }

    pub(super) fn cancel(&self) {
        self.cancel_where(|_| true);
    }

    fn cancel_where(&self, is_unwanted: impl Fn(&Job) -> bool) {
        for job in lock(&self.current).iter_mut() {
            job.is_cancelled |= job.cancellable != Cancellable::Never && is_unwanted(job);
        }
    }

    /// Cancels every later job at the moment that it begins.
    #[cfg(test)]
    pub(super) fn cancel_each_job(&self) {
        self.cancels_each.store(true, std::sync::atomic::Ordering::Relaxed);
    }

    pub(super) fn cancel_all_but_saving(&self) {
        self.cancel_where(|job| job.progress.what != SAVING);
    }

    pub fn cancel_background_jobs(&self) {
        self.cancel_where(|job| job.cancellable == Cancellable::OnAnyCommand);
    }

    /// Returns a reader that reports how much of the file it has read, and fails once the job is
    /// cancelled.
    pub(super) fn reading(&self, file: impl Read, length: u64) -> impl Read {
        Reading { file, progress: self.as_progress(), length, done: 0 }
    }
}

pub struct JobGuard(JobTracker);

impl Drop for JobGuard {
    fn drop(&mut self) {
        lock(&self.0.current).pop();
    }
}

struct Reading<R> {
    file: R,
    progress: Progress,
    length: u64,
    done: u64,
}

impl<R: Read> Read for Reading<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let share = self.done as f32 / self.length.max(self.done + 1) as f32;
        self.progress.report_share(share).map_err(io::Error::other)?;
        self.file.read(buffer).inspect(|&count| self.done += count as u64)
    }
}
