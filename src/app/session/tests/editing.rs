//! The brush, the selection and the clipboard.

use super::*;
use crate::pattern::turn::Turn;

fn live(session: &mut Session) -> Vec<(i64, i64)> {
    let mut cells: Vec<_> = cells(session).cells().map(|cell| (cell.x, cell.y)).collect();
    cells.sort_unstable();
    cells
}

#[test]
fn a_wide_brush_leaves_no_gaps_and_paints_its_state() {
    let mut session = session(Origin::Empty, EngineKind::Cpu);
    run(&mut session, Command::SetRule("WireWorld".parse().unwrap()));
    session.apply(Command::BeginStroke(Point::new(-5, -5), Brush { size: 4, state: 3 }));
    session.apply(Command::ExtendStroke(Point::new(5, 5)));
    run(&mut session, Command::EndStroke);
    let drawn = cells(&mut session);
    assert_eq!(drawn.population(), 16 + 10 * 7);
    assert!(drawn.cells().all(|cell| drawn.state(cell) == 3));
    run(&mut session, Command::Undo);
    assert_eq!(session.fresh_status().population, 0);
}

#[test]
fn a_cut_is_rle_that_can_be_turned_and_put_down() {
    let mut session = session(pattern("3o5bo$o!"), EngineKind::Cpu);
    run(&mut session, Command::Cut);
    assert_eq!(session.fresh_status().message.unwrap(), "select some cells first");
    run(&mut session, Command::Select(Some(Rect::new(-99, -99, 99, 200))));
    assert_eq!(session.fresh_status().selection, Some(Rect::new(-20, -15, 20, 30)));
    run(&mut session, Command::Cut);
    let text = session.copied.take().unwrap();
    assert_eq!(
        (&*text, live(&mut session)),
        ("x = 3, y = 2, rule = B3/S23\n3o$o!\n", vec![(4, -1)])
    );

    for command in [
        Command::Paste(text.clone()),
        Command::Turn(Turn::Clockwise),
        Command::Place(Point::new(10, 10)),
    ] {
        run(&mut session, command);
    }
    assert_eq!(live(&mut session), [(4, -1), (9, 9), (10, 9), (10, 10), (10, 11)]);
    run(&mut session, Command::Paste(text));
    run(&mut session, Command::Place(Point::new(19, 0)));
    assert!(session.fresh_status().message.unwrap().contains("1 of the cells missed"));
}

#[test]
fn a_selection_turns_in_place_and_four_turns_are_none() {
    let mut session = session(pattern("4o$o!"), EngineKind::Cpu);
    let start = live(&mut session);
    run(&mut session, Command::Select(Some(Rect::new(-2, -1, 4, 3))));
    run(&mut session, Command::Turn(Turn::FlipY));
    assert_eq!(live(&mut session), [(-2, 0), (-2, 1), (-1, 1), (0, 1), (1, 1)]);
    for turn in [
        Turn::FlipY,
        Turn::Anticlockwise,
        Turn::Anticlockwise,
        Turn::Anticlockwise,
        Turn::Anticlockwise,
    ] {
        run(&mut session, Command::Turn(turn));
    }
    assert_eq!(live(&mut session), start);

    run(&mut session, Command::Select(Some(Rect::new(-20, -1, 40, 3))));
    run(&mut session, Command::Turn(Turn::Clockwise));
    assert!(session.fresh_status().message.unwrap().contains("would not fit"));
    run(&mut session, Command::FillAtRandom(1.0));
    assert_eq!(cells(&mut session).bounds(), session.selection);
    assert_eq!(session.fresh_status().population, 120);
}

#[test]
fn a_paste_brings_its_rule_only_to_an_empty_board() {
    let mut session = session(Origin::Empty, EngineKind::Cpu);
    run(&mut session, Command::Paste("x = 1, y = 1, rule = /2/3\nB!".into()));
    run(&mut session, Command::Place(Point::new(0, 0)));
    run(&mut session, Command::Undo);
    run(&mut session, Command::Paste(".O\nOO".into()));
    run(&mut session, Command::Redo);
    let before = cells(&mut session);
    assert_eq!((before.rule().to_string(), before.population()), ("/2/3:P40,30".into(), 1));

    run(&mut session, Command::Paste("x = 2, y = 1, rule = WireWorld\nAC!".into()));
    let message = session.fresh_status().message.unwrap();
    assert!(message.contains("made for WireWorld") && message.contains("1 to dead"), "{message}");
    run(&mut session, Command::Place(Point::new(5, 5)));
    let after = cells(&mut session);
    assert_eq!((after.rule(), after.population()), (before.rule(), 2));
}

#[test]
fn a_rule_of_fewer_states_converts_the_cells_until_that_is_undone() {
    let mut session = session(Origin::Empty, EngineKind::Cpu);
    run(&mut session, Command::Paste("x = 5, y = 1, rule = LifeHistory\nABCDE!".into()));
    run(&mut session, Command::Place(Point::new(0, 0)));
    let before = cells(&mut session);
    run(&mut session, Command::SetRule(Rule::life()));
    let message = session.fresh_status().message.unwrap();
    assert!(message.contains("4 of the cells changed: 2 to state 1, and 2 to dead"), "{message}");
    assert_eq!(cells(&mut session).population(), 3);
    run(&mut session, Command::Undo);
    assert_eq!(cells(&mut session), before);
}

#[test]
fn a_gun_is_identified_by_its_growth() {
    let gun = Pattern::named("gosper-gun").unwrap();
    let mut session = session(Origin::Pattern(gun.into()), EngineKind::Cpu);
    run(&mut session, Command::Identify);
    assert_eq!(session.fresh_status().message.unwrap(), "gun of period 30");
}

#[test]
fn the_selection_is_identified_and_the_board_is_left_alone() {
    let mut session = session(pattern("bo8b2o$2bo7b2o$3o!"), EngineKind::Cpu);
    let before = cells(&mut session);
    for (selection, answer) in [
        (Some(Rect::new(-9, -9, 9, 18)), "glider: spaceship of period 4, c/4 diagonal, xq4_153"),
        (Some(Rect::new(0, -9, 9, 18)), "block: still life, xs4_33"),
        (Some(Rect::new(0, 5, 3, 3)), "there are no live cells to identify"),
        (None, "it does not come back within 10000 generations; select one object"),
    ] {
        run(&mut session, Command::Select(selection));
        run(&mut session, Command::Identify);
        assert_eq!(session.fresh_status().message.unwrap(), answer);
    }
    assert_eq!(cells(&mut session), before);
}
