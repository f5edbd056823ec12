//! `run --until-stable`, `--stats`, `--plot` and `identify`.

use crate::folder::Folder;
use crate::needs::{ADAPTER, NOTHING};
use crate::support::DIEHARD;
use serde_json::{Value, json};

pub fn tests() -> Vec<libtest_mimic::Trial> {
    let mut tests = crate::tests!(NOTHING =>
        a_run_ends_where_it_settles_or_at_the_cap,
        each_row_of_the_statistics_is_that_of_a_run,
        statistics_end_where_the_board_settles,
        objects_are_identified_in_any_phase_and_rule,
        one_file_cannot_serve_two_purposes,
    );
    tests.extend(crate::tests!(ADAPTER => every_engine_settles_on_the_same_generation));
    tests
}

fn fields<const N: usize>(report: &Value, names: [&str; N]) -> Value {
    names.iter().map(|&name| report[name].clone()).collect()
}

fn a_run_ends_where_it_settles_or_at_the_cap() {
    let folder = Folder::new();
    folder.write("diehard.rle", DIEHARD);
    for (flags, wanted) in [
        ("r.rle", json!([1103, 1103, 2, 6, 116])),
        ("r.rle -g 1000", json!([1000, null, null, null, 156])),
        ("diehard.rle", json!([130, 130, 1, 0, 0])),
        ("glider.rle --size 20 --edges wrap", json!([0, 0, 80, 0, 5])),
    ] {
        let report = folder.report(&format!("run --until-stable {flags}"));
        let names = ["generation", "stable_at", "period", "spaceships", "population"];
        assert_eq!(fields(&report, names), wanted, "{flags}");
    }
}

fn every_engine_settles_on_the_same_generation() {
    let folder = Folder::new();
    let settle = |engine| {
        let flags = format!("run --size 70x50 --seed 3 --until-stable --engine {engine}");
        fields(&folder.report(&flags), ["stable_at", "period", "digest"])
    };
    let wanted = settle("reference");
    assert!(wanted[0].as_u64().unwrap() > 100);
    for engine in ["cpu", "gpu", "sparse"] {
        assert_eq!(settle(engine), wanted, "{engine}");
    }
}

fn each_row_of_the_statistics_is_that_of_a_run() {
    let (folder, board) = (Folder::new(), "run --size 50x40 --soup 20 --seed 5");
    folder.report(&format!("{board} -g 25 --every 10 --stats s.csv --plot s.png"));
    let rows = [0, 10, 20, 25].map(|generation| {
        let report = folder.report(&format!("{board} -g {generation}"));
        let (population, bounds) = (&report["population"], &report["bounds"]);
        let density = population.as_f64().unwrap() / 2000.0;
        let bounds = ["x", "y", "width", "height"].map(|side| bounds[side].to_string()).join(",");
        format!("{generation},{population},{density},{bounds}\n")
    });
    let header = "generation,population,density,x,y,width,height\n";
    assert_eq!(folder.read("s.csv"), format!("{header}{}", rows.concat()));

    folder.report("run glider.rle -g 25 --every 10 --plot other.png");
    let (plot, other) = (folder.picture("s.png"), folder.picture("other.png"));
    assert!(plot.0 == other.0 && plot.1 != other.1);
}

fn statistics_end_where_the_board_settles() {
    let folder = Folder::new();
    folder.write("diehard.rle", DIEHARD);
    folder.report("run diehard.rle --until-stable --every 100 --stats s.csv");
    let table = folder.read("s.csv");
    assert_eq!((table.lines().count(), table.lines().last()), (4, Some("130,0,0,,,,")));
}

fn objects_are_identified_in_any_phase_and_rule() {
    let folder = Folder::new();
    folder.write("lwss.rle", "x = 4, y = 5\nobo$3bo$3bo$o2bo$b3o!");
    folder.write("fading.rle", "x = 2, y = 2, rule = /2/3\nAB$AB!");
    for (pattern, wanted) in [
        ("xs4_33", json!(["still life", "xs4_33", 1, [0, 0], null, "block"])),
        ("xp2_111", json!(["oscillator", "xp2_7", 2, [0, 0], null, "blinker"])),
        ("glider.rle", json!(["spaceship", "xq4_153", 4, [1, 1], "c/4 diagonal", "glider"])),
        (
            "lwss.rle",
            json!(["spaceship", "xq4_6frc", 4, [0, 2], "c/2 orthogonal", "lightweight spaceship"]),
        ),
        ("r.rle -g 500", json!(["none", null, null, null, null, null])),
        ("xs4_33 --rule B3/S2", json!(["none", null, null, null, null, null])),
        ("pulsar -g 2", json!(["none", null, null, null, null, null])),
    ] {
        let report = folder.report(&format!("identify {pattern}"));
        let names = ["kind", "apgcode", "period", "displacement", "speed", "name"];
        assert_eq!(fields(&report, names), wanted, "{pattern}");
    }
    assert_eq!(folder.report("identify fading.rle")["speed"], "c orthogonal");
    let (converted, warning) = folder.succeed("identify fading.rle --rule Life");
    assert!(converted["kind"] == "none" && warning.contains("2 to dead"), "{warning}");
}

fn one_file_cannot_serve_two_purposes() {
    let folder = Folder::new();
    folder.refuses("run r.rle -g 1 --stats r.rle", "must end in .csv");
    folder.write("r.csv", folder.read("r.rle"));
    folder.refuses("run r.csv -g 1 --stats r.csv", "two purposes");
    folder.refuses("run r.rle -g 1 -o a.png --plot ./a.png", "two purposes");
    std::fs::create_dir(folder.path().join("sub")).unwrap();
    folder.refuses("run r.rle -g 1 -o z.png --plot sub/../z.png", "two purposes");
    assert_eq!(folder.read("r.rle"), crate::support::R_PENTOMINO);
}
