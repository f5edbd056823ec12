//! Copying and pasting.

use super::*;

#[test]
fn a_cut_is_rle_with_its_margin_that_can_be_turned_and_put_down() {
    let mut session = session(pattern("3o5bo$o!"), EngineKind::Cpu);
    run(&mut session, Command::Cut);
    assert_eq!(session.fresh_status().message.unwrap().text, "select some cells first");
    run(&mut session, Command::Select(Some(Rect::new(-99, -99, 99, 200))));
    assert_eq!(session.fresh_status().selection, Some((Rect::new(-20, -15, 20, 30), Some(4))));
    run(&mut session, Command::Cut);
    let text = session.copied.take().unwrap();
    assert_eq!(
        (&*text, live(&mut session)),
        ("x = 20, y = 30, rule = B3/S23\n14$16b3o$16bo!\n", vec![(4, -1)])
    );
    run_all(&mut session, [Command::Paste(text), Command::Place(Point::new(-10, 0))]);
    assert_eq!(live(&mut session), [(-4, -1), (-4, 0), (-3, -1), (-2, -1), (4, -1)]);
    run(&mut session, Command::Undo);

    let text = String::from("3o$o!");
    for command in [
        Command::Paste(text.clone()),
        Command::Transform(Transform::Turn(Turn::Clockwise)),
        Command::Place(Point::new(10, 10)),
    ] {
        run(&mut session, command);
    }
    assert_eq!(live(&mut session), [(4, -1), (9, 9), (10, 9), (10, 10), (10, 11)]);
    run(&mut session, Command::Paste(text));
    run(&mut session, Command::Place(Point::new(19, 0)));
    assert!(session.fresh_status().message.unwrap().text.contains("1 of the cells missed"));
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
    let message = session.fresh_status().message.unwrap().text;
    assert!(message.contains("made for WireWorld") && message.contains("1 to dead"), "{message}");
    run(&mut session, Command::Place(Point::new(5, 5)));
    let after = cells(&mut session);
    assert_eq!((after.rule(), after.population()), (before.rule(), 2));
}

#[test]
fn a_paste_changes_the_rule_only_when_it_is_put_down_and_life_suits_life_history() {
    let mut session = session(Origin::Empty, EngineKind::Cpu);
    let history = || Command::Paste("x = 2, y = 1, rule = LifeHistory\nAB!".into());
    let status =
        run_all(&mut session, [history(), Command::Place(Point::new(99, 0)), Command::Dismiss]);
    assert_eq!((status.rule.states(), status.can_undo), (2, false));
    run(&mut session, history());
    undoably(&mut session, Command::Place(Point::new(0, 0)));
    let life = Command::Paste("x = 1, y = 1, rule = B3/S23\no!".into());
    let status = run_all(
        &mut session,
        [Command::SelectAll, Command::Delete, life, Command::Place(Point::new(0, 0))],
    );
    assert_eq!((status.rule.states(), status.population, status.message), (7, 1, None));
}

#[test]
fn each_mode_combines_the_paste_with_the_cells_in_its_outline() {
    for (presses, wanted) in
        [(0, &[0, 1, 2, 4, 5][..]), (1, &[0, 2, 5]), (2, &[1, 2, 4, 5]), (3, &[0, 5])]
    {
        let mut session = session_on_the_plane(pattern("2o2b2o!"));
        run(&mut session, Command::Paste("x = 5, y = 1\nobo!".into()));
        (0..presses).for_each(|_| run(&mut session, Command::NextPasteMode));
        let columns: Vec<_> = undoably(&mut session, Command::Place(Point::new(2, 0)))
            .iter()
            .map(|it| it.0)
            .collect();
        assert_eq!(columns, wanted, "{:?}", session.paste_mode);
    }
}

