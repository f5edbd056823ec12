//! Golly's spelling of a grid, which follows a rule and a colon.

use super::{Axis, Grid, Join};
use crate::error::{Error, Result};

/// A width or a height as it is written, such as `40*+1`: the cells, a star for a twist, and a
/// shift.
#[derive(Clone, Copy, Default)]
struct Side {
    cells: u64,
    twisted: bool,
    shift: i64,
}

impl Side {
    fn parse(text: &str) -> Option<Self> {
        let (text, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        let cells = text.strip_suffix('*');
        Some(Self {
            cells: cells.unwrap_or(text).parse().ok()?,
            twisted: cells.is_some(),
            shift: if shift.is_empty() { 0 } else { shift.parse().ok()? },
        })
    }
}

impl Grid {
    /// Reads what follows the colon.
    pub(crate) fn from_suffix(suffix: &str) -> Result<Self> {
        let malformed = || {
            Error::bad_input(
                "grids are written :P30,20 (dead edges), :T30,20 or :T30+5,20 (torus), :K30*,20 \
                 (Klein bottle), :C30,20 (cross-surface) or :S30 (sphere); a side of 0 is infinite",
            )
        };
        let (letter, sides) = suffix.split_at_checked(1).ok_or_else(malformed)?;
        let (width, height) = sides.split_once(',').unwrap_or((sides, ""));
        let x = Side::parse(width).ok_or_else(malformed)?;
        let y = match height {
            "" => Side { cells: x.cells, ..Side::default() },
            _ => Side::parse(height).ok_or_else(malformed)?,
        };
        let klein = |twisted, shift| Join::Klein { twisted, shifted: shift != 0 };
        let join = match (&*letter.to_ascii_uppercase(), x.twisted, y.twisted, x.shift, y.shift) {
            ("P", false, false, 0, 0) => Join::Dead,
            ("T", false, false, 0, _) | ("T", false, false, _, 0) => {
                Join::Torus { shift: [x.shift, y.shift] }
            }
            ("K", true, false, shift, 0) => klein(Axis::X, shift),
            ("K", false, true, 0, shift) | ("K", false, false, 0, shift @ 0) => {
                klein(Axis::Y, shift)
            }
            ("C", false, false, 0, 0) => Join::Cross,
            ("S", false, false, 0, 0) => Join::Sphere,
            ("P" | "T" | "K" | "C" | "S", ..) => {
                return Err(Error::bad_input(
                    "only one side may have a twist or a shift: a torus's may be shifted, and a \
                     Klein bottle's twisted, or twisted and shifted",
                ));
            }
            _ => return Err(malformed()),
        };
        Self::new([x, y].map(|side| Some(side.cells).filter(|&cells| cells > 0)), join)
    }

    /// The canonical suffix with its colon, which is empty for the plane.
    pub(crate) fn suffix(self) -> String {
        if self == Self::PLANE {
            return String::new();
        }
        let [mut width, mut height] = self.sides().map(|side| side.unwrap_or(0).to_string());
        let letter = match self.join() {
            Join::Dead => 'P',
            Join::Torus { shift } => {
                for (side, shift) in [&mut width, &mut height].into_iter().zip(shift) {
                    side.extend((shift != 0).then(|| format!("{shift:+}")));
                }
                'T'
            }
            Join::Klein { twisted, shifted } => {
                let side = if twisted == Axis::X { &mut width } else { &mut height };
                side.push_str(if shifted { "*+1" } else { "*" });
                'K'
            }
            Join::Cross => 'C',
            Join::Sphere => return format!(":S{width}"),
        };
        format!(":{letter}{width},{height}")
    }
}
