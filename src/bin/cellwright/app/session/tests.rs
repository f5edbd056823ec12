use super::*;
use cellwright::EngineKind;

fn session(origin: Origin, engine: EngineKind) -> Session {
    let for_files = Options::new().engine(engine);
    let options = for_files.clone().size(Size::new(40, 30).unwrap());
    Session::new(origin, &options, for_files, Speed::every(Duration::ZERO), true).unwrap()
}

fn soup_session() -> Session {
    session(Origin::Soup(Soup::with_cells(400).seeded(1)), EngineKind::Reference)
}

fn cells(session: &mut Session) -> Pattern {
    session.simulation.to_pattern().unwrap()
}

fn stroke(session: &mut Session, from: (i64, i64), to: (i64, i64)) {
    session.apply(Command::BeginStroke(Point::new(from.0, from.1)));
    session.apply(Command::ExtendStroke(Point::new(to.0, to.1)));
    session.apply(Command::EndStroke);
}

fn step(session: &mut Session) {
    session.apply(Command::Step);
    while session.next_work().is_some() {
        session.work();
    }
}

#[test]
fn reset_keeps_what_was_drawn_before_the_first_step() {
    let mut session = soup_session();
    stroke(&mut session, (-9, 2), (15, 7));
    let start = cells(&mut session);
    step(&mut session);
    stroke(&mut session, (0, -10), (0, 10));
    assert_eq!(session.status().generation, 1);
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
    assert_eq!(session.status().population, 20);
    stroke(&mut session, (4, 0), (-500, 0));
    assert_eq!(session.status().population, 15);
    stroke(&mut session, (-90, 3), (1 << 59, 3));
    assert_eq!(session.status().message.unwrap(), "zoom in to draw");
}

#[test]
fn the_run_pauses_and_says_so_when_everything_has_died() {
    let mut session = session(Origin::Pattern("o$bo$2bo!".parse().unwrap()), EngineKind::Sparse);
    session.apply(Command::TogglePause);
    assert!(!session.status().paused);
    while session.status().population > 0 {
        session.work();
    }
    assert!(session.status().to_string().contains("population 0 | paused | everything has died"));
    assert_eq!(session.next_work(), None);
}

#[test]
fn numbered_saves_never_overwrite_and_open_again() {
    let folder = tempfile::tempdir().unwrap();
    let mut session = soup_session();
    let first = cells(&mut session);
    session.apply(Command::SaveNumbered(folder.path().into()));
    step(&mut session);
    session.apply(Command::SaveNumbered(folder.path().into()));
    assert!(session.status().message.unwrap().ends_with("cellwright-002.rle"));
    session.apply(Command::Open(folder.path().join("cellwright-001.rle")));
    assert_eq!(cells(&mut session), first);
}

#[test]
fn a_bad_file_leaves_the_board_alone() {
    let mut session = soup_session();
    let before = cells(&mut session);
    session.apply(Command::Open("absent.rle".into()));
    assert!(session.status().message.unwrap().starts_with("error: absent.rle"));
    assert_eq!(cells(&mut session), before);
}

#[test]
fn a_pattern_of_the_plane_opens_on_the_plane_with_any_engine() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("blinker.rle");
    std::fs::write(&path, "3o!").unwrap();
    for engine in [EngineKind::Reference, EngineKind::Sparse] {
        let mut session = session(Origin::Empty, engine);
        session.apply(Command::Open(path.clone()));
        let status = session.status();
        assert_eq!((status.population, status.rule.to_string()), (3, "B3/S23".into()));
        session.apply(Command::NewSoup);
        assert!(session.status().population > 100);
    }
}
