//! Advancing the board: passes of `shaders/step.wgsl`, in paced submissions.

use super::board::{Board, cell_texture, dispatch};
use super::layout::{Layout, TEXEL_CELLS};
use super::pace::Pace;
use super::shaders::{self, Ends, OWNED_COLUMNS, PIECE_THREADS, RuleCode};
use crate::device::AdapterKind;
use crate::engine::{MAX_DEPTH, Tuning, pass_depth};
use crate::error::Result;
use crate::rule::Transition;
use crate::space::Edges;
use std::collections::HashMap;
use std::time::Instant;
use wgpu::BindingResource::TextureView;

/// More would take longer to record than to run, and keep the GPU waiting.
const MOST_PASSES_AT_ONCE: u64 = 256;

/// A shader, bound for each of the two textures being the current one.
struct Kernel {
    pipeline: wgpu::ComputePipeline,
    bindings: [wgpu::BindGroup; 2],
}

/// A pass of which only the first workgroups have been submitted.
#[derive(Clone, Copy)]
struct Unfinished {
    depth: u32,
    next_group: u32,
}

struct Submitted {
    index: wgpu::SubmissionIndex,
    texels: u64,
    generations: u64,
}

pub struct Stepper {
    rule: RuleCode,
    ends: Ends,
    depth: u32,
    strip_rows: u32,
    groups: u32,
    strips_buffer: wgpu::Buffer,
    seam: wgpu::TextureView,
    seam_kernel: Option<Kernel>,
    kernels: HashMap<u32, Kernel>,
    unfinished: Option<Unfinished>,
    pace: Pace,
}

impl Stepper {
    pub fn new(board: &Board, transition: Transition, edges: Edges, tuning: Tuning) -> Self {
        let (gpu, layout) = (&board.gpu, &board.layout);
        let ends = match edges {
            Edges::Dead => Ends::Dead,
            Edges::Wrap if layout.width.is_multiple_of(TEXEL_CELLS) => Ends::Joined,
            Edges::Wrap => Ends::Seamed,
        };
        let kind = gpu.adapter().kind;
        let strip_rows = tuning.strip_rows.unwrap_or_else(|| choose_strip_rows(layout, kind));
        let strip_rows = strip_rows.min(layout.height);
        let strips = [strip_rows, layout.height.div_ceil(strip_rows), 0, 0];

        let unused = wgpu::Extent3d { width: 1, height: 1, depth_or_array_layers: 2 };
        let seam =
            cell_texture(gpu, if ends == Ends::Seamed { layout.extent_of(3, 1) } else { unused });
        let seam_kernel = (ends == Ends::Seamed).then(|| {
            let pipeline = gpu.compute_pipeline("seam", shaders::seam());
            let bindings = board.views.each_ref().map(|current| {
                let layout = board.layout_buffer.as_entire_binding();
                gpu.bind(
                    &pipeline.get_bind_group_layout(0),
                    [layout, TextureView(current), TextureView(&seam)],
                )
            });
            Kernel { pipeline, bindings }
        });
        Self {
            rule: RuleCode::new(transition),
            ends,
            depth: tuning.depth.unwrap_or(MAX_DEPTH),
            strip_rows,
            groups: group_count(layout, strip_rows) as u32,
            strips_buffer: gpu.uniform(&strips),
            seam,
            seam_kernel,
            kernels: HashMap::new(),
            unfinished: None,
            pace: Pace::new(kind),
        }
    }

    /// Must follow any change to the board that is not a pass.
    pub fn board_was_edited(&mut self) {
        self.unfinished = None;
    }

    /// Compiles the kernels that a run of this length uses.
    pub fn prepare(&mut self, board: &Board, mut generations: u64) -> Result<()> {
        while generations > 0 {
            let depth = pass_depth(self.depth, generations);
            self.compile(board, depth);
            // Some drivers compile at the first dispatch, so each gets one with nothing to do.
            let kernels = self.seam_kernel.iter().chain([&self.kernels[&depth]]);
            board.gpu.wait(board.submit(0..0, |commands| {
                for kernel in kernels {
                    dispatch(commands, &kernel.pipeline, &kernel.bindings[board.current], 1);
                }
            }))?;
            generations %= u64::from(depth);
        }
        Ok(())
    }

