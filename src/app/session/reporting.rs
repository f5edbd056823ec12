//! What the session tells its front: messages, the status, pictures, and where the camera should look.

use super::Session;
use crate::app::tick::Snapshot;
use crate::app::{Aim, Details, Message, Origin, Status, Tone, Update, Zoom};
use crate::engine::picture::Viewport;
use crate::{Cause, EngineKind, Error, Point, Rect, Result};
use std::fmt::Display;
use std::rc::Rc;

impl Session {
    pub(super) fn say(&mut self, text: impl Display) {
        self.show(Message::new(&text.to_string(), Tone::Remark));
    }

    pub(super) fn answer(&mut self, text: impl Display) {
        self.show(Message::new(&text.to_string(), Tone::Answer));
    }

    pub(super) fn answer_in_detail(&mut self, text: impl Display, details: Details) {
        self.show(Message {
            details: Some(details.into()),
            ..Message::new(&text.to_string(), Tone::Answer)
        });
    }

    fn show(&mut self, message: Message) {
        self.messenger.log(&self.message.insert(message).text);
    }

    pub(super) fn with_cure(&self, error: &Error) -> String {
        format!("{error}{}", self.messenger.cure(error.caused_by()))
    }

    /// Shows an error. If the board's GPU has failed, the session instead becomes busy with moving the
    /// board to the CPU.
    pub fn fail(&mut self, error: Error) {
        let is_on_the_gpu = self.board.simulation.engine() == EngineKind::Gpu;
        match error.caused_by() {
            Cause::Cancelled => self.say("cancelled"),
            Cause::GpuFailure if is_on_the_gpu => self.gpu_failure = Some(error),
            _ => self.say(format_args!("error: {}", self.with_cure(&error))),
        }
    }

    /// Shows the error of a command.
    pub(super) fn refuse(&mut self, error: Error) {
        if !matches!(error.caused_by(), Cause::Cancelled | Cause::GpuFailure) {
            self.refused_at = Some(web_time::Instant::now());
        }
        self.fail(error);
    }

    pub fn point_at(&mut self, cell: Option<Point>) {
        self.pointed = cell.map(|cell| (cell, None));
    }

    pub(super) fn fit(&mut self, zoom: Zoom) -> Result<()> {
        let followed = if self.follows { self.board.simulation.bounds()? } else { None };
        let wanted = followed.map_or_else(|| self.board_or_bounds(), |it| Ok(Some(it)))?;
        self.aim = Some(Aim::new(wanted.unwrap_or(Rect::new(0, 0, 1, 1)), zoom));
        Ok(())
    }

    pub(super) fn record_population(&mut self) -> Result<()> {
        let is_at_the_end = self.update_furthest();
        if self.counted_at.as_ref() != Some(&self.board.now) {
            self.population = self.board.simulation.population()?;
            self.counted_at = self.board.cells_are_valid.then(|| self.board.now.clone());
        }
        if is_at_the_end {
            self.plot.record(self.furthest.generation, self.population);
        }
        Ok(())
    }

    /// Brings up to date what the status shows, and pauses if no cells are left.
    pub fn refresh(&mut self) -> Result<()> {
        self.record_population()?;
        self.count_selection()?;
        if let Some((cell, _)) = self.pointed {
            self.pointed = Some((cell, Some(self.state_at(cell)?)));
        }
        if let Some(error) = self.gpu_fallbacks.try_iter().last() {
            self.answer(format_args!("{error}; going on with the CPU"));
        }
        let is_extinct = self.population == 0 && self.board.simulation.stays_empty_once_empty();
        if is_extinct && !self.run.paused && self.drag.is_none() {
            self.pause_because("everything has died");
        }
        if self.follows && self.drag.is_none() { self.fit(Zoom::Fit) } else { Ok(()) }
    }

    /// Returns an update without its pictures. It should follow a [`refresh`](Self::refresh).
    pub fn take_update(&mut self) -> Update {
        let (aim, copied) = (self.aim.take(), self.copied.take());
        Update { status: Some(self.status()), aim, copied, ..Update::default() }
    }

    pub fn status(&self) -> Status {
        let now = &self.board.now;
        Status {
            generation: now.generation,
            population: self.population,
            paused: self.run.paused,
            run_progress: self.run_progress(),
            speed: self.run.speed(),
            chosen_speed: self.run.chosen_speed,
            stride: self.run.stride,
            rate: self.run.rate(),
            rule: now.rule().clone(),
            engine: self.board.simulation.engine(),
            context: self.board.setup.context.clone(),
            message: self.message.clone(),
            timeline: now.initial.generation..=self.furthest.generation,
            populations: self.plot.samples.clone(),
            can_undo: !self.undos.past.is_empty()
                || self.run.began_at.as_ref().is_some_and(|start| start != now),
            can_redo: !self.undos.future.is_empty(),
            follows: self.follows,
            is_a_plain_soup: matches!(now.initial.origin, Origin::Soup(_))
                && !self.document.has_drawings(),
            brush: self.brush(),
            selection: self
                .counted_selection
                .as_ref()
                .map(|&(rect, _, population)| (rect, population)),
            held_paste: self.held_paste.clone(),
            paste_mode: self.paste_mode,
            about: self.document.about.clone(),
            script: self.document.script.clone(),
            script_time: self.script_time(),
            outline: self.document.outline,
            file: self.document.file(),
            may_save_again: self.file_to_save_again().is_some(),
            has_unsaved_drawing: self.has_unsaved_drawing(),
            has_unkept_drawing: self.has_unkept_drawing(),
            own_copies: self.own_copies(),
            soup: self.soup.clone(),
            question: self.unconfirmed.as_ref().map(|_| "the drawing is not saved; discard it?"),
            has_quit: self.has_quit,
            refused_at: self.refused_at,
            pointed_state: self.pointed.and_then(|(_, state)| state),
        }
    }

    pub fn snapshot(&mut self, viewport: Viewport) -> Result<Snapshot> {
        let (picture, now) = (self.board.simulation.picture(viewport)?, &self.board.now);
        let earlier =
            self.pictured.replace(now.clone()).filter(|it| Rc::ptr_eq(&it.initial, &now.initial));
        let generations =
            earlier.and_then(|earlier| now.generation.checked_sub(earlier.generation));
        Ok(Snapshot { picture, generations })
    }

    /// The whole board, or on an infinite grid the bounds of the live cells.
    pub fn board_or_bounds(&mut self) -> Result<Option<Rect>> {
        let simulation = &mut self.board.simulation;
        simulation.grid().bounds().map_or_else(|| simulation.bounds(), |board| Ok(Some(board)))
    }

    pub fn blocks(&mut self, viewport: Viewport) -> Result<Vec<u32>> {
        self.board.simulation.picture(viewport)?.into_blocks()
    }
}
