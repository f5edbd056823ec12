//! Drawing and erasing cells with `shaders/edit.wgsl`. Nothing is read back.
//!
//! The host uploads the cells of the edit to a buffer. WebGPU has no shader that both reads and writes a
//! texture of this format. So the shader merges the board's cells into the buffer, and the buffer is then
//! copied to the current texture.

use super::board::{Board, Kernel};
use super::layout::{TEXEL_BYTES, TEXEL_CELLS};
use super::shaders::{self, GROUP_THREADS};
use super::transfer::{COLUMNS_AT_ONCE, texture_at};
use crate::engine::Edit;
use crate::error::Result;
use crate::pattern::bitmap::Bitmap;
use crate::pattern::tile::Tile;
use crate::runtime::device::padded_rows;
use crate::space::Rect;
use wgpu::BufferUsages as Usage;

/// An upload keeps its memory until the GPU has used it, so the host waits after this many bytes.
const MAX_BYTES_IN_FLIGHT: u64 = 16 << 20;
/// A small upload counts as this large, since the driver also keeps memory for each submission.
const MIN_BYTES_PER_UPLOAD: u64 = 256 << 10;

/// `Region` in the shader.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Region {
    corner: [u32; 2],
    size: [u32; 2],
    texels_per_row: u32,
    draws: u32,
    padding: [u32; 2],
}

#[derive(Default)]
pub struct EditPass {
    kernel: Option<EditKernel>,
    bytes_in_flight: u64,
}

/// The shader with its buffers. A file has thousands of bands, and each uses the same buffers.
struct EditKernel {
    kernel: Kernel,
    region: wgpu::Buffer,
    cells: wgpu::Buffer,
}

impl EditKernel {
    async fn new(board: &Board, bytes: u64) -> Result<Self> {
        let gpu = &board.gpu;
        let pipeline = gpu.compute_pipeline("edit", &shaders::edit(board.layout.planes)).await?;
        let region = gpu.buffer("edited region", size_of::<Region>() as u64, Usage::UNIFORM);
        let cells = gpu.buffer("edited cells", bytes, Usage::STORAGE | Usage::COPY_SRC);
        let kernel = board.kernel("edit", pipeline, |current| {
            [region.as_entire_binding(), board.view(current), cells.as_entire_binding()]
        });
        Ok(Self { kernel, region, cells })
    }
}

impl EditPass {
    pub async fn apply(&mut self, board: &Board, edit: Edit, mut band: &[Tile]) -> Result<()> {
        while let Some(first) = band.first() {
            let near = band.partition_point(|tile| tile.x.abs_diff(first.x) < COLUMNS_AT_ONCE);
            let (tiles, rest) = band.split_at(near);
            band = rest;
            let Some(bounds) = tiles.iter().filter_map(Tile::bounds).reduce(Rect::union) else {
                continue;
            };
            if self.bytes_in_flight >= MAX_BYTES_IN_FLIGHT {
                board.confirm().await?;
                self.bytes_in_flight = 0;
            }
            self.enqueue(board, edit, tiles, bounds).await?;
        }
        Ok(())
    }

    /// Submits the edit of some tiles whose live cells lie within `bounds`.
    async fn enqueue(
        &mut self,
        board: &Board,
        edit: Edit,
        tiles: &[Tile],
        bounds: Rect,
    ) -> Result<()> {
        let (texels, rows) = board.layout.texels_of(bounds);
        let size @ [width, height] = [texels.len() as u32, rows.len() as u32];
        let row_layout = padded_rows(width * TEXEL_BYTES);
        let texels_per_row = row_layout.bytes_per_row.unwrap_or_default() / TEXEL_BYTES;
        let (corner, draws) = ([texels.start, rows.start], (edit == Edit::Draw).into());
        let region = Region { corner, size, texels_per_row, draws, padding: [0; 2] };

        let Rect { x, y, .. } = board.layout.widen_to_texels(bounds);
        let padded = Rect::new(x, y, (texels_per_row * TEXEL_CELLS).into(), height.into());
        let mut bitmap = bitmap_of(tiles, padded, board.layout.planes as usize, edit);
        let upload: &[u8] = bytemuck::cast_slice(bitmap.words_mut());
        let bytes = upload.len() as u64;
        self.kernel.take_if(|kernel| kernel.cells.size() < bytes);
        let EditKernel { kernel, region: uniform, cells } = match &mut self.kernel {
            Some(kernel) => &*kernel,
            none => none.insert(EditKernel::new(board, bytes).await?),
        };
        board.gpu.queue().write_buffer(uniform, 0, bytemuck::bytes_of(&region));
        board.gpu.queue().write_buffer(cells, 0, upload);
        self.bytes_in_flight += bytes.max(MIN_BYTES_PER_UPLOAD);

        let groups = (width * height).div_ceil(GROUP_THREADS);
        board.enqueue_batch("edit", 0..groups, |encoder| {
            board.record_compute("edit", encoder, |pass| {
                kernel.dispatch(pass, board.current, groups)
            });
            for patch in board.layout.patches(bounds) {
                let row = patch.plane as u32 * height + patch.y - rows.start;
                let offset = (row * texels_per_row + patch.texel_x - texels.start) * TEXEL_BYTES;
                let layout = wgpu::TexelCopyBufferLayout { offset: offset.into(), ..row_layout };
                let source = wgpu::TexelCopyBufferInfo { buffer: cells, layout };
                encoder.copy_buffer_to_texture(source, texture_at(board, &patch), patch.extent);
            }
        });
        Ok(())
    }
}

/// The tiles' cells within `rect`. The live ones are the mask of the edit, so erasing needs only one plane.
fn bitmap_of(tiles: &[Tile], rect: Rect, planes: usize, edit: Edit) -> Bitmap {
    let mut bitmap = Bitmap::new(rect, planes);
    for tile in tiles {
        let mask = [tile.occupied()];
        let sources = if edit == Edit::Draw { tile.planes() } else { &mask };
        for (plane, words) in sources.iter().enumerate().take(planes) {
            for (y, &word) in (tile.y..).zip(words).filter(|&(_, &word)| word != 0) {
                bitmap.add_word(plane, tile.x, y, word);
            }
        }
    }
    bitmap
}
