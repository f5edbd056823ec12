//! Objects that are hard to recognise: those whose parts do something else alone, those on a grid or
//! among annotations, and those that grow.

use crate::folder::Folder;
use crate::needs::NOTHING;
use crate::support::{EMBERS, for_all};
use cellwright::{Behaviour, Census, Options, Pattern, Point, Rule, Simulation, Size, Soup};
use proptest::prelude::*;
use serde_json::json;

pub fn tests() -> Vec<libtest_mimic::Trial> {
    crate::tests!(NOTHING =>
        whatever_comes_back_has_settled_and_is_one_object,
        hard_objects_settle_beside_others,
        a_period_that_the_looks_miss_is_found_at_the_cap,
        a_large_spaceship_settles_on_a_strip_once_its_debris_has_gone,
        only_the_live_states_of_life_history_count,
        a_boundary_cell_still_acts_on_live_ones,
        a_pattern_is_identified_on_its_own_grid,
        a_hexagonal_code_is_the_same_in_all_twelve_orientations,
        a_code_under_b0_reads_back,
        guns_puffers_and_rakes_are_told_apart,
        bystanders_do_not_change_the_kind_of_growth,
        an_obstacle_in_the_way_ends_a_spaceship_or_a_stream,
        a_spaceship_lasts_until_the_board_differs_from_the_plane,
        an_object_is_whole_across_any_seam,
        a_period_is_that_of_the_true_cells,
        an_agar_has_one_code_wherever_it_lies,
        generations_has_catagolues_codes,
        every_code_opens_as_its_object,
    )
}

/// A glider between two pentadecathlons.
const SHUTTLE: &str = "xp60_vtvz757zac4zzzy0vtvzy0757";
const ECOLOGIST: &str = "xq20_7911ax27de6zwsi0120goe4zgggg1022yaa983z34w5";
/// Aidan F. Pierce's, with two engines.
const CORDERSHIP: &str = "xq96_y8573w8aegvzys33zwg8gyvoozsvv0338gy2442cia049uo239e4z037e8x1z08464ogzy011zy3oozyf51guozyd2451032";
const GLIDER: &str = "xq4_153";

fn pattern(text: &str) -> Pattern {
    Pattern::named(text).or_else(|_| text.parse()).unwrap()
}

fn together(parts: &[(&str, i64, i64)]) -> Pattern {
    let placed = parts.iter().map(|&(text, x, y)| pattern(text).moved(x, y).unwrap());
    Pattern::from_cells(placed.flat_map(|part| part.cells().collect::<Vec<_>>())).unwrap()
}

fn board(pattern: &Pattern) -> Simulation {
    Simulation::from_pattern(pattern, &Options::new()).unwrap()
}

fn after(pattern: &Pattern, generations: u128) -> Pattern {
    let mut board = board(pattern);
    board.advance(generations).unwrap();
    board.to_pattern().unwrap()
}

/// The first generation of the cycle, the period, and the number of spaceships.
fn settle(pattern: &Pattern, cap: u128) -> Option<(u128, u128, u64)> {
    let mut board = board(pattern);
    let found = board.run_until_stable(cap).unwrap()?;
    assert_eq!(board.to_pattern().unwrap(), after(pattern, found.generation));
    Some((found.generation, found.period, found.spaceships))
}

fn census(pattern: &Pattern) -> Census {
    let census = board(pattern).census(100_000).unwrap();
    assert_eq!((census.unclassified, census.unsettled), (0, 0), "{census:?}");
    census
}

fn code(pattern: &Pattern) -> Option<String> {
    pattern.identify(1000).unwrap().map(|object| object.apgcode().into())
}

