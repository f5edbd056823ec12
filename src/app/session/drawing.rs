//! Making edits, and drawing with the brush.

use super::{Drag, Session};
use crate::app::history::Change;
use crate::app::stroke::{Brush, Segment};
use crate::{Point, Rect, Result};

impl Session {
    /// Makes an edit as a new step of undo.
    pub(super) fn edit(&mut self, change: Change) -> Result<()> {
        self.undoably(|session| session.change(change))
    }

    /// Makes an edit within the current step of undo. It warns of cells that missed the board, and
    /// repairs the board after an edit that failed half-way.
    pub(super) fn change(&mut self, change: Change) -> Result<()> {
        // The edits of a move are taken back at the pointer's next position, however large they are.
        let missed = match self.board.edit(change, matches!(self.drag, Some(Drag::Move { .. }))) {
            Ok(missed) => missed,
            Err(error) => return self.repair_then(|_| Ok(())).and(Err(error)),
        };
        self.document.note_edit(&self.board.now, !self.run.paused);
        if missed > 0 {
            self.say(format_args!("warning: {missed} of the cells missed the board"));
        }
        Ok(())
    }

    /// The brush, with a state that the rule has.
    pub(super) fn brush(&self) -> Brush {
        let state =
            if u16::from(self.brush.state) < self.rule().states() { self.brush.state } else { 1 };
        Brush { state, ..self.brush }
    }

    pub(super) fn state_at(&mut self, cell: Point) -> Result<u8> {
        Ok(self.board.simulation.region(Rect::of_cell(cell))?.state(cell))
    }

    pub(super) fn pick_state(&mut self, cell: Point) -> Result<()> {
        self.brush.state = self.state_at(cell)?;
        let (state, name) = (self.brush.state, self.rule().state_name(self.brush.state));
        self.say(format_args!("drawing with state {state}: {name}"));
        Ok(())
    }

    pub(super) fn begin_stroke(&mut self, cell: Point) -> Result<()> {
        let brush = self.brush();
        let brush =
            if self.state_at(cell)? == brush.state { Brush { state: 0, ..brush } } else { brush };
        self.draw(Segment { from: cell, to: cell, brush }, false)
    }

    pub(super) fn extend_stroke(&mut self, to: Point) -> Result<()> {
        match self.drag {
            Some(Drag::Stroke { last, has_drawn }) if last.to != to => {
                self.draw(Segment { from: last.to, to, ..last }, has_drawn)
            }
            _ => Ok(()),
        }
    }

    /// Draws one segment. Only the first one that touches the board begins a step of undo.
    fn draw(&mut self, segment: Segment, mut has_drawn: bool) -> Result<()> {
        if segment.is_too_long() {
            self.say("zoom in to draw");
        } else if self.rule().grid().clip(segment.bounds()).is_some() {
            let make = if has_drawn { Self::change } else { Self::edit };
            make(self, Change::Stroke(segment))?;
            has_drawn = true;
        }
        self.drag = Some(Drag::Stroke { last: segment, has_drawn });
        Ok(())
    }

    pub(super) fn end_drag(&mut self) {
        if let Some(Drag::Move { start, .. }) = self.drag.take() {
            self.record_move_from(*start);
        }
        self.run.restart_clock();
    }

    pub(super) fn clear_history(&mut self) -> Result<()> {
        let states @ [_, ..] = self.rule().history_states() else {
            self.say("only History and Super rules, such as LifeHistory, keep a history");
            return Ok(());
        };
        let region = self.selection_or_bounds()?;
        region.map_or(Ok(()), |region| self.edit(Change::ClearStates(region, states)))
    }
}
