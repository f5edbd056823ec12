//! Small files that ask for too much, and large ones that do not.

use super::{encode, gzipped, read};
use crate::format::text::LONGEST_LINE;
use crate::{ErrorKind, Pattern, Point};
use std::io::{self, Read};

#[track_caller]
fn assert_too_large(input: impl Read, cause: &str) {
    let error = Pattern::read(input).map(|pattern| pattern.bounds()).unwrap_err();
    assert!(error.kind() == ErrorKind::TooLarge && error.to_string().contains(cause), "{error}");
}

/// A tree of the given depth whose nodes all have the same child in the marked quadrants.
fn tower(leaf: &str, levels: u32, quadrants: [u32; 4]) -> String {
    let branch = |level| {
        let [nw, ne, sw, se] = quadrants.map(|is_used| is_used * (level - 3));
        format!("{level} {nw} {ne} {sw} {se}\n")
    };
    format!("[M2]\n{leaf}\n{}", (4..=levels).map(branch).collect::<String>())
}

#[test]
fn a_vast_tree_is_read_and_written_but_never_expanded() {
    let vast = read(&tower("*$", 60, [1; 4]));
    assert_eq!((vast.population(), vast.bounds().unwrap().width), (1 << 114, (1 << 60) - 7));
    assert_eq!(Pattern::read(&encode(&vast, "a.mc.gz").unwrap()[..]).unwrap(), vast);
    for name in ["a.rle", "a.lif", "a.cwb"] {
        let refusal = encode(&vast, name).unwrap_err();
        assert!(refusal.kind() == ErrorKind::TooLarge && refusal.to_string().contains("use .mc"));
    }
    assert_too_large(tower("*$", 63, [1, 0, 0, 0]).as_bytes(), "line 62: a node of level 63");
    assert_too_large(tower("*$", 62, [1, 0, 0, 0]).as_bytes(), "coordinate limit");
    assert_eq!(read(&tower("$", 62, [1; 4])).population(), 0);
    assert_eq!(read(&tower("*$", 61, [1, 0, 0, 0])).state(Point::new(-1 << 60, 1 - (1 << 60))), 1);
}

#[test]
fn long_runs_must_be_earned_by_the_size_of_the_file() {
    assert_eq!(read("1000000o!").population(), 1_000_000);
    assert_too_large(&b"#MCell\n#L 99999999999A"[..], "line 2: the runs are too large");
    let many_rows = "1000000o64$".repeat(1000);
    let streamed = crate::format::Input::new(many_rows.as_bytes()).unwrap().stream(&mut |_| Ok(()));
    assert!(streamed.unwrap_err().to_string().contains("the runs are too large"));
}

#[test]
fn endless_text_is_refused() {
    assert_too_large(io::repeat(b'\n'), "16 MiB of comments");
    assert_too_large(b"3o!".chain(io::repeat(b'\r')), "blank lines");
    assert_too_large(io::repeat(b'.'), "16 MiB a line");
    assert_too_large(b"o!\n".chain(io::repeat(b'a')), "16 MiB a line");
}

#[test]
fn rle_may_be_one_line_of_any_length() {
    let gap = io::repeat(b'b').take(LONGEST_LINE as u64 + 100_000);
    let pattern = Pattern::read(b"x = 1, y = 1 o".chain(gap).chain(&b"o!"[..])).unwrap();
    assert_eq!(pattern.bounds().unwrap().width, LONGEST_LINE as u64 + 100_002);
}

#[test]
fn a_gzip_bomb_is_refused() {
    let bomb = gzipped(vec![b' '; 1 << 20]).repeat(100);
    let error = io::copy(&mut crate::format::gzip::Reader::new(&bomb[..]), &mut io::sink());
    assert_eq!(crate::format::unreadable(error.unwrap_err()).kind(), ErrorKind::TooLarge);
}

#[test]
fn distant_cells_are_not_written_as_a_picture() {
    let pattern = read("#Life 1.06\n0 0\n100000 100000");
    assert_eq!(encode(&pattern, "a.cells").unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn a_run_may_span_the_plane_and_no_more() {
    let limit = 1_i64 << 60;
    let row = |runs: String| format!("#CXRLE Pos={},0\nx = 0, y = 0\n{runs}!", -limit);
    let last = read(&row(format!("{}bo", 2 * limit - 1)));
    assert_eq!(last.state(Point::new(limit - 1, 0)), 1);
    assert_eq!(read(&row(format!("{}b$o", 2 * limit))).state(Point::new(-limit, 1)), 1);
    assert_too_large(row(format!("{}bo", 2 * limit)).as_bytes(), "coordinate limit");
}
