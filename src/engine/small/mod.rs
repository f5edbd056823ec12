//! The board with which `auto` starts. While the pattern is small and the runs are short, it needs no thread, no
//! slab and no quadtree. Once either grows, the cells move to a *full* engine for good.

mod cycle;
mod pattern;
mod piece;
mod stepper;

pub use pattern::SmallPattern;

use super::picture::{Picture, Tally, Viewport};
use super::{CellSource, Cells, Edit, Engine, EngineKind, Info, Queries, Stepping, Tuning};
use super::{fill_soup_by_bands, keep_progress};
use crate::error::Result;
use crate::pattern::soup::PlacedSoup;
use crate::pattern::summary::Summary;
use crate::pattern::tile::BandSink;
use crate::pattern::tree::{Root, Store};
use crate::rule::{Kind, Transition};
use crate::runtime::Context;
use crate::space::{Field, Grid, Rect};
use cycle::CycleWatch;
use fearless_simd::Level;
use std::sync::Arc;
use web_time::Instant;

/// A full engine does each generation of a larger area sooner, since it sleeps and has threads. The area is
/// weighted by the cost of a cell.
const MAX_AREA: u128 = 1 << 18;
/// A full engine takes about as long to start as this many weighted cell updates do.
const MAX_UPDATES: u128 = 1 << 23;
/// HashLife cannot run a wide rule, so there a full engine gains only once the cells have settled.
const MAX_UPDATES_IN_A_WIDE_RULE: u128 = 1 << 32;

/// In a shorter call, looking for a cycle costs more than it saves.
const MIN_GENERATIONS_TO_WATCH: u128 = 512;

/// Starts the full engine, with no cells.
pub type Start = Box<dyn FnMut() -> Result<Box<dyn Engine>> + Send>;

/// How much work a small pattern may do.
#[derive(Clone, Copy)]
pub struct Allowance {
    area: u128,
    updates: u128,
}

impl Allowance {
    pub fn of(transition: &Transition) -> Self {
        let cost = SmallPattern::cost_of_a_cell(transition);
        let is_wide = matches!(transition.kind(), Kind::Range(_));
        Self {
            area: MAX_AREA / cost,
            updates: if is_wide { MAX_UPDATES_IN_A_WIDE_RULE } else { MAX_UPDATES / cost },
        }
    }

    /// For a board that HashLife has already given way to, so that only the area counts.
    pub fn beside_hashlife() -> Self {
        Self { area: MAX_AREA / 4, updates: u128::MAX }
    }

    pub fn covers(self, area: u128, generations: u128) -> bool {
        area <= self.area && area.saturating_mul(generations) <= self.updates
    }
}

pub struct StartingSmall {
    small: SmallPattern,
    transition: Arc<Transition>,
    is_on_the_plane: bool,
    /// Only a wide rule on the plane keeps one from call to call.
    cycles: Option<CycleWatch>,
    allowance: Allowance,
    start: Start,
    full: Option<Box<dyn Engine>>,
    /// The full engine, while it has no cells. A board that is cleared starts small again.
    spare: Option<Box<dyn Engine>>,
    planned_generations: u128,
    /// All fingerprints of a board must be of one kind. A finite board's full engine has a cheaper one than the
    /// digest, which is worth the move unless that engine would step a small pattern more slowly.
    hashes_by_digest: bool,
}

impl StartingSmall {
    pub fn new(
        context: &Context,
        transition: &Arc<Transition>,
        field: Field,
        allowance: Allowance,
        tuning: Tuning,
        start: Start,
    ) -> Self {
        let level = tuning.simd.unwrap_or_else(Level::new);
        let is_wide = matches!(transition.kind(), Kind::Range(_));
        let is_on_the_plane = field == Grid::PLANE.field();
        let is_infinite = field.rect.width.max(field.rect.height) >= Rect::EVERYTHING.width;
        Self {
            transition: Arc::clone(transition),
            is_on_the_plane,
            cycles: (is_wide && is_on_the_plane).then(CycleWatch::default),
            small: SmallPattern::new(context, transition, field, level),
            allowance,
            start,
            full: None,
            spare: None,
            planned_generations: 0,
            hashes_by_digest: is_infinite || is_wide,
        }
    }

    /// Moves the cells to the full engine, unless they are there. If that fails, nothing has changed.
    fn full(&mut self) -> Result<&mut dyn Engine> {
        let full = match self.full.take() {
            Some(full) => full,
            None => {
                let mut full = self.spare.take().map_or_else(&mut self.start, Ok)?;
                full.prepare(self.planned_generations)?;
                if !self.small.is_empty() {
                    full.edit(
                        Edit::Draw,
                        CellSource::stream(|sink| self.read(Rect::EVERYTHING, sink)),
                    )?;
                }
                self.small.clear();
                full
            }
        };
        Ok(self.full.insert(full).as_mut())
    }

