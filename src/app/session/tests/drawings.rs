//! Drawings are kept, asked about and saved as they were drawn, whatever a run has made of them.

use super::*;
use crate::app::settings::Store;
use Command::{Clear, Discard, GoTo, Keep, Quit, Redo, Reset, Save, SaveAgain, Undo};
use std::path::PathBuf;

/// A config folder, which any number of windows can share.
struct Home(tempfile::TempDir);

impl Home {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn store(&self) -> Store {
        Store::open(self.0.path().into())
    }

    fn window(&self) -> Session {
        let mut session = session_on_the_plane(Origin::Empty);
        session.drawing_store = self.store().drawings;
        session
    }

    /// A window on which a row of seven cells has been drawn.
    fn window_with_a_row(&self) -> Session {
        let mut session = self.window();
        stroke(&mut session, (0, 0), (6, 0));
        session
    }

    /// The generation and the population of each kept drawing, sorted.
    fn kept(&self) -> Vec<(u128, u128)> {
        let read = |kept: &KeptDrawing| facts(Pattern::read(&kept.read().unwrap()[..]).unwrap());
        let mut kept: Vec<_> = self.store().kept_drawings().iter().map(read).collect();
        kept.sort_unstable();
        kept
    }

    fn file(&self, name: &str) -> (u128, u128) {
        facts(Pattern::open(self.path(name)).unwrap())
    }

    fn reopen_last(&self, session: &mut Session) -> Status {
        let on_the_board = session.fresh_status().own_copies;
        run_all(session, [Command::Open(self.store().last_board(&on_the_board).unwrap())])
    }
}

fn facts(pattern: Pattern) -> (u128, u128) {
    (pattern.generation(), pattern.population())
}

const ROW: (u128, u128) = (0, 7);
/// By generation 56 the row is a honey farm of 24 cells.
const FARM: (u128, u128) = (56, 24);
const FARM_AND_CELL: (u128, u128) = (56, 25);

fn click(session: &mut Session, x: i64) {
    stroke(session, (x, 99), (x, 99));
}

#[test]
fn an_edit_after_a_run_is_a_drawing_of_its_own_until_it_is_undone() {
    let home = Home::new();
    let mut session = home.window_with_a_row();
    let row = session.fresh_status().own_copies;
    assert_eq!(run_all(&mut session, [GoTo(56)]).own_copies, row);
    click(&mut session, 0);
    assert_eq!(home.kept(), [ROW, FARM_AND_CELL]);
    assert_ne!(session.fresh_status().own_copies[0], row[0]);
    for (command, wanted) in [(Undo, &[ROW][..]), (Undo, &[ROW]), (Undo, &[]), (Redo, &[ROW])] {
        run(&mut session, command);
        assert_eq!(home.kept(), wanted);
    }
}

#[test]
fn a_drawing_keeps_its_identity_through_trial_runs_and_moves() {
    let home = Home::new();
    let mut session = home.window_with_a_row();
    let id = session.fresh_status().own_copies[0].id;
    run_all(&mut session, [GoTo(56), Reset]);
    click(&mut session, 0);
    let [from, over, to] = [0, 1, 2].map(|x| Point::new(x, 0));
    let drag = [Command::BeginMove(from), Command::MoveTo(over), Command::MoveTo(to)];
    run_all(&mut session, [Command::SelectAll].into_iter().chain(drag));
    let status = run_all(&mut session, [Command::EndDrag]);
    assert_eq!((home.kept(), status.own_copies[0].id), (vec![(0, 8)], id));
}

#[test]
fn running_past_a_drawing_does_not_drop_it() {
    let home = Home::new();
    let mut session = home.window_with_a_row();
    run(&mut session, GoTo(56));
    click(&mut session, 0);
    run_all(&mut session, [Reset, Command::SetStride(60), Command::Step]);
    click(&mut session, 5);
    assert_eq!(home.kept(), [ROW, FARM_AND_CELL, (60, 25)]);
}

#[test]
fn clicks_on_a_running_board_are_one_drawing_and_spare_the_paused_one() {
    let home = Home::new();
    let mut session = home.window_with_a_row();
    session.apply(Command::TogglePause);
    for x in 0..5 {
        session.advance(Duration::MAX);
        click(&mut session, 9 * x);
    }
    assert_eq!(home.kept(), [ROW, facts(cells(&mut session))]);
}

#[test]
fn the_question_saves_the_drawing_and_not_what_became_of_it() {
    let home = Home::new();
    let mut session = home.window();
    stroke(&mut session, (0, 0), (1, 0));
    assert_eq!(run_all(&mut session, [GoTo(9)]).population, 0);
    let status = run_all(&mut session, [Clear, Save(home.path("two.rle"))]);
    assert_eq!((home.file("two.rle"), status.question, home.kept()), ((0, 2), None, vec![]));
}

#[test]
fn a_file_of_a_later_generation_neither_holds_the_drawing_nor_is_replaced_by_it() {
    let home = Home::new();
    let mut session = home.window_with_a_row();
    let status = run_all(&mut session, [GoTo(56), Save(home.path("a.rle")), Reset, Clear]);
    assert!(status.question.is_some() && status.save_again().is_none());
    assert_eq!(status.name_to_save(), home.path("cellwright-001.rle"));
    assert_eq!(run_all(&mut session, [Save(status.name_to_save())]).population, 0);
    assert_eq!([home.file("cellwright-001.rle"), home.file("a.rle")], [ROW, FARM]);
}

