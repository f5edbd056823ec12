//! Where the picture has changed of late, kept on the device by `shaders/trails.wgsl`.

use crate::engine::picture::{Picture, Viewport};
use crate::runtime::device::{Gpu, fill};
use wgpu::BindingResource::TextureView;

pub const SHADER: &str =
    concat!(include_str!("../../shaders/screen.wgsl"), include_str!("../../shaders/trails.wgsl"));

pub struct Trails {
    pipeline: wgpu::RenderPipeline,
    /// For each block of the latest picture, from 0 to 65,535.
    glow: wgpu::TextureView,
}

impl Trails {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            pipeline: gpu.pixel_pipeline("trails", SHADER, Picture::FORMAT),
            glow: blank(gpu, [1, 1]),
        }
    }

    pub fn glow(&self) -> &wgpu::TextureView {
        &self.glow
    }

    /// The trails move with the board when the view pans, and start again when it zooms.
    pub fn add(
        &mut self,
        gpu: &Gpu,
        (before, old): (wgpu::TextureView, Viewport),
        (after, new): (&wgpu::TextureView, Viewport),
    ) {
        let glow = blank(gpu, [new.columns, new.rows]);
        let moved = [new.corner.x - old.corner.x, new.corner.y - old.corner.y];
        if let ([Ok(dx), Ok(dy)], true) =
            (moved.map(|cells| i32::try_from(cells / new.block as i64)), old.block == new.block)
        {
            let offset = gpu.uniform(&[dx, dy, 0, 0]);
            let resources = [&before, after, &self.glow].map(TextureView);
            let bindings = gpu.bind(
                &self.pipeline.get_bind_group_layout(0),
                [offset.as_entire_binding()].into_iter().chain(resources),
            );
            gpu.submit(|encoder| fill(encoder, &glow, 0..new.rows, &self.pipeline, &bindings));
        }
        self.glow = glow;
    }
}

fn blank(gpu: &Gpu, size: [u32; 2]) -> wgpu::TextureView {
    gpu.image(size, Picture::FORMAT).create_view(&Default::default())
}
