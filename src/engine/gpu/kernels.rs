//! The variants of `shaders/step.wgsl` for one board, each compiled when first needed.

use super::board::{Board, Kernel, cell_texture};
use super::gates::RuleCode;
use super::layout::{TEXEL_BYTES, TEXEL_CELLS};
use super::shaders::{self, Ends, PIECE_THREADS, Variant};
use super::sleep::Sleep;
use super::strips::Strips;
use crate::engine::MAX_DEPTH;
use crate::space::Join;
use std::collections::HashMap;
use wgpu::BindingResource::TextureView;

pub struct Kernels {
    rule: RuleCode,
    ends: Ends,
    strips: wgpu::Buffer,
    seam: wgpu::TextureView,
    rim: wgpu::Buffer,
    /// What fills the seam and the rim, with the number of its threads.
    joiners: Vec<(Kernel, u32)>,
    steps: HashMap<Variant, Kernel>,
}

impl Kernels {
    pub fn new(board: &Board, rule: RuleCode, join: Join, strips: Strips) -> Self {
        let (gpu, layout) = (&board.gpu, &board.layout);
        let ends = match join {
            Join::Dead => Ends::Dead,
            Join::TORUS if layout.width.is_multiple_of(TEXEL_CELLS) => Ends::Joined,
            Join::TORUS => Ends::Seamed,
            _ => Ends::Skew,
        };
        let (has_seam, has_rim) = (matches!(ends, Ends::Seamed | Ends::Skew), ends == Ends::Skew);
        let unused = wgpu::Extent3d { width: 1, height: 1, depth_or_array_layers: 2 };
        let seam = cell_texture(gpu, if has_seam { layout.extent_of(3, 1) } else { unused });
        let rim_texels = if has_rim { 2 * MAX_DEPTH * (layout.width_in_texels + 2) } else { 1 };
        let rim = gpu.buffer(
            u64::from(rim_texels) * u64::from(layout.planes * TEXEL_BYTES),
            wgpu::BufferUsages::STORAGE,
        );

        let joiner = |label, source, target: wgpu::BindingResource| {
            Kernel::new(gpu.compute_pipeline(label, source), |pipeline, current| {
                let sources =
                    [board.layout_buffer.as_entire_binding(), TextureView(&board.views[current])];
                gpu.bind(
                    &pipeline.get_bind_group_layout(0),
                    sources.into_iter().chain([target.clone()]),
                )
            })
        };
        let joiners = [
            has_seam.then(|| {
                (joiner("seam", shaders::seam(layout.planes), TextureView(&seam)), layout.height)
            }),
            has_rim.then(|| {
                (joiner("rim", shaders::rim(layout.planes), rim.as_entire_binding()), rim_texels)
            }),
        ];
        let joiners = joiners.into_iter().flatten().collect();
        let kernels = Self {
            rule,
            ends,
            strips: gpu.uniform(&[0_u32; 4]),
            seam,
            rim,
            joiners,
            steps: HashMap::new(),
        };
        kernels.set_strips(board, strips);
        kernels
    }

    pub fn set_strips(&self, board: &Board, Strips { rows, count, .. }: Strips) {
        board.gpu.queue().write_buffer(&self.strips, 0, bytemuck::bytes_of(&[rows, count]));
    }

    pub fn compile(&mut self, board: &Board, sleep: &Sleep, variant: Variant) {
        self.steps.entry(variant).or_insert_with(|| {
            let pipeline =
                board.gpu.compute_pipeline("step", shaders::step(&self.rule, self.ends, variant));
            Kernel::new(pipeline, |pipeline, current| {
                let textures =
                    [&board.views[current], &board.views[1 - current], &self.seam].map(TextureView);
                let own = [self.strips.as_entire_binding()].into_iter().chain(textures);
                board.bind(
                    pipeline,
                    own.chain([self.rim.as_entire_binding()]).chain(sleep.bindings(current)),
                )
            })
        });
    }

    /// Records what must precede a pass.
    pub fn join_ends(&self, commands: &mut wgpu::ComputePass, current: usize) {
        for (kernel, threads) in &self.joiners {
            kernel.dispatch(commands, current, threads.div_ceil(PIECE_THREADS));
        }
    }

    /// Records workgroups of a variant that has been compiled.
    pub fn step(
        &self,
        commands: &mut wgpu::ComputePass,
        variant: Variant,
        current: usize,
        groups: u32,
    ) {
        self.steps[&variant].dispatch(commands, current, groups);
    }
}
