//! A board on the GPU that goes on with the CPU if the GPU fails.
//!
//! A failed GPU may not give its cells back. So a *journal* keeps what it takes to make them again from an
//! empty board: every edit and step. Now and then a copy of the cells replaces it, which keeps it short.

use super::picture::{Picture, Viewport};
use super::{CellSource, Cells, Edit, Engine, Info, Queries, Stepping, far_future};
use crate::error::{Cause, Error, Result};
use crate::pattern::soup::PlacedSoup;
use crate::pattern::summary::Summary;
use crate::pattern::tile::{BandSink, SIDE, Tile};
use crate::pattern::tree::{Root, Store};
use crate::runtime::CopySchedule;
use crate::runtime::memory::{self, MemoryWatch};
use crate::space::Rect;
use std::collections::VecDeque;
use web_time::{Duration, Instant};

/// Between two copies, the GPU runs this many times as long as a copy takes.
const RUN_TIME_PER_COPY: u32 = 100;
const SHORTEST_TIME_BETWEEN_COPIES: Duration = Duration::from_secs(1);
/// The journal takes at most this part of the free memory, since the CPU's board must fit beside it.
const FREE_BYTES_PER_JOURNAL_BYTE: u128 = 4;

/// A function that starts an empty board on the CPU, and is told how the GPU failed.
pub type StartCpu = Box<dyn FnOnce(&Error) -> Result<Box<dyn Engine>> + Send>;

enum JournalEntry {
    FillSoup(PlacedSoup),
    Edit { edit: Edit, band: Vec<Tile> },
    Advance { from: u128, generations: u128 },
}

pub struct Failover {
    engine: Box<dyn Engine>,
    board: Rect,
    bytes_per_tile: u128,
    /// This is `None` once the CPU has taken over.
    start_cpu: Option<StartCpu>,
    /// While the GPU runs, this is all that has happened to the board, or `None` if that outgrew
    /// the memory. Once the CPU has taken over, it is what has yet to be replayed.
    journal: Option<VecDeque<JournalEntry>>,
    tiles_in_journal: u128,
    growth: MemoryWatch,
    copies: CopySchedule,
}

impl Failover {
    /// The GPU's board must be empty.
    pub fn new(gpu: Box<dyn Engine>, board: Rect, planes: usize, start_cpu: StartCpu) -> Self {
        let mut copies = CopySchedule::new(RUN_TIME_PER_COPY, SHORTEST_TIME_BETWEEN_COPIES);
        copies.expect_bytes(board.area() * planes as u128 / 8);
        Self {
            engine: gpu,
            board,
            bytes_per_tile: (planes * size_of::<Tile>()) as u128,
            start_cpu: Some(start_cpu),
            journal: Some(VecDeque::new()),
            tiles_in_journal: 0,
            growth: MemoryWatch::default(),
            copies,
        }
    }

    fn is_on_the_gpu(&self) -> bool {
        self.start_cpu.is_some()
    }

    fn restart_journal(&mut self, entries: VecDeque<JournalEntry>, tiles: u128) {
        (self.journal, self.tiles_in_journal) = (Some(entries), tiles);
        self.copies.restart();
    }

    fn note(&mut self, entry: JournalEntry) {
        if let JournalEntry::Edit { band, .. } = &entry {
            self.tiles_in_journal += band.len() as u128;
            let bytes = self.tiles_in_journal * self.bytes_per_tile;
            // `MemoryWatch` itself asks for twice as much.
            if self.growth.allow(bytes * FREE_BYTES_PER_JOURNAL_BYTE / 2, "a journal").is_err() {
                self.journal = None;
            }
        }
        let Some(journal) = self.journal.as_mut().filter(|_| self.start_cpu.is_some()) else {
            return;
        };
        match (journal.back_mut(), entry) {
            (
                Some(JournalEntry::Advance { from, generations }),
                JournalEntry::Advance { from: next, generations: more },
            ) if *from + *generations == next => *generations += more,
            (_, entry) => journal.push_back(entry),
        }
    }

    /// Replaces the journal with the GPU's cells, if there is room for them and the GPU gives them.
    fn copy_cells(&mut self) -> Result<()> {
        let started = Instant::now();
        self.copies.restart();
        let max_tiles = self.board.grown(SIDE as u64).area() / (SIDE * SIDE) as u128;
        let bytes = max_tiles.min(self.engine.queries().population()?) * self.bytes_per_tile;
        memory::require(bytes * FREE_BYTES_PER_JOURNAL_BYTE, "a copy of the board")?;
        let (mut entries, mut tiles) = (VecDeque::new(), 0);
        self.engine.read(self.board, &mut |band| {
            tiles += band.len() as u128;
            entries.extend(
                (!band.is_empty())
                    .then(|| JournalEntry::Edit { edit: Edit::Draw, band: band.to_vec() }),
            );
            Ok(())
        })?;
        self.restart_journal(entries, tiles);
        self.copies.note_copy(started.elapsed());
        Ok(())
    }

