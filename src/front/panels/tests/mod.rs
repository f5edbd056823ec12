//! The panels on a real app, with no window.

mod dialogs;
mod keyboard;
mod pointer;

use super::*;
use crate::app::{App, AppConfig, JobTracker, Origin, View};
use crate::simulation::Setup;
use crate::{Options, Pattern, Point, Size};
use egui::{Key, Modifiers, Role};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

const LARGE: [f32; 2] = [1280.0, 800.0];

struct Program {
    panels: Panels,
    app: App,
    status: Status,
    view: ViewController,
    progress: Option<JobProgress>,
    /// The requests that are neither commands nor for a file dialog.
    others: Vec<String>,
}

type Tester = Harness<'static, Program>;

/// A glider on a small board.
fn open(size: [f32; 2]) -> Tester {
    open_with(size, "40x30", Panels::default())
}

fn open_with(size: [f32; 2], board: &str, panels: Panels) -> Tester {
    let origin = Origin::Pattern(Pattern::named("glider").unwrap().into());
    let options = Options::new().size(board.parse::<Size>().unwrap());
    let drawing_store = panels.store.drawings.clone();
    let config = AppConfig {
        options,
        drawing_store,
        paused: true,
        ..AppConfig::new(origin, Setup::new(Options::new()))
    };
    let mut app = App::new(config, Box::new(()), JobTracker::new(|| ())).unwrap();
    let (update, mut view) = (app.settle(), ViewController::new([1, 1]));
    view.aim(update.aim.unwrap());
    let program = Program {
        panels,
        app,
        status: update.status.unwrap(),
        view,
        progress: None,
        others: Vec::new(),
    };
    let frame = |ui: &mut Ui, program: &mut Program| {
        let Program { panels, app, status, view, progress, others } = program;
        panels.show(ui, Some(status), *progress, view);
        for request in panels.take_requests() {
            match request {
                Request::Command(command) => app.send(command),
                Request::Dialog(purpose) => panels.ask_for_path(purpose),
                other => others.push(format!("{other:?}")),
            }
        }
        let update = app.settle();
        update.status.into_iter().for_each(|later| *status = later);
        update.aim.into_iter().for_each(|aim| view.aim(aim));
    };
    let mut tester = Harness::builder().with_size(size).build_ui_state(frame, program);
    settle(&mut tester);
    tester
}

#[track_caller]
fn click(tester: &mut Tester, label: &str) -> Status {
    let named = tester.query_all_by_label(label).last();
    named.unwrap_or_else(|| tester.get_all_by_label_contains(label).last().unwrap()).click();
    settle(tester)
}

fn settle(tester: &mut Tester) -> Status {
    tester.run_steps(8);
    tester.state().status.clone()
}

fn press(tester: &mut Tester, text: &str) -> Status {
    tester.event(Event::Text(text.into()));
    settle(tester)
}

fn chord(tester: &mut Tester, modifiers: Modifiers, key: Key) -> Status {
    tester.key_press_modifiers(modifiers, key);
    settle(tester)
}

#[track_caller]
fn enter(tester: &mut Tester, field: &str, text: &str) -> Status {
    tester.get_by_role_and_label(Role::TextInput, field).focus();
    settle(tester);
    tester.key_press_modifiers(Modifiers::COMMAND, Key::A);
    press(tester, text);
    chord(tester, Modifiers::NONE, Key::Enter)
}

fn shows(tester: &Tester, text: &str) -> bool {
    tester.query_all_by_label_contains(text).next().is_some()
}

#[test]
fn the_toolbar_is_one_row_that_steers_the_run_in_any_window() {
    for size in [LARGE, [760.0, 500.0], [640.0, 400.0], [480.0, 320.0]] {
        let mut tester = open(size);
        let places =
            ["Reset", "Step", "Interval: 60/s", "Step size: ×1", "Rule: Life", "Browse patterns…"]
                .map(|label| {
                    tester
                        .query_by_label(label)
                        .unwrap_or_else(|| tester.get_by_label_contains(label))
                        .rect()
                });
        assert!(
            places.is_sorted_by(|left, right| left.right() <= right.left()
                && left.y_range().contains(right.center().y)),
            "{places:?}"
        );
        assert!(places[5].right() <= size[0]);

        assert_eq!(click(&mut tester, "Step").generation, 1);
        assert_eq!(enter(&mut tester, "Go to", "+999").generation, 1000);
        assert_eq!(click(&mut tester, "Step back").generation, 999);
        let is_narrow = size[0] < 500.0;
        let facts =
            if is_narrow { ["gen. 999", "pop. 4"] } else { ["generation 999", "population 4"] };
        assert!(facts.iter().all(|fact| shows(&tester, fact)), "{size:?}");
        tester.get_by_role(Role::Slider).click();
        assert!((490..510).contains(&settle(&mut tester).generation));
        assert_eq!(click(&mut tester, "Reset").generation, 0);
        assert!(!click(&mut tester, "Run or pause").paused);
    }
}

