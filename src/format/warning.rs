//! What a saved file leaves out.

use super::{Format, array};
use crate::pattern::Description;
use crate::rule::Rule;
use crate::space::{Grid, Rect};
use std::fmt;

/// Golly breaks a line of this length in two.
const GOLLY_LINE_LIMIT: u64 = 20_000;

/// Something that a saved file could not hold, such as the rule or the position. It prints as a
/// message that names the loss and a format without it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning(pub(super) String);

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

pub fn losses(format: Format, description: &Description, bounds: Option<Rect>) -> Vec<Warning> {
    if format.holds_a_rule() {
        return Vec::new();
    }
    let Description { rule, generation, name, author, comments, .. } = description;
    let bare = rule.clone().with_grid(Grid::PLANE).to_string();
    let picture = bounds.filter(|_| format == Format::Plaintext);
    let frame = format.is_array().then(|| array::frame_to_write(rule, bounds));
    // A whole board loses no position, since its size says where it stands.
    let placed = picture.or(frame.filter(|&frame| Some(frame) != rule.grid().bounds()));
    let has_notes = name.is_some() || author.is_some() || !comments.is_empty();
    let lost = [
        (bare != Rule::life().to_string()).then(|| format!("the rule {bare}")),
        rule.to_string().split_once(':').map(|(_, suffix)| format!("the grid :{suffix}")),
        (placed.filter(|bounds| (bounds.x, bounds.y) != (0, 0)))
            .map(|bounds| format!("the position ({}, {})", bounds.x, bounds.y)),
        (*generation != 0).then(|| format!("the generation {generation}")),
        (has_notes && format.is_array()).then(|| "the name and comments".into()),
    ];
    let mut lost: Vec<_> = lost.into_iter().flatten().collect();
    let mut warnings = Vec::new();
    if let Some(last) = lost.pop() {
        let list = if lost.is_empty() { last } else { format!("{} or {last}", lost.join(", ")) };
        let format = format.written_name();
        warnings.push(format!("{format} cannot hold {list}; .rle and .mc keep everything"));
    }
    if picture.is_some_and(|bounds| bounds.width >= GOLLY_LINE_LIMIT) {
        warnings.push(format!("Golly misreads rows of {GOLLY_LINE_LIMIT} cells or more; use .rle"));
    }
    if frame.is_some_and(|frame| frame.width < array::NARROWEST) {
        warnings.push("dead columns were added, so that the grid is not taken for points".into());
    }
    warnings.into_iter().map(Warning).collect()
}