    /// Moves to the CPU if the error is the GPU's and the cells can be made again. Otherwise returns it.
    fn fail_over(&mut self, error: Error) -> Result<()> {
        let cause = error.caused_by();
        if !self.is_on_the_gpu() || !(cause == Cause::GpuFailure || cause.is_lack_of_memory()) {
            return Err(error);
        }
        // The cells may still be readable, which spares the CPU the replay.
        _ = self.copy_cells();
        let Some(start_cpu) = self.start_cpu.take_if(|_| self.journal.is_some()) else {
            return Err(error);
        };
        let lost = self.journal.iter().flatten().map(|entry| match entry {
            JournalEntry::Advance { generations, .. } => *generations,
            _ => 0,
        });
        let started = start_cpu(&match lost.sum::<u128>() {
            0 => error,
            lost => Error::device(format_args!("{error}; {lost} generations must be run again")),
        });
        // Without a CPU engine, the journal must not be replayed on the GPU's cells.
        self.engine = started.inspect_err(|_| self.journal = None)?;
        Ok(())
    }

    /// Goes on with replaying the journal on the CPU, and says whether that is done.
    fn catch_up(&mut self, deadline: Instant) -> Result<bool> {
        let Some(journal) = self.journal.as_mut().filter(|_| self.start_cpu.is_none()) else {
            return Ok(true);
        };
        while let Some(entry) = journal.front_mut() {
            match entry {
                JournalEntry::FillSoup(soup) => self.engine.fill_soup(soup)?,
                JournalEntry::Edit { edit, band } => {
                    self.engine.edit(*edit, CellSource::Band(band))?
                }
                JournalEntry::Advance { from, generations } => {
                    let done = self.engine.advance(*from, *generations, deadline)?;
                    (*from, *generations) = (*from + done, *generations - done);
                    if *generations > 0 {
                        return Ok(false);
                    }
                }
            }
            journal.pop_front();
        }
        Ok(true)
    }

    /// Does some work on the GPU, or else on the CPU once that has caught up.
    fn attempt<T>(&mut self, mut work: impl FnMut(&mut dyn Engine) -> Result<T>) -> Result<T> {
        loop {
            while !self.catch_up(far_future())? {}
            match work(self.engine.as_mut()) {
                Err(error) => self.fail_over(error)?,
                outcome => return outcome,
            }
        }
    }

    /// Like [`attempt`](Self::attempt), for work that replaces every cell.
    fn overwrite(&mut self, work: impl FnMut(&mut dyn Engine) -> Result<()>) -> Result<()> {
        self.restart_journal(VecDeque::new(), 0);
        self.attempt(work)
    }
}

impl Engine for Failover {
    fn info(&self) -> Info<'_> {
        self.engine.info()
    }

    fn queries(&mut self) -> &mut dyn Queries {
        self
    }
}

impl Stepping for Failover {
    fn advance(&mut self, from: u128, generations: u128, deadline: Instant) -> Result<u128> {
        if self.is_on_the_gpu() {
            if self.copies.is_due() {
                // The journal stays valid if this fails, and a failed GPU fails again below.
                _ = self.copy_cells();
            }
            let started = Instant::now();
            let next_copy = started + self.copies.time_until_due();
            match self.engine.advance(from, generations, deadline.min(next_copy)) {
                Ok(done) => {
                    self.copies.add_running(started.elapsed());
                    self.note(JournalEntry::Advance { from, generations: done });
                    return Ok(done);
                }
                Err(error) => self.fail_over(error)?,
            }
        }
        match self.catch_up(deadline)? {
            true => self.engine.advance(from, generations, deadline),
            false => Ok(0),
        }
    }

    fn has_settled(&self) -> bool {
        let is_behind = !self.is_on_the_gpu() && self.journal.iter().any(|left| !left.is_empty());
        !is_behind && self.engine.has_settled()
    }

    fn prepare(&mut self, generations: u128) -> Result<()> {
        self.attempt(|engine| engine.prepare(generations))
    }
}

impl Cells for Failover {
    fn clear(&mut self) -> Result<()> {
        self.overwrite(|engine| engine.clear())
    }

    fn fill_soup(&mut self, soup: &PlacedSoup) -> Result<()> {
        self.overwrite(|engine| engine.fill_soup(soup))?;
        self.note(JournalEntry::FillSoup(*soup));
        Ok(())
    }

    fn edit(&mut self, edit: Edit, cells: CellSource) -> Result<()> {
        cells.for_each_band(|band| {
            self.attempt(|engine| engine.edit(edit, CellSource::Band(band)))?;
            if self.is_on_the_gpu() {
                self.note(JournalEntry::Edit { edit, band: band.to_vec() });
            }
            Ok(())
        })
    }

    fn read(&mut self, region: Rect, sink: &mut BandSink) -> Result<()> {
        // A second attempt leaves out the bands that the sink has had, and the sink's own errors end it.
        let (mut next_row, mut refusal) = (i64::MIN, None);
        let outcome = self.attempt(|engine| {
            let outcome = engine.read(region, &mut |band| match band.first() {
                Some(tile) if tile.y < next_row => Ok(()),
                first => {
                    next_row = first.map_or(next_row, |tile| tile.y + SIDE);
                    sink(band).inspect_err(|error| refusal = Some(error.clone()))
                }
            });
            if refusal.is_some() { Ok(()) } else { outcome }
        });
        refusal.map_or(outcome, Err)
    }
}

impl Queries for Failover {
    fn summary(&mut self) -> Result<Summary> {
        self.attempt(|engine| engine.queries().summary())
    }

    fn population(&mut self) -> Result<u128> {
        self.attempt(|engine| engine.queries().population())
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        self.attempt(|engine| engine.queries().bounds())
    }

    fn picture(&mut self, viewport: Viewport) -> Result<Picture> {
        self.attempt(|engine| engine.queries().picture(viewport))
    }

    fn quadtree(&mut self) -> Option<(&Store, Root)> {
        None
    }
}
