//! What a person can ask for, in any front.

use super::{About, Brush, Export, JobTracker, Source, Speed};
use crate::pattern::turn::Turn;
use crate::runtime::device::Gpu;
use crate::{Edges, Point, Rect, Rule, Size, Soup};
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub enum Command {
    TogglePause,
    /// Pauses, and advances by one stride.
    Step,
    StepBack,
    /// Replays to an earlier generation, or runs to a later one, and pauses there.
    GoTo(u128),
    GoForwardBy(u128),
    GoBackBy(u128),
    /// Continues a drag of the timeline that began with `GoTo`, in the same step of undo.
    Scrub(u128),
    /// Pauses at this many generations after the first, to match another board. It is no step of undo.
    KeepPace(u128),
    Reset,
    /// Makes the board as it is generation 0 of a new timeline.
    RenumberFromZero,
    Undo,
    Redo,
    Faster,
    Slower,
    SetSpeed(Speed),
    /// Sets the number of generations in a step or a frame, which is at least 1.
    SetStride(u128),
    /// Raises the stride to the next power of two.
    LongerStride,
    ShorterStride,

    NewSoup,
    Clear,
    NewBoard(BoardSpec),
    /// Changes the rule. The cells stay, and so does the grid unless the rule names one.
    SetRule(Rule),
    /// Changes the name, the author and the comments.
    Describe(About),
    Open(Source),
    /// Saves to this file, which later saves may use without asking.
    Save(PathBuf),
    /// Saves to the file that the board was last saved to.
    SaveAgain,
    /// Saves to a new file in this folder.
    SaveNumbered(PathBuf),
    /// Keeps a copy of the board in this folder, for [`Source::LastBoard`].
    KeepAsLastBoard(PathBuf),
    Export(Box<Export>),
    Quit,
    /// Saves any unsaved drawing to a new file in the current folder, since the front has closed
    /// with no chance to ask.
    Rescue,
    /// Answers [`Status::question`](super::Status::question) with yes, and removes the drawing's copy. A save
    /// answers yes too, and `Dismiss` answers no.
    Discard,
    /// Answers the question with yes, and leaves the drawing's copy in the store.
    Keep,

    Fit,
    FitSelection,
    ToggleFollow,

    SetBrush(Brush),
    /// Gives the brush the state of this cell.
    PickState(Point),
    /// Begins a stroke, which erases if this cell is in the brush's state, and draws otherwise.
    BeginStroke(Point),
    ExtendStroke(Point),
    /// Takes hold of the selection at this cell.
    BeginMove(Point),
    MoveTo(Point),
    /// Ends a stroke or a move.
    EndDrag,

    Select(Option<Rect>),
    SelectAll,
    /// Shrinks the selection to its live cells.
    ShrinkSelection,
    /// Copies the selection, or else everything.
    Copy,
    /// Says what the selection is, or else the whole pattern.
    Identify,
    /// Counts the objects that it leaves when it is run alone.
    TakeCensus,
    Cut,
    Delete,
    ClearOutside,
    /// Clears LifeHistory's record of earlier life, in the selection or else everywhere.
    ClearHistory,
    /// Replaces the selection with a soup of this density.
    FillAtRandom(f64),
    /// Advances all but the selection by a generation, which is not counted.
    AdvanceOutside,
    /// Changes the held paste, or else the selection.
    Transform(Transform),

    /// Holds the pattern in this text as a paste.
    Paste(String),
    PasteFrom(Source),
    SetPasteMode(PasteMode),
    NextPasteMode,
    /// Puts the held paste on the board, with the pointer on this cell.
    Place(Point),
    /// Like `Place`, but the paste is still held afterwards.
    Stamp(Point),
    /// Drops the first of these that exists: the question, the held paste, a run to a generation,
    /// the selection.
    Dismiss,

    Say(String),
    /// Replaces a GPU device that was lost.
    UseDevice(Arc<Gpu>),
}

#[derive(Clone, Copy, Debug)]
pub enum Transform {
    Turn(Turn),
    /// Moves it right and down by this many cells.
    Nudge(i64, i64),
    /// Advances it alone by one generation.
    Advance,
}

/// How a paste is combined with the cells within its outline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PasteMode {
    /// Its live cells are added.
    #[default]
    Or,
    /// Its dead cells replace what is there too.
    Copy,
    /// A cell that lives in both dies.
    Xor,
    /// Only the board's cells that live in both stay.
    And,
}

impl PasteMode {
    pub const ALL: [Self; 4] = [Self::Or, Self::Copy, Self::Xor, Self::And];

    pub(super) fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()]
    }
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
    /// Whether it changes the cells, or keeps a copy of them, so that they must be valid.
    pub(super) fn needs_valid_cells(&self) -> bool {
        use Command::*;
        matches!(self, BeginStroke(_) | ExtendStroke(_) | MoveTo(_) | Place(_) | Stamp(_))
            || matches!(self, Cut | Delete | ClearOutside | ClearHistory | FillAtRandom(_))
            || matches!(self, AdvanceOutside | Transform(_) | SetRule(_))
            || matches!(self, Export(_) | KeepAsLastBoard(_) | RenumberFromZero)
    }

    /// Whether it replaces the board or ends the program.
    pub(super) fn discards_drawing(&self) -> bool {
        use Command::*;
        matches!(self, NewSoup | Clear | NewBoard(_) | Open(_) | Quit)
    }

    /// Whether it makes `earlier` needless, if that has not begun. A drag asks for many positions in a
    /// row, and only the last one matters.
    pub(super) fn supersedes(&self, earlier: &Self) -> bool {
        use Command::*;
        matches!(
            (self, earlier),
            (Scrub(_), Scrub(_)) | (MoveTo(_), MoveTo(_)) | (KeepPace(_), KeepPace(_))
        )
    }
}

impl JobTracker {
    /// Handles Esc: it cancels the job that is shown, or else returns the command to send.
    pub fn escape(&self) -> Option<Command> {
        if self.progress().is_none() {
            return Some(Command::Dismiss);
        }
        self.cancel();
        None
    }

    /// Cancels the jobs that `command` should not have to wait for. If it ends the program, only a save
    /// is worth finishing.
    pub fn make_way_for(&self, command: &Command) {
        match command {
            Command::Quit | Command::Rescue => self.cancel_all_but_saving(),
            _ => self.cancel_background_jobs(),
        }
    }
}
