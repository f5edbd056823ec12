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

#[cfg(any(feature = "panels", feature = "test-hooks"))]
mod activity;
#[cfg(any(feature = "app", feature = "test-hooks"))]
#[cfg_attr(not(feature = "panels"), allow(dead_code, reason = "a terminal needs no pixels"))]
mod camera;
mod framing;
mod image;
mod look;
mod palette;
#[cfg(feature = "app")]
mod raster;
mod recorder;
#[cfg(any(feature = "panels", feature = "test-hooks"))]
mod renderer;

#[cfg(any(feature = "app", feature = "test-hooks"))]
pub use camera::Camera;
pub use framing::Framing;
pub use image::Image;
#[cfg(any(feature = "cli", feature = "app"))]
pub use image::{check_named, has_extension};
#[cfg(any(feature = "app", feature = "test-hooks"))]
pub use look::Look;
pub use look::Theme;
#[cfg(feature = "app")]
pub use raster::Raster;
pub use recorder::Recorder;
#[cfg(any(feature = "panels", feature = "test-hooks"))]
pub use renderer::Renderer;

/// The sources of all shaders that draw a picture, for the tests that compile them.
#[cfg(feature = "test-hooks")]
pub fn drawing_shaders() -> Vec<String> {
    renderer::all_shaders().chain([activity::SHADER.into()]).collect()
}
