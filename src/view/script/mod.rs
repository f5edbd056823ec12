//! What a pattern's LifeViewer script says about showing it.
//!
//! A script is a row of *waypoints*. The first is the start, and each `T` or `PAUSE` begins another, which the camera
//! reaches at that generation or after that time. `read.rs` reads the commands, and `flight.rs` moves the camera.

mod flight;
mod read;
#[cfg(test)]
mod tests;

pub use flight::{Home, ScriptTime};

use super::look::ColourChanges;
use super::{Look, Theme};

#[derive(Clone, Debug, PartialEq)]
pub struct Script {
    /// There is always one at least, and their ages never fall.
    waypoints: Vec<Waypoint>,
    /// The cells that each edge of the pattern moves in a generation: the eastern, southern, western and northern one.
    track: Option<[f64; 4]>,
    /// How far the pattern lies right of and below the place from which the script's positions count.
    offset: [f64; 2],
    /// After this many generations the run starts again.
    pub loop_after: Option<u128>,
    pub stop_after: Option<u128>,
    pub starts_running: bool,
    pub labels: Vec<Label>,
    bold_every: Option<u8>,
    changes: ColourChanges,
    pub embedding: Embedding,
    /// The commands that are not obeyed, each named once.
    pub passed_over: Vec<String>,
}

/// What only a viewer in a web page obeys. Lengths are in CSS pixels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Embedding {
    pub size: [Option<f64>; 2],
    pub popup_size: [Option<f64>; 2],
    pub title: Option<String>,
    /// The viewer is small until it is clicked, and then grows or else opens a pop-up.
    pub is_a_thumbnail: bool,
    pub launches_a_popup: bool,
    pub thumbnail_divisor: Option<f64>,
    pub has_no_controls: bool,
    pub has_no_step_back: bool,
    pub is_view_only: bool,
}

/// A waypoint has whatever it does not set from the one before, but for its pause and its text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Waypoint {
    /// The generations from the start.
    age: u128,
    seconds: f64,
    /// The cells from the pattern's middle to the view's.
    position: [Option<f64>; 2],
    /// The points that a cell takes on the screen.
    zoom: Option<f64>,
    /// The degrees by which a viewer turns the board clockwise.
    angle: f64,
    pub fits: bool,
    /// Whether x, y and the zoom change at a steady rate on the way here, and do not ease in and out.
    is_linear: [bool; 3],
    pub steps_per_second: Option<f64>,
    pub stride: Option<u128>,
    /// The theme, and whether it shows where cells have been.
    theme: Option<(Theme, bool)>,
    grid: Option<bool>,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    /// The cell under the middle of the text, counted from the pattern's top-left one.
    pub position: [f64; 2],
    /// The zoom at which the text has its `size` in points.
    zoom: f64,
    size: f64,
    pub text: String,
}

impl Label {
    /// The size of its text at a zoom, unless that is too far from its own for it to be shown.
    pub fn size_at(&self, points_per_cell: f64) -> Option<f64> {
        let factor = points_per_cell / self.zoom;
        (0.25..=8.0)
            .contains(&factor)
            .then(|| (self.size * factor).clamp(0.6 * self.size, 2.0 * self.size))
    }
}

impl Default for Script {
    fn default() -> Self {
        Self {
            waypoints: vec![Waypoint::default()],
            track: None,
            offset: [0.0; 2],
            loop_after: None,
            stop_after: None,
            starts_running: false,
            labels: Vec::new(),
            bold_every: None,
            changes: ColourChanges::default(),
            embedding: Embedding::default(),
            passed_over: Vec::new(),
        }
    }
}

impl Script {
    /// `usual` with all that the script changes of it at this time.
    pub fn look_at(&self, time: ScriptTime, usual: Look) -> Look {
        let waypoint = self.waypoint_at(time);
        let (theme, has_trails) = waypoint.theme.unwrap_or((usual.theme, usual.trails));
        // The script's own colours are those of its first theme, and another theme takes their place.
        let has_its_first_theme = waypoint.theme == self.waypoints[0].theme;
        let changes = if has_its_first_theme { self.changes } else { ColourChanges::default() };
        Look {
            theme,
            trails: changes.trail.map_or(has_trails, |trail| Some(trail) != changes.states[0]),
            grid: waypoint.grid.unwrap_or(usual.grid),
            bold_every: self.bold_every.unwrap_or(usual.bold_every),
            changes,
            ..usual
        }
    }
}
