//! Every family of rules on every finite grid, against the reference.

use crate::needs::{ADAPTER, NOTHING};
use crate::strategies::{
    BLOCK_RULES, GRAPH_RULES, GRIDS, SHAPED_RULES, drawn_block_rules, graph_rules, sizes, suffix,
    tunings, wide_rules,
};
use crate::support::{assert_same_board, counts, for_all, running, scatter, setup};
use cellwright::internal::{Picture, Tuning, Viewport, simd_levels};
use cellwright::{EngineKind, ErrorKind, Point, Rect, Simulation, Soup};
use proptest::prelude::*;
use proptest::sample::select;

pub fn tests() -> Vec<libtest_mimic::Trial> {
    let mut tests = crate::tests!(NOTHING =>
        cpu_runs_every_family_on_every_grid,
        cpu_runs_wide_rules,
        host_engines_run_graphs_on_every_grid,
        host_engines_run_every_wide_neighbourhood,
        cpu_wakes_across_skew_edges_and_at_long_range,
        sparse_runs_every_family_on_every_grid,
        host_engines_edit_and_picture_several_states,
        a_state_beyond_the_rule_is_refused,
    );
    tests.extend(crate::tests!(ADAPTER =>
        gpu_runs_every_family,
        gpu_runs_every_grid,
        gpu_runs_wide_rules,
        gpu_runs_graphs_on_every_grid,
        gpu_runs_every_wide_neighbourhood,
        gpu_edits_and_pictures_several_states,
        the_longest_range_runs_on_both_fast_engines,
    ));
    tests
}

/// The engine under test and its judge, on the same random cells.
fn pair(engines: [EngineKind; 2], rule: &str, tuning: Tuning, seed: u64) -> [Simulation; 2] {
    engines.map(|engine| {
        let mut simulation = setup(&running(engine, rule)).tuning(tuning).start_empty().unwrap();
        let board = simulation.grid().bounds().unwrap();
        scatter(&mut simulation, board, 0.4, seed);
        simulation
    })
}

fn agree([mut tested, mut judge]: [Simulation; 2], steps: &[u128]) {
    for &generations in steps {
        tested.advance(generations).unwrap();
        judge.advance(generations).unwrap();
        assert_same_board(&mut tested, &mut judge);
    }
}

fn check(engine: EngineKind, rule: &str, tuning: Tuning, steps: &[u128]) {
    let seed = rule.bytes().map(u64::from).sum();
    agree(pair([engine, EngineKind::Reference], rule, tuning, seed), steps);
}

fn block_rules() -> impl Strategy<Value = String> {
    prop_oneof![3 => select(&BLOCK_RULES[..]).prop_map(String::from), 1 => drawn_block_rules()]
}

fn grids() -> impl Strategy<Value = String> {
    let sizes =
        sizes().prop_filter("the reference is slow", |(width, height)| width * height < 300_000);
    (select(&GRIDS[..]), sizes).prop_map(|(grid, size)| suffix(grid, size))
}

fn cpu_tunings() -> impl Strategy<Value = Tuning> {
    let levels: Vec<_> = simd_levels().into_iter().map(|(_, level)| level).collect();
    (tunings(), select(levels)).prop_map(|(tuning, level)| Tuning { simd: Some(level), ..tuning })
}

fn wide_rules_on_grids(sizes: impl Strategy<Value = (u64, u64)>) -> impl Strategy<Value = String> {
    (wide_rules(1..11_u64), select(&GRIDS[..9]), sizes).prop_map(
        |((rule, range), grid, (width, height))| {
            rule + &suffix(grid, (width.max(2 * range), height.max(2 * range)))
        },
    )
}

fn wide_sizes() -> impl Strategy<Value = (u64, u64)> {
    prop_oneof![
        (1..40_u64, 1..40_u64),
        (120..140_u64, 250..290_u64),
        (490..520_u64, 1..70_u64),
        (7900..8300_u64, 1..9_u64)
    ]
}

fn cpu_runs_every_family_on_every_grid() {
    for_all(
        200,
        (block_rules(), grids(), cpu_tunings(), 1..12_u128),
        |(rule, grid, tuning, first)| {
            check(EngineKind::Cpu, &(rule + &grid), tuning, &[first, 9]);
        },
    );
}

fn sparse_runs_every_family_on_every_grid() {
    let small = || (1..24_u64, 1..24_u64);
    let narrow = (block_rules(), select(&GRIDS[..]), small());
    let narrow = narrow.prop_map(|(rule, grid, size)| rule + &suffix(grid, size));
    for_all(300, prop_oneof![3 => narrow, 1 => wide_rules_on_grids(small())], |rule| {
        check(EngineKind::Sparse, &rule, Tuning::default(), &[1, 4]);
    });
}

