use crate::rule::{Kind, Rule};
use crate::{Cause, ErrorKind, Point};

const SETTINGS: &str = "@RULE Test\n@TABLE\nn_states:4\nneighborhood:vonNeumann\nsymmetries:none\n";

/// The tree of a rule in which each cell takes the state of its western neighbour.
const TREE: &str = "@RULE East\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=8\n\
    1 0 0\n1 1 1\n2 0 0\n2 1 1\n3 2 2\n3 3 3\n4 4 5\n5 6 6\n";

fn read(text: &str) -> Rule {
    Rule::read(text.as_bytes()).unwrap()
}

/// The states are those of the centre, and of its neighbours to the north, east, south and west.
fn next(rule: &Rule, states: [u8; 5]) -> u8 {
    let places = [(0, 0), (0, -1), (1, 0), (0, 1), (-1, 0)];
    let state_at = |x, y| places.iter().position(|&it| it == (x, y)).map_or(0, |at| states[at]);
    rule.transition().next_state(Point::new(0, 0), 0, state_at)
}

fn all_states(count: u16) -> String {
    (0..count).map(|state| state.to_string()).collect::<Vec<_>>().join(",")
}

#[test]
fn a_table_is_read_however_it_is_laid_out() {
    let clean = format!("{SETTINGS}var a={{1,2}}\n0,a,0,0,3,a\n1,0,0,0,0,2\n");
    let wanted = read(&clean);
    assert_eq!(
        [[0, 2, 0, 0, 3], [1, 0, 0, 0, 0], [3, 1, 1, 1, 1]].map(|it| next(&wanted, it)),
        [2, 2, 3]
    );
    for text in [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace('\n', " # a remark\n\n\t"),
        clean.replace(',', " , ").replace(':', " : ").replace('=', " = "),
        clean.replace('\n', "\x02\n\x02"),
        clean.replace("1,0,0,0,0,2", "100002"),
        clean.replace("{1,2}", "{1}\nvar a={a,2,1}"),
        clean.replace("@TABLE", "A description.\n@ICONS\nXPM\n@TABLE") + "@TREE\nnot read",
        format!("See my rule:\n[code]{clean}[/code]\nIt is fun."),
        format!("```\n{clean}```\n"),
    ] {
        assert_eq!(read(&text), wanted, "{text}");
    }
}

#[test]
fn a_tree_reads_its_cells_in_gollys_order() {
    let rule = read(TREE);
    for live in 0..5 {
        assert_eq!(next(&rule, std::array::from_fn(|at| (at == live).into())), u8::from(live == 4));
    }
}

#[test]
fn a_fault_is_refused_with_its_line() {
    let table = |lines: &str| format!("{SETTINGS}{lines}");
    for (text, wanted) in [
        (table("0,1,0,0,1"), "line 6: `0,1,0,0,1` does not have 6 entries"),
        (table("0,1,0,0,0,0,0,1"), "line 6: `0,1,0,0,0,0,0,1` does not have 6 entries"),
        (table("\n0,4,0,0,0,1"), "line 7: `4` is no variable, and no state from 0 to 3"),
        (table("var a={1,b}"), "line 6: `b` is no variable"),
        (table("var a={}"), "line 6: write a variable as"),
        (table("var a={1,2}\n0,1,0,0,0,a"), "line 7: the next state `a` is a variable"),
        (table("0,0,0,0,0,1"), "empty space"),
        (SETTINGS.replace(":4", ":257"), "line 3: a rule has from 2 to 256 states"),
        (SETTINGS.replace("vonNeumann", "Margolus"), "line 4: `Margolus` is no neighborhood"),
        (SETTINGS.replace("none", "rotate8"), "line 5: `rotate8` is no symmetry of vonNeumann"),
        (SETTINGS.replace("symmetries:none", "010001"), "line 5: a table must start with"),
        (SETTINGS.replace("@TABLE", "@COLORS"), "no @TABLE or @TREE"),
        (SETTINGS.replace("Test", "../Test"), "name it with letters"),
        (TREE.replace("1 1 1", "1 1 2"), "line 7: there is no state 2"),
        (TREE.replace("4 4 5", "4 4 3"), "line 12: 3 is no earlier node of depth 3"),
        (TREE.replace("4 4 5", "4 4"), "line 12: `4 4` is not a node"),
        (TREE.replace("5 6 6\n", ""), "line 12: the tree must have num_nodes nodes"),
        (TREE.replace("=4", "=6"), "line 4: a tree sets"),
        ("n_states:4".into(), "starts with a line `@RULE Name`"),
    ] {
        let error = Rule::read(text.as_bytes()).unwrap_err();
        assert!(
            error.kind() == ErrorKind::BadInput && error.to_string().contains(wanted),
            "{error}"
        );
    }
}

#[test]
fn a_table_past_a_limit_is_refused() {
    let start = "@RULE Large\n@TABLE\nn_states:256\nneighborhood:Moore\nsymmetries:none\n";
    let variables = ('a'..='h').map(|name| format!("var {name}={{{}}}\n", all_states(256)));
    let start = start.to_owned() + &variables.collect::<String>();
    // Each of these 65,536 transitions takes several nodes of its own, however they are divided into walks.
    let pairs = "1,a,b,c,d,a,b,e,f,0";
    for (lines, wanted) in [
        ("1,a,a,b,b,c,c,d,d,0".into(), "line 14: its bound variables and symmetries expand past"),
        (pairs.into(), "limit for compiling"),
        ("# padding\n".repeat(2 << 20), "16 MiB"),
    ] {
        let error = Rule::read((start.clone() + &lines).as_bytes()).unwrap_err();
        assert!(
            error.caused_by() == Cause::StatedLimit && error.to_string().contains(wanted),
            "{error}"
        );
    }
}

