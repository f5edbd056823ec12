//! A part of the board at some scale, as an engine hands it to the renderer.
//!
//! A *viewport* divides a rectangle into square *blocks* of cells, with one block for each pixel or
//! less. A *picture* holds the number of live cells in each block.

use crate::error::Result;
use crate::pattern::tile::{SIDE, Tile, bits_between};
use crate::runtime::device::Gpu;
use crate::space::{Point, Rect};
use std::sync::Arc;

/// A grid of square blocks of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[doc(hidden)]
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

    /// The count of a block that is full, as far as the board reaches.
    pub(crate) fn cells_per_block(self, board: Rect) -> f32 {
        let cells = self.block.min(board.width) as f32 * self.block.min(board.height) as f32;
        cells.min(Picture::MAX_COUNT as f32)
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

/// For each block of a viewport, a `u32`: its number of live cells, up to [`Picture::MAX_COUNT`],
/// and above that the lowest of their states, less one.
#[doc(hidden)]
pub struct Picture {
    pub viewport: Viewport,
    pub counts: Counts,
}

pub enum Counts {
    /// The blocks, row by row.
    Host(Vec<u32>),
    /// A texture of [`Picture::FORMAT`].
    Device(Arc<Gpu>, wgpu::Texture),
}

impl Picture {
    pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::R32Uint;
    pub const STATE_SHIFT: u32 = 24;
    pub const MAX_COUNT: u32 = (1 << Self::STATE_SHIFT) - 1;

    /// The blocks, row by row.
    pub fn into_blocks(self) -> Result<Vec<u32>> {
        match self.counts {
            Counts::Host(blocks) => Ok(blocks),
            Counts::Device(..) if crate::runtime::IS_A_VIEWER => {
                unreachable!("a viewer has no GPU")
            }
            Counts::Device(gpu, image) => gpu.download_image(&image),
        }
    }

    pub(super) fn entry(cells: u32, lowest_state: u8) -> u32 {
        with_cells(0, cells, lowest_state)
    }

    pub(crate) fn wgsl_constants() -> String {
        format!(
            "const STATE_SHIFT = {}u;\nconst MAX_COUNT = {}u;\n",
            Self::STATE_SHIFT,
            Self::MAX_COUNT
        )
    }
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

    pub fn add_cell(&mut self, cell: Point, state: u8) {
        if self.viewport.rect().contains(cell) {
            let Viewport { corner, block, .. } = self.viewport;
            self.add(
                cell.x.abs_diff(corner.x) / block,
                cell.y.abs_diff(corner.y) / block,
                1,
                state,
            );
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
        let occupied = tile.occupied();
        let (mut masks, mut cells) = ([0; SIDE as usize], [0; SIDE as usize]);
        let (first_column, mut columns) = (seen.x.abs_diff(corner.x) / block, 0);
        for (_, left, right) in blocks(seen.x, seen.right(), corner.x, tile.x) {
            masks[columns] = bits_between(left, right);
            columns += 1;
        }
        let (masks, cells) = (&masks[..columns], &mut cells[..columns]);
        for (row, top, bottom) in blocks(seen.y, seen.bottom(), corner.y, tile.y) {
            let rows = top as usize..bottom as usize;
            cells.fill(0);
            for word in &occupied[rows.clone()] {
                cells
                    .iter_mut()
                    .zip(masks)
                    .for_each(|(sum, mask)| *sum += (word & mask).count_ones());
            }
            let first = (row * u64::from(self.viewport.columns) + first_column) as usize;
            let counts = self.counts[first..].iter_mut().zip(&*cells);
            if tile.planes().len() == 1 {
                counts.for_each(|(count, &cells)| *count = with_cells(*count, cells, 1));
                continue;
            }
            for ((count, &cells), &mask) in counts.zip(masks).filter(|((_, cells), _)| **cells > 0)
            {
                *count =
                    with_cells(*count, cells, tile.lowest_state_in(&occupied, rows.clone(), mask));
            }
        }
    }

    fn add(&mut self, column: u64, row: u64, cells: u32, state: u8) {
        let count = &mut self.counts[(row * u64::from(self.viewport.columns) + column) as usize];
        *count = with_cells(*count, cells, state);
    }

    /// Adds the blocks of a picture of other cells, whose top row is `first_row` of this one.
    #[cfg(feature = "mpi")]
    pub fn add_blocks(&mut self, first_row: u32, blocks: &[u32]) {
        let counts = &mut self.counts[first_row as usize * self.viewport.columns as usize..];
        for (count, block) in counts.iter_mut().zip(blocks) {
            let lowest_state = (block >> Picture::STATE_SHIFT) as u8 + 1;
            *count = with_cells(*count, block & Picture::MAX_COUNT, lowest_state);
        }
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

/// A block's entry, with more cells whose lowest state is `state`.
#[inline(always)]
fn with_cells(count: u32, cells: u32, state: u8) -> u32 {
    let lowest = match (count, cells) {
        (_, 0) => count >> Picture::STATE_SHIFT,
        (0, _) => u32::from(state - 1),
        _ => (count >> Picture::STATE_SHIFT).min((state - 1).into()),
    };
    lowest << Picture::STATE_SHIFT | ((count & Picture::MAX_COUNT) + cells).min(Picture::MAX_COUNT)
}
