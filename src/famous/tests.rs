use crate::{Options, Pattern, Simulation};
use std::collections::HashSet;

type Cells = HashSet<(i64, i64)>;

enum Behaviour {
    /// The pattern is the same cells moved by (dx, dy) after this period, and no sooner.
    Repeats(u128, (i64, i64)),
    /// The pattern returns to its cells in this period, and adds a glider.
    Fires(u128),
    /// The pattern settles at this generation, with this population and this many gliders.
    Settles(u128, usize, usize),
    FillsSpace,
    CopiesItself(u128),
}
use Behaviour::*;

const KNOWN: [(&str, Behaviour); 24] = [
    ("beehive", Repeats(1, (0, 0))),
    ("eater", Repeats(1, (0, 0))),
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
    ("r-pentomino", Settles(1103, 116, 6)),
    ("switch-engine", Settles(3911, 842, 12)),
    ("acorn", Settles(5206, 633, 13)),
    ("max", FillsSpace),
    ("replicator", CopiesItself(12)),
];

fn start(name: &str) -> Simulation {
    Simulation::from_pattern(&Pattern::named(name).unwrap(), &Options::new()).unwrap()
}

fn after(simulation: &mut Simulation, generations: u128) -> Cells {
    simulation.advance(generations).unwrap();
    simulation.to_pattern().unwrap().cells().map(|cell| (cell.x, cell.y)).collect()
}

fn moved(cells: &Cells, (dx, dy): (i64, i64)) -> Cells {
    cells.iter().map(|(x, y)| (x + dx, y + dy)).collect()
}

fn shape(cells: &Cells) -> Cells {
    let &(x, y) = cells.iter().min().unwrap();
    moved(cells, (-x, -y))
}

#[test]
fn each_pattern_is_credited_and_behaves_as_it_is_known_to() {
    assert!(Pattern::names().eq(KNOWN.map(|(name, _)| name)));
    for (name, behaviour) in KNOWN {
        assert!(Pattern::named(name).unwrap().author().is_some_and(|author| !author.is_empty()));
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