#[test]
fn neighbours_in_any_order_are_not_written_out() {
    let mut text =
        "@RULE Any\n@TABLE\nn_states:40\nneighborhood:Moore\nsymmetries:permute\n".to_owned();
    // These have 8! orders each, which together is past the limit on transitions.
    text.extend(
        (1..32).map(|a| format!("0,{},{a}\n", &all_states(a + 8)[all_states(a).len() + 1..])),
    );
    let ring = |x: i64, y: i64| [9, 5, 7, 3, 0, 10, 4, 8, 6][(3 * y + x + 4) as usize];
    assert_eq!(read(&text).transition().next_state(Point::new(0, 0), 0, ring), 3);
}

#[test]
fn a_table_that_only_counts_becomes_gates() {
    let mut text =
        "@RULE Wires\n@TABLE\nn_states:4\nneighborhood:Moore\nsymmetries:permute\n".to_owned();
    for name in 'a'..='h' {
        text += &format!("var any_{name}={{0,1,2,3}}\nvar {name}={{0,2,3}}\n");
    }
    let any = ('a'..='h').map(|name| format!("any_{name},")).collect::<String>();
    text += &format!("1,{any}2\n2,{any}3\n3,1,a,b,c,d,e,f,g,1\n3,1,1,a,b,c,d,e,f,1\n");
    let (from_file, built_in) = (read(&text), "WireWorld".parse::<Rule>().unwrap());
    assert!(matches!(from_file.transition().kind(), Kind::Block(tests) if tests.len() == 1));
    for cells in 0..1_u32 << 18 {
        let state_at = |x: i64, y: i64| (cells >> (2 * (3 * y + x + 4)) & 3) as u8;
        let next = |rule: &Rule| rule.transition().next_state(Point::new(0, 0), 0, state_at);
        assert_eq!(next(&from_file), next(&built_in));
    }
}

#[test]
fn states_take_their_colours_and_names() {
    assert_eq!(read(SETTINGS).appearance().colours, [[255, 0, 0], [255, 127, 0], [255, 255, 0]]);
    let colours = "@COLORS\n0 0 0 100 200 0\n0 9 9 9\n2 1 2 3 wire\n9 1 1 1\n3 red";
    let rule = read(&format!("{SETTINGS}{colours}\n@NAMES\n2 a \x1b[1mwire\n7 none"));
    assert_eq!(rule.appearance().colours, [[0, 0, 0], [1, 2, 3], [100, 200, 0]]);
    assert_eq!(rule.appearance().state_names, ["state 0", "state 1", "a  [1mwire", "state 3"]);
}

const ICON: &str =
    "@ICONS\nXPM\n/* a remark */\n\"7 7 2 1\"\n\". c #000000\"\n\"A c #FFFF00000000\"\n";

#[test]
fn state_0_has_a_colour_and_icons_are_read() {
    let rows = "\"A......\"\n".repeat(7);
    let rule = read(&format!("{SETTINGS}@COLORS\n0 9 8 7\n{ICON}{rows}"));
    let Some(crate::rule::appearance::Icons::Bitmaps(sizes)) = &rule.appearance().icons else {
        panic!()
    };
    assert_eq!((&sizes[0].pixels[6..8], sizes[0].is_grey), (&[[0; 3], [255, 0, 0]][..], false));
    assert_eq!((rule.appearance().ground, rule.warnings().count()), (Some([9, 8, 7]), 0));
}

#[test]
fn related_rules_share_the_sections_that_they_lack() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, sections: &str| {
        std::fs::write(folder.path().join(name), format!("{SETTINGS}{sections}")).unwrap()
    };
    write("A-shared.rule", "@COLORS\n0 1 1 1\n@ICONS\ncircles");
    write("A-1.rule", "@COLORS\n0 2 2 2");
    let rule = Rule::find(folder.path().join("A-1.rule").to_str().unwrap()).unwrap();
    assert!(rule.appearance().ground == Some([2; 3]) && rule.appearance().icons.is_some());
}

#[test]
fn faulty_colours_and_icons_are_passed_over_with_a_warning() {
    for (section, fault) in [
        ("@COLORS\n1 300 0 0".into(), "@COLORS is passed over"),
        (format!("{ICON}\"A......\""), "too few strings"),
        (format!("{ICON}\"A.é\""), "wrong length"),
        (format!("{ICON}\"B......\""), "not listed"),
        (ICON.replace("#000000", "#00é00"), "a colour is not"),
        (ICON.replace("7 7 2", "7 8 2"), "no multiple"),
        (ICON.replace("7 7 2", "7 7000000000000 99999999999"), "too few strings"),
        (ICON.replace("2 1", "2 0"), "1 or 2"),
    ] {
        let rule = read(&format!("{SETTINGS}{section}"));
        let warnings: String = rule.warnings().collect();
        assert!(warnings.contains(fault) && rule.appearance().icons.is_none(), "{warnings}");
    }
}
