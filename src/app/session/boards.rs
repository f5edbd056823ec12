//! Replacing the board, and changing its rule.

use super::Session;
use crate::app::document::Document;
use crate::app::history::{InitialState, Moment, Origin, start_simulation};
use crate::app::jobs::Cancellable;
use crate::app::{BoardSpec, Zoom};
use crate::{Error, Grid, Result, Rule, Size, Soup};
use std::rc::Rc;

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
        self.warn_of_lost_cells();
    }

    fn warn_of_lost_cells(&mut self) {
        let warnings = self.messenger.loading_warnings(&self.board.simulation);
        if !warnings.is_empty() {
            self.say(warnings.join("; "));
        }
    }

    pub(super) fn next_soup(&self) -> Result<Soup> {
        sized_for(self.soup.clone().reseeded(), self.rule().grid())
    }

    /// Starts again from another origin. It reuses the simulation, so that a huge board needs no
    /// room for a second.
    pub(super) fn restart(&mut self, origin: Origin) -> Result<()> {
        let is_empty = matches!(origin, Origin::Empty);
        match &origin {
            Origin::Soup(soup) => soup.check(self.rule().grid())?,
            _ => self.set_paused(true),
        }
        let initial = InitialState { origin, rule: self.rule().clone(), generation: 0 };
        self.replay_undoably(Moment::start_of(Rc::new(initial)), move |session| {
            session.set_document(Document::default());
            session.announce_origin();
            let cells = if is_empty { None } else { session.board.simulation.bounds()? };
            session.fit(if is_empty { Zoom::ForDrawing } else { Zoom::IfOutOfSight })?;
            if let Some((aim, cells)) = session.aim.as_mut().zip(cells) {
                aim.cells = cells;
            }
            Ok(())
        })
    }

    /// Loads a new board beside the old one, which therefore survives a failure.
    pub(super) fn replace_board(&mut self, origin: Origin, rule: Option<Rule>) -> Result<()> {
        let setup = self.board.setup.clone().with(|options| options.rule(rule));
        let start = self
            .jobs
            .run("loading", Cancellable::OnRequest, || start_simulation(origin, &setup))?;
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
        self.replace_board(origin, Some(self.rule().clone().with_grid(grid)))?;
        self.set_document(Document::default());
        self.set_paused(self.run.paused || is_empty);
        self.fit(if is_empty { Zoom::ForDrawing } else { Zoom::ForWatching })
    }

    pub(super) fn renumber_from_zero(&mut self) -> Result<()> {
        if self.rule().alternates() && self.board.now.generation % 2 == 1 {
            return Err(Error::bad_input(
                "this rule treats odd generations differently; step to an even one first",
            ));
        }
        let mut cells = self
            .jobs
            .run("copying", Cancellable::OnRequest, || self.board.simulation.to_pattern())?;
        cells.description.renumber(0);
        let start = || start_simulation(Origin::Pattern(cells.into()), &self.board.setup);
        let start = self.jobs.run("loading", Cancellable::OnRequest, start)?;
        self.undoably(|session| {
            session.document.note_renumbering(&session.board.now, &start.1);
            session.board.replace(start);
        });
        Ok(())
    }

    pub(super) fn set_rule(&mut self, rule: Rule) -> Result<()> {
        let (now, rule) = (self.board.now.clone(), rule.or_grid(self.rule().grid()));
        let is_untouched = now == Moment::start_of(now.initial.clone());
        match &now.initial.origin {
            _ if rule == *now.rule() => {}
            // A soup is made again, which needs no copy of a huge board.
            Origin::Soup(soup) if is_untouched && soup.check(rule.grid()).is_ok() => {
                self.replace_board(Origin::Soup(soup.clone()), Some(rule))?;
            }
            _ => {
                let conversion = self.undoably(|session| {
                    let conversion = session.board.set_rule(rule);
                    session.document.note_new_rule(&session.board.now, !session.run.paused);
                    conversion
                });
                if let Some(conversion) = conversion? {
                    self.say(format_args!("warning: {conversion}"));
                }
                self.warn_of_lost_cells();
            }
        }
        Ok(())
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
