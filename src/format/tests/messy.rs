//! Files as people save and paste them.

use super::{GLIDER, GLIDERS, gzipped, read, shape, written};
use crate::Pattern;

#[track_caller]
fn assert_is_glider(bytes: &[u8]) {
    let shown = bytes.escape_ascii();
    let pattern = Pattern::read(bytes).unwrap_or_else(|error| panic!("{shown}: {error}"));
    assert_eq!(shape(&pattern), GLIDER, "{shown}");
    assert_eq!(pattern.rule().to_string(), "B3/S23", "{shown}");
}

#[test]
fn every_format_survives_every_encoding() {
    for text in GLIDERS {
        let utf16 = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
        for bytes in [
            format!("\u{feff}{text}").into_bytes(),
            utf16().flat_map(u16::to_le_bytes).collect(),
            gzipped(utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>()),
            [gzipped(&text[..5]), gzipped(&text[5..])].concat(),
            [b"Caf\xe9 pattern\n", text.as_bytes()].concat(),
            text.bytes().map(|byte| if byte == b' ' { 0xa0 } else { byte }).collect(),
        ] {
            assert_is_glider(&bytes);
        }
    }
}

#[test]
fn every_format_survives_pasting() {
    for text in GLIDERS {
        let bare = text.trim_end();
        for messy in [
            bare.to_owned(),
            text.replace('\n', "\r\n"),
            text.replace('\n', "\r"),
            text.replace('\n', "\r\r\n"),
            text.replace('\n', " \t\n"),
            text.replace('\n', "\n    "),
            text.replace('\n', "\u{200b}\n"),
            text.replace(' ', "\u{a0}"),
            text.replace(' ', "\t"),
            text.to_uppercase(),
            format!("> {}", text.replace('\n', "\n> ")),
            format!("\n\n{text}\n\n\x1a"),
            format!("My favourite glider!\n2024-01-31\n==========\n\n{text}"),
            format!("# Gliders\nSee `this` one:\n```rle\n{text}```\nIt moves... *fast*.\n"),
            format!("~~~\n{text}~~~"),
            format!("`{bare}`"),
            format!("Code: Select all\n[code]\n{text}[/code]\nBob\n"),
            format!("Here it is: [CODE]{bare}[/CODE] Enjoy."),
        ] {
            assert_is_glider(messy.as_bytes());
        }
    }
}

#[test]
fn the_dialects_of_each_format_are_read() {
    for text in [
        "*****\nA banner\n*****\nx = 3, y = 3\nbo$2bo$3o!",
        "! A comment\nx = 3, y = 3\nbo$2bo$3o\n!",
        "x = 3, y = 3\n!Name: Glider\n!\nbo$2bo$3o!",
        "x = 3, y = 3, rule = B3/S23\n!Rule: B36/S23\nbo$2bo$3o!",
        "#*********\n.O.\n..O\nOOO\n#*********",
        "A glider in B3/S23\nbo$2bo$3o!",
        "Unlike B36/S23\nx = 3, y = 3, rule = Life\nbo$2bo$3o!",
        "boo!\nx = 3, y = 3\nbo$2bo$3o!",
        "`.O\n..O\nOOO`",
        "#P 4 4\nbo$2bo$3o!",
        "#R -1 -1\n#cxrle pos = 4, 4\nbo$2bo$3o!",
        ".A$2.A$3A!",
        "#N Glider\n.o\n..o\nooo",
        "########\n# Glider\n.X.\n..X\nXXX",
        ".#.\n..#\n###",
        "_#_\n__#\n###",
        ". # .\n. . #\n# # #",
        ".  O\n.  .  O\nO  O  O",
        "Glider\n------\n.O\n..*\nOOO",
        "#-------\n3 3\n.O\n..O\nOOO",
        "x = 3, y = 3\nbz$2by$3x!",
        "x = -1, y = -1, rule = B3/S23\nbo$2bo$3o!",
        "x=3, y=3, h=-1, v=-1\nbo$2bo$3o!",
        "x = 3, y = 3, color = dark red, rule = Conway's Life, fps = 20 bo $2bo$3o! a = b",
        "#C [[ THEME 6 ]] x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
        "#C Joined in part x = 3, y = 3, rule = B3/S23 bo$\n2bo$3o!",
        "Here it is: x = 3, y = 3, rule = B3/S23 b o$2bo$3o! Enjoy.",
        "#C From x = 3, y = 1, rule = B2/S 3o!\nx = 3, y = 3\nbo$2bo$3o!",
        "#C From x = 3, y = 1, rule = B2/S 3o!\nbo$2bo$3o!",
        "#P 5 5\n.*\n\n..*\n#P 5 7\n***",
        "#Life 1.05\n#R 23/3\n#Period 4\n#P\n.*\n..*\n***",
        "#Life 1.06\n+1,0\n2, 1\n0\t2\n1 2\n2 2\n2 2",
        "[M2]\n$$..*$...*$.***$$$$",
        "[M2]\n1 0 1 0 0\n1 0 0 1 0\n1 1 1 0 0\n1 1 0 0 0\n2 1 2 3 4",
        "#MCell 2.0\n#CCOLORS 9\n#L .B$2.aC$3A",
    ] {
        assert_is_glider(text.as_bytes());
    }
}

