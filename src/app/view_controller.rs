//! A front's camera, with the ways in which keys, resizes and the app move it.

use crate::Rect;
use crate::view::Camera;

/// An arrow key pans by this part of the screen.
const ARROW_STEP: f64 = 0.1;

pub struct ViewController {
    pub camera: Camera,
    /// The pixels at the top and at the bottom that panels cover.
    covered: [u32; 2],
    /// The last fitted rectangle and its camera. Until the user moves that, a resize fits again.
    fitted: Option<(Rect, Camera)>,
}

impl ViewController {
    pub fn new(screen: [u32; 2]) -> Self {
        Self { camera: Camera::new(screen), covered: [0; 2], fitted: None }
    }

    pub fn fit(&mut self, rect: Rect) {
        let ([width, height], [top, bottom]) = (self.camera.screen(), self.covered);
        self.camera.resize([width, height.saturating_sub(top + bottom)]);
        self.camera.fit(rect);
        self.camera.resize([width, height]);
        self.camera.pan([0.0, ((f64::from(top) - f64::from(bottom)) / 2.0).round()]);
        self.fitted = Some((rect, self.camera));
    }

    pub fn resize(&mut self, screen: [u32; 2], covered: [u32; 2]) {
        let untouched = self.fitted.filter(|&(_, camera)| camera == self.camera);
        self.camera.resize(screen);
        self.covered = covered;
        untouched.into_iter().for_each(|(rect, _)| self.fit(rect));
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
