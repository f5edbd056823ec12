//! The isotropic rules in which a pattern evolves as it does in a given one.

use super::block::{BLOCKS, Block, CENTRE};
use super::notation::{Conditions, Neighbourhood};
use super::{BlockTest, Kind, Transition};

impl Transition {
    /// Its one test, if it is of the kind that Hensel's notation writes, with or without dying states.
    fn plain_test(&self) -> Option<&BlockTest> {
        let Kind::Block(tests) = self.kind() else { return None };
        let [test] = &tests[..] else { return None };
        let counts_only_the_live = self.states() == 2
            || test.counted == super::StateSet::of([1]) && self.has_dying_states();
        (counts_only_the_live && !self.has_b0 && !self.alternates()).then_some(test)
    }

    pub fn has_isotropic_relatives(&self) -> bool {
        self.plain_test().is_some()
    }

    /// The least and the greatest isotropic rule that agree with this one on the blocks that occur, if any does.
    pub fn isotropic_range(
        &self,
        occurs: &[bool; BLOCKS as usize],
        is_hexagonal: bool,
    ) -> Option<(String, String)> {
        let table = self.plain_test()?.tables[0];
        let neighbourhood =
            if is_hexagonal { Neighbourhood::Hexagonal } else { Neighbourhood::Moore };
        // Each has the conditions of birth, and then those of survival.
        let [mut needed, mut banned] = [[Conditions::none(neighbourhood); 2]; 2];
        for block in (0..BLOCKS).filter(|&block: &Block| block == 0 || occurs[usize::from(block)]) {
            let state = u8::from(block & CENTRE != 0);
            let lives = self.next(state, table.get(block).into()) == 1;
            (if lives { &mut needed } else { &mut banned })[usize::from(state)].insert(block);
        }
        let spelled =
            |[birth, survival]: [Conditions; 2]| match (self.states(), neighbourhood.letter()) {
                (2, letter) => format!("B{birth}/S{survival}{letter}"),
                (states, letter) => format!("{survival}/{birth}/{states}{letter}"),
            };
        let agree = needed.iter().zip(&banned).all(|(needed, banned)| !needed.overlaps(banned));
        agree.then(|| (spelled(needed), spelled(banned.map(Conditions::complement))))
    }
}
