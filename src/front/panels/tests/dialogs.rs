use super::*;

#[test]
fn the_dialog_makes_a_board_once_its_fields_are_sound() {
    let mut tester = open(LARGE);
    click(&mut tester, "File");
    click(&mut tester, "New board");
    click(&mut tester, "Sphere");
    assert!(shows(&tester, "sphere must be square"));
    click(&mut tester, "By count");
    assert_eq!(enter(&mut tester, "Seed", "7").population, 5);
    let status = enter(&mut tester, "Size", "50");
    assert_eq!(
        (status.rule.to_string(), status.population, status.soup.seed()),
        ("B3/S23:S50".into(), 1000, 7)
    );
    chord(&mut tester, Modifiers::COMMAND, Key::N);
    assert_eq!(enter(&mut tester, "Size", "none").rule.to_string(), "B3/S23");
}

/// Runs frames until the browser's threads have delivered.
fn wait_for(tester: &mut Tester, text: &str) {
    let limit = std::time::Instant::now() + std::time::Duration::from_secs(120);
    while !shows(tester, text) {
        assert!(std::time::Instant::now() < limit, "{text} never appears");
        tester.step();
    }
    settle(tester);
}

#[test]
fn a_pattern_is_found_in_a_folder_stamped_and_then_not_lost() {
    let (mut tester, folder) = (open(LARGE), tempfile::tempdir().unwrap());
    std::fs::write(folder.path().join("zyzzyva.rle"), "6o!").unwrap();
    press(&mut tester, "b");
    wait_for(&mut tester, "Open Beehive");
    click(&mut tester, "Add a folder…");
    enter(&mut tester, "Path", &folder.path().to_string_lossy());
    wait_for(&mut tester, "Open zyzzyva.rle");
    click(&mut tester, "Built in");
    press(&mut tester, "Zyzzy");
    wait_for(&mut tester, "1 pattern");
    click(&mut tester, "Stamp zyzzyva.rle");
    tester.drag_at([760.0, 500.0].into());
    tester.drop_at([760.0, 500.0].into());
    assert_eq!(settle(&mut tester).population, 11);
    assert_eq!(tester.state().panels.store.settings.folders, [folder.path()]);

    press(&mut tester, "c");
    assert_eq!(press(&mut tester, ".").generation, 0);
    assert_eq!(click(&mut tester, "Cancel").population, 11);
    press(&mut tester, "c");
    assert_eq!(click(&mut tester, "Discard").population, 0);
}

#[test]
fn a_file_is_replaced_after_a_warning_and_from_then_on_at_once() {
    let (mut tester, folder) = (open(LARGE), tempfile::tempdir().unwrap());
    let path = folder.path().join("old.rle");
    std::fs::write(&path, "o!").unwrap();
    chord(&mut tester, Modifiers::COMMAND, Key::S);
    enter(&mut tester, "Path", &folder.path().join("old").to_string_lossy());
    assert_eq!(Pattern::open(&path).unwrap().population(), 1);
    click(&mut tester, "Replace");
    assert_eq!(Pattern::open(&path).unwrap().population(), 5);

    press(&mut tester, "i");
    enter(&mut tester, "Author", "Somebody");
    chord(&mut tester, Modifiers::COMMAND, Key::S);
    let saved = Pattern::open(&path).unwrap();
    assert_eq!(
        (saved.name(), saved.author(), saved.comments().count()),
        (Some("Glider"), Some("Somebody"), 1)
    );
}

#[test]
fn typing_replaces_the_suggested_name_of_an_export_but_not_its_extension() {
    let (mut tester, folder) = (open([640.0, 400.0]), tempfile::tempdir().unwrap());
    chord(&mut tester, Modifiers::COMMAND, Key::A);
    chord(&mut tester, Modifiers::COMMAND, Key::E);
    click(&mut tester, "GIF");
    assert!(shows(&tester, "177×177 pixels"));
    chord(&mut tester, Modifiers::NONE, Key::Enter);
    press(&mut tester, &folder.path().join("mine").to_string_lossy());
    chord(&mut tester, Modifiers::NONE, Key::Enter);
    assert!(
        std::fs::read(folder.path().join("mine.gif")).unwrap().starts_with(b"GIF89a\xB1\0\xB1\0")
    );
}

