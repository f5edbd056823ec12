//! Making buffers and textures, and reading them back.

use super::Gpu;
use crate::error::{Error, Result};
use std::sync::mpsc;

impl Gpu {
    /// A buffer of zeros that can be copied to.
    pub fn buffer(&self, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    pub fn uniform(&self, value: &impl bytemuck::Pod) -> wgpu::Buffer {
        self.filled(bytemuck::bytes_of(value), wgpu::BufferUsages::UNIFORM)
    }

    /// A storage buffer that holds these values.
    pub fn table(&self, values: &[impl bytemuck::Pod]) -> wgpu::Buffer {
        self.filled(bytemuck::cast_slice(values), wgpu::BufferUsages::STORAGE)
    }

    fn filled(&self, bytes: &[u8], usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let buffer = self.buffer(bytes.len() as u64, usage);
        self.queue().write_buffer(&buffer, 0, bytes);
        buffer
    }

    /// Hands `use_bytes` the `size` bytes that `record` copies into a buffer.
    pub fn download<T>(
        &self,
        size: u64,
        record: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
        use_bytes: impl FnOnce(&[u8]) -> T,
    ) -> Result<T> {
        let buffer = self.buffer(size, wgpu::BufferUsages::MAP_READ);
        let (done, mapped) = mpsc::channel();
        self.wait(self.submit(|encoder| {
            record(encoder, &buffer);
            encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |result| {
                done.send(result).ok();
            });
        }))?;
        // Another thread's poll may be the one that runs the callback.
        let bytes = mapped.recv().ok().and_then(|_| buffer.get_mapped_range(..).ok());
        let bytes = bytes.ok_or_else(|| Error::device("the GPU's memory could not be read"))?;
        Ok(use_bytes(&bytes))
    }

    /// The content of a small buffer.
    pub fn download_value<T: bytemuck::Pod>(&self, source: &wgpu::Buffer) -> Result<T> {
        let size = size_of::<T>() as u64;
        self.download(
            size,
            |encoder, buffer| encoder.copy_buffer_to_buffer(source, 0, buffer, 0, size),
            bytemuck::pod_read_unaligned,
        )
    }

    /// A texture of zeros that can be copied and read by shaders.
    pub fn texture(
        &self,
        size: wgpu::Extent3d,
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::Texture {
        use wgpu::TextureUsages as Usage;
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size,
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | Usage::TEXTURE_BINDING | Usage::COPY_SRC | Usage::COPY_DST,
            view_formats: &[],
        })
    }

    /// A texture of one layer that can be drawn on.
    pub fn image(&self, [width, height]: [u32; 2], format: wgpu::TextureFormat) -> wgpu::Texture {
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        self.texture(size, format, wgpu::TextureUsages::RENDER_ATTACHMENT)
    }

    /// The pixels of an [`image`](Self::image) whose format has four bytes a pixel.
    pub fn download_image(&self, image: &wgpu::Texture) -> Result<Vec<u32>> {
        let row_bytes = 4 * image.width() as usize;
        let layout = padded_rows(row_bytes as u32);
        let stride = layout.bytes_per_row.unwrap_or_default() as usize;
        self.download(
            stride as u64 * u64::from(image.height()),
            |encoder, buffer| {
                let target = wgpu::TexelCopyBufferInfo { buffer, layout };
                encoder.copy_texture_to_buffer(image.as_image_copy(), target, image.size());
            },
            |bytes| {
                let pixels = bytes.chunks(stride).flat_map(|row| row[..row_bytes].as_chunks().0);
                pixels.map(|pixel| u32::from_le_bytes(*pixel)).collect()
            },
        )
    }
}

/// The layout of rows in a buffer that a texture is copied to.
pub fn padded_rows(row_bytes: u32) -> wgpu::TexelCopyBufferLayout {
    let stride = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None }
}
