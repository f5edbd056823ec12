//! The figures of objects, growth that is not linear, and going backwards.

use crate::needs::NOTHING;
use cellwright::{Behaviour, Facts, NonlinearKind, Options, Pattern, Point, Rule};
use std::collections::BTreeMap;

pub fn tests() -> Vec<libtest_mimic::Trial> {
    crate::tests!(NOTHING =>
        objects_have_the_figures_of_lifewiki,
        each_cell_has_its_own_period,
        an_object_works_in_all_of_its_rules_and_in_no_others,
        each_symmetry_has_its_name,
        faster_growth_is_named,
        what_comes_back_can_go_backwards,
    )
}

fn facts_of(pattern: &Pattern) -> Facts {
    pattern.identify(1000).unwrap().unwrap().facts().clone()
}

fn named(name: &str) -> Pattern {
    Pattern::named(name).unwrap()
}

fn advanced(pattern: &Pattern, generations: u128) -> Pattern {
    pattern.advanced(generations, &Options::new()).unwrap()
}

fn objects_have_the_figures_of_lifewiki() {
    for (name, heat, populations, cells, modulus, longest_side) in [
        ("block", 0.0, [4, 4], Some((0, 4)), 1, 2),
        ("blinker", 4.0, [3, 3], Some((4, 1)), 1, 3),
        ("pulsar", 128.0 / 3.0, [48, 72], Some((64, 24)), 3, 15),
        ("pentadecathlon", 22.4, [12, 40], Some((80, 0)), 15, 16),
        ("glider", 4.0, [5, 5], None, 2, 3),
        ("lwss", 11.0, [9, 12], None, 2, 5),
    ] {
        for age in 0..3 {
            let it = facts_of(&advanced(&named(name), age));
            assert_eq!(
                (it.heat, [it.min_population, it.max_population]),
                (heat, populations),
                "{name}"
            );
            assert_eq!((it.rotor.zip(it.stator), it.modulus), (cells, Some(modulus)), "{name}");
            assert_eq!(
                it.volatility,
                cells.map(|(rotor, stator)| rotor as f64 / (rotor + stator) as f64)
            );
            assert_eq!(it.bounding_box.into_iter().max(), Some(longest_side), "{name}");
        }
    }
}

fn each_cell_has_its_own_period() {
    let parts = [("pulsar", 0), ("blinker", 30), ("figure-eight", 50), ("block", 80)];
    let all = parts.iter().fold(Pattern::default(), |all, &(name, x)| {
        all.union(&named(name).moved(x, 0).unwrap()).unwrap()
    });
    let phases: Vec<_> = (0..24).map(|age| advanced(&all, age)).collect();
    let period_of = |cell: Point| {
        (1..=24).find(|lag| {
            (0..24).all(|age| phases[age].state(cell) == phases[(age + lag) % 24].state(cell))
        })
    };
    let cells = phases.iter().flat_map(Pattern::cells);
    let wanted: BTreeMap<_, _> =
        cells.map(|cell| ((cell.y, cell.x), period_of(cell).unwrap() as u64)).collect();
    let facts = facts_of(&all);
    assert!(facts.cell_periods.iter().map(|(_, period)| period).eq(wanted.values()));
    assert_eq!(
        (facts.strict_volatility, facts_of(&named("blinker")).strict_volatility),
        (Some(0.0), Some(0.8))
    );
}

fn an_object_works_in_all_of_its_rules_and_in_no_others() {
    let glider = facts_of(&named("glider"));
    assert_eq!(glider.min_rule.unwrap(), "B3aijn/S2ae3jnr");
    assert_eq!(glider.max_rule.unwrap(), "B2ikn34-r5-n678/S0234-k5678");
    for (code, rule) in [("xq4_6frc", "Life"), ("xq1_11_66_22", "345/2/4"), ("xp2_3", "B2/S34H")] {
        let object = Pattern::from_apgcode(code, &rule.parse().unwrap()).unwrap();
        let facts = facts_of(&object);
        for end in [&facts.min_rule, &facts.max_rule] {
            let end: Rule = end.as_ref().unwrap().parse().unwrap();
            assert_eq!(facts_of(&object.clone().with_rule(end).unwrap()), facts, "{code}");
        }
    }
    for text in [
        "x = 2, y = 2, rule = B3/S23|B36/S23\n2o$2o!",
        "x = 2, y = 2, rule = WireWorld\n2C$2C!",
        "x = 4, y = 2, rule = B3/S23:T4,2\n4o!",
    ] {
        assert_eq!(facts_of(&text.parse().unwrap()).min_rule, None, "{text}");
    }
}

fn each_symmetry_has_its_name() {
    // Nothing changes in this rule, so any soup is a still life.
    let frozen: Rule = "B/S012345678".parse().unwrap();
    for name in
        "C1 C2_1 C2_2 C2_4 C4_1 C4_4 D2_+1 D2_+2 D2_x D4_+1 D4_+2 D4_+4 D4_x1 D4_x4 D8_1 D8_4"
            .split(' ')
    {
        let soup = named(&format!("{name}/k_test1/b3s23")).with_rule(frozen.clone()).unwrap();
        for turns in 0..2 {
            assert_eq!(facts_of(&soup.rotated(turns).unwrap()).symmetry, Some(name));
        }
    }
}

fn faster_growth_is_named() {
    let growth = |pattern: Pattern, generations| match pattern.behaviour(generations).unwrap() {
        Behaviour::GrowingNonlinearly(growth) => {
            Some((growth.kind(), growth.period(), growth.power()))
        }
        _ => None,
    };
    assert_eq!(growth(named("max"), 400), Some((NonlinearKind::Spacefiller, Some(4), 2.0)));
    let replicator = "x = 5, y = 5, rule = B36/S23\n2b3o$bo2bo$o3bo$o2bo$3o!".parse().unwrap();
    let (kind, period, power) = growth(replicator, 6144).unwrap();
    assert!(
        (kind, period) == (NonlinearKind::Irregular, None) && (0.4..0.8).contains(&power),
        "{power}"
    );
    // These are still swelling then, and settle later.
    assert_eq!([growth(named("acorn"), 4000), growth(named("r-pentomino"), 800)], [None; 2]);
}

fn what_comes_back_can_go_backwards() {
    let in_two_rules = named("glider").with_rule("B3/S23|B36/S23".parse().unwrap()).unwrap();
    let on_a_torus = "x = 3, y = 3, rule = B3/S23:T8,8\nbo$2bo$3o!".parse().unwrap();
    for pattern in
        [named("copperhead"), named("pulsar"), Pattern::default(), in_two_rules, on_a_torus]
    {
        for generations in [0, 1, 10, 33, 1_000_001] {
            let earlier = pattern.rewound(generations, &Options::new()).unwrap();
            assert!(advanced(&earlier, generations).has_the_cells_of(&pattern));
            assert_eq!(
                advanced(&pattern, generations).rewound(generations, &Options::new()).unwrap(),
                advanced(&pattern, 0)
            );
        }
    }
    assert!(named("acorn").rewound(1, &Options::new()).is_err());
    assert!(named("glider").rewound(u128::MAX, &Options::new()).is_err());
}
