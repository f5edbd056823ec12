//! `census --list` and `identify --list`, and RLE in the shell. The library's own tests hold the batches against
//! single boards.

use crate::folder::{Folder, finish};
use crate::needs::{ADAPTER, NOTHING};
use crate::support::EMBERS;
use cellwright::{
    Census, Entry, Filter, Findings, ListSearch, Options, Pattern, Simulation, Size, Soup,
};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

pub fn tests() -> Vec<libtest_mimic::Trial> {
    let mut tests = crate::tests!(NOTHING =>
        a_list_adds_up_as_its_boards_do,
        each_filter_passes_what_single_boards_say,
        a_list_is_identified_as_its_patterns_are,
        a_list_reads_the_same_however_it_was_saved,
        a_bad_entry_is_named_and_the_rest_go_on,
        what_is_passed_on_keeps_its_rule,
        an_answer_does_not_wait_for_the_next_entry_and_a_closed_pipe_ends_the_work,
        a_checkpoint_knows_its_list,
        rle_goes_through_arguments_and_standard_output,
    );
    tests.extend(crate::tests!(ADAPTER => the_gpu_gives_the_answers_of_the_cpu));
    tests
}

/// Small soups, objects, and entries that suit no batch.
fn mixed() -> Vec<Pattern> {
    let soup = |seed: u64| {
        let soup =
            Soup::default().seeded(seed).within(Size::new(3 + seed % 7, 3 + seed % 5).unwrap());
        Simulation::from_soup(&soup, &Options::new()).unwrap().to_pattern().unwrap()
    };
    let others = [
        "x = 5003, y = 1\n3o4997b3o!",
        "x = 3, y = 3, rule = B3/S23:T9,9\nbo$2bo$3o!",
        "x = 3, y = 3, rule = LifeHistory\nBAB$2BC$3A!",
        "#CXRLE Pos=-900,77 Gen=5\nx = 4, y = 1\n4o!",
        "x = 0, y = 0\n!",
    ];
    let objects =
        ["pentadecathlon", "copperhead", "pulsar"].map(|name| Pattern::named(name).unwrap());
    (0..150).map(soup).chain(others.map(|text| text.parse().unwrap())).chain(objects).collect()
}

fn board(pattern: &Pattern) -> Simulation {
    Simulation::from_pattern(pattern, &Options::new()).unwrap()
}

fn findings_of(patterns: &[Pattern], filter: Option<Filter>) -> Findings {
    let (search, mut findings) =
        (ListSearch::new(Options::new()).filter(filter), Findings::default());
    for some in patterns.chunks(100) {
        let entries = some.iter().map(|it| Ok(Entry::from_text(it.to_rle().unwrap())));
        search.census(entries, &mut findings, |_| ()).unwrap();
    }
    findings
}

fn a_list_adds_up_as_its_boards_do() {
    let (patterns, mut wanted) = (mixed(), Census::default());
    patterns.iter().for_each(|it| wanted.merge(&board(it).census(1_000_000).unwrap()));
    let findings = findings_of(&patterns, None);
    assert_eq!(findings.census, wanted);
    for number in findings.samples.values().flatten().chain([&findings.longest_lived[0].soup]) {
        assert_eq!(
            findings.entries[number].parse::<Pattern>().unwrap(),
            patterns[*number as usize]
        );
    }
    let gun = findings_of(&[Pattern::named("gosper-gun").unwrap()], None);
    assert!(gun.census.objects.keys().any(|code| code.starts_with("yl30_")), "{gun:?}");
}

/// Whether a board passes, from its objects and its lifespan.
type Passes<'a> = dyn Fn(Vec<(&str, u64)>, u128) -> bool + 'a;

fn each_filter_passes_what_single_boards_say() {
    let patterns = mixed();
    let fate = |it: &Pattern| {
        let lifespan =
            board(it).run_until_stable(1_000_000).unwrap().unwrap().generation - it.generation();
        (board(it).census(1_000_000).unwrap(), lifespan)
    };
    let fates: Vec<_> = patterns.iter().map(fate).collect();
    let check = |filter: Filter, passes: &Passes| {
        let wanted =
            (0..).zip(&fates).filter(|(_, (census, lifespan))| passes(census.ranking(), *lifespan));
        let wanted: Vec<u64> = wanted.map(|(number, _)| number).collect();
        assert!(!wanted.is_empty(), "{filter:?}");
        assert_eq!(
            Vec::from_iter(findings_of(&patterns, Some(filter.clone())).passed.into_keys()),
            wanted,
            "{filter:?}"
        );
    };
    check(Filter::new().leaves_only([]), &|left, _| left.is_empty());
    check(Filter::new().leaves_only(["block".into()]), &|left, _| left == [("xs4_33", 1)]);
    check(Filter::new().leaves_only(vec!["xp2_111".into(); 2]), &|left, _| left == [("xp2_7", 2)]);
    let has_two_blocks = |left: Vec<(&str, u64)>, _| {
        left.iter().any(|&(code, count)| code == "xs4_33" && count >= 2)
    };
    check(Filter::new().contains(["xs8_rr".into()]), &has_two_blocks);
    for generations in [0, 1, 2, 3, 7, 12, 30, 61, 130] {
        check(Filter::new().lasts(generations), &|_, lifespan| lifespan >= generations);
    }
}

