//! What a person can ask for, in any front.

use super::Speed;
use super::stroke::Brush;
use crate::pattern::turn::Turn;
use crate::runtime::device::Gpu;
use crate::{Edges, Pattern, Point, Rect, Rule, Size, Soup};
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub enum Command {
    TogglePause,
    /// Pauses, and advances by one generation.
    Step,
    StepBack,
    /// Replays to an earlier generation, or runs to a later one, and pauses there.
    GoTo(u128),
    /// Continues a drag of the timeline that began with `GoTo`, in the same step of undo.
    Scrub(u128),
    Reset,
    Undo,
    Redo,
    Faster,
    Slower,
    SetSpeed(Speed),
    /// Sets the number of generations in a frame, which is at least 1.
    SetStride(u128),
    /// Raises the stride to the next power of two.
    LongerStride,
    ShorterStride,

    NewSoup,
    Clear,
    NewBoard(BoardSpec),
    /// Changes the rule. The cells stay, and so does the grid unless the rule names one.
    SetRule(Rule),
    Open(PathBuf),
    OpenPattern(Arc<Pattern>),
    Save(PathBuf),
    /// Saves to a new file in this folder.
    SaveNumbered(PathBuf),
    Quit,
    /// Saves any unsaved drawing to a new file in the current folder, since the front has closed
    /// with no chance to ask.
    Rescue,
    /// Answers [`Status::question`](super::Status::question) with yes. A save does so too, and
    /// `Dismiss` answers no.
    Discard,

    Fit,
    ToggleFollow,

    /// Begins a stroke, which erases if this cell is in the brush's state, and draws otherwise.
    BeginStroke(Point, Brush),
    ExtendStroke(Point),
    EndStroke,
    Select(Option<Rect>),
    SelectAll,
    /// Copies the selection, or else everything.
    Copy,
    /// Says what the selection is, or else the whole pattern.
    Identify,
    Cut,
    Delete,
    /// Replaces the selection with a soup of this density.
    FillAtRandom(f64),
    /// Flips or rotates the pending paste, or else the selection.
    Turn(Turn),
    /// Makes the pattern in this text the pending paste.
    Paste(String),
    PastePattern(Arc<Pattern>),
    /// Puts the pending paste on the board, centred on this cell.
    Place(Point),
    /// Drops the first of these that exists: the question, the pending paste, a run to a
    /// generation, the selection.
    Dismiss,

    Say(String),
    /// Replaces a GPU device that was lost.
    UseDevice(Arc<Gpu>),
}

/// Describes a new board, which keeps the current rule.
#[derive(Clone, Debug, PartialEq)]
pub struct BoardSpec {
    /// `None` means the unbounded plane.
    pub size: Option<Size>,
    pub edges: Edges,
    /// `None` means an empty board.
    pub soup: Option<Soup>,
}

impl Command {
    pub(super) fn edits_cells(&self) -> bool {
        use Command::*;
        matches!(
            self,
            BeginStroke(..) | ExtendStroke(_) | Cut | Delete | FillAtRandom(_) | Turn(_) | Place(_)
        )
    }

    /// Whether it replaces the board or ends the program.
    pub(super) fn discards_drawing(&self) -> bool {
        use Command::*;
        matches!(self, NewSoup | Clear | NewBoard(_) | Open(_) | OpenPattern(_) | Quit)
    }
}
