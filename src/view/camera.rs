//! Which cells are on the screen.
//!
//! A pixel is always a whole number of cells, or a cell a whole number of pixels, so the picture is
//! crisp at every scale. Positions are fixed-point, so they stay exact far from the origin.

use crate::engine::picture::Viewport;
use crate::space::{COORDINATE_LIMIT, Point, Rect};

/// One cell in fixed-point units.
const CELL: i128 = 1 << 20;
const MOST_PIXELS_PER_CELL: i128 = 128;
/// Fitting the view to a tiny pattern zooms in no further than this, which leaves it room to move.
const MOST_PIXELS_PER_CELL_IN_FIT: i128 = 16;
/// At this scale the whole plane is a few dozen pixels wide.
const MOST_CELLS_PER_PIXEL: i128 = 1 << 56;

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
            (true, 1, pixels) => Self { cells: 1, pixels: grow(pixels).min(MOST_PIXELS_PER_CELL) },
            (true, cells, _) => Self { cells: shrink(cells), pixels: 1 },
            (false, cells, 1) => Self { cells: grow(cells).min(MOST_CELLS_PER_PIXEL), pixels: 1 },
            (false, _, pixels) => Self { cells: 1, pixels: shrink(pixels) },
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
}

impl Camera {
    /// A camera that looks at the origin. `screen` is the width and the height in pixels.
    pub fn new(screen: [u32; 2]) -> Self {
        let scale = Scale { cells: 1, pixels: MOST_PIXELS_PER_CELL_IN_FIT };
        Self { centre: [0, 0], scale, screen: screen.map(|side| side.max(1)) }
    }

    pub fn screen(&self) -> [u32; 2] {
        self.screen
    }

    pub fn resize(&mut self, screen: [u32; 2]) {
        self.screen = screen.map(|side| side.max(1));
    }

    /// Shows all of `rect`, with a few pixels around it for the board's edge.
    pub fn fit(&mut self, rect: Rect) {
        let room = self.screen.map(|side| i128::from(side.saturating_sub(6).max(1)));
        let sides = [rect.width, rect.height].map(|side| i128::from(side.max(1)));
        let cells = [0, 1].map(|axis| (sides[axis] + room[axis] - 1) / room[axis]);
        let pixels = [0, 1].map(|axis| room[axis] / sides[axis]);
        self.scale = Scale {
            cells: cells[0].max(cells[1]).min(MOST_CELLS_PER_PIXEL),
            pixels: pixels[0].min(pixels[1]).clamp(1, MOST_PIXELS_PER_CELL_IN_FIT),
        };
        let corner = [rect.x, rect.y].map(i128::from);
        self.centre = [0, 1].map(|axis| corner[axis] * CELL + sides[axis] * CELL / 2);
    }

    /// Moves the board across the screen by this many pixels.
    pub fn pan(&mut self, pixels: [f64; 2]) {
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

    /// The screen's top-left pixel, counted from the pixel at which cell (0, 0) begins.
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
        let [x, y] = [0, 1].map(|axis| {
            let cell = ((first[axis] + pixel[axis].floor() as i128) * cells + cells / 2)
                .div_euclid(pixels);
            cell.clamp((-COORDINATE_LIMIT).into(), (COORDINATE_LIMIT - 1).into()) as i64
        });
        Point::new(x, y)
    }

    /// Where a cell's top-left corner is, which may be far off the screen.
    pub fn pixel_of(&self, cell: Point) -> [f64; 2] {
        let (first, Scale { cells, pixels }) = (self.first_pixel(), self.scale);
        [(0, cell.x), (1, cell.y)]
            .map(|(axis, at)| (i128::from(at) * pixels - first[axis] * cells) as f64 / cells as f64)
    }

    /// The viewport that fills the screen, cut off at the coordinate limit.
    pub fn viewport(&self) -> Viewport {
        let (first, Scale { cells, pixels }) = (self.first_pixel(), self.scale);
        let furthest = i128::from(COORDINATE_LIMIT) / cells + 1;
        let block_at = |axis: usize, pixel: u32| {
            (first[axis] + i128::from(pixel)).div_euclid(pixels).clamp(-furthest, furthest)
        };
        let [x, y] = [0, 1].map(|axis| (block_at(axis, 0) * cells) as i64);
        let [columns, rows] = [0, 1]
            .map(|axis| (block_at(axis, self.screen[axis] - 1) - block_at(axis, 0) + 1) as u32);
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
        assert_eq!(camera.scale.cells, MOST_CELLS_PER_PIXEL);
        camera.zoom(500, pointer);
        assert_eq!((camera.scale.pixels, camera.cell_at(pointer)), (MOST_PIXELS_PER_CELL, cell));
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
