//! The stepper of small patterns, with which `auto` starts, against the reference.

use crate::needs::NOTHING;
use crate::strategies::{BLOCK_RULES, SHAPED_RULES, drawn_block_rules, graph_rules, wide_rules};
use crate::support::{
    advance_for_ages, assert_same_board, assert_same_cells, for_all, running, scatter, setup,
};
use cellwright::internal::{Tuning, simd_levels};
use cellwright::{
    EngineKind, ErrorKind, Options, Pattern, Point, Rect, Simulation, Size, step_array,
};
use proptest::prelude::*;
use proptest::sample::select;

/// Bosco's rule has this spaceship, which moves by five cells in six generations.
const BUG: &str = "x = 11, y = 10, rule = R5,C0,M1,S34..58,B34..45,NM
3b3o$2b6o$b9o$2o3b5o$o5b5o$o5b5o$2o3b5o$b9o$2b6o$3b3o!";

pub fn tests() -> Vec<libtest_mimic::Trial> {
    crate::tests!(NOTHING =>
        patches_meet_part_and_cross_edges_as_in_the_reference,
        an_array_steps_as_a_board_does,
        a_long_run_moves_to_a_full_engine_with_its_cells,
        the_cycles_of_a_wide_rule_are_skipped_until_an_edit,
        settled_cells_skip_ahead_where_no_cycle_is_watched,
    )
}

fn rules() -> impl Strategy<Value = String> {
    prop_oneof![
        4 => select(&BLOCK_RULES[..]).prop_map(String::from),
        1 => drawn_block_rules(),
        2 => graph_rules(),
        2 => select(&SHAPED_RULES[..]).prop_map(String::from),
        1 => wide_rules(1..11_u64).prop_map(|(rule, _)| rule),
    ]
}

/// Sides that are multiples of 4 suit triangles too.
fn finite_grids() -> impl Strategy<Value = String> {
    let sides = prop_oneof![(5..20_u64, 5..20_u64), (40..70_u64, 5..8_u64), (5..8_u64, 60..80_u64)];
    (select(&['P', 'T'][..]), sides)
        .prop_map(|(kind, (width, height))| format!(":{kind}{},{}", 4 * width, 4 * height))
}

fn patches_meet_part_and_cross_edges_as_in_the_reference() {
    let grids = prop_oneof![8 => finite_grids(), 1 => select(&["", ":T0,24", ":P24,0"][..]).prop_map(String::from)];
    let patch = (-140..140_i64, -160..160_i64, 1..14_u64, 1..20_u128, any::<bool>());
    let levels: Vec<_> = simd_levels().into_iter().map(|(_, level)| level).collect();
    for_all(
        150,
        (rules(), grids, prop::collection::vec(patch, 1..4), select(levels)),
        |(rule, grid, patches, level)| {
            let tuning = Tuning { simd: Some(level), ..Tuning::default() };
            let mut boards = [EngineKind::Auto, EngineKind::Reference].map(|engine| {
                setup(&running(engine, &(rule.clone() + &grid)))
                    .tuning(tuning)
                    .start_empty()
                    .unwrap()
            });
            let [width, height] = boards[0].grid().sides().map(|side| side.unwrap_or(100) as i64);
            let is_slow = boards[0].grid().size().is_none() || rule.starts_with('R');
            for (x, y, side, generations, erases) in patches {
                let corner =
                    [(x, width), (y, height)].map(|(at, side)| at.rem_euclid(side) - side / 2 - 4);
                for board in &mut boards {
                    if erases {
                        board.clear_region(Rect::new(x / 9, y / 9, 70, 70)).unwrap();
                    }
                    scatter(board, Rect::new(corner[0], corner[1], side, side), 0.5, side);
                    board.advance(if is_slow { generations % 4 } else { generations }).unwrap();
                }
                let [tested, judge] = &mut boards;
                assert_same_board(tested, judge);
            }
        },
    );
}

