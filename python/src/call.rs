//! Calling the library from Python: without the GIL, with Ctrl-C heard, and safely after a panic or a fork.

use crate::errors::exception;
use cellwright::{Context, ErrorKind, Options, Progress, Result};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};
use std::time::{Duration, Instant};

const TIME_BETWEEN_CHECKS: Duration = Duration::from_millis(50);
const LONGEST_BRIEF_CALL: Duration = Duration::from_micros(400);
/// This is what a main thread has on Linux.
const STACK_BYTES: usize = 8 << 20;

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The forks that have led to this process. Asking the system for its id would take longer than a small call does.
static FORKS: AtomicU32 = AtomicU32::new(0);

fn forks() -> u32 {
    FORKS.load(Ordering::Relaxed)
}

pub fn count_forks(module: &Bound<PyModule>) -> PyResult<()> {
    #[pyfunction]
    fn count_a_fork() {
        FORKS.fetch_add(1, Ordering::Relaxed);
    }
    if cfg!(unix) {
        let hook = [("after_in_child", wrap_pyfunction!(count_a_fork, module)?)]
            .into_py_dict(module.py())?;
        module.py().import("os")?.call_method("register_at_fork", (), Some(&hook))?;
    }
    Ok(())
}

/// What all calls in one process share.
pub struct Process {
    forks: u32,
    pub context: Context,
    /// A forked process lacks the threads of rayon's global pool, so its calls run in this one.
    own_pool: Option<rayon::ThreadPool>,
}

impl Process {
    /// The lock is held only together with the GIL, and so never during a fork.
    pub fn current(_: Python) -> PyResult<&'static Self> {
        static CURRENT: Mutex<Option<&Process>> = Mutex::new(None);
        let (mut current, forks) = (lock(&CURRENT), forks());
        if let Some(process) = current.filter(|process| process.forks == forks) {
            return Ok(process);
        }
        let own_pool = current.map(|_| rayon::ThreadPoolBuilder::new().build()).transpose();
        let own_pool = own_pool.map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
        let process = Self { forks, context: Context::new(), own_pool };
        Ok(current.insert(Box::leak(Box::new(process))))
    }

    fn run<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> PyResult<T> {
        let outcome = catch_unwind(AssertUnwindSafe(|| match &self.own_pool {
            Some(pool) => pool.install(work),
            None => work(),
        }));
        outcome
            .map_err(|_| PyRuntimeError::new_err("cellwright has met a fault of its own"))?
            .map_err(exception)
    }
}

/// Does some work that needs no way to cancel it.
pub fn run_without_gil<T: Send>(
    py: Python,
    work: impl FnOnce() -> Result<T> + Send,
) -> PyResult<T> {
    let process = Process::current(py)?;
    py.detach(|| process.run(work))
}

/// Does work that changes nothing, and so may be started again. Starting a thread takes longer than a small call
/// does. So work that `may_be_brief` is first tried on this one, and is cancelled if it goes on.
pub fn run_repeatable<T: Send>(
    py: Python,
    may_be_brief: bool,
    on_progress: Option<&Bound<PyAny>>,
    mut work: impl FnMut(Options) -> Result<T> + Send,
) -> PyResult<T> {
    let process = Process::current(py)?;
    if may_be_brief && on_progress.is_none() {
        let end = Instant::now() + LONGEST_BRIEF_CALL;
        let try_briefly = || match work(
            Options::new().context(&process.context).cancel_when(move || Instant::now() > end),
        ) {
            Err(error) if error.kind() == ErrorKind::Cancelled => Ok(None),
            outcome => outcome.map(Some),
        };
        if let Some(result) = py.detach(|| process.run(try_briefly))? {
            return Ok(result);
        }
    }
    let control = Control::default();
    let reporter = control.clone();
    let options =
        control.options(py)?.on_advance(move |generation| reporter.report(generation, None));
    control.run_interruptibly(py, on_progress, || work(options))
}

/// What long work and the thread that waits for it tell each other.
#[derive(Clone, Default)]
pub struct Control(Arc<Shared>);

#[derive(Default)]
struct Shared {
    is_cancelled: AtomicBool,
    /// What has been done, and out of how much if the work knows that.
    progress: Mutex<(u128, Option<u128>)>,
    warnings: Mutex<Vec<String>>,
}

