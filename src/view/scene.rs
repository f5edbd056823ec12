//! The frames of one run, as a [`Framing`] asks for them, and saving one of them as a picture.

use super::motion::{Motion, Pose, eased};
use super::{Camera, Framing, Image, Raster, has_extension, svg};
use crate::engine::picture::Viewport;
use crate::error::{Error, Result};
use crate::format::{Legend, atomic};
use crate::rule::Tiling;
use crate::simulation::Simulation;
use crate::space::Grid;
use std::path::Path;

/// After so many pictures, a trail has faded and a still cell has its last colour.
pub const PICTURES_TO_AGE: u128 = 256;

pub struct Scene {
    framing: Framing,
    /// The camera of the first frame.
    camera: Camera,
    raster: Raster,
    /// The generation of the latest picture.
    generation: Option<u128>,
    frames: u64,
}

/// Takes a picture of a board, and returns its blocks.
pub trait TakePicture: FnOnce(Viewport) -> Result<Vec<u32>> {}

impl<F: FnOnce(Viewport) -> Result<Vec<u32>>> TakePicture for F {}

impl Scene {
    pub fn new(framing: Framing, simulation: &mut Simulation) -> Result<Self> {
        let (camera, raster) =
            (framing.camera(simulation)?, Raster::new(simulation.rule(), framing.look));
        let scene = Self { framing, camera, raster, generation: None, frames: 0 };
        if matches!(framing.motion, Motion::Glide { .. }) {
            // A glide draws up to twice as many pixels each way.
            let mut largest = camera;
            largest.resize(camera.screen().map(|side| 2 * side + 4));
            largest
                .checked()
                .map_err(|_| Error::past_a_limit("the picture is too large for a glide"))?;
        }
        Ok(scene)
    }

    /// The camera for the next frame. For a glide, its image must be shrunk from a corner, by a factor.
    pub fn camera_at(&self, generation: u128) -> (Camera, Option<([f64; 2], f64)>) {
        match self.framing.motion {
            Motion::Still => (self.camera, None),
            Motion::Drift { start, velocity } => {
                (self.camera.moved(velocity.way_after(generation.saturating_sub(start))), None)
            }
            Motion::Glide { to, frames } => {
                let share = (self.frames as f64 / (frames.max(2) - 1) as f64).min(1.0);
                let pose =
                    Pose::of(&self.camera).towards(Pose::fitting(to, self.camera), eased(share));
                let (camera, corner, step) = pose.camera(&self.camera);
                (camera, Some((corner, step)))
            }
        }
    }

    /// Looks at the board without drawing it, so that later frames know its ages and trails.
    pub fn watch(&mut self, generation: u128, take: impl TakePicture) -> Result<()> {
        let viewport = self.camera_at(generation).0.viewport();
        let since =
            self.generation.replace(generation).and_then(|earlier| generation.checked_sub(earlier));
        self.raster.set_picture(viewport, take(viewport)?, since);
        Ok(())
    }

    pub fn frame(&mut self, generation: u128, take: impl TakePicture) -> Result<Image> {
        self.watch(generation, take)?;
        let (camera, shrinking) = self.camera_at(generation);
        self.frames += 1;
        let image = self.raster.draw(&camera);
        Ok(match shrinking {
            Some((corner, step)) => image.resampled(self.camera.screen(), corner, step),
            None => image,
        })
    }

    /// Frames the board as it is now, and [watches](Self::watch) it.
    pub fn watch_all(&mut self, simulation: &mut Simulation) -> Result<()> {
        self.camera = self.framing.camera(simulation)?;
        self.watch(simulation.generation(), |it| simulation.picture(it)?.into_blocks())
    }

    /// Frames the board as it is now, and saves it as SVG or else as PNG.
    pub fn save_picture(&mut self, simulation: &mut Simulation, path: &Path) -> Result<()> {
        self.camera = self.framing.camera(simulation)?;
        if has_extension(path, "svg") {
            return svg::save(simulation, &self.camera, self.framing.look, path);
        }
        let image =
            self.frame(simulation.generation(), |it| simulation.picture(it)?.into_blocks())?;
        image.save_with(path, Some(&self.legend(simulation)))
    }

    /// The note in a PNG that lets it be opened as a pattern again, with no guess at its scale or
    /// colours.
    fn legend(&self, simulation: &Simulation) -> Legend {
        let (camera, look, rule) = (&self.camera, self.framing.look, simulation.rule());
        let is_plain = camera.tiling == Tiling::Square
            && !(look.grid && camera.has_room_for_grid())
            && !look.needs_activity()
            && super::sprites::Sprites::recipe(rule, look, camera).is_none();
        let shows_each_cell = is_plain && camera.scale.cells == 1 && rule.states() == 2;
        let [dead, alive] = [0, 1].map(|state| look.colours_for(rule).of_state(state));
        let grid = if self.framing.shows_the_board(simulation) { rule.grid() } else { Grid::PLANE };
        Legend {
            size: camera.screen(),
            scale: shows_each_cell.then_some(camera.scale.pixels as u32),
            dead,
            alive,
            rule: Some(rule.clone().with_grid(grid).to_string()),
            table: rule.file().filter(|_| shows_each_cell).map(ToString::to_string),
            generation: rule.alternates().then(|| simulation.generation().to_string()),
        }
    }
}

pub fn is_picture(path: &Path) -> bool {
    has_extension(path, "png") || has_extension(path, "svg")
}

/// Checks that a picture could be written to this path, before long work is spent on it.
pub fn check_picture_path(path: &Path) -> Result<()> {
    if !is_picture(path) {
        return Err(
            Error::bad_input("a picture's name must end in .png or .svg").at(path.display())
        );
    }
    atomic::check_early(path)
}

impl Simulation {
    /// Saves a picture of the board, of at most 8192 pixels a side. It is SVG if the name ends in `.svg`, and else PNG.
    pub fn save_picture(&mut self, path: impl AsRef<Path>, framing: Framing) -> Result<()> {
        Scene::new(framing, self)?.save_picture(self, path.as_ref())
    }
}