#[test]
fn a_row_of_hashes_above_a_picture_of_hashes_is_cells() {
    for (text, population) in [
        ("###\n#..\n.#.", 5),
        ("###\n#--\n-#-", 5),
        ("# # #\n# . .\n. # .", 5),
        ("###\n...\n###", 6),
        ("Block\n##\n##", 4),
        ("##-\n#-#", 4),
    ] {
        assert_eq!(read(text).population(), population, "{text}");
    }
}

#[test]
fn a_joined_line_keeps_its_credits_its_position_and_its_rule() {
    let pattern = read(
        "#CXRLE Pos=4,5 Gen=6 #N Row #O Me #C No. #1 \
         x = 3, y = 1, rule = R2, C2, S3-5, B4 : T20, 20, fps = 9 3o!",
    );
    assert_eq!((pattern.name(), pattern.author()), (Some("Row"), Some("Me")));
    assert!(pattern.comments().eq(["No. #1", "fps = 9"]));
    assert_eq!(pattern.rule().to_string(), "R2,C2,S3-5,B4:T20,20");
    assert_eq!((pattern.bounds(), pattern.generation()), (Some(crate::Rect::new(4, 5, 3, 1)), 6));
}

#[test]
fn a_rule_above_a_picture_is_not_taken_for_a_comment() {
    assert_eq!(read("#R 23/36\n***").rule().to_string(), "B36/S23");
}

#[test]
fn a_blank_line_in_plaintext_is_an_empty_row() {
    for text in ["O\n\n!Between\n\nO", "O\r\r\rO"] {
        assert_eq!(shape(&read(text)), [(0, 0, 1), (0, 3, 1)]);
    }
}

#[test]
fn text_around_a_pattern_is_kept() {
    let pattern = read("Found today\n```\n!Name: Blinker\n!author: Me\n!Blinks\nOOO\n``` Thanks");
    assert_eq!((pattern.name(), pattern.author()), (Some("Blinker"), Some("Me")));
    assert_eq!(pattern.comments().collect::<Vec<_>>(), ["Found today", "Blinks", "Thanks"]);
}

#[test]
fn names_and_comments_stay_plain_text() {
    let nasty = "a\x1b[2J\u{9b}b\u{202e}c\u{2028}d\x07[/code]";
    for text in [
        format!("#N {nasty}\n#C {nasty}\no!"),
        format!("!Name: {nasty}\n!{nasty}\nO"),
        format!("#Life 1.05\n#N {nasty}\n#D {nasty}\n*"),
        format!("[M2]\n#N {nasty}\n#C {nasty}\n*$"),
        format!("#MCell\n#N {nasty}\n#D {nasty}\n#L A"),
    ] {
        for name in ["a.rle", "a.cells", "a.lif", "a.mc"] {
            let pattern = read(&written(&read(&text), name));
            let notes: Vec<_> = pattern.name().into_iter().chain(pattern.comments()).collect();
            assert_eq!(notes, ["a [2J bc d [/code]"; 2], "{text:?} as {name}");
        }
    }
}

#[test]
fn scripts_and_prose_around_the_cells_are_no_cells() {
    for text in [
        "[[ RLE block\n2o$2o!\nPASTET 50 PASTE block 20 20 ]]\nx = 3, y = 3\nbo$2bo$3o!",
        "x = 3, y = 3\n[[ ZOOM 4\nTHEME 6 ]]\nbo$2bo$3o!",
        ":glider: (c/4)  The smallest ship.\n    .*.\n    ..*\n    ***\n  More is said about it here.",
    ] {
        assert_eq!(shape(&read(text)), GLIDER, "{text:?}");
    }
    assert_eq!(read("x = 1, y = 1, rule = B3/S23\n!\n[[ ZOOM 4 ]]\n").population(), 0);
}

#[test]
fn dblife_has_counts_in_its_rows() {
    for text in ["! \"main\"\n1k7h@!\n.O\n..O\nOOO", "!A glider\n.O\n2.O\n3O"] {
        assert_eq!(shape(&read(text)), GLIDER, "{text:?}");
    }
}
