//! Undo, redo and the timeline, checked against copies of the board that were taken on the way.

use super::*;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// Applies a random command, which nearly always changes the board.
fn act_at_random(session: &mut Session, random: &mut impl RngExt) {
    let mut cell = || (random.random_range(-14..14), random.random_range(-14..14));
    let (from, to, generation) = (cell(), cell(), session.board.now.generation);
    session.apply(Command::Select(Some(Rect::new(from.0.min(0), from.1.min(0), 9, 5))));
    match random.random_range(0..15) {
        0..3 => stroke(session, from, to),
        3..6 => run(session, Command::GoTo(generation + random.random_range(1..30))),
        6 => run(session, Command::FillAtRandom(0.5)),
        7 => run(session, Command::Transform(Transform::Turn(Turn::Clockwise))),
        12 => run(session, Command::Transform(Transform::Nudge(1, 2))),
        13 => run(session, Command::AdvanceOutside),
        14 => run(session, Command::ClearOutside),
        8 => run(session, Command::StepBack),
        9 => run(session, Command::Reset),
        10 => run(
            session,
            Command::SetRule(
                ["HighLife", "Life", "B0/S4567"][random.random_range(..3_usize)].parse().unwrap(),
            ),
        ),
        _ => [Command::NewSoup, Command::Discard]
            .into_iter()
            .for_each(|command| run(session, command)),
    }
}

#[test]
fn undo_and_redo_pass_through_every_board_on_the_way() {
    for (seed, engine) in (0..12).zip([EngineKind::Cpu, EngineKind::Sparse].into_iter().cycle()) {
        let mut session = session(Origin::Soup(Soup::default().seeded(seed)), engine);
        let (mut random, mut boards) =
            (Xoshiro256PlusPlus::seed_from_u64(seed), vec![cells(&mut session)]);
        for turn in 0..25 {
            let before = session.board.now.clone();
            act_at_random(&mut session, &mut random);
            boards.extend((session.board.now != before).then(|| cells(&mut session)));
            if turn % 4 == 0 {
                let (now, copy) = (session.board.now.clone(), cells(&mut session));
                session.board.checkpoints.keep(now, copy);
            }
        }
        session.end_undo_step();
        let boards = &boards[boards.len() - 1 - session.undos.past.len()..];
        assert!(boards.len() > 10);
        for (command, wanted) in [
            (Command::Undo, boards.iter().rev().collect::<Vec<_>>()),
            (Command::Redo, boards.iter().collect()),
        ] {
            for board in &wanted[1..] {
                run(&mut session, command.clone());
                assert_eq!(&&cells(&mut session), board, "seed {seed}");
            }
        }
    }
}

#[test]
fn the_timeline_replays_edits_in_both_directions() {
    let (mut session, mut boards) = (soup_session(), Vec::new());
    for generation in 0..30 {
        if generation % 7 == 3 {
            stroke(&mut session, (-9, generation - 15), (9, 2));
        }
        boards.push(cells(&mut session));
        step(&mut session);
    }
    for generation in [29, 0, 17, 3, 2, 24, 23, 10] {
        run(&mut session, Command::GoTo(generation));
        assert_eq!(cells(&mut session), boards[generation as usize]);
        assert_eq!(session.fresh_status().timeline, 0..=30);
    }
    stroke(&mut session, (0, 0), (1, 1));
    let status = session.fresh_status();
    assert_eq!(
        (status.timeline, status.populations.last()),
        (0..=10, Some(&(10, status.population)))
    );
}

#[test]
fn an_undone_edit_is_off_the_timeline_and_a_drag_is_one_step() {
    let mut session = session(Origin::Empty, EngineKind::Cpu);
    stroke(&mut session, (0, 0), (2, 0));
    for command in [Command::Undo, Command::StepBack, Command::GoTo(30)] {
        run(&mut session, command);
        assert_eq!(session.fresh_status().population, 0);
    }
    for (command, generation) in [
        (Command::GoTo(20), 20),
        (Command::Scrub(9), 9),
        (Command::Scrub(99), 30),
        (Command::Scrub(4), 4),
        (Command::Undo, 30),
    ] {
        run(&mut session, command);
        assert_eq!(session.fresh_status().generation, generation);
    }
}

