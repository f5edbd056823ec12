//! An engine's answer to "this part of the board, at this scale".

use crate::pattern::tile::{SIDE, Tile, bits_between};
use crate::space::{Point, Rect};

/// A grid of square blocks of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Viewport {
    /// The top-left cell of the top-left block.
    pub corner: Point,
    /// A block's side in cells.
    pub block: u64,
    pub columns: u32,
    pub rows: u32,
}

impl Viewport {
    pub fn rect(self) -> Rect {
        let [width, height] =
            [self.columns, self.rows].map(|blocks| u64::from(blocks) * self.block);
        Rect::new(self.corner.x, self.corner.y, width, height)
    }

    /// Cuts the viewport into whole rows of blocks, each part at least `cells` high.
    pub(super) fn parts(self, cells: u64) -> impl Iterator<Item = Self> {
        let rows = cells.div_ceil(self.block) as u32;
        (0..self.rows).step_by(rows as usize).map(move |first| Self {
            corner: Point::new(
                self.corner.x,
                self.corner.y + (u64::from(first) * self.block) as i64,
            ),
            rows: rows.min(self.rows - first),
            ..self
        })
    }
}

/// The number of live cells in each block of a viewport.
pub struct Picture {
    pub viewport: Viewport,
    pub counts: Counts,
}

pub enum Counts {
    /// Row by row.
    Host(Vec<u32>),
    /// A texture of [`Picture::FORMAT`].
    Device(wgpu::Texture),
}

impl Picture {
    pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::R32Uint;
}

/// Counts cells into the blocks of a viewport, on the host.
pub struct Tally {
    viewport: Viewport,
    counts: Vec<u32>,
}

impl Tally {
    pub fn new(viewport: Viewport) -> Self {
        Self { viewport, counts: vec![0; viewport.columns as usize * viewport.rows as usize] }
    }

    pub fn add_cell(&mut self, cell: Point) {
        if self.viewport.rect().contains(cell) {
            let Viewport { corner, block, .. } = self.viewport;
            self.add(cell.x.abs_diff(corner.x) / block, cell.y.abs_diff(corner.y) / block, 1);
        }
    }

    #[inline(always)]
    pub fn add_band(&mut self, band: &[Tile]) {
        for tile in band {
            self.add_tile(tile);
        }
    }

    #[inline(always)]
    pub fn add_tile(&mut self, tile: &Tile) {
        let Some(seen) = tile.rect().intersection(self.viewport.rect()) else { return };
        let Viewport { corner, block, .. } = self.viewport;
        // Each block that the cells `first..end` touch, with its span relative to `origin`.
        let blocks = |first: i64, end: i64, corner: i64, origin: i64| {
            (first.abs_diff(corner) / block..end.abs_diff(corner).div_ceil(block)).map(
                move |index| {
                    let start = corner + (index * block) as i64 - origin;
                    (index, start.max(0), (start + block as i64).min(SIDE))
                },
            )
        };
        let columns = blocks(seen.x, seen.right(), corner.x, tile.x);
        for (row, top, bottom) in blocks(seen.y, seen.bottom(), corner.y, tile.y) {
            let words = &tile.plane(0)[top as usize..bottom as usize];
            for (column, left, right) in columns.clone() {
                let mask = bits_between(left, right);
                self.add(column, row, words.iter().map(|word| (word & mask).count_ones()).sum());
            }
        }
    }

    fn add(&mut self, column: u64, row: u64, cells: u32) {
        let count = &mut self.counts[(row * u64::from(self.viewport.columns) + column) as usize];
        *count = count.saturating_add(cells);
    }

    /// Joins the tallies of a viewport's [parts](Viewport::parts).
    pub fn stack(viewport: Viewport, parts: Vec<Self>) -> Picture {
        let counts: Vec<_> = parts.into_iter().map(|part| part.counts).collect();
        Picture { viewport, counts: Counts::Host(counts.concat()) }
    }

    pub fn finish(self) -> Picture {
        Picture { viewport: self.viewport, counts: Counts::Host(self.counts) }
    }
}
