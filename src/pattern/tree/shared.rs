//! A store that several threads add to at once, without locks.
//!
//! The store is shared for a *batch*: a fixed amount of room for new nodes. Its arrays neither move nor
//! grow during a batch, and every word of them is then an atomic. Each thread has a [`Writer`], which takes
//! room in *chunks*. A node is written first, and then *published* by putting its id into the index. If
//! another thread has published an equal node meanwhile, that one is used, and the next garbage
//! collection drops the other, along with the unused ends of the chunks.
//!
//! An id reaches another thread only through the index or through a node's future. Both are written with
//! `Release` and read with `Acquire`, so whoever knows an id also sees the node's content.

use super::atomics::{Unit, as_atomics};
use super::index::{entry_of, first_slot, hash_of};
use super::node::{EMPTY, Id, Node, Quad, UNKNOWN};
use super::store::{Store, WORDS_PER_UNIT};
use crate::runtime::memory::prefetch;
use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

const LARGEST_CHUNK: usize = 256;
/// A writer may add this many nodes after it has become full, so that it can finish what it is doing.
const SPARE_NODES: usize = 32;

const FUTURES: usize = std::mem::offset_of!(Node, futures) / 4;
const TAG: usize = std::mem::offset_of!(Node, tag) / 4;
const WAS_USED: usize = std::mem::offset_of!(Node, was_used) / 4;
/// The values of `was_used` besides 0.
const USED: u32 = 1;
const CLAIMED: u32 = 2;

pub struct SharedStore<'a> {
    units: &'a [Unit],
    slots: &'a [AtomicU64],
    chunk: usize,
    /// The first unit that is in no chunk yet, and the one at which the batch is full.
    next_unit: AtomicUsize,
    limit: usize,
    new_entries: AtomicUsize,
    is_contended: bool,
}

impl Store {
    /// Shares the store for a batch of up to `units` new units, or as many as its cap allows. At most
    /// `writers` writers may be made. If that is more than one, the current rayon pool prepares the room.
    pub fn share<T>(
        &mut self,
        units: usize,
        writers: usize,
        work: impl FnOnce(&SharedStore) -> T,
    ) -> T {
        let (used, units_of_words) = (self.units.len(), self.units_of_words);
        let room = units.min(self.room());
        let chunk = (room / writers / 4).clamp(1, LARGEST_CHUNK);
        // A chunk's unused end is smaller than the node that did not fit in it.
        let spare_units = chunk + 2 * (SPARE_NODES + 1) * (1 + units_of_words);
        self.index.reserve(room + writers * (chunk + SPARE_NODES + 1), writers > 1);
        self.add_blank_units(room + writers * (chunk + spare_units), writers > 1);
        let (units, slots) = (as_atomics(&mut self.units), as_atomics(&mut self.index.slots));
        let (next_unit, new_entries) = (used.into(), 0.into());
        let (limit, is_contended) = (used + room, writers > 1);
        let shared =
            SharedStore { units, slots, chunk, next_unit, limit, new_entries, is_contended };
        let outcome = work(&shared);
        let (used, new_entries) = (shared.next_unit.into_inner(), shared.new_entries.into_inner());
        self.units.truncate(used);
        self.index.entries += new_entries;
        outcome
    }
}

impl SharedStore<'_> {
    /// Every id of this batch is less than this.
    pub fn id_limit(&self) -> usize {
        self.units.len()
    }

    pub fn writer(&self) -> Writer<'_> {
        let Self { units, slots, is_contended, .. } = *self;
        Writer {
            shared: self,
            units,
            slots,
            is_contended,
            free: 0..0,
            new_entries: 0,
            is_full: false,
        }
    }
}

/// One thread's access to a shared store.
pub struct Writer<'a> {
    shared: &'a SharedStore<'a>,
    units: &'a [Unit],
    slots: &'a [AtomicU64],
    is_contended: bool,
    /// What is left of its chunk.
    free: Range<usize>,
    new_entries: usize,
    /// Whether the batch has run out of room. No more than `SPARE_NODES` may then be added.
    pub is_full: bool,
}

