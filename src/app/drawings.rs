//! The drawings of one board.
//!
//! A *drawing* is the board as a person's edits left it, and running never changes it. Further edits at its
//! generation continue it. An edit at another generation begins a new drawing, since no file of that later
//! board could give the earlier one back.

use super::About;
use super::history::Moment;
use super::kept::DrawingId;
use std::sync::Arc;

#[derive(Clone, PartialEq)]
pub struct Drawing {
    pub id: DrawingId,
    /// The moment just after its latest edit.
    pub moment: Moment,
    /// The board's name and comments at that time.
    pub about: Arc<About>,
    /// Whether all its edits were made while the board ran. Nobody chose their generations, so any later moment
    /// of that run can stand for it. Otherwise each click on a running soup would be a drawing of its own.
    pub is_part_of_a_run: bool,
    /// Whether it was already kept before this board was opened.
    pub was_reopened: bool,
}

impl Drawing {
    pub fn new(moment: Moment, about: Arc<About>, is_part_of_a_run: bool) -> Self {
        Self { id: rand::random(), moment, about, is_part_of_a_run, was_reopened: false }
    }

    /// Whether a file of the board at `moment` holds this drawing's cells.
    pub fn is_shown_at(&self, moment: &Moment) -> bool {
        if self.is_part_of_a_run { self.moment.leads_to(moment) } else { self.moment == *moment }
    }

    /// Whether an edit that has led to `moment` belongs to this drawing.
    pub fn is_continued_at(&self, moment: &Moment) -> bool {
        self.moment.leads_to(moment)
            && (self.is_part_of_a_run || self.moment.generation == moment.generation)
    }
}

/// Of some drawings in the order of their latest edits, picks the one that the board at `now` has come from. If
/// the board stands before them all, that is the latest.
pub fn current<'a>(drawings: &[&'a Drawing], now: &Moment) -> Option<&'a Drawing> {
    let behind = drawings.iter().filter(|drawing| drawing.moment.leads_to(now));
    behind.max_by_key(|drawing| drawing.moment.order()).or(drawings.last()).copied()
}
