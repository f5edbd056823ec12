//! The panels on a real app, with no window.

use super::*;
use crate::app::{App, AppConfig, JobTracker, Origin, Speed};
use crate::simulation::Setup;
use crate::{Options, Pattern, Point, Size};
use egui::{Event, Key, Role};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

struct Program {
    panels: Panels,
    app: App,
    status: Status,
    view: ViewController,
    progress: Option<Progress>,
    /// The requests that are not commands.
    others: Vec<String>,
}

type Tester = Harness<'static, Program>;

fn open(size: [f32; 2]) -> Tester {
    let config = AppConfig {
        origin: Origin::Pattern(Pattern::named("glider").unwrap().into()),
        options: Options::new().size(Size::new(40, 30).unwrap()),
        setup: Setup::new(Options::new()),
        speed: Speed::default(),
        paused: true,
    };
    let mut app = App::new(config, Box::new(()), JobTracker::new(|| ())).unwrap();
    let (status, view) = (app.settle().status.unwrap(), ViewController::new([1, 1]));
    let program = Program {
        panels: Panels::default(),
        app,
        status,
        view,
        progress: None,
        others: Vec::new(),
    };
    let frame = |ui: &mut Ui, program: &mut Program| {
        program.panels.show(ui, Some(&program.status), program.progress, &mut program.view);
        for request in program.panels.take_requests() {
            match request {
                Request::Command(command) => program.app.send(command),
                other => program.others.push(format!("{other:?}")),
            }
        }
        program.app.settle().status.into_iter().for_each(|status| program.status = status);
    };
    Harness::builder().with_size(size).build_ui_state(frame, program)
}

fn click(tester: &mut Tester, label: &str) -> Status {
    tester.get_all_by_label_contains(label).last().unwrap().click();
    settle(tester)
}

fn settle(tester: &mut Tester) -> Status {
    tester.run_steps(4);
    tester.state().status.clone()
}

fn press(tester: &mut Tester, text: &str) -> Status {
    tester.event(Event::Text(text.into()));
    settle(tester)
}

fn enter(tester: &mut Tester, field: &str, text: &str) -> Status {
    tester.get_by_role_and_label(Role::TextInput, field).focus();
    settle(tester);
    tester.key_press_modifiers(egui::Modifiers::COMMAND, Key::A);
    press(tester, text);
    tester.key_press(Key::Enter);
    settle(tester)
}

#[test]
fn the_toolbar_and_the_timeline_steer_the_run_in_any_window() {
    for size in [[1280.0, 800.0], [480.0, 360.0]] {
        let mut tester = open(size);
        assert_eq!(click(&mut tester, "Step").generation, 1);
        assert_eq!(enter(&mut tester, "Go to", "1e3").generation, 1000);
        assert_eq!(click(&mut tester, "Back").generation, 999);
        tester.get_by_label_contains("generation 999   ·   population 4");
        tester.get_by_role(Role::Slider).click();
        assert!((490..510).contains(&settle(&mut tester).generation));
        assert_eq!(click(&mut tester, "Reset").generation, 0);
        tester.get_by_label("Run").click();
        assert!(!settle(&mut tester).paused);
    }
}

#[test]
fn a_bad_rule_is_explained_and_typing_is_not_taken_for_keys() {
    let mut tester = open([1280.0, 800.0]);
    let status = enter(&mut tester, "Rule", "c9");
    tester.get_by_label_contains("it is not supported");
    assert_eq!(
        (status.rule.to_string(), status.population, status.paused),
        ("B3/S23:P40,30".into(), 5, true)
    );
    let status = enter(&mut tester, "Rule", "HighLife");
    assert_eq!((status.rule.to_string(), status.paused), ("B36/S23:P40,30".into(), true));
    assert!(tester.query_by_label_contains("not supported").is_none());
    tester.get_by_role_and_label(Role::Button, "Rule").click();
    settle(&mut tester);
    assert_eq!(click(&mut tester, "WireWorld").rule.states(), 4);
}

#[test]
fn the_dialog_makes_a_board_once_its_fields_are_sound() {
    let mut tester = open([1280.0, 800.0]);
    click(&mut tester, "File");
    click(&mut tester, "New board");
    click(&mut tester, "Sphere");
    tester.get_by_label_contains("a sphere must be square");
    click(&mut tester, "By count");
    assert_eq!(enter(&mut tester, "Seed", "7").population, 5);
    let status = enter(&mut tester, "Size", "50");
    assert_eq!(
        (status.rule.to_string(), status.population, status.soup.seed()),
        ("B3/S23:S50".into(), 1000, 7)
    );
}

#[test]
fn a_pattern_is_stamped_from_the_browser_and_then_not_lost() {
    let mut tester = open([1280.0, 800.0]);
    click(&mut tester, "Patterns");
    tester.get_by_label("Picture of Beehive");
    tester.get_all_by_label("Stamp").next().unwrap().click();
    settle(&mut tester);
    tester.drag_at([760.0, 500.0].into());
    tester.drop_at([760.0, 500.0].into());
    assert_eq!(settle(&mut tester).population, 11);

    press(&mut tester, "c");
    assert_eq!(press(&mut tester, ".").generation, 0);
    click(&mut tester, "Save…");
    assert_eq!(tester.state().others, ["Dialog(Save)"]);
    assert_eq!(click(&mut tester, "Cancel").population, 11);
    press(&mut tester, "c");
    assert_eq!(click(&mut tester, "Discard").population, 0);
}

