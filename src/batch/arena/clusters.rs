//! Finding the clusters of cells in an arena.

use super::Arena;
use crate::batch::cells::only_own;
use crate::batch::tile_set::TileSet;
use crate::engine::cpu::Window;
use crate::space::Point;
use fearless_simd::dispatch;
use fearless_simd::prelude::*;

impl Arena {
    /// Shows the changing clusters of some awake tiles, each as its corner and its [key](super::States::key_of). One may be
    /// shown twice. With `tallest`, it shows no taller one, and saves time by missing those that lie beside another.
    /// `wanted` is told the population of a tile's window, and whether the tile is next to the border.
    pub fn show_clusters(
        &mut self,
        tallest: Option<usize>,
        wanted: impl Fn(u32, bool) -> bool,
        mut show: impl FnMut(Point, &[u64]),
    ) {
        for tile in self.awake.iter() {
            let place = 1 << tile.strip | 1 << tile.row;
            let is_outermost = (place << 1 | place >> 1) & self.border != 0;
            if place & self.border != 0 || !wanted(self.population_around(tile), is_outermost) {
                continue;
            }
            let mut y = 0;
            while let Some(cell) = self.cells.first_in(tile, y, Some(&self.other))
                && self.cells.gather(cell, tallest.unwrap_or(usize::MAX), &mut self.cluster)
            {
                let bounds = self.cluster.bounds();
                show(
                    Point::new(bounds.x, bounds.y),
                    self.states[0].key_of(&mut self.cluster, &mut self.key),
                );
                y = if tallest.is_some() { bounds.bottom() } else { cell.y + 1 };
            }
        }
    }

    /// Takes so many steps, and marks every cell that lives meanwhile. Marks that share a neighbour form a
    /// cluster, so no two clusters have acted on each other. `visit` gets the [key](super::States::key_of) of the
    /// cells that each had at the start. The answer is false as soon as that of `visit` is, or if a cluster is
    /// too large.
    pub fn for_each_cluster(&mut self, steps: u64, mut visit: impl FnMut(&[u64]) -> bool) -> bool {
        dispatch!(self.level, simd => self.mark_for(simd, steps));
        if self.has_overflowed {
            return false;
        }
        for tile in self.touched.iter() {
            if dispatch!(self.level, simd => is_empty(only_own(simd, self.marks.middle(simd, tile))))
            {
                continue;
            }
            let mut y = 0;
            while let Some(cell) = self.marks.first_in(tile, y, None) {
                if !self.marks.gather(cell, usize::MAX, &mut self.cluster) {
                    return false;
                }
                self.marks.remove(&self.cluster);
                self.start.keep_live(&mut self.cluster);
                if !visit(self.states[2].key_of(&mut self.cluster, &mut self.key)) {
                    return false;
                }
                y = cell.y;
            }
        }
        true
    }

    #[inline(always)]
    fn mark_for<S: Simd>(&mut self, simd: S, steps: u64) {
        self.awake.length = 0;
        for tile in self.touched.iter() {
            let window = self.cells.window(simd, tile);
            if is_empty(window) {
                self.other.clear(tile);
                self.states[1].clear(tile);
            } else {
                self.start.store(simd, tile, window);
                let [now, _, start] = &mut self.states;
                for (now, start) in now.0.iter().zip(&mut start.0) {
                    start.store(simd, tile, now.middle(simd, tile));
                }
                self.awake.push(tile);
            }
        }
        self.take_steps::<S, true>(simd, steps, &TileSet::default());
    }
}

#[inline(always)]
fn is_empty<S: Simd>([a, b, c, d]: Window<S>) -> bool {
    (a | b | c | d).simd_eq(0).all_true()
}
