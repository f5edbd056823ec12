//! Drawing a picture from the current texture with `shaders/picture.wgsl`. Nothing is read back.

use super::batch::BatchSizer;
use super::board::Board;
use super::layout::TEXEL_CELLS;
use super::shaders;
use crate::engine::picture::{Counts, Picture, Viewport};
use crate::error::Result;
use crate::runtime::device::{draw_rows, view_of};
use crate::space::Rect;

/// `Blocks` in the shader.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
struct Blocks {
    first: [u32; 2],
    end: [u32; 2],
    first_corner: [u32; 2],
    second_corner: [u32; 2],
    side: u32,
    padding: [u32; 3],
}

impl Blocks {
    /// Describes only the blocks that overlap the board, so that the shader's numbers fit 32 bits
    /// however far away the viewport starts.
    fn new(viewport: Viewport, board: Rect) -> Self {
        let Some(seen) = viewport.rect().intersection(board) else { return Self::default() };
        let side = viewport.block;
        let axis = |corner: i64, seen: std::ops::Range<i64>, board: i64| {
            let first = seen.start.abs_diff(corner) / side;
            let second_corner = (corner + ((first + 1) * side) as i64).min(seen.end);
            let end = seen.end.abs_diff(corner).div_ceil(side);
            [first as u32, end as u32, (seen.start - board) as u32, (second_corner - board) as u32]
        };
        let x = axis(viewport.corner.x, seen.x..seen.right(), board.x);
        let y = axis(viewport.corner.y, seen.y..seen.bottom(), board.y);
        let [first, end, first_corner, second_corner] = [0, 1, 2, 3].map(|i| [x[i], y[i]]);
        let side = side.min(board.width.max(board.height)) as u32;
        Self { first, end, first_corner, second_corner, side, padding: [0; 3] }
    }
}

pub struct PicturePass {
    pipeline: wgpu::RenderPipeline,
    sizer: BatchSizer,
}

impl PicturePass {
    pub fn new(board: &Board) -> Self {
        let source = shaders::picture(board.layout.planes);
        let pipeline = board.gpu.pixel_pipeline("picture", &source, Picture::FORMAT);
        Self { pipeline, sizer: BatchSizer::new(board.gpu.adapter().kind) }
    }

    pub async fn draw(&mut self, board: &Board, viewport: Viewport) -> Result<Picture> {
        let gpu = &board.gpu;
        let blocks = Blocks::new(viewport, board.layout.board());
        let uniform = gpu.uniform("picture blocks", &blocks);
        let resources = [
            board.layout_buffer.as_entire_binding(),
            uniform.as_entire_binding(),
            board.view(board.current),
        ];
        let bindings = gpu.bind("picture", &self.pipeline.get_bind_group_layout(0), resources);
        let image =
            gpu.render_target("picture", [viewport.columns, viewport.rows], Picture::FORMAT);
        let target = view_of("picture", &image);

        let side = u64::from(blocks.side);
        let columns = u64::from(blocks.end[0] - blocks.first[0]);
        let texels_each = columns * side * (side / u64::from(TEXEL_CELLS) + 1);
        let top = blocks.first[1];
        let submit = |rows: std::ops::Range<u32>| {
            let rows = top + rows.start..top + rows.end;
            board.enqueue("picture", |encoder| {
                draw_rows("picture", encoder, &target, rows, &self.pipeline, &bindings)
            });
            board.submit("confirm", 0..0, |_| ())
        };
        self.sizer.run_in_batches(blocks.end[1] - top, texels_each, submit).await?;
        Ok(Picture { viewport, counts: Counts::Device(gpu.clone(), image) })
    }
}
