//! Showing a board: the camera, and the render pass that colours an engine's picture.

mod camera;
mod renderer;

pub use camera::Camera;
pub use renderer::Renderer;
