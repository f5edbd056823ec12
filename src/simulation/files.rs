//! Opening a file as a simulation, and saving one.

use super::{Options, Simulation};
use crate::error::Result;
use crate::format::{self, Input, Warning};
use crate::pattern::Pattern;
use crate::pattern::tile::Tile;
use crate::space::Rect;
use std::path::Path;

impl Simulation {
    /// Like [`from_pattern`](Self::from_pattern), but the file streams to the engine, with no copy
    /// in between.
    pub fn open(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let path = path.as_ref();
        let mut bounds = None;
        if options.centres_patterns() {
            // Centring takes a first reading for the bounds, and a pipe cannot be read twice.
            if !path.is_file() {
                return Self::from_pattern(&Pattern::open(path)?, options);
            }
            Input::open(path)?.stream(&mut |band| {
                bounds = band.iter().filter_map(Tile::bounds).chain(bounds).reduce(Rect::union);
                Ok(())
            })?;
        }
        let file = Input::open(path)?;
        let mut simulation = Self::start(&file.description().rule, options)?;
        simulation.load_bands(bounds, |sink| file.stream(sink))?;
        Ok(simulation)
    }

    /// Saves the board in the format that the extension names, as [`Pattern::save`] does. Unless
    /// there are warnings, the file resumes the run exactly.
    pub fn save(&mut self, path: impl AsRef<Path>) -> Result<Vec<Warning>> {
        let bounds = self.engine.bounds()?;
        let engine = self.engine.as_mut();
        format::save(path.as_ref(), &self.description, bounds, &mut |sink| {
            bounds.map_or(Ok(()), |bounds| {
                engine
                    .read(bounds, &mut self.monitor.watching(Some(bounds), &mut |band| sink(band)))
            })
        })
    }
}
