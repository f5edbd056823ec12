//! Which cells are on the screen.
//!
//! A pixel is always a whole number of cells, or a cell a whole number of pixels, so the picture is
//! crisp at every scale. Positions are fixed-point, so they stay exact far from the origin.
//!
//! A hexagonal rule's board is *sheared* about the middle of the screen: each row lies half a cell
//! further left than the one above, and the rows are closer, so that a cell's six neighbours surround
//! it evenly. A *square pixel* is where a pixel would be without that. `shaders/colour.wgsl` does the
//! same for each pixel.

use crate::engine::picture::Viewport;
use crate::space::{COORDINATE_LIMIT, Point, Rect};

/// One cell in fixed-point units.
const CELL: i128 = 1 << 20;
const MAX_PIXELS_PER_CELL: i128 = 128;
const USUAL_PIXELS_PER_CELL: u32 = 16;
/// At this scale the whole plane is a few dozen pixels wide.
const MAX_CELLS_PER_PIXEL: i128 = 1 << 56;
/// The distance between rows of hexagons, as a share of that between the hexagons of a row.
const ROW_PITCH: f64 = 0.866_025_403_784_438_6;
/// Smaller cells of a hexagonal rule are drawn as parallelograms.
const MIN_PIXELS_PER_HEXAGON: i128 = 3;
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
    centre: [i128; 2],
    pub(super) scale: Scale,
    pub(super) screen: [u32; 2],
    pub is_hexagonal: bool,
}

impl Camera {
    /// A camera that looks at the origin. `screen` is the width and the height in pixels.
    pub fn new(screen: [u32; 2]) -> Self {
        let scale = Scale { cells: 1, pixels: USUAL_PIXELS_PER_CELL.into() };
        Self { centre: [0, 0], scale, screen: screen.map(|side| side.max(1)), is_hexagonal: false }
    }

    /// A camera whose screen is just large enough for `rect` at this scale. With `closes_grid`, it has
    /// one more pixel each way for the last grid lines.
    pub fn around(self, rect: Rect, pixels_per_cell: f64, closes_grid: bool) -> Self {
        let mut camera = Self { scale: Scale::near(pixels_per_cell), ..self };
        let pixels = camera.extent_of(rect).map(|cells| camera.scale.pixels * cells);
        let extra = u32::from(closes_grid && camera.has_room_for_grid());
        let side = |pixels: i128| (pixels as f64 / camera.scale.cells as f64).ceil() as u32;
        camera.resize(pixels.map(|pixels| side(pixels).saturating_add(extra)));
        camera.centre_on(rect);
        if !camera.is_hexagonal {
            camera.pan(camera.pixel_of(Point::new(rect.x, rect.y)).map(|pixel| -pixel));
        }
        camera
    }

