//! Putting cells on a board that may be smaller than they are.

use crate::engine::Engine;
use crate::error::Result;
use crate::pattern::tile::Tile;
use crate::space::{Grid, Point, Rect};

/// Moves bands by an offset, and keeps count of the cells that then miss the board.
pub struct Placement {
    board: Rect,
    offset: Point,
    pub dropped: u128,
}

impl Placement {
    /// Centres `bounds`, if given. Otherwise cells stay where they are.
    pub fn new(grid: Grid, bounds: Option<Rect>) -> Self {
        let offset = bounds.map_or_else(Point::default, |bounds| {
            let centred = Rect::centred(bounds.width, bounds.height);
            Point::new(centred.x - bounds.x, centred.y - bounds.y)
        });
        Self { board: grid.extent(), offset, dropped: 0 }
    }

    pub fn paint(&mut self, engine: &mut dyn Engine, band: &[Tile], alive: bool) -> Result<()> {
        let mut placed = Vec::with_capacity(band.len());
        for tile in band {
            let mut moved = tile.clone();
            (moved.x, moved.y) = (tile.x + self.offset.x, tile.y + self.offset.y);
            if self.board.union(moved.rect()) != self.board {
                moved.clip(self.board);
                self.dropped += u128::from(tile.population() - moved.population());
            }
            if !moved.is_empty() {
                placed.push(moved);
            }
        }
        engine.paint(&placed, alive)
    }
}
