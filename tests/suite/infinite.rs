//! The dense engines on the plane and on strips, against a finite board that is large enough.

use crate::needs::{ADAPTER, NOTHING};
use crate::support::{GLIDER, advance_for_ages, assert_same_board, running, scatter, setup, start};
use cellwright::{EngineKind, Options, Point, Rect};

pub fn tests() -> Vec<libtest_mimic::Trial> {
    let mut tests = crate::tests!(NOTHING =>
        host_engines_outrun_a_front_at_the_speed_of_light,
        cpu_follows_a_glider_and_takes_edits_far_from_it,
        auto_never_pays_for_the_space_between_far_cells,
        auto_leaves_the_sparse_engine_once_the_cells_are_close,
        cpu_skips_ahead_once_the_plane_has_settled,
    );
    tests.extend(crate::tests!(ADAPTER =>
        gpu_outruns_a_front_at_the_speed_of_light,
        gpu_follows_a_glider_and_takes_edits_far_from_it,
    ));
    tests
}

/// Each run outgrows its first board.
fn outruns_a_front(engine: EngineKind) {
    for (rule, grid, finite, generations) in [
        ("B1/S", "", "P420,420", 200),
        ("/12/3", ":T0,20", "T900,20", 400),
        ("B0/S4567", ":P20,0", "P20,900", 401),
        ("R3,C2,S1-30,B1-30", ":T9,0", "T9,900", 140),
    ] {
        let [mut tested, mut judge] =
            [(engine, grid.to_owned()), (EngineKind::Cpu, format!(":{finite}"))].map(
                |(engine, grid)| {
                    let mut simulation =
                        setup(&running(engine, &format!("{rule}{grid}"))).start_empty().unwrap();
                    scatter(&mut simulation, Rect::new(-4, -4, 8, 8), 0.3, 5);
                    simulation.advance(generations).unwrap();
                    simulation
                },
            );
        assert_same_board(&mut tested, &mut judge);
        let Rect { width, height, .. } = tested.summary().unwrap().bounds().expect(rule);
        assert!(width.max(height) > 300, "{rule} has grown to {width}x{height}");
    }
}

fn host_engines_outrun_a_front_at_the_speed_of_light() {
    [EngineKind::Cpu, EngineKind::Sparse, EngineKind::Reference]
        .into_iter()
        .for_each(outruns_a_front);
}

fn gpu_outruns_a_front_at_the_speed_of_light() {
    outruns_a_front(EngineKind::Gpu);
}

/// It starts so far out that its coordinates need more than 32 bits.
fn follows_a_glider(engine: EngineKind) {
    let (x, y) = ((1 << 45) + 11, -(1 << 37) - 5);
    let glider = format!("#CXRLE Pos={x},{y}\n{GLIDER}");
    let [mut tested, mut judge] = [engine, EngineKind::Sparse].map(|engine| {
        let mut simulation = start(&glider, &running(engine, "Life"));
        simulation.advance(2000).unwrap();
        assert_eq!(simulation.summary().unwrap().bounds(), Some(Rect::new(x + 500, y + 500, 3, 3)));
        simulation.set_cells((0..4).map(|i| Point::new(x - 300 + i, y)), 1).unwrap();
        simulation.set_cells([Point::new(x - 300, y), Point::new(0, 0)], 0).unwrap();
        simulation.advance(25).unwrap();
        simulation
    });
    assert_eq!(tested.population().unwrap(), 8);
    assert_same_board(&mut tested, &mut judge);
}

fn cpu_follows_a_glider_and_takes_edits_far_from_it() {
    follows_a_glider(EngineKind::Cpu);
}

fn gpu_follows_a_glider_and_takes_edits_far_from_it() {
    follows_a_glider(EngineKind::Gpu);
}

fn auto_never_pays_for_the_space_between_far_cells() {
    // HashLife does not run a strip.
    for (rule, distance, engine) in [
        ("Life", 1_u64 << 50, EngineKind::HashLife),
        ("B3/S23:P0,500000", 100_000, EngineKind::Cpu),
        ("B3/S23:P0,1000000", 1 << 50, EngineKind::Sparse),
    ] {
        let text = format!("#CXRLE Pos=0,0\nx = 1, y = 1, rule = {rule}\n3o200000${distance}b3o!");
        let mut blinkers = start(&text, &Options::new());
        blinkers.advance(10_001).unwrap();
        assert_eq!((blinkers.population().unwrap(), blinkers.engine()), (6, engine));
    }
    let mut forced = start("3o!", &running(EngineKind::Cpu, "Life"));
    let refusal = forced.set_cells([Point::new(1 << 50, 1 << 50)], 1).unwrap_err();
    assert!(refusal.to_string().contains("too large"), "{refusal}");
    forced.advance(1).unwrap();
    assert_eq!(forced.population().unwrap(), 3);
}

fn auto_leaves_the_sparse_engine_once_the_cells_are_close() {
    let mut blinker = start(
        "#CXRLE Pos=0,0\nx = 1, y = 1, rule = B3/S23:P0,999\n3o999999999999bo!",
        &Options::new(),
    );
    blinker.advance_for(1 << 20, std::time::Duration::ZERO).unwrap();
    assert_eq!(blinker.engine(), EngineKind::Sparse);
    blinker.advance(100).unwrap();
    assert_eq!((blinker.population().unwrap(), blinker.engine()), (3, EngineKind::Cpu));
}

fn cpu_skips_ahead_once_the_plane_has_settled() {
    let mut blinker = start("3o!", &running(EngineKind::Cpu, "Life"));
    advance_for_ages(&mut blinker, (1 << 100) + 1);
    assert_eq!(blinker.summary().unwrap().bounds(), Some(Rect::new(1, -1, 1, 3)));
}
