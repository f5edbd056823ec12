//! Why the ships that a GPU has taken off a slot (`search_ships.wgsl`) never meet what stays there.
//!
//! From the cut on, the GPU gives up on the soup if a cell changes outside a *fence*, which moves out at c/4 on each side.
//! So a ship is safe if it is beyond one side of the fence, and moves away from that at least as fast.

use super::gpu_input::{ROWS, STRIPS};
use super::tile_set::OWNED;
use crate::space::Rect;

/// The first strip and row of the innermost ring, which is a square of one strip's width.
pub const HOME_UNIT: [u32; 2] = [STRIPS / 2, ROWS / 2 - 3];
/// The fence moves on by a whole ring at a time.
pub const GENERATIONS_PER_RING: u32 = 4 * OWNED as u32;
/// It is ahead by so many generations, which lets a glider follow it from just inside the gap.
pub const FENCE_HEAD_START: u32 = GENERATIONS_PER_RING / 2;

/// The fence of one cut.
#[derive(Clone, Copy)]
pub struct Fence {
    /// The ring at whose outside it starts.
    pub(super) ring: u32,
}

impl Fence {
    /// Whether a ship always stays further than `clearance` from all cells within the fence. It covers `bounds` in the
    /// period that begins at the cut.
    pub fn is_outrun_by(
        self,
        bounds: Rect,
        period: u64,
        [dx, dy]: [i64; 2],
        clearance: u64,
    ) -> bool {
        let (side, [strip, row]) = (OWNED as i64, HOME_UNIT.map(i64::from));
        let home = Rect::spanning(strip * side, 4 * row, (strip + 1) * side, 4 * row + side);
        let generations = u64::from(self.ring * GENERATIONS_PER_RING + FENCE_HEAD_START) + period;
        // The GPU watches only even generations, and an odd one may reach one cell further.
        let fence = home.grown(generations.div_ceil(4) + 1 + clearance);
        let sides = [
            (bounds.x >= fence.right(), dx),
            (bounds.right() <= fence.x, -dx),
            (bounds.y >= fence.bottom(), dy),
            (bounds.bottom() <= fence.y, -dy),
        ];
        sides.iter().any(|&(is_beyond, distance)| is_beyond && 4 * distance >= period as i64)
    }
}

#[test]
fn only_a_ship_that_is_outside_and_fast_enough_outruns_the_fence() {
    let outruns = |x: i64, period, displacement| {
        let bounds = Rect::spanning(x, 1020, x + 4, 1024);
        Fence { ring: 10 }.is_outrun_by(bounds, period, displacement, 2)
    };
    // The eleventh ring spans the columns from 1204 to 1231, and from 588 to 615.
    assert!(outruns(1232, 4, [1, 1]) && outruns(1232, 4, [2, 0]) && outruns(584, 4, [-1, 1]));
    assert!(!outruns(1210, 4, [1, 1]) && !outruns(1232, 4, [-1, 1]) && !outruns(1232, 4, [0, 2]));
    assert!(!outruns(1232, 5, [1, 0]) && !outruns(1232, 2, [0, 0]));
}
