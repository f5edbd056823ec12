//! A split board as the leader sees it: an engine whose methods are orders to the bands.

use super::band::Band;
use super::link::{Link, encode};
use super::order::{Order, Start};
use super::packing::{pack, unpack};
use super::split::Split;
use crate::engine::picture::{Picture, Tally, Viewport};
use crate::engine::{
    CellSource, Cells, Edit, Engine, EngineKind, Info, MAX_DEPTH, Queries, Stepping,
};
use crate::error::{Error, Result};
use crate::pattern::soup::PlacedSoup;
use crate::pattern::summary::Summary;
use crate::pattern::tile::{BandSink, SIDE};
use crate::pattern::tree::{Root, Store};
use crate::rule::Rule;
use crate::simulation::Setup;
use crate::space::Rect;
use serde::de::DeserializeOwned;
use std::ops::Range;
use std::time::{Duration, Instant};

/// The leader asks for this many cells at a time, which is about 2 MiB for each plane.
const CELLS_READ_AT_ONCE: u64 = 1 << 24;
/// A *round* is the generations between two exchanges. It cannot be interrupted, so one that took
/// this long is not made longer.
const LONG_ROUND: Duration = Duration::from_millis(100);

/// Has each rank make its band of a new board.
pub fn start_split_board(link: Link, rule: &Rule, setup: &Setup) -> Result<Box<dyn Engine>> {
    let (options, engine) = (&setup.options, setup.options.engine);
    if !matches!(engine, EngineKind::Auto | EngineKind::Cpu | EngineKind::Gpu) {
        return Err(Error::bad_input(format_args!(
            "the {engine} engine cannot be split over ranks; use cpu or gpu"
        )));
    }
    let split = Split::new(rule, link.ranks)?;
    let table = rule.file().map(ToString::to_string);
    let start =
        Start { rule: rule.to_string(), table, planned_generations: options.planned_generations };
    let mut own = None;
    let start_own =
        || Band::new(&link, rule, setup).map(|band| own = Some(band)).map(|()| encode(&()));
    link.ask(0..link.ranks, &start, start_own).into_iter().collect::<Result<()>>()?;
    let own = own.expect("the leader is among the ranks");
    Ok(Box::new(SplitBoard { link, split, own, round: MAX_DEPTH.into(), failure: None }))
}

struct SplitBoard {
    link: Link,
    split: Split,
    own: Band,
    /// The generations between two exchanges, as far as the halos allow.
    round: u64,
    /// The error of a round that failed. The bands are then at different generations, and must not
    /// be used.
    failure: Option<Error>,
}

impl SplitBoard {
    fn ask_some<T: DeserializeOwned>(
        &mut self,
        ranks: Range<usize>,
        order: Order,
    ) -> Result<Vec<T>> {
        self.failure.clone().map_or(Ok(()), Err)?;
        self.link.ask(ranks, &order, || order.obey(&mut self.own)).into_iter().collect()
    }

    fn ask<T: DeserializeOwned>(&mut self, order: Order) -> Result<Vec<T>> {
        self.ask_some(0..self.link.ranks, order)
    }

    fn tell(&mut self, order: Order) -> Result<()> {
        self.ask::<()>(order).map(drop)
    }
}

impl Engine for SplitBoard {
    fn info(&self) -> Info<'_> {
        self.own.engine().info()
    }

    fn queries(&mut self) -> &mut dyn Queries {
        self
    }
}

impl Stepping for SplitBoard {
    fn advance(&mut self, from: u128, generations: u128, _: Instant) -> Result<u128> {
        let (started, round) =
            (Instant::now(), self.round.min(self.split.generations_per_exchange()));
        let generations = generations.min(round.into());
        self.tell(Order::Advance { from, generations })
            .inspect_err(|error| self.failure = Some(error.clone()))?;
        if generations == round.into() && started.elapsed() < LONG_ROUND {
            self.round = 2 * round;
        }
        Ok(generations)
    }

    fn has_settled(&self) -> bool {
        false
    }

    fn prepare(&mut self, generations: u128) -> Result<()> {
        self.tell(Order::Prepare(generations))
    }
}

impl Cells for SplitBoard {
    fn clear(&mut self) -> Result<()> {
        self.tell(Order::Clear)
    }

    fn fill_soup(&mut self, soup: &PlacedSoup) -> Result<()> {
        self.tell(Order::FillSoup(*soup))
    }

    fn edit(&mut self, edit: Edit, cells: CellSource) -> Result<()> {
        cells.for_each_band(|band| {
            let (Some(first), mut tiles) = (band.first(), Vec::new()) else { return Ok(()) };
            pack(band, &mut tiles);
            let owners = self.split.owners(first.rect());
            self.ask_some::<()>(owners, Order::Edit { edit, tiles }).map(drop)
        })
    }

    fn read(&mut self, region: Rect, sink: &mut BandSink) -> Result<()> {
        let bands_at_once =
            (CELLS_READ_AT_ONCE / SIDE as u64 / region.width.max(SIDE as u64)).max(1);
        for rows in region.slices(SIDE * bands_at_once as i64) {
            let parts: Vec<Vec<u8>> = self.ask_some(self.split.owners(rows), Order::Read(rows))?;
            let mut tiles: Vec<_> = parts.iter().flat_map(|part| unpack(part)).collect();
            // Where bands meet, several ranks have rows of one tile.
            tiles.sort_by_key(|tile| (tile.y, tile.x));
            tiles.dedup_by(|later, first| {
                (later.rect() == first.rect()).then(|| first.edit(Edit::Draw, later)).is_some()
            });
            tiles.chunk_by(|left, right| left.y == right.y).try_for_each(&mut *sink)?;
        }
        Ok(())
    }
}

impl Queries for SplitBoard {
    fn summary(&mut self) -> Result<Summary> {
        let summary = |(population, bounds, digest)| Summary::new(population, bounds, digest);
        let parts = self.ask(Order::Summary)?.into_iter().map(summary);
        Ok(parts.fold(Summary::default(), Summary::merged))
    }

    fn population(&mut self) -> Result<u128> {
        Ok(self.ask::<u128>(Order::Population)?.into_iter().sum())
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        Ok(self.ask::<Option<Rect>>(Order::Bounds)?.into_iter().flatten().reduce(Rect::union))
    }

    fn picture(&mut self, viewport: Viewport) -> Result<Picture> {
        let (mut tally, owners) = (Tally::new(viewport), self.split.owners(viewport.rect()));
        let parts: Vec<(u32, Vec<u32>)> = self.ask_some(owners, Order::Picture(viewport))?;
        for (first_row, blocks) in parts {
            tally.add_blocks(first_row, &blocks);
        }
        Ok(tally.finish())
    }

    fn quadtree(&mut self) -> Option<(&Store, Root)> {
        None
    }
}
