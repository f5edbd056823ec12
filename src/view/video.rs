//! A video, which the user's ffmpeg makes from raw frames.
//!
//! ffmpeg writes to a temporary file, which is copied to its place once it is whole. So a failure leaves nothing behind,
//! and no name that a person has given is among its arguments.

use super::{Image, has_extension};
use crate::error::{Error, Result};
use crate::format::{atomic, plain_text, unwritable};
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::time::Duration;
use tempfile::TempDir;

const SHORTEST_FRAME: Duration = Duration::from_micros(4167);
/// This many frames wait for ffmpeg while the board runs on.
const FRAMES_IN_THE_QUEUE: usize = 2;
/// Players need even sides, and take a large video to have the colours of BT.709.
const FILTERS: &str = "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p";
const MP4_OPTIONS: &str = "-f mp4 -preset veryfast -crf 18 -movflags +faststart";
const WEBM_OPTIONS: &str = "-f webm -deadline realtime -cpu-used 6 -crf 24 -b:v 0";

pub fn is_video(path: &Path) -> bool {
    has_extension(path, "mp4") || has_extension(path, "webm")
}

fn start(command: &mut Command) -> Result<Child> {
    command.spawn().map_err(|error| {
        Error::bad_input(format_args!(
            "a video needs ffmpeg on the PATH, which could not be started ({error}); install it, or make a .gif"
        ))
    })
}

pub fn check_for_ffmpeg() -> Result<()> {
    let mut ffmpeg =
        start(Command::new("ffmpeg").arg("-version").stdin(Stdio::null()).stdout(Stdio::null()))?;
    ffmpeg.wait().map(drop).map_err(unwritable)
}

pub struct VideoFile {
    path: PathBuf,
    ffmpeg: Child,
    /// ffmpeg's input ends when this is dropped.
    frames: Option<SyncSender<Image>>,
    folder: TempDir,
}

impl VideoFile {
    pub fn new(path: &Path, [width, height]: [u32; 2], interval: Duration) -> Result<Self> {
        let folder = tempfile::tempdir().map_err(unwritable)?;
        let rate = interval.max(SHORTEST_FRAME).as_secs_f64().recip();
        let options = if has_extension(path, "mp4") { MP4_OPTIONS } else { WEBM_OPTIONS };
        let arguments = format!(
            "-v error -f rawvideo -pix_fmt rgb0 -s {width}x{height} -framerate {rate} -i - \
             -vf {FILTERS} -colorspace bt709 {options}"
        );
        let mut command = Command::new("ffmpeg");
        command.args(arguments.split(' ')).arg(folder.path().join("video"));
        let log = File::create(folder.path().join("log")).map_err(unwritable)?;
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(log);
        // Ctrl-C ends the run, and ffmpeg must outlive that to finish the frames so far.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut ffmpeg = start(&mut command)?;
        let (frames, queue) = sync_channel::<Image>(FRAMES_IN_THE_QUEUE);
        let mut input = ffmpeg.stdin.take().expect("its input is a pipe");
        std::thread::spawn(move || {
            queue.iter().try_for_each(|it| input.write_all(it.pixels.as_flattened()))
        });
        Ok(Self { path: path.into(), ffmpeg, frames: Some(frames), folder })
    }

    pub fn add(&mut self, image: Image) -> Result<()> {
        match self.frames.as_ref().map(|frames| frames.send(image)) {
            Some(Ok(())) => Ok(()),
            _ => self.wait().and(Err(Error::output("ffmpeg has stopped early"))),
        }
    }

    fn wait(&mut self) -> Result<()> {
        self.frames = None;
        let status = self.ffmpeg.wait().map_err(unwritable)?;
        if status.success() {
            return Ok(());
        }
        let log = std::fs::read(self.folder.path().join("log")).unwrap_or_default();
        let first_line =
            plain_text(String::from_utf8_lossy(&log).lines().next().unwrap_or_default());
        Err(Error::output(format_args!("ffmpeg has failed ({status}): {first_line:.200}")))
    }

    pub fn finish(mut self) -> Result<()> {
        self.wait()?;
        let mut video = File::open(self.folder.path().join("video")).map_err(unwritable)?;
        atomic::replace(&self.path, |file| io::copy(&mut video, file).map(drop).map_err(unwritable))
    }
}

impl Drop for VideoFile {
    fn drop(&mut self) {
        // It has ended already, unless the recording is being given up.
        self.ffmpeg.kill().ok();
        self.ffmpeg.wait().ok();
    }
}
