//! The board's file, its script, the last board, and exports.

use super::*;
use crate::Theme;
use crate::app::Movement;
use crate::view::{Camera, Look, frames_of};
use std::path::Path;

fn opened(session: &mut Session, folder: &Path, text: &str) -> Status {
    std::fs::write(folder.join("a.rle"), text).unwrap();
    run_all(session, [open(folder.join("a.rle"))])
}

#[test]
fn a_save_suggests_the_opened_name_and_then_needs_none_until_the_board_is_replaced() {
    let (mut session, folder) = (soup_session(), tempfile::tempdir().unwrap());
    let status = opened(&mut session, folder.path(), "#N Old\n3o!");
    assert_eq!(
        (status.name_to_save(), status.save_again().is_none()),
        (folder.path().join("a.rle"), true)
    );
    assert!(status.to_string().ends_with("| a.rle"));

    let status =
        run_all(&mut session, [Command::Describe(About::typed("New", "Me", "")), Command::Quit]);
    assert!(status.question.is_some());
    let path = folder.path().join("b.rle");
    let status =
        run_all(&mut session, [Command::Dismiss, Command::Save(path.clone()), Command::Undo]);
    assert_eq!(Pattern::open(&path).unwrap().name(), Some("New"));
    run(&mut session, status.save_again().unwrap());
    assert_eq!(Pattern::open(&path).unwrap().name(), Some("Old"));

    assert!(run_all(&mut session, [Command::NewSoup]).save_again().is_none());
    assert_eq!(run_all(&mut session, [Command::Undo]).file, Some(BoardFile::Saved(path)));
}

/// The zoom, and the cell in the middle of the screen.
fn scripted_view(session: &Session, status: &Status) -> (f64, Point) {
    let mut view = crate::app::ViewController::new([400, 400]);
    view.aim(session.aim.unwrap());
    view.follow_script(status);
    (view.points_per_cell(), view.camera.cell_at([200.0, 200.0]))
}

#[test]
fn a_run_waits_at_a_scripts_pause_and_takes_the_pace_of_its_waypoint() {
    let (mut session, folder) = (soup_session(), tempfile::tempdir().unwrap());
    opened(&mut session, folder.path(), "#C [[ T 7 STEP 3 GPS 1000 PAUSE 3000 STEP 5 ]]\n3o!");
    session.set_paused(false);
    while session.status().script_time.waited == 0.0 {
        session.advance(Duration::from_millis(5));
    }
    session.advance(Duration::from_millis(5));
    assert_eq!((session.status().generation, session.status().stride), (7, 5));
}

#[test]
fn a_script_sets_the_view_and_the_pace_of_its_own_board_only() {
    let (mut session, folder) = (soup_session(), tempfile::tempdir().unwrap());
    let text = "#CXRLE Pos=100,50\n#C [[ ZOOM 12 X 3 Y -1 GPS 5 STEP 2 LABEL 1 1 12 \"A\" ]]\nx = 8, y = 4\n$b3o!";
    let status = opened(&mut session, folder.path(), text);
    assert_eq!(scripted_view(&session, &status), (12.0, Point::new(107, 51)));
    assert_eq!(
        (status.speed.to_string(), status.stride, status.chosen_speed),
        ("5/s".into(), 2, None)
    );
    assert_eq!((status.outline, status.script.labels.len()), (Some(Rect::new(100, 50, 8, 4)), 1));
    let status = opened(&mut session, folder.path(), "3o!");
    assert_eq!((status.speed.to_string(), status.stride), ("flat out".into(), 1));
    assert_eq!([(); 2].map(|()| run_all(&mut session, [Command::Undo]).stride), [2, 1]);
}

#[test]
fn going_back_and_saving_keep_the_later_pastes_of_a_script() {
    let (mut session, folder) = (soup_session(), tempfile::tempdir().unwrap());
    let text = "x = 1, y = 1\n!\n[[ PASTET EVERY 10 10 PASTEDELTA 5 0 PASTE 2o$2o! ]]";
    opened(&mut session, folder.path(), text);
    let path = folder.path().join("b.rle");
    let populations = [
        Command::GoTo(45),
        Command::GoTo(19),
        Command::Save(path.clone()),
        open(path),
        Command::GoTo(45),
    ]
    .map(|command| run_all(&mut session, [command]).population);
    assert_eq!(populations, [16, 4, 4, 4, 16]);
}

