use crate::{Options, Pattern, Simulation};
use std::collections::HashSet;

type Cells = HashSet<(i64, i64, u8)>;

#[derive(Clone, Copy)]
enum Behaviour {
    /// The pattern is the same cells moved by (dx, dy) after this period, and no sooner.
    Repeats(u128, (i64, i64)),
    /// The pattern returns to its cells in this period, and adds a glider.
    Fires(u128),
    /// The pattern settles at this generation, with this population and this many gliders.
    Settles(u128, usize, usize),
    /// After this many generations, the pattern is the same apart from a glider that has turned.
    Reflects(u128),
    Vanishes(u128),
    /// In this period, the pattern gains the same cells again.
    Gains(u128),
    GrowsQuadratically,
    Grows,
    Lasts,
    FillsSpace,
    CopiesItself(u128),
}
use Behaviour::*;

const KNOWN: &[(&str, Behaviour)] = &[
    ("beehive", Repeats(1, (0, 0))),
    ("eater", Repeats(1, (0, 0))),
    ("snark", Reflects(80)),
    ("blinker", Repeats(2, (0, 0))),
    ("toad", Repeats(2, (0, 0))),
    ("beacon", Repeats(2, (0, 0))),
    ("pulsar", Repeats(3, (0, 0))),
    ("figure-eight", Repeats(8, (0, 0))),
    ("koks-galaxy", Repeats(8, (0, 0))),
    ("pentadecathlon", Repeats(15, (0, 0))),
    ("queen-bee-shuttle", Repeats(30, (0, 0))),
    ("glider", Repeats(4, (1, 1))),
    ("lwss", Repeats(4, (-2, 0))),
    ("mwss", Repeats(4, (-2, 0))),
    ("hwss", Repeats(4, (-2, 0))),
    ("weekender", Repeats(7, (0, -2))),
    ("loafer", Repeats(7, (-1, 0))),
    ("copperhead", Repeats(10, (0, -1))),
    ("gosper-gun", Fires(30)),
    ("simkin-gun", Fires(120)),
    ("herschel", Settles(128, 24, 2)),
    ("b-heptomino", Settles(148, 28, 2)),
    ("pi-heptomino", Settles(173, 55, 0)),
    ("diehard", Vanishes(130)),
    ("r-pentomino", Settles(1103, 116, 6)),
    ("switch-engine", Settles(3911, 842, 12)),
    ("acorn", Settles(5206, 633, 13)),
    ("puffer", Gains(128)),
    ("rake", Gains(20)),
    ("breeder", GrowsQuadratically),
    ("max", FillsSpace),
    ("replicator", CopiesItself(12)),
    ("seeds-ship", Repeats(1, (-1, 0))),
    ("day-and-night-oscillator", Repeats(16, (0, 0))),
    ("life-without-death-ladder", Grows),
    ("2x2-ship", Repeats(8, (1, -1))),
    ("34-life-ship", Repeats(3, (1, 0))),
    ("anneal-still-life", Repeats(1, (0, 0))),
    ("coral-oscillator", Repeats(5, (0, 0))),
    ("diamoeba-oscillator", Repeats(2, (0, 0))),
    ("drylife-ship", Repeats(4, (1, 1))),
    ("long-life-oscillator", Repeats(2, (0, 0))),
    ("maze-seed", Grows),
    ("mazectric-seed", Grows),
    ("morley-ship", Repeats(7, (1, -1))),
    ("pedestrian-life-gun", Grows),
    ("replicator-rule-seed", Grows),
    ("serviettes-seed", Grows),
    ("just-friends-ship", Repeats(6, (1, 1))),
    ("tlife-ship", Repeats(5, (0, 1))),
    ("brians-brain-ship", Repeats(1, (0, -1))),
    ("star-wars-ship", Repeats(1, (0, -1))),
    ("banners-seed", Grows),
    ("bloomerang-seed", Grows),
    ("caterpillars-seed", Grows),
    ("fireworks-seed", Grows),
    ("frogs-ship", Repeats(5, (1, 0))),
    ("lava-oscillator", Repeats(17, (0, 0))),
    ("sticks-ship", Repeats(1, (0, -1))),
    ("bosco-oscillator", Repeats(166, (0, 0))),
    ("bugsmovie-blob", Lasts),
    ("globe-blob", Lasts),
    ("majority-blob", Lasts),
    ("waffle-seed", Grows),
    ("lifehistory-herschel", Grows),
    ("lifesuper-seed", Grows),
    ("lifeinvestigator-ship", Repeats(4, (1, 1))),
    ("jvn29-loop", Repeats(8, (0, 0))),
    ("nobili32-loop", Repeats(10, (0, 0))),
    ("hutton32-loop", Repeats(12, (0, 0))),
    ("wireworld-clock", Repeats(12, (0, 0))),
];

