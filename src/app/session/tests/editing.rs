//! The brush, the states, and identifying.

use super::*;

#[test]
fn a_wide_brush_leaves_no_gaps_and_paints_its_state() {
    let mut session = session(Origin::Empty, EngineKind::Cpu);
    run(&mut session, Command::SetRule("WireWorld".parse().unwrap()));
    session.apply(Command::SetBrush(Brush { size: 4, state: 3 }));
    session.apply(Command::BeginStroke(Point::new(-5, -5)));
    session.apply(Command::ExtendStroke(Point::new(5, 5)));
    run(&mut session, Command::EndDrag);
    let drawn = cells(&mut session);
    assert_eq!(drawn.population(), 16 + 10 * 7);
    assert!(drawn.cells().all(|cell| drawn.state(cell) == 3));
    run(&mut session, Command::Undo);
    assert_eq!(session.fresh_status().population, 0);
}

#[test]
fn a_rule_of_fewer_states_converts_the_cells_until_that_is_undone() {
    let mut session = session(Origin::Empty, EngineKind::Cpu);
    run(&mut session, Command::Paste("x = 5, y = 1, rule = LifeHistory\nABCDE!".into()));
    run(&mut session, Command::Place(Point::new(0, 0)));
    let before = cells(&mut session);
    run(&mut session, Command::SetRule(Rule::life()));
    let message = session.fresh_status().message.unwrap().text;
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
    assert_eq!(session.fresh_status().message.unwrap().text, "gun of period 30");
}

#[test]
fn the_selection_is_identified_and_the_board_is_left_alone() {
    let mut session = session(pattern("bo8b2o$2bo7b2o$3o!"), EngineKind::Cpu);
    let before = cells(&mut session);
    for (selection, answer) in [
        (Some(Rect::new(-9, -9, 9, 18)), "glider: spaceship of period 4, c/4 diagonal, xq4_153"),
        (Some(Rect::new(0, -9, 9, 18)), "block: still life, xs4_33"),
        (Some(Rect::new(0, 5, 3, 3)), "there are no live cells to identify"),
        (
            None,
            "it does not come back within 10000 generations; select one object, or take a census",
        ),
    ] {
        run(&mut session, Command::Select(selection));
        run(&mut session, Command::Identify);
        assert_eq!(session.fresh_status().message.unwrap().text, answer);
    }
    run(&mut session, Command::Select(Some(Rect::new(-9, -9, 9, 18))));
    run(&mut session, Command::TakeCensus);
    assert_eq!(session.fresh_status().message.unwrap().text, "it leaves 1 glider");
    assert_eq!(cells(&mut session), before);
}

#[test]
fn the_eyedropper_takes_a_state_and_the_history_can_be_cleared() {
    let mut session = session_on_the_plane(pattern("x = 7, y = 1, rule = LifeHistory\nBABCDEF!"));
    let status = run_all(&mut session, [Command::PickState(Point::new(4, 0))]);
    assert_eq!(
        (status.brush.state, &*status.message.unwrap().text),
        (4, "drawing with state 4: marked dead")
    );
    run(&mut session, select(0, 0, 2, 1));
    assert_eq!(undoably(&mut session, Command::ClearHistory).len(), 6);
    run(&mut session, Command::Dismiss);
    assert_eq!(undoably(&mut session, Command::ClearHistory), [1, 3, 4, 5, 6].map(|x| (x, 0)));
    assert_eq!(run_all(&mut session, [Command::SetRule(Rule::life())]).brush.state, 1);
}
