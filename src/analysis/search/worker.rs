//! One thread of a search. It counts each board in the fastest way that is sure: from what the GPU has found,
//! or else in an arena, or else on an ordinary board.

use super::batches::Batches;
use super::findings::{Findings, Lifespan, RECORDS, SAMPLES, add_records};
use super::on_gpu::Job;
use super::ordinary::OrdinaryBoards;
use super::plan::{Board, SearchPlan};
use super::verdict::Fates;
use crate::analysis::Census;
use crate::analysis::boards::Emit;
use crate::analysis::objects::{LONGEST_PERIOD, ObjectKind};
use crate::analysis::settling::ARENA_LOOK_GAP;
use crate::error::{ErrorKind, Result};
use crate::pattern::Pattern;
use crate::simulation::Setup;
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

/// A job of slow boards hands over its findings this often, so that they show, and survive an interrupt.
const TIME_BETWEEN_FINDINGS: Duration = Duration::from_millis(100);
/// A board has nearly always settled within so many of an arena's looks before a batch is sure of it.
const FIRST_LOOKS_BACK: u64 = 6;

pub struct Worker<'a> {
    plan: &'a SearchPlan,
    batches: Batches<'a>,
    ordinary: OrdinaryBoards<'a>,
    /// What has not yet been handed over, apart from the objects.
    findings: Findings,
    /// Each kind of object by its id, and the ids of those that have not yet been handed over.
    kinds: Vec<Kind>,
    ids_seen: Vec<usize>,
    /// The records for all boards, and for those that die.
    records: [Records; 2],
}

#[derive(Default)]
struct Kind {
    count: u64,
    /// The lowest numbers among all boards that this thread has seen leave it.
    samples: Vec<u64>,
    has_new_samples: bool,
    /// Those of its smallest and its largest phase, once a filter has needed them.
    populations: Option<[u64; 2]>,
}

impl Kind {
    /// Says whether the board is a new sample.
    fn offer(&mut self, number: u64) -> bool {
        if self.samples.get(SAMPLES - 1).is_some_and(|&last| last < number) {
            return false;
        }
        let Err(index) = self.samples.binary_search(&number) else { return false };
        self.samples.insert(index, number);
        self.samples.truncate(SAMPLES);
        self.has_new_samples = true;
        true
    }
}

/// A batch knows only that a board has settled by some generation. It costs a hundred times as much to find
/// since when, so that is done just for the boards that could set a record.
#[derive(Default)]
struct Records {
    best: Vec<Lifespan>,
    candidates: Vec<Lifespan>,
}

impl Records {
    fn could_take(&self, bound: Lifespan) -> bool {
        self.best.get(RECORDS - 1).is_none_or(|last| bound.rank() < last.rank())
    }
}

/// How a board has ended, apart from the objects that it has left.
#[derive(Clone, Copy)]
struct Ending {
    has_settled: bool,
    is_all_classified: bool,
}

impl<'a> Worker<'a> {
    pub fn new(plan: &'a SearchPlan, setup: Setup) -> Self {
        Self {
            plan,
            batches: Batches::new(plan, &setup),
            ordinary: OrdinaryBoards::new(plan, setup),
            findings: Default::default(),
            kinds: Default::default(),
            ids_seen: Default::default(),
            records: Default::default(),
        }
    }

    pub fn run(&mut self, job: &Job, emit: &mut Emit<Findings>) -> Result<()> {
        const SETTLED: Ending = Ending { has_settled: true, is_all_classified: true };
        let mut handed_over = Instant::now();
        self.batches.begin(job);
        for part in &job.parts {
            let (mut first, last) = part.positions.clone().into_inner();
            for board in part.boards(self.plan.shard) {
                if self.batches.confirm_next(job)? {
                    self.add(board, SETTLED)?;
                    continue;
                }
                self.findings.finished_on_cpu += u64::from(job.on_gpu.is_some());
                if self.batches.count_on_the_cpu(board)? {
                    self.add(
                        board,
                        Ending { has_settled: !self.batches.remains.grows, ..SETTLED },
                    )?;
                } else {
                    self.count_on_an_ordinary_board(board)?;
                }
                if board.position < last && handed_over.elapsed() >= TIME_BETWEEN_FINDINGS {
                    self.findings.done.insert(first..=board.position);
                    emit(self.take_findings(job)?)?;
                    (handed_over, first) = (Instant::now(), board.position + 1);
                }
            }
            self.findings.done.insert(first..=last);
        }
        emit(self.take_findings(job)?)
    }

    fn count_on_an_ordinary_board(&mut self, board: Board) -> Result<()> {
        let Batches { clusters, remains, .. } = &mut self.batches;
        let (mut census, age) =
            match (self.ordinary.census(board, &mut clusters.cache), board.entry) {
                (Err(error), Some(entry))
                    if matches!(error.kind(), ErrorKind::BadInput | ErrorKind::TooLarge) =>
                {
                    self.findings.bad_entries += 1;
                    self.findings
                        .errors
                        .insert(board.number, entry.locate(error, board.number).to_string());
                    return Ok(());
                }
                (outcome, _) => outcome?,
            };
        let objects = std::mem::take(&mut census.objects);
        let grows = objects.keys().any(|code| ObjectKind::of_code(code).is_none());
        remains.objects =
            objects.iter().map(|(code, &count)| (clusters.id_of(code), count)).collect();
        remains.settled_by = age.try_into().unwrap_or(u64::MAX);
        let ending = Ending {
            has_settled: census.unsettled == 0 && !grows,
            is_all_classified: census.unclassified == 0,
        };
        self.findings.census.merge(&Census { boards: 0, ..census });
        self.add(board, ending)
    }

