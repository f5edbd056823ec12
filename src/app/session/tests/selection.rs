//! Moving, turning and advancing the selection, and clearing around it.

use super::*;

const ENGINES: [EngineKind; 3] = [EngineKind::Cpu, EngineKind::Sparse, EngineKind::HashLife];

fn plane(text: &str, engine: EngineKind) -> Session {
    let config = flat_out(pattern(text), Setup::new(Options::new().engine(engine)));
    Session::new(config, Box::new(()), JobTracker::new(|| ())).unwrap()
}

#[test]
fn a_selection_turns_in_place_and_four_turns_are_none() {
    let mut session = session(pattern("4o$o!"), EngineKind::Cpu);
    let start = live(&mut session);
    run(&mut session, Command::Select(Some(Rect::new(-2, -1, 4, 3))));
    run(&mut session, Command::Transform(Transform::Turn(Turn::FlipY)));
    assert_eq!(live(&mut session), [(-2, 0), (-2, 1), (-1, 1), (0, 1), (1, 1)]);
    for turn in [
        Turn::FlipY,
        Turn::Anticlockwise,
        Turn::Anticlockwise,
        Turn::Anticlockwise,
        Turn::Anticlockwise,
    ] {
        run(&mut session, Command::Transform(Transform::Turn(turn)));
    }
    assert_eq!(live(&mut session), start);

    run_all(&mut session, [select(-20, -1, 40, 3), Command::FillAtRandom(1.0)]);
    assert_eq!(cells(&mut session).bounds(), session.selected_rect());
    run(&mut session, Command::Transform(Transform::Turn(Turn::Clockwise)));
    assert!(session.fresh_status().message.unwrap().text.contains("would not fit"));
    assert_eq!(session.fresh_status().population, 120);
}

#[test]
fn a_selection_passes_over_its_neighbours_and_leaves_them_whole() {
    for engine in ENGINES {
        let mut session = plane("obo2b2o2$bo!", engine);
        let neighbours = [(1, 2), (5, 0), (6, 0)];
        let with_neighbours = |own: &[(i64, i64)]| {
            let all: std::collections::BTreeSet<_> =
                own.iter().copied().chain(neighbours).collect();
            Vec::from_iter(all)
        };
        run(&mut session, select(0, 0, 3, 1));
        for x in 1..=8 {
            let moved = undoably(&mut session, Command::Transform(Transform::Nudge(1, 0)));
            assert_eq!(moved, with_neighbours(&[(x, 0), (x + 2, 0)]), "{engine}");
        }
        run(&mut session, Command::Transform(Transform::Nudge(-8, 1)));
        let turn = || Command::Transform(Transform::Turn(Turn::Clockwise));
        assert_eq!(undoably(&mut session, turn()), with_neighbours(&[(1, 0)]));
        assert_eq!(undoably(&mut session, turn()), with_neighbours(&[(0, 1), (2, 1)]));
        run(&mut session, turn());
        assert_eq!(undoably(&mut session, Command::Delete), neighbours);
    }
}

#[test]
fn a_drag_is_one_step_of_undo_and_stops_at_the_edge() {
    let mut session = session(pattern("o3bo!"), EngineKind::Cpu);
    run_all(&mut session, [select(-3, -1, 3, 3), Command::BeginMove(Point::new(-1, 1))]);
    let moves = (0..40).map(|x| Command::MoveTo(Point::new(x, 1))).chain([Command::EndDrag]);
    assert_eq!(run_all(&mut session, moves).selection, Some((Rect::new(18, -1, 3, 3), Some(1))));
    assert_eq!((live(&mut session), session.board.now.edits()), (vec![(2, 0), (19, 0)], 2));
    let status = run_all(&mut session, [Command::Undo]);
    assert_eq!((live(&mut session), status.can_undo), (vec![(-2, 0), (2, 0)], false));
}

