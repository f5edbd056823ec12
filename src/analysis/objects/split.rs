//! Taking apart neighbours that do not act on each other, such as the two blocks of a bi-block.
//!
//! Each island of cells starts as a part. The parts are followed through one period, and those around
//! a cell are joined wherever that cell would fare otherwise if each of them were alone.

use super::{Cell, Orbit, Shape};
use crate::error::Result;
use crate::rule::Transition;
use crate::runtime::Progress;
use crate::space::{Point, Rect};
use rustc_hash::FxHashMap;

/// An orbit is left whole if splitting it would look at more cells than this.
const MAX_WORK: usize = 1 << 30;

/// For each live cell, its state and a member of its part.
type Labelled = FxHashMap<Point, (u8, usize)>;

/// Splits an orbit, and returns the first phase of each part, with its corner.
pub fn split(
    orbit: &Orbit,
    transition: &Transition,
    is_hexagonal: bool,
    progress: &Progress,
) -> Result<Vec<(Shape, Point)>> {
    let whole = &orbit.phases[0].0;
    let work = whole.cells().len() * orbit.phases.len();
    if work.saturating_mul(transition.neighbourhood_cells().pow(2)) > MAX_WORK {
        return Ok(vec![(whole.clone(), Point::default())]);
    }
    let cells = whole.cells().iter().enumerate();
    let first: Labelled = cells.map(|(index, cell)| (cell.point(), (cell.state, index))).collect();
    let mut parts = Parts { parents: (0..first.len()).collect(), count: first.len() };
    for (&cell, &(_, own)) in &first {
        let touches = |at: &Point| !is_hexagonal || at.x - cell.x != cell.y - at.y;
        let touching = around(cell, 1).filter(touches).filter_map(|at| first.get(&at));
        touching.for_each(|other| parts.join(own, other.1));
    }
    'passes: while parts.count > 1 {
        let (count_before, mut last) = (parts.count, first.clone());
        for age in 0..orbit.phases.len() {
            if parts.count == 1 {
                break 'passes;
            }
            progress.check()?;
            let (next, corner) = orbit.at_age(age as i128 + 1);
            last = parts.follow(
                &last,
                next.at(corner),
                transition,
                (orbit.generation_at(age), orbit.shift()),
            );
        }
        // A cell belongs with the one in its place a period later. That joins a spaceship to the
        // spark which it leaves behind and makes again.
        let [dx, dy] = orbit.displacement;
        for (cell, &(_, own)) in &first {
            let successor = last.get(&Point::new(cell.x + dx, cell.y + dy));
            if let Some(other) = successor {
                parts.join(own, other.1);
            }
        }
        if parts.count == count_before {
            break;
        }
    }
    let mut members: FxHashMap<usize, Vec<Cell>> = FxHashMap::default();
    for (index, &cell) in whole.cells().iter().enumerate() {
        members.entry(parts.root(index)).or_default().push(cell);
    }
    Ok(members.into_values().map(Shape::of).collect())
}

fn around(cell: Point, range: u32) -> impl Iterator<Item = Point> {
    Rect::of_cell(cell).grown(range.into()).cells()
}

/// A union-find structure over the cells of the first phase.
struct Parts {
    parents: Vec<usize>,
    count: usize,
}

impl Parts {
    fn root(&self, mut member: usize) -> usize {
        while self.parents[member] != member {
            member = self.parents[member];
        }
        member
    }

    fn join(&mut self, one: usize, other: usize) {
        let parents = [one, other].map(|member| self.root(member));
        let root = parents[0].min(parents[1]);
        self.count -= usize::from(parents[0] != parents[1]);
        for member in [one, other, parents[0], parents[1]] {
            self.parents[member] = root;
        }
    }

    /// Labels the cells of the next generation, and then joins the parts that acted on each other. The
    /// cells lie `shift` further right on the grid.
    fn follow(
        &mut self,
        cells: &Labelled,
        next: impl Iterator<Item = Cell>,
        transition: &Transition,
        (generation, shift): (u128, i64),
    ) -> Labelled {
        let range = transition.range();
        // For each cell within range of a live one, the part there, or `None` if there are several.
        let mut sole_part: FxHashMap<Point, Option<usize>> = FxHashMap::default();
        for (&cell, &(_, member)) in cells {
            let part = Some(self.root(member));
            for at in around(cell, range) {
                let sole = sole_part.entry(at).or_insert(part);
                *sole = part.filter(|_| *sole == part);
            }
        }
        let label = |cell: Cell| Some((cell.point(), (cell.state, sole_part[&cell.point()]?)));
        let (mut next, mut meetings) = (next.filter_map(label).collect::<Labelled>(), Vec::new());
        for (&cell, _) in sole_part.iter().filter(|(_, sole)| sole.is_none()) {
            let near = around(cell, range).filter_map(|at| cells.get(&at));
            let mut near: Vec<_> = near.map(|&(_, member)| self.root(member)).collect();
            near.sort_unstable();
            near.dedup();
            let state_with = |only: Option<usize>| {
                transition.next_state(Point::new(cell.x + shift, cell.y), generation, |dx, dy| {
                    let found = cells.get(&Point::new(cell.x + dx, cell.y + dy));
                    let counts = |member| only.is_none_or(|part| self.root(member) == part);
                    found.filter(|found| counts(found.1)).map_or(0, |found| found.0)
                })
            };
            let together = state_with(None);
            let alone = near.iter().map(|&part| (state_with(Some(part)), part));
            let alone: Vec<_> = alone.filter(|&(state, _)| state != 0).collect();
            if together != 0 {
                next.insert(cell, (together, alone.first().map_or(near[0], |maker| maker.1)));
            }
            if !alone.iter().map(|maker| maker.0).eq((together != 0).then_some(together)) {
                meetings.push(near);
            }
        }
        for near in meetings {
            for &part in near.iter() {
                self.join(near[0], part);
            }
        }
        next
    }
}
