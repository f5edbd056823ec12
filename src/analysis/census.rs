//! Counting the objects that a board leaves.

use super::growth_codes::{GrowthWatch, NamedGrowth};
use super::objects::{Depth, Found, LONGEST_PERIOD, ObjectCache, survey};
use super::settling;
use super::stability::{SettleDetector, Settled, confirm, find_period};
use crate::error::{Cause, Error, Result};
use crate::simulation::Simulation;
use crate::space::{Edges, Grid};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

/// How much a pattern on an infinite grid may have grown, in live cells. A census of so many takes
/// about a minute at most, and 2 GB.
const MAX_GROWTH: u128 = 1 << 27;
/// Each square of 64x64 that has a live cell counts as so many more, for the memory that it takes.
const CELLS_PER_SQUARE: u128 = 160;

/// The objects on one or more boards.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Census {
    /// How many there are of each apgcode.
    pub objects: BTreeMap<String, u64>,
    /// Clusters of cells that do not come back when they are alone.
    pub unclassified: u64,
    /// The live cells in those clusters.
    pub unclassified_cells: u64,
    /// The boards that were counted.
    pub boards: u64,
    /// Those of them that reached the cap, and were counted as they then stood.
    pub unsettled: u64,
}

/// Which codes a census gives.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Codes {
    OfObjects,
    /// It also stops at growth that has a code.
    WithGrowth,
    /// It does that, and does not spell an object that is too large for Catagolue.
    OfCatagolue,
}

impl Simulation {
    /// Advances until the board has settled, or by `cap` generations, and counts its objects.
    /// Neighbours that do not act on each other are counted singly. In a rule such as LifeHistory,
    /// only the live states count.
    ///
    /// ```
    /// use cellwright::{Options, Pattern, Simulation};
    ///
    /// let mut board = Simulation::from_pattern(&Pattern::named("r-pentomino")?, &Options::new())?;
    /// assert_eq!(board.census(1_000_000)?.objects["xq4_153"], 6);
    /// # Ok::<(), cellwright::Error>(())
    /// ```
    pub fn census(&mut self, cap: u128) -> Result<Census> {
        self.take_census(cap, Codes::OfObjects)
    }

    pub(crate) fn take_census(&mut self, cap: u128, codes: Codes) -> Result<Census> {
        self.description().check_whole()?;
        let mut second = self.without_annotations(cap)?;
        let counted = second.as_mut().unwrap_or(self);
        let mut cache = ObjectCache::new(counted.rule().transition(), counted.setup_for_copies())
            .with_catagolues_limits(codes == Codes::OfCatagolue);
        let census = take(counted, &mut cache, cap, codes != Codes::OfObjects)?;
        second.map_or(Ok(()), |second| self.advance_to(second.generation()))?;
        Ok(census)
    }
}

enum End {
    /// A cycle has been confirmed by the cells, and its span is its period.
    Settled(Settled),
    Growing(NamedGrowth),
    Capped,
}

fn settle(
    board: &mut Simulation,
    cache: &mut ObjectCache,
    cap: u128,
    names_growth: bool,
) -> Result<End> {
    let mut detector = SettleDetector::new(board, cap)?;
    let names_growth = names_growth && settling::names_growth(cap);
    let mut growth = names_growth.then(|| GrowthWatch::new(board));
    while !detector.is_over() {
        board.progress().check()?;
        let look = detector.next_look();
        match detector.advance_for(board, cache, Duration::from_millis(50))? {
            Some(Settled::Cycle { since, span }) => {
                if let Some(period) = find_period(board, span)?
                    && confirm(board, period)?.is_some()
                {
                    return Ok(End::Settled(Settled::Cycle { since, span: period }));
                }
            }
            Some(settled) => return Ok(End::Settled(settled)),
            None => {
                if let Some(watch) = growth.as_mut().filter(|_| detector.next_look() != look)
                    && let Some(growth) = watch.look(board, cache)?
                {
                    return Ok(End::Growing(growth));
                }
            }
        }
    }
    Ok(End::Capped)
}

