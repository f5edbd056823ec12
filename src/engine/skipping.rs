//! A finite board that skips ahead once it has begun to repeat.
//!
//! During a long run, the wrapper takes a *look* at a hash of the cells now and then. It holds that against
//! one earlier hash, which it replaces after 1, 2, 4, 8 and so on looks. This is Brent's method, which finds a
//! cycle of any length in constant memory. A hash proves nothing, so a match only makes the wrapper
//! copy the cells. If those very cells come back, whole periods are skipped until the next edit.

use super::{CellSource, Cells, Edit, Engine, Info, MAX_DEPTH, Queries, Stepping, keep_progress};
use crate::count::divisors;
use crate::error::Result;
use crate::pattern::soup::PlacedSoup;
use crate::pattern::tile::BandSink;
use crate::pattern::{Description, Pattern};
use crate::space::Rect;
use web_time::{Duration, Instant};

/// The generations between looks, at first. It is a multiple of the common periods.
const FIRST_GAP: u128 = 1920;
/// A look is taken only if the caller wants at least this many more generations.
const SHORTEST_RUN_TO_WATCH: u128 = 2 * FIRST_GAP;
/// The gap doubles while a look takes more than one part in this many of the time.
const LOOKING_SHARE: u32 = 50;

pub struct Skipping {
    engine: Box<dyn Engine>,
    board: Rect,
    /// The generations since the last edit.
    age: u128,
    gap: u128,
    time_since_look: Duration,
    /// This stands for the cost of a look, since on a busy machine any single one can seem slow.
    quickest_look: Duration,
    knowledge: Knowledge,
}

enum Knowledge {
    /// The earlier hash with its age, the looks since then, and the number at which it is replaced.
    Searching {
        earlier: Option<(u64, u128)>,
        looks: u64,
        max_looks: u64,
    },
    /// The cells at the age `since`, and the spans after which they may come back, the shortest last.
    Confirming {
        cells: Box<Pattern>,
        hash: u64,
        since: u128,
        spans: Vec<u128>,
    },
    Period(u128),
    /// There was no memory for a copy of the cells.
    Unknowable,
}

const NOTHING_YET: Knowledge = Knowledge::Searching { earlier: None, looks: 0, max_looks: 1 };

impl Skipping {
    pub fn new(engine: Box<dyn Engine>, board: Rect) -> Self {
        Self {
            engine,
            board,
            age: 0,
            gap: FIRST_GAP,
            time_since_look: Duration::ZERO,
            quickest_look: Duration::MAX,
            knowledge: NOTHING_YET,
        }
    }

    /// Forgets all that is known, and returns the engine, whose cells are about to change.
    fn for_editing(&mut self) -> &mut dyn Engine {
        (self.age, self.gap, self.knowledge) = (0, FIRST_GAP, NOTHING_YET);
        self.quickest_look = Duration::MAX;
        self.engine.as_mut()
    }

    /// The age of the next look, if one is worth taking with this many generations to go.
    fn next_look(&self, generations: u128) -> Option<u128> {
        match &self.knowledge {
            // An engine that has settled skips ahead by itself.
            Knowledge::Searching { .. }
                if generations >= SHORTEST_RUN_TO_WATCH && !self.engine.has_settled() =>
            {
                (self.age - self.age % self.gap).checked_add(self.gap)
            }
            Knowledge::Confirming { since, spans, .. } => since.checked_add(*spans.last()?),
            _ => None,
        }
    }

    fn look(&mut self) -> Result<()> {
        let started = Instant::now();
        let hash = self.engine.fingerprint()?.unwrap_or_default();
        #[cfg(test)]
        let hash = tests::weakened(hash);
        self.quickest_look = self.quickest_look.min(started.elapsed());
        let is_costly =
            LOOKING_SHARE * self.quickest_look > std::mem::take(&mut self.time_since_look);
        self.knowledge = match std::mem::replace(&mut self.knowledge, NOTHING_YET) {
            Knowledge::Searching { earlier: Some((earlier, then)), .. } if earlier == hash => {
                // A multiple of the depth of a pass keeps the engines fast. It is also even, so the cells
                // come back at the same phase of a rule that alternates.
                let unit = u128::from(MAX_DEPTH);
                let spans = divisors((self.age - then) / unit)
                    .into_iter()
                    .rev()
                    .map(|it| it * unit)
                    .collect();
                Knowledge::Confirming { cells: self.copy()?.into(), hash, since: self.age, spans }
            }
            Knowledge::Searching { earlier, looks, max_looks } => {
                self.gap = self.gap.saturating_mul(if is_costly { 2 } else { 1 });
                match looks + 1 {
                    looks if looks < max_looks => {
                        Knowledge::Searching { earlier, looks, max_looks }
                    }
                    _ => Knowledge::Searching {
                        earlier: Some((hash, self.age)),
                        looks: 0,
                        max_looks: 2 * max_looks,
                    },
                }
            }
            Knowledge::Confirming { cells, hash: wanted, since, mut spans } => {
                spans.pop();
                if hash == wanted && self.copy()?.has_the_cells_of(&cells) {
                    Knowledge::Period(self.age - since)
                } else if spans.is_empty() {
                    NOTHING_YET
                } else {
                    Knowledge::Confirming { cells, hash: wanted, since, spans }
                }
            }
            known => known,
        };
        Ok(())
    }

