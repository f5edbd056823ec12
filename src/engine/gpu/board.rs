//! The two textures of a board, and the submissions that work on them.
//!
//! A board numbers its submissions, and ends each compute pass with `shaders/receipt.wgsl`, which notes the
//! number only if the one before it was noted. So whatever is read back comes with proof that no earlier
//! submission was lost. On Metal each compute pass, and each run of copies between them, is a command
//! buffer that can fail alone. That is why a receipt is made in the same compute pass as the work, and is
//! copied together with the bytes that it vouches for.

use super::batch::BatchSizer;
use super::layout::{TextureLayout, texture_bytes};
use super::shaders::{self, DISPATCH_WIDTH, GROUP_THREADS, PIECE_ROWS};
use crate::engine::Tuning;
use crate::error::{Cause, Error, Result};
use crate::runtime::device::{AdapterKind, Gpu, Readback};
use crate::runtime::memory;
use crate::space::Field;
use std::cell::Cell;
use std::ops::Range;
use std::sync::Arc;
use wgpu::{BindingResource, CommandEncoder, ComputePass, ComputePipeline};

/// One row of a texture must fit the 512 KiB buffer from which wgpu clears it.
const MAX_TEXELS_PER_SIDE: u32 = 32768;

pub struct Board {
    pub gpu: Arc<Gpu>,
    pub layout: TextureLayout,
    /// Both textures. A pass reads the current one and writes the other.
    pub views: [wgpu::TextureView; 2],
    pub current: usize,
    pub layout_buffer: wgpu::Buffer,
    batch_buffer: wgpu::Buffer,
    receipts: wgpu::Buffer,
    receipt_kernel: Kernel,
    /// The number of the latest submission.
    serial: Cell<u32>,
}

impl Board {
    pub async fn new(gpu: Arc<Gpu>, field: Field, planes: usize, tuning: Tuning) -> Result<Self> {
        let limits = gpu.device.limits();
        let side = tuning.texture_side.unwrap_or(MAX_TEXELS_PER_SIDE);
        let side = side.min(limits.max_texture_dimension_2d);
        let layout =
            TextureLayout::new(field, planes as u32, side, limits.max_texture_array_layers)?;
        let bytes = 2 * texture_bytes(layout.extent());
        if matches!(gpu.adapter().kind, AdapterKind::Software | AdapterKind::Integrated) {
            memory::require(bytes, field)?;
        }
        let (views, refusal) = gpu.in_error_scope(|| {
            ["cells 0", "cells 1"].map(|label| cell_texture(&gpu, label, layout.extent()))
        });
        if refusal.await.is_some() && !gpu.is_lost() {
            let (needed, name) = (memory::describe(bytes), &gpu.adapter().name);
            let message = format_args!(
                "{field} is too large: it needs {needed} of memory on {name}, which refused it"
            );
            return Err(Error::new(Cause::GpuCapacity, message));
        }
        let layout_buffer = gpu.uniform("layout", &layout);
        let batch_buffer = gpu.uniform("batch", &[0_u32; 4]);
        let (receipts, serial) = gpu.new_receipts();
        let pipeline = gpu.compute_pipeline("receipt", &shaders::receipt()).await?;
        let receipt_kernel = Kernel::new(&gpu, "receipt", pipeline, |_| {
            [&receipts, &batch_buffer].map(wgpu::Buffer::as_entire_binding)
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
        })
    }

