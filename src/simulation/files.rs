//! Opening a file as a simulation, and saving one.

use super::placement::Placement;
use super::{Options, Setup, Simulation, reporting};
use crate::engine::CellSource;
use crate::error::Result;
use crate::format::{self, Input, Warning};
use crate::pattern::tile::{BandSource, Tile};
use crate::pattern::tree::Tree;
use crate::space::Rect;
use std::path::Path;

impl Setup {
    /// See [`Simulation::open`].
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Simulation> {
        let (path, options) = (path.as_ref(), &self.options);
        let open = || Input::open_for_rule(path, options.given_rule(), &self.context);
        let mut file = open()?;
        let mut bounds = file.frame().filter(|_| options.centres_patterns());
        let own_rule = &file.description().rule;
        let may_convert = own_rule.may_convert_to(&options.resolve(own_rule)?);
        // Centring takes a first reading for the bounds, and a pipe cannot be read twice.
        if may_convert || file.is_tree() || options.centres_patterns() && !path.is_file() {
            return self.start_pattern(&file.into_pattern()?);
        }
        if options.centres_patterns() && bounds.is_none() {
            file.stream(&mut |band| {
                bounds = band.iter().filter_map(Tile::bounds).chain(bounds).reduce(Rect::union);
                Ok(())
            })?;
            file = open()?;
        }
        let mut simulation = self.start(&file.description().rule)?;
        let (stated, is_a_snapshot) = (file.stated(), file.is_a_snapshot());
        simulation.load_file(file, bounds)?;
        // A script may follow the cells, so only now is it known whether one adds to them.
        if !simulation.description.has_a_script_that_adds_cells() {
            return Ok(simulation);
        } else if path.is_file() {
            return self.start_pattern(&open()?.into_pattern()?);
        }
        let mut pattern = simulation.to_pattern()?;
        pattern.stated = stated;
        self.start_pattern(&format::with_pastes(pattern, is_a_snapshot)?)
    }
}

impl Simulation {
    /// Like [`from_pattern`](Self::from_pattern), but the file streams to the engine, with no copy
    /// in between.
    pub fn open(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        Setup::new(options.clone()).open(path)
    }

    /// Centres `bounds` on the board, if they are given. Otherwise the cells stay where they are.
    fn load_file(&mut self, file: Input, bounds: Option<Rect>) -> Result<()> {
        let (mut placement, mut description) =
            (Placement::new(self.rule(), bounds), Default::default());
        let cells = CellSource::stream(|sink| file.stream(sink).map(|whole| description = whole));
        placement.draw(self.engine.as_mut(), cells)?;
        self.describe(description, placement.dropped);
        Ok(())
    }

    /// Saves the board in the format that the extension names, as
    /// [`Pattern::save`](crate::Pattern::save) does. Unless there are warnings, the file resumes the
    /// run exactly.
    pub fn save(&mut self, path: impl AsRef<Path>) -> Result<Vec<Warning>> {
        let description = self.description.clone();
        self.write_with(|bounds, tree, cells| {
            format::save(path.as_ref(), &description, bounds, tree, cells)
        })
    }

    /// The bytes that [`save`](Self::save) would write to a file of this name.
    #[cfg(feature = "app")]
    pub(crate) fn encode(&mut self, file_name: &str) -> Result<Vec<u8>> {
        let description = &self.description.clone();
        self.write_with(|bounds, tree, cells| {
            let cells: &mut BandSource = &mut |sink| cells(sink);
            format::Contents { description, bounds, tree, cells }.encode(file_name)
        })
    }

    #[cfg(feature = "cli")]
    pub(crate) fn write_rle(&mut self, output: &mut dyn std::io::Write) -> Result<()> {
        let description = &self.description.clone();
        self.write_with(|bounds, tree, cells| {
            let cells: &mut BandSource = &mut |sink| cells(sink);
            format::Contents { description, bounds, tree, cells }.write_rle(output)
        })
    }

    /// Hands over the bounds, the tree if there is one, and a stream that refuses to list a vast tree.
    fn write_with<T>(
        &mut self,
        write: impl FnOnce(Option<Rect>, Option<&Tree>, &mut BandSource) -> Result<T>,
    ) -> Result<T> {
        let Some(tree) = self.tree(Rect::EVERYTHING)? else {
            let bounds = self.bounds()?;
            return write(bounds, None, &mut |sink| self.stream_within(bounds, sink));
        };
        let bounds = tree.bounds();
        write(bounds, Some(&tree), &mut |sink| {
            tree.stream(&mut reporting(&self.progress, bounds, &mut |band| sink(band)))
        })
    }

    /// Saves a snapshot, whatever the file's name, with a note that says which run it is from.
    #[cfg(feature = "cli")]
    pub(crate) fn save_checkpoint(&mut self, path: &Path, note: String) -> Result<()> {
        let description = self.description.clone();
        let saved = format::atomic::replace(path, |file| {
            self.write_with(|bounds, _, cells| {
                format::write_checkpoint(
                    file,
                    &*description.with_pastes_written(bounds)?,
                    Some(note),
                    cells,
                )
            })
        });
        saved.map_err(|error| error.at(path.display()))
    }

    /// Replaces the cells and the generation with those of a checkpoint of this board.
    #[cfg(feature = "cli")]
    pub(crate) fn load_checkpoint(&mut self, file: Input) -> Result<()> {
        self.clear()?;
        self.load_file(file, None)?;
        if self.description.has_a_script_that_adds_cells() {
            let bounds = self.bounds()?;
            self.description.take_pastes(bounds, false);
        }
        Ok(())
    }
}
