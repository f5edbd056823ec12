//! Flipping and rotating rectangles and tiles. A *turn* is either.

use super::tile::{Plane, SIDE, Tile};
use crate::space::Rect;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// Left trades places with right.
    FlipX,
    /// Top trades places with bottom.
    FlipY,
    Clockwise,
    Anticlockwise,
}

impl Turn {
    /// Turns are about the top-left corner of the cell (0, 0), which keeps tiles aligned.
    pub fn of_rect(self, rect: Rect) -> Rect {
        match self {
            Self::FlipX => Rect { x: -rect.right(), ..rect },
            Self::FlipY => Rect { y: -rect.bottom(), ..rect },
            Self::Clockwise => Rect::new(-rect.bottom(), rect.x, rect.height, rect.width),
            Self::Anticlockwise => Rect::new(rect.y, -rect.right(), rect.height, rect.width),
        }
    }

    pub(super) fn of_tile(self, tile: &Tile) -> Tile {
        let Rect { x, y, .. } = self.of_rect(tile.rect());
        let mut turned = Tile::empty(x, y);
        for (index, &plane) in tile.planes().iter().enumerate() {
            *turned.plane_mut(index) = self.of_plane(plane);
        }
        turned
    }

    fn of_plane(self, mut plane: Plane) -> Plane {
        if matches!(self, Self::Clockwise | Self::Anticlockwise) {
            transpose(&mut plane);
        }
        match self {
            Self::FlipX | Self::Clockwise => plane = plane.map(u64::reverse_bits),
            Self::FlipY | Self::Anticlockwise => plane.reverse(),
        }
        plane
    }
}

/// Transposes a plane, by swapping ever smaller squares across the diagonal.
fn transpose(plane: &mut Plane) {
    for distance in [32, 16, 8, 4, 2, 1] {
        let low_columns = u64::MAX / ((1 << distance) + 1);
        for row in (0..SIDE as usize).filter(|row| row & distance == 0) {
            let differing = (plane[row] >> distance ^ plane[row + distance]) & low_columns;
            plane[row] ^= differing << distance;
            plane[row + distance] ^= differing;
        }
    }
}
