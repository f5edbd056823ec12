mod limits;
mod messy;
mod placing;
mod refusals;
mod round_trip;

use super::encode;
use crate::Pattern;

/// The same glider, in each text format.
const GLIDERS: [&str; 9] = [
    "#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n",
    "bo$2bo$\n3o!\n",
    "!Name: Glider\n.O\n..O\nOOO\n",
    ".*.\n..*\n***\n",
    "#Life 1.05\n#D A glider\n#N\n#P -1 -1\n.*\n..*\n***\n",
    "#Life 1.06\n0 -1\n1 0\n-1 1\n0 1\n1 1\n",
    "[M2] (any program)\n#R B3/S23\n.*$..*$***$\n4 0 0 0 1\n",
    "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#L .A$..A$\n#L 3A\n",
    "xq4_456\n",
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

#[track_caller]
fn read(text: &str) -> Pattern {
    text.parse().unwrap_or_else(|error| panic!("{text:?}: {error}"))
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
