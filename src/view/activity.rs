//! How lately each block of the picture has changed, for trails and for colouring by age.
//!
//! `shaders/activity.wgsl` compares each picture with the one before. A block's *glow* is raised when
//! the block changes, and fades with each later picture. Its *age* is the number of generations for
//! which it has been seen unchanged.

use crate::engine::picture::{Picture, Viewport};
use crate::runtime::device::{Gpu, draw_rows, view_of};
use wgpu::BindingResource::TextureView;

pub const SHADER: &str =
    concat!(include_str!("../../shaders/screen.wgsl"), include_str!("../../shaders/activity.wgsl"));

pub struct Activity {
    pipeline: wgpu::RenderPipeline,
    /// The glow and the age of each block of the latest picture.
    pub blocks: wgpu::TextureView,
}

impl Activity {
    pub fn new(gpu: &Gpu) -> Self {
        let pipeline = gpu.pixel_pipeline("activity", SHADER, Picture::FORMAT);
        Self { pipeline, blocks: blank(gpu, [1, 1]) }
    }

    /// Compares a new picture with the one that was taken `generations` earlier. `None` means that the
    /// two are not of the same run.
    ///
    /// The activity moves with the board when the view pans, and starts again when the blocks change
    /// their size.
    pub fn add(
        &mut self,
        gpu: &Gpu,
        (before, old): (wgpu::TextureView, Viewport),
        (after, new): (&wgpu::TextureView, Viewport),
        generations: Option<u128>,
    ) {
        let blocks = blank(gpu, [new.columns, new.rows]);
        let moved = [new.corner.x - old.corner.x, new.corner.y - old.corner.y];
        if let Some(generations) = generations.filter(|_| old.block == new.block)
            && let [Ok(dx), Ok(dy)] = moved.map(|cells| i32::try_from(cells / new.block as i64))
        {
            let since = gpu.uniform("activity", &[dx, dy, generations.min(0xffff) as i32, 0]);
            let resources = [&before, after, &self.blocks].map(TextureView);
            let bindings = gpu.bind(
                "activity",
                &self.pipeline.get_bind_group_layout(0),
                [since.as_entire_binding()].into_iter().chain(resources),
            );
            gpu.submit_commands("activity", |encoder| {
                draw_rows("activity", encoder, &blocks, 0..new.rows, &self.pipeline, &bindings)
            });
        }
        self.blocks = blocks;
    }
}

fn blank(gpu: &Gpu, size: [u32; 2]) -> wgpu::TextureView {
    view_of("activity", &gpu.render_target("activity", size, Picture::FORMAT))
}
