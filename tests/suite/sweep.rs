//! `sweep` and its CSV file.

use crate::folder::Folder;
use crate::needs::{ADAPTER, NOTHING};

pub fn tests() -> Vec<libtest_mimic::Trial> {
    let mut tests = crate::tests!(NOTHING =>
        each_row_is_that_of_a_run,
        a_killed_sweep_resumes_without_losing_or_repeating_a_row,
        a_file_may_be_torn_anywhere,
        shards_joined_are_the_whole_sweep,
        another_file_is_refused_and_kept,
        a_rule_file_is_known_by_its_content,
        released_rows_of_a_rule_file_resume_unless_it_has_changed,
        a_rules_name_is_no_formula,
    );
    tests.extend(crate::tests!(ADAPTER => the_gpu_gives_the_same_rows));
    tests
}

const SWEEP: &str = "sweep --size 40x30 --edges wrap --rule Life --rule 12/3/4 --density 0.2,40% \
    --seed 5 --seeds 2 -g 50";

fn each_row_is_that_of_a_run() {
    let folder = Folder::new();
    let report = folder.report(&format!("{SWEEP} -o s.csv --plot s.png"));
    let rows = csv::Reader::from_path(folder.path().join("s.csv")).unwrap().into_deserialize();
    let rows: Vec<cellwright::Trial> = rows.map(Result::unwrap).collect();
    assert_eq!((rows.len(), &*rows[7].rule), (8, "B3/S12/C4:T40,30"));
    for cellwright::Trial { rule, density, seed, population, digest, .. } in &rows {
        let run =
            folder.report(&format!("run --rule {rule} --density {density} --seed {seed} -g 50"));
        assert_eq!(run["population"], *population as u64);
        assert_eq!(run["digest"], digest.as_ref().unwrap()[2..]);
    }
    let mean = (rows[2].population + rows[3].population) as f64 / 2400.0;
    assert!((report["summary"][1]["final_density"].as_f64().unwrap() - mean).abs() < 1e-12);
    assert!(folder.picture("s.png").0[0] > 500);
}

fn the_gpu_gives_the_same_rows() {
    let folder = Folder::new();
    for engine in ["cpu", "gpu"] {
        folder.report(&format!("{SWEEP} --engine {engine} -o {engine}.csv"));
    }
    assert_eq!(folder.read("gpu.csv"), folder.read("cpu.csv"));
}

fn a_killed_sweep_resumes_without_losing_or_repeating_a_row() {
    let (folder, sweep) = (Folder::new(), "sweep --size 64 -g 200 --seeds");
    let lines = |name| folder.bytes(name).iter().filter(|&&byte| byte == b'\n').count();
    folder.kill_when(&format!("{sweep} 1e7 -o killed.csv"), || lines("killed.csv") > 5);
    // Rows that are kept are not run again, and a torn one is.
    let marked = folder.read("killed.csv").replacen(",0x", ",0xkept", 1);
    folder.write("killed.csv", &marked[..marked.len() - 4]);

    let seeds = lines("killed.csv") + 1000;
    folder.report(&format!("{sweep} {seeds} -o killed.csv"));
    folder.report(&format!("{sweep} {seeds} -o whole.csv"));
    let resumed = folder.read("killed.csv");
    assert!(resumed.contains("kept") && resumed.replace("kept", "") == folder.read("whole.csv"));
}

fn a_file_may_be_torn_anywhere() {
    let (folder, sweep) = (Folder::new(), "sweep --rule Life --rule B3/S23:T9,9 -g 1 -o s.csv");
    folder.report(sweep);
    let whole = folder.read("s.csv");
    for length in 0..whole.len() {
        folder.write("s.csv", &whole[..length]);
        folder.report(sweep);
        assert_eq!(folder.read("s.csv"), whole, "{length}");
    }
}

fn shards_joined_are_the_whole_sweep() {
    let folder = Folder::new();
    let parts = [1, 2, 3].map(|shard| {
        folder.report(&format!("{SWEEP} --shard {shard}/3 -o {shard}.csv"));
        folder.read(&format!("{shard}.csv"))
    });
    assert_eq!(parts.each_ref().map(|part| part.lines().count() - 1), [3, 3, 2]);
    folder.write("joined.csv", parts.concat());
    let joined = folder.report(&format!("{SWEEP} -o joined.csv"));
    assert_eq!(joined, folder.report(&format!("{SWEEP} -o whole.csv")));
    assert_eq!(folder.read("joined.csv"), folder.read("whole.csv"));
}

