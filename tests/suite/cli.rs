//! The real binary, without a window.

use crate::folder::{Folder, finish};
use crate::needs::{ADAPTER, NOTHING, Need};
use crate::support::R_PENTOMINO;
use serde_json::{Value, json};
use std::fs;

pub fn tests() -> Vec<libtest_mimic::Trial> {
    let mut tests = crate::tests!(NOTHING =>
        a_run_reports_its_result,
        bench_reports_each_point_of_a_sweep,
        a_saved_run_resumes_with_its_name_and_comments,
        the_flags_shown_make_the_same_soup,
        flags_override_the_file,
        cells_that_miss_the_board_are_counted,
        bad_input_is_refused_and_the_output_is_kept,
        a_bad_output_path_is_refused_before_the_run,
        a_run_that_meets_a_limit_still_saves,
    );
    tests.extend(crate::tests!(ADAPTER => the_gpu_is_listed_and_can_be_named));
    if cfg!(feature = "window") {
        tests.extend(crate::tests!(ADAPTER => bench_refuses_to_draw_a_soup_that_dies));
    }
    if cfg!(target_os = "linux") {
        tests.extend(crate::tests!(NOTHING => without_an_adapter_or_display_the_cpu_still_runs));
        tests.extend(crate::tests!([Need::Program("sh")] =>
            an_interrupt_still_saves,
        ));
    }
    tests
}

fn a_run_reports_its_result() {
    let folder = Folder::new();
    let mut report = folder.report("run glider.rle -g 4e1");
    assert!(report["seconds"].take().is_f64());
    assert_eq!(report["digest"].take().as_str().map(str::len), Some(16));
    let wanted = json!({
        "generation": 40, "population": 5, "rule": "B3/S23", "engine": "cpu", "adapter": null,
        "seed": null, "bounds": { "x": 10, "y": 10, "width": 3, "height": 3 }, "digest": null,
        "seconds": null, "interrupted": false,
    });
    assert_eq!(report, wanted);

    let piped = fs::File::open(folder.path().join("r.rle")).unwrap();
    let (status, stdout, _) = finish(folder.command("run - -g 1_103").stdin(piped));
    assert!(status == 0 && stdout.starts_with("generation  1103\npopulation  116\n"), "{stdout}");
}

fn bench_refuses_to_draw_a_soup_that_dies() {
    let bench = "bench --engine cpu --size 4 -g 8 --samples 1 --drawn";
    let (status, _, stderr) = finish(&mut Folder::new().command(bench));
    assert!(status == 1 && stderr.contains("the soup died out"), "{status}: {stderr}");
}

fn bench_reports_each_point_of_a_sweep() {
    let folder = Folder::new();
    let report = folder.report("bench --engine cpu,sparse --size 90 --depth 2,8 -g 16 --samples 3");
    let rows = report["results"].as_array().unwrap();
    let shown = rows
        .iter()
        .map(|row| json!([row["engine"], row["depth"], row["checked_against"], row["effective"]]));
    let wanted = json!([
        ["cpu", 2, "reference", false],
        ["cpu", 8, "reference", false],
        ["sparse", null, "cpu", true]
    ]);
    assert_eq!(shown.collect::<Value>(), wanted);
    let digest = &folder.report("run --size 90 --edges wrap --seed 1 -g 16")["digest"];
    for row in rows {
        assert_eq!(&row["digest"], digest);
        assert!(
            ["slowest", "median", "fastest"].map(|rate| row[rate].as_f64().unwrap()).is_sorted()
        );
    }
    folder.refuses("bench --depth 9", "1..=8");

    let mut spaced = folder.command("bench --engine cpu -g 8 --samples 1 --json");
    let (_, stdout, stderr) = finish(spaced.args(["--size", "1e2, 2^6", "--depth", "2 , 8"]));
    let report: Value = serde_json::from_str(&stdout).expect(&stderr);
    assert_eq!(report["results"].as_array().unwrap().len(), 4);
}

fn a_saved_run_resumes_with_its_name_and_comments() {
    let folder = Folder::new();
    folder.write("named.rle", format!("#N R-pentomino\n#C A methuselah.\n{R_PENTOMINO}"));
    let whole = folder.report("run named.rle --size 31x20 --edges wrap -g 90");
    folder.report("run named.rle --size 31x20 --edges wrap -g 33 -o named.rle");
    let resumed = folder.report("run named.rle -g 57");
    for field in ["generation", "digest", "rule", "bounds"] {
        assert_eq!(resumed[field], whole[field]);
    }
    assert!(folder.read("named.rle").contains("Gen=33\n#N R-pentomino\n#C A methuselah.\n"));
}

fn the_flags_shown_make_the_same_soup() {
    let folder = Folder::new();
    for soup in ["", "--soup 20x9 --cells 50 --rule HighLife", "--rule B3/S23:T40,30 --density 37%"]
    {
        let (first, shown) = folder.succeed(&format!("run -g 2 {soup}"));
        let flags = shown.lines().find_map(|line| line.strip_prefix("soup: ")).unwrap();
        let second = folder.report(&format!("run -g 2 {flags}"));
        assert_eq!((&first["digest"], &first["rule"]), (&second["digest"], &second["rule"]));
        assert!(first["seed"].as_u64().unwrap() < 1 << 53);
        assert_ne!(first["digest"], folder.report(&format!("run -g 2 {soup}"))["digest"]);
    }
}