#[test]
fn a_typed_path_replaces_a_file_only_after_a_warning() {
    let (mut tester, folder) = (open([1280.0, 800.0]), tempfile::tempdir().unwrap());
    let path = folder.path().join("old.rle");
    std::fs::write(&path, "o!").unwrap();
    tester.state_mut().panels.ask_for_path(Dialog::Save, "rle");
    settle(&mut tester);
    enter(&mut tester, "Save as", &folder.path().join("old").to_string_lossy());
    assert_eq!(Pattern::open(&path).unwrap().population(), 1);
    tester.get_by_label("Replace").click();
    settle(&mut tester);
    assert_eq!(Pattern::open(&path).unwrap().population(), 5);
}

#[test]
fn keys_show_the_notes_the_plot_and_the_other_theme() {
    let mut tester = open([1280.0, 800.0]);
    for (key, label) in
        [("?", "Rotate clockwise"), ("i", "Richard K. Guy"), ("p", "Population over time")]
    {
        assert!(tester.query_by_label(label).is_none());
        press(&mut tester, key);
        tester.get_by_label(label);
    }
    ["k", "l", "a"].into_iter().for_each(|key| _ = press(&mut tester, key));
    assert_eq!(tester.state().panels.look, Look { theme: Theme::Light, grid: false, trails: true });

    tester.key_press(Key::Escape);
    tester.state_mut().progress = Some(Progress { what: "saving", share: 0.5 });
    settle(&mut tester);
    assert!(tester.query_by_label("Rotate clockwise").is_none());
    tester.get_by_label("Cancel").click();
    settle(&mut tester);
    assert_eq!(tester.state().others, ["Escape"]);
}

#[test]
fn typing_replaces_the_suggested_name_but_not_its_extension() {
    let (mut tester, folder) = (open([1280.0, 800.0]), tempfile::tempdir().unwrap());
    tester.state_mut().panels.ask_for_path(Dialog::Save, "mc");
    settle(&mut tester);
    press(&mut tester, &folder.path().join("mine").to_string_lossy());
    tester.key_press(Key::Enter);
    settle(&mut tester);
    assert_eq!(Pattern::open(folder.path().join("mine.mc")).unwrap().population(), 5);
}

#[test]
fn a_field_takes_a_pasted_path_but_no_large_pattern() {
    let mut tester = open([1280.0, 800.0]);
    tester.state_mut().panels.ask_for_path(Dialog::Open, "rle");
    settle(&mut tester);
    for text in ["gun.rle".into(), "bo".repeat(5000)] {
        tester.event(Event::Paste(text));
        settle(&mut tester);
    }
    assert_eq!(tester.state().panels.path.as_ref().unwrap().text, "gun.rle");
}

/// Sends the events of one keystroke, whose press and release may name different keys.
fn keystroke(tester: &mut Tester, place: Key, [down, up]: [Key; 2], text: &str) -> Status {
    let (physical_key, modifiers) = (Some(place), egui::Modifiers::NONE);
    let key = |key, pressed| Event::Key { key, physical_key, pressed, repeat: false, modifiers };
    for event in [key(down, true), Event::Text(text.into()), key(up, false)] {
        tester.event(event);
    }
    settle(tester)
}

#[test]
fn a_letter_of_another_alphabet_counts_by_the_place_of_its_key() {
    let mut tester = open([900.0, 600.0]);
    assert_eq!(keystroke(&mut tester, Key::Period, [Key::Period; 2], "ю").generation, 1);
    assert_eq!(keystroke(&mut tester, Key::R, [Key::R; 2], "ρ").generation, 0);
    // A Latin layout keeps its own letters: this is the key for P on a Dvorak keyboard.
    keystroke(&mut tester, Key::Period, [Key::Period; 2], ".");
    assert_eq!(keystroke(&mut tester, Key::R, [Key::P; 2], "p").generation, 1);
}

#[test]
fn a_key_whose_shift_is_released_first_does_not_stick() {
    let mut tester = open([900.0, 600.0]);
    for is_shown in [true, false, true] {
        keystroke(&mut tester, Key::Slash, [Key::Questionmark, Key::Slash], "?");
        assert_eq!(tester.query_by_label("Pause or run").is_some(), is_shown);
    }
}

#[test]
fn a_pinch_zooms_about_as_far_as_the_fingers_move() {
    let mut tester = open([900.0, 600.0]);
    tester.event(Event::PointerMoved(egui::pos2(450.0, 300.0)));
    settle(&mut tester);
    let pixels_per_cell = |tester: &Tester| {
        let camera = &tester.state().view.camera;
        let [left, right] = [0, 1000].map(|x| camera.pixel_of(Point::new(x, 0))[0]);
        (right - left) / 1000.0
    };
    let before = pixels_per_cell(&tester);
    (0..35).for_each(|_| tester.event(Event::Zoom(1.02)));
    settle(&mut tester);
    let gain = pixels_per_cell(&tester) / before;
    assert!((1.6..2.4).contains(&gain), "{gain}");
}
