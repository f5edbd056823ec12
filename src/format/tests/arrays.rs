//! Tables and JSON, as other programs export them.

use super::{GLIDER, assert_refused, encode, read, shape, states, written};
use crate::format::text::LONGEST_LINE;
use crate::{EngineKind, ErrorKind, Options, Pattern, Rect, Simulation, Size};

#[test]
fn a_table_is_read_however_it_was_exported() {
    for text in [
        "010\n001\n111",
        "010\n\n001\n\n111\n\n",
        "0 1 0\n0  0  1\n1 1 1",
        "0,1,0\n0,0,1\n1,1,1",
        "0, 1, 0,\n0, 0, 1,\n1, 1, 1,",
        "sep=;\n0;1;0\n0;0;1\n1;1;1",
        "0,0;1,0;0,0\n0,0;0,0;1,0\n1,0;1,0;1,0",
        "0\t1\t0\n0\t0\t1\n1\t1\t1",
        "\t1\t\n\t\t1\n1\t1\t1",
        ",1,\n,,1\n1,1,1",
        "\"0\",\"1\",\"0\"\n\"0\",\"0\",\"1\"\n\"1\",\"1\",\"1\"",
        "FALSE,TRUE,FALSE\nfalse,false,true\nTrue,True,True",
        "# A board\n0.000e+00 1.000e+00 0.000e+00\n0. 0. 1.\n1.0 1.0 1.0\n# The end",
        "My board,,\n,,\n0,1,0\n0,0,1\n1,1,1",
        "0,1,2\n0,1,0\n0,0,1\n1,1,1",
        "0,255,0\n0,0,255\n255,255,255",
        "3 4\n0 1 0 0\n0 0 1 0\n1 1 1 0",
        "0,1\n41.0,7.0\n42.0,8.0\n40.0,9.0\n41.0,9.0\n42.0,9.0",
        ",0,1,2\n0,0,1,0\n1,0,0,1\n2,1,1,1",
        "\t0\t1\t2\n0\t0\t1\t0\n1\t0\t0\t1\n2\t1\t1\t1",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",0,1,0\n\"2\",0,0,1\n\"3\",1,1,1",
        "X1,X2,X3\n0,1,0\n0,0,1\n1,1,1",
        "a,b,c,d\n-,-,-,-\n0,1,0,0\n0,0,1,0\n1,1,1,0",
        "\"V1\" \"V2\" \"V3\"\n\"1\" 0 1 0\n\"2\" 0 0 1\n\"3\" 1 1 1",
        "V1 V2 V3\n1 0 1 0\n2 0 0 1\n3 1 1 1",
        ",x,\n,,x\nx,x,x",
        "0,1,0\n#1,1,1\n# 1,1,1\n0,0,1\n1,1,1",
        "x,y,\n1,0,\n2,1,\n0,2,\n1,2,\n2,2,",
        "1 0\n2 1\n0 2\n1 2\n2 2",
        "x,y\n1,0\n2,1\n,\n0,2\n\n1,2\n2,2",
        "Row;Col\n0;1\n1;2\n2;0\n2;1\n2;2",
        "# y x\n0 1\n1 2\n2 0\n2 1\n2 2",
        ",x,y,alive\n0,1,0,1\n1,2,1,1\n2,0,2,1\n3,1,2,1\n4,2,2,1\n5,0,0,0",
    ] {
        assert_eq!(shape(&read(text)), GLIDER, "{text:?}");
    }
}

#[test]
fn the_empty_row_below_a_title_is_no_row_of_the_grid() {
    assert_eq!(states(&read("My board,,\n,,\n0,1,0\n0,0,1\n1,1,1")), GLIDER);
    assert_eq!(read("Title;;\n;;\n;;\n0;1;0\n1;1;1").bounds(), Some(Rect::new(0, 0, 3, 2)));
}