fn another_file_is_refused_and_kept() {
    let folder = Folder::new();
    folder.report("sweep --size 20 -g 5 -o s.csv");
    folder.write("unended.csv", folder.read("s.csv").trim_end());
    folder.write("notes.csv", "\nmy notes");
    folder.write("noted.csv", folder.read("s.csv") + "my notes");
    for (flags, file, cause) in [
        ("--size 20 -g 6", "unended.csv", "line 2 is from another sweep"),
        ("--size 20 -g 5", "notes.csv", "not as a sweep writes it"),
        ("--size 20 -g 5", "noted.csv", "line 3"),
        ("--size 20 -g 6", "s.csv", "line 2 is from another sweep"),
        ("--size 21 -g 5", "s.csv", "line 2 is from another sweep"),
        ("-g 5", "r.rle", "line 1"),
        ("-g 5 --density 2", "s.csv", "density"),
    ] {
        let before = folder.read(file);
        folder.refuses(&format!("sweep {flags} -o {file}"), cause);
        assert_eq!(folder.read(file), before);
    }
}

const SPREADS: &str = "0,1,0,0,0,1";
const SHRINKS: &str = "1,0,0,0,0,0\n1,1,0,0,0,0";

fn table(name: &str, lines: &str) -> String {
    format!(
        "@RULE {name}\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:permute\n{lines}\n"
    )
}

fn a_rule_file_is_known_by_its_content() {
    let (folder, sweep) =
        (Folder::new(), "sweep --rule a.rule --rule b.rule --size 32 -g 10 -o s.csv");
    folder.write("a.rule", table("X", SPREADS));
    folder.write("b.rule", table("X", SHRINKS));
    let densities =
        |report: serde_json::Value| [0, 1].map(|at| report["summary"][at]["final_density"].clone());
    assert_eq!(densities(folder.report(sweep)), [673.0 / 1024.0, 69.0 / 1024.0]);

    // A new name and a comment change nothing, and the rows are not run again.
    folder.write("s.csv", folder.read("s.csv").replace(",673,", ",1673,"));
    folder.write("a.rule", table("Y", &format!("{SPREADS} # A remark")));
    folder.report(sweep);
    let rows = folder.read("s.csv");
    assert!(rows.contains("\"Y:P32,32\",32x32,0.375,1,10,false,10,1673,"), "{rows}");

    folder.write("b.rule", table("X", "1,0,0,0,0,0"));
    folder.refuses(sweep, "its rule file has changed");
    assert_eq!(folder.read("s.csv"), rows);
}

fn released_rows_of_a_rule_file_resume_unless_it_has_changed() {
    let (folder, sweep) = (Folder::new(), "sweep --rule a.rule --size 32 -g 10 --seeds");
    folder.write("a.rule", table("X", SPREADS));
    folder.report(&format!("{sweep} 3 -o whole.csv"));
    let whole = folder.read("whole.csv");
    let without_ids =
        whole.lines().take(3).map(|row| format!("{}\n", row.rsplit_once(',').unwrap().0));
    let released: String = without_ids.collect();

    folder.write("s.csv", &released);
    folder.report(&format!("{sweep} 3 -o s.csv"));
    assert_eq!(folder.read("s.csv"), whole);

    folder.write("s.csv", &released);
    folder.write("a.rule", table("X", SHRINKS));
    folder.refuses(&format!("{sweep} 3 -o s.csv"), "has changed");
    assert_eq!(folder.read("s.csv"), released);
}

fn a_rules_name_is_no_formula() {
    for name in ["=1+1", "+A1", "-A1"] {
        let folder = Folder::new();
        folder.write("a.rule", table(name, SPREADS));
        for seeds in [1, 2] {
            folder.report(&format!("sweep --rule a.rule --soup 8 -g 1 --seeds {seeds} -o s.csv"));
        }
        assert_eq!(folder.read("s.csv").matches(&format!("\n'{name},")).count(), 2);
    }
}
