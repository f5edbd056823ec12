//! Finding the objects on a board.
//!
//! An object's *envelope* is every cell that lives in one of its phases. Cells whose envelopes touch
//! form a cluster, and a cluster that comes back when it is run alone is one or more objects.
//!
//! A quick survey guesses the envelopes. Each cluster is run alone, and the cells that it brings to
//! life are marked. That may join it to a neighbour, as it does the two ends of a pentadecathlon, and
//! then the larger cluster is run. The runs get longer from round to round, until no cluster changes.
//!
//! That fails where a part does something quite different alone, as the engine of a Cordership and
//! the glider of a loop do. So a thorough survey first runs the real board and marks what it does.

use super::cache::Fate;
use super::cluster_grid::{Cluster, ClusterGrid};
use super::orbit::Limits;
use super::{ObjectCache, Orbit, Shape};
use crate::error::Result;
use crate::pattern::tile::SIDE;
use crate::runtime::Progress;
use crate::simulation::Simulation;
use crate::space::Point;
use std::rc::Rc;

/// The longest period that a quick survey finds.
pub const LONGEST_PERIOD: usize = 1024;
/// The generations that a cluster is run for in each of the first rounds. Only in these rounds does
/// a cluster that has not come back leave marks, or chaos would spread over the board.
const ROUNDS: [usize; 5] = [4, 16, 64, 256, LONGEST_PERIOD];
/// The longest period of an object that is picked out of a cluster which does not come back.
const LONGEST_PERIOD_IN_CHAOS: usize = 16;
/// The largest cluster that is run alone, in a quick survey and in a thorough one.
const MAX_CLUSTER_CELLS: [u64; 2] = [1 << 12, 1 << 20];
/// The squares of 64x64 cells that a thorough survey may read from the board in one period.
const MAX_SQUARES_WATCHED: u128 = 1 << 20;
/// The neighbours that a thorough survey may visit for one cluster, which is a few seconds' work.
const MAX_NEIGHBOURS_VISITED: usize = 9 << 23;

/// How hard a survey tries, and the longest period that it looks for.
#[derive(Clone, Copy)]
pub enum Depth {
    Quick(usize),
    /// This advances the board by two periods, unless that would be too much work. It is then quick.
    Thorough(u128),
}

pub enum Found {
    /// One or more objects, whose first phase has this corner.
    Periodic(Rc<Orbit>, Point),
    /// A cluster of this many cells, which does not come back when it is alone.
    Unclassified(u64),
}

type Report<'a> = dyn FnMut(Found) -> Result<()> + 'a;

/// Reports every live cell as a part of something found. If all clusters came back without being taken
/// apart, it returns the generation at which they stood.
pub fn survey(
    simulation: &mut Simulation,
    cache: &mut ObjectCache,
    depth: Depth,
    report: &mut Report,
) -> Result<Option<u128>> {
    let mut surveyor = Surveyor {
        grid: ClusterGrid::copy_of(simulation)?,
        cluster: Cluster::default(),
        generation: simulation.generation(),
        progress: simulation.progress().clone(),
        neighbourhood_cells: simulation.rule().neighbourhood_cells(),
        cache,
    };
    let longest_period = match depth {
        Depth::Quick(longest_period) => longest_period,
        Depth::Thorough(period) => {
            if surveyor.watch(simulation, period)? && surveyor.report_periodic(depth, report)? {
                return Ok(Some(surveyor.generation));
            }
            // Beyond the generations that were watched, a leftover might run into a reported object.
            period.min(LONGEST_PERIOD as u128) as usize
        }
    };
    surveyor.mark_envelopes(longest_period)?;
    if surveyor.report_periodic(Depth::Quick(longest_period), report)? {
        return Ok(Some(surveyor.generation));
    }
    surveyor.grid.free_all();
    let in_chaos = Depth::Quick(LONGEST_PERIOD_IN_CHAOS);
    surveyor.for_each_cluster(in_chaos, |surveyor, _| match surveyor.fate(in_chaos)? {
        Some((Fate::Periodic(orbit), corner)) => report(Found::Periodic(orbit, corner)),
        _ => report(Found::Unclassified(surveyor.cluster.population)),
    })?;
    Ok(None)
}

struct Surveyor<'a> {
    grid: ClusterGrid,
    /// The cluster that was gathered last.
    cluster: Cluster,
    cache: &'a mut ObjectCache,
    /// The generation of the cells in `grid`.
    generation: u128,
    progress: Progress,
    neighbourhood_cells: usize,
}

