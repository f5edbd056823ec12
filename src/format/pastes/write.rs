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
        let mut written = self.clone();
        written.comments.extend(self.commands_for_later_pastes(origin(&self.comments, outline))?);
        Ok(Cow::Owned(written))
    }

    /// Their positions count from `origin`, and their generations from the present one.
    pub fn commands_for_later_pastes(&self, origin: Point) -> Result<Vec<String>> {
        let pastes = self.later_pastes.renumbered(self.generation, 0);
        pastes
            .all()
            .iter()
            .filter_map(|paste| self.command_for(paste, origin).transpose())
            .collect()
    }

    fn command_for(&self, paste: &Paste, origin: Point) -> Result<Option<String>> {
        let piece =
            Pattern::from_states(paste.cells.iter().copied())?.assuming_rule(self.rule.clone());
        let Some(corner) = piece.bounds() else { return Ok(None) };
        let times = match paste.times {
            Times::At(ref all) => {
                let wait = |(time, before): (&u128, &u128)| (time - before).to_string();
                all.iter().zip([0].iter().chain(all)).map(wait).collect::<Vec<_>>().join(" ")
            }
            Times::Every { first, period, last, step: [dx, dy] } => {
                let end = if last == u128::MAX { String::new() } else { format!(" {last}") };
                format!("EVERY {period} {first}{end} PASTEDELTA {dx} {dy}")
            }
        };
        let file = piece.to_rle()?;
        let after_the_header: String = file.lines().skip(2).collect();
        let runs = after_the_header.split_inclusive('!').next().unwrap_or_default();
        let (mode, x, y) = (paste.mode, corner.x - origin.x, corner.y - origin.y);
        Ok(Some(format!("[[ PASTET {times} PASTEMODE {mode} PASTE {runs} {x} {y} ]]")))
    }
}
