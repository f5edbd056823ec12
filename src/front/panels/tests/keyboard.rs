use super::*;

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
        assert_eq!(shows(&tester, "Rotate clockwise"), is_shown);
    }
}

#[test]
fn shift_with_space_advances_the_outside_and_does_not_also_run() {
    let mut tester = open(LARGE);
    tester.state_mut().app.send(Command::Select(Some(crate::Rect::new(9, 9, 1, 1))));
    let (key, modifiers) = (Key::Space, Modifiers::SHIFT);
    tester.event(Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers });
    let status = press(&mut tester, " ");
    assert_eq!((status.paused, status.can_undo, status.generation), (true, true, 0));
}

#[test]
fn what_is_typed_in_the_frame_that_opens_a_field_goes_into_it() {
    let enter = |pressed| Event::Key {
        key: Key::Enter,
        physical_key: None,
        pressed,
        repeat: false,
        modifiers: Modifiers::NONE,
    };
    let mut tester = open(LARGE);
    for typed in ["g+10", "useeds"] {
        let texts = typed.chars().map(|letter| Event::Text(letter.into()));
        tester.input_mut().events.extend(texts.chain([enter(true), enter(false)]));
        settle(&mut tester);
    }
    let status = settle(&mut tester);
    assert_eq!(
        (status.generation, status.rule.common_name(), status.paused),
        (10, Some("Seeds"), true)
    );
}

#[test]
fn what_is_typed_before_a_path_is_asked_for_does_not_reach_the_board() {
    let mut tester = open(LARGE);
    let (key, modifiers) = (Key::O, Modifiers::COMMAND);
    let open = Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
    tester.input_mut().events.extend([open, Event::Text("n".into()), Event::Text("c".into())]);
    assert_eq!(settle(&mut tester).population, 5);
    assert_eq!(tester.get_by_role_and_label(Role::TextInput, "Path").value().unwrap(), "nc");
}

#[test]
fn the_details_of_an_answer_stay_until_they_are_closed() {
    let mut tester = open(LARGE);
    for command in [
        Command::Clear,
        Command::Paste("3o!".into()),
        Command::Place(crate::Point::new(0, 0)),
        Command::Select(None),
    ] {
        tester.state_mut().app.send(command);
    }
    press(&mut tester, "w");
    press(&mut tester, ".");
    assert!(["Blinker", "B3i/S2i", " period 2 "].iter().all(|text| shows(&tester, text)));
    press(&mut tester, "%");
    assert!(shows(&tester, "It leaves") && shows(&tester, "blinker") && !shows(&tester, "Heat"));
    chord(&mut tester, Modifiers::NONE, Key::Escape);
    assert!(!shows(&tester, "It leaves"));
}
