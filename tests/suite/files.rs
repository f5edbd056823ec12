//! Pattern files through the real binary, and through Golly.

use crate::folder::{Folder, finish};
use crate::needs::{NOTHING, Need};
use crate::support::{GLIDER, R_PENTOMINO};
use cellwright::{Pattern, Point};
use serde_json::json;
use std::fs::{self, File};
use std::process::Command;

pub fn tests() -> Vec<libtest_mimic::Trial> {
    let mut tests = crate::tests!(NOTHING =>
        info_describes_a_file,
        a_pattern_is_a_pipe_a_file_a_name_or_an_apgcode,
        an_unknown_pattern_gets_advice,
        every_listed_name_opens,
        a_chain_of_conversions_keeps_the_pattern,
        a_run_resumes_from_any_format_that_gave_no_warning,
        losses_are_warned_of,
        a_result_that_is_too_large_for_its_format_is_saved_as_macrocell,
        no_other_output_replaces_the_input,
        a_question_about_several_patterns_is_refused,
        a_name_cannot_control_the_terminal,
        a_rule_of_fewer_states_converts_the_cells_with_a_warning,
        the_rule_flag_overrides_an_unknown_rule_in_every_command,
        a_board_resumes_from_a_grid_or_a_picture_given_its_size,
        grids_that_only_a_suffix_can_spell_are_reported,
        states_that_cannot_be_saved_are_refused_before_the_run,
    );
    tests.extend(crate::tests!([Need::Program("bgolly")] => golly_reads_what_is_written));
    tests
}

const STAR_WARS: &str = "x = 3, y = 2, rule = 345/2/4\nABC$3A!\n";

/// Returns what the command printed on standard error.
#[track_caller]
fn convert(folder: &Folder, from: &str, to: &str) -> String {
    let (status, stdout, stderr) = finish(&mut folder.command(&format!("convert {from} {to}")));
    assert_eq!((status, stdout.as_str()), (0, ""), "{stderr}");
    stderr
}

fn info_describes_a_file() {
    let folder = Folder::new();
    folder.write("a.txt", "[M2]\n#R 23/36\n#G 7\n#N Red\x1b[31m\n#C Two cells.\n**$\n4 0 0 0 1\n");
    let wanted = json!({
        "format": "macrocell", "name": "Red [31m", "author": null, "rule": "B36/S23", "states": 2,
        "generation": 7, "population": 2, "bounds": { "x": 0, "y": 1, "width": 2, "height": 1 },
        "comments": ["Two cells."],
    });
    assert_eq!(folder.report("info a.txt"), wanted);
    assert_eq!(
        finish(&mut folder.command("info a.txt")).1,
        "format      macrocell\nname        Red [31m\nrule        B36/S23\nstates      2\n\
         generation  7\npopulation  2\nbounds      2x1 from (0, 1)\n\nTwo cells.\n"
    );
}

fn a_pattern_is_a_pipe_a_file_a_name_or_an_apgcode() {
    let folder = Folder::new();
    folder.write("acorn", GLIDER);
    fs::create_dir(folder.path().join("pulsar")).unwrap();
    for (argument, format, population) in [
        ("acorn", "RLE", 5),
        ("pulsar", "built-in", 48),
        ("Gosper_Gun", "built-in", 36),
        ("xp15_4r4z4r4", "apgcode", 12),
    ] {
        assert_eq!(folder.report(&format!("info {argument}"))["format"], format);
        assert_eq!(folder.report(&format!("run {argument} -g 0"))["population"], population);
    }
    convert(&folder, "lwss", "ship.lif.gz");
    let piped = File::open(folder.path().join("ship.lif.gz")).unwrap();
    let (_, stdout, _) = finish(folder.command("info -").stdin(piped));
    assert!(stdout.starts_with("format      Life 1.06\nname        Lightweight"), "{stdout}");
}

fn an_unknown_pattern_gets_advice() {
    let folder = Folder::new();
    folder.refuses("run gosper-gnu -g 1", "did you mean gosper-gun?");
    folder.refuses("info zzz", "cellwright patterns");
    folder.refuses("info acorn.rle", "acorn.rle: cannot read");
    folder.refuses("convert xs5_33 r.rle", "mistyped");
    folder.refuses("convert glider r.txt", "extension");
    assert_eq!(folder.read("r.rle"), R_PENTOMINO);
}

fn every_listed_name_opens() {
    let folder = Folder::new();
    let listed = folder.report("patterns");
    let listed = listed["patterns"].as_array().unwrap();
    assert_eq!(listed.len(), Pattern::names().count());
    for row in listed {
        let name = row["name"].as_str().unwrap();
        assert_eq!(folder.report(&format!("info {name}"))["author"], row["discoverer"]);
    }
}

fn a_chain_of_conversions_keeps_the_pattern() {
    let folder = Folder::new();
    convert(&folder, "gosper-gun", "first.rle");
    let chain = ["first.rle", "a.cells", "a.mc.gz", "a.lif", "a.cwb", "a.cwb", "last.rle"];
    for pair in chain.windows(2) {
        assert_eq!(convert(&folder, pair[0], pair[1]), "");
    }
    assert_eq!(folder.read("last.rle"), folder.read("first.rle"));
}

