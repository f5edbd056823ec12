//! One thread's way through the recursion that finds a future.
//!
//! A node's middle is found from nine overlapping nodes of half its size, advanced by the first half
//! of the time, and then from the four nodes that their middles make, advanced by the second half.
//! The recursion keeps its own stack, so it can stop anywhere, and a collection finds every root there.
//!
//! All threads go through the same recursion. Each *claims* a part before it starts on it, and passes over
//! the parts that others have claimed. If only such parts are left, it goes into one of them too, and finds
//! unclaimed work further down. So no thread ever waits, and any one of them can finish the step alone.
//!
//! HashLife and StreamLife differ only in how they take nodes apart and put them together, which [`Nodes`] says.

use super::plan::{Span, StepPlan};
use crate::pattern::tree::{EMPTY, Id, Quad, Root, UNKNOWN, Writer};
use std::hint::select_unpredictable;

/// What the recursion needs to know of its nodes. No method may add more than 24 to the store.
pub trait Nodes {
    /// The nine overlapping nodes of half the size, in reading order.
    fn parts(&mut self, store: &mut Writer, node: Id) -> [Id; 9];

    /// The nodes that four quads of futures make, for the second half of the time.
    fn join_parts(&mut self, store: &mut Writer, quads: [Quad; 4]) -> [Id; 4];

    /// The future that four smaller ones make.
    fn join_futures(&mut self, store: &mut Writer, quad: Quad) -> Id;

    /// The middle of the node of this level that a quad of futures makes, as it is now.
    fn middle(&mut self, store: &mut Writer, quad: Quad, level: u8) -> Id;

    /// The future of a node whose children are leaves.
    fn future_at_the_base(
        &mut self,
        store: &mut Writer,
        node: Id,
        plan: &StepPlan,
        span: Span,
    ) -> Id;

    /// The future of a larger node after its whole span, if that needs no recursion.
    fn future_at_once(&mut self, _: &mut Writer, _node: Id, _level: u8) -> Option<Id> {
        None
    }

    /// Two nodes of the same level that make up this one, if each can advance alone.
    fn independent_sides(&mut self, _: &Writer, _node: Id, _level: u8) -> Option<[Id; 2]> {
        None
    }

    /// The future that those of two independent sides make, unless that would take a merge.
    fn unite(&mut self, _: &mut Writer, _futures: [Id; 2]) -> Option<Id> {
        None
    }
}

/// A node whose future is being found.
#[derive(Clone)]
struct Frame {
    node: Id,
    level: u8,
    /// This is one less, unless the parts are its two independent sides.
    level_of_parts: u8,
    span: Span,
    /// What is asked of the parts now, and what is still to come.
    halves: (Span, Option<Span>),
    /// The nodes that cover this one, of which `count` are in use.
    parts: [Id; 9],
    count: u8,
    /// A bit for each part that has yet to be replaced by its future.
    pending: u16,
    /// The part that the next frame of the stack is working on.
    current: u8,
}

#[derive(Clone, Default)]
pub struct Recursion {
    frames: Vec<Frame>,
    /// Whether it takes the parts from the last one. Threads that start from opposite corners overlap least.
    pub goes_backwards: bool,
}

impl Recursion {
    pub fn new(store: &mut Writer, nodes: &mut impl Nodes, root: Root, plan: &StepPlan) -> Self {
        Self {
            frames: vec![open(store, nodes, plan, root.id, root.level, Span::Rest)],
            goes_backwards: false,
        }
    }

    pub fn roots(&mut self) -> impl Iterator<Item = &mut Id> {
        self.frames
            .iter_mut()
            .flat_map(|frame| frame.parts[..frame.count.into()].iter_mut().chain([&mut frame.node]))
    }

    /// The nodes whose futures are being found, with their levels, from the smallest.
    pub fn nodes_under_way(&self) -> impl Iterator<Item = (Id, u8)> {
        self.frames.iter().rev().map(|frame| (frame.node, frame.level))
    }

