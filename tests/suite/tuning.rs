//! The tuner, the cache of its results, and the choice that `auto` makes by timings.

use crate::folder::{Folder, finish};
use crate::needs::{ADAPTER, Need};
use crate::support::{assert_same_board, board, eventually, own_gpu, setup};
use cellwright::internal::{Design, Fault, Tune, Tuning};
use cellwright::{Edges, EngineKind, Rule, Soup};
use serde_json::{Value, json};
use std::path::PathBuf;
use std::time::Duration;

pub fn tests() -> Vec<libtest_mimic::Trial> {
    let mut tests = crate::tests!(ADAPTER =>
        trials_during_a_run_leave_the_cells_alone,
        a_kernel_that_fails_its_self_check_is_never_chosen,
        a_tuned_plan_is_used_by_later_runs,
        a_damaged_or_unwritable_cache_is_harmless,
    );
    tests.extend(crate::tests!([Need::SoftwareAdapter] =>
            auto_goes_by_the_timings_of_both_engines,
            auto_gives_the_gpu_a_board_that_the_cpu_cannot_hold,
    ));
    tests
}

fn trials_during_a_run_leave_the_cells_alone() {
    // Only the height of the strips is left to tune. Seeds keeps the board busy.
    let gpu = own_gpu();
    let tuning = Tuning { kernel: Some(Design::guess(&gpu)), depth: Some(4), ..Tuning::default() };
    let [mut tested, mut judge] = [EngineKind::Gpu, EngineKind::Cpu].map(|engine| {
        let options = board(engine, 700, 100, Edges::Wrap).rule("B2/S".parse::<Rule>().unwrap());
        setup(&options)
            .tuning(tuning)
            .gpu(gpu.clone())
            .start_soup(&Soup::default().seeded(1))
            .unwrap()
    });
    eventually(|| {
        tested.advance_for(1 << 60, Duration::from_millis(50)).unwrap();
        let trials = gpu.tuning_trials.load(std::sync::atomic::Ordering::Relaxed);
        (trials >= 3).then_some(()).ok_or_else(|| format!("only {trials} trials have run"))
    });
    tested.advance(100).unwrap();
    judge.advance(tested.generation()).unwrap();
    assert_same_board(&mut tested, &mut judge);
}

fn a_kernel_that_fails_its_self_check_is_never_chosen() {
    // Every kernel but those with the guess's workgroups skips its work, which would make it the fastest.
    let gpu = own_gpu();
    let skip = "if group >= batch.end_group || THREADS != 32u {";
    gpu.inject(Some(Fault::Miscompile("if group >= batch.end_group {".into(), skip.into())));
    let tuning =
        Tuning { tune: Tune::AtOnce, depth: Some(2), strip_rows: Some(16), ..Tuning::default() };
    let [mut tested, mut judge] = [EngineKind::Gpu, EngineKind::Cpu].map(|engine| {
        let setup = setup(&board(engine, 4096, 256, Edges::Wrap)).tuning(tuning).gpu(gpu.clone());
        let mut simulation = setup.start_soup(&Soup::default().seeded(1)).unwrap();
        simulation.advance(30).unwrap();
        simulation
    });
    assert_eq!(tested.tuning().kernel.unwrap().threads, 32);
    assert_same_board(&mut tested, &mut judge);
}

/// A folder whose commands have a cache of their own.
struct Machine(Folder);

impl Machine {
    /// The JSON of a command that succeeds, and its log.
    #[track_caller]
    fn run(&self, arguments: &str, fault: &str) -> (Value, String) {
        let mut command = self.0.command(arguments);
        command.arg("--json").env("CELLWRIGHT_CACHE", self.0.path().join("cache"));
        command.env("CELLWRIGHT_GPU_FAULT", fault).env("RUST_LOG", "cellwright=debug");
        let (status, stdout, stderr) = finish(&mut command);
        assert_eq!(status, 0, "{stderr}");
        (serde_json::from_str(&stdout).unwrap(), stderr)
    }

    fn files(&self, prefix: &str) -> Vec<PathBuf> {
        let files = self.0.path().join("cache").read_dir().unwrap().map(Result::unwrap);
        let files = files.filter(|file| file.file_name().to_string_lossy().starts_with(prefix));
        files.map(|file| file.path()).collect()
    }

    #[track_caller]
    fn change(&self, prefix: &str, change: impl Fn(&mut Value)) {
        let [file] = &self.files(prefix)[..] else { panic!("{:?}", self.files("")) };
        let mut record = serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap();
        change(&mut record);
        std::fs::write(file, record.to_string()).unwrap();
    }
}

