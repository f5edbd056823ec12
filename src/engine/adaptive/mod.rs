//! The plane under `auto`, which changes between a dense engine and HashLife.
//!
//! A dense engine is the faster while the pattern is chaotic, and HashLife while it is regular or
//! scattered. While the dense engine runs, HashLife is now and then given a copy of the cells for a
//! timed *trial*. `policy.rs` says when to change, and this file moves the cells.

mod policy;

use super::growing::Growing;
use super::hashlife::HashLife;
use super::{CellSource, Cells, Edit, Engine, Info, Queries, Stepping, Tuning, keep_progress};
use crate::error::{Cause, Error, Result};
use crate::pattern::hash::{GOLDEN, mix};
use crate::pattern::soup::PlacedSoup;
use crate::pattern::tile::BandSink;
use crate::pattern::tiles::Tiles;
use crate::pattern::tree::Tree;
use crate::rule::Transition;
use crate::space::Rect;
use policy::{Extent, SwitchPolicy};
use web_time::{Duration, Instant};

/// A pattern starts on the dense engine if it has this many cells, in tiles that are at least an
/// eighth full, since it is then most often a soup.
const MIN_CELLS_TO_START_DENSE: u128 = 1 << 15;
const MIN_CELLS_PER_TILE_TO_START_DENSE: u128 = 512;

pub struct Adaptive {
    /// While the dense engine runs, it holds the trial's copy, which is never shown.
    tree: HashLife,
    trial_generation: u128,
    dense: Growing,
    is_dense: bool,
    policy: SwitchPolicy,
    planned_generations: u128,
    /// Tests set this to change engine at random, in place of the policy.
    random_state: Option<u32>,
}

impl Adaptive {
    pub fn new(tree: HashLife, dense: Growing, rule: &Transition, tuning: Tuning) -> Self {
        let (policy, random_state) = (SwitchPolicy::new(rule), tuning.switches_at_random);
        Self {
            tree,
            trial_generation: 0,
            dense,
            is_dense: false,
            policy,
            planned_generations: 0,
            random_state,
        }
    }

    fn running(&self) -> &dyn Engine {
        if self.is_dense { &self.dense } else { &self.tree }
    }

    fn running_mut(&mut self) -> &mut dyn Engine {
        if self.is_dense { &mut self.dense } else { &mut self.tree }
    }

    fn extent(&mut self) -> Result<Option<Extent>> {
        if !self.is_dense {
            return Ok(self
                .tree
                .bounds_and_tiles()
                .map(|(bounds, tiles)| Extent { bounds, tiles }));
        }
        let population = self.dense.queries().population()?;
        Ok(self.dense.queries().bounds()?.map(|bounds| Extent::guess(bounds, population)))
    }

    /// Gives the other engine the same cells.
    fn copy_across(&mut self) -> Result<()> {
        let [from, to]: [&mut dyn Engine; 2] = match self.is_dense {
            true => [&mut self.dense, &mut self.tree],
            false => [&mut self.tree, &mut self.dense],
        };
        to.clear()?;
        let copied =
            to.edit(Edit::Draw, CellSource::stream(|sink| from.read(Rect::EVERYTHING, sink)));
        copied.or_else(|error| to.clear().and(Err(error)))
    }

    /// Moves the cells to the other engine. If that fails, the same engine goes on.
    fn switch(&mut self) -> Result<()> {
        self.copy_across()?;
        self.is_dense = !self.is_dense;
        log::info!("going on with the {} engine", self.info().kind);
        if self.is_dense { Ok(()) } else { self.dense.clear() }
    }

    /// Switches if the other engine may have the room that this one lacks, and else returns the error.
    fn switch_for_room(&mut self, error: Error) -> Result<()> {
        const MAX_TILES: u64 = 1 << 24;
        let is_compact = |extent: Extent| extent.tiles <= MAX_TILES && !extent.is_scattered();
        let may_help = match error.caused_by() {
            // A dense board needs a margin around its cells, and HashLife does not.
            Cause::CoordinateLimit => self.is_dense,
            cause if cause.is_lack_of_memory() => {
                self.is_dense || self.extent()?.is_none_or(is_compact)
            }
            _ => false,
        };
        if !may_help || self.switch().is_err() {
            return Err(error);
        }
        self.cells_have_changed();
        Ok(())
    }