#[test]
fn json_is_read_as_rows_or_as_points() {
    for text in [
        "[[0,1,0],[0,0,1],[1,1,1]]",
        "[\n  [\n    0.0,\n    1.0,\n    null\n  ],\n  [false, false, true],\n  [\"1\", 1, 1]\n]",
        r#"["010", "001", "111"]"#,
        r#"[".O.", "..O", "OOO"]"#,
        r#"{"rows": 3, "cols": 3, "grid": [[0,1,0],[0,0,1],[1,1,1]]}"#,
        r#"{"cells": [0,1,0,0, 0,0,1,0, 1,1,1,0], "width": 4, "height": 3}"#,
        "[[1,0],[2,1],[0,2],[1,2],[2,2]]",
        r#"{"x": [1, 2, 0, 1, 2], "y": [0, 1, 2, 2, 2]}"#,
        r#"{"x":{"0":1,"1":2,"2":0,"3":1,"4":2},"y":{"0":0,"1":1,"2":2,"3":2,"4":2}}"#,
        r#"{"generation": 12.0, "width": 3.0, "grid": [[0,1,0],[0,0,1],[1,1,1]]}"#,
        r#"{"grid": [[0,1,0],[0,0,1],[1,1,1]], "description": "made with x = 3, y = 1"}"#,
        r#"[{"x":1,"y":0},{"y":1,"x":2},{"col":0,"row":2},{"X":1,"Y":2},{"x":2,"y":2,"alive":true},
            {"x":0,"y":0,"alive":false}]"#,
        r#"{"width": 3, "height": 3, "grid": [[0,1,0],[0,0,1],[1,1,1]]}"#,
    ] {
        assert_eq!(states(&read(text)), GLIDER, "{text:?}");
    }
}

#[test]
fn a_json_wrapper_gives_the_rule_the_generation_and_the_credits() {
    let pattern = read(
        r#"{"cells": [[-5, 9]], "rule": "23/36", "generation": 7, "name": "Dot\u001b[2J",
            "author": "Me", "description": "One\ncell"}"#,
    );
    assert_eq!((states(&pattern), pattern.generation()), (vec![(-5, 9, 1)], 7));
    assert_eq!(pattern.rule().to_string(), "B36/S23");
    assert_eq!((pattern.name(), pattern.author()), (Some("Dot [2J"), Some("Me")));
    assert!(pattern.comments().eq(["One cell"]));
}

#[test]
fn two_columns_of_0_and_1_are_refused_unless_something_tells_what_they_are() {
    for text in ["0,1\n1,1", "0 1\n1 1", ",0,1\n0,0,1\n1,1,1", "[[0,1],[1,1]]"] {
        assert_refused(text, "ambiguous");
    }
    for text in ["x,y\n0,1\n1,1", r#"{"points": [[0,1],[1,1]]}"#] {
        assert_eq!(states(&read(text)), [(0, 1, 1), (1, 1, 1)], "{text}");
    }
    for text in [
        "01\n11",
        ",1\n1,1",
        "\t1\n1\t1",
        "[[false,true],[true,true]]",
        r#"{"grid": [[0,1],[1,1]]}"#,
    ] {
        assert_eq!(states(&read(text)), [(1, 0, 1), (0, 1, 1), (1, 1, 1)], "{text}");
    }
}

