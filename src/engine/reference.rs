//! The judge of the other engines: a cell at a time, straight from the rule's definition.
//! It shares no packing, circuit or edge code with them.

use super::Engine;
use super::picture::{Picture, Tally, Viewport};
use crate::error::Result;
use crate::memory;
use crate::pattern::summary::Summary;
use crate::pattern::tile::{BandSink, SIDE, Tile, band_from};
use crate::rule::Transition;
use crate::space::{Edges, Point, Rect, Size};
use std::time::Instant;

const CELLS_BETWEEN_CLOCK_CHECKS: usize = 1 << 14;

pub struct Reference {
    transition: Transition,
    board: Rect,
    edges: Edges,
    cells: Vec<bool>,
    /// As much of the next generation as has been computed.
    next: Vec<bool>,
}

impl Reference {
    pub fn new(transition: Transition, size: Size, edges: Edges) -> Result<Self> {
        memory::require(2 * size.area(), format_args!("a {size} board on the reference engine"))?;
        let area = size.area() as usize;
        let (cells, next) = (vec![false; area], Vec::with_capacity(area));
        Ok(Self { transition, board: size.centred(), edges, cells, next })
    }

    /// `column` and `row` count from the board's top-left cell, and may lie beyond its edges.
    fn is_alive(&self, mut column: i64, mut row: i64) -> bool {
        let (width, height) = (self.board.width as i64, self.board.height as i64);
        if !(0..width).contains(&column) || !(0..height).contains(&row) {
            match self.edges {
                Edges::Dead => return false,
                Edges::Wrap => (column, row) = (column.rem_euclid(width), row.rem_euclid(height)),
            }
        }
        self.cells[(row * width + column) as usize]
    }

    fn next_state(&self, index: usize) -> bool {
        let width = self.board.width as usize;
        let (column, row) = ((index % width) as i64, (index / width) as i64);
        let mut neighbours = 0;
        for (dx, dy) in [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)] {
            neighbours += u32::from(self.is_alive(column + dx, row + dy));
        }
        self.transition.next(self.cells[index], neighbours)
    }

    fn index(&self, cell: Point) -> usize {
        ((cell.y - self.board.y) * self.board.width as i64 + (cell.x - self.board.x)) as usize
    }

    fn tiles(&self, slice: Rect) -> impl Iterator<Item = Tile> {
        band_from(slice, 1, |_, x, y| {
            let columns = x.max(self.board.x)..(x + SIDE).min(self.board.right());
            let alive = |column| u64::from(self.cells[self.index(Point::new(column, y))]);
            columns.map(|column| alive(column) << (column - x)).sum()
        })
    }
}

impl Engine for Reference {
    fn advance(&mut self, generations: u128, deadline: Instant) -> Result<u128> {
        let mut done = 0;
        while done < generations {
            let end = self.cells.len().min(self.next.len() + CELLS_BETWEEN_CLOCK_CHECKS);
            for index in self.next.len()..end {
                self.next.push(self.next_state(index));
            }
            if self.next.len() == self.cells.len() {
                std::mem::swap(&mut self.cells, &mut self.next);
                self.next.clear();
                done += 1;
            }
            if Instant::now() >= deadline {
                break;
            }
        }
        Ok(done)
    }

    fn clear(&mut self) -> Result<()> {
        self.cells.fill(false);
        self.next.clear();
        Ok(())
    }

    fn paint(&mut self, band: &[Tile], alive: bool) -> Result<()> {
        for (cell, _) in band.iter().flat_map(Tile::cells) {
            let index = self.index(cell);
            self.cells[index] = alive;
        }
        self.next.clear();
        Ok(())
    }

    fn read(&mut self, region: Rect, sink: &mut BandSink) -> Result<()> {
        region.slices(SIDE).try_for_each(|slice| sink(&self.tiles(slice).collect::<Vec<_>>()))
    }

    fn summary(&mut self) -> Result<Summary> {
        let mut summary = Summary::default();
        let tiles = self.board.slices(SIDE).flat_map(|slice| self.tiles(slice));
        tiles.for_each(|tile| summary.add_band(&[tile]));
        Ok(summary)
    }

    fn population(&mut self) -> Result<u128> {
        Ok(self.cells.iter().filter(|&&alive| alive).count() as u128)
    }

    fn picture(&mut self, viewport: Viewport) -> Result<Picture> {
        let mut tally = Tally::new(viewport);
        let slices =
            viewport.rect().intersection(self.board).into_iter().flat_map(|seen| seen.slices(SIDE));
        slices.flat_map(|slice| self.tiles(slice)).for_each(|tile| tally.add_tile(&tile));
        Ok(tally.finish())
    }
}
