//! Finding a node by its content, in a hash table with open addressing.
//!
//! A slot holds a node's hash beside its id, so a search reads hardly any other node, and growing
//! reads none. Unlike a standard table, this one can prefetch a slot, and its size need not be a
//! power of two, so it can use all of the store's cap.

use super::node::{EMPTY, Id};
use crate::runtime::memory::{self, prefetch};

const FEWEST_SLOTS: usize = 64;

pub struct Index {
    slots: Vec<u64>,
    entries: usize,
    most_slots: usize,
}

/// Hashes words, whose number must be a multiple of four.
#[inline(always)]
pub fn hash_of(words: &[u32]) -> u32 {
    const KEYS: [u64; 2] = [0x9E37_79B9_7F4A_7C15, 0xD1B5_4A32_D192_ED03];
    let (mut hash, mut keys) = (0_u64, KEYS);
    for &[a, b, c, d] in words.as_chunks().0 {
        let left = (u64::from(a) | u64::from(b) << 32) ^ keys[0];
        let right = (u64::from(c) | u64::from(d) << 32) ^ keys[1];
        let product = u128::from(left) * u128::from(right);
        hash = hash.wrapping_add(product as u64 ^ (product >> 64) as u64);
        keys = [keys[0].wrapping_mul(KEYS[1]), keys[1].wrapping_mul(KEYS[0])];
    }
    (hash.wrapping_mul(KEYS[0]) >> 32) as u32
}

impl Index {
    pub fn new(most_entries: usize) -> Self {
        Self { slots: vec![0; FEWEST_SLOTS], entries: 0, most_slots: most_entries / 2 * 3 }
    }

    pub fn clear(&mut self) {
        self.slots.fill(0);
        self.entries = 0;
    }

    #[inline(always)]
    fn first_slot(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.slots.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    pub fn prefetch(&self, hash: u32) {
        prefetch(&self.slots, self.first_slot(hash));
    }

    /// Returns the node's id, or else the free slot in which it belongs.
    #[inline(always)]
    pub fn find(&self, hash: u32, is_wanted: impl Fn(Id) -> bool) -> Result<Id, usize> {
        let mut slot = self.first_slot(hash);
        loop {
            let Some(&entry) = self.slots.get(slot) else {
                slot = 0;
                continue;
            };
            if entry as Id == EMPTY {
                return Err(slot);
            }
            if (entry >> 32) as u32 == hash && is_wanted(entry as Id) {
                return Ok(entry as Id);
            }
            slot += 1;
        }
    }

    #[inline(always)]
    pub fn insert(&mut self, slot: usize, hash: u32, id: Id) {
        self.slots[slot] = u64::from(hash) << 32 | u64::from(id);
        self.entries += 1;
        let (entries, slots) = (self.entries, self.slots.len());
        if 2 * entries > slots && (slots < self.most_slots || 8 * entries > 7 * slots) {
            self.grow();
        }
    }

    /// Inserts a node that is known to be absent.
    #[inline]
    pub fn add(&mut self, hash: u32, id: Id) {
        if let Err(slot) = self.find(hash, |_| false) {
            self.insert(slot, hash, id);
        }
    }

    #[cold]
    fn grow(&mut self) {
        let old = self.slots.len();
        let is_last = old < self.most_slots && 4 * old > self.most_slots;
        let length = if is_last { self.most_slots } else { 2 * old };
        let mut slots = memory::for_random_access(length);
        slots.resize(length, 0);
        self.entries = 0;
        for entry in std::mem::replace(&mut self.slots, slots) {
            if entry as Id != EMPTY {
                self.add((entry >> 32) as u32, entry as Id);
            }
        }
    }
}
