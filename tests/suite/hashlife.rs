//! HashLife against the reference, `auto` changing engine, and facts of deep time.

use crate::needs::NOTHING;
use crate::strategies::{BLOCK_RULES, drawn_block_rules, graph_rules};
use crate::support::{GLIDER, assert_same_board, counts, for_all, running, scatter, setup, start};
use cellwright::internal::{Picture, Setup, Tuning, Viewport, simd_levels};
use cellwright::{
    Cause, EngineKind, ErrorKind, Options, Pattern, Point, Rect, Simulation, Size, Soup,
};
use proptest::prelude::*;
use std::num::NonZero;
use std::time::Duration;

pub fn tests() -> Vec<libtest_mimic::Trial> {
    crate::tests!(NOTHING =>
        it_equals_the_reference_in_any_rule_and_steps,
        it_equals_the_reference_while_it_collects_constantly,
        long_runs_equal_the_cpu_however_they_are_interrupted,
        more_threads_than_cores_agree_while_they_collect_constantly,
        changing_engine_at_random_changes_no_cell,
        a_cap_that_cannot_hold_the_pattern_is_an_error_except_under_auto,
        a_glider_stops_at_the_coordinate_limit_and_a_blinker_at_the_last_generation,
        what_it_cannot_run_is_refused,
        a_vast_tree_is_saved_reopened_and_cut_to_a_board,
        pictures_are_exact_close_up_and_keep_the_density_far_out,
        auto_goes_dense_for_chaos_and_back_for_deep_time,
    )
}

fn rules() -> impl Strategy<Value = String> {
    prop_oneof![
        prop::sample::select(&BLOCK_RULES[..]).prop_map(String::from),
        drawn_block_rules(),
        graph_rules()
    ]
}

fn corners() -> impl Strategy<Value = (i64, i64)> {
    let coordinate = || prop_oneof![-80..80_i64, -(1_i64 << 59)..1 << 59];
    (coordinate(), coordinate())
}

fn scattered(setup: &Setup, (x, y): (i64, i64), side: u64, seed: u64) -> Simulation {
    let mut simulation = setup.start_empty().unwrap();
    scatter(&mut simulation, Rect::new(x, y, side, side), 0.35, seed);
    simulation
}

/// Each step is followed by an edit.
fn compare(setups: [Setup; 2], corner: (i64, i64), side: u64, seed: u64, steps: &[u128]) {
    let [mut tested, mut judge] = setups.map(|setup| scattered(&setup, corner, side, seed));
    for &generations in steps {
        for simulation in [&mut tested, &mut judge] {
            simulation.advance(generations).unwrap();
            scatter(simulation, Rect::new(corner.0 + 9, corner.1 - 3, 7, 7), 0.5, seed / 2);
        }
        assert_same_board(&mut tested, &mut judge);
    }
}

fn it_equals_the_reference_in_any_rule_and_steps() {
    let (steps, levels) = (prop::collection::vec(1..70_u128, 1..4), simd_levels());
    let case = (rules(), corners(), 1..70_u64, any::<u64>(), steps, 0..levels.len());
    for_all(60, case, |(rule, corner, side, seed, steps, level)| {
        let tuning = Tuning { simd: Some(levels[level].1), ..Tuning::default() };
        let tested = setup(&running(EngineKind::HashLife, &rule)).tuning(tuning);
        compare(
            [tested, setup(&running(EngineKind::Reference, &rule))],
            corner,
            side,
            seed,
            &steps,
        );
    });
}

/// The cap rises by a fifth until the run just fits. Where it does not, the cells so far are right.
fn it_equals_the_reference_while_it_collects_constantly() {
    let case = (rules(), -80..80_i64, any::<u64>(), 60..130_u128);
    for_all(20, case, |(rule, at, seed, generations)| {
        let mut judge =
            scattered(&setup(&running(EngineKind::Reference, &rule)), (at, -at), 40, seed);
        let (start, options) = (judge.to_pattern().unwrap(), running(EngineKind::HashLife, &rule));
        for cap in std::iter::successors(Some(2000), |cap| Some(cap + cap / 5)) {
            let Ok(mut tested) = setup(&options.clone().hashlife_memory(cap)).start_pattern(&start)
            else {
                continue;
            };
            let outcome = tested.advance(generations);
            if let Some(further) = tested.generation().checked_sub(judge.generation()) {
                judge.advance(further).unwrap();
                assert_same_board(&mut tested, &mut judge);
            }
            match outcome {
                Ok(()) => break,
                Err(error) => {
                    assert!(error.caused_by() == Cause::QuadtreeMemory && cap < 1 << 20, "{error}")
                }
            }
        }
    });
}

