//! Carrying cells between the plane and a grid whose edges are joined. Where two edges meet is a *seam*.
//!
//! The plane can be covered with copies of such a board, some of them turned or mirrored, that fit at the
//! seams. *Folding* takes a cell of the plane to the one that it is a copy of.

use super::objects::{Cluster, ClusterGrid};
use crate::error::Result;
use crate::pattern::{Description, Pattern};
use crate::simulation::{Setup, Simulation};
use crate::space::{Grid, Join, Point};
use std::collections::BTreeSet;

/// The cell of the grid that a cell of the plane stands for, at any distance, unless it is beyond a dead edge.
pub fn fold(grid: Grid, cell: Point) -> Option<Point> {
    let field = grid.field();
    if field.join != Join::Sphere {
        return field.fold(cell);
    }
    // Four copies of a sphere lie around its top-left corner, each a quarter turn from the last, and that
    // block repeats.
    let side = field.rect.width as i64;
    let within_the_block = |at: i64| (at + side).rem_euclid(2 * side) - side;
    let [x, y] = [cell.x - field.rect.x, cell.y - field.rect.y].map(within_the_block);
    let (x, y) = match (x < 0, y < 0) {
        (false, false) => (x, y),
        (false, true) => (-1 - y, x),
        (true, false) => (y, -1 - x),
        (true, true) => (-1 - x, -1 - y),
    };
    Some(Point::new(field.rect.x + x, field.rect.y + y))
}

/// The same cells on the plane, where they fold back to their places. What crossed a seam is in one piece.
pub fn unfolded(pattern: &Pattern, setup: &Setup) -> Result<Pattern> {
    let grid = pattern.rule().grid();
    let cells = match grid.join() {
        Join::Dead => None,
        Join::TORUS => cut_open(pattern).next(),
        _ => as_one_cluster(pattern, setup)?,
    };
    let cells = cells.unwrap_or_else(|| pattern.cells_with_states().collect());
    let rule = pattern.rule().clone().with_grid(Grid::PLANE);
    Ok(Pattern::from_states(cells)?.described(Description { rule, ..pattern.description.clone() }))
}

/// The cells of a plain torus, unfolded in each way that cuts it open where it is emptiest.
pub fn cut_open(pattern: &Pattern) -> impl Iterator<Item = Vec<(Point, u8)>> {
    let [width, height] = pattern.rule().grid().sides().map(|side| side.map(|side| side as i64));
    let first_columns = after_the_widest_gaps(pattern.cells().map(|cell| cell.x).collect(), width);
    let first_rows = after_the_widest_gaps(pattern.cells().map(|cell| cell.y).collect(), height);
    let corners = first_rows
        .into_iter()
        .flat_map(move |y| first_columns.clone().into_iter().map(move |x| Point::new(x, y)));
    let from = |first: i64, at: i64, side: Option<i64>| {
        if at < first { at + side.unwrap_or(0) } else { at }
    };
    corners.map(move |corner| {
        let unfold =
            |cell: Point| Point::new(from(corner.x, cell.x, width), from(corner.y, cell.y, height));
        pattern.cells_with_states().map(|(cell, state)| (unfold(cell), state)).collect()
    })
}

/// The coordinates that follow one of the longest unused stretches, going round a side.
fn after_the_widest_gaps(used: BTreeSet<i64>, side: Option<i64>) -> Vec<i64> {
    let Some((last, side)) = used.last().zip(side) else {
        return Vec::from_iter(used.first().copied());
    };
    let previous = [last - side].into_iter().chain(used.iter().copied());
    let gaps = previous.zip(&used).map(|(before, &after)| (after - before, after));
    let widest = gaps.clone().map(|(gap, _)| gap).max();
    gaps.filter(|&(gap, _)| Some(gap) == widest).map(|(_, after)| after).collect()
}

/// The cells as a census unfolds them, if they all lie near each other.
fn as_one_cluster(pattern: &Pattern, setup: &Setup) -> Result<Option<Vec<(Point, u8)>>> {
    let Some(seed) = pattern.cells().next() else { return Ok(None) };
    let mut grid = ClusterGrid::copy_of(&mut Simulation::of_small_pattern(pattern, setup)?)?;
    let mut cluster = Cluster::default();
    cluster.max_cells = u64::MAX;
    grid.free_all();
    grid.gather(seed, &mut cluster)?;
    let cells = cluster.cells().filter(|_| u128::from(cluster.population) == pattern.population());
    Ok(cells.map(|cells| cells.map(|cell| (cell.point(), cell.state)).collect()))
}

#[test]
fn folding_agrees_with_the_cells_just_beyond_the_edges() {
    for suffix in ["S7", "S8", "C7,6", "K6*+1,5", "T7+2,5", "P5,5"] {
        let grid = Grid::from_suffix(suffix).unwrap();
        for cell in grid.extent().grown(1).cells() {
            assert_eq!(fold(grid, cell), grid.field().fold(cell), "{cell:?} on {suffix}");
        }
    }
}
