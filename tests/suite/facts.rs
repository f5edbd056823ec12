//! Known answers, which would catch a fault that all engines share.

use crate::needs::{ADAPTER, NOTHING};
use crate::support::{GLIDER, R_PENTOMINO, assert_same_cells, board, setup, start};
use cellwright::internal::{Gpu, choose_adapter, new_instance};
use cellwright::{
    Edges, EngineKind, ErrorKind, Options, Pattern, Point, Rect, Rule, Simulation, Soup,
};

pub fn tests() -> Vec<libtest_mimic::Trial> {
    let mut tests =
        crate::tests!(ADAPTER => gpu_knows_the_facts, a_lost_device_is_an_error_every_time);
    tests.extend(crate::tests!(NOTHING =>
        host_engines_know_the_facts,
        the_r_pentomino_settles_on_the_plane,
        a_seed_names_the_same_soup_for_ever,
        limits_are_errors_and_never_wrap,
        a_pattern_can_be_built_in_any_rule_and_read_back,
        long_work_can_be_cancelled,
    ));
    tests
}

fn population_after(simulation: &mut Simulation, generations: u128) -> u128 {
    simulation.advance(generations).unwrap();
    simulation.population().unwrap()
}

fn knows_the_facts(engine: EngineKind) {
    let mut diehard = start("6bo$2o$bo3b3o!", &board(engine, 64, 64, Edges::Dead));
    assert_eq!(population_after(&mut diehard, 129), 2);
    assert_eq!(population_after(&mut diehard, 1), 0);

    let mut circling = start(GLIDER, &board(engine, 13, 7, Edges::Wrap));
    let before = circling.to_pattern().unwrap();
    circling.advance(4 * 13 * 7).unwrap();
    assert_same_cells(&circling.to_pattern().unwrap(), &before);

    let mut crashing = start(GLIDER, &board(engine, 9, 9, Edges::Dead));
    assert_eq!(population_after(&mut crashing, 50), 4);
    assert_eq!(crashing.summary().unwrap().bounds(), Some(Rect::new(3, 3, 2, 2)));

    // The only cell of a torus is each of its own eight neighbours.
    for (rule, population) in [("B/S8", 1), ("B/S01234567", 0)] {
        let options =
            board(engine, 1, 1, Edges::Wrap).rule(rule.parse::<cellwright::Rule>().unwrap());
        assert_eq!(population_after(&mut start("o!", &options), 1), population);
    }
}

fn gpu_knows_the_facts() {
    knows_the_facts(EngineKind::Gpu);
    let mut pentomino = start(R_PENTOMINO, &board(EngineKind::Gpu, 700, 700, Edges::Dead));
    assert_eq!(population_after(&mut pentomino, 1103), 116);
}

fn a_lost_device_is_an_error_every_time() {
    let gpu = Gpu::open(&choose_adapter(&new_instance(None), None, None).unwrap()).unwrap();
    let mut simulation = setup(&board(EngineKind::Gpu, 64, 64, Edges::Wrap))
        .gpu(gpu.clone())
        .start_pattern(&GLIDER.parse().unwrap())
        .unwrap();
    gpu.device.destroy();
    for _ in 0..2 {
        assert_eq!(simulation.advance(1).unwrap_err().kind(), ErrorKind::Device);
        assert_eq!(simulation.to_pattern().unwrap_err().kind(), ErrorKind::Device);
    }
}

fn host_engines_know_the_facts() {
    knows_the_facts(EngineKind::Cpu);
    knows_the_facts(EngineKind::Reference);
    knows_the_facts(EngineKind::Sparse);
}

fn the_r_pentomino_settles_on_the_plane() {
    assert_eq!(population_after(&mut start(R_PENTOMINO, &Options::new()), 1103), 116);
}

/// These values are a promise to users. They follow from the definitions in `docs/soups-and-digests.md`.
fn a_seed_names_the_same_soup_for_ever() {
    let density = |density| Soup::with_density(density).unwrap();
    for (soup, size, population, digest) in [
        (Soup::default().seeded(0), "64x64", 1525, "effede7b1d4da4c4"),
        (density(0.37).seeded(7), "333x222", 27459, "0fd218973c1720fe"),
        (density(0.5).seeded(u64::MAX), "5x301", 716, "3e8d23d2ba9f84d5"),
        (Soup::with_cells(500).seeded(7), "100x70", 500, "5b93f8465fcc6ac2"),
        (Soup::with_cells(9).seeded(1 << 52), "3x4097", 9, "e19e0a897b81cffd"),
    ] {
        let soup = soup.within(size.parse().unwrap());
        let summary = Simulation::from_soup(&soup, &Options::new()).unwrap().summary().unwrap();
        assert_eq!(
            (summary.population(), summary.digest().unwrap().to_string()),
            (population, digest.into())
        );
    }
}

fn limits_are_errors_and_never_wrap() {
    let mut escaping =
        start(&format!("#CXRLE Pos={},0\n{GLIDER}", (1_i64 << 60) - 5), &Options::new());
    assert_eq!(escaping.advance(100).unwrap_err().kind(), ErrorKind::TooLarge);
    assert_eq!(escaping.population().unwrap(), 5);

    let mut ancient = start(&format!("#CXRLE Gen={}\n{GLIDER}", u128::MAX - 1), &Options::new());
    assert_eq!(ancient.advance(2).unwrap_err().kind(), ErrorKind::TooLarge);
    assert_eq!(ancient.set_cells([Point::new(0, 0)], 2).unwrap_err().kind(), ErrorKind::BadInput);
    let everything = Rect::new(i64::MIN, i64::MIN, u64::MAX, u64::MAX);
    assert_eq!(ancient.region(everything).unwrap().population(), 5);
}

fn a_pattern_can_be_built_in_any_rule_and_read_back() {
    let (rule, cells) =
        ("WireWorld".parse::<Rule>().unwrap(), [(Point::new(-3, 2), 3), (Point::new(70, 2), 1)]);
    let pattern = Pattern::from_cells_with_states(rule.clone(), cells).unwrap();
    let mut simulation = Simulation::from_pattern(&pattern, &Options::new()).unwrap();
    assert_eq!(*simulation.rule(), rule);
    assert_eq!(
        simulation.to_pattern().unwrap().to_rle().unwrap().parse::<Pattern>().unwrap(),
        pattern
    );
    assert_eq!(pattern.with_rule(Rule::life()).unwrap_err().kind(), ErrorKind::BadInput);
}

fn long_work_can_be_cancelled() {
    let looks = std::sync::atomic::AtomicU32::new(0);
    let is_cancelled = move || looks.fetch_add(1, std::sync::atomic::Ordering::Relaxed) > 3;
    let options = board(EngineKind::Cpu, 200, 200, Edges::Wrap)
        .rule("Seeds".parse::<cellwright::Rule>().unwrap());
    let mut chaos = setup(&options.cancel_when(is_cancelled)).start_soup(&Soup::default()).unwrap();
    assert_eq!(chaos.run_until_stable(1 << 100).unwrap_err().kind(), ErrorKind::Cancelled);
}
