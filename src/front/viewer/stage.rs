//! A viewer's camera, which its script and its reader both move, and its image.

use super::player::Player;
use crate::view::script::{Home, Script};
use crate::view::{Camera, Image, Look, Pose, Raster};
use crate::{Point, Rect, Result, Theme};

/// Fitting a tiny pattern zooms in no further than this many points a cell, to leave it room to move.
const CLOSEST_FIT: f64 = 16.0;
const ZOOMS: [f64; 2] = [1e-17, 128.0];

/// An image, and how to lay it on the screen: its pixel `corner` at the screen's, shrunk by `step`. The whole is then
/// turned about the screen's middle.
pub struct Frame {
    pub image: Image,
    pub corner: [f64; 2],
    pub step: f64,
    pub degrees: f64,
    /// The side of the square that the image covers if it is turned, and otherwise the screen.
    pub covered: [u32; 2],
    /// Each label's text, its pixels from the middle of the screen before the turn, and its size in pixels.
    pub labels: Vec<(String, [f64; 2], f64)>,
}

pub struct Stage {
    /// The theme that the page has chosen, which outweighs the script's.
    theme: Option<Theme>,
    /// The cells that the reader has had fitted. They take the place of the script's camera.
    fitted: Option<Rect>,
    /// The cells by which the reader has moved the view, and the factor by which they have zoomed it.
    moved: [f64; 2],
    magnified: f64,
    /// The zoom of the latest frame.
    pixels_per_cell: f64,
    /// The raster, with its look and the generation of its picture.
    raster: Option<(Raster, Look, u128)>,
}

impl Stage {
    pub fn new(theme: Option<Theme>) -> Self {
        Self {
            theme,
            fitted: None,
            moved: [0.0; 2],
            magnified: 1.0,
            pixels_per_cell: 1.0,
            raster: None,
        }
    }

    /// Gives the camera back to the script.
    pub fn reset(&mut self) {
        (self.fitted, self.moved, self.magnified) = (None, [0.0; 2], 1.0);
    }

    pub fn fit(&mut self, player: &mut Player) -> Result<()> {
        self.reset();
        self.fitted = Some(player.simulation.bounds()?.unwrap_or(player.home));
        Ok(())
    }

    /// Frees what the next frame can make again.
    pub fn rest(&mut self) {
        self.raster = None;
    }

    /// Moves the board across the screen by this many pixels, as they were before the frame's turn.
    pub fn pan(&mut self, pixels: [f64; 2], player: &Player) {
        let way = player.simulation.rule().tiling().on_squares(pixels);
        self.moved = [0, 1].map(|axis| self.moved[axis] - way[axis] / self.pixels_per_cell);
    }

    /// Zooms by a factor. What lies so many pixels from the middle of the screen stays there.
    pub fn zoom(&mut self, factor: f64, from_middle: [f64; 2], player: &Player) {
        let factor =
            (self.pixels_per_cell * factor).clamp(ZOOMS[0], ZOOMS[1]) / self.pixels_per_cell;
        self.pan(from_middle.map(|pixels| -pixels), player);
        (self.magnified, self.pixels_per_cell) =
            (self.magnified * factor, self.pixels_per_cell * factor);
        self.pan(from_middle, player);
    }

    fn pose(
        &self,
        player: &mut Player,
        mut screen: Camera,
        pixels_per_point: f64,
    ) -> Result<(Pose, f64)> {
        let time = player.time();
        let closest = CLOSEST_FIT * pixels_per_point;
        // A fit that changes in each frame must not jump from one whole zoom to the next.
        let smooth_fit = |live: Rect| {
            let mut pose = Pose::fitting(live.grown(2 + live.longest_side() / 20), screen);
            pose.pixels_per_cell = pose.pixels_per_cell.min(closest);
            pose
        };
        let live = if player.script.fits_at(time) {
            player.simulation.bounds()?.map(smooth_fit)
        } else {
            None
        };
        screen.fit_up_to(self.fitted.unwrap_or(player.home), closest as u32);
        let home = Home { outline: player.outline, pose: Pose::of(&screen), pixels_per_point };
        let (mut pose, degrees) = if self.fitted.is_some() {
            (home.pose, 0.0)
        } else {
            player.script.pose_at(time, home, live)
        };
        pose.pixels_per_cell = (pose.pixels_per_cell * self.magnified).clamp(ZOOMS[0], ZOOMS[1]);
        Ok((pose.moved(self.moved), degrees))
    }

    pub fn draw(
        &mut self,
        player: &mut Player,
        size: [u32; 2],
        pixels_per_point: f64,
    ) -> Result<Frame> {
        let mut screen = Camera::new(size).for_rule(player.simulation.rule());
        let (pose, degrees) = self.pose(player, screen, pixels_per_point)?;
        self.pixels_per_cell = pose.pixels_per_cell;
        if degrees != 0.0 {
            screen.resize([f64::from(size[0]).hypot(size[1].into()).ceil() as u32; 2]);
        }
        let (camera, corner, step) = pose.camera(&screen);
        let look = player.script.look_at(
            player.time(),
            Look { grid: player.script == Script::default(), ..Look::default() },
        );
        let look = Look { theme: self.theme.unwrap_or(look.theme), ..look };
        let (simulation, earlier) =
            (&mut player.simulation, self.raster.take().filter(|(_, own, _)| *own == look));
        let generations =
            earlier.as_ref().and_then(|&(.., then)| simulation.generation().checked_sub(then));
        let mut raster =
            earlier.map_or_else(|| Raster::new(simulation.rule(), look), |(raster, ..)| raster);
        raster.set_picture(
            camera.viewport(),
            simulation.picture(camera.viewport())?.into_blocks()?,
            generations,
        );
        let image = raster.draw(&camera);
        self.raster = Some((raster, look, simulation.generation()));

        let origin = Pose::at(Point::new(player.outline.x, player.outline.y), 1.0);
        let labels = player.script.labels.iter().filter_map(|label| {
            let size = label.size_at(pose.pixels_per_cell / pixels_per_point)? * pixels_per_point;
            let cells = pose.way_to(origin.moved(label.position.map(|at| at + 0.5)));
            Some((
                label.text.clone(),
                camera.tiling.on_the_screen(cells).map(|it| it * pose.pixels_per_cell),
                size,
            ))
        });
        Ok(Frame {
            image,
            corner,
            step,
            degrees,
            covered: screen.screen(),
            labels: labels.collect(),
        })
    }
}
