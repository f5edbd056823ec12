//! The device's asynchronous functions in a form that waits.

use super::adapters::ranked_adapters;
use super::{Adapter, Gpu, block_on, new_instance};
use crate::error::{Error, Result};
use std::sync::Arc;

/// The usable adapters, the preferred one first. [`Options::adapter`](crate::Options::adapter) takes
/// a place in this list, counted from 0.
pub fn adapters() -> Vec<Adapter> {
    block_on(ranked_adapters(&new_instance(None))).iter().map(Adapter::describe).collect()
}

/// The best adapter that can draw on `surface`, and that `wanted` names.
#[cfg(any(feature = "cli", feature = "test-hooks"))]
pub fn choose_adapter(
    instance: &wgpu::Instance,
    wanted: Option<&str>,
    surface: Option<&wgpu::Surface>,
) -> Result<wgpu::Adapter> {
    Ok(block_on(super::find_adapters(instance, wanted, surface))?.swap_remove(0))
}

impl Gpu {
    /// Opens the adapter with all of its limits, and with subgroups if it has them.
    pub fn open(adapter: &wgpu::Adapter) -> Result<Arc<Self>> {
        Self::open_with(adapter, adapter.limits(), adapter.features() & wgpu::Features::SUBGROUP)
    }

    pub fn open_with(
        adapter: &wgpu::Adapter,
        limits: wgpu::Limits,
        features: wgpu::Features,
    ) -> Result<Arc<Self>> {
        block_on(Self::request(adapter, limits, features))
    }

    /// Does some work, and returns its result with the first error that it caused on the device.
    pub fn catching<T>(&self, work: impl FnOnce() -> T) -> (T, Option<Error>) {
        let (result, error) = self.in_error_scope(work);
        (result, block_on(error))
    }

    /// Waits for [`read_image`](Self::read_image).
    pub fn download_image(self: &Arc<Self>, image: &wgpu::Texture) -> Result<Vec<u32>> {
        block_on(self.read_image(image))
    }
}
