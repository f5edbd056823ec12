//! StreamLife against other engines, on streams of ships that miss each other narrowly or hit.

use crate::needs::NOTHING;
use crate::support::{assert_same_board, assert_same_cells, counts, for_all, running, setup};
use cellwright::internal::Viewport;
use cellwright::{Cause, EngineKind, Options, Pattern, Point, Simulation};
use proptest::prelude::*;
use std::num::NonZero;
use std::time::Duration;

pub fn tests() -> Vec<libtest_mimic::Trial> {
    crate::tests!(NOTHING =>
        two_ships_miss_or_hit_in_every_lane_and_phase,
        short_streams_equal_the_reference_while_it_collects_constantly,
        long_streams_equal_the_cpu_through_edits_and_interruptions,
        auto_finds_opposing_streams_and_shows_both,
        a_rule_that_it_cannot_run_is_refused,
    )
}

/// The second has smaller leaves than Life.
const RULES: [&str; 2] = ["Life", "B38/S23"];

/// Ships that fly along one of the four axes.
#[derive(Clone, Copy, Debug)]
struct Axis(usize);

impl Axis {
    /// A ship that flies towards the origin from so many cells before it, in a lane beside that of the origin.
    fn ship(self, flies_back: bool, [distance, lane]: [i64; 2], phase: u128) -> Vec<Point> {
        let is_diagonal = self.0 < 2;
        let rle = if is_diagonal { "bo$2bo$3o!" } else { "o2bo$4bo$o3bo$b4o!" };
        let ship = rle.parse::<Pattern>().unwrap().advanced(phase, &Options::new()).unwrap();
        let corner = [-distance, lane - if is_diagonal { distance } else { 0 }];
        let place = |cell: Point| {
            let sign = if flies_back { -1 } else { 1 };
            let [x, y] = [sign * (cell.x + corner[0]), sign * (cell.y + corner[1])];
            if self.0.is_multiple_of(2) { Point::new(x, y) } else { Point::new(-y, x) }
        };
        ship.cells().map(place).collect()
    }
}

/// Whether it flies back, its lane, and the gap before each ship with that ship's phase.
type Stream = (bool, i64, Vec<(i64, u128)>);

fn streams(most_ships: usize, lanes: i64) -> impl Strategy<Value = Vec<Stream>> {
    let ships = move || prop::collection::vec((9..30_i64, 0..4_u128), 1..=most_ships);
    let stream = move |flies_back| (Just(flies_back), -lanes..lanes, ships());
    (stream(false), stream(true), prop::option::of(stream(true)))
        .prop_map(|(forth, back, third)| [forth, back].into_iter().chain(third).collect())
}

fn pattern_of(axis: Axis, streams: &[Stream], [x, y]: [i64; 2]) -> Pattern {
    let mut cells = Vec::new();
    for (flies_back, lane, ships) in streams {
        let mut distance = 0;
        for &(gap, phase) in ships {
            distance += gap;
            cells.extend(axis.ship(*flies_back, [distance, *lane], phase));
        }
    }
    Pattern::from_cells(cells).unwrap().moved(x, y).unwrap()
}

fn board(options: &Options, pattern: &Pattern) -> Simulation {
    setup(options).start_pattern(pattern).unwrap()
}

fn two_ships_miss_or_hit_in_every_lane_and_phase() {
    for (axis, rule) in (0..4).flat_map(|axis| RULES.map(|rule| (Axis(axis), rule))) {
        let (mut hits, mut misses) = (0, 0);
        for (lane, phase) in (-24..24).flat_map(|lane| (0..4).map(move |phase| (lane, phase))) {
            let ships = [(false, 0, vec![(45, 0)]), (true, lane, vec![(46, phase)])];
            let pattern = pattern_of(axis, &ships, [3 * phase as i64, 5 * lane]);
            let [mut tested, mut judge] = [EngineKind::StreamLife, EngineKind::Cpu]
                .map(|engine| board(&running(engine, rule).threads(NonZero::new(1)), &pattern));
            [&mut tested, &mut judge].into_iter().for_each(|it| it.advance(240).unwrap());
            assert_same_board(&mut tested, &mut judge);
            match judge.population().unwrap() == pattern.population() {
                true => misses += 1,
                false => hits += 1,
            }
        }
        assert!(hits > 20 && misses > 80, "{hits} hits and {misses} misses");
    }
}

