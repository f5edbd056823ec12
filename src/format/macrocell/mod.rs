//! Macrocell, `.mc`: Golly's quadtree, in which equal squares are stored once.
//!
//! After `[M2]` and the `#` lines, each line is a node, and the last is the root. A leaf is 8x8
//! cells in `.`, `*` and `$`, or `1` and the states of 2x2 cells. Any other node is its level and
//! the numbers of its four children. The root's south-east child starts at (0, 1).

mod nodes;
mod read;
mod write;

pub use write::write;

use super::text::{TextFormat, after};

pub const FORMAT: TextFormat = TextFormat {
    is_signature: |line| after(line, "[M2]").is_some(),
    ..TextFormat::new("macrocell", |text| Ok(Box::new(read::read(text)?)))
};
