//! A connection to a graphics adapter, on which failures are values and never panics.
//!
//! An *adapter* is a GPU together with its driver, and a [`Gpu`] is a device that is open on one. Boards
//! and a renderer may share a device. Work reaches it in *submissions*, which run in order while the host
//! goes on. A [`Readback`] is a submission that also copies some bytes back to the host.
//!
//! A browser cannot wait for a GPU, so whatever takes the GPU's time is a future. An event loop can drive
//! such a future by polling it after each [`Gpu::poll`]. Code that wants to wait passes it to
//! [`block_on`], and `blocking.rs` does that for the common cases.
//!
//! Each user of a device wraps its work in [`Gpu::checked`], and so gets its own errors and no others.

mod adapters;
mod blocking;
mod errors;
#[cfg(feature = "test-hooks")]
mod faults;
mod pipelines;
mod promise;
mod readback;
mod resources;
#[cfg_attr(
    target_arch = "wasm32",
    allow(dead_code, reason = "a page suspends its task, and never blocks")
)]
mod wait;

#[cfg(target_arch = "wasm32")]
pub use super::browser::block_on;
pub use adapters::{Adapter, AdapterKind, find_adapters, new_instance};
pub use blocking::adapters;
#[cfg(any(feature = "cli", feature = "test-hooks"))]
pub use blocking::choose_adapter;
#[cfg(feature = "test-hooks")]
pub use faults::Fault;
pub use pipelines::draw_rows;
pub use promise::Promise;
pub use readback::{Readback, padded_rows};
pub use resources::view_of;
#[cfg(not(target_arch = "wasm32"))]
pub use wait::block_on;

use super::lock;
use crate::error::{Error, Result};
use std::collections::HashMap;
use std::hash::Hash;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

/// An open device and its queue. The engine and the window share one.
#[doc(hidden)]
pub struct Gpu {
    pub device: wgpu::Device,
    queue: Mutex<wgpu::Queue>,
    adapter: Adapter,
    /// Why the device was lost, once that has happened.
    loss: Arc<OnceLock<Error>>,
    /// This is settled once the device is lost, for a front that nothing else would wake.
    #[cfg_attr(not(all(feature = "web", target_arch = "wasm32")), allow(dead_code))]
    pub(crate) lost: Promise<()>,
    /// The compute shaders that are compiled or being compiled, by their source.
    pipelines: Mutex<HashMap<String, Promise<wgpu::ComputePipeline>>>,
    readback_pool: Mutex<readback::Pool>,
    #[cfg(feature = "test-hooks")]
    fault: Mutex<Option<Fault>>,
    /// How many plans have been timed on this device.
    #[cfg(feature = "test-hooks")]
    pub tuning_trials: std::sync::atomic::AtomicU32,
}

impl std::fmt::Debug for Gpu {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.adapter.fmt(f)
    }
}

impl Gpu {
    /// Opens a device on the adapter.
    pub async fn request(
        adapter: &wgpu::Adapter,
        required_limits: wgpu::Limits,
        required_features: wgpu::Features,
    ) -> Result<Arc<Self>> {
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("cellwright"),
            required_limits,
            required_features,
            ..Default::default()
        };
        let about = Adapter::describe(adapter);
        let (device, queue) = (adapter.request_device(&descriptor).await)
            .map_err(|error| Error::device(format_args!("cannot open {}: {error}", about.name)))?;

        // wgpu would panic at an error that no user of the device catches.
        device.on_uncaptured_error(Arc::new(|error| log::warn!("{}", errors::translate(error))));
        let loss = Arc::new(OnceLock::new());
        let first_loss = Arc::clone(&loss);
        let (lost, resolver) = Promise::new();
        let resolver = Mutex::new(Some(resolver));
        device.set_device_lost_callback(move |_, message| {
            first_loss.get_or_init(|| Error::device(format_args!("the GPU was lost: {message}")));
            if let Some(resolver) = lock(&resolver).take() {
                resolver.resolve(());
            }
        });
        Ok(Arc::new(Self {
            device,
            queue: Mutex::new(queue),
            adapter: about,
            loss,
            lost,
            pipelines: Mutex::default(),
            readback_pool: Mutex::default(),
            #[cfg(feature = "test-hooks")]
            fault: Mutex::new(Fault::from_environment()),
            #[cfg(feature = "test-hooks")]
            tuning_trials: 0.into(),
        }))
    }

    pub fn adapter(&self) -> &Adapter {
        &self.adapter
    }

    /// A key for cached measurements. It differs between two devices whose shaders may behave
    /// differently, or run at different speeds.
    pub fn identity(&self) -> impl Hash + use<> {
        let Adapter { name, backend, driver, .. } = self.adapter.clone();
        // Metal's driver is a part of the system, and has no version of its own.
        let system = driver.is_empty().then(|| sysinfo::System::kernel_version().ok());
        #[cfg(feature = "test-hooks")]
        let driver = (driver, self.fault().filter(|fault| matches!(fault, Fault::Miscompile(..))));
        (name, backend, driver, system)
    }

    /// Locks the queue, because a surface cannot be configured while another thread submits.
    pub fn queue(&self) -> MutexGuard<'_, wgpu::Queue> {
        lock(&self.queue)
    }

    /// Records commands and submits them.
    pub fn submit_commands(
        &self,
        label: &str,
        record: impl FnOnce(&mut wgpu::CommandEncoder),
    ) -> wgpu::SubmissionIndex {
        let descriptor = wgpu::CommandEncoderDescriptor { label: Some(label) };
        let mut encoder = self.device.create_command_encoder(&descriptor);
        record(&mut encoder);
        #[cfg(feature = "test-hooks")]
        if !self.lets_submission_run() {
            return self.queue().submit([]);
        }
        let commands = encoder.finish();
        self.queue().submit([commands])
    }

    /// Completes the read-backs whose submissions have run, and returns at once.
    pub fn poll(&self) {
        // A failure here is the loss of the device, which each read-back reports itself.
        _ = self.poll_device(wgpu::PollType::Poll);
    }

    fn poll_device(&self, how: wgpu::PollType) -> Result<()> {
        // wgpu panics if the device is lost during a poll.
        let polled = catch_unwind(AssertUnwindSafe(|| self.device.poll(how)));
        self.check_not_lost()?;
        let polled = polled.map_err(|_| Error::device("the GPU stopped answering"))?;
        polled.map(drop).map_err(|error| Error::device(format_args!("the GPU failed: {error}")))
    }
}
