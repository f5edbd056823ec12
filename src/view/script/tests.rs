use super::*;
use crate::space::{Point, Rect};
use crate::view::Pose;

fn script(text: &str) -> Script {
    Script::in_comments(&text.lines().map(String::from).collect::<Vec<_>>())
}

/// Where the camera is from the middle of a pattern of 10x10 cells, and its zoom.
fn place(script: &Script, age: u128, waited: f64) -> [f64; 3] {
    let pose = Pose::at(Point::new(5, 5), 16.0);
    let home = Home { outline: Rect::new(0, 0, 10, 10), pose, pixels_per_point: 1.0 };
    let (now, _) = script.pose_at(ScriptTime { age, waited }, home, None);
    let [x, y] = pose.way_to(now);
    [x, y, now.pixels_per_cell]
}

#[test]
fn a_script_may_span_lines_and_its_texts_may_hold_anything() {
    let read = script(
        "A 6\" STEP 9 outside counts for nothing.\n[[ THEME 6 Z -4 X -3.5\nGPS 5 STEP 46 LOOP 92 ]] Y 7\n\
         [[ LABEL 3 -2 8 FIXED \"the ]] X 1\\neater\" STARS COLOR ALIVE 1 2 3 COLOUR GRID Red COLOR TEXT Blue STARS ]]",
    );
    assert_eq!((place(&read, 0, 0.0), read.loop_after), ([-3.5, 0.0, 0.25], Some(92)));
    assert_eq!(
        (read.labels[0].position, read.labels[0].text.as_str()),
        ([3.0, -2.0], "the ]] X 1\neater")
    );
    let look = read.look_at(ScriptTime::default(), Look::default());
    assert_eq!(
        (look.theme, look.changes.states[1], look.changes.grid),
        (Theme::Light, Some([1, 2, 3]), Some([255, 0, 0]))
    );
    assert_eq!(read.passed_over, ["STARS", "COLOR TEXT"]);
}

#[test]
fn the_camera_goes_from_waypoint_to_waypoint_and_waits_at_a_pause() {
    let read = script(
        "[[ ZOOM 2 T 100 LINEAR ALL X 40 ZOOM 8 GPS 5 \"one\" PAUSE 2 Y 6 PAUSE 1 T 200 POI X 9 ]]",
    );
    assert_eq!(place(&read, 50, 0.0), [20.0, 0.0, 4.0]);
    assert_eq!(
        [place(&read, 100, 1.0), place(&read, 900, 0.0)],
        [[40.0, 3.0, 8.0], [40.0, 6.0, 8.0]]
    );
    assert_eq!((read.pause_at(100), read.next_waypoint_after(100)), (3.0, Some(200)));
    let texts =
        [99, 100].map(|age| read.waypoint_at(ScriptTime { age, waited: 0.0 }).text.as_str());
    assert_eq!(texts, ["one", ""]);
}

#[test]
fn tracking_moves_the_camera_and_a_growing_box_widens_the_view() {
    let looped = script("[[ TRACKLOOP 4 -1/4 1/2 ]]");
    assert_eq!((place(&looped, 2, 0.0), looped.loop_after), ([-0.5, 1.0, 16.0], Some(4)));
    assert_eq!(place(&script("[[ TRACKBOX 1/2 0 0 0 ]]"), 20, 0.0), [5.0, 0.0, 8.0]);
}

#[test]
fn senseless_values_and_too_many_waypoints_are_passed_over() {
    let read = script(
        "[[ ZOOM 0 X NaN Y 1e99 GPS 0 GPS -1 STEP 1/0 LOOP OFF STOP 0 PAUSE -1 LABEL 1 2 LABEL",
    );
    assert_eq!(read.passed_over, ["ZOOM", "X", "Y", "GPS", "STEP", "STOP", "PAUSE", "LABEL"]);
    assert_eq!(Script { passed_over: Vec::new(), ..read }, Script::default());
    let endless = script(&format!("[[ {} ]]", "PAUSE 1 ".repeat(60_000)));
    assert_eq!((endless.pause_at(0), endless.passed_over.len()), (999.0, 2));
}

#[test]
fn a_later_theme_takes_the_place_of_the_scripts_own_colours() {
    let script = Script::in_comments(&["[[ COLOR ALIVE 0 0 0 T 5 T 9 THEME Mono ]]".into()]);
    let alive_at =
        |age| script.look_at(ScriptTime { age, waited: 0.0 }, Look::default()).changes.states[1];
    assert_eq!([0, 6].map(alive_at), [Some([0; 3]), None]);
}