#[test]
fn drawing_further_along_the_timeline_is_what_a_prompt_saves() {
    let (mut session, folder) =
        (session(Origin::Empty, EngineKind::Cpu), tempfile::tempdir().unwrap());
    stroke(&mut session, (100, 0), (200, 0));
    assert!(!session.fresh_status().can_undo);
    session.apply(Command::GoTo(5));
    stroke(&mut session, (0, 0), (2, 0));
    run(&mut session, Command::Fit);
    stroke(&mut session, (0, 9), (3, 9));
    run_all(&mut session, [Command::Reset, Command::Quit]);
    // With no store to keep them, the question stays until each of the two drawings has a file.
    for (name, wanted) in [("early.rle", (0, 3, false)), ("late.rle", (5, 7, true))] {
        let status = run_all(&mut session, [Command::Save(folder.path().join(name))]);
        let saved = Pattern::open(folder.path().join(name)).unwrap();
        assert_eq!((saved.generation(), saved.population(), status.has_quit), wanted);
    }
}

#[test]
fn checkpoints_keep_to_their_budget_and_shorten_the_replay() {
    let mut session = soup_session();
    let (start, copy) = (session.board.now.clone(), cells(&mut session));
    let mut checkpoints = Checkpoints::new(12 * copy.bytes());
    for generation in 1..=1000 {
        checkpoints.add_work(Duration::from_millis(1));
        checkpoints.keep(start.at(generation), copy.clone());
        assert!(checkpoints.bytes() <= 12 * copy.bytes());
    }
    for back in [0, 3, 10, 100, 300] {
        let from =
            checkpoints.before(&start.at(1000 - back)).map_or(0, |(moment, _)| moment.generation);
        assert!(1000 - from <= 4 * back, "{back} generations back is a replay from {from}");
    }
    assert!(
        !checkpoints.has_room_for((5 * copy.bytes()).into())
            && checkpoints.has_room_for(copy.bytes().into())
    );
}

#[test]
fn a_cancelled_replay_stops_at_a_true_moment() {
    let mut session = soup_session();
    let start = cells(&mut session);
    run(&mut session, Command::GoTo(40));
    session.forbid_checkpoints();
    session.jobs.cancel_each_job();
    run(&mut session, Command::GoTo(20));
    assert_eq!((cells(&mut session), session.fresh_status().timeline), (start, 0..=40));
}

#[test]
fn frames_show_only_multiples_of_the_stride_and_a_far_run_can_be_given_up() {
    let mut session = session(pattern("bo$2bo$3o!"), EngineKind::Reference);
    session.apply(Command::SetStride(30));
    session.apply(Command::TogglePause);
    let shown: Vec<_> = (0..200)
        .filter_map(|_| session.advance(Duration::ZERO).then_some(session.board.now.generation))
        .collect();
    assert_eq!(shown, [30, 60, 90, 120, 150, 180]);

    session.apply(Command::GoTo(1 << 70));
    assert!(session.advance(Duration::ZERO) && session.run_progress().is_some());
    session.apply(Command::Dismiss);
    assert_eq!((session.next_advance_at(), session.fresh_status().generation), (None, 201));
}

#[test]
fn a_gun_is_edited_and_rewound_in_deep_time() {
    let origin = Origin::Pattern(Pattern::named("gosper-gun").unwrap().into());
    let mut session = session_on_the_plane(origin);
    let periods = 1 << 40;
    run(&mut session, Command::GoTo(30 * periods));
    let late = cells(&mut session);
    assert_eq!(
        (late.population(), session.fresh_status().engine),
        (36 + 5 * periods, EngineKind::HashLife)
    );

    stroke(&mut session, (1 << 58, 7), ((1 << 58) + 2, 7));
    step(&mut session);
    assert_eq!(cells(&mut session).state(Point::new((1 << 58) + 1, 6)), 1);
    run(&mut session, Command::StepBack);
    run(&mut session, Command::SelectAll);
    run(&mut session, Command::Transform(Transform::Turn(Turn::Clockwise)));
    let turned = cells(&mut session);
    assert_eq!(turned.population(), late.population() + 3);
    assert!(
        turned.bounds().is_some_and(|bounds| bounds.height > 1 << 58 && bounds.width < 1 << 44)
    );
    (0..4).for_each(|_| run(&mut session, Command::Undo));
    assert_eq!(cells(&mut session), late);
    run(&mut session, Command::GoTo(30 * periods / 2));
    assert_eq!(session.fresh_status().population, 36 + 5 * periods / 2);
}

