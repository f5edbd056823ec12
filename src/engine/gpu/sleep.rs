//! Deciding which passes let regions sleep, and holding the buffers of `shaders/sleep.wgsl`.
//!
//! A *watched* pass records where it changed the board, and skips what the pass before it left
//! alone for eight cells around: both textures agree there, and would go on agreeing. Watching costs
//! loads and registers, so a board that turns out to be busy all over runs the plain kernel, and is
//! only looked at now and then.

use super::board::Board;
use super::plan::Plan;
use crate::error::Result;
use wgpu::BufferUsages as Usage;

const PASSES_BEFORE_FIRST_REVIEW: u64 = 4;
const PASSES_BETWEEN_REVIEWS: u64 = 64;
const PLAIN_PASSES_WHEN_BUSY: u64 = 512;
/// A board is busy if watching leaves this much of the work.
const BUSY_SHARE: f64 = 0.9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// The next pass is watched, but has no record to go by, and computes everything.
    Waking,
    Watching {
        passes_left: u64,
    },
    Plain {
        passes_left: u64,
    },
    /// Everything sleeps, so further passes change nothing.
    Settled,
}

pub struct Sleep {
    mode: Mode,
    /// A block is eight rows of a workgroup. `None` if regions never sleep.
    blocks_per_pass: Option<u64>,
    passes_since_review: u64,
    changes: [wgpu::Buffer; 2],
    workload: wgpu::Buffer,
}

impl Sleep {
    /// No plain pass of the full depth comes before this many watched ones.
    pub const FEWEST_WATCHED_PASSES: u64 = 1 + PASSES_BEFORE_FIRST_REVIEW;

    pub fn new(Board { gpu, layout, .. }: &Board, plan: Plan, allowed: bool) -> Self {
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
            changes: [(); 2].map(|()| gpu.buffer(bytes, Usage::STORAGE)),
            workload: gpu.buffer(8, Usage::STORAGE | Usage::COPY_SRC),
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

    /// Must follow an edit, an abandoned pass, or a pass of another depth.
    pub fn wake(&mut self) {
        self.mode = match self.blocks_per_pass {
            Some(_) => Mode::Waking,
            None => Mode::Plain { passes_left: u64::MAX },
        };
    }

    /// Sets the mode for the next pass, which may take a look at the GPU's workload.
    pub fn before_pass(&mut self, board: &Board) -> Result<()> {
        match self.mode {
            Mode::Plain { passes_left: 0 } => self.wake(),
            Mode::Watching { passes_left: 0 } => self.review(board)?,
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
            Mode::Waking => self.mode = Mode::Watching { passes_left: PASSES_BEFORE_FIRST_REVIEW },
            Mode::Watching { passes_left } | Mode::Plain { passes_left } => *passes_left -= passes,
            Mode::Settled => {}
        }
    }

    fn review(&mut self, board: &Board) -> Result<()> {
        let [blocks, is_awake]: [u32; 2] = board.download_value(&self.workload)?;
        clear(board, [&self.workload]);
        let all_blocks =
            std::mem::take(&mut self.passes_since_review) * self.blocks_per_pass.unwrap_or(0);
        self.mode = if is_awake == 0 {
            Mode::Settled
        } else if f64::from(blocks) > BUSY_SHARE * all_blocks as f64 {
            Mode::Plain { passes_left: PLAIN_PASSES_WHEN_BUSY }
        } else {
            Mode::Watching { passes_left: PASSES_BETWEEN_REVIEWS }
        };
        Ok(())
    }
}

fn clear<'a>(board: &Board, buffers: impl IntoIterator<Item = &'a wgpu::Buffer>) {
    board.enqueue(|encoder| {
        buffers.into_iter().for_each(|buffer| encoder.clear_buffer(buffer, 0, None))
    });
}