fn flags_override_the_file() {
    let folder = Folder::new();
    folder.write("far.rle", "#CXRLE Pos=7,8\nx = 9, y = 9, rule = B36/S23:T30,40\n$b3o!");
    for (flags, rule, corner) in [
        ("", "B36/S23:T30,40", (8, 9)),
        ("--rule B2/S", "B2/S:T30,40", (8, 9)),
        ("--edges dead", "B36/S23:P30,40", (8, 9)),
        ("--size 10", "B36/S23:T10,10", (-1, 0)),
        ("--rule B3/S23:P6,5", "B3/S23:P6,5", (-1, 0)),
        ("--rule B3/S23:P6,5 --size 7 --edges wrap", "B3/S23:T7,7", (-1, 0)),
        ("--edges klein", "B36/S23:K30,40*", (8, 9)),
        ("--rule B3/S23:T30+7,40 --size 5", "B3/S23:T5+2,5", (-1, 0)),
        ("--rule B3/S23:T0,3", "B3/S23:T0,3", (-1, 0)),
        ("--rule B3/S23:P0,0", "B3/S23", (8, 9)),
    ] {
        let report = folder.report(&format!("run far.rle -g 0 {flags}"));
        let got = [&report["rule"], &report["bounds"]["x"], &report["bounds"]["y"]];
        assert_eq!(got, [&json!(rule), &json!(corner.0), &json!(corner.1)], "{flags}");
    }
}

fn cells_that_miss_the_board_are_counted() {
    let (report, stderr) = Folder::new().succeed("run glider.rle --size 3x2 -g 0");
    assert_eq!(report["population"], 2);
    assert!(stderr.contains("leaves out 3 of the live cells"), "{stderr}");
}

fn bad_input_is_refused_and_the_output_is_kept() {
    let folder = Folder::new();
    folder.write("bad.rle", "x = 3, y = 3\nbo$2bo$\n3?!");
    for (flags, cause) in [
        ("absent.rle", "absent.rle"),
        (".", "cannot read"),
        ("bad.rle", "bad.rle: line 3"),
        ("glider.rle --seed 1", "cannot be used with"),
        ("glider.rle --edges wrap", "--size"),
        ("--soup 9 --rule R2,C3,S1,B0", "--size"),
        ("--rule B9/S23", "B9"),
        ("--size 0", "at least 1"),
        ("--edges moebius", "dead, wrap, klein"),
        ("--size 9x8 --edges sphere", "square"),
        ("--engine turbo", "reference"),
        ("--threads 0", "from 1 to"),
        ("--density 1.5", "density"),
        ("--size 9 --cells 82", "82"),
        ("--size 9 --soup 10x2", "does not fit on a 9x9 board; raise --size or lower --soup"),
        ("--soup 500 --engine hashlife --memory 10K", "may take; raise --memory"),
        ("--size 9 --engine hashlife", "plane, where --soup makes a soup; use --engine auto"),
        ("--size 9000000", "too large"),
        ("--size 9000000 --engine reference", "memory"),
        ("--soup 9000000", "memory"),
    ] {
        folder.refuses(&format!("run {flags} -g 1 -o r.rle"), cause);
        assert_eq!(folder.read("r.rle"), R_PENTOMINO);
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
}

fn a_bad_output_path_is_refused_before_the_run() {
    let folder = Folder::new();
    fs::create_dir(folder.path().join("folder.rle")).unwrap();
    let mut locked = fs::metadata(folder.path().join("r.rle")).unwrap().permissions();
    locked.set_readonly(true);
    fs::set_permissions(folder.path().join("r.rle"), locked).unwrap();
    for (path, cause) in [
        ("no/such.rle", "no/such.rle: cannot write"),
        ("out.txt", "extension"),
        ("folder.rle", "not a regular file"),
        ("r.rle", "read-only"),
    ] {
        folder.refuses(&format!("run glider.rle -g 1e30 -o {path}"), cause);
    }
}

fn a_run_that_meets_a_limit_still_saves() {
    let folder = Folder::new();
    folder.refuses("run glider.rle -g 2^70 -o far.rle", "coordinate limit");
    assert!(folder.report("info far.rle")["bounds"]["x"].as_u64().unwrap() > 1 << 59);
}

fn the_gpu_is_listed_and_can_be_named() {
    let folder = Folder::new();
    let adapter = &folder.report("devices")["adapters"][0];
    let report = folder
        .report(&format!("run --size 50 -g 1 --adapter {}", adapter["backend"].as_str().unwrap()));
    assert_eq!((&report["engine"], &report["adapter"]), (&json!("gpu"), &adapter["name"]));
    folder.refuses("run -g 1 --adapter no-such-card", "cellwright devices");
    folder.refuses("run -g 1 --size 9000000 --engine gpu", "too large");
}

fn without_an_adapter_or_display_the_cpu_still_runs() {
    let folder = Folder::new();
    let bare = |arguments| {
        let mut command = folder.command(arguments);
        // Only a browser has WebGPU, so this leaves wgpu with no back end.
        finish(
            command
                .env("WGPU_BACKEND", "webgpu")
                .env_remove("DISPLAY")
                .env_remove("WAYLAND_DISPLAY"),
        )
    };
    let (status, stdout, _) = bare("run r.rle --size 40000 -g 100");
    assert!(status == 0 && stdout.contains("population  121"), "{stdout}");
    let (status, _, stderr) = bare("run -g 1 --engine gpu");
    assert!(status == 1 && stderr.contains("mesa-vulkan-drivers"), "{stderr}");
    let (status, _, stderr) = bare("");
    assert!(status == 1 && stderr.contains("cellwright run"), "{stderr}");
}

fn an_interrupt_still_saves() {
    let folder = Folder::new();
    // Signals often come in bursts.
    let report =
        folder.interrupt("run --soup 40 --seed 1 -g 1e30 -o out.rle", &["INT", "INT", "TERM"]);
    let again = folder.report(&format!("run --soup 40 --seed 1 -g {}", report["generation"]));
    assert_eq!(folder.report("run out.rle -g 0")["digest"], again["digest"]);
}
