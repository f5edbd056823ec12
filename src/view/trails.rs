//! Trails show where the picture has changed lately. Each block has a *glow*, which `shaders/trails.wgsl`
//! raises when the block changes and fades with each later picture.

use crate::engine::picture::{Picture, Viewport};
use crate::runtime::device::{Gpu, draw_rows, view_of};
use wgpu::BindingResource::TextureView;

pub const SHADER: &str =
    concat!(include_str!("../../shaders/screen.wgsl"), include_str!("../../shaders/trails.wgsl"));

pub struct Trails {
    pipeline: wgpu::RenderPipeline,
    /// The glow of each block of the latest picture, from 0 to 65,535.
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

    /// Compares a new picture with the one before it.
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
            let offset = gpu.uniform("trail offset", &[dx, dy, 0, 0]);
            let resources = [&before, after, &self.glow].map(TextureView);
            let bindings = gpu.bind(
                "trails",
                &self.pipeline.get_bind_group_layout(0),
                [offset.as_entire_binding()].into_iter().chain(resources),
            );
            gpu.submit_commands("trails", |encoder| {
                draw_rows("trails", encoder, &glow, 0..new.rows, &self.pipeline, &bindings)
            });
        }
        self.glow = glow;
    }
}

fn blank(gpu: &Gpu, size: [u32; 2]) -> wgpu::TextureView {
    view_of("glow", &gpu.render_target("glow", size, Picture::FORMAT))
}
