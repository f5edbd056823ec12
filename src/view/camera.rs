//! Which cells are on the screen.
//!
//! A pixel is always a whole number of cells, or a cell a whole number of pixels, so the picture is
//! crisp at every scale. Positions are fixed-point, so they stay exact far from the origin.
//!
//! Hexagons and triangles are laid out about the middle of the screen, as `lattice.rs` says. A *square pixel* is where a
//! pixel would be if they were squares.

use crate::engine::picture::Viewport;
use crate::rule::Tiling;
use crate::space::{COORDINATE_LIMIT, Point, Rect};

/// One cell in fixed-point units.
pub(super) const CELL: i128 = 1 << 20;
pub(super) const MAX_PIXELS_PER_CELL: i128 = 128;
const USUAL_PIXELS_PER_CELL: u32 = 16;
/// At this scale the whole plane is a few dozen pixels wide.
pub(super) const MAX_CELLS_PER_PIXEL: i128 = 1 << 56;
/// Smaller hexagons and triangles are drawn as parallelograms.
const MIN_PIXELS_PER_SHAPE: i128 = 2;
const MIN_PIXELS_PER_CELL_FOR_GRID: i128 = 6;

/// A zoom level, at which `cells` cells span `pixels` pixels. One of the two is 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Scale {
    pub cells: i128,
    pub pixels: i128,
}

impl Scale {
    fn step(self, closer: bool) -> Self {
        let grow = |n: i128| (n * 5 / 4).max(n + 1);
        let shrink = |n: i128| ((n * 4 + 4) / 5).min(n - 1);
        match (closer, self.cells, self.pixels) {
            (true, 1, pixels) => Self { cells: 1, pixels: grow(pixels).min(MAX_PIXELS_PER_CELL) },
            (true, cells, _) => Self { cells: shrink(cells), pixels: 1 },
            (false, cells, 1) => Self { cells: grow(cells).min(MAX_CELLS_PER_PIXEL), pixels: 1 },
            (false, _, pixels) => Self { cells: 1, pixels: shrink(pixels) },
        }
    }

    /// The nearest scale to this many pixels for a cell.
    fn near(pixels_per_cell: f64) -> Self {
        Self {
            cells: (pixels_per_cell.recip().round() as i128).clamp(1, MAX_CELLS_PER_PIXEL),
            pixels: (pixels_per_cell.round() as i128).clamp(1, MAX_PIXELS_PER_CELL),
        }
    }

