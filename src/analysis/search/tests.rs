//! Both batches against an ordinary board, for soups and for the entries of lists, one by one.

use super::clusters::ClusterCache;
use super::on_cpu::{CpuCensus, Remains};
use super::on_gpu::GpuStage;
use super::ordinary::OrdinaryBoards;
use super::plan::{Board, Part};
use super::{Entry, Fates, Findings, Lifespan, Search, SearchPlan};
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
use std::sync::Arc;

/// These have ships of several speeds, long periods, few symmetries, and generations that alternate.
const RULES: [&str; 7] =
    ["Life", "HighLife", "tlife", "B368/S245", "B2-a/S12", "B2/S34H", "B0123478/S01234678"];
/// Only an arena runs these.
const GENERATIONS_RULES: [&str; 2] = ["345/2/4", "23/3/7"];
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

/// Life with a few of its transitions changed, as people try them.
fn rules_near_life() -> impl Strategy<Value = String> {
    let without = || "(-[cekainyqjr])?";
    let more = || "(4[cekainyqjrtwz])?(5[cekainyqjr])?(6[cekain])?(7[ce])?";
    (without(), "(6[cekain])?(7[ce])?", without(), more())
        .prop_map(|(b3, births, s3, survivals)| format!("B3{b3}{births}/S23{s3}{survivals}"))
}

/// Sources, and the sides of their spaces in tiles. Most boards overflow the smaller ones.
fn plans(known_rules: Vec<&'static str>) -> impl Strategy<Value = (Source, usize)> {
    let known = || select(known_rules.clone()).prop_map(String::from);
    let rules = || {
        prop_oneof![2 => known(), 1 => rules_near_life()].prop_map(|it| it.parse::<Rule>().unwrap())
    };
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
        let clusters = ClusterCache::new(plan.object_cache(&setup));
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
        if !self.remains.grows {
            let lifespan = self.ordinary.lifespan(board).unwrap().unwrap();
            assert!(lifespan <= self.remains.settled_by.into(), "{}", board.number);
        }
    }

    fn check_an_arena(&mut self, setup: &Setup, part: &Part) {
        let mut census = CpuCensus::new(self.plan, setup).unwrap();
        for board in part.boards(Shard::WHOLE) {
            let is_counted = census.count(self.plan, board, &mut self.clusters, &mut self.remains);
            self.check(board, is_counted.unwrap());
        }
    }

    fn check_a_gpu(&mut self, gpu: &Arc<Gpu>, parts: [Part; 2]) {
        let setup = Setup::new(Options::new().engine(EngineKind::Gpu)).gpu(gpu.clone());
        let mut stage = GpuStage::new(self.plan, &setup, true).unwrap().unwrap();
        // The second run counts what the first has found to be common.
        stage.first_run = parts[0].len();
        stage.while_running(parts.into_iter().map(Ok), |jobs| {
            for job in jobs.map(Result::unwrap) {
                let counted = job.on_gpu.unwrap();
                let ids = counted.ids(&mut self.clusters);
                let boards = job.parts.iter().flat_map(|part| part.boards(Shard::WHOLE));
                for (index, board) in boards.enumerate() {
                    let is_counted =
                        counted.confirm((index, &ids), &mut self.clusters, &mut self.remains);
                    self.check(board, is_counted.unwrap());
                }
            }
        });
    }
}

fn for_many_plans(
    cases: u32,
    rules: Vec<&'static str>,
    try_plan: impl Fn(&mut Judge, [Part; 2], usize),
) {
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
    TestRunner::new(crate::seeded_cases(cases))
        .run(&(plans(rules), 0..60_usize), try_case)
        .unwrap();
    assert!(outcomes.as_flattened().iter().all(|count| count.get() > cases / 2), "{outcomes:?}");
}

