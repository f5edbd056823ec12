//! The methods of a simulation that `app` needs beyond the public API.

use super::Simulation;
use crate::engine::advance_fully;
use crate::engine::picture::{Picture, Viewport};
use crate::error::Result;
use crate::pattern::Description;
use crate::pattern::tile::{SIDE, Tile};
use crate::space::{Point, Rect};

impl Simulation {
    /// Advances the cells by one generation, which is not counted. The rule must not alternate.
    pub(crate) fn advance_in_place(&mut self) -> Result<()> {
        advance_fully(self.engine.as_mut(), self.description.generation, 1)
    }

    /// The name, author and comments that a save writes. The rule and generation must be left alone.
    pub(crate) fn description_mut(&mut self) -> &mut Description {
        &mut self.description
    }

    /// Counts the live cells of a region. The bulk of a large one is counted by the engine, as the
    /// blocks of a picture, and only the strips that are left over are read.
    pub(crate) fn population_in(&mut self, region: Rect) -> Result<u128> {
        const BLOCK: u64 = 256;
        const MAX_BLOCKS_ACROSS: u64 = 4096;
        let Some(region) = self.grid().clip(region) else { return Ok(0) };
        let [columns, rows] = [region.width, region.height].map(|side| side / BLOCK);
        // The picture of a quadtree is only an estimate.
        let is_a_tree = self.engine().has_quadtrees();
        if is_a_tree && self.bounds()?.is_none_or(|bounds| region.encloses(bounds)) {
            return self.population();
        }
        if is_a_tree || columns.min(rows) < 4 || columns.max(rows) > MAX_BLOCKS_ACROSS {
            return Ok(self.region(region)?.population());
        }
        let corner = Point::new(region.x, region.y);
        let viewport =
            Viewport { corner, block: BLOCK, columns: columns as u32, rows: rows as u32 };
        let blocks = self.picture(viewport)?.into_blocks()?;
        let mut total = blocks.iter().map(|block| u128::from(block & Picture::MAX_COUNT)).sum();
        let bulk = viewport.rect();
        for (x, y, bottom) in
            [(bulk.right(), region.y, bulk.bottom()), (region.x, bulk.bottom(), region.bottom())]
        {
            total += self.region(Rect::spanning(x, y, region.right(), bottom))?.population();
        }
        Ok(total)
    }

    /// About the most memory that [`to_pattern`](Self::to_pattern) would take.
    pub(crate) fn bytes_to_copy(&mut self) -> Result<u128> {
        if let Some((store, root)) = self.engine.queries().quadtree() {
            return Ok(store.bytes_under(root.id).into());
        }
        let area = self.bounds()?.map_or(0, |bounds| bounds.grown(SIDE as u64).area());
        let tiles = (area / (SIDE * SIDE) as u128).min(self.population()?);
        Ok(tiles * (self.rule().transition().planes() * size_of::<Tile>()) as u128)
    }
}