fn a_run_resumes_from_any_format_that_gave_no_warning() {
    let folder = Folder::new();
    for rule in ["B36/S23:T150,131", "345/2/4:P150,131"] {
        let soup = format!("run --rule {rule} --seed 1");
        let whole = folder.report(&format!("{soup} -g 9"));
        for name in ["a.rle.gz", "a.mc", "a.cwb"] {
            let (_, stderr) = folder.succeed(&format!("{soup} -g 5 -o {name}"));
            assert!(!stderr.contains("warning"), "{stderr}");
            let resumed = folder.report(&format!("run {name} -g 4"));
            for field in ["generation", "rule", "digest"] {
                assert_eq!(resumed[field], whole[field], "{rule} as {name}");
            }
        }
    }
}

fn losses_are_warned_of() {
    let folder = Folder::new();
    let (_, stderr) = folder.succeed("run glider -g 4 -o a.cells");
    assert!(stderr.contains("warning: plaintext cannot hold the position (1, 1)"), "{stderr}");
    let stderr = convert(&folder, "replicator", "a.csv");
    assert!(stderr.contains("warning: CSV cannot hold the rule B36/S23"), "{stderr}");
}

fn a_result_that_is_too_large_for_its_format_is_saved_as_macrocell() {
    let folder = Folder::new();
    for (name, kept) in
        [("big.rle", "big.mc"), ("big.cells.gz", "big-2.mc"), ("big.cwb", "big-3.mc")]
    {
        let (status, _, stderr) =
            finish(&mut folder.command(&format!("run gosper-gun -g 1e15 -o {name}")));
        assert!(status == 2 && stderr.contains(&format!("saved as {kept}")), "{stderr}");
        assert_eq!(folder.report(&format!("info {kept}"))["generation"], 10_u64.pow(15));
    }
}

fn no_other_output_replaces_the_input() {
    let folder = Folder::new();
    convert(&folder, "acorn", "a.png");
    convert(&folder, "acorn", "a.csv");
    convert(&folder, "acorn", "b-00000.png");
    fs::hard_link(folder.path().join("a.png"), folder.path().join("same.png")).unwrap();
    for arguments in [
        "run a.png -g 9 --plot a.png",
        "run a.csv -g 9 --stats ./a.csv",
        "run a.png -g 9 --checkpoint a.png",
        "run b-00000.png -g 9 --record b.png",
        "census a.png --gallery a.png",
    ] {
        folder.refuses(arguments, "two purposes");
    }
    if cfg!(unix) {
        folder.refuses("run a.png -g 9 --plot same.png", "two purposes");
    }
    assert_eq!(folder.report("info a.png")["population"], 7);
}

fn a_question_about_several_patterns_is_refused() {
    let folder = Folder::new();
    for text in [
        "x = 2, y = 2\n2o$2o!\nx = 3, y = 1\n3o!\n",
        "2o$2o!\n3o!\n",
        "xs4_33\nxp2_7\n",
        "!Name: Block\nOO\nOO\n!Name: Blinker\nOOO\n",
        "#Life 1.06\n0 0\n#Life 1.06\n5 5\n",
        "```\n2o$2o!\n```\nAnd this one:\n```\n3o!\n```\n",
    ] {
        folder.write("two.txt", text);
        folder.refuses("census two.txt", "a second pattern");
        folder.refuses("identify two.txt", "a second pattern");
    }
    folder.write("one.rle", "x = 2, y = 2\n2o$2o!\nBob! Look at this, it costs $2.\n");
    assert_eq!(folder.report("identify one.rle")["apgcode"], "xs4_33");
}

fn a_name_cannot_control_the_terminal() {
    let folder = Folder::new();
    for arguments in
        ["info a\x1b[2J.rle", "run glider --a\x1b[2J", "run glider -g 1 -o a\x1b[2J/b.rle"]
    {
        let (_, stdout, stderr) = finish(&mut folder.command(arguments));
        assert!(stderr.contains("error") && !(stdout + &stderr).contains('\x1b'), "{stderr}");
    }
}

fn a_rule_of_fewer_states_converts_the_cells_with_a_warning() {
    let folder = Folder::new();
    folder.write("a.rle", "x = 5, y = 1, rule = LifeHistory\nACEBD!");
    folder.write("super.rle", "x = 5, y = 1, rule = LifeSuper\nACGBH!");
    for (command, field, wanted) in [
        ("run super.rle -g 0", "population", json!(3)),
        ("identify super.rle", "apgcode", json!("xp2_7")),
        ("run a.rle -g 0", "population", json!(3)),
        ("run a.rle -g 0 --size 20", "population", json!(3)),
        ("identify a.rle", "apgcode", json!("xp2_7")),
    ] {
        let (report, stderr) = folder.succeed(&format!("{command} --rule Life"));
        assert_eq!(report[field], wanted);
        assert!(stderr.contains("4 of the cells changed: 2 to state 1, and 2 to dead"), "{stderr}");
    }
}