#[test]
fn the_selection_or_its_outside_advances_alone_and_the_generation_stays() {
    for engine in ENGINES {
        let mut session = plane("3o7b3o!", engine);
        let (row, column) = (|x| [(x - 1, 0), (x, 0), (x + 1, 0)], |x| [(x, -1), (x, 0), (x, 1)]);
        run(&mut session, select(0, 0, 3, 1));
        assert_eq!(
            undoably(&mut session, Command::Transform(Transform::Advance)),
            [column(1), row(11)].concat()
        );
        assert_eq!(
            undoably(&mut session, Command::AdvanceOutside),
            [column(1), column(11)].concat()
        );
        undoably(&mut session, Command::ShrinkSelection);
        let status = run_all(&mut session, [Command::FitSelection]);
        assert_eq!(
            (status.generation, status.selection),
            (0, Some((Rect::new(1, -1, 1, 3), Some(3))))
        );
        assert_eq!(session.aim.unwrap().cells, Rect::new(0, -2, 3, 5));
        assert_eq!(undoably(&mut session, Command::ClearOutside), column(1));
        step(&mut session);
        assert_eq!(live(&mut session), row(1), "{engine}");
    }
}

#[test]
fn no_part_advances_alone_where_the_background_alternates() {
    let mut session = session(pattern("x = 3, y = 1, rule = B03/S23\n3o!"), EngineKind::Cpu);
    for command in [Command::Transform(Transform::Advance), Command::AdvanceOutside] {
        let status = run_all(&mut session, [Command::SelectAll, command]);
        assert!(status.message.unwrap().text.contains("B0") && !status.can_undo);
    }
}

#[test]
fn the_population_of_a_large_selection_is_exact() {
    let soup = Soup::default().seeded(3).within(Size::new(1500, 1400).unwrap());
    for engine in [EngineKind::Cpu, EngineKind::HashLife] {
        let config =
            flat_out(Origin::Soup(soup.clone()), Setup::new(Options::new().engine(engine)));
        let mut session = Session::new(config, Box::new(()), JobTracker::new(|| ())).unwrap();
        for rect in [Rect::new(-701, -613, 1333, 1201), Rect::new(-3000, -512, 5000, 1024)] {
            let wanted =
                cells(&mut session).cells().filter(|&cell| rect.contains(cell)).count() as u128;
            assert_eq!(
                run_all(&mut session, [Command::Select(Some(rect))]).selection,
                Some((rect, Some(wanted)))
            );
        }
    }
}

#[test]
fn a_drag_that_ends_where_it_began_changes_nothing() {
    let mut session = session(pattern("3o!"), EngineKind::Cpu);
    let [here, there] = [0, 5].map(|x| Point::new(x, 0));
    run_all(
        &mut session,
        [Command::GoTo(4), Command::Reset, Command::SelectAll, Command::BeginMove(here)],
    );
    let status = run_all(
        &mut session,
        [Command::MoveTo(there), Command::MoveTo(here), Command::EndDrag, Command::Quit],
    );
    assert_eq!((status.timeline, status.has_quit), (0..=4, true));
}

#[test]
fn on_hexagons_a_turned_pattern_has_the_same_future() {
    let populations = |turns: &[Turn]| {
        let mut session =
            plane("x = 0, y = 0, rule = B2/S34H\n2ob3o$o2bo$b3obo$2o2bo!", EngineKind::Cpu);
        run(&mut session, Command::SelectAll);
        run_all(&mut session, turns.iter().map(|&turn| Command::Transform(Transform::Turn(turn))));
        (
            live(&mut session),
            [1, 2, 3, 5, 8].map(|it| run_all(&mut session, [Command::GoTo(it)]).population),
        )
    };
    let (start, wanted) = populations(&[]);
    for turn in [Turn::FlipX, Turn::FlipY, Turn::Clockwise, Turn::Anticlockwise] {
        let (turned, found) = populations(&[turn]);
        assert!(turned != start && found == wanted, "{turn:?}");
    }
    assert_eq!(populations(&[Turn::Clockwise; 6]).0, start);
}
