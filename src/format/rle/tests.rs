use crate::{Pattern, Point, Rect};
use proptest::prelude::*;

const GLIDER: &str = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";

fn cells(pattern: &Pattern) -> Vec<(i64, i64)> {
    pattern.cells().map(|cell| (cell.x, cell.y)).collect()
}

#[test]
fn a_glider_is_read_however_it_was_saved() {
    let utf16: Vec<u8> =
        format!("\u{feff}{GLIDER}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        GLIDER.to_owned(),
        GLIDER.replace('\n', "\r\n"),
        GLIDER.replace('\n', "\r"),
        GLIDER.replace('\n', " "),
        GLIDER.replace('\n', "\n\n  "),
        GLIDER.replace(' ', "\u{a0}"),
        GLIDER.replace("= 3", "= 1"),
        GLIDER.replace('!', ""),
        GLIDER.replace("2bo", "2\n#C in the middle\nbo"),
        format!("\u{feff}{GLIDER}"),
        format!("{GLIDER}found in a soup, 3o$3o!"),
        format!("#P 5 5\n#C {}\n{GLIDER}", "long ".repeat(40_000)),
        "X=3,Y=3,RULE=23/3\n.A$2.x$3A!".to_owned(),
        "bo$2bo$3o!".to_owned(),
        format!("x = 3, y = 3\n#C {}\nbo$2bo$3o!", "o".repeat(200_000)),
        format!("bo$2bo{}$3o!", " ".repeat(200_000)),
    ];
    for bytes in texts.iter().map(String::as_bytes).chain([&utf16[..]]) {
        let pattern = Pattern::read(bytes).unwrap();
        let shown = bytes.escape_ascii();
        assert_eq!(cells(&pattern), [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)], "{shown}");
        assert_eq!(pattern.rule().to_string(), "B3/S23");
    }
}

#[test]
fn counts_apply_to_rows_and_may_span_lines() {
    assert_eq!(cells(&"o3$1\n2bo!".parse().unwrap()), [(0, 0), (12, 3)]);
}

#[test]
fn a_pattern_is_placed_as_in_golly() {
    for (header, corner) in [
        ("x = 3, y = 3", (0, 0)),
        ("#CXRLE Pos=5,-7\nx = 3, y = 3, rule = B3/S23:T20,20", (5, -7)),
        ("x = 3, y = 3, rule = B3/S23:T10,10", (-1, -1)),
        ("x = 0, y = 0, rule = B3/S23:P10,9", (-5, -4)),
        ("x = 11, y = 3, rule = B3/S23:P10,9", (-5, -4)),
    ] {
        let pattern: Pattern = format!("{header}\nbo$2bo$3o!").parse().unwrap();
        assert_eq!(pattern.bounds(), Some(Rect::new(corner.0, corner.1, 3, 3)), "{header}");
    }
}

#[test]
fn the_description_survives_saving() {
    let source =
        b"#N Glider\n#O Richard K. Guy\n#C caf\xe9 \x1b[2J\n#CXRLE Pos=-3,4 Gen=100\n#r 23/36\n3o!";
    assert_eq!(
        Pattern::read(&source[..]).unwrap().to_rle().unwrap(),
        "#CXRLE Pos=-3,4 Gen=100\n#N Glider\n#O Richard K. Guy\n#C café  [2J\n\
         x = 3, y = 1, rule = B36/S23\n3o!\n"
    );
}

#[test]
fn an_empty_pattern_is_valid() {
    let empty: Pattern = "x = 0, y = 0\nb!".parse().unwrap();
    assert_eq!(empty.to_rle().unwrap().parse::<Pattern>().unwrap(), Pattern::default());
    for text in ["x = 9, y = 9\n!", "x = 0, y = 0\n! Nothing", "x = 0, y = 0\n!\nNothing"] {
        assert_eq!(text.parse::<Pattern>().unwrap().population(), 0, "{text}");
    }
}

#[test]
fn a_refusal_names_the_line_and_the_cause() {
    for (text, cause) in [
        ("", "no pattern"),
        ("#C nothing\nx = 3, y = 3\n", "no pattern"),
        ("x = 3\n3o!", "line 1: the header"),
        ("x = 1, y = 1\r\n9999999999999999999999o!", "line 2: a run is too long"),
        ("#CXRLE Pos=0,1152921504606846975\no$o!", "coordinate limit"),
        ("#CXRLE Pos=1\no!", "line 1: `` is not a position"),
        ("999999999999o!", "line 1: the runs are too large"),
        ("x = 3, y = 3\n\n2oC!", "line 3: `C`: there is no state 3"),
        ("x = 3, y = 3\n2oxA!", "state"),
        ("x = 3, y = 3\nbo$2", "cut short"),
        ("x = 3, y = 3\nbo$\n#r 23/36\no!", "line 3: this line must stand before"),
        ("x = 3, y = 3, rule = Nope\no!", "line 1: rule `Nope`"),
        ("x = 3, y = 3\nbo$2bo", "row 2 of 3"),
        ("12345 box", "other text"),
    ] {
        let message = text.parse::<Pattern>().unwrap_err().to_string();
        assert!(message.contains(cause), "{text:?} gave {message:?}");
    }
}

proptest! {
    #![proptest_config(crate::seeded_cases(200))]

    #[test]
    fn what_is_written_is_read_back(
        corner in prop::array::uniform2(prop_oneof![-200..200_i64, -1_i64 << 59..1 << 59]),
        runs in prop::collection::vec((0..300_i64, 0..150_i64, prop_oneof![1..4_i64, 1..200_i64]), 0..200),
    ) {
        let cells = runs.iter().flat_map(|&(x, y, length)| {
            (x..x + length).map(move |x| Point::new(corner[0] + x, corner[1] + y))
        });
        let pattern = Pattern::from_cells(cells).unwrap();
        let text = pattern.to_rle().unwrap();
        prop_assert!(text.lines().all(|line| line.len() <= 70));
        prop_assert_eq!(text.parse::<Pattern>().unwrap(), pattern);
    }

    #[test]
    fn any_text_is_read_back_or_refused(
        text in "(#CXRLE Pos=-?[0-9]{1,20},[0-9]{1,3}\n)?(x ?= ?[0-9]{1,3}, y = 2\n)?([0-9]{0,3}[bo$ \n]|[0-9]{19}[b$]|[!#=xé\r]){0,30}",
    ) {
        match text.parse::<Pattern>() {
            Ok(pattern) => prop_assert_eq!(cells(&pattern.to_rle().unwrap().parse().unwrap()), cells(&pattern)),
            Err(error) => prop_assert!(error.to_string().contains("line ") || error.to_string().contains("no pattern")),
        }
    }
}
