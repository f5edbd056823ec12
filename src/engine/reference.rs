//! The judge of the other engines: a cell at a time, straight from the rule's definition.
//! It shares no packing, circuit or edge code with them.

use super::picture::{Picture, Tally, Viewport};
use super::{
    CellSource, Cells, Edit, Engine, EngineKind, Info, Queries, Stepping, fill_soup_by_bands,
};
use crate::error::Result;
use crate::pattern::soup::PlacedSoup;
use crate::pattern::summary::Summary;
use crate::pattern::tile::{BandSink, SIDE, Tile, band_from};
use crate::pattern::tree::{Root, Store};
use crate::rule::Transition;
use crate::runtime::beyond_plain_life;
use crate::runtime::memory;
use crate::space::{Axis, Field, Join, Point, Rect};
use std::sync::Arc;
use web_time::Instant;

const NEIGHBOURS_BETWEEN_CLOCK_CHECKS: usize = 1 << 17;

pub struct Reference {
    transition: Arc<Transition>,
    board: Rect,
    join: Join,
    cells: Vec<u8>,
    /// As much of the next generation as has been computed.
    next: Vec<u8>,
}

impl Reference {
    pub fn new(transition: Arc<Transition>, field: Field) -> Result<Self> {
        beyond_plain_life();
        memory::require(2 * field.rect.area(), format_args!("{field} on the reference engine"))?;
        let area = field.rect.area() as usize;
        let (cells, next) = (vec![0; area], Vec::with_capacity(area));
        Ok(Self { transition, board: field.rect, join: field.join, cells, next })
    }

    /// `x` and `y` count from the board's top-left cell, and may lie beyond its edges.
    #[inline]
    fn state(&self, x: i64, y: i64) -> u8 {
        let (width, height) = (self.board.width as i64, self.board.height as i64);
        if (0..width).contains(&x) && (0..height).contains(&y) {
            return self.cells[(y * width + x) as usize];
        }
        self.across_an_edge(x, y).map_or(0, |(x, y)| self.state(x, y))
    }

    /// Where a position off the board comes out after crossing one edge.
    fn across_an_edge(&self, x: i64, y: i64) -> Option<(i64, i64)> {
        let (width, height) = (self.board.width as i64, self.board.height as i64);
        let beyond = |at: i64, side: i64| i64::from(at >= side) - i64::from(at < 0);
        let (right, down) = (beyond(x, width), beyond(y, height));
        let (wrapped_x, wrapped_y) = (x - right * width, y - down * height);
        Some(match self.join {
            Join::Dead => return None,
            Join::Torus { shift } if down != 0 => (x + down * shift[0], wrapped_y),
            Join::Torus { shift } => (wrapped_x, y + right * shift[1]),
            Join::Klein { twisted: Axis::X, shifted } if down != 0 => {
                (width - 1 - x - i64::from(shifted), wrapped_y)
            }
            Join::Klein { twisted: Axis::Y, shifted } if right != 0 => {
                (wrapped_x, height - 1 - y - i64::from(shifted))
            }
            Join::Klein { .. } => (wrapped_x, wrapped_y),
            Join::Cross | Join::Sphere if right != 0 && down != 0 => (x - right, y - down),
            Join::Cross if down != 0 => (width - 1 - x, wrapped_y),
            Join::Cross => (wrapped_x, height - 1 - y),
            Join::Sphere => (y - down, x - right),
        })
    }

    fn next_state(&self, index: usize, generation: u128) -> u8 {
        let width = self.board.width as usize;
        let (x, y) = ((index % width) as i64, (index / width) as i64);
        let cell = Point::new(self.board.x + x, self.board.y + y);
        self.transition.next_state(cell, generation, |dx, dy| self.state(x + dx, y + dy))
    }

    fn index(&self, cell: Point) -> usize {
        ((cell.y - self.board.y) * self.board.width as i64 + (cell.x - self.board.x)) as usize
    }

    fn tiles(&self, slice: Rect) -> impl Iterator<Item = Tile> {
        band_from(slice, self.transition.planes(), |plane, x, y| {
            let columns = x.max(self.board.x)..(x + SIDE).min(self.board.right());
            let bit =
                |column| u64::from(self.cells[self.index(Point::new(column, y))] >> plane & 1);
            columns.map(|column| bit(column) << (column - x)).sum()
        })
    }
}

impl Engine for Reference {
    fn info(&self) -> Info<'_> {
        Info::of(EngineKind::Reference)
    }

    fn queries(&mut self) -> &mut dyn Queries {
        self
    }
}

impl Stepping for Reference {
    fn advance(&mut self, from: u128, generations: u128, deadline: Instant) -> Result<u128> {
        let at_once =
            NEIGHBOURS_BETWEEN_CLOCK_CHECKS.div_ceil(self.transition.neighbourhood_cells());
        let mut done = 0;
        while done < generations {
            let end = self.cells.len().min(self.next.len() + at_once);
            for index in self.next.len()..end {
                self.next.push(self.next_state(index, from + done));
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

    fn has_settled(&self) -> bool {
        false
    }

    fn prepare(&mut self, _: u128) -> Result<()> {
        Ok(())
    }
}

impl Cells for Reference {
    fn clear(&mut self) -> Result<()> {
        self.cells.fill(0);
        self.next.clear();
        Ok(())
    }

    fn fill_soup(&mut self, soup: &PlacedSoup) -> Result<()> {
        fill_soup_by_bands(self, soup)
    }

    fn edit(&mut self, edit: Edit, cells: CellSource) -> Result<()> {
        self.next.clear();
        cells.for_each_band(|band| {
            for (cell, state) in band.iter().flat_map(Tile::cells) {
                let index = self.index(cell);
                self.cells[index] = if edit == Edit::Draw { state } else { 0 };
            }
            Ok(())
        })
    }

    fn read(&mut self, region: Rect, sink: &mut BandSink) -> Result<()> {
        region.slices(SIDE).try_for_each(|slice| sink(&self.tiles(slice).collect::<Vec<_>>()))
    }
}

impl Queries for Reference {
    fn summary(&mut self) -> Result<Summary> {
        let mut summary = Summary::default();
        let tiles = self.board.slices(SIDE).flat_map(|slice| self.tiles(slice));
        tiles.for_each(|tile| summary.add_band(&[tile]));
        Ok(summary)
    }

    fn population(&mut self) -> Result<u128> {
        Ok(self.cells.iter().filter(|&&state| state != 0).count() as u128)
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        Ok(self.summary()?.bounds)
    }

    fn picture(&mut self, viewport: Viewport) -> Result<Picture> {
        let mut tally = Tally::new(viewport);
        let slices =
            viewport.rect().intersection(self.board).into_iter().flat_map(|seen| seen.slices(SIDE));
        slices.flat_map(|slice| self.tiles(slice)).for_each(|tile| tally.add_tile(&tile));
        Ok(tally.finish())
    }

    fn quadtree(&mut self) -> Option<(&Store, Root)> {
        None
    }
}
