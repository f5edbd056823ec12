//! Drawing, selecting, and the clipboard.

use super::Session;
use crate::app::history::Change;
use crate::app::jobs::Cancellable;
use crate::app::status::PendingPaste;
use crate::app::stroke::{Brush, Segment};
use crate::pattern::turn::Turn;
use crate::simulation::Monitor;
use crate::{Behaviour, EngineKind, Grid, Pattern, Point, Rect, Result, Rule, Size, Soup};
use std::sync::Arc;

/// This many cells make about 40 MB of RLE.
const MOST_CELLS_TO_COPY: u128 = 20_000_000;
const LONGEST_PERIOD: u64 = 10_000;

impl Session {
    /// Makes an edit as a new step of undo.
    fn edit(&mut self, change: Change) -> Result<()> {
        let outcome = self.undoably(|session| session.board.edit(change));
        self.finish_edit(outcome)
    }

    /// Warns of cells that missed the board, or repairs the board after an edit that failed half-way.
    fn finish_edit(&mut self, outcome: Result<u128>) -> Result<()> {
        match outcome {
            Ok(0) => {}
            Ok(missed) => self.say(format_args!("warning: {missed} of the cells missed the board")),
            Err(error) => return self.repair_then(|_| Ok(())).and(Err(error)),
        }
        Ok(())
    }

    pub(super) fn begin_stroke(&mut self, cell: Point, brush: Brush) -> Result<()> {
        let present = self.board.simulation.region(Rect::new(cell.x, cell.y, 1, 1))?.state(cell);
        let state = u16::from(brush.state).min(self.board.now.initial.rule.states() - 1) as u8;
        let brush = Brush { state: if present == state { 0 } else { state }, ..brush };
        self.stroke_has_drawn = false;
        self.draw(Segment { from: cell, to: cell, brush })
    }

    pub(super) fn extend_stroke(&mut self, to: Point) -> Result<()> {
        let last = self.stroke.filter(|last| last.to != to);
        last.map_or(Ok(()), |last| self.draw(Segment { from: last.to, to, ..last }))
    }

    /// Draws one segment. Only a stroke's first segment begins a step of undo.
    fn draw(&mut self, segment: Segment) -> Result<()> {
        if segment.is_too_long() {
            self.say("zoom in to draw");
        } else if self.board.now.initial.rule.grid().clip(segment.bounds()).is_some() {
            if std::mem::replace(&mut self.stroke_has_drawn, true) {
                let outcome = self.board.edit(Change::Stroke(segment));
                self.finish_edit(outcome)?;
            } else {
                self.edit(Change::Stroke(segment))?;
            }
        }
        self.stroke = Some(segment);
        Ok(())
    }

    pub(super) fn end_stroke(&mut self) {
        self.stroke = None;
        self.run.set_speed(self.run.speed());
    }

    pub(super) fn select(&mut self, region: Option<Rect>) {
        self.selection = region.and_then(|region| self.board.now.initial.rule.grid().clip(region));
    }

    fn selected(&mut self) -> Option<Rect> {
        if self.selection.is_none() {
            self.say("select some cells first");
        }
        self.selection
    }

    fn cells_in(&mut self, region: Rect) -> Result<Pattern> {
        self.jobs.run("copying", Cancellable::OnRequest, || self.board.simulation.region(region))
    }

    fn selection_or_everything(&mut self) -> Result<Pattern> {
        let region = self
            .selection
            .map_or_else(|| self.board.simulation.bounds(), |region| Ok(Some(region)))?;
        self.cells_in(region.unwrap_or(Rect::new(0, 0, 0, 0)))
    }

    pub(super) fn identify(&mut self) -> Result<()> {
        let mut cells = self.selection_or_everything()?;
        // A part of the board is an object of its own, which the board's edges do not concern.
        if self.selection.is_some() && self.selection != cells.rule().grid().bounds() {
            let on_the_plane = cells.rule().clone().with_grid(Grid::PLANE);
            cells = cells.assuming_rule(on_the_plane);
        }
        self.defer(move |session| session.say_what_it_is(&cells));
        Ok(())
    }

    fn say_what_it_is(&mut self, cells: &Pattern) -> Result<()> {
        let jobs = self.jobs.clone();
        let monitor = Monitor::new(move |share| jobs.report(share));
        let identify = || cells.behaviour_while(LONGEST_PERIOD, &monitor);
        match self.jobs.run("identifying", Cancellable::OnRequest, identify)? {
            Behaviour::Periodic(object) => self.say(object),
            Behaviour::Growing(growth) => self.say(growth),
            _ if cells.population() == 0 => self.say("there are no live cells to identify"),
            _ => self.say(format_args!(
                "it does not come back within {LONGEST_PERIOD} generations; select one object"
            )),
        }
        Ok(())
    }

