//! Colouring a picture with `shaders/colour.wgsl`, into a window or any other texture.

use super::camera::{Camera, Scale};
use crate::device::{Gpu, fill};
use crate::engine::picture::{Counts, Picture, Viewport};
use crate::rule::Rule;
use crate::space::Point;
use std::sync::Arc;

const FEWEST_PIXELS_PER_CELL_FOR_GRID: i128 = 6;

/// `View` in the shader.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct View {
    board: [f32; 4],
    first_block: [f32; 2],
    blocks_per_pixel: f32,
    cells_per_block: f32,
    grid_phase: [u32; 2],
    grid_spacing: u32,
    target_is_srgb: u32,
    palette: [[u8; 4]; 256],
}

pub struct Renderer {
    gpu: Arc<Gpu>,
    pipeline: wgpu::RenderPipeline,
    counts: wgpu::TextureView,
    viewport: Viewport,
}

impl Renderer {
    /// A renderer for targets of this format, whose picture is empty.
    pub fn new(gpu: Arc<Gpu>, format: wgpu::TextureFormat) -> Self {
        let pipeline = gpu.pixel_pipeline("colour", &shader(), format);
        let counts = gpu.image([1, 1], Picture::FORMAT).create_view(&Default::default());
        let viewport = Viewport { corner: Point::default(), block: 1, columns: 1, rows: 1 };
        Self { gpu, pipeline, counts, viewport }
    }

    pub fn set_picture(&mut self, Picture { viewport, counts }: Picture) {
        let image = match counts {
            Counts::Device(image) => image,
            Counts::Host(counts) => {
                let image = self.gpu.image([viewport.columns, viewport.rows], Picture::FORMAT);
                let bytes_per_row = Some(4 * viewport.columns);
                let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
                let bytes = bytemuck::cast_slice(&counts);
                self.gpu.queue().write_texture(image.as_image_copy(), bytes, layout, image.size());
                image
            }
        };
        self.counts = image.create_view(&Default::default());
        self.viewport = viewport;
    }

    /// Draws the latest picture as `camera` sees it, even if it was taken for another camera.
    pub fn draw(&self, target: &wgpu::Texture, camera: &Camera, rule: &Rule) {
        let view = self.gpu.uniform(&self.view(camera, rule, target.format().is_srgb()));
        let resources =
            [view.as_entire_binding(), wgpu::BindingResource::TextureView(&self.counts)];
        let bindings = self.gpu.bind(&self.pipeline.get_bind_group_layout(0), resources);
        let (rows, target) = (0..target.height(), target.create_view(&Default::default()));
        self.gpu.submit(|encoder| fill(encoder, &target, rows, &self.pipeline, &bindings));
    }

    fn view(&self, camera: &Camera, rule: &Rule, target_is_srgb: bool) -> View {
        let (first, Scale { cells, pixels }) = (camera.first_pixel(), camera.scale);
        let pixel_of = |axis: usize, cell: i64, rounding: i128| {
            let pixel = (i128::from(cell) * pixels + rounding).div_euclid(cells) - first[axis];
            pixel.clamp(-2, i128::from(camera.screen[axis]) + 2) as f32
        };
        let board = rule.grid().extent();
        let Viewport { corner, block, .. } = self.viewport;
        let block_pixels = block as f64 * pixels as f64;
        let first_block = [(0, corner.x), (1, corner.y)].map(|(axis, corner)| {
            ((first[axis] * cells - i128::from(corner) * pixels) as f64 / block_pixels) as f32
        });
        let mut palette = [[0; 4]; 256];
        for (entry, &[red, green, blue]) in palette.iter_mut().zip(&rule.transition().colours) {
            *entry = [red, green, blue, u8::MAX];
        }
        let cells_per_block = block.min(board.width) as f32 * block.min(board.height) as f32;
        View {
            board: [
                pixel_of(0, board.x, 0),
                pixel_of(1, board.y, 0),
                pixel_of(0, board.right(), cells - 1),
                pixel_of(1, board.bottom(), cells - 1),
            ],
            first_block,
            blocks_per_pixel: (cells as f64 / block_pixels) as f32,
            cells_per_block: cells_per_block.min(Picture::MOST_CELLS as f32),
            grid_phase: first.map(|pixel| pixel.rem_euclid(pixels) as u32),
            grid_spacing: if pixels >= FEWEST_PIXELS_PER_CELL_FOR_GRID { pixels as u32 } else { 0 },
            target_is_srgb: target_is_srgb.into(),
            palette,
        }
    }
}

fn shader() -> String {
    let files =
        [include_str!("../../shaders/screen.wgsl"), include_str!("../../shaders/colour.wgsl")];
    Picture::wgsl_constants() + &files.concat()
}

#[test]
fn the_shader_is_valid_without_optional_features() {
    crate::device::assert_valid(&shader());
}
