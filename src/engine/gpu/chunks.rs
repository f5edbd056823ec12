//! Advancing under a wide rule or a decision graph, a generation in each pass.
//!
//! A generation is computed one *chunk* at a time. A chunk is a rectangle of the board that is small enough
//! for a short submission, and for its counted cells to fit one buffer.

use super::batch::BatchSizer;
use super::board::{Board, Kernel};
use super::chunk_program::{ChunkProgram, Method};
use super::layout::TEXEL_CELLS;
use super::shaders::PREFIX_TEXELS;
use crate::error::Result;
use crate::runtime::device::AdapterKind;
use web_time::Instant;

const MAX_CHUNK_ROWS: u32 = 8192;
const MAX_CHUNKS_AT_ONCE: u64 = 256;

/// `Chunks` in the shaders.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Chunks {
    range: u32,
    margin_in_texels: u32,
    width_in_texels: u32,
    rows: u32,
    strip_rows: u32,
    rects: u32,
    first_index: i32,
    is_triangular: u32,
}

impl Chunks {
    fn new(board: &Board, program: &ChunkProgram) -> Self {
        let ChunkProgram { range, strip_rows, rects, first_index, .. } = *program;
        let margin_in_texels = (range + 1).div_ceil(TEXEL_CELLS);
        let across = board.layout.width_in_texels.div_ceil(PREFIX_TEXELS - 2 * margin_in_texels);
        let width_in_texels = board.layout.width_in_texels.div_ceil(across);
        let affordable =
            if board.gpu.adapter().kind == AdapterKind::Software { 1 << 21 } else { 1 << 26 };
        let rows = (affordable / (width_in_texels * TEXEL_CELLS) / rects).clamp(1, MAX_CHUNK_ROWS);
        let rows = rows.min(board.layout.height).next_multiple_of(strip_rows);
        let is_triangular = program.is_triangular.into();
        Self {
            range,
            margin_in_texels,
            width_in_texels,
            rows,
            strip_rows,
            rects,
            first_index,
            is_triangular,
        }
    }
}

pub struct ChunkStepper {
    chunks: Chunks,
    /// The first pass if there are two, and its workgroups.
    count: Option<(Kernel, u32)>,
    /// The step from an even generation, and then that from an odd one if it differs.
    steps: Vec<Kernel>,
    step_groups: u32,
    next_chunk: u32,
    sizer: BatchSizer,
}

impl ChunkStepper {
    pub async fn new(board: &Board, program: &ChunkProgram) -> Result<Self> {
        let (gpu, chunks, storage) =
            (&board.gpu, Chunks::new(board, program), wgpu::BufferUsages::STORAGE);
        let strips = chunks.rows / chunks.strip_rows;
        let (texel_bytes, step_groups) = match program.method {
            Method::Gates => (Some(16), strips),
            Method::RunningTotals => (Some(32), strips * chunks.width_in_texels),
            Method::Graph => (None, (strips * chunks.width_in_texels).div_ceil(PREFIX_TEXELS)),
        };
        let counted_rows = program.counted_sets * (chunks.rows + 2 * chunks.range);
        // A strip's last step looks one row further, and does not use what it finds.
        let texels = u64::from((counted_rows + 1) * PREFIX_TEXELS);
        let words = texel_bytes.map(|bytes| gpu.buffer("counted cells", texels * bytes, storage));
        let uniform = gpu.uniform("chunks", &chunks);

        let mut count = None;
        if let Some((source, words)) = program.count.as_ref().zip(words.as_ref()) {
            let bindings = |current| {
                [uniform.as_entire_binding(), board.view(current), words.as_entire_binding()]
            };
            let pipeline = gpu.compute_pipeline("chunk count", source).await?;
            count = Some((board.kernel("chunk count", pipeline, bindings), counted_rows));
        }
        let mut steps = Vec::new();
        for step in &program.steps {
            let tables =
                step.tables.iter().map(|table| gpu.buffer_holding("rule table", table, storage));
            let buffers: Vec<_> = words.iter().cloned().chain(tables).collect();
            let pipeline = gpu.compute_pipeline("chunk step", &step.source).await?;
            steps.push(board.kernel("chunk step", pipeline, |current| {
                let first = [
                    uniform.as_entire_binding(),
                    board.view(current),
                    buffers[0].as_entire_binding(),
                ];
                let others = buffers[1..].iter().map(wgpu::Buffer::as_entire_binding);
                first.into_iter().chain([board.view(1 - current)]).chain(others)
            }));
        }
        let sizer = BatchSizer::new(gpu.adapter().kind);
        Ok(Self { chunks, count, steps, step_groups, next_chunk: 0, sizer })
    }

    fn enqueue(&self, board: &Board, generation: u128) {
        let step = &self.steps[generation as usize % self.steps.len()];
        board.enqueue_batch("chunk step", self.next_chunk..self.next_chunk + 1, |encoder| {
            board.record_compute("chunk step", encoder, |pass| {
                if let Some((count, groups)) = &self.count {
                    count.dispatch(pass, board.current, *groups);
                }
                step.dispatch(pass, board.current, self.step_groups);
            })
        })
    }

    pub async fn advance(
        &mut self,
        board: &mut Board,
        mut generation: u128,
        left: &mut u128,
        deadline: Instant,
    ) -> Result<()> {
        let Chunks { width_in_texels, rows, rects, .. } = self.chunks;
        let count = board.layout.width_in_texels.div_ceil(width_in_texels)
            * board.layout.height.div_ceil(rows);
        // With running totals, a cell costs about as much as a texel does in other shaders. The sizer
        // learns that gates cost less.
        let texels_each = u64::from(width_in_texels * TEXEL_CELLS * rows) * u64::from(rects);
        while *left > 0 {
            let (started, most) =
                (Instant::now(), self.sizer.items(texels_each).min(MAX_CHUNKS_AT_ONCE));
            for submitted in 1..=most {
                self.enqueue(board, generation);
                self.next_chunk = (self.next_chunk + 1) % count;
                if self.next_chunk == 0 {
                    board.current = 1 - board.current;
                    (generation, *left) = (generation + 1, *left - 1);
                }
                if submitted == most || *left == 0 {
                    board.confirm().await?;
                    self.sizer.record(submitted * texels_each, started.elapsed());
                    break;
                }
            }
            if Instant::now() >= deadline {
                break;
            }
        }
        Ok(())
    }

    pub fn restart_pass(&mut self) {
        self.next_chunk = 0;
    }

    pub async fn prepare(&self, board: &Board) -> Result<()> {
        // Some drivers compile at the first dispatch. The chunk is not counted, so `advance` repeats it.
        self.enqueue(board, 0);
        board.confirm().await
    }
}
