//! Finding a node by its content, in a hash table with open addressing.
//!
//! A slot holds a node's hash beside its id, so a search reads hardly any other node, and growing
//! reads none. Unlike a standard table, this one can prefetch a slot, and its size need not be a
//! power of two, so it can use all of the store's cap.

use super::atomics::as_atomics;
use super::node::{EMPTY, Id};
use crate::runtime::{IN_A_BROWSER, memory};
use rayon::prelude::*;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const MIN_SLOTS: usize = 64;

pub struct Index {
    pub(super) slots: Vec<u64>,
    pub(super) entries: usize,
    max_slots: usize,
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

#[inline(always)]
pub fn first_slot(hash: u32, slots: usize) -> usize {
    ((u64::from(hash) * slots as u64) >> 32) as usize
}

#[inline(always)]
pub fn entry_of(hash: u32, id: Id) -> u64 {
    u64::from(hash) << 32 | u64::from(id)
}

impl Index {
    pub fn new(max_entries: usize) -> Self {
        Self { slots: vec![0; MIN_SLOTS], entries: 0, max_slots: max_entries / 2 * 3 }
    }

    pub fn clear(&mut self) {
        self.slots.fill(0);
        self.entries = 0;
    }

    /// Returns the node's id, or else the free slot in which it belongs.
    #[inline(always)]
    pub fn find(&self, hash: u32, is_wanted: impl Fn(Id) -> bool) -> Result<Id, usize> {
        let mut slot = first_slot(hash, self.slots.len());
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
        self.slots[slot] = entry_of(hash, id);
        self.entries += 1;
        self.reserve(0, false);
    }

    /// Grows the table until it has room for this many more entries.
    #[inline(always)]
    pub fn reserve(&mut self, more: usize, is_parallel: bool) {
        while (2 * self.entries > self.slots.len() && self.slots.len() < self.max_slots)
            || 8 * (self.entries + more) > 7 * self.slots.len()
        {
            self.grow(is_parallel);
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
    fn grow(&mut self, is_parallel: bool) {
        let old = self.slots.len();
        let is_last = old < self.max_slots && 4 * old > self.max_slots;
        let length = if is_last { self.max_slots } else { 2 * old };
        let mut slots = memory::for_random_access(length);
        if is_parallel && !IN_A_BROWSER {
            slots.par_extend(rayon::iter::repeat_n(0, length));
            let new = as_atomics(&mut slots);
            self.slots.par_iter().filter(|&&entry| entry as Id != EMPTY).for_each(|&entry| {
                let first = first_slot((entry >> 32) as u32, length);
                let is_placed = |slot: &AtomicU64| {
                    slot.load(Relaxed) == 0
                        && slot.compare_exchange(0, entry, Relaxed, Relaxed).is_ok()
                };
                new[first..].iter().chain(new).any(is_placed);
            });
            self.slots = slots;
            return;
        }
        slots.resize(length, 0);
        self.entries = 0;
        for entry in std::mem::replace(&mut self.slots, slots) {
            if entry as Id != EMPTY {
                self.add((entry >> 32) as u32, entry as Id);
            }
        }
    }
}
