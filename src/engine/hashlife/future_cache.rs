//! A cache from four numbered squares to the number of their future.
//!
//! Looking up is nearly all waiting for memory. Unlike a hash map, this finds a key in one cache line, which
//! can be fetched ahead of time. The price is that a full line forgets its oldest entry.

use crate::runtime::memory::{for_random_access, prefetch};

/// A key of four zeros marks an unused entry, and its future is 0.
pub type Key = [u32; 4];

const MIN_LINES: usize = 64;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct CacheLine {
    keys: [Key; 3],
    futures: [u32; 3],
}

#[derive(Clone)]
pub struct FutureCache {
    lines: Vec<CacheLine>,
    inserted: usize,
}

impl Default for FutureCache {
    fn default() -> Self {
        Self { lines: vec![CacheLine::default(); MIN_LINES], inserted: 0 }
    }
}

impl FutureCache {
    #[inline(always)]
    fn place_of(&self, key: Key) -> usize {
        let [low, high]: [u64; 2] = bytemuck::cast(key);
        let mixed = low.wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29) ^ high;
        (mixed.wrapping_mul(0xD6E8_FEB8_6659_FD93) >> 40) as usize & (self.lines.len() - 1)
    }

    #[inline(always)]
    pub fn prefetch(&self, key: Key) {
        prefetch(&self.lines, self.place_of(key));
    }

    #[inline(always)]
    pub fn get(&self, key: Key) -> Option<u32> {
        let line = &self.lines[self.place_of(key)];
        // Which entry matches is hard to predict, so all are compared.
        let matches = (0..3).map(|at| u32::from(line.keys[at] == key) << at).sum::<u32>();
        line.futures.get(matches.trailing_zeros() as usize).copied()
    }

    pub fn insert(&mut self, key: Key, future: u32) {
        if self.inserted > self.lines.len() * 3 / 2 {
            let mut lines = for_random_access(2 * self.lines.len());
            lines.resize(2 * self.lines.len(), CacheLine::default());
            for line in std::mem::replace(self, Self { lines, inserted: 0 }).lines {
                let entries = line.keys.into_iter().zip(line.futures).rev();
                entries
                    .filter(|&(key, _)| key != [0; 4])
                    .for_each(|(key, future)| self.insert(key, future));
            }
        }
        let place = self.place_of(key);
        let CacheLine { keys, futures } = &mut self.lines[place];
        (*keys, *futures) = ([key, keys[0], keys[1]], [future, futures[0], futures[1]]);
        self.inserted += 1;
    }
}