fn a_tuned_plan_is_used_by_later_runs() {
    // Passes on a sphere are one generation deep, so there are few kernels to compile.
    let machine = Machine(Folder::new());
    let bench = "bench --engine gpu --rule B3/S23:S64 --tune -g 8 --samples 1";
    let plan =
        |report: Value| ["kernel", "strip_rows"].map(|key| report["results"][0][key].clone());
    let (first, log) = machine.run(bench, "");
    assert!(log.contains("generations a second") && log.contains("passed its self-check"), "{log}");
    let (second, log) = machine.run(bench, "");
    assert!(!log.contains("generations a second") && !log.contains("self-check"), "{log}");
    assert_eq!(plan(first), plan(second));

    let design =
        json!({"exchange": "Barrier", "threads": 64, "gates": "Fused", "unrolled_rows": 4});
    let best =
        |depth, strip_rows| json!({"design": design, "depth": depth, "strip_rows": strip_rows});
    machine.change("tuned", |saved| saved["best"] = best(1, 22));
    assert_eq!(plan(machine.run(bench, "").0), [json!("barrier64-fused-4"), json!(22)]);

    // These plans would give wrong cells, or divide by zero. `bench` itself compares the cells.
    let run = "run --rule B3/S23:S64 --seed 1 -g 50 --engine";
    let right = machine.run(&format!("{run} cpu"), "").0;
    for (depth, strip_rows) in [(8, 22), (0, 22), (1, 0)] {
        machine.change("tuned", |saved| saved["best"] = best(depth, strip_rows));
        assert_eq!(machine.run(&format!("{run} gpu"), "").0["digest"], right["digest"]);
    }
}

fn a_damaged_or_unwritable_cache_is_harmless() {
    let (machine, run) = (Machine(Folder::new()), "run --size 200 --seed 1 -g 8 --engine gpu");
    let right = machine.run(run, "").0["digest"].clone();
    let assert_checked_again = || {
        let (report, log) = machine.run(run, "");
        assert!(report["digest"] == right && log.contains("passed its self-check"), "{log}");
    };
    for damage in [&b""[..], b"[1, 2", b"{\"other\": true}", b"\xff\x00\xfe"] {
        machine.files("").iter().for_each(|file| std::fs::write(file, damage).unwrap());
        assert_checked_again();
    }
    // Permissions do not stop root, but nobody can write into a folder that is a file.
    std::fs::remove_dir_all(machine.0.path().join("cache")).unwrap();
    machine.0.write("cache", "");
    assert_checked_again();
}

fn auto_goes_by_the_timings_of_both_engines() {
    let machine = Machine(Folder::new());
    // A glider's board soon sleeps almost everywhere, so these long runs are cheap.
    let run = |size: u32, generations: u32| {
        let arguments = format!("run glider.rle --size {size} -g {generations}");
        let (report, log) = machine.run(&arguments, "disguise");
        (report["engine"].as_str().unwrap().to_owned(), log.contains("updates a second"))
    };
    let (untimed_cpu, untimed_gpu) = (("cpu".into(), false), ("gpu".into(), false));
    assert_eq!(run(1024, 100), untimed_cpu);
    assert!(run(1024, 1_000_000).1, "the engines were not timed");

    machine.change("host", |host| host["cpu_updates_per_second"] = json!(1e11));
    machine.change("rates", |rates| rates["cpu_and_gpu"] = json!([[1e11, 1e9], [0, 0]]));
    assert_eq!(run(1024, 1_000_000), untimed_cpu);
    machine.change("rates", |rates| rates["cpu_and_gpu"] = json!([[1e11, 1e12], [0, 0]]));
    assert_eq!(run(1024, 1_000_000), untimed_gpu);
    // The CPU needs ten seconds for this run, which does not repay a start of six.
    machine.change("host", |host| {
        assert!(host["seconds_to_start_the_gpu"].as_f64().unwrap() > 0.0);
        host["seconds_to_start_the_gpu"] = json!(6.0);
    });
    assert_eq!(run(1024, 1_000_000), untimed_cpu);
    assert_eq!(run(1024, 2_000_000), untimed_gpu);
}

fn auto_gives_the_gpu_a_board_that_the_cpu_cannot_hold() {
    // The CPU would need 67 GB for this thin board, and the GPU needs 250 MB.
    let run = "run --size 1000000000x1 --cells 5 -g 0";
    assert_eq!(Machine(Folder::new()).run(run, "disguise").0["population"], 5);
}