#[test]
fn any_pace_or_rule_can_be_typed_and_typing_is_not_taken_for_keys() {
    let mut tester = open(LARGE);
    click(&mut tester, "Step size: ×1");
    enter(&mut tester, "Step size", "46");
    click(&mut tester, "Interval: 60/s");
    assert_eq!(enter(&mut tester, "Interval", "200 ms").speed.to_string(), "5/s");
    assert_eq!(click(&mut tester, "Step").generation, 46);

    click(&mut tester, "Rule: Life");
    let status = enter(&mut tester, "Rule", "c9");
    assert!(shows(&tester, "it is not built in"));
    assert_eq!((status.rule.to_string(), status.population), ("B3/S23:P40,30".into(), 5));
    let status = enter(&mut tester, "Rule", "B36/S23");
    assert!(status.paused && !shows(&tester, "not built in"));
    click(&mut tester, "Rule: HighLife");
    assert_eq!(click(&mut tester, "WireWorld").rule.states(), 4);
    click(&mut tester, "Palette");
    assert_eq!(click(&mut tester, "electron tail").brush.state, 2);
}

#[test]
fn the_welcome_goes_at_the_first_action() {
    let welcomed = || open_with(LARGE, "2000", Panels::new(Store::default(), None, true));
    let mut tester = welcomed();
    assert_eq!(click(&mut tester, "Draw your own").population, 0);
    assert!(!shows(&tester, "Gallery") && shows(&tester, "board infinite"));
    let mut tester = welcomed();
    tester.hover_at([99.0, 99.0].into());
    settle(&mut tester);
    assert!(shows(&tester, "Gallery"));
    tester.state_mut().view.camera.set_pixels_per_cell(5.0);
    tester.drag_at([99.0, 99.0].into());
    tester.drop_at([99.0, 99.0].into());
    assert!(!settle(&mut tester).can_undo && !shows(&tester, "Gallery"));
    let mut tester = welcomed();
    tester.state_mut().panels.close_welcome();
    settle(&mut tester);
    assert!(!shows(&tester, "Gallery"));
}

#[test]
fn a_message_is_shown_whole_until_it_is_closed() {
    let mut tester = open([640.0, 400.0]);
    let text = format!("error: {}", ["a long story"; 20].join(", "));
    tester.state_mut().app.send(Command::Say(text.clone()));
    settle(&mut tester);
    let place = tester.get_by_label_contains(&text[8..]).rect();
    assert!(
        place.height() > 40.0
            && Rect::from_min_size([0.0; 2].into(), [640.0, 300.0].into()).contains_rect(place)
    );
    click(&mut tester, "Close the message");
    assert!(!shows(&tester, "a long story"));
}

#[test]
fn choices_are_remembered_and_flags_are_not() {
    let folder = tempfile::tempdir().unwrap();
    let store = || Store::open(folder.path().into());
    let mut tester = open_with(LARGE, "40", Panels::new(store(), Some(Theme::Light), false));
    ["l", "a", "o", "p", "+"].into_iter().for_each(|key| _ = press(&mut tester, key));
    let look =
        Look { theme: Theme::Light, grid: false, trails: true, ages: true, ..Look::default() };
    assert!(tester.state().panels.look() == look && shows(&tester, "Population over time"));
    let path = folder.path().join("mine.rle");
    tester.state_mut().app.send(Command::Save(path.clone()));
    settle(&mut tester);
    let stored = store().settings;
    assert_eq!(stored.look(), Look { theme: Theme::Dark, ..look });
    assert_eq!(
        (stored.plot, stored.speed().to_string(), stored.recent_files),
        (true, "120/s".into(), vec![path])
    );

    std::fs::write(folder.path().join("settings.json"), "{").unwrap();
    assert!(shows(&open_with(LARGE, "40", Panels::new(store(), None, false)), "set aside as"));
}

#[test]
fn escape_closes_the_keys_and_a_button_cancels_long_work() {
    let mut tester = open(LARGE);
    press(&mut tester, "?");
    assert!(shows(&tester, "Rotate clockwise"));
    tester.state_mut().progress = Some(JobProgress { what: "saving", share: 0.5 });
    chord(&mut tester, Modifiers::NONE, Key::Escape);
    assert!(!shows(&tester, "Rotate clockwise"));
    click(&mut tester, "Cancel");
    assert_eq!(tester.state().others, ["Escape"]);
}