    fn cells_have_changed(&mut self) {
        self.policy.start_afresh();
        if self.is_dense {
            self.tree.release();
        }
    }

    /// Tells the policy how long a slice of stepping took, and changes engine if it says so.
    /// `wanted` is the most generations that the caller asks for at once, and so the longest step.
    fn review(&mut self, seconds: f64, done: u128, now: u128, wanted: u128) -> Result<()> {
        let pace = self.policy.add(seconds, done);
        if self.is_dense {
            let started = Instant::now();
            let tried = self.try_the_tree(seconds, now, wanted, pace.is_some());
            self.policy.add_trial(started.elapsed().as_secs_f64());
            tried?;
        }
        let Some((pace, tree_pace)) = pace.zip(self.tree.seconds_per_generation()) else {
            return Ok(());
        };
        log::debug!(
            "generation {now} on {}: {pace:.1e} s each, and {tree_pace:.1e} s on the tree",
            self.info().kind
        );
        let may_switch = match self.is_dense {
            true => pace > 0.0 && self.policy.favours_tree(tree_pace, pace, wanted),
            false => !self.policy.is_out_of_reach(tree_pace),
        };
        let Some(extent) = may_switch.then(|| self.extent()).transpose()?.flatten() else {
            return Ok(());
        };
        if self.is_dense {
            self.policy.left_dense(pace, extent);
            let stride = self.tree.stride;
            return self.switch().map(|()| self.tree.stride = stride.div_ceil(2));
        }
        if self.policy.favours_dense(tree_pace, extent, wanted) {
            self.policy.went_dense(tree_pace);
            self.trial_generation = now;
            return self.switch();
        }
        Ok(())
    }

    /// Goes on with HashLife's trial. That takes at most half as long as the dense engine just did,
    /// unless it begins with a new copy.
    fn try_the_tree(
        &mut self,
        seconds: f64,
        now: u128,
        wanted: u128,
        may_copy: bool,
    ) -> Result<()> {
        if may_copy
            && self.policy.copy_is_stale()
            && self.extent()?.is_some_and(|extent| self.policy.can_afford_a_copy(extent))
        {
            self.policy.copied();
            self.trial_generation = now;
            let stride = self.tree.stride;
            self.tree.release();
            self.copy_across()?;
            self.tree.stride = self.tree.stride.max(stride / 2);
        }
        let time = self.policy.time_for_a_trial().min(seconds / 2.0);
        if time > 0.0 {
            let deadline = Instant::now() + Duration::from_secs_f64(time);
            let done = self.tree.advance(self.trial_generation, wanted, deadline)?;
            self.trial_generation = self.trial_generation.wrapping_add(done) % 2;
        }
        Ok(())
    }

    fn advance_a_slice(
        &mut self,
        from: u128,
        generations: u128,
        wanted: u128,
        deadline: Instant,
    ) -> Result<u128> {
        if let Some(state) = &mut self.random_state {
            *state = state.wrapping_add(GOLDEN);
            let generations = generations.min(u128::from(mix(*state) % 100) + 1);
            self.switch()?;
            return self.running_mut().advance(from, generations, deadline);
        }
        let started = Instant::now();
        let end = deadline.min(started + Duration::from_secs_f64(self.policy.slice()));
        let done = self.running_mut().advance(from, generations, end)?;
        // The board is whole whatever goes wrong here, and a failed device fails again in the next slice.
        if let Err(error) = self.review(started.elapsed().as_secs_f64(), done, from + done, wanted)
        {
            log::info!("keeping the {} engine: {error}", self.info().kind);
            self.cells_have_changed();
        }
        Ok(done)
    }