    /// The same view on a part of the screen, which has these margins at its top and bottom.
    pub fn cropped(mut self, [top, bottom]: [u32; 2]) -> Self {
        let [width, height] = self.screen;
        self.resize([width, height.saturating_sub(top + bottom)]);
        self.pan([0.0, f64::from(height / 2) - f64::from(top + self.screen[1] / 2)]);
        self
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

    pub fn shows_hexagons(&self) -> bool {
        self.is_hexagonal && self.scale.pixels >= MIN_PIXELS_PER_HEXAGON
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
        let sides = self.extent_of(rect);
        let cells = [0, 1].map(|axis| (sides[axis] + room[axis] - 1) / room[axis]);
        let pixels = [0, 1].map(|axis| room[axis] / sides[axis]);
        self.scale = Scale {
            cells: cells[0].max(cells[1]).min(MAX_CELLS_PER_PIXEL),
            pixels: pixels[0].min(pixels[1]).min(max_pixels_per_cell.into()).max(1),
        };
        self.centre_on(rect);
    }

    /// The width and height that a rectangle takes on the screen, in cells.
    fn extent_of(&self, rect: Rect) -> [i128; 2] {
        let [width, height] = [rect.width, rect.height].map(|side| i128::from(side.max(1)));
        match self.is_hexagonal {
            true => [width + (height + 1) / 2, (height as f64 * ROW_PITCH).ceil() as i128 + 1],
            false => [width, height],
        }
    }

    pub fn centre_on(&mut self, rect: Rect) {
        let middle = |start: i64, side: u64| i128::from(start) * CELL + i128::from(side) * CELL / 2;
        self.centre = [middle(rect.x, rect.width), middle(rect.y, rect.height)];
    }

    /// Moves the board across the screen by this many pixels.
    pub fn pan(&mut self, pixels: [f64; 2]) {
        let pixels = self.unsheared(pixels);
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

    fn sheared(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        if self.is_hexagonal { [x - y / 2.0, y * ROW_PITCH] } else { [x, y] }
    }

    fn unsheared(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        if self.is_hexagonal { [x + y / ROW_PITCH / 2.0, y / ROW_PITCH] } else { [x, y] }
    }

    /// Applies [`sheared`](Self::sheared) or its inverse to a position on the screen.
    fn about_middle(&self, pixel: [f64; 2], change: fn(&Self, [f64; 2]) -> [f64; 2]) -> [f64; 2] {
        let middle = self.screen.map(|side| f64::from(side / 2));
        let changed = change(self, [0, 1].map(|axis| pixel[axis] - middle[axis]));
        [0, 1].map(|axis| middle[axis] + changed[axis])
    }

    /// The square pixel at a pixel's centre.
    fn square_pixel(&self, pixel: [f64; 2]) -> [f64; 2] {
        self.about_middle(pixel.map(|at| at.floor() + 0.5), Self::unsheared)
    }

    /// Moves a square pixel to the centre of its hexagon, which is the nearest centre of a cell.
    fn hexagon_centre(&self, square: [f64; 2]) -> [f64; 2] {
        let (first, side) = (self.first_pixel(), self.scale.pixels as f64);
        let past_a_centre = [0, 1].map(|axis| {
            (square[axis] + (first[axis] % self.scale.pixels) as f64 - side / 2.0).rem_euclid(side)
        });
        let ways = [[0.0, 0.0], [side, 0.0], [0.0, side], [side, side]]
            .map(|centre| [0, 1].map(|axis| centre[axis] - past_a_centre[axis]));
        let length = |way: &[f64; 2]| self.sheared(*way).iter().map(|it| it * it).sum::<f64>();
        let shortest = ways.into_iter().min_by(|a, b| length(a).total_cmp(&length(b)));
        [0, 1].map(|axis| square[axis] + shortest.unwrap_or_default()[axis])
    }

    /// The screen's top-left square pixel, counted from the pixel at which cell (0, 0) begins.
    pub(super) fn first_pixel(&self) -> [i128; 2] {
        let Scale { cells, pixels } = self.scale;
        [0, 1].map(|axis| {
            let middle = (self.centre[axis] * pixels + cells * CELL / 2).div_euclid(cells * CELL);
            middle - i128::from(self.screen[axis] / 2)
        })
    }

    /// The cell under a pixel, which may lie off the screen.
    pub fn cell_at(&self, pixel: [f64; 2]) -> Point {
        let (first, Scale { cells, pixels }) = (self.first_pixel(), self.scale);
        let square = self.square_pixel(pixel);
        let pixel = if self.shows_hexagons() { self.hexagon_centre(square) } else { square };
        let [x, y] = [0, 1].map(|axis| {
            let cell = ((first[axis] + pixel[axis].floor() as i128) * cells + cells / 2)
                .div_euclid(pixels);
            cell.clamp((-COORDINATE_LIMIT).into(), (COORDINATE_LIMIT - 1).into()) as i64
        });
        Point::new(x, y)
    }

    /// Where a cell's top-left corner is, which may be far off the screen.
    pub fn pixel_of(&self, cell: Point) -> [f64; 2] {
        self.about_middle(self.square_pixel_of(cell), Self::sheared)
    }

    /// The corners of a rectangle on the screen, clockwise. The shape is at least a pixel wide and
    /// high, and is cut off well beyond the screen so that it loses no precision.
    pub fn corners_of(&self, rect: Rect) -> [[f64; 2]; 4] {
        let far = 3.0 * f64::from(self.screen[0].max(self.screen[1]));
        let [[left, top], [right, bottom]] = [(rect.x, rect.y), (rect.right(), rect.bottom())]
            .map(|(x, y)| self.square_pixel_of(Point::new(x, y)).map(|at| at.clamp(-far, far)));
        let (right, bottom) = (right.max(left + 1.0), bottom.max(top + 1.0));
        [[left, top], [right, top], [right, bottom], [left, bottom]]
            .map(|corner| self.about_middle(corner, Self::sheared))
    }

    fn square_pixel_of(&self, cell: Point) -> [f64; 2] {
        let (first, Scale { cells, pixels }) = (self.first_pixel(), self.scale);
        [(0, cell.x), (1, cell.y)]
            .map(|(axis, at)| (i128::from(at) * pixels - first[axis] * cells) as f64 / cells as f64)
    }

    /// The viewport that fills the screen, cut off at the coordinate limit.
    pub fn viewport(&self) -> Viewport {
        let (first, Scale { cells, pixels }) = (self.first_pixel(), self.scale);
        let furthest = i128::from(COORDINATE_LIMIT) / cells + 1;
        // A hexagon reaches a little beyond its cell's square.
        let reach = i128::from(self.shows_hexagons());
        let [start, end] =
            [([0; 2], -reach), (self.screen.map(|side| side - 1), reach)].map(|(pixel, extra)| {
                let square = self.square_pixel(pixel.map(f64::from));
                let block =
                    |axis: usize| (first[axis] + square[axis].floor() as i128).div_euclid(pixels);
                [0, 1].map(|axis| (block(axis) + extra).clamp(-furthest, furthest))
            });
        let [x, y] = start.map(|block| (block * cells) as i64);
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
        let mut camera = Camera { is_hexagonal: true, ..Camera::new([90, 70]) };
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
        for (rect, scale) in [(Rect::new(-7, 1 << 58, 5, 4), 3.0), (Rect::new(3, -9, 1, 7), 1.0)] {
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