#[test]
fn a_scripts_labels_and_view_stay_on_their_cells_in_a_saved_file() {
    let folder = tempfile::tempdir().unwrap();
    let places = |session: &mut Session, status: Status| {
        let ([x, y], origin) = (status.script.labels[0].position, status.outline.unwrap());
        (origin.x as f64 + x, origin.y as f64 + y, scripted_view(session, &status).1)
    };
    for view in ["ZOOM 12", "X -3.5", "X 3 Y -1"] {
        for name in ["b.rle", "b.mc", "b.cwb"] {
            let mut session = session_on_the_plane(Origin::Empty);
            let text =
                format!("#C [[ {view} LABEL 1 1.5 12 \"X 1\" ]]\nx = 9, y = 9\n$2bo$3bo$b3o!");
            let status = opened(&mut session, folder.path(), &text);
            let wanted = places(&mut session, status);
            let path = folder.path().join(name);
            let status =
                run_all(&mut session, [Command::GoTo(41), Command::Save(path.clone()), open(path)]);
            assert_eq!(status.script.labels[0].text, "X 1");
            assert_eq!(places(&mut session, status), wanted, "{view} {name}");
        }
    }
}

#[test]
fn a_script_stops_the_run_once_and_loops_it_until_the_board_is_edited() {
    let mut session = session(pattern("#C [[ STOP 5 LOOP 9 ]]\n3o!"), EngineKind::Reference);
    assert_eq!(run_all(&mut session, [Command::TogglePause]).generation, 5);
    let generations = |session: &mut Session| -> Vec<_> {
        session.apply(Command::TogglePause);
        let next = |_| {
            session.advance(Duration::ZERO);
            while session.is_busy() {
                session.resume(Duration::MAX);
            }
            session.board.now.generation
        };
        (0..10).map(next).collect()
    };
    assert_eq!(generations(&mut session), [6, 7, 8, 0, 1, 2, 3, 4, 5, 5]);
    stroke(&mut session, (9, 9), (9, 9));
    assert_eq!(generations(&mut session), Vec::from_iter(6..16));
}

#[test]
fn the_last_board_comes_back_whole_on_either_kind_of_grid() {
    let folder = tempfile::tempdir().unwrap();
    let config = folder.path().join("config");
    let last_board = || crate::app::settings::Store::open(config.clone()).last_board(&[]);
    assert_eq!(last_board(), None);
    for mut session in
        [soup_session(), session_on_the_plane(pattern("#CXRLE Pos=-900,77\nbo$2bo$3o!"))]
    {
        let about = About::typed("Kept", "Me", "A comment");
        run_all(
            &mut session,
            [Command::GoTo(7), Command::Describe(about), Command::KeepAsLastBoard(config.clone())],
        );
        let mut later = soup_session();
        let status = run_all(&mut later, [Command::Open(last_board().unwrap())]);
        assert_eq!((cells(&mut later), status.file), (cells(&mut session), None));
    }
}

#[test]
fn a_small_pattern_on_a_large_board_opens_close_up() {
    let (mut session, folder) = (soup_session(), tempfile::tempdir().unwrap());
    for (side, wanted) in [(200, 200), (2000, 7)] {
        opened(
            &mut session,
            folder.path(),
            &format!("x = 3, y = 1, rule = B3/S23:P{side},{side}\n3o!"),
        );
        assert_eq!(session.aim.unwrap().cells.width, wanted);
    }
}

#[test]
fn a_cleared_or_empty_new_board_is_shown_for_drawing() {
    let mut session = soup_session();
    let new =
        |soup| Command::NewBoard(BoardSpec { size: "999".parse().ok(), edges: Edges::Dead, soup });
    let zooms =
        [Command::Clear, new(Some(Soup::default())), new(None), Command::Fit].map(|command| {
            run(&mut session, command);
            session.aim.take().unwrap().zoom
        });
    assert_eq!(zooms, [Zoom::ForDrawing, Zoom::ForWatching, Zoom::ForDrawing, Zoom::Fit]);
}

fn export(session: &mut Session, path: &Path, rect: Rect, has_grid: bool) -> String {
    let camera = Camera::new([1, 1]).around(rect, 8.0, has_grid);
    let export = Export {
        path: path.into(),
        camera,
        look: Look { theme: Theme::Light, grid: has_grid, ..Look::default() },
        movement: Movement::Still,
        max_frames: 40,
        interval: Duration::ZERO,
    };
    run_all(session, [Command::Export(export.into())]).message.unwrap().text
}

#[test]
fn the_gif_of_an_oscillator_has_each_phase_once_and_leaves_the_board_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.gif");
    for (name, stride, frames) in
        [("pentadecathlon", 1, 15), ("pentadecathlon", 3, 5), ("beehive", 1, 1), ("acorn", 1, 40)]
    {
        let origin = || Origin::Pattern(Pattern::named(name).unwrap().into());
        for mut session in [session_on_the_plane(origin()), session(origin(), EngineKind::Cpu)] {
            run(&mut session, Command::SetStride(stride));
            let before = cells(&mut session);
            let message = export(&mut session, &path, before.bounds().unwrap().grown(4), false);
            let distinct: std::collections::HashSet<_> = frames_of(&path).into_iter().collect();
            assert_eq!((frames_of(&path).len(), distinct.len()), (frames, frames), "{message}");
            assert_eq!(cells(&mut session), before);
        }
    }
}

