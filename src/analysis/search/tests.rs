//! Both batches against an ordinary board, soup by soup.

use super::clusters::ClusterCache;
use super::on_cpu::{CpuCensus, Remains};
use super::on_gpu::GpuStage;
use super::worker::start;
use super::{Findings, Lifespan, Search, SearchPlan};
use crate::analysis::census;
use crate::analysis::objects::ObjectCache;
use crate::engine::Tuning;
use crate::engine::cpu::simd_levels;
use crate::runtime::device::Gpu;
use crate::simulation::Setup;
use crate::{EngineKind, Options, Pattern, Simulation, Size, Soup, Symmetry};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestRunner;
use std::cell::Cell;
use std::collections::BTreeMap;

/// These have ships of several speeds, long periods, few symmetries, and generations that alternate.
const RULES: [&str; 7] =
    ["Life", "HighLife", "tlife", "B368/S245", "B2-a/S12", "B2/S34H", "B0123478/S01234678"];
const SOUPS: u64 = 12;

/// Searches with a small cap, and the sides of their spaces in tiles. Most soups overflow the smaller ones.
fn plans() -> impl Strategy<Value = (Search, usize)> {
    let options = || select(&RULES[..]).prop_map(|rule| Options::new().rule(rule.parse().ok()));
    let catagolue = (select(Vec::from_iter(Symmetry::all())), "[kl]_[a-z]{0,44}", options())
        .prop_map(|(symmetry, root, options)| {
            Search::of_catagolue(symmetry, &root, options).unwrap()
        });
    let seeded = (1..70_u64, 1..20_u64, 0.1..0.7, 0..u64::MAX / 2, options()).prop_map(
        |(width, height, density, seed, options)| {
            let soup = Soup::with_density(density).unwrap().seeded(seed);
            Search::of_seeds(soup.within(Size::new(width, height).unwrap()), options)
        },
    );
    let searches = prop_oneof![2 => catagolue, 1 => seeded].prop_map(|search| search.cap(8000));
    (searches, select(&[2, 3, 6, 20, 62][..]))
}

/// Holds the soups that a batch has counted against an ordinary board, and keeps count of both outcomes.
struct Judge<'a> {
    plan: &'a SearchPlan,
    clusters: ClusterCache,
    remains: Remains,
    board: Option<Simulation>,
    outcomes: &'a [Cell<u32>; 2],
}

impl<'a> Judge<'a> {
    fn new(plan: &'a SearchPlan, outcomes: &'a [Cell<u32>; 2]) -> Self {
        let clusters = ClusterCache::new(ObjectCache::new(
            plan.rule.transition(),
            &Setup::new(Options::new()),
        ));
        Self { plan, clusters, remains: Remains::default(), board: None, outcomes }
    }

    fn check(&mut self, number: u64, is_counted: bool) {
        self.outcomes[usize::from(is_counted)].update(|count| count + 1);
        if !is_counted {
            return;
        }
        let setup = Setup::new(Options::new().rule(self.plan.rule.clone()));
        let board = start(&mut self.board, self.plan, &setup, number).unwrap();
        let wanted = census::take(board, &mut self.clusters.cache, self.plan.cap, true).unwrap();
        let named = |(id, count)| (self.clusters.code_of(id).to_owned(), count);
        let found: BTreeMap<_, _> = self.remains.sums().into_iter().map(named).collect();
        assert_eq!(
            (found, 0, 0),
            (wanted.objects, wanted.unclassified, wanted.unsettled),
            "{number}"
        );
        let board = start(&mut self.board, self.plan, &setup, number).unwrap();
        let stability = board.run_until_stable(self.plan.cap).unwrap().unwrap();
        assert!(stability.generation <= self.remains.settled_by.into(), "{number}");
    }
}

fn for_many_plans(cases: u32, try_plan: impl Fn(&mut Judge, usize)) {
    let outcomes = Default::default();
    let try_case = |((search, tiles), choice)| {
        let mut plan = SearchPlan::new(&search, u64::MAX / 32).unwrap();
        plan.tiles = tiles;
        try_plan(&mut Judge::new(&plan, &outcomes), choice);
        Ok(())
    };
    TestRunner::new(crate::seeded_cases(cases)).run(&(plans(), 0..60_usize), try_case).unwrap();
    assert!(outcomes.iter().all(|count| count.get() > 2 * cases), "{outcomes:?}");
}

#[test]
fn an_arena_counts_each_soup_as_a_board_does_or_gives_it_up() {
    for_many_plans(100, |judge, choice| {
        let levels = simd_levels();
        let tuning = Tuning { simd: Some(levels[choice % levels.len()].1), ..Tuning::default() };
        let setup = Setup::new(Options::new()).tuning(tuning);
        let mut census = CpuCensus::new(judge.plan, &setup).unwrap();
        for number in 0..SOUPS {
            let is_counted =
                census.count(judge.plan, number, &mut judge.clusters, &mut judge.remains);
            judge.check(number, is_counted.unwrap());
        }
    });
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_gpu_counts_each_soup_as_a_board_does_or_gives_it_up() {
    let gpu = Gpu::for_a_test();
    for_many_plans(16, |judge, choice| {
        let setup = Setup::new(Options::new().engine(EngineKind::Gpu)).gpu(gpu.clone());
        let mut stage = GpuStage::new(judge.plan, &setup).unwrap().unwrap();
        stage.first_run = SOUPS as usize / 2;
        // The numbers gain a digit on the way. The second run counts what the first has found to be common.
        let first = 10_u64.pow(1 + choice as u32 % 17) - 9;
        let halves = [first..=first + SOUPS / 2 - 1, first + SOUPS / 2..=first + 2 * SOUPS];
        stage.while_running(halves.into_iter(), |jobs| {
            for job in jobs.map(Result::unwrap) {
                let counted = job.on_gpu.unwrap();
                let ids = counted.ids(&mut judge.clusters);
                for (index, number) in job.positions.into_iter().flatten().enumerate() {
                    let is_counted =
                        counted.confirm((index, &ids), &mut judge.clusters, &mut judge.remains);
                    judge.check(number, is_counted.unwrap());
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
    let (plan, outcomes) =
        (SearchPlan::new(&in_life(EngineKind::Auto), 300).unwrap(), Default::default());
    let Judge { clusters, remains, .. } = &mut Judge::new(&plan, &outcomes);
    let mut census = CpuCensus::new(&plan, &Setup::new(Options::new())).unwrap();
    let counted =
        (0..300).filter(|&number| census.count(&plan, number, clusters, remains).unwrap());
    assert!(counted.count() >= 298);

    let gpu = Gpu::for_a_test();
    let setup = Setup::new(Options::new().engine(EngineKind::Gpu)).gpu(gpu);
    let (mut counted, stage) = (0, GpuStage::new(&plan, &setup).unwrap().unwrap());
    stage.while_running(plan.jobs(&Default::default()), |jobs| {
        for job in jobs.map(Result::unwrap) {
            let on_gpu = job.on_gpu.unwrap();
            let ids = on_gpu.ids(clusters);
            let is_confirmed =
                |&index: &usize| on_gpu.confirm((index, &ids), clusters, remains).unwrap();
            counted +=
                (0..job.positions.into_iter().flatten().count()).filter(is_confirmed).count();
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
        });
    }
    assert!(!wanted.latest_to_die.is_empty());
    let mut found = search.run(77).unwrap();
    search.resume(&mut found, 200, |_| ()).unwrap();
    assert_eq!(found, wanted);
}
