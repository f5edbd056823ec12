//! Every engine against the reference.

use crate::needs::{ADAPTER, NOTHING};
use crate::strategies::{sizes, tunings};
use crate::support::{assert_same_board, assert_same_cells, board, counts, for_all, gpu, setup};
use cellwright::internal::{Design, MAX_DEPTH, Setup, Tuning, Viewport, simd_levels};
use cellwright::{Edges, EngineKind, Point, Rect, Rule, Simulation, Size, Soup};
use proptest::prelude::*;
use std::num::NonZero;
use std::time::Duration;

pub fn tests() -> Vec<libtest_mimic::Trial> {
    let mut tests = crate::tests!(ADAPTER =>
        gpu_runs_life_on_any_board,
        gpu_runs_any_rule,
        gpu_runs_life_with_every_kernel,
        gpu_makes_the_same_soups,
        gpu_runs_boards_beyond_the_largest_texture,
        gpu_runs_more_workgroups_than_one_dimension_holds,
        gpu_edits_reads_and_pictures_agree,
        gpu_survives_edits_in_the_middle_of_a_pass,
    );
    tests.extend(crate::tests!(NOTHING =>
        cpu_runs_life_at_every_simd_level_and_thread_count,
        cpu_runs_any_rule_at_every_simd_level_and_thread_count,
        cpu_makes_the_same_soups,
        cpu_edits_reads_and_pictures_agree,
        cpu_survives_edits_in_the_middle_of_a_pass,
        sparse_runs_any_rule,
        sparse_edits_reads_and_pictures_agree,
        slow_engines_survive_edits_in_the_middle_of_a_step,
    ));
    tests
}

#[derive(Clone, Debug)]
struct Case {
    width: u64,
    height: u64,
    edges: Edges,
    rule: Rule,
    soup: Soup,
    tuning: Tuning,
    threads: usize,
}

impl Case {
    fn life(width: u64, height: u64, edges: Edges) -> Self {
        let (rule, soup) = (Rule::life(), Soup::default().seeded(width + height));
        Self { width, height, edges, rule, soup, tuning: Tuning::default(), threads: 1 }
    }

    fn setup(&self, engine: EngineKind) -> Setup {
        let options = board(engine, self.width, self.height, self.edges).rule(self.rule.clone());
        setup(&options.threads(NonZero::new(self.threads))).tuning(self.tuning)
    }

    /// The engine under test, and its judge.
    fn pair(&self, engine: EngineKind) -> [Simulation; 2] {
        [engine, EngineKind::Reference]
            .map(|engine| self.setup(engine).start_soup(&self.soup).unwrap())
    }

    fn check(&self, engine: EngineKind, steps: &[u128]) {
        let [mut tested, mut judge] = self.pair(engine);
        for &generations in steps {
            tested.advance(generations).unwrap();
            judge.advance(generations).unwrap();
            assert_same_board(&mut tested, &mut judge);
        }
    }
}

fn any_rule() -> impl Strategy<Value = Rule> {
    let counts =
        |set: u16| (0..=8).filter(|n| set >> n & 1 == 1).map(|n| n.to_string()).collect::<String>();
    (0..256_u16, 0..512_u16).prop_map(move |(birth, survival)| {
        format!("B{}/S{}", counts(birth << 1), counts(survival)).parse().unwrap()
    })
}

fn cases(rules: impl Strategy<Value = Rule>) -> impl Strategy<Value = Case> {
    let edges = prop_oneof![Just(Edges::Dead), Just(Edges::Wrap)];
    (sizes(), edges, rules, 0.1..0.6, any::<u64>(), tunings()).prop_map(
        |((width, height), edges, rule, density, seed, tuning)| {
            let soup = Soup::with_density(density).unwrap().seeded(seed);
            Case { width, height, edges, rule, soup, tuning, threads: 2 }
        },
    )
}

fn life_cases() -> impl Strategy<Value = Case> {
    cases(Just(Rule::life()))
}

fn steps() -> impl Strategy<Value = Vec<u128>> {
    prop::collection::vec(0..20_u128, 1..4)
}

