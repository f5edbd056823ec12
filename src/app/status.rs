//! The state of the app, as a front shows it.

use super::file_names::usual_extension;
use super::speed::describe_stride;
use super::{Progress, Speed};
use crate::{EngineKind, Pattern, Point, Rect, Rule, Soup};
use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Status {
    pub generation: u128,
    pub population: u128,
    pub paused: bool,
    /// How far a run to a generation has come. A front shows it like the progress of a job.
    pub run_progress: Option<Progress>,
    pub speed: Speed,
    /// The generations in a frame.
    pub stride: u128,
    /// The recent rate in generations a second, or 0 while the board stands still.
    pub rate: f64,
    pub rule: Rule,
    pub engine: EngineKind,
    pub message: Option<String>,
    /// The generations from the first to the furthest that has been seen.
    pub timeline: RangeInclusive<u128>,
    /// Up to a few hundred generations in order, each with its population.
    pub populations: Vec<(u128, u128)>,
    pub can_undo: bool,
    pub can_redo: bool,
    /// Whether the camera keeps fitting the pattern.
    pub follows: bool,
    pub selection: Option<Rect>,
    pub pending_paste: Option<PendingPaste>,
    /// The starting cells, with their name and comments, unless the board began as a soup or empty.
    pub pattern: Option<Arc<Pattern>>,
    /// The soup that a new one would be modelled on.
    pub soup: Soup,
    /// The question whether unsaved drawing may be discarded, while it awaits an answer.
    pub question: Option<&'static str>,
    /// The front should now end.
    pub has_quit: bool,
}

/// A pattern that follows the pointer until a click puts it on the board.
#[derive(Clone, Debug)]
pub struct PendingPaste {
    pub pattern: Arc<Pattern>,
    pub bounds: Rect,
}

impl PendingPaste {
    /// Returns what to add to the pattern's coordinates to centre it on a cell.
    pub fn offset_to(&self, centre: Point) -> (i64, i64) {
        let Rect { x, y, width, height } = self.bounds;
        (centre.x - x - (width / 2) as i64, centre.y - y - (height / 2) as i64)
    }
}

impl Status {
    /// Returns the extension that saving suggests. There is no status until the first board has
    /// been made.
    pub fn usual_extension(status: Option<&Self>) -> &'static str {
        status.map_or("rle", |status| usual_extension(status.population, status.rule.grid()))
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "generation {} | population {} | ", self.generation, self.population)?;
        if self.paused {
            f.write_str("paused | ")?;
        }
        if let Some(message) = self.question.or(self.message.as_deref()) {
            write!(f, "{message} | ")?;
        }
        write!(f, "{}", self.speed)?;
        if self.stride > 1 {
            write!(f, " {}", describe_stride(self.stride))?;
        }
        write!(f, " | {} | {}", self.rule, self.engine)
    }
}
