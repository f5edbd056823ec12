//! Regions that sleep must wake when something reaches them, from any side.
//! The cells are compared with those of the sparse engine, which is quick on these nearly empty boards.

use crate::needs::{ADAPTER, NOTHING};
use crate::support::{advance_for_ages, assert_same_board, board, for_all, setup, start};
use cellwright::internal::Tuning;
use cellwright::{Edges, EngineKind, Pattern, Point, Simulation};
use proptest::prelude::*;

pub fn tests() -> Vec<libtest_mimic::Trial> {
    let mut tests = crate::tests!(NOTHING =>
        cpu_wakes_for_gliders_at_every_edge_and_corner,
        cpu_wakes_for_growth_at_the_speed_of_light,
        cpu_does_no_work_on_a_quiet_board,
    );
    tests.extend(crate::tests!(ADAPTER =>
        gpu_wakes_for_gliders_at_every_edge_and_corner,
        gpu_wakes_for_growth_at_the_speed_of_light,
        gpu_does_no_work_on_a_quiet_board,
        gpu_stops_tracking_a_busy_board_and_starts_again,
    ));
    tests
}

/// An engine, and the size of the regions in which it sleeps.
#[derive(Clone, Copy)]
struct TestedEngine {
    engine: EngineKind,
    region: [u64; 2],
}

const CPU: TestedEngine = TestedEngine { engine: EngineKind::Cpu, region: [496, 256] };
const GPU: TestedEngine = TestedEngine { engine: EngineKind::Gpu, region: [128, 16] };

/// A board, and a corner at which its regions or its own edges meet.
#[derive(Clone, Debug)]
struct Scene {
    size: [u64; 2],
    edges: Edges,
    depth: u32,
    corner: [u64; 2],
}

impl TestedEngine {
    /// Random boards. The last region of each is often so thin that a pass reaches right through it.
    fn scenes(self) -> impl Strategy<Value = Scene> {
        let axis = |region: u64, counts: std::ops::Range<u64>| {
            (counts, prop_oneof![0..9_u64, 0..region]).prop_flat_map(move |(count, extra)| {
                let corner = prop_oneof![Just(0), Just(count), 0..=count];
                (Just(count * region + extra), corner.prop_map(move |index| index * region))
            })
        };
        let (columns, rows) =
            if self.engine == EngineKind::Gpu { (29..64, 4..9) } else { (1..4, 1..4) };
        let edges = prop_oneof![1 => Just(Edges::Dead), 3 => Just(Edges::Wrap)];
        (
            axis(self.region[0], columns),
            axis(self.region[1], rows),
            edges,
            prop_oneof![3 => Just(8), 1 => Just(3)],
        )
            .prop_map(|(x, y, edges, depth)| Scene {
                size: [x.0, y.0],
                edges,
                depth,
                corner: [x.1, y.1],
            })
    }

    fn pair(self, scene: &Scene, rule: &str) -> [Simulation; 2] {
        let tuning = Tuning {
            depth: Some(scene.depth),
            strip_rows: Some(GPU.region[1] as u32),
            ..Tuning::default()
        };
        [self.engine, EngineKind::Sparse].map(|engine| {
            let options = board(engine, scene.size[0], scene.size[1], scene.edges);
            setup(&options.rule(rule.parse::<cellwright::Rule>().unwrap()))
                .tuning(tuning)
                .start_empty()
                .unwrap()
        })
    }
}

impl Scene {
    /// The cell at this distance from the corner, around the board if need be.
    fn cell(&self, offset: [i64; 2]) -> Point {
        let [x, y] = [0, 1].map(|axis| {
            let side = self.size[axis] as i64;
            (self.corner[axis] as i64 + offset[axis]).rem_euclid(side) - side / 2
        });
        Point::new(x, y)
    }

