//! Finding rule files, and saving a board with its rule, through the real binary.

use crate::folder::{Folder, finish};
use crate::needs::NOTHING;
use crate::support::EMBERS;
use serde_json::Value;
use std::fs;
use std::io::{Cursor, Write};

pub fn tests() -> Vec<libtest_mimic::Trial> {
    crate::tests!(NOTHING =>
        a_rule_is_found_in_each_place_in_turn,
        a_missing_rule_says_where_it_was_looked_for,
        a_name_never_leads_out_of_a_folder,
        a_saved_board_carries_its_table,
        a_checkpoint_under_another_table_is_refused,
        the_manual_shows_the_tested_example,
    )
}

const FOREST: &str = "x = 4, y = 2, rule = Embers\nB3A$4A!\n";

/// The rule with more states, which tells which of several files was read.
fn with_states(states: u64) -> String {
    EMBERS.replace("n_states:4", &format!("n_states:{states}"))
}

fn a_rule_is_found_in_each_place_in_turn() {
    let folder = Folder::new();
    for name in ["data/cellwright/rules", "extra", "patterns", ".golly/Rules"] {
        fs::create_dir_all(folder.path().join(name)).unwrap();
    }
    let states = |arguments: &str| {
        let mut command = folder.command(&format!("info {arguments} --rules extra --json"));
        command.env("HOME", folder.path()).env("XDG_DATA_HOME", folder.path().join("data"));
        let (_, stdout, stderr) = finish(&mut command);
        serde_json::from_str::<Value>(&stdout).expect(&stderr)["states"].take()
    };
    folder.write("patterns/f.rle", FOREST);
    let places = [".golly/Rules", "data/cellwright/rules", "extra", "patterns"];
    // Windows does not take the user's folders from these variables.
    for (count, place) in (5..).zip(places).skip(if cfg!(windows) { 2 } else { 0 }) {
        folder.write(&format!("{place}/Embers.rule"), with_states(count));
        assert_eq!(states("patterns/f.rle"), count, "{place}");
    }
    folder.write("patterns/own.rle", FOREST.to_owned() + &with_states(9));
    assert_eq!(states("patterns/own.rle"), 9);

    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in [("f.rle", FOREST), ("Rules/Embers.rule", &with_states(10))] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    folder.write("patterns/f.zip", zip.finish().unwrap().into_inner());
    assert_eq!(states("patterns/f.zip"), 10);

    for rule in ["extra/Embers.rule:T20", "embers:T20 --rules extra"] {
        assert_eq!(folder.report(&format!("run -g 1 --rule {rule}"))["rule"], "Embers:T20,20");
    }
}

fn a_missing_rule_says_where_it_was_looked_for() {
    let folder = Folder::new();
    fs::create_dir(folder.path().join("extra")).unwrap();
    folder.write("f.rle", FOREST);
    folder.refuses("run f.rle -g 1 --rules extra", "No Embers.rule is in ., extra, ");
    folder.write("extra/Ember.rule", EMBERS);
    folder.refuses("run f.rle -g 1 --rules extra", "though there is Ember.rule");
    folder.write("Embers.rule", EMBERS.replace("2,a,b,c,d,3", "2,a,b,c,3"));
    folder.refuses("run f.rle -g 1", "Embers.rule: rule `Embers`: line 14");
}

fn a_name_never_leads_out_of_a_folder() {
    let folder = Folder::new();
    fs::create_dir(folder.path().join("inner")).unwrap();
    folder.write("Embers.rule", EMBERS);
    let absolute = folder.path().join("Embers").display().to_string();
    for name in ["../Embers", "..\\Embers", "../Embers.rule", "Embers.rule", &absolute] {
        folder.write("inner/f.rle", FOREST.replace("Embers", name));
        folder.refuses("run inner/f.rle -g 1 --rules inner", "rule `");
    }
}

fn a_saved_board_carries_its_table() {
    let (home, elsewhere) = (Folder::new(), Folder::new());
    home.write("Embers.rule", EMBERS);
    home.write("f.rle", FOREST);
    let wanted = home.report("run f.rle -g 3");
    for name in ["b.rle", "b.mc", "b.cwb", "b.rle.gz"] {
        home.report(&format!("run f.rle -g 1 -o {name}"));
        elsewhere.write(name, home.bytes(name));
        elsewhere.report(&format!("run {name} -g 1 -o again.rle"));
        assert!(elsewhere.read("again.rle").ends_with(&format!("!\n\n{EMBERS}")), "{name}");
        assert_eq!(elsewhere.report("run again.rle -g 1")["digest"], wanted["digest"], "{name}");
    }
}

fn a_checkpoint_under_another_table_is_refused() {
    let (folder, run) = (Folder::new(), "run f.rle --checkpoint c.cwb -g");
    folder.write("Embers.rule", EMBERS);
    folder.write("f.rle", FOREST);
    folder.report(&format!("{run} 2"));
    folder.write("Embers.rule", EMBERS.replace("3,1,1,a,b,1", "3,1,a,b,c,1"));
    folder.refuses(&format!("{run} 4"), "another rule");
    folder.write("Embers.rule", EMBERS.replace("3 ash", "3 cinders"));
    assert!(folder.succeed(&format!("{run} 4")).1.contains("resuming from generation 2"));
}

fn the_manual_shows_the_tested_example() {
    let lines = |text: &'static str| text.lines().collect::<Vec<_>>().join("\n");
    assert!(lines(include_str!("../../docs/rules.md")).contains(&lines(EMBERS)));
}