fn whatever_comes_back_has_settled_and_is_one_object() {
    for (name, wanted) in [(SHUTTLE, (0, 60, 0)), (ECOLOGIST, (0, 1, 1)), (CORDERSHIP, (0, 1, 1))] {
        for phase in [0, 7, 13] {
            let object = Pattern::from_cells(after(&pattern(name), phase).cells()).unwrap();
            assert_eq!(settle(&object, 1_000_000), Some(wanted), "{name} at {phase}");
            assert_eq!(census(&object).ranking(), [(name, 1)], "{name} at {phase}");
        }
    }
    assert_eq!(settle(&pattern(CORDERSHIP), 1440), Some((0, 1, 1)));
}

fn hard_objects_settle_beside_others() {
    // A glider's code has it fly up and to the right.
    let leaving = together(&[(SHUTTLE, 0, 0), (GLIDER, 90, -90), (GLIDER, 130, -130)]);
    assert_eq!(settle(&leaving, 50_000), Some((0, 60, 2)));
    assert_eq!(census(&leaving).ranking(), [(GLIDER, 2), (SHUTTLE, 1)]);

    let passing = together(&[(CORDERSHIP, 0, 0), ("xs4_33", 500, 20), ("blinker", 20, -500)]);
    assert_eq!(settle(&passing, 50_000), Some((0, 2, 1)));
    assert_eq!(census(&passing).ranking(), [("xp2_7", 1), (CORDERSHIP, 1), ("xs4_33", 1)]);

    let doomed = together(&[(SHUTTLE, 0, 0), (GLIDER, -3000, 3000)]);
    assert!(settle(&doomed, 100_000).unwrap().0 > 11_000);

    for grid in ["P60,70", "T60,70"] {
        let options = Options::new().rule(format!("Life:{grid}").parse::<Rule>().unwrap());
        let mut board = Simulation::from_pattern(&pattern(SHUTTLE), &options).unwrap();
        assert_eq!(board.census(10_000).unwrap().ranking(), [(SHUTTLE, 1)], "{grid}");
    }
}

/// An electron takes 1,009 generations round this loop, and that is a prime.
fn a_period_that_the_looks_miss_is_found_at_the_cap() {
    let (length, rule) = (502, "WireWorld".parse::<Rule>().unwrap());
    let sides = (1..=length).flat_map(|x| [(x, 0), (x, 3)]);
    let ends = [(0, 1), (0, 2), (length + 1, 0), (length + 2, 1), (length + 1, 2)];
    let state =
        |cell| [(5, 0), (4, 0)].iter().position(|&it| it == cell).map_or(3, |at| at as u8 + 1);
    let cells = sides.chain(ends).map(|(x, y)| (Point::new(x, y), state((x, y))));
    let ring = Pattern::from_cells_with_states(rule, cells).unwrap();
    assert_eq!(ring.identify(2000).unwrap().unwrap().period(), 1009);
    let on_a_board = ring.moved(-250, 0).unwrap().with_rule("WireWorld:P520,10".parse().unwrap());
    assert_eq!(settle(&on_a_board.unwrap(), 40_000), Some((0, 1009, 0)));
}

fn a_large_spaceship_settles_on_a_strip_once_its_debris_has_gone() {
    let with_debris = together(&[(ECOLOGIST, 0, 0), ("6bo$2o$bo3b3o!", -80, -80)]);
    let [dx, _] = pattern(ECOLOGIST).identify(20).unwrap().unwrap().displacement();
    let strip = if dx == 0 { "Life:P300,0" } else { "Life:P0,300" };
    let with_debris = with_debris.with_rule(strip.parse().unwrap()).unwrap();
    assert_eq!(settle(&with_debris, 5000), Some((130, 1, 1)));
    assert_eq!(census(&with_debris).ranking(), [(ECOLOGIST, 1)]);
}

fn history(cells: &str) -> Pattern {
    pattern(&format!("x = 0, y = 0, rule = LifeHistory\n{cells}"))
}

