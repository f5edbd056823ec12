//! `run --checkpoint`.

use crate::folder::{Folder, finish};
use crate::needs::NOTHING;
use cellwright::Pattern;

pub fn tests() -> Vec<libtest_mimic::Trial> {
    crate::tests!(NOTHING =>
        a_killed_run_ends_on_the_same_digest,
        rows_after_the_checkpoint_are_not_repeated,
        a_cycle_that_began_before_the_checkpoint_is_dated_exactly,
        a_damaged_or_foreign_checkpoint_is_refused_and_kept,
        a_vast_tree_is_not_listed_into_a_checkpoint,
        a_released_checkpoint_resumes,
        a_second_run_is_refused_the_files_of_the_first,
    )
}

const SAVING_OFTEN: &str = "--checkpoint c.cwb --checkpoint-every 0";

fn saved_generation(folder: &Folder) -> u128 {
    Pattern::open(folder.path().join("c.cwb")).map_or(0, |saved| saved.generation())
}

fn a_killed_run_ends_on_the_same_digest() {
    // It names no seed, and its rule never settles.
    let (folder, board) = (Folder::new(), "run --size 700 --edges wrap --rule B2/S");
    let mut reached = 0;
    for _ in 0..3 {
        let has_moved_on = || saved_generation(&folder) > reached;
        folder.kill_when(&format!("{board} -g 1e15 {SAVING_OFTEN}"), has_moved_on);
        reached = saved_generation(&folder);
    }
    let last = reached + 77;
    let (resumed, notes) = folder.succeed(&format!("{board} -g {last} {SAVING_OFTEN}"));
    assert!(notes.contains(&format!("resuming from generation {reached}")), "{notes}");
    let whole = folder.report(&format!("{board} -g {last} --seed {}", resumed["seed"]));
    assert_eq!(resumed["digest"], whole["digest"]);
}

fn a_second_run_is_refused_the_files_of_the_first() {
    let (folder, run) = (Folder::new(), "run --size 200 --rule B2/S --seed 1");
    folder.kill_when(&format!("{run} -g 1e15 --stats s.csv {SAVING_OFTEN}"), || {
        let is_running = folder.path().join("c.cwb").exists();
        for file in ["--stats ./s.csv", "--checkpoint c.cwb"].into_iter().filter(|_| is_running) {
            folder.refuses(&format!("{run} -g 5 {file}"), "another run is writing it");
        }
        is_running
    });
    folder.report(&format!("{run} -g 5 --stats s.csv"));
    assert!(!folder.path().join(".s.csv.lock").exists());
}

fn rows_after_the_checkpoint_are_not_repeated() {
    let (folder, run) = (Folder::new(), "run --size 200 --rule B2/S --seed 1 -g 3000 --every 1");
    let checkpointed = format!("{run} --stats s.csv {SAVING_OFTEN}");
    folder.kill_when(&checkpointed, || saved_generation(&folder) > 0);
    let rows = folder.read("s.csv");

    folder.write("s.csv", rows.replacen("\n0,", "\n9,", 1));
    folder.refuses(&checkpointed, "lacks the rows");
    folder.write("s.csv", rows + "123,45");
    folder.report(&checkpointed);
    folder.report(&format!("{run} --stats whole.csv"));
    assert!(folder.read("s.csv") == folder.read("whole.csv"));
}

fn a_cycle_that_began_before_the_checkpoint_is_dated_exactly() {
    // The glider's way round is longer than the first cap.
    let (folder, run) = (Folder::new(), "run --size 64 --edges wrap --until-stable");
    folder.write("late.rle", "bo$2bo$3o8$30b2o!");
    let capped = folder.report(&format!("{run} late.rle -g 200 {SAVING_OFTEN}"));
    assert!(capped["stable_at"].is_null());
    for _ in 0..2 {
        let resumed = folder.report(&format!("{run} late.rle {SAVING_OFTEN}"));
        assert_eq!([&resumed["stable_at"], &resumed["period"]], [1, 256]);
    }
}

fn a_damaged_or_foreign_checkpoint_is_refused_and_kept() {
    let (folder, run) = (Folder::new(), "run --size 200 --seed 1 -g 20");
    folder.report(&format!("{run} --checkpoint c.cwb -o plain.cwb"));
    let (good, plain) = (folder.bytes("c.cwb"), folder.bytes("plain.cwb"));
    let mut flipped = good.clone();
    flipped[good.len() / 2] ^= 1;
    for (bytes, run, cause) in [
        (&good[..], "run --size 200 --seed 2 -g 20", "other cells"),
        (&good, "run --size 200 --seed 1 -g 20 --edges wrap", "rule or grid"),
        (&good, "run --size 200 --seed 1 -g 19", "raise -g"),
        (&good[..good.len() - 1], run, "delete it"),
        (&flipped, run, "delete it"),
        (&plain, run, "no checkpoint"),
        (b"", run, "delete it"),
    ] {
        folder.write("c.cwb", bytes);
        folder.refuses(&format!("{run} --checkpoint c.cwb"), cause);
        assert!(folder.bytes("c.cwb") == bytes, "{cause}");
    }
}

fn a_vast_tree_is_not_listed_into_a_checkpoint() {
    let folder = Folder::new();
    let (status, stdout, stderr) = finish(&mut folder.command("run max -g 1e6 --checkpoint c.cwb"));
    assert!(
        status == 2 && stdout.contains("population") && stderr.contains("too many to list"),
        "{stderr}"
    );
}

fn a_released_checkpoint_resumes() {
    let (folder, run) = (Folder::new(), "run --size 30x20 --edges wrap -g 60");
    folder.write("c.cwb", include_bytes!("../fixtures/checkpoint-1.cwb"));
    let (resumed, notes) = folder.succeed(&format!("{run} --checkpoint c.cwb"));
    assert!(notes.contains("resuming from generation 25"), "{notes}");
    assert_eq!(resumed["digest"], folder.report(&format!("{run} --seed 7"))["digest"]);
}