/// The cap rises by a fifth until the run just fits.
fn short_streams_equal_the_reference_while_it_collects_constantly() {
    let case =
        (0..4_usize, 0..RULES.len(), streams(3, 20), [-64..64_i64, -64..64_i64], 100..260_u128);
    for_all(16, case, |(axis, rule, streams, corner, generations)| {
        let pattern = pattern_of(Axis(axis), &streams, corner);
        let mut judge = board(&running(EngineKind::Reference, RULES[rule]), &pattern);
        judge.advance(generations).unwrap();
        for cap in std::iter::successors(Some(4000), |cap| Some(cap + cap / 5)) {
            let options = running(EngineKind::StreamLife, RULES[rule]).hashlife_memory(cap);
            let outcome = setup(&options).start_pattern(&pattern).and_then(|mut tested| {
                tested.advance(generations)?;
                tested.to_pattern()
            });
            match outcome {
                Ok(cells) => return assert_same_cells(&cells, &judge.to_pattern().unwrap()),
                Err(error) => {
                    assert!(error.caused_by() == Cause::QuadtreeMemory && cap < 1 << 20, "{error}")
                }
            }
        }
    });
}

fn long_streams_equal_the_cpu_through_edits_and_interruptions() {
    let memory = prop::option::of(1_000_000..3_000_000_u64);
    let steps = prop::collection::vec(1..2500_u128, 1..4);
    let case = (
        0..4_usize,
        0..RULES.len(),
        streams(40, 150),
        [-999..999_i64, -999..999_i64],
        memory,
        1..5_usize,
        steps,
    );
    for_all(40, case, |(axis, rule, streams, corner, memory, threads, steps)| {
        let pattern = pattern_of(Axis(axis), &streams, corner);
        let options = running(EngineKind::StreamLife, RULES[rule]).hashlife_memory(memory);
        let mut tested = board(&options.threads(NonZero::new(threads)), &pattern);
        let mut judge = board(&running(EngineKind::Cpu, RULES[rule]), &pattern);
        for generations in steps {
            judge.advance(generations).unwrap();
            while let left @ 1.. = judge.generation() - tested.generation() {
                tested.advance_for(left, Duration::ZERO).unwrap();
            }
            assert_same_board(&mut tested, &mut judge);
            for simulation in [&mut tested, &mut judge] {
                crate::support::scatter(
                    simulation,
                    cellwright::Rect::new(corner[0], corner[1], 4, 4),
                    0.5,
                    1,
                );
            }
        }
    });
}

fn auto_finds_opposing_streams_and_shows_both() {
    const GENERATIONS: i64 = 1 << 19;
    let ships = |seed: i64| {
        Vec::from_iter((0..3000).map(|n: i64| (9 + (n * n + seed) % 1009 % 23, n as u128 % 4)))
    };
    let both = [(false, 0, ships(1)), (true, 60, ships(2))];
    let mut tested = board(&Options::new(), &pattern_of(Axis(0), &both, [0, 0]));
    // The answer is each stream, moved.
    let mut judge_after = |generations: i64| {
        tested.advance_to(generations as u128).unwrap();
        let moved =
            |stream: usize, cells: i64| pattern_of(Axis(0), &both[stream..=stream], [cells; 2]);
        let wanted = moved(0, generations / 4).union(&moved(1, -generations / 4)).unwrap();
        assert_eq!(tested.population().unwrap(), 30_000);
        let mut judge = board(&running(EngineKind::HashLife, "Life"), &wanted);
        let viewport =
            Viewport { corner: Point::new(-150, -150), block: 3, columns: 100, rows: 100 };
        assert_eq!(counts(&mut tested, viewport), counts(&mut judge, viewport));
        assert_same_cells(&tested.to_pattern().unwrap(), &wanted);
    };
    [GENERATIONS / 4, GENERATIONS].into_iter().for_each(&mut judge_after);
    assert_eq!(tested.engine(), EngineKind::StreamLife);

    let mut gun = board(&Options::new(), &Pattern::named("gosper-gun").unwrap());
    gun.advance(1 << 40).unwrap();
    assert_eq!(gun.engine(), EngineKind::HashLife);
}

fn a_rule_that_it_cannot_run_is_refused() {
    for rule in ["345/2/4", "B3/S23|B36/S23", "Bosco", "WireWorld"] {
        let refusal = setup(&running(EngineKind::StreamLife, rule)).start_empty().unwrap_err();
        assert!(refusal.to_string().contains("the streamlife engine runs only"), "{refusal}");
    }
}