fn only_the_live_states_of_life_history_count() {
    for (cells, wanted, stability) in [
        ("ACE2$5D!", "xp2_7", (0, 2, 0)),
        (".C$B.A$3A!", GLIDER, (0, 1, 1)),
        (".C$B.A$3A9$F!", GLIDER, (0, 1, 1)),
    ] {
        assert_eq!(code(&history(cells)).as_deref(), Some(wanted), "{cells}");
        assert_eq!(census(&history(cells)).ranking(), [(wanted, 1)], "{cells}");
        assert_eq!(settle(&history(cells), 10_000), Some(stability), "{cells}");
    }
    assert_eq!(settle(&history(".2A$2A$.A!"), 10_000), Some((1103, 2, 6)));
    let soups = |rule| Folder::new().report(&format!("census --soup 12 --soups 5 --rule {rule}"));
    assert_eq!(soups("LifeHistory")["objects"], soups("Life")["objects"]);
}

fn a_boundary_cell_still_acts_on_live_ones() {
    let touching = history("2A$2A$.F!");
    assert_eq!((code(&touching), census(&touching).objects.len()), (None, 0));
}

fn a_pattern_is_identified_on_its_own_grid() {
    let folder = Folder::new();
    folder.write("line.rle", "6o!");
    folder.write("agar.rle", "x = 6, y = 1, rule = B3/S23:T6,2\n6o!");
    for (arguments, kind, period) in [
        ("line.rle", "none", None),
        ("agar.rle", "still life", Some(1)),
        ("agar.rle --rule B38/S23", "still life", Some(1)),
        ("line.rle --rule Life:T6,2", "still life", Some(1)),
        ("line.rle --rule Life:T0,2", "none", None),
        ("blinker --rule Life:P3,3", "oscillator", Some(2)),
        ("blinker --rule Life:P3,1", "none", None),
        ("glider.rle --rule Life:T20,20", "spaceship", Some(4)),
        ("glider.rle --rule Life:T1000000,1000000", "spaceship", Some(4)),
    ] {
        let report = folder.report(&format!("identify {arguments} -g 100"));
        assert_eq!(
            (&report["kind"], &report["period"]),
            (&json!(kind), &json!(period)),
            "{arguments}"
        );
    }
    for (cells, wanted) in
        [("o8bo9$o8bo!", "xs4_33"), ("2o7bo!", "xp2_7"), ("2o7bo8$o$bo!", "xq4_153")]
    {
        let across_the_seams = pattern(&format!("x = 10, y = 10, rule = B3/S23:T10,10\n{cells}"));
        assert_eq!(code(&across_the_seams).as_deref(), Some(wanted));
    }
}

fn a_hexagonal_code_is_the_same_in_all_twelve_orientations() {
    let rule: Rule = "B2/S34H".parse().unwrap();
    let seeds = (1..1 << 9).map(|bits: u32| (0..9).filter(move |bit| bits >> bit & 1 == 1));
    let of_points = |points: &[(i64, i64)]| {
        let cells = points.iter().map(|&(x, y)| (Point::new(x, y), 1));
        Pattern::from_cells_with_states(rule.clone(), cells).unwrap()
    };
    let mut codes = std::collections::BTreeSet::new();
    for seed in seeds {
        let mut points: Vec<(i64, i64)> = seed.map(|bit| (bit % 3, bit / 3)).collect();
        let Some(object) = of_points(&points).identify(12).unwrap() else { continue };
        if !codes.insert(object.apgcode().to_owned()) {
            continue;
        }
        let counted = census(&of_points(&points));
        for turn in 1..12 {
            let next = |(x, y)| if turn == 6 { (y, x) } else { (x - y, x) };
            points = points.into_iter().map(next).collect();
            assert_eq!(code(&of_points(&points)).as_deref(), Some(object.apgcode()), "{points:?}");
            assert_eq!(census(&of_points(&points)), counted, "{points:?}");
        }
    }
    assert!(codes.len() >= 4, "{codes:?}");
}

