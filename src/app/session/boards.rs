//! Replacing the board, and saving it.

use super::Session;
use crate::app::BoardSpec;
use crate::app::file_names::{unused_name, usual_extension};
use crate::app::history::{InitialState, Moment, Origin, start_simulation};
use crate::app::jobs::{Cancellable, SAVING};
use crate::{Grid, Pattern, Result, Rule, Size, Soup};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

const SOUP_SIDE_ON_THE_PLANE: u64 = 128;

impl Session {
    /// Reports a new board's soup or warnings, and keeps the soup as the model for the next one.
    pub(super) fn announce_origin(&mut self) {
        if let Origin::Soup(soup) = &self.board.now.initial.origin {
            self.messenger.log_soup(soup, self.board.simulation.rule());
            if soup.cells() != Some(0) && soup.density() != Some(0.0) {
                self.soup = soup.clone();
            }
        }
        let warnings = self.messenger.loading_warnings(&self.board.simulation);
        if !warnings.is_empty() {
            self.say(warnings.join("; "));
        }
    }

    pub(super) fn next_soup(&self) -> Result<Soup> {
        sized_for(self.soup.clone().reseeded(), self.board.now.initial.rule.grid())
    }

    /// Starts again from another origin. It reuses the simulation, so that a huge board needs no
    /// room for a second.
    pub(super) fn restart(&mut self, origin: Origin) -> Result<()> {
        match &origin {
            Origin::Soup(soup) => soup.check(self.board.now.initial.rule.grid())?,
            _ => self.set_paused(true),
        }
        let initial = InitialState {
            origin,
            rule: self.board.now.initial.rule.clone(),
            generation: 0,
            inherits_drawing: false,
        };
        self.replay_undoably(Moment::start_of(Rc::new(initial)), |session| {
            session.announce_origin();
            Ok(())
        })
    }

    /// Loads a new board beside the old one, which therefore survives a failure.
    fn replace_board(
        &mut self,
        origin: Origin,
        rule: Option<Rule>,
        inherits_drawing: bool,
    ) -> Result<()> {
        let setup = self.board.setup.clone().with(|options| options.rule(rule));
        let load = || start_simulation(origin, &setup, inherits_drawing);
        let start = self.jobs.run("loading", Cancellable::OnRequest, load)?;
        self.undoably(|session| session.board.replace(start));
        self.soup = self.soup.density().map_or(Ok(Soup::default()), Soup::with_density)?;
        self.announce_origin();
        Ok(())
    }

    pub(super) fn new_board(&mut self, BoardSpec { size, edges, soup }: BoardSpec) -> Result<()> {
        let grid = size.map_or(Ok(Grid::PLANE), |size| Grid::finite(size, edges))?;
        let origin =
            soup.map_or(Ok(Origin::Empty), |soup| sized_for(soup, grid).map(Origin::Soup))?;
        let is_empty = matches!(origin, Origin::Empty);
        self.replace_board(
            origin,
            Some(self.board.now.initial.rule.clone().with_grid(grid)),
            false,
        )?;
        self.set_paused(self.run.paused || is_empty);
        self.fit()
    }

    pub(super) fn set_rule(&mut self, rule: Rule) -> Result<()> {
        let now = self.board.now.clone();
        let rule = rule.or_grid(now.initial.rule.grid());
        let is_untouched = now == Moment::start_of(now.initial.clone());
        let inherits_drawing = self.has_unsaved_drawing();
        match &now.initial.origin {
            Origin::Soup(soup) if is_untouched && soup.check(rule.grid()).is_ok() => {
                self.replace_board(Origin::Soup(soup.clone()), Some(rule), false)
            }
            _ => {
                let copy = || self.board.simulation.to_pattern()?.converted_to(rule);
                let (cells, conversion) = self.jobs.run("copying", Cancellable::OnRequest, copy)?;
                self.replace_board(Origin::Pattern(cells.into()), None, inherits_drawing)?;
                if let Some(conversion) = conversion {
                    self.say(format_args!("warning: {conversion}"));
                }
                Ok(())
            }
        }
    }

    pub(super) fn open(&mut self, path: PathBuf) -> Result<()> {
        // The library words the error for a file that cannot be opened.
        let Ok(file) = File::open(&path) else { return Pattern::open(path).map(drop) };
        let (read, goes_on) = self.jobs.run("reading", Cancellable::OnRequest, || {
            (Pattern::read(self.jobs.reading(file)), self.jobs.report(1.0))
        });
        match read {
            _ if !goes_on => self.say("cancelled"),
            Err(error) => self.fail(error.at(path.display())),
            Ok(pattern) => self.defer(move |session| {
                session.open_pattern(pattern.into())?;
                if session.message.is_none() {
                    session.say(format_args!("opened {}", path.display()));
                }
                Ok(())
            }),
        }
        Ok(())
    }

    pub(super) fn open_pattern(&mut self, pattern: Arc<Pattern>) -> Result<()> {
        self.replace_board(Origin::Pattern(pattern), None, false)?;
        self.selection = None;
        self.fit()
    }

    pub(super) fn save(&mut self, path: PathBuf) -> Result<()> {
        let save = |session: &mut Self| session.repair_then(move |session| session.write(&path));
        // A save that answers the question about unsaved drawing must include that drawing.
        if self.unconfirmed.is_some() { self.go_to_drawing_then(save) } else { save(self) }
    }

    fn write(&mut self, path: &Path) -> Result<()> {
        let warnings =
            self.jobs.run(SAVING, Cancellable::OnRequest, || self.board.simulation.save(path))?;
        self.saved = Some(self.board.now.clone());
        let warnings: String =
            warnings.iter().map(|warning| format!("; warning: {warning}")).collect();
        self.say(format_args!("saved {}{warnings}", path.display()));
        let is_safe = !self.has_unsaved_drawing();
        self.unconfirmed.take_if(|_| is_safe).map_or(Ok(()), |command| self.carry_out(command))
    }

    pub(super) fn save_numbered(&mut self, folder: &Path) -> Result<()> {
        let simulation = &mut self.board.simulation;
        let extension = usual_extension(simulation.population()?, simulation.grid());
        self.save(unused_name(folder, extension))
    }
}

/// Gives a soup a size if it has none and the grid is infinite.
fn sized_for(soup: Soup, grid: Grid) -> Result<Soup> {
    if grid.size().or(soup.patch()).is_some() {
        return Ok(soup);
    }
    let [width, height] = grid.sides().map(|side| side.unwrap_or(SOUP_SIDE_ON_THE_PLANE));
    Ok(soup.within(Size::new(width, height)?))
}