impl Writer<'_> {
    #[inline(always)]
    pub fn children(&self, id: Id) -> Quad {
        let unit = &self.units[id as usize];
        [unit[0].load(Relaxed), unit[1].load(Relaxed), unit[2].load(Relaxed), unit[3].load(Relaxed)]
    }

    #[inline(always)]
    pub fn children_of_each(&self, [nw, ne, sw, se]: Quad) -> [Quad; 4] {
        [self.children(nw), self.children(ne), self.children(sw), self.children(se)]
    }

    /// `N` of a leaf's words, from the one at `first`.
    #[inline(always)]
    pub fn words<const N: usize>(&self, leaf: Id, first: usize) -> [u32; N] {
        let words = &self.units[leaf as usize + 1..].as_flattened()[first..][..N];
        std::array::from_fn(|index| words[index].load(Relaxed))
    }

    /// Returns one of a node's futures, and notes that it has been asked for. The second future counts
    /// only if it has this tag.
    #[inline(always)]
    pub fn future(&self, id: Id, which: usize, tag: u32) -> Id {
        // The empty node's futures are zeros, which are its own id.
        let unit = &self.units[id as usize];
        let is_valid = which == 0 || (unit[TAG].load(Acquire) == tag) | (id == EMPTY);
        let future = select_unpredictable(is_valid, unit[FUTURES + which].load(Acquire), UNKNOWN);
        // Writing only once spares the other threads' copies of the cache line.
        if (future != UNKNOWN) & (unit[WAS_USED].load(Relaxed) == 0) {
            unit[WAS_USED].store(USED, Relaxed);
        }
        future
    }

    /// Sets a future, and ends any claim. All writers of a batch must agree on each node's tag.
    #[inline(always)]
    pub fn set_future(&self, id: Id, which: usize, tag: u32, future: Id) {
        let unit = &self.units[id as usize];
        unit[FUTURES + which].store(future, Release);
        if which == 1 {
            unit[TAG].store(tag, Release);
        }
        unit[WAS_USED].store(USED, Relaxed);
    }

    /// Notes that this thread is about to find a node's future, unless another has said so. This is only a
    /// hint: two threads that both go ahead find the same future.
    #[inline(always)]
    pub fn claim(&self, id: Id) -> bool {
        let word = &self.units[id as usize][WAS_USED];
        if self.is_contended && word.load(Relaxed) == CLAIMED {
            return false;
        }
        word.store(CLAIMED, Relaxed);
        true
    }

    /// The branches with these children. It prefetches first, so that the cache misses overlap.
    #[inline(always)]
    pub fn join_all<const N: usize>(&mut self, quads: [Quad; N]) -> [Id; N] {
        let mut ids = [EMPTY; N];
        for (hash, quad) in ids.iter_mut().zip(&quads) {
            *hash = hash_of(quad);
            prefetch(self.slots, first_slot(*hash, self.slots.len()));
        }
        for (id, quad) in ids.iter_mut().zip(quads) {
            *id = match quad {
                [EMPTY, EMPTY, EMPTY, EMPTY] => EMPTY,
                _ => self.find_or_add(*id, |it, id| it.children(id) == quad, quad, &[]),
            };
        }
        ids
    }

    #[inline(always)]
    pub fn join(&mut self, children: Quad) -> Id {
        self.join_all([children])[0]
    }

    /// The leaf with these words.
    #[inline(always)]
    pub fn add_leaf(&mut self, words: &[u32]) -> Id {
        if words.iter().fold(0, |all, row| all | row) == 0 {
            return EMPTY;
        }
        let is_same = |it: &Self, id| {
            let theirs =
                it.units[id as usize + 1..].as_flattened().iter().map(|word| word.load(Relaxed));
            it.children(id)[0] == UNKNOWN
                && theirs.zip(words).fold(0, |differences, (a, b)| differences | a ^ b) == 0
        };
        self.find_or_add(hash_of(words), is_same, [UNKNOWN; 4], words)
    }

    #[inline(always)]
    fn find_or_add(
        &mut self,
        hash: u32,
        is_wanted: impl Fn(&Self, Id) -> bool,
        children: Quad,
        cells: &[u32],
    ) -> Id {
        let (mut slot, mut own) = (first_slot(hash, self.slots.len()), None);
        loop {
            let Some(place) = self.slots.get(slot) else {
                slot = 0;
                continue;
            };
            let mut entry = place.load(Acquire);
            if entry as Id == EMPTY {
                let id = own.unwrap_or_else(|| self.write(children, cells));
                own = Some(id);
                // A lone thread does without the atomic exchange, which would stall its other cache misses.
                let published = match self.is_contended {
                    true => {
                        place.compare_exchange(entry, entry_of(hash, id), AcqRel, Acquire).map(drop)
                    }
                    false => {
                        place.store(entry_of(hash, id), Release);
                        Ok(())
                    }
                };
                let Err(theirs) = published else {
                    self.new_entries += 1;
                    return id;
                };
                entry = theirs;
            }
            if (entry >> 32) as u32 == hash && is_wanted(self, entry as Id) {
                return entry as Id;
            }
            slot += 1;
        }
    }

    /// Writes a node that nobody knows of yet.
    #[inline(always)]
    fn write(&mut self, children: Quad, cells: &[u32]) -> Id {
        let count = 1 + cells.len() / WORDS_PER_UNIT;
        if self.free.len() < count {
            self.take_a_chunk(count);
        }
        let (id, node) = (self.free.start, bytemuck::cast::<_, [u32; 8]>(Node::new(children)));
        self.free.start += count;
        let (own, others) = self.units[id..][..count].as_flattened().split_at(node.len());
        own.iter().zip(node).for_each(|(word, value)| word.store(value, Relaxed));
        others.iter().zip(cells).for_each(|(word, &value)| word.store(value, Relaxed));
        id as Id
    }

    #[cold]
    fn take_a_chunk(&mut self, least: usize) {
        let length = self.shared.chunk.max(least);
        let start = self.shared.next_unit.fetch_add(length, Relaxed);
        self.free = start..start + length;
        self.is_full |= self.free.end > self.shared.limit;
    }
}

