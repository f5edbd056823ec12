//! Copying, and holding a paste until it is put down.

use super::Session;
use super::selection::{middle_of, turned_in_place};
use crate::app::history::Change;
use crate::app::{About, HeldPaste, PasteMode, Transform};
use crate::engine::Edit;
use crate::format::clipboard_text;
use crate::{Grid, Pattern, Point, Rect, Result, Rule};

/// This many cells make about 40 MB of RLE.
const MOST_CELLS_TO_COPY: u128 = 20_000_000;

impl Session {
    /// Copies the selection, or else everything, and says whether it could.
    pub(super) fn copy(&mut self) -> Result<bool> {
        let outline = self.selection_or_bounds()?.unwrap_or(Rect::new(0, 0, 0, 0));
        let cells = self.selected_cells(outline)?;
        let population = cells.population();
        if !(1..=MOST_CELLS_TO_COPY).contains(&population) {
            self.say(if population == 0 {
                "there are no live cells to copy"
            } else {
                "that is too many cells for the clipboard; save them instead"
            });
            return Ok(false);
        }
        let mut cells = cells.assuming_rule(self.rule().clone().with_grid(Grid::PLANE));
        self.document.about.write_to(&mut cells.description);
        self.copied = Some(clipboard_text(&cells, outline)?);
        self.say(format_args!("copied {population} cells as RLE"));
        Ok(true)
    }

    pub(super) fn cut(&mut self, rect: Rect) -> Result<()> {
        if self.copy()? { self.edit(self.removal(rect)) } else { Ok(()) }
    }

    pub(super) fn paste(&mut self, text: &str) -> Result<()> {
        let pattern = text.parse::<Pattern>().map_err(|error| error.at("the clipboard"))?;
        // Text that names no rule is read as Life, which must not replace the board's own.
        if *pattern.rule() == Rule::life() && !text.to_lowercase().contains("rule") {
            return self.hold(pattern.assuming_rule(self.rule().clone()));
        }
        self.hold(pattern)
    }

    /// Holds a pattern until it is placed. The board does not change before that.
    pub(super) fn hold(&mut self, pattern: Pattern) -> Result<()> {
        let Some(outline) = pattern.outline().filter(|_| pattern.population() > 0) else {
            self.say("the pattern has no live cells");
            return Ok(());
        };
        self.say("click to put it down; Esc drops it");
        let pattern = self.suited_to_the_board(pattern)?;
        if let Some(rule) = self.rule_brought_by(&pattern) {
            self.say(format_args!("click to put it down, which changes the rule to {rule}"));
        }
        self.held_paste =
            Some(HeldPaste { pattern: pattern.into(), outline, grip: middle_of(outline) });
        Ok(())
    }

    /// The pattern's rule on the board's grid, if the board's own rule is not as good. LifeHistory is as
    /// good as Life.
    fn rule_brought_by(&self, pattern: &Pattern) -> Option<Rule> {
        let rule = pattern.rule().clone().with_grid(self.rule().grid());
        (rule != *self.rule() && rule != self.rule().plain()).then_some(rule)
    }

    /// Puts a pattern on the plane, in the rule in which it will run. As in Golly, that is its own if the
    /// board is empty.
    fn suited_to_the_board(&mut self, pattern: Pattern) -> Result<Pattern> {
        let (its_own, boards) =
            (pattern.rule().clone(), self.rule().clone().with_grid(Grid::PLANE));
        if self.rule_brought_by(&pattern).is_none() {
            return Ok(pattern.assuming_rule(boards));
        }
        if self.board.simulation.population()? == 0 {
            return Ok(pattern.assuming_rule(its_own.with_grid(Grid::PLANE)));
        }
        let (converted, conversion) = pattern.converted_to(boards)?;
        let changes = conversion.map(|it| format!("; {it}")).unwrap_or_default();
        self.say(format_args!("warning: the pattern was made for {its_own}{changes}"));
        Ok(converted)
    }

    pub(super) fn transform_paste(&mut self, paste: HeldPaste, transform: Transform) -> Result<()> {
        let HeldPaste { pattern, outline, grip } = paste;
        let (pattern, outline) = match transform {
            Transform::Nudge(dx, dy) => (pattern.moved(dx, dy)?, outline.moved(dx, dy)),
            Transform::Turn(turn) => turned_in_place(&pattern, outline, turn)?,
            Transform::Advance => {
                let later = self.advanced(Pattern::clone(&pattern))?;
                let outline = later.bounds().map_or(outline, |bounds| bounds.union(outline));
                (later, outline)
            }
        };
        self.held_paste = Some(HeldPaste { pattern: pattern.into(), outline, grip });
        Ok(())
    }

    /// Puts the held paste on the board, and goes on holding it.
    pub(super) fn stamp(&mut self, pointer: Point) -> Result<()> {
        let Some(paste) = self.held_paste.clone() else { return Ok(()) };
        let (dx, dy) = paste.offset_to(pointer);
        let (cells, outline) = (paste.pattern.moved(dx, dy)?, paste.outline.moved(dx, dy));
        let cells = self.suited_to_the_board(cells)?;
        let is_blank =
            *self.document.about == About::default() && self.board.simulation.population()? == 0;
        self.undoably(|session| {
            if let Some(rule) = session.rule_brought_by(&cells) {
                session.board.set_rule(rule.clone())?;
                session.say(format_args!("the rule is now {rule}"));
            }
            if is_blank {
                session.document = session.document.described(About::of(&cells));
                session.document.outline = Some(outline);
            }
            let change = session.combined(cells, outline)?;
            session.change(change)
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