    fn edit_with_a_tree(&mut self, edit: Edit, tree: &Tree) -> Result<()> {
        if self.is_dense {
            self.switch()?;
        }
        self.cells_have_changed();
        self.tree.edit(edit, CellSource::Tree(tree)).or_else(|error| {
            if !tree.can_expand() {
                return Err(error);
            }
            self.switch_for_room(error).and_then(|()| self.dense.edit(edit, CellSource::Tree(tree)))
        })
    }

    fn draw(&mut self, cells: &Tiles) -> Result<()> {
        let Some(bounds) = cells.bounds() else { return Ok(()) };
        let new = Extent { bounds, tiles: cells.len() as u64 };
        let is_far = self.is_dense && !self.dense.board().encloses(bounds);
        let fewest =
            MIN_CELLS_TO_START_DENSE.max(MIN_CELLS_PER_TILE_TO_START_DENSE * u128::from(new.tiles));
        let is_a_soup = cells.population() >= fewest && !new.is_scattered();
        if !self.is_dense
            && is_a_soup
            && self.tree.is_empty()
            && !self.policy.is_deep_time(new, self.planned_generations)
        {
            self.is_dense = true;
        } else if is_far {
            let with_new = |old: Extent| Extent {
                bounds: old.bounds.union(bounds),
                tiles: old.tiles + new.tiles,
            };
            if self.extent()?.map_or(new, with_new).is_scattered() {
                self.switch()?;
            }
        }
        self.cells_have_changed();
        let draw = |this: &mut Self| {
            this.running_mut().edit(Edit::Draw, CellSource::stream(|sink| cells.stream(sink)))
        };
        draw(self).or_else(|error| self.switch_for_room(error).and_then(|()| draw(self)))
    }
}

impl Engine for Adaptive {
    fn info(&self) -> Info<'_> {
        self.running().info()
    }

    fn queries(&mut self) -> &mut dyn Queries {
        self.running_mut().queries()
    }
}

impl Stepping for Adaptive {
    fn advance(&mut self, from: u128, generations: u128, deadline: Instant) -> Result<u128> {
        let (mut done, mut has_switched) = (0, false);
        loop {
            match self.advance_a_slice(from + done, generations - done, generations, deadline) {
                Ok(did) => done += did,
                Err(error) if has_switched => return keep_progress(done, error),
                Err(error) => {
                    has_switched = true;
                    match self.switch_for_room(error) {
                        Ok(()) => continue,
                        Err(error) => return keep_progress(done, error),
                    }
                }
            }
            if done == generations || Instant::now() >= deadline {
                return Ok(done);
            }
        }
    }

    fn has_settled(&self) -> bool {
        self.running().has_settled()
    }

    fn prepare(&mut self, generations: u128) -> Result<()> {
        self.planned_generations = generations;
        self.running_mut().prepare(generations)
    }
}

impl Cells for Adaptive {
    fn clear(&mut self) -> Result<()> {
        self.policy.start_afresh();
        if std::mem::take(&mut self.is_dense) {
            self.dense.clear()?;
        }
        self.tree.clear()
    }

    fn fill_soup(&mut self, soup: &PlacedSoup) -> Result<()> {
        self.dense.fill_soup(soup)?;
        self.is_dense = true;
        self.cells_have_changed();
        Ok(())
    }

    fn edit(&mut self, edit: Edit, cells: CellSource) -> Result<()> {
        match (edit, cells) {
            (_, CellSource::Tree(tree)) => self.edit_with_a_tree(edit, tree),
            (Edit::Erase, bands) => self.running_mut().edit(edit, bands),
            // Which engine suits the new cells is known only once all of them are here.
            (Edit::Draw, bands) => self.draw(&bands.into_tiles()?),
        }
    }

    fn read(&mut self, region: Rect, sink: &mut BandSink) -> Result<()> {
        self.running_mut().read(region, sink)
    }
}