#[test]
fn the_keys_make_the_stride_a_power_of_two() {
    let mut session = soup_session();
    let mut after = |command| {
        session.apply(command);
        session.fresh_status().stride
    };
    let commands = [
        Command::ShorterStride,
        Command::SetStride(60),
        Command::LongerStride,
        Command::LongerStride,
        Command::SetStride(60),
        Command::ShorterStride,
    ];
    assert_eq!(commands.map(&mut after), [1, 60, 64, 128, 60, 32]);
}

#[test]
fn a_step_is_a_stride_and_go_to_can_count_from_here() {
    let mut session = soup_session();
    run(&mut session, Command::SetStride(46));
    let commands = [
        Command::Step,
        Command::Step,
        Command::StepBack,
        Command::GoForwardBy(10),
        Command::GoBackBy(5),
        Command::GoBackBy(99),
    ];
    assert_eq!(commands.map(|it| run_all(&mut session, [it]).generation), [46, 92, 46, 56, 51, 0]);
}

#[test]
fn a_change_of_rule_is_on_the_timeline() {
    let mut session = soup_session();
    let start = cells(&mut session);
    run_all(
        &mut session,
        [Command::GoTo(10), Command::SetRule("Star Wars".parse().unwrap()), Command::GoTo(20)],
    );
    let end = cells(&mut session);
    run(&mut session, Command::Reset);
    assert_eq!(cells(&mut session), start);
    run(&mut session, Command::GoTo(20));
    assert_eq!(cells(&mut session), end);
    assert!(run_all(&mut session, [Command::Quit]).has_quit);
}

#[test]
fn a_jump_samples_the_population_on_its_way() {
    let mut session = session_on_the_plane(Origin::Pattern(Pattern::named("max").unwrap().into()));
    let samples = run_all(&mut session, [Command::GoTo(1_000_000)]).populations;
    assert!(samples.windows(2).all(|pair| pair[1].0 - pair[0].0 < 1_000_000 / 32));
    // Max fills half of a square whose diagonal is as long as the run.
    for &(generation, population) in &samples[1..] {
        assert!((population as f64 / (generation * generation) as f64 - 0.25).abs() < 0.01);
    }
}

#[test]
fn trails_and_ages_go_on_only_while_the_same_board_goes_forwards() {
    let mut session = soup_session();
    let viewport = crate::view::Camera::new([9, 9]).viewport();
    let commands = [
        Command::Fit,
        Command::GoTo(7),
        Command::Fit,
        Command::StepBack,
        Command::Open(Source::BuiltIn("glider")),
    ];
    let since = commands.map(|command| {
        run(&mut session, command);
        session.snapshot(viewport).unwrap().generations
    });
    assert_eq!(since, [None, Some(7), Some(0), None, None]);
}

#[test]
fn renumbering_makes_the_board_generation_0_and_can_be_undone() {
    let mut session = session_on_the_plane(pattern("bo$2bo$3o!"));
    run_all(
        &mut session,
        [Command::GoTo(40), Command::BeginStroke(Point::new(0, 0)), Command::EndDrag],
    );
    let drawn = cells(&mut session);
    let status = run_all(&mut session, [Command::RenumberFromZero, Command::Step, Command::Reset]);
    assert!(
        status.generation == 0
            && status.has_unsaved_drawing
            && cells(&mut session).has_the_cells_of(&drawn)
    );
    assert_eq!(run_all(&mut session, [Command::Undo, Command::Undo, Command::Undo]).generation, 40);
}

#[test]
fn keeping_pace_goes_both_ways_and_keeps_later_edits() {
    let mut session = session_on_the_plane(pattern("bo$2bo$3o!"));
    run_all(
        &mut session,
        [Command::GoTo(8), Command::BeginStroke(Point::new(50, 0)), Command::EndDrag],
    );
    let seen = [3, 8, 100, 8].map(|age| {
        let status = run_all(&mut session, [Command::KeepPace(age)]);
        (status.generation, status.population)
    });
    assert_eq!(seen, [(3, 5), (8, 6), (100, 5), (8, 6)]);
}
