//! Writing the pastes that are still to come as a script, so that a saved run goes on as it would have.

use super::origin;
use crate::error::Result;
use crate::pattern::pastes::{Paste, Times};
use crate::pattern::{Description, Pattern};
use crate::space::{Point, Rect};
use std::borrow::Cow;

impl Description {
    /// The description for a file whose cells have this outline, with a comment for each later paste.
    pub fn with_pastes_written(&self, outline: Option<Rect>) -> Result<Cow<'_, Self>> {
        if self.later_pastes.all().is_empty() {
            return Ok(Cow::Borrowed(self));
        }
        let (mut written, origin) = (self.clone(), origin(&self.comments, outline));
        for paste in self.later_pastes.all() {
            written.comments.extend(self.command_for(paste, origin)?);
        }
        Ok(Cow::Owned(written))
    }

    fn command_for(&self, paste: &Paste, origin: Point) -> Result<Option<String>> {
        let Some(next) = paste.times.first_after(self.generation) else { return Ok(None) };
        let piece = Pattern::from_states(paste.cells_at(next))?.assuming_rule(self.rule.clone());
        let Some(corner) = piece.bounds() else { return Ok(None) };
        let wait = next - self.generation;
        let times = match paste.times {
            Times::At(ref all) => {
                let to_come = all.windows(2).filter(|pair| pair[0] >= next);
                to_come
                    .fold(wait.to_string(), |text, pair| text + &format!(" {}", pair[1] - pair[0]))
            }
            Times::Every { period, last, step: [dx, dy], .. } => {
                let end = if last == u128::MAX {
                    String::new()
                } else {
                    format!(" {}", last - self.generation)
                };
                format!("EVERY {period} {wait}{end} PASTEDELTA {dx} {dy}")
            }
        };
        let file = piece.to_rle()?;
        let after_the_header: String = file.lines().skip(2).collect();
        let runs = after_the_header.split_inclusive('!').next().unwrap_or_default();
        let (mode, x, y) = (paste.mode, corner.x - origin.x, corner.y - origin.y);
        Ok(Some(format!("[[ PASTET {times} PASTEMODE {mode} PASTE {runs} {x} {y} ]]")))
    }
}
