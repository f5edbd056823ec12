//! Work that must stay within a limit of memory, and stop when it is told to.

use crate::folder::Folder;
use crate::needs::{NOTHING, Need};
use cellwright::{ErrorKind, Options, Pattern, Simulation, Size, Soup};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

pub fn tests() -> Vec<libtest_mimic::Trial> {
    let mut tests = crate::tests!([Need::Program("sh")] =>
        a_board_near_the_limit_of_ulimit_runs_or_is_refused,
        a_run_that_outgrows_the_limit_saves_what_it_reached,
        a_sweep_of_many_trials_takes_little_memory,
        a_census_of_a_vast_pattern_is_refused_within_two_gigabytes,
        a_signal_stops_the_census_of_a_replicator,
    );
    tests.extend(crate::tests!(NOTHING =>
        a_census_can_be_cancelled_within_one_large_cluster,
        a_cancelled_search_leaves_a_true_board_within_the_cap,
    ));
    tests
}

fn a_board_near_the_limit_of_ulimit_runs_or_is_refused() {
    let folder = Folder::new();
    for (limit, threads) in [("-v 500000", 2), ("-v 500000", 16), ("-d 400000", 2)] {
        // The sizes fall in steps of a tenth of the memory, down to the first that is accepted.
        let run = |side: u32| {
            folder.under_ulimit(limit, &format!("run --size {side} -g 1 --threads {threads}"))
        };
        let mut outcomes = (20_000..=46_000).rev().step_by(2_000).map(run);
        let is_refusal = |(status, _, stderr): &(i32, String, String)| {
            *status == 2 && stderr.contains("MiB is free")
        };
        assert!(is_refusal(&outcomes.next().unwrap()));
        let (status, _, stderr) = outcomes.find(|outcome| !is_refusal(outcome)).unwrap();
        assert_eq!(status, 0, "{limit}, {threads} threads: {stderr}");
    }
}

fn a_run_that_outgrows_the_limit_saves_what_it_reached() {
    let (folder, run) = (Folder::new(), "run max --engine cpu --threads 2");
    let (status, _, stderr) = folder.under_ulimit("-v 300000", &format!("{run} -g 1e6 -o m.cwb"));
    assert!(status == 2 && stderr.contains("saved generation"), "{stderr}");
    let saved = folder.report("run m.cwb -g 0");
    assert!(saved["generation"].as_u64().unwrap() > 1000);
    let again = folder.report(&format!("run max -g {}", saved["generation"]));
    assert_eq!(saved["digest"], again["digest"]);
}

fn a_sweep_of_many_trials_takes_little_memory() {
    let sweep = "sweep --size 8 --seeds 200000 -g 1 --threads 2 -o s.csv --json";
    let (status, stdout, stderr) = Folder::new().under_ulimit("-d 146000", sweep);
    assert!(status == 0 && stdout.contains(r#""trials":200000"#), "{stderr}");
}

fn a_census_of_a_vast_pattern_is_refused_within_two_gigabytes() {
    // Too many cells, too many of them scattered, and a spacefiller at the default cap.
    for arguments in ["gosper-gun -g 1e12", "gosper-gun -g 5e8", "max"] {
        let (status, _, stderr) =
            Folder::new().under_ulimit("-d 1950000", &format!("census {arguments}"));
        assert!(status == 2 && stderr.contains("too much for a census"), "{stderr}");
    }
}

fn a_signal_stops_the_census_of_a_replicator() {
    // The soup is too large for a search to name its growth, so it would run to the cap.
    let census = "census --soup 300 --rule B1357/S1357 --soups 1";
    assert_eq!(Folder::new().interrupt(census, &["TERM"])["boards"], 0);
}

/// Options that cancel from the question with this number on, and the count of the questions.
fn cancelling_at(number: u64, options: Options) -> (Options, Arc<AtomicU64>) {
    let questions = Arc::new(AtomicU64::new(0));
    let counter = Arc::clone(&questions);
    (options.cancel_when(move || counter.fetch_add(1, Ordering::Relaxed) >= number), questions)
}

fn a_census_can_be_cancelled_within_one_large_cluster() {
    let census = |number| {
        let (options, questions) = cancelling_at(number, Options::new());
        // A row is one cluster, and one band of tiles.
        let row: Pattern = "x = 0, y = 0\n1000000o!".parse().unwrap();
        let outcome = Simulation::from_pattern(&row, &options).unwrap().census(0);
        (outcome, questions.load(Ordering::Relaxed))
    };
    let (whole, questions) = census(u64::MAX);
    assert_eq!(whole.unwrap().unclassified_cells, 1_000_000);
    for number in [20, 40, questions / 2] {
        let (outcome, asked) = census(number);
        assert_eq!((outcome.unwrap_err().kind(), asked), (ErrorKind::Cancelled, number + 1));
    }
}

fn a_cancelled_search_leaves_a_true_board_within_the_cap() {
    let (soup, plain) =
        (Soup::default().seeded(3), Options::new().size(Size::new(24, 24).unwrap()));
    let start = |options: &Options| Simulation::from_soup(&soup, options).unwrap();
    // With this cap the cycle is noticed at the last looks, and confirmed beyond them.
    let cap = start(&plain).run_until_stable(100_000).unwrap().unwrap().generation + 2;
    let mut cancelled = 0;
    for number in 1.. {
        let mut board = start(&cancelling_at(number, plain.clone()).0);
        let Err(error) = board.run_until_stable(cap) else { break };
        assert!(error.kind() == ErrorKind::Cancelled && board.generation() <= cap, "{number}");
        let mut judge = start(&plain);
        judge.advance(board.generation()).unwrap();
        assert_eq!(board.summary().unwrap().digest(), judge.summary().unwrap().digest());
        cancelled += 1;
    }
    assert!(cancelled > 20, "{cancelled}");
}
