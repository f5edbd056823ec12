//! Copying, and holding a paste until it is put down.

use super::Session;
use super::selection::turned_in_place;
use crate::app::history::Change;
use crate::app::{About, HeldPaste, PasteMode, Source, Transform};
use crate::engine::Edit;
use crate::format::{Input, RuleLookup, clipboard_text};
use crate::{Grid, Pattern, Point, Rect, Result, Rule};

/// This many cells make about 40 MB of RLE.
const MAX_CELLS_TO_COPY: u128 = 20_000_000;
/// The pointer holds a paste no further than this from its live cells, whatever its margin.
const FURTHEST_GRIP: u64 = 24;

impl Session {
    /// Copies the selection, or else everything, and says whether it could.
    pub(super) fn copy(&mut self) -> Result<bool> {
        let outline = self.selection_or_bounds()?.unwrap_or(Rect::new(0, 0, 0, 0));
        if self.board.simulation.population_in(outline)? > MAX_CELLS_TO_COPY {
            self.say("that is too many cells for the clipboard; save them instead");
            return Ok(false);
        }
        let cells = self.selected_cells(outline)?;
        let population = cells.population();
        if population == 0 {
            self.say("there are no live cells to copy");
            return Ok(false);
        }
        let mut cells = cells.assuming_rule(self.rule().clone().with_grid(Grid::PLANE));
        self.document.about_within(Some(outline)).write_to(&mut cells.description);
        self.copied = Some(clipboard_text(&cells, outline)?);
        self.say(format_args!("copied {population} cells as RLE"));
        Ok(true)
    }

    pub(super) fn cut(&mut self, rect: Rect) -> Result<()> {
        if self.copy()? { self.edit(self.removal(rect)) } else { Ok(()) }
    }

    pub(super) fn paste(&mut self, text: &str) -> Result<()> {
        let located = |error: crate::Error| error.at("the clipboard");
        let lookup = RuleLookup::new(&self.board.setup.context);
        let pattern =
            match Input::searching(text.as_bytes(), None, lookup).and_then(Input::into_pattern) {
                Err(error) if error.caused_by() == crate::Cause::RuleWithoutPattern => {
                    return self.take_rule(Rule::read(text.as_bytes()).map_err(located)?);
                }
                pattern => pattern.map_err(located)?,
            };
        // Text that names no rule is read as Life, which must not replace the board's own.
        if *pattern.rule() == Rule::life() && !text.to_lowercase().contains("rule") {
            return self.hold(pattern.assuming_rule(self.rule().clone()));
        }
        self.hold(pattern)
    }

    /// A pattern from the browser is a part to build with, so its name and author stay behind.
    pub(super) fn paste_from(&mut self, source: &Source) -> Result<()> {
        let mut pattern = self.read(source)?;
        About::default().write_to(&mut pattern.description);
        self.hold(pattern)
    }

    /// Holds a pattern until it is placed. The board does not change before that.
    fn hold(&mut self, pattern: Pattern) -> Result<()> {
        let Some(outline) = pattern.outline().filter(|_| pattern.population() > 0) else {
            self.say("the pattern has no live cells");
            return Ok(());
        };
        let grip = grip_of(&pattern, outline);
        let has_later_pastes = pattern.description.next_paste().is_some();
        let brings_its_rule = self.foreign_rule_of(&pattern).is_some();
        let mut paste = HeldPaste { pattern: pattern.into(), outline, grip, brings_its_rule };
        self.say("click to put it down");
        if let Some(rule) = self.suit_to_the_board(&mut paste)? {
            self.say(format_args!("click to put it down, which changes the rule to {rule}"));
        }
        if has_later_pastes {
            self.say(
                "click to put it down; its script adds more cells only if it is opened as a file",
            );
        }
        self.held_paste = Some(paste);
        Ok(())
    }

    /// The pattern's rule on the board's grid, if the board's own rule is not as good. LifeHistory is as
    /// good as Life.
    fn foreign_rule_of(&self, pattern: &Pattern) -> Option<Rule> {
        let rule = pattern.rule().clone().with_grid(self.rule().grid());
        (rule != *self.rule() && rule != self.rule().plain()).then_some(rule)
    }

