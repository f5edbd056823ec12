//! The variants of `shaders/step.wgsl` for one board, each compiled when first needed.

use super::board::{Board, cell_texture, dispatch};
use super::layout::TEXEL_CELLS;
use super::shaders::{self, Ends, PIECE_THREADS, RuleCode, Variant};
use super::sleep::Sleep;
use super::strips::Strips;
use crate::space::Edges;
use std::collections::HashMap;
use wgpu::BindingResource::TextureView;

/// A shader, bound for each of the two textures being the current one.
struct Kernel {
    pipeline: wgpu::ComputePipeline,
    bindings: [wgpu::BindGroup; 2],
}

pub struct Kernels {
    rule: RuleCode,
    ends: Ends,
    strips: wgpu::Buffer,
    seam: wgpu::TextureView,
    seam_kernel: Option<Kernel>,
    steps: HashMap<Variant, Kernel>,
}

impl Kernels {
    pub fn new(board: &Board, rule: RuleCode, edges: Edges, strips: Strips) -> Self {
        let (gpu, layout) = (&board.gpu, &board.layout);
        let ends = match edges {
            Edges::Dead => Ends::Dead,
            Edges::Wrap if layout.width.is_multiple_of(TEXEL_CELLS) => Ends::Joined,
            Edges::Wrap => Ends::Seamed,
        };
        let unused = wgpu::Extent3d { width: 1, height: 1, depth_or_array_layers: 2 };
        let seam =
            cell_texture(gpu, if ends == Ends::Seamed { layout.extent_of(3, 1) } else { unused });
        let seam_kernel = (ends == Ends::Seamed).then(|| {
            let pipeline = gpu.compute_pipeline("seam", shaders::seam());
            let bindings = board.views.each_ref().map(|current| {
                let resources = [
                    board.layout_buffer.as_entire_binding(),
                    TextureView(current),
                    TextureView(&seam),
                ];
                gpu.bind(&pipeline.get_bind_group_layout(0), resources)
            });
            Kernel { pipeline, bindings }
        });
        let strips = gpu.uniform(&[strips.rows, strips.count, 0, 0]);
        Self { rule, ends, strips, seam, seam_kernel, steps: HashMap::new() }
    }

    pub fn compile(&mut self, board: &Board, sleep: &Sleep, variant: Variant) {
        self.steps.entry(variant).or_insert_with(|| {
            let pipeline =
                board.gpu.compute_pipeline("step", shaders::step(&self.rule, self.ends, variant));
            let bindings = [0, 1].map(|current| {
                let textures =
                    [&board.views[current], &board.views[1 - current], &self.seam].map(TextureView);
                let own = [self.strips.as_entire_binding()].into_iter().chain(textures);
                board.bind(&pipeline, own.chain(sleep.bindings(current)))
            });
            Kernel { pipeline, bindings }
        });
    }

    /// Records what must precede a pass.
    pub fn join_ends(&self, commands: &mut wgpu::ComputePass, board: &Board, current: usize) {
        if let Some(Kernel { pipeline, bindings }) = &self.seam_kernel {
            dispatch(
                commands,
                pipeline,
                &bindings[current],
                board.layout.height.div_ceil(PIECE_THREADS),
            );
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
        let Kernel { pipeline, bindings } = &self.steps[&variant];
        dispatch(commands, pipeline, &bindings[current], groups);
    }
}