fn a_code_under_b0_reads_back() {
    let rule: Rule = "B01258/S0137".parse().unwrap();
    let even = pattern("o4bo$2b2o$b4o$b4o$2b2o$o4bo!").with_rule(rule.clone()).unwrap();
    let wanted = code(&even).unwrap();
    assert_eq!(code(&after(&even, 1)).as_ref(), Some(&wanted));
    assert_eq!(code(&pattern(&wanted).with_rule(rule.clone()).unwrap()), Some(wanted));
    for counted in census(&after(&even, 1)).objects.into_keys() {
        assert_eq!(code(&pattern(&counted).with_rule(rule.clone()).unwrap()), Some(counted));
    }
}

fn guns_puffers_and_rakes_are_told_apart() {
    // Bill Gosper's puffer is a B-heptomino between two lightweight spaceships.
    let puffer = "3bo$4bo$o3bo$b4o4$o$b2o$2bo$2bo$bo3$3bo$4bo$o3bo$b4o!";
    let space_rake = "11b2o5b4o$9b2ob2o3bo3bo$9b4o8bo$10b2o5bo2bo2$8bo$7b2o8b2o$6bo9bo2bo$\
        7b5o4bo2bo$8b4o3b2ob2o$11bo4b2o4$18b4o$o2bo13bo3bo$4bo16bo$o3bo12bo2bo$b4o!";
    let with_far_debris = together(&[("gosper-gun", 0, 0), ("pulsar", -90, 0), (GLIDER, 90, -90)]);
    for (pattern, generations, wanted) in [
        (with_far_debris, 1000, Some("gun of period 30")),
        // Its population repeats its gain twice in a period.
        (pattern("simkin-glider-gun"), 2000, Some("gun of period 120")),
        (pattern(puffer), 10_000, Some("puffer of period 140, c/2 orthogonal")),
        (pattern(space_rake), 500, Some("rake of period 20, c/2 orthogonal")),
        (pattern("max"), 300, None),
        (pattern("r-pentomino"), 2000, None),
    ] {
        let found = match pattern.behaviour(generations).unwrap() {
            Behaviour::Growing(growth) => Some(growth.to_string()),
            _ => None,
        };
        assert_eq!(found.as_deref(), wanted);
    }
    let folder = Folder::new();
    let gun = folder.report("identify gosper-gun -g 500");
    let growth = json!({
        "kind": "gun", "rate": "linear", "power": 1.0, "period": 30, "displacement": [0, 0], "speed": null
    });
    assert_eq!((&gun["kind"], &gun["growth"]), (&json!("none"), &growth));
    assert!(folder.report("identify glider")["growth"].is_null());
}

fn growth(pattern: &Pattern) -> Option<String> {
    let Behaviour::Growing(growth) = pattern.behaviour(1200).unwrap() else { return None };
    Some(growth.to_string())
}

fn bystanders_do_not_change_the_kind_of_growth() {
    // Robert Wainwright's blinker puffer flies to the left.
    let puffer = "3bo$bo3bo$o$o4bo$5o4$b2o$2ob3o$b4o$2b2o2$5b2o$3bo4bo$2bo$2bo5bo$2b6o!";
    let pentadecathlon = "2bo4bo$2ob4ob2o$2bo4bo!";
    for (parts, wanted) in [
        ([(puffer, 0, 0), (pentadecathlon, 0, 60)], "puffer of period 8, c/2 orthogonal"),
        ([(puffer, 0, 0), (ECOLOGIST, -200, -200)], "puffer of period 8, c/2 orthogonal"),
        ([(puffer, 0, 0), (SHUTTLE, 90, 90)], "puffer of period 8, c/2 orthogonal"),
        ([("gosper-gun", 0, 0), ("3o$3o$3o$3b3o$3b3o$3b3o!", -50, 0)], "gun of period 30"),
        ([("gosper-gun", 0, 0), ("lwss", -50, 0)], "gun of period 30"),
    ] {
        assert_eq!(growth(&together(&parts)).as_deref(), Some(wanted), "{parts:?}");
    }
}

