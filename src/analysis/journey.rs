//! Finding whether an object of the plane is ever disturbed on a grid, by an edge or by an obstacle.
//!
//! The object is followed across the plane, one *cycle* after another, and [folded](super::seams) onto the
//! grid. Cycles that pass far from any hazard are skipped. The others are run on both the plane and the
//! grid, and compared. The journey is over once the object is back in a place that it has had on the grid.

use super::objects::Object;
use super::seams::fold;
use crate::count::{gcd, lcm};
use crate::engine::sparse::Sparse;
use crate::error::{Error, Result};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::runtime::Progress;
use crate::simulation::{Setup, Simulation};
use crate::space::{Axis, Grid, Join, Point, Rect};
use rustc_hash::FxHashMap;

/// The cells that may be visited on a journey, which takes some seconds.
const MAX_WORK: u128 = 1 << 28;

pub struct Journey<'a> {
    alone: &'a Pattern,
    /// The rule with its grid, which knows of any obstacles.
    rule: &'a Rule,
    /// The generations of a cycle, after which the rule is back too.
    cycle: u64,
    displacement: [i64; 2],
    /// The cells that the object acts on in its first cycle and in the one before. So skipping resumes only after
    /// a whole cycle has been compared beyond a hazard.
    reach: Rect,
    progress: &'a Progress,
}

impl<'a> Journey<'a> {
    pub fn new(
        alone: &'a Pattern,
        object: &Object,
        rule: &'a Rule,
        setup: &'a Setup,
    ) -> Result<Self> {
        let periods = if rule.alternates() && object.period() % 2 == 1 { 2 } else { 1 };
        let cycle = object.period() * periods as u64;
        let displacement @ [dx, dy] = object.displacement().map(|side| side * periods);
        let mut board = Simulation::of_small_pattern(alone, setup)?;
        let mut envelope = alone.bounds().unwrap_or(Rect::of_cell(Point::default()));
        for _ in 0..cycle {
            board.advance_to(board.generation().saturating_add(1))?;
            envelope = board.bounds()?.into_iter().fold(envelope, Rect::union);
        }
        let reach =
            envelope.union(envelope.moved(-dx, -dy)).grown(rule.transition().range().into());
        Ok(Self { alone, rule, cycle, displacement, reach, progress: &setup.options.progress })
    }

    /// The last generation at which the object is as it would be on an empty plane, unless it always is.
    pub fn last_generation(&self, obstacles: &[(Point, u8)]) -> Result<Option<u128>> {
        let (grid, seams_matter) = (self.rule.grid(), self.seams_matter());
        let speed = self.displacement.map(i64::unsigned_abs).into_iter().fold(1, u64::max);
        let radius = self.reach.width.max(self.reach.height) / 2 + 1;
        let (cycles, mut done, mut work) = (self.cycles(obstacles), 0, 0);
        while done < cycles {
            self.progress.check()?;
            let [dx, dy] = self.offset_after(done);
            let middle = Point::new(
                self.reach.x + self.reach.width as i64 / 2 + dx,
                self.reach.y + self.reach.height as i64 / 2 + dy,
            );
            let (mut distance, mut near) = (0, obstacles.to_vec());
            if let Some(middle) = fold(grid, middle) {
                let to_obstacle = |&(at, _): &(Point, u8)| min_distance(grid, middle, at);
                let to_edge = match grid.join() {
                    _ if seams_matter => {
                        distances_to_the_edges(grid, middle).into_iter().fold(u64::MAX, u64::min)
                    }
                    // Around a corner the object can meet a copy of itself, which comes towards it.
                    Join::Cross | Join::Sphere => {
                        distances_to_the_edges(grid, middle).into_iter().fold(0, u64::max) / 2
                    }
                    _ => u64::MAX,
                };
                distance = obstacles.iter().map(to_obstacle).fold(to_edge, u64::min);
                near.retain(|obstacle| to_obstacle(obstacle) <= radius);
            }
            work += 1 + obstacles.len() as u128;
            if distance > radius {
                done = done.saturating_add((distance - radius).div_ceil(speed).into());
            } else if let Some(age) = self.first_difference([dx, dy], &near)? {
                let generations = done * u128::from(self.cycle) + u128::from(age) - 1;
                return Ok(Some(self.alone.generation().saturating_add(generations)));
            } else {
                done += 1;
                work += (self.alone.population() + near.len() as u128) * u128::from(self.cycle) * 9;
            }
            if work > MAX_WORK && done < cycles {
                return Err(Error::past_a_limit(
                    "its way round this grid is too long to follow; identify it on the plane",
                ));
            }
        }
        Ok(None)
    }

