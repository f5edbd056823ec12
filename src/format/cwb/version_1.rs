//! Version 1 holds the true cells of a wide rule with B0. A board holds how they differ from the
//! background, so they are inverted wherever the background is alive.

use crate::error::Result;
use crate::format::canvas::Canvas;
use crate::pattern::Description;
use crate::pattern::tile::{BandSink, BandSource, SIDE, align, bits_between};
use crate::rule::Kind;
use crate::runtime::memory;
use crate::space::Rect;

/// The board, if the rule is such a one, and its background is alive at this generation.
pub fn cells_to_invert(description: &Description) -> Option<Rect> {
    let Description { rule, generation, .. } = description;
    let Kind::Range(test) = rule.transition().kind() else { return None };
    // Where the background blinks, a board that is full at an even generation empties, and so differs
    // from the background everywhere again. Any other background is always alive.
    let blinks = test.passes(false, true, test.count_among(1));
    let is_alive = rule.inverts_a_wide_background() && (!blinks || generation % 2 == 1);
    rule.grid().bounds().filter(|_| is_alive)
}

pub fn invert(board: Rect, cells: &mut BandSource, sink: &mut BandSink) -> Result<()> {
    memory::require(board.area() / 8, "the board")?;
    let mut canvas = Canvas::default();
    cells(&mut |band| {
        band.iter().try_for_each(|tile| canvas.tile_at(tile.x, tile.y).map(|it| *it = tile.clone()))
    })?;
    for top in (align(board.y)..board.bottom()).step_by(SIDE as usize) {
        for left in (align(board.x)..board.right()).step_by(SIDE as usize) {
            let rows = canvas.tile_at(left, top)?.plane_mut(0);
            for y in top.max(board.y)..(top + SIDE).min(board.bottom()) {
                rows[(y - top) as usize] ^= bits_between(board.x - left, board.right() - left);
            }
        }
    }
    canvas.drain(sink)
}