fn the_rule_flag_overrides_an_unknown_rule_in_every_command() {
    let folder = Folder::new();
    folder.write("a.rle", "x = 3, y = 1, rule = SomeoneElses:T20,20\n3o!");
    folder.write("b.rle", "x = 3, y = 1, rule = SomeoneElses\n3o!");
    folder.refuses("run a.rle -g 1", "SomeoneElses");
    for (arguments, field, wanted) in [
        ("run a.rle -g 1", "rule", json!("B36/S23:T20,20")),
        ("run a.rle --size 9 --until-stable", "stable_at", json!(0)),
        ("identify b.rle", "apgcode", json!("xp2_7")),
        ("census b.rle", "objects", json!({ "xp2_7": 1 })),
    ] {
        assert_eq!(folder.report(&format!("{arguments} --rule HighLife"))[field], wanted);
    }
    let piped = File::open(folder.path().join("a.rle")).unwrap();
    let (_, stdout, stderr) =
        finish(folder.command("run - -g 1 --rule HighLife --json").stdin(piped));
    assert!(stdout.contains("B36/S23:T20,20"), "{stderr}");
}

fn a_board_resumes_from_a_grid_or_a_picture_given_its_size() {
    let folder = Folder::new();
    let board = "--size 70x41 --edges wrap";
    let whole = folder.report(&format!("run glider {board} -g 90"));
    for (name, format) in [("a.csv", "table"), ("a.json.gz", "JSON"), ("a.png", "PNG")] {
        folder.report(&format!("run glider {board} -g 60 -o {name}"));
        assert_eq!(folder.report(&format!("info {name}"))["format"], format);
        let resumed = folder.report(&format!("run {name} {board} -g 30"));
        assert_eq!(resumed["digest"], whole["digest"], "{name}");
    }
    folder.refuses("run glider --size 40000 -g 1e30 -o big.csv", "too large for a grid");
}

fn grids_that_only_a_suffix_can_spell_are_reported() {
    let folder = Folder::new();
    let (_, stderr) = folder.succeed("run glider --rule B3/S23:T0,2 -g 0");
    assert!(stderr.contains("the grid of B3/S23:T0,2 leaves out"), "{stderr}");
    for rule in ["B3/S23:T0,30", "B3/S23:T40+3,30", "B3/S23:K40*,30"] {
        let (_, stderr) = folder.succeed(&format!("run --soup 9 --rule {rule} -g 0"));
        assert!(stderr.contains(&format!("soup: --rule {rule} --soup 9x9")), "{stderr}");
    }
}

fn states_that_cannot_be_saved_are_refused_before_the_run() {
    let folder = Folder::new();
    folder.write("wars.rle", STAR_WARS);
    folder.write("old.cells", "O");
    folder.refuses("run wars.rle --size 99 -g 1e30 -o old.cells", "4 states");
    folder.refuses("convert wars.rle old.cells", "4 states");
    assert_eq!(folder.read("old.cells"), "O");
}

/// Each cell and its state, counted from `corner`.
fn cells_from(pattern: &Pattern, corner: Point) -> Vec<(i64, i64, u8)> {
    let place = |cell: Point| (cell.x - corner.x, cell.y - corner.y, pattern.state(cell));
    let mut cells: Vec<_> = pattern.cells().map(place).collect();
    cells.sort_unstable();
    cells
}

fn golly_reads_what_is_written() {
    let folder = Folder::new();
    let open = |name| Pattern::open(folder.path().join(name)).unwrap();
    for (rule, algorithm, names) in [
        ("B3/S23", "HashLife", &["a.rle", "a.cells", "a.lif", "a.mc", "a.mc.gz", "a.rle.gz"][..]),
        ("B36/S23:T200,150", "HashLife", &["a.rle", "a.mc"]),
        ("23/3/60:P200,150", "Generations", &["a.rle", "a.mc"]),
    ] {
        let soup = format!("run --soup 150x70 --rule {rule} --seed 2 -g 40 -o ours.cwb");
        folder.report(&soup);
        let ours = open("ours.cwb");
        let corner = ours.bounds().map(|bounds| Point::new(bounds.x, bounds.y)).unwrap();
        for &name in names {
            let keeps_all = convert(&folder, "ours.cwb", name).is_empty();
            let generation = if keeps_all { 40 } else { 0 };
            let arguments = format!("-q -q -a {algorithm} -m {generation} -o theirs.mc {name}");
            let mut golly = Command::new("bgolly");
            assert_eq!(finish(golly.args(arguments.split(' ')).current_dir(folder.path())).0, 0);

            let theirs = open("theirs.mc");
            assert_eq!(
                (theirs.rule().to_string().as_str(), theirs.generation()),
                (rule, generation)
            );
            let origin = if name == "a.cells" { corner } else { Point::default() };
            assert!(cells_from(&theirs, Point::default()) == cells_from(&ours, origin), "{name}");
        }
    }
}
