//! Opening WebGPU or WebGL 2 on a canvas.

use crate::runtime::device::Gpu;
use crate::{Error, Result};
use egui_wgpu::WgpuSetupExisting;
use std::sync::Arc;
use wgpu::rwh::{DisplayHandle, HandleError, HasDisplayHandle};

#[derive(Debug)]
struct Page;

impl HasDisplayHandle for Page {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        Ok(DisplayHandle::web())
    }
}

/// Returns the device twice: for the boards, and in the form in which eframe takes it.
pub async fn open(
    canvas: &web_sys::HtmlCanvasElement,
    uses_webgpu: bool,
) -> Result<(Arc<Gpu>, WgpuSetupExisting)> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends: if uses_webgpu { wgpu::Backends::BROWSER_WEBGPU } else { wgpu::Backends::GL },
        flags: wgpu::InstanceFlags::empty(),
        ..wgpu::InstanceDescriptor::new_with_display_handle(Box::new(Page))
    });
    // WebGL has an adapter only for a canvas.
    let surface = instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas.clone()));
    let surface = surface.map_err(Error::device)?;
    let wanted = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::HighPerformance,
        compatible_surface: Some(&surface),
        ..Default::default()
    };
    let adapter = instance.request_adapter(&wanted).await.map_err(Error::device)?;
    let gpu = Gpu::request(&adapter, adapter.limits(), wgpu::Features::empty()).await?;
    let (device, queue) = (gpu.device.clone(), gpu.queue().clone());
    Ok((gpu, WgpuSetupExisting { instance, adapter, device, queue }))
}

/// Whether the device can run the `gpu` engine. WebGL has no compute shaders.
pub fn is_webgpu(gpu: &Gpu) -> bool {
    gpu.adapter().backend == wgpu::Backend::BrowserWebGpu.to_str()
}

pub fn name(gpu: &Gpu) -> &'static str {
    if is_webgpu(gpu) { "WebGPU" } else { "WebGL 2" }
}
