//! How slabs cover a board, and where the cells around each come from.
//! Positions here count from the board's top-left cell.

use super::slab::{COLUMNS, HALO, PLANES, ROWS, Row, first_columns};
use crate::space::{Edges, Rect, Size};

/// Cells of another column of slabs that show in a window.
#[derive(Clone, Copy)]
pub struct Neighbour {
    pub column: usize,
    /// For each plane of the window.
    pub shifts: [Shift; PLANES],
}

/// Which of a neighbour's planes lands in a plane of the window, and how far its bits move.
#[derive(Clone, Copy)]
pub struct Shift {
    pub plane: u8,
    pub up: u8,
    pub down: u8,
}

impl Neighbour {
    /// `offset` is how far to the right of the window's own slab the neighbour seems to be.
    fn new(column: usize, offset: i64) -> Self {
        let shifts = std::array::from_fn(|plane| {
            let source = plane as i64 - offset;
            let bits = source.div_euclid(PLANES as i64).clamp(-63, 63);
            let plane = source.rem_euclid(PLANES as i64) as u8;
            Shift { plane, up: (-bits).max(0) as u8, down: bits.max(0) as u8 }
        });
        Self { column, shifts }
    }
}

/// What all slabs in a column have in common.
pub struct ColumnPlan {
    pub owned: Row,
    pub neighbours: Vec<Neighbour>,
    /// The window's columns that lie just beyond a dead edge.
    pub walls: Vec<usize>,
}

pub struct Geometry {
    pub board: Rect,
    pub width: usize,
    pub height: usize,
    pub wraps: bool,
    pub columns: Vec<ColumnPlan>,
    pub slab_rows: usize,
}

impl Geometry {
    pub fn slab_count(size: Size) -> u64 {
        size.width().div_ceil(COLUMNS as u64) * size.height().div_ceil(ROWS as u64)
    }

    pub fn new(size: Size, edges: Edges) -> Self {
        let (width, height) = (size.width() as usize, size.height() as usize);
        let wraps = edges == Edges::Wrap;
        let columns =
            (0..width.div_ceil(COLUMNS)).map(|column| plan(column, width, wraps)).collect();
        Self {
            board: size.centred(),
            width,
            height,
            wraps,
            columns,
            slab_rows: height.div_ceil(ROWS),
        }
    }

    pub fn slabs(&self) -> usize {
        self.columns.len() * self.slab_rows
    }

    pub fn index(&self, column: usize, slab_row: usize) -> usize {
        slab_row * self.columns.len() + column
    }

    /// The column and the row of slabs.
    pub fn place(&self, index: usize) -> (usize, usize) {
        (index % self.columns.len(), index / self.columns.len())
    }

    /// How many of the board's rows a row of slabs holds.
    pub fn rows_in(&self, slab_row: usize) -> usize {
        ROWS.min(self.height - slab_row * ROWS)
    }

    /// The cells of a slab, in the board's own coordinates.
    pub fn rect(&self, index: usize) -> Rect {
        let (column, slab_row) = self.place(index);
        let (x, y) =
            (self.board.x + (column * COLUMNS) as i64, self.board.y + (slab_row * ROWS) as i64);
        Rect::new(
            x,
            y,
            COLUMNS.min(self.width - column * COLUMNS) as u64,
            self.rows_in(slab_row) as u64,
        )
    }

    /// The slabs that hold `region`, which lies on the board, in reading order.
    pub fn slabs_of(&self, region: Rect) -> impl Iterator<Item = usize> {
        let span = |first: i64, end: i64, unit: usize| {
            first as usize / unit..(end as usize).div_ceil(unit)
        };
        let columns = span(region.x - self.board.x, region.right() - self.board.x, COLUMNS);
        let rows = span(region.y - self.board.y, region.bottom() - self.board.y, ROWS);
        rows.flat_map(move |row| columns.clone().map(move |column| self.index(column, row)))
    }
}

/// On a narrow torus the same slab may be a neighbour many times over, even of itself.
fn plan(column: usize, width: usize, wraps: bool) -> ColumnPlan {
    let left = (column * COLUMNS) as i64;
    let own_width = COLUMNS.min(width - column * COLUMNS);
    let (halo, right, width) = (HALO as i64, left + own_width as i64, width as i64);

    let mut sources = Vec::new();
    for x in (left - halo..left).chain(right..right + halo) {
        if wraps || (0..width).contains(&x) {
            let source = x.rem_euclid(width) as usize;
            let offset = x - (source % COLUMNS) as i64 - left;
            sources.push((source / COLUMNS, offset));
        }
    }
    sources.dedup();
    let neighbours =
        sources.into_iter().map(|(column, offset)| Neighbour::new(column, offset)).collect();

    let in_window = |x: &i64| !wraps && (left - halo..right + halo).contains(x);
    let walls =
        [-1, width].into_iter().filter(in_window).map(|x| (x - left + halo) as usize).collect();
    ColumnPlan { owned: first_columns(own_width), neighbours, walls }
}
