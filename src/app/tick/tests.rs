//! The app driven by `tick()` alone, with no thread.

use super::*;
use crate::app::{BoardSpec, Origin, Pace, Source, Speed};
use crate::runtime::device::{Gpu, block_on};
use crate::simulation::Setup;
use crate::view::Camera;
use crate::{Cause, Edges, EngineKind, Options, Pattern, Point, Rect, Size, Soup};

struct Cures;

impl Messenger for Cures {
    fn cure(&self, cause: Cause) -> &'static str {
        if cause == Cause::InfiniteGrid { "; press the size key" } else { "" }
    }
}

/// A paused soup, where each tick does one command or one generation of a replay. It is so slow that
/// it stands still even when it runs.
fn app_with(setup: Setup) -> App {
    let config = AppConfig {
        options: setup.options.clone().size(Size::new(40, 30).unwrap()),
        pace: Pace { usual: Speed::every(Duration::from_secs(86_400)), forced: None },
        paused: true,
        ..AppConfig::new(Origin::Soup(Soup::default().seeded(2)), setup)
    };
    let mut app = App::new(config, Box::new(Cures), JobTracker::new(|| ())).unwrap();
    app.command_slice = Duration::ZERO;
    app.session.forbid_checkpoints();
    app.settle();
    app
}

fn app() -> App {
    app_with(Setup::new(Options::new().engine(EngineKind::Reference)))
}

fn after(app: &mut App, commands: impl IntoIterator<Item = Command>) -> Status {
    commands.into_iter().for_each(|command| app.send(command));
    app.settle().status.unwrap()
}

fn cells(app: &mut App) -> String {
    app.send(Command::Copy);
    app.settle().copied.unwrap()
}

fn draw_a_line(app: &mut App) {
    let begin = Command::BeginStroke(Point::new(-9, 0));
    after(app, [begin, Command::ExtendStroke(Point::new(9, 3)), Command::EndDrag]);
}

/// An app that is half-way through a replay from generation 0 to 80, in a run of 100.
fn replaying_app() -> App {
    let mut app = app();
    after(&mut app, [Command::GoTo(100)]);
    app.send(Command::GoTo(80));
    for _ in 0..=40 {
        assert!(app.tick().is_some() && app.take_update().is_none());
    }
    app
}

#[test]
fn ticks_make_a_status_and_a_picture_and_then_ask_for_no_more() {
    let (mut app, mut camera) = (app(), Camera::new([64, 64]));
    camera.fit(Rect::new(-20, -15, 40, 30));
    assert_eq!(app.tick(), None);
    app.set_view(Some(View::of(camera.viewport())));
    app.send(Command::Step);
    while app.tick().is_some() {}
    let update = app.take_update().unwrap();
    let (status, picture) = (update.status.unwrap(), update.snapshot.unwrap().picture);
    let live_blocks = picture.into_blocks().unwrap().into_iter().filter(|&block| block != 0);
    assert_eq!((status.generation, live_blocks.count() as u128), (1, status.population));

    after(&mut app, [Command::TogglePause]);
    assert!(app.tick().is_some());
}

#[test]
fn there_is_an_overview_only_while_the_view_leaves_something_out() {
    let mut app = app();
    for (side, is_wanted) in [(64, true), (1000, false)] {
        app.set_view(Some(View {
            has_overview: true,
            ..View::of(Camera::new([side; 2]).viewport())
        }));
        app.send(Command::Step);
        let Update { status, overview, .. } = app.settle();
        let shown = overview.unwrap().map(|it| it.blocks.iter().sum::<u32>().into());
        assert_eq!(shown, is_wanted.then_some(status.unwrap().population));
    }
}

#[test]
fn escape_stops_a_replay_half_way_at_a_true_generation() {
    let mut cancelled = replaying_app();
    // Esc reaches a job only once its bar is shown.
    let progress = std::iter::repeat_with(|| cancelled.jobs.progress()).flatten().next().unwrap();
    assert_eq!((progress.what, progress.share), ("replaying", 0.5));
    assert!(cancelled.jobs.escape().is_none());
    let status = after(&mut cancelled, []);
    assert_eq!((status.generation, status.timeline), (40, 0..=100));
    assert_eq!(cancelled.jobs.progress(), None);

    let mut direct = app();
    after(&mut direct, [Command::GoTo(40)]);
    assert_eq!(cells(&mut cancelled), cells(&mut direct));
    assert_eq!(after(&mut cancelled, [Command::Undo]).generation, 100);
}

#[test]
fn commands_wait_in_order_for_a_replay_but_quitting_cuts_it_short() {
    let status = after(&mut replaying_app(), [Command::StepBack, Command::StepBack, Command::Undo]);
    assert_eq!(status.generation, 79);
    let status = after(&mut replaying_app(), [Command::Quit]);
    assert_eq!((status.generation, status.has_quit), (40, true));
}

