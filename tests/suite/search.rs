//! Searching soups with `cellwright census`. The library's own tests hold the batches against single boards.

use crate::folder::{Folder, finish};
use crate::needs::{ADAPTER, NOTHING};
use crate::support::EMBERS;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader};
use std::process::Stdio;

pub fn tests() -> Vec<libtest_mimic::Trial> {
    let mut tests = crate::tests!(NOTHING =>
        each_soup_that_a_search_names_does_what_it_says,
        growth_has_catagolues_codes,
        a_search_resumes_from_its_checkpoint,
        a_checkpoint_of_the_first_version_resumes,
        the_codes_in_a_checkpoint_of_the_first_version_are_renewed,
        a_checkpoint_knows_its_rule_by_the_content,
        a_checkpoint_of_something_else_is_refused_and_kept,
        the_gallery_has_a_card_for_each_kind,
        flags_that_do_not_go_together_are_refused,
        a_search_gives_a_verdict_on_its_rule,
        a_report_groups_the_objects_with_speeds_and_samples,
        a_log_shows_the_verdict_and_the_progress,
        a_haul_has_the_census_and_the_samples,
        a_puffer_is_named_once_it_is_far,
        a_ship_whose_parts_do_not_work_alone_is_soon_recognised,
    );
    if cfg!(unix) {
        tests.extend(crate::tests!(NOTHING => a_search_without_an_end_stops_at_a_signal));
    }
    tests.extend(crate::tests!(ADAPTER => the_gpu_finds_what_the_cpu_does, a_forced_gpu_runs_the_soups_that_suit_no_batch));
    tests
}

const SEARCH: &str = "census --symmetry C1 --root k_test";

/// The report without the fields that differ from run to run.
fn findings(folder: &Folder, arguments: &str) -> Value {
    let mut report = folder.report(arguments);
    assert!(report["rate"].take().is_f64() && report["finished_on_cpu"].take().is_u64());
    report
}

/// A checkpoint of the first version does not say how its soups ended.
fn without_fates(mut report: Value) -> Value {
    assert!(report["fates"].take().is_object());
    report["verdict"].take();
    report
}

fn each_soup_that_a_search_names_does_what_it_says() {
    let folder = Folder::new();
    let found = folder.report("census --symmetry D2_+2 --rule HighLife --soups 150");
    let root = found["root"].as_str().unwrap();
    assert_ne!(folder.report("census --symmetry C1 --soups 1")["root"], root);
    for (code, soups) in found["samples"].as_object().unwrap() {
        let soup = soups[0].as_str().unwrap();
        assert!(soup.starts_with(&format!("D2_+2/{root}")) && soup.ends_with("/b36s23"), "{soup}");
        assert!(
            folder.report(&format!("census {soup}"))["objects"][code].is_u64(),
            "{code} in {soup}"
        );
    }
    let record = &found["longest_lived"][0];
    let alone = folder.report(&format!("run {} --until-stable", record["soup"].as_str().unwrap()));
    assert_eq!(alone["stable_at"], record["generations"], "{record}");
}

fn growth_has_catagolues_codes() {
    for (soup, code) in [
        ("C1/k_cellwright18261/b3s23", "yl384_1_59_7aeb1999980c43b4945fb7fcdb023326"),
        ("C1/k_cellwright85950/b3s23", "yl144_1_16_afb5f3db909e60548f086e22ee3353ac"),
        ("C1/k_cellwright663/b36s23", "zz_LINEAR"),
        ("--soup 16 --density 50% --rule HighLife --seed 806 --soups 1", "zz_"),
    ] {
        let report = Folder::new().report(&format!("census {soup}"));
        let objects = report["objects"].as_object().unwrap();
        let counts: Vec<_> =
            objects.iter().filter(|it| it.0.starts_with(code)).map(|it| it.1).collect();
        assert_eq!((counts, &report["unsettled"]), (vec![&json!(1)], &json!(0)), "{report}");
    }
}

fn the_gpu_finds_what_the_cpu_does() {
    let on = |engine| findings(&Folder::new(), &format!("{SEARCH} --soups 500 --engine {engine}"));
    assert_eq!(on("gpu"), on("cpu"));
    // Every soup outgrows a slot in this rule.
    let exploding =
        Folder::new().report(&format!("{SEARCH} --soups 3 --rule B34a/S23 --engine gpu"));
    assert_eq!(exploding["finished_on_cpu"], 3);
}

fn a_search_resumes_from_its_checkpoint() {
    let folder = Folder::new();
    let whole = findings(&folder, &format!("{SEARCH} --soups 3000"));
    let endless = format!("{SEARCH} --soups 3000 --checkpoint s.json --checkpoint-every 0.001");
    folder.report(&format!("{SEARCH} --soups 10 --checkpoint s.json"));
    let first = folder.read("s.json");
    folder.kill_when(&endless, || folder.read("s.json") != first);
    // The root comes from the file.
    assert_eq!(findings(&folder, "census --symmetry C1 --soups 3000 --checkpoint s.json"), whole);
}