#[test]
fn a_faulty_table_or_json_is_refused_by_line_and_cause() {
    for (text, cause) in [
        ("0,1,0\n0,1", "line 2: this row has 2 fields and the first has 3"),
        ("010\n01", "line 2: this row has 2 values and the first has 3"),
        ("0,1,0\n0,2,1", "line 2: 2 is not a cell"),
        ("012\n001", "line 1: 2 is not a cell"),
        ("0,1,?\n0,0,1", "line 1: `?` is not a whole number"),
        ("0,1,0.5\n0,0,1", "line 1: `0.5` is not a whole number"),
        ("1,000;5\n2;6", "line 1: `1,000` is not a whole number"),
        ("001 001 000", "line 1: `001` may be one number or several cells"),
        ("0,1,0\n0,\"0,1\n1,1,1", "line 2: a quote is not closed"),
        ("010\n010\n\n111\n000", "line 4: the blank line above may be a dead row"),
        ("#DIV/0!,1,0,0,1\n1,0,0,0,0", "line 1: `#DIV/0!` is not a whole number"),
        ("x,y\n#DIV/0!,0\n2,1", "line 2: `#DIV/0!` is not a whole number"),
        ("0\t1\t0\n#N/A\t\t", "line 2: `#N/A` is not a whole number"),
        ("0,1,0\n#N/A,n/a,1", "line 2: `#N/A` is not a whole number"),
        ("x,y\nn/a,0\n2,1", "line 2: `n/a` is not a whole number"),
        (",m,m,m\n0,1,0,0\n0,0,1,0", "line 3: the first column may be cells or an index"),
        (",x,\no,o,x", "line 2: `o` and `x` may be alike or opposite"),
        (",x,\n0,0,1", "line 2: `0` stands among marks"),
        ("0,1,0\n0,x,1", "line 2: `x` is not a whole number"),
        ("5,7\n3,", "line 2: a point needs"),
        ("generation,population\n0,5", "line 1: the meaning of the columns"),
        ("x,y,z\n0,1,1", "line 1: the meaning of the columns `x, y, z`"),
        ("Title\n[[0,1,0],\n [0,1]]", "line 3, column 6: this row has 2 values"),
        ("[[0,1,0],[0,0", "cannot read this JSON: EOF"),
        ("[[0,1,0]]\n[[1,1,1]]", "line 2, column 1: cannot read this JSON: trailing"),
        ("[0,1,0]", "needs width and height"),
        ("[[0,1,0],1]", "a lone value stands among rows"),
        (r#"["XOX"]"#, "`O` and `X` may be alike or opposite"),
        (r#"{"rows": 2, "height": 1, "grid": ["1"]}"#, "`height` differs from the size"),
        ("[[0.5,1]]", "expected a whole number"),
        (r#"[{"x":1}]"#, "a point needs"),
        (r#"[{"x":1,"y":2,"z":3}]"#, "the field `z` does not belong"),
        (r#"[[0,1,0],{"x":1,"y":2}]"#, "cannot be mixed"),
        (r#"{"cells": [[5,5]], "wrap": true}"#, "the field `wrap` is not known"),
        (r#"{"grid": ["1"], "points": [[5,5]]}"#, "a second list of cells"),
        (r#"{"grid": ["1"], "width": 2}"#, "the grid is 1x1"),
        (r#"{"name": "Nothing"}"#, "no pattern"),
    ] {
        assert_refused(text, cause);
    }
    let far = "5,2000000000000000000".parse::<Pattern>().unwrap_err();
    assert_eq!(far.kind(), ErrorKind::TooLarge);
}

#[test]
fn json_may_be_one_line_of_any_length() {
    let pattern = read(&format!("[[5,6],{}[7,8]]", " ".repeat(LONGEST_LINE + 100_000)));
    assert_eq!(states(&pattern), [(5, 6, 1), (7, 8, 1)]);
}

#[test]
fn a_grid_is_centred_with_its_dead_margin() {
    let folder = tempfile::tempdir().unwrap();
    let options = Options::new().size(Size::new(4, 3).unwrap()).engine(EngineKind::Reference);
    for text in [
        "0000\n0000\n0001",
        ",,,\n,,,\n,,,1",
        "\t\t\t\n\t\t\t\n\t\t\t1",
        r#"{"width": 4, "height": 3, "points": [[3, 2]]}"#,
    ] {
        let path = folder.path().join("board");
        std::fs::write(&path, text).unwrap();
        let opened = Simulation::open(&path, &options);
        for board in [opened, Simulation::from_pattern(&read(text), &options)] {
            assert_eq!(board.unwrap().bounds().unwrap(), Some(Rect::new(1, 1, 1, 1)), "{text:?}");
        }
    }
    for text in ["0000\n0000\n0001", "....\n....\n...O"] {
        assert_eq!(states(&read(&format!("Rule: B3/S23:T4,3\n{text}"))), [(1, 1, 1)]);
    }
}

#[test]
fn a_finite_board_is_written_whole_and_any_other_by_its_bounds() {
    let on_a_board = read("#CXRLE Pos=0,0\nx = 1, y = 1, rule = B3/S23:T4,3\no!");
    assert_eq!(written(&on_a_board, "a.csv"), "0,0,0,0\n0,0,1,0\n0,0,0,0\n");
    assert_eq!(
        written(&read("$3bo2$4bobo!"), "a.json"),
        "[\n[1,0,0,0],\n[0,0,0,0],\n[0,1,0,1]\n]\n"
    );
    assert_eq!(written(&read("2o$2o!"), "a.csv"), "1,1,0\n1,1,0\n");
    assert_eq!(written(&Pattern::default(), "a.csv"), "0,0,0\n");
}

#[test]
fn a_grid_too_large_to_write_is_refused() {
    let distant = read("#Life 1.06\n0 0\n100000 100000");
    assert_eq!(encode(&distant, "a.json").unwrap_err().kind(), ErrorKind::TooLarge);
    let refusal = crate::check_output("a.csv", &"B3/S23:T65536".parse().unwrap()).unwrap_err();
    assert!(refusal.to_string().contains("the limit is 2^30 cells"), "{refusal}");
}