fn an_obstacle_in_the_way_ends_a_spaceship_or_a_stream() {
    let wall = |x: i64, y: i64, rule: &str| {
        let state = if rule.contains("Investigator") { 3 } else { 6 };
        let cells = (-9..9).flat_map(|dx| [0, 1].map(|dy| (Point::new(x + dx, y + dy), state)));
        Pattern::from_cells_with_states(rule.parse().unwrap(), cells).unwrap()
    };
    let glider = pattern("bo$2bo$3o!");
    for rule in ["LifeHistory", "LifeSuper", "LifeInvestigator"] {
        let doomed = wall(50_000, 50_000, rule).union(&glider).unwrap();
        assert_eq!(code(&doomed), None, "{rule}");
    }
    // A wall behind the glider is in its way only on a torus.
    for (rule, wanted) in [("LifeHistory", Some(GLIDER)), ("LifeHistory:T90,90", None)] {
        assert_eq!(
            code(&wall(-20, -20, rule).union(&glider).unwrap()).as_deref(),
            wanted,
            "{rule}"
        );
    }
    let gun = together(&[("gosper-gun", 0, 0)]);
    let corner = gun.bounds().unwrap();
    let stopped = wall(corner.x + 54, corner.y + 40, "LifeHistory").union(&gun).unwrap();
    assert_eq!(growth(&stopped), None);
}

fn a_spaceship_lasts_until_the_board_differs_from_the_plane() {
    let grids =
        ["P20,26", "P0,21", "P23,0", "T13,17", "T14+3,15", "K14*,15", "C16,16", "C15,21", "S15"];
    let ships = prop::sample::select(vec!["bo$2bo$3o!", "3o$2bo$bo!", "o2bo$4bo$o3bo$b4o!"]);
    for_all(
        80,
        (prop::sample::select(grids.to_vec()), ships, -4..0_i64, -4..0_i64),
        |(grid, ship, x, y)| {
            let free = together(&[(ship, x, y)]);
            let bound = free.clone().with_rule(format!("Life:{grid}").parse().unwrap()).unwrap();
            let object = bound.identify(100).unwrap().unwrap();
            let (mut free, mut bound) = (board(&free), board(&bound));
            let differs = (1..1500).find(|_| {
                free.advance(1).and_then(|()| bound.advance(1)).unwrap();
                free.population().unwrap() != bound.population().unwrap()
            });
            assert_eq!(object.lasts_until(), differs.map(|first| first - 1));
        },
    );
    let folder = Folder::new();
    for (arguments, wanted) in [
        ("glider.rle --rule Life:P30,30", json!(52)),
        ("glider.rle --rule Life:P2000000000,2000000000", json!(3_999_999_992_u64)),
        ("glider.rle --rule Life:K1000001,1000000*", json!(null)),
        ("glider.rle", json!(null)),
        ("xs4_33 --rule Life:P2,2", json!(null)),
        ("gosper-gun -g 500 --rule Life:P100,100", json!(199)),
    ] {
        assert_eq!(
            folder.report(&format!("identify {arguments}"))["lasts_until"],
            wanted,
            "{arguments}"
        );
    }
}

fn an_object_is_whole_across_any_seam() {
    for grid in ["T12+5,12", "K12*,12", "C30,12"] {
        let glider =
            pattern("bo$2bo$3o!").with_rule(format!("Life:{grid}").parse().unwrap()).unwrap();
        for generations in 12..28 {
            assert_eq!(
                code(&after(&glider, generations)).as_deref(),
                Some(GLIDER),
                "{grid} {generations}"
            );
        }
    }
}

