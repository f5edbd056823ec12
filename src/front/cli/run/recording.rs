//! The flags that record a run, and how they move the camera.

use super::runner::{Runner, Schedule};
use crate::front::cli::interrupt::Interrupt;
use crate::front::cli::picture;
use crate::front::common::numbers;
use crate::{Framing, Recorder, Rect};
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

const USUAL_FRAMES: u128 = 250;

#[derive(clap::Args)]
#[command(next_help_heading = "Recordings")]
pub struct RecordingFlags {
    /// Record the run as run.gif, as run.mp4 or run.webm through ffmpeg, or for run.png as run-00000.png and so on
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Generations to run before the first frame
    #[arg(long, value_name = "N", value_parser = numbers::count, default_value = "0", requires = "record")]
    pub record_from: u128,
    /// Generations between frames [default: for up to 250 frames]
    #[arg(long, value_name = "N", value_parser = numbers::positive, requires = "record")]
    frame_every: Option<NonZero<u128>>,
    /// About how many frames to make. A glide shows a generation several times if it must
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..), requires = "record", conflicts_with = "frame_every")]
    frames: Option<u32>,
    /// Milliseconds for which each frame is shown
    #[arg(long, value_name = "MS", value_parser = numbers::milliseconds, default_value = "50", requires = "record")]
    interval: Duration,
    /// Move the camera with the pattern. Without -g, record one period of a spaceship, as a loop
    #[arg(long, requires = "record")]
    pub follow: bool,
    /// Glide from the first region to this one, or to all that lives at the end
    #[arg(long, value_name = "X,Y,WxH|all", value_parser = destination, allow_hyphen_values = true)]
    #[arg(requires = "record", conflicts_with = "follow")]
    glide_to: Option<Destination>,
}

#[derive(Clone, Copy)]
enum Destination {
    Region(Rect),
    All,
}

fn destination(text: &str) -> Result<Destination, String> {
    if text == "all" {
        Ok(Destination::All)
    } else {
        picture::region(text).map(Destination::Region)
    }
}

/// A recording that is under way.
pub struct Recording {
    pub recorder: Recorder,
    pub schedule: Schedule,
    /// The frames for each generation of the schedule.
    pub repeats: u128,
}

impl RecordingFlags {
    pub fn recorder(&self, framing: Framing) -> crate::Result<Option<Recorder>> {
        self.record.as_ref().map(|path| Recorder::new(path, framing, self.interval)).transpose()
    }
}

impl Runner<'_> {
    /// Plans the frames up to `last`, for which it may run the board. It gives `None` after an interrupt.
    pub(super) fn start_recording(&mut self, last: u128) -> anyhow::Result<Option<Recording>> {
        let flags = &self.flags.recording;
        let first = self.first.saturating_add(flags.record_from).min(last);
        let every = flags
            .frames
            .and_then(|frames| NonZero::new((last - first).div_ceil((frames - 1).into())));
        let mut schedule = Schedule::new(first..=last, flags.frame_every.or(every), USUAL_FRAMES);
        // The last frame of a loop would be the first again.
        schedule.has_last = self.flags.generations.is_some() || self.flags.until_stable;
        let count = (last - first).div_ceil(schedule.every).saturating_add(1);
        let wanted = flags.frames.map_or(USUAL_FRAMES, u128::from);
        let repeats = if flags.glide_to.is_some() { (wanted / count).max(1) } else { 1 };
        let Some(framing) = self.place_the_camera(schedule, count * repeats)? else {
            return Ok(None);
        };
        framing.camera(&mut self.simulation)?;
        Ok(flags.recorder(framing)?.map(|recorder| Recording { recorder, schedule, repeats }))
    }

    fn place_the_camera(
        &mut self,
        schedule: Schedule,
        frames: u128,
    ) -> anyhow::Result<Option<Framing>> {
        let (flags, framing) = (&self.flags.recording, self.flags.framing());
        let Schedule { first, last, .. } = schedule;
        let is_finite = self.simulation.grid().size().is_some();
        if !flags.follow
            && flags.glide_to.is_none()
            && (is_finite || self.flags.picture.region.is_some())
        {
            return Ok(Some(framing));
        }
        self.restart()?;
        if !self.advance(first)? {
            return Ok(None);
        }
        if flags.follow {
            return Ok(Interrupt::cancellable(|| {
                framing.following(&mut self.simulation, last - first)
            })?);
        }
        if let Some(destination) = flags.glide_to {
            let framing = framing.around(&mut self.simulation, None)?;
            let to = match destination {
                Destination::Region(region) => region,
                _ if !is_finite && !self.advance(last)? => return Ok(None),
                Destination::All => Framing::all_of(&mut self.simulation, None)?,
            };
            return Ok(Some(framing.gliding_to(to, frames.try_into().unwrap_or(u64::MAX))));
        }
        // The frame must hold the pattern throughout.
        let (samples, mut spread) = (Schedule::new(first..=last, None, USUAL_FRAMES), None);
        while self.simulation.generation() < last {
            spread = self.simulation.bounds()?.into_iter().chain(spread).reduce(Rect::union);
            if !self.advance(samples.after(self.simulation.generation()))? {
                return Ok(None);
            }
        }
        Ok(Some(framing.around(&mut self.simulation, spread)?))
    }
}
