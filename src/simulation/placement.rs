//! Putting cells on a board that may be smaller than they are.

use crate::engine::{CellSource, Edit, Engine};
use crate::error::Result;
use crate::pattern::tile::Tile;
use crate::pattern::tree::Tree;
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
            let (dx, dy) = (centred.x - bounds.x, centred.y - bounds.y);
            Point::new(dx + i64::from(!rule.transition().allows_a_move_by([dx, dy])), dy)
        });
        Self { rule: rule.clone(), board: rule.grid().extent(), offset, dropped: 0 }
    }

    pub fn of(&self, cell: Point) -> Point {
        Point::new(cell.x + self.offset.x, cell.y + self.offset.y)
    }

    pub fn draw(&mut self, engine: &mut dyn Engine, cells: CellSource) -> Result<()> {
        if let CellSource::Tree(tree) = cells {
            return self.draw_tree(engine, tree);
        }
        let placed =
            CellSource::stream(|sink| cells.for_each_band(|band| sink(&self.place(band)?)));
        engine.edit(Edit::Draw, placed)
    }

    fn place(&mut self, band: &[Tile]) -> Result<Vec<Tile>> {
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
        Ok(placed)
    }

    fn draw_tree(&mut self, engine: &mut dyn Engine, tree: &Tree) -> Result<()> {
        self.rule.check_state(tree.highest_state())?;
        let Point { x, y } = self.offset;
        if (x, y) == (0, 0) && tree.bounds().is_none_or(|bounds| self.board.encloses(bounds)) {
            return engine.edit(Edit::Draw, CellSource::Tree(tree));
        }
        let placed = tree.edited(|store, root| {
            let seen = Rect { x: self.board.x - x, y: self.board.y - y, ..self.board };
            store.clipped(root, seen).and_then(|root| store.moved(root, x, y))
        })?;
        self.dropped += tree.population() - placed.population();
        engine.edit(Edit::Draw, CellSource::Tree(&placed))
    }

    pub fn check_states(&self, tile: &Tile) -> Result<()> {
        self.rule.check_state(if tile.planes().len() > 1 { tile.highest_state() } else { 0 })
    }
}
