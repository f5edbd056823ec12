//! The selection, and the commands that move it, turn it, advance it or clear around it.
//!
//! Once a selection has been moved, turned or advanced, it *floats*. Its cells are on the board like
//! any others, but the session remembers which they are, and what lay under them. So it can pass over
//! its neighbours, and neither take them along nor harm them. A float is valid only at the moment
//! at which it was made, so any other change to the board ends it.

use super::{Drag, Session};
use crate::app::history::{Change, Moment};
use crate::app::jobs::Cancellable;
use crate::app::{Aim, Transform, Zoom};
use crate::pattern::turn::Turn;
use crate::{EngineKind, Error, Grid, Pattern, Point, Rect, Result, Size, Soup};
use std::rc::Rc;

const MAX_HEXAGONS_TO_TURN: u128 = 1 << 22;
const LARGEST_AREA_TO_COUNT_IN_A_RUN: u128 = 1 << 24;

#[derive(Clone)]
pub struct Selection {
    /// The margin of a floating selection may reach beyond the board.
    pub rect: Rect,
    floating: Option<Rc<Floating>>,
}

struct Floating {
    cells: Pattern,
    /// The board's own cells within the selection's rectangle.
    under: Pattern,
    /// The one moment at which the other fields are true.
    moment: Moment,
}

impl Session {
    pub(super) fn select(&mut self, region: Option<Rect>) {
        self.counted_selection = None;
        let rect = region.and_then(|region| self.rule().grid().clip(region));
        self.selection = rect.map(|rect| Selection { rect, floating: None });
    }

    pub(super) fn selected_rect(&self) -> Option<Rect> {
        self.selection.as_ref().map(|selection| selection.rect)
    }

    pub(super) fn selection_or_bounds(&mut self) -> Result<Option<Rect>> {
        self.selected_rect().map_or_else(|| self.board.simulation.bounds(), |rect| Ok(Some(rect)))
    }

    /// Does `act` with the selection's rectangle, or else says that there is none.
    pub(super) fn with_selection(
        &mut self,
        act: impl FnOnce(&mut Self, Rect) -> Result<()>,
    ) -> Result<()> {
        let Some(rect) = self.selected_rect() else {
            self.say("select some cells first");
            return Ok(());
        };
        act(self, rect)
    }

    fn floating(&self) -> Option<Rc<Floating>> {
        let floating = self.selection.as_ref()?.floating.clone();
        floating.filter(|floating| floating.moment == self.board.now)
    }

    /// The cells of a floating selection, or else all those within `rect`.
    pub(super) fn selected_cells(&mut self, rect: Rect) -> Result<Pattern> {
        match self.floating() {
            Some(floating) => Ok(floating.cells.clone()),
            None => self
                .jobs
                .run("copying", Cancellable::OnRequest, || self.board.simulation.region(rect)),
        }
    }

    /// Counts the selection's live cells, unless it has done so for this moment already.
    pub(super) fn count_selection(&mut self) -> Result<()> {
        let Some(rect) = self.selected_rect() else {
            self.counted_selection = None;
            return Ok(());
        };
        let now = self.board.now.clone();
        let is_counted = matches!(&self.counted_selection, Some((own, at, Some(_))) if (own, at) == (&rect, &now));
        if !is_counted {
            let is_running = self.next_advance_at().is_some();
            let is_affordable = rect.area() <= LARGEST_AREA_TO_COUNT_IN_A_RUN || !is_running;
            let population = match self.floating() {
                Some(floating) => Some(floating.cells.population()),
                None => {
                    is_affordable.then(|| self.board.simulation.population_in(rect)).transpose()?
                }
            };
            self.counted_selection = Some((rect, now, population));
        }
        Ok(())
    }

    pub(super) fn shrink_selection(&mut self, rect: Rect) -> Result<()> {
        let Some(rect) = self.selected_cells(rect)?.bounds() else {
            self.say("the selection has no live cells");
            return Ok(());
        };
        let floating = self.floating();
        self.undoably(|session| session.selection = Some(Selection { rect, floating }));
        Ok(())
    }

