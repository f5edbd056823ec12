//! Cutting the board into strips, to suit the adapter.

use super::layout::Layout;
use super::shaders::OWNED_COLUMNS;
use crate::device::AdapterKind;
use crate::engine::MAX_DEPTH;

#[derive(Clone, Copy)]
pub struct Strips {
    pub rows: u32,
    pub count: u32,
    /// The workgroups of one pass.
    pub groups: u32,
}

impl Strips {
    pub fn with_rows(layout: &Layout, rows: u32) -> Self {
        let (rows, count) = (rows.min(layout.height), layout.height.div_ceil(rows));
        let columns = u64::from(count) * u64::from(layout.width_in_texels + 2);
        Self { rows, count, groups: (columns - 2).div_ceil(OWNED_COLUMNS.into()) as u32 }
    }

    /// A tall strip wastes less on the rows above and below it, and short ones give a small board
    /// enough workgroups to fill the adapter.
    pub fn choose(layout: &Layout, adapter: AdapterKind) -> Self {
        let enough_groups = match adapter {
            AdapterKind::Discrete | AdapterKind::Other => 2048,
            AdapterKind::Integrated => 512,
            AdapterKind::Software => 8,
        };
        let choices = [256, 128, 64, 32, 16].map(|rows| Self::with_rows(layout, rows));
        let filling = choices.into_iter().find(|strips| strips.groups >= enough_groups);
        filling.unwrap_or(Self::with_rows(layout, 8))
    }

    /// A pass also walks `2 * depth` rows that it does not keep, which on the shortest strips would
    /// be two thirds of the work at full depth.
    pub fn best_depth(self) -> u32 {
        if self.rows <= 8 { MAX_DEPTH / 2 } else { MAX_DEPTH }
    }
}
