//! Turning a list of transitions, of which the first that matches wins, into a decision graph.
//!
//! A *tail* is what a transition still asks for once some cells have been read. Equal tails are stored once.
//! A node of the graph stands for the list of the tails that still match, so transitions that differ only in
//! cells that have been read lead to the same node. A transition whose neighbours may stand in any order is
//! never written out: its tail has a branch for each entry that the next cell could match.
//!
//! The number of nodes can grow exponentially with the transitions, as it does when a variable of many states is
//! bound in all rotations. If it grows too far, each run of consecutive transitions gets a walk of its own.

use crate::error::{Error, Result};
use crate::rule::StateSet;
use crate::rule::graph::{Graph, MAX_EDGES, Offset, Reader};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

/// These bound the memory to about 200 MB, and the time to a few seconds.
const MAX_TAILS: usize = 1 << 20;
const MAX_LISTED: usize = 1 << 25;
const MAX_COMPARISONS: usize = 1 << 28;
/// Each of several walks may take this fraction of the limits on edges, listed tails and comparisons.
const WALKS_PER_LIMIT: usize = 32;
const MAX_WALKS: u32 = 64;
/// A kept list takes this many words beside its tails.
const WORDS_PER_LIST: usize = 16;

type SetId = u32;
type TailId = u32;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Tail {
    /// The states that the next cell may have, and the tail that is then left.
    branches: SmallVec<[(SetId, TailId); 2]>,
    next_state: u8,
    matches_anything: bool,
}

#[derive(Default)]
pub struct Matcher {
    states: u16,
    sets: Vec<StateSet>,
    set_ids: FxHashMap<StateSet, SetId>,
    tails: Vec<Tail>,
    tail_ids: FxHashMap<Tail, TailId>,
    unordered_tails: FxHashMap<(SmallVec<[SetId; 8]>, u8), TailId>,
    /// The sets of each transition, with the centre's first, and its next state.
    transitions: Vec<([SetId; 9], u8)>,
    /// For each tail, the number of the last list that it was put in.
    last_list: Vec<u32>,
    lists: u32,
    listed: usize,
    comparisons: usize,
    /// What the limits on the two counts above are divided by.
    share: usize,
}

/// The first set is that of all states.
const ANY: SetId = 0;

impl Matcher {
    pub fn new(states: u16) -> Self {
        let mut matcher = Self { states, ..Self::default() };
        matcher.set_id(StateSet::of((0..states).map(|state| state as u8)));
        matcher
    }

    pub fn add(&mut self, cells: impl Iterator<Item = StateSet>, next: u8) {
        let mut sets = [ANY; 9];
        sets.iter_mut().zip(cells).for_each(|(id, set)| *id = self.set_id(set));
        self.transitions.push((sets, next));
    }

    /// The order in which to read the neighbours. A cell that few transitions ask about comes early, since the
    /// graph needs a node to pass over it for each case that the cells before it have told apart.
    pub fn order(&self, neighbours: usize) -> Vec<usize> {
        let mut order: Vec<_> = (0..neighbours).collect();
        order.sort_by_cached_key(|place| {
            self.transitions.iter().filter(|(sets, _)| sets[1 + place] != ANY).count()
        });
        order
    }

    /// `cells` has the centre, and then the neighbours that `order` lists.
    pub fn into_graph(
        mut self,
        cells: Vec<Offset>,
        order: &[usize],
        in_any_order: bool,
    ) -> Result<Graph> {
        // A cell that no transition matches stays as it is.
        for state in (0..self.states).map(|state| state as u8) {
            self.add([StateSet::of([state])].into_iter(), state);
        }
        let mut start = Vec::new();
        for (sets, next) in std::mem::take(&mut self.transitions) {
            let mut neighbours: SmallVec<[_; 8]> =
                order.iter().map(|place| sets[1 + place]).collect();
            let tail = if in_any_order {
                neighbours.sort_unstable();
                self.unordered(neighbours, next)
            } else {
                let end = self.tail_id(smallvec![], next);
                neighbours
                    .into_iter()
                    .rfold(end, |tail, set| self.tail_id(smallvec![(set, tail)], next))
            };
            start.push(self.tail_id(smallvec![(sets[0], tail)], next));
            if self.tails.len() > MAX_TAILS {
                return Err(too_complex());
            }
        }
        (self.tail_ids, self.unordered_tails) = Default::default();
        self.last_list = vec![0; self.tails.len()];
        let mut graph = Graph::without_walks(self.states, cells);
        if self.put_walk_first(&mut graph, &start, 1).is_ok() {
            return Ok(graph);
        }
        // A walk leads on to a later one, so the last is built first. Its length is found by trial.
        let mut length = start.len() / 2;
        while !start.is_empty() {
            let first = start.len().saturating_sub(length);
            if length == 0 || graph.walks == MAX_WALKS {
                return Err(too_complex());
            } else if self.put_walk_first(&mut graph, &start[first..], WALKS_PER_LIMIT).is_ok() {
                start.truncate(first);
                length += length.div_ceil(2);
            } else {
                length = (start.len() - first) / 2;
            }
        }
        Ok(graph)
    }

