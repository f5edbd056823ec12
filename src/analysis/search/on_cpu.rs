//! The census of one small board after another, in an arena.
//!
//! A board has *settled* once the arena sleeps, or once the hash of its awake tiles comes round again. The
//! second is only a guess, and what follows confirms it: the clusters must keep apart for as long as the hash
//! took, and each must come back within that time when it is alone.

use super::clusters::{ApgcodeId, ClusterCache};
use super::entry::EntryReader;
use super::plan::{Board, SearchPlan};
use super::ships::Ships;
use crate::analysis::settling::{
    ARENA_HASH_GAP, ARENA_HASHES_COMPARED, ARENA_LOOK_GAP, FIRST_GROWTH_SURVEY,
    last_arena_generation,
};
use crate::batch::{self, Arena};
use crate::error::Result;
use crate::simulation::{EngineKind, Setup};
use crate::space::Point;
use fearless_simd::Level;
use std::collections::BTreeMap;

/// Every so many generations, a look also tries the tiles that may hold several ships.
const THOROUGH_LOOK: u64 = 4 * ARENA_LOOK_GAP;

/// What a board has left.
#[derive(Default)]
pub struct Remains {
    pub objects: Vec<(ApgcodeId, u64)>,
    /// It had settled by this generation, and maybe earlier.
    pub settled_by: u64,
}

impl Remains {
    pub fn sums(&self) -> BTreeMap<ApgcodeId, u64> {
        let mut sums = BTreeMap::new();
        for &(id, count) in self.objects.iter() {
            *sums.entry(id).or_default() += count;
        }
        sums
    }
}

pub struct CpuCensus {
    arena: Arena,
    ships: Ships,
    /// What the current board starts with: a soup's bits, or an entry's cells.
    bits: Vec<u32>,
    cells: Vec<Point>,
    reader: EntryReader,
    hashes: Vec<u64>,
    last_generation: u64,
}

impl CpuCensus {
    /// There is none if the boards do not suit an arena, or if the setup forces another engine.
    pub fn new(plan: &SearchPlan, setup: &Setup) -> Option<Self> {
        let transition = plan.rule.transition();
        let is_wanted =
            matches!(setup.options.engine, EngineKind::Auto | EngineKind::Cpu | EngineKind::Gpu);
        let test = batch::test_of(transition).filter(|_| is_wanted && plan.has_small_boards())?;
        let level = setup.tuning.simd.unwrap_or_else(Level::new);
        Some(Self {
            arena: Arena::new(&setup.context, (transition, test), level, plan.tiles),
            ships: Ships::default(),
            bits: Vec::new(),
            cells: Vec::new(),
            reader: EntryReader::new(setup),
            hashes: Vec::new(),
            last_generation: last_arena_generation(plan.cap),
        })
    }

    /// Counts a board, or returns false if it needs an ordinary one.
    pub fn count(
        &mut self,
        plan: &SearchPlan,
        board: Board,
        clusters: &mut ClusterCache,
        remains: &mut Remains,
    ) -> Result<bool> {
        if let Some(soups) = &plan.soups {
            self.bits.clear();
            soups.append_bits(board.number, &mut self.bits)?;
        } else if !board
            .entry
            .is_some_and(|it| self.reader.read_for_a_batch(it, &plan.rule, &mut self.cells))
        {
            return Ok(false);
        }
        loop {
            match &plan.layout {
                Some(layout) => self.arena.restart_with_soup(layout, &self.bits),
                None => self.arena.restart_with_cells(&self.cells),
            }
            if let Some((span, generation)) = self.settle(remains) {
                let is_counted = self.count_objects(span, clusters, remains)?;
                return Ok(
                    is_counted && (span == 2 || self.ships.have_left(&self.arena, generation))
                );
            }
            if !self.arena.has_overflowed() || !self.ships.learn(&mut self.arena, clusters)? {
                return Ok(false);
            }
        }
    }

    /// Runs until the arena seems to repeat and all ships have left. Returns a multiple of its period, and the
    /// generation.
    fn settle(&mut self, remains: &mut Remains) -> Option<(u64, u64)> {
        let Self { arena, ships, hashes, .. } = self;
        ships.restart();
        hashes.clear();
        let mut generation = 0;
        remains.settled_by = 0;
        // From its first survey on, a single board may name a soup's growth, and so not see it settle.
        while generation + ARENA_LOOK_GAP <= self.last_generation
            && u128::from(remains.settled_by + ARENA_LOOK_GAP) < FIRST_GROWTH_SURVEY
        {
            let look = generation + ARENA_LOOK_GAP;
            while !arena.is_asleep() && !arena.has_overflowed() && generation < look {
                generation += 2 * arena.advance((look - generation) / 2, &ships.watched);
                remains.settled_by = generation;
                if generation < look && !arena.is_asleep() {
                    ships.watch(arena, generation, look);
                }
            }
            if arena.has_overflowed() {
                return None;
            }
            generation = look;
            ships.take_out(arena, generation, generation % THOROUGH_LOOK == 0);
            ships.watch(arena, generation, generation + ARENA_LOOK_GAP);
            let mut span = arena.is_asleep().then_some(2);
            if span.is_none() && generation % ARENA_HASH_GAP == 0 {
                let hash = arena.fingerprint();
                let back =
                    hashes.iter().rev().take(ARENA_HASHES_COMPARED).position(|&old| old == hash);
                span = back.map(|back| (back as u64 + 1) * ARENA_HASH_GAP);
                hashes.push(hash);
            }
            if let Some(span) = span.filter(|_| ships.have_left(arena, generation)) {
                return Some((span, generation));
            }
        }
        None
    }

    fn count_objects(
        &mut self,
        span: u64,
        clusters: &mut ClusterCache,
        remains: &mut Remains,
    ) -> Result<bool> {
        remains.objects.clear();
        remains.objects.extend(self.ships.objects().map(|id| (id, 1)));
        let mut failure = None;
        let all_come_back =
            self.arena.for_each_cluster(span / 2, |rows| match clusters.recognise(rows) {
                Ok(Some(it)) if !it.orbit.moves() && it.orbit.phases.len() as u64 <= span => {
                    remains.objects.extend(it.objects.iter().map(|&id| (id, 1)));
                    true
                }
                other => {
                    failure = other.err();
                    false
                }
            });
        failure.map_or(Ok(all_come_back), Err)
    }
}