fn long_runs_equal_the_cpu_however_they_are_interrupted() {
    let rules = prop::sample::select(&["Life", "HighLife", "tlife", "B017/S1", "LifeHistory"][..]);
    let memory = prop::option::of(600_000..2_000_000_u64);
    let asks = prop::collection::vec(1..2000_u128, 1..9);
    for_all(12, (rules, any::<u64>(), memory, asks), |(rule, seed, memory, asks)| {
        let generations = if rule == "B017/S1" { 301 } else { 3001 };
        let mut tested = scattered(
            &setup(&running(EngineKind::HashLife, rule).hashlife_memory(memory)),
            (5, -9),
            90,
            seed,
        );
        let mut asks = asks.iter().flat_map(|ask| [ask; 30]).cycle();
        let mut idle_calls = 0;
        while let left @ 1.. = generations - tested.generation() {
            let done = tested.advance_for(left.min(*asks.next().unwrap()), Duration::ZERO).unwrap();
            idle_calls += u32::from(done == 0);
        }
        assert!(idle_calls > 0, "no step was interrupted");
        let mut judge = scattered(&setup(&running(EngineKind::Cpu, rule)), (5, -9), 90, seed);
        judge.advance(generations).unwrap();
        assert_same_board(&mut tested, &mut judge);
    });
}

/// A run makes many times more nodes than these caps hold, and its steps are long enough for all the threads.
fn more_threads_than_cores_agree_while_they_collect_constantly() {
    let rules = prop::sample::select(&["Life", "HighLife", "tlife", "LifeHistory"][..]);
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    let case = (rules, any::<u64>(), 1_500_000..3_000_000_u64, cores + 1..cores + 8);
    for_all(8, case, |(rule, seed, memory, threads)| {
        let tested = running(EngineKind::HashLife, rule).hashlife_memory(memory);
        let options = [tested.threads(NonZero::new(threads)), running(EngineKind::Cpu, rule)];
        compare(options.each_ref().map(setup), (5, -9), 200, seed, &[1024, 777]);
    });
}

fn switching(rule: &str, seed: u32) -> Setup {
    setup(&running(EngineKind::Auto, rule))
        .tuning(Tuning { switches_at_random: Some(seed), ..Tuning::default() })
}

fn changing_engine_at_random_changes_no_cell() {
    let steps = prop::collection::vec(1..150_u128, 3);
    for_all(20, (rules(), corners(), any::<u32>(), steps), |(rule, corner, seed, steps)| {
        let options = [switching(&rule, seed), setup(&running(EngineKind::Cpu, &rule))];
        compare(options, corner, 50, seed.into(), &steps);
    });
    let mut glider = switching("Life", 1).start_pattern(&GLIDER.parse().unwrap()).unwrap();
    let engines = [(); 3].map(|()| glider.advance(1).map(|()| glider.engine()).unwrap());
    assert_eq!(engines, [EngineKind::Cpu, EngineKind::HashLife, EngineKind::Cpu]);
}

fn a_cap_that_cannot_hold_the_pattern_is_an_error_except_under_auto() {
    let growing = |engine| start("2o$obo!", &running(engine, "Seeds").hashlife_memory(30_000));
    let [mut forced, mut auto, mut judge] =
        [EngineKind::HashLife, EngineKind::Auto, EngineKind::Cpu].map(growing);
    let refusal = forced.advance(600).unwrap_err();
    assert_eq!((refusal.kind(), refusal.caused_by()), (ErrorKind::TooLarge, Cause::QuadtreeMemory));
    judge.advance(forced.generation()).unwrap();
    assert_same_board(&mut forced, &mut judge);

    judge.advance(600 - judge.generation()).unwrap();
    auto.advance(600).unwrap();
    assert_same_board(&mut auto, &mut judge);
}

fn a_glider_stops_at_the_coordinate_limit_and_a_blinker_at_the_last_generation() {
    for engine in [EngineKind::HashLife, EngineKind::Auto] {
        let mut glider = start(GLIDER, &running(engine, "Life"));
        let refusal = glider.advance(1 << 100).unwrap_err();
        assert!(refusal.to_string().contains("coordinate limit"), "{refusal}");
        let far = (1 << 60) - 3;
        assert_eq!(glider.generation(), 4 * far as u128);
        assert_eq!(glider.summary().unwrap().bounds(), Some(Rect::new(far, far, 3, 3)));

        let mut blinker = start("3o!", &running(engine, "Life"));
        blinker.advance(u128::MAX).unwrap();
        assert_eq!(blinker.summary().unwrap().bounds(), Some(Rect::new(1, -1, 1, 3)));
        assert_eq!(blinker.advance(1).unwrap_err().kind(), ErrorKind::TooLarge);
    }
}

