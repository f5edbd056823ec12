//! The two textures of a board, and the plumbing that every shader on them shares.
//!
//! All work on a board is submitted here, with `shaders/receipt.wgsl`. So whatever is read back comes with
//! proof that no earlier submission was lost. On Metal each pass, and each run of copies between passes, is
//! a command buffer that can fail alone. So a receipt is made in the same pass as the work, and is copied
//! together with the bytes that it vouches for.

use super::layout::{Layout, texture_bytes};
use super::pace::Pace;
use super::shaders::{self, DISPATCH_WIDTH, PIECE_ROWS, PIECE_THREADS};
use crate::engine::Tuning;
use crate::error::{Cause, Error, Result};
use crate::runtime::device::{AdapterKind, Gpu, Readback};
use crate::runtime::memory;
use crate::space::Field;
use std::cell::{Cell, OnceCell};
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
    batch_buffer: wgpu::Buffer,
    receipts: wgpu::Buffer,
    receipt_kernel: Kernel,
    /// The number of the latest submission.
    serial: Cell<u32>,
    /// The error that made the cells untrustworthy, if there was one.
    failure: OnceCell<Error>,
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
        let (views, refusal) =
            gpu.catching(|| [(); 2].map(|()| cell_texture(&gpu, layout.extent())));
        if refusal.is_some() && !gpu.is_lost() {
            return Err(Error::new(
                Cause::GpuCapacity,
                format_args!(
                    "{field} is too large: it needs {} of memory on {}, which refused it",
                    memory::describe(bytes),
                    gpu.adapter().name
                ),
            ));
        }
        let (layout_buffer, batch_buffer) = (gpu.uniform(&layout), gpu.uniform(&[0_u32; 4]));
        let (receipts, serial) = gpu.new_receipts();
        let pipeline = gpu.compute_pipeline("receipt", &shaders::receipt())?;
        let receipt_kernel = Kernel::new(pipeline, |pipeline, _| {
            let buffers = [&receipts, &batch_buffer].map(wgpu::Buffer::as_entire_binding);
            gpu.bind(&pipeline.get_bind_group_layout(0), buffers)
        });
        Ok(Self {
            gpu,
            layout,
            views,
            current: 0,
            layout_buffer,
            batch_buffer,
            receipts,
            receipt_kernel,
            serial: Cell::new(serial),
            failure: OnceCell::new(),
        })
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

    /// Numbers the next submission, in which the shaders see `groups` as their batch.
    fn next_batch(&self, groups: Range<u32>) -> u32 {
        self.serial.update(|serial| serial.wrapping_add(1));
        let batch = [groups.start, groups.end, self.serial.get()];
        self.gpu.queue().write_buffer(&self.batch_buffer, 0, bytemuck::bytes_of(&batch));
        self.serial.get()
    }

    fn record_pass(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        record: impl FnOnce(&mut wgpu::ComputePass),
    ) {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        record(&mut pass);
        self.receipt_kernel.dispatch(&mut pass, 0, 1);
    }

    /// Submits commands that nobody waits for. If the submission is lost, the next wait fails.
    pub fn enqueue(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) {
        self.next_batch(0..0);
        self.gpu.submit(|encoder| {
            record(encoder);
            self.record_pass(encoder, |_| ());
        });
    }

    /// Like [`submit`](Self::submit), for a pass that nobody waits for.
    pub fn enqueue_pass(&self, groups: Range<u32>, record: impl FnOnce(&mut wgpu::ComputePass)) {
        self.next_batch(groups);
        self.gpu.submit(|encoder| self.record_pass(encoder, record));
    }

    /// Submits one compute pass, in which the shaders see `groups` as their batch.
    pub fn submit(
        &self,
        groups: Range<u32>,
        record: impl FnOnce(&mut wgpu::ComputePass),
    ) -> Readback {
        let receipt = (&self.receipts, self.next_batch(groups));
        self.gpu.start_readback(0, receipt, |encoder, _| self.record_pass(encoder, record))
    }

    pub fn wait(&self, readback: Readback) -> Result<()> {
        self.check()?;
        self.gpu.finish_readback(readback, |_| ())
    }

    /// Runs commands that copy `size` bytes into a buffer, and hands those to `use_bytes`.
    pub fn download<T>(
        &self,
        size: u64,
        record: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
        use_bytes: impl FnOnce(&[u8]) -> T,
    ) -> Result<T> {
        self.check()?;
        let receipt = (&self.receipts, self.next_batch(0..0));
        let readback = self.gpu.start_readback(size, receipt, |encoder, buffer| {
            self.record_pass(encoder, |_| ());
            record(encoder, buffer);
        });
        self.gpu.finish_readback(readback, use_bytes)
    }

    pub fn download_value<T: bytemuck::Pod>(&self, source: &wgpu::Buffer) -> Result<T> {
        let size = size_of::<T>() as u64;
        let copy = |encoder: &mut wgpu::CommandEncoder, target: &wgpu::Buffer| {
            encoder.copy_buffer_to_buffer(source, 0, target, 0, size);
        };
        self.download(size, copy, bytemuck::pod_read_unaligned)
    }

    /// Waits for all submissions so far, and succeeds only if each of them has run.
    pub fn confirm(&self) -> Result<()> {
        self.download(0, |_, _| (), |_| ())
    }

    /// Makes all later use of the board fail, since its cells belong to no known generation.
    pub fn condemn(&self, error: Error) -> Error {
        // Whatever the cause was, the cure is another engine.
        self.failure.get_or_init(|| Error::device(error)).clone()
    }

    pub fn check(&self) -> Result<()> {
        self.failure.get().cloned().map_or(Ok(()), Err)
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
        pace.run(groups, (PIECE_THREADS * PIECE_ROWS).into(), |groups| {
            let count = groups.len() as u32;
            self.wait(self.submit(groups, |pass| dispatch(pass, pipeline, &bindings, count)))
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
