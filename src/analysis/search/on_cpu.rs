//! The census of one small board after another, in an arena.
//!
//! A board has *settled* once the arena sleeps, or once the hash of its awake tiles comes round again. The
//! second is only a guess, and what follows confirms it: the clusters must keep apart for as long as the hash
//! took, and each must come back within that time when it is alone.

use super::clusters::{ApgcodeId, ClusterCache};
use super::entry::EntryReader;
use super::plan::{Board, SearchPlan};
use super::ships::Ships;
use crate::analysis::explosion::PopulationHistory;
use crate::analysis::objects::LONGEST_PERIOD;
use crate::analysis::settling::{
    AGE_FOR_ANY_GROWTH, ARENA_HASH_GAP, ARENA_LOOK_GAP, MAX_SURVEYED_CELLS, board_look_after,
    last_arena_generation, longest_arena_span, names_growth,
};
use crate::batch::{self, Arena};
use crate::error::Result;
use crate::pattern::Pattern;
use crate::simulation::{EngineKind, Setup};
use crate::space::Point;
use fearless_simd::Level;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// Every so many generations, a look also tries the tiles that may hold several ships.
const THOROUGH_LOOK: u64 = 4 * ARENA_LOOK_GAP;
/// Each new ship is held against all in flight, so a board with more than these is better off on an ordinary one.
const MAX_SHIPS: usize = 2048;

/// What a board has left.
#[derive(Default)]
pub struct Remains {
    pub objects: Vec<(ApgcodeId, u64)>,
    /// It had settled by this generation, and maybe earlier.
    pub settled_by: u64,
    /// Whether it never settles, and its one object is the code of its growth.
    pub grows: bool,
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
    /// The latest generation at which each hash was seen, and the ships that were then in flight.
    hashes: FxHashMap<u64, (u64, usize)>,
    last_generation: u64,
    /// There is none if the search names no growth.
    populations: Option<PopulationHistory>,
}

enum End {
    /// The arena seems to repeat at this generation, with objects whose periods are at most the span, and all ships have left.
    Settled {
        span: u64,
        generation: u64,
    },
    Exploded(String),
    TooLarge,
    /// It stands at this generation.
    OutOfTime(u64),
}