    fn copy(&mut self) -> Result<Pattern> {
        Pattern::collect(|sink| self.engine.read(self.board, sink).map(|()| Description::default()))
    }
}

impl Engine for Skipping {
    fn info(&self) -> Info<'_> {
        self.engine.info()
    }

    fn queries(&mut self) -> &mut dyn Queries {
        self.engine.queries()
    }

    fn fingerprint(&mut self) -> Result<Option<u64>> {
        self.engine.fingerprint()
    }
}

impl Stepping for Skipping {
    fn advance(&mut self, from: u128, generations: u128, deadline: Instant) -> Result<u128> {
        let mut done = 0;
        loop {
            if let Knowledge::Period(period) = self.knowledge {
                done = generations - (generations - done) % period;
            }
            if done == generations {
                return Ok(done);
            }
            let (look, started) = (self.next_look(generations - done), Instant::now());
            let wanted = look.map_or(u128::MAX, |look| look - self.age).min(generations - done);
            let did = match self.engine.advance(from + done, wanted, deadline) {
                Ok(did) => did,
                Err(error) => return keep_progress(done, error),
            };
            (done, self.age) = (done + did, self.age.saturating_add(did));
            self.time_since_look += started.elapsed();
            if Some(self.age) == look {
                match self.look() {
                    Err(error) if error.caused_by().is_lack_of_memory() => {
                        self.knowledge = Knowledge::Unknowable
                    }
                    Err(error) => return keep_progress(done, error),
                    Ok(()) => {}
                }
            }
            if did < wanted || Instant::now() >= deadline {
                return Ok(done);
            }
        }
    }

    fn has_settled(&self) -> bool {
        self.engine.has_settled()
    }

    fn prepare(&mut self, generations: u128) -> Result<()> {
        self.engine.prepare(generations)
    }
}

impl Cells for Skipping {
    fn clear(&mut self) -> Result<()> {
        self.for_editing().clear()
    }

    fn fill_soup(&mut self, soup: &PlacedSoup) -> Result<()> {
        self.for_editing().fill_soup(soup)
    }

    fn edit(&mut self, edit: Edit, cells: CellSource) -> Result<()> {
        self.for_editing().edit(edit, cells)
    }

    fn read(&mut self, region: Rect, sink: &mut BandSink) -> Result<()> {
        self.engine.read(region, sink)
    }
}

#[cfg(test)]
mod tests {
    use crate::{EngineKind, Options, Pattern, Point, Rule, Simulation};
    use std::cell::Cell;

    thread_local!(static HASH_MASK: Cell<u64> = const { Cell::new(u64::MAX) });

    pub fn weakened(hash: u64) -> u64 {
        hash & HASH_MASK.get()
    }

    fn board(name: &str, rule: &str, engine: EngineKind) -> Simulation {
        let options = Options::new().rule(rule.parse::<Rule>().unwrap()).engine(engine);
        Simulation::from_pattern(&Pattern::named(name).unwrap(), &options).unwrap()
    }

    /// The judge runs in calls that are too short for any look, and so computes every generation.
    fn assert_alike(tested: &mut Simulation, judge: &mut Simulation, generations: u128) {
        (0..generations / 1000).for_each(|_| judge.advance(1000).unwrap());
        judge.advance(generations % 1000).unwrap();
        assert!(tested.to_pattern().unwrap().has_the_cells_of(&judge.to_pattern().unwrap()));
    }

    #[test]
    fn deep_time_gives_the_cells_of_the_same_phase_and_an_edit_ends_the_cycle() {
        // A glider crosses this torus in 4 * 13 * 17 generations. The last rule alternates.
        for (name, rule, period) in [
            ("gosper-gun", "B3/S23:P90,80", 60),
            ("glider", "B3/S23:T13,17", 884),
            ("pentadecathlon", "LifeHistory:K40*,40", 15),
            ("glider", "B017/S1:T9,11", 27_720),
        ] {
            // The sparse engine stands for those whose hash is the digest. It is slow on many cells.
            let sparse = (period == 884).then_some(EngineKind::Sparse);
            for engine in sparse.into_iter().chain([EngineKind::Cpu]) {
                let [mut tested, mut judge] =
                    [engine, EngineKind::Cpu].map(|it| board(name, rule, it));
                tested.advance((period << 90) + 3001).unwrap();
                assert_alike(&mut tested, &mut judge, period + 3001);
                for board in [&mut tested, &mut judge] {
                    board.set_cells((0..4).map(|x| Point::new(x, x / 3)), 1).unwrap();
                }
                tested.advance(20_003).unwrap();
                assert_alike(&mut tested, &mut judge, 20_003);
            }
        }
    }

    #[test]
    fn equal_hashes_of_different_boards_skip_nothing() {
        HASH_MASK.set(0);
        let [mut tested, mut judge] =
            [(); 2].map(|()| board("glider", "B3/S23:T211,223", EngineKind::Cpu));
        tested.advance(60_001).unwrap();
        assert_alike(&mut tested, &mut judge, 60_001);
    }
}
