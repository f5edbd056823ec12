//! A copy of a board, on which cells are gathered into clusters.
//!
//! Besides the live cells, the grid holds *marks*: places where a cell lives now or is known to
//! come to life later. Marks that share a neighbour are in one *cluster*, so different clusters
//! cannot act on each other. A cluster that crosses a joined edge is unfolded, and so has positions
//! beyond the board.

use super::Cell;
use crate::error::{Cause, Error, Result};
use crate::pattern::tile::{BLANK, Plane, SIDE, Tile, align, bits_between, set_bits};
use crate::runtime::Progress;
use crate::runtime::memory::{self, MemoryWatch};
use crate::simulation::Simulation;
use crate::space::{Field, Point, Rect};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

/// HashLife holds patterns that would take days to visit.
const MAX_CELLS_ON_AN_INFINITE_GRID: u128 = 1 << 32;
/// How often the gathering of one cluster asks whether it has been cancelled.
const MARKS_BETWEEN_CHECKS: u64 = 1 << 14;

struct Square {
    cells: Tile,
    marks: Plane,
    /// The marks that are in no cluster of this pass yet.
    free: Plane,
}

fn square_bytes(simulation: &Simulation) -> usize {
    size_of::<Square>() * simulation.rule().transition().planes()
}

pub struct ClusterGrid {
    /// The squares of 64x64 cells that hold marks, keyed by the `y` and `x` of their corners.
    squares: FxHashMap<(i64, i64), Box<Square>>,
    field: Field,
    /// The greatest distance at which two cells share a neighbour.
    gap: u64,
    queue: VecDeque<Point>,
    progress: Progress,
    growth: MemoryWatch,
}

#[derive(Default)]
pub struct Cluster {
    cells: Vec<Cell>,
    /// The cells of a cluster that has more than this are counted, and not listed.
    pub max_cells: u64,
    pub population: u64,
    pub touches_a_dead_edge: bool,
}

impl Cluster {
    /// The live cells, or `None` if there are more than `max_cells`.
    pub fn cells(&self) -> Option<impl Iterator<Item = Cell>> {
        (self.population <= self.max_cells).then(|| self.cells.iter().copied())
    }

    fn add(&mut self, cell: Point, state: u8) {
        self.population += u64::from(state != 0);
        if state != 0 && self.population <= self.max_cells {
            self.cells.push(Cell::new((cell, state)));
        }
    }
}

impl ClusterGrid {
    /// Fails at once for a pattern that is too large to copy, as a quadtree may be by far.
    fn check_size(simulation: &mut Simulation) -> Result<()> {
        /// Fewer cells fit even with a square each, so their squares need not be counted.
        const FEW_CELLS: u128 = 1 << 16;
        if simulation.grid().size().is_some() {
            return Ok(());
        }
        let population = simulation.population()?;
        if population > MAX_CELLS_ON_AN_INFINITE_GRID {
            let fault = format!("it has {population} cells, and a census takes up to 2^32");
            return Err(Error::new(Cause::GrownTooLarge, fault));
        }
        if population > FEW_CELLS
            && let Some(tiles) = simulation.tiles_in_a_quadtree()
        {
            let bytes = u128::from(tiles) * square_bytes(simulation) as u128;
            memory::require(bytes, "the census")?;
        }
        Ok(())
    }

    pub fn copy_of(simulation: &mut Simulation) -> Result<Self> {
        Self::check_size(simulation)?;
        let mut grid = Self {
            squares: FxHashMap::default(),
            field: simulation.grid().field(),
            gap: 2 * u64::from(simulation.rule().transition().range()),
            queue: VecDeque::new(),
            progress: simulation.progress().clone(),
            growth: MemoryWatch::default(),
        };
        grid.replace_cells(simulation).map(|()| grid)
    }

    /// Takes the board's cells as they are now. The marks stay.
    pub fn replace_cells(&mut self, simulation: &mut Simulation) -> Result<()> {
        for square in self.squares.values_mut() {
            square.cells = Tile::empty(square.cells.x, square.cells.y);
        }
        self.mark_and(simulation, |square, tile| square.cells = tile.clone())
    }

    /// Marks the cells that live on the board now.
    pub fn mark_live_cells(&mut self, simulation: &mut Simulation) -> Result<()> {
        self.mark_and(simulation, |_, _| ())
    }

