//! GPUs that miscompile, drop work, report errors and get lost.

use crate::folder::{Folder, finish};
use crate::needs::ADAPTER;
use crate::support::{assert_same_board, eventually, own_gpu, running, scatter, setup};
use cellwright::internal::{Design, Fault, Gpu, Setup, Tuning};
use cellwright::{EngineKind, ErrorKind, Point, Rect, Result, Simulation, Soup};
use std::sync::{Arc, Mutex};
use std::time::Duration;

pub fn tests() -> Vec<libtest_mimic::Trial> {
    crate::tests!(ADAPTER =>
        auto_gives_the_right_cells_whichever_submission_fails,
        auto_gives_the_right_cells_on_the_plane_too,
        auto_goes_on_from_a_copy_that_it_made_during_a_long_run,
        a_forced_gpu_never_shows_cells_of_another_generation,
        the_self_check_catches_a_miscompiled_shader,
        the_command_warns_under_auto_and_fails_under_gpu,
        a_sweep_of_kernels_goes_on_past_one_that_fails,
        a_board_answers_and_advances_while_its_kernel_compiles,
    )
}

const FAULTS: [fn(u32) -> Fault; 3] = [Fault::Drop, Fault::Error, Fault::Loss];

fn soup() -> Soup {
    Soup::with_density(0.45).unwrap().seeded(3).within("90x70".parse().unwrap())
}

/// `auto` on this device, and the reasons that it gives for leaving it.
fn auto_on(gpu: &Arc<Gpu>, rule: &str) -> (Setup, Arc<Mutex<Vec<String>>>) {
    let reasons = Arc::<Mutex<Vec<String>>>::default();
    let heard = Arc::clone(&reasons);
    let options = running(EngineKind::Auto, rule).adapter("");
    let options =
        options.on_gpu_failure(move |error| heard.lock().unwrap().push(error.to_string()));
    (setup(&options).gpu(Arc::clone(gpu)), reasons)
}

/// Does a little of everything that submits work.
fn use_board(simulation: &mut Simulation) -> Result<Vec<u128>> {
    simulation.restart_with_soup(&soup())?;
    simulation.advance(11)?;
    simulation.set_cells((-30..30).map(|x| Point::new(x, x / 2)), 1)?;
    let population = simulation.population()?;
    simulation.advance(5)?;
    simulation.set_cells((-30..30).map(|y| Point::new(3, y)), 0)?;
    let cells = simulation.to_pattern()?.population();
    simulation.advance(8)?;
    Ok(vec![population, cells, simulation.summary()?.population()])
}

/// An empty board on the CPU, whose cells are taken to be right.
fn judge(rule: &str) -> Simulation {
    setup(&running(EngineKind::Cpu, rule)).start_empty().unwrap()
}

/// Calls `check` with a fault at the first submission, then at a later one and so on, until the fault no
/// longer occurs. `check` must inject the fault that it is given.
fn at_each_submission(stride: usize, check: impl Fn(&Arc<Gpu>, Fault)) {
    for fault in FAULTS {
        let mut gpu = own_gpu();
        // A lost device has to be replaced, and all its shaders compiled again.
        let stride = if fault(0) == Fault::Loss(0) { 7 * stride } else { stride };
        for count in (0..).step_by(stride) {
            check(&gpu, fault(count));
            if gpu.inject(None).is_some() {
                assert!(count > 10, "the work takes only {count} submissions");
                break;
            }
            if gpu.is_lost() {
                gpu = own_gpu();
            }
        }
    }
}

fn assert_auto_survives(rule: &str, stride: usize) {
    at_each_submission(stride, |gpu, fault| {
        let (auto, reasons) = auto_on(gpu, rule);
        let (mut tested, mut judge) = (auto.start_empty().unwrap(), judge(rule));
        assert_eq!(tested.engine(), EngineKind::Gpu);
        gpu.inject(Some(fault.clone()));
        assert_eq!(use_board(&mut tested).unwrap(), use_board(&mut judge).unwrap(), "{fault:?}");
        assert_same_board(&mut tested, &mut judge);
        let reasons = reasons.lock().unwrap();
        assert_eq!(reasons.len(), usize::from(tested.engine() != EngineKind::Gpu), "{reasons:?}");
        let pending = gpu.inject(None);
        // An error that comes with the very last generations has no later call to be reported by.
        let may_stay = pending.is_some() || matches!(fault, Fault::Error(_));
        assert!(may_stay || reasons.len() == 1, "{fault:?} went unnoticed");
        gpu.inject(pending);
    });
}

fn auto_gives_the_right_cells_whichever_submission_fails() {
    assert_auto_survives("B3/S23:T200,150", 1);
    assert_auto_survives("B017/S1:P100,140", 3);
    assert_auto_survives("R5,C0,M1,S34..58,B34..45,NM:T100,90", 3);
}

