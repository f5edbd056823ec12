//! The future of a tile's middle, which is computed and not looked up.

use super::small_squares::SmallSquares;
use crate::engine::cpu::SquareStepper;
use crate::pattern::tree::{Id, LEAF_SIDE, LeafPlane, Quad, Writer};
use crate::rule::{Kind, Transition};
use crate::runtime::Context;
use fearless_simd::Level;
use std::sync::Arc;

/// The margin around a tile's middle, and so the most generations for which that is known.
pub const LONGEST_STEP: usize = LEAF_SIDE / 2;

#[derive(Clone)]
pub struct Base {
    method: Method,
    middle: Vec<LeafPlane>,
}

#[derive(Clone)]
enum Method {
    Gates(SquareStepper),
    Graph(Box<SmallSquares>),
}

impl Base {
    /// Returns `None` unless the rule is one of the 3x3 block.
    pub fn new(context: &Context, transition: &Transition, level: Level) -> Option<Self> {
        let planes = transition.planes();
        let method = match transition.kind() {
            Kind::Block(tests) => {
                Method::Gates(SquareStepper::new(context, transition, tests, level))
            }
            Kind::Graph(rule) => Method::Graph(SmallSquares::new(Arc::clone(rule.graph())).into()),
            Kind::Range(_) => return None,
        };
        Some(Self { method, middle: vec![[0; LEAF_SIDE]; planes] })
    }

    /// The store may collect its garbage between batches, which gives the leaves other ids.
    pub fn start_batch(&mut self) {
        if let Method::Graph(squares) = &mut self.method {
            squares.forget_leaves();
        }
    }

    /// The leaf that the middle of these four becomes.
    pub fn future(
        &mut self,
        store: &mut Writer,
        [nw, ne, sw, se]: Quad,
        starts_odd: bool,
        generations: usize,
    ) -> Id {
        let stepper = match &mut self.method {
            Method::Gates(stepper) => stepper,
            Method::Graph(squares) => {
                return squares.leaf_future(store, [nw, ne, sw, se], generations, &mut self.middle);
            }
        };
        let rows = LONGEST_STEP - generations..LONGEST_STEP + LEAF_SIDE + generations;
        for plane in 0..self.middle.len() {
            let words = stepper.rows(plane);
            store.side_by_side([nw, ne], plane, words);
            store.side_by_side([sw, se], plane, &mut words[LEAF_SIDE..]);
            if rows.start > 0 {
                words.copy_within(rows.clone(), 0);
            }
        }
        stepper.advance(rows.len(), starts_odd, generations);
        for (plane, middle) in self.middle.iter_mut().enumerate() {
            let words = stepper.rows(plane);
            *middle = std::array::from_fn(|row| (words[row] >> LONGEST_STEP) as u32);
        }
        store.add_leaf(&self.middle)
    }
}
