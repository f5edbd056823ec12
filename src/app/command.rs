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
    /// One generation.
    Step,
    StepBack,
    /// Replays to an earlier generation, or runs to a later one, and pauses there.
    GoTo(u128),
    /// Goes on with a drag of the timeline that began with `GoTo`, in the same step of undo.
    Scrub(u128),
    Reset,
    Undo,
    Redo,
    Faster,
    Slower,
    SetSpeed(Speed),
    /// The generations in a frame, at least 1.
    SetStride(u128),
    /// To the next power of two.
    LongerStride,
    ShorterStride,

    NewSoup,
    Clear,
    NewBoard(Plan),
    /// Keeps the cells, and the grid unless the rule names one.
    SetRule(Rule),
    Open(PathBuf),
    OpenPattern(Arc<Pattern>),
    Save(PathBuf),
    /// Saves to a new file in this folder.
    SaveNumbered(PathBuf),
    Quit,
    /// The front has gone without asking: saves unsaved drawing to a new file in the current folder.
    Rescue,
    /// Answers [`Status::question`](super::Status::question) with yes. So does a save, and
    /// `Dismiss` says no.
    Discard,

    Fit,
    ToggleFollow,

    /// A stroke erases if it begins on a cell in the brush's state, and draws otherwise.
    BeginStroke(Point, Brush),
    ExtendStroke(Point),
    EndStroke,
    Select(Option<Rect>),
    SelectAll,
    /// The selection, or else everything.
    Copy,
    /// Says what the selection is, or else the whole pattern.
    Identify,
    Cut,
    Delete,
    /// Replaces the selection with a soup of this density.
    FillAtRandom(f64),
    /// What is held, or else the selection.
    Turn(Turn),
    /// Holds the pattern in this text.
    Paste(String),
    Hold(Arc<Pattern>),
    /// Puts down what is held, centred on this cell.
    Place(Point),
    /// Drops the first of these that there is: the question, what is held, a run to a generation,
    /// the selection.
    Dismiss,

    Say(String),
    /// Takes the place of a device that was lost.
    UseDevice(Arc<Gpu>),
}

/// A new board, in the current rule.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// `None` for the unbounded plane.
    pub size: Option<Size>,
    pub edges: Edges,
    /// `None` for an empty board.
    pub soup: Option<Soup>,
}

impl Command {
    /// Whether it replaces the board or ends the program.
    pub(super) fn discards_drawing(&self) -> bool {
        use Command::*;
        matches!(self, NewSoup | Clear | NewBoard(_) | Open(_) | OpenPattern(_) | Quit)
    }
}