    /// Edits both boards, and then compares them after each number of generations.
    fn play(&self, pair: &mut [Simulation; 2], offsets: &[[i64; 2]], steps: &[u128]) {
        for simulation in pair.iter_mut() {
            simulation.set_cells(offsets.iter().map(|&offset| self.cell(offset)), 1).unwrap();
        }
        for &generations in steps {
            pair.iter_mut().for_each(|simulation| simulation.advance(generations).unwrap());
            let [tested, judge] = pair;
            assert_same_board(tested, judge);
        }
    }
}

fn wakes_for_gliders(engine: TestedEngine, cases: u32) {
    let south_east: Pattern = "bo$2bo$3o!".parse().unwrap();
    let near = || prop::array::uniform2(-10..10_i64);
    for_all(
        cases,
        (engine.scenes(), near(), near(), 0..3_u128),
        |(scene, aim, obstacle, odd_steps)| {
            let passes = |count: u128| count * u128::from(scene.depth);
            for [dx, dy] in [[1, 1], [1, -1], [-1, 1], [-1, -1]] {
                let mut pair = engine.pair(&scene, "B3/S23");
                let [x, y] = obstacle;
                scene.play(&mut pair, &[[x - 1, y], [x, y], [x + 1, y]], &[passes(3)]);
                let glider = south_east
                    .cells()
                    .map(|cell| [aim[0] + dx * (cell.x - 22), aim[1] + dy * (cell.y - 22)]);
                scene.play(&mut pair, &glider.collect::<Vec<_>>(), &[passes(9) + odd_steps, 120]);
            }
        },
    );
}

/// Under this rule a cell grows into a solid square, whose inside falls asleep again.
fn wakes_for_growth(engine: TestedEngine, cases: u32) {
    let seeds = prop::collection::vec(prop::array::uniform2(-30..30_i64), 1..3);
    for_all(cases, (engine.scenes(), seeds), |(scene, seeds)| {
        let mut pair = engine.pair(&scene, "B12345678/S012345678");
        scene.play(&mut pair, &seeds, &[24, 24]);
    });
}

fn cpu_wakes_for_gliders_at_every_edge_and_corner() {
    wakes_for_gliders(CPU, 150);
}

fn cpu_wakes_for_growth_at_the_speed_of_light() {
    wakes_for_growth(CPU, 500);
}

fn gpu_wakes_for_gliders_at_every_edge_and_corner() {
    wakes_for_gliders(GPU, 24);
}

fn gpu_wakes_for_growth_at_the_speed_of_light() {
    wakes_for_growth(GPU, 300);
}

fn does_no_work_on_a_quiet_board(engine: EngineKind) {
    let [mut tested, mut judge] = [engine, EngineKind::Sparse]
        .map(|engine| start("3o5b2o$8b2o!", &board(engine, 600, 300, Edges::Wrap)));
    advance_for_ages(&mut tested, (1 << 120) + 1);
    judge.advance(1).unwrap();
    assert_eq!(tested.summary().unwrap(), judge.summary().unwrap());
}

fn cpu_does_no_work_on_a_quiet_board() {
    does_no_work_on_a_quiet_board(EngineKind::Cpu);
}

fn gpu_does_no_work_on_a_quiet_board() {
    does_no_work_on_a_quiet_board(EngineKind::Gpu);
}

/// A block grows until it fills the board, whose only workgroup is busy until then.
fn gpu_stops_tracking_a_busy_board_and_starts_again() {
    let options = board(EngineKind::Gpu, 900, 8, Edges::Dead)
        .rule("B12345678/S012345678".parse::<cellwright::Rule>().unwrap());
    let mut simulation = start("2o$2o!", &options);
    assert!(!simulation.tuning().never_sleep, "it does not begin by tracking changes");
    simulation.advance(400).unwrap();
    assert!(simulation.tuning().never_sleep, "it still tracks a board that is busy all over");
    assert_eq!(simulation.population().unwrap(), 802 * 8);
    advance_for_ages(&mut simulation, 1 << 50);
    assert_eq!(simulation.population().unwrap(), 900 * 8);
    assert!(!simulation.tuning().never_sleep, "it has not started to track again");
}
