//! What the rules beyond Life mean: rule tables, Wolfram's rules, alternating rules and wide rules with B0.
//! Each is held against a plainer account of it. `families.rs` holds the engines against each other.

use crate::drawn_table::{DrawnTable, drawn_tables};
use crate::folder::Folder;
use crate::needs::{ADAPTER, NOTHING};
use crate::support::{EMBERS, assert_same_cells, for_all, running, scatter, setup, start};
use cellwright::{EngineKind, Options, Pattern, Point, Rect, Rule, Simulation};
use serde_json::json;

pub fn tests() -> Vec<libtest_mimic::Trial> {
    let mut tests = crate::tests!(NOTHING =>
        a_drawn_table_gives_its_first_match,
        host_engines_run_a_table_of_several_walks,
        wolframs_rule_90_draws_pascals_triangle,
        alternating_rules_take_turns,
        a_wide_rule_with_b0_is_stored_against_its_background,
        the_live_cells_of_a_suffixed_rule_follow_the_plain_one,
        objects_are_found_in_tables_and_suffixed_rules,
    );
    tests.extend(crate::tests!(ADAPTER => gpu_runs_a_table_of_several_walks));
    tests
}

fn scattered(engine: EngineKind, rule: &str, side: u64, density: f64) -> Simulation {
    let mut simulation = setup(&running(engine, rule)).start_empty().unwrap();
    scatter(&mut simulation, Rect::new(0, 0, side, side), density, 1);
    simulation
}

fn after(generations: u128, simulation: &mut Simulation) -> Pattern {
    simulation.advance(generations).unwrap();
    simulation.to_pattern().unwrap()
}

fn assert_first_match(engine: EngineKind, table: &DrawnTable) {
    let mut simulation = scattered(engine, &format!("{table:?}"), 20, 0.7);
    let [before, next] = [0, 1].map(|generations| after(generations, &mut simulation));
    for (x, y) in (-2..22).flat_map(|y| (-2..22).map(move |x| (x, y))) {
        let wanted = table.next_state(|dx, dy| before.state(Point::new(x + dx, y + dy)));
        assert_eq!(next.state(Point::new(x, y)), wanted, "{engine} at {x},{y}");
    }
}

fn a_drawn_table_gives_its_first_match() {
    for_all(400, drawn_tables(), |table| assert_first_match(EngineKind::Cpu, &table));
}

fn host_engines_run_a_table_of_several_walks() {
    for engine in [EngineKind::Cpu, EngineKind::Sparse, EngineKind::HashLife] {
        assert_first_match(engine, &DrawnTable::too_intricate_for_one_walk());
    }
}

fn gpu_runs_a_table_of_several_walks() {
    assert_first_match(EngineKind::Gpu, &DrawnTable::too_intricate_for_one_walk());
}

fn wolframs_rule_90_draws_pascals_triangle() {
    // A binomial coefficient is odd if the lower number's bits are among the upper one's.
    let odd = (0..=40)
        .flat_map(|n| (0..=n).filter(move |k| k & n == *k).map(move |k| Point::new(2 * k - n, n)));
    let drawn = after(40, &mut start("x=1,y=1,rule=W90\no!", &Options::new()));
    assert_same_cells(&drawn, &Pattern::from_cells(odd).unwrap());
    // Rule 2 asks for the north-east neighbour alone, so it tells left from right.
    assert_eq!(
        after(9, &mut start("x=1,y=1,rule=W2\no!", &Options::new())).state(Point::new(-9, 9)),
        1
    );
}

fn alternating_rules_take_turns() {
    for rules in [["B3/S23", "B2-a/S12"], ["34/3/4", "/2/4"], ["R2,C2,S5-9,B7-8", "R2,C2,S3-6,B4"]]
    {
        let mut both = scattered(EngineKind::Cpu, &rules.join("|"), 30, 0.4);
        let mut cells = after(0, &mut both);
        for rule in rules.into_iter().cycle().take(5) {
            let options = running(EngineKind::Reference, rule);
            cells = after(1, &mut setup(&options).start_pattern(&cells).unwrap());
        }
        assert_same_cells(&after(5, &mut both), &cells);
    }
}

fn a_wide_rule_with_b0_is_stored_against_its_background() {
    let mut glider = start("x=3,y=3,rule=R2,C2,S2-3,11,B0-4,NN\nbo$2bo$3o!", &Options::new());
    assert_eq!([(); 2].map(|()| after(1, &mut glider).population()), [2, 10]);
    // At range 1 these are the rules of the same counts, with and without survival among all neighbours.
    for pair in [["R1,C2,S1,B0-1,7", "B017/S1"], ["R1,C2,S3-4,6-8,B0-4,7-8", "B0123478/S34678"]] {
        let [mut wide, mut narrow] = pair.map(|rule| scattered(EngineKind::Cpu, rule, 20, 0.4));
        for _ in 0..5 {
            assert_same_cells(&after(1, &mut wide), &after(1, &mut narrow));
        }
    }
}

fn the_live_cells_of_a_suffixed_rule_follow_the_plain_one() {
    for base in ["B3/S23", "B2-a/S12", "B2/S34H", "B13/S012V"] {
        let mut plain = scattered(EngineKind::Cpu, base, 30, 0.4);
        let [soup, wanted] = [0, 20].map(|generations| after(generations, &mut plain));
        for suffix in ["History", "Super", "Investigator"] {
            let options = running(EngineKind::Cpu, &format!("{base}{suffix}"));
            let ended = after(20, &mut setup(&options).start_pattern(&soup).unwrap());
            assert_same_cells(
                &ended.converted_to(base.parse::<Rule>().unwrap()).unwrap().0,
                &wanted,
            );
        }
    }
}

fn objects_are_found_in_tables_and_suffixed_rules() {
    let folder = Folder::new();
    folder.write("Embers.rule", EMBERS);
    folder.write("fire.rle", "x=9,y=1,rule=Embers\nB8A!");
    let settled = folder.report("run fire.rle --until-stable");
    assert_eq!([&settled["stable_at"], &settled["period"]], [9, 1]);
    for rule in ["LifeSuper", "LifeInvestigator", "B36/S23History"] {
        assert_eq!(folder.report(&format!("identify glider --rule {rule}"))["apgcode"], "xq4_153");
    }
    let objects = |rule| folder.report(&format!("census r.rle --rule {rule}"))["objects"].take();
    assert_eq!(
        [objects("LifeSuper"), objects("LifeInvestigator")],
        [(); 2].map(|()| objects("Life"))
    );
    // A cell is born beside one other, across the edge that joins two triangles or two rows of them. So a
    // lone cell hops to and fro, though its shape is the same in every generation.
    folder.write("hop.rle", "x=1,y=1,rule=R1,C2,S,B1,N@40L\no!");
    let hop = folder.report("identify hop.rle");
    assert_eq!([&hop["kind"], &hop["period"]], [&json!("oscillator"), &json!(2)]);
}
