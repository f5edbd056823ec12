use crate::Pattern;

fn read(text: &str) -> Pattern {
    text.parse().unwrap()
}

#[test]
fn pastes_change_the_cells_once_wherever_the_script_stands() {
    for (script, wanted) in [
        ("PASTE 2o! 1 2", "3o2$b2o!"),
        ("RLE bar 3o PASTE bar 4 0 RCW PASTE bar[1] 6 1", "3obo2bo$4bo2bo$4bo2bo!"),
        ("PASTEMODE XOR PASTE 3o$ o! 1 0", "o2bo$bo!"),
        ("RANDFILL 100 PASTE RANDCELLS 2 2 4 0", "3ob2o$4b2o!"),
        ("PASTEMODE COPY PASTE obo!", "obo!"),
        ("PASTEMODE 8 PASTE o3bo! XOFFSET -1", "o2b2o!"),
    ] {
        for text in
            [format!("#C [[ {script} ]]\n3o!"), format!("x = 3, y = 1\n3o!\n[[ {script} ]]")]
        {
            let pattern = read(&text);
            assert!(
                pattern.has_the_cells_of(&read(wanted)),
                "{text}: {}",
                pattern.to_rle().unwrap()
            );
            assert!(read(&pattern.to_rle().unwrap()).has_the_cells_of(&pattern), "{text}");
            assert_eq!(pattern.description.paste_warning(), None, "{text}");
        }
    }
}

#[test]
fn a_paste_that_cannot_be_made_changes_nothing_and_warns() {
    for script in [
        "PASTET -5 PASTE o! 5 5",
        "PASTET EVERY 0 PASTE o! 5 5",
        "PASTET EVERY 1 PASTEMODE ONE PASTE o999$999bo!",
        "PASTE o! 1e16 0",
        "PASTE o! 5 5 XT 3",
        "PASTE glider 1 1",
        "PASTE RANDCELLS 4096 4096",
        "PASTE b2o$2o$bo![999999999]",
        "PASTE 2o$2o![999999999]",
        "PASTEMODE ONE PASTE o99999$99999bo!",
        "PASTE 999999999o!",
    ] {
        let pattern = read(&format!("#C [[ {script} ]]\n3o!"));
        assert!(
            pattern.population() == 3 && pattern.description.paste_warning().is_some(),
            "{script}"
        );
    }
    assert_eq!(read("#CXRLE Gen=9\n#C [[ PASTE o! 5 5 ]]\n3o!").population(), 3);
}

#[test]
fn randomize_makes_one_soup_that_fits_the_board_and_never_replaces_a_pattern() {
    let with_script = |cells: &str| {
        read(&format!(
            "x = 1, y = 1, rule = Life:T90,30\n{cells}\n[[ RANDOMIZE RANDWIDTH 80 RANDFILL 25 RANDSEED a ]]"
        ))
    };
    let (soup, bounds) = (with_script("o!"), crate::Rect::centred(80, 30));
    assert!((500..700).contains(&soup.population()) && soup.bounds() == Some(bounds));
    assert!(soup == with_script("b!") && soup == read(&soup.to_rle().unwrap()));
    assert_eq!((soup.comments().count(), with_script("3o!").population()), (0, 3));
    assert_eq!(with_script("3o!").comments().count(), 0);
    assert_eq!(read("x = 1, y = 1\n!\n[[ RANDOMIZE ]]"), read("x = 1, y = 1\n!\n[[ RANDOMIZE ]]"));
}

#[test]
fn as_many_later_pastes_as_can_be_read_can_be_read_back() {
    for times in ["", "EVERY 9 9"] {
        let commands = (1..7000).map(|it| format!("PASTET {times} {it}0 PASTE b {it}0 0\n"));
        let pattern =
            read(&format!("x = 1, y = 1\no!\n[[ RLE b 2o$2o! {} ]]", String::from_iter(commands)));
        let mut whole = pattern.clone();
        whole.description.comments.clear();
        let pastes = &whole.description.later_pastes;
        assert!(pattern.paste_warning().is_some() && pastes.all().len() > 5000);
        assert!(read(&whole.to_rle().unwrap()).description.later_pastes == *pastes);
    }
}
