//! Deciding which passes let regions sleep, and holding the buffers of `shaders/sleep.wgsl`.
//!
//! A *tracked* pass records where it changed the board. It skips a region if the pass before it changed
//! nothing there or within eight cells: both textures agree there, and would go on agreeing. Such a region
//! *sleeps*. Tracking costs loads and registers, so every so often a *review* reads back how much work the
//! tracked passes still did. A board that is busy all over then runs untracked for a while.

use super::board::Board;
use super::plan::KernelPlan;
use crate::error::Result;
use wgpu::BufferUsages as Usage;

const PASSES_BEFORE_FIRST_REVIEW: u64 = 4;
const PASSES_BETWEEN_REVIEWS: u64 = 64;
const UNTRACKED_PASSES_WHEN_BUSY: u64 = 512;
/// A board is busy if tracking still leaves this share of the work.
const BUSY_SHARE: f64 = 0.9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// The next pass is tracked, but has no record of changes yet, so it computes everything.
    Waking,
    Tracking {
        passes_left: u64,
    },
    Untracked {
        passes_left: u64,
    },
    /// Everything sleeps, so further passes change nothing.
    Settled,
}

pub struct Sleep {
    mode: Mode,
    /// The work of a whole pass, in blocks of eight rows of a workgroup. It is `None` if regions never sleep.
    blocks_per_pass: Option<u64>,
    passes_since_review: u64,
    changes: [wgpu::Buffer; 2],
    workload: wgpu::Buffer,
}

impl Sleep {
    /// No untracked pass of the full depth comes before this many tracked ones.
    pub const MIN_TRACKED_PASSES: u64 = 1 + PASSES_BEFORE_FIRST_REVIEW;

    pub fn new(Board { gpu, layout, .. }: &Board, plan: KernelPlan, allowed: bool) -> Self {
        let [rows, strips] = plan.strips(layout);
        let columns = u64::from(strips) * u64::from(layout.width_in_texels);
        let blocks_per_pass = u64::from(plan.groups(layout)) * u64::from(rows / 8);
        let fits = 4 * columns <= gpu.device.limits().max_storage_buffer_binding_size;
        let blocks_per_pass = (allowed && fits).then_some(blocks_per_pass);
        let bytes = if blocks_per_pass.is_some() { 4 * columns } else { 4 };
        let mut sleep = Self {
            mode: Mode::Waking,
            blocks_per_pass,
            passes_since_review: 0,
            changes: ["changes 0", "changes 1"]
                .map(|label| gpu.buffer(label, bytes, Usage::STORAGE)),
            workload: gpu.buffer("workload", 8, Usage::STORAGE | Usage::COPY_SRC),
        };
        sleep.wake();
        sleep
    }

    pub fn mode(&self) -> Mode {
        self.mode
    }

    pub fn bindings(&self, current: usize) -> [wgpu::BindingResource<'_>; 3] {
        [&self.changes[current], &self.changes[1 - current], &self.workload]
            .map(wgpu::Buffer::as_entire_binding)
    }

    /// Discards the record of changes. That must follow an edit, an abandoned pass or a pass of
    /// another depth.
    pub fn wake(&mut self) {
        self.mode = match self.blocks_per_pass {
            Some(_) => Mode::Waking,
            None => Mode::Untracked { passes_left: u64::MAX },
        };
    }

    /// Sets the mode for the next pass, after a review if one is due.
    pub async fn before_pass(&mut self, board: &Board) -> Result<()> {
        match self.mode {
            Mode::Untracked { passes_left: 0 } => self.wake(),
            Mode::Tracking { passes_left: 0 } => self.review(board).await?,
            _ => {}
        }
        if self.mode == Mode::Waking {
            self.passes_since_review = 0;
            clear(board, self.changes.iter().chain([&self.workload]));
        }
        Ok(())
    }

    pub fn after_passes(&mut self, passes: u64) {
        self.passes_since_review += passes;
        match &mut self.mode {
            Mode::Waking => self.mode = Mode::Tracking { passes_left: PASSES_BEFORE_FIRST_REVIEW },
            Mode::Tracking { passes_left } | Mode::Untracked { passes_left } => {
                *passes_left -= passes
            }
            Mode::Settled => {}
        }
    }

    async fn review(&mut self, board: &Board) -> Result<()> {
        let [blocks, is_awake]: [u32; 2] = board.download_value(&self.workload).await?;
        clear(board, [&self.workload]);
        let all_blocks =
            std::mem::take(&mut self.passes_since_review) * self.blocks_per_pass.unwrap_or(0);
        self.mode = if is_awake == 0 {
            Mode::Settled
        } else if f64::from(blocks) > BUSY_SHARE * all_blocks as f64 {
            Mode::Untracked { passes_left: UNTRACKED_PASSES_WHEN_BUSY }
        } else {
            Mode::Tracking { passes_left: PASSES_BETWEEN_REVIEWS }
        };
        Ok(())
    }
}

fn clear<'a>(board: &Board, buffers: impl IntoIterator<Item = &'a wgpu::Buffer>) {
    board.enqueue("clear sleep records", |encoder| {
        buffers.into_iter().for_each(|buffer| encoder.clear_buffer(buffer, 0, None))
    });
}
