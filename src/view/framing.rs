//! A picture of a board, in the window's colours, made with no window and no need of a GPU.

use super::palette::to_bytes;
use super::{Image, Theme};
use crate::engine::picture::Viewport;
use crate::error::{Cause, Error, Result};
use crate::format::Legend;
use crate::simulation::Simulation;
use crate::space::{Point, Rect};
use std::num::NonZero;
use std::path::Path;

/// The most pixels along a side of a picture. Every adapter has textures of this size.
pub(super) const LONGEST_SIDE: u64 = 8192;
const DEFAULT_SIDE: u64 = 1024;
const MAX_DEFAULT_PIXELS_PER_CELL: u64 = 12;
const MARGIN: u64 = 2;

/// What a picture shows, and how large. By default that is the whole board, or on an infinite grid the
/// live cells, in up to 1024 pixels a side.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Framing {
    region: Option<Rect>,
    scale: Option<Scale>,
    theme: Theme,
}

/// A zoom level, at which `cells` cells span `pixels` pixels. One of the two is 1.
#[derive(Clone, Copy, Debug)]
struct Scale {
    cells: u64,
    pixels: u64,
}

impl Framing {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Shows these cells.
    pub fn region(self, region: impl Into<Option<Rect>>) -> Self {
        Self { region: region.into(), ..self }
    }

    /// Draws each cell as a square of pixels.
    pub fn pixels_per_cell(self, side: NonZero<u64>) -> Self {
        Self { scale: Some(Scale { cells: 1, pixels: side.get() }), ..self }
    }

    /// Shades each pixel by the density of a square of cells.
    pub fn cells_per_pixel(self, side: NonZero<u64>) -> Self {
        Self { scale: Some(Scale { cells: side.get(), pixels: 1 }), ..self }
    }

    /// Sets the colours.
    pub fn theme(self, theme: Theme) -> Self {
        Self { theme, ..self }
    }

    /// Chooses a region, unless one is set: the whole of a finite board, or else the live cells
    /// together with `others`, and a margin.
    pub(crate) fn around(self, simulation: &mut Simulation, others: Option<Rect>) -> Result<Self> {
        if let Some(region) = self.region.or(simulation.grid().bounds()) {
            return Ok(self.region(region));
        }
        let bounds = simulation.bounds()?.into_iter().chain(others).reduce(Rect::union);
        let bounds = bounds.unwrap_or(Rect::of_cell(Point::default()));
        Ok(self.region(simulation.grid().clip(bounds.grown(MARGIN))))
    }

    /// Returns the viewport, and the number of pixels along a side of each of its blocks.
    fn lay_out(self, simulation: &mut Simulation) -> Result<(Viewport, u32)> {
        let region = self.around(simulation, None)?.region;
        let region = region.filter(|&region| Rect::EVERYTHING.intersection(region) == Some(region));
        let region = region.ok_or_else(|| {
            Error::bad_input("a picture's region must have cells, and lie within ±2^60")
        })?;
        let side = region.width.max(region.height);
        let Scale { cells, pixels } = self.scale.unwrap_or(Scale {
            cells: side.div_ceil(DEFAULT_SIDE),
            pixels: (DEFAULT_SIDE / side).clamp(1, MAX_DEFAULT_PIXELS_PER_CELL),
        });
        let block = cells.min(side);
        if side.div_ceil(block).saturating_mul(pixels) > LONGEST_SIDE {
            return Err(Error::new(
                Cause::PictureTooLarge,
                format_args!(
                    "at this scale, {}x{} cells are more than {LONGEST_SIDE} pixels across",
                    region.width, region.height
                ),
            ));
        }
        let [columns, rows] = [region.width, region.height].map(|side| side.div_ceil(block) as u32);
        Ok((
            Viewport { corner: Point::new(region.x, region.y), block, columns, rows },
            pixels as u32,
        ))
    }

    /// Fails if a picture of the board as it is could not be made.
    #[cfg(feature = "cli")]
    pub(crate) fn check(self, simulation: &mut Simulation) -> Result<()> {
        self.lay_out(simulation).map(drop)
    }

    pub(super) fn draw(self, simulation: &mut Simulation) -> Result<Image> {
        let (viewport, zoom) = self.lay_out(simulation)?;
        let blocks = simulation.picture(viewport)?.into_blocks()?;
        let Viewport { corner, block, columns, rows } = viewport;
        let (board, colours) =
            (simulation.grid().extent(), self.theme.colours_for(simulation.rule()));
        let cells_per_block = viewport.cells_per_block(board);

        let mut pixels = Vec::new();
        for (row, blocks) in (0..).zip(blocks.chunks(columns as usize)) {
            let start = pixels.len();
            for (column, &entry) in (0..).zip(blocks) {
                let (x, y) = (corner.x + column * block as i64, corner.y + row * block as i64);
                let colour = match board.intersection(Rect::new(x, y, block, block)) {
                    Some(_) => colours.of_block(entry, cells_per_block),
                    None => to_bytes(colours.palette.outside),
                };
                (0..zoom).for_each(|_| pixels.extend(colour));
            }
            let line = start..pixels.len();
            (1..zoom).for_each(|_| pixels.extend_from_within(line.clone()));
        }
        Ok(Image { size: [columns * zoom, rows * zoom], pixels })
    }

    /// The note in a PNG that lets it be opened as a pattern again, with no guess at its scale or
    /// colours.
    fn legend(self, simulation: &mut Simulation) -> Result<Legend> {
        let (Viewport { block, columns, rows, .. }, zoom) = self.lay_out(simulation)?;
        let shows_each_cell = block == 1 && simulation.rule().states() == 2;
        let [dead, alive] =
            [0, 1].map(|state| self.theme.colours_for(&Default::default()).of_state(state));
        let (size, scale) = ([columns * zoom, rows * zoom], shows_each_cell.then_some(zoom));
        let shows_the_board = self.region.is_none_or(|it| Some(it) == simulation.grid().bounds());
        let rule = simulation.rule().clone();
        let is_whole = shows_the_board && rule.grid().size().is_some();
        let rule = if is_whole { rule } else { rule.with_grid(crate::Grid::PLANE) };
        Ok(Legend {
            size,
            scale,
            dead,
            alive,
            rule: Some(rule.to_string()),
            table: rule.file().filter(|_| shows_each_cell).map(ToString::to_string),
            generation: rule.alternates().then(|| simulation.generation().to_string()),
        })
    }
}

impl Simulation {
    /// Saves a PNG of the board, of at most 8192 pixels a side.
    pub fn save_picture(&mut self, path: impl AsRef<Path>, framing: Framing) -> Result<()> {
        framing.draw(self)?.save_with(path.as_ref(), Some(&framing.legend(self)?))
    }
}
