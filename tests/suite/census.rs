//! Separating and counting objects.

use crate::folder::Folder;
use crate::needs::NOTHING;
use crate::support::{for_all, start};
use cellwright::{Census, Options, Pattern, Rule, Simulation, Soup};
use proptest::prelude::*;
use serde_json::json;

pub fn tests() -> Vec<libtest_mimic::Trial> {
    crate::tests!(NOTHING =>
        neighbours_count_singly_unless_they_interact,
        an_object_is_whole_across_a_seam,
        what_is_no_object_is_counted_as_such,
        the_objects_account_for_every_cell,
        the_r_pentomino_leaves_what_it_is_known_to,
        soups_add_up_however_they_are_shared,
        a_vast_tree_settles_and_its_census_is_refused,
    )
}

const CAP: u128 = 100_000;

fn census(pattern: &str) -> Census {
    let pattern = Pattern::named(pattern).or_else(|_| pattern.parse()).unwrap();
    Simulation::from_pattern(&pattern, &Options::new()).unwrap().census(CAP).unwrap()
}

fn neighbours_count_singly_unless_they_interact() {
    for (pattern, wanted) in [
        ("2ob2o$2ob2o!", ("xs4_33", 2)),
        ("2b3o2$o5bo$o5bo$o5bo2$2b3o!", ("xp2_7", 4)),
        ("xs24_y1696z2552wgw2552zy1343", ("xs6_696", 4)),
        ("2o$o$3bo$2b2o!", ("xp2_318c", 1)),
        ("xs6_39c", ("xs6_39c", 1)),
        ("xs12_raar", ("xs12_raar", 1)),
        ("xq4_6frc", ("xq4_6frc", 1)),
        ("pulsar", ("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", 1)),
    ] {
        assert_eq!(census(pattern).ranking(), [wanted], "{pattern}");
    }
}

fn an_object_is_whole_across_a_seam() {
    let corners = census("x = 20, y = 20, rule = B3/S23:T20,20\no18bo19$o18bo!");
    assert_eq!((corners.ranking(), corners.unclassified), (vec![("xs4_33", 1)], 0));
    for generations in 0..80 {
        let rule: Rule = "B3/S23:T20,20".parse().unwrap();
        let mut board = start("bo$2bo$3o!", &Options::new().rule(rule));
        board.advance(generations).unwrap();
        assert_eq!(board.census(0).unwrap().ranking(), [("xq4_153", 1)], "{generations}");
    }
}

fn what_is_no_object_is_counted_as_such() {
    // Only the dead edge keeps this from changing.
    let propped = census("x = 4, y = 2, rule = B3/S23:P4,2\n4o$o2bo!");
    assert_eq!((propped.objects.len(), propped.unclassified_cells), (0, 6), "{propped:?}");
    let young = start("b2o$2o$bo20$2o$2o!", &Options::new()).census(0).unwrap();
    let counts = (young.unclassified, young.unclassified_cells, young.unsettled);
    assert_eq!((young.ranking(), counts), (vec![("xs4_33", 1)], (1, 5, 1)));
}

fn the_objects_account_for_every_cell() {
    let grids = prop::sample::select(vec!["P90,70", "T130,65", "K64*,70", "T40+3,50", "C50,50"]);
    for_all(40, (grids, any::<u64>()), |(grid, seed)| {
        let options = Options::new().rule(format!("B3/S23:{grid}").parse::<Rule>().unwrap());
        let mut board = Simulation::from_soup(&Soup::default().seeded(seed), &options).unwrap();
        let census = board.census(CAP).unwrap();
        let mut range = [u128::from(census.unclassified_cells); 2];
        for (code, &count) in &census.objects {
            let object = Pattern::named(code).unwrap();
            let mut alone = Simulation::from_pattern(&object, &Options::new()).unwrap();
            let mut populations = [0; 15].map(|_| {
                alone.advance(1).unwrap();
                alone.population().unwrap() * u128::from(count)
            });
            populations.sort_unstable();
            range = [range[0] + populations[0], range[1] + populations[14]];
        }
        let population = board.population().unwrap();
        assert!((range[0]..=range[1]).contains(&population), "{population}: {census:?}");
    });
}

fn the_r_pentomino_leaves_what_it_is_known_to() {
    let report = Folder::new().report("census r.rle");
    let wanted = json!({
        "xs4_33": 8, "xq4_153": 6, "xs6_696": 4, "xp2_7": 4, "xs5_253": 1, "xs7_2596": 1, "xs6_356": 1,
    });
    assert_eq!((&report["objects"], &report["unclassified"]), (&wanted, &json!(0)));
    assert_eq!(report["names"]["xs7_2596"], "loaf");
}

fn soups_add_up_however_they_are_shared() {
    let folder = Folder::new();
    let sum = |commands: Vec<String>| {
        let mut sum = Census::default();
        for flags in commands {
            let report =
                folder.report(&format!("census --soup 12 --rule HighLife -g 5000 {flags}"));
            sum.merge(&serde_json::from_str(&report.to_string()).unwrap());
        }
        sum
    };
    let singly = sum((3..10).map(|seed| format!("--seed {seed}")).collect());
    assert!(singly.boards == 7 && singly.objects.len() > 2, "{singly:?}");
    assert_eq!(sum(vec!["--seed 3 --soups 7".into()]), singly);
    assert_eq!(sum((1..=3).map(|i| format!("--seed 3 --soups 7 --shard {i}/3")).collect()), singly);
}

fn a_vast_tree_settles_and_its_census_is_refused() {
    let nodes = (4..=60).map(|level| format!("{level}{}\n", format!(" {}", level - 3).repeat(4)));
    for (leaf, period) in [("**$**$", 1), ("$***$", 2)] {
        let tree = format!("[M2]\n{leaf}\n{}", String::from_iter(nodes.clone()));
        let settled = start(&tree, &Options::new()).run_until_stable(CAP).unwrap().unwrap();
        assert_eq!((settled.generation, settled.period), (0, period));
        for cap in [0, CAP] {
            let refusal = start(&tree, &Options::new()).census(cap).unwrap_err();
            assert_eq!(refusal.kind(), cellwright::ErrorKind::TooLarge, "{refusal}");
        }
    }
}