fn a_checkpoint_of_the_first_version_resumes() {
    let folder = Folder::new();
    folder.write("s.json", include_str!("../fixtures/search-1.json"));
    let resumed = format!("{SEARCH} --soups 40 --checkpoint s.json");
    assert!(folder.succeed(&resumed).1.contains("resuming after 20 soups"));
    let whole = findings(&folder, &format!("{SEARCH} --soups 40"));
    assert_eq!(without_fates(findings(&folder, &resumed)), without_fates(whole));
}

fn a_checkpoint_of_something_else_is_refused_and_kept() {
    let (folder, saved) = (Folder::new(), include_str!("../fixtures/search-1.json"));
    let same = "--symmetry C1 --soups 40";
    for (content, flags, cause) in [
        (saved, "--symmetry C2_1 --soups 40", "a search of"),
        (saved, "--soup 16 --soups 40", "a search of"),
        (saved, "--symmetry C1 --root other", "another --root"),
        (saved, "--symmetry C1 --rule HighLife", "another rule"),
        (saved, "--symmetry C1 -g 99", "-g 1000000"),
        (saved, "--symmetry C1 --shard 1/2", "another --shard"),
        (saved, "--symmetry C1 --soups 19", "beyond --soups"),
        (&saved[..saved.len() / 2], same, "damaged"),
        (&saved.replace("\"boards\":20", "\"boards\":21"), same, "damaged"),
        (&saved.replace("[[0,19]]", "[[19,0]]"), same, "damaged"),
        (&saved.replace("search\":1", "search\":3"), same, "newer version"),
        ("x = 1, y = 1\no!", same, "not the checkpoint of a search"),
    ] {
        folder.write("s.json", content);
        folder.refuses(&format!("census {flags} --checkpoint s.json"), cause);
        assert_eq!(folder.read("s.json"), content);
    }
}

fn a_search_without_an_end_stops_at_a_signal() {
    let folder = Folder::new();
    let stopped = folder.interrupt(&format!("{SEARCH} --checkpoint s.json"), &["INT"]);
    let saved: Value = serde_json::from_str(&folder.read("s.json")).unwrap();
    assert_eq!(saved["findings"]["census"]["objects"], stopped["objects"]);
}

fn the_gallery_has_a_card_for_each_kind() {
    let folder = Folder::new();
    folder.report("census r-pentomino --gallery found.png");
    let ([width, height], pixels) = folder.picture("found.png");
    // The seven kinds fit one row of eight cards, and each card is white just above its lower edge.
    let last_line = &pixels[(width * (height - 6)) as usize..][..width as usize];
    assert_eq!(last_line.chunk_by(|a, b| a == b).filter(|run| run[0] == [255; 3]).count(), 7);
    // The glider's five cells are 13 pixels a side, in the colour of a spaceship.
    assert_eq!(pixels.iter().filter(|&&pixel| pixel == [213, 94, 0]).count(), 5 * 13 * 13);
}

fn flags_that_do_not_go_together_are_refused() {
    for (flags, cause) in [
        ("--symmetry C3", "C1"),
        ("--symmetry C1 --root a/b", "is no root"),
        ("--root k_a --soups 1", "--symmetry"),
        ("--symmetry C1 --seed 1", "--seed"),
        ("--symmetry C1 --rule B3/S23:T99,99", "on the plane"),
        ("--symmetry C1 --gallery found.gif", ".png"),
        ("--soups 1 --haul haul.txt", "--symmetry"),
        ("--symmetry C1 --haul s.json --checkpoint s.json", "s.json"),
        ("glider --checkpoint s.json", "--soups"),
        ("C1/k_a/nonsense", "nonsense"),
    ] {
        Folder::new().refuses(&format!("census {flags}"), cause);
    }
}

fn the_codes_in_a_checkpoint_of_the_first_version_are_renewed() {
    let folder = Folder::new();
    for (saved, flags) in [
        (
            include_str!("../fixtures/search-1-generations.json"),
            "--rule 345/2/4 --size 24 --edges wrap",
        ),
        (include_str!("../fixtures/search-1-alternating.json"), "--rule B3/S23|B36/S23 --soup 12"),
    ] {
        folder.write("s.json", saved);
        let search = format!("census {flags} -g 2000 --soups 12");
        let resumed = findings(&folder, &format!("{search} --checkpoint s.json"));
        assert_eq!(without_fates(resumed), without_fates(findings(&folder, &search)));
    }
}

fn a_checkpoint_knows_its_rule_by_the_content() {
    let (folder, search) =
        (Folder::new(), "census --rule a.rule --size 16 -g 9 --checkpoint s.json --soups");
    folder.write("a.rule", EMBERS);
    folder.report(&format!("{search} 2"));
    folder.write("a.rule", EMBERS.replace("Embers", "Sparks") + "# A remark\n");
    assert!(folder.succeed(&format!("{search} 3")).1.contains("resuming after 2 soups"));
    folder.write(
        "a.rule",
        "@RULE Sparks\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n",
    );
    folder.refuses(&format!("{search} 4"), "another rule");
}

