//! The formats in which the host and `search_census.wgsl` tell each other of clusters.

use crate::space::{Point, Rect};

/// The kinds of object that the GPU can count.
pub const COUNTERS: usize = 8;
pub const RESULT_WORDS: usize = 6 + COUNTERS;
pub const KEY_WORDS: usize = 8;
pub const KEY_FACTOR: u32 = 0x9E37_79B1;
/// The bits of a key's hash that choose its entry in the table of common clusters.
pub const COMMON_BITS: u32 = 10;

/// The cells of a cluster, as 16 rows of 16 with the first column in the lowest bit.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key([u32; KEY_WORDS]);

impl Key {
    /// Gives `with` the rows, down to the last one that has a cell.
    #[inline]
    pub fn with_rows<T>(self, with: impl FnOnce(&[u64]) -> T) -> T {
        let rows: [u64; 16] =
            std::array::from_fn(|y| (self.0[y / 2] >> (16 * (y % 2)) & 0xFFFF).into());
        with(&rows[..rows.iter().rposition(|&row| row != 0).map_or(0, |last| last + 1)])
    }
}

/// The table of common clusters. An entry is a key, a counter, and what the cluster adds to that.
pub struct CommonClusterTable(Vec<[u32; KEY_WORDS + 2]>);

impl Default for CommonClusterTable {
    fn default() -> Self {
        Self(vec![[0; KEY_WORDS + 2]; 1 << COMMON_BITS])
    }
}

impl CommonClusterTable {
    /// Adds a cluster that stays in its place with a period of 1 or 2, unless its entry is taken.
    pub fn add(&mut self, Key(key): Key, counter: usize, objects: usize) {
        let mixed =
            key.iter().fold(0_u32, |sum, &word| sum.wrapping_add(word).wrapping_mul(KEY_FACTOR));
        let entry = &mut self.0[(mixed >> (32 - COMMON_BITS)) as usize];
        if entry[KEY_WORDS + 1] == 0 {
            entry[..KEY_WORDS].copy_from_slice(&key);
            entry[KEY_WORDS..].copy_from_slice(&[counter as u32, objects as u32]);
        }
    }

    pub(super) fn as_bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.0)
    }
}

/// The result of each soup of a run, and then all leftovers.
pub struct Results {
    soups: usize,
    words: Vec<u32>,
}

/// A soup that the GPU has cut into clusters, none of which acts on another in the next two generations.
pub struct Surveyed<'a> {
    pub generation: u64,
    pub counts: &'a [u32],
    /// The rectangle around both phases of the common clusters.
    pub bounds: Option<Rect>,
    all_leftovers: &'a [[u32; KEY_WORDS + 2]],
    last_leftover: u32,
}

impl Results {
    pub(super) fn new(soups: usize, words: Vec<u32>) -> Self {
        Self { soups, words }
    }

    pub(super) fn of_no_soup(soups: usize) -> Self {
        Self::new(soups, vec![0; soups * RESULT_WORDS])
    }

    /// There is no result for a soup that the GPU gave up on.
    pub fn soup(&self, index: usize) -> Option<Surveyed<'_>> {
        let (results, leftovers) = self.words.split_at(self.soups * RESULT_WORDS);
        let [generation, last_leftover, left, top, right, bottom, ref counts @ ..] =
            results.as_chunks::<RESULT_WORDS>().0[index];
        let [left, top, right, bottom] = [!left, !top, right, bottom].map(i64::from);
        (generation != 0).then(|| Surveyed {
            generation: generation.into(),
            counts,
            bounds: (left < right && top < bottom)
                .then(|| Rect::spanning(left, top, right, bottom)),
            all_leftovers: leftovers.as_chunks().0,
            last_leftover,
        })
    }
}

impl Surveyed<'_> {
    /// Each cluster that is not common, with the corner of its cells.
    pub fn leftovers(&self) -> impl Iterator<Item = (Key, Point)> {
        let find = |link: u32| self.all_leftovers.get(link.checked_sub(1)? as usize);
        let chain = std::iter::successors(find(self.last_leftover), move |record| find(record[0]));
        // The limit keeps a faulty driver from making the chain a loop.
        chain.take(self.all_leftovers.len()).map(|&[_, corner, key @ ..]| {
            (Key(key), Point::new((corner & 0xFFFF).into(), (corner >> 16).into()))
        })
    }
}
