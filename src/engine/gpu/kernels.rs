//! The variants of `shaders/step.wgsl`, bound to one board.

use super::board::{Board, Kernel, cell_texture};
use super::layout::TEXEL_BYTES;
use super::plan::Plan;
use super::shaders::{self, Ends, PIECE_THREADS, Variant};
use super::sleep::Sleep;
use crate::engine::MAX_DEPTH;
use crate::error::Result;
use crate::runtime::device::Readback;
use std::collections::HashMap;
use std::ops::Range;
use wgpu::BindingResource::TextureView;

/// More would take longer to record than to run, and keep the GPU waiting.
pub const MOST_PASSES_AT_ONCE: u64 = 256;

pub struct Kernels {
    strips: wgpu::Buffer,
    /// What `strips` holds.
    written_strips: [u32; 2],
    seam: wgpu::TextureView,
    rim: wgpu::Buffer,
    /// What fills the seam and the rim, with the number of its threads.
    joiners: Vec<(Kernel, u32)>,
    steps: HashMap<Variant, Kernel>,
}

impl Kernels {
    pub fn new(board: &Board, ends: Ends) -> Result<Self> {
        let (gpu, layout) = (&board.gpu, &board.layout);
        let (has_seam, has_rim) = (matches!(ends, Ends::Seamed | Ends::Skew), ends == Ends::Skew);
        let unused = wgpu::Extent3d { width: 1, height: 1, depth_or_array_layers: 2 };
        let seam = cell_texture(gpu, if has_seam { layout.extent_of(3, 1) } else { unused });
        let rim_texels = if has_rim { 2 * MAX_DEPTH * (layout.width_in_texels + 2) } else { 1 };
        let rim = gpu.buffer(
            u64::from(rim_texels) * u64::from(layout.planes * TEXEL_BYTES),
            wgpu::BufferUsages::STORAGE,
        );

        let joiner = |label, source: String, target: wgpu::BindingResource| {
            let bind = |pipeline: &wgpu::ComputePipeline, current: usize| {
                let sources =
                    [board.layout_buffer.as_entire_binding(), TextureView(&board.views[current])];
                gpu.bind(
                    &pipeline.get_bind_group_layout(0),
                    sources.into_iter().chain([target.clone()]),
                )
            };
            gpu.compute_pipeline(label, &source).map(|pipeline| Kernel::new(pipeline, bind))
        };
        let mut joiners = Vec::new();
        if has_seam {
            let kernel = joiner("seam", shaders::seam(layout.planes), TextureView(&seam));
            joiners.push((kernel?, layout.height));
        }
        if has_rim {
            let kernel = joiner("rim", shaders::rim(layout.planes), rim.as_entire_binding());
            joiners.push((kernel?, rim_texels));
        }
        let strips = gpu.uniform(&[0_u32; 4]);
        Ok(Self { strips, written_strips: [0; 2], seam, rim, joiners, steps: HashMap::new() })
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
        let kernel = Kernel::new(pipeline, |pipeline, current| {
            let textures =
                [&board.views[current], &board.views[1 - current], &self.seam].map(TextureView);
            let own = [self.strips.as_entire_binding()].into_iter().chain(textures);
            board.bind(
                pipeline,
                own.chain([self.rim.as_entire_binding()]).chain(sleep.bindings(current)),
            )
        });
        self.steps.insert(variant, kernel);
    }

    /// Must follow a change of the [`Sleep`] that the variants were bound to.
    pub fn unbind_all(&mut self) {
        self.steps.clear();
    }

    /// Submits some workgroups of a bound variant, once for each of `sources`: the texture that the pass
    /// reads. They run on the strips of `plan`.
    pub fn submit(
        &mut self,
        board: &Board,
        (plan, variant): (Plan, Variant),
        groups: Range<u32>,
        sources: impl Iterator<Item = usize>,
    ) -> Readback {
        let strips @ [rows, count] = plan.strips(&board.layout);
        if std::mem::replace(&mut self.written_strips, strips) != strips {
            let uniform = [rows, count, 1, (-2_i32).cast_unsigned()];
            board.gpu.queue().write_buffer(&self.strips, 0, bytemuck::bytes_of(&uniform));
        }
        let (starts_a_pass, group_count) = (groups.start == 0, groups.len().max(1) as u32);
        board.submit(groups, |commands| {
            for current in sources {
                for (kernel, threads) in self.joiners.iter().filter(|_| starts_a_pass) {
                    kernel.dispatch(commands, current, threads.div_ceil(PIECE_THREADS));
                }
                self.steps[&variant].dispatch(commands, current, group_count);
            }
        })
    }
}
