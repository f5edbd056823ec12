//! A search whose settings have been checked, and the sharing out of its soups.

use super::Search;
use crate::analysis::boards::Shard;
use crate::batch::{Arena, SoupLayout, Soups};
use crate::error::{Error, Result};
use crate::rule::Rule;
use crate::space::{Grid, Size};
use rangemap::RangeInclusiveSet;
use std::ops::RangeInclusive;

/// A job is about as much work as so many cells of soup, which takes a core some milliseconds.
const CELLS_PER_JOB: u128 = 1 << 16;
/// A short search is still cut into so many jobs, to keep all cores and ranks busy.
const MIN_JOBS: u64 = 64;

/// Some soups, by their positions in the shard.
pub type Positions = RangeInclusive<u64>;

pub struct SearchPlan {
    pub(super) soups: Soups,
    pub(super) rule: Rule,
    pub(super) cap: u128,
    pub(super) shard: Shard,
    /// `Some` if the soups fit a batch's arena.
    pub(super) layout: Option<SoupLayout>,
    /// The side of a batch's space, in tiles. Tests make it small.
    pub(super) tiles: usize,
    /// Whether it finds lifespans, which only small soups make cheap enough.
    pub(super) keeps_records: bool,
    /// No soup has a higher number than this.
    pub(super) end: u64,
    /// The soups of this shard.
    pub(super) total: u64,
    pub(super) cells_per_board: u128,
}

impl SearchPlan {
    pub fn new(search: &Search, soups: u64) -> Result<Self> {
        // A soup has only state 1, so it needs none of a rule's annotations.
        let rule = search.options.resolve(&Rule::life())?.plain();
        let mut size = rule.grid().size();
        if let Soups::Seeded(first) = &search.soups {
            first.check(rule.grid())?;
            if first.seed().checked_add(soups.saturating_sub(1)).is_none() {
                return Err(Error::bad_input("the seeds would pass 2^64; lower the first seed"));
            }
            size = size.or(first.patch());
        } else if rule.grid() != Grid::PLANE {
            return Err(Error::bad_input("Catagolue's soups run on the plane, and not on a board"));
        }
        let layout = search.soups.layout().filter(|_| rule.grid() == Grid::PLANE);
        Ok(Self {
            soups: search.soups.clone(),
            rule,
            cap: search.cap,
            shard: search.shard,
            keeps_records: layout.is_some(),
            end: soups,
            layout,
            tiles: Arena::MAX_SIDE_IN_TILES,
            total: search.shard.count_below(soups),
            cells_per_board: size.map_or(0, Size::area),
        })
    }

    pub fn total(&self) -> u64 {
        self.total
    }

    /// This is the same on every machine, so that ranks agree on the jobs.
    pub(super) fn job_length(&self) -> u64 {
        let fitting = (CELLS_PER_JOB / self.cells_per_board.max(256)) as u64;
        fitting.min(self.total / MIN_JOBS).max(1)
    }

    /// The positions that are not yet done.
    pub fn jobs(
        &self,
        done: &RangeInclusiveSet<u64>,
    ) -> impl Iterator<Item = Positions> + Send + use<> {
        let length = self.job_length();
        let gaps: Vec<_> = self
            .total
            .checked_sub(1)
            .iter()
            .flat_map(|&last| done.gaps(&(0..=last)).collect::<Vec<_>>())
            .collect();
        gaps.into_iter().flat_map(move |gap| {
            let last = *gap.end();
            gap.step_by(length as usize)
                .map(move |first| first..=last.min(first.saturating_add(length - 1)))
        })
    }
}
