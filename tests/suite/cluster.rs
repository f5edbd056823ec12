//! Several ranks under a real `mpirun`, against one process.

use crate::folder::{Folder, finish};
use crate::needs::Need;
use crate::support::{EMBERS, cellwright, eventually};
use cellwright::Pattern;
use serde_json::Value;
use std::process::{Child, Command, Stdio};

const MPIRUN: Need = Need::Program("mpirun");

pub fn tests() -> Vec<libtest_mimic::Trial> {
    let mut tests = crate::tests!([MPIRUN] =>
        bands_on_the_cpu_give_the_cells_of_one_process,
        every_family_and_soup_can_be_split,
        files_are_read_and_written_as_by_one_process,
        sweeps_and_censuses_are_shared,
        what_cannot_be_split_is_refused_once_and_by_name,
        a_killed_rank_ends_the_job_and_leaves_a_whole_checkpoint,
        a_signal_to_any_rank_ends_a_sweep,
    );
    tests.extend(crate::tests!([MPIRUN, Need::Adapter] =>
        bands_on_the_gpu_give_the_cells_of_one_process,
        a_rank_that_fails_ends_the_job,
    ));
    tests
}

fn mpirun(folder: &Folder) -> Command {
    let mut command = Command::new("mpirun");
    // The time limit only keeps a broken test from hanging.
    command.args(["--allow-run-as-root", "--oversubscribe", "--timeout", "200"]);
    command.current_dir(folder.path()).stdin(Stdio::null());
    command
}

fn on_ranks(folder: &Folder, ranks: usize, arguments: &str) -> Command {
    let mut command = mpirun(folder);
    command
        .args(["-n", &ranks.to_string()])
        .arg(cellwright().get_program())
        .args(arguments.split_whitespace());
    command
}

/// The two must print the same, and leave the same `files`.
#[track_caller]
fn assert_as_alone(folder: &Folder, ranks: usize, arguments: &str, files: &[&str]) {
    let outcome = |mut command: Command| {
        let (status, stdout, stderr) = finish(command.arg("--json"));
        assert_eq!(status, 0, "{ranks} ranks, {arguments}: {stderr}");
        let mut report: Value = serde_json::from_str(&stdout).unwrap();
        report["seconds"].take();
        report["rate"].take();
        report["finished_on_cpu"].take();
        let take = |name: &&str| {
            let bytes = folder.bytes(name);
            std::fs::remove_file(folder.path().join(name)).map(|()| bytes).unwrap()
        };
        (report, files.iter().map(take).collect::<Vec<_>>())
    };
    let (alone, split) =
        (outcome(folder.command(arguments)), outcome(on_ranks(folder, ranks, arguments)));
    assert_eq!(split.0, alone.0, "{ranks} ranks, {arguments}");
    assert!(split.1 == alone.1, "{ranks} ranks, {arguments}");
}

fn bands_give_the_cells_of_one_process(engine: &str) {
    let folder = Folder::new();
    for (ranks, size) in [(1, "100x50"), (2, "70x20003"), (3, "601x311"), (4, "150x11")] {
        for edges in ["dead", "wrap"] {
            let run =
                format!("run --size {size} --edges {edges} --engine {engine} --seed 1 -g 203");
            assert_as_alone(&folder, ranks, &run, &[]);
        }
    }
}

fn bands_on_the_cpu_give_the_cells_of_one_process() {
    bands_give_the_cells_of_one_process("cpu");
}

fn bands_on_the_gpu_give_the_cells_of_one_process() {
    bands_give_the_cells_of_one_process("gpu");
    let patch =
        "run --size 200x130 --soup 90x71 --rule 345/2/4 --engine gpu --seed 1 -g 40 -o p.png";
    let folder = Folder::new();
    assert_as_alone(&folder, 3, patch, &["p.png"]);
    // Wider than a texture.
    assert_as_alone(
        &folder,
        2,
        "run --size 2200001x9 --edges wrap --engine gpu --seed 1 -g 9",
        &[],
    );
}

fn every_family_and_soup_can_be_split() {
    let folder = Folder::new();
    folder.write("Embers.rule", EMBERS.replace("3,1,1,a,b,1", "0,1,1,a,b,2"));
    for flags in [
        "--rule Embers.rule:T90,100",
        "--rule R1,C2,S3-5,B4-5,NL:T90,102",
        "--rule B0123478/S34678:P90,100",
        "--rule B017/S1:T90,100",
        "--rule 345/2/4:T90,100 --soup 80x20",
        "--rule Bosco --size 150x100 --edges wrap --density 0.5",
        "--rule R12,C0,M1,S180..330,B180..250,NM:P99,40 --density 0.5",
        "--rule B2/S:T3000,3000 --cells 6000",
        "--rule B3/S23:T90,100 --cells 3000",
        // Its halos take several messages.
        "--rule B3/S23:T1100000,120",
    ] {
        assert_as_alone(&folder, 3, &format!("run {flags} --seed 2 -g 37"), &[]);
    }
}

fn files_are_read_and_written_as_by_one_process() {
    let folder = Folder::new();
    folder.report("run --size 333x201 --rule 345/2/4 --edges wrap --seed 1 -g 9 -o in.rle");
    let run = "run in.rle -g 50 -o out.cwb --stats s.csv --every 7 --record r.gif --scale 1/3";
    assert_as_alone(&folder, 2, "run --size 3000 --seed 1 -g 1 -o large.cwb", &["large.cwb"]);
    assert_as_alone(&folder, 4, run, &["out.cwb", "s.csv", "r.gif"]);
    assert_as_alone(
        &folder,
        3,
        "run gosper-gun --size 60x50 --edges wrap -g 300 -o out.rle",
        &["out.rle"],
    );
    assert_as_alone(&folder, 2, "run in.rle -g 1 --region -200,7,300x200 -o out.png", &["out.png"]);
}

