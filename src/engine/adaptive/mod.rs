//! The plane under `auto`: a dense engine while the pattern is chaotic, and HashLife while it is
//! regular or scattered. `referee.rs` says when to change, and this moves the cells.

mod referee;

use super::growing::Growing;
use super::hashlife::HashLife;
use super::picture::{Picture, Viewport};
use super::{Engine, EngineKind, Tuning, keep_progress};
use crate::device::Adapter;
use crate::error::{Error, ErrorKind, Result};
use crate::pattern::hash::{GOLDEN, mix};
use crate::pattern::soup::PlacedSoup;
use crate::pattern::summary::Summary;
use crate::pattern::tile::{BandSink, Tile};
use crate::pattern::tiles::Tiles;
use crate::pattern::tree::Tree;
use crate::space::Rect;
use referee::{Extent, Referee};
use std::time::{Duration, Instant};

/// So many cells, in tiles that are at least an eighth full, are most often a soup.
const FEWEST_CELLS_TO_START_DENSE: u128 = 1 << 15;
const FEWEST_CELLS_PER_TILE_TO_START_DENSE: u128 = 512;

pub struct Adaptive {
    /// While the dense engine runs, it holds the trial's copy, which is never shown.
    tree: HashLife,
    trial_generation: u128,
    dense: Growing,
    is_dense: bool,
    /// Cells that have been painted. Which engine suits them is known once all are here.
    waiting: Tiles,
    referee: Referee,
    /// Takes the referee's place in tests.
    dice: Option<u32>,
}

impl Adaptive {
    pub fn new(tree: HashLife, dense: Growing, tuning: Tuning) -> Self {
        let (waiting, referee, dice) =
            (Tiles::default(), Referee::new(), tuning.switches_at_random);
        Self { tree, trial_generation: 0, dense, is_dense: false, waiting, referee, dice }
    }

    fn running(&self) -> &dyn Engine {
        if self.is_dense { &self.dense } else { &self.tree }
    }

    fn running_mut(&mut self) -> &mut dyn Engine {
        if self.is_dense { &mut self.dense } else { &mut self.tree }
    }

    fn settled(&mut self) -> Result<&mut dyn Engine> {
        self.flush()?;
        Ok(self.running_mut())
    }

    fn extent(&mut self) -> Result<Option<Extent>> {
        if !self.is_dense {
            return Ok(self
                .tree
                .measure()?
                .map(|(measure, bounds)| Extent { bounds, tiles: measure.tiles }));
        }
        let population = self.dense.population()?;
        Ok(self.dense.bounds()?.map(|bounds| Extent::guess(bounds, population)))
    }

    /// Gives the other engine the same cells.
    fn copy_across(&mut self) -> Result<()> {
        let [from, to]: [&mut dyn Engine; 2] = match self.is_dense {
            true => [&mut self.dense, &mut self.tree],
            false => [&mut self.tree, &mut self.dense],
        };
        to.clear()?;
        let copied = from.read(Rect::EVERYTHING, &mut |band| to.paint(band, true));
        copied.and_then(|()| to.flush()).or_else(|error| to.clear().and(Err(error)))
    }

    /// If it fails, the same engine goes on.
    fn switch(&mut self) -> Result<()> {
        self.copy_across()?;
        self.is_dense = !self.is_dense;
        log::info!("going on with the {} engine", self.kind());
        if self.is_dense { Ok(()) } else { self.dense.clear() }
    }

    /// Switches if the other engine may have the room that this one lacks, and else returns the error.
    fn escape(&mut self, error: Error) -> Result<()> {
        const MOST_TILES: u64 = 1 << 24;
        let is_compact = |extent: Extent| extent.tiles <= MOST_TILES && !extent.is_scattered();
        let may_help = error.kind() == ErrorKind::TooLarge
            && (self.is_dense || self.extent()?.is_none_or(is_compact));
        if !may_help || self.switch().is_err() {
            return Err(error);
        }
        self.cells_have_changed();
        Ok(())
    }

    fn cells_have_changed(&mut self) {
        self.referee.start_afresh();
        if self.is_dense {
            self.tree.release();
        }
    }

    /// `wanted` is the most generations that the caller asks for at once, and so the longest step.
    fn review(&mut self, seconds: f64, done: u128, now: u128, wanted: u128) -> Result<()> {
        let pace = self.referee.add(seconds, done);
        if self.is_dense {
            self.try_the_tree(seconds, now, wanted, pace.is_some())?;
        }
        let Some((pace, tree_pace)) = pace.zip(self.tree.seconds_per_generation()) else {
            return Ok(());
        };
        log::debug!(
            "generation {now} on {}: {pace:.1e} s each, and {tree_pace:.1e} s on the tree",
            self.kind()
        );
        let may_switch = match self.is_dense {
            true => self.referee.favours_tree(tree_pace, pace),
            false => !self.referee.is_out_of_reach(tree_pace),
        };
        let Some(extent) = may_switch.then(|| self.extent()).transpose()?.flatten() else {
            return Ok(());
        };
        if self.is_dense {
            self.referee.left_dense(pace, extent);
            let stride = self.tree.stride;
            return self.switch().map(|()| self.tree.stride = stride.div_ceil(2));
        }
        if self.referee.favours_dense(tree_pace, extent, wanted) {
            self.referee.went_dense();
            self.trial_generation = now;
            return self.switch();
        }
        Ok(())
    }