impl Drop for Writer<'_> {
    fn drop(&mut self) {
        self.shared.new_entries.fetch_add(self.new_entries, Relaxed);
        // The rest of the last chunk goes back, unless another chunk lies behind it.
        _ = self.shared.next_unit.compare_exchange(
            self.free.end,
            self.free.start,
            Relaxed,
            Relaxed,
        );
    }
}

/// Under Miri, this also runs with weak memory and a check for undefined behaviour.
#[test]
fn racing_writers_agree_on_every_id_and_see_what_they_are_handed() {
    const ROUNDS: u32 = 40;
    let mut store = Store::new(1);
    let mailbox = store.add_leaf(&[u32::MAX; 32]);
    let mailbox = store.join([mailbox; 4]);
    let race = |shared: &SharedStore| {
        let mut writer = shared.writer();
        let round = |round: u32| {
            let handed = writer.future(mailbox, 1, 7);
            if handed != UNKNOWN {
                let cells = writer.words(writer.children(handed)[3], 0);
                assert!(cells[0] != 0 && cells == [cells[0]; 32]);
            }
            let leaf = writer.add_leaf(&[round; 32]);
            let branch = writer.join([leaf; 4]);
            writer.set_future(mailbox, 1, 7, branch);
            branch
        };
        (1..=ROUNDS).map(round).collect::<Vec<_>>()
    };
    let ids = store.share(2000, 3, |shared| {
        std::thread::scope(|scope| {
            [(); 3].map(|()| scope.spawn(|| race(shared))).map(|it| it.join().unwrap())
        })
    });
    for (round, &id) in (1..).zip(&ids[0]) {
        let leaf = store.add_leaf(&[round; 32]);
        assert_eq!(store.join([leaf; 4]), id);
    }
    assert_eq!(
        (&ids[1], &ids[2], store.index.entries),
        (&ids[0], &ids[0], 2 + 2 * ROUNDS as usize)
    );
}
