//! What the program says about itself.

use super::Speed;
use super::naming::usual_extension;
use super::speed::describe_stride;
use crate::{EngineKind, Pattern, Point, Rect, Rule, Soup};
use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Status {
    pub generation: u128,
    pub population: u128,
    pub paused: bool,
    pub speed: Speed,
    /// The generations in a frame.
    pub stride: u128,
    /// Generations a second of late, or 0 at rest.
    pub rate: f64,
    pub rule: Rule,
    pub engine: EngineKind,
    pub message: Option<String>,
    /// From the first generation to the furthest that has been seen.
    pub timeline: RangeInclusive<u128>,
    /// A few hundred generations in order, each with its population.
    pub populations: Vec<(u128, u128)>,
    pub can_undo: bool,
    pub can_redo: bool,
    pub follows: bool,
    pub selection: Option<Rect>,
    pub held: Option<Held>,
    /// The starting cells, with their name and comments, unless the board began as a soup or empty.
    pub pattern: Option<Arc<Pattern>>,
    /// What a new soup would be like.
    pub soup: Soup,
    /// Asks whether unsaved drawing may be discarded.
    pub question: Option<&'static str>,
    /// The front should now end.
    pub has_quit: bool,
}

/// A pattern that waits to be put down.
#[derive(Clone, Debug)]
pub struct Held {
    pub pattern: Arc<Pattern>,
    pub bounds: Rect,
}

impl Held {
    /// What to add to the pattern's coordinates to centre it on a cell.
    pub fn offset_to(&self, centre: Point) -> (i64, i64) {
        let Rect { x, y, width, height } = self.bounds;
        (centre.x - x - (width / 2) as i64, centre.y - y - (height / 2) as i64)
    }
}

impl Status {
    /// For the name that saving suggests. There is no status until the first board has been made.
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
