//! Drawing what a [`Camera`] sees on the CPU, with grid lines and hexagons, for an exported picture.

use super::framing::LONGEST_SIDE;
use super::palette::to_bytes;
use super::{Camera, Image, Theme};
use crate::engine::picture::Viewport;
use crate::error::{Error, Result};
use crate::rule::Rule;
use crate::space::Point;

/// What a pixel shows.
#[derive(Clone, Copy)]
enum Pixel {
    /// The block with this index in the picture.
    Block(u32),
    Fixed([u8; 3]),
}

/// What each pixel of a camera shows, which is the same in every frame of an animation.
pub struct Raster {
    camera: Camera,
    rule: Rule,
    theme: Theme,
    pixels: Vec<Pixel>,
}

impl Raster {
    pub fn check_size([width, height]: [u32; 2]) -> Result<()> {
        if u64::from(width.max(height)) <= LONGEST_SIDE {
            return Ok(());
        }
        Err(Error::past_a_limit(format_args!(
            "a picture can be {LONGEST_SIDE} pixels across at most"
        )))
    }

    pub fn new(camera: Camera, rule: &Rule, theme: Theme, has_grid: bool) -> Result<Self> {
        Self::check_size(camera.screen())?;
        let ([width, height], palette) = (camera.screen(), theme.palette());
        let (Viewport { corner, block, columns, .. }, board) =
            (camera.viewport(), rule.grid().extent());
        let seen = camera.viewport().rect();
        let has_grid = has_grid && camera.has_room_for_grid();
        let pixel = |cell: Point, left_and_above: [Point; 2]| {
            let crosses = |cells: i64| {
                let square = |cell: Point| [cell.x, cell.y].map(|at| at.div_euclid(cells));
                has_grid && left_and_above.iter().any(|&other| square(other) != square(cell))
            };
            let (column, row) =
                (cell.x.abs_diff(corner.x) / block, cell.y.abs_diff(corner.y) / block);
            if !(board.contains(cell) && seen.contains(cell)) {
                Pixel::Fixed(to_bytes(palette.outside))
            } else if crosses(1) {
                Pixel::Fixed(to_bytes(if crosses(10) { palette.bold_grid } else { palette.grid }))
            } else {
                Pixel::Block(row as u32 * columns + column as u32)
            }
        };
        // Each row of cells starts one pixel left of the screen, so that the first column has a neighbour.
        let cells_in_row = |y: f64| -> Vec<_> {
            (-1..i64::from(width)).map(|x| camera.cell_at([x as f64, y])).collect()
        };
        let (mut pixels, mut above) = (Vec::new(), cells_in_row(-1.0));
        for y in 0..height {
            let row = cells_in_row(y.into());
            pixels.extend((1..row.len()).map(|x| pixel(row[x], [row[x - 1], above[x]])));
            above = row;
        }
        Ok(Self { camera, rule: rule.clone(), theme, pixels })
    }

    /// Colours the blocks of a picture that was taken for the camera's viewport.
    pub fn draw(&self, blocks: &[u32]) -> Image {
        let colours = self.theme.colours_for(&self.rule);
        let cells_per_block = self.camera.viewport().cells_per_block(self.rule.grid().extent());
        let blocks: Vec<_> =
            blocks.iter().map(|&block| colours.of_block(block, cells_per_block)).collect();
        let pixels = self.pixels.iter().flat_map(|&pixel| match pixel {
            Pixel::Block(index) => blocks[index as usize],
            Pixel::Fixed(colour) => colour,
        });
        Image { size: self.camera.screen(), pixels: pixels.collect() }
    }
}
