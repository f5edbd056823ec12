//! The two textures of a board, and the plumbing that every shader on them shares.

use super::layout::{Layout, texture_bytes};
use super::pace::Pace;
use super::shaders::{DISPATCH_WIDTH, PIECE_ROWS, PIECE_THREADS};
use crate::device::{AdapterKind, Gpu};
use crate::engine::Tuning;
use crate::error::{Error, Result};
use crate::memory;
use crate::space::Field;
use std::ops::Range;
use std::sync::Arc;

/// In texels. One row must fit the 512 KiB buffer from which wgpu clears a texture.
const WIDEST_TEXTURE: u32 = 32768;

pub struct Board {
    pub gpu: Arc<Gpu>,
    pub layout: Layout,
    /// Both textures. A pass reads the current one and writes the other.
    pub views: [wgpu::TextureView; 2],
    pub current: usize,
    pub layout_buffer: wgpu::Buffer,
    pub batch_buffer: wgpu::Buffer,
}

impl Board {
    pub fn new(gpu: Arc<Gpu>, field: Field, planes: usize, tuning: Tuning) -> Result<Self> {
        let limits = gpu.device.limits();
        let side =
            limits.max_texture_dimension_2d.min(tuning.texture_side.unwrap_or(WIDEST_TEXTURE));
        let layout = Layout::new(field, planes as u32, side, limits.max_texture_array_layers)?;
        let bytes = 2 * texture_bytes(layout.extent());
        if matches!(gpu.adapter().kind, AdapterKind::Software | AdapterKind::Integrated) {
            memory::require(bytes, field)?;
        }
        gpu.check()?;
        let views = [(); 2].map(|()| cell_texture(&gpu, layout.extent()));
        gpu.check().map_err(|_| {
            Error::too_large(format_args!(
                "{field} is too large: it needs {} of memory on {}, which refused it",
                memory::describe(bytes),
                gpu.adapter().name
            ))
        })?;
        let (layout_buffer, batch_buffer) = (gpu.uniform(&layout), gpu.uniform(&[0_u32; 4]));
        Ok(Self { gpu, layout, views, current: 0, layout_buffer, batch_buffer })
    }

    pub fn current_view(&self) -> wgpu::BindingResource<'_> {
        wgpu::BindingResource::TextureView(&self.views[self.current])
    }

    /// Binds what `board.wgsl` and `batch.wgsl` declare, and then a shader's own resources.
    pub fn bind<'a>(
        &'a self,
        pipeline: &wgpu::ComputePipeline,
        own: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let shared = [&self.layout_buffer, &self.batch_buffer].map(wgpu::Buffer::as_entire_binding);
        self.gpu.bind(&pipeline.get_bind_group_layout(0), shared.into_iter().chain(own))
    }

    /// Submits one compute pass, in which the shaders see `groups` as their batch.
    pub fn submit(
        &self,
        groups: Range<u32>,
        record: impl FnOnce(&mut wgpu::ComputePass),
    ) -> wgpu::SubmissionIndex {
        let batch = [groups.start, groups.end];
        self.gpu.queue().write_buffer(&self.batch_buffer, 0, bytemuck::bytes_of(&batch));
        self.gpu.submit(|encoder| record(&mut encoder.begin_compute_pass(&Default::default())))
    }

    /// Runs a shader on every piece of the board, and waits for it.
    pub fn sweep<'a>(
        &'a self,
        pipeline: &wgpu::ComputePipeline,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
        pace: &mut Pace,
    ) -> Result<()> {
        let bindings = self.bind(pipeline, resources);
        let Layout { width_in_texels, height, .. } = self.layout;
        let pieces = u64::from(width_in_texels) * u64::from(height.div_ceil(PIECE_ROWS));
        let groups = pieces.div_ceil(PIECE_THREADS.into()) as u32;
        pace.run(&self.gpu, groups, (PIECE_THREADS * PIECE_ROWS).into(), |groups| {
            let count = groups.len() as u32;
            self.submit(groups, |pass| dispatch(pass, pipeline, &bindings, count))
        })
    }
}

pub fn cell_texture(gpu: &Gpu, size: wgpu::Extent3d) -> wgpu::TextureView {
    let texture =
        gpu.texture(size, wgpu::TextureFormat::Rgba32Uint, wgpu::TextureUsages::STORAGE_BINDING);
    let dimension = Some(wgpu::TextureViewDimension::D2Array);
    texture.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() })
}

/// A shader, bound for each of the two textures being the current one.
pub struct Kernel {
    pipeline: wgpu::ComputePipeline,
    bindings: [wgpu::BindGroup; 2],
}

impl Kernel {
    pub fn new(
        pipeline: wgpu::ComputePipeline,
        bind: impl Fn(&wgpu::ComputePipeline, usize) -> wgpu::BindGroup,
    ) -> Self {
        Self { bindings: [0, 1].map(|current| bind(&pipeline, current)), pipeline }
    }

    pub fn dispatch(&self, pass: &mut wgpu::ComputePass, current: usize, groups: u32) {
        dispatch(pass, &self.pipeline, &self.bindings[current], groups);
    }
}

fn dispatch(
    pass: &mut wgpu::ComputePass,
    pipeline: &wgpu::ComputePipeline,
    bindings: &wgpu::BindGroup,
    groups: u32,
) {
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, bindings, &[]);
    pass.dispatch_workgroups(groups.min(DISPATCH_WIDTH), groups.div_ceil(DISPATCH_WIDTH), 1);
}