fn what_it_cannot_run_is_refused() {
    for (rule, cause) in [("Bosco", "3x3"), ("B3/S23:T50,50", "plane"), ("B3/S23:T0,50", "plane")] {
        let refusal = setup(&running(EngineKind::HashLife, rule)).start_empty().unwrap_err();
        assert!(refusal.kind() == ErrorKind::BadInput && refusal.to_string().contains(cause));
    }
}

fn late_gun() -> Simulation {
    let mut gun =
        Simulation::from_pattern(&Pattern::named("gosper-gun").unwrap(), &Options::new()).unwrap();
    gun.advance(30 << 50).unwrap();
    gun
}

fn a_vast_tree_is_saved_reopened_and_cut_to_a_board() {
    let (folder, mut gun) = (tempfile::tempdir().unwrap(), late_gun());
    let [tree, list] = ["gun.mc", "gun.rle"].map(|name| folder.path().join(name));
    assert_eq!(
        (gun.population().unwrap(), gun.summary().unwrap().digest()),
        (36 + (5 << 50), None)
    );
    assert!(gun.save(&list).unwrap_err().to_string().contains("use .mc") && !list.exists());
    gun.save(&tree).unwrap();
    let mut again = Simulation::open(&tree, &Options::new()).unwrap();
    assert_eq!(again.to_pattern().unwrap(), gun.to_pattern().unwrap());
    assert_eq!(
        setup(&running(EngineKind::Cpu, "Life")).open(&tree).unwrap_err().kind(),
        ErrorKind::TooLarge
    );

    let mut middle =
        Simulation::open(&tree, &Options::new().size(Size::new(300, 300).unwrap())).unwrap();
    let Rect { x, y, width, height } = gun.summary().unwrap().bounds().unwrap();
    let (dx, dy) = (x + (width / 2) as i64, y + (height / 2) as i64);
    let wanted =
        gun.region(Rect::new(dx - 150, dy - 150, 300, 300)).unwrap().moved(-dx, -dy).unwrap();
    crate::support::assert_same_cells(&middle.to_pattern().unwrap(), &wanted);
    assert!(wanted.population() > 150);
    assert_eq!(middle.dropped_cells() + wanted.population(), gun.population().unwrap());
}

fn pictures_are_exact_close_up_and_keep_the_density_far_out() {
    let [mut tree, mut judge] = [EngineKind::HashLife, EngineKind::Cpu]
        .map(|engine| scattered(&setup(&running(engine, "345/2/4")), (1 << 40, -77), 300, 3));
    for block in [1, 3, 64, 100] {
        let viewport =
            Viewport { corner: Point::new((1 << 40) - 11, -50), block, columns: 40, rows: 30 };
        assert_eq!(counts(&mut tree, viewport), counts(&mut judge, viewport));
    }

    // A quarter of the cells of a square of 2^50 a side.
    let branches: String =
        (4..=50).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3)).collect();
    let mut field =
        start(&format!("[M2]\n{}\n{branches}", "**..**$**..**$$$".repeat(2)), &Options::new());
    let block = (1 << 50) / 7;
    let viewport = Viewport { corner: Point::new(-1 << 49, -1 << 49), block, columns: 9, rows: 3 };
    for row in counts(&mut field, viewport).chunks(9) {
        let densities: Vec<_> =
            row.iter().map(|&count| f64::from(count) / f64::from(Picture::MAX_COUNT)).collect();
        assert!(
            densities[..7].iter().all(|density| (density - 0.25).abs() < 0.001),
            "{densities:?}"
        );
        assert_eq!(densities[8], 0.0);
    }
}

/// Neither engine could do the other's part in the time that a test is given.
fn auto_goes_dense_for_chaos_and_back_for_deep_time() {
    let soup = Soup::default().seeded(4).within(Size::new(200, 200).unwrap());
    let [mut auto, mut judge] = [EngineKind::Auto, EngineKind::HashLife]
        .map(|engine| setup(&running(engine, "Life")).start_soup(&soup).unwrap());
    assert_eq!(auto.engine(), EngineKind::Cpu);
    [&mut auto, &mut judge].into_iter().for_each(|simulation| simulation.advance(1 << 50).unwrap());
    assert_eq!(auto.engine(), EngineKind::HashLife);
    assert_same_board(&mut auto, &mut judge);

    let mut chaos = start("2o$obo!", &running(EngineKind::Auto, "Seeds"));
    chaos.advance_for(1 << 20, Duration::ZERO).unwrap();
    assert_eq!(chaos.engine(), EngineKind::HashLife);
    while chaos.engine() == EngineKind::HashLife {
        assert!(chaos.generation() < 20_000, "a chaotic pattern stayed on HashLife");
        chaos.advance(10).unwrap();
    }
}
