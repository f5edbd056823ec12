//! Showing a board: the camera, the render pass that colours an engine's picture, and picture files.

mod camera;
mod framing;
mod image;
mod look;
mod palette;
mod recorder;
mod renderer;
mod trails;

pub use camera::Camera;
pub use framing::Framing;
pub use image::{Image, check_named, has_extension};
pub use look::{Look, Theme};
pub use recorder::Recorder;
pub use renderer::Renderer;

/// The sources of all shaders that draw a picture, for the tests that compile them.
pub fn drawing_shaders() -> Vec<String> {
    renderer::all_shaders().chain([trails::SHADER.into()]).collect()
}
