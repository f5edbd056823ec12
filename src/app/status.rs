//! The state of the app, as a front shows it.

use super::speed::describe_stride;
use super::{About, BoardFile, Brush, Details, JobProgress, KeptDrawing, PasteMode, Speed};
use crate::view::script::{Script, ScriptTime};
use crate::{Context, EngineKind, Pattern, Point, Rect, Rule, Soup};
use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;
use web_time::Instant;

#[derive(Clone, Debug)]
pub struct Status {
    pub generation: u128,
    pub population: u128,
    pub paused: bool,
    /// How far a run to a generation has come. A front shows it like the progress of a job.
    pub run_progress: Option<JobProgress>,
    pub speed: Speed,
    /// The speed that the person has set in this run of the program, and not a flag or a script.
    pub chosen_speed: Option<Speed>,
    /// The generations in a step or a frame.
    pub stride: u128,
    /// The recent rate in generations a second, or 0 while the board stands still.
    pub rate: f64,
    pub rule: Rule,
    pub engine: EngineKind,
    /// It knows the rules that have been given, which a person may then name.
    pub context: Context,
    pub message: Option<Message>,
    /// The generations from the first to the furthest that has been seen.
    pub timeline: RangeInclusive<u128>,
    /// Up to a few hundred generations in order, each with its population.
    pub populations: Vec<(u128, u128)>,
    pub can_undo: bool,
    pub can_redo: bool,
    /// Whether the camera keeps fitting the pattern.
    pub follows: bool,
    /// Whether the board began as a soup, and has not been drawn on.
    pub is_a_plain_soup: bool,
    pub brush: Brush,
    /// The selection, with its population. A large one is counted only while the board is paused.
    pub selection: Option<(Rect, Option<u128>)>,
    pub held_paste: Option<HeldPaste>,
    pub paste_mode: PasteMode,
    pub about: Arc<About>,
    pub script: Arc<Script>,
    pub script_time: ScriptTime,
    /// The outline from which the script's positions count.
    pub outline: Option<Rect>,
    pub file: Option<BoardFile>,
    /// Whether a save may go to the board's file without asking for a name.
    pub may_save_again: bool,
    pub has_unsaved_drawing: bool,
    /// Whether some drawing is neither in a file nor in the store, and would end with the program.
    pub has_unkept_drawing: bool,
    /// The store's copies of this board's drawings. The first is of the one that the board has come from.
    pub own_copies: Vec<KeptDrawing>,
    /// The soup that a new one would be modelled on.
    pub soup: Soup,
    /// The question whether unsaved drawing may be discarded, while it awaits an answer.
    pub question: Option<&'static str>,
    /// When a command last failed. The message says why.
    pub refused_at: Option<Instant>,
    /// The state of the cell that the [`View`](super::View) points at.
    pub pointed_state: Option<u8>,
    /// The front should now end.
    pub has_quit: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    pub text: String,
    pub tone: Tone,
    pub said_at: Instant,
    pub details: Option<Arc<Details>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    /// It only confirms or hints, so it need not be shown for long.
    Remark,
    Answer,
    Warning,
    Error,
}

impl Message {
    /// The text says by its own words if it is an error or a warning, since the log has no other sign.
    pub(super) fn new(text: &str, otherwise: Tone) -> Self {
        let tone = if text.starts_with("error: ") {
            Tone::Error
        } else if text.contains("warning: ") {
            Tone::Warning
        } else {
            otherwise
        };
        Self { text: crate::format::plain_text(text), tone, said_at: Instant::now(), details: None }
    }
}

/// A pattern that follows the pointer until a click puts it on the board.
#[derive(Clone, Debug)]
pub struct HeldPaste {
    pub pattern: Arc<Pattern>,
    /// The rectangle around its cells and their dead margin.
    pub outline: Rect,
    /// The cell of the pattern that lies under the pointer.
    pub grip: Point,
    /// Whether an empty board would take on its rule.
    pub(super) brings_its_rule: bool,
}

impl HeldPaste {
    /// Returns what to add to the pattern's coordinates when the pointer is on this cell.
    pub fn offset_to(&self, pointer: Point) -> (i64, i64) {
        (pointer.x - self.grip.x, pointer.y - self.grip.y)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "generation {} | population {} | ", self.generation, self.population)?;
        if self.paused {
            f.write_str("paused | ")?;
        }
        if let Some(message) = self.question.or(self.message.as_ref().map(|it| it.text.as_str())) {
            write!(f, "{message} | ")?;
        }
        write!(f, "{}", self.speed)?;
        if self.stride > 1 {
            write!(f, " {}", describe_stride(self.stride))?;
        }
        write!(f, " | {} | {}", self.rule, self.engine)?;
        self.file.iter().try_for_each(|file| write!(f, " | {}", file.name()))
    }
}
