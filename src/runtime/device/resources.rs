//! Making buffers and textures. Each has a label, which wgpu's errors and GPU debuggers show.

use super::Gpu;

impl Gpu {
    /// A buffer of zeros that can be copied to.
    pub fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage: usage | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }

    pub fn buffer_holding(
        &self,
        label: &str,
        values: &[impl bytemuck::Pod],
        usage: wgpu::BufferUsages,
    ) -> wgpu::Buffer {
        let buffer = self.buffer(label, size_of_val(values) as u64, usage);
        self.queue().write_buffer(&buffer, 0, bytemuck::cast_slice(values));
        buffer
    }

    pub fn uniform(&self, label: &str, value: &impl bytemuck::Pod) -> wgpu::Buffer {
        self.buffer_holding(label, std::slice::from_ref(value), wgpu::BufferUsages::UNIFORM)
    }

    /// A texture of zeros that can be copied and read by shaders.
    pub fn texture(
        &self,
        label: &str,
        size: wgpu::Extent3d,
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::Texture {
        use wgpu::TextureUsages as Usage;
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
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
    pub fn render_target(
        &self,
        label: &str,
        [width, height]: [u32; 2],
        format: wgpu::TextureFormat,
    ) -> wgpu::Texture {
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        self.texture(label, size, format, wgpu::TextureUsages::RENDER_ATTACHMENT)
    }
}

/// A view of a whole texture of one layer.
pub fn view_of(label: &str, texture: &wgpu::Texture) -> wgpu::TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor { label: Some(label), ..Default::default() })
}
