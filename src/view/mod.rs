//! Showing a board, on the screen or in a file.
//!
//! An engine does not hand over its cells to be shown. It is asked for a *picture*: a grid of
//! square *blocks* of cells, with the number of live cells in each. A *viewport* says which blocks
//! those are. So a frame costs the same memory for a board of any size.
//!
//! A [`Camera`] chooses the viewport, and says which block each pixel shows. A [`Look`] chooses the colours, and what
//! else is drawn. The [`Renderer`] then colours the picture on the GPU, for a screen. The [`Raster`] does the same on
//! the CPU, for all else, and gives an [`Image`], which is pixels.
//!
//! For a file, a [`Framing`] says where the camera stands and how it moves. A [`Scene`] draws each frame of a run
//! accordingly, and a [`Recorder`] saves them.

#![cfg_attr(
    not(feature = "window"),
    allow(dead_code, unused_imports, reason = "only the window uses it all")
)]

#[cfg(any(feature = "panels", feature = "test-hooks"))]
mod activity;
mod camera;
mod framing;
mod gif_file;
mod image;
mod lattice;
mod look;
mod motion;
mod palette;
mod raster;
mod recorder;
#[cfg(any(feature = "panels", feature = "test-hooks"))]
mod renderer;
mod scene;
pub mod script;
mod sprites;
mod svg;
mod theme;
mod video;

pub use camera::Camera;
pub use framing::Framing;
#[cfg(any(test, feature = "test-hooks"))]
pub use gif_file::frames_of;
pub use image::{Image, check_named, has_extension};
pub use look::Look;
pub use motion::{Pose, ship_of};
pub use raster::{Raster, blocks_of};
pub use recorder::Recorder;
#[cfg(any(feature = "panels", feature = "test-hooks"))]
pub use renderer::Renderer;
pub use scene::{PICTURES_TO_AGE, Scene, check_picture_path, is_picture};
pub use theme::Theme;

/// The sources of all shaders that draw a picture, for the tests that compile them.
#[cfg(feature = "test-hooks")]
pub fn drawing_shaders() -> Vec<String> {
    renderer::all_shaders().chain([activity::SHADER.into()]).collect()
}