fn a_forced_gpu_runs_the_soups_that_suit_no_batch() {
    let (folder, search) = (Folder::new(), "census --soup 100 --soups 2 -g 130");
    let on = |engine| findings(&folder, &format!("{search} --engine {engine}"));
    assert_eq!(on("gpu"), on("cpu"));
    // These soups die at once, so a batch on the CPU would count them all.
    folder
        .refuses("census --soup 100 --density 0 --soups 9 --engine gpu --adapter absent", "absent");
}

fn a_search_gives_a_verdict_on_its_rule() {
    for (rule, verdict, fate) in
        [("B3/S", "dies", "died"), ("Life", "settles", "settled"), ("B2/S", "explodes", "grew")]
    {
        let report = Folder::new().report(&format!("{SEARCH} --soups 10 --rule {rule}"));
        assert_eq!((&report["verdict"], &report["fates"][fate]), (&json!(verdict), &json!(10)));
    }
}

fn a_report_groups_the_objects_with_speeds_and_samples() {
    let (folder, search) = (Folder::new(), "census --symmetry C1 --root k_a --soups 200");
    let (_, text, _) = finish(&mut folder.command(&format!("{search} --gallery found.png")));
    let headings: Vec<_> = text.lines().filter(|line| !line.starts_with([' ', 'l'])).collect();
    assert_eq!(headings[..3], ["still lifes", "oscillators", "spaceships"]);
    assert!(headings[3].starts_with("the rule settles: of 200 soups"), "{text}");
    let row = |code| text.lines().find(|line| line.contains(code)).unwrap();
    assert!(row("xq4_153").contains("glider, c/4 diagonal") && !row("xq4_153").contains("k_a"));
    assert!(row("xq4_6frc").ends_with("C1/k_a81/b3s23"), "{text}");
    assert_eq!(folder.report(search)["speeds"]["xq4_6frc"], "c/2 orthogonal");
    // Each group starts a row, so no row of the gallery has both oscillators and spaceships.
    let ([width, _], pixels) = folder.picture("found.png");
    let rows_with = |ink| {
        let rows = pixels.chunks(width as usize).enumerate();
        Vec::from_iter(rows.filter(|(_, row)| row.contains(&ink)).map(|(y, _)| y))
    };
    assert!(rows_with([0, 114, 178]).last().unwrap() < &rows_with([213, 94, 0])[0]);
}

fn a_log_shows_the_verdict_and_the_progress() {
    let folder = Folder::new();
    let mut command = folder.command(&format!("{SEARCH} --threads 1 --soups 1e6"));
    let mut search = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(search.stderr.take().unwrap()).lines().map(Result::unwrap);
    let has_a_verdict = log.any(|line| line.starts_with("so far, the rule settles"));
    let has_progress = log.any(|line| line.starts_with("after ") && line.ends_with("a second"));
    search.kill().and_then(|()| search.wait()).unwrap();
    assert!(has_a_verdict && has_progress);
}

fn a_haul_has_the_census_and_the_samples() {
    let folder = Folder::new();
    folder.report("census --symmetry C1 --root k_cellwright --soups 1 --haul haul.txt");
    let counts = "xp2_7 10\nxs4_33 7\nxs7_2596 3\nxs5_253 2\nxs6_696 2\nxq4_153 1\n";
    let samples = counts.lines().map(|line| format!("{} 0\n", line.split(' ').next().unwrap()));
    let wanted = format!(
        "@MD5 e65862d25e49894381cf89f9d42fade9\n@ROOT k_cellwright\n@RULE b3s23\n@SYMMETRY C1\n\
         @NUM_SOUPS 1\n@NUM_OBJECTS 25\n\n@CENSUS TABLE\n{counts}\n@SAMPLE_SOUPIDS\n{}",
        String::from_iter(samples)
    );
    assert_eq!(folder.read("haul.txt").split_once('\n').unwrap().1, wanted);
}

fn a_puffer_is_named_once_it_is_far() {
    // Its trail would have hundreds of boats by generation 16,384.
    let report = Folder::new().report("census C1/k_bench59/B34j7e/S236e");
    let objects = report["objects"].as_object().unwrap();
    assert!(objects.keys().any(|code| code.starts_with("yl60_1_13_")), "{report}");
    assert!(objects["xs5_253"].as_u64().unwrap() < 100, "{report}");
}

fn a_ship_whose_parts_do_not_work_alone_is_soon_recognised() {
    let report = Folder::new().report("run C1/k_bench19/g4b2s345 --until-stable -g 4000");
    assert!(report["stable_at"].is_u64() && report["spaceships"] == 9, "{report}");
}
