//! Adam P. Goucher's StreamLife, for patterns whose streams of ships pass each other in opposite directions.
//!
//! In one tree, each offset between two such streams makes new nodes. So the cells are kept in two trees, which have
//! none in common. Ships that fly north-west, north, north-east or east are in the *second*, and all else is in the
//! *first*. A *pair* is a node that stands for a square of each, its two *sides*. If those are *independent*
//! (`lanes.rs`), each advances alone, whatever their offset. Otherwise the pair is taken apart as any node is, down
//! to the leaves, where the sides are merged, advanced and sorted again (`motion.rs`).
//!
//! A node that is only one stream needs no advancing at all, since its future is a part of itself.
//!
//! Which tree a cell is in changes only the speed. `survey.rs` tells `auto` whether the sorting would pay.

mod lanes;
mod motion;
mod survey;

pub use lanes::{Label, SeamCache};
pub use survey::{Surveys, holds_opposing_streams};

use super::base::Base;
use super::plan::{Span, StepPlan};
use super::recursion::Nodes;
use crate::pattern::tree::{EMPTY, Id, LeafForm, Quad, UNKNOWN, Writer, quad_within};
use crate::rule::{Kind, Transition};
use lanes::Labeller;
use motion::{AXES, MOVES, Motion, PERIOD};

/// Whether a rule has two states, looks at the 3x3 block, and is the same in every place and generation.
pub fn suits(rule: &Transition) -> bool {
    matches!(rule.kind(), Kind::Block(_))
        && rule.states() == 2
        && !rule.alternates()
        && !rule.is_triangular()
}

/// The children of the node that stands for two sides. No branch has an unknown child.
pub fn children_of_a_pair([first, second]: [Id; 2]) -> Quad {
    [first, second, EMPTY, UNKNOWN]
}

/// The two sides of a node with these children. Any node but a pair is in the first tree.
#[inline(always)]
pub fn sides_of(node: Id, [first, second, third, last]: Quad) -> [Id; 2] {
    if last == UNKNOWN && third == EMPTY { [first, second] } else { [node, EMPTY] }
}

/// StreamLife's nodes, for one thread.
pub struct Streams<'a> {
    pub base: &'a mut Base,
    pub labels: &'a [Label],
    pub seams: &'a mut SeamCache,
}

#[inline(always)]
fn sides(store: &Writer, node: Id) -> [Id; 2] {
    sides_of(node, store.children(node))
}

/// The first sides of some nodes, and their second sides.
#[inline(always)]
fn unzip(store: &Writer, quad: Quad) -> [Quad; 2] {
    let [a, b, c, d] = quad.map(|node| sides(store, node));
    [[a[0], b[0], c[0], d[0]], [a[1], b[1], c[1], d[1]]]
}

/// A future must say which tree each side is in.
#[inline(always)]
fn as_a_future(store: &mut Writer, sides: [Id; 2]) -> Id {
    if sides[1] == EMPTY { sides[0] } else { store.join(children_of_a_pair(sides)) }
}

/// A part need not, since its cells are sorted again. So one that has only one side needs no pair.
#[inline(always)]
fn as_parts<const N: usize>(store: &mut Writer, firsts: [Id; N], seconds: [Id; N]) -> [Id; N] {
    let pair_at = |index: usize| match [firsts[index], seconds[index]] {
        [EMPTY, _] | [_, EMPTY] => [EMPTY; 4],
        sides => children_of_a_pair(sides),
    };
    let pairs: [Id; N] = store.join_all(std::array::from_fn(pair_at));
    std::array::from_fn(|index| match pairs[index] {
        EMPTY => firsts[index].max(seconds[index]),
        pair => pair,
    })
}

/// The node of a child's size whose corner is at this place in a quad. A child's side is `units` long.
fn square_within(store: &mut Writer, quad: Quad, [x, y]: [usize; 2], units: usize) -> Id {
    if [x, y] == [0, 0] || quad == [EMPTY; 4] {
        return quad[0];
    }
    let (quads, half) = (store.children_of_each(quad), units / 2);
    let children = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[column, row]| {
        let around = quad_within(&quads, x / half + column, y / half + row);
        square_within(store, around, [x % half, y % half], half)
    });
    store.join(children)
}