    fn to_fixed(self, pixels: f64) -> i128 {
        (pixels * CELL as f64) as i128 * self.cells / self.pixels
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct Camera {
    /// The fixed-point position at the middle of the screen.
    pub(super) centre: [i128; 2],
    /// The blocks begin this many cells past the multiples of their side. On a screen that is 0.
    block_offset: [i128; 2],
    pub(super) scale: Scale,
    pub(super) screen: [u32; 2],
    pub(crate) tiling: Tiling,
}

impl Camera {
    /// A camera that looks at the origin. `screen` is the width and the height in pixels.
    pub fn new(screen: [u32; 2]) -> Self {
        let scale = Scale { cells: 1, pixels: USUAL_PIXELS_PER_CELL.into() };
        let screen = screen.map(|side| side.max(1));
        Self { centre: [0, 0], block_offset: [0, 0], scale, screen, tiling: Tiling::Square }
    }

    /// The camera that has one pixel for each of these blocks.
    pub(crate) fn of_viewport(viewport: Viewport) -> Self {
        Self::new([1, 1]).around_at(
            viewport.rect(),
            Scale { cells: viewport.block.into(), pixels: 1 },
            false,
        )
    }

    /// The same camera for the shape of a rule's cells.
    pub fn for_rule(self, rule: &crate::Rule) -> Self {
        Self { tiling: rule.tiling(), ..self }
    }

    /// A camera whose screen is just large enough for `rect` at this scale. With `closes_grid`, it has
    /// one more pixel each way for the last grid lines.
    pub fn around(self, rect: Rect, pixels_per_cell: f64, closes_grid: bool) -> Self {
        self.around_at(rect, Scale::near(pixels_per_cell), closes_grid)
    }

    pub(super) fn around_at(self, rect: Rect, scale: Scale, closes_grid: bool) -> Self {
        let block_offset = [rect.x, rect.y].map(|at| i128::from(at).rem_euclid(scale.cells));
        let mut camera = Self { scale, block_offset, ..self };
        let extra = u32::from(closes_grid && camera.has_room_for_grid());
        camera.resize(self.tiling.extent_of(rect.width, rect.height).map(|cells| {
            let pixels = ((cells + scale.cells - 1) / scale.cells).saturating_mul(scale.pixels);
            u32::try_from(pixels).unwrap_or(u32::MAX).saturating_add(extra)
        }));
        camera.centre_on(rect);
        if camera.tiling == Tiling::Square {
            let to_the_middle = |axis: usize| {
                i128::from(camera.screen[axis] / 2) * scale.cells * CELL / scale.pixels
            };
            camera.centre = [(0, rect.x), (1, rect.y)]
                .map(|(axis, at)| i128::from(at) * CELL + to_the_middle(axis));
        }
        camera
    }

    /// The same view on a part of the screen, which has these margins at its left, top, right and bottom.
    pub fn cropped(mut self, [left, top, right, bottom]: [u32; 4]) -> Self {
        let [width, height] = self.screen;
        self.resize([width.saturating_sub(left + right), height.saturating_sub(top + bottom)]);
        let way = |whole: u32, margin: u32, part: u32| {
            f64::from(whole / 2) - f64::from(margin + part / 2)
        };
        self.pan([way(width, left, self.screen[0]), way(height, top, self.screen[1])]);
        self
    }

    /// The camera that sees the same once the cells have moved by this fixed-point distance.
    pub(super) fn moved(self, way: [i128; 2]) -> Self {
        let offset = |axis: usize| self.block_offset[axis] + way[axis].div_euclid(CELL);
        let limit = 2 * i128::from(COORDINATE_LIMIT) * CELL;
        Self {
            centre: [0, 1].map(|axis| (self.centre[axis] + way[axis]).clamp(-limit, limit)),
            block_offset: [0, 1].map(|axis| offset(axis).rem_euclid(self.scale.cells)),
            ..self
        }
    }

    pub fn pixels_per_cell(&self) -> f64 {
        self.scale.pixels as f64 / self.scale.cells as f64
    }

    /// Zooms to the nearest scale, about the middle of the screen.
    pub fn set_pixels_per_cell(&mut self, pixels_per_cell: f64) {
        self.scale = Scale::near(pixels_per_cell);
    }

    pub fn has_room_for_grid(&self) -> bool {
        self.scale.pixels >= MIN_PIXELS_PER_CELL_FOR_GRID
    }

    /// The shape in which a cell is drawn.
    pub(super) fn shape(&self) -> Tiling {
        if self.scale.pixels >= MIN_PIXELS_PER_SHAPE { self.tiling } else { Tiling::Square }
    }

    pub fn screen(&self) -> [u32; 2] {
        self.screen
    }

    pub fn resize(&mut self, screen: [u32; 2]) {
        self.screen = screen.map(|side| side.max(1));
    }

    /// Shows all of `rect`, with a few pixels around it for the board's edge.
    #[cfg(feature = "test-hooks")]
    pub fn fit(&mut self, rect: Rect) {
        self.fit_up_to(rect, USUAL_PIXELS_PER_CELL);
    }

    pub fn fit_up_to(&mut self, rect: Rect, max_pixels_per_cell: u32) {
        let room = self.screen.map(|side| i128::from(side.saturating_sub(6).max(1)));
        let sides = self.tiling.extent_of(rect.width, rect.height);
        let cells = [0, 1].map(|axis| (sides[axis] + room[axis] - 1) / room[axis]);
        let pixels = [0, 1].map(|axis| room[axis] / sides[axis]);
        self.scale = Scale {
            cells: cells[0].max(cells[1]).min(MAX_CELLS_PER_PIXEL),
            pixels: pixels[0].min(pixels[1]).min(max_pixels_per_cell.into()).max(1),
        };
        self.block_offset = [0, 0];
        self.centre_on(rect);
    }

    pub fn centre_on(&mut self, rect: Rect) {
        let middle = |start: i64, side: u64| i128::from(start) * CELL + i128::from(side) * CELL / 2;
        self.centre = [middle(rect.x, rect.width), middle(rect.y, rect.height)];
    }

    /// Moves the board across the screen by this many pixels.
    pub fn pan(&mut self, pixels: [f64; 2]) {
        let pixels = self.tiling.on_squares(pixels);
        let half_screen = self.scale.to_fixed(f64::from(self.screen[0].max(self.screen[1]) / 2));
        let limit = i128::from(COORDINATE_LIMIT) * CELL + half_screen;
        let moved = |axis: usize| self.centre[axis] - self.scale.to_fixed(pixels[axis]);
        self.centre = [0, 1].map(|axis| moved(axis).clamp(-limit, limit));
    }

    /// Zooms in by positive steps and out by negative ones. What is under `pixel` stays there.
    pub fn zoom(&mut self, steps: i32, pixel: [f64; 2]) {
        let from_middle = [0, 1].map(|axis| pixel[axis] - f64::from(self.screen[axis] / 2));
        self.pan(from_middle.map(|distance| -distance));
        self.scale = (0..steps.unsigned_abs()).fold(self.scale, |scale, _| scale.step(steps > 0));
        self.pan(from_middle);
    }

    /// Applies a change of the lattice to a position on the screen.
    fn about_middle(&self, pixel: [f64; 2], change: fn(Tiling, [f64; 2]) -> [f64; 2]) -> [f64; 2] {
        let middle = self.screen.map(|side| f64::from(side / 2));
        let changed = change(self.tiling, [0, 1].map(|axis| pixel[axis] - middle[axis]));
        [0, 1].map(|axis| middle[axis] + changed[axis])
    }

    /// The square pixel at a pixel's centre.
    fn square_pixel(&self, pixel: [f64; 2]) -> [f64; 2] {
        self.about_middle(pixel.map(|at| at.floor() + 0.5), Tiling::on_squares)
    }

    /// The screen's top-left square pixel, counted from the pixel at which block (0, 0) begins.
    pub(super) fn first_pixel(&self) -> [i128; 2] {
        let Scale { cells, pixels } = self.scale;
        [0, 1].map(|axis| {
            let centre = self.centre[axis] - self.block_offset[axis] * CELL;
            let middle = (centre * pixels + cells * CELL / 2).div_euclid(cells * CELL);
            middle - i128::from(self.screen[axis] / 2)
        })
    }

    /// Returns the first cell of a block near the screen's corner, and a function that says how many blocks from that
    /// one a pixel lies. The function is fast, since it needs no wide numbers.
    pub(super) fn locator(&self) -> ([i128; 2], impl Fn([f64; 2]) -> [i64; 2]) {
        let (first, Scale { cells, pixels }) = (self.first_pixel(), self.scale);
        // An even block keeps the triangles the right way up.
        let phase = first.map(|pixel| pixel.rem_euclid(2 * pixels));
        let corner = [0, 1]
            .map(|axis| (first[axis] - phase[axis]) / pixels * cells + self.block_offset[axis]);
        let (phase, side, shape) = (phase.map(|it| it as f64), pixels as f64, self.shape());
        let locate = move |pixel| {
            let square = self.square_pixel(pixel);
            shape.cell_at([0, 1].map(|axis| (square[axis] + phase[axis]) / side))
        };
        (corner, locate)
    }

    /// The cell under a pixel, which may lie off the screen.
    pub fn cell_at(&self, pixel: [f64; 2]) -> Point {
        let ((corner, locate), cells) = (self.locator(), self.scale.cells);
        let block = locate(pixel);
        let [x, y] = [0, 1].map(|axis| {
            let cell = corner[axis] + i128::from(block[axis]) * cells + cells / 2;
            cell.clamp((-COORDINATE_LIMIT).into(), (COORDINATE_LIMIT - 1).into()) as i64
        });
        Point::new(x, y)
    }

    /// Where a cell's top-left corner is, which may be far off the screen.
    #[cfg(any(test, feature = "test-hooks"))]
    pub fn pixel_of(&self, cell: Point) -> [f64; 2] {
        self.about_middle(self.square_pixel_of(cell), Tiling::on_the_screen)
    }

    /// The corners of the square, hexagon or triangle of one cell on the screen, clockwise.
    pub fn outline_of(&self, cell: Point) -> Vec<[f64; 2]> {
        if self.shape() == Tiling::Square {
            return self.corners_of(Rect::of_cell(cell)).into();
        }
        let (start, side) = (self.square_pixel_of(cell), self.scale.pixels as f64);
        let on_the_screen = |way: &[f64; 2]| {
            let square = [0, 1].map(|axis| start[axis] + (way[axis] + 0.5) * side);
            self.about_middle(square, Tiling::on_the_screen)
        };
        self.tiling.corners((cell.x + cell.y) % 2 == 0).iter().map(on_the_screen).collect()
    }

    /// The corners of a rectangle on the screen, clockwise. The shape is at least a pixel wide and
    /// high, and is cut off well beyond the screen so that it loses no precision.
    pub fn corners_of(&self, rect: Rect) -> [[f64; 2]; 4] {
        let far = 3.0 * f64::from(self.screen[0].max(self.screen[1]));
        let [[left, top], [right, bottom]] = [(rect.x, rect.y), (rect.right(), rect.bottom())]
            .map(|(x, y)| self.square_pixel_of(Point::new(x, y)).map(|at| at.clamp(-far, far)));
        let (right, bottom) = (right.max(left + 1.0), bottom.max(top + 1.0));
        [[left, top], [right, top], [right, bottom], [left, bottom]]
            .map(|corner| self.about_middle(corner, Tiling::on_the_screen))
    }

    fn square_pixel_of(&self, cell: Point) -> [f64; 2] {
        let (first, Scale { cells, pixels }) = (self.first_pixel(), self.scale);
        [(0, cell.x), (1, cell.y)].map(|(axis, at)| {
            let cell = i128::from(at) - self.block_offset[axis];
            (cell * pixels - first[axis] * cells) as f64 / cells as f64
        })
    }

    /// The viewport that fills the screen, cut off at the coordinate limit.
    pub fn viewport(&self) -> Viewport {
        let (first, Scale { cells, pixels }) = (self.first_pixel(), self.scale);
        let furthest = i128::from(COORDINATE_LIMIT) / cells + 1;
        // A hexagon or a triangle reaches a little beyond its cell's square.
        let reach = i128::from(self.shape() != Tiling::Square);
        let [start, end] =
            [([0; 2], -reach), (self.screen.map(|side| side - 1), reach)].map(|(pixel, extra)| {
                let square = self.square_pixel(pixel.map(f64::from));
                let block =
                    |axis: usize| (first[axis] + square[axis].floor() as i128).div_euclid(pixels);
                [0, 1].map(|axis| (block(axis) + extra).clamp(-furthest, furthest))
            });
        let [x, y] = [0, 1].map(|axis| (start[axis] * cells + self.block_offset[axis]) as i64);
        let [columns, rows] = [0, 1].map(|axis| (end[axis] - start[axis] + 1) as u32);
        Viewport { corner: Point::new(x, y), block: cells as u64, columns, rows }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fitted_rectangle_is_on_screen_and_not_tiny() {
        for rect in [
            Rect::EVERYTHING,
            Rect::centred(65536, 65536),
            Rect::new(1 << 55, -9, 300, 7),
            Rect::centred(19, 1201),
        ] {
            let mut camera = Camera::new([800, 601]);
            camera.fit(rect);
            let seen = camera.viewport().rect();
            assert_eq!(seen.union(rect), seen);
            assert!(seen.width <= 2 * rect.width || seen.height <= 2 * rect.height, "{seen:?}");
        }
    }

    #[test]
    fn zooming_far_out_and_back_keeps_the_cell_under_the_pointer() {
        let (mut camera, pointer) = (Camera::new([800, 600]), [123.0, 557.0]);
        camera.fit(Rect::new(1 << 55, -1 << 50, 11, 11));
        let cell = camera.cell_at(pointer);
        camera.zoom(-500, pointer);
        assert_eq!(camera.scale.cells, MAX_CELLS_PER_PIXEL);
        camera.zoom(500, pointer);
        assert_eq!((camera.scale.pixels, camera.cell_at(pointer)), (MAX_PIXELS_PER_CELL, cell));
    }

    #[test]
    fn a_hexagon_touches_its_six_neighbours_and_no_others() {
        let mut camera = Camera { tiling: Tiling::Hexagonal, ..Camera::new([90, 70]) };
        camera.fit(Rect::new(-1 << 55, 1 << 40, 2, 2));
        let mut touching = std::collections::BTreeSet::new();
        for (x, y) in (0..90).flat_map(|x| (0..70).map(move |y| (f64::from(x), f64::from(y)))) {
            let cell = camera.cell_at([x, y]);
            assert!(camera.viewport().rect().contains(cell));
            let others = [[x + 1.0, y], [x, y + 1.0]].map(|pixel| camera.cell_at(pixel));
            touching.extend(others.map(|other| (other.x - cell.x, other.y - cell.y)));
        }
        let wanted = [(-1, -1), (0, -1), (0, 0), (0, 1), (1, 0), (1, 1)];
        assert!(
            touching.iter().all(|it| wanted.contains(it)) && touching.len() > 3,
            "{touching:?}"
        );
    }

    #[test]
    fn a_camera_around_a_rectangle_shows_exactly_that() {
        for (rect, scale) in [
            (Rect::new(-7, 1 << 58, 5, 4), 3.0),
            (Rect::new(3, -9, 1, 7), 1.0),
            (Rect::new(-13, 6, 20, 8), 0.25),
        ] {
            assert_eq!(Camera::new([1, 1]).around(rect, scale, false).viewport().rect(), rect);
        }
    }

    #[test]
    fn the_board_follows_a_drag() {
        let mut camera = Camera::new([800, 600]);
        let cell = camera.cell_at([10.0, 10.0]);
        camera.pan([333.0, -77.0]);
        assert_eq!(camera.cell_at([343.0, -67.0]), cell);
        assert_eq!(camera.cell_at(camera.pixel_of(cell)), cell);
    }
}
