//! Both batches against an ordinary board, for soups and for the entries of lists, one by one.

use super::clusters::ClusterCache;
use super::on_cpu::{CpuCensus, Remains};
use super::on_gpu::GpuStage;
use super::ordinary::OrdinaryBoards;
use super::plan::{Board, Part};
use super::{Entry, Findings, Lifespan, Search, SearchPlan};
use crate::analysis::objects::ObjectCache;
use crate::engine::Tuning;
use crate::engine::cpu::simd_levels;
use crate::runtime::device::Gpu;
use crate::simulation::Setup;
use crate::{EngineKind, Options, Pattern, Point, Rule, Shard, Simulation, Size, Soup, Symmetry};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestRunner;
use std::cell::Cell;
use std::collections::BTreeMap;

/// These have ships of several speeds, long periods, few symmetries, and generations that alternate.
const RULES: [&str; 7] =
    ["Life", "HighLife", "tlife", "B368/S245", "B2-a/S12", "B2/S34H", "B0123478/S01234678"];
const SOUPS: u64 = 12;

const CAP: u128 = 8000;

/// A search of soups, or a list in some rule.
#[derive(Clone, Debug)]
enum Source {
    Soups(Box<Search>),
    List(Rule, Vec<Vec<Point>>),
}

impl Source {
    /// The plan, and two parts of it whose soups start at `first`.
    fn plan(self, first: u64) -> (SearchPlan, [Part; 2]) {
        let halves =
            |first| [first..=first + SOUPS / 2 - 1, first + SOUPS / 2..=first + 2 * SOUPS - 1];
        match self {
            Self::Soups(search) => {
                (search.cap(CAP).plan(u64::MAX / 32).unwrap(), halves(first).map(Part::of_soups))
            }
            Self::List(rule, lists) => {
                let entry = |number: u64| {
                    let cells = Pattern::from_cells(lists[number as usize].clone())
                        .unwrap()
                        .with_rule(rule.clone())
                        .unwrap();
                    if number.is_multiple_of(2) {
                        Entry::from(cells)
                    } else {
                        Entry::from_text(cells.to_rle().unwrap())
                    }
                };
                let parts = halves(0).map(|positions| Part {
                    entries: positions.clone().map(entry).collect(),
                    positions,
                });
                (SearchPlan::of_entries(rule, CAP, Shard::WHOLE), parts)
            }
        }
    }
}

/// Sources, and the sides of their spaces in tiles. Most boards overflow the smaller ones.
fn plans() -> impl Strategy<Value = (Source, usize)> {
    let rules = || select(&RULES[..]).prop_map(|rule| rule.parse::<Rule>().unwrap());
    let options = || rules().prop_map(|rule| Options::new().rule(rule));
    let catagolue = (select(Vec::from_iter(Symmetry::all())), "[kl]_[a-z]{0,44}", options())
        .prop_map(|(symmetry, root, options)| {
            Source::Soups(Search::of_catagolue(symmetry, &root, options).unwrap().into())
        });
    let seeded = (1..70_u64, 1..20_u64, 0.1..0.7, 0..u64::MAX / 2, options()).prop_map(
        |(width, height, density, seed, options)| {
            let soup = Soup::with_density(density).unwrap().seeded(seed);
            Source::Soups(
                Search::of_seeds(soup.within(Size::new(width, height).unwrap()), options).into(),
            )
        },
    );
    // An entry is a few clumps, at any place.
    let clump = (-70..70_i64, -70..70_i64, vec((0..7_i64, 0..6_i64), 0..30)).prop_map(
        |(left, top, cells)| {
            Vec::from_iter(cells.into_iter().map(|(x, y)| Point::new(left + x, top + y)))
        },
    );
    let entries = vec(vec(clump, 0..4).prop_map(|clumps| clumps.concat()), 2 * SOUPS as usize);
    let list = (rules(), entries).prop_map(|(rule, entries)| Source::List(rule, entries));
    (prop_oneof![2 => catagolue, 1 => seeded, 2 => list], select(&[2, 3, 6, 20, 62][..]))
}

/// Holds the boards that a batch has counted against an ordinary one, and keeps count of both outcomes.
struct Judge<'a> {
    plan: &'a SearchPlan,
    clusters: ClusterCache,
    remains: Remains,
    ordinary: OrdinaryBoards<'a>,
    outcomes: &'a [Cell<u32>; 2],
}

impl<'a> Judge<'a> {
    fn new(plan: &'a SearchPlan, outcomes: &'a [Cell<u32>; 2]) -> Self {
        let setup = Setup::new(Options::new().rule(plan.rule.clone()));
        let clusters = ClusterCache::new(ObjectCache::new(plan.rule.transition(), &setup));
        Self {
            plan,
            clusters,
            remains: Remains::default(),
            ordinary: OrdinaryBoards::new(plan, setup),
            outcomes,
        }
    }

    fn check(&mut self, board: Board, is_counted: bool) {
        self.outcomes[usize::from(is_counted)].update(|count| count + 1);
        if !is_counted {
            return;
        }
        let (wanted, _) = self.ordinary.census(board, &mut self.clusters.cache).unwrap();
        let named = |(id, count)| (self.clusters.code_of(id).to_owned(), count);
        let found: BTreeMap<_, _> = self.remains.sums().into_iter().map(named).collect();
        assert_eq!(
            (found, 0, 0),
            (wanted.objects, wanted.unclassified, wanted.unsettled),
            "{}",
            board.number
        );
        let lifespan = self.ordinary.lifespan(board).unwrap().unwrap();
        assert!(lifespan <= self.remains.settled_by.into(), "{}", board.number);
    }
}

