//! How a camera moves during a run.

use super::camera::{CELL, Camera, MAX_CELLS_PER_PIXEL, MAX_PIXELS_PER_CELL, Scale};
use crate::pattern::Pattern;
use crate::space::{COORDINATE_LIMIT, Grid, Point, Rect};

/// A larger pattern, or one of a longer period, is followed by its bounds alone.
const MAX_SHIP_CELLS: u128 = 20_000;
const LONGEST_SHIP_PERIOD: u64 = 2000;

#[derive(Clone, Copy, Debug, Default)]
pub enum Motion {
    #[default]
    Still,
    /// At a steady velocity, from the generation `start` on.
    Drift { start: u128, velocity: Velocity },
    /// To a view of this region, at the last of so many frames.
    Glide { to: Rect, frames: u64 },
}

#[derive(Clone, Copy, Debug)]
pub struct Velocity {
    pub cells: [i64; 2],
    pub generations: u128,
}

impl Velocity {
    /// The fixed-point distance after so many generations, which is exact after each multiple of its own.
    pub(super) fn way_after(self, generations: u128) -> [i128; 2] {
        let whole = (generations / self.generations).min(1 << 64) as i128;
        let part = (generations % self.generations) as f64 / self.generations as f64;
        self.cells.map(|cells| {
            let far = (i128::from(cells) * whole).clamp(i64::MIN.into(), i64::MAX.into());
            far * CELL + (cells as f64 * part * CELL as f64) as i128
        })
    }
}

/// The period and the move of a small pattern that comes back, as it would on the plane.
pub fn ship_of(pattern: &Pattern) -> Option<Velocity> {
    if !(1..=MAX_SHIP_CELLS).contains(&pattern.population()) {
        return None;
    }
    let alone = pattern.clone().assuming_rule(pattern.rule().clone().with_grid(Grid::PLANE));
    // What cannot be identified, such as a pattern that needs its finite grid, can still be followed by its bounds.
    let object = alone.identify(LONGEST_SHIP_PERIOD).ok().flatten();
    object.map(|it| Velocity { cells: it.displacement(), generations: it.period().into() })
}

/// Where a camera looks, at any zoom and not only at its whole ones.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// The fixed-point position at the middle of the screen.
    centre: [i128; 2],
    pub pixels_per_cell: f64,
}

impl Pose {
    pub fn of(camera: &Camera) -> Self {
        Self { centre: camera.centre, pixels_per_cell: camera.pixels_per_cell() }
    }

    /// The pose in which this camera's screen shows all of `rect`.
    pub fn fitting(rect: Rect, mut camera: Camera) -> Self {
        camera.centre_on(rect);
        let extent = camera.tiling.extent_of(rect.width, rect.height);
        let [across, down] =
            [0, 1].map(|axis| f64::from(camera.screen[axis]) / extent[axis] as f64);
        Self { centre: camera.centre, pixels_per_cell: across.min(down) }
    }

    /// The same zoom, so many cells further right and down.
    pub fn moved(self, cells: [f64; 2]) -> Self {
        let limit = 2 * i128::from(COORDINATE_LIMIT) * CELL;
        let moved =
            |axis: usize| self.centre[axis].saturating_add((cells[axis] * CELL as f64) as i128);
        Self { centre: [0, 1].map(|axis| moved(axis).clamp(-limit, limit)), ..self }
    }

    /// The cells from its middle to that of another pose.
    pub fn way_to(self, other: Self) -> [f64; 2] {
        [0, 1].map(|axis| (other.centre[axis] - self.centre[axis]) as f64 / CELL as f64)
    }

    /// The pose that has the top-left corner of a cell in its middle.
    pub fn at(cell: Point, pixels_per_cell: f64) -> Self {
        Self { centre: [cell.x, cell.y].map(|at| i128::from(at) * CELL), pixels_per_cell }
    }

    /// Moves a camera to this pose, at its nearest whole zoom.
    pub fn put(self, camera: &mut Camera) {
        camera.centre = self.centre;
        camera.set_pixels_per_cell(self.pixels_per_cell);
    }

    /// The pose at a share of the way to another. The zoom changes at a steady rate, and the view moves in step with
    /// its width, so that what the closer pose shows stays in sight.
    pub fn towards(self, other: Self, share: f64) -> Self {
        if other.pixels_per_cell > self.pixels_per_cell {
            // Counting from the closer pose keeps that one exact.
            return other.towards(self, 1.0 - share);
        }
        let widening = self.pixels_per_cell / other.pixels_per_cell;
        let so_far = widening.powf(share);
        let moved = if widening > 1.001 { (so_far - 1.0) / (widening - 1.0) } else { share };
        let way = |axis: usize| ((other.centre[axis] - self.centre[axis]) as f64 * moved) as i128;
        Self {
            centre: [0, 1].map(|axis| self.centre[axis] + way(axis)),
            pixels_per_cell: self.pixels_per_cell / so_far,
        }
    }

    /// A camera at the next whole zoom that is closer, whose image can be shrunk to what the screen of `like` would show
    /// in this pose. With it come where that screen's corner lies in the image, and the factor, which is below 2.
    pub fn camera(self, like: &Camera) -> (Camera, [f64; 2], f64) {
        let zoom = self
            .pixels_per_cell
            .clamp((MAX_CELLS_PER_PIXEL as f64).recip(), MAX_PIXELS_PER_CELL as f64);
        let mut camera = Camera::new([1, 1]);
        (camera.tiling, camera.centre) = (like.tiling, self.centre);
        camera.scale = Scale { cells: (zoom.recip() as i128).max(1), pixels: zoom.ceil() as i128 };
        let step = camera.pixels_per_cell() / zoom;
        camera.resize(like.screen.map(|side| (f64::from(side) * step).ceil() as u32 + 4));
        // The camera has rounded the centre to a pixel.
        let (first, Scale { cells, pixels }) = (camera.first_pixel(), camera.scale);
        let rounding = camera.tiling.on_the_screen([0, 1].map(|axis| {
            let middle = first[axis] + i128::from(camera.screen[axis] / 2);
            (self.centre[axis] * pixels - middle * cells * CELL) as f64 / (cells * CELL) as f64
        }));
        let corner = [0, 1].map(|axis| {
            f64::from(camera.screen[axis] / 2) + rounding[axis]
                - f64::from(like.screen[axis] / 2) * step
        });
        (camera, corner, step)
    }
}

/// Starts and ends a move gently.
pub fn eased(share: f64) -> f64 {
    share * share * (3.0 - 2.0 * share)
}

#[test]
fn a_glide_out_to_the_whole_plane_never_loses_its_first_subject() {
    let (screen, subject) = (Camera::new([640, 360]), Rect::new(1 << 50, -1 << 49, 3, 3));
    let [from, to] =
        [subject.grown(5), Rect::centred(1 << 52, 1 << 52)].map(|it| Pose::fitting(it, screen));
    for share in (0..=100).map(|percent| f64::from(percent) / 100.0) {
        let (camera, _, step) = from.towards(to, share).camera(&screen);
        assert!(
            camera.viewport().rect().encloses(subject) && (0.999..2.0).contains(&step),
            "{share}"
        );
        assert_eq!(to.towards(from, 1.0 - share).camera(&screen).0.screen(), camera.screen());
    }
}
