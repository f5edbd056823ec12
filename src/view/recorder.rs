//! A run as an animated GIF, or as numbered PNG files.

use super::image::has_extension;
use super::{Framing, Image};
use crate::error::{Error, Result};
use crate::format::{atomic, unwritable};
use crate::simulation::Simulation;
use std::io::BufWriter;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The shortest time for a frame. Browsers slow down a GIF whose frames are shorter.
const MIN_CENTISECONDS: u128 = 2;

/// Makes `run.gif`, or for `run.png` the files `run-00000.png`, `run-00001.png` and so on.
/// A GIF appears only once it is [finished](Self::finish).
///
/// ```
/// use cellwright::{Framing, Options, Pattern, Recorder, Simulation};
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("pulsar.gif");
///
/// let mut board = Simulation::from_pattern(&Pattern::named("pulsar")?, &Options::new())?;
/// let mut recorder = Recorder::new(path, Framing::new(), std::time::Duration::from_millis(200))?;
/// for _ in 0..3 {
///     recorder.add(&mut board)?;
///     board.advance(1)?;
/// }
/// recorder.finish()?;
/// # Ok::<(), cellwright::Error>(())
/// ```
pub struct Recorder {
    path: PathBuf,
    framing: Framing,
    centiseconds: u16,
    frames: u64,
    gif: Option<gif::Encoder<BufWriter<atomic::NewFile>>>,
}

impl Recorder {
    /// A GIF shows each frame for `interval`, and for 20 ms at least. Without a region, every frame
    /// shows that of the first.
    pub fn new(path: impl Into<PathBuf>, framing: Framing, interval: Duration) -> Result<Self> {
        let path = path.into();
        if !has_extension(&path, "gif") && !has_extension(&path, "png") {
            let error = Error::bad_input("a recording's name must end in .gif or .png");
            return Err(error.at(path.display()));
        }
        atomic::check_early(&path)?;
        let centiseconds = (interval.as_millis() / 10).clamp(MIN_CENTISECONDS, u16::MAX.into());
        Ok(Self { path, framing, centiseconds: centiseconds as u16, frames: 0, gif: None })
    }

    /// Adds the board as it is.
    pub fn add(&mut self, simulation: &mut Simulation) -> Result<()> {
        self.framing = self.framing.around(simulation, None)?;
        self.add_image(&self.framing.draw(simulation)?)
    }

    pub(crate) fn add_image(&mut self, image: &Image) -> Result<()> {
        match has_extension(&self.path, "gif") {
            true => self.add_to_gif(image).map_err(|error| error.at(self.path.display()))?,
            false => image.save(&numbered(&self.path, self.frames))?,
        }
        self.frames += 1;
        Ok(())
    }

    fn add_to_gif(&mut self, image: &Image) -> Result<()> {
        let [width, height] = image.size.map(|side| side as u16);
        let gif = match &mut self.gif {
            Some(gif) => gif,
            none => {
                let file = BufWriter::new(atomic::begin(&self.path)?);
                let mut gif = gif::Encoder::new(file, width, height, &[]).map_err(gif_error)?;
                gif.set_repeat(gif::Repeat::Infinite).map_err(gif_error)?;
                none.insert(gif)
            }
        };
        let frame = match image.indexed() {
            Some((palette, pixels)) => {
                gif::Frame::from_palette_pixels(width, height, pixels, palette, None)
            }
            None => gif::Frame::from_rgb_speed(width, height, &image.pixels, 10),
        };
        gif.write_frame(&gif::Frame { delay: self.centiseconds, ..frame }).map_err(gif_error)
    }

    /// Completes the GIF, and puts it in its place.
    pub fn finish(self) -> Result<()> {
        let Some(gif) = self.gif else { return Ok(()) };
        let commit = |file: BufWriter<atomic::NewFile>| file.into_inner()?.commit();
        let finished = gif.into_inner().map_err(gif_error);
        finished
            .and_then(|file| commit(file).map_err(unwritable))
            .map_err(|error| error.at(self.path.display()))
    }
}

impl std::fmt::Debug for Recorder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Recorder").field("path", &self.path).finish_non_exhaustive()
    }
}

fn gif_error(error: gif::EncodingError) -> Error {
    unwritable(std::io::Error::other(error))
}

fn numbered(path: &Path, frame: u64) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{frame:05}.png"));
    path.with_file_name(name)
}