    fn mark_and(
        &mut self,
        simulation: &mut Simulation,
        visit: impl Fn(&mut Square, &Tile),
    ) -> Result<()> {
        let square_bytes = square_bytes(simulation);
        simulation.stream(&mut |band| {
            self.growth
                .allow(((self.squares.len() + band.len()) * square_bytes) as u128, "the census")?;
            for tile in band {
                let square = self.square_at(tile.x, tile.y);
                for (marks, live) in square.marks.iter_mut().zip(tile.occupied()) {
                    *marks |= live;
                }
                visit(square, tile);
            }
            Ok(())
        })
    }

    /// Begins a pass, in which each mark can be gathered once.
    pub fn free_all(&mut self) {
        self.squares.values_mut().for_each(|square| square.free = square.marks);
    }

    /// Forgets all cells but those that this pass has gathered, and all marks but those cells' own.
    pub fn keep_gathered_cells(&mut self) {
        self.squares.retain(|_, square| {
            (0..SIDE as usize).for_each(|row| square.cells.set(row, square.free[row], 0));
            square.marks = square.cells.occupied();
            square.marks != BLANK
        });
    }

    pub fn square_count(&self) -> usize {
        self.squares.len()
    }

    /// The corners of the squares that have marks, in reading order.
    pub fn corners(&self) -> Vec<Point> {
        let mut corners: Vec<_> = self.squares.keys().copied().collect();
        corners.sort_unstable();
        corners.into_iter().map(|(y, x)| Point::new(x, y)).collect()
    }

    pub fn first_free(&self, corner: Point) -> Option<Point> {
        let free = &self.squares.get(&(corner.y, corner.x))?.free;
        let row = free.iter().position(|&row| row != 0)?;
        Some(Point::new(corner.x + i64::from(free[row].trailing_zeros()), corner.y + row as i64))
    }

    /// Marks a cell, and says whether the mark is new.
    pub fn mark(&mut self, cell: Point) -> bool {
        let Some(Point { x, y }) = self.field.fold(cell) else { return false };
        let square = self.square_at(align(x), align(y));
        let (row, bit) = (&mut square.marks[(y - align(y)) as usize], 1 << (x - align(x)));
        std::mem::replace(row, *row | bit) & bit == 0
    }

    fn square_at(&mut self, x: i64, y: i64) -> &mut Square {
        let empty = || Box::new(Square { cells: Tile::empty(x, y), marks: BLANK, free: BLANK });
        self.squares.entry((y, x)).or_insert_with(empty)
    }

    /// Gathers the cluster around a mark. It has no cells if this pass has gathered it already.
    pub fn gather(&mut self, seed: Point, cluster: &mut Cluster) -> Result<()> {
        cluster.cells.clear();
        (cluster.population, cluster.touches_a_dead_edge) = (0, false);
        self.take(Rect::of_cell(seed), Point::default(), cluster);
        for visited in 1_u64.. {
            let Some(cell) = self.queue.pop_front() else { break };
            if visited % MARKS_BETWEEN_CHECKS == 0 {
                self.progress.check()?;
            }
            let near = Rect::of_cell(cell).grown(self.gap);
            if self.field.rect.encloses(near) {
                self.take(near, Point::default(), cluster);
                continue;
            }
            for unfolded in near.cells() {
                if let Some(at) = self.field.fold(unfolded) {
                    let offset = Point::new(unfolded.x - at.x, unfolded.y - at.y);
                    self.take(Rect::of_cell(at), offset, cluster);
                } else {
                    cluster.touches_a_dead_edge = true;
                }
            }
        }
        Ok(())
    }

    /// Adds the free marks in a region of the board to the cluster, moved by `offset`.
    fn take(&mut self, region: Rect, offset: Point, cluster: &mut Cluster) {
        for top in (align(region.y)..region.bottom()).step_by(SIDE as usize) {
            for left in (align(region.x)..region.right()).step_by(SIDE as usize) {
                let Some(square) = self.squares.get_mut(&(top, left)) else { continue };
                let columns = bits_between(region.x - left, region.right() - left);
                for y in region.y.max(top)..region.bottom().min(top + SIDE) {
                    let row = (y - top) as usize;
                    for column in set_bits(square.free[row] & columns) {
                        let cell = Point::new(left + i64::from(column) + offset.x, y + offset.y);
                        cluster.add(cell, square.cells.state(column, row));
                        self.queue.push_back(cell);
                    }
                    square.free[row] &= !columns;
                }
            }
        }
    }
}
