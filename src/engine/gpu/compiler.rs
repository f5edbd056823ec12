//! Compiling and checking the variants of the step, on threads of their own so that the board answers
//! meanwhile.

use super::self_check::{self, Subject};
use super::shaders::Variant;
use crate::error::{Error, Result};
use std::collections::HashMap;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::thread::JoinHandle;
use std::time::Instant;

/// A driver's compiler recurses deeply, and expects a stack like the main thread's.
const STACK_BYTES: usize = 16 << 20;

type Outcome = Result<wgpu::ComputePipeline>;

enum Job {
    Running(Receiver<Outcome>, JoinHandle<()>),
    Done(Outcome),
}

pub struct Compiler {
    subject: Arc<Subject>,
    jobs: HashMap<Variant, Job>,
}

impl Compiler {
    pub fn new(subject: Arc<Subject>) -> Self {
        Self { subject, jobs: HashMap::new() }
    }

    /// Starts on a variant unless that has been done, and waits for it no later than `until`.
    pub fn pipeline(
        &mut self,
        variant: Variant,
        until: Instant,
    ) -> Result<Option<wgpu::ComputePipeline>> {
        let job = self.jobs.entry(variant).or_insert_with(|| start(&self.subject, variant));
        let outcome = match job {
            Job::Done(outcome) => return outcome.clone().map(Some),
            Job::Running(outcome, _) => {
                match outcome.recv_timeout(until.saturating_duration_since(Instant::now())) {
                    Ok(outcome) => outcome,
                    Err(RecvTimeoutError::Timeout) => return Ok(None),
                    Err(_) => Err(Error::device("the shader compiler crashed")),
                }
            }
        };
        if let Job::Running(_, thread) = std::mem::replace(job, Job::Done(outcome.clone())) {
            // A thread that outlived the board would close the device, perhaps while the process ends.
            _ = thread.join();
        }
        outcome.map(Some)
    }
}

fn start(subject: &Arc<Subject>, variant: Variant) -> Job {
    let (subject, source) = (Arc::clone(subject), subject.step_source(variant));
    let is_at_hand = subject.gpu.has_compiled(&source) && subject.has_passed(&source);
    let needs_a_thread = !is_at_hand && subject.gpu.compiles_in_parallel();
    let work = move || self_check::checked_step(&subject, variant, &source);
    if !needs_a_thread {
        return Job::Done(work());
    }
    let (sender, outcome) = channel();
    let thread = std::thread::Builder::new().name("compiler".into()).stack_size(STACK_BYTES);
    match thread.spawn(move || _ = sender.send(work())) {
        Ok(thread) => Job::Running(outcome, thread),
        Err(error) => Job::Done(Err(Error::device(format_args!("cannot start a thread: {error}")))),
    }
}

impl Drop for Compiler {
    /// A process that ends can unload the driver under a thread that still compiles. Direct3D's compiler
    /// is not waited for, since it may take half a minute and Windows stops all threads first.
    fn drop(&mut self) {
        for (_, job) in self.jobs.drain() {
            if let Job::Running(_, thread) = job
                && !self.subject.gpu.compiles_slowly()
            {
                _ = thread.join();
            }
        }
    }
}
