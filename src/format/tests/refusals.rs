//! A refusal names the cause and the line.

use super::{GLIDERS, assert_refused, encode, gzipped, read};

#[test]
fn other_kinds_of_file_are_named() {
    assert_refused("<!DOCTYPE html>\n<p>x = 3", "line 1: this looks like an HTML page");
    assert_refused("{\\rtf1\\ansi bo$2bo$3o!}", "plain text");
    assert_refused("@RULE Langtons-Loops\n", "rule table");
    assert_refused("x\0 \0=\0 \x003\0", "UTF-16");
    for image in [&b"BM\x46\0\0\0\0\0\0\0"[..], b"GIF89a\x07\0", b"\xff\xd8\xff\xe0"] {
        assert_refused(image, "save it as PNG");
    }
    assert_refused("PK\x03\x04", "zip archive");
    assert_refused("\nDear diary,\nnothing happened", "line 2: found no pattern");
    assert_refused("#C A comment, and no more.\n#\n", "no pattern");
    assert_refused("0 1\n1 1\n", "#Life 1.06");
    assert_refused(gzipped(gzipped("3o!")), "gzipped twice");
}

#[test]
fn a_script_is_not_taken_for_the_pattern_that_it_quotes() {
    for script in [
        "-- Makes a block.\nlocal g = golly()\nlocal a = g.parse([[\n2o$2o!]])",
        "local block = [[\n2o$2o!]]\nlocal g = golly()",
        "# Makes a block.\nimport golly as g\nrle = '\\\n2o$2o!'",
        "from glife import *\npattern(\"\"\"\n**\n**\n\"\"\")",
        "block = \"\"\"\nx = 2, y = 2\n2o$2o!\n\"\"\"",
        "use strict;\nmy $rle = <<END;\n2o$2o!\nEND",
        "#!/usr/bin/env perl\n2o$2o!",
    ] {
        assert_refused(script, "this looks like a script");
    }
    assert_eq!(read("#C Made with golly() in a script.\n3o!").population(), 3);
}

#[test]
fn damaged_gzip_is_refused_in_every_format() {
    for text in GLIDERS {
        let mut packed = gzipped(format!("```\n{text}```\n{}", "Chatter.\n".repeat(20_000)));
        assert_refused(&packed[..packed.len() - 1], "gzip data is truncated");
        let checksum = packed.len() - 8;
        packed[checksum] ^= 1;
        assert_refused(packed, "gzip data is damaged");
    }
}

#[test]
fn what_could_be_read_in_two_ways_is_refused() {
    for (text, cause) in [
        (".O.\n  O\nOOO", "line 2: the spaces may be dead cells"),
        (" O\n  O\nOOO", "line 2: the spaces may be dead cells"),
        ("#Life 1.05\n *\n  *\n***", "line 3: the spaces may be dead cells"),
        (". O .\n..O", "line 2: the spaces may be dead cells"),
        (".O O.\nO...O", "line 1: the spaces may be dead cells"),
        ("O O\nO O", "line 1: the spaces may be dead cells or gaps"),
        (".#..\n## #", "line 2: the spaces may be dead cells"),
        ("-O-\n..O", "line 2: `.` and `-` may not both be dead"),
        ("XOX\nXXO\nOOO", "line 1: either `O` or `X` may be the dead cells"),
        ("ooo\noo*", "line 2: either `o` or `*`"),
        ("oOo\nooO", "line 1: either `O` or `o`"),
        ("#Life 1.05\no*o", "line 2: either `o` or `*`"),
        (&format!("{}#P 5 5\n*", "*\n".repeat(200)), "line 201: this line needs `#Life 1.05`"),
        (".O\nOO\n###", "line 3: `#` may be a live cell, a dead"),
        ("#O#\n##O\nOOO", "line 1: `#` may be a live cell, a dead"),
        ("* * *\n# # *", "line 2: `#` may be a live cell, a dead"),
        ("#####\n#.O.#\n#..O#\n#####", "line 2: `#` may be a live cell, a dead cell, a border"),
        ("0#0\n00#\n###", "line 1: the rows mix digits with other marks"),
        (".1.\n..1\n111", "line 1: the rows mix digits"),
        ("0X0\n00X\nXXX", "line 1: the rows mix digits"),
        ("#0#\n000\n010", "line 1: `#` is not a whole number"),
        ("000\n#0#\n010", "line 2: `#` is not a whole number"),
        ("x = 3, y = 3\n!Name: Glider\n.O.\n..O\nOOO", "line 3: this is a row of a picture"),
        ("x = 3, y = 3, rule = B3/S23 1 2o$o$bo!", "line 1: `1` may end the header"),
        ("x = 3, y = 3, rule = B3/S23:T20,20 3 o$o$bo!", "line 1: `3` may end the header"),
        ("y = 1, x = 3, rule = B36/S23\n3o!", "line 1: an RLE header should read"),
        ("x = 2, y = 2\n2B$2B!", "line 2: `B`: there is no state 2"),
        ("#Life 1.05\n#P 3 3\n1 1", "line 3: coordinates after `#P x y`"),
        ("xs4_33\nxp2_7", "line 2: a second pattern"),
        ("0,1\n40,7\n41,7", "line 1: this may be a point, or the header that pandas writes"),
        (
            "id,delta,start_0,start_1,start_2,start_3\n17,1,0,1,0,0",
            "each row may hold a whole board",
        ),
        ("0,1,0\n0,255,0", "1 and 255 may not both be live"),
        ("3 4\n0 1 0 0\n0 1 0 0", "line 1: this is neither a row, nor the size"),
    ] {
        assert_refused(text, cause);
    }
}

