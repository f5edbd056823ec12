//! Replacing, opening and saving the board, and the helpers for all tests of the session.

mod clipboard;
mod drawings;
mod editing;
mod files;
mod selection;
mod time;

use super::*;
use crate::app::{About, BoardSpec, Source, Speed, Status, Transform};
use crate::pattern::turn::Turn;
use crate::{Edges, EngineKind, Pattern, Size};
use std::time::Duration;

impl Session {
    fn apply(&mut self, command: Command) {
        self.begin(command);
        while self.is_busy() {
            self.resume(Duration::MAX);
        }
        self.keep_drawings();
    }

    fn fresh_status(&mut self) -> Status {
        self.refresh().unwrap();
        self.status()
    }
}

fn pattern(text: &str) -> Origin {
    Origin::Pattern(text.parse::<Pattern>().unwrap().into())
}

fn session_with(origin: Origin, setup: Setup, jobs: JobTracker) -> Session {
    let options = setup.options.clone().size(Size::new(40, 30).unwrap());
    Session::new(AppConfig { options, ..flat_out(origin, setup) }, Box::new(()), jobs).unwrap()
}

fn flat_out(origin: Origin, setup: Setup) -> AppConfig {
    let pace = Pace { usual: Speed::every(Duration::ZERO), forced: None };
    AppConfig { pace, paused: true, ..AppConfig::new(origin, setup) }
}

fn session_on_the_plane(origin: Origin) -> Session {
    let config = flat_out(origin, Setup::new(Options::new()));
    Session::new(config, Box::new(()), JobTracker::new(|| ())).unwrap()
}

fn open(path: impl Into<std::path::PathBuf>) -> Command {
    Command::Open(Source::File(path.into()))
}

fn select(x: i64, y: i64, width: u64, height: u64) -> Command {
    Command::Select(Some(Rect::new(x, y, width, height)))
}

fn run_all(session: &mut Session, commands: impl IntoIterator<Item = Command>) -> Status {
    commands.into_iter().for_each(|command| run(session, command));
    session.fresh_status()
}

fn live(session: &mut Session) -> Vec<(i64, i64)> {
    let mut cells: Vec<_> = cells(session).cells().map(|cell| (cell.x, cell.y)).collect();
    cells.sort_unstable();
    cells
}

/// Applies a command, checks that undo and redo restore the cells and the selection on either side of
/// it, and returns the live cells that it leaves.
#[track_caller]
fn undoably(session: &mut Session, command: Command) -> Vec<(i64, i64)> {
    let state =
        |session: &mut Session| (cells(session).cells_only(), session.fresh_status().selection);
    let before = state(session);
    run(session, command);
    let after = state(session);
    assert_ne!(before, after, "{:?}", session.message);
    for (command, wanted) in [(Command::Undo, before), (Command::Redo, after)] {
        run(session, command);
        assert_eq!(state(session), wanted);
    }
    live(session)
}

fn session(origin: Origin, engine: EngineKind) -> Session {
    session_with(origin, Setup::new(Options::new().engine(engine)), JobTracker::new(|| ()))
}

/// Applies the command, and runs the generations that it leaves pending.
fn run(session: &mut Session, command: Command) {
    session.apply(command);
    while session.next_advance_at().is_some() {
        session.advance(Duration::MAX);
    }
    session.fresh_status();
}

fn soup_session() -> Session {
    session(Origin::Soup(Soup::with_cells(400).seeded(1)), EngineKind::Reference)
}

fn cells(session: &mut Session) -> Pattern {
    session.board.simulation.to_pattern().unwrap()
}

fn stroke(session: &mut Session, from: (i64, i64), to: (i64, i64)) {
    session.apply(Command::BeginStroke(Point::new(from.0, from.1)));
    session.apply(Command::ExtendStroke(Point::new(to.0, to.1)));
    session.apply(Command::EndDrag);
}

fn step(session: &mut Session) {
    run(session, Command::Step);
}

#[test]
fn reset_keeps_what_was_drawn_before_the_first_step() {
    let mut session = soup_session();
    stroke(&mut session, (-9, 2), (15, 7));
    let start = cells(&mut session);
    step(&mut session);
    stroke(&mut session, (0, -10), (0, 10));
    assert_eq!(session.fresh_status().generation, 1);
    session.apply(Command::Reset);
    assert_eq!(cells(&mut session), start);
}

#[test]
fn a_new_soup_has_the_same_count_and_becomes_the_start() {
    let mut session = soup_session();
    let first = cells(&mut session);
    session.apply(Command::NewSoup);
    let second = cells(&mut session);
    assert!(second != first && second.population() == 400);
    step(&mut session);
    session.apply(Command::Reset);
    assert_eq!(cells(&mut session), second);
}

#[test]
fn a_stroke_erases_if_it_begins_on_a_live_cell_and_may_leave_the_board() {
    let mut session = session(Origin::Empty, EngineKind::Reference);
    stroke(&mut session, (0, 0), (500, 0));
    assert_eq!(session.fresh_status().population, 20);
    stroke(&mut session, (4, 0), (-500, 0));
    assert_eq!(session.fresh_status().population, 15);
    stroke(&mut session, (-90, 3), (1 << 59, 3));
    assert_eq!(session.fresh_status().message.unwrap().text, "zoom in to draw");
}

