//! One bit for each cell of an arena, laid out so that a tile's window is a few vector loads.
//!
//! A word is one row of a strip, with the strip's own 28 cells in bits 2 to 29. A strip keeps every fourth
//! row together, as a [`Window`] does.

use super::tile_set::{MARGIN, OWNED, TILES, Tile};
use crate::engine::cpu::Window;
use crate::pattern::tile::set_bits;
use crate::space::{Point, Rect};
use fearless_simd::prelude::*;
use fearless_simd::u32x8;

const LANES: usize = 8;
const LANES_PER_TILE: usize = OWNED / 4;
const OWN_BITS: u32 = ((1 << OWNED) - 1) << MARGIN;
/// For each vector of a window, the bits of the cells that the tile owns.
const OWN: [[u32; LANES]; 4] = {
    let (mut lower, mut upper) = ([OWN_BITS; LANES], [OWN_BITS; LANES]);
    (lower[0], upper[LANES - 1]) = (0, 0);
    [lower, lower, upper, upper]
};
/// How far a cluster may reach from the cell at which it is found. The three strips around a cell hold this
/// many on each side of it.
const REACH: usize = OWNED;
const ROWS: usize = 2 * REACH + 1;

type Strip = [[u32; LANES_PER_TILE * TILES + LANES]; 4];

pub struct Cells(Box<[Strip; TILES]>);

/// Cells that are connected through shared neighbours.
pub struct Cluster {
    /// The position of the lowest bit of the first row.
    corner: Point,
    rows: [u64; ROWS],
    /// The rows outside this range are empty.
    used: std::ops::Range<usize>,
    /// Room for all live cells of those rows, and later for the [trimmed](Self::trimmed) ones.
    scratch: [u64; ROWS],
}

impl Default for Cluster {
    fn default() -> Self {
        Self { corner: Point::default(), rows: [0; ROWS], used: 0..0, scratch: [0; ROWS] }
    }
}

#[inline(always)]
pub fn only_own<S: Simd>(simd: S, [a, b, c, d]: Window<S>) -> Window<S> {
    let (lower, upper) = (u32x8::from_slice(simd, &OWN[0]), u32x8::from_slice(simd, &OWN[2]));
    [a & lower, b & lower, c & upper, d & upper]
}

/// The strip that owns a column, and the column's place among the strip's own.
fn locate(x: i64) -> (usize, usize) {
    ((x as usize - MARGIN) / OWNED, (x as usize - MARGIN) % OWNED)
}

impl Cells {
    /// The system gives the memory only as it is used, so a tile that no soup reaches takes none.
    pub fn new() -> Self {
        Self(bytemuck::zeroed_box())
    }

    #[inline(always)]
    fn lanes<S: Simd>(&self, simd: S, strip: usize, row: usize, vector: usize) -> u32x8<S> {
        let words = &self.0[strip % TILES][vector];
        u32x8::from_slice(simd, &words[LANES_PER_TILE * (row % TILES)..][..LANES])
    }

    /// The window without the cells of the strips on either side.
    #[inline(always)]
    pub fn middle<S: Simd>(&self, simd: S, Tile { strip, row }: Tile) -> Window<S> {
        [
            self.lanes(simd, strip, row, 0),
            self.lanes(simd, strip, row, 1),
            self.lanes(simd, strip, row, 2),
            self.lanes(simd, strip, row, 3),
        ]
    }

    #[inline(always)]
    pub fn window<S: Simd>(&self, simd: S, tile: Tile) -> Window<S> {
        let mut window = self.middle(simd, tile);
        for (vector, rows) in window.iter_mut().enumerate() {
            let west = self.lanes(simd, tile.strip + TILES - 1, tile.row, vector);
            let east = self.lanes(simd, tile.strip + 1, tile.row, vector);
            *rows |= west >> OWNED as u32 | east << OWNED as u32;
        }
        window
    }

