//! The nodes of quadtrees, each stored once.
//!
//! All nodes lie in one array of 32-byte *units*, and a node's id is the index of its first unit. A
//! branch takes one unit. A leaf takes one, followed by those that hold its words. The *cap*
//! is the most memory that the store may take.

use super::index::{Index, hash_of};
use super::leaves::LeafForm;
use super::node::{EMPTY, Id, Node, Quad, UNKNOWN};
use crate::error::{Cause, Error, Result};
use crate::runtime::memory::{self, MemoryWatch};
use crate::runtime::{IN_A_BROWSER, beyond_plain_life};
use bytemuck::Zeroable;
use rayon::prelude::*;

pub(super) const WORDS_PER_UNIT: usize = size_of::<Node>() / size_of::<u32>();
/// The memory for a unit, with its share of the index at the peak, while the index is growing.
const BYTES_PER_UNIT: u64 = 50;
const MAX_UNITS: u64 = 1 << 31;
const LEAF_CHILDREN: Quad = [UNKNOWN; 4];

pub struct Store {
    pub(super) units: Vec<Node>,
    pub(super) index: Index,
    planes: usize,
    form: LeafForm,
    /// The units that hold the words of a leaf.
    pub(super) units_of_words: usize,
    max_units: usize,
    growth: MemoryWatch,
}

impl Store {
    /// A store with no cap but the machine's memory.
    pub fn new(planes: usize) -> Self {
        Self::within(u64::MAX, planes, LeafForm::Large)
    }

    /// A store with a cap of `bytes`.
    pub fn within(bytes: u64, planes: usize, form: LeafForm) -> Self {
        let max_units = (bytes / BYTES_PER_UNIT).min(MAX_UNITS) as usize;
        let units_of_words = form.words(planes) / WORDS_PER_UNIT;
        let units = vec![Node::zeroed(); 1 + units_of_words];
        Self {
            units,
            index: Index::new(max_units),
            planes,
            form,
            units_of_words,
            max_units,
            growth: MemoryWatch::default(),
        }
    }

    pub fn clear(&mut self) {
        *self = Self::within(Self::bytes_of(self.max_units), self.planes, self.form);
    }

    /// Lowers the cap, so that it also covers so many bytes that the caller keeps for each unit.
    pub fn leave_room_per_unit(&mut self, bytes: usize) {
        self.max_units =
            (Self::bytes_of(self.max_units) / (BYTES_PER_UNIT + bytes as u64)) as usize;
    }

    pub fn planes(&self) -> usize {
        self.planes
    }

    pub fn form(&self) -> LeafForm {
        if self.form != LeafForm::Large {
            beyond_plain_life();
        }
        self.form
    }

    pub fn units(&self) -> usize {
        self.units.len()
    }

    /// The most memory that the present nodes can take.
    pub fn bytes(&self) -> u64 {
        Self::bytes_of(self.units.len())
    }

    pub(super) fn bytes_of(units: usize) -> u64 {
        units as u64 * BYTES_PER_UNIT
    }

    /// Whether this many units would fill more than so many eighths of the cap.
    pub(super) fn would_fill(&self, units: usize, eighths: usize) -> bool {
        units > self.max_units / 8 * eighths
    }

    pub fn is_half_full(&self) -> bool {
        self.would_fill(self.units.len(), 4)
    }

    /// The units that can be added within the cap.
    pub(super) fn room(&self) -> usize {
        self.max_units.saturating_sub(self.units.len())
    }

    /// Fails if the store is over its cap. Adding a node does not check that, so callers must call
    /// this after every few nodes.
    #[inline]
    pub fn check_room(&mut self) -> Result<()> {
        if self.units.len() > self.max_units {
            return Err(self.overflow());
        }
        self.growth.allow(self.bytes().into(), "the quadtree")
    }

    #[cold]
    pub(super) fn overflow(&self) -> Error {
        let cap = memory::describe(Self::bytes_of(self.max_units).into());
        let message =
            format_args!("the pattern needs more than the {cap} that its quadtree may take");
        Error::new(Cause::QuadtreeMemory, message)
    }

