//! Showing a board: the camera, and the render pass that colours an engine's picture.

mod camera;
mod look;
mod renderer;
mod trails;

pub use camera::Camera;
pub use look::{Look, Theme};
pub use renderer::Renderer;