fn gpu_runs_life_on_any_board() {
    for_all(200, (life_cases(), steps()), |(case, steps)| case.check(EngineKind::Gpu, &steps));
}

fn gpu_runs_any_rule() {
    for_all(24, cases(any_rule()), |case| {
        let pass = case.tuning.depth.unwrap_or(MAX_DEPTH).into();
        case.check(EngineKind::Gpu, &[pass, pass]);
    });
}

fn gpu_runs_life_with_every_kernel() {
    for (index, kernel) in Design::all(&gpu()).into_iter().enumerate() {
        // Odd depths and heights leave a turn of four rows half used.
        let (depth, strip_rows) = [(8, 16), (3, 13), (6, 18), (1, 9), (4, 11)][index % 5];
        let (depth, strip_rows) = (Some(depth), Some(strip_rows));
        let tuning = Tuning { kernel: Some(kernel), depth, strip_rows, ..Tuning::default() };
        let edges = [Edges::Wrap, Edges::Dead, Edges::Klein][index / 2 % 3];
        Case { tuning, ..Case::life(17_000, 41, edges) }.check(EngineKind::Gpu, &[24]);
    }
}

fn sparse_runs_any_rule() {
    for_all(24, (cases(any_rule()), 1..9_u128), |(case, generations)| {
        case.check(EngineKind::Sparse, &[generations]);
    });
}

fn cpu_runs_everywhere(count: u32, cases: impl Strategy<Value = Case>) {
    for_all(count, (cases, steps(), 1..6_usize), |(case, steps, threads)| {
        let mut judge = case.setup(EngineKind::Reference).start_soup(&case.soup).unwrap();
        judge.advance(steps.iter().sum()).unwrap();
        for (_, level) in simd_levels() {
            let case = Case {
                tuning: Tuning { simd: Some(level), ..case.tuning },
                threads,
                ..case.clone()
            };
            let mut tested = case.setup(EngineKind::Cpu).start_soup(&case.soup).unwrap();
            steps.iter().for_each(|&generations| tested.advance(generations).unwrap());
            assert_same_board(&mut tested, &mut judge);
        }
    });
}

fn cpu_runs_life_at_every_simd_level_and_thread_count() {
    cpu_runs_everywhere(120, life_cases());
}

fn cpu_runs_any_rule_at_every_simd_level_and_thread_count() {
    cpu_runs_everywhere(60, cases(any_rule()));
}

fn gpu_makes_the_same_soups() {
    makes_the_same_soups(EngineKind::Gpu);
}

fn cpu_makes_the_same_soups() {
    makes_the_same_soups(EngineKind::Cpu);
}

fn makes_the_same_soups(engine: EngineKind) {
    let share = || prop_oneof![Just(1.0), Just(0.0), 0.0..1.0];
    for_all(
        80,
        (life_cases(), [share(), share(), share()], any::<bool>()),
        |(case, shares, by_count)| {
            let part = |whole: u64, share: f64| (whole as f64 * share) as u64;
            let patch =
                Size::new(part(case.width, shares[0]).max(1), part(case.height, shares[1]).max(1))
                    .unwrap();
            let soup = match by_count {
                true => Soup::with_cells(part(patch.area() as u64, shares[2]).into()),
                false => Soup::with_density(shares[2]).unwrap(),
            };
            Case { soup: soup.seeded(case.soup.seed()).within(patch), ..case }.check(engine, &[0]);
        },
    );
}

fn gpu_runs_boards_beyond_the_largest_texture() {
    let side = u64::from(gpu().device.limits().max_texture_dimension_2d);
    for edges in [Edges::Dead, Edges::Wrap] {
        Case::life(19, 2 * side + 3, edges).check(EngineKind::Gpu, &[9]);
        Case::life(128 * side + 77, 3, edges).check(EngineKind::Gpu, &[2]);
    }
}