fn auto_gives_the_right_cells_on_the_plane_too() {
    assert_auto_survives("B3/S23", 3);
}

fn auto_goes_on_from_a_copy_that_it_made_during_a_long_run() {
    // Seeds never settles, so a wrong generation cannot pass for the right one.
    let (gpu, rule) = (own_gpu(), "B2/S:T128,96");
    let (auto, reasons) = auto_on(&gpu, rule);
    // Planning a long run compiles the kernels at the start, so that compiling does not use up the time
    // before the first copy.
    let auto = auto.with(|options| options.planned_generations(1 << 40));
    let mut tested = auto.start_soup(&soup()).unwrap();
    let mut judge = judge(rule);
    judge.restart_with_soup(&soup()).unwrap();
    let started = std::time::Instant::now();
    while started.elapsed() < Duration::from_millis(2500) {
        tested.advance_for(1 << 40, Duration::from_millis(100)).unwrap();
    }
    gpu.inject(Some(Fault::Loss(0)));
    tested.advance(16).unwrap();
    let reason = reasons.lock().unwrap().concat();
    let lost = reason.strip_suffix(" generations must be run again").expect(&reason);
    assert!(lost.rsplit(' ').next().unwrap().parse::<u128>().unwrap() < tested.generation() - 16);
    judge.advance(tested.generation()).unwrap();
    assert_eq!(tested.engine(), EngineKind::Cpu);
    assert_same_board(&mut tested, &mut judge);
}

fn a_forced_gpu_never_shows_cells_of_another_generation() {
    for rule in ["B3/S23:T200,150", "R5,C0,M1,S34..58,B34..45,NM:T100,90"] {
        at_each_submission(1, |gpu, fault| {
            let forced = setup(&running(EngineKind::Gpu, rule)).gpu(Arc::clone(gpu));
            let mut tested = forced.start_soup(&soup()).unwrap();
            tested.advance(15).unwrap();
            gpu.inject(Some(fault.clone()));
            let outcome = (0..4).try_for_each(|_| tested.advance(15));
            let pending = gpu.inject(None);
            assert_eq!(tested.engine(), EngineKind::Gpu);
            match (outcome, tested.summary()) {
                (Err(error), Err(_)) => assert_eq!(error.kind(), ErrorKind::Device, "{error}"),
                (Ok(()), Err(error)) => panic!("{fault:?} went unnoticed by the run: {error}"),
                (_, Ok(summary)) => {
                    let mut judge = judge(rule);
                    judge.restart_with_soup(&soup()).unwrap();
                    judge.advance(tested.generation()).unwrap();
                    assert_eq!(summary, judge.summary().unwrap(), "{fault:?}");
                }
            }
            gpu.inject(pending);
        });
    }
}

fn the_self_check_catches_a_miscompiled_shader() {
    const BOSCO: &str = "R5,C0,M1,S34..58,B34..45,NM:P100,90";
    // This rule is too wide for gates, so it is counted with prefix sums.
    const RANGE_20: &str = "R20,C0,M1,S470..810,B470..630,NM:P100,90";
    // Each of these replacements makes only a few cells wrong, or breaks only one of the kernels.
    for (rule, old, new) in [
        ("B3/S23:T256,100", "line.left >> 31u", "line.left >> 30u"),
        (
            "B3/S23:P200,100",
            "lane.on_board & vec4u(select(0u, 0xffffffffu, y < ",
            "vec4u(select(0u, 0xffffffffu, y < ",
        ),
        ("B3/S23:P200,100", "&& nears_edge(group)", "&& group == 0u"),
        ("B3/S23:T256,100", "i32(changes >> 16u) + i32(DEPTH)", "i32(changes >> 16u)"),
        (
            "B3/S23:T200,100",
            "select(x - (width - 1), 2, x < 0)",
            "select(x - (width - 1), 1, x < 0)",
        ),
        (
            "B3/S23:K200*,100",
            "halo_row_index(lane.texel_x, i32(y))",
            "halo_row_index(lane.texel_x, i32(y) | 1)",
        ),
        ("345/2/4:T256,100", "(*stage).cells = rows.second", "(*stage).cells = rows.first"),
        ("B3/S23:T256,100", "counter += GOLDEN", "counter += 1u"),
        ("B3/S23:T256,100", "vec2u(~y, y + 1u)", "vec2u(~y, y)"),
        ("B3/S23:T256,100", "~live_cells(given)", "~vec4u()"),
        ("345/2/4:T256,100", "0u - region.draws", "0xffffffffu"),
        (
            BOSCO,
            "rows * i32(PREFIX_TEXELS) + texels]",
            "rows * i32(PREFIX_TEXELS) + max(texels, 0)]",
        ),
        (RANGE_20, "other < thread", "other + 1u < thread"),
        ("B3/S23:T256,100", "fn walk(", "this does not compile fn walk("),
    ] {
        let gpu = own_gpu();
        gpu.inject(Some(Fault::Miscompile(old.into(), new.into())));
        let run = |setup: &Setup| {
            let mut simulation = setup.start_soup(&soup())?;
            simulation.advance(24).map(|()| simulation)
        };
        let forced = setup(&running(EngineKind::Gpu, rule)).gpu(Arc::clone(&gpu));
        let error = run(&forced).expect_err(new).to_string();
        assert!(error.contains("self-check") || error.contains("cannot compile"), "{error}");
        drop(forced);
        assert!(Arc::strong_count(&gpu) == 1 || gpu.compiles_slowly(), "a thread keeps the device");

        let (auto, reasons) = auto_on(&gpu, rule);
        let mut judge = run(&setup(&running(EngineKind::Cpu, rule))).unwrap();
        assert_same_board(&mut run(&auto).unwrap(), &mut judge);
        assert_eq!(*reasons.lock().unwrap(), [error]);
    }
}