fn gpu_runs_every_family() {
    for (rule, grid) in BLOCK_RULES.into_iter().zip(GRIDS.into_iter().cycle()) {
        let tuning = Tuning { strip_rows: Some(16), ..Tuning::default() };
        check(EngineKind::Gpu, &(rule.to_owned() + &suffix(grid, (141, 50))), tuning, &[1, 9]);
    }
    for_all(10, (block_rules(), grids(), tunings()), |(rule, grid, tuning)| {
        let depth = tuning.depth.unwrap_or(1).min(3);
        check(
            EngineKind::Gpu,
            &(rule + &grid),
            Tuning { depth: Some(depth), ..tuning },
            &[3 * u128::from(depth)],
        );
    });
}

/// Each rule and depth is another shader to compile, and sizes and grids are not.
fn gpu_runs_every_grid() {
    let rules = select(&["B3/S23", "B2/S34H", "MAPWlqlpQ", "/2/3"][..]);
    for_all(150, (rules, grids(), tunings()), |(rule, grid, tuning)| {
        let depth = Some(if rule == "B3/S23" { 8 } else { 2 });
        let tuning = Tuning { depth, kernel: None, never_sleep: true, ..tuning };
        check(
            EngineKind::Gpu,
            &(rule.to_owned() + &grid),
            Tuning { texture_side: tuning.texture_side.map(|side| 2 * side), ..tuning },
            &[8],
        );
    });
}

fn runs_wide_rules(engine: EngineKind, cases: u32) {
    for_all(cases, (wide_rules_on_grids(wide_sizes()), cpu_tunings()), |(rule, tuning)| {
        check(engine, &rule, tuning, &[1, 2]);
    });
    // Lists of counts, and births in empty space.
    for rule in ["R2,C2,S3,5-9,12,B4,7-8:T70,33", "R3,C3,S9-20,B0-2,11-14,NC:P600,40"] {
        check(engine, rule, Tuning::default(), &[5]);
    }
    let void =
        [engine, EngineKind::Reference].map(|engine| running(engine, "R2,C3,S0-20,B0:P1100,20"));
    agree(void.map(|options| setup(&options).start_empty().unwrap()), &[1, 3]);
}

fn cpu_runs_wide_rules() {
    runs_wide_rules(EngineKind::Cpu, 50);
}

fn gpu_runs_wide_rules() {
    runs_wide_rules(EngineKind::Gpu, 30);
}

/// Compares an engine with the reference on the plane. A line in state 1 leads away from the patch, since a rule
/// such as LifeSuper runs as gates where it finds only its lower states.
fn check_on_a_patch(engine: EngineKind, rule: &str) {
    let pair = [engine, EngineKind::Reference].map(|engine| {
        let mut simulation = setup(&running(engine, rule)).start_empty().unwrap();
        scatter(&mut simulation, Rect::new(-21, -14, 40, 30), 0.4, 1);
        simulation.set_cells((0..300).map(|y| Point::new(20, y)), 1).unwrap();
        simulation
    });
    agree(pair, &[1, 11]);
}

fn host_engines_run_graphs_on_every_grid() {
    for_all(80, (graph_rules(), grids(), cpu_tunings()), |(rule, grid, tuning)| {
        check(EngineKind::Cpu, &(rule + &grid), tuning, &[1, 11]);
    });
    for_all(40, (graph_rules(), select(&GRIDS[..])), |(rule, grid)| {
        check(
            EngineKind::Sparse,
            &(rule.clone() + &suffix(grid, (23, 14))),
            Tuning::default(),
            &[4],
        );
        check_on_a_patch(EngineKind::Cpu, &rule);
    });
}

fn gpu_runs_graphs_on_every_grid() {
    for_all(16, (graph_rules(), grids()), |(rule, grid)| {
        check(EngineKind::Gpu, &(rule + &grid), Tuning::default(), &[1, 4]);
    });
    GRAPH_RULES.into_iter().for_each(|rule| check_on_a_patch(EngineKind::Gpu, rule));
}

fn runs_every_wide_neighbourhood(engine: EngineKind, size: (u64, u64)) {
    for (rule, grid) in SHAPED_RULES.into_iter().zip(GRIDS[..9].iter().cycle()) {
        let grids = if rule.ends_with('L') { &GRIDS[..2] } else { &[*grid] };
        for grid in grids {
            check(engine, &(rule.to_owned() + &suffix(grid, size)), Tuning::default(), &[1, 3]);
        }
        check_on_a_patch(engine, rule);
    }
}

fn host_engines_run_every_wide_neighbourhood() {
    runs_every_wide_neighbourhood(EngineKind::Cpu, (602, 42));
    runs_every_wide_neighbourhood(EngineKind::Sparse, (22, 18));
}

fn gpu_runs_every_wide_neighbourhood() {
    runs_every_wide_neighbourhood(EngineKind::Gpu, (150, 42));
}