#[test]
fn an_arena_counts_each_board_as_an_ordinary_one_does_or_gives_it_up() {
    for_many_plans(80, [&RULES[..], &GENERATIONS_RULES].concat(), |judge, parts, choice| {
        let levels = simd_levels();
        let tuning = Tuning { simd: Some(levels[choice % levels.len()].1), ..Tuning::default() };
        judge.check_an_arena(&Setup::new(Options::new()).tuning(tuning), &parts[1]);
    });
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_gpu_counts_each_board_as_an_ordinary_one_does_or_gives_it_up() {
    let gpu = Gpu::for_a_test();
    for_many_plans(24, RULES.into(), |judge, parts, _| judge.check_a_gpu(&gpu, parts));
}

fn in_rule(rule: &str, root: &str) -> Search {
    let options = Options::new().engine(EngineKind::Cpu).rule(rule.parse::<Rule>().unwrap());
    Search::of_catagolue("C1".parse().unwrap(), root, options).unwrap()
}

#[test]
fn an_arena_finishes_the_soups_that_are_slow_on_an_ordinary_board() {
    for (what, rule, root, numbers, code) in [
        ("ships with loose sparks", "B3-k/S23-a4i", "k_test", 20..=29, "xq20"),
        ("gliders side by side", "B37/S23", "k_ev", 134..=134, "zz_"),
        ("a period of 74", "B34z6c/S235e7e", "k_bench", 57..=57, "xp74"),
        ("explosions", "B34a/S23", "k_test", 0..=2, "zz_"),
        ("a slow explosion", "B37/S23", "k_ev", 11..=11, "zz_"),
    ] {
        let (plan, outcomes) = (in_rule(rule, root).plan(1 << 20).unwrap(), Default::default());
        let mut judge = Judge::new(&plan, &outcomes);
        let mut has_the_code = false;
        for number in numbers {
            judge.check_an_arena(&Setup::new(Options::new()), &Part::of_soups(number..=number));
            let mut codes = judge.remains.objects.iter().map(|&(id, _)| judge.clusters.code_of(id));
            has_the_code |= codes.any(|found| found.starts_with(code));
        }
        assert_eq!((outcomes[0].get(), has_the_code), (0, true), "{what}");
    }
}

#[test]
fn an_arena_counts_nearly_all_soups_of_life() {
    let (plan, outcomes) = (in_rule("Life", "k_test").plan(1 << 20).unwrap(), Default::default());
    Judge::new(&plan, &outcomes)
        .check_an_arena(&Setup::new(Options::new()), &Part::of_soups(0..=299));
    assert!(outcomes[1].get() >= 298, "{outcomes:?}");
}

#[test]
fn a_large_soup_that_settles_is_no_explosion() {
    // It reaches 9,311 cells by generation 7,680.
    let found =
        in_rule("B34z7e/S237c", "k_ev").shard("1019/2000".parse().unwrap()).run(2000).unwrap();
    assert_eq!(found.fates, Fates { died: 0, settled: 1, grew: 0 });
    assert!(found.longest_lived[0].generations > 7680, "{:?}", found.longest_lived);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_gpu_takes_gliders_off_and_counts_a_pulsar() {
    // Soup 30 leaves a pulsar. The three others live for over 6,500 generations, in which a glider would cross a slot.
    let gpu = Gpu::for_a_test();
    let (plan, outcomes) = (in_rule("Life", "k_a").plan(2000).unwrap(), Default::default());
    for numbers in [[0..=19, 20..=59], [708..=708, 1091..=1091], [60..=60, 1900..=1900]] {
        Judge::new(&plan, &outcomes).check_a_gpu(&gpu, numbers.map(Part::of_soups));
    }
    assert_eq!(outcomes.map(Cell::into_inner), [0, 64]);
}

#[test]
fn the_findings_are_those_of_single_boards_however_the_search_is_resumed() {
    let (search, mut wanted) = (in_rule("Life", "k_test"), Findings::default());
    for soup in 0..200 {
        let pattern = Pattern::named(&search.name_of(soup).unwrap()).unwrap();
        let board = || Simulation::from_pattern(&pattern, &Options::new()).unwrap();
        let census = board().census(100_000).unwrap();
        let generations = board().run_until_stable(100_000).unwrap().unwrap().generation as u64;
        let longest_lived = vec![Lifespan { soup, generations }];
        let has_died = census.objects.is_empty();
        wanted.merge(Findings {
            samples: census.objects.keys().map(|code| (code.clone(), vec![soup])).collect(),
            latest_to_die: if has_died { longest_lived.clone() } else { vec![] },
            longest_lived,
            fates: Fates { died: has_died.into(), settled: (!has_died).into(), grew: 0 },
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

#[test]
fn an_arena_soon_gives_up_on_a_gun() {
    let (plan, outcomes) =
        (SearchPlan::of_entries(Rule::life(), 1_000_000, Shard::WHOLE), Default::default());
    let mut judge = Judge::new(&plan, &outcomes);
    let entries = vec![Entry::from(Pattern::named("gosper-gun").unwrap())];
    judge.check_an_arena(&Setup::new(Options::new()), &Part { positions: 0..=0, entries });
    assert!(
        outcomes[0].get() == 1 && judge.remains.settled_by < 2000,
        "{}",
        judge.remains.settled_by
    );
}
