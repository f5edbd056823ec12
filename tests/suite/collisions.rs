//! Collisions, held against objects that are simply run: alone, and together.

use crate::folder::{Folder, finish};
use crate::needs::{ADAPTER, NOTHING};
use cellwright::{CollisionLimits, Collisions, Options, Pattern, Point, Rule};
use rand::prelude::*;
use serde_json::json;
use std::collections::BTreeSet;

pub fn tests() -> Vec<libtest_mimic::Trial> {
    let mut tests = crate::tests!(NOTHING =>
        two_gliders_collide_as_the_lexicon_says,
        every_collision_of_two_objects_is_listed_once,
        collisions_of_more_objects_are_distinct_and_come_from_afar,
        three_gliders_make_a_pentadecathlon,
        shards_and_checkpoints_add_up_to_the_whole,
        the_gallery_draws_the_collisions,
        what_cannot_collide_is_refused,
    );
    tests.extend(crate::tests!(ADAPTER => the_gpu_finds_the_collisions_that_the_cpu_does));
    tests
}

fn advanced(pattern: &Pattern, generations: u128) -> Pattern {
    pattern.advanced(generations, &Options::new()).unwrap()
}

fn together(objects: &[Pattern]) -> Pattern {
    objects[1..].iter().fold(objects[0].clone(), |all, one| all.union(one).unwrap())
}

fn orientations(pattern: &Pattern) -> Vec<Pattern> {
    let turns = (0..4).map(|turns| pattern.rotated(turns).unwrap());
    turns.flat_map(|it| [it.flipped_left_right().unwrap(), it]).collect()
}

/// Cells that are the same for all turns, reflections and places of a pattern.
fn canonical(pattern: &Pattern) -> Vec<(i64, i64, u8)> {
    let listed = |turned: &Pattern| {
        let bounds = turned.bounds().unwrap();
        let cells =
            turned.cells_with_states().map(|(it, state)| (it.x - bounds.x, it.y - bounds.y, state));
        Vec::from_iter(BTreeSet::from_iter(cells))
    };
    orientations(pattern).iter().map(listed).min().unwrap()
}

/// The last cells that the objects have in common with what they would be alone, if they differ soon enough.
fn at_the_impact(mut objects: Vec<Pattern>, generations: usize) -> Option<Pattern> {
    for _ in 0..generations {
        let before = together(&objects);
        objects = objects.iter().map(|object| advanced(object, 1)).collect();
        let (after, population) =
            (advanced(&before, 1), objects.iter().map(Pattern::population).sum());
        if !after.has_the_cells_of(&together(&objects)) || after.population() != population {
            return Some(before);
        }
    }
    None
}

/// Cuts a pattern into the groups of cells that are at most `reach` apart.
fn apart(pattern: &Pattern, reach: i64) -> Vec<Pattern> {
    let (mut loose, mut groups) = (Vec::from_iter(pattern.cells_with_states()), Vec::new());
    while let Some(first) = loose.pop() {
        let (mut group, mut done) = (vec![first], 0);
        while let Some(&(Point { x, y }, _)) = group.get(done) {
            group.extend(
                loose.extract_if(.., |(it, _)| (it.x - x).abs().max((it.y - y).abs()) <= reach),
            );
            done += 1;
        }
        groups.push(Pattern::from_cells_with_states(pattern.rule().clone(), group).unwrap());
    }
    groups
}

/// Each collision at its impact. It must be made of `objects.len()` objects, which can be wound back.
fn listed(
    objects: &[Pattern],
    limits: CollisionLimits,
    reach: i64,
) -> BTreeSet<Vec<(i64, i64, u8)>> {
    let collisions = Collisions::new(objects, limits, &Options::new()).unwrap();
    let mut impacts = BTreeSet::new();
    for entry in collisions.entries() {
        let start = entry.to_pattern().unwrap();
        let parts = apart(&start, reach);
        assert_eq!(parts.len(), objects.len(), "{}", start.to_rle().unwrap());
        let earlier: Vec<_> =
            parts.iter().map(|it| it.rewound(60, &Options::new()).unwrap()).collect();
        assert!(advanced(&together(&earlier), 60).has_the_cells_of(&start));
        let is_new = impacts.insert(canonical(&at_the_impact(parts, 99).unwrap()));
        assert!(is_new, "{}", start.to_rle().unwrap());
    }
    assert_eq!(impacts.len() as u64, collisions.count().unwrap());
    impacts
}

fn object(name: &str, rule: &str) -> Pattern {
    let rule: Rule = rule.parse().unwrap();
    Pattern::named_for(name, &rule).unwrap().with_rule(rule).unwrap()
}

fn every_collision_of_two_objects_is_listed_once() {
    let mut rng = StdRng::seed_from_u64(1);
    for (rule, names) in [
        ("Life", ["glider", "glider"]),
        ("Life", ["glider", "blinker"]),
        ("HighLife", ["lwss", "glider"]),
        ("345/2/4", ["xq1_11_66_22", "xq1_11_66_22"]),
    ] {
        let objects = names.map(|name| object(name, rule));
        let impacts = listed(&objects, CollisionLimits::default(), 2);
        let forms = objects
            .each_ref()
            .map(|it| Vec::from_iter((0..4).flat_map(|age| orientations(&advanced(it, age)))));
        let mut seen = BTreeSet::new();
        for _ in 0..700 {
            let at_random = |forms: &Vec<Pattern>| {
                let placed = forms
                    .choose(&mut rng)
                    .unwrap()
                    .moved(rng.random_range(-4..4), rng.random_range(-4..4));
                placed.unwrap().rewound(64, &Options::new()).unwrap()
            };
            let pair = Vec::from_iter(forms.iter().map(at_random));
            if apart(&together(&pair), 8).len() == 2 {
                seen.extend(at_the_impact(pair, 96).as_ref().map(canonical));
            }
        }
        assert!(
            seen.is_subset(&impacts) && 2 * seen.len() > impacts.len(),
            "{names:?}: {}",
            seen.len()
        );
    }
}

