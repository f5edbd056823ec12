//! How slabs cover a board, and where the halo columns of each come from. Positions here count from
//! the board's top-left cell.

use super::slab::{COLUMNS, HALO, ROWS, Row, STRANDS, first_columns};
use crate::rule::block::OFFSETS;
use crate::space::{Field, Join, Rect};

/// A column of slabs that supplies some of a buffer's halo columns.
#[derive(Clone, Copy)]
pub struct Neighbour {
    pub column: usize,
    /// Where the cells for each strand of the buffer come from.
    pub shifts: [Shift; STRANDS],
}

/// Which of a neighbour's strands lands in a strand of the buffer, and how far its bits move.
#[derive(Clone, Copy)]
pub struct Shift {
    pub strand: u8,
    pub up: u8,
    pub down: u8,
}

impl Neighbour {
    /// `offset` is how far to the right of the buffer's own slab the neighbour seems to be.
    fn new(column: usize, offset: i64) -> Self {
        let shifts = std::array::from_fn(|strand| {
            let source = strand as i64 - offset;
            let bits = source.div_euclid(STRANDS as i64).clamp(-63, 63);
            let strand = source.rem_euclid(STRANDS as i64) as u8;
            Shift { strand, up: (-bits).max(0) as u8, down: bits.max(0) as u8 }
        });
        Self { column, shifts }
    }
}

/// What all slabs in a column have in common.
pub struct ColumnPlan {
    /// For each strand, the bits that are neither halo nor beyond the board.
    pub owned: Row,
    pub neighbours: Vec<Neighbour>,
    /// The buffer's columns that lie just beyond a dead edge.
    pub dead_columns: Vec<usize>,
}

pub struct Geometry {
    pub field: Field,
    pub width: usize,
    pub height: usize,
    /// Whether the board is a plain torus.
    pub wraps: bool,
    pub columns: Vec<ColumnPlan>,
    pub slab_rows: usize,
}

pub fn slab_count(board: Rect) -> u128 {
    u128::from(board.width.div_ceil(COLUMNS as u64))
        * u128::from(board.height.div_ceil(ROWS as u64))
}

impl Geometry {
    pub fn new(field: Field) -> Self {
        let (width, height) = (field.rect.width as usize, field.rect.height as usize);
        let columns =
            (0..width.div_ceil(COLUMNS)).map(|column| plan(column, width, field.join)).collect();
        let (wraps, slab_rows) = (field.join == Join::TORUS, height.div_ceil(ROWS));
        Self { field, width, height, wraps, columns, slab_rows }
    }

    /// The offset of each copy of the board: (0, 0), and on a plain torus also the eight around it.
    pub fn copies(&self) -> impl Iterator<Item = (i64, i64)> {
        let copies = OFFSETS.into_iter().filter(|&copy| self.wraps || copy == (0, 0));
        copies.map(|(x, y)| (x * self.width as i64, y * self.height as i64))
    }

    pub fn slabs(&self) -> usize {
        self.columns.len() * self.slab_rows
    }

    pub fn index(&self, column: usize, slab_row: usize) -> usize {
        slab_row * self.columns.len() + column
    }

    pub fn column_and_row(&self, index: usize) -> (usize, usize) {
        (index % self.columns.len(), index / self.columns.len())
    }

    /// How many of the board's rows a row of slabs holds.
    pub fn rows_in(&self, slab_row: usize) -> usize {
        ROWS.min(self.height - slab_row * ROWS)
    }

    /// The rectangle of a slab. Unlike other positions here, it is in the grid's coordinates.
    pub fn rect(&self, index: usize) -> Rect {
        let (column, slab_row) = self.column_and_row(index);
        let (left, top) = (column * COLUMNS, slab_row * ROWS);
        let (width, height) = (COLUMNS.min(self.width - left), self.rows_in(slab_row));
        Rect::new(self.field.rect.x, self.field.rect.y, width as u64, height as u64)
            .moved(left as i64, top as i64)
    }

    /// The slabs that hold `region`, in reading order. It is given like a slab's `rect`.
    pub fn slabs_of(&self, region: Rect) -> impl Iterator<Item = usize> {
        let span = |first: i64, end: i64, unit: usize| {
            first as usize / unit..(end as usize).div_ceil(unit)
        };
        let columns =
            span(region.x - self.field.rect.x, region.right() - self.field.rect.x, COLUMNS);
        let rows = span(region.y - self.field.rect.y, region.bottom() - self.field.rect.y, ROWS);
        rows.flat_map(move |row| columns.clone().map(move |column| self.index(column, row)))
    }
}

/// On a narrow torus the same slab may be a neighbour many times over, even of itself.
fn plan(column: usize, width: usize, join: Join) -> ColumnPlan {
    let left = (column * COLUMNS) as i64;
    let own_width = COLUMNS.min(width - column * COLUMNS);
    let (halo, right, width) = (HALO as i64, left + own_width as i64, width as i64);

    let mut sources = Vec::new();
    for x in (left - halo..left).chain(right..right + halo) {
        if join == Join::TORUS || (0..width).contains(&x) {
            let source = x.rem_euclid(width) as usize;
            let offset = x - (source % COLUMNS) as i64 - left;
            sources.push((source / COLUMNS, offset));
        }
    }
    sources.dedup();
    let neighbours =
        sources.into_iter().map(|(column, offset)| Neighbour::new(column, offset)).collect();

    let in_buffer = |x: &i64| join == Join::Dead && (left - halo..right + halo).contains(x);
    let dead_columns =
        [-1, width].into_iter().filter(in_buffer).map(|x| (x - left + halo) as usize).collect();
    ColumnPlan { owned: first_columns(own_width), neighbours, dead_columns }
}