    /// Builds a walk for these transitions, within the limits divided by `share`.
    fn put_walk_first(&mut self, graph: &mut Graph, tails: &[TailId], share: usize) -> Result<()> {
        (self.listed, self.comparisons, self.share) = (0, 0, share);
        graph.put_walk_first(self, tails.into(), MAX_EDGES / share)
    }

    fn set_id(&mut self, set: StateSet) -> SetId {
        *self.set_ids.entry(set).or_insert_with(|| {
            self.sets.push(set);
            self.sets.len() as SetId - 1
        })
    }

    fn tail_id(&mut self, branches: SmallVec<[(SetId, TailId); 2]>, next_state: u8) -> TailId {
        let is_open = |&(set, tail): &(SetId, TailId)| {
            set == ANY && self.tails[tail as usize].matches_anything
        };
        let matches_anything = branches.is_empty() || branches.iter().any(is_open);
        *self.tail_ids.entry(Tail { branches, next_state, matches_anything }).or_insert_with_key(
            |tail| {
                self.tails.push(tail.clone());
                self.tails.len() as TailId - 1
            },
        )
    }

    /// The tail that matches these sorted sets in any order.
    fn unordered(&mut self, sets: SmallVec<[SetId; 8]>, next: u8) -> TailId {
        let key = (sets, next);
        if let Some(&known) = self.unordered_tails.get(&key) {
            return known;
        }
        let (sets, mut branches) = (&key.0, SmallVec::new());
        for index in (0..sets.len()).filter(|&index| index == 0 || sets[index] != sets[index - 1]) {
            let mut others = sets.clone();
            branches.push((others.remove(index), self.unordered(others, next)));
        }
        let tail = self.tail_id(branches, next);
        *self.unordered_tails.entry(key).or_insert(tail)
    }
}

impl Reader for Matcher {
    /// The tails that still match, in the order of their transitions.
    type Summary = Box<[TailId]>;

    fn read(&mut self, tails: &Self::Summary, _: usize, state: u8) -> Self::Summary {
        self.lists += 1;
        let mut left: Vec<TailId> = Vec::new();
        for &(set, id) in tails.iter().flat_map(|&tail| &self.tails[tail as usize].branches) {
            if self.sets[set as usize].contains(state)
                && std::mem::replace(&mut self.last_list[id as usize], self.lists) != self.lists
            {
                let Tail { matches_anything, next_state, .. } = self.tails[id as usize];
                if matches_anything {
                    // The tails just before one that always matches do not matter if they agree with it.
                    let disagrees =
                        |&other: &TailId| self.tails[other as usize].next_state != next_state;
                    left.truncate(left.iter().rposition(disagrees).map_or(0, |last| last + 1));
                    left.push(id);
                    break;
                }
                left.push(id);
            }
        }
        left.into()
    }

    fn finish(&self, tails: &Self::Summary) -> u8 {
        self.tails[tails[0] as usize].next_state
    }

    fn is_undecided(&self, tails: &Self::Summary) -> bool {
        tails.is_empty()
    }

    fn classes(&mut self, tails: &Self::Summary, states: usize) -> Result<Vec<StateSet>> {
        let branches = tails.iter().flat_map(|&tail| &self.tails[tail as usize].branches);
        let mut asked: Vec<_> = branches.map(|&(set, _)| set).collect();
        let length = asked.len();
        asked.sort_unstable();
        asked.dedup();
        let mut classes = vec![self.sets[ANY as usize]];
        for set in asked {
            for index in 0..classes.len() {
                if let Some([within, others]) = classes[index].split_by(self.sets[set as usize]) {
                    classes[index] = within;
                    classes.push(others);
                }
            }
        }
        self.listed += tails.len() + WORDS_PER_LIST;
        self.comparisons += states + classes.len() * (length + WORDS_PER_LIST);
        if self.listed > MAX_LISTED / self.share || self.comparisons > MAX_COMPARISONS / self.share
        {
            Err(too_complex())
        } else {
            Ok(classes)
        }
    }
}

fn too_complex() -> Error {
    Error::past_a_limit(
        "its transitions overlap in more ways than the limit for compiling a table allows",
    )
}