    /// Takes at most half as long as the dense engine just did, unless it makes a copy.
    fn try_the_tree(
        &mut self,
        seconds: f64,
        now: u128,
        wanted: u128,
        may_copy: bool,
    ) -> Result<()> {
        let started = Instant::now();
        let tried = (|| {
            if may_copy
                && self.referee.copy_is_stale()
                && self.extent()?.is_some_and(|extent| self.referee.can_afford_a_copy(extent))
            {
                self.referee.copied();
                self.trial_generation = now;
                let stride = self.tree.stride;
                self.tree.release();
                self.copy_across()?;
                self.tree.stride = self.tree.stride.max(stride / 2);
            }
            let time = self.referee.time_for_a_trial().min(seconds / 2.0);
            if time > 0.0 {
                let deadline = Instant::now() + Duration::from_secs_f64(time);
                let done = self.tree.advance(self.trial_generation, wanted, deadline)?;
                self.trial_generation = self.trial_generation.wrapping_add(done) % 2;
            }
            Ok(())
        })();
        self.referee.add_trial(started.elapsed().as_secs_f64());
        tried
    }

    fn roll(&mut self) -> Option<u32> {
        self.dice = self.dice.map(|state| state.wrapping_add(GOLDEN));
        self.dice.map(mix)
    }

    fn advance_a_slice(
        &mut self,
        from: u128,
        generations: u128,
        wanted: u128,
        deadline: Instant,
    ) -> Result<u128> {
        if let Some(roll) = self.roll() {
            self.switch()?;
            return self.running_mut().advance(
                from,
                generations.min(u128::from(roll % 100) + 1),
                deadline,
            );
        }
        let started = Instant::now();
        let end = deadline.min(started + Duration::from_secs_f64(self.referee.slice()));
        let done = self.running_mut().advance(from, generations, end)?;
        // The board is whole whatever goes wrong here, and a failed device fails again in the next slice.
        if let Err(error) = self.review(started.elapsed().as_secs_f64(), done, from + done, wanted)
        {
            log::info!("keeping the {} engine: {error}", self.kind());
            self.cells_have_changed();
        }
        Ok(done)
    }

    fn paint_waiting(&mut self, waiting: &Tiles) -> Result<()> {
        let engine = self.running_mut();
        waiting.stream(&mut |band| engine.paint(band, true))?;
        engine.flush()
    }
}

impl Engine for Adaptive {
    fn kind(&self) -> EngineKind {
        self.running().kind()
    }

    fn adapter(&self) -> Option<&Adapter> {
        self.running().adapter()
    }

    fn advance(&mut self, from: u128, generations: u128, deadline: Instant) -> Result<u128> {
        self.flush()?;
        let (mut done, mut has_escaped) = (0, false);
        loop {
            match self.advance_a_slice(from + done, generations - done, generations, deadline) {
                Ok(did) => done += did,
                Err(error) if has_escaped => return keep_progress(done, error),
                Err(error) => {
                    has_escaped = true;
                    match self.escape(error) {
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

    fn clear(&mut self) -> Result<()> {
        self.waiting = Tiles::default();
        self.referee.start_afresh();
        if std::mem::take(&mut self.is_dense) {
            self.dense.clear()?;
        }
        self.tree.clear()
    }

    fn sow(&mut self, soup: &PlacedSoup) -> Result<()> {
        self.dense.sow(soup)?;
        (self.is_dense, self.waiting) = (true, Tiles::default());
        self.cells_have_changed();
        Ok(())
    }

    fn paint(&mut self, band: &[Tile], alive: bool) -> Result<()> {
        if alive {
            return self.waiting.insert_band(band);
        }
        self.settled()?.paint(band, false)
    }

    fn paint_tree(&mut self, tree: &Tree, alive: bool) -> Result<()> {
        self.flush()?;
        if self.is_dense {
            self.switch()?;
        }
        self.cells_have_changed();
        self.tree.paint_tree(tree, alive).or_else(|error| {
            if !tree.can_expand() {
                return Err(error);
            }
            self.escape(error).and_then(|()| self.dense.paint_tree(tree, alive))
        })
    }

    fn flush(&mut self) -> Result<()> {
        let waiting = std::mem::take(&mut self.waiting);
        let Some(bounds) = waiting.bounds() else { return self.running_mut().flush() };
        let new = Extent { bounds, tiles: waiting.len() as u64 };
        let is_far = self.is_dense && !self.dense.board().encloses(bounds);
        let fewest = FEWEST_CELLS_TO_START_DENSE
            .max(FEWEST_CELLS_PER_TILE_TO_START_DENSE * u128::from(new.tiles));
        let is_a_soup = waiting.population() >= fewest && !new.is_scattered();
        if !self.is_dense && is_a_soup && self.tree.is_empty() {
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
        self.paint_waiting(&waiting)
            .or_else(|error| self.escape(error).and_then(|()| self.paint_waiting(&waiting)))
    }

    fn read(&mut self, region: Rect, sink: &mut BandSink) -> Result<()> {
        self.settled()?.read(region, sink)
    }

    fn tree(&mut self, region: Rect) -> Result<Option<Tree>> {
        self.settled()?.tree(region)
    }

    fn bytes_to_copy(&mut self, planes: usize) -> Result<u128> {
        self.settled()?.bytes_to_copy(planes)
    }

    fn summary(&mut self) -> Result<Summary> {
        self.settled()?.summary()
    }

    fn picture(&mut self, viewport: Viewport) -> Result<Picture> {
        self.settled()?.picture(viewport)
    }

    fn population(&mut self) -> Result<u128> {
        self.settled()?.population()
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        self.settled()?.bounds()
    }

    fn tuning(&self) -> Tuning {
        self.running().tuning()
    }
}
