//! What a saved file leaves out.

use super::{array, plaintext};
use crate::pattern::Description;
use crate::rule::Rule;
use crate::space::{Grid, Point, Rect};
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

/// What a format holds beside the cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holds {
    Everything,
    /// Two states, the rule, the comments, and as much of the generation as the rule depends on.
    Points,
    /// The same, and only as much of the position as the rule and the grid depend on.
    Picture,
    /// Two states, and nothing else.
    Array,
}

pub fn losses(
    format: &str,
    holds: Holds,
    description: &Description,
    bounds: Option<Rect>,
) -> Vec<Warning> {
    if holds == Holds::Everything {
        return Vec::new();
    }
    let Description { rule, generation, name, author, comments, .. } = description;
    let (bare, is_array) = (rule.clone().with_grid(Grid::PLANE), holds == Holds::Array);
    let picture = bounds.filter(|_| holds == Holds::Picture);
    let picture = picture.map(|bounds| plaintext::frame_to_write(rule, bounds));
    let frame = is_array.then(|| array::frame_to_write(rule, bounds));
    let keeps_position = match (picture, frame) {
        (Some(picture), _) => Point::new(picture.x, picture.y) == plaintext::corner(rule),
        // A whole board loses no position, since its size says where it stands.
        (_, Some(frame)) => (frame.x, frame.y) == (0, 0) || Some(frame) == rule.grid().bounds(),
        (None, None) => true,
    };
    let keeps_generation = *generation == 0 || !is_array && rule.alternates();
    let has_notes = name.is_some() || author.is_some() || !comments.is_empty();
    let lost = [
        (is_array && bare != Rule::life()).then(|| format!("the rule {bare}")),
        (is_array && rule.grid() != Grid::PLANE)
            .then(|| format!("the grid {}", rule.grid().suffix())),
        (picture.or(frame).filter(|_| !keeps_position))
            .map(|placed| format!("the position ({}, {})", placed.x, placed.y)),
        (!keeps_generation).then(|| format!("the generation {generation}")),
        (is_array && has_notes).then(|| "the name and comments".into()),
        (is_array && description.next_paste().is_some())
            .then(|| "the script's later pastes".into()),
    ];
    let mut lost: Vec<_> = lost.into_iter().flatten().collect();
    let mut warnings = Vec::new();
    if let Some(last) = lost.pop() {
        let list = if lost.is_empty() { last } else { format!("{} or {last}", lost.join(", ")) };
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
