//! A front's camera, with the ways in which keys, resizes and the app move it.

use super::Origin;
use crate::view::Camera;
use crate::{Point, Rect};

/// An arrow key pans by this part of the screen.
const ARROW_STEP: f64 = 0.1;
/// Fitting a tiny pattern zooms in no further than this many points a cell, to leave it room to move.
const CLOSEST_FIT: f64 = 16.0;

/// Where the app wants the camera.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aim {
    /// The cells to fit on the screen, as far as the other fields leave that open.
    pub cells: Rect,
    pub zoom: Zoom,
    /// The cell for the middle of the screen.
    pub centre: Option<Point>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Zoom {
    Fit,
    /// Close enough to see single cells live.
    ForWatching,
    /// Close enough to hit single cells with the pointer.
    ForDrawing,
    PointsPerCell(f64),
}

impl Zoom {
    /// The zoom for the first board. A soup whose size nobody chose is too large to show whole.
    pub fn at_the_start(origin: &Origin, has_a_chosen_size: bool) -> Self {
        match origin {
            Origin::Soup(soup) if soup.cells() == Some(0) || soup.density() == Some(0.0) => {
                Self::ForDrawing
            }
            Origin::Soup(_) if !has_a_chosen_size => Self::ForWatching,
            _ => Self::Fit,
        }
    }
}

impl Aim {
    pub fn new(cells: Rect, zoom: Zoom) -> Self {
        Self { cells, zoom, centre: None }
    }
}

/// How a front's panels share the screen with the board. Lengths are in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    pub screen: [u32; 2],
    /// What the panels cover at the top and at the bottom.
    pub covered: [u32; 2],
    /// What a fit leaves free on each side.
    pub side_margin: u32,
    pub pixels_per_point: f64,
}

impl Layout {
    pub fn without_panels(screen: [u32; 2]) -> Self {
        Self { screen, covered: [0; 2], side_margin: 0, pixels_per_point: 1.0 }
    }
}

pub struct ViewController {
    pub camera: Camera,
    layout: Layout,
    /// The last aim and the camera that it gave. Until the user moves that, a resize aims again.
    aimed: Option<(Aim, Camera)>,
}

impl ViewController {
    pub fn new(screen: [u32; 2]) -> Self {
        Self { camera: Camera::new(screen), layout: Layout::without_panels(screen), aimed: None }
    }

    pub fn fit(&mut self, cells: Rect) {
        self.aim(Aim::new(cells, Zoom::Fit));
    }

    pub fn aim(&mut self, aim: Aim) {
        let Layout {
            screen: [width, height],
            covered: [top, bottom],
            side_margin,
            pixels_per_point,
        } = self.layout;
        self.camera
            .resize([width.saturating_sub(2 * side_margin), height.saturating_sub(top + bottom)]);
        self.camera.fit_up_to(aim.cells, (CLOSEST_FIT * pixels_per_point) as u32);
        let fitted = self.points_per_cell();
        let points_per_cell = match aim.zoom {
            Zoom::ForWatching if fitted < 2.0 => Some(5.0),
            Zoom::ForDrawing if fitted < 5.0 => Some(12.0),
            Zoom::PointsPerCell(points) => Some(points),
            _ => None,
        };
        if let Some(points) = points_per_cell {
            self.camera.set_pixels_per_cell(points * pixels_per_point);
        }
        self.camera.resize([width, height]);
        self.centre_on(aim.centre.map_or(aim.cells, Rect::of_cell));
        self.aimed = Some((aim, self.camera));
    }

    /// Puts these cells in the middle of the part of the screen that the panels leave free.
    pub fn centre_on(&mut self, cells: Rect) {
        let [top, bottom] = self.layout.covered.map(f64::from);
        self.camera.centre_on(cells);
        self.camera.pan([0.0, ((top - bottom) / 2.0).round()]);
    }

    pub fn points_per_cell(&self) -> f64 {
        self.camera.pixels_per_cell() / self.layout.pixels_per_point
    }

    /// The camera for only the part of the screen that the panels leave free.
    pub fn uncovered(&self) -> Camera {
        self.camera.cropped(self.layout.covered)
    }

    pub fn lay_out(&mut self, layout: Layout, is_hexagonal: bool) {
        let untouched = self.aimed.filter(|&(_, camera)| camera == self.camera);
        self.camera.resize(layout.screen);
        (self.layout, self.camera.is_hexagonal) = (layout, is_hexagonal);
        if let Some((aim, _)) = untouched {
            self.aim(aim);
        }
    }

    /// Moves the view by one press of an arrow key.
    pub fn pan(&mut self, direction: [f64; 2]) {
        let [width, height] = self.camera.screen();
        let step = (ARROW_STEP * f64::from(width.min(height))).ceil();
        self.camera.pan(direction.map(|sign| -sign * step));
    }

    pub fn zoom(&mut self, steps: i32) {
        self.camera.zoom(steps, self.camera.screen().map(|side| f64::from(side / 2)));
    }
}

#[test]
fn an_aim_zooms_in_only_where_a_fit_would_be_too_small() {
    let mut view = ViewController::new([1, 1]);
    view.lay_out(Layout { pixels_per_point: 2.0, ..Layout::without_panels([1600, 1206]) }, false);
    for (side, zoom, points_per_cell) in [
        (4800, Zoom::Fit, 0.125),
        (4800, Zoom::ForWatching, 5.0),
        (200, Zoom::ForWatching, 3.0),
        (200, Zoom::ForDrawing, 12.0),
        (3, Zoom::ForDrawing, 16.0),
        (3, Zoom::PointsPerCell(0.25), 0.25),
    ] {
        view.aim(Aim::new(Rect::centred(side, side), zoom));
        assert_eq!(view.points_per_cell(), points_per_cell, "{side}, {zoom:?}");
    }
}
