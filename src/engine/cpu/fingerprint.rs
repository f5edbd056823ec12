//! A hash of the board. It is a sum with a term for each slab, so only the slabs that have changed
//! are read again.

use super::store::Store;
use crate::pattern::hash::{GOLDEN, mix};
use crate::runtime::IN_A_BROWSER;
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

/// The hash takes no memory or time until it is first asked for.
#[derive(Default)]
pub struct Fingerprint {
    /// The term of each slab, unless it is in `stale`.
    terms: Vec<Option<u64>>,
    stale: Vec<usize>,
    sum: u64,
}

impl Fingerprint {
    pub fn slab_has_changed(&mut self, slab: usize) {
        if let Some(term) = self.terms.get_mut(slab).and_then(Option::take) {
            self.sum = self.sum.wrapping_sub(term);
            self.stale.push(slab);
        }
    }

    pub fn of(&mut self, store: &Store, level: Level) -> u64 {
        if self.terms.is_empty() {
            self.terms.resize(store.current.len(), None);
            self.stale.extend(0..store.current.len());
        }
        let term = |&slab: &usize| dispatch!(level, _ => term(store, slab));
        let terms: Vec<_> = if IN_A_BROWSER {
            self.stale.iter().map(term).collect()
        } else {
            self.stale.par_iter().with_min_len(16).map(term).collect()
        };
        for (slab, term) in self.stale.drain(..).zip(terms) {
            self.terms[slab] = Some(term);
            self.sum = self.sum.wrapping_add(term);
        }
        self.sum
    }
}

/// Dead cells add nothing, so an empty slab has the same term as a vacant one.
#[inline(always)]
fn term(store: &Store, slab: usize) -> u64 {
    let (slot, mut sums) = (&store.current[slab], [0_u32; 2]);
    for plane in (0..store.planes).filter(|_| !slot.is_vacant()) {
        let words: &[u32] = bytemuck::cast_slice(slot.plane(plane).0.as_flattened());
        let mut key = mix((slab * store.planes + plane) as u32);
        for &word in words {
            key = key.wrapping_add(GOLDEN);
            let mixed = if word == 0 { 0 } else { mix(mix(word) ^ key) };
            sums = [
                sums[0].wrapping_add(mixed),
                sums[1].wrapping_add(mixed.wrapping_mul(mixed | 1) ^ word),
            ];
        }
    }
    bytemuck::cast(sums)
}
