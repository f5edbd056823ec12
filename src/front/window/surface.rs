//! The window's surface, which may be resized, hidden or lost at any moment.

use crate::runtime::device::{Gpu, choose_adapter, new_instance};
use anyhow::Context;
use std::sync::Arc;
use wgpu::CurrentSurfaceTexture as Acquired;
use winit::dpi::PhysicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

/// A failed frame is tried again at once only this many times, so that a dead surface costs no CPU.
const MAX_FAILURES_IN_A_ROW: u32 = 5;

pub struct Surface {
    instance: wgpu::Instance,
    window: Arc<Window>,
    /// The size is kept here, since winit panics when asked for that of a destroyed window.
    window_size: PhysicalSize<u32>,
    gpu: Arc<Gpu>,
    /// This is `None` once the surface is lost.
    surface: Option<wgpu::Surface<'static>>,
    configuration: wgpu::SurfaceConfiguration,
    is_configured: bool,
    failures: u32,
}

impl Surface {
    pub fn new(
        event_loop: &ActiveEventLoop,
        window: Arc<Window>,
        adapter: Option<&str>,
    ) -> anyhow::Result<Self> {
        let instance = new_instance(Some(Box::new(event_loop.owned_display_handle())));
        let surface = instance.create_surface(Arc::clone(&window));
        // With no driver there is no surface either, and the missing adapter says what to install.
        let adapter = choose_adapter(&instance, adapter, surface.as_ref().ok())?;
        let surface = surface.context("cannot draw on the window")?;
        let defaults =
            surface.get_default_config(&adapter, 1, 1).context("cannot draw on the window")?;
        // A plain 8-bit format suits both egui, which blends in sRGB values, and screenshots.
        let formats = surface.get_capabilities(&adapter).formats;
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        let format =
            formats.into_iter().find(|format| plain.contains(format)).unwrap_or(defaults.format);
        let configuration = wgpu::SurfaceConfiguration {
            present_mode: wgpu::PresentMode::AutoVsync,
            format,
            ..defaults
        };
        let gpu = Gpu::open(&adapter)?;
        let surface = Some(surface);
        Ok(Self {
            instance,
            window_size: window.inner_size(),
            window,
            gpu,
            surface,
            configuration,
            is_configured: false,
            failures: 0,
        })
    }

    pub fn gpu(&self) -> Arc<Gpu> {
        Arc::clone(&self.gpu)
    }

    pub fn format(&self) -> wgpu::TextureFormat {
        self.configuration.format
    }

    /// Returns the size in pixels, which may be zero for a minimised window.
    pub fn size(&self) -> [u32; 2] {
        let largest = self.gpu.device.limits().max_texture_dimension_2d;
        <[u32; 2]>::from(self.window_size).map(|side| side.min(largest))
    }

    /// Lets go of the window, which can have only one surface at a time.
    pub fn release(&mut self) {
        self.surface = None;
    }

    pub fn resize(&mut self, window_size: PhysicalSize<u32>) {
        self.window_size = window_size;
    }

    /// Shows one frame, if the window can take one now.
    pub fn present(&mut self, draw: impl FnOnce(&wgpu::Texture)) {
        if self.size().contains(&0) {
            return;
        }
        let (shown, failed) = catching(&self.gpu(), || {
            let frame = self.acquire()?;
            draw(&frame.texture);
            self.window.pre_present_notify();
            self.gpu.queue().present(frame);
            Some(())
        });
        self.is_configured &= !failed;
        self.failures = if shown.is_some() { 0 } else { self.failures.saturating_add(1) };
        if (1..=MAX_FAILURES_IN_A_ROW).contains(&self.failures) {
            self.window.request_redraw();
        }
    }

    fn acquire(&mut self) -> Option<wgpu::SurfaceTexture> {
        let size = self.size();
        if self.surface.is_none() {
            self.surface = self.instance.create_surface(Arc::clone(&self.window)).ok();
        }
        let surface = self.surface.as_ref()?;
        if !self.is_configured || size != [self.configuration.width, self.configuration.height] {
            [self.configuration.width, self.configuration.height] = size;
            // wgpu panics when asked for a frame of a surface that has never been configured.
            let ((), failed) = catching(&self.gpu, || {
                // Holding the queue keeps the worker from submitting while the surface is configured.
                let _no_submissions = self.gpu.queue();
                surface.configure(&self.gpu.device, &self.configuration);
            });
            if failed {
                self.is_configured = false;
                return None;
            }
        }
        let acquired = surface.get_current_texture();
        self.is_configured =
            matches!(acquired, Acquired::Success(_) | Acquired::Timeout | Acquired::Occluded);
        match acquired {
            Acquired::Success(frame) | Acquired::Suboptimal(frame) => return Some(frame),
            Acquired::Lost => self.surface = None,
            Acquired::Timeout | Acquired::Occluded | Acquired::Outdated | Acquired::Validation => {}
        }
        None
    }
}

/// Does `work`, and says whether the GPU reported an error. Catching it here keeps it from being
/// taken for a failure of the engine.
fn catching<T>(gpu: &Gpu, work: impl FnOnce() -> T) -> (T, bool) {
    let (result, error) = gpu.catching(work);
    (result, error.inspect(|error| log::warn!("a frame was skipped: {error}")).is_some())
}