fn sweeps_and_censuses_are_shared() {
    let folder = Folder::new();
    let sweep = "sweep --size 40 --density 0.3,0.4 --seeds 7 --until-stable --shard 1/2 -o s.csv";
    assert_as_alone(&folder, 3, sweep, &["s.csv"]);
    assert_as_alone(&folder, 4, "census --soup 16 --soups 30", &[]);
    assert_as_alone(&folder, 4, "census --soup 16 --soups 2", &[]);
    let search = "census --symmetry D2_x --root k_test --soups 200 --checkpoint s.json";
    assert_as_alone(&folder, 3, search, &["s.json"]);
    assert_as_alone(&folder, 3, "collide glider lwss", &[]);
    folder.write("list.rle", finish(&mut folder.command("collide glider lwss --lasts 0")).1);
    assert_as_alone(&folder, 2, "census --list list.rle", &[]);
}

fn what_cannot_be_split_is_refused_once_and_by_name() {
    let folder = Folder::new();
    for (arguments, cause) in [
        ("run glider -g 1", "an infinite grid cannot be split"),
        ("run --edges klein -g 1", "klein edges cannot be split"),
        ("run --size 9x2 -g 1", "fewer ranks"),
        ("run --until-stable", "--until-stable cannot be split"),
        ("run -g 1 --engine sparse", "sparse engine cannot be split"),
        ("run -g 1 --size 9000000", "too large"),
        ("run -g 1 --no-such-flag", "--no-such-flag'"),
        ("census", "without --soups"),
        ("census --list -", "from a pipe"),
        ("census --soups 9 --size 5 --soup 6", "does not fit"),
        ("info glider", "other than run"),
    ] {
        let (status, _, stderr) = finish(&mut on_ranks(&folder, 3, arguments));
        let errors: Vec<_> = stderr.lines().filter(|line| line.starts_with("error: ")).collect();
        assert!(
            status == 2 && errors.len() == 1 && errors[0].contains(cause),
            "{arguments}: {stderr}"
        );
    }
}

fn a_rank_that_fails_ends_the_job() {
    let folder = Folder::new();
    // Linux has no Metal, so rank 1 has no adapter.
    let script = "[ $OMPI_COMM_WORLD_RANK = 1 ] && export WGPU_BACKEND=metal; exec \"$0\" \"$@\"";
    for command in ["run", "sweep --rule B2/S --seeds 9"] {
        let mut job = mpirun(&folder);
        job.args(["-n", "3", "sh", "-c", script]).arg(cellwright().get_program());
        let (status, _, stderr) =
            finish(job.args(command.split(' ')).args(["-g", "1e15", "--engine", "gpu"]));
        assert!(status == 1 && stderr.contains("rank 1: no graphics adapter"), "{stderr}");
    }
}

/// Starts three ranks, each of which leaves its process number in a file.
fn spawn(folder: &Folder, arguments: &str) -> Child {
    let mut job = mpirun(folder);
    job.args(["-n", "3", "sh", "-c", "echo $$ >$OMPI_COMM_WORLD_RANK.pid; exec \"$0\" \"$@\""]);
    job.arg(cellwright().get_program()).args(arguments.split(' '));
    job.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

fn end_by_signal(folder: &Folder, mut job: Child, signal: &str, rank: usize) -> Option<i32> {
    let script = format!("kill -{signal} {}", folder.read(&format!("{rank}.pid")));
    assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
    eventually(|| job.try_wait().unwrap().ok_or_else(|| "the job hangs".into())).code()
}

fn a_killed_rank_ends_the_job_and_leaves_a_whole_checkpoint() {
    let (folder, board) = (Folder::new(), "run --size 300 --edges wrap --rule B2/S --seed 1");
    let saved = || Pattern::open(folder.path().join("c.cwb")).map(|saved| saved.generation());
    let mut reached = 0;
    for (signal, rank, status) in [("KILL", 2, 137), ("TERM", 1, 130), ("KILL", 0, 137)] {
        let job =
            spawn(&folder, &format!("{board} -g 1e15 --checkpoint c.cwb --checkpoint-every 0"));
        eventually(|| {
            saved().ok().filter(|&now| now > reached).ok_or_else(|| "no checkpoint".into())
        });
        assert_eq!(end_by_signal(&folder, job, signal, rank), Some(status));
        reached = saved().unwrap();
    }
    let run = format!("{board} -g {} --json", reached + 50);
    let (_, stdout, stderr) =
        finish(&mut on_ranks(&folder, 2, &format!("{run} --checkpoint c.cwb")));
    assert!(stderr.contains(&format!("resuming from generation {reached}")), "{stderr}");
    let digest = |json: &str| serde_json::from_str::<Value>(json).unwrap()["digest"].clone();
    assert_eq!(digest(&stdout), digest(&finish(&mut folder.command(&run)).1));
}

fn a_signal_to_any_rank_ends_a_sweep() {
    let folder = Folder::new();
    let job = spawn(&folder, "sweep --size 64 -g 500 --seeds 1e6 -o s.csv");
    eventually(|| {
        (folder.bytes("s.csv").len() > 2000).then_some(()).ok_or_else(|| "no rows".into())
    });
    assert_eq!(end_by_signal(&folder, job, "INT", 2), Some(130));
    assert!(folder.read("s.csv").ends_with('\n'));
}
