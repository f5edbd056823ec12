//! A front's camera, with the ways in which keys, resizes and the app move it.

use super::{Origin, Status};
use crate::Rect;
use crate::rule::Tiling;
use crate::view::Camera;
use crate::view::Pose;
use crate::view::script::Home;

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
    /// Whether the pattern's script moves the camera on from there.
    pub yields_to_the_script: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Zoom {
    Fit,
    /// Close enough to see single cells live.
    ForWatching,
    /// Close enough to hit single cells with the pointer.
    ForDrawing,
    /// As for watching, unless the view shows the cells well already.
    IfOutOfSight,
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
        Self { cells, zoom, yields_to_the_script: false }
    }
}

/// How a front's panels share the screen with the board. Lengths are in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    pub screen: [u32; 2],
    /// What the panels and another board cover at the left, the top, the right and the bottom.
    pub covered: [u32; 4],
    /// What a fit leaves free on each side.
    pub side_margin: u32,
    pub pixels_per_point: f64,
}

impl Layout {
    pub fn without_panels(screen: [u32; 2]) -> Self {
        Self { screen, covered: [0; 4], side_margin: 0, pixels_per_point: 1.0 }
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
        let Layout { screen, side_margin, pixels_per_point, .. } = self.layout;
        if aim.zoom == Zoom::IfOutOfSight && self.shows_well(aim.cells) {
            return;
        }
        let [width, height] = self.uncovered().screen();
        self.camera.resize([width.saturating_sub(2 * side_margin), height]);
        self.camera.fit_up_to(aim.cells, (CLOSEST_FIT * pixels_per_point) as u32);
        let fitted = self.points_per_cell();
        let points_per_cell = match aim.zoom {
            Zoom::ForWatching | Zoom::IfOutOfSight if fitted < 2.0 => Some(5.0),
            Zoom::ForDrawing if fitted < 5.0 => Some(12.0),
            _ => None,
        };
        if let Some(points) = points_per_cell {
            self.camera.set_pixels_per_cell(points * pixels_per_point);
        }
        self.camera.resize(screen);
        self.centre_on(aim.cells);
        let zoom = if aim.zoom == Zoom::IfOutOfSight { Zoom::ForWatching } else { aim.zoom };
        self.aimed = Some((Aim { zoom, ..aim }, self.camera));
    }

    /// Moves the camera as the pattern's script says, unless the person has moved it since it was aimed.
    pub fn follow_script(&mut self, status: &Status) {
        let aimed =
            self.aimed.filter(|&(aim, camera)| aim.yields_to_the_script && camera == self.camera);
        let Some(((aim, _), outline)) =
            aimed.zip(status.outline).filter(|_| status.script.has_a_camera())
        else {
            return;
        };
        self.aim(aim);
        let pose = Pose::at(outline.middle(), self.camera.pixels_per_cell());
        let home = Home { outline, pose, pixels_per_point: self.layout.pixels_per_point };
        status.script.pose_at(status.script_time, home, None).0.put(&mut self.camera);
        self.camera.pan(self.to_the_free_middle());
        self.aimed = Some((aim, self.camera));
    }

    /// Whether these cells take a good part of the view.
    fn shows_well(&self, cells: Rect) -> bool {
        let seen = self.uncovered().viewport().rect();
        seen.intersection(cells).is_some_and(|part| {
            let is_most = part.area() >= seen.area().min(cells.area()) / 2;
            is_most && part.longest_side() >= seen.longest_side() / 16
        })
    }

    /// The pixels from the middle of the screen to that of the part that is left free.
    fn to_the_free_middle(&self) -> [f64; 2] {
        let [left, top, right, bottom] = self.layout.covered.map(f64::from);
        [left - right, top - bottom].map(|pixels| (pixels / 2.0).round())
    }

    /// Puts these cells in the middle of the part of the screen that is left free.
    pub fn centre_on(&mut self, cells: Rect) {
        self.camera.centre_on(cells);
        self.camera.pan(self.to_the_free_middle());
    }

    /// Shows the same cells as another view, in its own part of the screen.
    pub fn match_view(&mut self, other: &Self) {
        let (own, others) = (self.to_the_free_middle(), other.to_the_free_middle());
        let tiling = self.camera.tiling;
        self.camera = other.camera;
        self.camera.pan(others.map(|pixels| -pixels));
        self.camera.tiling = tiling;
        self.camera.pan(own);
    }

    pub fn points_per_cell(&self) -> f64 {
        self.camera.pixels_per_cell() / self.layout.pixels_per_point
    }

    /// The camera for only the part of the screen that the panels leave free.
    pub fn uncovered(&self) -> Camera {
        self.camera.cropped(self.layout.covered)
    }

    /// The pixels of the screen that are this board's: its left, top, right and bottom edges.
    pub fn free_part(&self) -> [u32; 4] {
        let Layout { screen: [width, height], covered: [left, top, right, bottom], .. } =
            self.layout;
        [left, top, width.saturating_sub(right), height.saturating_sub(bottom)]
    }

    /// The camera for this board's columns of the screen, behind the panels too.
    pub fn own_columns(&self) -> Camera {
        let [left, _, right, _] = self.layout.covered;
        self.camera.cropped([left, 0, right, 0])
    }

    pub fn lay_out(&mut self, layout: Layout, tiling: Tiling) {
        let untouched = self.aimed.filter(|&(_, camera)| camera == self.camera);
        let [before, _] = self.to_the_free_middle();
        self.camera.resize(layout.screen);
        (self.layout, self.camera.tiling) = (layout, tiling);
        // What was in the middle stays there when another board takes half of the screen.
        self.camera.pan([self.to_the_free_middle()[0] - before, 0.0]);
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
        let [x, y] = self.camera.screen().map(|side| f64::from(side / 2));
        self.camera.zoom(steps, [x + self.to_the_free_middle()[0], y]);
    }
}

#[test]
fn an_aim_zooms_in_only_where_a_fit_would_be_too_small() {
    let mut view = ViewController::new([1, 1]);
    view.lay_out(
        Layout { pixels_per_point: 2.0, ..Layout::without_panels([1600, 1206]) },
        Tiling::Square,
    );
    for (side, zoom, points_per_cell) in [
        (4800, Zoom::Fit, 0.125),
        (4800, Zoom::ForWatching, 5.0),
        (200, Zoom::ForWatching, 3.0),
        (200, Zoom::ForDrawing, 12.0),
        (3, Zoom::ForDrawing, 16.0),
    ] {
        view.aim(Aim::new(Rect::centred(side, side), zoom));
        assert_eq!(view.points_per_cell(), points_per_cell, "{side}, {zoom:?}");
    }
}

#[test]
fn a_new_soup_moves_the_view_only_if_that_would_not_show_it() {
    let (mut view, soup) = (ViewController::new([800, 600]), Rect::centred(128, 128));
    for (before, stays) in [
        (Rect::centred(20, 20), true),
        (Rect::new(900, 0, 20, 20), false),
        (Rect::centred(1 << 20, 9), false),
    ] {
        view.fit(before);
        let camera = view.camera;
        view.aim(Aim::new(soup, Zoom::IfOutOfSight));
        assert!((view.camera == camera) == stays && view.shows_well(soup), "{before:?}");
    }
}
