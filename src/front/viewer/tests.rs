use super::player::Player;
use super::stage::Stage;
use crate::front::common::link::Link;
use std::time::Duration;

fn player(query: &str, text: &str) -> Player {
    Player::new(&Link::of_query(query).unwrap().with_text(text).unwrap(), true).unwrap()
}

/// The generation after each of so many frames of a tenth of a second.
fn play(player: &mut Player, frames: usize) -> Vec<u128> {
    let frame = |_| {
        player.work(0.1, Duration::from_secs(60)).map(|()| player.simulation.generation()).unwrap()
    };
    (0..frames).map(frame).collect()
}

#[test]
fn a_run_keeps_the_pace_the_pauses_and_the_ends_of_its_script() {
    for (script, wanted) in [
        ("GPS 5 STEP 3", [0, 3, 3, 6, 6, 9]),
        ("GPS 10 STEP 2 LOOP 5", [2, 4, 0, 2, 4, 0]),
        ("GPS 10 STEP 2 STOP 3", [2, 3, 3, 3, 3, 3]),
        ("GPS 10 T 2 PAUSE 0.15 T 9 STEP 2", [1, 2, 2, 2, 4, 6]),
        ("VIEWONLY", [0; 6]),
    ] {
        assert_eq!(
            play(&mut player("", &format!("#C [[ {script} ]]\nbo$2bo$3o!")), 6),
            wanted,
            "{script}"
        );
    }
}

#[test]
fn an_empty_board_runs_on_to_its_pastes_and_has_them_in_view() {
    let mut player = player("", "x = 1, y = 1\n!\n[[ GPS 10 PASTET 2 2 PASTE o! 50 0 ]]");
    assert_eq!(play(&mut player, 7), [1, 2, 3, 4, 5, 5, 5]);
    assert_eq!(player.home, crate::Rect::new(0, 0, 51, 1));
}

#[test]
fn stepping_back_gives_the_cells_that_were_there() {
    let [mut rewound, mut straight] =
        [1003, 1000].map(|it| player(&format!("generation={it}&size=99"), "b2o$2o$bo!"));
    for _ in 0..3 {
        play(&mut rewound, 3);
        rewound.step_back().unwrap();
    }
    assert_eq!([play(&mut rewound, 1), play(&mut straight, 1)], [[1000]; 2]);
    assert_eq!(rewound.simulation.to_pattern().unwrap(), straight.simulation.to_pattern().unwrap());
}

#[test]
fn a_tracked_glider_looks_the_same_after_each_period_until_the_reader_moves_the_view() {
    let (mut player, mut stage) =
        (player("paused", "#C [[ TRACK 1/4 1/4 ]]\nbo$2bo$3o!"), Stage::new(None));
    let mut image_after = |stage: &mut Stage, generations, pan| {
        player.step(generations).unwrap();
        play(&mut player, 1);
        stage.pan([pan, 0.0], &player);
        stage.draw(&mut player, [200, 100], 1.0).unwrap().image
    };
    let [first, next, later, moved] = [(0, 0.0), (1, 0.0), (399, 0.0), (0, 9.0)]
        .map(|(it, pan)| image_after(&mut stage, it, pan));
    assert!(first != next && first == later && later != moved);
}
