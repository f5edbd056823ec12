//! Which rule a file is in, when it mentions none, one or several.

use super::{GLIDER, advanced, assert_refused, read, shape, written};
use crate::format::Input;
use crate::{Pattern, Result};

const RUNS: &str = "bo$2bo$3o!";
const TABLE: &str =
    "@RULE Seeds\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n0,1,0,0,0,1\n";

fn read_for_high_life(text: &str) -> Result<Pattern> {
    Input::for_rule(text.as_bytes(), Some(&"HighLife".parse()?))?.into_pattern()
}

#[test]
fn a_rule_on_a_line_of_its_own_applies_in_every_format_that_states_none() {
    let lines = [
        "rule = B36/S23",
        "RULE=23/36",
        "Rule: HighLife",
        "Rule B36/S23",
        "Rule: B36/S23 (HighLife).",
        "Rule: Somebody's favourite (B36/S23)",
        "\"Rule: B36/S23\",,",
        "#C Rule: B36/S23",
        "#D rule = B36/S23",
        "# Rule: b36s23",
        "#Rule: B36/S23",
        "!Rule: B36/S23",
        "! B36/S23",
        "B36/S23",
        "b36s23",
        "**Rule:** B36/S23",
        "// rule: B36/S23",
        "HighLife (B36/S23)",
        "#C [[ RULE B36/S23 ]]",
    ];
    for pattern in [
        "x = 3, y = 3\nbo$2bo$3o!",
        RUNS,
        ".O\n..O\nOOO",
        "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2",
        "[M2]\n.*$..*$***$",
        "#MCell\n#L .A$..A$3A",
        "xq4_456",
        "0,1,0\n0,0,1\n1,1,1",
        "[[0,1,0],[0,0,1],[1,1,1]]",
    ] {
        for line in lines {
            let read = read(&format!("{line}\n{pattern}"));
            assert_eq!(read.rule().to_string(), "B36/S23", "{line} above {pattern}");
            assert_eq!((shape(&read), read.comments().count()), (GLIDER.to_vec(), 0), "{line}");
        }
    }
}

#[test]
fn a_rule_line_may_stand_anywhere_above_the_cells() {
    for text in [
        "x = 3, y = 3\nrule = B36/S23\nbo$2bo$3o!",
        "x = 3, y = 3\nB36/S23\nbo$2bo$3o!",
        "x = 3, y = 3\n!Rule: B36/S23\nbo$2bo$3o!",
        "#r23/36\nbo$2bo$3o!",
        "#Life 1.05\n#D Rule: B36/S23\n#P\n.*\n..*\n***",
        "#Life 1.05\nrule = B36/S23\n.*\n..*\n***",
        "Rule: B36/S23\n```\n#C rule = HighLife\nbo$2bo$3o!\n```\nRule: 23/36",
    ] {
        let pattern = read(text);
        assert_eq!(
            (pattern.rule().to_string(), shape(&pattern)),
            ("B36/S23".into(), GLIDER.into())
        );
    }
}

#[test]
fn talk_of_rules_stays_a_comment() {
    for comment in [
        "Replicator",
        "Rule 110",
        "Rules of thumb",
        "1/2",
        "B52",
        "Also in B36/S23",
        "Rule: any live cell with two neighbours survives",
    ] {
        let pattern = read(&format!("!{comment}\nOOO"));
        assert_eq!(pattern.rule().to_string(), "B3/S23");
        assert!(pattern.comments().eq([comment]));
    }
    let stated = read("#C Rule: B2/S\nx = 3, y = 1, rule = B36/S23\n3o!\nRule: B3/S");
    assert_eq!(stated.rule().to_string(), "B36/S23");
    assert!(stated.comments().eq(["Rule: B2/S", "Rule: B3/S"]));
}

#[test]
fn a_rule_line_that_leaves_doubt_is_refused() {
    for (text, cause) in [
        ("OOO\n!Rule: B36/S23", "line 2: the rule `B36/S23` must stand before the cells"),
        ("3o!\n\nrule = B36/S23", "line 3: the rule `B36/S23` must stand before"),
        ("#Life 1.06\n0 0\nB36/S23", "line 3: the rule `B36/S23` must stand before"),
        ("!Rule: B2/S\n!Rule: B36/S23\nOOO", "line 2: the file gives two rules"),
        ("rule = B2/S\nx = 3, y = 1, rule = Life\n3o!", "line 1: the file gives two rules"),
        ("!A\n!Rule: Nope\nOOO", "line 2: rule `Nope`"),
        ("B3/S1-5\nOOO", "line 1: rule `B3/S1-5`: `-` excludes letters"),
        ("A ship (B36/S23)\nx = 3, y = 1\n3o!", "line 1: `B36/S23` may be the pattern's rule"),
        ("x: 3, y: 1, rule: HighLife\n3o!", "line 1: `HighLife` may be the pattern's rule"),
        ("!Rule: B36/S23, which is also called HighLife\nOOO", "may be the pattern's rule"),
        ("12/3/24\nOOO", "line 1: `12/3/24` may be a rule or a title"),
    ] {
        assert_refused(text, cause);
    }
}

#[test]
fn a_saved_comment_never_becomes_the_rule() {
    let pattern = read(
        "#C Rule: B2/S\n#C B36/S23 (HighLife)\n#C Rules such as B2/S\n#C [[ RULE B2/S ]]\nx = 3, y = 1, rule = Life\n3o!",
    );
    for name in ["a.rle", "a.mc", "a.cells", "a.lif"] {
        let again = read(&written(&pattern, name));
        assert_eq!(again.rule().to_string(), "B3/S23", "{name}");
        let kept = again.comments().map(|comment| comment.trim_start_matches("Comment: "));
        assert!(kept.eq(pattern.comments()), "{name}");
    }
}