    /// Works on the innermost frame until it needs another, or has finished a half, or the store is full.
    /// Returns the root's future once it is known.
    #[inline(always)]
    pub fn visit(
        &mut self,
        store: &mut Writer,
        nodes: &mut impl Nodes,
        plan: &StepPlan,
    ) -> Option<Root> {
        let frame = self.frames.last_mut()?;
        let (level, span) = (frame.level_of_parts, frame.halves.0);
        let (tag, mut untried, mut chosen) = (plan.tag(level), frame.pending, None);
        while untried != 0 {
            let index = if self.goes_backwards { untried.ilog2() } else { untried.trailing_zeros() }
                as usize;
            untried &= !(1 << index);
            let part = frame.parts[index];
            let mut future = store.future(part, span as usize, tag);
            if future == UNKNOWN {
                let found = match span {
                    _ if level == plan.base_level => {
                        Some(nodes.future_at_the_base(store, part, plan, span))
                    }
                    Span::Whole => nodes.future_at_once(store, part, level),
                    Span::Rest => None,
                };
                let Some(found) = found else {
                    chosen = Some(index);
                    if store.claim(part) {
                        break;
                    }
                    continue;
                };
                future = found;
                store.set_future(part, span as usize, tag, future);
            }
            frame.parts[index] = future;
            frame.pending &= !(1 << index);
            if store.is_full {
                return None;
            }
        }
        if let Some(index) = chosen {
            frame.current = index as u8;
            let part = frame.parts[index];
            self.frames.push(open(store, nodes, plan, part, level, span));
            return None;
        }

        let [a, b, c, d, e, f, g, h, i] = frame.parts;
        let quads = [[a, b, d, e], [b, c, e, f], [d, e, g, h], [e, f, h, i]];
        let future = match (frame.count, frame.halves.1) {
            (2, _) => {
                let Some(future) = nodes.unite(store, [a, b]) else {
                    *frame = open_parts(store, nodes, plan, frame.node, frame.level, frame.span);
                    return None;
                };
                future
            }
            (4, _) => nodes.join_futures(store, [a, b, c, d]),
            (_, None) => {
                let middles = quads.map(|quad| nodes.middle(store, quad, level));
                nodes.join_futures(store, middles)
            }
            (_, Some(second)) => {
                let mut parts = nodes.join_parts(store, quads);
                frame.pending = look_up(store, &mut parts, second, tag);
                frame.parts[..4].copy_from_slice(&parts);
                (frame.halves, frame.count) = ((second, None), 4);
                return None;
            }
        };
        store.set_future(frame.node, frame.span as usize, plan.tag(frame.level), future);
        let level = frame.level - 1;
        self.frames.pop();
        let Some(parent) = self.frames.last_mut() else { return Some(Root { id: future, level }) };
        parent.parts[usize::from(parent.current)] = future;
        parent.pending &= !(1 << parent.current);
        None
    }
}

#[inline(always)]
fn open(
    store: &mut Writer,
    nodes: &mut impl Nodes,
    plan: &StepPlan,
    node: Id,
    level: u8,
    span: Span,
) -> Frame {
    let Some(mut sides) = nodes.independent_sides(store, node, level) else {
        return open_parts(store, nodes, plan, node, level, span);
    };
    let (pending, mut parts) = (look_up(store, &mut sides, span, plan.tag(level)), [EMPTY; 9]);
    parts[..2].copy_from_slice(&sides);
    let halves = (span, None);
    Frame { node, level, level_of_parts: level, span, halves, parts, count: 2, pending, current: 0 }
}

#[inline(always)]
fn open_parts(
    store: &mut Writer,
    nodes: &mut impl Nodes,
    plan: &StepPlan,
    node: Id,
    level: u8,
    span: Span,
) -> Frame {
    let (mut parts, halves) = (nodes.parts(store, node), plan.halves(level, span));
    let pending = look_up(store, &mut parts, halves.0, plan.tag(level - 1));
    Frame {
        node,
        level,
        level_of_parts: level - 1,
        span,
        halves,
        parts,
        count: 9,
        pending,
        current: 0,
    }
}

/// Replaces each part whose future is known with that, and returns a bit for each of the others. It takes no
/// branch, so that the cache misses overlap.
#[inline(always)]
fn look_up<const N: usize>(store: &Writer, parts: &mut [Id; N], span: Span, tag: u32) -> u16 {
    let mut pending = 0;
    for (index, part) in parts.iter_mut().enumerate() {
        let future = store.future(*part, span as usize, tag);
        *part = select_unpredictable(future == UNKNOWN, *part, future);
        pending |= u16::from(future == UNKNOWN) << index;
    }
    pending
}