fn write_list(folder: &Folder, patterns: &[Pattern]) {
    folder.write("list.rle", String::from_iter(patterns.iter().map(|it| it.to_rle().unwrap())));
}

/// The status, and the JSON on each line.
fn lines(folder: &Folder, arguments: &str) -> (i32, Vec<Value>) {
    let (status, stdout, _) = finish(folder.command(arguments).arg("--json"));
    (status, stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect())
}

fn a_list_is_identified_as_its_patterns_are() {
    let (folder, mut patterns) = (Folder::new(), mixed());
    let others = ["x = 3, y = 3, rule = B2/S\n2o!", "x = 2, y = 2, rule = B3/S23|B36/S23\n2o$2o!"];
    patterns.extend(others.map(|text| text.parse().unwrap()));
    patterns.push(Pattern::named("gosper-gun").unwrap());
    write_list(&folder, &patterns);
    let (status, found) = lines(&folder, "identify --list list.rle -g 300");
    assert_eq!((status, found.len()), (0, patterns.len()));
    for (mut found, pattern) in found.into_iter().zip(&patterns) {
        assert!(found.as_object_mut().unwrap().remove("line").unwrap().is_u64());
        let wanted = serde_json::to_string(&pattern.behaviour(300).unwrap()).unwrap();
        assert_eq!(found, wanted.parse::<Value>().unwrap());
    }
    for (flags, names) in [
        ("--kind ship --period 5:", json!(["copperhead"])),
        ("--period 3:15 --kind oscillator", json!(["pentadecathlon", "pulsar"])),
    ] {
        folder.write(
            "passed.rle",
            finish(&mut folder.command(&format!("identify --list list.rle -g 300 {flags}"))).1,
        );
        let found = lines(&folder, "identify --list passed.rle").1;
        assert_eq!(json!(Vec::from_iter(found.iter().map(|it| &it["name"]))), names);
    }
}

fn the_gpu_gives_the_answers_of_the_cpu() {
    let folder = Folder::new();
    write_list(&folder, &mixed());
    for command in ["census", "identify -g 300"] {
        let on = |engine| {
            let (status, mut found) =
                lines(&folder, &format!("{command} --list list.rle --engine {engine}"));
            found[0]["rate"].take();
            found[0]["finished_on_cpu"].take();
            (status, found)
        };
        assert_eq!(on("gpu"), (0, on("cpu").1));
    }
}

fn a_list_reads_the_same_however_it_was_saved() {
    let (folder, clean) =
        (Folder::new(), "x = 3, y = 1\n3o!\nx = 2, y = 2, rule = B3/S23\n2o$2o!\nxq4_153\n");
    let mut gzipped = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzipped.write_all(clean.as_bytes()).unwrap();
    let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        clean.replace('\n', "\r\n\r\n"),
        clean.replace('\n', "\r"),
        clean.replace("!\n", "!"),
        clean.replace('!', ""),
        clean.replace("!\n", "! a remark\n#C A comment, with a !\n"),
        clean.replace("2o$", "2\no$\n"),
        format!("\u{feff}```\n{clean}```"),
        "3o! 2o$2o!\nXQ4_153".into(),
    ];
    for content in
        texts.map(String::into_bytes).into_iter().chain([gzipped.finish().unwrap(), utf16])
    {
        folder.write("list", &content);
        let (status, found) = lines(&folder, "identify --list list");
        let codes = json!(Vec::from_iter(found.iter().map(|it| &it["apgcode"])));
        assert_eq!(
            (status, codes),
            (0, json!(["xp2_7", "xs4_33", "xq4_153"])),
            "{}",
            content.escape_ascii()
        );
    }
    folder.write("list", "#C Nothing was found.\n");
    assert_eq!(folder.report("census --list list")["boards"], 0);
    folder.write("list", b"\x89PNG\0\0");
    folder.refuses("census --list list", "no text");
    folder.refuses("identify --list absent", "absent");
}

