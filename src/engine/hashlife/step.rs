//! One step of the whole tree.
//!
//! A node's middle is found from nine overlapping nodes of half its size, advanced by the first half
//! of the time, and then from the four nodes that their middles make, advanced by the second half.
//! The recursion keeps its own stack, so it can stop anywhere, and a collection finds every root there.

use super::base::Base;
use super::plan::{Plan, Span};
use crate::pattern::tree::{EMPTY, Id, Quad, Root, Store, TILE_LEVEL, UNKNOWN, quad_within};
use std::time::Instant;

const NODES_BETWEEN_CLOCK_CHECKS: u32 = 128;

/// A node whose future is being found.
struct Frame {
    node: Id,
    level: u8,
    span: Span,
    /// What is asked of the parts now, and what is still to come.
    halves: (Span, Option<Span>),
    /// The smaller nodes that cover this one. Those before `next` have been replaced by their
    /// futures.
    parts: [Id; 9],
    next: usize,
    count: usize,
}

pub enum Outcome {
    Done(Root),
    OutOfTime,
    OutOfRoom,
}

pub struct Step {
    pub plan: Plan,
    frames: Vec<Frame>,
}

impl Step {
    /// The root's cells must stay within its middle for the plan's generations.
    pub fn new(store: &mut Store, root: Root, plan: Plan) -> Self {
        Self { frames: vec![open(store, &plan, root.id, root.level, Span::Rest)], plan }
    }

    pub fn roots(&mut self) -> impl Iterator<Item = &mut Id> {
        self.frames
            .iter_mut()
            .flat_map(|frame| frame.parts[..frame.count].iter_mut().chain([&mut frame.node]))
    }

    pub fn resume(&mut self, store: &mut Store, base: &mut Base, deadline: Instant) -> Outcome {
        loop {
            for _ in 0..NODES_BETWEEN_CLOCK_CHECKS {
                if let Some(root) = self.visit(store, base) {
                    return Outcome::Done(root);
                }
                if store.check_room().is_err() {
                    return Outcome::OutOfRoom;
                }
            }
            if Instant::now() >= deadline {
                return Outcome::OutOfTime;
            }
        }
    }

    /// Works on the innermost frame until it needs another, or has finished a half.
    #[inline(always)]
    fn visit(&mut self, store: &mut Store, base: &mut Base) -> Option<Root> {
        let (plan, frame) = (&self.plan, self.frames.last_mut()?);
        let (level, span) = (frame.level - 1, frame.halves.0);
        let tag = plan.tag(level);
        while frame.next < frame.count {
            let part = frame.parts[frame.next];
            let mut future = recall(store, part, span, tag);
            if future == UNKNOWN {
                if level > TILE_LEVEL {
                    self.frames.push(open(store, plan, part, level, span));
                    return None;
                }
                let generations = plan.generations_of_a_tile(span);
                future = base.future(store, store.children(part), plan.starts_odd, generations);
                remember(store, part, span, tag, future);
            }
            frame.parts[frame.next] = future;
            frame.next += 1;
        }

        let [a, b, c, d, e, f, g, h, i] = frame.parts;
        let quads = [[a, b, d, e], [b, c, e, f], [d, e, g, h], [e, f, h, i]];
        let children = match (frame.count, frame.halves.1) {
            (4, _) => [a, b, c, d],
            (_, None) => quads.map(|quad| middle(store, base, quad, level)),
            (_, Some(second)) => {
                frame.parts[..4].copy_from_slice(&store.join_all(quads));
                (frame.halves, frame.next, frame.count) = ((second, None), 0, 4);
                return None;
            }
        };
        let future = store.join(children);
        remember(store, frame.node, frame.span, plan.tag(frame.level), future);
        self.frames.pop();
        let Some(parent) = self.frames.last_mut() else { return Some(Root { id: future, level }) };
        parent.parts[parent.next] = future;
        parent.next += 1;
        None
    }
}

#[inline(always)]
fn open(store: &mut Store, plan: &Plan, node: Id, level: u8, span: Span) -> Frame {
    let [nw, ne, sw, se] = store.children(node);
    let quads = store.children_of_each([nw, ne, sw, se]);
    let within = |column, row| quad_within(&quads, column, row);
    let [north, west, middle, east, south] =
        store.join_all([within(1, 0), within(0, 1), within(1, 1), within(2, 1), within(1, 2)]);
    let parts = [nw, north, ne, west, middle, east, sw, south, se];
    Frame { node, level, span, halves: plan.halves(level, span), parts, next: 0, count: 9 }
}

/// The middle of the node of this level that the quad makes, as it is now.
fn middle(store: &mut Store, base: &mut Base, quad: Quad, level: u8) -> Id {
    match level {
        _ if quad == [EMPTY; 4] => EMPTY,
        TILE_LEVEL => base.future(store, quad, false, 0),
        _ => store.join(quad_within(&store.children_of_each(quad), 1, 1)),
    }
}

#[inline(always)]
fn recall(store: &mut Store, id: Id, span: Span, tag: u32) -> Id {
    let node = store.node_mut(id);
    if node.was_used == 0 {
        node.was_used = 1;
    }
    if span == Span::Whole || node.tag == tag || id == EMPTY {
        node.futures[span as usize]
    } else {
        UNKNOWN
    }
}

#[inline(always)]
fn remember(store: &mut Store, id: Id, span: Span, tag: u32, future: Id) {
    let node = store.node_mut(id);
    node.futures[span as usize] = future;
    if span == Span::Rest {
        node.tag = tag;
    }
}