    /// Sets the cells that a tile owns.
    #[inline(always)]
    pub fn store<S: Simd>(&mut self, simd: S, tile: Tile, window: Window<S>) {
        for (vector, words) in self.0[tile.strip % TILES].iter_mut().enumerate() {
            let words = &mut words[LANES_PER_TILE * (tile.row % TILES)..][..LANES];
            let (old, own) =
                (u32x8::from_slice(simd, words), u32x8::from_slice(simd, &OWN[vector]));
            (window[vector] & own | old & !own).store_slice(words);
        }
    }

    /// Kills the cells that a tile owns.
    #[inline(always)]
    pub fn clear(&mut self, tile: Tile) {
        for (vector, words) in self.0[tile.strip].iter_mut().enumerate() {
            words[LANES_PER_TILE * tile.row + usize::from(vector < MARGIN)..][..LANES_PER_TILE]
                .fill(0);
        }
    }

    /// Brings a cell to life if `is_alive`. A soup's cells are random, so a branch would be slow.
    #[inline(always)]
    pub fn add(&mut self, cell: Point, is_alive: bool) {
        let ((strip, column), y) = (locate(cell.x), cell.y as usize);
        self.0[strip][y % 4][y / 4] |= u32::from(is_alive) << (column + MARGIN);
    }

    /// The cells of a row, from [`REACH`] cells left of column `x` to as many right of it.
    #[inline(always)]
    fn row_around(&self, x: i64, y: usize) -> u64 {
        let (strip, column) = locate(x);
        let word = |strip: usize| u64::from(self.0[strip][y % 4][y / 4] >> MARGIN);
        let west_and_own = word(strip - 1) | word(strip) << OWNED;
        let row = west_and_own >> column | word(strip + 1) << (2 * OWNED - column);
        row & ((1 << (2 * REACH + 1)) - 1)
    }

    pub fn is_live(&self, cell: Point) -> bool {
        let ((strip, column), y) = (locate(cell.x), cell.y as usize);
        self.0[strip][y % 4][y / 4] >> (column + MARGIN) & 1 == 1
    }

    pub fn kill(&mut self, cell: Point) {
        let ((strip, column), y) = (locate(cell.x), cell.y as usize);
        self.0[strip][y % 4][y / 4] &= !(1 << (column + MARGIN));
    }

    /// Appends those cells of a cluster that live here, in the frame of its [trimmed](Cluster::trimmed) rows.
    pub fn append_rows(&self, cluster: &Cluster, rows: &mut Vec<u64>) {
        let (Point { x, y }, (used, left)) = (cluster.corner, cluster.frame());
        rows.extend(used.map(|row| {
            (cluster.rows[row] & self.row_around(x + REACH as i64, y as usize + row)) >> left
        }));
    }

    pub fn remove(&mut self, cluster: &Cluster) {
        let (strip, column) = locate(cluster.corner.x + REACH as i64);
        for row in cluster.used.clone() {
            let y = cluster.corner.y as usize + row;
            let cells = u128::from(cluster.rows[row]) << (column + MARGIN);
            for part in 0..3 {
                self.0[strip - 1 + part][y % 4][y / 4] &= !((cells >> (OWNED * part)) as u32);
            }
        }
    }

    /// The live cells that a tile owns.
    pub fn live_in(&self, tile: Tile) -> impl Iterator<Item = Point> {
        let owned = tile.owned();
        (owned.y..owned.bottom()).flat_map(move |y| {
            let row = self.0[tile.strip][y as usize % 4][y as usize / 4] >> MARGIN;
            set_bits(row.into()).map(move |x| Point::new(owned.x + i64::from(x), y))
        })
    }

