//! The future of a tile's middle, which is computed and not looked up.

use crate::engine::cpu::SquareStepper;
use crate::pattern::tree::{Id, LEAF_SIDE, LeafPlane, Quad, Writer};

/// The margin around a tile's middle, and so the most generations for which that is known.
pub const LONGEST_STEP: usize = LEAF_SIDE / 2;

#[derive(Clone)]
pub struct Base {
    stepper: SquareStepper,
    middle: Vec<LeafPlane>,
}

impl Base {
    pub fn new(stepper: SquareStepper, planes: usize) -> Self {
        Self { stepper, middle: vec![[0; LEAF_SIDE]; planes] }
    }

    /// The leaf that the middle of these four becomes.
    pub fn future(
        &mut self,
        store: &mut Writer,
        [nw, ne, sw, se]: Quad,
        starts_odd: bool,
        generations: usize,
    ) -> Id {
        let rows = LONGEST_STEP - generations..LONGEST_STEP + LEAF_SIDE + generations;
        for plane in 0..self.middle.len() {
            let words = self.stepper.rows(plane);
            store.side_by_side([nw, ne], plane, words);
            store.side_by_side([sw, se], plane, &mut words[LEAF_SIDE..]);
            if rows.start > 0 {
                words.copy_within(rows.clone(), 0);
            }
        }
        self.stepper.advance(rows.len(), starts_odd, generations);
        for (plane, middle) in self.middle.iter_mut().enumerate() {
            let words = self.stepper.rows(plane);
            *middle = std::array::from_fn(|row| (words[row] >> LONGEST_STEP) as u32);
        }
        store.add_leaf(&self.middle)
    }
}