impl Nodes for Streams<'_> {
    #[inline(always)]
    fn parts(&mut self, store: &mut Writer, node: Id) -> [Id; 9] {
        let [first, second] = sides(store, node);
        let firsts = self.base.parts(store, first);
        if second == EMPTY {
            return firsts;
        }
        let seconds = self.base.parts(store, second);
        as_parts(store, firsts, seconds)
    }

    #[inline(always)]
    fn join_parts(&mut self, store: &mut Writer, quads: [Quad; 4]) -> [Id; 4] {
        let quads = quads.map(|quad| unzip(store, quad));
        let firsts = store.join_all(quads.map(|[first, _]| first));
        let seconds = quads.map(|[_, second]| second);
        if seconds == [[EMPTY; 4]; 4] {
            return firsts;
        }
        let seconds = store.join_all(seconds);
        as_parts(store, firsts, seconds)
    }

    #[inline(always)]
    fn join_futures(&mut self, store: &mut Writer, quad: Quad) -> Id {
        let sides = store.join_all(unzip(store, quad));
        as_a_future(store, sides)
    }

    fn middle(&mut self, store: &mut Writer, quad: Quad, level: u8) -> Id {
        let sides = unzip(store, quad).map(|side| self.base.middle(store, side, level));
        as_a_future(store, sides)
    }

    fn future_at_the_base(
        &mut self,
        store: &mut Writer,
        node: Id,
        plan: &StepPlan,
        span: Span,
    ) -> Id {
        let [first, second] = sides(store, node).map(|side| store.children(side));
        if second == [EMPTY; 4] {
            let future = self.base.future_at_the_base(store, node, plan, span);
            return self.sorted(store, future, first, plan.generations_at_the_base(span));
        }
        let leaves = [0, 1, 2, 3].map(|index| self.merged(store, [first[index], second[index]]));
        let (merged, tag) = (store.join(leaves), plan.tag(plan.base_level));
        let mut future = store.future(merged, span as usize, tag);
        if future == UNKNOWN {
            future = self.future_at_the_base(store, merged, plan, span);
            store.set_future(merged, span as usize, tag, future);
        }
        future
    }

    #[inline(always)]
    fn future_at_once(&mut self, store: &mut Writer, node: Id, level: u8) -> Option<Id> {
        // In a whole span, a cell of each period's move becomes a sixteenth of the side. Leaves cannot be cut.
        const SIXTEENTH: u8 = 2 + PERIOD.ilog2() as u8;
        if level < self.base.form().level() + SIXTEENTH || sides(store, node)[1] != EMPTY {
            return None;
        }
        let Self { base, labels, seams } = self;
        let direction = Labeller { store, base, labels, seams }.direction_of(node, level)?;
        let corner = MOVES[direction].map(|cells| (4 - cells) as usize);
        let future = square_within(store, store.children(node), corner, 8);
        Some(as_a_future(store, if direction < AXES { [EMPTY, future] } else { [future, EMPTY] }))
    }

    #[inline(always)]
    fn independent_sides(&mut self, store: &Writer, node: Id, level: u8) -> Option<[Id; 2]> {
        let Self { base, labels, seams } = self;
        let sides = sides(store, node);
        let are_independent = sides[1] != EMPTY
            && Labeller { store, base, labels, seams }.are_independent(sides, level);
        are_independent.then_some(sides)
    }

    fn unite(&mut self, store: &mut Writer, futures: [Id; 2]) -> Option<Id> {
        let [one, other] = futures.map(|future| sides(store, future));
        let only = |a: Id, b: Id| (a == EMPTY || b == EMPTY).then_some(a.max(b));
        Some(as_a_future(store, [only(one[0], other[0])?, only(one[1], other[1])?]))
    }
}

impl Streams<'_> {
    fn words_of(&self, store: &Writer, leaf: Id) -> [u32; 32] {
        let mut words = [0; 32];
        match self.base.form() {
            LeafForm::Large => words = store.words(leaf, 0),
            _ => words[..8].copy_from_slice(&store.words::<8>(leaf, 0)),
        }
        words
    }

    fn leaf_of(&self, store: &mut Writer, word_at: impl FnMut(usize) -> u32) -> Id {
        store.add_leaf(&std::array::from_fn::<_, 32, _>(word_at)[..self.base.form().words(1)])
    }

    fn merged(&self, store: &mut Writer, leaves: [Id; 2]) -> Id {
        if leaves.contains(&EMPTY) {
            return leaves[0].max(leaves[1]);
        }
        let [first, second] = leaves.map(|leaf| self.words_of(store, leaf));
        self.leaf_of(store, |index| first[index] | second[index])
    }

    /// Sorts into the two trees the leaf that is the future of four others after so many generations.
    fn sorted(&self, store: &mut Writer, future: Id, leaves: Quad, generations: usize) -> Id {
        if future == EMPTY {
            return EMPTY;
        }
        let Some(mask) = Motion::of(store, self.base, leaves).second_tree_after(generations) else {
            return future;
        };
        let words = self.words_of(store, future);
        let first = self.leaf_of(store, |index| words[index] & !mask[index]);
        let second = self.leaf_of(store, |index| words[index] & mask[index]);
        as_a_future(store, [first, second])
    }
}