#[test]
fn a_held_paste_is_nudged_advanced_and_stamped_again_and_again() {
    let mut session = session_on_the_plane(Origin::Empty);
    run(&mut session, Command::PasteFrom(Source::BuiltIn("blinker")));
    assert_eq!(undoably(&mut session, Command::Stamp(Point::new(0, 0))), [(-1, 0), (0, 0), (1, 0)]);
    let changes = [Transform::Advance, Transform::Nudge(1, 0)].map(Command::Transform);
    assert_eq!(run_all(&mut session, changes).population, 3);
    assert_eq!(
        undoably(&mut session, Command::Stamp(Point::new(8, 0)))[3..],
        [(9, -1), (9, 0), (9, 1)]
    );
    let status = run_all(&mut session, [Command::Place(Point::new(20, 0))]);
    assert_eq!((status.population, status.generation, status.held_paste.is_none()), (9, 0, true));
}

#[test]
fn the_name_and_the_comments_travel_with_a_copy_to_a_blank_board() {
    let mut session = session_on_the_plane(pattern("3o!"));
    let about = About::typed(" Mine\u{1b} ", "", "One\n\n  two\n");
    run_all(&mut session, [Command::Describe(about.clone()), Command::Copy]);
    let text = session.copied.take().unwrap();
    assert!(text.starts_with("#N Mine\n#C One\n#C\n#C   two\nx = 3"), "{text}");
    for (origin, wanted) in [(Origin::Empty, about), (pattern("o!"), About::default())] {
        let commands = [Command::Paste(text.clone()), Command::Place(Point::new(9, 9))];
        assert_eq!(*run_all(&mut session_on_the_plane(origin), commands).about, wanted);
    }
}

#[test]
fn a_paste_that_names_no_rule_leaves_a_later_choice_alone() {
    let mut session = session_on_the_plane(Origin::Empty);
    let commands = [
        Command::Paste("3o!".into()),
        Command::SetRule("Seeds".parse().unwrap()),
        Command::Place(Point::new(0, 0)),
    ];
    let status = run_all(&mut session, commands);
    assert_eq!(
        (status.rule.common_name(), status.population, status.message),
        (Some("Seeds"), 3, None)
    );
}

#[test]
fn a_paste_stays_near_the_pointer_however_large_its_header_says_it_is() {
    let mut session = session_on_the_plane(Origin::Empty);
    let turn = Command::Transform(Transform::Turn(Turn::Clockwise));
    let stamp = || Command::Stamp(Point::new(0, 0));
    assert_eq!(
        run_all(
            &mut session,
            [Command::Paste("x = 5000, y = 9000\n3o!".into()), stamp(), turn, stamp()]
        )
        .population,
        6
    );
    assert!(Rect::centred(60, 60).encloses(cells(&mut session).bounds().unwrap()));
}

#[test]
fn a_pasted_or_opened_rule_file_takes_over_and_later_patterns_can_name_it() {
    let file = |name| {
        format!(
            "@RULE {name}\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n1,0,0,2"
        )
    };
    let dropped = Source::Bytes("Dropped.rule".into(), file("Dropped").into_bytes().into());
    for (name, command) in
        [("Pasted", Command::Paste(file("Pasted"))), ("Dropped", Command::Open(dropped))]
    {
        let mut session = session(pattern("o!"), EngineKind::Cpu);
        let later = Command::Paste(format!("x = 1, y = 1, rule = {name}\nB!"));
        run_all(&mut session, [command, Command::Step, later, Command::Place(Point::new(5, 5))]);
        let board = cells(&mut session);
        assert_eq!(board.rule().to_string(), format!("{name}:P40,30"));
        assert_eq!(board.cells().map(|cell| board.state(cell)).collect::<Vec<_>>(), [2, 2]);
    }
}

#[test]
fn a_paste_that_is_put_down_can_be_nudged_off_what_it_covers() {
    let mut session = session_on_the_plane(pattern("2o$2o!"));
    let status =
        run_all(&mut session, [Command::Paste("3o!".into()), Command::Place(Point::new(0, 0))]);
    assert_eq!((status.selection, status.population), (Some((Rect::new(-1, 0, 3, 1), Some(3))), 5));
    assert_eq!(run_all(&mut session, [Command::Transform(Transform::Nudge(0, -5))]).population, 7);
}
