//! Golly continues what is saved here, and gets the same cells.

use crate::needs::Need;
use crate::support::assert_same_cells;
use cellwright::{EngineKind, Options, Pattern, Point, Simulation, Soup};
use std::process::Command;

pub fn tests() -> Vec<libtest_mimic::Trial> {
    crate::tests!([Need::Program("bgolly")] => golly_resumes_a_saved_run)
}

/// Golly's RLE output drops the position.
fn shape(pattern: &Pattern) -> Pattern {
    let bounds = pattern.bounds().unwrap();
    Pattern::from_cells(
        pattern.cells().map(|cell| Point::new(cell.x - bounds.x, cell.y - bounds.y)),
    )
    .unwrap()
}

fn golly_resumes_a_saved_run() {
    let folder = tempfile::tempdir().unwrap();
    let [ours, theirs] = ["ours.rle", "theirs.rle"].map(|name| folder.path().join(name));
    for (rule, engine) in [
        ("B3/S23", EngineKind::Sparse),
        ("B3/S23:P71,40", EngineKind::Reference),
        ("B36/S23:T70,41", EngineKind::Cpu),
        ("B3678/S34678:T71,40", EngineKind::Sparse),
    ] {
        let soup = Soup::with_density(0.5).unwrap().seeded(3).within("70x40".parse().unwrap());
        let options = Options::new().rule(rule.parse().ok()).engine(engine);
        let mut simulation = Simulation::from_soup(&soup, &options).unwrap();
        simulation.advance(13).unwrap();
        simulation.save(&ours).unwrap();
        simulation.advance(37).unwrap();

        let golly = Command::new("bgolly")
            .args(["-q", "-q", "-m", "50", "-o"])
            .args([&theirs, &ours])
            .output();
        assert!(golly.unwrap().status.success());
        let wanted = Pattern::open(&theirs).unwrap();
        assert_eq!(wanted.rule().to_string(), rule);
        assert_same_cells(&shape(&simulation.to_pattern().unwrap()), &shape(&wanted));
    }
}
