//! Putting cells on a board that may be smaller than they are.

use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::pattern::tile::Tile;
use crate::rule::Rule;
use crate::space::{Point, Rect};

/// Moves bands by an offset, and keeps count of the cells that then miss the board.
pub struct Placement {
    rule: Rule,
    board: Rect,
    offset: Point,
    pub dropped: u128,
}

impl Placement {
    /// Centres `bounds`, if given. Otherwise cells stay where they are.
    pub fn new(rule: &Rule, bounds: Option<Rect>) -> Self {
        let offset = bounds.map_or_else(Point::default, |bounds| {
            let centred = Rect::centred(bounds.width, bounds.height);
            Point::new(centred.x - bounds.x, centred.y - bounds.y)
        });
        Self { rule: rule.clone(), board: rule.grid().extent(), offset, dropped: 0 }
    }

    pub fn paint(&mut self, engine: &mut dyn Engine, band: &[Tile]) -> Result<()> {
        let mut placed = Vec::with_capacity(band.len());
        for tile in band {
            self.check_states(tile)?;
            let mut moved = tile.clone();
            (moved.x, moved.y) = (tile.x + self.offset.x, tile.y + self.offset.y);
            if !self.board.encloses(moved.rect()) {
                moved.clip(self.board);
                self.dropped += u128::from(tile.population() - moved.population());
            }
            if !moved.is_empty() {
                placed.push(moved);
            }
        }
        engine.paint(&placed, true)
    }

    pub fn check_states(&self, tile: &Tile) -> Result<()> {
        let state = if tile.planes().len() > 1 { tile.highest_state() } else { 0 };
        if u16::from(state) < self.rule.states() {
            return Ok(());
        }
        Err(Error::bad_input(format_args!(
            "the pattern has a cell in state {state}, and {} has only {} states",
            self.rule,
            self.rule.states()
        )))
    }
}
