//! The soups of Catagolue, the community's database of search results. `docs/soups-and-digests.md`
//! defines them. No result of this file may ever change.
//!
//! A soup's *name* is any text, and in a search it is a *root* followed by a number. The 256 bits of the
//! name's SHA-256 hash fill a square of 16x16 cells, which the *symmetry* then copies or rearranges.

use super::Pattern;
use crate::error::{Error, Result, quote};
use crate::space::Point;
use sha2::{Digest, Sha256};
use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

const ON_SQUARES: [&str; 23] = [
    "C1",
    "8x32",
    "4x64",
    "2x128",
    "1x256",
    "C2_1",
    "C2_2",
    "C2_4",
    "C4_1",
    "C4_4",
    "D2_+1",
    "D2_+2",
    "D2_x",
    "D4_+1",
    "D4_+2",
    "D4_+4",
    "D4_x1",
    "D4_x4",
    "D8_1",
    "D8_4",
    "D2_+1_gO1s0",
    "D2_+1_gO1s1",
    "D2_+1_gO1s2",
];
const ON_HEXAGONS: [&str; 5] = ["C3_1", "C6", "D6_1", "D6_1o", "D12"];
/// Each `i` before a name on squares *inflates* the soup, which makes each cell a block of four.
const MAX_INFLATIONS: usize = 4;

static INFLATED: LazyLock<Vec<String>> = LazyLock::new(|| {
    let inflated = |times| ON_SQUARES.map(|name| "i".repeat(times) + name);
    (1..=MAX_INFLATIONS).flat_map(inflated).collect()
});

/// One of Catagolue's kinds of soup, such as `C1`, `D4_+2`, the inflated `iC1` or the hexagonal `C6`.
///
/// ```
/// let symmetry: cellwright::Symmetry = "C1".parse()?;
/// assert_eq!(symmetry.soup("k_cellwright0")?.population(), 130);
/// # Ok::<(), cellwright::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symmetry(&'static str);

/// A cell of a soup, and the bit that brings it to life. A cell may have two such bits.
pub type Place = (Point, usize);

/// Whether a bit is set. Bits count from the highest one of the first word, as those of a hash do.
pub fn is_set(words: &[u32], bit: usize) -> bool {
    words[bit / 32] << (bit % 32) >> 31 == 1
}

pub fn hash_of(parts: &[&str]) -> [u32; 8] {
    let hash = parts.iter().fold(Sha256::new(), Sha256::chain_update).finalize();
    std::array::from_fn(|word| u32::from_be_bytes(hash.as_chunks().0[word]))
}

impl Symmetry {
    /// All that are not inflated, with the asymmetric `C1` first.
    pub fn all() -> impl Iterator<Item = Self> {
        ON_SQUARES.into_iter().chain(ON_HEXAGONS).map(Self)
    }

    /// Its name on Catagolue.
    pub fn name(self) -> &'static str {
        self.0
    }

    /// The soup of this name, in Life.
    pub fn soup(self, name: &str) -> Result<Pattern> {
        let hash = hash_of(&[name]);
        let live = self.places(name).into_iter().filter(|&(_, bit)| is_set(&hash, bit));
        Pattern::from_cells(live.map(|(cell, _)| cell))
    }

    /// Where the bits go, for any name that begins with `root`.
    pub(crate) fn places(self, root: &str) -> Vec<Place> {
        if let Some(plain) = self.0.strip_prefix('i') {
            let corners = moved(&Self(plain).places(root), |x, y| (2 * x, 2 * y));
            return doubled(doubled(corners, |x, y| (x + 1, y)), |x, y| (x, y + 1));
        }
        // A last digit of 1 puts the centre of symmetry on a cell, 2 on an edge, and 4 on a corner.
        let gap = i64::from(self.0.ends_with('4'));
        let in_rows_of = |width: usize| -> Vec<Place> {
            let place = |bit| (Point::new((bit % width) as i64, (bit / width) as i64), bit);
            (0..256).map(place).collect()
        };
        let square = in_rows_of(16);
        let transpose = |x, y| (y, x);
        let half_turn = |x: i64, y: i64| (-x - gap, -y - gap);
        let (flip_x, flip_y) = (|x: i64, y| (-x - gap, y), |x, y: i64| (x, -y - gap));
        // The half of the square on one side of its diagonal, together with its mirror image.
        let diagonal = |side: i64| {
            let half = square.iter().filter(|(cell, _)| side * (cell.x - cell.y) >= 0);
            doubled(half.copied().collect(), transpose)
        };
        // This place costs `D6_1` and `D12` their mirrors, but it is where apgsearch puts the square.
        let off_centre = |x: i64, y: i64| (8 - x, 8 + y);
        let mut places = match self.0 {
            "C1" => square,
            "8x32" => in_rows_of(32),
            "4x64" => in_rows_of(64),
            "2x128" => in_rows_of(128),
            "1x256" => in_rows_of(256),
            "C2_1" | "C2_4" => doubled(square, half_turn),
            // Catagolue has two forms of this symmetry, and tells them apart by the root.
            "C2_2" if root.starts_with("l_") => doubled(square, |x, y| (-x - 1, -y)),
            "C2_2" => doubled(moved(&square, transpose), |x, y| (-x - 1, -y)),
            "C4_1" | "C4_4" => doubled(doubled(square, |x, y| (y, -x - gap)), half_turn),
            "D2_+1" => doubled(square, flip_y),
            "D2_+2" => doubled(square, |x, y| (x, -y - 1)),
            "D2_x" => diagonal(1),
            "D4_+1" | "D4_+4" => doubled(doubled(square, flip_y), flip_x),
            "D4_+2" => doubled(doubled(square, flip_y), |x, y| (-x - 1, y)),
            "D4_x1" | "D4_x4" => {
                doubled([diagonal(1), moved(&diagonal(-1), flip_x)].concat(), half_turn)
            }
            "D8_1" | "D8_4" => doubled(doubled(diagonal(1), flip_y), flip_x),
            "D2_+1_gO1s0" => doubled(square, |x, y| (x, -y - 2)),
            "D2_+1_gO1s1" => doubled(square, |x, y| (x - 1, -y - 2)),
            "D2_+1_gO1s2" => doubled(square, |x, y| (x - 2, -y - 2)),
            "C3_1" => tripled(&moved(&square, off_centre)),
            "C6" => tripled(&moved(&doubled(square, half_turn), flip_x)),
            "D6_1" => tripled(&moved(&diagonal(1), off_centre)),
            "D6_1o" => tripled(&moved(&diagonal(1), half_turn)),
            "D12" => doubled(tripled(&moved(&diagonal(1), off_centre)), half_turn),
            name => unreachable!("{name} is in no list of symmetries"),
        };
        places.sort_unstable_by_key(|&(cell, bit)| (cell.y, cell.x, bit));
        places.dedup();
        places
    }
}

