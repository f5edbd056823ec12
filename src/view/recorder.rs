//! A run as an animated GIF, as a video, or as numbered PNG files.

use super::gif_file::GifFile;
use super::video::{VideoFile, check_for_ffmpeg, is_video};
use super::{Framing, Image, Scene, has_extension};
use crate::error::{Error, Result};
use crate::format::atomic;
use crate::runtime::IN_A_BROWSER;
use crate::simulation::Simulation;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Makes `run.gif`, `run.mp4` or `run.webm`, or for `run.png` the files `run-00000.png`, `run-00001.png` and so on.
/// A video needs the program ffmpeg. A GIF or a video appears only once it is [finished](Self::finish).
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
    interval: Duration,
    /// These two are made for the first frame.
    scene: Option<Scene>,
    output: Option<Output>,
}

enum Output {
    Gif(GifFile),
    Video(VideoFile),
    /// The number of the next PNG file.
    Numbered(u64),
}

impl Recorder {
    /// Each frame is shown for `interval`, and in a GIF for 20 ms at least. Without a region, every frame
    /// shows that of the first.
    pub fn new(path: impl Into<PathBuf>, framing: Framing, interval: Duration) -> Result<Self> {
        let path = path.into();
        if is_video(&path) && !IN_A_BROWSER {
            check_for_ffmpeg().map_err(|error| error.at(path.display()))?;
        } else if !has_extension(&path, "gif") && !has_extension(&path, "png") {
            let fault = match IN_A_BROWSER {
                true => "an animation's name must end in .gif",
                false => "a recording's name must end in .gif, .mp4, .webm or .png",
            };
            return Err(Error::bad_input(fault).at(path.display()));
        }
        atomic::check_early(&path)?;
        Ok(Self { path, framing, interval, scene: None, output: None })
    }

    /// Adds the board as it is.
    pub fn add(&mut self, simulation: &mut Simulation) -> Result<()> {
        let generation = simulation.generation();
        let image = self
            .scene(simulation)?
            .frame(generation, |it| simulation.picture(it)?.into_blocks())?;
        self.add_image(image)
    }

    fn scene(&mut self, simulation: &mut Simulation) -> Result<&mut Scene> {
        let scene = self.scene.take().map_or_else(|| Scene::new(self.framing, simulation), Ok)?;
        Ok(self.scene.insert(scene))
    }

    pub(crate) fn add_image(&mut self, image: Image) -> Result<()> {
        let (path, interval) = (&self.path, self.interval);
        let located = |error: Error| error.at(path.display());
        let output = match &mut self.output {
            Some(output) => output,
            none if has_extension(path, "png") => none.insert(Output::Numbered(0)),
            none if is_video(path) && !IN_A_BROWSER => none.insert(Output::Video(
                VideoFile::new(path, image.size, interval).map_err(located)?,
            )),
            none => {
                none.insert(Output::Gif(GifFile::new(path, image.size, interval).map_err(located)?))
            }
        };
        match output {
            Output::Gif(gif) => gif.add(image).map_err(located),
            Output::Video(video) => video.add(image).map_err(located),
            Output::Numbered(next) => image.save(&numbered(path, *next)).map(|()| *next += 1),
        }
    }

    /// Completes the GIF or the video, and puts it in its place.
    pub fn finish(self) -> Result<()> {
        let finished = match self.output {
            Some(Output::Gif(gif)) => gif.finish(),
            Some(Output::Video(video)) => video.finish(),
            Some(Output::Numbered(_)) | None => Ok(()),
        };
        finished.map_err(|error| error.at(self.path.display()))
    }
}

impl std::fmt::Debug for Recorder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Recorder").field("path", &self.path).finish_non_exhaustive()
    }
}

fn numbered(path: &Path, frame: u64) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{frame:05}.png"));
    path.with_file_name(name)
}
