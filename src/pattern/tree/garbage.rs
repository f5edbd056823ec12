//! Mark-and-compact garbage collection. The nodes that are kept slide down the array, and get new
//! ids.

use super::node::{EMPTY, Id, Node, UNKNOWN};
use super::store::Store;
use crate::error::Result;

/// What a collection keeps besides the roots' own trees, from the most to the least.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Keep {
    UsedNodesAndFutures,
    Futures,
    Nothing,
}

/// A bit for each unit, which is set if the unit is kept.
struct Marks {
    words: Vec<u64>,
    count: usize,
}

impl Marks {
    fn has(&self, id: Id) -> bool {
        self.words[id as usize / 64] >> (id % 64) & 1 == 1
    }

    fn add(&mut self, id: Id, units: usize) {
        (id as usize..id as usize + units)
            .for_each(|unit| self.words[unit / 64] |= 1 << (unit % 64));
        self.count += units;
    }

    /// Returns a function from a kept node's old id to its new one, which is the number of marks
    /// before it.
    fn renumbering(&self) -> impl Fn(Id) -> Id {
        let mut total = 0;
        let before = |word: &u64| {
            total += word.count_ones();
            total - word.count_ones()
        };
        let before: Vec<_> = self.words.iter().map(before).collect();
        move |id| {
            let word = id as usize / 64;
            before[word] + (self.words[word] & ((1 << (id % 64)) - 1)).count_ones()
        }
    }
}

impl Store {
    /// Keeps the roots' trees, and as much of what is known about their futures as leaves half of the
    /// cap free. It renumbers the roots, and fails if they alone leave no room to work.
    pub fn collect(&mut self, roots: &mut [&mut Id]) -> Result<()> {
        let ids: Vec<_> = roots.iter().map(|root| **root).collect();
        let marks = [Keep::UsedNodesAndFutures, Keep::Futures]
            .into_iter()
            .map(|keep| self.mark(&ids, keep))
            .find(|marks| !self.would_fill(marks.count, 4))
            .unwrap_or_else(|| self.mark(&ids, Keep::Nothing));
        let new_id = marks.renumbering();
        roots.iter_mut().for_each(|root| **root = new_id(**root));

        self.index.clear();
        let (mut from, mut to) = (self.first_id(), self.first_id());
        while (from as usize) < self.units.len() {
            let units = self.units_of(from);
            if marks.has(from) {
                self.units.copy_within(from as usize..from as usize + units, to as usize);
                let node = self.node_mut(to);
                if !node.is_leaf() {
                    let is_kept = |future| future != UNKNOWN && marks.has(future);
                    node.children =
                        node.children.map(|id| if id == UNKNOWN { id } else { new_id(id) });
                    node.futures =
                        node.futures.map(|id| if is_kept(id) { new_id(id) } else { UNKNOWN });
                    node.was_used = 0;
                }
                self.index.add(self.hash(to), to);
                to += units as Id;
            }
            from += units as Id;
        }
        self.units.truncate(to as usize);
        if self.would_fill(marks.count, 7) { Err(self.overflow()) } else { self.check_room() }
    }

    /// The memory that a copy of this node's tree would take.
    #[cfg(any(test, feature = "app"))]
    pub fn bytes_under(&self, id: Id) -> u64 {
        Self::bytes_of(self.mark(&[id], Keep::Nothing).count)
    }

    pub fn erase_tags(&mut self) {
        self.change_each(|node| node.tag = 0);
    }

    pub fn forget_futures(&mut self) {
        self.change_each(|node| node.futures = [UNKNOWN; 2]);
    }

    fn change_each(&mut self, change: impl Fn(&mut Node)) {
        let mut id = self.first_id();
        while (id as usize) < self.units.len() {
            change(self.node_mut(id));
            id += self.units_of(id) as Id;
        }
    }

    fn ids(&self) -> impl Iterator<Item = Id> {
        let after =
            |&id: &Id| ((id as usize) < self.units.len()).then(|| id + self.units_of(id) as Id);
        std::iter::successors(Some(self.first_id()), after)
            .take_while(|&id| (id as usize) < self.units.len())
    }

    /// Marks what is to be kept. Unless that is the bare trees, it stops early once half of the cap
    /// is marked, since `collect` will then keep less.
    fn mark(&self, roots: &[Id], keep: Keep) -> Marks {
        let mut marks = Marks { words: vec![0; self.units.len().div_ceil(64)], count: 0 };
        marks.add(EMPTY, self.first_id() as usize);
        let used = (keep == Keep::UsedNodesAndFutures)
            .then(|| self.ids().filter(|&id| self.units[id as usize].was_used != 0));
        let mut stack = Vec::new();
        for root in roots.iter().copied().chain(used.into_iter().flatten()) {
            stack.push(root);
            while let Some(id) = stack.pop() {
                if id == UNKNOWN || marks.has(id) {
                    continue;
                }
                marks.add(id, self.units_of(id));
                stack.extend(self.children(id));
                if keep != Keep::Nothing {
                    stack.extend(self.units[id as usize].futures);
                    if self.would_fill(marks.count, 4) {
                        return marks;
                    }
                }
            }
        }
        marks
    }
}