    /// Adds the remains of a board.
    fn add(&mut self, board: Board, ending: Ending) -> Result<()> {
        let (remains, mut is_a_sample) = (&self.batches.remains, false);
        self.findings.census.boards += 1;
        for &(id, count) in &remains.objects {
            if id >= self.kinds.len() {
                self.kinds.resize_with(id + 1, Default::default);
            }
            let kind = &mut self.kinds[id];
            if kind.count == 0 {
                self.ids_seen.push(id);
            }
            kind.count += count;
            is_a_sample |= kind.offer(board.number);
        }
        let bound = Lifespan { soup: board.number, generations: remains.settled_by };
        let has_died = remains.objects.is_empty() && ending.is_all_classified;
        let Fates { died, settled, grew } = &mut self.findings.fates;
        match (ending.has_settled, has_died) {
            (false, _) => *grew += 1,
            (true, true) => *died += 1,
            (true, false) => *settled += 1,
        }
        for records in self.records.iter_mut().take(1 + usize::from(has_died)) {
            if ending.has_settled && self.plan.keeps_records && records.could_take(bound) {
                records.candidates.push(bound);
            }
        }
        let Some(entry) = board.entry else { return Ok(()) };
        if is_a_sample {
            self.findings.entries.insert(board.number, self.ordinary.reader.text(entry)?);
        }
        if self.passes(board, ending)? {
            self.findings.passed.insert(board.number, self.ordinary.reader.text(entry)?);
        }
        Ok(())
    }

    fn passes(&mut self, board: Board, ending: Ending) -> Result<bool> {
        let Some(filter) = &self.plan.filter else { return Ok(false) };
        if !filter.accepts(self.batches.objects(), ending.is_all_classified) {
            return Ok(false);
        }
        match filter.lifespan {
            Some(wanted @ 1..)
                if ending.has_settled && wanted <= self.batches.remains.settled_by.into() =>
            {
                let populations =
                    self.populations_of_the_remains().filter(|_| ending.is_all_classified);
                self.ordinary.lasts(board, wanted, populations, &mut self.batches.clusters.cache)
            }
            Some(1..) => Ok(!ending.has_settled),
            _ => Ok(true),
        }
    }

    /// The least and the greatest population that the objects of the remains can have together.
    fn populations_of_the_remains(&mut self) -> Option<RangeInclusive<u128>> {
        let (mut least, mut most) = (0, 0);
        for &(id, count) in &self.batches.remains.objects {
            let (kind, code) = (&mut self.kinds[id], self.batches.clusters.code_of(id));
            if kind.populations.is_none() {
                let object = Pattern::from_apgcode(code, &self.plan.rule)
                    .and_then(|it| it.identify(LONGEST_PERIOD as u64));
                kind.populations = object
                    .ok()
                    .flatten()
                    .map(|it| [it.facts().min_population, it.facts().max_population]);
            }
            let [own_least, own_most] = kind.populations?;
            (least, most) =
                (least + u128::from(count * own_least), most + u128::from(count * own_most));
        }
        Some(least..=most)
    }

    /// Finds the lifespans of the candidates for a record, all of which are in this job.
    fn update_records(&mut self, job: &Job) -> Result<()> {
        let mut all_records = std::mem::take(&mut self.records);
        for records in &mut all_records {
            records.candidates.sort_unstable_by_key(Lifespan::rank);
            for bound @ Lifespan { soup, .. } in std::mem::take(&mut records.candidates) {
                let mut boards = job.parts.iter().flat_map(|part| part.boards(self.plan.shard));
                if records.could_take(bound)
                    && let Some(board) = boards.find(|board| board.number == soup)
                    && let Some(generations) = self.lifespan(board, bound.generations)?
                {
                    let lifespan = Lifespan { soup, generations: generations as u64 };
                    if let Some(entry) = board.entry.filter(|_| records.could_take(lifespan)) {
                        self.findings.entries.insert(soup, self.ordinary.reader.text(entry)?);
                    }
                    add_records(&mut records.best, &[lifespan]);
                }
            }
        }
        self.records = all_records;
        Ok(())
    }

    /// An ordinary board is slow beside an arena, so it runs only the end of a long life. If that finds the board
    /// settled from its start on, it starts earlier.
    fn lifespan(&mut self, board: Board, settled_by: u64) -> Result<Option<u128>> {
        let mut looks_back = FIRST_LOOKS_BACK;
        while let Some(look @ 1..) = (settled_by / ARENA_LOOK_GAP).checked_sub(looks_back) {
            let start = look * ARENA_LOOK_GAP;
            if let Some(cells) = self.batches.cells_at(board, start)?
                && let Some(rest @ 1..) = self.ordinary.lifespan_of(cells)?
            {
                return Ok(Some(u128::from(start) + rest));
            }
            looks_back *= 4;
        }
        self.ordinary.lifespan(board)
    }

    fn take_findings(&mut self, job: &Job) -> Result<Findings> {
        self.update_records(job)?;
        let mut findings = std::mem::take(&mut self.findings);
        [findings.longest_lived, findings.latest_to_die] =
            self.records.each_ref().map(|records| records.best.clone());
        for id in self.ids_seen.drain(..) {
            let (kind, code) = (&mut self.kinds[id], self.batches.clusters.code_of(id));
            findings.census.objects.insert(code.into(), std::mem::take(&mut kind.count));
            if std::mem::take(&mut kind.has_new_samples) {
                findings.samples.insert(code.into(), kind.samples.clone());
            }
        }
        Ok(findings)
    }
}
