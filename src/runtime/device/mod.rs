//! A connection to a graphics adapter, on which failures are values and never panics.

mod adapters;
mod faults;
mod pipelines;
mod readback;
mod resources;

pub use adapters::{Adapter, AdapterKind, adapters, best_adapters, choose_adapter, new_instance};
pub use faults::Fault;
pub use pipelines::fill;
pub use readback::{Readback, padded_rows};

use crate::error::{Cause, Error, Result};
use std::collections::HashMap;
use std::hash::Hash;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

/// An open device and its queue. The engine and the window share one.
#[doc(hidden)]
pub struct Gpu {
    pub device: wgpu::Device,
    queue: Mutex<wgpu::Queue>,
    adapter: Adapter,
    failure: Arc<Mutex<Option<Error>>>,
    loss: Arc<OnceLock<Error>>,
    /// Compiled compute shaders by their source.
    pipelines: Mutex<HashMap<String, pipelines::PipelineSlot>>,
    spare_buffers: Mutex<Vec<wgpu::Buffer>>,
    fault: Mutex<Option<Fault>>,
}

impl std::fmt::Debug for Gpu {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.adapter.fmt(f)
    }
}

impl Gpu {
    /// Opens the adapter with all of its limits, and with subgroups if it has them.
    pub fn open(adapter: &wgpu::Adapter) -> Result<Arc<Self>> {
        Self::open_with(adapter, adapter.limits(), adapter.features() & wgpu::Features::SUBGROUP)
    }

    pub fn open_with(
        adapter: &wgpu::Adapter,
        required_limits: wgpu::Limits,
        required_features: wgpu::Features,
    ) -> Result<Arc<Self>> {
        let descriptor =
            wgpu::DeviceDescriptor { required_limits, required_features, ..Default::default() };
        let about = Adapter::describe(adapter);
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|error| Error::device(format_args!("cannot open {}: {error}", about.name)))?;

        let failure = Arc::new(Mutex::new(None));
        let first_error = Arc::clone(&failure);
        device.on_uncaptured_error(Arc::new(move |error| {
            lock(&first_error).get_or_insert(translate(error));
        }));
        let loss = Arc::new(OnceLock::new());
        let first_loss = Arc::clone(&loss);
        device.set_device_lost_callback(move |_, message| {
            first_loss.get_or_init(|| Error::device(format_args!("the GPU was lost: {message}")));
        });
        Ok(Arc::new(Self {
            device,
            queue: Mutex::new(queue),
            adapter: about,
            failure,
            loss,
            pipelines: Mutex::default(),
            spare_buffers: Mutex::default(),
            fault: Mutex::new(Fault::from_environment()),
        }))
    }

    pub fn adapter(&self) -> &Adapter {
        &self.adapter
    }

    /// Differs between two devices whose shaders may behave differently, or run at different speeds.
    pub fn identity(&self) -> impl Hash + use<> {
        let Adapter { name, backend, driver, .. } = self.adapter.clone();
        // Metal's driver is a part of the system, and has no version of its own.
        let system = driver.is_empty().then(|| sysinfo::System::kernel_version().ok());
        let fault = self.fault().filter(|fault| matches!(fault, Fault::Miscompile(..)));
        (name, backend, driver, system, fault)
    }

    /// The queue, for one thread at a time: a surface cannot be configured while another submits.
    pub fn queue(&self) -> MutexGuard<'_, wgpu::Queue> {
        lock(&self.queue)
    }

    /// Takes the first error since the last call. The loss of the device stays for good.
    pub fn check(&self) -> Result<()> {
        self.loss.get().cloned().or_else(|| lock(&self.failure).take()).map_or(Ok(()), Err)
    }

    /// Does some work, and returns its first error here, where [`check`](Self::check) never sees it.
    pub fn catching<T>(&self, work: impl FnOnce() -> T) -> (T, Option<Error>) {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let scopes =
            [Validation, Internal, OutOfMemory].map(|filter| self.device.push_error_scope(filter));
        let result = work();
        let errors = scopes.into_iter().rev().map(|scope| pollster::block_on(scope.pop()));
        (result, errors.fold(None, Option::or).map(translate))
    }

    pub fn is_lost(&self) -> bool {
        self.loss.get().is_some()
    }

    /// Records commands and starts them.
    pub fn submit(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) -> wgpu::SubmissionIndex {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder);
        let commands = self.lets_submission_run().then(|| encoder.finish());
        self.queue().submit(commands)
    }

    pub fn wait(&self, submission: wgpu::SubmissionIndex) -> Result<()> {
        self.check()?;
        // No timeout: one that expires while another thread submits trips an assertion in wgpu 30.
        let until = wgpu::PollType::Wait { submission_index: Some(submission), timeout: None };
        // wgpu panics if the device is lost during a wait.
        let polled = catch_unwind(AssertUnwindSafe(|| self.device.poll(until)));
        self.check()?;
        let polled = polled.map_err(|_| Error::device("the GPU stopped answering"))?;
        polled.map(drop).map_err(|error| Error::device(format_args!("the GPU failed: {error}")))
    }
}

fn translate(error: wgpu::Error) -> Error {
    match error {
        wgpu::Error::OutOfMemory { .. } => {
            Error::new(Cause::GpuCapacity, "the board is too large for the GPU's free memory")
        }
        // wgpu's message has a line for each cause, and ours must fit a window's title.
        other => {
            let causes = other.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
            Error::device(format_args!("the GPU failed: {causes}"))
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
