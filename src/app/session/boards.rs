//! Replacing the board, and saving it.

use super::Session;
use crate::app::command::Plan;
use crate::app::history::{Moment, Origin, World, found};
use crate::app::naming::{unused_name, usual_extension};
use crate::app::progress::{SAVING, Stop};
use crate::front::console;
use crate::{Grid, Pattern, Result, Rule, Size, Soup};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

const SOUP_SIDE_ON_THE_PLANE: u64 = 128;

impl Session {
    pub(super) fn announce_origin(&mut self) {
        if let Origin::Soup(soup) = &self.board.now.world.origin {
            if self.echoes {
                console::note(format_args!(
                    "soup: {}",
                    console::soup_flags(soup, self.board.simulation.rule())
                ));
            }
            if soup.cells() != Some(0) && soup.density() != Some(0.0) {
                self.soup = soup.clone();
            }
        }
        let warnings = console::loading_warnings(&self.board.simulation);
        if !warnings.is_empty() {
            self.say(warnings.join("; "));
        }
    }

    pub(super) fn next_soup(&self) -> Result<Soup> {
        fitted(self.soup.clone().reseeded(), self.board.now.world.rule.grid())
    }

    /// In place, so that a huge board needs no room for a second.
    pub(super) fn restart(&mut self, origin: Origin) -> Result<()> {
        match &origin {
            Origin::Soup(soup) => soup.check(self.board.now.world.rule.grid())?,
            _ => self.set_paused(true),
        }
        let world = World {
            origin,
            rule: self.board.now.world.rule.clone(),
            generation: 0,
            inherits_drawing: false,
        };
        self.travel_undoably(&Moment::start_of(Rc::new(world)))?;
        self.announce_origin();
        Ok(())
    }

    /// The old board stays until the new one is whole.
    fn replace_board(
        &mut self,
        origin: Origin,
        rule: Option<Rule>,
        inherits_drawing: bool,
    ) -> Result<()> {
        let setup = self.board.setup.clone().with(|options| options.rule(rule));
        let start = self
            .jobs
            .run("loading", Stop::OnRequest, || found(origin, &setup, inherits_drawing))?;
        self.undoably(|session| {
            session.board.replace(start);
            Ok(())
        })?;
        self.soup = self.soup.density().map_or(Ok(Soup::default()), Soup::with_density)?;
        self.announce_origin();
        Ok(())
    }

    pub(super) fn new_board(&mut self, Plan { size, edges, soup }: Plan) -> Result<()> {
        let grid = size.map_or(Ok(Grid::PLANE), |size| Grid::finite(size, edges))?;
        let origin = soup.map_or(Ok(Origin::Empty), |soup| fitted(soup, grid).map(Origin::Soup))?;
        let is_empty = matches!(origin, Origin::Empty);
        self.replace_board(origin, Some(self.board.now.world.rule.clone().with_grid(grid)), false)?;
        self.set_paused(self.run.paused || is_empty);
        self.fit()
    }

    pub(super) fn set_rule(&mut self, rule: Rule) -> Result<()> {
        let now = self.board.now.clone();
        let rule = rule.or_grid(now.world.rule.grid());
        let is_untouched = now == Moment::start_of(now.world.clone());
        let inherits_drawing = self.has_unsaved_drawing();
        match &now.world.origin {
            Origin::Soup(soup) if is_untouched && soup.check(rule.grid()).is_ok() => {
                self.replace_board(Origin::Soup(soup.clone()), Some(rule), false)
            }
            _ => {
                let copy = || self.board.simulation.to_pattern()?.converted_to(rule);
                let (cells, conversion) = self.jobs.run("copying", Stop::OnRequest, copy)?;
                self.replace_board(Origin::Pattern(cells.into()), None, inherits_drawing)?;
                if let Some(conversion) = conversion {
                    self.say(format_args!("warning: {conversion}"));
                }
                Ok(())
            }
        }
    }

    pub(super) fn open(&mut self, path: &Path) -> Result<()> {
        let Ok(file) = std::fs::File::open(path) else { return Pattern::open(path).map(drop) };
        let (read, goes_on) = self.jobs.run("reading", Stop::OnRequest, || {
            (Pattern::read(self.jobs.reading(file)), self.jobs.report(1.0))
        });
        match read {
            _ if !goes_on => self.say("cancelled"),
            Err(error) => self.say(format_args!("error: {}: {error}", path.display())),
            Ok(pattern) => {
                self.open_pattern(pattern.into())?;
                if self.message.is_none() {
                    self.say(format_args!("opened {}", path.display()));
                }
            }
        }
        Ok(())
    }

    pub(super) fn open_pattern(&mut self, pattern: Arc<Pattern>) -> Result<()> {
        self.replace_board(Origin::Pattern(pattern), None, false)?;
        self.selection = None;
        self.fit()
    }

    pub(super) fn save(&mut self, path: &Path) -> Result<()> {
        if self.waiting.is_some() {
            self.go_to_drawing()?;
        }
        self.board.mend()?;
        let warnings =
            self.jobs.run(SAVING, Stop::OnRequest, || self.board.simulation.save(path))?;
        self.saved = Some(self.board.now.clone());
        let warnings: String =
            warnings.iter().map(|warning| format!("; warning: {warning}")).collect();
        self.say(format_args!("saved {}{warnings}", path.display()));
        let is_safe = !self.has_unsaved_drawing();
        self.waiting.take_if(|_| is_safe).map_or(Ok(()), |command| self.carry_out(command))
    }

    pub(super) fn save_numbered(&mut self, folder: &Path) -> Result<()> {
        let simulation = &mut self.board.simulation;
        let extension = usual_extension(simulation.population()?, simulation.grid());
        self.save(&unused_name(folder, extension))
    }
}

/// On an infinite grid a soup must be a patch.
fn fitted(soup: Soup, grid: Grid) -> Result<Soup> {
    if grid.size().or(soup.patch()).is_some() {
        return Ok(soup);
    }
    let [width, height] = grid.sides().map(|side| side.unwrap_or(SOUP_SIDE_ON_THE_PLANE));
    Ok(soup.within(Size::new(width, height)?))
}
