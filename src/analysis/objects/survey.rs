//! Finding the objects on a board.
//!
//! Each cluster of cells is run alone, and the cells that it brings to life are marked. That may join
//! it to a neighbour, as it does the two ends of a pentadecathlon, and then the larger cluster is run.
//! The runs get longer from round to round, until no cluster changes.

use super::sheet::{Cluster, Sheet};
use super::zoo::Fate;
use super::{Orbit, Shape, Zoo};
use crate::error::Result;
use crate::simulation::{Monitor, Simulation};
use crate::space::Point;
use std::rc::Rc;

pub const LONGEST_PERIOD: usize = 1024;
/// The generations that a cluster is run for in the first rounds. Only in those does one that has
/// not come back leave marks, or chaos would spread over the board.
const ROUNDS: [usize; 5] = [4, 16, 64, 256, LONGEST_PERIOD];
/// The longest period of an object that is picked out of a cluster which does not come back.
const LONGEST_PERIOD_IN_CHAOS: usize = 16;

pub enum Found {
    /// One or more objects, whose first phase has this corner.
    Periodic(Rc<Orbit>, Point),
    /// So many cells, which do not come back when they are alone.
    Unclassified(u64),
}

/// Reports every live cell as a part of something found, and says whether all clusters came back
/// without being taken apart.
pub fn survey(
    simulation: &mut Simulation,
    zoo: &mut Zoo,
    longest_period: usize,
    report: &mut dyn FnMut(Found) -> Result<()>,
) -> Result<bool> {
    let mut surveyor = Surveyor {
        sheet: Sheet::copy_of(simulation)?,
        cluster: Cluster::default(),
        is_odd: simulation.generation() % 2 == 1,
        monitor: simulation.monitor().clone(),
        zoo,
    };
    surveyor.mark_envelopes(longest_period)?;

    let mut restless = Vec::new();
    surveyor.sheet.free_all();
    surveyor.for_each_cluster(|surveyor, seed| match surveyor.fate(longest_period)? {
        Some((Fate::Periodic(orbit), corner)) => report(Found::Periodic(orbit, corner)),
        _ => {
            restless.push(seed);
            Ok(())
        }
    })?;
    if restless.is_empty() {
        return Ok(true);
    }

    surveyor.sheet.free_all();
    restless.into_iter().for_each(|seed| surveyor.sheet.gather(seed, &mut surveyor.cluster));
    surveyor.sheet.free_gathered_cells();
    surveyor.for_each_cluster(|surveyor, _| match surveyor.fate(LONGEST_PERIOD_IN_CHAOS)? {
        Some((Fate::Periodic(orbit), corner)) => report(Found::Periodic(orbit, corner)),
        _ => report(Found::Unclassified(surveyor.cluster.population)),
    })?;
    Ok(false)
}

struct Surveyor<'a> {
    sheet: Sheet,
    /// The one that was gathered last.
    cluster: Cluster,
    zoo: &'a mut Zoo,
    is_odd: bool,
    monitor: Monitor,
}

impl Surveyor<'_> {
    fn for_each_cluster(
        &mut self,
        mut visit: impl FnMut(&mut Self, Point) -> Result<()>,
    ) -> Result<()> {
        let squares = self.sheet.squares();
        for (index, &square) in squares.iter().enumerate() {
            self.monitor.check(index as f32 / squares.len() as f32)?;
            while let Some(seed) = self.sheet.first_free(square) {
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
        self.sheet.gather(seed, &mut self.cluster);
        if self.cluster.population == 0 { Ok(()) } else { visit(self, seed) }
    }

    /// That of the cluster, with its corner, unless it is too large to try.
    fn fate(&mut self, longest_period: usize) -> Result<Option<(Fate, Point)>> {
        let Some((shape, corner)) = self.cluster.cells().map(Shape::of) else { return Ok(None) };
        Ok(Some((self.zoo.fate(&shape, self.is_odd, longest_period)?, corner)))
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
            self.sheet.free_all();
            match round {
                0 => self.for_each_cluster(visit)?,
                _ => seeds.iter().try_for_each(|&seed| self.gather_and(seed, &mut visit))?,
            }
            if changed.is_empty() {
                break;
            }
            seeds = changed;
        }
        Ok(())
    }

    /// Says whether the cluster needs another round.
    fn mark_envelope(&mut self, generations: usize, marks_trails: bool) -> Result<bool> {
        let Some((fate, corner)) = self.fate(generations)? else { return Ok(false) };
        let (cells, is_restless) = match &fate {
            Fate::Periodic(orbit) if orbit.phases.len() == 1 && !orbit.moves() => return Ok(false),
            Fate::Periodic(orbit) => (&orbit.envelope[..], false),
            // What an edge holds still would do quite another thing alone.
            Fate::Unknown(trail) if marks_trails && !self.cluster.touches_a_dead_edge => {
                (&trail[..], true)
            }
            Fate::Unknown(_) => return Ok(false),
        };
        let mark = |cell: &Point| self.sheet.mark(Point::new(corner.x + cell.x, corner.y + cell.y));
        Ok(cells.iter().map(mark).fold(is_restless, |any, is_new| any | is_new))
    }
}
