//! What a saved picture shows, how large, and how its camera moves.

use super::camera::{CELL, Camera, Scale};
use super::motion::{Motion, Velocity, ship_of};
use super::{Look, Theme};
use crate::error::{Cause, Error, Result};
use crate::rule::Tiling;
use crate::simulation::Simulation;
use crate::space::{Point, Rect, Size};
use std::num::NonZero;

/// The most pixels along a side of a picture. Every adapter has textures of this size.
const LONGEST_SIDE: u32 = 8192;
const DEFAULT_SIDE: i128 = 1024;
const MAX_DEFAULT_PIXELS_PER_CELL: i128 = 12;
/// Icons need more room than plain cells do, and are most often drawn for this much.
const MAX_DEFAULT_PIXELS_PER_ICON: i128 = 15;
const MAX_PIXELS_PER_CELL_IN_A_GIVEN_SIZE: u32 = 64;
/// The size of a glide, whose ends differ too much for either to give one.
const DEFAULT_GLIDE_SIZE: [u32; 2] = [1280, 720];
const MARGIN: u64 = 2;
/// A pattern that is to be followed has its bounds taken this many times.
const SAMPLES: u128 = 256;

/// What a picture shows, and how large. By default that is the whole board, or on an infinite grid the
/// live cells, in up to 1024 pixels a side.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Framing {
    region: Option<Rect>,
    scale: Option<Scale>,
    size: Option<[u32; 2]>,
    /// It takes the place of the three fields above.
    camera: Option<Camera>,
    pub(crate) look: Look,
    pub(super) motion: Motion,
}

impl Framing {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Shows what a front's camera sees.
    pub(crate) fn of_camera(camera: Camera, look: Look) -> Self {
        Self { camera: Some(camera), look, ..Self::default() }
    }

    /// Shows these cells.
    pub fn region(self, region: impl Into<Option<Rect>>) -> Self {
        Self { region: region.into(), ..self }
    }

    /// Draws each cell so many pixels wide. At one pixel, hexagons and triangles are plain squares, so that the picture
    /// can be opened as a pattern.
    pub fn pixels_per_cell(self, side: NonZero<u64>) -> Self {
        Self { scale: Some(Scale { cells: 1, pixels: side.get().into() }), ..self }
    }

    /// Shades each pixel by the density of a square of cells.
    pub fn cells_per_pixel(self, side: NonZero<u64>) -> Self {
        Self { scale: Some(Scale { cells: side.get().into(), pixels: 1 }), ..self }
    }

    /// Gives the picture this size in pixels, with the region in its middle.
    pub fn size(self, size: Size) -> Self {
        let sides = [size.width(), size.height()].map(|side| side.try_into().unwrap_or(u32::MAX));
        Self { size: Some(sides), ..self }
    }

    /// Sets the colours.
    pub fn theme(self, theme: Theme) -> Self {
        Self { look: Look { theme, ..self.look }, ..self }
    }

    /// Draws lines between cells that are six pixels wide or more.
    pub fn grid_lines(self, grid: bool) -> Self {
        Self { look: Look { grid, ..self.look }, ..self }
    }

    /// Colours the cells of a recording by how long they have stood unchanged.
    pub fn ages(self, ages: bool) -> Self {
        Self { look: Look { ages, ..self.look }, ..self }
    }

    /// Leaves a fading glow where the cells of a recording have changed.
    pub fn trails(self, trails: bool) -> Self {
        Self { look: Look { trails, ..self.look }, ..self }
    }

    /// Moves and zooms the camera of a recording smoothly, until the last of so many frames shows this region.
    pub fn gliding_to(self, region: Rect, frames: u64) -> Self {
        let size = self.size.or(Some(DEFAULT_GLIDE_SIZE));
        Self { motion: Motion::Glide { to: region, frames }, size, ..self }
    }