fn start(name: &str) -> Simulation {
    Simulation::from_pattern(&Pattern::named(name).unwrap(), &Options::new()).unwrap()
}

fn after(simulation: &mut Simulation, generations: u128) -> Cells {
    simulation.advance(generations).unwrap();
    simulation
        .to_pattern()
        .unwrap()
        .cells_with_states()
        .map(|(cell, state)| (cell.x, cell.y, state))
        .collect()
}

fn moved(cells: &Cells, (dx, dy): (i64, i64)) -> Cells {
    cells.iter().map(|&(x, y, state)| (x + dx, y + dy, state)).collect()
}

fn shape(cells: &Cells) -> Cells {
    let &(x, y, _) = cells.iter().min().unwrap();
    moved(cells, (-x, -y))
}

#[test]
fn each_named_rule_has_a_pattern() {
    let rules: Vec<_> =
        Pattern::names().map(|name| Pattern::named(name).unwrap().rule().clone()).collect();
    for name in crate::rule::rule_names() {
        assert!(rules.contains(&name.parse().unwrap()), "{name}");
    }
}

#[test]
fn each_pattern_behaves_as_it_is_known_to() {
    assert!(Pattern::names().eq(KNOWN.iter().map(|&(name, _)| name)));
    for &(name, behaviour) in KNOWN {
        let simulation = &mut start(name);
        let first = after(simulation, 0);
        match behaviour {
            Repeats(period, step) => {
                assert!(
                    (1..period).all(|_| shape(&after(simulation, 1)) != shape(&first)),
                    "{name}"
                );
                assert_eq!(after(simulation, 1), moved(&first, step), "{name}");
            }
            Fires(period) => {
                let [earlier, later] = [period, period].map(|period| after(simulation, period));
                assert!(first.is_subset(&later) && later.len() == earlier.len() + 5, "{name}");
            }
            Settles(lifespan, population, gliders) => {
                simulation.advance(lifespan - 2).unwrap();
                let boards: Vec<_> = (0..14).map(|_| after(simulation, 1)).collect();
                let changing = |time: usize| boards[time].difference(&boards[time + 12]).count();
                assert_eq!((boards[1].len(), changing(1)), (population, 5 * gliders), "{name}");
                assert!(changing(0) != changing(1) || boards[0].len() != population, "{name}");
            }
            Reflects(time) => {
                let [later, moved_on] = [time, 4].map(|time| after(simulation, time));
                let [glider, earlier] = [&later, &first].map(|cells| cells - &(&first & &later));
                assert!(
                    later.len() == first.len() && glider.len() == 5 && earlier.len() == 5,
                    "{name}"
                );
                assert!(moved(&glider, (1, 1)).is_subset(&moved_on), "{name}");
            }
            Vanishes(time) => {
                assert!(!after(simulation, time - 1).is_empty() && after(simulation, 1).is_empty())
            }
            Gains(period) => {
                let [one, two, three] =
                    [20 * period, period, period].map(|time| after(simulation, time).len());
                assert!(two > one && three - two == two - one, "{name}");
            }
            GrowsQuadratically => {
                let [one, two] = [20_000; 2].map(|time| after(simulation, time).len());
                assert!(two > 3 * one, "{name}");
            }
            Grows => assert!(after(simulation, 400).len() > 2 * first.len(), "{name}"),
            Lasts => {
                assert!((1..2 * first.len()).contains(&after(simulation, 3000).len()), "{name}")
            }
            FillsSpace => {
                // A diamond that grows at c/2, with half of its cells alive, gains t²/4 cells.
                let [one, two, three] = [40; 3].map(|time| after(simulation, time).len());
                assert_eq!(three + one - 2 * two, 40 * 40 / 2, "{name}");
            }
            CopiesItself(period) => {
                let copies = &moved(&first, (-2, -2)) | &moved(&first, (2, 2));
                assert_eq!(after(simulation, period), copies, "{name}");
            }
        }
    }
}

#[test]
fn a_name_is_found_however_it_is_spelled() {
    for name in ["Gosper_Gun", "gospergun", "Gosper glider gun"] {
        assert_eq!(Pattern::named(name).unwrap(), Pattern::named("gosper-gun").unwrap());
    }
}

#[test]
fn only_a_near_miss_gets_a_suggestion() {
    let refusal = |name| Pattern::named(name).unwrap_err().to_string();
    assert_eq!(refusal("gosper"), "there is no pattern `gosper`; did you mean gosper-gun?");
    assert_eq!(refusal("zzz"), "there is no pattern `zzz`");
}
