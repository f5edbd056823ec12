//! Exporting what a camera sees, as a PNG or as a GIF of the generations to come.

use super::jobs::JobTracker;
use crate::engine::picture::Viewport;
use crate::simulation::Setup;
use crate::view::{Camera, Raster, check_named, has_extension};
use crate::{Edges, Point, Size};
use crate::{EngineKind, Error, Framing, Grid, Pattern, Recorder, Result, Simulation, Theme};
use std::hash::BuildHasher;
use std::path::PathBuf;
use std::time::Duration;

/// An export can be cancelled after each slice of stepping.
const SLICE: Duration = Duration::from_millis(20);

#[derive(Clone, Debug)]
pub struct Export {
    /// The extension, `.png` or `.gif`, picks the format.
    pub path: PathBuf,
    pub camera: Camera,
    pub theme: Theme,
    pub has_grid: bool,
    /// A GIF has this many frames, unless it can loop after fewer.
    pub max_frames: u32,
    /// The time for which a GIF shows each frame.
    pub interval: Duration,
}

/// What an export needs to run a copy of the board.
pub(super) struct Playback<'a> {
    pub setup: &'a Setup,
    pub stride: u128,
    pub jobs: &'a JobTracker,
}

impl Export {
    /// Writes the file, and returns a message that says so. The board does not change.
    pub(super) fn write(&self, board: &mut Simulation, playback: &Playback) -> Result<String> {
        let is_animated = has_extension(&self.path, "gif");
        if !is_animated {
            check_named(&self.path, "a picture", "png")?;
        }
        let raster = Raster::new(self.camera, board.rule(), self.theme, self.has_grid)?;
        let path = self.path.display();
        if !is_animated {
            raster.draw(&board.picture(self.camera.viewport())?.into_blocks()?).save(&self.path)?;
            return Ok(format!("saved {path}"));
        }
        let mut recorder = Recorder::new(&self.path, Framing::new(), self.interval)?;
        let part = self.part_that_matters(board, playback.stride)?;

        // A first run, of twice the length, shows whether the frames repeat.
        let mut hashes = Vec::new();
        part.play(2 * self.max_frames, playback, 0.0..0.3, |blocks| {
            hashes.push(rustc_hash::FxBuildHasher.hash_one(blocks));
            Ok(())
        })?;
        let repeats_after = |&period: &u32| hashes.starts_with(&hashes[period as usize..]);
        let period = (1..=self.max_frames).find(repeats_after);
        let frames = period.unwrap_or(self.max_frames);
        part.play(frames, playback, 0.3..1.0, |blocks| recorder.add_image(&raster.draw(blocks)))?;
        recorder.finish()?;
        Ok(match period {
            Some(1) => format!("saved {path}: one frame, since nothing changes from step to step"),
            Some(_) => format!("saved {path}: a seamless loop of {frames} frames"),
            None => format!("saved {path}: {frames} frames"),
        })
    }

    /// Copies the cells that can affect the picture in time, which on a huge board is a small part.
    fn part_that_matters(&self, board: &mut Simulation, stride: u128) -> Result<Part> {
        let (rule, viewport) = (board.rule().clone(), self.camera.viewport());
        let reach =
            stride * u128::from(2 * self.max_frames) * u128::from(rule.transition().range());
        let (grid, part) = (rule.grid(), viewport.rect().grown(reach.min(1 << 60) as u64));
        if grid.extent().encloses(part) && rule.keeps_empty_space() {
            let cells = board.region(part)?.assuming_rule(rule.with_grid(Grid::PLANE));
            return Ok(Part { cells, viewport });
        }
        let has_dead_edges = grid.size().is_some() && grid.edges() == Edges::Dead;
        let Some(part) = grid.clip(part).filter(|_| has_dead_edges) else {
            return Ok(Part { cells: board.to_pattern()?, viewport });
        };
        // The part becomes a board of its own, which like every board is centred on the origin.
        let size = Size::new(part.width, part.height)?;
        let (dx, dy) = (size.centred().x - part.x, size.centred().y - part.y);
        let cells = board
            .region(part)?
            .moved(dx, dy)?
            .assuming_rule(rule.with_grid(Grid::finite(size, Edges::Dead)?));
        let corner = Point::new(viewport.corner.x + dx, viewport.corner.y + dy);
        Ok(Part { cells, viewport: Viewport { corner, ..viewport } })
    }
}

/// Cells to run, and where the picture lies among them.
struct Part {
    cells: Pattern,
    viewport: Viewport,
}

impl Part {
    /// Runs the cells, and hands over each frame's blocks. `share` is its part of the progress bar.
    fn play(
        &self,
        frames: u32,
        Playback { setup, stride, jobs }: &Playback,
        share: std::ops::Range<f32>,
        mut take: impl FnMut(&[u32]) -> Result<()>,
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
            take(&board.picture(self.viewport)?.into_blocks()?)?;
        }
        Ok(())
    }
}
