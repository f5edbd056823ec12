//! Counting the objects that a board leaves.

use super::batch::run_batch;
use super::objects::{Found, LONGEST_PERIOD, Zoo, survey};
use super::stability::{Ending, Lookout};
use crate::error::{Error, Result};
use crate::pattern::soup::Soup;
use crate::rule::Rule;
use crate::simulation::{Options, Simulation};
use crate::space::Size;
use std::collections::BTreeMap;
use std::time::Duration;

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

impl Simulation {
    /// Advances until the board has settled, or by `cap` generations, and counts its objects.
    /// Neighbours that do not act on each other are counted singly.
    ///
    /// ```
    /// use cellwright::{Options, Pattern, Simulation};
    ///
    /// let mut board = Simulation::from_pattern(&Pattern::named("r-pentomino")?, &Options::new())?;
    /// assert_eq!(board.census(1_000_000)?.objects["xq4_153"], 6);
    /// # Ok::<(), cellwright::Error>(())
    /// ```
    pub fn census(&mut self, cap: u128) -> Result<Census> {
        take(self, &mut Zoo::new(self.rule().transition()), cap)
    }
}

fn take(simulation: &mut Simulation, zoo: &mut Zoo, cap: u128) -> Result<Census> {
    if !simulation.rule().keeps_the_void() {
        return Err(Error::bad_input("in a wide rule with B0, no object can be alone"));
    }
    let mut lookout = Lookout::new(simulation, cap)?;
    let ending = loop {
        simulation.monitor().check(0.0)?;
        match lookout.go_on(simulation, zoo, Duration::from_millis(50))? {
            Some(Ending::Cycle(cycle)) if !cycle.is_real(simulation)? => {}
            Some(ending) => break Some(ending),
            None => {}
        }
        if lookout.is_over() {
            break None;
        }
    };

    let mut census = Census { boards: 1, unsettled: ending.is_none().into(), ..Census::default() };
    // By address, since naming an orbit for each of millions of objects would be slow.
    let mut orbits = rustc_hash::FxHashMap::default();
    let mut count = |found| {
        match found {
            Found::Periodic(orbit, _) => {
                orbits.entry(std::rc::Rc::as_ptr(&orbit)).or_insert((orbit, 0)).1 += 1;
            }
            Found::Unclassified(cells) => {
                census.unclassified += 1;
                census.unclassified_cells += cells;
            }
        }
        Ok(())
    };
    match ending {
        Some(Ending::Dispersal(dispersal)) => {
            let mut objects = dispersal.objects.into_iter();
            objects.try_for_each(|(orbit, corner)| count(Found::Periodic(orbit, corner)))?;
        }
        _ => _ = survey(simulation, zoo, LONGEST_PERIOD, &mut count)?,
    }
    for (orbit, copies) in orbits.into_values() {
        for part in zoo.parts(&orbit)? {
            *census.objects.entry(part.apgcode().into()).or_default() += copies;
        }
    }
    Ok(census)
}

impl Census {
    /// The sum of a [census](Simulation::census) of `soup` with each of these seeds, on all cores.
    pub fn of_soups(
        soup: &Soup,
        seeds: impl Iterator<Item = u64> + Send,
        options: &Options,
        cap: u128,
    ) -> Result<Self> {
        let mut sum = Self::default();
        Self::of_each_soup(soup, seeds, options, cap, |census| {
            sum.merge(&census);
            Ok(())
        })?;
        Ok(sum)
    }

    #[doc(hidden)]
    pub fn of_each_soup(
        soup: &Soup,
        seeds: impl Iterator<Item = u64> + Send,
        options: &Options,
        cap: u128,
        sink: impl FnMut(Self) -> Result<()>,
    ) -> Result<()> {
        let rule = options.resolve(&Rule::life())?;
        soup.check(rule.grid())?;
        let cells = rule.grid().size().or(soup.patch()).map_or(0, Size::area);
        let new_worker = |options: Options| {
            let (mut board, mut zoo) = (None, Zoo::new(rule.transition()));
            move |seed| {
                let board = Simulation::reused(&mut board, &soup.clone().seeded(seed), &options)?;
                take(board, &mut zoo, cap)
            }
        };
        run_batch(options, cells, seeds, new_worker, sink)
    }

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