#[test]
fn a_drawing_is_kept_again_if_its_file_is_replaced_or_lacks_something() {
    let home = Home::new();
    let mut session = home.window_with_a_row();
    run_all(&mut session, [Save(home.path("a.rle")), GoTo(56), Save(home.path("b.rle"))]);
    assert_eq!(home.kept(), []);
    assert!(run_all(&mut session, [Save(home.path("a.rle"))]).has_unsaved_drawing);
    assert_eq!((home.kept(), facts(cells(&mut session))), (vec![ROW], FARM));

    run_all(&mut session, [Reset, Command::SetRule("HighLife".parse().unwrap())]);
    assert!(!run_all(&mut session, [Save(home.path("a.csv"))]).has_unsaved_drawing);
    assert_eq!(home.kept(), [ROW]);
}

#[test]
fn a_save_that_was_meant_for_one_board_spares_its_file_from_the_next() {
    let home = Home::new();
    let mut session = home.window_with_a_row();
    let status = run_all(&mut session, [Save(home.path("a.rle")), Command::NewSoup, SaveAgain]);
    assert_eq!((home.file("a.rle"), status.message.unwrap().tone), (ROW, crate::app::Tone::Error));
}

#[test]
fn a_name_that_is_given_after_a_run_goes_to_the_drawing() {
    let home = Home::new();
    let mut session = home.window_with_a_row();
    let status = run_all(&mut session, [GoTo(56), Command::Describe(About::typed("Row", "", ""))]);
    let kept = Pattern::read(&status.own_copies[0].read().unwrap()[..]).unwrap();
    assert_eq!((kept.name(), home.kept(), status.generation), (Some("Row"), vec![ROW], 56));
}

#[test]
fn only_discarding_removes_a_copy_and_undo_brings_that_back() {
    let home = Home::new();
    let mut session = home.window_with_a_row();
    run_all(&mut session, [GoTo(56), Clear, Discard]);
    assert_eq!(home.kept(), []);
    run(&mut session, Undo);
    assert_eq!(home.kept(), [ROW]);
    run_all(&mut session, [open("absent.rle"), Discard]);
    assert_eq!(home.kept(), [ROW]);
    assert!(run_all(&mut session, [Quit, Keep]).has_quit);
    assert_eq!(home.kept(), [ROW]);
}

#[test]
fn the_last_board_is_the_drawing_and_comes_back_paused_and_unsaved() {
    let home = Home::new();
    let close = Command::KeepAsLastBoard(home.path(""));
    run_all(&mut home.window_with_a_row(), [GoTo(56), Quit, Keep, close]);
    let mut later = home.window();
    later.run.paused = false;
    later.apply(Command::Open(home.store().last_board(&[]).unwrap()));
    assert_eq!((later.fresh_status().paused, facts(cells(&mut later))), (true, ROW));
    assert!(run_all(&mut later, [Clear]).question.is_some());
    run(&mut later, Discard);
    assert_eq!(home.kept(), [ROW]);
}

#[test]
fn another_drawing_opens_with_no_question_and_both_stay() {
    let home = Home::new();
    drop(home.window_with_a_row());
    let mut later = home.window();
    click(&mut later, 0);
    let status = home.reopen_last(&mut later);
    assert_eq!((status.question, status.population, home.kept()), (None, 7, vec![(0, 1), ROW]));
}

#[test]
fn two_windows_that_edit_one_drawing_both_keep_their_work() {
    let home = Home::new();
    let (mut first, mut second) = (home.window_with_a_row(), home.window());
    home.reopen_last(&mut second);
    click(&mut first, 0);
    assert_eq!(home.kept(), [(0, 8)]);
    // The second window's copy has gone, and is made again before that window ends.
    run_all(&mut second, [Quit, Command::Dismiss]);
    assert_eq!(home.kept(), [ROW, (0, 8)]);
    stroke(&mut second, (0, 5), (1, 5));
    assert_eq!(home.kept(), [(0, 8), (0, 9)]);
}

#[test]
fn a_drawing_that_cannot_be_kept_gives_a_warning_and_is_asked_about() {
    let (home, other) = (Home::new(), Home::new());
    std::fs::write(home.path("drawings"), "not a folder").unwrap();
    let mut session = home.window_with_a_row();
    let status = session.fresh_status();
    assert!(status.has_unkept_drawing && status.message.unwrap().text.contains("cannot be kept"));
    drop(other.window_with_a_row());
    assert!(other.reopen_last(&mut session).question.is_some());
}

#[test]
fn a_large_drawing_is_copied_later_as_it_was_drawn() {
    let home = Home::new();
    let mut session = home.window();
    let soup = Some(Soup::with_cells(1 << 20));
    let spec = BoardSpec { size: "6000".parse().ok(), edges: Edges::Dead, soup };
    run(&mut session, Command::NewBoard(spec));
    click(&mut session, 0);
    let drawn = facts(cells(&mut session));
    assert!(session.next_copy_at().is_some() && home.kept().is_empty());
    session.large_copy_due_at = Some(Instant::now() + Duration::from_secs(3600));
    step(&mut session);
    session.large_copy_due_at = Some(Instant::now());
    session.keep_drawings();
    assert_eq!((home.kept(), session.next_copy_at()), (vec![drawn], None));
}
