//! The two ways in which a board gets into a slot of `search.wgsl`: a soup is made there from its number or its
//! bits, and any other board arrives as cells.

use super::gpu_results::{COMMON_BITS, ENTRY_WORDS};
use super::shaders::Constants;
use super::soups::{SoupLayout, Soups, centred_on};
use super::tile_set::{MARGIN, OWNED};
use crate::error::Result;
use crate::space::{Point, Rect};

pub const SOUP_SOURCE: &str = include_str!("../../shaders/search_soup.wgsl");
pub const ENTRY_SOURCE: &str = include_str!("../../shaders/search_cells.wgsl");

/// The size of a slot, in units of 28x4 cells.
pub const STRIPS: u32 = 64;
pub const ROWS: u32 = 512;
pub const MAX_SLOT_SIDE: u64 = 4 * ROWS as u64;
const _: () = assert!(STRIPS as u64 * OWNED as u64 <= MAX_SLOT_SIDE);
const CENTRE: Point =
    Point::new((STRIPS as usize / 2 * OWNED + OWNED / 2) as i64, ROWS as i64 / 2 * 4);

/// A larger board would soon have more awake units than a slot can list.
const MAX_SOUP_CELLS: u128 = 1 << 13;
const MAX_UNITS: usize = 128;
/// The words of cells in one run. Any adapter can bind twice as many.
const MAX_INPUT_WORDS: usize = 1 << 24;
/// A unit's index, and its four rows.
const UNIT_WORDS: usize = 5;

/// The table of common clusters comes first. The others begin at these words.
pub const COMMON_TABLE_WORDS: u32 = (ENTRY_WORDS as u32) << COMMON_BITS;
const HASH_TABLE: u32 = COMMON_TABLE_WORDS;
const ROOT_TABLE: u32 = HASH_TABLE + 72;
const PLACE_TABLE: u32 = ROOT_TABLE + 16;
const NO_BIT: u32 = 0xFFFF;
/// With a number of 18 digits, a root of this length still makes one block of SHA-256.
const LONGEST_ROOT: usize = 37;
const BILLION: u64 = 1_000_000_000;

pub struct GpuSoups<'a> {
    soups: &'a Soups,
    layout: &'a SoupLayout,
    /// The root, if the shader can hash the names itself.
    hashed_root: Option<&'a str>,
}

impl<'a> GpuSoups<'a> {
    /// There are none if the soups are too large. All their numbers are below `end`.
    pub fn new(soups: &'a Soups, layout: &'a SoupLayout, end: u64) -> Option<Self> {
        let hashed_root = match soups {
            Soups::Catagolue { root, .. }
                if root.len() <= LONGEST_ROOT && end <= BILLION * BILLION =>
            {
                Some(&**root)
            }
            _ => None,
        };
        (layout.bounds.area() <= MAX_SOUP_CELLS).then_some(Self { soups, layout, hashed_root })
    }

    /// The count of the soups, and then what the shader needs to make each.
    pub(super) fn input(&self, numbers: &[u64]) -> Result<Vec<u32>> {
        let mut words = vec![numbers.len() as u32];
        for &number in numbers {
            match self.hashed_root {
                Some(_) => {
                    words.extend([number % BILLION, number / BILLION].map(|part| part as u32))
                }
                None => self.soups.append_bits(number, &mut words)?,
            }
        }
        Ok(words)
    }

    pub(super) fn declare(&self, constants: Constants) -> Result<Constants> {
        let Rect { x, y, width, height } = self.layout.bounds;
        Ok(constants
            .numbers([
                ("HASH_TABLE", HASH_TABLE),
                ("ROOT_TABLE", ROOT_TABLE),
                ("PLACE_TABLE", PLACE_TABLE),
            ])
            .numbers([("WORDS_PER_SOUP", self.input(&[0])?.len() as u32 - 1)])
            .pair("SOUP_CORNER", [CENTRE.x + x, CENTRE.y + y].map(|side| side as u32))
            .pair("SOUP_SIZE", [width as u32, height as u32])
            .switch("HASHES", self.hashed_root.is_some()))
    }

    /// The tables from [`HASH_TABLE`] on.
    pub(super) fn tables(&self) -> Vec<u32> {
        // The constants of SHA-256 are the fractions of the roots of the first primes.
        let primes = (2_u32..).filter(|&n| (2..n).all(|divisor| n % divisor != 0)).map(f64::from);
        let roots = primes.clone().take(8).map(f64::sqrt).chain(primes.take(64).map(f64::cbrt));
        let mut tables: Vec<_> = roots.map(|root| (root.fract() * 2_f64.powi(32)) as u32).collect();
        // The root is a block of the hash, with its length in the last byte.
        let (mut block, root) = ([0; 64], self.hashed_root.unwrap_or_default());
        block[..root.len()].copy_from_slice(root.as_bytes());
        block[63] = root.len() as u8;
        tables.extend(block.as_chunks().0.iter().map(|&bytes| u32::from_be_bytes(bytes)));

        let Rect { x, y, width, .. } = self.layout.bounds;
        let mut places = vec![NO_BIT << 16 | NO_BIT; self.layout.bounds.area() as usize];
        for &(cell, bit) in &self.layout.places {
            let bits = &mut places[((cell.y - y) * width as i64 + cell.x - x) as usize];
            *bits = *bits << 16 | bit as u32;
        }
        [tables, places].concat()
    }
}

/// Some boards, each as those of its units that have cells.
#[derive(Default)]
pub struct GpuCells {
    units: Vec<[u32; UNIT_WORDS]>,
    units_per_board: Vec<usize>,
}

impl GpuCells {
    /// Adds a board, whose sides must be well below a slot's. One that is too large goes without its cells, and the
    /// GPU gives no result for an empty board.
    pub fn push(&mut self, cells: &[Point]) {
        let first = self.units.len();
        for cell in centred_on(CENTRE, cells).into_iter().flat_map(|(_, cells)| cells) {
            let (x, y) = (cell.x as usize, cell.y as usize);
            let unit = (x / OWNED * ROWS as usize + y / 4) as u32;
            let index = self.units[first..].iter().rposition(|known| known[0] == unit);
            let index = index.map_or(self.units.len(), |index| first + index);
            if index - first == MAX_UNITS {
                self.units.truncate(first);
                break;
            } else if index == self.units.len() {
                self.units.push([unit, 0, 0, 0, 0]);
            }
            self.units[index][1 + y % 4] |= 1 << (x % OWNED + MARGIN);
        }
        self.units_per_board.push(self.units.len() - first);
    }

    /// The count of the boards, the word at which each starts and that at which the last ends, and the units.
    pub(super) fn input(groups: &[Self]) -> Vec<u32> {
        let count: usize = groups.iter().map(|group| group.units_per_board.len()).sum();
        let (mut starts, mut units) = (vec![count as u32], Vec::<[u32; UNIT_WORDS]>::new());
        let next_word = |units: &Vec<_>| (count + 1 + UNIT_WORDS * units.len()) as u32;
        for group in groups {
            let mut rest = &group.units[..];
            for &length in &group.units_per_board {
                starts.push(next_word(&units));
                if UNIT_WORDS * units.len() < MAX_INPUT_WORDS {
                    units.extend(&rest[..length]);
                }
                rest = &rest[length..];
            }
        }
        starts.push(next_word(&units));
        [starts, units.into_flattened()].concat()
    }
}
