//! One thread's way through the recursion that finds a future.
//!
//! A node's middle is found from nine overlapping nodes of half its size, advanced by the first half
//! of the time, and then from the four nodes that their middles make, advanced by the second half.
//! The recursion keeps its own stack, so it can stop anywhere, and a collection finds every root there.
//!
//! All threads go through the same recursion. Each *claims* a part before it starts on it, and passes over
//! the parts that others have claimed. If only such parts are left, it goes into one of them too, and finds
//! unclaimed work further down. So no thread ever waits, and any one of them can finish the step alone.

use super::base::Base;
use super::plan::{Span, StepPlan};
use crate::pattern::tree::{EMPTY, Id, Quad, Root, UNKNOWN, Writer, quad_within};
use std::hint::select_unpredictable;

/// A node whose future is being found.
#[derive(Clone)]
struct Frame {
    node: Id,
    level: u8,
    span: Span,
    /// What is asked of the parts now, and what is still to come.
    halves: (Span, Option<Span>),
    /// The smaller nodes that cover this one, of which `count` are in use.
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
    pub fn new(store: &mut Writer, root: Root, plan: &StepPlan) -> Self {
        Self {
            frames: vec![open(store, plan, root.id, root.level, Span::Rest)],
            goes_backwards: false,
        }
    }

    pub fn roots(&mut self) -> impl Iterator<Item = &mut Id> {
        self.frames
            .iter_mut()
            .flat_map(|frame| frame.parts[..frame.count.into()].iter_mut().chain([&mut frame.node]))
    }

    /// Works on the innermost frame until it needs another, or has finished a half. That adds at most 14
    /// nodes. Returns the root's future once it is known.
    #[inline(always)]
    pub fn visit(&mut self, store: &mut Writer, base: &mut Base, plan: &StepPlan) -> Option<Root> {
        let frame = self.frames.last_mut()?;
        let (level, span) = (frame.level - 1, frame.halves.0);
        let (tag, mut untried, mut chosen) = (plan.tag(level), frame.pending, None);
        while untried != 0 {
            let index = if self.goes_backwards { untried.ilog2() } else { untried.trailing_zeros() }
                as usize;
            untried &= !(1 << index);
            let part = frame.parts[index];
            let mut future = store.future(part, span as usize, tag);
            if future == UNKNOWN && level > plan.base_level {
                chosen = Some(index);
                if store.claim(part) {
                    break;
                }
                continue;
            }
            if future == UNKNOWN {
                let generations = plan.generations_at_the_base(span);
                future = base.future(store, store.children(part), plan.starts_odd, generations);
                store.set_future(part, span as usize, tag, future);
            }
            frame.parts[index] = future;
            frame.pending &= !(1 << index);
        }
        if let Some(index) = chosen {
            frame.current = index as u8;
            let part = frame.parts[index];
            self.frames.push(open(store, plan, part, level, span));
            return None;
        }

        let [a, b, c, d, e, f, g, h, i] = frame.parts;
        let quads = [[a, b, d, e], [b, c, e, f], [d, e, g, h], [e, f, h, i]];
        let children = match (frame.count, frame.halves.1) {
            (4, _) => [a, b, c, d],
            (_, None) => quads.map(|quad| middle(store, base, quad, level)),
            (_, Some(second)) => {
                let mut parts = store.join_all(quads);
                frame.pending = look_up(store, &mut parts, second, tag);
                frame.parts[..4].copy_from_slice(&parts);
                (frame.halves, frame.count) = ((second, None), 4);
                return None;
            }
        };
        let future = store.join(children);
        store.set_future(frame.node, frame.span as usize, plan.tag(frame.level), future);
        self.frames.pop();
        let Some(parent) = self.frames.last_mut() else { return Some(Root { id: future, level }) };
        parent.parts[usize::from(parent.current)] = future;
        parent.pending &= !(1 << parent.current);
        None
    }
}

#[inline(always)]
fn open(store: &mut Writer, plan: &StepPlan, node: Id, level: u8, span: Span) -> Frame {
    let [nw, ne, sw, se] = store.children(node);
    let quads = children_of_each(store, [nw, ne, sw, se]);
    let within = |column, row| quad_within(&quads, column, row);
    let [north, west, middle, east, south] =
        store.join_all([within(1, 0), within(0, 1), within(1, 1), within(2, 1), within(1, 2)]);
    let (mut parts, halves) =
        ([nw, north, ne, west, middle, east, sw, south, se], plan.halves(level, span));
    let pending = look_up(store, &mut parts, halves.0, plan.tag(level - 1));
    Frame { node, level, span, halves, parts, count: 9, pending, current: 0 }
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

#[inline(always)]
fn children_of_each(store: &Writer, [nw, ne, sw, se]: Quad) -> [Quad; 4] {
    [store.children(nw), store.children(ne), store.children(sw), store.children(se)]
}

/// The middle of the node of this level that the quad makes, as it is now.
fn middle(store: &mut Writer, base: &mut Base, quad: Quad, level: u8) -> Id {
    match level {
        _ if quad == [EMPTY; 4] => EMPTY,
        _ if level == base.form().level() + 1 => base.future(store, quad, false, 0),
        _ => store.join(quad_within(&children_of_each(store, quad), 1, 1)),
    }
}
