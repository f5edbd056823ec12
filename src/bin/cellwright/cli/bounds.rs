//! A pattern's bounds, as reports show them.

use cellwright::Rect;
use std::fmt;

#[derive(serde::Serialize)]
pub struct Bounds {
    x: i64,
    y: i64,
    width: u64,
    height: u64,
}

impl From<Rect> for Bounds {
    fn from(Rect { x, y, width, height }: Rect) -> Self {
        Self { x, y, width, height }
    }
}

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{} from ({}, {})", self.width, self.height, self.x, self.y)
    }
}
