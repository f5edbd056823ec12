//! Running a search's soups and entries on ordinary boards, which define the results.

use super::entry::EntryReader;
use super::plan::{Board, SearchPlan};
use crate::analysis::census::Codes;
use crate::analysis::objects::{Depth, ObjectCache};
use crate::analysis::settling::AGE_FOR_PERIODIC_GROWTH;
use crate::analysis::stability::Dispersal;
use crate::analysis::{Census, census};
use crate::batch::Soups;
use crate::error::{Error, Result};
use crate::pattern::Pattern;
use crate::simulation::{Setup, Simulation};
use crate::space::Grid;
use std::ops::RangeInclusive;

/// HashLife keeps the nodes of earlier soups until its memory is full. Beside a long run, a new board costs little.
const LONG_RUN: u128 = 1 << 10;
const LONGEST_PERIOD_OF_A_LOOK: usize = 16;

pub struct OrdinaryBoards<'a> {
    plan: &'a SearchPlan,
    setup: Setup,
    pub reader: EntryReader,
    /// One soup after another runs on this, since an engine takes time to start.
    kept: Option<Simulation>,
}

impl<'a> OrdinaryBoards<'a> {
    pub fn new(plan: &'a SearchPlan, setup: Setup) -> Self {
        Self { plan, reader: EntryReader::new(&setup), setup, kept: None }
    }

    /// A board's census, and the generations that it took. `cache` is for the plan's rule.
    pub fn census(&mut self, board: Board, cache: &mut ObjectCache) -> Result<(Census, u128)> {
        let plan = self.plan;
        let simulation = self.start(board)?;
        let first = simulation.generation();
        let census = if simulation.rule().transition().annotates.is_some() {
            simulation.take_census(plan.cap, plan.codes())?
        } else {
            census::take(simulation, cache, plan.cap, plan.codes() != Codes::OfObjects)?
        };
        let age = simulation.generation() - first;
        if age >= AGE_FOR_PERIODIC_GROWTH {
            // The surveys have filled it with chaos, which no other board will show.
            cache.forget();
        }
        Ok((census, age))
    }

    /// The generations until a board settles, if it does by the cap.
    pub fn lifespan(&mut self, board: Board) -> Result<Option<u128>> {
        let cap = self.plan.cap;
        let simulation = self.start(board)?;
        let first = simulation.generation();
        Ok(simulation.run_until_stable(cap)?.map(|stable| stable.generation - first))
    }

    /// The same for some cells of an even generation.
    pub fn lifespan_of(&self, cells: Pattern) -> Result<Option<u128>> {
        let mut board = self.setup.start_pattern(&cells.with_rule(self.plan.rule.clone())?)?;
        Ok(board.run_until_stable(self.plan.cap)?.map(|stable| stable.generation))
    }

    /// Whether a board that settles takes at least so many generations, from 1 up. `populations` are those that it
    /// can have once it has. One look at the generation before nearly always tells, and costs a tenth of its lifespan.
    pub fn lasts(
        &mut self,
        board: Board,
        generations: u128,
        populations: Option<RangeInclusive<u128>>,
        cache: &mut ObjectCache,
    ) -> Result<bool> {
        let simulation = self.start(board)?;
        if simulation.grid() == Grid::PLANE && simulation.rule().transition().annotates.is_none() {
            simulation.advance_to(simulation.generation().saturating_add(generations - 1))?;
            let population = simulation.population()?;
            if populations.is_some_and(|settled| !settled.contains(&population)) {
                return Ok(true);
            } else if Dispersal::of(simulation, cache, Depth::Quick(LONGEST_PERIOD_OF_A_LOOK))?
                .is_some()
            {
                return Ok(false);
            }
        }
        Ok(self.lifespan(board)?.is_none_or(|lifespan| lifespan >= generations))
    }

    fn start(&mut self, board: Board) -> Result<&mut Simulation> {
        let (plan, number) = (self.plan, board.number);
        if let Some(entry) = board.entry {
            let simulation =
                self.kept.insert(self.setup.start_pattern(&*self.reader.pattern(entry)?)?);
            let (own, lists) = (simulation.rule().plain(), &plan.rule);
            if !own.clone().with_grid(lists.grid()).evolves_like(lists) {
                return Err(Error::bad_input(format_args!(
                    "it is in {own}, and a census adds up the objects of one rule, here {lists}"
                )));
            }
            return simulation.check_none_dropped().map(|()| simulation);
        }
        self.kept.take_if(|kept| plan.layout.is_some() && kept.generation() >= LONG_RUN);
        let simulation = Simulation::kept_in(&mut self.kept, &self.setup)?;
        match plan.soups.as_ref().expect("a board without an entry is a soup") {
            Soups::Seeded(first) => {
                simulation.restart_with_soup(&first.clone().seeded(first.seed() + number))
            }
            Soups::Catagolue { symmetry, root } => {
                let soup = symmetry.soup(&format!("{root}{number}"))?;
                simulation.restart_with_pattern(&soup.assuming_rule(plan.rule.clone()))
            }
        }?;
        Ok(simulation)
    }
}
