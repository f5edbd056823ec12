//! A search whose settings have been checked, and the sharing out of its boards.

use super::entry::Entry;
use super::filter::Filter;
use crate::analysis::boards::Shard;
use crate::analysis::census::Codes;
use crate::analysis::objects::ObjectCache;
use crate::batch::{Arena, SoupLayout, Soups};
use crate::error::{Error, Result};
use crate::rule::Rule;
use crate::simulation::{Options, Setup};
use crate::space::{Grid, Size};
use rangemap::RangeInclusiveSet;
use std::ops::RangeInclusive;

pub const DEFAULT_CAP: u128 = 1_000_000;
/// A part is about as much work as so many cells of soup, which takes a core some milliseconds.
const CELLS_PER_PART: u128 = 1 << 16;
/// A short search is still cut into so many parts, to keep all cores and ranks busy.
const MIN_PARTS: u64 = 64;
const MAX_ENTRIES_PER_PART: u64 = 256;
const MAX_BYTES_PER_PART: usize = 1 << 18;

/// Some boards in a row.
pub struct Part {
    /// Their positions in the shard.
    pub positions: RangeInclusive<u64>,
    /// A soup needs none, since its number says what it is.
    pub entries: Vec<Entry>,
}

/// A soup, or an entry.
#[derive(Clone, Copy)]
pub struct Board<'a> {
    pub position: u64,
    pub number: u64,
    pub entry: Option<&'a Entry>,
}

impl Part {
    pub fn of_soups(positions: RangeInclusive<u64>) -> Self {
        Self { positions, entries: Vec::new() }
    }

    pub fn len(&self) -> usize {
        (self.positions.end() - self.positions.start()) as usize + 1
    }

    pub fn boards(&self, shard: Shard) -> impl Iterator<Item = Board<'_>> {
        self.positions.clone().enumerate().map(move |(index, position)| Board {
            position,
            number: shard.number_at(position),
            entry: self.entries.get(index),
        })
    }
}

pub struct SearchPlan {
    /// A search of entries has none.
    pub(super) soups: Option<Soups>,
    pub(super) rule: Rule,
    pub(super) cap: u128,
    pub(super) shard: Shard,
    /// `Some` if there are soups, and they fit a batch's arena.
    pub(super) layout: Option<SoupLayout>,
    /// The side of a batch's space, in tiles. Tests make it small.
    pub(super) tiles: usize,
    /// Whether it finds lifespans, which large soups make too costly.
    pub(super) keeps_records: bool,
    /// Which entries are passed on, if any are.
    pub(super) filter: Option<Filter>,
    /// No soup has a higher number than this.
    pub(super) end: u64,
    /// The soups of this shard.
    pub(super) total: u64,
    pub(super) cells_per_board: u128,
}

impl SearchPlan {
    pub(super) fn of_entries(rule: Rule, cap: u128, shard: Shard) -> Self {
        Self {
            soups: None,
            rule,
            cap,
            shard,
            layout: None,
            tiles: Arena::MAX_SIDE_IN_TILES,
            keeps_records: true,
            filter: None,
            end: u64::MAX,
            total: u64::MAX,
            cells_per_board: 0,
        }
    }

    /// The plan for the soups whose numbers are below `end`.
    pub(super) fn of_soups(
        soups: &Soups,
        options: &Options,
        cap: u128,
        shard: Shard,
        end: u64,
    ) -> Result<Self> {
        // A soup has only state 1, so it needs none of a rule's annotations.
        let rule = options.resolve(&Rule::life())?.plain();
        let mut size = rule.grid().size();
        if let Soups::Seeded(first) = soups {
            first.check(rule.grid())?;
            if first.seed().checked_add(end.saturating_sub(1)).is_none() {
                return Err(Error::bad_input("the seeds would pass 2^64; lower the first seed"));
            }
            size = size.or(first.patch());
        } else if rule.grid() != Grid::PLANE {
            return Err(Error::bad_input("Catagolue's soups run on the plane, and not on a board"));
        }
        let layout = soups.layout().filter(|_| rule.grid() == Grid::PLANE);
        Ok(Self {
            soups: Some(soups.clone()),
            keeps_records: layout.is_some(),
            end,
            layout,
            total: shard.count_below(end),
            cells_per_board: size.map_or(0, Size::area),
            ..Self::of_entries(rule, cap, shard)
        })
    }

    #[cfg(feature = "cli")]
    pub fn total(&self) -> u64 {
        self.total
    }

    /// Whether its boards may be small enough for a batch. Their growth then has codes.
    pub(super) fn has_small_boards(&self) -> bool {
        self.layout.is_some() || self.soups.is_none() && self.rule.grid() == Grid::PLANE
    }

    pub(super) fn codes(&self) -> Codes {
        match self.soups {
            Some(Soups::Catagolue { .. }) => Codes::OfCatagolue,
            Some(Soups::Seeded(_)) if self.layout.is_none() => Codes::OfObjects,
            _ => Codes::WithGrowth,
        }
    }

    pub(super) fn object_cache(&self, setup: &Setup) -> ObjectCache {
        ObjectCache::new(self.rule.transition(), setup)
            .with_catagolues_limits(self.codes() == Codes::OfCatagolue)
    }

    /// This is the same on every machine, so that ranks agree on the parts.
    pub(super) fn soups_per_part(&self) -> u64 {
        let fitting = (CELLS_PER_PART / self.cells_per_board.max(256)) as u64;
        fitting.min(self.total / MIN_PARTS).max(1)
    }

    /// The soups that are not yet done.
    pub fn parts(
        &self,
        done: &RangeInclusiveSet<u64>,
    ) -> impl Iterator<Item = Part> + Send + use<> {
        let length = self.soups_per_part();
        let gaps: Vec<_> = self
            .total
            .checked_sub(1)
            .iter()
            .flat_map(|&last| done.gaps(&(0..=last)).collect::<Vec<_>>())
            .collect();
        gaps.into_iter().flat_map(move |gap| {
            let last = *gap.end();
            gap.step_by(length as usize).map(move |first| {
                Part::of_soups(first..=last.min(first.saturating_add(length - 1)))
            })
        })
    }
}

/// Gathers entries, each with its position, into parts. The first parts are short, since a list's length is unknown.
pub fn parts_of(
    entries: impl Iterator<Item = Result<(u64, Entry)>> + Send,
) -> impl Iterator<Item = Result<Part>> + Send {
    let (mut entries, mut seen) = (entries.peekable(), 0);
    std::iter::from_fn(move || {
        let (first, entry) = match entries.next()? {
            Ok(first) => first,
            Err(error) => return Some(Err(error)),
        };
        let length = (seen / MIN_PARTS).clamp(1, MAX_ENTRIES_PER_PART);
        let (mut last, mut bytes, mut may_go_on) = (first, entry.bytes(), !entry.is_last_at_hand);
        let mut gathered = Vec::with_capacity(length as usize);
        gathered.push(entry);
        while may_go_on
            && last - first + 1 < length
            && bytes < MAX_BYTES_PER_PART
            && let Some(Ok((_, entry))) = entries
                .next_if(|next| next.as_ref().is_ok_and(|&(position, _)| position == last + 1))
        {
            (last, bytes, may_go_on) = (last + 1, bytes + entry.bytes(), !entry.is_last_at_hand);
            gathered.push(entry);
        }
        seen += gathered.len() as u64;
        Some(Ok(Part { positions: first..=last, entries: gathered }))
    })
}