    fn stays_small_for(&self, generations: u128) -> bool {
        let may_skip = self.cycles.is_some() && CycleWatch::can_follow(&self.small);
        self.full.is_none()
            && self.allowance.covers(self.small.area(), if may_skip { 1 } else { generations })
    }

    fn has_room_for(&self, more_area: u128) -> bool {
        self.full.is_none() && self.allowance.covers(self.small.area() + more_area, 1)
    }
}

impl Engine for StartingSmall {
    fn info(&self) -> Info<'_> {
        self.full.as_ref().map_or(Info::of(EngineKind::Cpu), |full| full.info())
    }

    fn queries(&mut self) -> &mut dyn Queries {
        match &mut self.full {
            Some(full) => full.queries(),
            None => &mut self.small,
        }
    }

    fn fingerprint(&mut self) -> Result<Option<u64>> {
        if self.hashes_by_digest {
            self.queries().digest_bits()
        } else {
            self.full()?.fingerprint()
        }
    }
}

impl Stepping for StartingSmall {
    fn advance(&mut self, from: u128, generations: u128, deadline: Instant) -> Result<u128> {
        let mut done = 0;
        let is_long = self.is_on_the_plane && generations >= MIN_GENERATIONS_TO_WATCH;
        let mut cycles_of_this_call = is_long.then(CycleWatch::default);
        while self.stays_small_for(generations - done) {
            // A full engine says what the error is, or can go a little further.
            let Ok(did) = self.small.advance(from + done, generations - done) else { break };
            done += did;
            if let Some(cycles) = self.cycles.as_mut().or(cycles_of_this_call.as_mut()) {
                cycles.look(&self.small, &self.transition, did);
                done += cycles.skip(&mut self.small, &self.transition, generations - done);
            }
            if done == generations || Instant::now() >= deadline {
                return Ok(done);
            }
        }
        match self.full().and_then(|full| full.advance(from + done, generations - done, deadline)) {
            Ok(did) => Ok(done + did),
            Err(error) => keep_progress(done, error),
        }
    }

    fn has_settled(&self) -> bool {
        self.full.as_ref().is_some_and(|full| full.has_settled())
    }

    fn prepare(&mut self, generations: u128) -> Result<()> {
        self.planned_generations = generations;
        self.full.as_mut().map_or(Ok(()), |full| full.prepare(generations))
    }
}

impl Cells for StartingSmall {
    fn clear(&mut self) -> Result<()> {
        self.small.clear();
        self.cycles = self.cycles.as_ref().map(|_| CycleWatch::default());
        if let Some(full) = &mut self.full {
            full.clear()?;
            self.spare = self.full.take();
        }
        Ok(())
    }

    fn fill_soup(&mut self, soup: &PlacedSoup) -> Result<()> {
        if self.has_room_for(soup.rect.area().saturating_mul(16)) {
            return fill_soup_by_bands(self, soup);
        }
        self.full()?.fill_soup(soup)
    }

    fn edit(&mut self, edit: Edit, cells: CellSource) -> Result<()> {
        if self.full.is_some() || matches!(cells, CellSource::Tree(_)) {
            return self.full()?.edit(edit, cells);
        }
        let tiles = cells.into_tiles()?;
        let area = tiles.area().min(tiles.bounds().map_or(0, Rect::area));
        if edit == Edit::Draw && !self.has_room_for(area) {
            return self.full()?.edit(edit, CellSource::Tiles(tiles));
        }
        self.small.edit(edit, &tiles);
        self.cycles = self.cycles.as_ref().map(|_| CycleWatch::default());
        Ok(())
    }

    fn read(&mut self, region: Rect, sink: &mut BandSink) -> Result<()> {
        match &mut self.full {
            Some(full) => full.read(region, sink),
            None => self.small.tiles(region).chunk_by(|a, b| a.y == b.y).try_for_each(sink),
        }
    }
}

impl Queries for SmallPattern {
    fn summary(&mut self) -> Result<Summary> {
        let mut summary = Summary::default();
        summary.add_band(&self.tiles(Rect::EVERYTHING));
        Ok(summary)
    }

    fn population(&mut self) -> Result<u128> {
        Ok(Self::population(self))
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        Ok(Self::bounds(self))
    }

    fn picture(&mut self, viewport: Viewport) -> Result<Picture> {
        let mut tally = Tally::new(viewport);
        tally.add_band(&self.tiles(viewport.rect()));
        Ok(tally.finish())
    }

    fn quadtree(&mut self) -> Option<(&Store, Root)> {
        None
    }
}