    pub(super) fn fit_selection(&mut self, rect: Rect) -> Result<()> {
        (self.aim, self.follows) = (Some(Aim::new(rect.grown(1), Zoom::Fit)), false);
        Ok(())
    }

    /// The change that takes the selection's cells off the board.
    pub(super) fn removal(&self, rect: Rect) -> Change {
        Change::patch(Some(rect), self.floating().map(|it| it.under.clone()).unwrap_or_default())
    }

    /// Replaces the selection, which lies at `from`, with floating cells at `to`.
    fn float(&mut self, from: Rect, cells: Pattern, to: Rect) -> Result<()> {
        self.change(self.removal(from))?;
        self.lay_floating(cells, to)
    }

    /// Lays cells over the board, as a floating selection.
    pub(super) fn lay_floating(&mut self, cells: Pattern, to: Rect) -> Result<()> {
        let under = self.board.simulation.region(to)?;
        self.change(Change::patch(None, cells.clone()))?;
        let floating = Floating { cells, under, moment: self.board.now.clone() };
        self.selection = Some(Selection { rect: to, floating: Some(floating.into()) });
        Ok(())
    }

    pub(super) fn transform_selection(&mut self, rect: Rect, transform: Transform) -> Result<()> {
        let cells = self.selected_cells(rect)?;
        let (cells, to) = match transform {
            Transform::Nudge(dx, dy) => (cells.moved(dx, dy)?, rect.moved(dx, dy)),
            Transform::Turn(turn) => turned_in_place(&cells, rect, turn)?,
            Transform::Advance => {
                let cells = self.advanced(self.as_an_object(cells, rect))?;
                let to = cells.bounds().map_or(rect, |bounds| bounds.union(rect));
                (cells, to)
            }
        };
        if cells.bounds().is_some_and(|bounds| !self.rule().grid().extent().encloses(bounds)) {
            self.say("the selection would not fit on the board");
            return Ok(());
        }
        self.undoably(|session| session.float(rect, cells, to))
    }

    pub(super) fn begin_move(&mut self, grip: Point) {
        self.end_undo_step();
        let (start, furthest) = (self.current_step().into(), self.furthest.clone());
        self.drag = Some(Drag::Move { grip, start, furthest });
    }

    /// Moves the selection with the pointer, as far as its live cells stay on the board.
    pub(super) fn move_to(&mut self, pointer: Point) -> Result<()> {
        let Some(Drag::Move { grip, start, furthest }) = self.drag.clone() else { return Ok(()) };
        // The positions on the way are taken back, so that a long drag does not fill the history.
        while self.board.now != start.moment && self.board.can_take_back_to(&start.moment) {
            self.board.take_back_an_edit()?;
        }
        let Some(selection) = start.selection.filter(|_| self.board.now == start.moment) else {
            return Ok(());
        };
        let rect = selection.rect;
        (self.selection, self.furthest, self.document) =
            (Some(selection), furthest, start.document);
        let cells = self.selected_cells(rect)?;
        let (live, board) = (cells.bounds().unwrap_or(rect), self.rule().grid().extent());
        let dx = (pointer.x - grip.x).min(board.right() - live.right());
        let dy = (pointer.y - grip.y).min(board.bottom() - live.bottom());
        match (dx.max(board.x - live.x), dy.max(board.y - live.y)) {
            (0, 0) => Ok(()),
            (dx, dy) => self.float(rect, cells.moved(dx, dy)?, rect.moved(dx, dy)),
        }
    }

    /// A part of the board is an object of its own, which the board's edges do not concern.
    pub(super) fn as_an_object(&self, cells: Pattern, rect: Rect) -> Pattern {
        let is_a_part = self.selection.is_some() && !rect.encloses(self.rule().grid().extent());
        let grid = if is_a_part { Grid::PLANE } else { self.rule().grid() };
        cells.assuming_rule(self.rule().clone().with_grid(grid))
    }

