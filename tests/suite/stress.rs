//! Adapters with low limits, full disks, and processes that are killed.

use crate::folder::{Folder, finish};
use crate::needs::{ADAPTER, NOTHING, Need};
use crate::support::{R_PENTOMINO, assert_same_board, board, counts, scatter, setup};
use cellwright::internal::{Camera, Gpu, Renderer, choose_adapter, new_instance};
use cellwright::{Edges, EngineKind, ErrorKind, Pattern, Rect, Soup};
use std::sync::Arc;

pub fn tests() -> Vec<libtest_mimic::Trial> {
    let mut tests = crate::tests!(ADAPTER =>
        the_default_limits_of_webgpu_are_enough,
        a_board_beyond_the_gpu_is_refused_and_the_gpu_still_works,
    );
    tests.extend(crate::tests!(NOTHING => a_kill_during_a_save_leaves_a_whole_file));
    #[cfg(unix)]
    tests.extend(crate::tests!(NOTHING => saving_through_a_link_writes_its_target));
    if cfg!(target_os = "linux") {
        tests.extend(crate::tests!([Need::OpenGl] => opengl_gives_the_same_cells));
        tests.extend(
            crate::tests!([Need::Program("sh")] => a_full_disk_is_an_error_and_costs_no_old_file),
        );
    }
    tests
}

fn modest_gpu() -> Arc<Gpu> {
    let adapter = choose_adapter(&new_instance(None), None, None).unwrap();
    Gpu::open_with(&adapter, wgpu::Limits::defaults(), wgpu::Features::empty()).unwrap()
}

fn assert_right(gpu: &Arc<Gpu>, rule: &str, width: u64, height: u64) {
    let [mut got, mut wanted] = [EngineKind::Gpu, EngineKind::Cpu].map(|engine| {
        let options = board(engine, width, height, Edges::Wrap)
            .rule(rule.parse::<cellwright::Rule>().unwrap());
        let soup = Soup::default().seeded(1);
        let mut simulation = setup(&options).gpu(Arc::clone(gpu)).start_soup(&soup).unwrap();
        scatter(&mut simulation, Rect::new(-9, -9, 20, 20), 0.5, 1);
        simulation.advance(11).unwrap();
        simulation
    });
    assert_same_board(&mut got, &mut wanted);
    let camera = Camera::new([90, 70]);
    assert!(counts(&mut got, camera.viewport()) == counts(&mut wanted, camera.viewport()));
    let picture = got.picture(camera.viewport()).unwrap();
    let ((), error) = gpu.catching(|| {
        let format = wgpu::TextureFormat::Rgba8Unorm;
        let mut renderer = Renderer::new(Arc::clone(gpu), format);
        renderer.look.trails = true;
        renderer.set_picture(picture, Some(1));
        renderer.draw(&gpu.render_target("screen", [90, 70], format), &camera, got.rule());
    });
    assert!(error.is_none(), "{error:?}");
}

fn the_default_limits_of_webgpu_are_enough() {
    let gpu = modest_gpu();
    // Those limits allow 8,192 texels a side, so the first two boards need several layers.
    for (rule, width, height) in [
        ("Life", 1_050_001, 9),
        ("Life", 100, 20_000),
        ("23/3/256", 90, 90),
        ("LifeHistory", 90, 90),
        ("Bosco", 300, 200),
    ] {
        assert_right(&gpu, rule, width, height);
    }
}

fn a_board_beyond_the_gpu_is_refused_and_the_gpu_still_works() {
    let gpu = modest_gpu();
    for side in [1 << 20, 1 << 24] {
        let setup = setup(&board(EngineKind::Gpu, side, side, Edges::Dead)).gpu(Arc::clone(&gpu));
        assert_eq!(setup.start_empty().unwrap_err().kind(), ErrorKind::TooLarge);
    }
    assert_right(&gpu, "Life", 200, 100);
}

fn opengl_gives_the_same_cells() {
    let folder = Folder::new();
    for flags in ["--edges wrap", "--rule 345/2/4 --edges klein", "--rule Bosco --density 0.5"] {
        let [on_gl, on_the_cpu] = ["--adapter gl", "--engine cpu"].map(|engine| {
            let mut command = folder
                .command(&format!("run --size 301x200 --seed 1 -g 27 {flags} {engine} -o p.png"));
            let (status, stdout, stderr) = finish(command.env("WGPU_BACKEND", "gl"));
            assert_eq!(status, 0, "{stderr}");
            (stdout.split_once("engine").unwrap().0.to_owned(), folder.picture("p.png"))
        });
        assert_eq!(on_gl.0, on_the_cpu.0, "{flags}");
        assert!(on_gl.1 == on_the_cpu.1, "{flags}");
    }
}

fn a_kill_during_a_save_leaves_a_whole_file() {
    // This run does little but save.
    let run = "run --size 3000 --rule B2/S -g 1e15 --stats s.csv --every 1 --checkpoint c.cwb --checkpoint-every 0";
    let folder = Folder::new();
    let saved = || Pattern::open(folder.path().join("c.cwb")).map(|saved| saved.generation());
    for round in 1..=5 {
        folder.kill_when(run, || saved().is_ok_and(|generation| generation >= 3 * round));
        assert!(saved().unwrap() >= 3 * round);
    }
}

fn a_full_disk_is_an_error_and_costs_no_old_file() {
    for (arguments, name) in [
        ("run --size 300 -g 0 -o", "old.rle"),
        ("run --size 300 -g 0 -o", "old.cwb.gz"),
        ("run --size 300 -g 0 -o", "old.png"),
        ("run --size 300 -g 3 --record", "old.gif"),
        ("run --size 300 -g 3 --plot", "old.png"),
        ("run --size 300 -g 3 --checkpoint", "new.cwb"),
        ("run --size 30 -g 900 --stats", "new.csv"),
        ("sweep --size 30 -g 3 --seeds 90 -o", "new.csv"),
    ] {
        let folder = Folder::new();
        if name.starts_with("old") {
            folder.write(name, R_PENTOMINO);
        }
        let (status, _, stderr) = folder.under_ulimit("-f 1", &format!("{arguments} {name}"));
        assert!(status == 1 && stderr.contains(&format!("{name}: cannot write")), "{stderr}");
        assert!(name.starts_with("new") || folder.read(name) == R_PENTOMINO, "{name}");
        let files = folder.path().read_dir().unwrap().map(|file| file.unwrap().file_name());
        assert_eq!(files.filter(|file| file != name).count(), 2, "{name}");
    }
}

#[cfg(unix)]
fn saving_through_a_link_writes_its_target() {
    let folder = Folder::new();
    let at = |name: &str| folder.path().join(name);
    std::fs::create_dir(at("deep")).unwrap();
    for (link, target) in
        [("a.rle", "deep/b.rle"), ("deep/b.rle", "c.rle"), ("loop.rle", "loop.rle")]
    {
        std::os::unix::fs::symlink(target, at(link)).unwrap();
    }
    // The target is missing the first time, and there the second.
    for pattern in ["glider.rle", "r.rle"] {
        let saved = folder.report(&format!("run {pattern} -g 0 -o a.rle"));
        assert_eq!(folder.report("run deep/c.rle -g 0")["digest"], saved["digest"]);
        assert!(at("a.rle").is_symlink() && at("deep/b.rle").is_symlink());
        let [made, usual] = ["deep/c.rle", "r.rle"].map(|name| at(name).metadata().unwrap());
        assert_eq!(made.permissions(), usual.permissions());
    }
    folder.refuses("run r.rle -g 0 -o loop.rle", "loop.rle");
}
