//! A picture of two trees that have no cell in common, at a cost that follows the pixels and not the cells.

use crate::engine::picture::{Counts, Picture, Tally, Viewport};
use crate::pattern::tree::{Measure, Measures, Root, Square, Store, TILE_LEVEL};
use crate::space::Rect;
use fearless_simd::{Level, dispatch};

/// Nodes are estimated only for blocks of at least this side. With smaller blocks, or with few
/// tiles, every cell is counted where it is.
const SMALLEST_ESTIMATED_BLOCK: u64 = 32;
const MAX_TILES_TO_COUNT: u64 = 1 << 12;

pub fn take(
    store: &Store,
    measures: &mut Measures,
    roots: [Root; 2],
    viewport: Viewport,
    level: Level,
) -> Picture {
    let tiles_of =
        |root: Root| measures.of(store, root.id, root.level).map_or(0, |measure| measure.tiles);
    let tiles = roots.map(tiles_of).into_iter().fold(0, u64::saturating_add);
    let is_few = tiles <= MAX_TILES_TO_COUNT && viewport.block <= Picture::MAX_COUNT.isqrt().into();
    if viewport.block < SMALLEST_ESTIMATED_BLOCK || is_few {
        let mut tally = Tally::new(viewport);
        for tile in roots.into_iter().flat_map(|root| store.tiles(root, viewport.rect())) {
            dispatch!(level, _ => tally.add_tile(&tile));
        }
        return tally.finish();
    }
    let blocks = vec![(0.0, u8::MAX); viewport.columns as usize * viewport.rows as usize];
    let mut estimate = Estimate { store, measures, viewport, blocks };
    roots.into_iter().for_each(|root| estimate.add(root.square()));
    estimate.finish()
}

struct Estimate<'a> {
    store: &'a Store,
    measures: &'a mut Measures,
    viewport: Viewport,
    /// The live cells and their lowest state.
    blocks: Vec<(f32, u8)>,
}

impl Estimate<'_> {
    fn add(&mut self, square: Square) {
        let Some(measure) = self.measures.of(self.store, square.id, square.level) else { return };
        let cells = measure.bounds_in(square);
        let Some(seen) = cells.intersection(self.viewport.rect()) else { return };
        if square.level == TILE_LEVEL || cells.width.max(cells.height) <= self.viewport.block {
            return self.spread(measure, cells, seen);
        }
        for square in self.store.quadrants(square) {
            self.add(square);
        }
    }

    /// Shares a node's cells among the blocks, as if they filled their bounds evenly.
    fn spread(&mut self, measure: Measure, cells: Rect, seen: Rect) {
        let Viewport { corner, block, columns, .. } = self.viewport;
        let shares = |first: u64, length: u64, whole: u64| {
            (first / block..(first + length).div_ceil(block)).map(move |index| {
                let part = (first + length).min((index + 1) * block) - first.max(index * block);
                (index, part as f32 / whole as f32)
            })
        };
        let across = shares(seen.x.abs_diff(corner.x), seen.width, cells.width);
        for (row, height) in shares(seen.y.abs_diff(corner.y), seen.height, cells.height) {
            for (column, width) in across.clone() {
                let (count, state) = &mut self.blocks[(row * u64::from(columns) + column) as usize];
                *count += measure.population as f32 * (width * height);
                *state = measure.lowest_state.min(*state);
            }
        }
    }

    /// Where a block has more cells than a count can hold, the count keeps their density.
    fn finish(self) -> Picture {
        let scale = (Picture::MAX_COUNT as f32 / (self.viewport.block as f32).powi(2)).min(1.0);
        let entry = |&(count, state): &(f32, u8)| match count {
            0.0 => 0,
            _ => Picture::entry(((count * scale).round() as u32).max(1), state),
        };
        let counts = Counts::Host(self.blocks.iter().map(entry).collect());
        Picture { viewport: self.viewport, counts }
    }
}