    /// Returns the cells a generation later, in their own rule and on its grid.
    pub(super) fn advanced(&self, cells: Pattern) -> Result<Pattern> {
        check_can_advance_a_part(cells.rule())?;
        self.jobs.run("advancing", Cancellable::OnRequest, || {
            let mut alone =
                self.board.setup.clone().engine(EngineKind::Auto).start_pattern(&cells)?;
            alone.advance_in_place()?;
            let bounds = alone.bounds()?;
            alone.region(bounds.unwrap_or(Rect::new(0, 0, 0, 0)))
        })
    }

    pub(super) fn advance_outside(&mut self, rect: Rect) -> Result<()> {
        check_can_advance_a_part(self.rule())?;
        self.edit(Change::AdvanceOutside(rect))
    }

    pub(super) fn fill_at_random(&mut self, rect: Rect, density: f64) -> Result<()> {
        let size = Size::new(rect.width, rect.height)?;
        let setup =
            self.board.setup.clone().with(|options| options.engine(EngineKind::Cpu).size(size));
        let Point { x, y } = rect.middle();
        let cells = self.jobs.run("filling", Cancellable::OnRequest, || {
            setup.start_soup(&Soup::with_density(density)?)?.to_pattern()?.moved(x, y)
        })?;
        self.edit(Change::patch(Some(rect), cells))
    }
}

/// Where the rule or the empty background changes with the generation, all parts of the board must keep step.
fn check_can_advance_a_part(rule: &crate::Rule) -> Result<()> {
    if rule.transition().alternates() || !rule.keeps_empty_space() {
        return Err(Error::bad_input(
            "in a rule with B0 or one that alternates, only the whole board can be advanced",
        ));
    }
    Ok(())
}

/// Turns cells about the middle of their outline, and returns them with their new outline.
pub(super) fn turned_in_place(
    cells: &Pattern,
    outline: Rect,
    turn: Turn,
) -> Result<(Pattern, Rect)> {
    if cells.rule().tiling() == crate::rule::Tiling::Hexagonal {
        return turned_on_hexagons(cells, outline, turn);
    }
    let turned = turn.of_rect(outline);
    // Rounding towards zero makes four quarter turns come back to the start.
    let margin = |before: u64, after: u64| (before as i64 - after as i64) / 2;
    let dx = outline.x + margin(outline.width, turned.width) - turned.x;
    let dy = outline.y + margin(outline.height, turned.height) - turned.y;
    Ok((cells.turned(turn)?.moved(dx, dy)?, turned.moved(dx, dy)))
}

/// Flips cells as they are drawn on hexagons, or rotates them by 60 degrees. That takes no rectangle to
/// another, so the margin is lost.
fn turned_on_hexagons(cells: &Pattern, outline: Rect, turn: Turn) -> Result<(Pattern, Rect)> {
    let Some(bounds) = cells.bounds() else { return Ok((cells.clone(), outline)) };
    if cells.population() > MAX_HEXAGONS_TO_TURN {
        return Err(Error::past_a_limit("on hexagons, at most 2^22 cells can be turned"));
    }
    let middle = bounds.middle();
    let turned = cells.cells_with_states().map(|(cell, state)| {
        let (x, y) = (cell.x - middle.x, cell.y - middle.y);
        let (x, y) = match turn {
            Turn::FlipX => (y - x, y),
            Turn::FlipY => (x - y, -y),
            Turn::Clockwise => (x - y, x),
            Turn::Anticlockwise => (y, y - x),
        };
        (Point::new(x, y), state)
    });
    let turned = Pattern::from_states(turned)?.described(cells.description.clone());
    let bounds = turned.bounds().unwrap_or(bounds);
    let (dx, dy) = (middle.x - bounds.middle().x, middle.y - bounds.middle().y);
    Ok((turned.moved(dx, dy)?, bounds.moved(dx, dy)))
}
