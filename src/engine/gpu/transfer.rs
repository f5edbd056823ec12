//! Copying whole texels between the host and the current texture.

use super::board::Board;
use super::layout::{Patch, TEXEL_BYTES, TEXEL_CELLS, deinterleave, interleave};
use crate::error::Result;
use crate::pattern::bitmap::Bitmap;
use crate::pattern::tile::{BandSink, SIDE};
use crate::runtime::device::padded_rows;
use crate::space::Rect;
use std::ops::Range;

/// A large region is copied in parts of this many cells, which take 8 MiB for each plane.
const CELLS_AT_ONCE: u64 = 1 << 26;
pub(super) const COLUMNS_AT_ONCE: u64 = CELLS_AT_ONCE / SIDE as u64;
/// A downloaded row is padded to 256 bytes, so it takes the room of at least this many cells.
const NARROWEST_ROW: u64 = 2048;

pub async fn read(board: &Board, region: Rect, sink: &mut BandSink<'_>) -> Result<()> {
    let bands_at_once = (COLUMNS_AT_ONCE / region.width.max(NARROWEST_ROW)).max(1);
    for rows in region.slices(SIDE * bands_at_once as i64) {
        let mut bands = vec![Vec::new(); rows.slices(SIDE).count()];
        for part in rows.columns(COLUMNS_AT_ONCE as i64) {
            let texels = board.layout.widen_to_texels(part);
            let mut bitmap = Bitmap::new(texels, board.layout.planes as usize);
            download_texels(board, part, &mut bitmap).await?;
            from_texels(&mut bitmap);
            for (band, slice) in bands.iter_mut().zip(part.slices(SIDE)) {
                band.extend(bitmap.band(slice));
            }
        }
        bands.iter().try_for_each(|band| sink(band))?;
    }
    Ok(())
}

/// Puts each 128 cells of a bitmap into the order that they have in a texel.
#[cfg_attr(not(feature = "mpi"), allow(dead_code))]
pub fn to_texels(bitmap: &mut Bitmap) {
    for pair in bitmap.words_mut().as_chunks_mut().0 {
        *pair = bytemuck::cast(interleave(*pair));
    }
}

/// The reverse of [`to_texels`].
pub fn from_texels(bitmap: &mut Bitmap) {
    for pair in bitmap.words_mut().as_chunks_mut().0 {
        *pair = deinterleave(bytemuck::cast(*pair));
    }
}

pub async fn download_texels(board: &Board, region: Rect, bitmap: &mut Bitmap) -> Result<()> {
    let (mut size, mut copies) = (0, Vec::new());
    for patch in board.layout.patches(region) {
        let rows = padded_rows(patch.extent.width * TEXEL_BYTES);
        let layout = wgpu::TexelCopyBufferLayout { offset: size, ..rows };
        size += u64::from(rows.bytes_per_row.unwrap_or_default()) * u64::from(patch.extent.height);
        copies.push((patch, layout));
    }
    let record = |encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer| {
        for &(ref patch, layout) in &copies {
            let target = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(texture_at(board, patch), target, patch.extent);
        }
    };
    let bytes = board.download("read cells", size, record).await?;
    for (patch, layout) in &copies {
        let rows = bytes[layout.offset as usize..]
            .chunks(layout.bytes_per_row.unwrap_or_default() as usize);
        let (words, ys) = place_in(bitmap, board, patch);
        for (y, row) in ys.zip(rows) {
            let target: &mut [u8] =
                bytemuck::cast_slice_mut(&mut bitmap.row_mut(patch.plane, y)[words.clone()]);
            target.copy_from_slice(&row[..target.len()]);
        }
    }
    Ok(())
}

pub fn upload_texels(board: &Board, region: Rect, bitmap: &Bitmap) {
    for patch in board.layout.patches(region) {
        let (words, ys) = place_in(bitmap, board, &patch);
        let texels = bytemuck::cast_slice(&bitmap.rows_from(patch.plane, ys.start)[words.start..]);
        let bytes_per_row = Some(size_of_val(bitmap.row(patch.plane, ys.start)) as u32);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
        board.gpu.queue().write_texture(texture_at(board, &patch), texels, layout, patch.extent);
    }
}

/// The words of a row, and the rows, that a patch has in the bitmap.
fn place_in(bitmap: &Bitmap, board: &Board, patch: &Patch) -> (Range<usize>, Range<i64>) {
    let corner = board.layout.board();
    let first = (corner.x + i64::from(patch.texel_x * TEXEL_CELLS) - bitmap.rect().x) as usize / 64;
    let top = corner.y + i64::from(patch.y);
    (first..first + 2 * patch.extent.width as usize, top..top + i64::from(patch.extent.height))
}

pub(super) fn texture_at<'a>(board: &'a Board, patch: &Patch) -> wgpu::TexelCopyTextureInfo<'a> {
    let whole = board.views[board.current].texture().as_image_copy();
    wgpu::TexelCopyTextureInfo { origin: patch.origin, ..whole }
}