    #[inline(always)]
    pub(super) fn node_mut(&mut self, id: Id) -> &mut Node {
        &mut self.units[id as usize]
    }

    #[inline(always)]
    pub fn children(&self, id: Id) -> Quad {
        self.units[id as usize].children
    }

    #[inline(always)]
    pub fn leaf(&self, id: Id) -> &[u32] {
        bytemuck::cast_slice(&self.units[id as usize + 1..][..self.units_of_words])
    }

    /// The id of the first node that is not empty. The units before it are those of the empty leaf.
    pub(super) fn first_id(&self) -> Id {
        (1 + self.units_of_words) as Id
    }

    pub(super) fn units_of(&self, id: Id) -> usize {
        1 + usize::from(self.units[id as usize].is_leaf()) * self.units_of_words
    }

    pub(super) fn hash(&self, id: Id) -> u32 {
        match &self.units[id as usize] {
            node if node.is_leaf() => hash_of(self.leaf(id)),
            node => hash_of(&node.children),
        }
    }

    /// The branch with these children, which is added unless the store has it.
    #[inline(always)]
    pub fn join(&mut self, children: Quad) -> Id {
        if children == [EMPTY; 4] {
            return EMPTY;
        }
        let hash = hash_of(&children);
        self.index.find(hash, |id| self.children(id) == children).unwrap_or_else(|slot| {
            let id = self.push(Node::new(children));
            self.index.insert(slot, hash, id);
            id
        })
    }

    /// The leaf with these words.
    #[inline]
    pub fn add_leaf(&mut self, words: &[u32]) -> Id {
        if words.iter().fold(0, |all, row| all | row) == 0 {
            return EMPTY;
        }
        let hash = hash_of(words);
        let is_same = |id| self.units[id as usize].is_leaf() && self.leaf(id) == words;
        self.index.find(hash, is_same).unwrap_or_else(|slot| {
            let id = self.push(Node::new(LEAF_CHILDREN));
            for &words in words.as_chunks::<WORDS_PER_UNIT>().0 {
                self.push(bytemuck::cast(words));
            }
            self.index.insert(slot, hash, id);
            id
        })
    }

    #[inline(always)]
    fn push(&mut self, unit: Node) -> Id {
        if self.units.len() == self.units.capacity() {
            self.reallocate(1, false);
        }
        self.units.push(unit);
        (self.units.len() - 1) as Id
    }

    /// A blank unit reads as a branch that nothing refers to.
    pub(super) fn add_blank_units(&mut self, count: usize, is_parallel: bool) {
        if self.units.len() + count > self.units.capacity() {
            self.reallocate(count, is_parallel);
        }
        // Most of the time goes in the system's clearing of fresh pages, which threads can share.
        match is_parallel && !IN_A_BROWSER {
            true => self.units.par_extend(rayon::iter::repeat_n(Node::zeroed(), count)),
            false => self.units.resize(self.units.len() + count, Node::zeroed()),
        }
    }

    /// Moves the units to a larger array. The last move comes so early that the old and the new
    /// array together stay within the cap.
    #[cold]
    fn reallocate(&mut self, more: usize, is_parallel: bool) {
        /// Room beyond the cap, for the units that are added between two calls of `check_room`. It takes
        /// no memory until it is used.
        const SLACK: usize = 1 << 18;
        let (needed, most) = (self.units.len() + more, self.max_units);
        // Outside a browser, the room that is not used yet costs nothing, and each move costs fresh pages. So
        // there the array is moved only at 1 MiB and at 32 MiB on its way to 1 GiB.
        let bits = if IN_A_BROWSER || needed >= 1 << 25 { 2 } else { 5 };
        let roomy = 1_usize << (needed.ilog2() + 1).next_multiple_of(bits).min(usize::BITS - 1);
        let capacity = if roomy > most / 2 { most.max(needed) + SLACK } else { roomy };
        let mut units = memory::for_random_access(capacity);
        match is_parallel {
            true => units.par_extend(&self.units),
            false => units.extend_from_slice(&self.units),
        }
        self.units = units;
    }
}