    /// Moves the camera of a recording with the pattern, at a steady velocity. A spaceship is in the same place after
    /// each period. For any other pattern, this runs a copy for so many generations to see where it goes. Unless a region
    /// is set, the frame is made large enough for all of that.
    pub fn following(mut self, simulation: &mut Simulation, generations: u128) -> Result<Self> {
        let seen = self.camera.map_or(Rect::EVERYTHING, |camera| camera.viewport().rect());
        let (start, ship) = (simulation.generation(), ship_of(&simulation.region(seen)?));
        let cells = simulation.region(if ship.is_some() { seen } else { Rect::EVERYTHING })?;
        let span = ship.map_or(generations, |ship| ship.generations).max(1);
        let (mut copy, mut samples) =
            (simulation.setup_for_copies().start_pattern(&cells)?, Vec::new());
        // An odd stride meets all phases of most oscillators.
        let stride = (span / SAMPLES) | 1;
        for age in (0..span.div_ceil(stride)).map(|index| index * stride).chain([span]) {
            copy.advance_to(start.saturating_add(age))?;
            samples.extend(copy.bounds()?.map(|bounds| (age, bounds)));
        }
        let (Some(&(_, first)), Some(&(age, last))) = (samples.first(), samples.last()) else {
            return Ok(self);
        };
        let (from, to) = (first.middle(), last.middle());
        let velocity = ship
            .unwrap_or(Velocity { cells: [to.x - from.x, to.y - from.y], generations: age.max(1) });
        let held_still = samples.into_iter().map(|(age, bounds)| {
            let [dx, dy] = velocity.way_after(age).map(|way| (way / CELL) as i64);
            bounds.moved(-dx, -dy)
        });
        let spread = held_still.fold(first, Rect::union).grown(MARGIN + 1);
        if let Some(camera) = self.camera.take_if(|_| ship.is_none()) {
            self.size = Some(camera.screen());
        }
        // Bold lines would come round only after many periods.
        self.look.bold_every = 0;
        Ok(Self {
            region: self.region.or(Some(spread)),
            motion: Motion::Drift { start, velocity },
            ..self
        })
    }

    /// Chooses a region, unless one is set: the whole of a finite board, or else the live cells
    /// together with `others`, and a margin.
    pub(crate) fn around(self, simulation: &mut Simulation, others: Option<Rect>) -> Result<Self> {
        Ok(self.region(self.region.map_or_else(|| Self::all_of(simulation, others), Ok)?))
    }

    pub(crate) fn all_of(simulation: &mut Simulation, others: Option<Rect>) -> Result<Rect> {
        if let Some(board) = simulation.grid().bounds() {
            return Ok(board);
        }
        let bounds = simulation.bounds()?.into_iter().chain(others).reduce(Rect::union);
        let bounds = bounds.unwrap_or(Rect::of_cell(Point::default()));
        Ok(simulation.grid().clip(bounds.grown(MARGIN)).unwrap_or(bounds))
    }

    /// The camera for the board as it is. It fails if no such picture could be made.
    pub(crate) fn camera(self, simulation: &mut Simulation) -> Result<Camera> {
        if let Some(camera) = self.camera {
            return camera.checked();
        }
        let region = self.region.map_or_else(|| Self::all_of(simulation, None), Ok)?;
        let end = if let Motion::Glide { to, .. } = self.motion { to } else { region };
        if [region, end].iter().any(|&it| Rect::EVERYTHING.intersection(it) != Some(it)) {
            return Err(Error::bad_input(
                "a picture's region must have cells, and lie within ±2^60",
            ));
        }
        let (rule, mut camera) = (simulation.rule(), Camera::new([1, 1]));
        if self.scale != Some(Scale { cells: 1, pixels: 1 }) {
            camera = camera.for_rule(rule);
        }
        let [width, height] = camera.tiling.extent_of(region.width, region.height);
        let closest = match rule.appearance().icons {
            Some(_) => MAX_DEFAULT_PIXELS_PER_ICON,
            None => MAX_DEFAULT_PIXELS_PER_CELL,
        };
        let side = width.max(height);
        let Scale { cells, pixels } = self.scale.unwrap_or(Scale {
            cells: (side + DEFAULT_SIDE - 1) / DEFAULT_SIDE,
            pixels: (DEFAULT_SIDE / side).clamp(1, closest),
        });
        let scale = Scale { cells: cells.min(side), pixels: pixels.min((LONGEST_SIDE + 1).into()) };
        camera = camera.around_at(region, scale, self.look.grid);
        if let Some(size) = self.size {
            camera.resize(size);
            match self.scale {
                Some(_) => camera.centre_on(region),
                None => camera.fit_up_to(region, MAX_PIXELS_PER_CELL_IN_A_GIVEN_SIZE),
            }
        }
        camera.checked()
    }

    /// Whether the picture is one of a whole finite board.
    pub(super) fn shows_the_board(self, simulation: &Simulation) -> bool {
        let is_plain = self.camera.is_none() && self.size.is_none();
        simulation
            .grid()
            .bounds()
            .is_some_and(|board| is_plain && self.region.is_none_or(|it| it == board))
    }
}

impl Camera {
    /// Fails if its picture would be too large.
    pub(crate) fn checked(self) -> Result<Self> {
        let fits = |sides: [u32; 2]| sides.iter().all(|&side| side <= LONGEST_SIDE);
        let blocks = || [self.viewport().columns, self.viewport().rows];
        if fits(self.screen) && (self.tiling == Tiling::Square || fits(blocks())) {
            return Ok(self);
        }
        let message = format_args!("a picture can be {LONGEST_SIDE} pixels across at most");
        Err(Error::new(Cause::PictureTooLarge, message))
    }
}
