//! Where a script has the camera at each time, and when it makes the run wait.

use super::{Script, Waypoint};
use crate::space::Rect;
use crate::view::Pose;
use crate::view::motion::eased;

/// How far a run has come.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ScriptTime {
    /// The generations from the start.
    pub age: u128,
    /// The seconds for which it has waited at that generation.
    pub waited: f64,
}

/// What a script's positions and zooms count from.
#[derive(Clone, Copy, Debug)]
pub struct Home {
    /// The pattern's outline at the start, and the pose that a front would choose for it.
    pub outline: Rect,
    pub pose: Pose,
    pub pixels_per_point: f64,
}

impl Script {
    /// The waypoint that was passed last, the one that comes next, and the share of the way between them.
    fn leg_at(&self, ScriptTime { age, mut waited }: ScriptTime) -> (&Waypoint, &Waypoint, f64) {
        for pair in self.waypoints.windows(2) {
            let (from, to) = (&pair[0], &pair[1]);
            if age < to.age {
                return (from, to, (age - from.age) as f64 / (to.age - from.age) as f64);
            } else if age == to.age && waited < to.seconds {
                return (from, to, waited / to.seconds);
            } else if age == to.age {
                waited -= to.seconds;
            }
        }
        let last = &self.waypoints[self.waypoints.len() - 1];
        (last, last, 1.0)
    }

    /// The waypoint whose pace, look and text hold. That is the one to which the run is on its way.
    pub fn waypoint_at(&self, time: ScriptTime) -> &Waypoint {
        self.leg_at(time).1
    }

    /// The seconds for which the run waits at this age.
    pub fn pause_at(&self, age: u128) -> f64 {
        self.waypoints
            .iter()
            .filter(|waypoint| waypoint.age == age)
            .map(|waypoint| waypoint.seconds)
            .sum()
    }

    /// The next age at which the run must look at the script again.
    pub fn next_waypoint_after(&self, age: u128) -> Option<u128> {
        self.waypoints.iter().map(|waypoint| waypoint.age).find(|&own| own > age)
    }

    /// Whether the script places the camera at all.
    pub fn has_a_camera(&self) -> bool {
        let places = |it: &Waypoint| it.zoom.is_some() || it.position != [None; 2];
        self.track.is_some() || self.waypoints.iter().any(places)
    }

    /// Whether the pose at this time depends on where the live cells are.
    #[cfg(all(feature = "viewer", any(test, target_arch = "wasm32")))]
    pub fn fits_at(&self, time: ScriptTime) -> bool {
        let (from, to, _) = self.leg_at(time);
        from.fits || to.fits
    }

    /// The camera's pose, and its angle in degrees. `fitted` is the pose that shows all live cells now.
    pub fn pose_at(&self, time: ScriptTime, home: Home, fitted: Option<Pose>) -> (Pose, f64) {
        let (from, to, share) = self.leg_at(time);
        let middle = Pose::at(home.outline.middle(), 1.0);
        // Each has x, y and the logarithm of the zoom.
        let [start, end] = [from, to].map(|waypoint| {
            let usual = fitted.filter(|_| waypoint.fits);
            let [x, y] = middle.way_to(usual.unwrap_or(home.pose));
            let own = |axis: usize| {
                waypoint.position[axis].filter(|_| usual.is_none()).map(|at| at - self.offset[axis])
            };
            let zoom =
                waypoint.zoom.filter(|_| usual.is_none()).map(|zoom| zoom * home.pixels_per_point);
            [
                own(0).unwrap_or(x),
                own(1).unwrap_or(y),
                zoom.unwrap_or(usual.unwrap_or(home.pose).pixels_per_cell).ln(),
            ]
        });
        let [x, y, zoom] = [0, 1, 2].map(|part| {
            start[part]
                + (end[part] - start[part]) * if to.is_linear[part] { share } else { eased(share) }
        });
        let [east, south, west, north] =
            self.track.unwrap_or_default().map(|speed| speed * time.age as f64);
        let mut pose = middle.moved([x + (east + west) / 2.0, y + (south + north) / 2.0]);
        // The view widens as the tracked box does.
        let [width, height] = [home.outline.width, home.outline.height].map(|side| side as f64);
        let widening =
            (width + east - west).max(height + south - north) / width.max(height).max(1.0);
        // Rounding keeps a whole zoom whole, and so crisp.
        pose.pixels_per_cell = f64::from((zoom.exp() / widening.max(1.0)) as f32);
        let turn = (to.angle - from.angle + 180.0).rem_euclid(360.0) - 180.0;
        (pose, from.angle + turn * eased(share))
    }
}