    /// The first live cell that a tile owns, from a row on, in reading order. It must be dead in `unless`.
    #[inline(always)]
    pub fn first_in(&self, tile: Tile, from_y: i64, unless: Option<&Self>) -> Option<Point> {
        let owned = tile.owned();
        (from_y.max(owned.y)..owned.bottom()).find_map(|y| {
            let row = |cells: &Self| cells.0[tile.strip][y as usize % 4][y as usize / 4] >> MARGIN;
            let word = row(self) & !unless.map_or(0, row);
            (word != 0).then(|| Point::new(owned.x + i64::from(word.trailing_zeros()), y))
        })
    }

    /// Gathers the cluster of a live cell that no tile of the border owns. It fails if that reaches too far, or
    /// has more rows than `tallest`.
    #[inline]
    pub fn gather(&self, cell: Point, tallest: usize, cluster: &mut Cluster) -> bool {
        let widened = |row: u64| {
            let row = row | row << 1 | row >> 1;
            row | row << 1 | row >> 1
        };
        let Cluster { corner, rows, used, scratch: live } = cluster;
        *corner = Point::new(cell.x - REACH as i64, cell.y - REACH as i64);
        rows[used.clone()].fill(0);
        rows[REACH] = 1 << REACH;
        let (mut top, mut bottom, mut columns, mut loaded) = (REACH, REACH, 0, 0_u64);
        let is_whole = 'passes: loop {
            let (mut y, mut grown, mut left_over, old_top) = (top - 2, 0, 0, top);
            while y <= bottom + 2 {
                if y < 2 || y + 2 >= ROWS || bottom - top >= tallest {
                    break 'passes false;
                }
                if loaded >> y & 1 == 0 {
                    live[y] = self.row_around(cell.x, corner.y as usize + y);
                    loaded |= 1 << y;
                }
                let near = rows[y - 2] | rows[y - 1] | rows[y] | rows[y + 1] | rows[y + 2];
                let found = widened(near) & live[y];
                grown |= found ^ rows[y];
                left_over |= found ^ live[y];
                (rows[y], columns) = (found, columns | found);
                top = if found == 0 { top } else { top.min(y) };
                bottom = if found == 0 { bottom } else { bottom.max(y) };
                y += 1;
            }
            // Most objects lie alone, and then one pass is enough.
            if grown == 0 || top == old_top && left_over & widened(columns) == 0 {
                break columns & (3 | 3 << (ROWS - 2)) == 0;
            }
        };
        *used = top..bottom + 1;
        is_whole
    }

    /// Drops those cells of a cluster that are dead here.
    #[inline]
    pub fn keep_live(&self, cluster: &mut Cluster) {
        let Point { x, y } = cluster.corner;
        for row in cluster.used.clone() {
            cluster.rows[row] &= self.row_around(x + REACH as i64, y as usize + row);
        }
    }
}

impl Cluster {
    pub fn bounds(&self) -> Rect {
        let columns = self.rows[self.used.clone()].iter().fold(0, |all, row| all | row);
        let [left, right] = [columns.trailing_zeros(), 64 - columns.leading_zeros()].map(i64::from);
        Rect::spanning(left, self.used.start as i64, right, self.used.end as i64)
            .moved(self.corner.x, self.corner.y)
    }

    /// The rows from the first that has a cell to the last, and the column of the leftmost cell of all.
    #[inline]
    fn frame(&self) -> (std::ops::Range<usize>, u32) {
        let (rows, first) = (&self.rows[self.used.clone()], self.used.start);
        let top = rows.iter().position(|&row| row != 0).unwrap_or(0);
        let end = rows.iter().rposition(|&row| row != 0).map_or(0, |last| last + 1);
        (first + top..first + end, rows.iter().fold(0, |all, row| all | row).trailing_zeros() % 64)
    }

    /// Those rows, with that column in the lowest bit.
    #[inline]
    pub fn trimmed(&mut self) -> &[u64] {
        let (used, left) = self.frame();
        self.scratch
            .iter_mut()
            .zip(&self.rows[used.clone()])
            .for_each(|(moved, row)| *moved = row >> left);
        &self.scratch[..used.len()]
    }
}
