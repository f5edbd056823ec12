//! Showing a board, on the screen or in a file.
//!
//! An engine does not hand over its cells to be shown. It is asked for a *picture*: a grid of
//! square *blocks* of cells, with the number of live cells in each. A *viewport* says which blocks
//! those are. So a frame costs the same memory for a board of any size.
//!
//! On the screen, a [`Camera`] chooses the viewport, and a [`Renderer`] colours the picture on the
//! GPU, with the options in a [`Look`]. For a file, a [`Framing`] chooses the viewport and colours
//! the picture on the CPU. That gives an [`Image`], which is pixels, and a [`Recorder`] saves one
//! for each frame of a run. A [`Raster`] makes the image that a camera sees, which is what the window
//! exports. All of them take their colours from the *palette* of a [`Theme`].

mod activity;
mod camera;
mod framing;
mod image;
mod look;
mod palette;
mod raster;
mod recorder;
mod renderer;

pub use camera::Camera;
pub use framing::Framing;
pub use image::{Image, check_named, has_extension};
pub use look::{Look, Theme};
pub use raster::Raster;
pub use recorder::Recorder;
pub use renderer::Renderer;

/// The sources of all shaders that draw a picture, for the tests that compile them.
pub fn drawing_shaders() -> Vec<String> {
    renderer::all_shaders().chain([activity::SHADER.into()]).collect()
}
