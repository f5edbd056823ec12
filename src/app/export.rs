//! Exporting what a camera sees, as a picture or as a recording of the generations to come.

use super::jobs::JobTracker;
use crate::engine::picture::Viewport;
use crate::simulation::Setup;
use crate::view::{Camera, Look, Scene, check_picture_path, has_extension};
use crate::{Edges, Point, Rect, Size};
use crate::{EngineKind, Error, Framing, Grid, Pattern, Recorder, Result, Simulation};
use std::hash::BuildHasher;
use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

/// An export can be cancelled after each slice of stepping.
const SLICE: Duration = Duration::from_millis(20);

#[derive(Clone, Debug)]
pub struct Export {
    /// The extension picks the format.
    pub path: PathBuf,
    pub camera: Camera,
    pub look: Look,
    pub movement: Movement,
    /// A recording has this many frames, unless it can loop after fewer.
    pub max_frames: u32,
    /// The time for which a recording shows each frame.
    pub interval: Duration,
}

/// What the camera does during a recording.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Movement {
    Still,
    Follow,
    GlideTo(Rect),
    /// To all that lives in the last frame, or to the whole of a finite board.
    GlideToAll,
}

/// What an export needs to run a copy of the board.
pub(super) struct Playback<'a> {
    pub setup: &'a Setup,
    pub stride: u128,
    pub jobs: &'a JobTracker,
}

impl Export {
    pub fn is_animated(&self) -> bool {
        ["gif", "mp4", "webm"].iter().any(|extension| has_extension(&self.path, extension))
    }

    /// Writes the file, and returns a message that says so. The board does not change. `earlier` is the same board some
    /// steps before, from which its ages and trails are learnt.
    pub(super) fn write(
        &self,
        board: &mut Simulation,
        earlier: Option<Simulation>,
        playback: &Playback,
    ) -> Result<String> {
        let (path, is_animated) = (self.path.display(), self.is_animated());
        let recorder = match is_animated {
            true => Some(Recorder::new(&self.path, Framing::new(), self.interval)?),
            false => check_picture_path(&self.path).map(|()| None)?,
        };
        let framing = self.framing(board, playback)?;
        let mut scene = Scene::new(framing, board)?;
        if let Some(mut earlier) = earlier {
            while earlier.generation() < board.generation() {
                scene.watch(earlier.generation(), |it| earlier.picture(it)?.into_blocks())?;
                earlier.advance_to(earlier.generation().saturating_add(playback.stride))?;
            }
        }
        let Some(mut recorder) = recorder else {
            return scene.save_picture(board, &self.path).map(|()| format!("saved {path}"));
        };
        let part = self.part_that_matters(board, playback.stride)?;
        let period = self.period(&part, &scene, playback)?;
        let frames = period.unwrap_or(self.max_frames);
        part.play(frames, playback, 0.3..1.0, |copy| {
            recorder.add_image(scene.frame(copy.generation(), |it| part.picture(copy, it))?)
        })?;
        recorder.finish()?;
        Ok(match period {
            Some(1) => format!("saved {path}: one frame, since nothing changes from step to step"),
            Some(_) => format!("saved {path}: a seamless loop of {frames} frames"),
            None => format!("saved {path}: {frames} frames"),
        })
    }

    fn framing(&self, board: &mut Simulation, playback: &Playback) -> Result<Framing> {
        let (framing, frames) =
            (Framing::of_camera(self.camera, self.look), self.max_frames.into());
        let generations = playback.stride * u128::from(self.max_frames - 1);
        Ok(match self.movement {
            _ if !self.is_animated() => framing,
            Movement::Still => framing,
            Movement::Follow => framing.following(board, generations)?,
            Movement::GlideTo(region) => framing.gliding_to(region, frames),
            Movement::GlideToAll if let Some(whole) = board.grid().bounds() => {
                framing.gliding_to(whole, frames)
            }
            Movement::GlideToAll => {
                let mut copy =
                    board.setup_for_copies().clone().start_pattern(&board.to_pattern()?)?;
                copy.advance_to(board.generation().saturating_add(generations))?;
                framing.gliding_to(Framing::all_of(&mut copy, None)?, frames)
            }
        })
    }