impl Control {
    pub fn progress(&self) -> Progress {
        let control = self.clone();
        Progress::new().cancel_when(move || control.0.is_cancelled.load(Ordering::Relaxed))
    }

    pub fn options(&self, py: Python) -> PyResult<Options> {
        let control = self.clone();
        Ok(Options::new()
            .context(&Process::current(py)?.context)
            .progress(self.progress())
            .on_gpu_failure(move |error| control.warn(format!("{error}; going on with the CPU"))))
    }

    pub fn report(&self, done: u128, total: Option<u128>) {
        *lock(&self.0.progress) = (done, total);
    }

    pub fn warn(&self, message: impl ToString) {
        lock(&self.0.warnings).push(message.to_string());
    }

    pub fn issue_warnings(&self, py: Python) -> PyResult<()> {
        let messages = std::mem::take(&mut *lock(&self.0.warnings));
        messages.iter().try_for_each(|message| warn(py, message))
    }

    /// Does the work on another thread, since only this one can run Python's signal handlers. If a handler or
    /// `on_progress` raises an exception, the work is cancelled, and has ended before that is passed on.
    pub fn run_interruptibly<T: Send>(
        &self,
        py: Python,
        on_progress: Option<&Bound<PyAny>>,
        work: impl FnOnce() -> Result<T> + Send,
    ) -> PyResult<T> {
        let (process, (is_running, ends)) = (Process::current(py)?, channel::<()>());
        let ends = Mutex::new(ends);
        let outcome = std::thread::scope(|scope| {
            let worker =
                std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || {
                    let _until_the_end = is_running;
                    process.run(work)
                })?;
            let (mut heard, mut is_running) = (Ok(()), true);
            while heard.is_ok() && is_running {
                let wait = || lock(&ends).recv_timeout(TIME_BETWEEN_CHECKS);
                is_running = py.detach(wait) == Err(RecvTimeoutError::Timeout);
                let progress = *lock(&self.0.progress);
                let tell = |listener: &Bound<PyAny>| listener.call1(progress).map(drop);
                heard = py.check_signals().and_then(|()| on_progress.map_or(Ok(()), tell));
            }
            self.0.is_cancelled.store(heard.is_err(), Ordering::Relaxed);
            let outcome = py.detach(|| worker.join().expect("`run` catches a panic"));
            self.0.is_cancelled.store(false, Ordering::Relaxed);
            heard.and(outcome)
        });
        self.issue_warnings(py).and(outcome)
    }
}

/// A value that one call at a time may use, and only in the process that made it.
pub struct Exclusive<T> {
    forks: u32,
    /// This is `None` once a call has panicked.
    value: Mutex<Option<T>>,
}

impl<T> Exclusive<T> {
    pub fn new(value: T) -> Self {
        Self { forks: forks(), value: Mutex::new(Some(value)) }
    }

    /// The caller takes the value out while it works on it, so a panic leaves none.
    pub fn lock(&self) -> PyResult<MutexGuard<'_, Option<T>>> {
        let refusal = match self.value.try_lock() {
            _ if self.forks != forks() => {
                "this object was made before the process forked; make it in the child, or pass a Pattern"
            }
            Ok(value) if value.is_some() => return Ok(value),
            Err(TryLockError::WouldBlock) => {
                "this object is busy with another call, in another thread or around this one"
            }
            _ => "this object was lost to an earlier fault of cellwright's own",
        };
        Err(PyRuntimeError::new_err(refusal))
    }
}

/// Lends out the value of an [`Exclusive`].
pub fn lend<T, R>(slot: &mut Option<T>, work: impl FnOnce(&mut T) -> R) -> R {
    let mut value = slot.take().expect("`lock` has checked that there is one");
    let result = work(&mut value);
    *slot = Some(value);
    result
}

impl<T> Drop for Exclusive<T> {
    /// In a forked process, freeing a board would wait for threads that are not there.
    fn drop(&mut self) {
        if self.forks != forks() {
            std::mem::forget(self.value.get_mut().unwrap_or_else(PoisonError::into_inner).take());
        }
    }
}

pub fn warn(py: Python, message: &str) -> PyResult<()> {
    py.import("cellwright._notices")?.call_method1("warn", (message,)).map(drop)
}

pub fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("the keys are all strings")
}