/// The reference would take hours, so the engines judge each other, and a lone cell's light judges both.
fn the_longest_range_runs_on_both_fast_engines() {
    let soup = Soup::with_density(0.5).unwrap().seeded(1);
    for rule in [
        "R500,C0,M1,S500000..501000,B500500..502000,NM:T1300,1100",
        "R140,C3,M0,S19500..19800,B19600..19750,NN:K290*,280",
    ] {
        let [mut first, mut second] = [EngineKind::Gpu, EngineKind::Cpu]
            .map(|engine| setup(&running(engine, rule)).start_soup(&soup).unwrap());
        first.advance(1).unwrap();
        second.advance(1).unwrap();
        assert_same_board(&mut first, &mut second);
        assert!(
            (1000..first.grid().size().unwrap().area() - 1000)
                .contains(&first.population().unwrap())
        );
    }
    for engine in [EngineKind::Gpu, EngineKind::Cpu] {
        let mut light = setup(&running(engine, "R500,C2,S,B1:P2100,1100")).start_empty().unwrap();
        light.set_cells([Point::new(3, -7)], 1).unwrap();
        light.advance(1).unwrap();
        let summary = light.summary().unwrap();
        assert_eq!(
            (summary.population(), summary.bounds()),
            (1001 * 1001 - 1, Some(Rect::new(-497, -507, 1001, 1001)))
        );
    }
}

/// A small soup at a random place, often an edge, of a board that is otherwise asleep.
fn cpu_wakes_across_skew_edges_and_at_long_range() {
    let rules = select(
        &[("B34/S34", 11), ("/2/3", 11), ("B017/S1", 11), ("R3,C0,M1,S2..20,B2..9,NN", 9)][..],
    );
    let place = || prop_oneof![0..12_i64, -24..-12_i64, 240..260_i64, 480..500_i64];
    for_all(
        150,
        (rules, any::<prop::sample::Index>(), [place(), place()]),
        |((rule, grids), grid, [x, y])| {
            let rule = rule.to_owned() + &suffix(GRIDS[grid.index(grids)], (1100, 790));
            let pair = [EngineKind::Cpu, EngineKind::Sparse].map(|engine| {
                let mut simulation = setup(&running(engine, &rule)).start_empty().unwrap();
                let board = simulation.grid().bounds().unwrap();
                let corner = (
                    board.x + x.rem_euclid(board.width as i64),
                    board.y + y.rem_euclid(board.height as i64),
                );
                scatter(&mut simulation, Rect::new(corner.0, corner.1, 9, 9), 0.5, 1);
                simulation
            });
            agree(pair, if grids == 9 { &[9] } else { &[24, 3] });
        },
    );
}

fn edits_and_pictures_several_states(engine: EngineKind) {
    let viewport = (-90..0_i64, -40..0_i64, prop_oneof![Just(1), 2..5_u64, 60..80_u64]).prop_map(
        |(x, y, block)| Viewport { corner: Point::new(x, y), block, columns: 50, rows: 20 },
    );
    for_all(
        12,
        (select(&["WireWorld:T150,70", "23/3/200:P150,70"][..]), viewport),
        |(rule, viewport)| {
            let mut pair = pair([engine, EngineKind::Reference], rule, Tuning::default(), 1);
            for simulation in &mut pair {
                scatter(simulation, Rect::new(-70, -30, 130, 40), 0.5, 2);
                simulation.set_cells((-60..60).map(|x| Point::new(x, x / 3)), 0).unwrap();
            }
            let [tested, judge] = &mut pair;
            assert_same_board(tested, judge);

            let (cells, Viewport { corner, block, columns, rows }) =
                (judge.region(viewport.rect()).unwrap(), viewport);
            let mut blocks = vec![Vec::new(); (columns * rows) as usize];
            for cell in cells.cells() {
                let [column, row] =
                    [cell.x - corner.x, cell.y - corner.y].map(|offset| offset as u64 / block);
                blocks[(row * u64::from(columns) + column) as usize]
                    .push(u32::from(cells.state(cell)));
            }
            let encode = |states: &Vec<u32>| {
                states
                    .iter()
                    .min()
                    .map_or(0, |lowest| (lowest - 1) << Picture::STATE_SHIFT | states.len() as u32)
            };
            assert_eq!(counts(tested, viewport), blocks.iter().map(encode).collect::<Vec<_>>());
        },
    );
}

fn host_engines_edit_and_picture_several_states() {
    edits_and_pictures_several_states(EngineKind::Cpu);
    edits_and_pictures_several_states(EngineKind::Sparse);
}

fn gpu_edits_and_pictures_several_states() {
    edits_and_pictures_several_states(EngineKind::Gpu);
}

fn a_state_beyond_the_rule_is_refused() {
    let mut wires = setup(&running(EngineKind::Cpu, "WireWorld")).start_empty().unwrap();
    assert_eq!(wires.set_cells([Point::new(0, 0)], 4).unwrap_err().kind(), ErrorKind::BadInput);
    wires.set_cells([Point::new(0, 0)], 3).unwrap();
    let (wire, fewer_states) = (wires.to_pattern().unwrap(), running(EngineKind::Cpu, "/2/3"));
    let mut converted = setup(&fewer_states).start_pattern(&wire).unwrap();
    assert_eq!((converted.population().unwrap(), converted.conversion().unwrap().cleared), (0, 1));
    assert!(converted.stamp(&wire).unwrap_err().to_string().contains("state 3"));
}
