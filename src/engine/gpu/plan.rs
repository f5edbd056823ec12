//! How a pass is run: with which design, how deep, and on strips of what height.
//!
//! A *strip* is a run of whole rows of the board. One thread walks down one column of texels of one strip.

use super::design::{Design, registers_for_stages};
use super::layout::TextureLayout;
use super::rule_code::RuleCode;
use super::shaders::Variant;
use crate::engine::{MAX_DEPTH, Tuning};
use crate::runtime::device::{AdapterKind, Gpu};
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

/// `sleep.wgsl` needs a strip to be at least as high as a pass is deep.
pub const STRIP_ROWS: RangeInclusive<u32> = MAX_DEPTH..=4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct KernelPlan {
    pub design: Design,
    /// The generations of one pass.
    pub depth: u32,
    pub strip_rows: u32,
}

impl KernelPlan {
    /// The plan to start with. It has the values that `tuning` sets, and others that should suit the adapter.
    pub fn guess(gpu: &Gpu, layout: &TextureLayout, rule: &RuleCode, tuning: Tuning) -> Self {
        let design = tuning.kernel.unwrap_or(Design::guess(gpu));
        // A tall strip wastes less on the rows above and below it, and short ones give a small board
        // enough workgroups to fill the adapter.
        let enough_groups = match gpu.adapter().kind {
            AdapterKind::Discrete | AdapterKind::Other => 2048,
            AdapterKind::Integrated => 512,
            AdapterKind::Software => 8,
        };
        let fills = |&strip_rows: &u32| {
            Self { design, depth: 1, strip_rows }.groups(layout) >= enough_groups
        };
        let strip_rows =
            tuning.strip_rows.or([256, 128, 64, 32, 16].into_iter().find(fills)).unwrap_or(8);
        // A pass also walks `2 * depth` rows that it does not keep, which on the shortest strips would
        // be two thirds of the work at full depth.
        let deepest = if strip_rows.min(layout.height) <= 8 { MAX_DEPTH / 2 } else { MAX_DEPTH };
        let in_registers = registers_for_stages(gpu) / rule.registers_per_stage / 2 * 2;
        Self { design, depth: tuning.depth.unwrap_or(in_registers.clamp(2, deepest)), strip_rows }
    }

    /// The height of the board's strips, and their number.
    pub fn strips(self, layout: &TextureLayout) -> [u32; 2] {
        [self.strip_rows.min(layout.height), layout.height.div_ceil(self.strip_rows)]
    }

    /// The workgroups of one pass.
    pub fn groups(self, layout: &TextureLayout) -> u32 {
        let [_, count] = self.strips(layout);
        let columns = u64::from(count) * u64::from(layout.width_in_texels + 2);
        // The first and the last thread of a workgroup write no column.
        (columns - 2).div_ceil((self.design.threads - 2).into()) as u32
    }

    /// The work of one workgroup, in the unit of a [`BatchSizer`](super::batch::BatchSizer).
    pub fn texels_per_group(self, layout: &TextureLayout) -> u64 {
        let [rows, _] = self.strips(layout);
        // A shallow pass is bound by memory, and costs about as much as one of half the full depth.
        let cost_per_row = self.depth.max(MAX_DEPTH / 2) * self.design.threads;
        u64::from(rows + 2 * self.depth) * u64::from(cost_per_row)
    }

    /// The shader of a pass that starts from an even generation.
    pub fn variant(self, tracked: bool) -> Variant {
        Variant { design: self.design, depth: self.depth, tracked, starts_odd: false }
    }
}