/// Refuses a census of a pattern that has grown too far. A few cells can grow into more than the
/// memory holds, while a large start was the user's choice.
fn refuse_if_overgrown(simulation: &mut Simulation, first_population: u128) -> Result<()> {
    let allowed = MAX_GROWTH + CELLS_PER_SQUARE * first_population;
    let (population, generation) = (simulation.population()?, simulation.generation());
    let mut size = population;
    let mut add = |squares: usize| {
        size += CELLS_PER_SQUARE * squares as u128;
        if size <= allowed {
            return Ok(());
        }
        let fault = format!(
            "by generation {generation} it has grown to {population} cells, which is too much for \
             a census"
        );
        Err(Error::new(Cause::GrownTooLarge, fault))
    };
    add(0)?;
    // A quadtree knows its squares, which may be too many to stream.
    if let Some(squares) = simulation.tiles_in_a_quadtree() {
        return add(squares.try_into().unwrap_or(usize::MAX));
    }
    simulation.stream(&mut |band| add(band.len()))
}

pub(super) fn take(
    simulation: &mut Simulation,
    cache: &mut ObjectCache,
    cap: u128,
    names_growth: bool,
) -> Result<Census> {
    if !simulation.rule().keeps_empty_space() {
        return Err(Error::bad_input(
            "in a wide rule with B0 and more than two states, no object can be alone",
        ));
    }
    let grid = simulation.grid();
    let first_population = grid.size().is_none().then(|| simulation.population()).transpose()?;
    let end = settle(simulation, cache, cap, names_growth && grid == Grid::PLANE)?;
    let is_unsettled = matches!(end, End::Capped);
    if is_unsettled && let Some(first_population) = first_population {
        refuse_if_overgrown(simulation, first_population)?;
    }

    // No spaceship survives on a settled board with dead edges. What looks like one there is a part
    // of an oscillator that was too large to follow.
    let holds_spaceships =
        !matches!(end, End::Settled(Settled::Cycle { .. })) || grid.edges() != Edges::Dead;
    let mut census = Census { boards: 1, unsettled: is_unsettled.into(), ..Census::default() };
    // Orbits are counted by their address, since naming one for each of millions of objects would
    // be slow.
    let mut orbits = rustc_hash::FxHashMap::default();
    let mut count = |found| {
        let cells = match found {
            Found::Periodic(orbit, _) if holds_spaceships || !orbit.moves() => {
                orbits.entry(Rc::as_ptr(&orbit)).or_insert((orbit, 0)).1 += 1;
                return Ok(());
            }
            Found::Periodic(orbit, _) => orbit.phases[0].0.cells().len() as u64,
            Found::Unclassified(cells) => cells,
        };
        census.unclassified += 1;
        census.unclassified_cells += cells;
        Ok(())
    };
    match end {
        End::Settled(Settled::Dispersal(all)) => {
            all.objects.into_iter().try_for_each(|(orbit, at)| count(Found::Periodic(orbit, at)))?
        }
        End::Settled(Settled::Cycle { span: period, .. } | Settled::Travel(period)) => {
            _ = survey(simulation, cache, Depth::Thorough(period), &mut count)?
        }
        End::Growing(NamedGrowth { codes, rest }) => {
            rest.into_iter().try_for_each(count)?;
            for code in codes {
                *census.objects.entry(code).or_default() += 1;
            }
        }
        End::Capped => _ = survey(simulation, cache, Depth::Quick(LONGEST_PERIOD), &mut count)?,
    }
    for (orbit, copies) in orbits.into_values() {
        for part in cache.parts(&orbit)? {
            *census.objects.entry(part.clone()).or_default() += copies;
        }
    }
    Ok(census)
}

impl Census {
    /// Adds the counts of another census.
    pub fn merge(&mut self, other: &Self) {
        for (code, count) in &other.objects {
            *self.objects.entry(code.clone()).or_default() += count;
        }
        self.unclassified += other.unclassified;
        self.unclassified_cells += other.unclassified_cells;
        self.boards += other.boards;
        self.unsettled += other.unsettled;
    }

    /// Each apgcode with its count, the most common first.
    pub fn ranking(&self) -> Vec<(&str, u64)> {
        let mut ranking: Vec<_> =
            self.objects.iter().map(|(code, &n)| (code.as_str(), n)).collect();
        ranking.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        ranking
    }
}