fn an_array_steps_as_a_board_does() {
    let sides = prop_oneof![
        Just((64, 64)),
        (1..140_u64, 1..40_u64),
        (1..9_u64, 1..300_u64),
        (1..9_u64, 1..9_u64)
    ];
    let rules = prop_oneof![
        select(&BLOCK_RULES[..]).prop_map(String::from),
        drawn_block_rules(),
        graph_rules()
    ];
    let kinds = select(&["PW,H", "TW,H", "TW+1,H", "KW*,H", "KW,H*", "CW,H", "SW"][..]);
    let boards = prop_oneof![Just(1), 2..20_u64];
    for_all(
        150,
        (rules, kinds, sides, boards, 0..2_u128, 0..12_u128),
        |(rule, kind, (width, height), boards, from, generations)| {
            let grid = kind.replace('W', &width.to_string()).replace('H', &height.to_string());
            let rule = format!("{rule}:{grid}");
            let (mut states, mut wanted) = (Vec::new(), Vec::new());
            for seed in 0..boards {
                let mut judge = Simulation::empty(&running(EngineKind::Reference, &rule)).unwrap();
                let board = judge.grid().bounds().unwrap();
                judge.advance(from).unwrap();
                scatter(&mut judge, board, 0.4, seed);
                for (array, generations) in [(&mut states, 0), (&mut wanted, generations)] {
                    let mut cells = vec![9; board.area() as usize];
                    judge.advance(generations).unwrap();
                    judge.read_array(board, &mut cells).unwrap();
                    array.extend(cells);
                }
            }
            let mut later = vec![9; states.len()];
            step_array(&states, &mut later, from, generations, &running(EngineKind::Auto, &rule))
                .unwrap();
            assert_eq!(later, wanted);
        },
    );
    // So many blinkers are shared among the threads.
    let blinkers = |cells: [u8; 9]| cells.repeat(200_001);
    let (mut later, options) = (blinkers([9; 9]), Options::new().size(Size::new(3, 3).unwrap()));
    step_array(&blinkers([0, 0, 0, 1, 1, 1, 0, 0, 0]), &mut later, 0, 1, &options).unwrap();
    assert!(later == blinkers([0, 1, 0, 0, 1, 0, 0, 1, 0]));
    let options = Options::new().size(Size::new(2, 1).unwrap());
    for (states, options) in
        [(&[0, 2][..], &options), (&[0][..], &options), (&[0, 1][..], &Options::new())]
    {
        assert_eq!(
            step_array(states, &mut [0; 2], 0, 1, options).unwrap_err().kind(),
            ErrorKind::BadInput
        );
    }
}

fn a_long_run_moves_to_a_full_engine_with_its_cells() {
    let acorn = Pattern::named("acorn").unwrap();
    let [mut tested, mut judge] = [EngineKind::Auto, EngineKind::Cpu]
        .map(|engine| Simulation::from_pattern(&acorn, &Options::new().engine(engine)).unwrap());
    // Its gliders come away as pieces of their own.
    for _ in 0..60 {
        tested.advance(25).unwrap();
        judge.advance(25).unwrap();
        assert_same_board(&mut tested, &mut judge);
    }
    assert_eq!(tested.engine(), EngineKind::Cpu);
    tested.advance(1 << 40).unwrap();
    assert_eq!((tested.engine(), tested.population().unwrap()), (EngineKind::HashLife, 633));
}

fn the_cycles_of_a_wide_rule_are_skipped_until_an_edit() {
    let (bug, options): (Pattern, _) = (BUG.parse().unwrap(), Options::new());
    let reference = options.clone().engine(EngineKind::Reference);
    let mut tested = Simulation::from_pattern(&bug, &options).unwrap();
    tested.advance((6 << 50) + 3).unwrap();
    let wanted = bug.advanced(3, &reference).unwrap().moved(5 << 50, 0).unwrap();
    assert_same_cells(&tested.to_pattern().unwrap(), &wanted);

    tested.stamp(&bug.flipped_left_right().unwrap().moved(5 << 50, 40).unwrap()).unwrap();
    let wanted = tested.to_pattern().unwrap().advanced(60, &reference).unwrap();
    tested.advance(60).unwrap();
    assert_same_cells(&tested.to_pattern().unwrap(), &wanted);

    let error = bug.advanced(6 << 61, &options).unwrap_err();
    assert_eq!(error.caused_by(), cellwright::Cause::CoordinateLimit);
}

fn settled_cells_skip_ahead_where_no_cycle_is_watched() {
    let still = "R2,C2,S3,B24";
    for rule in ["B3/S23:T0,40".into(), format!("{still}:T0,40"), still.into()] {
        let mut blocks = Simulation::empty(&running(EngineKind::Auto, &rule)).unwrap();
        let far = Point::new(3000, if rule.contains(':') { 0 } else { 3000 });
        for Point { x, y } in [Point::new(0, 0), far] {
            blocks.set_cells((0..4).map(|cell| Point::new(x + cell % 2, y + cell / 2)), 1).unwrap();
        }
        advance_for_ages(&mut blocks, 1 << 80);
        assert_eq!(blocks.population().unwrap(), 8);
    }
}