    /// Puts a paste on the plane, in the rule in which it will run, and returns that rule if the board
    /// must change to it. As in Golly, an empty board takes on a paste's rule.
    fn suit_to_the_board(&mut self, paste: &mut HeldPaste) -> Result<Option<Rule>> {
        let foreign = self.foreign_rule_of(&paste.pattern).filter(|_| paste.brings_its_rule);
        paste.brings_its_rule = foreign.is_some() && self.board.simulation.population()? == 0;
        let taken_on = foreign.clone().filter(|_| paste.brings_its_rule);
        let rule = taken_on.as_ref().unwrap_or(self.rule()).clone().with_grid(Grid::PLANE);
        let made_for = paste.pattern.rule().clone();
        let (pattern, conversion) = Pattern::clone(&paste.pattern).converted_to(rule)?;
        if foreign != taken_on || conversion.is_some() {
            let changes = conversion.map(|it| format!("; {it}")).unwrap_or_default();
            self.say(format_args!("warning: the pattern was made for {made_for}{changes}"));
        }
        paste.pattern = pattern.into();
        Ok(taken_on)
    }

    pub(super) fn transform_paste(
        &mut self,
        mut paste: HeldPaste,
        transform: Transform,
    ) -> Result<()> {
        let Point { x, y } = paste.grip;
        match transform {
            Transform::Nudge(dx, dy) => paste.grip = Point::new(x - dx, y - dy),
            Transform::Turn(turn) => {
                let before = grip_of(&paste.pattern, paste.outline);
                let (pattern, outline) = turned_in_place(&paste.pattern, paste.outline, turn)?;
                let after = grip_of(&pattern, outline);
                paste.grip = Point::new(x + after.x - before.x, y + after.y - before.y);
                (paste.pattern, paste.outline) = (pattern.into(), outline);
            }
            Transform::Advance => {
                self.suit_to_the_board(&mut paste)?;
                paste.pattern = self.advanced(Pattern::clone(&paste.pattern))?.into();
                paste.outline = paste.pattern.bounds().into_iter().fold(paste.outline, Rect::union);
            }
        }
        self.held_paste = Some(paste);
        Ok(())
    }

    /// Puts the held paste on the board, unless all of it would miss.
    pub(super) fn put_down(&mut self, pointer: Point, keeps_holding: bool) -> Result<()> {
        let Some(mut paste) = self.held_paste.clone() else { return Ok(()) };
        let (dx, dy) = paste.offset_to(pointer);
        if paste
            .pattern
            .bounds()
            .is_some_and(|it| self.rule().grid().clip(it.moved(dx, dy)).is_none())
        {
            self.say("that is beyond the board");
            return Ok(());
        }
        let new_rule = self.suit_to_the_board(&mut paste)?;
        let (cells, outline) = (paste.pattern.moved(dx, dy)?, paste.outline.moved(dx, dy));
        let is_blank =
            *self.document.about == About::default() && self.board.simulation.population()? == 0;
        self.held_paste = keeps_holding.then_some(paste);
        self.undoably(|session| {
            if let Some(rule) = new_rule {
                session.board.set_rule(rule.clone())?;
                session.say(format_args!("the rule is now {rule}"));
            }
            if is_blank {
                let mut document = session.document.described(About::of(&cells));
                document.outline = Some(outline);
                session.change_document(document);
                if let Some(name) = cells.name().filter(|_| session.message.is_none()) {
                    session.say(format_args!("the board is now named {name:.80}; I edits that"));
                }
            }
            if session.paste_mode == PasteMode::Or && !keeps_holding {
                return session.lay_floating(cells, outline);
            }
            let change = session.combined(cells, outline)?;
            session.change(change)?;
            if !keeps_holding {
                session.select(Some(outline));
            }
            Ok(())
        })
    }

    fn combined(&mut self, cells: Pattern, outline: Rect) -> Result<Change> {
        let mut under = || self.board.simulation.region(outline);
        let result = match self.paste_mode {
            PasteMode::Or => return Ok(Change::patch(None, cells)),
            PasteMode::Copy => cells,
            PasteMode::Xor => {
                let under = under()?;
                under.without(&cells)?.edited(Edit::Draw, &cells.without(&under)?)?
            }
            PasteMode::And => {
                let under = under()?;
                under.without(&under.without(&cells)?)?
            }
        };
        Ok(Change::patch(Some(outline), result))
    }
}

fn grip_of(pattern: &Pattern, outline: Rect) -> Point {
    let (middle, near) =
        (outline.middle(), pattern.bounds().unwrap_or(outline).grown(FURTHEST_GRIP));
    Point::new(middle.x.clamp(near.x, near.right()), middle.y.clamp(near.y, near.bottom()))
}