#[test]
fn the_run_pauses_and_says_so_when_everything_has_died() {
    let mut session = session(pattern("o$bo$2bo!"), EngineKind::Sparse);
    session.apply(Command::TogglePause);
    assert!(!session.fresh_status().paused);
    while session.fresh_status().population > 0 {
        session.advance(Duration::MAX);
    }
    assert!(
        session.fresh_status().to_string().contains("population 0 | paused | everything has died")
    );
    assert_eq!(session.next_advance_at(), None);
}

#[test]
fn numbered_saves_never_overwrite_and_open_again() {
    let folder = tempfile::tempdir().unwrap();
    let mut session = soup_session();
    let first = cells(&mut session);
    session.apply(Command::SaveNumbered(folder.path().into()));
    step(&mut session);
    session.apply(Command::SaveNumbered(folder.path().into()));
    assert!(
        session
            .fresh_status()
            .message
            .unwrap()
            .text
            .ends_with("cellwright-002.rle at generation 1")
    );
    session.apply(open(folder.path().join("cellwright-001.rle")));
    assert_eq!(cells(&mut session), first);
}

#[test]
fn a_bad_file_leaves_the_board_alone() {
    let mut session = soup_session();
    let before = cells(&mut session);
    session.apply(open("absent.rle"));
    assert!(session.fresh_status().message.unwrap().text.starts_with("error: absent.rle"));
    assert_eq!(cells(&mut session), before);
}

#[test]
fn a_pattern_of_the_plane_opens_on_the_plane_with_any_engine() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("blinker.rle");
    std::fs::write(&path, "3o!").unwrap();
    for engine in [EngineKind::Reference, EngineKind::Sparse] {
        let mut session = session(Origin::Empty, engine);
        session.apply(open(path.clone()));
        let status = session.fresh_status();
        assert_eq!((status.population, status.rule.to_string()), (3, "B3/S23".into()));
        session.apply(Command::NewSoup);
        assert!(session.fresh_status().population > 100);
    }
}

#[test]
fn unsaved_drawing_is_discarded_only_once_that_is_confirmed() {
    let folder = tempfile::tempdir().unwrap();
    let mut session = session(Origin::Empty, EngineKind::Cpu);
    stroke(&mut session, (0, 0), (2, 0));
    run(&mut session, Command::SetRule("HighLife".parse().unwrap()));
    for command in [Command::Clear, Command::NewSoup, open("absent.rle"), Command::Quit] {
        session.apply(command);
        assert!(session.fresh_status().question.is_some());
        session.apply(Command::Dismiss);
        let status = session.fresh_status();
        assert_eq!((status.population, status.question, status.has_quit), (3, None, false));
    }
    session.apply(Command::Clear);
    session.apply(Command::Discard);
    assert_eq!(session.fresh_status().population, 0);

    run(&mut session, Command::Undo);
    session.apply(Command::Quit);
    session.apply(Command::Save(folder.path().join("no/such.rle")));
    assert!(!session.fresh_status().has_quit);
    session.apply(Command::Save(folder.path().join("row.csv")));
    let status = session.fresh_status();
    assert!(status.has_quit && status.message.unwrap().text.contains("warning"));
}

#[test]
fn a_new_board_or_rule_that_is_refused_leaves_the_board_alone() {
    let mut session = soup_session();
    step(&mut session);
    let before = cells(&mut session);
    let spec = |size: &str, count| BoardSpec {
        size: size.parse().ok(),
        edges: Edges::Wrap,
        soup: Some(Soup::with_cells(count)),
    };
    for command in [
        Command::NewBoard(spec("3", 10)),
        Command::SetRule("R30,C2,S,B1".parse().unwrap()),
        Command::Paste("<html>".into()),
    ] {
        session.apply(command);
        assert!(session.fresh_status().message.unwrap().text.starts_with("error"));
        assert_eq!((cells(&mut session), session.held_paste.is_none()), (before.clone(), true));
    }
    session.apply(Command::SetRule("Seeds".parse().unwrap()));
    assert_eq!(cells(&mut session), before.assuming_rule("B2/S:P40,30".parse().unwrap()));
    session.apply(Command::NewBoard(spec("9x8", 10)));
    let status = session.fresh_status();
    assert_eq!((status.rule.to_string(), status.population), ("B2/S:T9,8".into(), 10));
}

#[test]
fn spoilt_cells_are_made_again_before_they_are_edited_advanced_or_saved() {
    let folder = tempfile::tempdir().unwrap();
    let draw = Command::BeginStroke(Point::new(0, 0));
    for command in [draw, Command::Step, Command::Save(folder.path().join("repaired.rle"))] {
        let [repaired, intact] = [true, false].map(|is_spoilt| {
            let mut session = soup_session();
            run(&mut session, Command::GoTo(9));
            if is_spoilt {
                session.board.simulation.clear().unwrap();
                session.board.cells_are_valid = false;
            }
            run(&mut session, command.clone());
            cells(&mut session)
        });
        assert_eq!(repaired, intact, "{command:?}");
    }
}

#[test]
fn a_cancelled_save_or_open_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (path, jobs) = (folder.path().join("kept.rle"), JobTracker::new(|| ()));
    std::fs::write(&path, "3o!").unwrap();
    let mut session =
        session_with(Origin::Soup(Soup::with_cells(400)), Setup::new(Options::new()), jobs.clone());
    jobs.cancel_each_job();
    for command in [Command::Save(path.clone()), open(path.clone())] {
        session.apply(command);
        let status = session.fresh_status();
        assert_eq!((status.population, status.message.unwrap().text), (400, "cancelled".into()));
    }
    assert_eq!(std::fs::read_to_string(path).unwrap(), "3o!");
}