    pub fn view(&self, texture: usize) -> BindingResource<'_> {
        BindingResource::TextureView(&self.views[texture])
    }

    /// Binds a pipeline to what `board.wgsl` and `batch.wgsl` declare, and then to its own resources.
    /// `own` is given the number of the current texture.
    pub fn kernel<'a, R: IntoIterator<Item = BindingResource<'a>>>(
        &'a self,
        label: &str,
        pipeline: ComputePipeline,
        own: impl Fn(usize) -> R,
    ) -> Kernel {
        let shared = [&self.layout_buffer, &self.batch_buffer];
        Kernel::new(&self.gpu, label, pipeline, |current| {
            shared.map(wgpu::Buffer::as_entire_binding).into_iter().chain(own(current))
        })
    }

    /// Numbers the next submission, in which the shaders see `groups` as their batch.
    fn next_batch(&self, groups: Range<u32>) -> u32 {
        self.serial.update(|serial| serial.wrapping_add(1));
        let batch = [groups.start, groups.end, self.serial.get()];
        self.gpu.queue().write_buffer(&self.batch_buffer, 0, bytemuck::bytes_of(&batch));
        self.serial.get()
    }

    /// Records a compute pass that ends with the receipt. Every submission must have exactly one.
    pub fn record_compute(
        &self,
        label: &str,
        encoder: &mut CommandEncoder,
        record: impl FnOnce(&mut ComputePass),
    ) {
        let descriptor = wgpu::ComputePassDescriptor { label: Some(label), timestamp_writes: None };
        let mut pass = encoder.begin_compute_pass(&descriptor);
        record(&mut pass);
        self.receipt_kernel.dispatch(&mut pass, 0, 1);
    }

    /// Submits a batch that nobody awaits. If it is lost, the next read-back fails. `record` must call
    /// [`record_compute`](Self::record_compute).
    pub fn enqueue_batch(
        &self,
        label: &str,
        groups: Range<u32>,
        record: impl FnOnce(&mut CommandEncoder),
    ) {
        self.next_batch(groups);
        self.gpu.submit_commands(label, record);
    }

    /// Like [`enqueue_batch`](Self::enqueue_batch), for commands that run no compute shader.
    pub fn enqueue(&self, label: &str, record: impl FnOnce(&mut CommandEncoder)) {
        self.enqueue_batch(label, 0..0, |encoder| {
            record(encoder);
            self.record_compute("receipt", encoder, |_| ());
        });
    }

    /// Submits a batch as one compute pass. The read-back has no bytes, and tells when the batch has run.
    pub fn submit(
        &self,
        label: &str,
        groups: Range<u32>,
        record: impl FnOnce(&mut ComputePass),
    ) -> Readback {
        let receipt = (&self.receipts, self.next_batch(groups));
        self.gpu.start_readback(label, 0, receipt, |encoder, _| {
            self.record_compute(label, encoder, record)
        })
    }

    /// Submits commands that copy `size` bytes into the buffer that they are given.
    pub fn download(
        &self,
        label: &str,
        size: u64,
        record: impl FnOnce(&mut CommandEncoder, &wgpu::Buffer),
    ) -> Readback {
        let receipt = (&self.receipts, self.next_batch(0..0));
        self.gpu.start_readback(label, size, receipt, |encoder, buffer| {
            self.record_compute("receipt", encoder, |_| ());
            record(encoder, buffer);
        })
    }

    pub async fn download_value<T: bytemuck::Pod>(&self, source: &wgpu::Buffer) -> Result<T> {
        let size = size_of::<T>() as u64;
        let bytes = self.download("read value", size, |encoder, target| {
            encoder.copy_buffer_to_buffer(source, 0, target, 0, size);
        });
        Ok(bytemuck::pod_read_unaligned(&bytes.await?))
    }

    /// Awaits all submissions so far, and succeeds only if each of them has run.
    pub async fn confirm(&self) -> Result<()> {
        self.submit("confirm", 0..0, |_| ()).await.map(drop)
    }

    /// Runs a kernel that is built on `shaders/piece.wgsl` over the whole board.
    pub async fn run_on_all_pieces(
        &self,
        label: &str,
        kernel: &Kernel,
        sizer: &mut BatchSizer,
    ) -> Result<()> {
        let TextureLayout { width_in_texels, height, .. } = self.layout;
        let pieces = u64::from(width_in_texels) * u64::from(height.div_ceil(PIECE_ROWS));
        let groups = pieces.div_ceil(GROUP_THREADS.into()) as u32;
        let submit = |groups: Range<u32>| {
            let count = groups.len() as u32;
            self.submit(label, groups, |pass| kernel.dispatch(pass, self.current, count))
        };
        sizer.run_in_batches(groups, (GROUP_THREADS * PIECE_ROWS).into(), submit).await
    }
}

pub fn cell_texture(gpu: &Gpu, label: &str, size: wgpu::Extent3d) -> wgpu::TextureView {
    let (format, usage) = (wgpu::TextureFormat::Rgba32Uint, wgpu::TextureUsages::STORAGE_BINDING);
    gpu.texture(label, size, format, usage).create_view(&wgpu::TextureViewDescriptor {
        label: Some(label),
        dimension: Some(wgpu::TextureViewDimension::D2Array),
        ..Default::default()
    })
}

/// A compiled shader with two bind groups, one for each texture that can be the current one.
pub struct Kernel {
    pipeline: ComputePipeline,
    bindings: [wgpu::BindGroup; 2],
}

impl Kernel {
    pub fn new<'a, R: IntoIterator<Item = BindingResource<'a>>>(
        gpu: &Gpu,
        label: &str,
        pipeline: ComputePipeline,
        resources: impl Fn(usize) -> R,
    ) -> Self {
        let layout = pipeline.get_bind_group_layout(0);
        let bindings = [0, 1].map(|current| gpu.bind(label, &layout, resources(current)));
        Self { pipeline, bindings }
    }

    pub fn dispatch(&self, pass: &mut ComputePass, current: usize, groups: u32) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings[current], &[]);
        pass.dispatch_workgroups(groups.min(DISPATCH_WIDTH), groups.div_ceil(DISPATCH_WIDTH), 1);
    }
}