fn a_period_is_that_of_the_true_cells() {
    let pulsar = "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401";
    for (cells, rule, wanted, period) in [
        ("xs4_33", "B3/S23|B36/S23", "xs4_33", 1),
        ("xs4_33", "B3/S23|B36/S23:T9,9", "xs4_33", 1),
        ("xp2_7", "B3/S23|B36/S23", "xp2_7", 2),
        (pulsar, "B3/S23|B38/S23", pulsar, 3),
        ("xs4_33", "B01245/S0125", "xp2_33", 2),
        ("xs4_33", "B01245/S0125:P9,9", "xp2_33", 2),
    ] {
        let object = Pattern::from_apgcode(cells, &rule.parse().unwrap()).unwrap();
        assert_eq!(code(&object).as_deref(), Some(wanted), "{rule}");
        assert_eq!(census(&object).ranking(), [(wanted, 1)], "{rule}");
        assert_eq!(settle(&object, 10_000), Some((0, period, 0)), "{rule}");
    }
}

fn an_agar_has_one_code_wherever_it_lies() {
    let on_a_torus = |cells| pattern(&format!("x = 6, y = 12, rule = B3/S23:T6,12\n{cells}"));
    // These stripes are the same but for a shift.
    let stripes = ["6o2$6o2$6o2$6o2$6o2$6o!", "$6o2$6o2$6o2$6o2$6o2$6o!"].map(on_a_torus);
    let wanted = code(&stripes[0]).unwrap();
    for agar in &stripes {
        assert_eq!(code(agar).as_ref(), Some(&wanted));
    }
    // No code can say that these cells lean on the top edge.
    let leaning = pattern("x = 9, y = 9, rule = B3/S23:P9,9\nb2o$o2bo$4o!").identify(9).unwrap();
    assert!(leaning.is_none_or(|object| object.apgcode().is_empty()));
}

/// The codes are those that lifelib 2.5.6 gives.
fn generations_has_catagolues_codes() {
    let folder = Folder::new();
    for (rule, cells, wanted) in
        [("/2/3", "2.BA$2.BA$BA!", "xq1_114_228"), ("345/2/4", "CBA$CBA!", "xq1_11_66_22")]
    {
        folder.write("ship.rle", format!("x = 0, y = 0, rule = {rule}\n{cells}"));
        folder.write("code.txt", wanted);
        for source in ["ship.rle", "code.txt", wanted] {
            assert_eq!(
                folder.report(&format!("identify {source} --rule {rule}"))["apgcode"],
                wanted
            );
        }
    }
    folder.refuses("identify xq1_11_66_22", "give the code's own rule");
    for code in ["yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "zz_LINEAR", "ov_p30"] {
        folder.refuses(&format!("identify {code}"), "spells no cells");
    }
}

fn every_code_opens_as_its_object() {
    let spellings = [
        "Life",
        "B2/S34H",
        "B2-a/S12",
        "B3/S23|B36/S23",
        "B01245/S0125",
        "B0123478/S01234678",
        "B013468/S0124",
        "345/2/4",
        "2345/3/7",
        "23/3/40",
        "R2,C4,S5-11,B7-9",
        "R2,C2,S5-9,B7-8",
        "R1,C2,S2-4,B4-5,NL",
        "LifeHistory",
        "LifeSuper",
        "LifeInvestigator",
        "WireWorld",
        "JvN29",
    ];
    let rules = spellings.map(|rule| rule.parse::<Rule>().unwrap());
    let mut opened = 0;
    for rule in rules.into_iter().chain([Rule::read(EMBERS.as_bytes()).unwrap()]) {
        let mut codes = std::collections::BTreeSet::new();
        for seed in 0..6 {
            let soup = Soup::default().seeded(seed).within(Size::new(9, 9).unwrap());
            let mut board =
                Simulation::from_soup(&soup, &Options::new().rule(rule.clone())).unwrap();
            codes.extend(board.census(60).unwrap().objects.into_keys());
        }
        for wanted in codes {
            let object = Pattern::from_apgcode(&wanted, &rule).unwrap();
            assert_eq!(code(&object).as_ref(), Some(&wanted), "{rule}");
            opened += 1;
        }
    }
    assert!(opened > 60, "{opened}");
}