    /// The frames after which a GIF repeats, as a run of twice its length shows.
    fn period(&self, part: &Part, scene: &Scene, playback: &Playback) -> Result<Option<u32>> {
        if !has_extension(&self.path, "gif")
            || !matches!(self.movement, Movement::Still | Movement::Follow)
        {
            return Ok(None);
        }
        let mut hashes = Vec::new();
        part.play(2 * self.max_frames, playback, 0.0..0.3, |copy| {
            let blocks = part.picture(copy, scene.camera_at(copy.generation()).0.viewport())?;
            hashes.push(rustc_hash::FxBuildHasher.hash_one(blocks));
            Ok(())
        })?;
        Ok((1..=self.max_frames).find(|&period| hashes.starts_with(&hashes[period as usize..])))
    }

    /// Copies the cells that can affect the picture in time, which on a huge board is a small part.
    fn part_that_matters(&self, board: &mut Simulation, stride: u128) -> Result<Part> {
        let (rule, viewport) = (board.rule().clone(), self.camera.viewport());
        if self.movement != Movement::Still || board.description().next_paste().is_some() {
            return Ok(Part { cells: board.to_pattern()?, shift: [0; 2] });
        }
        let reach =
            stride * u128::from(2 * self.max_frames) * u128::from(rule.transition().range());
        let (grid, part) = (rule.grid(), viewport.rect().grown(reach.min(1 << 60) as u64));
        if grid.extent().encloses(part) && rule.keeps_empty_space() {
            let cells = board.region(part)?.assuming_rule(rule.with_grid(Grid::PLANE));
            return Ok(Part { cells, shift: [0; 2] });
        }
        let has_dead_edges = grid.size().is_some() && grid.edges() == Edges::Dead;
        let Some(part) = grid.clip(part).filter(|_| has_dead_edges) else {
            return Ok(Part { cells: board.to_pattern()?, shift: [0; 2] });
        };
        // The part becomes a board of its own, which like every board is centred on the origin.
        let size = Size::new(part.width, part.height)?;
        let (dx, dy) = (size.centred().x - part.x, size.centred().y - part.y);
        let cells = board
            .region(part)?
            .moved(dx, dy)?
            .assuming_rule(rule.with_grid(Grid::finite(size, Edges::Dead)?));
        Ok(Part { cells, shift: [dx, dy] })
    }
}

/// Cells to run, and how far they have been moved.
struct Part {
    cells: Pattern,
    shift: [i64; 2],
}

impl Part {
    fn picture(&self, copy: &mut Simulation, viewport: Viewport) -> Result<Vec<u32>> {
        let corner =
            Point::new(viewport.corner.x + self.shift[0], viewport.corner.y + self.shift[1]);
        copy.picture(Viewport { corner, ..viewport })?.into_blocks()
    }

    /// Runs the cells, and hands them over for each frame. `share` is its part of the progress bar.
    fn play(
        &self,
        frames: u32,
        Playback { setup, stride, jobs }: &Playback,
        share: Range<f32>,
        mut take: impl FnMut(&mut Simulation) -> Result<()>,
    ) -> Result<()> {
        let mut board = Setup::clone(setup).engine(EngineKind::Auto).start_pattern(&self.cells)?;
        for frame in 0..frames {
            let mut left = if frame == 0 { 0 } else { *stride };
            while left > 0 {
                left -= board.advance_for(left, SLICE)?;
                let done = share.start + (share.end - share.start) * frame as f32 / frames as f32;
                if jobs.as_progress().report_share(done).is_err() {
                    return Err(Error::cancelled());
                }
            }
            take(&mut board)?;
        }
        Ok(())
    }
}