impl Surveyor<'_> {
    /// Marks what the board does in a period, takes its cells, and marks another period. The first one
    /// joins a spaceship to the sparks that it has left behind. Says whether all this was affordable.
    fn watch(&mut self, simulation: &mut Simulation, period: u128) -> Result<bool> {
        // Reading a finite board takes time for its empty parts too.
        let on_board =
            simulation.grid().size().map_or(0, |size| size.area() / (SIDE * SIDE) as u128);
        let squares = on_board.max(self.grid.square_count() as u128).max(1);
        if squares.saturating_mul(period) > MAX_SQUARES_WATCHED {
            return Ok(false);
        }
        for age in 1..=2 * period {
            simulation.advance_to(simulation.generation().saturating_add(1))?;
            if age == period {
                self.generation = simulation.generation();
                self.grid.replace_cells(simulation)?;
            } else {
                self.grid.mark_live_cells(simulation)?;
            }
        }
        Ok(true)
    }

    /// Reports the clusters that come back, and says whether all did. The grid keeps only the others.
    fn report_periodic(&mut self, depth: Depth, report: &mut Report) -> Result<bool> {
        let mut unresolved = Vec::new();
        self.grid.free_all();
        self.for_each_cluster(depth, |surveyor, seed| match surveyor.fate(depth)? {
            Some((Fate::Periodic(orbit), corner)) => report(Found::Periodic(orbit, corner)),
            _ => {
                unresolved.push(seed);
                Ok(())
            }
        })?;
        if unresolved.is_empty() {
            return Ok(true);
        }
        self.grid.free_all();
        unresolved.into_iter().try_for_each(|seed| self.grid.gather(seed, &mut self.cluster))?;
        self.grid.keep_gathered_cells();
        Ok(false)
    }

    fn for_each_cluster(
        &mut self,
        depth: Depth,
        mut visit: impl FnMut(&mut Self, Point) -> Result<()>,
    ) -> Result<()> {
        self.cluster.max_cells =
            MAX_CLUSTER_CELLS[usize::from(matches!(depth, Depth::Thorough(_)))];
        let squares = self.grid.corners();
        for (index, &square) in squares.iter().enumerate() {
            self.progress.report_share(index as f32 / squares.len() as f32)?;
            while let Some(seed) = self.grid.first_free(square) {
                self.gather_and(seed, &mut visit)?;
            }
        }
        Ok(())
    }

    fn gather_and(
        &mut self,
        seed: Point,
        visit: &mut impl FnMut(&mut Self, Point) -> Result<()>,
    ) -> Result<()> {
        self.grid.gather(seed, &mut self.cluster)?;
        if self.cluster.population == 0 { Ok(()) } else { visit(self, seed) }
    }

    /// The fate of the cluster and its corner, or `None` if it is too large to run.
    fn fate(&mut self, depth: Depth) -> Result<Option<(Fate, Point)>> {
        let Some((shape, corner)) = self.cluster.cells().map(Shape::of) else { return Ok(None) };
        let limits = match depth {
            Depth::Quick(generations) => Limits::quick(generations, &shape),
            Depth::Thorough(generations) => Limits {
                generations: generations as usize,
                cells_in_a_phase: usize::MAX,
                cells_in_all_phases: MAX_NEIGHBOURS_VISITED / self.neighbourhood_cells,
            },
        };
        Ok(Some((self.cache.fate(&shape, corner, self.generation, limits)?, corner)))
    }

    fn mark_envelopes(&mut self, longest_period: usize) -> Result<()> {
        let mut seeds = Vec::new();
        for round in 0.. {
            let generations = ROUNDS.get(round).map_or(longest_period, |&g| g.min(longest_period));
            let mut changed = Vec::new();
            let mut visit = |surveyor: &mut Self, seed| {
                if surveyor.mark_envelope(generations, round < ROUNDS.len())? {
                    changed.push(seed);
                }
                Ok(())
            };
            self.grid.free_all();
            match round {
                0 => self.for_each_cluster(Depth::Quick(generations), visit)?,
                _ => seeds.iter().try_for_each(|&seed| self.gather_and(seed, &mut visit))?,
            }
            if changed.is_empty() {
                break;
            }
            seeds = changed;
        }
        Ok(())
    }

    /// Marks the cells that the cluster brings to life, and says whether it needs another round.
    fn mark_envelope(&mut self, generations: usize, marks_trails: bool) -> Result<bool> {
        let Some((fate, corner)) = self.fate(Depth::Quick(generations))? else { return Ok(false) };
        let (cells, is_unresolved) = match &fate {
            Fate::Periodic(orbit) if orbit.phases.len() == 1 && !orbit.moves() => return Ok(false),
            Fate::Periodic(orbit) => (&orbit.envelope[..], false),
            // A cluster that leans on a dead edge would do something else alone, so its trail means
            // nothing.
            Fate::Unknown(trail) if marks_trails && !self.cluster.touches_a_dead_edge => {
                (&trail[..], true)
            }
            Fate::Unknown(_) => return Ok(false),
        };
        let mark = |cell: &Point| self.grid.mark(Point::new(corner.x + cell.x, corner.y + cell.y));
        Ok(cells.iter().map(mark).fold(is_unresolved, |any, is_new| any | is_new))
    }
}
