//! Skipping the cycles of a small oscillator or spaceship on the plane.
//!
//! The cells are held against a copy, which is replaced after 1, 2, 4, 8 and so on generations. This is Brent's
//! method, which finds a cycle of any length in constant memory.

use super::pattern::SmallPattern;
use super::piece::Piece;
use crate::rule::Transition;
use crate::space::COORDINATE_LIMIT;

/// Cells that lie further apart are not copied.
const MAX_AREA: u128 = 1 << 20;

/// What has been seen since the cells were last edited.
#[derive(Default)]
pub struct CycleWatch {
    /// The earlier cells within their bounds, and their population.
    copy: Option<(Piece, u128)>,
    since_copy: u128,
    span: u128,
    /// The period, and how far the cells move in it.
    cycle: Option<(u128, [i64; 2])>,
}

impl CycleWatch {
    pub fn can_follow(cells: &SmallPattern) -> bool {
        cells.bounds().is_none_or(|bounds| bounds.area() <= MAX_AREA)
    }

    /// Looks at cells that have just advanced by `generations`.
    pub fn look(&mut self, cells: &SmallPattern, transition: &Transition, generations: u128) {
        self.since_copy = self.since_copy.saturating_add(generations);
        let Some(bounds) = cells.bounds().filter(|_| Self::can_follow(cells)) else {
            return;
        };
        if self.cycle.is_some() {
            return;
        }
        if let Some((copy, population)) = &self.copy {
            let displacement @ [dx, dy] = [bounds.x - copy.rect().x, bounds.y - copy.rect().y];
            if copy.rect().moved(dx, dy) == bounds
                && (self.since_copy.is_multiple_of(2) || !transition.alternates())
                && transition.allows_a_move_by(displacement)
                && *population == cells.population()
                && cells.part(bounds).has_the_shape_of(copy)
            {
                self.cycle = Some((self.since_copy, displacement));
            }
        }
        if self.since_copy >= self.span {
            self.copy = Some((cells.part(bounds), cells.population()));
            (self.span, self.since_copy) = (self.since_copy.saturating_mul(2), 0);
        }
    }

    /// Moves the cells on by as many whole cycles as fit in `most` generations, and returns their generations.
    /// It stops a cycle's reach short of the coordinate limit, which only stepping can report.
    pub fn skip(&self, cells: &mut SmallPattern, transition: &Transition, most: u128) -> u128 {
        let Some(((period, displacement), bounds)) = self.cycle.zip(cells.bounds()) else {
            return 0;
        };
        let mut cycles = most / period;
        for (distance, sides) in
            displacement.into_iter().zip([[bounds.x, bounds.right()], [bounds.y, bounds.bottom()]])
        {
            if distance != 0 {
                let front = if distance > 0 { sides[1] } else { -sides[0] };
                let room = ((COORDINATE_LIMIT - front).max(0) as u128)
                    .saturating_sub(period * u128::from(transition.range()));
                cycles = cycles.min(room / u128::from(distance.unsigned_abs()));
            }
        }
        cells.move_by(
            displacement.map(|distance| if distance == 0 { 0 } else { distance * cycles as i64 }),
        );
        cycles * period
    }
}
