//! The variants of `shaders/step.wgsl`, bound to one board.
//!
//! Some edges are joined in a way that the step cannot follow cheaply. The cells beyond them are then copied
//! before each pass: those beyond the sides to the *halo columns*, and those beyond the top and the bottom
//! to the *halo rows*.

use super::board::{Board, Kernel, cell_texture};
use super::layout::TEXEL_BYTES;
use super::plan::KernelPlan;
use super::shaders::{self, EdgeMode, GROUP_THREADS, Variant};
use super::sleep::Sleep;
use crate::engine::MAX_DEPTH;
use crate::error::Result;
use crate::runtime::device::Readback;
use std::collections::HashMap;
use std::ops::Range;
use wgpu::BindingResource::TextureView;

/// More passes in one submission would take longer to record than to run, and keep the GPU waiting.
pub const MAX_PASSES_AT_ONCE: u64 = 256;

pub struct Kernels {
    strips: wgpu::Buffer,
    /// The values that `strips` holds, which are written again only when they change.
    written_strips: [u32; 2],
    halo_columns: wgpu::TextureView,
    halo_rows: wgpu::Buffer,
    /// The kernels that fill the halos, each with the number of its threads.
    halo_kernels: Vec<(Kernel, u32)>,
    steps: HashMap<Variant, Kernel>,
}

impl Kernels {
    pub async fn new(board: &Board, edges: EdgeMode) -> Result<Self> {
        let (gpu, layout) = (&board.gpu, &board.layout);
        let unused = wgpu::Extent3d { width: 1, height: 1, depth_or_array_layers: 2 };
        let extent = if edges.has_halo_columns() { layout.extent_of(3, 1) } else { unused };
        let halo_columns = cell_texture(gpu, "halo columns", extent);
        let halo_texels =
            if edges.has_halo_rows() { 2 * MAX_DEPTH * (layout.width_in_texels + 2) } else { 1 };
        let bytes = u64::from(halo_texels) * u64::from(layout.planes * TEXEL_BYTES);
        let halo_rows = gpu.buffer("halo rows", bytes, wgpu::BufferUsages::STORAGE);

        let halo_kernel = async |label, source: String, halo: wgpu::BindingResource<'_>| {
            let pipeline = gpu.compute_pipeline(label, &source).await?;
            Result::Ok(Kernel::new(gpu, label, pipeline, |current| {
                [board.layout_buffer.as_entire_binding(), board.view(current), halo.clone()]
            }))
        };
        let mut halo_kernels = Vec::new();
        if edges.has_halo_columns() {
            let source = shaders::halo_columns(layout.planes);
            let kernel = halo_kernel("halo columns", source, TextureView(&halo_columns)).await?;
            halo_kernels.push((kernel, layout.height));
        }
        if edges.has_halo_rows() {
            let source = shaders::halo_rows(layout.planes);
            let kernel = halo_kernel("halo rows", source, halo_rows.as_entire_binding()).await?;
            halo_kernels.push((kernel, halo_texels));
        }
        Ok(Self {
            strips: gpu.uniform("strips", &[0_u32; 4]),
            written_strips: [0; 2],
            halo_columns,
            halo_rows,
            halo_kernels,
            steps: HashMap::new(),
        })
    }

    pub fn has(&self, variant: Variant) -> bool {
        self.steps.contains_key(&variant)
    }

    pub fn bind(
        &mut self,
        board: &Board,
        sleep: &Sleep,
        variant: Variant,
        pipeline: wgpu::ComputePipeline,
    ) {
        let kernel = board.kernel("step", pipeline, |current| {
            let own = [
                self.strips.as_entire_binding(),
                board.view(current),
                board.view(1 - current),
                TextureView(&self.halo_columns),
                self.halo_rows.as_entire_binding(),
            ];
            own.into_iter().chain(sleep.bindings(current))
        });
        self.steps.insert(variant, kernel);
    }

    /// Forgets the bound variants, which is needed when the [`Sleep`] that they were bound to is replaced.
    pub fn unbind_all(&mut self) {
        self.steps.clear();
    }

    /// Submits a batch of a bound variant on the strips of `plan`. The batch is run once for each item of
    /// `sources`, which is the number of the texture to read.
    pub fn submit(
        &mut self,
        board: &Board,
        (plan, variant): (KernelPlan, Variant),
        groups: Range<u32>,
        sources: impl Iterator<Item = usize>,
    ) -> Readback {
        let strips @ [rows, count] = plan.strips(&board.layout);
        if std::mem::replace(&mut self.written_strips, strips) != strips {
            let uniform = [rows, count, 1, (-2_i32).cast_unsigned()];
            board.gpu.queue().write_buffer(&self.strips, 0, bytemuck::bytes_of(&uniform));
        }
        let (starts_a_pass, group_count) = (groups.start == 0, groups.len().max(1) as u32);
        board.submit("step", groups, |commands| {
            for current in sources {
                for (kernel, threads) in self.halo_kernels.iter().filter(|_| starts_a_pass) {
                    kernel.dispatch(commands, current, threads.div_ceil(GROUP_THREADS));
                }
                self.steps[&variant].dispatch(commands, current, group_count);
            }
        })
    }
}