#[test]
fn a_fault_in_any_format_names_its_line() {
    for (text, cause) in [
        ("Title\n```\n.O\n.Q\n```", "line 4: `Q` does not belong"),
        ("x = 1, y = 1, rule = /2/3\n\nC!", "line 3: `C`: there is no state 3"),
        ("x = 1, y = 1, rule = /2/256\nyP!", "line 2: `yP`: there is no state 256"),
        ("x = 1, y = 1, rule = /2/256\nAp", "line 2: `p` does not belong"),
        ("#Life 1.06\n1 2\n3", "line 3: `3` is not a pair"),
        ("#Life 1.06\n1 2.5", "line 2: `2.5` is not a coordinate"),
        ("#Life 1.05\n#R Nope\n*", "line 2: rule `Nope`"),
        ("#Life 1.05\n#P\n.*?", "line 3: `.*?` is neither a row"),
        ("[M2]\n4 0 0 0 7", "line 2: node 7 is not defined"),
        ("[M2]\n4 0 0 0 1", "line 2: node 1 is not defined"),
        ("[M2]\n*$\n5 0 0 0 1", "line 3: node 1 has level 3"),
        ("[M2]\n........*$", "line 2: `........*$` is not a node"),
        ("[M2]\n*$\n4 1 0 0", "line 3: `4 1 0 0` is not a node"),
        ("[M2]\n*$\n4 1 0 0 0\n.*$", "line 4: the last node must be the root"),
        ("[M2]\n#R WireWorld\n1 0 0 0 4", "line 3: there is no state 4"),
        ("[M2]\n*$\n#R B2/S", "line 3: the rule must stand before"),
        ("[M2]\n#FRAMES 2 0 2^0", "line 2: a timeline"),
        ("#MCell\n#GAME Margolus\n#RULE MS,D0\n#L A", "line 3: MCell's game `Margolus`"),
        ("#MCell\n#L A\n#BOARD 9x9", "line 3: this line must stand before"),
        ("#MCell\n#L A?", "line 2: `?` does not belong"),
        ("#MCell\n#L A\nA", "line 3: each line"),
        ("#MCell\n#RULE 23/3", "no #L line"),
        ("xs5_33", "promises 5 cells and spells 4"),
        ("xp2_7y", "cut short"),
        ("xq1_33_03", "more than two states"),
        ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "spells no cells"),
    ] {
        assert_refused(text, cause);
    }
}

#[test]
fn a_format_of_two_states_refuses_a_rule_of_more() {
    let pattern = read("x = 1, y = 1, rule = 345/2/4\nA!");
    for name in ["a.cells", "a.lif.gz", "a.csv", "a.json"] {
        let message = encode(&pattern, name).unwrap_err().to_string();
        assert!(message.contains("cannot hold the 4 states of 345/2/4"), "{message}");
    }
}