#[test]
fn a_replacement_stands_in_for_an_unknown_rule_and_keeps_its_grid() {
    for (text, rule) in [
        ("x = 3, y = 3, rule = Nope\nbo$2bo$3o!", "B36/S23"),
        ("x = 3, y = 3, rule = Nope-2:T20,10 bo $2bo$3o!", "B36/S23:T20,10"),
        ("#r Nope\nbo$2bo$3o!", "B36/S23"),
        ("!Rule: Nope\n.O\n..O\nOOO", "B36/S23"),
        ("#Life 1.05\n#R Nope\n.*\n..*\n***", "B36/S23"),
        ("[M2]\n#R Nope:P30,30\n.*$..*$***$", "B36/S23:P30,30"),
        ("#MCell\n#GAME Margolus\n#RULE MS,D0\n#BOARD 9x9\n#L .A$..A$3A", "B36/S23:P9,9"),
        (r#"{"rule": "Nope", "cells": ["010", "001", "111"]}"#, "B36/S23"),
    ] {
        assert_refused(text, if text.contains("MCell") { "not supported" } else { "not built in" });
        let pattern = read_for_high_life(text).unwrap();
        assert_eq!((pattern.rule().to_string(), shape(&pattern)), (rule.into(), GLIDER.into()));
    }
    for text in ["x = 1, y = 1, rule = Nope:Q9\no!", "x = 2, y = 2, rule = Nopebo$\no!"] {
        assert!(read_for_high_life(text).unwrap_err().to_string().contains("rule `Nope"));
    }
}

#[test]
fn an_attached_table_is_the_files_rule_if_the_header_names_it() {
    for header in ["x = 3, y = 3, rule = Seeds", "x = 3, y = 3, rule = seeds:T9,9"] {
        for (text, ending) in [
            (format!("{header}\n{RUNS}\n\n{TABLE}"), ""),
            (format!("{TABLE}{header}\n{RUNS}"), ""),
            // The line of the closing fence is kept, without the fence.
            (format!("```\n{header}\n{RUNS}\n```\n```\n{TABLE}```"), "\n"),
        ] {
            let pattern = read(&text);
            assert_eq!(pattern.rule().file().unwrap().to_string(), format!("{TABLE}{ending}"));
            assert_eq!(shape(&pattern), GLIDER);
        }
    }
    for text in [
        format!("{TABLE}{}x = 3, y = 3\n{RUNS}", "0,1,1,0,0,1\n".repeat(200)),
        format!("x = 3, y = 3\n{RUNS}\n\n{TABLE}"),
        format!("x = 3, y = 3, rule = Seeds {RUNS} {TABLE}"),
    ] {
        assert_refused(&text, "its own rule table, `Seeds`");
        assert_eq!(shape(&read_for_high_life(&text).unwrap()), GLIDER);
    }
    let unrelated = read(&format!("x = 3, y = 3, rule = B36/S23\n{RUNS}\n{TABLE}"));
    assert_eq!(unrelated.rule().to_string(), "B36/S23");
}

#[test]
fn only_history_and_super_rules_are_converted_without_being_supported() {
    for rule in ["LifeSuper", "NopeHistory:T9,9"] {
        let read =
            read_for_high_life(&format!("x = 3, y = 3, rule = {rule}\nBA$HXC$AGpA!")).unwrap();
        let (converted, conversion) = read.converted_to(crate::Rule::life()).unwrap();
        assert_eq!(shape(&converted), GLIDER, "{rule}");
        assert_eq!(conversion.map(|counts| (counts.kept, counts.cleared)), Some((3, 3)));
    }
    let refusal = read_for_high_life("x = 1, y = 1, rule = Nope\nB!").unwrap_err().to_string();
    assert!(refusal.contains("rule `Nope` is not supported, and so its live states"), "{refusal}");
}

#[test]
fn a_name_in_a_file_means_what_it_does_to_lifeviewer() {
    for (name, wanted) in [
        ("Bugs", "B3567/S15678"),
        ("majority:T9,9", "B45678/S5678:T9,9"),
        ("Faders", "2/2/25"),
        ("History", "LifeHistory"),
    ] {
        assert_eq!(
            read(&format!("x = 3, y = 3, rule = {name}\n{RUNS}")).rule().to_string(),
            wanted
        );
    }
}

#[test]
fn a_table_may_be_as_loose_as_golly_allows_and_have_any_name() {
    let head = "n_states:3\nneighborhood:vonNeumann\nsymmetries:none\n";
    for (name, table) in [
        ("Maple", format!("{head}1,0,0,0,0,2")),
        ("Bracket", format!("{head}var a={{1]\na,0,0,0,0,2")),
        ("Capital", format!("{head}Var a={{1}}\na,0,0,0,0,2")),
        ("Remark", head.replace(":3", ":3 states") + "100002 ages"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.rle");
        std::fs::write(&path, format!("x = 1, y = 1, rule = {name}\nA!")).unwrap();
        let rule_file = path.with_file_name(format!("{name}.rule"));
        std::fs::write(rule_file, format!("@RULE {name}\n@TABLE\n{table}\n")).unwrap();
        assert_eq!(shape(&advanced(&Pattern::open(path).unwrap(), 1)), [(0, 0, 2)], "{name}");
    }
}