fn moved(places: &[Place], to: impl Fn(i64, i64) -> (i64, i64)) -> Vec<Place> {
    let go = |&(cell, bit): &Place| {
        let (x, y) = to(cell.x, cell.y);
        (Point::new(x, y), bit)
    };
    places.iter().map(go).collect()
}

fn doubled(mut places: Vec<Place>, to: impl Fn(i64, i64) -> (i64, i64)) -> Vec<Place> {
    places.extend(moved(&places, to));
    places
}

/// The places, and their turns by thirds on the grid of hexagons.
fn tripled(places: &[Place]) -> Vec<Place> {
    [places, &moved(places, |x, y| (-y, x - y)), &moved(places, |x, y| (y - x, -x))].concat()
}

impl FromStr for Symmetry {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        // Catagolue files the searches that ran on a GPU under G and H. Their soups are those of C and D.
        let (inflations, plain) = text.split_at(text.len() - text.trim_start_matches('i').len());
        let name = match plain.split_at_checked(1) {
            Some(("G" | "g", rest)) => format!("{inflations}C{rest}"),
            Some(("H" | "h", rest)) => format!("{inflations}D{rest}"),
            _ => text.into(),
        };
        let mut known = Self::all().chain(INFLATED.iter().map(|name| Self(name)));
        known.find(|symmetry| symmetry.0.eq_ignore_ascii_case(&name)).ok_or_else(|| {
            Error::bad_input(format_args!(
                "there is no symmetry {}; choose from {}, each with up to {MAX_INFLATIONS} times i in front to \
                 inflate it, or for hexagons from {}",
                quote(text),
                ON_SQUARES.join(", "),
                ON_HEXAGONS.join(", ")
            ))
        })
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

#[test]
fn each_symmetry_has_as_many_mirror_images_and_turns_as_its_name_says() {
    for symmetry in ON_SQUARES.map(Symmetry) {
        let cells: Vec<_> = symmetry.soup("k_test7").unwrap().cells().collect();
        let normalised = |turn: usize| {
            let turned = cells.iter().map(|&Point { x, y }| {
                let [x, y] = if turn & 4 == 0 { [x, y] } else { [y, x] };
                [if turn & 1 == 0 { x } else { -x }, if turn & 2 == 0 { y } else { -y }]
            });
            let mut turned: Vec<_> = turned.collect();
            turned.sort_unstable();
            let [left, top] = turned[0];
            turned.iter().map(|[x, y]| [x - left, y - top]).collect::<Vec<_>>()
        };
        let order = match symmetry.0.as_bytes() {
            // A skewed mirror image is none.
            [.., b's', b'1' | b'2'] => 1,
            [b'C' | b'D', digit, ..] => usize::from(digit - b'0'),
            // A single row is its own mirror image.
            name => 1 + usize::from(name == b"1x256"),
        };
        assert_eq!((0..8).filter(|&turn| normalised(turn) == normalised(0)).count(), order);
    }
}

#[test]
fn no_cell_has_more_than_the_two_bits_that_a_gpu_has_room_for() {
    for symmetry in Symmetry::all() {
        let places = symmetry.places("k_");
        assert!(places.chunk_by(|a, b| a.0 == b.0).all(|bits| bits.len() <= 2), "{symmetry}");
    }
}

#[test]
fn the_further_soups_have_the_populations_and_sizes_that_lifelib_gives_them() {
    for (name, population, size) in [
        ("iC1", 456, [32, 32]),
        ("iiG2_4", 3648, [128, 128]),
        ("D2_+1_gO1s0", 228, [16, 33]),
        ("D2_+1_gO1s2", 228, [18, 33]),
        ("C3_1", 342, [52, 52]),
        ("C6", 661, [57, 57]),
        ("D6_1", 384, [52, 52]),
        ("D6_1o", 364, [31, 31]),
        ("D12", 762, [57, 57]),
    ] {
        let soup = name.parse::<Symmetry>().unwrap().soup("k_a0").unwrap();
        let bounds = soup.bounds().unwrap();
        assert_eq!(
            (soup.population(), [bounds.width, bounds.height]),
            (population, size),
            "{name}"
        );
    }
    assert!(["iC6", "iiiiiC1", "i"].iter().all(|name| name.parse::<Symmetry>().is_err()));
}
