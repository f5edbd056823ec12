//! The commands of a LifeViewer script that add cells to its pattern.
//!
//! Reading takes them out of the comments. The pastes that are due at once become cells, so that a saved file does not
//! make them again, and the others become the description's [`LaterPastes`], which `write.rs` turns back into a script.
//! A `PASTE` that cannot be made stays among the comments, and gives a warning.

mod pieces;
mod read;
mod soup;
#[cfg(test)]
mod tests;
mod write;

use super::script::{Words, moved_to_outline, script_words};
use crate::error::Result;
use crate::pattern::pastes::{LaterPastes, Paste, erased_and_drawn};
use crate::pattern::tile::Edit;
use crate::pattern::{Description, Pattern};
use crate::runtime::beyond_plain_life;
use crate::space::{Point, Rect};
use rustc_hash::FxHashMap;

impl Pattern {
    /// What to tell the user, if its script has a `PASTE` that was not carried out.
    pub fn paste_warning(&self) -> Option<&'static str> {
        self.description.paste_warning()
    }
}

impl Description {
    fn has_the_command(&self, name: &str) -> bool {
        self.comments.iter().any(|comment| comment.contains(name))
            && script_words(&self.comments).iter().any(|it| it.text_in(&self.comments) == name)
    }

    pub fn has_a_script_that_adds_cells(&self) -> bool {
        ["PASTE", "RANDOMIZE", "RANDOMIZE2"].iter().any(|name| self.has_the_command(name))
    }

    pub fn paste_warning(&self) -> Option<&'static str> {
        self.has_the_command("PASTE").then_some(
            "a PASTE of the script is passed over, since it is faulty, too large, or for an earlier generation",
        )
    }

    /// Takes the later pastes out of the script, and returns those that are due now, if `may_paste_now`.
    pub fn take_pastes(&mut self, outline: Option<Rect>, may_paste_now: bool) -> Vec<Paste> {
        let read::Pastes { all, words } = read::pastes(self, outline, may_paste_now);
        remove_words(&mut self.comments, &words);
        let later = all.iter().filter(|paste| paste.times.first_after(self.generation).is_some());
        self.later_pastes = LaterPastes::new(later.cloned().collect());
        let now = Some(self.generation).filter(|_| may_paste_now);
        all.into_iter().filter(|paste| now.is_some() && paste.times.first_from(0) == now).collect()
    }
}

/// Obeys the script of a pattern that was just read. The cells of a snapshot, or of a generation after the first, are
/// whole already, and so get only the later pastes.
pub fn with_pastes(mut pattern: Pattern, is_a_snapshot: bool) -> Result<Pattern> {
    if !pattern.description.has_a_script_that_adds_cells() {
        return Ok(pattern);
    }
    beyond_plain_life();
    let is_at_the_start = !is_a_snapshot && pattern.generation() == 0;
    pattern = soup::randomized(pattern, is_at_the_start)?;
    let outline = pattern.outline();
    let mut changes = FxHashMap::default();
    for paste in pattern.description.take_pastes(outline, is_at_the_start) {
        let before = |cell| changes.get(&cell).copied().unwrap_or_else(|| pattern.state(cell));
        let own = paste.changes(0, pattern.rule(), before);
        changes.extend(own);
    }
    if changes.is_empty() {
        return Ok(pattern);
    }
    let [erased, drawn] = erased_and_drawn(&changes)?;
    let mut pasted =
        pattern.without(&erased)?.edited(Edit::Draw, &drawn)?.described(pattern.description);
    pasted.stated = outline;
    if let Some(to) = pasted.outline() {
        let from = outline.unwrap_or(Rect::new(0, 0, 0, 0));
        pasted.description.comments = moved_to_outline(&pasted.description.comments, from, to);
    }
    Ok(pasted)
}

/// The cell from which the positions of pastes count.
fn origin(comments: &[String], outline: Option<Rect>) -> Point {
    let mut origin = outline.map_or([0, 0], |outline| [outline.x, outline.y]);
    let mut words = Words::new(&script_words(comments), comments);
    while let Some(word) = words.word() {
        if let Some(axis) = ["XOFFSET", "YOFFSET"].iter().position(|&name| name == word) {
            origin[axis] -= words.number(-1e9..=1e9).unwrap_or(0.0) as i64;
        }
    }
    Point::new(origin[0], origin[1])
}

/// Removes the script's words that have these indices, which must rise, and any line that is left with no others.
fn remove_words(comments: &mut Vec<String>, indices: &[usize]) {
    let places = script_words(comments);
    let mut is_emptied = vec![false; comments.len()];
    for place in indices.iter().rev().map(|&index| &places[index]) {
        let comment = &mut comments[place.line];
        let spaces = comment[place.bytes.end..].bytes().take_while(|&byte| byte == b' ').count();
        comment.replace_range(place.bytes.start..place.bytes.end + spaces, "");
        comment.truncate(comment.trim_end().len());
        is_emptied[place.line] = ["", "[[ ]]"].contains(&comment.trim());
    }
    let mut is_emptied = is_emptied.into_iter();
    comments.retain(|_| is_emptied.next() == Some(false));
}
