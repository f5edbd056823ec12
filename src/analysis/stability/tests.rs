use crate::{EngineKind, Options, Pattern, Simulation, Soup};
use proptest::prelude::*;
use std::cell::Cell;

const DIEHARD: &str = "6bo$2o$bo3b3o!";

thread_local! {
    static HASH_MASK: Cell<u64> = const { Cell::new(u64::MAX) };
}

pub fn weakened(hash: u64) -> u64 {
    hash & HASH_MASK.get()
}

fn soup(rule: &str, engine: EngineKind, seed: u64) -> Simulation {
    let options = Options::new().rule(rule.parse::<crate::Rule>().unwrap()).engine(engine);
    Simulation::from_soup(&Soup::default().seeded(seed), &options).unwrap()
}

/// The first generation of the cycle and its period, from a list of every generation.
fn by_brute_force(mut board: Simulation, cap: u128) -> Option<(u128, u128)> {
    let mut seen = std::collections::HashMap::new();
    let alternates = board.rule().transition().alternates();
    (0..=cap).find_map(|now| {
        let cells: Vec<_> = board.to_pattern().unwrap().cells_with_states().collect();
        board.advance(1).unwrap();
        seen.insert((cells, alternates && now % 2 == 1), now).map(|first| (first, now - first))
    })
}

fn settle(text: &str, cap: u128) -> Option<(u128, u128, u64)> {
    let pattern = Pattern::named(text).or_else(|_| text.parse()).unwrap();
    let mut board = Simulation::from_pattern(&pattern, &Options::new()).unwrap();
    let found = board.run_until_stable(cap).unwrap();
    assert_eq!(board.generation(), found.map_or(cap, |found| found.generation));
    found.map(|found| (found.generation, found.period, found.spaceships))
}

proptest! {
    #![proptest_config(crate::seeded_cases(60))]

    #[test]
    fn a_finite_board_stops_on_the_first_generation_of_its_cycle(
        rule in prop::sample::select(vec!["B3/S23", "B36/S23", "B0123478/S34678", "345/2/4", "B3/S2-i34q"]),
        grid in prop::sample::select(vec!["T20,17", "P30,22", "K14*,12", "T9,9"]),
        seed: u64,
    ) {
        let start = || soup(&format!("{rule}:{grid}"), EngineKind::Cpu, seed);
        // A board that takes longer is no case, and proptest fails if too many are such.
        let cycle = by_brute_force(start(), 3000);
        prop_assume!(cycle.is_some());
        let (first, period) = cycle.unwrap();
        let (mut board, mut plain) = (start(), start());
        let found = board.run_until_stable(10_000_000).unwrap().unwrap();
        prop_assert_eq!((found.generation, found.period), (first, period));
        plain.advance(first).unwrap();
        prop_assert_eq!(board.to_pattern().unwrap(), plain.to_pattern().unwrap());
    }

    #[test]
    fn a_soup_on_the_plane_stays_settled(seed: u64) {
        let soup = Soup::default().seeded(seed).within("24".parse().unwrap());
        let mut board = Simulation::from_soup(&soup, &Options::new()).unwrap();
        let found = board.run_until_stable(1_000_000).unwrap().unwrap();
        let population = board.population().unwrap();
        for rounds in [1, 50, 100_000] {
            board.advance(rounds * 4 * found.period).unwrap();
            prop_assert_eq!(board.population().unwrap(), population);
        }
    }
}

/// With one bit of hash, every third look at the latest is a coincidence. With ten, the true cycle is
/// usually found in spite of them.
#[test]
fn equal_hashes_of_different_cells_are_not_believed() {
    let mut cycles_found = 0;
    for seed in 0..8 {
        let start = || soup("B3/S23:P60,60", EngineKind::Cpu, seed);
        let wanted = by_brute_force(start(), 20_000).unwrap();
        assert!(wanted.0 > 240, "seed {seed} settles before its third look");
        for bits in [1, 10] {
            HASH_MASK.set((1 << bits) - 1);
            let found = start().run_until_stable(20_000).unwrap();
            HASH_MASK.set(u64::MAX);
            if let Some(found) = found {
                assert_eq!((found.generation, found.period), wanted, "seed {seed}, {bits} bits");
                cycles_found += 1;
            }
        }
    }
    assert!(cycles_found >= 6, "only {cycles_found} cycles were found");
}

#[test]
fn methuselahs_settle_when_they_are_known_to() {
    assert_eq!(settle("r-pentomino", 1_000_000), Some((1103, 2, 6)));
    assert_eq!(settle("acorn", 1_000_000), Some((5206, 2, 13)));
    assert_eq!(settle(DIEHARD, 1_000_000), Some((130, 1, 0)));
    assert_eq!(settle("glider", 1_000_000), Some((0, 1, 1)));
    assert_eq!(settle("pentadecathlon", 1_000_000), Some((0, 15, 0)));
}

#[test]
fn a_glider_on_its_way_to_a_far_block_has_not_escaped() {
    let found = settle("bo$2bo$3o20000$20002b2o$20002b2o!", 1_000_000).unwrap();
    assert!(found.0 > 79_000, "{found:?}");
    assert_eq!(settle("bo$2bo$3o20000$20030b2o$20030b2o!", 1_000_000), Some((0, 1, 1)));
    // Two gliders on crossing courses.
    assert!(settle("bo9000bo$2bo8998bo$3o8998b3o!", 1_000_000).unwrap().0 > 17_000);
}

#[test]
fn the_cap_is_reported() {
    assert_eq!(settle("gosper-gun", 20_000), None);
    assert_eq!(settle("x=3,y=3,rule=B3/S23:T1000,999\nbo$2bo$3o!", 50_000), None);
    assert_eq!(settle("x=3,y=3,rule=B3/S23:T64,64\nbo$2bo$3o!", 50_000), Some((0, 256, 0)));
    assert_eq!(settle(DIEHARD, 129), None);
    assert_eq!(settle(DIEHARD, 131), Some((130, 1, 0)));
    assert_eq!(settle(DIEHARD, 0), None);
}

#[test]
fn a_lone_cell_has_another_hash_at_each_place() {
    let options = Options::new().size(crate::Size::new(600, 3).unwrap());
    let mut board = Simulation::empty(&options.engine(crate::EngineKind::Cpu)).unwrap();
    let mut hashes = std::collections::HashSet::from([board.fingerprint().unwrap()]);
    for (x, y) in (-300..300).flat_map(|x| [(x, -1), (x, 0), (x, 1)]) {
        let cell = Pattern::from_cells([crate::Point::new(x, y)]).unwrap();
        board.stamp(&cell).unwrap();
        assert!(hashes.insert(board.fingerprint().unwrap()), "{x}, {y}");
        board.erase(&cell).unwrap();
    }
}
