//! A connection to a graphics adapter, on which failures are values and never panics.

mod adapters;
mod pipelines;
mod resources;

pub use adapters::{Adapter, AdapterKind, adapters, best_adapters, choose_adapter, new_instance};
#[cfg(test)]
pub use pipelines::assert_valid;
pub use pipelines::fill;
pub use resources::padded_rows;

use crate::error::{Error, Result};
use std::collections::HashMap;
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
    pipelines: Mutex<HashMap<String, wgpu::ComputePipeline>>,
}

impl std::fmt::Debug for Gpu {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.adapter.fmt(f)
    }
}

impl Gpu {
    /// Opens the adapter with all of its limits and none of its optional features.
    pub fn open(adapter: &wgpu::Adapter) -> Result<Arc<Self>> {
        Self::open_within(adapter, adapter.limits())
    }

    pub fn open_within(
        adapter: &wgpu::Adapter,
        required_limits: wgpu::Limits,
    ) -> Result<Arc<Self>> {
        let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        let about = Adapter::describe(adapter);
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|error| Error::device(format_args!("cannot open {}: {error}", about.name)))?;

        let failure = Arc::new(Mutex::new(None));
        let first_error = Arc::clone(&failure);
        device.on_uncaptured_error(Arc::new(move |error| {
            lock(&first_error).get_or_insert(match error {
                wgpu::Error::OutOfMemory { .. } => {
                    Error::too_large("the board is too large for the GPU's free memory")
                }
                other => Error::device(format_args!("the GPU failed: {other}")),
            });
        }));
        let loss = Arc::new(OnceLock::new());
        let first_loss = Arc::clone(&loss);
        device.set_device_lost_callback(move |_, message| {
            first_loss.get_or_init(|| Error::device(format_args!("the GPU was lost: {message}")));
        });
        let (queue, pipelines) = (Mutex::new(queue), Mutex::default());
        Ok(Arc::new(Self { device, queue, adapter: about, failure, loss, pipelines }))
    }

    pub fn adapter(&self) -> &Adapter {
        &self.adapter
    }

    /// The queue, for one thread at a time: a surface cannot be configured while another submits.
    pub fn queue(&self) -> MutexGuard<'_, wgpu::Queue> {
        lock(&self.queue)
    }

    /// Takes the first error since the last call. The loss of the device stays for good.
    pub fn check(&self) -> Result<()> {
        self.loss.get().cloned().or_else(|| lock(&self.failure).take()).map_or(Ok(()), Err)
    }

    pub fn is_lost(&self) -> bool {
        self.loss.get().is_some()
    }

    /// Records commands and starts them.
    pub fn submit(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) -> wgpu::SubmissionIndex {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder);
        let commands = encoder.finish();
        self.queue().submit([commands])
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

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