    /// Copies the selection, or else everything, and says whether it could.
    pub(super) fn copy(&mut self) -> Result<bool> {
        let cells = self.selection_or_everything()?;
        let population = cells.population();
        if !(1..=MOST_CELLS_TO_COPY).contains(&population) {
            self.say(if population == 0 {
                "there are no live cells to copy"
            } else {
                "that is too many cells for the clipboard; save them instead"
            });
            return Ok(false);
        }
        // The position, generation, grid and comments belong to the board, and not to a part of it.
        let part = cells
            .cells_only()
            .assuming_rule(self.board.now.initial.rule.clone().with_grid(Grid::PLANE));
        let text = part.to_rle()?;
        self.copied = text.split_once('\n').map(|(_position, rest)| rest.into());
        self.say(format_args!("copied {population} cells as RLE"));
        Ok(true)
    }

    pub(super) fn cut(&mut self) -> Result<()> {
        if self.selected().is_some() && self.copy()? { self.delete() } else { Ok(()) }
    }

    pub(super) fn delete(&mut self) -> Result<()> {
        let Some(region) = self.selected() else { return Ok(()) };
        self.edit(Change::Patch { cleared: vec![region], cells: Box::default() })
    }

    pub(super) fn fill_at_random(&mut self, density: f64) -> Result<()> {
        let Some(region) = self.selected() else { return Ok(()) };
        let size = Size::new(region.width, region.height)?;
        let setup =
            self.board.setup.clone().with(|options| options.engine(EngineKind::Cpu).size(size));
        let (dx, dy) =
            (region.x + (region.width / 2) as i64, region.y + (region.height / 2) as i64);
        let cells = self.jobs.run("filling", Cancellable::OnRequest, || {
            setup.start_soup(&Soup::with_density(density)?)?.to_pattern()?.moved(dx, dy)
        })?;
        self.edit(Change::Patch { cleared: vec![region], cells: cells.into() })
    }

    pub(super) fn turn(&mut self, turn: Turn) -> Result<()> {
        if let Some(PendingPaste { pattern, bounds }) = &mut self.pending_paste {
            (*pattern, *bounds) = (pattern.turned(turn)?.into(), turn.of_rect(*bounds));
            return Ok(());
        }
        let Some(region) = self.selected() else { return Ok(()) };
        let turned = turn.of_rect(region);
        // Rounding towards zero makes four quarter turns come back to the start.
        let margin = |before: u64, after: u64| (before as i64 - after as i64) / 2;
        let (x, y) = (
            region.x + margin(region.width, turned.width),
            region.y + margin(region.height, turned.height),
        );
        let target = Rect { x, y, ..turned };
        if self.board.now.initial.rule.grid().clip(target) != Some(target) {
            self.say("the rotated selection would not fit on the board");
            return Ok(());
        }
        let cells = self.cells_in(region)?.turned(turn)?.moved(x - turned.x, y - turned.y)?;
        self.edit(Change::Patch { cleared: vec![region], cells: cells.into() })?;
        self.selection = Some(target);
        Ok(())
    }

    pub(super) fn paste(&mut self, text: &str) -> Result<()> {
        match text.parse::<Pattern>() {
            // Text that names no rule is read as Life, which must not replace the board's own.
            Ok(pattern)
                if *pattern.rule() == Rule::life() && !text.to_lowercase().contains("rule") =>
            {
                self.start_paste(pattern.assuming_rule(self.board.now.initial.rule.clone()).into())
            }
            Ok(pattern) => self.start_paste(pattern.into()),
            Err(error) => {
                self.fail(error.at("the clipboard"));
                Ok(())
            }
        }
    }

    /// Holds a pattern until it is placed. As in Golly, an empty board takes on the pattern's rule.
    pub(super) fn start_paste(&mut self, mut pattern: Arc<Pattern>) -> Result<()> {
        if pattern.population() == 0 {
            self.say("the pattern has no live cells");
            return Ok(());
        }
        let rule = pattern.rule().clone().with_grid(self.board.now.initial.rule.grid());
        let is_foreign = rule != self.board.now.initial.rule;
        if is_foreign && self.board.simulation.population()? == 0 {
            self.set_rule(rule)?;
            let rule = self.board.now.initial.rule.to_string();
            self.say(format_args!("the rule is now {rule}; click to put it down"));
        } else if is_foreign {
            let (own, cells) = (self.board.now.initial.rule.clone(), Pattern::clone(&pattern));
            let (converted, conversion) = cells.converted_to(own)?;
            let changes = conversion.map(|it| format!("; {it}")).unwrap_or_default();
            self.say(format_args!("warning: the pattern was made for {}{changes}", pattern.rule()));
            pattern = converted.into();
        } else {
            self.say("click to put it down; X, Y, < and > turn it; Esc drops it");
        }
        self.pending_paste = pattern.bounds().map(|bounds| PendingPaste { pattern, bounds });
        Ok(())
    }

    pub(super) fn place(&mut self, centre: Point) -> Result<()> {
        let Some(paste) = self.pending_paste.take() else { return Ok(()) };
        let (dx, dy) = paste.offset_to(centre);
        self.edit(Change::Patch { cleared: Vec::new(), cells: paste.pattern.moved(dx, dy)?.into() })
    }
}
