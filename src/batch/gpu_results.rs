//! The formats in which the host and `search_census.wgsl` tell each other of clusters.

use super::fence::Fence;
use crate::space::{Point, Rect};
use smallvec::SmallVec;

/// The kinds of object that the GPU can count.
pub const COUNTERS: usize = 8;
pub const RESULT_WORDS: usize = 6 + COUNTERS;
/// The GPU gives up on a soup with a taller cluster, or with one that is wider than a strip.
pub const MAX_CLUSTER_ROWS: usize = 32;
/// The words of an entry in the table of common clusters, of which all but three hold its key.
pub const ENTRY_WORDS: usize = 16;
pub const KEY_FACTOR: u32 = 0x9E37_79B1;
/// The bits of a key's hash that choose its entry in the table of common clusters.
pub const COMMON_BITS: u32 = 10;

/// The rows of a cluster, with the first column in the lowest bit.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key<'a>(&'a [u32]);

impl Key<'_> {
    /// Gives `with` the rows as an arena has them.
    #[inline]
    pub fn with_rows<T>(self, with: impl FnOnce(&[u64]) -> T) -> T {
        with(&SmallVec::<[u64; MAX_CLUSTER_ROWS]>::from_iter(self.0.iter().map(|&row| row.into())))
    }
}

/// The table of common clusters, as `count_cluster` in the shader reads it.
pub struct CommonClusterTable(Vec<[u32; ENTRY_WORDS]>);

impl Default for CommonClusterTable {
    fn default() -> Self {
        Self(vec![[0; ENTRY_WORDS]; 1 << COMMON_BITS])
    }
}

impl CommonClusterTable {
    /// Adds a cluster that stays in its place with a period of 1 or 2, unless it is too tall or its entry is taken.
    pub fn add(&mut self, Key(key): Key, counter: usize, objects: usize) {
        let mixed =
            key.iter().fold(0_u32, |sum, &word| sum.wrapping_add(word).wrapping_mul(KEY_FACTOR));
        let (head, rows) = self.0[(mixed >> (32 - COMMON_BITS)) as usize].split_at_mut(3);
        if head[0] == 0 && key.len() <= rows.len() {
            head.copy_from_slice(&[key.len(), counter, objects].map(|number| number as u32));
            rows[..key.len()].copy_from_slice(key);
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
    all_leftovers: &'a [u32],
    last_leftover: u32,
}

/// A cluster that the GPU has not counted.
pub struct Leftover<'a> {
    pub key: Key<'a>,
    /// Where the corner of its cells was, and when.
    pub corner: Point,
    pub generation: u64,
    /// There is one if it was taken off the slot before the census.
    pub fence: Option<Fence>,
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
            all_leftovers: leftovers,
            last_leftover,
        })
    }
}

impl<'a> Surveyed<'a> {
    pub fn leftovers(&self) -> impl Iterator<Item = Leftover<'a>> + use<'a> {
        let (words, mut link) = (self.all_leftovers, self.last_leftover);
        let next = move || {
            let record = words.get(link.checked_sub(1)? as usize..)?;
            let (&[earlier, corner, numbers], rest) = record.split_first_chunk()?;
            link = earlier;
            Some(Leftover {
                key: Key(rest.get(..(numbers >> 24) as usize)?),
                corner: Point::new((corner & 0xFFFF).into(), (corner >> 16).into()),
                generation: (numbers & 0xFFFF).into(),
                fence: (numbers >> 16 & 0xFF).checked_sub(1).map(|ring| Fence { ring }),
            })
        };
        // The limit keeps a faulty driver from making the chain a loop.
        std::iter::from_fn(next).take(words.len())
    }
}