fn the_command_warns_under_auto_and_fails_under_gpu() {
    let (folder, run) = (Folder::new(), "run --size 300 --seed 1 -g 2000");
    let right = folder.report(&format!("{run} --engine cpu"));
    for (fault, cause) in [
        ("miscompile|line.left >> 31u|line.left >> 30u", "self-check"),
        ("miscompile|fn walk(|nonsense fn walk(", "cannot compile"),
        ("drop|12", "left some of its work undone"),
        ("loss|12", "the GPU"),
    ] {
        let attempt = |flags: &str| {
            let mut command = folder.command(&format!("{run} --json {flags}"));
            finish(command.env("CELLWRIGHT_GPU_FAULT", fault))
        };
        let (status, stdout, stderr) = attempt("--adapter 0");
        assert!(status == 0 && stderr.contains(cause), "{stderr}");
        assert_eq!(stderr.matches("going on with the CPU").count(), 1, "{stderr}");
        let report: serde_json::Value = serde_json::from_str(&stdout).unwrap();
        assert_eq!((&report["digest"], &report["engine"]), (&right["digest"], &right["engine"]));

        let (status, stdout, stderr) = attempt("--engine gpu");
        assert_eq!((status, stdout.as_str()), (1, ""), "{stderr}");
        assert!(stderr.contains("error: ") && stderr.contains(cause), "{stderr}");
    }
}

fn a_sweep_of_kernels_goes_on_past_one_that_fails() {
    let folder = Folder::new();
    let kernels = "--kernel barrier32-multiplied-2,barrier32-plain-2";
    let mut command =
        folder.command(&format!("bench --engine gpu --size 256 --depth 2 -g 4 {kernels}"));
    let fault = "miscompile|sum.high * strips.minus_two|sum.high";
    let (status, stdout, stderr) = finish(command.env("CELLWRIGHT_GPU_FAULT", fault));
    assert!(status == 1 && stderr.contains("barrier32-multiplied-2: "), "{stderr}");
    assert!(stdout.contains("barrier32-plain-2") && !stdout.contains("multiplied"), "{stdout}");
}

fn a_board_answers_and_advances_while_its_kernel_compiles() {
    let (gpu, rule) = (own_gpu(), "B3/S23:T200,150");
    if !gpu.compiles_in_parallel() {
        return assert_eq!(gpu.adapter().backend, "gl");
    }
    let tuning = Tuning { depth: Some(8), kernel: Some(Design::guess(&gpu)), ..Tuning::default() };
    let forced = setup(&running(EngineKind::Gpu, rule)).gpu(Arc::clone(&gpu)).tuning(tuning);
    gpu.inject(Some(Fault::Stall("const DEPTH = ".into())));
    let mut both = [forced.start_empty().unwrap(), judge(rule)];
    both.iter_mut().for_each(|it| scatter(it, Rect::new(-40, -40, 80, 80), 0.4, 1));
    let [tested, judge] = &mut both;
    assert_eq!(tested.advance_for(100, Duration::from_millis(20)).unwrap(), 0);
    assert_same_board(tested, judge);

    // Now only the deep kernels take for ever.
    gpu.inject(Some(Fault::Stall("const DEPTH = 8u".into())));
    eventually(|| match tested.advance_for(100, Duration::from_millis(20)).unwrap() {
        0 => Err("no shallow kernel stands in".into()),
        _ => Ok(()),
    });
    gpu.inject(None);
    tested.advance(200).unwrap();
    judge.advance(tested.generation()).unwrap();
    assert_same_board(tested, judge);
}