    /// Whether an edge can disturb the object away from the corners. A seam cannot if the object has room, and
    /// the rule is the same for its turned or mirrored copies.
    fn seams_matter(&self) -> bool {
        let (grid, transition) = (self.rule.grid(), self.rule.transition());
        let mirrors_x = || transition.is_symmetric(|x, y| (-x, y));
        let mirrors_y = || transition.is_symmetric(|x, y| (x, -y));
        let is_seamless = match grid.join() {
            Join::Dead => false,
            Join::Torus { .. } => true,
            Join::Klein { twisted: Axis::X, .. } => mirrors_x(),
            Join::Klein { twisted: Axis::Y, .. } => mirrors_y(),
            Join::Cross => mirrors_x() && mirrors_y(),
            Join::Sphere => transition.is_symmetric(|x, y| (-y, x)),
        };
        let mut sides = grid.sides().into_iter().zip([self.reach.width, self.reach.height]);
        !is_seamless || sides.any(|(side, needed)| side.is_some_and(|side| needed > side))
    }

    /// The distances along x and y after which the copies of the board repeat, where they do.
    fn repeats_after(&self) -> [Option<u64>; 2] {
        let sides = self.rule.grid().sides();
        match (self.rule.grid().join(), sides) {
            (Join::Dead, _) => [None; 2],
            (Join::Torus { shift: [x, y] }, [Some(width), Some(height)]) => [
                Some(width * (height / gcd(height, y.unsigned_abs()))),
                Some(height * (width / gcd(width, x.unsigned_abs()))),
            ],
            (Join::Torus { .. }, _) => sides,
            _ => sides.map(|side| side.map(|side| 2 * side)),
        }
    }

    fn offset_after(&self, cycles: u128) -> [i64; 2] {
        let repeats = self.repeats_after();
        [0, 1].map(|axis| {
            let offset = cycles as i128 * i128::from(self.displacement[axis]);
            repeats[axis].map_or(offset, |repeat| offset % i128::from(repeat)) as i64
        })
    }

    /// The cycles after which nothing new can happen.
    fn cycles(&self, obstacles: &[(Point, u8)]) -> u128 {
        let (grid, repeats) = (self.rule.grid(), self.repeats_after());
        if matches!(grid.join(), Join::Torus { .. }) && obstacles.is_empty() {
            return 1;
        }
        let all = obstacles.iter().map(|&(at, _)| Rect::of_cell(at)).fold(self.reach, Rect::union);
        let (mut round, mut to_leave) = (1, 0);
        for (axis, extent) in [all.width, all.height].into_iter().enumerate() {
            match (self.displacement[axis].unsigned_abs(), grid.sides()[axis], repeats[axis]) {
                (0, ..) => {}
                (step, _, Some(repeat)) => round = lcm(round, (repeat / gcd(repeat, step)).into()),
                (step, None, _) if !obstacles.is_empty() => {
                    to_leave = to_leave.max(extent.div_ceil(step))
                }
                (_, None, _) => {}
                // It is heading for a dead edge.
                (_, Some(_), None) => return u128::MAX,
            }
        }
        round + u128::from(to_leave)
    }

    /// Runs one cycle of the moved object, and returns the first age at which the grid differs from the plane.
    fn first_difference(
        &self,
        [dx, dy]: [i64; 2],
        obstacles: &[(Point, u8)],
    ) -> Result<Option<u64>> {
        let (grid, transition) = (self.rule.grid(), self.rule.transition());
        let folded = |(cell, state): (Point, u8)| {
            Some((fold(grid, Point::new(cell.x + dx, cell.y + dy))?, state))
        };
        let cells = || self.alone.cells_with_states();
        let mut alone = Sparse::with_cells(transition.clone(), Grid::PLANE.field(), cells())?;
        let surrounded = cells().filter_map(folded).chain(obstacles.iter().copied());
        let mut surrounded = Sparse::with_cells(transition.clone(), grid.field(), surrounded)?;
        for age in 1..=self.cycle {
            self.progress.check()?;
            let parity = self.alone.generation() % 2 + u128::from(age - 1);
            alone.step(parity)?;
            surrounded.step(parity)?;
            let mut found: FxHashMap<_, _> = surrounded
                .cells()
                .filter(|&(_, state)| Some(state) != transition.obstacle)
                .collect();
            let is_there =
                |cell| folded(cell).is_some_and(|(at, state)| found.remove(&at) == Some(state));
            if !alone.cells().all(is_there) || !found.is_empty() {
                return Ok(Some(age));
            }
        }
        Ok(None)
    }
}

/// The steps along x and along y from a cell of the grid to the first one beyond an edge.
fn distances_to_the_edges(grid: Grid, cell: Point) -> [u64; 2] {
    let (board, [width, height]) = (grid.extent(), grid.sides());
    let within = |at: i64, first: i64, end: i64| (at - first + 1).min(end - at) as u64;
    [
        width.map_or(u64::MAX, |_| within(cell.x, board.x, board.right())),
        height.map_or(u64::MAX, |_| within(cell.y, board.y, board.bottom())),
    ]
}

/// No way between two cells is shorter than this, whether it is straight or crosses a seam.
fn min_distance(grid: Grid, from: Point, to: Point) -> u64 {
    let to_an_edge = |cell| distances_to_the_edges(grid, cell).into_iter().fold(u64::MAX, u64::min);
    let straight = from.x.abs_diff(to.x).max(from.y.abs_diff(to.y));
    match grid.join() {
        Join::Dead => straight,
        _ => straight.min(to_an_edge(from).saturating_add(to_an_edge(to)) - 1),
    }
}