fn collisions_of_more_objects_are_distinct_and_come_from_afar() {
    let limits = |lanes, delay| CollisionLimits::default().lanes(lanes).delay(delay);
    let of = |names: &[&str], limits| {
        listed(&Vec::from_iter(names.iter().map(|it| object(it, "Life"))), limits, 1)
    };
    let (narrow, wide) = (of(&["glider"; 3], limits(0, 8)), of(&["glider"; 3], limits(1, 10)));
    assert!(narrow.len() > 50 && narrow.len() < wide.len() && narrow.is_subset(&wide));
    let in_one_order = of(&["glider", "block", "glider"], limits(3, 12));
    assert!(
        in_one_order.len() > 50
            && in_one_order == of(&["block", "glider", "glider"], limits(3, 12))
    );
    assert!(of(&["glider", "block", "tub", "block"], limits(4, 0)).len() > 100);
}

/// The counts are those of the Life Lexicon's entry "2-glider collision".
fn two_gliders_collide_as_the_lexicon_says() {
    let folder = Folder::new();
    let (report, notes) = folder.succeed("collide glider glider");
    assert_eq!(
        (&report["collisions"], &report["empty"], &*notes),
        (&json!(71), &json!(28), "71 collisions\n")
    );
    for (flags, count) in [("--dies", 28), ("--find block", 6), ("--find xp2_111", 3)] {
        let (status, found, _) =
            finish(&mut folder.command(&format!("collide glider glider {flags}")));
        assert_eq!((status, found.matches('!').count()), (0, count), "{flags}");
    }
}

fn three_gliders_make_a_pentadecathlon() {
    let folder = Folder::new();
    folder.write(
        "found.rle",
        finish(&mut folder.command("collide glider glider glider --delay 0 --find pentadecathlon"))
            .1,
    );
    assert_eq!(folder.read("found.rle").parse::<Pattern>().unwrap().population(), 15);
    assert_eq!(folder.report("census found.rle")["objects"], json!({"xp15_4r4z4r4": 1}));
}

fn the_gpu_finds_the_collisions_that_the_cpu_does() {
    let on = |engine| {
        let mut report = Folder::new().report(&format!("collide glider lwss --engine {engine}"));
        report["rate"].take();
        report["finished_on_cpu"].take();
        report
    };
    assert_eq!(on("gpu"), on("cpu"));
}

fn shards_and_checkpoints_add_up_to_the_whole() {
    let (folder, search) = (Folder::new(), "collide glider glider glider --lanes 2 --dies");
    let found = |flags: &str| finish(&mut folder.command(&format!("{search} {flags}"))).1;
    let (whole, halves) = (found(""), found("--shard 1/2") + &found("--shard 2/2"));
    let sorted = |list: &str| {
        Vec::from_iter(BTreeSet::from_iter(list.split_inclusive("!\n").map(String::from)))
    };
    assert!(
        sorted(&whole).len() > 100
            && whole.len() == halves.len()
            && sorted(&whole) == sorted(&halves)
    );

    let saving = "--checkpoint s.json --checkpoint-every 0.001";
    folder.kill_when(&format!("{search} {saving}"), || !folder.bytes("s.json").is_empty());
    assert_eq!(found("--checkpoint s.json"), whole);
    for (other, cause) in [
        ("glider --lanes 1 --dies", "a search of"),
        ("block --lanes 2 --dies", "a search of"),
        ("glider --lanes 2", "filters"),
    ] {
        folder.refuses(&format!("collide glider glider {other} --checkpoint s.json"), cause);
    }
}

fn the_gallery_draws_the_collisions() {
    let folder = Folder::new();
    for (flags, cells) in [("", 6 * 9), ("--dies", 3 * 9)] {
        assert_eq!(
            finish(&mut folder.command(&format!("collide glider block {flags} --gallery all.png")))
                .0,
            0
        );
        let ([width, _], pixels) = folder.picture("all.png");
        let is_ink = |at: usize| pixels[at] == [30, 34, 40];
        let corners = (width as usize * 48..width as usize * 172)
            .filter(|&at| is_ink(at) && !is_ink(at - 1) && !is_ink(at - width as usize));
        assert_eq!(corners.count(), cells, "{flags}");
    }
}

fn what_cannot_collide_is_refused() {
    for (arguments, cause) in [
        ("glider", "OBJECT"),
        ("block beehive", "none of the objects moves"),
        ("glider r-pentomino", "object 2: in B3/S23 it is no still life"),
        ("glider glider --rule Seeds", "object 1"),
        ("glider glider --rule B3/S23:T40,40", "on the plane"),
        ("glider glider glider glider glider", "about 1.0e12 collisions"),
        ("glider glider glider --lanes 1e18 --delay 1e18", "the limit is 10^10"),
        ("glider glider --find acorn", "is no still life"),
        ("glider glider --dies --json", "--json"),
    ] {
        Folder::new().refuses(&format!("collide {arguments}"), cause);
    }
}
