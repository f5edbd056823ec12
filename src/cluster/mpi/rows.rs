//! Copying whole rows out of a band's engine and into it.
//!
//! The rows travel in the order in which the GPU keeps the cells of a texel, since converting them would
//! take a GPU's host longer than all else. A rank on the CPU converts them, so ranks may mix engines.

use crate::engine::gpu::GpuEngine;
use crate::engine::gpu::transfer::{from_texels, to_texels};
use crate::engine::{CellSource, Edit, Engine};
use crate::error::Result;
use crate::pattern::bitmap::Bitmap;
use crate::pattern::tile::{SIDE, band_from};
use crate::runtime::device::block_on;
use crate::space::Rect;

/// Copies `rows`, which are as wide as the board, into a bitmap of whole texels.
pub fn read_rows(engine: &mut dyn Engine, rows: Rect, texels: &mut Bitmap) -> Result<()> {
    if let Some(GpuEngine(gpu)) = engine.downcast() {
        return block_on(gpu.read_rows(rows, texels));
    }
    texels.words_mut().fill(0);
    engine.read(rows, &mut |band| {
        for tile in band.iter() {
            texels.draw(tile);
        }
        Ok(())
    })?;
    to_texels(texels);
    Ok(())
}

/// The reverse of [`read_rows`]. It may change the bitmap.
pub fn write_rows(engine: &mut dyn Engine, rows: Rect, texels: &mut Bitmap) -> Result<()> {
    if let Some(GpuEngine(gpu)) = engine.downcast() {
        return block_on(gpu.write_rows(rows, texels));
    }
    from_texels(texels);
    rows.slices(SIDE).try_for_each(|slice| {
        let every_cell: Vec<_> = band_from(slice, 1, |_, _, _| u64::MAX).collect();
        engine.edit(Edit::Erase, CellSource::Band(&every_cell))?;
        engine.edit(Edit::Draw, CellSource::Band(&texels.band(slice).collect::<Vec<_>>()))
    })
}