    fn compile(&mut self, board: &Board, depth: u32) {
        self.kernels.entry(depth).or_insert_with(|| {
            let pipeline =
                board.gpu.compute_pipeline("step", shaders::step(&self.rule, depth, self.ends));
            let bindings = [0, 1].map(|current| {
                let textures = [&board.views[current], &board.views[1 - current], &self.seam];
                let strips = self.strips_buffer.as_entire_binding();
                board.bind(&pipeline, [strips].into_iter().chain(textures.map(TextureView)))
            });
            Kernel { pipeline, bindings }
        });
    }

    /// Keeps one submission queued behind the one that runs, so that the GPU never waits.
    pub fn advance(
        &mut self,
        board: &mut Board,
        generations: u64,
        deadline: Instant,
    ) -> Result<u64> {
        let mut running = self.submit(board, generations);
        let mut done = running.generations;
        let mut started = Instant::now();
        loop {
            let more = done < generations && Instant::now() < deadline;
            let queued = more.then(|| self.submit(board, generations - done));
            board.gpu.wait(running.index)?;
            self.pace.record(running.texels, started.elapsed());
            started = Instant::now();
            let Some(queued) = queued else { return Ok(done) };
            done += queued.generations;
            running = queued;
        }
    }

    /// Submits several whole passes, or a part of one.
    fn submit(&mut self, board: &mut Board, generations: u64) -> Submitted {
        let resumed = self.unfinished.take().filter(|pass| u64::from(pass.depth) <= generations);
        let fresh = Unfinished { depth: pass_depth(self.depth, generations), next_group: 0 };
        let Unfinished { depth, next_group: first } = resumed.unwrap_or(fresh);
        self.compile(board, depth);

        // A shallow pass is bound by memory, and costs about as much as one of half the full depth.
        let cost_per_row = depth.max(MAX_DEPTH / 2) * (OWNED_COLUMNS + 2);
        let texels_each = u64::from(self.strip_rows + 2 * depth) * u64::from(cost_per_row);
        let affordable = self.pace.items(texels_each);
        let end = (u64::from(first) + affordable).min(self.groups.into()) as u32;
        let most_passes = if first == 0 { MOST_PASSES_AT_ONCE } else { 1 };
        let passes = (affordable / u64::from(self.groups)).clamp(1, most_passes);
        let passes = passes.min(generations / u64::from(depth));

        let index = board.submit(first..end, |commands| {
            for current in (board.current..).take(passes as usize).map(|side| side % 2) {
                if let Some(seam) = self.seam_kernel.as_ref().filter(|_| first == 0) {
                    let groups = board.layout.height.div_ceil(PIECE_THREADS);
                    dispatch(commands, &seam.pipeline, &seam.bindings[current], groups);
                }
                let kernel = &self.kernels[&depth];
                dispatch(commands, &kernel.pipeline, &kernel.bindings[current], end - first);
            }
        });
        let finished = if end == self.groups { passes } else { 0 };
        self.unfinished = (finished == 0).then_some(Unfinished { depth, next_group: end });
        board.current = (board.current + finished as usize) % 2;
        let texels = passes * u64::from(end - first) * texels_each;
        Submitted { index, texels, generations: finished * u64::from(depth) }
    }
}

fn group_count(layout: &Layout, strip_rows: u32) -> u64 {
    let strips = u64::from(layout.height.div_ceil(strip_rows));
    (strips * u64::from(layout.width_in_texels + 2) - 2).div_ceil(OWNED_COLUMNS.into())
}

/// A tall strip wastes less on the rows above and below it, and short ones give a small board
/// enough workgroups to fill the adapter.
fn choose_strip_rows(layout: &Layout, adapter: AdapterKind) -> u32 {
    let enough_groups = match adapter {
        AdapterKind::Discrete | AdapterKind::Other => 2048,
        AdapterKind::Integrated => 512,
        AdapterKind::Software => 8,
    };
    let fills = |&rows: &u32| group_count(layout, rows) >= enough_groups;
    [256, 128, 64, 32, 16].into_iter().find(fills).unwrap_or(8)
}