fn a_bad_entry_is_named_and_the_rest_go_on() {
    let folder = Folder::new();
    for (bad, line) in [
        ("x = 2, y = 2\n2o$2?!", 4),
        ("x = 2, y = 9\n2o$2o", 4),
        ("Found one \x1b[31m", 3),
        ("xs5_33", 3),
        ("x = 1, y = 1, rule = Nonsense\no!", 3),
        ("x = 9, y = 1, rule = B3/S23:P4,4\n9o!", 3),
    ] {
        folder.write("list", format!("x = 3, y = 1\n3o!\n{bad}\nx = 2, y = 2\n2o$2o!\n"));
        let (status, found) = lines(&folder, "identify --list list");
        assert_eq!((status, found.len(), &found[2]["apgcode"]), (2, 3, &json!("xs4_33")), "{bad}");
        let error = found[1]["error"].as_str().unwrap();
        assert!(error.starts_with(&format!("line {line}: ")), "{error}");
        let (status, stdout, stderr) = finish(&mut folder.command("census --list list --json"));
        let report: Value = stdout.parse().unwrap();
        assert_eq!(
            (status, &report["boards"], &report["bad_entries"]),
            (2, &json!(2), &json!(1)),
            "{bad}"
        );
        assert!(
            stderr.contains(&format!("error: line {line}: ")) && !stderr.contains('\x1b'),
            "{stderr}"
        );
    }
    folder.write("list", "3o!\nx = 3, y = 1, rule = B36/S23\n3o!");
    assert!(
        finish(&mut folder.command("census --list list")).2.contains("line 2: it is in B36/S23")
    );
    assert_eq!(folder.report("census --list list --rule Life")["boards"], 2);
}

fn what_is_passed_on_keeps_its_rule() {
    let folder = Folder::new();
    folder.write("Embers.rule", EMBERS);
    folder.write("list", "xs4_33\n3o!\n");
    for (rule, name) in [("HighLife", "B36/S23"), ("Embers.rule", "Embers")] {
        folder.write(
            "passed",
            finish(
                &mut folder.command(&format!("census --list list --rule {rule} -g 99 --lasts 0")),
            )
            .1,
        );
        let (first, again) =
            (format!("census --list list --rule {rule} -g 99"), "census --list passed -g 99");
        let (first, again) = (folder.report(&first), folder.report(again));
        assert_eq!(
            (&again["rule"], &again["boards"], &again["objects"]),
            (&json!(name), &json!(2), &first["objects"])
        );
    }
}

fn an_answer_does_not_wait_for_the_next_entry_and_a_closed_pipe_ends_the_work() {
    for arguments in ["identify --list - --period 2", "census --list - --find blinker"] {
        let folder = Folder::new();
        let mut command = folder.command(arguments);
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut input, mut output) =
            (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
        for _ in 0..200 {
            input.write_all(b"xs4_33\n3o!\n").unwrap();
            assert_eq!(output.next().unwrap().unwrap(), "3o!");
        }
        drop(output);
        while input.write_all(b"3o!\n").is_ok() {}
        let ended = child.wait_with_output().unwrap();
        assert_eq!((ended.status.code(), &*ended.stderr), (Some(0), &b""[..]), "{arguments}");
    }
}

fn a_checkpoint_knows_its_list() {
    let (folder, search) = (Folder::new(), "census --list list --checkpoint s.json");
    folder.write("list", "3o!\n4o!\n");
    let first = folder.report(search);
    let (again, notes) = folder.succeed(search);
    assert!(
        notes.contains("resuming after 2 entries") && again["samples"] == first["samples"],
        "{notes}"
    );
    folder.write("list", "3o!\n5o!\n");
    folder.refuses(search, "it is a search of");
    folder.refuses("census --list - --checkpoint t.json", "needs the list in a file");
    folder.refuses("census --list list --checkpoint list", "two purposes");
    folder.refuses("census glider --dies", "--list");
}

fn rle_goes_through_arguments_and_standard_output() {
    let folder = Folder::new();
    let mut command = folder.command("identify --json");
    let found: Value =
        finish(command.arg("x = 3, y = 3, rule = B36/S23\nbo$2bo$3o!")).1.parse().unwrap();
    assert_eq!(found["apgcode"], "xq4_153");
    let (status, stdout, stderr) = finish(&mut folder.command("run 4o! -g 2 -o - --json"));
    assert_eq!((status, stdout.parse::<Pattern>().unwrap().population()), (0, 6));
    assert_eq!(stderr.parse::<Value>().unwrap()["generation"], 2);
    assert!(finish(&mut folder.command("convert xs4_33 -")).1.ends_with("\n2o$2o!\n"));
    assert!(!folder.path().join("-").exists());
    folder.refuses("identify 2o$2?!", "the RLE");
}
