//! Making buffers and textures.

use super::Gpu;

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

    pub(super) fn filled(&self, bytes: &[u8], usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let buffer = self.buffer(bytes.len() as u64, usage);
        self.queue().write_buffer(&buffer, 0, bytes);
        buffer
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
}