/// Each strip of this board is three columns, so a workgroup takes ten strips of eight rows.
fn gpu_runs_more_workgroups_than_one_dimension_holds() {
    let tuning = Tuning { strip_rows: Some(8), ..Tuning::default() };
    Case { tuning, ..Case::life(3, 80 * 66_000, Edges::Dead) }.check(EngineKind::Gpu, &[1]);
}

fn edits_reads_and_pictures_agree(engine: EngineKind) {
    let point = || (-300..300_i64, -100..100_i64).prop_map(|(x, y)| Point::new(x, y));
    let edits = prop::collection::vec((prop::collection::vec(point(), 0..400), 0..2_u8), 1..4);
    let block = prop_oneof![Just(1), 2..9_u64, 60..300_u64, Just(1 << 40)];
    let viewport = (point(), block, 1..70_u32, 1..40_u32)
        .prop_map(|(corner, block, columns, rows)| Viewport { corner, block, columns, rows });
    for_all(60, (life_cases(), edits, viewport), |(case, edits, viewport)| {
        let [mut tested, mut judge] = case.pair(engine);
        for (cells, state) in edits {
            for simulation in [&mut tested, &mut judge] {
                simulation.set_cells(cells.iter().copied(), state).unwrap();
                simulation.advance(1).unwrap();
            }
        }
        assert_same_board(&mut tested, &mut judge);

        let (Viewport { corner, block, columns, rows }, region) = (viewport, viewport.rect());
        let seen: Vec<_> =
            judge.to_pattern().unwrap().cells().filter(|&cell| region.contains(cell)).collect();
        let mut wanted = vec![0; (columns * rows) as usize];
        for cell in &seen {
            let [column, row] =
                [cell.x - corner.x, cell.y - corner.y].map(|offset| offset as u64 / block);
            wanted[(row * u64::from(columns) + column) as usize] += 1;
        }
        let seen = cellwright::Pattern::from_cells(seen).unwrap();
        for simulation in [&mut tested, &mut judge] {
            assert_same_cells(&simulation.region(region).unwrap(), &seen);
            assert_eq!(counts(simulation, viewport), wanted);
        }
    });
}

fn gpu_edits_reads_and_pictures_agree() {
    edits_reads_and_pictures_agree(EngineKind::Gpu);
}

fn cpu_edits_reads_and_pictures_agree() {
    edits_reads_and_pictures_agree(EngineKind::Cpu);
}

fn sparse_edits_reads_and_pictures_agree() {
    edits_reads_and_pictures_agree(EngineKind::Sparse);
}

/// With no time budget, the first call on a board this large stops before its first generation.
fn survives_edits_in_the_middle_of_a_step(engine: EngineKind, case: &Case) {
    let [mut tested, mut judge] = case.pair(engine);
    assert_eq!(tested.advance_for(8, Duration::ZERO).unwrap(), 0);
    assert_same_board(&mut tested, &mut judge);
    let Rect { x, y, .. } = tested.grid().bounds().unwrap();
    for simulation in [&mut tested, &mut judge] {
        simulation.set_cells((0..99).map(|i| Point::new(x + i, y + 2)), 1).unwrap();
    }
    // A shorter request must not finish the longer step that is under way.
    let mut done = tested.advance_for(8, Duration::ZERO).unwrap();
    let target = done + 1;
    while done < target {
        done += tested.advance_for(1, Duration::ZERO).unwrap();
    }
    judge.advance(target).unwrap();
    assert_same_board(&mut tested, &mut judge);
}

fn gpu_survives_edits_in_the_middle_of_a_pass() {
    survives_edits_in_the_middle_of_a_step(EngineKind::Gpu, &Case::life(130, 30_000, Edges::Wrap));
}

fn cpu_survives_edits_in_the_middle_of_a_pass() {
    survives_edits_in_the_middle_of_a_step(EngineKind::Cpu, &Case::life(30, 70_000, Edges::Wrap));
}

fn slow_engines_survive_edits_in_the_middle_of_a_step() {
    for engine in [EngineKind::Sparse, EngineKind::Reference] {
        survives_edits_in_the_middle_of_a_step(engine, &Case::life(300, 300, Edges::Wrap));
    }
}