impl CpuCensus {
    /// There is none if the boards do not suit an arena, or if the setup forces another engine.
    pub fn new(plan: &SearchPlan, setup: &Setup) -> Option<Self> {
        let transition = plan.rule.transition();
        let is_wanted =
            matches!(setup.options.engine, EngineKind::Auto | EngineKind::Cpu | EngineKind::Gpu);
        let test = batch::test_for_an_arena(transition)
            .filter(|_| is_wanted && plan.has_small_boards())?;
        let level = setup.tuning.simd.unwrap_or_else(Level::new);
        Some(Self {
            arena: Arena::new(&setup.context, (transition, test), level, plan.tiles),
            ships: Ships::default(),
            bits: Vec::new(),
            cells: Vec::new(),
            reader: EntryReader::new(setup),
            hashes: FxHashMap::default(),
            last_generation: last_arena_generation(plan.cap),
            populations: names_growth(plan.cap).then(PopulationHistory::default),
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
        if !self.read(plan, board)? {
            return Ok(false);
        }
        loop {
            let end = self.settle(plan, self.last_generation, remains)?;
            remains.objects.clear();
            remains.grows = matches!(end, End::Exploded(_));
            match end {
                End::Settled { span, generation } => {
                    let is_counted = self.count_objects(span, clusters, remains)?;
                    return Ok(
                        is_counted && (span == 2 || self.ships.have_left(&self.arena, generation))
                    );
                }
                End::Exploded(code) => {
                    remains.objects.push((clusters.id_of(&code), 1));
                    return Ok(true);
                }
                End::TooLarge
                    if self.arena.has_overflowed()
                        && self.ships.learn(&mut self.arena, clusters)? => {}
                End::TooLarge | End::OutOfTime(_) => return Ok(false),
            }
        }
    }

    /// The cells of a board at a multiple of [`ARENA_LOOK_GAP`], unless the arena ends before.
    pub fn cells_at(
        &mut self,
        plan: &SearchPlan,
        board: Board,
        generation: u64,
    ) -> Result<Option<Pattern>> {
        let has_got_there = self.read(plan, board)?
            && matches!(self.settle(plan, generation, &mut Remains::default())?, End::OutOfTime(end) if end == generation);
        let cells = || self.arena.cells().chain(self.ships.cells_at(generation));
        has_got_there.then(|| Pattern::from_states(cells())).transpose()
    }

    /// Finds what a board starts with, and says whether that suits an arena.
    fn read(&mut self, plan: &SearchPlan, board: Board) -> Result<bool> {
        let Some(soups) = &plan.soups else {
            let read = |entry| self.reader.read_for_a_batch(entry, &plan.rule, &mut self.cells);
            return Ok(board.entry.is_some_and(read));
        };
        self.bits.clear();
        soups.append_bits(board.number, &mut self.bits).map(|()| true)
    }

    /// Runs the board that has been read.
    fn settle(
        &mut self,
        plan: &SearchPlan,
        last_generation: u64,
        remains: &mut Remains,
    ) -> Result<End> {
        let Self { arena, ships, hashes, populations, .. } = self;
        match &plan.layout {
            Some(layout) => arena.restart_with_soup(layout, &self.bits),
            None => arena.restart_with_cells(&self.cells),
        }
        ships.restart();
        hashes.clear();
        populations.iter_mut().for_each(PopulationHistory::clear);
        let (mut generation, mut board_look) = (0, 0);
        remains.settled_by = 0;
        // From that age on, a single board may name a soup's growth, and so not see it settle.
        while generation + ARENA_LOOK_GAP <= last_generation
            && u128::from(remains.settled_by + ARENA_LOOK_GAP) < AGE_FOR_ANY_GROWTH
        {
            if let Some(populations) =
                populations.as_mut().filter(|_| board_look == generation.into())
            {
                let population = (arena.population() + ships.population_at(generation)).into();
                populations.push(board_look, population);
                let all = || arena.cells().chain(ships.cells_at(generation));
                if let Some(code) =
                    populations.code_of_an_explosion(|| Ok(all().map(|it| it.0).collect()))?
                {
                    return Ok(End::Exploded(code));
                } else if population > MAX_SURVEYED_CELLS {
                    return Ok(End::TooLarge);
                }
                board_look = board_look_after(board_look);
            }
            let look = generation + ARENA_LOOK_GAP;
            while !arena.is_asleep() && !arena.has_overflowed() && generation < look {
                generation += 2 * arena.advance((look - generation) / 2, &ships.watched);
                remains.settled_by = generation;
                if generation < look && !arena.is_asleep() {
                    ships.watch(arena, generation, look);
                }
            }
            if arena.has_overflowed() || ships.in_flight() > MAX_SHIPS {
                return Ok(End::TooLarge);
            }
            generation = look;
            ships.take_out(arena, generation, generation % THOROUGH_LOOK == 0);
            ships.watch(arena, generation, generation + ARENA_LOOK_GAP);
            let mut span = arena.is_asleep().then_some(2);
            if span.is_none() && generation % ARENA_HASH_GAP == 0 {
                let earlier = hashes.insert(arena.fingerprint(), (generation, ships.in_flight()));
                // A gun repeats, and adds ships for ever.
                if earlier.is_some_and(|(_, then)| ships.in_flight() > then) {
                    return Ok(End::TooLarge);
                }
                let since = earlier.map(|(then, _)| generation - then);
                let since = since.filter(|&since| since <= longest_arena_span(plan.cap));
                span = since.map(|since| since.min(LONGEST_PERIOD as u64));
            }
            if let Some(span) = span.filter(|_| ships.have_left(arena, generation)) {
                return Ok(End::Settled { span, generation });
            }
        }
        Ok(End::OutOfTime(generation))
    }

    fn count_objects(
        &mut self,
        span: u64,
        clusters: &mut ClusterCache,
        remains: &mut Remains,
    ) -> Result<bool> {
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
