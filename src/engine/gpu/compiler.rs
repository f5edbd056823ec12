//! Compiling and checking the variants of the step shader. Where the device allows it, each gets a thread
//! of its own, so that the board can be read and edited meanwhile.

use super::self_check::{KernelTarget, checked_step};
use super::shaders::Variant;
use crate::error::{Error, Result};
use crate::runtime::device::{Promise, block_on};
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;
use std::task::Poll;
use std::thread::JoinHandle;
use web_time::Instant;

/// A driver's compiler recurses deeply, and expects a stack like the main thread's.
const STACK_BYTES: usize = 16 << 20;

struct Job {
    outcome: Promise<Result<wgpu::ComputePipeline>>,
    /// The thread that does the job, if it has one that has not been joined.
    thread: Option<JoinHandle<()>>,
}

pub struct Compiler {
    target: Arc<KernelTarget>,
    jobs: HashMap<Variant, Job>,
}

impl Compiler {
    pub fn new(target: Arc<KernelTarget>) -> Self {
        Self { target, jobs: HashMap::new() }
    }

    /// The pipeline of a variant, or `None` if it is still being compiled at `until`. The first call for a
    /// variant starts the work.
    pub async fn pipeline(
        &mut self,
        variant: Variant,
        until: Instant,
    ) -> Result<Option<wgpu::ComputePipeline>> {
        let job = match self.jobs.entry(variant) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(start(&self.target, variant).await?),
        };
        let Poll::Ready(outcome) = job.outcome.until(until).await else { return Ok(None) };
        // The thread has nothing left to do. If it outlived the board, it would close the device,
        // perhaps while the process ends.
        _ = job.thread.take().map(JoinHandle::join);
        outcome.unwrap_or_else(|| Err(Error::device("the shader compiler crashed"))).map(Some)
    }
}

async fn start(target: &Arc<KernelTarget>, variant: Variant) -> Result<Job> {
    let (target, source) = (Arc::clone(target), target.step_source(variant));
    let is_ready = target.gpu.has_compiled(&source) && target.has_passed(&source);
    let (outcome, resolver) = Promise::new();
    if is_ready || !target.gpu.compiles_in_parallel() {
        resolver.resolve(checked_step(&target, variant, &source).await);
        return Ok(Job { outcome, thread: None });
    }
    let work = move || resolver.resolve(block_on(checked_step(&target, variant, &source)));
    match std::thread::Builder::new().name("compiler".into()).stack_size(STACK_BYTES).spawn(work) {
        Ok(thread) => Ok(Job { outcome, thread: Some(thread) }),
        Err(error) => Err(Error::device(format_args!("cannot start a thread: {error}"))),
    }
}

impl Drop for Compiler {
    /// Joins the threads, because a process that ends can unload the driver under one that still compiles.
    /// Direct3D's compiler is not waited for: it may take half a minute, and Windows stops all threads first.
    fn drop(&mut self) {
        let threads = self.jobs.drain().filter_map(|(_, job)| job.thread);
        threads.filter(|_| !self.target.gpu.compiles_slowly()).for_each(|thread| _ = thread.join());
    }
}