#[test]
fn a_followed_ship_loops_in_place_and_a_still_picture_keeps_its_trail() {
    let (mut session, folder) =
        (session_on_the_plane(pattern("bo$2bo$3o!")), tempfile::tempdir().unwrap());
    run(&mut session, Command::GoTo(40));
    let mut export = |name: &str, trails| {
        let export = Export {
            path: folder.path().join(name),
            camera: Camera::new([1, 1]).around(Rect::new(0, 0, 16, 16), 8.0, true),
            look: Look { grid: true, trails, ..Look::default() },
            movement: Movement::Follow,
            max_frames: 40,
            interval: Duration::ZERO,
        };
        let message =
            run_all(&mut session, [Command::Export(export.clone().into())]).message.unwrap().text;
        (message, export.path)
    };
    let (message, path) = export("a.gif", false);
    assert!(
        message.ends_with("a seamless loop of 4 frames") && frames_of(&path).len() == 4,
        "{message}"
    );
    let [plain, trailed] =
        [false, true].map(|trails| std::fs::read(export("a.png", trails).1).unwrap().len());
    assert!(trailed > plain + 100, "{plain} {trailed}");
}

#[test]
fn a_gif_shows_what_comes_from_outside_it() {
    let (mut session, folder) =
        (session_on_the_plane(pattern("bo$2bo$3o!")), tempfile::tempdir().unwrap());
    let message = export(&mut session, &folder.path().join("a.gif"), Rect::new(8, 8, 4, 4), false);
    let frames = frames_of(&folder.path().join("a.gif"));
    assert!(frames.len() == 40 && frames[0] == frames[9] && frames[0] != frames[39], "{message}");
}

#[test]
fn a_png_has_grid_lines_if_they_are_wanted_and_every_tenth_is_bolder() {
    let (mut session, folder) = (session_on_the_plane(pattern("o!")), tempfile::tempdir().unwrap());
    let path = folder.path().join("a.png");
    let [plain, lined] = [false, true].map(|has_grid| {
        export(&mut session, &path, Rect::new(-1, 0, 3, 1), has_grid);
        let mut png = png::Decoder::new(std::io::Cursor::new(std::fs::read(&path).unwrap()))
            .read_info()
            .unwrap();
        let mut pixels = vec![0; png.output_buffer_size().unwrap()];
        let width = png.next_frame(&mut pixels).unwrap().width as usize;
        pixels.iter().step_by(3).skip(4 * width).take(width).copied().collect::<Vec<_>>()
    });
    assert_eq!(plain, [[255; 8], [0; 8], [255; 8]].concat());
    assert!(
        lined.len() == 25
            && lined[9..16] == [0; 7]
            && lined[8] < lined[16]
            && lined[16] < 255
            && lined[0] == lined[24],
        "{lined:?}"
    );
    assert!(export(&mut session, &path, Rect::new(0, 0, 2000, 1), false).contains("8192 pixels"));
    assert!(
        export(&mut session, &folder.path().join("a.jpg"), Rect::new(0, 0, 1, 1), false)
            .starts_with("error")
    );
}

#[test]
fn the_prompt_saves_a_change_to_the_file_and_not_what_a_trial_run_made_of_it() {
    let (mut session, folder) =
        (session_on_the_plane(pattern("3o!")), tempfile::tempdir().unwrap());
    let save = || Command::Save(folder.path().join("a.rle"));
    run_all(&mut session, [Command::GoTo(2), save()]);
    stroke(&mut session, (9, 9), (9, 9));
    assert!(run_all(&mut session, [Command::GoTo(300), Command::Quit, save()]).has_quit);
    let saved = Pattern::open(folder.path().join("a.rle")).unwrap();
    assert_eq!((saved.generation(), saved.population()), (2, 4));
}

#[test]
fn a_gif_at_a_dead_edge_of_a_large_board_is_that_of_a_small_one() {
    let folder = tempfile::tempdir().unwrap();
    let [small, large] = [40_i64, 4001].map(|side| {
        let (left, path) = (-side / 2, folder.path().join("a.gif"));
        let text = format!(
            "#CXRLE Pos={left},{left}\nx=0,y=0,rule=B3/S23:P{side},{side}\n4$4b3o$4bo$5bo!"
        );
        export(
            &mut session_on_the_plane(pattern(&text)),
            &path,
            Rect::new(left, left, 9, 9),
            false,
        );
        frames_of(&path)
    });
    assert!(small == large && small[39] == small[38] && small[39] != small[0]);
}