#[test]
fn a_field_takes_a_pasted_path_but_no_large_pattern() {
    let mut tester = open(LARGE);
    chord(&mut tester, Modifiers::COMMAND, Key::O);
    for text in ["gun.rle".into(), "bo".repeat(5000)] {
        tester.event(Event::Paste(text));
        settle(&mut tester);
    }
    assert_eq!(tester.get_by_role_and_label(Role::TextInput, "Path").value().unwrap(), "gun.rle");
}

#[test]
fn a_dropped_file_waits_until_a_dialog_about_the_board_is_closed() {
    for (modifiers, key) in [(Modifiers::COMMAND, Key::S), (Modifiers::COMMAND, Key::E)] {
        let mut tester = open(LARGE);
        chord(&mut tester, modifiers, key);
        assert!(!tester.state_mut().panels.accepts_a_file(false));
        assert!(settle(&mut tester).message.unwrap().text.contains("close the dialog"));
        chord(&mut tester, Modifiers::NONE, Key::Escape);
        assert!(tester.state_mut().panels.accepts_a_file(false));
    }
}

#[test]
fn a_drawing_is_kept_listed_reopened_and_deleted() {
    let folder = tempfile::tempdir().unwrap();
    let store = || Store::open(folder.path().into());
    let mut tester = open_with(LARGE, "40x30", Panels::new(store(), None, false));
    tester.drag_at([760.0, 500.0].into());
    tester.drop_at([760.0, 500.0].into());
    settle(&mut tester);
    press(&mut tester, "c");
    assert_eq!(click(&mut tester, "Keep").population, 0);

    chord(&mut tester, Modifiers::COMMAND, Key::D);
    wait_for(&mut tester, "1 pattern");
    let card = tester.get_by_label_contains("Open ");
    card.click();
    assert_eq!(settle(&mut tester).population, 6);

    chord(&mut tester, Modifiers::COMMAND, Key::D);
    wait_for(&mut tester, "1 pattern");
    click(&mut tester, "Delete…");
    assert_eq!(store().kept_drawings().len(), 1);
    click(&mut tester, "Delete for good");
    assert!(shows(&tester, "0 patterns") && store().kept_drawings().is_empty());
}

#[test]
fn a_dialog_whose_value_the_board_refuses_opens_again_as_it_was() {
    let mut tester = open(LARGE);
    let value = |tester: &Tester, name| {
        tester.get_by_role_and_label(Role::TextInput, name).value().unwrap()
    };
    chord(&mut tester, Modifiers::COMMAND, Key::O);
    enter(&mut tester, "Path", "no-such-file.rle");
    assert!(value(&tester, "Path") == "no-such-file.rle" && shows(&tester, "cannot read"));
    chord(&mut tester, Modifiers::NONE, Key::Escape);

    click(&mut tester, "Rule: Life");
    enter(&mut tester, "Rule", "Bosco:T4,4");
    assert!(value(&tester, "Rule") == "Bosco:T4,4" && shows(&tester, "twice the range"));
    enter(&mut tester, "Rule", "HighLife");
    enter(&mut tester, "Go to", "1x");
    assert!(value(&tester, "Go to") == "1x" && !shows(&tester, "Type any"));
}

#[test]
fn colours_are_tried_at_once_and_kept_only_if_they_are_confirmed() {
    let mut tester = open(LARGE);
    for (key, kept) in [(Key::Escape, crate::Theme::Dark), (Key::Enter, crate::Theme::Ocean)] {
        press(&mut tester, "$");
        click(&mut tester, "Ocean");
        assert_eq!(tester.state().panels.look().theme, crate::Theme::Ocean);
        chord(&mut tester, Modifiers::NONE, key);
        assert_eq!(tester.state().panels.store.settings.look().theme, kept);
    }
}
