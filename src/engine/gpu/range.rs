//! Advancing under a rule that counts a wide neighbourhood.
//!
//! A generation is computed one *chunk* at a time. A chunk is a rectangle of the board that is small enough
//! for its counted cells to fit one buffer. `shaders/chunk.wgsl` explains the method.

use super::batch::BatchSizer;
use super::board::{Board, Kernel};
use super::layout::TEXEL_CELLS;
use super::range_code::{GATE_ROWS, advance_rows};
use super::rule_code::RuleCode;
use super::shaders::{self, PREFIX_TEXELS};
use crate::error::Result;
use crate::rule::range::RangeTest;
use crate::runtime::device::AdapterKind;
use web_time::Instant;

/// A thread's loops must stay well within lavapipe's limit of 65,535 iterations.
const MOST_ITERATIONS: u32 = 30_000;
const MOST_CHUNK_ROWS: u32 = 8192;
const MOST_CHUNKS_AT_ONCE: u64 = 256;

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
    padding: [u32; 2],
}

impl Chunks {
    fn new(board: &Board, test: &RangeTest, uses_gates: bool) -> Self {
        let (range, rects) = (test.range, if uses_gates { 1 } else { test.rects().len() as u32 });
        let margin_in_texels = (range + 1).div_ceil(TEXEL_CELLS);
        let across = board.layout.width_in_texels.div_ceil(PREFIX_TEXELS - 2 * margin_in_texels);
        let width_in_texels = board.layout.width_in_texels.div_ceil(across);
        let strip_rows = match uses_gates {
            true => GATE_ROWS,
            // The first count of a strip reads every row in range, and a tall strip spreads that cost.
            false => (4 * range).max(64).min(MOST_ITERATIONS / rects).next_multiple_of(32),
        };
        let affordable =
            if board.gpu.adapter().kind == AdapterKind::Software { 1 << 21 } else { 1 << 26 };
        let rows = (affordable / (width_in_texels * TEXEL_CELLS * rects)).clamp(1, MOST_CHUNK_ROWS);
        let rows = rows.min(board.layout.height).next_multiple_of(strip_rows);
        Self { range, margin_in_texels, width_in_texels, rows, strip_rows, rects, padding: [0; 2] }
    }
}

/// The buffers `rects` and `passing` of `range_step.wgsl`.
fn describe(board: &Board, test: &RangeTest) -> [wgpu::Buffer; 2] {
    let rects = test.rects().into_iter();
    let rects: Vec<_> = rects.map(|rect| [rect.top, rect.bottom, rect.half_width as i32]).collect();
    let mut passing = vec![0_u32; (test.cells() as usize + 1).div_ceil(16)];
    for (is_counted, spans) in (0..).zip(&test.passing) {
        for bit in spans.iter().cloned().flatten().map(|count| 2 * count + is_counted) {
            passing[bit as usize / 32] |= 1 << (bit % 32);
        }
    }
    let (gpu, storage) = (&board.gpu, wgpu::BufferUsages::STORAGE);
    [
        gpu.buffer_holding("kernel rects", &rects, storage),
        gpu.buffer_holding("passing counts", &passing, storage),
    ]
}

pub struct RangeStepper {
    chunks: Chunks,
    count: Kernel,
    step: Kernel,
    /// The workgroups that advance one strip.
    groups_across: u32,
    next_chunk: u32,
    sizer: BatchSizer,
}

impl RangeStepper {
    pub async fn new(board: &Board, test: &RangeTest, rule: &RuleCode) -> Result<Self> {
        let (gpu, gates) = (&board.gpu, advance_rows(test));
        let chunks = Chunks::new(board, test, gates.is_some());
        let (texel_bytes, groups_across, tables) = match gates {
            Some(_) => (16, 1, None),
            None => (32, chunks.width_in_texels, Some(describe(board, test))),
        };
        // A strip's last step looks one row further, and does not use what it finds.
        let texels = u64::from((chunks.rows + 2 * chunks.range + 1) * PREFIX_TEXELS);
        let uniform = gpu.uniform("chunks", &chunks);
        let words = gpu.buffer("counted cells", texels * texel_bytes, wgpu::BufferUsages::STORAGE);

        let shared =
            |current| [uniform.as_entire_binding(), board.view(current), words.as_entire_binding()];
        let [count, step] = shaders::range(rule, gates.as_deref());
        let count =
            board.kernel("range count", gpu.compute_pipeline("range count", &count).await?, shared);
        let pipeline = gpu.compute_pipeline("range step", &step).await?;
        let step = board.kernel("range step", pipeline, |current| {
            let tables = tables.iter().flatten().map(wgpu::Buffer::as_entire_binding);
            shared(current).into_iter().chain([board.view(1 - current)]).chain(tables)
        });
        let sizer = BatchSizer::new(gpu.adapter().kind);
        Ok(Self { chunks, count, step, groups_across, next_chunk: 0, sizer })
    }

    fn enqueue(&self, board: &Board) {
        let Chunks { range, rows, strip_rows, .. } = self.chunks;
        board.enqueue_batch("range step", self.next_chunk..self.next_chunk + 1, |encoder| {
            board.record_compute("range step", encoder, |pass| {
                self.count.dispatch(pass, board.current, rows + 2 * range);
                self.step.dispatch(pass, board.current, rows / strip_rows * self.groups_across);
            })
        })
    }

    pub async fn advance(
        &mut self,
        board: &mut Board,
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
                (Instant::now(), self.sizer.items(texels_each).min(MOST_CHUNKS_AT_ONCE));
            for submitted in 1..=most {
                self.enqueue(board);
                self.next_chunk = (self.next_chunk + 1) % count;
                if self.next_chunk == 0 {
                    board.current = 1 - board.current;
                    *left -= 1;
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
        self.enqueue(board);
        board.confirm().await
    }
}
