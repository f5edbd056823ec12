//! Where the cells of each tiling lie on the screen. `shaders/colour.wgsl` does the same for each pixel.
//!
//! A *square position* is where a point would be if the cells were squares. For hexagons, each row lies half a cell
//! further left than the one above, and the rows are closer, so that a cell's six neighbours surround it evenly. For
//! triangles the rows are further apart. Each triangle is two cells wide at its base, and points down where x + y is even.

use crate::rule::Tiling;

impl Tiling {
    /// How far left each row lies of the one above, and the distance between rows, in the widths of a cell.
    pub(super) fn shear_and_pitch(self) -> [f64; 2] {
        const ROOT_OF_3: f64 = 1.732_050_807_568_877_2;
        match self {
            Self::Square => [0.0, 1.0],
            Self::Hexagonal => [0.5, ROOT_OF_3 / 2.0],
            Self::Triangular => [0.0, ROOT_OF_3],
        }
    }

    /// The way on the screen that goes with a way between square positions.
    pub(crate) fn on_the_screen(self, [x, y]: [f64; 2]) -> [f64; 2] {
        let [shear, pitch] = self.shear_and_pitch();
        [x - y * shear, y * pitch]
    }

    pub(crate) fn on_squares(self, [x, y]: [f64; 2]) -> [f64; 2] {
        let [shear, pitch] = self.shear_and_pitch();
        [x + y / pitch * shear, y / pitch]
    }

    /// The width and height that so many columns and rows take on the screen, in the widths of a cell.
    pub(super) fn extent_of(self, columns: u64, rows: u64) -> [i128; 2] {
        let [width, height] = [columns, rows].map(|side| i128::from(side.max(1)));
        let stretched = (height as f64 * self.shear_and_pitch()[1]).ceil() as i128;
        match self {
            Self::Square => [width, height],
            Self::Hexagonal => [width + (height + 1) / 2, stretched + 1],
            Self::Triangular => [width + 1, stretched],
        }
    }

    /// The cell that covers a square position, which counts cells.
    pub(super) fn cell_at(self, [x, y]: [f64; 2]) -> [i64; 2] {
        let [column, row] = [x, y].map(f64::floor);
        match self {
            Self::Square => [column, row],
            Self::Hexagonal => {
                let [left, top] = [x, y].map(|at| (at - 0.5).floor());
                let distance = |[column, row]: &[f64; 2]| {
                    let [dx, dy] = self.on_the_screen([column + 0.5 - x, row + 0.5 - y]);
                    dx * dx + dy * dy
                };
                let around =
                    [[left, top], [left + 1.0, top], [left, top + 1.0], [left + 1.0, top + 1.0]];
                around
                    .into_iter()
                    .min_by(|a, b| distance(a).total_cmp(&distance(b)))
                    .unwrap_or_default()
            }
            Self::Triangular => {
                let points_down = (column + row) as i64 % 2 == 0;
                let half_width = if points_down { row + 1.0 - y } else { y - row };
                let aside = x - column - 0.5;
                [if aside.abs() <= half_width { column } else { column + aside.signum() }, row]
            }
        }
        .map(|at| at as i64)
    }

    /// The square positions of a cell's corners, from its centre and clockwise. `is_even` is about its x + y.
    pub(super) fn corners(self, is_even: bool) -> &'static [[f64; 2]] {
        const A: f64 = 1.0 / 3.0;
        const B: f64 = 2.0 / 3.0;
        match self {
            Self::Square => &[[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]],
            Self::Hexagonal => &[[-A, -B], [A, -A], [B, A], [A, B], [-A, A], [-B, -A]],
            Self::Triangular if is_even => &[[-1.0, -0.5], [1.0, -0.5], [0.0, 0.5]],
            Self::Triangular => &[[0.0, -0.5], [1.0, 0.5], [-1.0, 0.5]],
        }
    }
}

#[test]
fn a_cell_covers_what_lies_just_inside_its_corners_and_nothing_beyond_them() {
    for tiling in [Tiling::Square, Tiling::Hexagonal, Tiling::Triangular] {
        for cell @ [x, y] in [[0, 0], [1, 0], [-3, 2], [-2, -4]] {
            for [dx, dy] in tiling.corners((x + y) % 2 == 0) {
                let at = |share: f64| {
                    tiling.cell_at([x as f64 + 0.5 + share * dx, y as f64 + 0.5 + share * dy])
                };
                assert!(at(0.98) == cell && at(1.02) != cell, "{tiling:?} {cell:?} {dx} {dy}");
            }
        }
    }
}