fn for_many_plans(cases: u32, try_plan: impl Fn(&mut Judge, [Part; 2], usize)) {
    // Soups and entries are tallied apart, so that neither can go untested.
    let outcomes: [[Cell<u32>; 2]; 2] = Default::default();
    let try_case = |((source, tiles), choice): ((Source, usize), usize)| {
        // The numbers of soups gain a digit on the way.
        let (mut plan, parts) = source.plan(10_u64.pow(1 + choice as u32 % 17) - 9);
        plan.tiles = tiles;
        try_plan(
            &mut Judge::new(&plan, &outcomes[usize::from(plan.soups.is_some())]),
            parts,
            choice,
        );
        Ok(())
    };
    TestRunner::new(crate::seeded_cases(cases)).run(&(plans(), 0..60_usize), try_case).unwrap();
    assert!(outcomes.as_flattened().iter().all(|count| count.get() > cases / 2), "{outcomes:?}");
}

#[test]
fn an_arena_counts_each_board_as_an_ordinary_one_does_or_gives_it_up() {
    for_many_plans(80, |judge, parts, choice| {
        let levels = simd_levels();
        let tuning = Tuning { simd: Some(levels[choice % levels.len()].1), ..Tuning::default() };
        let setup = Setup::new(Options::new()).tuning(tuning);
        let mut census = CpuCensus::new(judge.plan, &setup).unwrap();
        for board in parts[1].boards(Shard::WHOLE) {
            let is_counted =
                census.count(judge.plan, board, &mut judge.clusters, &mut judge.remains);
            judge.check(board, is_counted.unwrap());
        }
    });
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_gpu_counts_each_board_as_an_ordinary_one_does_or_gives_it_up() {
    let gpu = Gpu::for_a_test();
    for_many_plans(24, |judge, parts, _| {
        let setup = Setup::new(Options::new().engine(EngineKind::Gpu)).gpu(gpu.clone());
        let mut stage = GpuStage::new(judge.plan, &setup, true).unwrap().unwrap();
        // The second run counts what the first has found to be common.
        stage.first_run = parts[0].len();
        stage.while_running(parts.into_iter().map(Ok), |jobs| {
            for job in jobs.map(Result::unwrap) {
                let counted = job.on_gpu.unwrap();
                let ids = counted.ids(&mut judge.clusters);
                for (index, board) in
                    job.parts.iter().flat_map(|part| part.boards(Shard::WHOLE)).enumerate()
                {
                    let is_counted =
                        counted.confirm((index, &ids), &mut judge.clusters, &mut judge.remains);
                    judge.check(board, is_counted.unwrap());
                }
            }
        });
    });
}

fn in_life(engine: EngineKind) -> Search {
    Search::of_catagolue("C1".parse().unwrap(), "k_test", Options::new().engine(engine)).unwrap()
}

#[test]
#[ignore = "needs a graphics adapter"]
fn both_batches_count_nearly_all_soups_of_life_themselves() {
    let (plan, outcomes) = (in_life(EngineKind::Auto).plan(300).unwrap(), Default::default());
    let Judge { clusters, remains, .. } = &mut Judge::new(&plan, &outcomes);
    let mut census = CpuCensus::new(&plan, &Setup::new(Options::new())).unwrap();
    let all = Part::of_soups(0..=299);
    let counted = all
        .boards(Shard::WHOLE)
        .filter(|&board| census.count(&plan, board, clusters, remains).unwrap());
    assert!(counted.count() >= 298);

    let gpu = Gpu::for_a_test();
    let setup = Setup::new(Options::new().engine(EngineKind::Gpu)).gpu(gpu);
    let (mut counted, stage) = (0, GpuStage::new(&plan, &setup, true).unwrap().unwrap());
    stage.while_running(plan.parts(&Default::default()).map(Ok), |jobs| {
        for job in jobs.map(Result::unwrap) {
            let on_gpu = job.on_gpu.unwrap();
            let ids = on_gpu.ids(clusters);
            let is_confirmed =
                |&index: &usize| on_gpu.confirm((index, &ids), clusters, remains).unwrap();
            counted += (0..job.parts.iter().map(Part::len).sum()).filter(is_confirmed).count();
        }
    });
    assert!(counted >= 285, "{counted}");
}

#[test]
fn the_findings_are_those_of_single_boards_however_the_search_is_resumed() {
    let (search, mut wanted) = (in_life(EngineKind::Cpu), Findings::default());
    for soup in 0..200 {
        let pattern = Pattern::named(&search.name_of(soup).unwrap()).unwrap();
        let board = || Simulation::from_pattern(&pattern, &Options::new()).unwrap();
        let census = board().census(100_000).unwrap();
        let generations = board().run_until_stable(100_000).unwrap().unwrap().generation as u64;
        let longest_lived = vec![Lifespan { soup, generations }];
        wanted.merge(Findings {
            samples: census.objects.keys().map(|code| (code.clone(), vec![soup])).collect(),
            latest_to_die: if census.objects.is_empty() { longest_lived.clone() } else { vec![] },
            longest_lived,
            census,
            done: [soup..=soup].into(),
            ..Findings::default()
        });
    }
    assert!(!wanted.latest_to_die.is_empty());
    let mut found = search.run(77).unwrap();
    search.resume(&mut found, 200, |_| ()).unwrap();
    assert_eq!(found, wanted);
}
