mod archives;
mod arrays;
mod limits;
mod messy;
mod pictures;
mod placing;
mod refusals;
mod round_trip;
mod rules;

use super::encode;
use crate::{ErrorKind, Options, Pattern, Simulation};

/// The [`shape`] of a glider.
const GLIDER: [(i64, i64, u8); 5] = [(1, 0, 1), (2, 1, 1), (0, 2, 1), (1, 2, 1), (2, 2, 1)];

/// The same glider, in each text format.
const GLIDERS: [&str; 15] = [
    "#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n",
    "bo$2bo$\n3o!\n",
    "!Name: Glider\n.O\n..O\nOOO\n",
    ".*.\n..*\n***\n",
    "#Life 1.05\n#D A glider\n#N\n#P -1 -1\n.*\n..*\n***\n",
    "#Life 1.06\n0 -1\n1 0\n-1 1\n0 1\n1 1\n",
    "[M2] (any program)\n#R B3/S23\n.*$..*$***$\n4 0 0 0 1\n",
    "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#L .A$..A$\n#L 3A\n",
    "xq4_456\n",
    "- X -\n- - X\nX X X\n",
    "010\n001\n111\n",
    "0 1 0\n0 0 1\n1 1 1\n",
    "x,y\n1,0\n2,1\n0,2\n1,2\n2,2\n",
    "[[0, 1, 0],\n[0, 0, 1],\n[1, 1, 1]]\n",
    "{\n\"points\": [[1, 0], [2, 1], [0, 2], [1, 2], [2, 2]]\n}\n",
];

/// Each live cell's column, row and state, in reading order.
fn states(pattern: &Pattern) -> Vec<(i64, i64, u8)> {
    let mut cells: Vec<_> = pattern.cells().map(|at| (at.x, at.y, pattern.state(at))).collect();
    cells.sort_by_key(|&(x, y, _)| (y, x));
    cells
}

/// The same, counted from the corner of the bounds.
fn shape(pattern: &Pattern) -> Vec<(i64, i64, u8)> {
    let (left, top) = pattern.bounds().map_or((0, 0), |bounds| (bounds.x, bounds.y));
    states(pattern).into_iter().map(|(x, y, state)| (x - left, y - top, state)).collect()
}

fn advanced(pattern: &Pattern, generations: u128) -> Pattern {
    let mut board = Simulation::from_pattern(pattern, &Options::new()).unwrap();
    board.advance(generations).and_then(|()| board.to_pattern()).unwrap()
}

#[track_caller]
fn read(text: &str) -> Pattern {
    text.parse().unwrap_or_else(|error| panic!("{text:?}: {error}"))
}

#[track_caller]
fn assert_refused(bytes: impl AsRef<[u8]>, cause: &str) {
    let shown = bytes.as_ref().escape_ascii();
    let error = Pattern::read(bytes.as_ref()).expect_err(&shown.to_string());
    assert!(error.to_string().contains(cause), "{shown} gave: {error}");
    assert_eq!(error.kind(), ErrorKind::BadInput, "{shown}");
}

fn written(pattern: &Pattern, file_name: &str) -> String {
    String::from_utf8(encode(pattern, file_name).unwrap()).unwrap()
}

fn gzipped(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut packed = Vec::new();
    let write = |file: &mut dyn std::io::Write| file.write_all(bytes.as_ref());
    super::gzip::compress(&mut packed, |file| write(file).map_err(super::unwritable)).unwrap();
    packed
}