#[test]
fn only_the_last_move_of_a_timeline_drag_is_replayed() {
    let mut app = replaying_app();
    [70, 60, 50, 3].into_iter().for_each(|generation| app.send(Command::Scrub(generation)));
    let ticks = std::iter::from_fn(|| app.has_commands().then(|| app.tick())).count();
    assert!((40..50).contains(&ticks), "{ticks}");
    assert_eq!(after(&mut app, []).generation, 3);
}

#[test]
fn a_save_that_waits_behind_a_replay_is_finished_at_the_end() {
    let (mut app, folder) = (replaying_app(), tempfile::tempdir().unwrap());
    let path = folder.path().join("last.rle");
    app.send(Command::Save(path.clone()));
    app.finish_commands();
    assert_eq!(Pattern::open(path).unwrap().generation(), 80);
}

#[test]
fn an_error_ends_with_the_cure_of_the_front() {
    let plane = BoardSpec { size: None, edges: Edges::Dead, soup: None };
    let commands = [Command::NewBoard(plane), Command::SetRule("R2,C3,S1,B0".parse().unwrap())];
    let message = after(&mut app(), commands).message.unwrap().text;
    assert!(message.ends_with("an infinite grid; press the size key"), "{message}");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_board_outlives_the_device_and_runs_on_unless_the_gpu_was_forced() {
    for (options, is_forced) in
        [(Options::new().adapter(""), false), (Options::new().engine(EngineKind::Gpu), true)]
    {
        let gpu = Gpu::for_a_test();
        let on_the_gpu = app_with(Setup::new(options).gpu(gpu.clone()));
        let [mut tested, mut reference] = [on_the_gpu, app()].map(|mut app| {
            after(&mut app, [Command::GoTo(2)]);
            draw_a_line(&mut app);
            after(&mut app, [Command::GoTo(4)]);
            app
        });
        assert_eq!(after(&mut tested, [Command::TogglePause]).engine, EngineKind::Gpu);
        gpu.device.destroy();
        let status = after(&mut tested, [Command::SelectAll]);
        assert_eq!((status.engine, status.paused), (EngineKind::Cpu, is_forced));
        let message = status.message.unwrap().text;
        assert!(message.contains("GPU") && message.starts_with("error") == is_forced, "{message}");
        assert_eq!(cells(&mut tested), cells(&mut reference));
        assert_eq!(block_on(gpu.lost.clone()), Some(()));
    }
}

#[test]
fn a_script_that_loops_flat_out_still_shows_its_run_and_takes_commands() {
    let origin = Origin::Pattern(
        "#C [[ LOOP 2 STEP 2 GPS 1000000 ]]\n3o!".parse::<Pattern>().unwrap().into(),
    );
    let config = AppConfig::new(origin, Setup::new(Options::new().engine(EngineKind::Reference)));
    let mut app = App::new(config, Box::new(()), JobTracker::new(|| ())).unwrap();
    app.send(Command::SetSpeed(Speed::every(Duration::ZERO)));
    (0..20).for_each(|_| _ = app.tick());
    app.take_update();
    app.next_update_at = Instant::now();
    (0..20).for_each(|_| _ = app.tick());
    assert!(app.take_update().is_some());
    app.send(Command::TogglePause);
    (0..20).for_each(|_| _ = app.tick());
    assert!(!app.has_commands());
}

#[test]
fn the_overview_of_a_huge_board_takes_many_ticks_and_is_whole() {
    let text =
        "#CXRLE Pos=-15000,-15000\nx=0,y=0,rule=B3/S23:P30000,30000\no14000$2o15999$29997b3o!";
    let origin = Origin::Pattern(text.parse::<Pattern>().unwrap().into());
    let config = AppConfig {
        paused: true,
        ..AppConfig::new(origin, Setup::new(Options::new().engine(EngineKind::Sparse)))
    };
    let mut app = App::new(config, Box::new(()), JobTracker::new(|| ())).unwrap();
    let mut work = || app.overview.work(&mut app.session, Some(Rect::new(0, 0, 9, 9))).unwrap();
    assert!(work().is_none());
    let blocks = std::iter::repeat_with(work).flatten().next().unwrap().unwrap().blocks;
    let live = blocks.into_iter().enumerate().filter(|&(_, cells)| cells > 0);
    assert_eq!(live.collect::<Vec<_>>(), [(0, 1), (74 * 160, 2), (160 * 160 - 1, 3)]);
}

#[test]
fn a_resting_board_stands_still_but_takes_steps() {
    let mut app = app();
    app.set_resting(true);
    assert_eq!(after(&mut app, [Command::Step, Command::TogglePause]).generation, 1);
    assert_eq!(app.tick(), None);
    app.set_resting(false);
    assert!(app.tick().is_some());
}

#[test]
fn a_file_opens_from_its_bytes_and_a_bad_one_is_named() {
    let open = |text: &str| Command::Open(Source::Bytes("row.rle".into(), text.as_bytes().into()));
    let mut app = app();
    assert_eq!(after(&mut app, [open("x = 3, y = 1\n3o!")]).population, 3);
    let status = after(&mut app, [open("nothing like a pattern")]);
    assert_eq!(status.population, 3);
    assert!(status.message.unwrap().text.starts_with("error: row.rle"));
}
